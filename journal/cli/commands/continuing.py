"""`continue`."""

import os
import shlex
from argparse import ArgumentParser

from journal.cli.call import Call, Runner, reports
from journal.cli.waiting import end_waiting
from journal.errors import UsageError
from journal.history.continuing import Launch, find_conversation, resuming, starting
from journal.machine.programs import run_in_terminal
from journal.repo.workspace import Workspace
from journal.status.brief.actions import read_brief
from journal.stores.agents import STORES


def _launch(workspace: Workspace, name: str, agent: str | None) -> Launch:
    if not agent:
        return resuming(find_conversation(workspace, name))
    told = find_conversation(workspace, name) if name else None
    if told and os.path.isdir(told.conversation.root):
        workspace = Workspace.find(told.conversation.root)
    return starting(agent, read_brief(workspace).text, workspace.root, told)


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
        words, folder = _launch(call.workspace, call.args.id, call.args.agent)
        if call.dry_run:
            line = f"cd {shlex.quote(folder)} && {shlex.join(words)}"
            call.answer({"command": words, "folder": folder}, line.split("\n"))
            return 0
        end_waiting()
        return run_in_terminal(words, folder)

    return run
