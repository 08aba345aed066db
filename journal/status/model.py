"""Everything that the panes, `journal status` and the brief are made from."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from journal.checks.failures.model import Failure
from journal.decisions.model import DecisionLog
from journal.errors import Problem
from journal.evidence import CheckState, Evidence, finding_id
from journal.handoffs.model import Handoff
from journal.notes.model import Note
from journal.progress.model import Item, Progress, StepSource, merged
from journal.repo.conventions import DEFAULT_DECISIONS, DEFAULT_PROGRESS
from journal.repo.git.model import ChangedFile, GitState, RecentCommit
from journal.repo.model import Source, warning_name
from journal.repo.plan import JOURNAL
from journal.sessions.model import LiveSession, Session
from journal.work.model import Tasks, WorkState


class Fix(NamedTuple):
    """An offer to mend a finding. The table of kinds has the function that does it."""

    label: str
    old: str = ""  # the text to replace, or the id to act on
    new: str = ""


class Finding(NamedTuple):
    message: str
    subject: str  # what it is about, so that a dismissal outlives a change of line
    file: str | None = None
    line: int | None = None
    fix: Fix | None = None
    quote: str = ""  # the words that it contradicts, where they are not its subject
    kind: str = ""  # This and its evidence come from the table of kinds.
    evidence: Evidence = Evidence.OBSERVED

    @property
    def id(self) -> str:
        return finding_id(self.kind, self.file, self.subject)

    @property
    def is_news(self) -> bool:
        return self.kind == "commits-since"

    @property
    def text(self) -> str:
        if self.file and self.file.startswith(f"{JOURNAL}/work/"):
            return f"The current step {self.message}"
        place = f"{self.file}:{self.line}" if self.file and self.line else self.file
        return f"{place} {self.message}" if place else self.message


class RecordElsewhere(NamedTuple):
    """A session, an unfinished task, a note or a plan that is not in this working tree."""

    kind: str
    id: str
    title: str
    file: str
    where: str
    at: str = ""

    @property
    def text(self) -> str:
        return f"{self.kind} ({self.where}): {self.title}"


class LastWords(NamedTuple):
    """An excerpt of an agent's last reply, which is its claim and no more."""

    session_id: str
    actor: str
    text: str
    at: float
    contradiction: str = ""  # such as "its last run of `pytest` failed at test_store.py:41"


class Mention(NamedTuple):
    """Something in the journal that concerns a file."""

    kind: Literal["decision", "dead end", "failure", "handoff", "note", "session"]
    text: str
    id: str = ""  # what `journal show` takes, if it is a record
    file: str = ""  # where it is written
    line: int | None = None
    standing: str = ""  # such as "superseded" or "resolved". Empty while it holds.
    at: str = ""
    names: tuple[str, ...] = ()  # the words in it that could be files


class DiffLine(NamedTuple):
    text: str  # with its mark
    number: int  # in the file as it is now; for a removed line, of the one that follows
    file: str = ""

    @property
    def is_change(self) -> bool:
        return self.text.startswith(("+", "-"))


