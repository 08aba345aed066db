"""`setup`."""

from argparse import ArgumentParser

from journal.agents.setup.actions import setup_agent, setup_for_user
from journal.cli.call import Call, Runner, say, writes
from journal.cli.writes import report_plan
from journal.errors import UsageError
from journal.merge.setup import setup_git
from journal.repo.plan_text import plan_diff
from journal.vendors import VENDORS


def setup_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "Without --user it changes this repository only. A second run only updates it."
    parser.add_argument("target", choices=(*VENDORS, "git"), help="what to connect")
    parser.add_argument("--remove", action="store_true", help="restore what was there before")
    parser.add_argument(
        "--user", action="store_true", help="connect all of your repositories, and change none"
    )
    writes(parser)

    def run(call: Call) -> None:
        target, remove = call.args.target, call.args.remove
        if target == "git" and call.args.user:
            raise UsageError("--user is for agents. Git's merge is set up in each clone.")
        if call.args.user:
            plan = setup_for_user(VENDORS[target], remove=remove, dry_run=call.dry_run)
        elif target == "git":
            plan = setup_git(call.workspace, remove=remove, dry_run=call.dry_run)
        else:
            plan = setup_agent(call.workspace, VENDORS[target], remove=remove, dry_run=call.dry_run)
        diff = plan_diff(plan, call.workspace.config.encoding)
        if diff and not call.dry_run and not call.json:
            say(diff, "")
        report_plan(call, plan, {"diff": diff})

    return run
