"""`init`, `undo`, `doctor`, `trust` and `explain`."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from functools import partial

from journal.checks.store import approve_checks
from journal.cli.call import Call, Runner, reports, styled, writes
from journal.cli.json_output import decision_json, picked, progress_json
from journal.cli.writes import report_plan
from journal.decisions.model import DecisionLog
from journal.progress.model import ROLES, Progress
from journal.repo.model import Check
from journal.repo.writing import undo, write
from journal.upkeep.doctor import examine
from journal.upkeep.explain import explain
from journal.upkeep.init import plan_init, trust_path

# For each level of the doctor's: its key in JSON, its mark and its colour.
_LEVELS = {
    "ok": ("ok", "✓", "green"),
    "warning": ("warnings", "!", "yellow"),
    "error": ("errors", "✗", "red"),
}


def _typed_check(text: str) -> Check:
    name, _, command = (part.strip() for part in text.partition("="))
    if not name or not command:
        raise ArgumentTypeError(f'{text!r} is not NAME=COMMAND, as in tests="pytest -q"')
    return Check(name, command)


def init_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "Files that you already have stay as they are."
    parser.add_argument(
        "--check",
        action="append",
        default=[],
        type=_typed_check,
        metavar="NAME=COMMAND",
        help="add a check, and approve its command; repeatable",
    )
    parser.add_argument("--private", action="store_true", help="keep the whole journal out of git")
    writes(parser)

    def run(call: Call) -> None:
        typed, private = call.args.check, call.args.private
        plan = write(
            call.workspace, lambda ws: plan_init(ws, typed, private=private), dry_run=call.dry_run
        )
        if not call.dry_run:
            approve_checks(call.workspace, typed)
        report_plan(call, plan)

    return run


def undo_command(parser: ArgumentParser) -> Runner:
    parser.epilog = (
        "Repeat it to go further back. It leaves other people's and agents' writes, later edits "
        "and commits alone, and keeps what it removes in .journal/local/undone."
    )
    writes(parser)
    return lambda call: report_plan(call, undo(call.workspace, dry_run=call.dry_run))


def doctor_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "Exit 1 on an error; a warning alone gives 0."
    reports(parser)

    def run(call: Call) -> int:
        messages: dict[str, list[str]] = {"errors": [], "warnings": [], "ok": []}
        rows = []
        for level, message in examine(call.workspace):
            key, mark, style = _LEVELS[level]
            messages[key].append(message)
            rows.append(styled(f"{mark} {level:<8}{message}", style))
        call.answer(messages, rows)
        return 1 if messages["errors"] else 0

    return run


def trust_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "The approval is for this clone, and is kept in your own state folder."
    parser.add_argument("file", metavar="FILE", help="the link or path, from the repository's root")
    writes(parser)

    def run(call: Call) -> None:
        path = trust_path(call.workspace, call.args.file, dry_run=call.dry_run)
        verb = "Would approve" if call.dry_run else "Approved"
        call.answer({"path": path, "dry_run": call.dry_run}, [f"{verb} reading and writing {path}"])

    return run


def _progress_lines(progress: Progress) -> Iterator[str]:
    if progress.parts:
        yield from ("", styled("Outline", "bold"))
    for part in progress.parts:
        yield styled(f"{part.line:>5}  {part.title}  → {part.reading}", "dim")
    if progress.ranking:
        yield from ("", styled("Candidates for the next step", "bold"))
    yield from (
        f"{line:>5}  {points} points: {reasons}" for line, points, reasons in progress.ranking
    )
    for role in ROLES:
        if items := progress.items(role):
            doubt = " (candidates)" if role == "next" and not progress.next_is_clear else ""
            yield from ("", styled(role.capitalize() + doubt, "bold"))
            yield from (f"{item.line:>5}  {item.text}" for item in items)


def _decision_lines(log: DecisionLog) -> Iterator[str]:
    for decision in log.decisions:
        facts = ", ".join(filter(None, (decision.id, decision.date, decision.status)))
        yield from ("", styled(f"{decision.line:>5}  {decision.title}  ({facts})", "bold"))
        if decision.why:
            yield f"       why: {decision.why}"
        yield from (f"       rejected: {text}" for text in decision.rejected)
        yield from (f"       constraint: {text}" for text in decision.constraints)


def explain_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "It needs no repository. [headings] in config.toml teaches it other wordings."
    parser.add_argument("file", metavar="FILE", help="any progress, decision or handoff file")
    kinds = ("progress", "decisions", "handoff")
    parser.add_argument("--as", dest="kind", choices=kinds, help="default: told from its name")
    reports(parser)

    def run(call: Call) -> None:
        kind, reading = explain(call.workspace, call.path(call.args.file), call.args.kind or "")
        if isinstance(reading, Progress):
            data = progress_json(reading, partial(picked, keys="text line"))
            rows = _progress_lines(reading)
        else:
            decisions = list(map(decision_json, reading.decisions))
            data = {"decisions": decisions, "warnings": reading.warnings, "shape": reading.shape}
            rows = _decision_lines(reading)
        warnings = [styled(f"Warning: {text}", "yellow") for text in reading.warnings]
        head = f"{call.args.file}, read as {kind} ({reading.shape})"
        call.answer({"kind": kind, **data}, [head, *warnings, *rows])

    return run
