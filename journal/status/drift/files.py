"""Files that the journal names and the repository no longer has.

A name counts only if git, or the last clock-out, knew such a file or folder, or if the line plainly
needs it now. That is what keeps `Node.js`, a route or a file still to be created from an alarm.
"""

import os
from collections.abc import Iterator, Sequence
from math import inf

from journal.handoffs.store import files_gone
from journal.repo.ages import ages_in
from journal.repo.git.files import listed_files, may_be_ignored, renames
from journal.repo.git.model import DELETED
from journal.repo.model import TreeState
from journal.repo.workspace import Workspace
from journal.status.drift.statements import (
    Inspection,
    Mentions,
    Statement,
    statements,
    with_mentions,
)
from journal.status.model import Finding, Fix, Status
from journal.text.lines import split_lines
from journal.text.stated_status import RESOLVED


def _names(path: str, name: str) -> bool:
    """Tell whether a name is that of this file, or of a folder that holds it."""
    return f"/{name}/" in f"/{path}/"


def _anywhere(name: str) -> tuple[str, str]:
    """Give git's patterns for a file or a folder of this name, at any depth."""
    file = ":(glob)**/" + "".join(("\\" if each in "*?[\\" else "") + each for each in name)
    return file, f"{file}/**"


def _deletions(workspace: Workspace, names: list[str]) -> dict[str, str]:
    """Map each lately deleted path to the commit that deleted it."""
    git = workspace.git

    def compute() -> dict[str, str]:
        paths = [pattern for name in names for pattern in _anywhere(name)]
        commits = git.commits(ages_in(workspace).recent_range, "--diff-filter=D", paths=paths)
        return {path: commit.hash for commit in commits[::-1] for path, _ in commit.contents}

    return workspace.cache.recall(f"deleted {names}", (git.head,), compute) if git.head else {}


def _exists_anywhere(workspace: Workspace, name: str) -> bool:
    return any(map(workspace.exists, listed_files(workspace.git, *_anywhere(name), untracked=True)))


def _renamed_to(workspace: Workspace, tree: TreeState, path: str, commit: str) -> str:
    """Follow a file through its renames to where it is now, or give ""."""
    git = workspace.git
    for _ in range(10):
        renamed = renames(git, commit).get(path, "")
        if not renamed and not commit:
            content = git.contents_at(git.head, [path])[path]
            twins = (each for each, now in tree.uncommitted if now == content != DELETED)
            renamed = next(twins, "")
        if not renamed or workspace.exists(renamed):
            return renamed
        path, commit = renamed, _deletions(workspace, [renamed]).get(renamed, "")
    return ""


def _was_written_since(workspace: Workspace, statement: Statement, commit: str) -> bool:
    """Tell whether a line is no older than a deletion, so that its author knew of it.

    An empty `commit` is a deletion that is not committed yet.
    """
    lines = split_lines(workspace.read_text(statement.file) or "")
    ages, number = ages_in(workspace), statement.line or 1
    for written in ages.of_lines(statement.file, lines[number - 1 : number]):
        if written.at == inf:
            return True
        later = ages.recent[: written.commits_ago]
        return bool(commit and written.at) and not any(commit.startswith(c.short) for c in later)
    return False


def _matters(
    workspace: Workspace, status: Status, statement: Statement, path: str, commit: str
) -> bool:
    """Tell whether a loss matters. What was done before the last clock-out may name lost files."""
    git, last = workspace.git, status.last_session
    if statement.role != "done":
        return True
    if last is None:
        return commit in ("", git.head)
    at_clock_out = git.contents_at(last.head, [path]) | dict(last.uncommitted)
    return at_clock_out[path] != DELETED


def _never_existed(workspace: Workspace, status: Status, name: str, sure: set[Statement]) -> bool:
    """Tell whether a file never existed, and no plan but the `sure` lines may create it."""
    if not workspace.is_folder(name.partition("/")[0]):
        return False
    plans = (each for each in statements(status) if each.role in ("next", "doing", "handoff"))
    if any(os.path.basename(name) in each.text and each not in sure for each in plans):
        return False
    # A sparse checkout tracks files that are not on disk.
    is_known = workspace.git.is_tracked(name) or _exists_anywhere(workspace, name)
    return not is_known and not may_be_ignored(workspace.git, name)


def _new_name(workspace: Workspace, tree: TreeState, name: str, path: str, commit: str) -> str:
    """Give the new name of a file, or of a folder whose file kept its place inside."""
    renamed = _renamed_to(workspace, tree, path, commit)
    inside = f"/{path}/".rpartition(f"/{name}/")[2].rstrip("/")
    if not inside:
        return renamed
    return renamed.removesuffix(f"/{inside}") if renamed.endswith(f"/{inside}") else ""


def _missing_among(
    workspace: Workspace,
    status: Status,
    tree: TreeState,
    lines: Sequence[tuple[Statement, Mentions]],
) -> Iterator[Finding]:
    absent = [
        (statement, name)
        for statement, named in lines
        for name in (os.path.normpath(path).replace(os.sep, "/") for path in named.paths)
        if not name.startswith(("/", "..", "~")) and not workspace.exists(name)
    ]
    if not absent:
        return
    gone = _deletions(workspace, sorted({name for _, name in absent})[:100])
    earlier = status.last_session.uncommitted if status.last_session else ()
    gone = {path: "" for path, content in earlier if content != DELETED} | gone
    gone |= {path: "" for path, content in tree.uncommitted if content == DELETED}
    for statement, name in absent:
        path = next((path for path in gone if _names(path, name)), None)
        if not path:
            sure = {each for each, named in lines if name in named.certain}
            if statement in sure and _never_existed(workspace, status, name, sure):
                message = f"names {name}, which does not exist"
                yield Finding(message, name, statement.file, statement.line)
        elif _matters(workspace, status, statement, path, gone[path]):
            is_folder = not f"/{path}".endswith(f"/{name}")
            if _exists_anywhere(workspace, name) or (
                is_folder and may_be_ignored(workspace.git, f"{name}/")
            ):
                continue
            commit = gone[path]
            renamed = _new_name(workspace, tree, name, path, commit)
            is_rule = statement.role == "constraint"
            if renamed or not (is_rule and _was_written_since(workspace, statement, commit)):
                yield _finding(statement, name, commit, renamed)


def _finding(statement: Statement, name: str, commit: str, renamed: str) -> Finding:
    fate = f"was renamed to {renamed}" if renamed else "was deleted"
    message = f"names {name}, which {fate}" + (f" in {commit[:7]}" if commit else "")
    fix = Fix(f"write {renamed}", name, renamed) if renamed else None
    if not fix and statement.role == "work file":
        fix = Fix("take it off the step's files", statement.text)
    return Finding(message, name, statement.file, statement.line, fix)


def missing_files(inspection: Inspection) -> Iterator[Finding]:
    workspace, status, tree, current = inspection
    # A handoff that lost all its files is no longer offered, so the user is told why.
    lost = [
        handoff._replace(stale="")
        for handoff in status.handoffs
        if handoff.status != RESOLVED and handoff.stale and files_gone(workspace, handoff)
    ]
    if lost:
        lines = statements(status._replace(handoffs=tuple(lost)))
        in_lost = with_mentions(workspace, [line for line in lines if line.role == "handoff"])
        yield from _missing_among(workspace, status, tree, in_lost)
    yield from _missing_among(workspace, status, tree, current)
