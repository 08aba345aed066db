"""Drift in the journal's own records: sessions, steps and sources, and files that git lost."""

from collections.abc import Iterator

from journal.clock.observe import observe
from journal.errors import MERGE_MARKERS
from journal.handoffs.read import linked_records
from journal.progress.model import how_far_behind, step_name, steps_of
from journal.repo import local_state
from journal.repo.git.branches import belongs_here, current_name
from journal.repo.local_state import LAST_CLOCK_OUT
from journal.repo.model import TreeState
from journal.repo.plan import JOURNAL
from journal.repo.tree import work_filter
from journal.repo.workspace import WithAbsent, Workspace
from journal.sessions.open import read_open_sessions
from journal.status.drift.statements import Inspection
from journal.status.model import Finding, Fix, Status
from journal.status.steps import is_answered_for, is_unaccounted_behind
from journal.text.fences import conflict_line
from journal.text.moments import age, now
from journal.text.plain import clip, counted, some
from journal.work.contract import outside_scope
from journal.work.model import WorkState
from journal.work.store import as_seen_by

LOST_RECORD = "lost-record"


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
    """Yield work that was left on another branch, while this one has none of its own."""
    workspace, status = inspection.workspace, inspection.status
    if status.tasks.active:
        return
    for work in status.tasks.elsewhere:
        message = f'holds the step "{work.task}", saved on {_branch_words(work.branch)}'
        fix = Fix("take the step up on this branch", work.id)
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
    """Map each task that has a scope to the files edited for it, in its own session."""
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


def behind(inspection: Inspection) -> Iterator[Finding]:
    """Yield a finding if the code has left the leading source behind."""
    lead = inspection.status.lead
    if is_unaccounted_behind(inspection.status):
        latest = [f"{commit.short} {clip(commit.subject, 60)}" for commit in lead.since]
        message = f"is {how_far_behind(lead)} behind the code: {some(latest)}"
        yield Finding(message, str(lead.changed), lead.file, 1)


def looks_done(inspection: Inspection) -> Iterator[Finding]:
    """Yield the open steps that seem done by a commit which no clock-out answers for."""
    status = inspection.status
    seen = [commit.short for commit in status.recent if is_answered_for(status, commit)]
    for step in steps_of(status.sources):
        if step.looks_done and not any(commit in step.looks_done for commit in seen):
            message = (
                f'has "{clip(step_name(step), 70)}" open, but it looks done: {step.looks_done}'
            )
            source = next(each for each in status.sources if step.file in each.files)
            fix = Fix("tick it") if source.is_editable else None
            yield Finding(message, step_name(step), step.file, step.line, fix)


def _is_known(workspace: Workspace, status: Status, id: str) -> bool:
    at_hand = [f"failure-{each.id}" for each in status.failures] + [
        note.id for note in status.notes
    ]
    if id in at_hand or id.removeprefix("handoff-") in (each.topic for each in status.handoffs):
        return True
    from journal.history.show import exists  # which reads every kind of record

    return exists(workspace, id)


def broken_links(inspection: Inspection) -> Iterator[Finding]:
    for handoff in inspection.status.handoffs:
        if handoff.actionable and not handoff.other_branch:
            for _, id, line, _ in linked_records(handoff):
                if not _is_known(inspection.workspace, inspection.status, id):
                    message = f"links to {id}, and there is no such record"
                    yield Finding(message, id, handoff.file, line)


def merge_conflicts(inspection: Inspection) -> Iterator[Finding]:
    status = inspection.status
    places = [
        *((source.file, source.progress.conflict_line) for source in status.sources),
        (status.decisions_source.file, status.decisions.conflict_line),
    ]
    for handoff in status.handoffs:
        if line := conflict_line(handoff.body):
            places.append((handoff.file, handoff.body_line + line - 1))
    places += [(each.file, each.line) for each in status.problems if each.kind == "merge markers"]
    for file, line in places:
        if line:
            yield Finding(MERGE_MARKERS, str(line), file, line)


def lost_records(inspection: Inspection) -> Iterator[Finding]:
    """Offer the person the records that git dropped. The message quotes no file's name."""
    workspace = inspection.workspace
    lost = sorted(file for file, absent in workspace.absent.items() if absent.is_lost)
    if lost and not workspace.user.agent:
        files = counted(len(lost), "file")
        message = f"{files} that this clone wrote went missing, and only the journal has a copy"
        names = some([file.removeprefix(f"{JOURNAL}/") for file in lost])
        fix = Fix(f"bring back {names}")
        yield Finding(message, "\n".join(["copies of", *lost]), fix=fix)
