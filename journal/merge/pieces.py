"""The three-way merge of two trees of pieces, with the blank lines and numbers of its lists."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from journal.merge.model import Unmergeable
from journal.merge.tree import Changes, Piece, content_of, find_twins, status_of
from journal.progress.read.vocabulary import vocabulary_for
from journal.text.lines import newline_of

_PROGRESS_OF_STATUS = {"doing": 1, "done": 2}
Sides = Sequence[list[Piece]]


class PieceMerge:
    """Merges an older and a newer side, so that neither is favoured for being ours.

    In the journal's section a finished item is dropped. Elsewhere it is moved, or stays.
    """

    def __init__(
        self,
        base: Piece,
        older: Piece,
        newer: Piece,
        *,
        newest_first: bool = False,
        is_section: bool = False,
    ) -> None:
        self._trees = base, older, newer
        self._newest_first = newest_first
        self._is_section = is_section
        self._moved = _arrivals(base, older), _arrivals(base, newer)
        self.outdated: list[Piece] = []  # state lines that lost to newer ones

    def run(self) -> Piece:
        """Merge the trees. As a last guard, count that only what a side removed is missing."""
        merged = self._merge(*self._trees)
        base, older, newer, result = map(_count_wordings, (*self._trees, merged))
        result.update(piece.wording for piece in self.outdated)
        if not ((older + newer - base) & (older | newer)) <= result:
            raise Unmergeable
        return merged

    def _merge(self, base: Piece | None, older: Piece, newer: Piece) -> Piece:
        content = content_of(base) if base else None
        if content_of(older) in (content, content_of(newer)):
            return newer
        if content_of(newer) == content:
            return older
        winner = self._winner(base, older, newer)
        children = self._children(base.children if base else [], older.children, newer.children)
        newline = newline_of("".join(winner.lines or next(iter(children), winner).lines))
        sides = (newer.children, older.children)
        return winner.with_content(
            winner.lines, _renumbered(_spaced(children, sides, newline), sides)
        )

    def _winner(self, base: Piece | None, older: Piece, newer: Piece) -> Piece:
        """Choose the side whose own lines stay."""
        if base and older.lines != base.lines == newer.lines:
            return older
        was, old, new = (
            (side.wording, side.marks) if side else None for side in (base, older, newer)
        )
        if old in (was, new):
            return newer
        if new == was:
            return older
        if older.meaning.role == newer.meaning.role == "state":
            self.outdated.append(older)
            return newer
        if older.wording != newer.wording or len(older.marks) != len(newer.marks):
            raise Unmergeable
        return _further_on(older, newer)

    def _children(self, base: list[Piece], older: list[Piece], newer: list[Piece]) -> list[Piece]:
        old, new = Changes(base, older), Changes(base, newer)
        twins = find_twins(old, new)
        doubles = {*twins, *twins.values()}
        merged = []
        for piece in (None, *(old.order if old.reordered else new.order)):
            if piece:
                self._refuse_doubt(piece, (old, new), doubles)
            if piece and (kept := self._kept(piece, old.became.get(piece), new.became.get(piece))):
                merged.append(kept)
            added = new.added[piece]
            is_above_twin = bool(added) and added[-1] in doubles
            merged += self._in_turn(
                [self._merge(None, p, twins[p]) if p in twins else p for p in old.added[piece]],
                [p for p in added if p not in doubles],
                is_top=is_above_twin or (piece is None and bool(base)),
            )
        return merged

    def _refuse_doubt(
        self, base: Piece, sides: tuple[Changes, Changes], doubles: set[Piece]
    ) -> None:
        """Stop where it is unclear what one side did to a piece that the other touched too."""
        for side, other, moved in zip(sides, reversed(sides), self._moved, strict=True):
            now = other.became.get(base)
            if now and _gist(now) == _gist(base) and base not in other.reordered:
                continue
            if base.wording in side.thinned - other.thinned:
                raise Unmergeable
            was_finished = base.wording in moved or (self._is_section and base.block.kind == "item")
            if base in side.became or was_finished or base.meaning.role == "state":
                continue
            successors = side.in_place_of[base]
            was_reworded = successors and doubles.isdisjoint(successors)
            if base in other.reordered or (was_reworded and not _is_placeholder(base)):
                raise Unmergeable

    def _kept(self, base: Piece, older: Piece | None, newer: Piece | None) -> Piece | None:
        """Settle what becomes of a piece of the base, which one side may have removed."""
        if older and newer:
            return self._merge(base, older, newer)
        left = older or newer
        if not left or _gist(left) == _gist(base):
            return None
        if left.meaning.role == "state" and _gist(left)[1:] == _gist(base)[1:]:
            self.outdated += [older] if older else []
            return newer
        if [part.wording for part in left.walk()] != [part.wording for part in base.walk()]:
            raise Unmergeable
        # Only marks changed. That gives way to finishing it, unless they opened it again.
        moved = self._moved[0 if newer else 1]
        was_reopened = not _ticked_in(base) <= _ticked_in(left)
        if not any(part.wording in moved for part in left.walk()):
            return None if self._is_section and not was_reopened else left
        now = moved.get(base.wording)
        if was_reopened or not (now and now.is_ticked) or _ticked_in(left) - _ticked_in(now):
            raise Unmergeable
        return None

    def _in_turn(self, older: list[Piece], newer: list[Piece], is_top: bool) -> list[Piece]:
        """Put one side's new pieces after the other's. At the top of a list the newer lead."""
        if not (older and newer):
            return older + newer
        are_entries = any(piece.meaning.role == "entry" or piece.date for piece in older + newer)
        runs = [newer, older] if (self._newest_first if are_entries else is_top) else [older, newer]
        # Items that followed the other side's new label, or text its heading, would belong to it.
        runs.sort(key=lambda run: any(piece.block.kind not in ("item", "row") for piece in run))
        both = runs[0] + runs[1]
        if all(piece.date for piece in both):
            both.sort(key=lambda piece: piece.date or "", reverse=self._newest_first)
        return sorted(both, key=lambda piece: -(piece.block.level or 7))


def _gist(piece: Piece) -> list[tuple[str, tuple[str, ...]]]:
    """List all that a piece says, which a new number or a blank line does not change."""
    return [(part.wording, part.marks) for part in piece.walk()]


def _is_placeholder(piece: Piece) -> bool:
    """Tell a line such as "None", whose place any item may take."""
    text = piece.block.text
    return bool(text) and vocabulary_for(text).says_nothing(text)


def _further_on(older: Piece, newer: Piece) -> Piece:
    """Choose between two marks of one item: a tick beats a start, and a start beats neither."""
    differing = [pair for pair in zip(older.marks, newer.marks, strict=True) if pair[0] != pair[1]]
    old, new = (_PROGRESS_OF_STATUS.get(status_of(mark), 0) for mark in differing[0])
    if len(differing) > 1 or old == new < _PROGRESS_OF_STATUS["done"]:
        raise Unmergeable
    return older if old > new else newer


def _arrivals(base: Piece, side: Piece) -> dict[str, Piece]:
    """Find the items that a side has in a new place, by their words there or after "Fixed:"."""
    known = {(holder.wording, child.wording) for holder in base.walk() for child in holder.children}
    return {
        wording: piece
        for holder in side.walk()
        for piece in holder.children
        if piece.block.kind == "item" and (holder.wording, piece.wording) not in known
        for wording in (piece.wording, piece.wording.partition(": ")[2])
        if (holder.wording, wording) not in known
    }


def _ticked_in(piece: Piece) -> set[str]:
    return {part.wording for part in piece.walk() if part.is_ticked}


def _count_wordings(root: Piece) -> Counter[str]:
    pieces = list(root.walk())
    rules = (line.strip() for piece in pieces for line in piece.gap if line.strip())
    return Counter([*(piece.wording for piece in pieces), *rules])


def _spaced(pieces: list[Piece], sides: Sides, newline: str) -> list[Piece]:
    """Give each piece the gap that a side has between such neighbours."""
    gaps: dict[object, list[str]] = {}
    for side in reversed(sides):
        for above, piece in _with_above(side):
            gaps[_kind(above), _kind(piece)] = piece.gap
            gaps[above and above.wording, piece.wording] = piece.gap
    result = []
    for above, piece in _with_above(pieces):
        kinds = _kind(above), _kind(piece)
        is_list = kinds[0] == kinds[1] and piece.block.kind in ("item", "row")
        usual = gaps.get(kinds, piece.gap if above is None else [] if is_list else [newline])
        result.append(piece.with_content(piece.lines, piece.children))
        result[-1].gap = gaps.get((above and above.wording, piece.wording), usual)
    return result


def _renumbered(pieces: list[Piece], sides: Sides) -> list[Piece]:
    """Number in turn each list that both sides number so. Other numbers may be ids, and stay."""
    side_lists = [run for side in sides for run in _runs(side) if _number(run[0]) is not None]
    result = []
    for run in _runs(pieces):
        wordings = {piece.wording for piece in run if _number(piece) is not None}
        countings = [
            [_number(piece) or 0 for piece in listed]
            for listed in side_lists
            if any(piece.wording in wordings for piece in listed)
        ]
        if countings and all(b == a + 1 for listed in countings for a, b in pairwise(listed)):
            first = max(listed[0] for listed in countings)
            result += [_with_number(piece, number) for number, piece in enumerate(run, first)]
        else:
            result += run
    return result


def _runs(pieces: list[Piece]) -> list[list[Piece]]:
    """Cut pieces into runs, in each of which all have a number or none has."""
    return [list(run) for _, run in groupby(pieces, key=lambda piece: _number(piece) is None)]


def _with_above(pieces: list[Piece]) -> Iterable[tuple[Piece | None, Piece]]:
    return zip([None, *pieces], pieces, strict=False)


def _kind(piece: Piece | None) -> tuple[str, float] | None:
    return (piece.block.kind, piece.block.level) if piece else None


def _number(piece: Piece) -> int | None:
    digits = re.match(r"\s*(\d+)", piece.lines[0]) if piece.block.marker else None
    return int(digits[1]) if digits else None


def _with_number(piece: Piece, number: int) -> Piece:
    if _number(piece) == number:
        return piece
    first = re.sub(r"\d+", str(number), piece.lines[0], count=1)
    return piece.with_content([first, *piece.lines[1:]], piece.children)
