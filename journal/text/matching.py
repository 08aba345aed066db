"""Finds the one thing that a user means by a few words."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from journal.errors import JournalError, UsageError
from journal.text.plain import clip, fold, storable, typed_line

T = TypeVar("T")

_MARKS = str.maketrans("", "", "`*~")


def comparable(text: str) -> str:
    return typed_line(fold(text).translate(_MARKS)).rstrip(".。") or text


def required(text: str, what: str) -> str:
    words = storable(text)
    if not words:
        raise UsageError(f"The {what} is empty. Nothing was written.")
    return words


def matches(words: str, things: Iterable[T], names: Callable[[T], Iterable[str]]) -> list[T]:
    """Pick the things with a name that holds the words. A whole name beats a part."""
    wanted = comparable(words)
    named = [(thing, [comparable(name) for name in names(thing)]) for thing in things]
    whole = [thing for thing, known in named if wanted in known]
    return whole or [thing for thing, known in named if any(wanted in name for name in known)]


def only(words: str, found: list[T], what: str, describe: Callable[[T], str]) -> T:
    if not found:
        raise JournalError(f'No {what} matches "{clip(words, 80)}".')
    if len(found) > 1:
        rows = [f"  {clip(describe(thing), 120)}" for thing in found[:20]]
        first = f'More than one {what} matches "{clip(words, 80)}", so nothing was done:'
        raise JournalError("\n".join([first, *rows]))
    return found[0]
