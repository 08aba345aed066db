"""What the fix of each kind of drift does."""

import re
from collections.abc import Sequence

from journal.checks.store import read_results
from journal.clock.closing import plan_closing
from journal.errors import ConflictError, JournalError
from journal.evidence import CheckState, Evidence
from journal.progress.actions import plan_ticks
from journal.progress.edit.editor import ProgressEditor
from journal.progress.model import step_name, steps_of
from journal.progress.sources import progress_place, read_sources, step_places
from journal.progress.writing import editing_progress, write_state
from journal.repo import local_state
from journal.repo.edits import editing_record, splicing
from journal.repo.git.model import Commit
from journal.repo.local_state import DISMISSED
from journal.repo.locations import may_write
from journal.repo.plan import JOURNAL, Change, Plan
from journal.repo.tree import last_work_commit, read_tree
from journal.repo.workspace import Workspace
from journal.sessions.model import Caller
from journal.sessions.open import read_open_sessions
from journal.status.drift.kinds import KINDS
from journal.status.drift.records import LOST_RECORD
from journal.status.model import Finding, Fix
from journal.text.lines import split_keeping_ends
from journal.text.moments import now, stamp
from journal.text.plain import counted, some
from journal.text.splices import Splice, spliced
from journal.work.actions import WorkUpdate, plan_resume, plan_update
from journal.work.store import read_works


def _replacing(workspace: Workspace, file: str, line: int, fix: Fix) -> Plan:
    whole_name = rf"(?<![\w.-]){re.escape(fix.old)}(?![\w-])"

    def replace(text: str) -> list[Splice]:
        lines = split_keeping_ends(text)
        start = sum(map(len, lines[: line - 1]))
        for each in lines[line - 1 :]:
            if names := list(re.finditer(whole_name, each, flags=re.A)):
                return [Splice(start + name.start(), start + name.end(), fix.new) for name in names]
            start += len(each)
        raise ConflictError(f"{file} no longer names {fix.old}. Nothing was written.")

    if not may_write(workspace, file):
        raise JournalError(f"{file} is shared, and this journal is private. Use an editor.")
    if file.startswith(".journal/") and file.count("/") > 1:
        change = editing_record(workspace, file, lambda text, _: spliced(text, replace(text)))
    else:
        change = splicing(workspace, file, replace)
    return Plan(f"Changed {fix.old} to {fix.new}", (change,))


def _updating_state(
    workspace: Workspace, finding: Finding, commit: Commit | None, ran: Sequence[CheckState]
) -> Plan:
    places = (place for place in step_places(workspace) if place.file == finding.file)
    false = finding.quote or finding.subject

    def update(editor: ProgressEditor) -> None:
        rewritten = write_state(workspace, editor, commit, ran, anywhere=True)
        # Free text has no value to replace, and its other words are its author's.
        for found in editor.document.items["state"]:
            if false in found.text and found.block.line not in rewritten:
                editor.reword(found, f"~~{found.text}~~")
                editor.remarks.append(f"Struck out: {found.text}")

    place = next(places, None) or progress_place(workspace)
    return Plan("Brought the state up to date").plus(editing_progress(workspace, place, update))


def write_results(workspace: Workspace, caller: Caller, finding: Finding, fix: Fix) -> Plan:
    results = read_results(workspace, read_tree(workspace).fingerprint)
    fresh = [check for check in results if check.evidence in (Evidence.VERIFIED, Evidence.OBSERVED)]
    return _updating_state(workspace, finding, None, fresh)


def write_latest_commit(workspace: Workspace, caller: Caller, finding: Finding, fix: Fix) -> Plan:
    return _updating_state(workspace, finding, last_work_commit(workspace), ())


def rename_or_drop_file(workspace: Workspace, caller: Caller, finding: Finding, fix: Fix) -> Plan:
    if fix.new:
        return _replacing(workspace, finding.file or "", finding.line or 1, fix)
    works = (work for work in read_works(workspace).records if work.file == finding.file)
    return plan_update(workspace, WorkUpdate(drop={"files": [fix.old]}), next(works, None))


def resume_task(workspace: Workspace, caller: Caller, finding: Finding, fix: Fix) -> Plan:
    return plan_resume(workspace, caller, fix.old)


def close_session(workspace: Workspace, caller: Caller, finding: Finding, fix: Fix) -> Plan:
    for live in read_open_sessions(workspace).records:
        if live.session.id == fix.old:
            return plan_closing(workspace, live)
    raise JournalError(f"The session {fix.old} is closed already. Nothing was written.")


def plan_dismissal(workspace: Workspace, finding: Finding) -> Plan:
    """For this working tree only. The same finding about something else shows again."""
    if finding.kind == LOST_RECORD:
        return plan_erasure(workspace, finding)
    dismissed = local_state.load_or_empty(workspace, DISMISSED) | {finding.id: stamp(now())}
    return Plan(
        f"Dismissed: {finding.text}", (local_state.change(workspace, DISMISSED, dismissed),)
    )


def plan_fix(workspace: Workspace, caller: Caller, finding: Finding) -> Plan:
    name = next((kind.fix for kind in KINDS if kind.name == finding.kind), "")
    if not name or finding.fix is None:
        raise JournalError(
            "The journal cannot fix this one. Edit the line, or dismiss the finding."
        )
    plan: Plan = globals()[name](workspace, caller, finding, finding.fix)
    return plan


def restore_lost(workspace: Workspace, caller: Caller, finding: Finding, fix: Fix) -> Plan:
    lost = (file for file, absent in workspace.absent.items() if absent.is_lost)
    changes = tuple(Change(file, None, workspace.read_absent(file)) for file in lost)
    return Plan(f"Brought back {counted(len(changes), 'file')}", changes)


def tick_step(workspace: Workspace, caller: Caller, finding: Finding, fix: Fix) -> Plan:
    steps = steps_of(read_sources(workspace))
    meant = [s for s in steps if (s.file, step_name(s)) == (finding.file, finding.subject)]
    if not meant:
        raise ConflictError(f'"{finding.subject}" is no longer open. Nothing was written.')
    return plan_ticks(workspace, caller, [step for step in meant if step.looks_done] or meant)


def plan_erasure(workspace: Workspace, finding: Finding) -> Plan:
    """Dismiss the offer to bring records back, by removing every copy of them."""
    absent = workspace.absent
    lost = tuple(f for f in finding.subject.split("\n") if f in absent and absent[f].is_lost)
    names = some([file.removeprefix(f"{JOURNAL}/") for file in lost], len(lost))
    remarks = (f"No undo brings back: {names}",)
    return Plan(f"Removed every copy of {counted(len(lost), 'file')}", (), remarks, erases=lost)
