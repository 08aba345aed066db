"""`note` and its actions."""

from argparse import ArgumentParser

from journal.cli.call import Call, Runner, actions, complain, repeated, reports, styled, writes
from journal.cli.commands.handoffs import write_anywhere
from journal.cli.json_output import picked
from journal.cli.writes import write_and_report
from journal.notes import actions as notes
from journal.notes.model import Note
from journal.notes.store import read_notes
from journal.repo.workspace import WithAbsent
from journal.text.plain import some

_LOOKS = {"stale": "yellow", "retracted": "dim"}


def _add(parser: ArgumentParser) -> Runner:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="one fact")
    repeated(parser, "--file", "a file that it rests on: a change there makes it stale", "PATH")
    writes(parser)

    def run(call: Call) -> None:
        files = [call.workspace.relative(file, call.args.folder) for file in call.args.file]
        write_and_report(
            call, lambda workspace: notes.plan_note(workspace, " ".join(call.args.text), files)
        )

    return run


def _id(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the note's id, or a part of its text")
    writes(parser)


def _confirm(parser: ArgumentParser) -> Runner:
    _id(parser)
    return lambda call: write_anywhere(call, lambda ws: notes.plan_confirmation(ws, call.args.id))


def _correct(parser: ArgumentParser) -> Runner:
    _id(parser)
    parser.add_argument("text", nargs="+", metavar="TEXT", help="the fact as it is now")
    return lambda call: write_anywhere(
        call, lambda ws: notes.plan_correction(ws, call.args.id, " ".join(call.args.text))
    )


def _retract(parser: ArgumentParser) -> Runner:
    _id(parser)
    return lambda call: write_anywhere(call, lambda ws: notes.plan_retraction(ws, call.args.id))


def _note_line(note: Note) -> str:
    changed = f"  ({some(note.changed)} changed)" if note.changed else ""
    where = f"  {note.where}" if note.where else ""
    line = f"{note.id}  {note.evidence.label:<11}  {note.description}{changed}{where}"
    return styled(line, _LOOKS.get(note.evidence, ""))


def _list(parser: ArgumentParser) -> Runner:
    reports(parser)

    def run(call: Call) -> None:
        listing = read_notes(WithAbsent(call.workspace))
        for problem in listing.warnings:
            complain(problem)
        keys = "id description text files changed confirmed evidence file where"
        data = {"notes": [picked(n, keys) for n in listing.records], "warnings": listing.warnings}
        rows = list(map(_note_line, listing.records))
        call.answer(data, rows or ['No note yet. `journal note add "FACT" --file PATH` adds one.'])

    return run


def note_command(parser: ArgumentParser) -> Runner:
    return actions(
        parser,
        ("add", "keep one fact", _add),
        ("confirm", "say that a note still holds", _confirm),
        ("correct", "give a note new words", _correct),
        ("retract", "withdraw a note; it stays in history and leaves the brief", _retract),
        ("list", "list every note, the stale ones first", _list),
    )
