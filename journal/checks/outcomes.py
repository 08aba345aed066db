"""What follows from a command that somebody else ran: an agent, or `journal run`."""

from journal.checks.failures.actions import remember_failure, remember_pass
from journal.checks.failures.signature import command_key
from journal.checks.model import Report
from journal.checks.store import is_approved, read_result, save_result
from journal.evidence import RAN_OUTSIDE, CheckState, Evidence
from journal.machine.captured import cleaned
from journal.repo.model import Check
from journal.repo.tree import read_tree
from journal.repo.workspace import Workspace
from journal.sessions.model import Caller
from journal.text.moments import now, stamp
from journal.text.shell_commands import before_filters


def state_of(workspace: Workspace, check: Check, exit_code: int, report: Report) -> CheckState:
    """The result of a run that has just ended."""
    return CheckState(
        check.name,
        result="failed" if report.exit_code(exit_code) else "passed",
        passed=report.passed,
        total=report.total,
        failing=tuple(cleaned(workspace.root, name) for name in report.failing),
        places=report.places,
        at=stamp(now()),
    )


def _update_checks(
    workspace: Workspace, command: str, exit_code: int, report: Report, output: str
) -> None:
    """Make this run the check's result, unless it repeats the journal's own pass on this code."""
    for check in workspace.config.checks:
        spellings = [check.command]
        if report.shows_failures:
            spellings.append(before_filters(check.command))
        is_same = command_key(command) in map(command_key, spellings)
        if not is_same or not is_approved(workspace, check):
            continue
        tree = read_tree(workspace).fingerprint
        old, new = (
            read_result(workspace, check, tree),
            state_of(workspace, check, exit_code, report),
        )
        if not (old.evidence is Evidence.VERIFIED and old.result == new.result == "passed"):
            save_result(workspace, check, new._replace(tree=tree, remark=RAN_OUTSIDE), output)


def remember_outcome(
    workspace: Workspace, command: str, exit_code: int, report: Report, caller: Caller
) -> str:
    """Returns one line about last time, if the command failed in a way seen before."""
    if exit_code := report.exit_code(exit_code):
        return remember_failure(workspace, command, exit_code, report, caller)
    remember_pass(workspace, command)
    return ""


def remember_outside_run(
    workspace: Workspace, command: str, exit_code: int, report: Report, caller: Caller, output: str
) -> str:
    """As `remember_outcome`. If the command is a check's own, it counts for that check too."""
    _update_checks(workspace, command, exit_code, report, output)
    again = remember_outcome(workspace, command, exit_code, report, caller)
    workspace.save_caches()
    return again
