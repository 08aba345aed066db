"""A handoff: what the next session needs to know about one unfinished topic."""

from typing import Literal, NamedTuple

from journal.progress.model import Progress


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
    links: tuple[str, ...] = ()  # ids of other records, from its front matter
    files: tuple[str, ...] = ()  # those that it named, and that existed, when it was last written
    branch: str = ""  # where it was last written
    head: str = ""
    other_branch: str = ""  # its branch, if that is not merged into the one checked out
    written: float = 0  # when it was last, if it is open
    plan: Progress = Progress()  # the steps in its body, while it is actionable

    @property
    def is_resolved(self) -> bool:
        return self.status == "RESOLVED"

    @property
    def actionable(self) -> bool:
        return not self.is_resolved and not self.stale

    @property
    def standing(self) -> str:
        """Say where it stands, such as "in progress, on branch export" or "resolved in 4f2a91c"."""
        if self.is_resolved:
            return f"resolved in {self.commit[:7]}" if self.commit else "resolved"
        words = "stale" if self.stale else self.status.lower()
        return f"{words}, on branch {self.other_branch}" if self.other_branch else words


class RevisionChange(NamedTuple):
    """What one revision changed."""

    topic: str
    revision: Revision
    diff: str = ""  # empty for the capture, and where the change was not kept
    file: str = ""


class Reference(NamedTuple):
    """A file or another record that a handoff names."""

    kind: Literal["file", "record"]
    target: str  # a path or an id
    line: int  # of the handoff's file
    target_line: int = 1
