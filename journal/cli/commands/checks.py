"""`check`, `run` and `failures`."""

import shlex
import sys
from argparse import REMAINDER, ArgumentParser
from collections.abc import Callable, Iterator, Sequence

from journal.checks.failures import actions as failures
from journal.checks.failures.model import Failure
from journal.checks.model import CheckRun
from journal.checks.running import chosen_checks, run_checks, run_watched
from journal.checks.store import approve_checks, is_approved
from journal.cli.call import (
    Call,
    Runner,
    confirms,
    in_session,
    reports,
    say,
    show_error,
    styled,
    writes,
)
from journal.cli.json_output import check_json, failure_json
from journal.cli.waiting import end_waiting
from journal.cli.writes import write_and_report
from journal.errors import UsageError
from journal.evidence import CheckState
from journal.machine.captured import cleaned_command
from journal.repo.model import Check
from journal.stores.actions import dismissing, settle
from journal.stores.failures import all_failures
from journal.text.moments import age, now
from journal.text.plain import counted, neutralise, strip_ansi, whole_command
from journal.text.shell_commands import may_run_tests

_LOOKS = {"passed": ("✓", "green"), "failed": ("✗", "red"), "not run": ("·", "yellow")}


def _result_lines(run: CheckRun) -> Iterator[str]:
    mark, style = _LOOKS[run.state.result]
    yield styled(f"{mark} {run.headline}", style)
    if not run.state.approved:
        yield f"  It would run: {whole_command(run.state.command)}"
        yield f"  To approve that for this clone: journal check {run.state.name} --trust"
    yield from (f"  {line}" for line in run.details)


def _show_live(output: str) -> None:
    end_waiting()
    sys.stderr.write(neutralise(strip_ansi(output).replace("\r\n", "\n").replace("\r", "\n")))
    sys.stderr.flush()


def check_displays(call: Call) -> tuple[Callable[[str], None] | None, Callable[[CheckRun], None]]:
    """Give what shows a check's output as it comes, which only people see, and its result."""

    def show_result(run: CheckRun) -> None:
        for line in _result_lines(run):
            (show_error if call.json else say)(line)

    return _show_live if call.at_terminal and not call.json else None, show_result


def _offering_approval(call: Call, checks: Sequence[Check]) -> Iterator[Check]:
    """Give each check in turn, after asking a person at a terminal to approve a new one."""
    for check in checks:
        if call.at_terminal and not call.json and not is_approved(call.workspace, check):
            say(f"The check {check.name} would run: {whole_command(check.command)}")
            if confirms("Approve that command for this clone?"):
                approve_checks(call.workspace, [check])
        yield check


def check_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "Exit 1 if a check fails or is not approved."
    parser.add_argument("name", nargs="?", default="", metavar="NAME", help="default: all of them")
    parser.add_argument(
        "--trust", action="store_true", help="approve their commands for this clone"
    )
    parser.add_argument("--dry-run", action="store_true", help="print the commands and run nothing")
    in_session(parser)
    reports(parser)

    def run(call: Call) -> int:
        checks = chosen_checks(call.workspace, call.args.name)
        if call.dry_run:
            states = [
                CheckState(check.name, check.command, approved=is_approved(call.workspace, check))
                for check in checks
            ]
            rows = [
                f"{state.name}: {state.command}{'' if state.approved else '  (not approved)'}"
                for state in states
            ]
            call.answer({"checks": list(map(check_json, states))}, rows)
            return 0
        if call.args.trust:
            approve_checks(call.workspace, checks)
        offered = _offering_approval(call, checks)
        runs = run_checks(call.workspace, call.caller, offered, *check_displays(call))
        states = [run.state for run in runs]
        call.answer({"checks": list(map(check_json, states))}, [])
        return int(any(state.result != "passed" for state in states))

    return run


def run_command(parser: ArgumentParser) -> Runner:
    parser.usage = "journal run [--session ID] -- COMMAND..."
    parser.epilog = "The command's streams and exit code pass through. No shell is involved."
    in_session(parser)
    parser.add_argument("words", nargs=REMAINDER, metavar="COMMAND", help="the command to run")

    def run(call: Call) -> int:
        words = call.args.words[1:] if call.args.words[:1] == ["--"] else call.args.words
        if not words:
            raise UsageError("Name a command, as in: journal run -- pytest -x")
        exit_code, remark = run_watched(call.workspace, call.caller, words, call.args.folder)
        command = cleaned_command(call.workspace.root, shlex.join(words))
        if not exit_code and may_run_tests(command):
            settle(call.workspace, command)
        if remark:
            show_error(f"journal: {remark}")
        return exit_code

    return run


def _failure_lines(failure: Failure) -> Iterator[str]:
    last = age(failure.seen[-1] if failure.seen else "", now())
    seen = f"{counted(len(failure.seen), 'time')}, last {last}"
    head = f"{failure.id}  {failure.status_word}  {failure.command}"
    head += f"  (exit {failure.exit_code}, {seen})"
    yield styled(head, "red" if failure.is_open else "dim")
    place = f"  {failure.place}" if failure.unsaid_place else ""
    yield f"{place}  {failure.headline}"
    yield from (f"  tried: {attempt}" for attempt in failure.tried[-3:])
    if failure.closed_by:
        yield f"  {'last time' if failure.is_open else failure.status_word}: {failure.closed_by}"


def failures_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "Only a pass of the same command resolves a failure."
    parser.add_argument(
        "--dismiss", metavar="ID", help="close one without a pass; it is shown as such"
    )
    writes(parser)

    def run(call: Call) -> None:
        if words := call.args.dismiss:
            failure = failures.find_failure(all_failures(call.workspace).records, words)
            write_and_report(
                call, lambda workspace: dismissing(workspace, failure, dry_run=call.dry_run)
            )
            return
        listing = all_failures(call.workspace)
        for problem in listing.warnings:
            show_error(problem)
        rows = [line for failure in listing.records for line in _failure_lines(failure)]
        data = {"failures": list(map(failure_json, listing.records)), "warnings": listing.warnings}
        call.answer(data, rows or ["No failure is remembered."])

    return run
