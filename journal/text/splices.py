"""An edit as a list of splices, each a span of the text and what takes its place."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple


class Splice(NamedTuple):
    """`text[start:end]` becomes `new`."""

    start: int
    end: int
    new: str = ""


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


def narrowed(text: str, splice: Splice) -> Splice:
    """Leave out of a splice what it would write back unchanged at either end."""
    old, new = text[splice.start : splice.end], splice.new
    head = shared_length(old, new)
    tail = shared_length(old[head:][::-1], new[head:][::-1])
    return Splice(splice.start + head, splice.end - tail, new[head : len(new) - tail])


def shared_length(one: Sequence[object], other: Sequence[object]) -> int:
    """Count the elements with which both begin."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
