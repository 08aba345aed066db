"""What a list posts when the cursor comes to a row: one message for each kind of row."""

from collections.abc import Hashable
from typing import Generic, NamedTuple, TypeVar

from textual.events import Event
from textual.widget import Widget

from journal.checks.failures.model import Failure
from journal.decisions.model import Decision
from journal.errors import Problem
from journal.evidence import CheckState
from journal.handoffs.model import Handoff
from journal.progress.model import Item
from journal.sessions.model import LiveSession, Session
from journal.status.model import Finding
from journal.work.model import WorkState

T = TypeVar("T")


class Selected(Event, Generic[T]):
    """The cursor is on the row of this record. The list fills in the other attributes."""

    source: Widget
    key: Hashable  # the row's
    is_by_user: bool

    def __init__(self, record: T) -> None:
        super().__init__()
        self.record = record

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.record == other.record


class Fold(NamedTuple):
    """Rows that stay out of sight until they are asked for."""

    file: str
    part: str = ""


class Place(NamedTuple):
    file: str = ""
    line: int = 1


class NothingSelected(Selected[None]):
    """The list is empty, or the row stands for no record."""


class FoldSelected(Selected[Fold]):
    """A row that opens and closes."""


class SectionSelected(Selected[Place]):
    """A file's name, or one of its headings."""


class StepSelected(Selected[Item]):
    """A step or a known issue in a file."""


class WorkSelected(Selected[WorkState]):
    """A step that was taken up."""


class WorkNoteSelected(Selected[tuple[WorkState, str, tuple[str, ...]]]):
    """A note on such a step, by its field's key and the texts that the row shows."""


class DecisionSelected(Selected[Decision]):
    """An entry of the decision log."""


class ChangeSelected(Selected[str]):
    """An uncommitted file, by its path."""


class CommitSelected(Selected[str]):
    """A commit, by its short hash."""


class CheckSelected(Selected[CheckState]):
    """A check with its newest result."""


class FailingTestSelected(Selected[tuple[CheckState, str, str]]):
    """One failing test of a check, by its name and its `file:line`, which may be empty."""


class FailureSelected(Selected[Failure]):
    """A failed command that the journal remembers."""


class FindingSelected(Selected[Finding]):
    """A warning that the journal and the repository disagree."""


class ProblemSelected(Selected[Problem]):
    """A file that could not be read."""


class DoubtSelected(Selected[str]):
    """A warning that a file may have been misread."""


class AgentSelected(Selected[LiveSession]):
    """An open session, or something that was done in it."""


class SessionSelected(Selected[Session]):
    """A finished session."""


class HandoffSelected(Selected[Handoff]):
    """An open or a resolved handoff."""
