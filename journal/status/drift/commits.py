"""Commits that the journal names and git has lost, and commits that the journal has not seen."""

from collections.abc import Callable, Iterable, Iterator

from journal.clock.observe import made_in, work_commits
from journal.evidence import Evidence
from journal.repo.git.command import Git, is_hash
from journal.repo.git.commits import (
    commit_that_added,
    is_ancestor,
    is_on_a_ref,
    recent_message_lines,
)
from journal.repo.git.files import added_between
from journal.repo.git.model import Commit
from journal.repo.model import TreeState
from journal.repo.tree import changed_since, work_filter, work_filter_key
from journal.repo.workspace import Workspace
from journal.sessions.finished import SESSIONS
from journal.sessions.model import Session
from journal.status.drift.statements import Inspection, may_rewrite
from journal.status.model import Finding, Fix, Status
from journal.text.plain import clip, counted, some


def _holds_for_head(workspace: Workspace, fact: str, test: Callable[[], bool]) -> bool:
    """Test a fact of HEAD's history. That never changes, so git is asked once a commit."""
    git = workspace.git
    return workspace.cache.recall(fact, (git.head, sorted(git.cut_off)), test, "facts of HEAD")


def _is_reachable(workspace: Workspace, commit: str) -> bool:
    git = workspace.git

    def is_in_history() -> bool:
        return bool(git.resolve(commit)) and git.has_ancestor(commit)

    return _holds_for_head(workspace, f"follows {commit}", is_in_history) or is_on_a_ref(
        git, commit
    )


def _paths(commits: Iterable[Commit]) -> set[str]:
    return {path for commit in commits for path, _ in commit.contents}


def _was_rewritten(
    workspace: Workspace, status: Status, tree: TreeState, named: str, text: str
) -> bool:
    """Tell whether an amend, a rebase or a squash only gave a known commit a new hash."""
    git, last = workspace.git, status.last_session
    if last is None or not git.head or not _knew(git, last, named):
        return False
    if last.tree == tree.fingerprint and not tree.uncommitted:
        return True
    subjects = recent_message_lines(git)
    if any(f"{named} ({subject.strip('* ')})" in text for subject in subjects):
        return True
    instead = work_commits(workspace, named, git.head)
    if not instead:
        return False
    news = _news(workspace, status, tree, last, instead)
    carried = _paths(commit for commit in instead if commit not in news)
    return set(filter(work_filter(workspace), _paths(git.commits(named, most=1)))) <= carried


def missing_commits(inspection: Inspection) -> Iterator[Finding]:
    workspace, status, tree, lines = inspection
    git = workspace.git
    for statement, named in lines:
        for commit in filter(is_hash, named.commits[:5]):
            if _is_reachable(workspace, commit) or (git.is_shallow and not git.resolve(commit)):
                continue
            is_state = statement.role == "state"
            if is_state and _was_rewritten(workspace, status, tree, commit, statement.text):
                continue
            fate = (
                "is no longer on any branch" if git.resolve(commit) else "this clone does not have"
            )
            is_field = named.check_kind == "commit" and may_rewrite(status, statement)
            fix = Fix("name the latest commit") if is_field else None
            yield Finding(
                f"names commit {commit}, which {fate}",
                commit,
                statement.file,
                statement.line,
                fix,
            )


def _knew(git: Git, last: Session, commit: str) -> bool:
    """Tell whether the last clock-out saw this commit."""
    if last.head.startswith(commit) or commit[:7] in last.commits or commit in last.progress_diff:
        return True
    return is_ancestor(git, commit, last.head)


def _base(git: Git, last: Session) -> str:
    """Give the commit of the last clock-out, or else the one that brought its record."""
    if is_hash(last.head) and git.resolve(last.head):
        return last.head
    return commit_that_added(git, last.file) if last.head else ""


