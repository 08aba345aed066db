"""The lines of a text, which count from 1, and edits that leave every other byte as it is."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, pairwise, repeat
from typing import NamedTuple

from journal.text.plain import typed_line

_BLOCK_OPENERS = (">", "```", "~~~", "- ", "* ", "+ ", "|", "\\", "---", "===", "***", "___")
_ESCAPABLE = frozenset("#>`~-*+|\\=_[")


class Splice(NamedTuple):
    """`text[start:end]` becomes `new`."""

    start: int
    end: int
    new: str = ""


class LineChange(NamedTuple):
    """Lines `line` to `end_line` become `lines`. An `end_line` of `line - 1` replaces none."""

    line: int
    end_line: int
    lines: Sequence[str] = ()


def insert_after(line: int, lines: Sequence[str]) -> LineChange:
    """Make the change that puts new lines below `line`. Below 0 is the top of the file."""
    return LineChange(line + 1, line, lines)


def split_lines(text: str) -> list[str]:
    """Split a text into lines without their ends. As in an editor, LF, CRLF and CR end one."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def split_keeping_ends(text: str) -> list[str]:
    """Split a text into the same lines as `split_lines`, each with its own end."""
    kept = []
    start = 0
    for line in split_lines(text):
        stop = start + len(line)
        stop += 2 if text.startswith("\r\n", stop) else 1
        kept.append(text[start:stop])
        start = stop
    return kept


def newline_of(text: str) -> str:
    """Find the line end that a text uses most."""
    pairs = text.count("\r\n")
    counts = {"\n": text.count("\n") - pairs, "\r\n": pairs, "\r": text.count("\r") - pairs}
    return max(counts, key=counts.__getitem__)


def line_splices(text: str, changes: Iterable[LineChange]) -> list[Splice]:
    """Turn changes that do not overlap into splices. A missing final line end stays missing."""
    newline = newline_of(text)
    lacks_last_end = bool(text) and text[-1] not in "\r\n"
    old = split_keeping_ends(text + newline if lacks_last_end else text)
    starts = [0, *accumulate(map(len, old))]
    splices = []
    for line, end_line, lines in _join_neighbours(changes):
        end_above = _end_of(old[line - 2]) if line > 1 else ""
        ends = chain(map(_end_of, old[line - 1 : end_line]), repeat(newline))
        written = [end_above, *(words + end for words, end in zip(lines, ends, strict=False))]
        below = old[end_line] if end_line < len(old) else ""
        # A CR and an empty line's LF that have become neighbours would read as one line end.
        new = "".join(
            piece + "\r" if piece.endswith("\r") and following == "\n" else piece
            for piece, following in pairwise([*written, below])
        )
        if lacks_last_end and new and not below:
            new = new.removesuffix(_end_of(new))
        start, stop = starts[line - 1] - len(end_above), min(starts[end_line], len(text))
        splices.append(_narrowed(text, Splice(start, stop, new)))
    return [splice for splice in splices if splice.new or splice.start < splice.end]


def _join_neighbours(changes: Iterable[LineChange]) -> list[LineChange]:
    """Make one change of those that have no line between them."""
    runs: list[list[LineChange]] = []
    for change in sorted(changes, key=lambda change: (change.line, change.end_line)):
        if not runs or change.line > runs[-1][-1].end_line + 1:
            runs.append([])
        runs[-1].append(change)
    return [
        LineChange(run[0].line, run[-1].end_line, [line for part in run for line in part.lines])
        for run in runs
    ]


def apply_changes(text: str, changes: Iterable[LineChange]) -> str:
    return spliced(text, line_splices(text, changes))


def _end_of(line: str) -> str:
    return "\r\n" if line.endswith("\r\n") else line[-1]


def escape_text(typed: str) -> str:
    """Escape typed text as one line that opens no heading, fence, comment, list or checkbox."""
    text = typed_line(typed).replace("<\\", "<\\\\").replace("<!--", "<\\!--")
    is_box = text[:1] == "[" and "]" in text[1:3]
    is_heading = text[:1] == "#" and not (text[1:2].isascii() and text[1:2].isalnum())
    return "\\" + text if is_box or is_heading or text.startswith(_BLOCK_OPENERS) else text


def unescape_text(text: str) -> str:
    """Undo `escape_text`."""
    if "\\" not in text:
        return text
    if text[0] == "\\" and text[1:2] in _ESCAPABLE:
        text = text[1:]
    return text.replace("<\\!--", "<!--").replace("<\\\\", "<\\")


def escape_cell(typed: str) -> str:
    """Escape typed text so that it stays within one cell of a table."""
    return escape_text(typed).replace("|", "\\|")


def stretches(text: str, splices: Iterable[Splice]) -> Iterator[tuple[str, str, str]]:
    """Yield, for each splice, the text kept before it, the text that goes and the text that comes.

    The last one holds what is kept at the end. Insertions at one place keep their order.
    """
    taken = 0
    for start, end, new in sorted(splices, key=lambda splice: (splice.start, splice.end)):
        if not taken <= start <= end <= len(text):
            raise ValueError(f"The splice {start}:{end} overlaps another, or leaves the text.")
        yield text[taken:start], text[start:end], new
        taken = end
    yield text[taken:], "", ""


def spliced(text: str, splices: Iterable[Splice]) -> str:
    return "".join(kept + new for kept, _, new in stretches(text, splices))


def _narrowed(text: str, splice: Splice) -> Splice:
    """Leave out of a splice what it would write back unchanged at either end."""
    old, new = text[splice.start : splice.end], splice.new
    head = shared_length(old, new)
    tail = shared_length(old[head:][::-1], new[head:][::-1])
    return Splice(splice.start + head, splice.end - tail, new[head : len(new) - tail])


def shared_length(one: Sequence[object], other: Sequence[object]) -> int:
    """Count the elements with which both begin."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
