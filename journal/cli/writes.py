"""How a command writes, and tells what it wrote."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Mapping

from journal.cli.call import Call, Runner, styled, writes
from journal.repo.plan import Plan
from journal.repo.plan_text import plan_diff
from journal.repo.workspace import Workspace
from journal.repo.writing import Planner, write

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def report_plan(
    call: Call, plan: Plan, data: Mapping[str, object] = {}, after: Iterable[str] = ()
) -> None:
    """Say what was written, or show the diff of a dry run."""
    lines = [plan.label, *plan.remarks]
    files = [change.file for change in plan.visible()]
    report = {"message": plan.label, "remarks": plan.remarks, "files": files}
    if call.dry_run:
        diff = plan_diff(plan, call.workspace.config.encoding)
        report["diff"] = diff
        lines = [styled(row, _DIFF_STYLES.get(row[:1], "")) for row in diff.split("\n") if row]
        lines += [*plan.remarks, "Dry run: nothing was written."]
    call.answer({**report, "dry_run": call.dry_run, **data}, [*lines, *after])


def write_and_report(call: Call, planner: Planner) -> None:
    report_plan(call, write(call.workspace, planner, dry_run=call.dry_run, warn=call.warn))


def writing_command(parser: ArgumentParser, plan: Callable[[Call, Workspace], Plan]) -> Runner:
    """Finish a command that is one write: add its usual flags, and return what runs it."""
    writes(parser)
    return lambda call: write_and_report(call, lambda workspace: plan(call, workspace))