def _unseen(
    workspace: Workspace, tree: TreeState, last: Session, commits: list[Commit]
) -> list[Commit]:
    """Keep the commits that hold content which the clock-out did not see."""
    git = workspace.git
    seen = set(last.uncommitted)
    twins = set()
    if is_hash(last.head) and not git.has_ancestor(last.head):
        rewritten = git.commits(f"{git.head}..{last.head}")
        twins = {(old.authored, old.subject) for old in rewritten}
        seen.update(git.contents_at(last.head, _paths(commits)).items())
        seen.update(*(old.contents for old in rewritten))
    # A commit of some of a file's hunks has new content, though the file is as it was.
    as_left = {path for path, _ in last.uncommitted}
    if as_left and (not last.head or is_hash(last.head)):
        as_left -= set(changed_since(workspace, TreeState(last.head, last.uncommitted), tree))
    # A rebase mixes the new base into a commit's files.
    new_base = _paths(c for c in commits if (c.authored, c.subject) not in twins)

    def is_seen(commit: Commit) -> bool:
        differing = {path for path, _ in set(commit.contents) - seen} - as_left
        return not differing - (new_base if (commit.authored, commit.subject) in twins else set())

    return [commit for commit in commits if not is_seen(commit)]


def _news(
    workspace: Workspace, status: Status, tree: TreeState, last: Session, commits: list[Commit]
) -> list[Commit]:
    """Keep the commits that neither the last clock-out nor an open session accounts for."""
    commits = _unseen(workspace, tree, last, commits) if commits else []
    for live in status.open_sessions:
        since = work_commits(workspace, live.session.head, workspace.git.head) if commits else []
        inside = {commit.hash for commit in made_in(workspace, live.session, since)}
        commits = [commit for commit in commits if commit.hash not in inside]
    return commits


def _has_no_work_since(workspace: Workspace, commit: str) -> bool:
    """Tell the usual case, in which only the journal was committed after the clock-out."""
    git = workspace.git
    return _holds_for_head(
        workspace,
        f"adds no work to {commit} {work_filter_key(workspace)}",
        lambda: git.has_ancestor(commit) and not work_commits(workspace, commit, git.head),
    )


def _has_sessions_beside(git: Git, last: Session) -> bool:
    others = set(added_between(git, last.head, git.head, SESSIONS)) - {last.file}
    # Earlier sessions in the same working tree may have been committed only with the last.
    if others and (commit := commit_that_added(git, last.file)):
        others -= _paths(git.commits(commit, most=1))
    return bool(others)


def has_merged_state(workspace: Workspace, status: Status, tree: TreeState) -> bool:
    """Tell whether sessions that ran side by side were merged, and no check has run since."""
    git, last = workspace.git, status.last_session
    if not (last and last.tree and is_hash(last.head) and status.progress.state and git.head):
        return False
    if any(check.evidence is Evidence.VERIFIED for check in status.checks):
        return False
    if last.head == git.head or last.tree == tree.fingerprint:
        return False
    if _has_no_work_since(workspace, last.head):
        return False
    if not git.resolve(last.head):
        # It was rebased or squashed before this clone was made, onto what it had not seen.
        return not git.is_shallow and len(workspace.names(SESSIONS)) > 1
    fact = f"has sessions beside {last.file} {last.head}"
    return _holds_for_head(workspace, fact, lambda: _has_sessions_beside(git, last))


def commits_since(inspection: Inspection) -> Iterator[Finding]:
    workspace, status, tree, _ = inspection
    git, last = workspace.git, status.last_session
    if last is None or not last.tree or last.head == git.head:
        return
    if last.tree == tree.fingerprint or _has_no_work_since(workspace, last.head):
        return
    base = _base(git, last)
    if last.head and not base:
        return
    if commits := _news(workspace, status, tree, last, work_commits(workspace, base, git.head)):
        authors = list(dict.fromkeys(commit.author for commit in commits))
        latest = [f"{commit.short} {clip(commit.subject, 60)}" for commit in reversed(commits)]
        message = (
            f"{counted(len(commits), 'commit')} since the last clock-out, "
            f"by {some(authors)}: {some(latest)}"
        )
        if status.state_is_stale:
            message += f"; the state in {status.progress.state[0].file} is stale until checked"
        yield Finding(message, commits[-1].hash)
