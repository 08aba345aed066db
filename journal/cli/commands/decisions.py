"""`decide`."""

from argparse import ArgumentParser

from journal.cli.call import Call, Runner, in_session, repeated, writes
from journal.cli.writes import write_and_report
from journal.decisions.actions import find_decision, plan_decision
from journal.decisions.model import Decision
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace


def decide_command(parser: ArgumentParser) -> Runner:
    parser.epilog = 'Example: journal decide "Use cursors" --why "offsets skip rows"'
    parser.add_argument("title", metavar="TITLE", help="what was decided")
    parser.add_argument("--why", default="", metavar="TEXT", help="the reason")
    repeated(parser, "--rejected", "an alternative that lost, and why")
    repeated(parser, "--constraint", "what must hold from now on")
    parser.add_argument("--supersedes", metavar="ID", help="the id, or a part of the title")
    in_session(parser)
    writes(parser)

    def run(call: Call) -> None:
        args = call.args
        decision = Decision(
            args.title, None, args.why, tuple(args.rejected), tuple(args.constraint)
        )

        def planner(workspace: Workspace) -> Plan:
            old = find_decision(workspace, args.supersedes) if args.supersedes else None
            return plan_decision(workspace, call.caller, decision, old)

        write_and_report(call, planner)

    return run
