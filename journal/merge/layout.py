"""Blank lines and numbers of a list whose pieces came from two sides."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from journal.merge.tree import Piece

Sides = Sequence[list[Piece]]


def spaced(pieces: list[Piece], sides: Sides, newline: str) -> list[Piece]:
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


def renumbered(pieces: list[Piece], sides: Sides) -> list[Piece]:
    """Number in turn each list that both sides number so. Other numbers may be ids, and stay."""
    side_lists = [run for side in sides for run in _runs(side) if _number(run[0]) is not None]
    result = []
    for run in _runs(pieces):
        wordings = {piece.wording for piece in run if _number(piece) is not None}
        countings = [
            [_number(piece) or 0 for piece in each]
            for each in side_lists
            if any(piece.wording in wordings for piece in each)
        ]
        if countings and all(b == a + 1 for each in countings for a, b in pairwise(each)):
            first = max(each[0] for each in countings)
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
    found = re.match(r"\s*(\d+)", piece.lines[0]) if piece.block.marker else None
    return int(found[1]) if found else None


def _with_number(piece: Piece, number: int) -> Piece:
    if _number(piece) == number:
        return piece
    first = re.sub(r"\d+", str(number), piece.lines[0], count=1)
    return piece.with_content([first, *piece.lines[1:]], piece.children)
