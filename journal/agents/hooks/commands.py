"""Recording a command that an agent ran, with no more of its outcome than is known."""

import re

from journal.agents.hooks.quick_command import located
from journal.agents.hooks.sessions import PATIENCE
from journal.checks.failures.signature import command_key
from journal.checks.model import Report
from journal.checks.outcomes import remember_outside_run
from journal.checks.output.read import read_output
from journal.machine.captured import cleaned_command
from journal.machine.transcript import Transcript
from journal.repo.lock import locked
from journal.repo.workspace import Workspace
from journal.sessions.model import SEEN_BEFORE, SHOWS_FAILURES, Caller, Event, LiveSession
from journal.sessions.open import append_event
from journal.text.moments import now
from journal.text.plain import one_line
from journal.text.shell_commands import (
    before_filters,
    hides_status,
    is_expected_exit,
    may_run_tests,
)
from journal.vendors.vendor import AgentEvent

_INTERRUPTED = (130, 143)
_CUT_SHORT = r"KeyboardInterrupt|Interrupted|\^C|Terminated|Killed|[Tt]imed out"
# These end with one count of the whole run, so a part of their output can show a pass.
_SUMMING_UP = ("pytest", "unittest", "jest", "vitest", "node --test")


def _report(workspace: Workspace, output: str) -> Report:
    bounded = Transcript()
    bounded.add(output)
    return read_output(bounded.text(), workspace.root)


def record_command(workspace: Workspace, live: LiveSession, event: AgentEvent) -> list[str]:
    """Returns a line for the agent, if the command has failed this way before."""
    command = located(workspace.root, event)
    exit_code = None if event.exit_code in _INTERRUPTED else event.exit_code
    remark = again = ""

    def remember(ran: str, code: int, report: Report) -> str:
        with locked(workspace, PATIENCE):
            return remember_outside_run(workspace, ran, code, report, Caller(live.session.id))

    try:
        is_answer = exit_code and is_expected_exit(command, exit_code)
        if is_answer:
            remark = f"exit {exit_code}"  # It neither passed nor failed.
        is_check = command_key(command) in (command_key(c.command) for c in workspace.config.checks)
        if (exit_code == 0 or is_answer) and hides_status(command):
            exit_code, report = None, _report(workspace, event.output)
            was_cut_short = re.search(_CUT_SHORT, event.output[-4000:])
            if report.shows_failures:
                remark = SHOWS_FAILURES
                again = remember(command if is_check else before_filters(command), 1, report)
            elif not is_answer and is_check:
                exit_code = 0  # The user made this very status the check's result.
                remember(command, 0, report)
            elif report.total and report.tool in _SUMMING_UP and not was_cut_short:
                remember(before_filters(command), 0, report)
        elif is_answer:
            exit_code = None
        elif exit_code is not None:
            # Another program that exits with 0 may only be showing the log of some run.
            is_telling = exit_code or is_check or may_run_tests(command)
            report = _report(workspace, event.output) if is_telling else Report()
            again = remember(command, exit_code, report)
            if report.exit_code(exit_code) != exit_code:
                exit_code, remark = None, SHOWS_FAILURES
            elif again:
                remark = SEEN_BEFORE
    finally:
        shown = cleaned_command(workspace.root, command)
        observed = Event(now().timestamp(), "command", shown, exit_code, remark)
        append_event(workspace, live.session.key, observed)
    return [f"Journal: {one_line(again)}"] if again else []
