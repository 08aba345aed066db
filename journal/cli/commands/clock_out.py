"""`out`."""

from argparse import ArgumentParser

from journal.cli.call import Call, Runner, in_session, repeated, show_error, writes
from journal.cli.commands.app import run_app
from journal.cli.json_output import check_json, session_json
from journal.cli.waiting import end_waiting
from journal.cli.writes import report_plan
from journal.clock.clock_in import EXAMPLES, past_moment
from journal.clock.clock_out import (
    NOT_COMMITTED,
    ClockOut,
    check_and_clock_out,
    clock_out,
    plan_clock_out,
)
from journal.errors import UsageError


def _clock_out(call: Call) -> None:
    args = call.args
    lists = (tuple(args.done), tuple(args.next), tuple(args.blocker))
    request = ClockOut(args.summary, *lists, commit=args.commit, commit_all=args.commit_all)
    if args.at is not None:
        request = request._replace(at=past_moment(args.at))
    if call.dry_run:
        result = plan_clock_out(call.workspace, call.caller, request)
    else:
        if args.commit or args.commit_all:
            end_waiting()  # A signing key's prompt may need the terminal.
        checks = () if args.no_check else call.workspace.config.checks
        if checks:
            from journal.cli.commands.checks import check_displays  # and with it the runner

            displays = check_displays(call)
            result = check_and_clock_out(
                call.workspace, call.caller, request, checks, *displays, warn=call.warn
            )
        else:
            result = clock_out(call.workspace, call.caller, request, warn=call.warn)
    data = {
        "session": session_json(result.session),
        "checks": list(map(check_json, result.checks)),
        "commits": result.commits,
        "commit_error": result.commit_error or None,
    }
    after = [f"Wrote {change.file}" for change in result.plan.visible() if not call.dry_run]
    report_plan(
        call, result.plan, data, after + [f"Committed {commit}" for commit in result.commits]
    )
    if result.commit_error:
        show_error(f"{result.commit_error}\n{NOT_COMMITTED}")


def out_command(parser: ArgumentParser) -> Runner:
    parser.epilog = (
        "Bare, on a terminal, it opens the checklist. Exit 0 once the journal is written, "
        "whatever the checks said. It never pushes."
    )
    parser.add_argument("--summary", metavar="TEXT", help="what happened, in one line")
    repeated(parser, "--done", "close the open item that matches, or add a done item")
    repeated(parser, "--next", "a step to go above those still open")
    repeated(parser, "--blocker", "a new known issue")
    parser.add_argument("--no-check", action="store_true", help="run no checks")
    parser.add_argument("--commit", action="store_true", help="commit the journal's files alone")
    parser.add_argument("--commit-all", action="store_true", help="commit the work too")
    parser.add_argument("--at", metavar="TIME", help=f"when you stopped: {EXAMPLES}")
    in_session(parser)
    writes(parser)

    def run(call: Call) -> int | None:
        args = call.args
        if args.summary is not None:
            _clock_out(call)
            return None
        asked = (args.done, args.next, args.blocker, args.no_check, args.commit, args.commit_all)
        if any(asked) or args.at or call.json or call.dry_run or not call.at_terminal:
            raise UsageError('Say what happened: journal out --summary "TEXT"')
        return run_app(call, clocking_out=True)

    return run
