"""`drift`."""

from argparse import ArgumentParser
from collections.abc import Iterator

from journal.cli.call import Call, Runner, show_error, styled, writes
from journal.cli.json_output import finding_json
from journal.cli.writes import write_and_report
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.status.drift.fixes import plan_dismissal, plan_fix
from journal.status.model import Finding
from journal.status.store import read_status
from journal.text.matching import matches, only


def _finding_lines(finding: Finding) -> Iterator[str]:
    yield styled(
        f"{finding.id}  {finding.evidence.label}  {finding.text}",
        "" if finding.is_news else "yellow",
    )
    if finding.fix:
        yield styled(f"  To {finding.fix.label}: journal drift --fix {finding.id}", "dim")


def _settle(call: Call) -> None:
    """Fix or dismiss the finding that the arguments name."""

    def plan(workspace: Workspace) -> Plan:
        words, drift = call.args.fix or call.args.dismiss, read_status(workspace, call.caller).drift
        named = matches(words, drift, lambda finding: (finding.id, finding.kind))
        finding = only(words, named, "finding", lambda finding: f"{finding.id}  {finding.text}")
        if call.args.fix:
            return plan_fix(workspace, call.caller, finding)
        return plan_dismissal(workspace, finding)

    write_and_report(call, plan)


def drift_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "Exit 1 if there is any. ID is a finding's id, or its kind."
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--fix", metavar="ID", help="apply the fix that a finding offers")
    choice.add_argument(
        "--dismiss",
        metavar="ID",
        help="stop showing a finding in this working tree; for lost-record, remove every copy",
    )
    writes(parser)

    def run(call: Call) -> int:
        if call.args.fix or call.args.dismiss:
            _settle(call)
            return 0
        status = read_status(call.workspace, call.caller)
        warnings = [problem.message for problem in status.problems]
        if status.no_git:
            warnings.append(f"Files and commits were not compared: {status.no_git}.")
        for warning in warnings:
            show_error(warning)
        rows = [line for finding in status.drift for line in _finding_lines(finding)]
        data = {"findings": list(map(finding_json, status.drift)), "warnings": warnings}
        call.answer(data, rows or ["No drift."])
        return int(bool(status.drift))

    return run
