"""Sessions that were never closed, and tasks that are elsewhere or were strayed from."""

from collections.abc import Iterator

from journal.clock.observe import observe
from journal.repo import local_state
from journal.repo.git.branches import belongs_here, current_name
from journal.repo.local_state import LAST_CLOCK_OUT
from journal.repo.model import TreeState
from journal.repo.tree import work_filter
from journal.repo.workspace import WithAbsent, Workspace
from journal.sessions.open import read_open_sessions
from journal.status.drift.statements import Inspection
from journal.status.model import Finding, Fix, Status
from journal.text.moments import age, now
from journal.text.plain import some
from journal.work.contract import outside_scope
from journal.work.model import WorkState
from journal.work.store import as_seen_by


def unclosed_sessions(inspection: Inspection) -> Iterator[Finding]:
    for live in inspection.status.open_sessions:
        if live.left_open:
            opened = live.session
            message = (
                f"The session that {opened.actor} opened {age(opened.started, now())} was never "
                f"closed ({opened.id})"
            )
            fix = Fix("close it with its edits and commits", opened.id)
            yield Finding(message, opened.id, fix=fix)


def other_branches(inspection: Inspection) -> Iterator[Finding]:
    """Said only while this branch has nothing of its own going on."""
    workspace, status = inspection.workspace, inspection.status
    if status.tasks.active:
        return
    for work in status.tasks.elsewhere:
        message = f'holds the task "{work.task}", saved on {_branch_words(work.branch)}'
        fix = Fix("take the task up on this branch", work.id)
        subject = f"{work.id} {workspace.git.branch}"
        yield Finding(message, subject, work.file, 1, fix)
    last = local_state.load_or_empty(workspace, LAST_CLOCK_OUT)
    branch, head, file = (str(last.get(key, "")) for key in ("branch", "head", "file"))
    if not file or (status.last_session and status.last_session.file >= file):
        return
    if not workspace.exists(file) and file not in WithAbsent(workspace, to_hand_on=True).absent:
        return  # Its record was deleted.
    branch = current_name(workspace.git, branch)
    if any(work.branch == branch for work in status.tasks.elsewhere):
        return
    is_here = workspace.exists(file) and belongs_here(workspace.git, branch, head, file)
    if branch != workspace.git.branch and not is_here:
        message = f'The last clock-out, "{last.get("summary")}", is on {_branch_words(branch)}'
        yield Finding(message, f"{file} {workspace.git.branch}")


def _branch_words(branch: str) -> str:
    return f"branch {branch}" if branch else "a detached HEAD"


def _edits_by_task(
    workspace: Workspace, status: Status, tree: TreeState
) -> dict[WorkState, set[str]]:
    """Each session answers to its own task. Only tasks with a scope are looked at."""
    sessions = status.open_sessions
    edits: dict[WorkState, set[str]] = {}
    has_scope = any(work.scope for work in status.tasks.unfinished())
    # The status has the sessions without their events, so that it can be stored.
    for live in read_open_sessions(workspace).records if sessions and has_scope else ():
        work = as_seen_by(workspace, status.tasks, live, sessions).active
        if work and work.scope:
            edits.setdefault(work, set()).update(observe(workspace, live).files)
    if not sessions and (work := status.tasks.active) and work.scope:
        # What the last clock-out saw is in its record already.
        seen = status.last_session.uncommitted if status.last_session else ()
        edits[work] = {path for path, content in tree.uncommitted if (path, content) not in seen}
    return edits


def out_of_scope(inspection: Inspection) -> Iterator[Finding]:
    workspace, status, tree, _ = inspection
    for work, files in _edits_by_task(workspace, status, tree).items():
        if strayed := outside_scope(work, sorted(filter(work_filter(workspace), files))):
            message = f"limits edits to {some(work.scope)}; {some(strayed)} changed outside that"
            yield Finding(message, " ".join(strayed), work.file)
