"""A handoff: what the next session needs to know about one unfinished topic."""

from typing import NamedTuple


class Revision(NamedTuple):
    at: str
    reason: str


class Handoff(NamedTuple):
    topic: str
    file: str  # relative to the repository, or absolute in an agent's memory folder
    description: str = ""
    status: str = "PLANNED"  # or IN PROGRESS, RESOLVED
    commit: str | None = None  # that resolved it
    revisions: tuple[Revision, ...] = ()  # the capture is the first
    body: str = ""
    body_line: int = 1
    stale: str = ""  # why it can no longer be relied on

    @property
    def actionable(self) -> bool:
        return self.status != "RESOLVED" and not self.stale
