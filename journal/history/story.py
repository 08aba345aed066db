"""The story of a session: what was taken up, tried, ruled out, decided, passed and committed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from journal.checks.failures.store import is_failure_of, read_failures
from journal.checks.judging import is_a_check
from journal.checks.output.read import read_output
from journal.history.model import Link, StoryLine
from journal.history.timeline import Timeline
from journal.repo.git.commits import commits_named
from journal.repo.workspace import Workspace
from journal.sessions.finished import with_details
from journal.sessions.model import SHOWS_PASSES, Event, LiveSession, Session
from journal.stores.conversations import PATIENCE, open_stores, recent_conversations
from journal.text.moments import epoch, now, stamp
from journal.text.plain import some
from journal.text.shell_commands import before_filters, commits_in, may_run_tests

if TYPE_CHECKING:
    from journal.stores.digest import StoredEvent
_GIVEN = ("took up", "ticked", "decided", "ruled out")


def _joined(stored: Iterable["StoredEvent"], own: Iterable[Event]) -> list[Event]:
    """Add to a store's events those of other kinds, such as what was given to the journal."""
    events = [one.event for one in stored]
    kinds = {event.kind for event in events}
    return [*events, *(event for event in own if event.kind not in kinds)]


def _events(timeline: Timeline, session: Session) -> list[Event]:
    """List a finished session's events, from its records and its conversation."""
    row, stores = timeline.conversations.get(session.id), open_stores(timeline.workspace)
    records = (record for record in (row.records if row else [session]) if record.file)
    own = [e for r in records for e in with_details(timeline.workspace, r, events=True).events]
    if not row or not stores:
        return own
    if row.conversation.is_gone and any(event.kind not in _GIVEN for event in own):
        return own
    stored = stores.events(row.conversation)
    return _joined((one for one in stored if row.after < one.event.at <= row.until), own)


def _command(workspace: Workspace, event: Event) -> StoryLine:
    """Tell of a command that it failed, that it passed as a test, or only that it ran."""
    is_test = may_run_tests(event.text) or is_a_check(workspace, event.text)
    has_passed = is_test and (event.exit_code == 0 or event.remark == SHOWS_PASSES)
    if not (event.has_failed or has_passed):
        return StoryLine(event.at, "ran", event.text)
    report = read_output(event.detail) if event.detail else None
    if has_passed:
        count = f"{report.passed} passed" if report and report.passed else ""
        return StoryLine(event.at, "passed", event.text, count, event.detail)
    error = report.error.partition("\n")[0] if report else ""
    return StoryLine(event.at, "failed", event.text, error, event.detail)


def _line(workspace: Workspace, event: Event) -> StoryLine | None:
    if event.kind == "command":
        return _command(workspace, event)
    if event.kind in ("edit", "change"):
        return StoryLine(event.at, "edited", event.text)
    if event.kind == "decided":
        return StoryLine(event.at, "decided", event.text, link=Link("decision", event.text))
    if event.kind in ("asked", "said", *_GIVEN) and event.text:
        return StoryLine(event.at, event.kind, event.text)
    if (event.kind, event.remark) == ("turn", "stopped"):
        return StoryLine(event.at, "stopped", event.text)
    return None


def _commits(workspace: Workspace, session: Session, events: list[Event]) -> Iterator[StoryLine]:
    runs = [event.at for event in events if event.kind == "command" and commits_in(event.text)]
    start, end = epoch(session.started), epoch(session.ended)
    commits = commits_named(workspace.git, session.commits)
    for name in session.commits:
        commit = commits.get(name)
        authored = commit.authored if commit else next(reversed(runs), end)
        # Git keeps whole seconds. A commit comes last in its own, or with the command that made it.
        at = min(max(authored + 0.999, start), end, *(at for at in runs if at >= authored))
        text = f"{name} {commit.subject}" if commit else name
        yield StoryLine(at, "committed", text, link=Link("commit", name))


def _from_record(session: Session, lines: Sequence[StoryLine], end: float) -> Iterator[StoryLine]:
    """Yield the lines that have no time of their own, as all do in a record from another clone."""
    listed = {(line.kind, line.text) for line in lines}
    if session.task and not any(kind == "took up" for kind, _ in listed):
        yield StoryLine(epoch(session.started), "took up", session.task)
    for title in (title for title in session.decisions if ("decided", title) not in listed):
        yield StoryLine(end, "decided", title, link=Link("decision", title))
    if not any(kind in ("passed", "failed") for kind, _ in listed):
        for check in (check for check in session.checks if check.result != "not run"):
            yield StoryLine(end, check.result, check.name, check.count_text)
    subjects = {text.partition(" ")[2] for kind, text in listed if kind == "committed"}
    for step in session.done:
        if ("ticked", step) not in listed and step not in subjects:
            yield StoryLine(end, "ticked", step)


def _with_errors(workspace: Workspace, session: Session, lines: list[StoryLine]) -> list[StoryLine]:
    """Add to each failed run the error that the failure memory has of it."""
    known = read_failures(workspace).records if any(line.kind == "failed" for line in lines) else ()
    for number, line in enumerate(lines):
        if line.kind != "failed" or line.detail:
            continue
        own = (f for f in known if is_failure_of(workspace, f, before_filters(line.text)))
        near = [f for f in own if any(abs(epoch(at) - line.at) < 5 for at in f.seen)]
        for failure in near[:1]:
            lines[number] = line._replace(note=failure.headline, link=Link("failure", failure.id))
    return lines


def _closing_replies(lines: Iterable[StoryLine]) -> list[StoryLine]:
    """Keep only the last of the replies to each prompt."""
    kept, has_later_reply = [], False
    for line in reversed(list(lines)):
        if not (line.kind == "said" and has_later_reply):
            kept.append(line)
        has_later_reply = line.kind == "said" or (has_later_reply and line.kind != "asked")
    return kept[::-1]


def _story(workspace: Workspace, session: Session, events: list[Event]) -> list[StoryLine]:
    lines = list(filter(None, (_line(workspace, event) for event in events)))
    lines = _with_errors(workspace, session, lines)
    lines += _commits(workspace, session, events)
    lines += list(_from_record(session, lines, epoch(session.ended)))
    return _closing_replies(sorted(lines, key=lambda line: line.at))


def read_story(timeline: Timeline, session: Session) -> list[StoryLine]:
    """List what happened in a finished session, the oldest first."""
    return _story(timeline.workspace, session, _events(timeline, session))


def story_so_far(workspace: Workspace, live: LiveSession) -> list[StoryLine]:
    """Tell the story of a session that is still open, without waiting for a long first reading."""
    events = [*(Event(*conversation) for conversation in live.session.given), *live.events]
    commits: tuple[str, ...] = ()
    stores = open_stores(workspace)
    for conversation in recent_conversations(workspace):
        if stores and conversation.session_key == live.session.key:
            commits = tuple(commit.short for commit in conversation.commits)
            events = _joined(stores.events(conversation, PATIENCE), events)
    session = Session("", started=live.session.started, ended=stamp(now()), commits=commits)
    return _story(workspace, session, events)


def in_short(story: Iterable[StoryLine]) -> list[StoryLine]:
    """Leave out the commands that settled nothing, and join the edits that follow each other."""
    lines = []
    telling = (line for line in story if line.kind != "ran")
    for kind, alike in groupby(telling, lambda line: line.kind):
        if kind == "edited":
            edits = list(alike)
            files = list(dict.fromkeys(line.text for line in edits))
            lines.append(edits[0]._replace(text=some(files), detail="\n".join(files)))
        else:
            lines += alike
    return lines
