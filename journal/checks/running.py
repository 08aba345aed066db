"""Running checks, and running any other command with the journal watching."""

import os
import re
import shlex
import threading
from collections.abc import Callable, Iterable, Sequence

from journal.checks.failures.actions import remember_failure, remember_pass
from journal.checks.failures.signature import command_key
from journal.checks.model import CheckRun, Report
from journal.checks.store import is_approved, read_result, save_result
from journal.errors import JournalError
from journal.evidence import FEWER_VARIABLES, HIDDEN_FAILURES, RAN_OUTSIDE, CheckState, Evidence
from journal.machine.captured import cleaned, cleaned_command
from journal.machine.process import Run, run_command, run_passing_through
from journal.machine.stamps import file_stamp
from journal.repo.model import Check
from journal.repo.tree import changed_since, read_tree
from journal.repo.workspace import CONFIG, Workspace
from journal.sessions.caller import own_session, record_event
from journal.sessions.model import SEEN_BEFORE, Caller, Event
from journal.text.moments import now, stamp
from journal.text.plain import some
from journal.text.shell_commands import before_filters, only_looks

_NO_TESTS = r"(?im)^\W*(?:Ran 0 tests|no tests ran|No tests? (?:files )?found)\b"


def chosen_checks(workspace: Workspace, name: str = "") -> tuple[Check, ...]:
    """Give the check with this name, or else all of them."""
    checks = workspace.config.checks
    if not checks:
        raise JournalError(
            f"{CONFIG} names no check. `journal init` suggests some, and\n"
            '`journal init --check tests="COMMAND"` adds one.'
        )
    chosen = tuple(check for check in checks if name in ("", check.name))
    if not chosen:
        known = ", ".join(check.name for check in checks)
        raise JournalError(f"{CONFIG} has no check named {name}. It has: {known}")
    return chosen


def _note_command(
    workspace: Workspace, caller: Caller, command: str, run: Run, recollection: str
) -> None:
    shown = cleaned_command(workspace.root, command)
    remark = run.stopped or (SEEN_BEFORE if recollection else "")
    exit_code = None if run.stopped == "cancelled" else run.exit_code
    record_event(workspace, caller, Event(now().timestamp(), "command", shown, exit_code, remark))


def _report_stamp(workspace: Workspace, check: Check) -> str:
    return file_stamp(workspace.path(check.junit)) if check.junit else ""


def _read_report(workspace: Workspace, run: Run, junit: str = "") -> Report:
    """Read a run's JUnit report, or else its output. The readers load only now."""
    from journal.checks.output.read import read_junit, read_output

    if junit:
        try:
            report = read_junit(workspace.read_bytes(junit) or b"", workspace.root)
            if report.error or not run.exit_code:
                return report
        except JournalError:
            pass  # The output still has something to say.
    return read_output(run.output, workspace.root)


