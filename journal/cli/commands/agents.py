"""`hook` and `statusline`."""

from argparse import ArgumentParser

from journal.agents.hooks.entry import USER_FLAG, run_hook
from journal.agents.status_line import read_status_line
from journal.cli.call import Call, Runner, say
from journal.vendors import VENDORS


def hook_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "It always exits 0. `journal doctor` shows the errors that it swallowed."
    parser.add_argument("agent", choices=VENDORS, help="whose event it is")
    parser.add_argument(
        USER_FLAG, action="store_true", help="act only where there is a journal and no other hook"
    )

    def run(call: Call) -> int:
        flags = [USER_FLAG] if call.args.user else []
        return run_hook([call.args.agent, *flags], call.args.folder)

    return run


def statusline_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "It takes Claude Code's status-line JSON on stdin, and feeds the context meter."

    def run(call: Call) -> None:
        say(read_status_line("" if call.args.folder == "." else call.args.folder))

    return run
