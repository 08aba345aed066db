"""What an agent's command came to, as far as its status and its output show."""

import re
from typing import NamedTuple

from journal.checks.failures.signature import command_key
from journal.checks.model import Report
from journal.checks.output.read import read_output
from journal.machine.process import bounded
from journal.repo.workspace import Workspace
from journal.sessions.model import SHOWS_FAILURES, SHOWS_PASSES
from journal.text.shell_commands import (
    before_filters,
    hides_status,
    is_expected_exit,
    may_run_tests,
)

_INTERRUPTED = (130, 143)
_CUT_SHORT = r"KeyboardInterrupt|Interrupted|\^C|Terminated|Killed|[Tt]imed out"
# These end with one count of the whole run, so a part of their output can show a pass.
_SUMMING_UP = ("pytest", "unittest", "jest", "vitest", "node --test")


class Judgement(NamedTuple):
    exit_code: int | None  # None: it is unknown, or says nothing of the work
    remark: str = ""
    ran: str = ""  # the command that passed or failed; empty if none is known to have
    status: int = 0  # of that
    report: Report = Report()


def is_a_check(workspace: Workspace, command: str) -> bool:
    keys = [command_key(check.command) for check in workspace.config.checks]
    return bool(keys) and command_key(command) in keys


def _report(output: str, root: str) -> Report:
    return read_output(bounded(output), root) if output else Report()


def judge_run(
    workspace: Workspace, command: str, exit_code: int | None, output: str, root: str
) -> Judgement:
    """Judge a command that ran in the worktree `root`. A pipe may have hidden its status."""
    if exit_code is None or exit_code in _INTERRUPTED:
        return Judgement(None)
    is_answer = exit_code and is_expected_exit(command, exit_code)
    remark = f"exit {exit_code}" if is_answer else ""  # It neither passed nor failed.
    is_check = is_a_check(workspace, command)
    if (exit_code == 0 or is_answer) and hides_status(command):
        report = _report(output, root)
        if report.shows_failures:
            ran = command if is_check else before_filters(command)
            return Judgement(None, SHOWS_FAILURES, ran, 1, report)
        if is_check and not is_answer:
            return Judgement(0, "", command, 0, report)  # The user made this the check's result.
        is_summed_up = report.total and report.tool in _SUMMING_UP
        if is_summed_up and not re.search(_CUT_SHORT, output[-4000:]):
            return Judgement(None, remark or SHOWS_PASSES, before_filters(command), 0, report)
        return Judgement(None, remark)
    if is_answer:
        return Judgement(None, remark)
    # Another program that exits with 0 may only be showing the log of some run.
    is_telling = exit_code or is_check or may_run_tests(command)
    report = _report(output, root) if is_telling else Report()
    if report.exit_code(exit_code) != exit_code:
        return Judgement(None, SHOWS_FAILURES, command, exit_code, report)
    return Judgement(exit_code, "", command, exit_code, report)
