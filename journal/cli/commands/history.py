"""`show`, `stats`, `continue`, `import` and `export`."""

import shlex
from argparse import ArgumentParser
from shutil import get_terminal_size

from journal.cli.call import Call, Runner, between_days, reports, show_error, styled, writes
from journal.cli.json_output import failure_json, picked
from journal.cli.waiting import end_waiting
from journal.cli.writes import write_and_report
from journal.errors import UsageError
from journal.history.aictx import plan_import
from journal.history.export import markdown, read_page, save_markdown
from journal.history.model import REBUILD_MARK, SessionFilter
from journal.history.notion import send_to_notion
from journal.history.show import show
from journal.history.statistics import draw, read_statistics
from journal.machine.programs import run_in_terminal
from journal.status.continuing import find_conversation, from_the_brief, resuming
from journal.stores.agents import STORES
from journal.text.moments import at_epoch, stamp
from journal.text.plain import counted


def show_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "The last four characters of a session's id are enough."
    parser.add_argument(
        "id",
        metavar="ID",
        help="of a session, note, task, failure or decision; or a handoff's topic",
    )
    reports(parser)

    def run(call: Call) -> None:
        shown = show(call.workspace, call.args.id)
        lines = shown.text.rstrip().replace("\r\n", "\n").split("\n")
        data = picked(shown, "kind id title file text where")
        if shown.story is not None:
            data["events"] = [
                {
                    "at": stamp(at_epoch(line.at)) if line.at else None,
                    "kind": line.kind,
                    "text": line.words,
                }
                for line in shown.story
            ]
        call.answer(data, (styled(row, "bold" if row[:1] == "#" else "") for row in lines))

    return run


def stats_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "What was not measured is shown as unknown, and is null in JSON."
    reports(parser)

    def run(call: Call) -> None:
        statistics = read_statistics(call.workspace)
        for problem in statistics.problems:
            show_error(problem)
        data = picked(statistics, "sessions inferred seconds untimed") | {
            "days": [day._asdict() for day in statistics.days],
            "checks": [trend._asdict() for trend in statistics.checks],
            "repeated_failures": list(map(failure_json, statistics.repeated_failures)),
            "rebuild": {
                "seconds": statistics.rebuilds,
                "median": statistics.median_rebuild,
                "mark": REBUILD_MARK,
            },
            "warnings": statistics.problems,
        }
        rows = (
            styled(
                "".join(text for text, _ in row).rstrip(),
                "bold" if any(tone == "heading" for _, tone in row) else "",
            )
            for row in draw(statistics, get_terminal_size().columns)
        )
        call.answer(data, rows)

    return run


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
        show_error(problem)
    text, url = markdown(page), None
    output = args.output if args.output != "-" and not call.dry_run else None
    if output:
        save_markdown(call.workspace, page, call.path(output))
    if args.format == "notion" and not call.dry_run:
        url = send_to_notion(page, args.parent, show_error)
    lines = [f"Exported {counted(page.sessions, 'session')} to {to}" for to in (output, url) if to]
    data = {"text": text, "sessions": page.sessions, "output": output, "url": url}
    call.answer(
        data | {"dry_run": call.dry_run, "warnings": page.problems}, lines or [text.rstrip("\n")]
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
