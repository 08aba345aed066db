"""What git and the events show of a session, as opposed to what anybody says of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from journal.clock.shell_changes import changed_at, falls_within, writing_spans
from journal.progress.read.state_lines import stated_commit
from journal.progress.sources import read_progress_file
from journal.repo.git import reflog
from journal.repo.git.command import is_hash
from journal.repo.git.model import Commit
from journal.repo.model import TreeState
from journal.repo.tree import changed_since, read_tree, work_filter
from journal.repo.workspace import Workspace
from journal.sessions.caller import conversation_of
from journal.sessions.finished import last_session, sessions_after
from journal.sessions.model import PERSON, CommandOutcome, Event, LiveSession, OpenSession, Session
from journal.sessions.open import append_event, read_open_sessions
from journal.sessions.unshared import events_of
from journal.stores.conversations import recent_conversations
from journal.stores.sessions import key_of
from journal.text.moments import epoch, now
from journal.text.shell_commands import commits_in
from journal.work.scope import in_scope
from journal.work.store import read_works

# A hook reports a command when it ends, which can be well after its commit.
_COMMIT_REPORTED_WITHIN = 120
_MOST_CHANGES = 20


class Observed(NamedTuple):
    tree: TreeState
    base: str = ""  # the commit that the session started from
    commits: tuple[Commit, ...] = ()  # oldest first
    files: tuple[str, ...] = ()
    commands: tuple[CommandOutcome, ...] = ()
    rebuild_seconds: int | None = None
    unattributed: tuple[str, ...] = ()


class _Others(NamedTuple):
    """What overlapping sessions account for."""

    files: set[str]
    commits: set[str]
    unattributed: dict[str, float]  # each with the end of the session that lists it
    edited: dict[str, float]  # when an agent first edited each file


def made_in(workspace: Workspace, session: OpenSession, commits: list[Commit]) -> list[Commit]:
    """Those committed here since the clock-in, rather than pulled or switched to."""
    git = workspace.git
    if not commits:
        return []
    started = int(epoch(session.started))
    here = reflog.committed_since(git, session.reflog_mark, not_before=started)
    return [
        commit
        for commit in commits
        if commit.hash in here or (commit.authored >= started and commit.email == git.user[1])
    ]


def _edits(events: tuple[Event, ...]) -> set[str]:
    return {event.text for event in events if event.kind == "edit"}


def _others(workspace: Workspace, own: OpenSession) -> _Others:
    others = _Others(set(), set(), {}, {})
    events: list[Event] = []
    for live in read_open_sessions(workspace).records:
        if live.session.id != own.id:
            others.files.update(_edits(live.events))
            events += live.events
    for session in sessions_after(workspace, own.id):
        others.files.update(session.files)
        others.commits.update(session.commits)
        events += events_of(workspace, session.file)
        for file in session.unattributed:
            others.unattributed.setdefault(file, epoch(session.ended))
    for event in sorted(events, key=lambda event: event.at):
        if event.kind == "edit":
            others.edited.setdefault(event.text, event.at)
    return others


def _in_others_scope(workspace: Workspace, own: OpenSession, files: set[str]) -> set[str]:
    """Where no hook says who edited a file, the scopes of tasks that run side by side do."""
    sessions = read_open_sessions(workspace).records
    theirs = {live.session.task_id for live in sessions if not live.session.hooked}
    if not (theirs := theirs - {own.task_id, ""}):
        return set()
    scopes = {work.id: work.scope for work in read_works(workspace).records if work.scope}

    def belongs(path: str, task_id: str) -> bool:
        return task_id in scopes and in_scope(path, scopes[task_id])

    foreign = (path for path in files if not belongs(path, own.task_id))
    return {path for path in foreign if any(belongs(path, task_id) for task_id in theirs)}


def _attribute(
    workspace: Workspace, live: LiveSession, others: _Others, files: set[str]
) -> tuple[set[str], set[str]]:
    """Of files that no hook reported: those that only this session could have changed, and those
    that it perhaps did. A session without hooks could have changed any file at any time."""
    own = live.session
    rivals = [each for each in read_open_sessions(workspace).records if each.session.id != own.id]
    has_unseen_rival = own.hooked and not all(rival.session.hooked for rival in rivals)
    spans = [span for rival in rivals if rival.session.hooked for span in writing_spans(rival)]
    own_spans = writing_spans(live)
    credited, unattributed = set(), set()
    for file in files:
        at = changed_at(workspace, file)
        could = not own.hooked or falls_within(at, own_spans)
        others_could = (
            has_unseen_rival or falls_within(at, spans) or at <= others.unattributed.get(file, 0)
        )
        if could and not others_could:
            credited.add(file)
        elif could or not others_could:
            unattributed.add(file)
    return credited, unattributed


def _seen_made(events: Sequence[Event], made: Sequence[Commit]) -> set[str]:
    """Find the commits that an agent's commands made: for each, the latest since the one before."""
    found: set[str] = set()
    for before, event in pairwise([Event(0, "activity"), *events]):
        if event.kind == "command" and (count := commits_in(event.text)):
            start = max(int(before.at), event.at - _COMMIT_REPORTED_WITHIN)
            during = [c.short for c in made if start <= c.authored <= event.at]
            found.update([short for short in during if short not in found][-count:])
    return found


