"""Sessions, open and finished, who is calling, and the file of a finished session."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from journal.evidence import CheckState, Evidence
from journal.text.moments import epoch
from journal.text.plain import counted, some
from journal.vendors import PROMPT

PERSON = "person"
SEEN_BEFORE = "seen before"  # the remark on a command that failed in a known way
SHOWS_FAILURES = "its output shows failures"  # the remark on one whose status was hidden
SHOWS_PASSES = "its output shows a pass"
_MOST_COMMANDS = 30
PROCESS_ENDED, MID_TURN = "its process ended", "in the middle of a turn"
_CONTRACT_WORDS = {
    "followed": "kept to the step's scope and proof",
    "partly followed": "kept to the step's scope, but its check did not pass",
    "violated": "went outside the step's scope, or failed its check",
}


class Caller(NamedTuple):
    """What is known of whoever asks, to tell their session from the others."""

    session_id: str = ""  # named outright, as by --session
    agent: str = ""  # such as "claude"
    agent_session: str = ""  # the vendor's own id for the conversation
    is_person: bool = False  # at a terminal
    lacks_environment: bool = False  # It is an MCP server that got only some of the variables.


def session_key(caller: Caller) -> str:
    """Give the name under which a caller's open session is kept."""
    if not caller.agent_session:
        return PERSON
    return "agent-" + re.sub(r"[^A-Za-z0-9-]", "_", caller.agent_session)[:100]


AgentState = Literal["", "working", "waiting", "stopped"]
EventKind = Literal[
    "edit",  # by an agent's tool
    "change",  # to the tree, which the app saw
    "command",
    "activity",  # only shows that somebody was there
    # What was given to the journal:
    "took up",
    "ticked",
    "decided",
    "ruled out",
    # What only an agent's store has:
    "asked",
    "said",
    "committed",
    "title",
    "plan",
    "todo",
    "turn",
    "place",
]


class Event(NamedTuple):
    """Something that happened in a session, whoever saw it."""

    at: float
    kind: EventKind
    text: str = ""  # such as the path, or the command
    exit_code: int | None = None  # None: the outcome is unknown
    remark: str = ""
    detail: str = ""  # such as a part of a command's output

    @property
    def is_prompt(self) -> bool:
        return (self.kind, self.text) == ("activity", PROMPT)

    @property
    def has_failed(self) -> bool:
        return bool(self.exit_code) or self.remark == SHOWS_FAILURES


class Words(NamedTuple):
    """An excerpt of what an agent said. It never leaves the local folder."""

    text: str = ""
    at: float = 0
    claims_pass: bool = False  # It says that the tests pass.


class Turn(NamedTuple):
    """How an agent last came to rest. Any later event means that it is at work again."""

    state: AgentState = "working"
    since: float = 0
    question: str = ""
    interruption: str = ""
    words: Words = Words()


class AgentProcess(NamedTuple):
    """Where an agent's program runs, as its hooks saw it."""

    pid: int = 0
    space: str = ""  # in which that id holds
    transcript: str = ""
    tmux_pane: str = ""  # such as "%3"
    tmux_socket: str = ""


class Todo(NamedTuple):
    text: str
    status: str = "pending"  # or in_progress, completed


class PartingWords(NamedTuple):
    """What an agent said last, in a session that ended without a clock-out."""

    session_id: str
    words: Words
    failed_run: str = ""  # the last run of tests before them, if it failed


class OpenSession(NamedTuple):
    """What is stored of a session from its clock-in to its end."""

    id: str
    key: str  # names its files: PERSON, or the agent and its conversation
    actor: str
    started: str
    task: str = ""
    branch: str = ""
    head: str = ""
    uncommitted: tuple[tuple[str, str], ...] = ()  # path and content at clock-in
    reflog_mark: int = 0
    hooked: bool = False  # its edits are reported by hooks
    entry: str = ""  # the heading of its own entry, where the progress file is a log
    done: tuple[str, ...] = ()
    decisions: tuple[str, ...] = ()
    ticked: tuple[str, ...] = ()  # those of `done` that were open items
    task_id: str = ""  # of the work state that it is on
    progress_file: str = ""  # that its baseline was taken from
    given: tuple[tuple[float, EventKind, str], ...] = ()  # to the journal: when, kind and text


