"""Reads single keys of YAML that agents and people write, which is often invalid as a whole."""

from itertools import dropwhile, islice, takewhile

from journal.errors import FormatError
from journal.text.front_matter import key_of
from journal.text.lines import split_lines
from journal.text.record import Fields
from journal.text.yaml_header import read_front_matter


def yaml_values(text: str, key: str) -> tuple[str, ...]:
    """Read a top-level key's value or list. As for the tools, only its own lines must be valid."""
    lines = dropwhile(lambda line: key_of(line) != key, split_lines(text))
    entry = [*islice(lines, 1), *takewhile(lambda line: not line[:1].isalpha(), lines)]
    try:
        return Fields(read_front_matter("\n".join(["---", *entry, "---", ""]))).texts(key)
    except FormatError:
        return ()
