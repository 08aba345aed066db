"""`import` and `export`."""

from argparse import ArgumentParser

from journal.cli.call import Call, Runner, between_days, complain, writes
from journal.cli.writes import write_and_report
from journal.errors import UsageError
from journal.history.aictx.actions import plan_import
from journal.history.export.actions import read_page, save_markdown, send_to_notion
from journal.history.export.formats import markdown
from journal.history.model import SessionFilter
from journal.text.plain import counted


def import_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "Nothing in it is checked, and a second import adds nothing."
    parser.add_argument("source", choices=("aictx",), help="the tool whose records to bring in")
    writes(parser)

    def run(call: Call) -> None:
        write_and_report(call, plan_import)

    return run


def _export(call: Call) -> None:
    args = call.args
    if args.parent and args.format != "notion":
        raise UsageError("--parent is for `journal export notion`.")
    page = read_page(call.workspace, SessionFilter(args.since, args.until, args.branch, args.actor))
    for problem in page.problems:
        complain(problem)
    text, url = markdown(page), None
    output = args.output if args.output != "-" and not call.dry_run else None
    if output:
        save_markdown(call.workspace, page, call.path(output))
    if args.format == "notion" and not call.dry_run:
        url = send_to_notion(page, args.parent, complain)
    told = [f"Exported {counted(page.sessions, 'session')} to {to}" for to in (output, url) if to]
    data = {"text": text, "sessions": page.sessions, "output": output, "url": url}
    call.answer(
        data | {"dry_run": call.dry_run, "warnings": page.problems}, told or [text.rstrip("\n")]
    )


def export_command(parser: ArgumentParser) -> Runner:
    parser.epilog = (
        "DATE is 2026-03-21, today or yesterday. Notion needs the `notion` extra and "
        "NOTION_TOKEN. With --dry-run the report is printed, and nothing is written or sent."
    )
    parser.add_argument("format", choices=("markdown", "notion"), help="where the report goes")
    between_days(parser)
    parser.add_argument("--branch", default="", metavar="NAME", help="the branch's whole name")
    parser.add_argument("--actor", default="", metavar="NAME", help="a person or an agent")
    parser.add_argument("--output", metavar="PATH", help="write the Markdown to this file")
    parser.add_argument(
        "--parent",
        default="",
        metavar="PAGE",
        help="the address or id of the Notion page to write under; default NOTION_PARENT_PAGE",
    )
    writes(parser)
    return _export