def run_check(
    workspace: Workspace,
    caller: Caller,
    check: Check,
    on_output: Callable[[str], None] | None = None,
    cancel: threading.Event | None = None,
    *,
    on_save: bool = False,
) -> CheckRun:
    """Run a check and store its result, which is "not run" if it is unapproved or cancelled.

    Half-written code is no attempt, so a run `on_save` leaves no failure in the repository.
    """
    if not is_approved(workspace, check):
        return CheckRun(CheckState(check.name, check.command, remark="not approved"))
    if caller.session_id:
        own_session(workspace, caller)  # A wrong id should show before the check takes time.
    from journal.checks.disturbance import Disturbance  # and with it watchdog

    workspace = workspace.fresh()
    old_report = _report_stamp(workspace, check)
    with Disturbance(workspace) as disturbance:
        before = read_tree(workspace)
        workspace.save_caches()
        run = run_command(
            check.command, workspace.root, timeout=check.timeout, on_output=on_output, cancel=cancel
        )
    if run.stopped == "cancelled":
        return CheckRun(CheckState(check.name, check.command, approved=True, remark="cancelled"))
    workspace = workspace.fresh()
    after = read_tree(workspace)
    changed = disturbance.files()
    if after.fingerprint != before.fingerprint:
        changed = sorted({*changed, *changed_since(workspace, before, after)}) or ["the checkout"]
    has_new_report = _report_stamp(workspace, check) not in ("", old_report)
    if run.stopped:
        report = Report(error=f"timed out after {check.timeout:g} s")
    else:
        report = _read_report(workspace, run, check.junit if has_new_report else "")
    exit_code = report.exit_code(run.exit_code)
    if not exit_code and report.total is None and re.search(_NO_TESTS, run.output):
        report = report._replace(passed=0, total=0)
    is_doubtful = bool(exit_code) and caller.lacks_environment
    remarks = (
        report.total == 0 and "it ran no tests",
        exit_code != run.exit_code and HIDDEN_FAILURES,
        run.stopped and report.error,
        changed and f"{some(changed)} changed while it ran",
        is_doubtful and FEWER_VARIABLES,
    )
    state = _state_of(workspace, check, exit_code, report)._replace(
        tree="" if changed else before.fingerprint,  # It saw no one state of the code.
        remark="; ".join(remark for remark in remarks if remark),
    )
    save_result(workspace, check, state, run.output)
    recollection, run = "", run._replace(exit_code=exit_code)
    if not is_doubtful and not (on_save and exit_code):
        recollection = _remember_outcome(workspace, check.command, exit_code, report, caller)
    if not is_doubtful and not on_save:
        _note_command(workspace, caller, check.command, run, recollection)
    return CheckRun(read_result(workspace, check, after.fingerprint), report.error, recollection)


def run_checks(
    workspace: Workspace,
    caller: Caller,
    checks: Iterable[Check],
    on_output: Callable[[str], None] | None = None,
    on_run: Callable[[CheckRun], None] | None = None,
) -> list[CheckRun]:
    """Run checks one after the other. `on_run` hears of each as it ends."""
    runs = []
    for check in checks:
        runs.append(run_check(workspace, caller, check, on_output))
        if on_run:
            on_run(runs[-1])
    return runs


def run_watched(
    workspace: Workspace, caller: Caller, words: Sequence[str], folder: str
) -> tuple[int, str]:
    """Run a command for `journal run`. Give its exit code, and any line for the user."""
    run = run_passing_through(words, folder)
    inside = os.path.relpath(os.path.realpath(folder), workspace.root)
    command = (f"cd {shlex.quote(inside)} && " if inside != "." else "") + shlex.join(words)
    try:
        recollection, report = "", Report()
        if not run.stopped:
            if run.exit_code or not only_looks(command):
                report = _read_report(workspace, run)
            recollection = remember_outside_run(
                workspace.fresh(), command, run.exit_code, report, caller, run.output
            )
        judged = run._replace(exit_code=report.exit_code(run.exit_code))
        _note_command(workspace, caller, command, judged, recollection)
    except JournalError as error:
        return run.exit_code, f"The outcome was not recorded. {error}"
    return run.exit_code, recollection


def _state_of(workspace: Workspace, check: Check, exit_code: int, report: Report) -> CheckState:
    """Give the result of a run that has just ended."""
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
        old = read_result(workspace, check, tree)
        new = _state_of(workspace, check, exit_code, report)
        if not (old.evidence is Evidence.VERIFIED and old.result == new.result == "passed"):
            save_result(workspace, check, new._replace(tree=tree, remark=RAN_OUTSIDE), output)


def _remember_outcome(
    workspace: Workspace, command: str, exit_code: int, report: Report, caller: Caller
) -> str:
    """Remember a failure or a pass. For a failure seen before, give a line about the last time."""
    if exit_code := report.exit_code(exit_code):
        return remember_failure(workspace, command, exit_code, report, caller)
    remember_pass(workspace, command)
    return ""


def remember_outside_run(
    workspace: Workspace, command: str, exit_code: int, report: Report, caller: Caller, output: str
) -> str:
    """Remember an agent's run or one of `journal run`, also as a check's result if it is one."""
    _update_checks(workspace, command, exit_code, report, output)
    recollection = _remember_outcome(workspace, command, exit_code, report, caller)
    workspace.save_caches()
    return recollection
