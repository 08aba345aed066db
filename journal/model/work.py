"""The work state of one task."""

from typing import NamedTuple


class WorkState(NamedTuple):
    task: str
    id: str = ""
    status: str = "active"  # or paused, done
    branch: str = ""
    commit: str = ""
    started: str = ""
    updated: str = ""
    hypothesis: str = ""
    next: str = ""
    files: tuple[str, ...] = ()
    confirmed: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    ruled_out: tuple[str, ...] = ()
    risks: tuple[str, ...] = ()
    first_action: str = ""
    scope: tuple[str, ...] = ()
    prove_with: str = ""
    file: str = ""


WORK_TEXTS = ("next", "hypothesis", "first_action", "prove_with")
BELIEF_FIELDS = ("confirmed", "assumed", "ruled_out")
WORK_LABELS = {
    "next": "next",
    "hypothesis": "hypothesis",
    "files": "files",
    "confirmed": "confirmed",
    "assumed": "assumed",
    "ruled_out": "ruled out",
    "risks": "risk",
    "first_action": "first action",
    "scope": "scope",
    "prove_with": "prove with",
}


class Tasks(NamedTuple):
    """The unfinished tasks, as seen from the current branch."""

    active: WorkState | None = None
    paused: tuple[WorkState, ...] = ()
    elsewhere: tuple[WorkState, ...] = ()  # active, but on another branch

    def running(self) -> tuple[WorkState, ...]:
        """Sessions side by side, or a merge, leave several tasks active on one branch."""
        return tuple(w for w in (self.active, *self.paused) if w and w.status == "active")

    def waiting(self) -> tuple[WorkState, ...]:
        return self.paused + self.elsewhere

    def unfinished(self) -> tuple[WorkState, ...]:
        return (self.active, *self.waiting()) if self.active else self.waiting()

    def with_id(self, task_id: str) -> WorkState | None:
        return next((work for work in self.unfinished() if work.id == task_id), None)
