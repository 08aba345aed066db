"""Sums a conversation's events up, and finds the commits that its commands made."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence

from journal.repo.git.commits import commits_named, made_since
from journal.repo.git.model import Commit
from journal.repo.locations import main_files
from journal.repo.workspace import Workspace
from journal.sessions.model import AgentState, CommandOutcome, Event, Todo, most_telling
from journal.stores.digest import StoredEvent
from journal.stores.model import NEW_TURN, Conversation, MadeCommit
from journal.text.plain import clip, one_line

_MOST_FILES, _MOST_TODOS = 150, 30
_LONGEST_TITLE = 200
_LONGEST_PAUSE = 15 * 60  # before a prompt. A longer one is time in which nobody worked.
_LONGEST_STEP = 2 * 3600  # within a turn, such as a build
_DROPPED = ("deleted", "cancelled")
_STATES: dict[str, AgentState] = {"working": "working", "waiting": "waiting", "stopped": "stopped"}


class CommitFinder:
    """Knows the commits that some `committed` events stand for, after two questions to git."""

    def __init__(self, workspace: Workspace, events: Sequence[Event]) -> None:
        git = workspace.git
        starts = [float(event.detail) for event in events if not event.text and event.at > 0]
        self._times = made_since(git, min(starts) - 1) if starts else {}
        self._commits = commits_named(git, filter(None, map(self._name_of, events)))

    def _name_of(self, event: Event) -> str:
        """Give the hash that the command printed, or else of a commit from while it ran."""
        start = int(float(event.detail))
        during = (name for name, at in self._times.items() if start <= at <= event.at)
        return event.text or next(during, "")

    def commit_of(self, event: Event) -> Commit | None:
        """Find an event's commit. Of one that this clone no longer has, only the hash is known."""
        name = self._name_of(event)
        return self._commits.get(name, Commit(name, "", "", "", event.at)) if name else None


class _Tally:
    """What is known of a conversation after some of its events."""

    def __init__(self, conversation: Conversation, finder: CommitFinder) -> None:
        self.known = conversation._asdict()
        self.finder = finder
        self.spans: list[tuple[float, float]] = []
        self.files: dict[str, None] = {}
        self.commits: dict[str, MadeCommit] = {}
        self.commands = Counter[tuple[str, int | None]]()
        self.todos: dict[str, Todo] = {}
        self.titles: dict[str, str] = {}
        self.failed_run = ""

    def count_time(self, event: Event) -> None:
        """Extend the last span to this event, or begin a new one after a pause."""
        # A turn that was killed looks as if it ran until the next one.
        is_prompt = event.kind == "asked" or (event.kind, event.detail) == ("turn", NEW_TURN)
        is_at_work = self.known["state"] == "working" and not is_prompt
        longest = _LONGEST_STEP if is_at_work else _LONGEST_PAUSE
        if self.spans and event.at - self.spans[-1][1] <= longest:
            self.spans[-1] = (self.spans[-1][0], event.at)
        else:
            self.spans.append((event.at, event.at))

    def take_turn(self, event: Event) -> None:
        state = _STATES.get(event.remark, "")
        is_stopped = state == "stopped"
        self.known["question"] = "" if is_stopped else event.text
        if state:
            self.known["interruption"] = event.text if is_stopped else ""
        if state != self.known["state"] or event.text:
            self.known.update(state=state, state_since=event.at)

    def take_commit(self, event: Event) -> None:
        if commit := self.finder.commit_of(event):
            if event.remark == "amend" and self.commits:
                self.commits.popitem()
            self.commits[commit.short] = MadeCommit(commit.short, commit.authored, commit.subject)
            self.files.update(dict.fromkeys(path for path, _ in commit.contents[:_MOST_FILES]))
            self.known["changed"] = event.at

    def take_todo(self, event: Event) -> None:
        """Add or update a to-do. An update names only what it changes."""
        old = self.todos.get(event.detail, Todo(""))
        text, status = one_line(event.text) or old.text, event.remark or old.status
        self.todos[event.detail] = Todo(text, status)

    def take(self, stored: StoredEvent) -> None:
        event, known = stored.event, self.known
        match event.kind:
            case "asked":
                known["asked"] = known["asked"] or clip(one_line(event.text), _LONGEST_TITLE)
            case "said" if event.text:
                known.update(said=event.text, said_at=event.at, failed_run=self.failed_run)
            case "edit":
                self.files[event.text] = None
                known["changed"] = event.at
            case "command":
                self.commands[event.text, event.exit_code] += 1
                if stored.run:
                    self.failed_run = stored.run if event.has_failed else ""
            case "committed":
                self.take_commit(event)
            case "plan":
                self.todos.clear()
            case "todo":
                self.take_todo(event)
            case "turn":
                self.take_turn(event)
            case "place":
                known["branch"] = event.text or known["branch"]
                known["root"] = json.loads(event.detail) or known["root"]

    def summary(self) -> Conversation:
        runs = [CommandOutcome(*run, times) for run, times in self.commands.items()]
        title = self.titles.get("custom-title") or next(iter(self.titles.values()), "")
        todos = [todo for todo in self.todos.values() if todo.text and todo.status not in _DROPPED]
        return Conversation(**self.known)._replace(
            started=self.spans[0][0] if self.spans else 0,
            ended=self.spans[-1][1] if self.spans else 0,
            spans=tuple(self.spans),
            title=clip(one_line(title), _LONGEST_TITLE),
            files=tuple(self.files)[:_MOST_FILES],
            commits=tuple(self.commits.values()),
            commands=most_telling(runs),
            todos=tuple(todos[-_MOST_TODOS:]),
        )


def summarise(
    workspace: Workspace, blank: Conversation, events: Iterable[StoredEvent], finder: CommitFinder
) -> Conversation:
    """Fill a conversation in from its events, which come oldest first and may be very many."""
    tally = _Tally(blank, finder)
    for stored in events:
        event = stored.event
        if event.kind == "title":
            tally.titles[event.remark] = event.text
        elif event.at > 0:
            if event.kind != "place" and (event.kind, event.remark) != ("turn", "ended"):
                tally.count_time(event)
            tally.take(stored)
    summary, is_own = tally.summary(), workspace.once(main_files)
    return summary._replace(files=tuple(sorted(file for file in summary.files if not is_own(file))))
