"""Remembering what was made of a line, since most lines are the same from one save to the next."""

from collections.abc import Callable, Hashable
from typing import TypeVar

_Answer = TypeVar("_Answer")

_MOST_KEPT = 4_000_000  # characters, in each memo
_COST_OF_AN_ANSWER = 150  # so that short texts count too


class Memo(dict[Hashable, _Answer]):
    """Bounded by size rather than by count, as a line can be huge. When full, it starts again."""

    _kept = 0

    def keep(self, key: Hashable, size: int, answer: _Answer) -> _Answer:
        self._kept += size + _COST_OF_AN_ANSWER
        if self._kept > _MOST_KEPT:
            self.clear()
            self._kept = 0
        else:
            self[key] = answer
        return answer


class _Reader(Memo[_Answer]):
    def __init__(self, read: Callable[[str], _Answer]) -> None:
        self._read = read

    def __missing__(self, text: str) -> _Answer:
        return self.keep(text, len(text), self._read(text))


def remembered(read: Callable[[str], _Answer]) -> Callable[[str], _Answer]:
    """`read`, whose answers must never be changed."""
    return _Reader(read).__getitem__
