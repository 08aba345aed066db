"""What git and the events show of a session's work, and whose a change is when sessions overlap."""

import os
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from journal.machine.stamps import last_change
from journal.progress.read.vocabulary import stated_commit
from journal.progress.sources import read_progress_file
from journal.repo.git import reflog
from journal.repo.git.command import is_hash
from journal.repo.git.model import Commit
from journal.repo.model import TreeState
from journal.repo.tree import changed_since, read_tree, work_filter
from journal.repo.workspace import Workspace
from journal.sessions.caller import conversation_of
from journal.sessions.finished import last_session, sessions_after
from journal.sessions.model import (
    PERSON,
    CommandOutcome,
    Event,
    LiveSession,
    OpenSession,
    summed_up,
)
from journal.sessions.open import append_event, read_open_sessions
from journal.sessions.timekeeping import Span
from journal.stores.conversations import recent_conversations
from journal.text.moments import epoch, now
from journal.text.shell_commands import commits_in, wraps_up
from journal.work.scope import in_scope
from journal.work.store import read_works

# A hook reports a command when it ends, which can be well after its commit.
_COMMIT_REPORTED_WITHIN = 120
_MOST_CHANGES = 20


class Observed(NamedTuple):
    """A session's work, as it was seen and not as anybody tells it."""

    tree: TreeState
    base: str = ""  # the commit that the session started from
    commits: tuple[Commit, ...] = ()  # oldest first
    files: tuple[str, ...] = ()
    commands: tuple[CommandOutcome, ...] = ()
    rebuild_seconds: int | None = None
    unattributed: tuple[str, ...] = ()


class _Others(NamedTuple):
    """What the sessions that overlap with one account for."""

    open: list[LiveSession]
    files: set[str]
    commits: set[str]
    unattributed: dict[str, float]  # each with the end of the session that lists it
    edited: dict[str, float]  # when an agent first edited each file


def changed_at(workspace: Workspace, file: str) -> float:
    """Tell when a file was last changed. For one that is gone, its folder tells."""
    path = os.path.join(workspace.root, file)
    while not os.path.lexists(path):
        path = os.path.dirname(path)
    return last_change(os.lstat(path))


def _writing_spans(live: LiveSession) -> list[Span]:
    """List when an agent may have written: from each prompt to its last writing command."""
    spans: dict[float, float] = {}
    prompted = 0.0
    for event in live.events:
        if event.is_prompt:
            prompted = event.at
        elif event.kind == "command" and not wraps_up(event.text):
            spans[prompted] = event.at
    return list(spans.items())


def _falls_within(moment: float, spans: list[Span]) -> bool:
    return any(start <= moment <= end for start, end in spans)


def _edited_files(events: Iterable[Event]) -> set[str]:
    return {event.text for event in events if event.kind == "edit"}


def _paths(*commits: Commit) -> set[str]:
    return {path for commit in commits for path, _ in commit.contents}


def _only_work(workspace: Workspace, listed: Iterable[Commit]) -> list[Commit]:
    """Take the journal's own files out of commits, and drop the commits that had no other."""
    is_work = work_filter(workspace)
    trimmed = (c._replace(contents=tuple(e for e in c.contents if is_work(e[0]))) for c in listed)
    return [commit for commit in trimmed if commit.contents]


def work_commits(workspace: Workspace, base: str, head: str) -> list[Commit]:
    """List the commits after `base` that change the work, the oldest first."""
    if not head or base == head or (base and not is_hash(base)):
        return []
    return _only_work(workspace, workspace.git.commits(f"{base}..{head}" if base else head))[::-1]


def made_in(workspace: Workspace, session: OpenSession, commits: list[Commit]) -> list[Commit]:
    """Keep the commits that were made here since the clock-in, and not pulled or switched to."""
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


def _made_aside(workspace: Workspace, session: OpenSession) -> list[Commit]:
    """Find the commits made here since the clock-in, on a branch that is no longer checked out."""
    git, started = workspace.git, int(epoch(session.started))
    here = reflog.committed_since(git, session.reflog_mark, not_before=started) - {git.head}
    if not here or not git.head:
        return []
    aside = git.commits(f"^{git.head}", "--branches", f"--since=@{started}")
    made = (c for c in aside if c.hash in here)
    return _only_work(workspace, made)[::-1]


