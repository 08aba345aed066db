"""The three-way merge of two trees of pieces."""

from collections import Counter

from journal.merge.layout import renumbered, spaced
from journal.merge.model import Unmergeable
from journal.merge.pairing import Changes, Pairs, content_of, find_twins
from journal.merge.tree import Piece, status_of
from journal.progress.read.vocabulary import vocabulary_for
from journal.text.lines import newline_of

_PROGRESS_OF_STATUS = {"doing": 1, "done": 2}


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
            winner.lines, renumbered(spaced(children, sides, newline), sides)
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
        twins = find_twins(new, old)
        doubles = {*twins, *twins.values()}
        merged = self._woven(old.added[None], new.added[None], twins, doubles, is_top=bool(base))
        for piece in new.order if old.order == base else old.order:
            self._refuse_doubt(piece, (old, new), doubles)
            if kept := self._kept(piece, old.became.get(piece), new.became.get(piece)):
                merged.append(kept)
            merged += self._woven(old.added[piece], new.added[piece], twins, doubles, is_top=False)
        return merged

    def _refuse_doubt(
        self, base: Piece, sides: tuple[Changes, Changes], doubles: set[Piece]
    ) -> None:
        """Stop where a side reworded a piece, or removed one of two, and the other touched it."""
        for side, other, moved in zip(sides, reversed(sides), self._moved, strict=True):
            if base in other.became and _said(other.became[base]) == _said(base):
                continue
            if base.wording in side.thinned - other.thinned:
                raise Unmergeable
            successors = side.in_place_of.get(base)
            if not successors or not doubles.isdisjoint(successors) or _is_placeholder(base):
                continue
            was_finished = base.wording in moved or (self._is_section and base.block.kind == "item")
            if not was_finished and base.meaning.role != "state":
                raise Unmergeable

    def _kept(self, base: Piece, older: Piece | None, newer: Piece | None) -> Piece | None:
        """Settle what becomes of a piece of the base, which one side may have removed."""
        if older and newer:
            return self._merge(base, older, newer)
        left = older or newer
        if not left or _said(left) == _said(base):
            return None
        if left.meaning.role == "state" and _said(left)[1:] == _said(base)[1:]:
            self.outdated += [older] if older else []
            return newer
        if [each.wording for each in left.walk()] != [each.wording for each in base.walk()]:
            raise Unmergeable
        # Only marks changed. That gives way to finishing it, unless they opened it again.
        elsewhere = self._moved[0 if newer else 1].get(base.wording)
        is_finished = self._is_section or (elsewhere and elsewhere.is_ticked)
        return None if is_finished and _count_ticks(left) >= _count_ticks(base) else left

    def _woven(
        self,
        older: list[Piece],
        newer: list[Piece],
        twins: Pairs,
        doubles: set[Piece],
        *,
        is_top: bool,
    ) -> list[Piece]:
        """Join what both sides added in one place. What both added stands once, in its turn."""
        woven: list[Piece] = []
        waiting: list[Piece] = []
        for piece in newer:
            twin = twins.get(piece)
            waiting.append(self._merge(None, twin, piece) if twin else piece)
            if twin in older:
                at = older.index(twin)
                above = [each for each in older[:at] if each not in doubles]
                woven += [*self._in_turn(above, waiting[:-1], is_top), waiting[-1]]
                older, waiting = older[at + 1 :], []
        rest = [each for each in older if each not in doubles]
        return woven + self._in_turn(rest, waiting, is_top)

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


def _said(piece: Piece) -> list[tuple[str, tuple[str, ...]]]:
    """List all that a piece says, which a new number or a blank line does not change."""
    return [(each.wording, each.marks) for each in piece.walk()]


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
    known = {(holder.wording, each.wording) for holder in base.walk() for each in holder.children}
    return {
        wording: piece
        for holder in side.walk()
        for piece in holder.children
        if piece.block.kind == "item" and (holder.wording, piece.wording) not in known
        for wording in (piece.wording, piece.wording.partition(": ")[2])
        if (holder.wording, wording) not in known
    }


def _count_ticks(piece: Piece) -> int:
    return sum(each.is_ticked for each in piece.walk())


def _count_wordings(root: Piece) -> Counter[str]:
    pieces = list(root.walk())
    rules = (line.strip() for piece in pieces for line in piece.gap if line.strip())
    return Counter([*(piece.wording for piece in pieces), *rules])
