"""What a merge ends in: a text, or the word that it needs a person."""

from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Merged(NamedTuple):
    text: str
    notes: tuple[str, ...] = ()  # what a person should look at


class Unmergeable(Exception):
    """Only a person can tell what the two sides meant."""


def changed_one(base: T, ours: T, theirs: T) -> T:
    """Pick the side that differs from the base, and ours if both do."""
    return theirs if ours == base else ours
