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
from journal.status.drift.records import LOST_RECORD
from journal.status.model import Finding, Fix
from journal.text.lines import Splice, spliced, split_keeping_ends
from journal.text.moments import now, stamp
from journal.text.plain import counted, some
from journal.work.actions import WorkUpdate, plan_resume, plan_update
from journal.work.store import read_works


def _replacing(workspace: Workspace, file: str, line: int, fix: Fix) -> Plan:
    """Plan to write a file's new name in the first line, from `line` on, that has the old."""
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
    """Plan to write the true values into the state, or to strike out a false line."""
    places = (place for place in step_places(workspace) if place.file == finding.file)
    false = finding.quote or finding.subject

    def update(editor: ProgressEditor) -> None:
        rewritten = write_state(workspace, editor, commit, ran, anywhere=True)
        # Free text has no value to replace, and its other words are its author's.
        for item in editor.document.items["state"]:
            if false in item.text and item.block.line not in rewritten:
                editor.reword(item, f"~~{item.text}~~")
                editor.remarks.append(f"Struck out: {item.text}")

    place = next(places, None) or progress_place(workspace)
    return Plan("Brought the state up to date").plus(editing_progress(workspace, place, update))


def _closing_session(workspace: Workspace, session_id: str) -> Plan:
    for live in read_open_sessions(workspace).records:
        if live.session.id == session_id:
            return plan_closing(workspace, live)
    raise JournalError(f"The session {session_id} is closed already. Nothing was written.")


def _restoring_lost(workspace: Workspace) -> Plan:
    lost = (file for file, absent in workspace.absent.items() if absent.is_lost)
    changes = tuple(Change(file, None, workspace.read_absent(file)) for file in lost)
    return Plan(f"Brought back {counted(len(changes), 'file')}", changes)


def _ticking(workspace: Workspace, caller: Caller, finding: Finding) -> Plan:
    steps = steps_of(read_sources(workspace))
    meant = [s for s in steps if (s.file, step_name(s)) == (finding.file, finding.subject)]
    if not meant:
        raise ConflictError(f'"{finding.subject}" is no longer open. Nothing was written.')
    return plan_ticks(workspace, caller, [step for step in meant if step.looks_done] or meant)


def _erasing(workspace: Workspace, finding: Finding) -> Plan:
    """Dismiss the offer to bring records back, by removing every copy of them."""
    absent = workspace.absent
    lost = tuple(f for f in finding.subject.split("\n") if f in absent and absent[f].is_lost)
    names = some([file.removeprefix(f"{JOURNAL}/") for file in lost], len(lost))
    remarks = (f"No undo brings back: {names}",)
    return Plan(f"Removed every copy of {counted(len(lost), 'file')}", (), remarks, erases=lost)


def plan_dismissal(workspace: Workspace, finding: Finding) -> Plan:
    """Plan to hide a finding in this working tree. One about something else shows again."""
    if finding.kind == LOST_RECORD:
        return _erasing(workspace, finding)
    dismissed = local_state.load_or_empty(workspace, DISMISSED) | {finding.id: stamp(now())}
    return Plan(
        f"Dismissed: {finding.text}", (local_state.change(workspace, DISMISSED, dismissed),)
    )


def plan_fix(workspace: Workspace, caller: Caller, finding: Finding) -> Plan:
    """Plan the fix that a finding offers."""
    fix = finding.fix or Fix("")
    match finding.kind if finding.fix else "":
        case "lost-record":
            return _restoring_lost(workspace)
        case "test-claim":
            results = read_results(workspace, read_tree(workspace).fingerprint)
            fresh = [c for c in results if c.evidence in (Evidence.VERIFIED, Evidence.OBSERVED)]
            return _updating_state(workspace, finding, None, fresh)
        case "missing-commit":
            return _updating_state(workspace, finding, last_work_commit(workspace), ())
        case "missing-file" if fix.new:
            return _replacing(workspace, finding.file or "", finding.line or 1, fix)
        case "missing-file":
            works = (work for work in read_works(workspace).records if work.file == finding.file)
            update = WorkUpdate(drop={"files": [fix.old]})
            return plan_update(workspace, update, next(works, None))
        case "unclosed-session":
            return _closing_session(workspace, fix.old)
        case "other-branch":
            return plan_resume(workspace, caller, fix.old)
        case "looks-done":
            return _ticking(workspace, caller, finding)
    raise JournalError("The journal cannot fix this one. Edit the line, or dismiss the finding.")
