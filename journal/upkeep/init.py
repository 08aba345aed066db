"""Optional set-up: the missing files, and the checks."""

from collections.abc import Sequence

from journal.checks.actions import plan_checks, suggested_checks
from journal.decisions.model import NEW_DECISIONS
from journal.decisions.store import decision_log, read_decision_files
from journal.errors import JournalError
from journal.machine import user_state
from journal.progress.model import NEW_PROGRESS
from journal.progress.sources import progress_place, read_sources
from journal.repo.model import Check
from journal.repo.plan import Change, Plan
from journal.repo.workspace import CONFIG, Preview, Workspace


def plan_init(workspace: Workspace, typed: Sequence[Check], *, private: bool = False) -> Plan:
    """Add the missing files and the typed checks. A new config gets suggested ones, unapproved."""
    suggested = [] if typed or workspace.exists(CONFIG) else suggested_checks(workspace)
    plan = plan_checks(workspace, [*typed, *suggested], private=private)
    configured = Preview(workspace, plan)
    wanted = (
        (progress_place(configured).file, NEW_PROGRESS, read_sources(configured)),
        (decision_log(configured), NEW_DECISIONS, read_decision_files(configured)[1].decisions),
    )
    for file, text, kept_elsewhere in wanted:
        if not workspace.exists(file) and not kept_elsewhere:
            plan = plan.plus(Plan("", (Change(file, None, text.encode()),)))
    remarks = [*(f"Approved {check.name}: {check.command}" for check in typed), *plan.remarks]
    remarks += [f"Suggested {check.name}: {check.command}" for check in suggested]
    if suggested:
        remarks.append("To approve and run these: journal check --trust")
    files = ", ".join(change.file for change in plan.visible())
    return Plan(f"Wrote {files}" if files else "Nothing is missing", plan.changes, tuple(remarks))


def trust_path(workspace: Workspace, file: str, *, dry_run: bool = False) -> str:
    """Let the journal follow a link, or a configured path, out of the repository."""
    path = workspace.real_path(file)
    if workspace.is_inside(path):
        raise JournalError(f"{file} is inside the repository, so it needs no approval.")
    if not dry_run:
        user_state.approve(workspace.clone, "path", path)
    return path
