"""The commands that keep records for later: `handoff`, `note` and `tidy`."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from functools import partial

from journal.cli.call import (
    Call,
    Runner,
    actions,
    positive,
    repeated,
    reports,
    show_error,
    styled,
    writes,
)
from journal.cli.json_output import Json, picked
from journal.cli.writes import write_and_report, writing_command
from journal.errors import FormatError, UsageError
from journal.handoffs import actions as handoffs
from journal.handoffs.memory_edits import approving_memory, plan_remembering
from journal.handoffs.memory_folder import memory_warnings
from journal.handoffs.model import Handoff
from journal.handoffs.store import read_handoffs
from journal.handoffs.templates import TEMPLATES
from journal.history.tidy import plan_tidy
from journal.machine.disk import read_file
from journal.notes import actions as notes
from journal.notes.model import Note
from journal.notes.store import read_notes
from journal.repo.plan import Plan
from journal.repo.workspace import WithAbsent, Workspace
from journal.repo.writing import Planner
from journal.text.limits import MAX_FILE_BYTES
from journal.text.moments import age, now
from journal.text.plain import some

_NOTE_STYLES = {"stale": "yellow", "retracted": "dim"}


def _record_write(parser: ArgumentParser, planner_for: Callable[[Call], Planner]) -> Runner:
    """Finish a command that writes a record, also one that it names in the memory folder."""
    writes(parser)

    def run(call: Call) -> None:
        planner = planner_for(call)  # It may wait for stdin, which must not hold up other writes.
        write_and_report(call, planner if call.dry_run else approving_memory(planner))

    return run


def handoff_command(parser: ArgumentParser) -> Runner:
    return actions(
        parser,
        ("new", "write a handoff", _new),
        ("revise", "change a handoff, and keep why and what", _revise),
        ("start", "mark a handoff as in progress, also a resolved one", _start),
        ("resolve", "mark a handoff as resolved, with its commit", _resolve),
        ("remember", "copy a handoff into Claude Code's memory folder", _remember),
        ("list", "list every handoff", _list_handoffs),
    )


def _add_topic(parser: ArgumentParser) -> None:
    parser.add_argument("topic", metavar="TOPIC", help="a short name, such as slow-search")


def _add_text(parser: ArgumentParser) -> None:
    parser.add_argument("--description", metavar="TEXT", help="one line: when to read it")
    parser.add_argument("--body", metavar="FILE", help="its text, as Markdown; - reads stdin")


def _read_body(call: Call) -> str | None:
    """Read the text that `--body` names. The user named the file, so it may be anywhere."""
    name, data = call.args.body, None
    if name == "-":
        name, data = "stdin", sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    elif name is not None and (data := read_file(call.path(name), name)) is None:
        raise UsageError(f"{name} does not exist. Nothing was written.")
    try:
        return None if data is None else call.workspace.decode(data).text
    except FormatError as error:
        raise error.located(name, "Nothing was written.") from None


def _new(parser: ArgumentParser) -> Runner:
    parser.epilog = "Without --body, the template is filled in from the step's notes and failures."
    _add_topic(parser)
    _add_text(parser)
    parser.add_argument("--template", choices=TEMPLATES, default="minimal", help="default: minimal")
    return _record_write(
        parser,
        lambda call: partial(
            handoffs.plan_new_handoff,
            topic=call.args.topic,
            description=call.args.description or "",
            template=call.args.template,
            body=_read_body(call),
            caller=call.caller,
        ),
    )


def _revise(parser: ArgumentParser) -> Runner:
    parser.epilog = "Without --body, it records what you have edited in the file itself."
    _add_topic(parser)
    parser.add_argument("--reason", required=True, metavar="TEXT", help="why it changes")
    _add_text(parser)
    return _record_write(
        parser,
        lambda call: partial(
            handoffs.plan_revision,
            topic=call.args.topic,
            reason=call.args.reason,
            body=_read_body(call),
            description=call.args.description,
        ),
    )


def _start(parser: ArgumentParser) -> Runner:
    _add_topic(parser)
    return _record_write(
        parser, lambda call: partial(handoffs.plan_handoff_start, topic=call.args.topic)
    )


def _resolve(parser: ArgumentParser) -> Runner:
    _add_topic(parser)
    parser.add_argument("--commit", default="", metavar="REV", help="default: HEAD")
    return _record_write(
        parser,
        lambda call: partial(
            handoffs.plan_resolution, topic=call.args.topic, commit=call.args.commit
        ),
    )


def _remember(parser: ArgumentParser) -> Runner:
    parser.epilog = "Later revisions and the resolution reach the copy too, unless it was edited."
    _add_topic(parser)

    def plan(workspace: Workspace, topic: str) -> Plan:
        return plan_remembering(workspace, handoffs.find_handoff(workspace, topic))

    return _record_write(parser, lambda call: partial(plan, topic=call.args.topic))


def _handoff_json(handoff: Handoff) -> Json:
    return picked(handoff, "topic description status commit actionable file links") | {
        "revisions": [revision._asdict() for revision in handoff.revisions],
        "stale": handoff.stale or None,
        "other_branch": handoff.other_branch or None,
        "warnings": handoffs.open_weaknesses(handoff),
    }


def _handoff_lines(handoff: Handoff) -> Iterator[str]:
    last = f", {age(handoff.revisions[-1].at, now())}" if handoff.revisions else ""
    head = f"{handoff.topic}  ({handoff.standing}{last})"
    yield styled(head, "bold" if handoff.actionable else "dim")
    yield f"  {handoff.description}"
    if handoff.stale:
        yield styled(f"  Stale: {handoff.stale}.", "yellow")
    yield from (styled(f"  {remark}", "yellow") for remark in handoffs.open_weaknesses(handoff))


def _list_handoffs(parser: ArgumentParser) -> Runner:
    reports(parser)

    def run(call: Call) -> None:
        listing = read_handoffs(call.workspace)
        warnings = [*listing.warnings, *memory_warnings(call.workspace)]
        for warning in warnings:
            show_error(warning)
        rows = [line for handoff in listing.records for line in _handoff_lines(handoff)]
        data = {"handoffs": list(map(_handoff_json, listing.records)), "warnings": warnings}
        call.answer(data, rows or ["No handoff yet. `journal handoff new TOPIC` writes one."])

    return run


def note_command(parser: ArgumentParser) -> Runner:
    return actions(
        parser,
        ("add", "keep one fact", _add_note),
        ("confirm", "say that a note still holds", _confirm),
        ("correct", "give a note new words", _correct),
        ("retract", "withdraw a note; it stays in history and leaves the brief", _retract),
        ("list", "list every note, the stale ones first", _list_notes),
    )


def _add_note(parser: ArgumentParser) -> Runner:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="one fact")
    repeated(parser, "--file", "a file that it rests on: a change there makes it stale", "PATH")

    def plan(call: Call, workspace: Workspace) -> Plan:
        files = [workspace.relative(file, call.args.folder) for file in call.args.file]
        return notes.plan_note(workspace, " ".join(call.args.text), files)

    return writing_command(parser, plan)


def _add_id(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the note's id, or a part of its text")


def _confirm(parser: ArgumentParser) -> Runner:
    _add_id(parser)
    return _record_write(parser, lambda call: partial(notes.plan_confirmation, id=call.args.id))


def _correct(parser: ArgumentParser) -> Runner:
    _add_id(parser)
    parser.add_argument("text", nargs="+", metavar="TEXT", help="the fact as it is now")
    return _record_write(
        parser,
        lambda call: partial(notes.plan_correction, id=call.args.id, text=" ".join(call.args.text)),
    )


def _retract(parser: ArgumentParser) -> Runner:
    _add_id(parser)
    return _record_write(parser, lambda call: partial(notes.plan_retraction, id=call.args.id))


def _note_line(note: Note) -> str:
    changed = f"  ({some(note.changed)} changed)" if note.changed else ""
    line = f"{note.id}  {note.evidence.label:<11}  {note.description}{changed}  {note.where}"
    return styled(line.rstrip(), _NOTE_STYLES.get(note.evidence, ""))


def _list_notes(parser: ArgumentParser) -> Runner:
    reports(parser)

    def run(call: Call) -> None:
        listing = read_notes(WithAbsent(call.workspace))
        for problem in listing.warnings:
            show_error(problem)
        keys = "id description text files changed confirmed evidence file where"
        data = {"notes": [picked(n, keys) for n in listing.records], "warnings": listing.warnings}
        rows = list(map(_note_line, listing.records))
        call.answer(data, rows or ['No note yet. `journal note add "FACT" --file PATH` adds one.'])

    return run


def tidy_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "Nothing is deleted: search covers the archive, and `journal undo` restores it."
    about = "how many stay; default: 10 items, 5 log entries"
    parser.add_argument("--keep", type=positive, metavar="N", help=about)
    return writing_command(parser, lambda call, workspace: plan_tidy(workspace, call.args.keep))
