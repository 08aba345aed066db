"""Notes what a reading has looked at, so that its result can be kept until any of that changes.

Each way of looking at the world, such as reading a file or asking git, is an `observed` function.
Whoever looks in another way calls `cannot_repeat`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
Question = tuple[Callable[..., Any], tuple[Any, ...]]


class Observations:
    """The questions of one reading. Each is asked once, so the reading sees one state of things."""

    def __init__(self, *, notes_git: bool = True) -> None:
        self.asked: dict[Question, Any] = {}
        self.can_repeat = True
        self.notes_git = notes_git
        self.answers: dict[Question, Any] = {}

    def answer(self, question: Question) -> Any:
        """Answer a question without noting it."""
        if question not in self.answers:
            function, arguments = question
            with noting(None):
                self.answers[question] = function(*arguments)
        return self.answers[question]


_current: ContextVar[Observations | None] = ContextVar("observations", default=None)


@contextmanager
def noting(observations: Observations | None) -> Iterator[None]:
    token = _current.set(observations)
    try:
        yield
    finally:
        _current.reset(token)


def observed(function: Callable[P, T]) -> Callable[P, T]:
    """Mark a function that looks at the world. Its arguments are given by position."""

    @wraps(function)
    def ask(*arguments: P.args, **options: P.kwargs) -> T:
        observations = _current.get()
        if observations is None:
            return function(*arguments, **options)
        try:
            answer: T = observations.answer((ask, arguments))
        except Exception:
            cannot_repeat()
            raise
        observations.asked[ask, arguments] = answer
        return answer

    return ask


def cannot_repeat() -> None:
    """Say that the reading under way rests on something that cannot be asked again."""
    if observations := _current.get():
        observations.can_repeat = False


@contextmanager
def keyed_part() -> Iterator[Observations]:
    """Follow a part of a reading. Its key names its commits, so git is not asked again."""
    whole, part = _current.get() or Observations(), Observations(notes_git=False)
    part.answers = whole.answers
    try:
        with noting(part):
            yield part
    finally:
        whole.asked |= part.asked
        whole.can_repeat &= part.can_repeat


def is_noting_git() -> bool:
    observations = _current.get()
    return observations is not None and observations.notes_git