class Status(NamedTuple):
    name: str
    sources: tuple[StepSource, ...] = ()  # the leading one first
    progress: Progress = Progress()  # the items of all that are live
    decisions_source: Source = Source(DEFAULT_DECISIONS)
    decisions: DecisionLog = DecisionLog()
    tasks: Tasks = Tasks()
    open_sessions: tuple[LiveSession, ...] = ()
    checks: tuple[CheckState, ...] = ()
    git: GitState | None = None
    no_git: str = ""  # why `git` is None
    last_session: Session | None = None
    last_session_problem: str = ""  # a newer record that could not be read
    drift: tuple[Finding, ...] = ()
    failures: tuple[Failure, ...] = ()
    handoffs: tuple[Handoff, ...] = ()
    notes: tuple[Note, ...] = ()
    problems: tuple[Problem, ...] = ()
    worktree_sessions: tuple[LiveSession, ...] = ()  # open in the other worktrees
    state_is_stale: bool = False  # it was merged with other work, and no check has run since
    elsewhere: tuple[RecordElsewhere, ...] = ()  # the latest first
    recent: tuple[RecentCommit, ...] = ()  # the newest first
    hidden_warnings: tuple[str, ...] = ()
    last_words: tuple[LastWords, ...] = ()  # of the open sessions, and of the last one
    changes: tuple[ChangedFile, ...] = ()  # read only for the app
    fingerprint: str = ""
    outranked: frozenset[Item] = frozenset()  # lines of the state from before the last clock-out
    last_conversation: Session | None = None  # of an agent, where it says more than `last_session`
    issues_of_checks: Mapping[str, str] = {}  # known issues that say a check fails, with its name
    with_ruled_out: tuple[WorkState, ...] = ()  # the tasks, finished ones too, that have any
    waiting_elsewhere: tuple[LiveSession, ...] = ()  # in the user's other projects; for the app

    def current_issues(self) -> list[Item]:
        """List the known issues, less those about a check whose newest run has passed."""
        passed = [check.name for check in self.checks if check.result == "passed" and check.at]
        return [
            i for i in self.progress.blockers if self.issues_of_checks.get(i.text) not in passed
        ]

    def findings(self) -> list[Finding]:
        """Give the drift, less what a step's own line tells."""
        return [finding for finding in self.drift if finding.kind != "looks-done"]

    def contradiction_of(self, item: Item) -> Finding | None:
        wrong = (finding for finding in self.drift if finding.evidence is Evidence.CONTRADICTED)
        return next((f for f in wrong if (f.file, f.line) == (item.file, item.line)), None)

    def waiting_agents(self) -> list[LiveSession]:
        """List the agents that wait for the user, here and in the other worktrees."""
        sessions = (*self.open_sessions, *self.worktree_sessions)
        return [live for live in sessions if live.state == "waiting" and not live.left_open]

    def words_of(self, session_id: str) -> LastWords | None:
        return next((words for words in self.last_words if words.session_id == session_id), None)

    @property
    def lead(self) -> StepSource:
        return self.sources[0] if self.sources else StepSource(Source(DEFAULT_PROGRESS), Progress())

    @property
    def live_sources(self) -> list[StepSource]:
        return [source for source in self.sources if source.is_live]

    def with_sources(self, sources: tuple[StepSource, ...]) -> "Status":
        return self._replace(sources=sources, progress=merged(sources))

    def shown(self, warnings: Iterable[str]) -> list[str]:
        return [text for text in warnings if warning_name(text) not in self.hidden_warnings]

    def warnings(self) -> list[str]:
        return [*(problem.message for problem in self.problems), *self.doubts()]

    def step_doubts(self) -> list[str]:
        """List the doubts about steps.

        Whether a file names a clear one matters only where it leads.
        """
        doubts = [
            f"{source.file}: {doubt}"
            for source in self.live_sources
            if source is self.lead or source.convention.kind == "store"
            for doubt in (*source.progress.warnings, source.doubt)
            if doubt
        ]
        return self.shown(doubts)

    def other_doubts(self) -> list[str]:
        """List the doubts about steps that showing a guess with its candidates does not tell."""
        lead = self.lead
        of_the_guess = [f"{lead.file}: {doubt}" for doubt in (*lead.progress.doubts, lead.doubt)]
        return [doubt for doubt in self.step_doubts() if doubt not in of_the_guess]

    def decision_doubts(self) -> list[str]:
        return self.shown(self.decisions.warnings)

    def doubts(self) -> list[str]:
        """List where a file was read, but perhaps not as it was meant."""
        return [*self.step_doubts(), *self.decision_doubts()]


class Brief(NamedTuple):
    text: str
    omitted: tuple[str, ...] = ()
