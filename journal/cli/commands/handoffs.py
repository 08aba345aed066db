"""`handoff` and its actions."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator

from journal.cli.call import Call, Runner, actions, complain, reports, styled, writes
from journal.cli.json_output import Json, picked
from journal.cli.writes import write_and_report
from journal.handoffs import actions as handoffs
from journal.handoffs.memory_copies import approving_memory, plan_remembering
from journal.handoffs.memory_index import memory_warnings
from journal.handoffs.model import Handoff
from journal.handoffs.store import read_handoffs
from journal.handoffs.templates import TEMPLATES
from journal.repo.writing import Planner
from journal.text.moments import age, now


def handoff_json(handoff: Handoff) -> Json:
    return picked(handoff, "topic description status commit actionable file links") | {
        "revisions": [revision._asdict() for revision in handoff.revisions],
        "stale": handoff.stale or None,
        "other_branch": handoff.other_branch or None,
        "warnings": handoffs.open_weaknesses(handoff),
    }


def write_anywhere(call: Call, planner: Planner) -> None:
    """Naming a record of the memory folder in a command is the user's leave to write there."""
    write_and_report(call, planner if call.dry_run else approving_memory(planner))


def _topic(parser: ArgumentParser) -> None:
    parser.add_argument("topic", metavar="TOPIC", help="a short name, such as slow-search")
    writes(parser)


def _text(parser: ArgumentParser) -> None:
    parser.add_argument("--description", metavar="TEXT", help="one line: when to read it")
    parser.add_argument("--body", metavar="FILE", help="its text, as Markdown; - reads stdin")


def _body(call: Call) -> str | None:
    source = call.args.body
    if source is None:
        return None
    if source == "-":
        return handoffs.body_from_stream(call.workspace, sys.stdin.buffer)
    return handoffs.body_from_file(call.workspace, call.path(source), source)


def _new(parser: ArgumentParser) -> Runner:
    parser.epilog = (
        "Without --body, the template is filled in from the work state and the failures."
    )
    _topic(parser)
    _text(parser)
    parser.add_argument("--template", choices=TEMPLATES, default="minimal", help="default: minimal")

    def run(call: Call) -> None:
        args, body = call.args, _body(call)
        write_and_report(
            call,
            lambda ws: handoffs.plan_new_handoff(
                ws,
                args.topic,
                description=args.description or "",
                template=args.template,
                body=body,
                caller=call.caller,
            ),
        )

    return run


def _revise(parser: ArgumentParser) -> Runner:
    parser.epilog = "Without --body, it records what you have edited in the file itself."
    _topic(parser)
    parser.add_argument("--reason", required=True, metavar="TEXT", help="why it changes")
    _text(parser)

    def run(call: Call) -> None:
        args, body = call.args, _body(call)
        write_anywhere(
            call,
            lambda ws: handoffs.plan_revision(
                ws, args.topic, args.reason, body=body, description=args.description
            ),
        )

    return run


def _start(parser: ArgumentParser) -> Runner:
    _topic(parser)
    return lambda call: write_anywhere(
        call, lambda ws: handoffs.plan_handoff_start(ws, call.args.topic)
    )


def _resolve(parser: ArgumentParser) -> Runner:
    _topic(parser)
    parser.add_argument("--commit", default="", metavar="REV", help="default: HEAD")
    return lambda call: write_anywhere(
        call, lambda ws: handoffs.plan_resolution(ws, call.args.topic, call.args.commit)
    )


def _remember(parser: ArgumentParser) -> Runner:
    parser.epilog = "Later revisions and the resolution reach the copy too, unless it was edited."
    _topic(parser)
    return lambda call: write_anywhere(
        call, lambda ws: plan_remembering(ws, handoffs.find_handoff(ws, call.args.topic))
    )


def _handoff_lines(handoff: Handoff) -> Iterator[str]:
    last = f", {age(handoff.revisions[-1].at, now())}" if handoff.revisions else ""
    head = f"{handoff.topic}  ({handoff.standing}{last})"
    yield styled(head, "bold" if handoff.actionable else "dim")
    yield f"  {handoff.description}"
    if handoff.stale:
        yield styled(f"  Stale: {handoff.stale}.", "yellow")
    yield from (styled(f"  {remark}", "yellow") for remark in handoffs.open_weaknesses(handoff))


def _list(parser: ArgumentParser) -> Runner:
    reports(parser)

    def run(call: Call) -> None:
        listing = read_handoffs(call.workspace)
        warnings = [*listing.warnings, *memory_warnings(call.workspace)]
        for warning in warnings:
            complain(warning)
        rows = [line for handoff in listing.records for line in _handoff_lines(handoff)]
        data = {"handoffs": list(map(handoff_json, listing.records)), "warnings": warnings}
        call.answer(data, rows or ["No handoff yet. `journal handoff new TOPIC` writes one."])

    return run


def handoff_command(parser: ArgumentParser) -> Runner:
    return actions(
        parser,
        ("new", "write a handoff", _new),
        ("revise", "change a handoff, and keep why and what", _revise),
        ("start", "mark a handoff as in progress, also a resolved one", _start),
        ("resolve", "mark a handoff as resolved, with its commit", _resolve),
        ("remember", "copy a handoff into Claude Code's memory folder", _remember),
        ("list", "list every handoff", _list),
    )
