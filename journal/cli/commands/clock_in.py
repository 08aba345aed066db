"""`in`."""

from argparse import ArgumentParser

from journal.checks.running import run_checks
from journal.cli.call import Call, Runner, confirms, in_session, say, show_error, writes
from journal.cli.commands.checks import check_displays
from journal.cli.json_output import open_session_json
from journal.cli.writes import report_plan
from journal.clock.clock_in import (
    EXAMPLES,
    past_moment,
    plan_clock_in,
    plan_clock_in_at,
    session_to_continue,
)
from journal.clock.closing import plan_closing
from journal.machine.user_state import remember_project
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.repo.writing import write
from journal.status.store import read_brief


def _offer_to_close(call: Call) -> None:
    """Offer to close the caller's session if it was left open over a night."""
    live = session_to_continue(call.workspace, call.caller)
    if live is None or not live.left_open or call.dry_run:
        return
    if call.at_terminal and not call.json:
        say(f"Your session from {live.session.started[:10]} is still open.")
        if confirms("Close it with what git shows of it?", is_usual=True):
            say(write(call.workspace, lambda workspace: plan_closing(workspace, live)).label)
    else:
        show_error(
            "Your earlier session is still open, and its nights are not counted. To close it:\n"
            '  journal out --summary "TEXT"   or   journal drift --fix unclosed-session'
        )


def in_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "Repeating it opens no second session."
    parser.add_argument("task", nargs="*", metavar="TASK", help="the one task; it becomes active")
    parser.add_argument("--check", action="store_true", help="run the approved checks first")
    parser.add_argument("--at", metavar="TIME", help=f"when you began: {EXAMPLES}")
    in_session(parser)
    writes(parser)

    def run(call: Call) -> None:
        task = " ".join(call.args.task)
        at = None if call.args.at is None else past_moment(call.args.at)
        _offer_to_close(call)

        def planner(workspace: Workspace) -> Plan:
            if at:
                return plan_clock_in_at(workspace, call.caller, task, at)
            return plan_clock_in(workspace, call.caller, task)

        plan = write(call.workspace.fresh(), planner, dry_run=call.dry_run, warn=call.warn)
        call.workspace = call.workspace.fresh()
        if not call.dry_run:
            remember_project(call.workspace.root)
        if call.args.check and not call.dry_run:
            checks = call.workspace.config.checks
            run_checks(call.workspace, call.caller, checks, *check_displays(call))
            call.workspace = call.workspace.fresh()
        live = session_to_continue(call.workspace, call.caller)
        brief = read_brief(call.workspace, task=task, session_id=live.session.id if live else "")
        data = {"session": live and open_session_json(live), **brief._asdict()}
        report_plan(call, plan, data, ["", brief.text])

    return run
