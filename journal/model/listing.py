"""Records read from a folder, with the ones that could not be read."""

from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Listing(NamedTuple, Generic[T]):
    records: tuple[T, ...] = ()
    problems: tuple[str, ...] = ()  # each names its file and the cause