def _made_by_other_agents(workspace: Workspace, key: str, made: Sequence[Commit]) -> set[str]:
    """`key` is of the session that asks. Hooks or the agents' stores must have seen it happen."""
    if not made:
        return set()
    rivals = (live for live in read_open_sessions(workspace).records if live.session.key != key)
    seen = set[str]().union(*(_seen_made(r.events, made) for r in rivals if r.session.hooked))
    # An agent that does not know its conversation's id cannot be told from its own store.
    unsure = "" if conversation_of(key) else workspace.user.agent or key.removeprefix("agent-")
    told = (c for c in recent_conversations(workspace) if key_of(c) != key and c.agent != unsure)
    theirs = {(commit.at, commit.subject) for each in told for commit in each.commits}
    return seen | {commit.short for commit in made if (commit.authored, commit.subject) in theirs}


def _work_in(workspace: Workspace, listed: Iterable[Commit]) -> list[Commit]:
    is_work = work_filter(workspace)
    trimmed = (c._replace(contents=tuple(e for e in c.contents if is_work(e[0]))) for c in listed)
    return [commit for commit in trimmed if commit.contents]


def _made_aside(workspace: Workspace, session: OpenSession) -> list[Commit]:
    """Find those made here since the clock-in, on a branch that is not checked out any more."""
    git, started = workspace.git, int(epoch(session.started))
    here = reflog.committed_since(git, session.reflog_mark, not_before=started) - {git.head}
    if not here or not git.head:
        return []
    aside = git.commits(f"^{git.head}", "--branches", f"--since=@{started}")
    made = (c for c in aside if c.hash in here)
    return _work_in(workspace, made)[::-1]


def work_commits(workspace: Workspace, base: str, head: str) -> list[Commit]:
    if not head or base == head or (base and not is_hash(base)):
        return []
    return _work_in(workspace, workspace.git.commits(f"{base}..{head}" if base else head))[::-1]


def _paths(commit: Commit) -> set[str]:
    return {path for path, _ in commit.contents}


def _touched(
    workspace: Workspace, before: TreeState, tree: TreeState, commits: list[Commit]
) -> set[str]:
    """A pull or a switch changes files too, but is not this session's work."""
    handled = {path for path, _ in (*before.uncommitted, *tree.uncommitted)}
    handled.update(*map(_paths, commits))
    return handled.intersection(changed_since(workspace, before, tree))


def _as_the_state_says(workspace: Workspace) -> Session | None:
    """Before the first record, the commit in the progress file says where work left off."""
    named = stated_commit(item.text for item in read_progress_file(workspace)[1].state)
    head = workspace.git.resolve(named) if named else None
    return Session("", head=head) if head else None


def _without_clock_in(workspace: Workspace, tree: TreeState, last: Session | None) -> Observed:
    last = last or _as_the_state_says(workspace)
    if last is None or not workspace.git.has_ancestor(last.head):
        return Observed(tree, tree.head, files=tuple(path for path, _ in tree.uncommitted))
    email = workspace.git.user[1]
    seen = set(last.uncommitted)
    commits = [
        commit
        for commit in work_commits(workspace, last.head, tree.head)
        if email in ("", commit.email) and not seen.issuperset(commit.contents)
    ]
    files = _touched(workspace, TreeState(last.head, last.uncommitted), tree, commits)
    return Observed(tree, last.head, tuple(commits), tuple(sorted(files)))


def _less_open_sessions(workspace: Workspace, observed: Observed) -> Observed:
    """Someone who never clocked in is not credited with the work of those who did."""
    sessions = read_open_sessions(workspace).records
    theirs = set[str]().union(*(_edits(live.events) for live in sessions))
    made = _made_by_other_agents(workspace, workspace.user.conversation or PERSON, observed.commits)
    own = (c for c in observed.commits if c.short not in made and not _paths(c) <= theirs)
    return observed._replace(
        commits=tuple(own), files=tuple(path for path in observed.files if path not in theirs)
    )