def _touched(
    workspace: Workspace, before: TreeState, tree: TreeState, commits: list[Commit]
) -> set[str]:
    """Find the files that work has changed. Those that a pull or a switch changed are left out."""
    handled = _paths(*commits).union(dict(before.uncommitted), dict(tree.uncommitted))
    return handled.intersection(changed_since(workspace, before, tree))


def _read_others(workspace: Workspace, own: OpenSession) -> _Others:
    rivals = [live for live in read_open_sessions(workspace).records if live.session.id != own.id]
    events = [event for live in rivals for event in live.events]
    others = _Others(rivals, _edited_files(events), set(), {}, {})
    for session in sessions_after(workspace, own.id):
        others.files.update(session.files)
        others.commits.update(session.commits)
        events += session.events
        for file in session.unattributed:
            others.unattributed.setdefault(file, epoch(session.ended))
    for event in sorted(events, key=lambda event: event.at):
        if event.kind == "edit":
            others.edited.setdefault(event.text, event.at)
    return others


def _in_others_scope(
    workspace: Workspace, own: OpenSession, others: _Others, files: set[str]
) -> set[str]:
    """Keep the files that lie only in the scope of another session, which has no hooks to tell."""
    theirs = {live.session.task_id for live in others.open if not live.session.hooked}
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
    """Sort unreported files into those that only this session could have changed, and the doubtful.

    A session without hooks could have changed any file at any time.
    """
    hooked = [rival for rival in others.open if rival.session.hooked]
    has_unseen_rival = live.session.hooked and hooked != others.open
    their_spans = [span for rival in hooked for span in _writing_spans(rival)]
    own_spans = _writing_spans(live)
    credited, unattributed = set(), set()
    for file in files:
        at = changed_at(workspace, file)
        could = not live.session.hooked or _falls_within(at, own_spans)
        is_listed = at <= others.unattributed.get(file, 0)
        others_could = has_unseen_rival or is_listed or _falls_within(at, their_spans)
        if could and not others_could:
            credited.add(file)
        elif could or not others_could:
            unattributed.add(file)
    return credited, unattributed


def _seen_made(events: Sequence[Event], made: Sequence[Commit]) -> set[str]:
    """Find the commits that an agent's commands made: for each, the latest since the one before."""
    seen: set[str] = set()
    for before, event in pairwise([Event(0, "activity"), *events]):
        if event.kind == "command" and (count := commits_in(event.text)):
            start = max(int(before.at), event.at - _COMMIT_REPORTED_WITHIN)
            during = [c.short for c in made if start <= c.authored <= event.at]
            seen.update([short for short in during if short not in seen][-count:])
    return seen


def _made_by_other_agents(
    workspace: Workspace, key: str, rivals: Sequence[LiveSession], made: Sequence[Commit]
) -> set[str]:
    """Find the commits that hooks or the stores saw made outside the session with this key."""
    if not made:
        return set()
    hooked = (rival for rival in rivals if rival.session.hooked)
    seen = {short for rival in hooked for short in _seen_made(rival.events, made)}
    # An agent that does not know its conversation's id cannot be told from its own store.
    unsure = "" if conversation_of(key) else workspace.user.agent or key.removeprefix("agent-")
    theirs = {
        (commit.at, commit.subject)
        for conversation in recent_conversations(workspace)
        if conversation.session_key != key and conversation.agent != unsure
        for commit in conversation.commits
    }
    return seen | {commit.short for commit in made if (commit.authored, commit.subject) in theirs}


def _own_commits(
    workspace: Workspace, live: LiveSession, others: _Others, made: list[Commit], files: set[str]
) -> list[Commit]:
    """Keep the commits that belong to a session which changed these files.

    A commit is the agent's that was seen to make it, and else the person's who is clocked in.
    Where nobody is, it goes with the files that it holds.
    """
    session = live.session
    taken = _made_by_other_agents(workspace, session.key, others.open, made)
    if not session.hooked:
        scoped = _in_others_scope(workspace, session, others, _paths(*made))
        return [c for c in made if c.short not in taken and not _paths(c) <= scoped]
    seen = _seen_made(live.events, made)
    starts = (rival.session.started for rival in others.open if rival.session.key == PERSON)
    clocked_in = next((int(epoch(started)) for started in starts), inf)
    return [
        commit
        for commit in made
        if commit.short in seen
        or (commit.short not in taken and commit.authored < clocked_in and _paths(commit) & files)
    ]


