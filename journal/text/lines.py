"""Lines of a file, and replacing some of them while every other byte stays. Lines count from 1."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from journal.text.plain import typed_line
from journal.text.splices import Splice, narrowed, spliced

_BLOCK_OPENERS = (">", "```", "~~~", "- ", "* ", "+ ", "|", "\\", "---", "===", "***", "___")
_ESCAPABLE = frozenset("#>`~-*+|\\=_[")


class LineChange(NamedTuple):
    """Lines `line` to `end_line` become `lines`. An `end_line` of `line - 1` replaces none."""

    line: int
    end_line: int
    lines: Sequence[str] = ()


def insert_after(line: int, lines: Sequence[str]) -> LineChange:
    """New lines below `line`; below 0 is the top of the file."""
    return LineChange(line + 1, line, lines)


def split_lines(text: str) -> list[str]:
    """The lines without their ends. Only LF, CRLF and CR end a line, as in an editor."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def split_keeping_ends(text: str) -> list[str]:
    """The same lines as `split_lines`, each with its own end."""
    kept = []
    start = 0
    for line in split_lines(text):
        stop = start + len(line)
        stop += 2 if text.startswith("\r\n", stop) else 1
        kept.append(text[start:stop])
        start = stop
    return kept


def newline_of(text: str) -> str:
    """The line end that the file uses most."""
    pairs = text.count("\r\n")
    counts = {"\n": text.count("\n") - pairs, "\r\n": pairs, "\r": text.count("\r") - pairs}
    return max(counts, key=counts.__getitem__)


def line_splices(text: str, changes: Iterable[LineChange]) -> list[Splice]:
    """Turn changes that do not overlap into splices. A missing final line end stays missing."""
    newline = newline_of(text)
    is_unfinished = bool(text) and text[-1] not in "\r\n"
    old = split_keeping_ends(text + newline if is_unfinished else text)
    starts = [0, *accumulate(map(len, old))]
    splices = []
    for line, end_line, lines in _joined(changes):
        end_above = _end_of(old[line - 2]) if line > 1 else ""
        ends = [_end_of(each) for each in old[line - 1 : end_line]]
        ends += [newline] * (len(lines) - len(ends))
        written = [end_above, *(each + end for each, end in zip(lines, ends, strict=False))]
        below = old[end_line] if end_line < len(old) else ""
        # A CR and an empty line's LF that have become neighbours would read as one line end.
        new = "".join(
            each + "\r" if each.endswith("\r") and following == "\n" else each
            for each, following in pairwise([*written, below])
        )
        if is_unfinished and new and not below:
            new = new.removesuffix(_end_of(new))
        start, stop = starts[line - 1] - len(end_above), min(starts[end_line], len(text))
        splices.append(narrowed(text, Splice(start, stop, new)))
    return [splice for splice in splices if splice.new or splice.start < splice.end]


def _joined(changes: Iterable[LineChange]) -> list[LineChange]:
    """Make one change of those that have no line between them."""
    runs: list[list[LineChange]] = []
    for change in sorted(changes, key=lambda change: (change.line, change.end_line)):
        if not runs or change.line > runs[-1][-1].end_line + 1:
            runs.append([])
        runs[-1].append(change)
    return [
        LineChange(run[0].line, run[-1].end_line, [line for each in run for line in each.lines])
        for run in runs
    ]


def apply_changes(text: str, changes: Iterable[LineChange]) -> str:
    return spliced(text, line_splices(text, changes))


def _end_of(line: str) -> str:
    return "\r\n" if line.endswith("\r\n") else line[-1]


def escape_text(typed: str) -> str:
    """Typed text as one line that opens no heading, fence, comment, list or checkbox."""
    text = typed_line(typed).replace("<\\", "<\\\\").replace("<!--", "<\\!--")
    is_box = text[:1] == "[" and "]" in text[1:3]
    is_heading = text[:1] == "#" and not (text[1:2].isascii() and text[1:2].isalnum())
    return "\\" + text if is_box or is_heading or text.startswith(_BLOCK_OPENERS) else text


def unescape_text(text: str) -> str:
    """The inverse of `escape_text`."""
    if "\\" not in text:
        return text
    if text[0] == "\\" and text[1:2] in _ESCAPABLE:
        text = text[1:]
    return text.replace("<\\!--", "<!--").replace("<\\\\", "<\\")


def escape_cell(typed: str) -> str:
    """Typed text that stays within one cell of a table."""
    return escape_text(typed).replace("|", "\\|")