def _own_commits(
    workspace: Workspace, live: LiveSession, made: Sequence[Commit], files: set[str]
) -> list[Commit]:
    """A commit is the agent's that was seen to make it, and else the person's who is clocked in.

    Where nobody is, it goes with the files that it holds.
    """
    session = live.session
    taken = _made_by_other_agents(workspace, session.key, made)
    if not session.hooked:
        scoped = _in_others_scope(workspace, session, set().union(*map(_paths, made)))
        return [c for c in made if c.short not in taken and not _paths(c) <= scoped]
    seen = _seen_made(live.events, made)
    person = (s.session for s in read_open_sessions(workspace).records if s.session.key == PERSON)
    clocked_in = next((int(epoch(each.started)) for each in person), inf)
    return [
        commit
        for commit in made
        if commit.short in seen
        or (commit.short not in taken and commit.authored < clocked_in and _paths(commit) & files)
    ]


def observe(
    workspace: Workspace, live: LiveSession | None, committed: str = "", until: float = inf
) -> Observed:
    """Find a session's work. `committed` is a commit that the clock-out itself has just made."""
    tree = read_tree(workspace)
    if live is None:
        observed = _without_clock_in(workspace, tree, last_session(workspace).session)
        observed = _less_open_sessions(workspace, observed)
        earlier = (c for c in observed.commits if c.authored <= until or c.short == committed)
        observed = observed._replace(commits=tuple(earlier))
        if committed and not any(commit.hash.startswith(committed) for commit in observed.commits):
            made = workspace.git.commits(committed, most=1)
            files = set(observed.files).union(*map(_paths, made))
            return observed._replace(commits=(*observed.commits, *made), files=tuple(sorted(files)))
        return observed
    session, events = live.session, live.events
    others = _others(workspace, session)
    own_edits = set(filter(work_filter(workspace), _edits(events)))
    made = made_in(workspace, session, work_commits(workspace, session.head, tree.head))
    made = [commit for commit in made if commit.authored <= until or commit.short == committed]
    unreported: set[str] = set()
    if not session.hooked or writing_spans(live):
        # Another session's commit may have taken this one's edits along.
        touched = _touched(workspace, TreeState(session.head, session.uncommitted), tree, made)
        if not session.hooked:
            others.files.update(_in_others_scope(workspace, session, touched))
        unreported = touched - others.files - own_edits
    credited, unattributed = _attribute(workspace, live, others, unreported)
    files = own_edits | credited
    made = sorted([*made, *_made_aside(workspace, session)], key=lambda commit: commit.authored)
    free = [c for c in made if c.short not in others.commits and c.authored <= until]
    own = _own_commits(workspace, live, free, files)
    if not session.hooked:
        # What it committed stays its own, whoever edits the file later.
        for commit in (commit for commit in own if commit.short != committed):
            files.update(p for p in _paths(commit) if commit.authored <= others.edited.get(p, inf))
    runs = Counter((event.text, event.exit_code) for event in events if event.kind == "command")
    return Observed(
        tree,
        session.head,
        tuple(commit for commit in made if commit in own or commit.short == committed),
        tuple(sorted(files)),
        tuple(CommandOutcome(*run, times) for run, times in runs.items()),
        _rebuild_seconds(live, [commit for commit in own if commit.short != committed]),
        tuple(sorted(unattributed - files)),
    )


def _rebuild_seconds(live: LiveSession, commits: list[Commit]) -> int | None:
    """From clock-in to the first change. Running a command is still finding one's way."""
    started = epoch(live.session.started)
    work = [event.at for event in live.events if event.kind in ("edit", "change")]
    work += [commit.authored for commit in commits if commit.authored >= int(started)]
    return max(0, round(min(work) - started)) if work else None


def note_changes(
    workspace: Workspace, live: LiveSession, before: TreeState, tree: TreeState
) -> None:
    """A person has no hooks, so what the app sees change is what is observed of their work."""
    changed = sorted(set(tree.uncommitted) - set(before.uncommitted))
    if not live.session.hooked and before.head == tree.head:
        for path, _ in changed[:_MOST_CHANGES]:
            append_event(workspace, live.session.key, Event(now().timestamp(), "change", path))


def note_presence(workspace: Workspace, live: LiveSession) -> None:
    append_event(workspace, live.session.key, Event(now().timestamp(), "activity"))