class LiveSession(NamedTuple):
    """An open session, with what was seen in it so far."""

    session: OpenSession
    events: tuple[Event, ...] = ()
    seconds: float = 0.0  # on the clock, without the nights
    last_active: float = 0.0
    left_open: bool = False  # over a night
    asleep: bool = False  # and nothing has happened in it since
    context_percent: float | None = None
    worktree: str = ""  # empty for this one
    state: AgentState = ""  # empty for a person
    state_since: float = 0
    last_message: str = ""  # an excerpt of the agent's last reply, or the question that it asked
    interruption: str = ""  # why it is stopped, such as "usage limit"
    words: Words = Words()
    conversation: str = ""  # the agent's own id
    asked: str = ""  # the conversation's title, or else its first prompt
    todos: tuple[Todo, ...] = ()
    tmux_pane: str = ""  # such as "%3", where a hook has seen it
    tmux_socket: str = ""
    moments: tuple[float, ...] = ()  # at which something happened in it
    is_from_store: bool = False  # It never clocked in, so there is nothing to close.


class CommandOutcome(NamedTuple):
    command: str
    exit_code: int | None
    times: int = 1


def summed_up(runs: Iterable[CommandOutcome]) -> tuple[CommandOutcome, ...]:
    """Join the runs that have the same command and outcome."""
    times = Counter[tuple[str, int | None]]()
    for run in runs:
        times[run.command, run.exit_code] += run.times
    return tuple(CommandOutcome(*run, count) for run, count in times.items())


def most_telling(runs: Iterable[CommandOutcome]) -> tuple[CommandOutcome, ...]:
    """Cut a list of runs to the length that a session keeps. Failed ones go last."""
    runs = list(runs)
    kept = set(sorted(runs, key=lambda run: bool(run.exit_code))[-_MOST_COMMANDS:])
    return tuple(run for run in runs if run in kept)


def describe_work(files: Sequence[str], commits: int, commands: int = 0) -> str:
    """Sum up a session that nobody summed up, as in "changed app.py, made 1 commit"."""
    parts = (
        f"changed {some(files)}" if files else "",
        commits and f"made {counted(commits, 'commit')}",
        commands and f"ran {counted(commands, 'command')}",
    )
    return ", ".join(part for part in parts if part)


class Session(NamedTuple):
    """A finished session."""

    id: str
    summary: str = ""
    actor: str = ""
    task: str = ""
    started: str = ""
    ended: str = ""
    branch: str = ""
    commits: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    checks: tuple[CheckState, ...] = ()
    contract: str = "not evaluated"
    evidence: Evidence = Evidence.CLAIMED  # of the summary
    seconds: int | None = None
    rebuild_seconds: int | None = None
    head: str = ""
    tree: str = ""
    uncommitted: tuple[tuple[str, str], ...] = ()
    commands: tuple[CommandOutcome, ...] = ()
    failures: tuple[str, ...] = ()  # ids
    done: tuple[str, ...] = ()
    decisions: tuple[str, ...] = ()  # titles
    blockers: tuple[str, ...] = ()
    next: tuple[str, ...] = ()
    progress_diff: str = ""
    file: str = ""
    days: tuple[tuple[str, int], ...] = ()  # the seconds of each day, if it spans several
    after: tuple[str, ...] = ()  # ids of earlier sessions that are dated later
    progress_file: str = ""  # that its clock-out wrote to
    where: str = ""  # if its file is not in this working tree: such as "on branch hotfix"
    interruption: str = ""
    unattributed: tuple[str, ...] = ()  # changed meanwhile, perhaps by someone else
    # No record holds the rest.
    conversation: str = ""  # the agent's own id
    spans: tuple[tuple[float, float], ...] = ()  # that were on the clock
    events: tuple[Event, ...] = ()  # Of a past session, they are read only on request.
    asked: str = ""  # the conversation's first prompt
    said: str = ""  # and its last reply

    @property
    def origin(self) -> str:
        """Say what a session without a record was rebuilt from, or give "" for any other."""
        if self.evidence is not Evidence.INFERRED:
            return ""
        return "from commits" if self.commits else "from the progress file"

    @property
    def contract_words(self) -> str:
        """Say how it kept to its step's scope and proof, or give "" if that was not judged."""
        if self.contract == "violated" and all(each.result == "passed" for each in self.checks):
            return "went outside the step's scope"
        return _CONTRACT_WORDS.get(self.contract, "")

    @property
    def names_steps(self) -> bool:
        """Tell whether it has a clock-out that finished or gave a step, and so saw the plan."""
        return self.evidence is Evidence.CLAIMED and bool(self.done or self.next)

    def answers_for(self, moment: float) -> bool:
        """Tell whether its clock-out accounts for a commit: its own, or any if it names steps."""
        start = 0 if self.names_steps else int(epoch(self.started))  # Git has whole seconds.
        return self.evidence is Evidence.CLAIMED and start <= moment <= epoch(self.ended)

    @property
    def has_changed_nothing(self) -> bool:
        """Tell whether it only looked or tested and has no clock-out, as a review does."""
        changes = (self.files, self.unattributed, self.commits, self.done, self.decisions)
        return self.evidence is Evidence.OBSERVED and not any(changes)
