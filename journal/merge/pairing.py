"""Telling which pieces of two versions are the same. Only those in one place are compared."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence

from journal.merge.tree import Piece

Pairs = dict[Piece, Piece]


class Changes:
    """What one side did to the pieces that one heading, label or item holds."""

    def __init__(self, base: list[Piece], side: list[Piece]) -> None:
        before, after = (Counter(map(_wording, pieces)) for pieces in (base, side))

        def by_position(piece: Piece) -> str | None:
            """Headings repeat. While their number is the same, the second is still the second."""
            return piece.wording if before[piece.wording] == after[piece.wording] else None

        # What each piece of the base has become. A piece that kept only its name counts as changed.
        self.became = _pair(base, side, by_position, content_of, _wording, _name, _first_child)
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


def find_twins(older: Changes, newer: Changes) -> Pairs:
    """Pair what both sides added alike. Two entries are one only if all their lines agree."""

    def wording(piece: Piece) -> str | None:
        return None if piece.meaning.role == "entry" else piece.wording

    def name(piece: Piece) -> str | None:
        is_title = piece.block.line == piece.block.level == 1 and not piece.meaning.role
        if piece.meaning.role == "state":
            return piece.meaning.name
        return "the file's title" if is_title else None

    twins: Pairs = {}
    for anchor, run in older.added.items():
        # A line such as `</details>` repeats without being the same, so prose must agree in full.
        ours, theirs = (list(filter(_is_prose, each)) for each in (run, newer.added[anchor]))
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
) -> Pairs:
    """Pair the pieces that agree in the first key, then those left that agree in the next."""
    pairs: Pairs = {}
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


def _wording(piece: Piece) -> str:
    return piece.wording


def _name(piece: Piece) -> str:
    return piece.meaning.name


def _first_child(piece: Piece) -> str | None:
    """A heading whose words changed, as from "planned" to "done", still holds the same."""
    is_holder = piece.children and piece.block.kind != "item" and piece.meaning.role != "entry"
    return f"{piece.block.level} {piece.children[0].wording}" if is_holder else None
