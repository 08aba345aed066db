"""A page as Markdown, and as Notion's blocks. In both, users' text stays text."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from journal.history.export.page import Page

Json = dict[str, Any]

_CODE = r"(?<![`\\])(`[^`]+`)(?!`)"
# Only what could be read as markup is escaped, so that the source stays easy to read.
_INLINE_MARKUP = r"""(?x)
    _+ | \*+ | ~+ | `
  | \\(?=[!-/:-@\[-`{-~]|$)     # a backslash that would escape what follows
  | <(?=\S) | &(?=\#?\w+;)      # a tag, an address in brackets, an entity
  | (?<=!)\[ | (?<=\])\(        # an image, a link
  | \$(?=\S.*\$)                # a formula, on GitHub
"""
_BLOCK_MARKUP = r"^(\d+(?=[.)](?: |$))|(?=[#>\[]|[-+*](?: |$)|(?:[-=*_~] *){2}))"
_HEADING_END = r"(?<= )(?=#+$)"
_MARKS = {"heading": "## ", "subheading": "### ", "paragraph": "", "bullet": "- "}

_TYPES = {
    "heading": "heading_2",
    "subheading": "heading_3",
    "paragraph": "paragraph",
    "bullet": "bulleted_list_item",
}
# Notion's limits. It counts text in UTF-16 units, of which an emoji takes two.
_LONGEST_TEXT = 2000
_LONGEST_ARRAY = 100
_LARGEST_BATCH = 450_000  # of the 500 KB in a request; the rest is for the title
_LARGEST_BLOCK = _LARGEST_BATCH - 1000  # of its texts


def _runs(text: str) -> list[tuple[str, bool]]:
    """The parts of a line, and whether each is code."""
    return [(part, bool(at % 2)) for at, part in enumerate(re.split(_CODE, text)) if part]


def _escaped_marks(found: re.Match[str]) -> str:
    """Leave marks that can mean nothing where they stand, as in `snake_case` and `2 * 3`."""
    text, (start, end) = found.string, found.span()
    before, after = text[:start][-1:], text[end:][:1]
    is_in_word = found[0][0] == "_" and before.isalnum() and after.isalnum()
    stands_alone = found[0][0] in "_*~" and before == after == " "
    return found[0] if is_in_word or stands_alone else "".join(f"\\{mark}" for mark in found[0])


def _escaped(text: str) -> str:
    """Escape a line, so that Markdown shows it as it was typed. Only `code` keeps its meaning."""
    inline = "".join(
        part if is_code else re.sub(_INLINE_MARKUP, _escaped_marks, part)
        for part, is_code in _runs(text)
    )
    return re.sub(_HEADING_END, r"\\", re.sub(_BLOCK_MARKUP, r"\1\\", inline))


def markdown(page: Page) -> str:
    text, previous = f"# {_escaped(page.title)}\n", ""
    for kind, words in page.blocks:
        gap = "" if kind == previous == "bullet" else "\n"
        text, previous = f"{text}{gap}{_MARKS[kind]}{_escaped(words)}\n", kind
    return text


def _pieces(text: str) -> Iterator[str]:
    size = _LONGEST_TEXT // 2 if max(text) > "\uffff" else _LONGEST_TEXT
    return (text[at : at + size] for at in range(0, len(text), size))


def _rich_text(text: str) -> list[Json]:
    return [
        {"type": "text", "text": {"content": piece}}
        | ({"annotations": {"code": True}} if is_code else {})
        for part, is_code in _runs(text)
        for piece in _pieces(part[1:-1] if is_code else part)
    ]


def _arrays(parts: Iterable[Json], most_bytes: int) -> list[list[Json]]:
    """Split into lists that each keep to Notion's limit on an array, and to a size."""
    arrays: list[list[Json]] = [[]]
    room = most_bytes
    for part in parts:
        size = len(json.dumps(part)) + 2
        if size > room or len(arrays[-1]) == _LONGEST_ARRAY:
            arrays.append([])
            room = most_bytes
        arrays[-1].append(part)
        room -= size
    return arrays


def notion_batches(page: Page) -> list[list[Json]]:
    """The page's blocks, in lists that each fit one request."""
    blocks = (
        {"type": _TYPES[kind], _TYPES[kind]: {"rich_text": texts}}
        for kind, text in page.blocks
        for texts in _arrays(_rich_text(text), _LARGEST_BLOCK)
    )
    return _arrays(blocks, _LARGEST_BATCH)
