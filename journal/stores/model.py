"""What the digest knows of the agents' conversations."""

from typing import NamedTuple

from journal.checks.model import Report
from journal.sessions.model import AgentState, Caller, CommandOutcome, Todo, session_key

SEEN_IN_STORE = "seen in an agent's conversation"  # the remark on a check's result
NEW_TURN = "new"  # the detail of a turn that is noted before its prompt


class MadeCommit(NamedTuple):
    short: str
    at: float  # when it was authored, which a rebase keeps
    subject: str = ""


class Conversation(NamedTuple):
    """The summary of one conversation, with its subagents' work."""

    agent: str
    id: str  # the agent's own
    folder: str  # in which it can be resumed
    root: str  # of the worktree that holds that folder
    started: float = 0
    ended: float = 0
    changed: float = 0  # when it last edited a file or committed
    spans: tuple[tuple[float, float], ...] = ()  # in which something went on
    branch: str = ""
    title: str = ""
    asked: str = ""  # its first prompt
    said: str = ""  # its last reply
    said_at: float = 0
    failed_run: str = ""  # the last run of tests before that reply, if it failed
    files: tuple[str, ...] = ()  # without the journal's own
    commits: tuple[MadeCommit, ...] = ()
    commands: tuple[CommandOutcome, ...] = ()
    todos: tuple[Todo, ...] = ()
    state: AgentState = ""  # as its transcript leaves it; empty once a hook has seen its end
    state_since: float = 0
    question: str = ""
    interruption: str = ""
    is_gone: bool = False  # The agent has deleted it, so only facts are left.

    @property
    def key(self) -> str:
        return f"{self.agent}:{self.id}"

    @property
    def session_key(self) -> str:
        """Give the key of the session that hooks open for it."""
        return session_key(Caller(agent_session=self.id))

    @property
    def is_empty(self) -> bool:
        """Tell whether nothing was asked or done in it, as when an agent is opened and closed."""
        has_content = self.asked or self.said or self.files or self.commits or self.commands
        return not has_content and not (self.is_gone and self.spans)


class Run(NamedTuple):
    """An agent's run of tests or of a check, whose outcome is known."""

    at: float  # when it ended
    command: str  # without its filters
    output: str  # its start and its end
    started: float
    root: str  # of the worktree in which it ran
    exit_code: int
    failure_id: str  # empty if it passed
    report: Report


class StoreReport(NamedTuple):
    """What one agent's store gave for this repository."""

    agent: str
    path: str
    transcripts: int
    conversations: int
    silent: int  # transcripts in which no record was understood
    version: str  # of the agent that wrote the newest one
    problems: tuple[str, ...]
