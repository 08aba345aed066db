"""`sources`, and its corrections."""

from argparse import ArgumentParser
from collections.abc import Callable

from journal.cli.call import Call, Runner, actions, reports, show_error, styled, writes
from journal.cli.json_output import picked
from journal.cli.writes import write_and_report
from journal.progress import corrections
from journal.progress.corrections import plan_next_list, plan_settle, step_to_settle
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.sessions.caller import THE_PERSON
from journal.status.files import read_files
from journal.status.source_list import SourceSummary, list_sources
from journal.status.steps import planned_step
from journal.status.store import read_status
from journal.text.matching import matches, only, required


def _row(source: SourceSummary) -> str:
    facts = (
        source.convention,
        " and ".join(source.holds),
        source.age,
        "" if source.editable else "read only",
    )
    line = f"{'▸' if source.leads else ' '} {source.file}  ({', '.join(filter(None, facts))})"
    return styled(line, "bold" if source.leads else "" if source.live else "dim")


def _list(call: Call) -> None:
    listing = list_sources(call.workspace)
    for warning in listing.warnings:
        show_error(warning)
    keys = "file convention holds live editable changed commits_behind"
    data = {
        "sources": [picked(each, keys) for each in listing.records],
        "warnings": listing.warnings,
    }
    call.answer(
        data, list(map(_row, listing.records)) or ["No plan, progress file or decision was found."]
    )


def _hiding(workspace: Workspace, words: str) -> Plan:
    warnings = matches(words, read_files(workspace).doubts(), lambda text: [text])
    return corrections.plan_hiding(workspace, only(words, warnings, "warning", str))


def _settling(workspace: Workspace, words: str) -> Plan:
    step = planned_step(read_status(workspace, THE_PERSON))
    return plan_settle(workspace, step_to_settle(workspace, words, step.candidates if step else ()))


def _correction(
    plan: Callable[[Workspace, str], Plan], metavar: str, about: str
) -> Callable[[ArgumentParser], Runner]:
    def define(parser: ArgumentParser) -> Runner:
        parser.add_argument("subject", metavar=metavar, help=about)
        writes(parser)

        def run(call: Call) -> None:
            subject = required(call.args.subject, metavar.lower())
            if metavar == "FILE":
                subject = call.workspace.relative(subject, call.args.folder)
            write_and_report(call, lambda workspace: plan(workspace, subject))

        return run

    return define


_CORRECTIONS = (
    ("settle", "say which step is next", _settling, "TEXT", "a part of the step, or its FILE:LINE"),
    ("use", "let this file lead", corrections.plan_use, "FILE", "any file, whatever its name"),
    ("ignore", "stop reading a file", corrections.plan_ignore, "FILE", "a file, folder or glob"),
    (
        "next-list",
        "say which list holds the next steps, and takes new ones",
        plan_next_list,
        "TITLE",
        'a part of its title, or "journal\'s section"',
    ),
    ("no-step", "say that an item is no step", corrections.plan_no_step, "TEXT", "a part of it"),
    ("hide", "hide a warning about a file", _hiding, "TEXT", "a part of the warning"),
)


def sources_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "The leading source comes first. Corrections go to .journal/config.toml."
    reports(parser)
    rows = (
        (name, summary, _correction(plan, what, about))
        for name, summary, plan, what, about in _CORRECTIONS
    )
    return actions(parser, *rows, otherwise=_list)
