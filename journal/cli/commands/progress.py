"""`add`, `done` and `tidy`."""

from argparse import ArgumentParser

from journal.cli.call import (
    Call,
    Runner,
    in_session,
    positive,
    writes,
)
from journal.cli.writes import write_and_report
from journal.history.tidy import plan_tidy
from journal.progress.actions import plan_add, plan_done
from journal.progress.model import Role

_LISTS: dict[str, Role] = {"next": "next", "doing": "doing", "blocker": "blockers", "done": "done"}


def add_command(parser: ArgumentParser) -> Runner:
    parser.epilog = 'Example: journal add next "Stream large exports"'
    parser.add_argument("list", choices=_LISTS, help="the list; the item goes at its end")
    parser.add_argument("text", nargs="+", metavar="TEXT", help="the item")
    in_session(parser)
    writes(parser)

    def run(call: Call) -> None:
        role, text = _LISTS[call.args.list], " ".join(call.args.text)
        write_and_report(call, lambda workspace: plan_add(workspace, call.caller, role, text))

    return run


def done_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "Several matches are refused, and listed. What is done already stays as it is."
    parser.add_argument(
        "text", nargs="+", metavar="TEXT", help="its id, or some of its words in any order"
    )
    in_session(parser)
    writes(parser)
    return lambda call: write_and_report(
        call, lambda ws: plan_done(ws, call.caller, " ".join(call.args.text))
    )


def tidy_command(parser: ArgumentParser) -> Runner:
    parser.epilog = (
        "Nothing is deleted: search covers the archive, and `journal undo` takes it back."
    )
    parser.add_argument(
        "--keep", type=positive, metavar="N", help="how many stay; default: 10 items, 5 log entries"
    )
    writes(parser)

    def run(call: Call) -> None:
        write_and_report(call, lambda workspace: plan_tidy(workspace, call.args.keep))

    return run
