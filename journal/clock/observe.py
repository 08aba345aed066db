"""What git and the events show of a session, as opposed to what anybody says of it."""

from collections import Counter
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
from journal.sessions.finished import last_session, sessions_after
from journal.sessions.model import CommandOutcome, Event, LiveSession, OpenSession, Session
from journal.sessions.open import append_event, read_open_sessions
from journal.text.moments import epoch, now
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
    others = _Others(set(), set(), {})
    for live in read_open_sessions(workspace).records:
        if live.session.id != own.id:
            others.files.update(_edits(live.events))
    for session in sessions_after(workspace, own.id):
        others.files.update(session.files)
        others.commits.update(session.commits)
        for file in session.unattributed:
            others.unattributed.setdefault(file, epoch(session.ended))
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


def _ran_commit(events: tuple[Event, ...], commit: Commit) -> bool:
    return any(
        event.kind == "command"
        and "git" in event.text
        and "commit" in event.text
        and 0 <= event.at - commit.authored < _COMMIT_REPORTED_WITHIN
        for event in events
    )


def work_commits(workspace: Workspace, base: str, head: str) -> list[Commit]:
    if not head or base == head or (base and not is_hash(base)):
        return []
    is_work = work_filter(workspace)
    listed = workspace.git.commits(f"{base}..{head}" if base else head)
    trimmed = (c._replace(contents=tuple(e for e in c.contents if is_work(e[0]))) for c in listed)
    return [commit for commit in trimmed if commit.contents][::-1]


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
    """Someone who never clocked in is not credited with the edits of those who did."""
    sessions = read_open_sessions(workspace).records
    theirs = set[str]().union(*(_edits(live.events) for live in sessions))
    return observed._replace(
        commits=tuple(commit for commit in observed.commits if not _paths(commit) <= theirs),
        files=tuple(path for path in observed.files if path not in theirs),
    )


def observe(workspace: Workspace, live: LiveSession | None, committed: str = "") -> Observed:
    """`committed` is a commit that the clock-out itself has just made."""
    tree = read_tree(workspace)
    if live is None:
        observed = _without_clock_in(workspace, tree, last_session(workspace).session)
        observed = _less_open_sessions(workspace, observed)
        if committed and not any(commit.hash.startswith(committed) for commit in observed.commits):
            made = workspace.git.commits(committed, most=1)
            files = set(observed.files).union(*map(_paths, made))
            return observed._replace(commits=(*observed.commits, *made), files=tuple(sorted(files)))
        return observed
    session, events = live.session, live.events
    others = _others(workspace, session)
    own_edits = set(filter(work_filter(workspace), _edits(events)))
    made = made_in(workspace, session, work_commits(workspace, session.head, tree.head))
    commits = [commit for commit in made if commit.short not in others.commits]
    unreported: set[str] = set()
    if not session.hooked or writing_spans(live):
        # Another session's commit may have taken this one's edits along.
        touched = _touched(workspace, TreeState(session.head, session.uncommitted), tree, made)
        if not session.hooked:
            others.files.update(_in_others_scope(workspace, session, touched))
        unreported = touched - others.files - own_edits
    credited, unattributed = _attribute(workspace, live, others, unreported)
    files = own_edits | credited
    if session.hooked:
        commits = [
            commit
            for commit in commits
            if commit.short == committed
            or _paths(commit) & files
            or (_ran_commit(events, commit) and not _paths(commit) <= others.files)
        ]
    else:
        commits = [c for c in commits if c.short == committed or not _paths(c) <= others.files]
    runs = Counter((event.text, event.exit_code) for event in events if event.kind == "command")
    return Observed(
        tree,
        session.head,
        tuple(commits),
        tuple(sorted(files)),
        tuple(CommandOutcome(*run, times) for run, times in runs.items()),
        _rebuild_seconds(live, [commit for commit in commits if commit.short != committed]),
        tuple(sorted(unattributed)),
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