def _rebuild_seconds(live: LiveSession, commits: list[Commit]) -> int | None:
    """Measure the time from the clock-in to the first change. Running a command is no change."""
    started = epoch(live.session.started)
    work = [event.at for event in live.events if event.kind in ("edit", "change")]
    work += [commit.authored for commit in commits if commit.authored >= int(started)]
    return max(0, round(min(work) - started)) if work else None


def _where_work_left_off(workspace: Workspace) -> TreeState | None:
    """Find the tree of the last record, or before the first, the commit in the progress file."""
    if last := last_session(workspace).session:
        return TreeState(last.head, last.uncommitted)
    named = stated_commit(item.text for item in read_progress_file(workspace)[1].state)
    head = workspace.git.resolve(named) if named else None
    return TreeState(head) if head else None


def _observe_without_clock_in(workspace: Workspace, committed: str, until: float) -> Observed:
    """Find the user's work since the last record, less that of the sessions that are open."""
    git, tree, before = workspace.git, read_tree(workspace), _where_work_left_off(workspace)
    base, commits, files = tree.head, [], set(dict(tree.uncommitted))
    if before and git.has_ancestor(before.head):
        base, recorded = before.head, set(before.uncommitted)
        own = (c for c in work_commits(workspace, base, tree.head) if git.user[1] in ("", c.email))
        commits = [commit for commit in own if not recorded.issuperset(commit.contents)]
        files = _touched(workspace, before, tree, commits)
    rivals = read_open_sessions(workspace).records
    theirs = _edited_files(event for live in rivals for event in live.events)
    taken = _made_by_other_agents(workspace, workspace.user.conversation or PERSON, rivals, commits)
    commits = [c for c in commits if c.short not in taken and not _paths(c) <= theirs]
    commits = [c for c in commits if c.authored <= until or c.short == committed]
    files -= theirs
    if committed and not any(commit.hash.startswith(committed) for commit in commits):
        made = git.commits(committed, most=1)
        commits, files = commits + made, files | _paths(*made)
    return Observed(tree, base, tuple(commits), tuple(sorted(files)))


def observe(
    workspace: Workspace, live: LiveSession | None, committed: str = "", until: float = inf
) -> Observed:
    """Find a session's work. `committed` is a commit that the clock-out itself has just made."""
    if live is None:
        return _observe_without_clock_in(workspace, committed, until)
    session, tree = live.session, read_tree(workspace)
    others = _read_others(workspace, session)
    reported = set(filter(work_filter(workspace), _edited_files(live.events)))
    made = made_in(workspace, session, work_commits(workspace, session.head, tree.head))
    made = [commit for commit in made if commit.authored <= until or commit.short == committed]
    unreported: set[str] = set()
    if not session.hooked or _writing_spans(live):
        # Another session's commit may have taken this one's edits along.
        touched = _touched(workspace, TreeState(session.head, session.uncommitted), tree, made)
        unreported = touched - others.files - reported
    if not session.hooked:
        unreported -= _in_others_scope(workspace, session, others, unreported)
    credited, unattributed = _attribute(workspace, live, others, unreported)
    files = reported | credited
    made = sorted([*made, *_made_aside(workspace, session)], key=lambda commit: commit.authored)
    free = [c for c in made if c.short not in others.commits and c.authored <= until]
    own = _own_commits(workspace, live, others, free, files)
    earlier = [commit for commit in own if commit.short != committed]
    # What a person committed stays theirs, whoever edits the file later.
    for commit in () if session.hooked else earlier:
        files.update(p for p in _paths(commit) if commit.authored <= others.edited.get(p, inf))
    runs = (CommandOutcome(e.text, e.exit_code) for e in live.events if e.kind == "command")
    return Observed(
        tree,
        session.head,
        tuple(commit for commit in made if commit in own or commit.short == committed),
        tuple(sorted(files)),
        summed_up(runs),
        _rebuild_seconds(live, earlier),
        tuple(sorted(unattributed - files)),
    )


def note_changes(
    workspace: Workspace, live: LiveSession, before: TreeState, tree: TreeState
) -> None:
    """Note the files that the app saw change as events of a session that has no hooks."""
    changed = sorted(set(tree.uncommitted) - set(before.uncommitted))
    if not live.session.hooked and before.head == tree.head:
        for path, _ in changed[:_MOST_CHANGES]:
            append_event(workspace, live.session.key, Event(now().timestamp(), "change", path))


def note_presence(workspace: Workspace, live: LiveSession) -> None:
    """Note that the user is at the app, so that this time does not count as a night."""
    append_event(workspace, live.session.key, Event(now().timestamp(), "activity"))
