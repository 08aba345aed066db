"""What git says."""

from typing import NamedTuple

DELETED = "0" * 12  # stands for the content of a file that is gone
_BOTS = ("[bot]", "dependabot", "renovate", "github-actions", "action@github.com", "release-bot")
_AGENTS = (
    "claude",
    "codex",
    "copilot",
    "cursor",
    "devin",
    "gemini",
    "jules",
    "lovable",
    "engineer",
)


class GitState(NamedTuple):
    branch: str | None  # None when detached
    head: str | None  # None before the first commit
    uncommitted: tuple[str, ...] = ()


class Commit(NamedTuple):
    hash: str
    subject: str
    author: str
    email: str
    authored: float
    contents: tuple[tuple[str, str], ...] = ()  # each changed path, and its new content's id

    @property
    def short(self) -> str:
        return self.hash[:7]

    @property
    def is_by_a_bot(self) -> bool:
        """Tell a housekeeping bot's commit. A coding agent's are work, whatever its account."""
        who = f"{self.author} {self.email}".lower()
        return any(name in who for name in _BOTS) and not any(name in who for name in _AGENTS)


class FileChange(NamedTuple):
    path: str
    added: int
    removed: int


class ChangedFile(NamedTuple):
    """An uncommitted one."""

    path: str
    added: int
    removed: int
    state: str = ""  # "new", "deleted" or "conflict"


class CommitDetail(NamedTuple):
    message: str  # with the author and the date
    files: tuple[FileChange, ...]
    diff: tuple[str, ...]
    left_out: int  # lines of the diff


class RecentCommit(NamedTuple):
    short: str
    subject: str
    at: float
    is_work: bool  # it changed more than plans and records, and no bot made it
    is_code: bool  # and more than prose
    added: list[str]
    sources: list[str]  # the plans that it changed
