"""`explain`."""

from argparse import ArgumentParser
from collections.abc import Iterator

from journal.cli.call import Call, Runner, reports, styled
from journal.cli.shapes import decision_json, progress_json
from journal.model.decision import DecisionLog
from journal.model.progress import ROLES, Progress
from journal.usecases.explain import explain


def _progress_lines(progress: Progress) -> Iterator[str]:
    if progress.parts:
        yield from ("", styled("Outline", "bold"))
    for part in progress.parts:
        yield styled(f"{part.line:>5}  {part.title}  → {part.reading}", "dim")
    for role in ROLES:
        if items := progress.items(role):
            doubt = " (candidates)" if role == "next" and not progress.next_is_clear else ""
            yield from ("", styled(role.capitalize() + doubt, "bold"))
            yield from (f"{item.line:>5}  {item.text}" for item in items)


def _decision_lines(log: DecisionLog) -> Iterator[str]:
    for decision in log.decisions:
        facts = ", ".join(filter(None, (decision.id, decision.date, decision.status)))
        yield from ("", styled(f"{decision.line:>5}  {decision.title}  ({facts})", "bold"))
        yield from (f"       why: {text}" for text in [decision.why] if text)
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
            data, rows = progress_json(reading), _progress_lines(reading)
        else:
            decisions = list(map(decision_json, reading.decisions))
            data = {"decisions": decisions, "warnings": reading.warnings, "shape": reading.shape}
            rows = _decision_lines(reading)
        warnings = [styled(f"Warning: {text}", "yellow") for text in reading.warnings]
        head = f"{call.args.file}, read as {kind} ({reading.shape})"
        call.answer({"kind": kind, **data}, [head, *warnings, *rows])

    return run
