"""`continue`."""

import shlex
from argparse import ArgumentParser

from journal.cli.call import Call, Runner, reports
from journal.cli.waiting import end_waiting
from journal.errors import UsageError
from journal.history.continuing import find_conversation, resuming
from journal.machine.programs import run_in_terminal
from journal.status.handing_over import from_the_brief
from journal.stores.agents import STORES


def continue_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "The agent runs in the conversation's folder, and its exit code passes through."
    parser.add_argument("id", nargs="?", default="", metavar="ID", help="default: the latest")
    parser.add_argument(
        "--with",
        dest="agent",
        choices=STORES,
        metavar="AGENT",
        help=f"start one of {', '.join(STORES)} afresh, from the brief",
    )
    parser.add_argument("--dry-run", action="store_true", help="print the command and run nothing")
    reports(parser)

    def run(call: Call) -> int:
        if call.json and not call.dry_run:
            raise UsageError("--json goes only with --dry-run.")
        if call.args.agent:
            words, folder = from_the_brief(call.workspace, call.args.agent, call.args.id)
        else:
            words, folder = resuming(find_conversation(call.workspace, call.args.id))
        if call.dry_run:
            line = f"cd {shlex.quote(folder)} && {shlex.join(words)}"
            call.answer({"command": words, "folder": folder}, line.split("\n"))
            return 0
        end_waiting()
        return run_in_terminal(words, folder)

    return run
