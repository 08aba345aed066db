"""One version of a file as a tree of the pieces that a merge keeps or drops whole."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from journal.progress.read.statuses import SIGNS
from journal.progress.read.vocabulary import vocabulary_for
from journal.text.dates import find_date
from journal.text.lines import split_keeping_ends
from journal.text.outline.block import Block
from journal.text.outline.document import Outline
from journal.text.outline.syntax import is_rule, split_item

_BOXES = {"[ ]": "todo", "[~]": "doing", "[x]": "done", "[X]": "done"}


class Meaning(NamedTuple):
    """What a reader made of the piece that starts on a line."""

    role: Literal["", "entry", "state"] = ""
    name: str = ""  # what it is still known by when its words change
    end_line: int = 0  # of an entry
    date: str | None = None


class Piece:
    """A heading, item, row or paragraph, and the pieces within it. Lines keep their ends."""

    def __init__(self, block: Block, lines: list[str], gap: list[str], meaning: Meaning) -> None:
        self.block = block
        self.lines = lines
        self.gap = gap  # the blank lines and rules above it
        self.meaning = meaning
        self.children: list[Piece] = []
        self.wording, self.marks = _split_off_marks(block, lines)

    @property
    def date(self) -> str | None:
        found = find_date(self.block.text[:200]) if self.block.kind == "section" else None
        return self.meaning.date or (found.iso if found else None)

    @property
    def is_ticked(self) -> bool:
        return "done" in map(status_of, self.marks)

    def with_content(self, lines: list[str], children: list["Piece"]) -> "Piece":
        piece = Piece(self.block, lines, self.gap, self.meaning)
        piece.children = children
        return piece

    def walk(self) -> Iterator["Piece"]:
        """Yield this piece and all within it, in the order of the file."""
        yield self
        for child in self.children:
            yield from child.walk()

    def all_lines(self) -> Iterator[str]:
        yield from self.lines
        for child in self.children:
            yield from child.gap
            yield from child.all_lines()


def status_of(mark: str) -> str:
    """Tell what a box, a sign or a cell says, such as "done" or "doing". Other text gives ""."""
    if mark in _BOXES:
        return _BOXES[mark]
    statuses = vocabulary_for(mark).statuses
    return statuses.of_cell(mark) if statuses.is_bare(mark) else ""


def _split_off_marks(block: Block, lines: list[str]) -> tuple[str, tuple[str, ...]]:
    """Return a piece's very words, and its marks of status. A bullet or a number is neither."""
    text = "\n".join(line.rstrip() for line in lines)
    if block.kind == "row":
        cells = text.split("|")
        marks = tuple(cell.strip() for cell in cells if status_of(cell.strip()))
        return "|".join("" if cell.strip() in marks else cell.strip() for cell in cells), marks
    if block.kind != "item":
        return text, ()
    _, box, start = split_item(text.lstrip())
    text = text.lstrip()[start:]
    sign = text[0] if text[:1] in SIGNS else ""
    return text.removeprefix(sign).lstrip("\ufe0f "), (f"[{box or ' '}]", sign)


def read_tree(text: str, outline: Outline, meanings: Mapping[int, Meaning]) -> Piece:
    """Cut a text into pieces. The root's own gap is the blank lines and rules at the very end."""
    lines = split_keeping_ends(text)
    root = Piece(outline.root, [], [], Meaning())
    holders = [(root, len(lines))]
    taken = 0
    for block in _with_comments(outline):
        meaning = meanings.get(block.line, Meaning())
        own = lines[block.line - 1 : block.text_end]
        # A closing tag belongs with the text above it, which the outline has ended already.
        line = taken if own[0].startswith("</") else block.line
        entries = [at for at, (piece, _) in enumerate(holders) if piece.meaning.role == "entry"]
        if entries and (meaning.role == "entry" or holders[entries[0]][1] < line):
            del holders[entries[0] :]
        while holders[-1][1] < line:
            holders.pop()
        piece = Piece(block, own, lines[taken : block.line - 1], meaning)
        holders[-1][0].children.append(piece)
        holders.append((piece, meaning.end_line or block.end_line))
        taken = block.text_end
    root.gap = lines[taken:]
    return root


def _with_comments(outline: Outline) -> Iterator[Block]:
    """Yield the outline's blocks, and one for what it skips between two, such as a comment."""
    taken = 0
    end = Block("document", len(outline.lines) + 1)
    for block in (*outline.root.walk(), end):
        skipped = [
            line
            for line in range(taken + 1, block.line)
            if not _is_gap(outline.lines[line - 1]) or line < outline.body_line
        ]
        if skipped:
            comment = Block("code", skipped[0])
            comment.text_end = comment.end_line = skipped[-1]
            yield comment
        if block is not end:
            yield block
        taken = block.text_end


def _is_gap(line: str) -> bool:
    return not line.strip() or is_rule(line.strip())
