"""A version of a file as a tree of pieces, and which pieces of two versions are the same."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from journal.progress.read.statuses import SIGNS
from journal.progress.read.vocabulary import vocabulary_for
from journal.text.dates import find_date
from journal.text.lines import split_keeping_ends
from journal.text.outline.block import Block
from journal.text.outline.scan import Outline
from journal.text.outline.syntax import is_rule, split_item

_WORDING, _NAME = attrgetter("wording"), attrgetter("meaning.name")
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
        date = find_date(self.block.text[:200]) if self.block.kind == "section" else None
        return self.meaning.date or (date.iso if date else None)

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

    def text(self) -> str:
        """Write a whole tree. The root's own gap is the blank lines and rules at the very end."""
        return "".join([*self.all_lines(), *self.gap])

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
    """Cut a text into pieces, each with what a reader made of it."""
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


class Changes:
    """What one side did to the pieces that one heading, label or item holds."""

    def __init__(self, base: list[Piece], side: list[Piece]) -> None:
        before, after = (Counter(map(_WORDING, pieces)) for pieces in (base, side))

        def by_position(piece: Piece) -> str | None:
            """Pair repeated headings in turn, for as long as their number is the same."""
            return piece.wording if before[piece.wording] == after[piece.wording] else None

        # What each piece of the base has become. A piece that kept only its name counts as changed.
        self.became = _pair(base, side, by_position, content_of, _WORDING, _NAME, _first_child)
        # Which of several pieces with these words went is a guess.
        self.thinned = {wording for wording, count in after.items() if count < before[wording]}
        origins = {piece: origin for origin, piece in self.became.items()}
        # New pieces, by the piece of the base that they follow.
        self.added: defaultdict[Piece | None, list[Piece]] = defaultdict(list)
        anchor = None
        for piece in side:
            if piece in origins:
                anchor = origins[piece]
            else:
                self.added[anchor].append(piece)
        # For each piece that is gone, the new ones that stand where it stood.
        self.in_place_of: dict[Piece, list[Piece]] = {}
        anchor = None
        for piece in base:
            if piece in self.became:
                anchor = piece
            else:
                self.in_place_of[piece] = self.added[anchor]
        kept = (origins[piece] for piece in side if piece in origins)
        self.order = [next(kept) if piece in self.became else piece for piece in base]
        self.reordered = {was for was, now in zip(base, self.order, strict=True) if was is not now}


def find_twins(older: Changes, newer: Changes) -> dict[Piece, Piece]:
    """Pair what both sides added alike. Two entries are one only if all their lines agree."""

    def wording(piece: Piece) -> str | None:
        return None if piece.meaning.role == "entry" else piece.wording

    def name(piece: Piece) -> str | None:
        is_title = piece.block.line == piece.block.level == 1 and not piece.meaning.role
        if piece.meaning.role == "state":
            return piece.meaning.name
        return "the file's title" if is_title else None

    twins: dict[Piece, Piece] = {}
    for anchor, run in older.added.items():
        # A line such as `</details>` repeats without being the same, so prose must agree in full.
        ours, theirs = (list(filter(_is_prose, pieces)) for pieces in (run, newer.added[anchor]))
        if list(map(content_of, ours)) == list(map(content_of, theirs)):
            twins.update(zip(ours, theirs, strict=True))
    left, right = (
        [piece for run in side.added.values() for piece in run if not _is_prose(piece)]
        for side in (older, newer)
    )
    return twins | _pair(left, right, content_of, wording, name)


def content_of(piece: Piece) -> str:
    return "\n".join(line.rstrip("\r\n") for line in piece.all_lines())


def _pair(
    left: Sequence[Piece], right: Sequence[Piece], *keys: Callable[[Piece], str | None]
) -> dict[Piece, Piece]:
    """Pair the pieces that agree in the first key, then those left that agree in the next."""
    pairs: dict[Piece, Piece] = {}
    for key in keys:
        taken = set(pairs.values())
        waiting: defaultdict[str | None, deque[Piece]] = defaultdict(deque)
        for piece in right:
            if piece not in taken:
                waiting[key(piece)].append(piece)
        for piece in left:
            if piece not in pairs and (value := key(piece)) and waiting[value]:
                pairs[piece] = waiting[value].popleft()
    return pairs


def _is_prose(piece: Piece) -> bool:
    return piece.block.kind in ("paragraph", "code") and not piece.meaning.role


def _first_child(piece: Piece) -> str | None:
    """Key a heading by what it holds, which stays when "planned" in its title becomes "done"."""
    is_holder = piece.children and piece.block.kind != "item" and piece.meaning.role != "entry"
    return f"{piece.block.level} {piece.children[0].wording}" if is_holder else None
