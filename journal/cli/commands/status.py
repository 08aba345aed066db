"""`status`, `next` and `brief`."""

from argparse import ArgumentParser
from collections.abc import Iterator

from journal.cli.call import Call, Runner, positive, reports, show_error, styled
from journal.cli.json_output import item_json, picked, status_json
from journal.progress.model import HOW_TO_SETTLE, Item, Role, StepSource, source_age
from journal.status.brief.facts import (
    check_words,
    decisions_for,
    item_words,
    next_step,
    place,
    topic_of,
)
from journal.status.model import Status
from journal.status.steps import NextStep, first_step, is_unreadable, why_no_step
from journal.status.store import read_brief, read_status
from journal.text.moments import age, clock, now, written_ago
from journal.text.plain import clip, without_emphasis
from journal.work.model import WORK_FIELDS, WorkState

_MOST_ITEMS = 20
_LISTS: dict[Role, str] = {
    "next": "Next",
    "doing": "In progress",
    "blockers": "Known issues",
    "state": "State",
}
_MOST_DECISIONS = 10
_LONGEST_CANDIDATE = 120


def work_lines(work: WorkState) -> Iterator[str]:
    for field in WORK_FIELDS.values():
        yield from (f"  {field.label:<13}{text}" for text in field.items(work))


def _section(heading: str, rows: list[str], style: str = "") -> Iterator[str]:
    if rows:
        yield from ("", styled(heading, "bold"), *(styled(row, style) for row in rows))


def _item_line(item: Item, file: str) -> str:
    evidence = item.looks_done and f"looks done: {item.looks_done}"
    when = written_ago(item.written, now())
    remarks = "; ".join(filter(None, (item.file if item.file != file else "", when, evidence)))
    line = f"  {item.line:>4}  {item_words(item) if item.name != item.title else item.title}"
    return f"{line}  ({remarks})" if remarks else line


def _source_lines(source: StepSource, *, is_stale: bool) -> Iterator[str]:
    roles = sorted(_LISTS, key=lambda role: role != "doing" or not source.progress.started_first)
    for role in roles:
        items = source.progress.items(role)
        rows = [_item_line(item, source.file) for item in items[:_MOST_ITEMS]]
        if items[_MOST_ITEMS:]:
            rows.append(f"  and {len(items) - _MOST_ITEMS} more, which --json lists")
        stale = "stale" if role == "state" and is_stale else ""
        origin = (source.file, source_age(source, now()), stale)
        yield from _section(f"{_LISTS[role]} ({', '.join(filter(None, origin))})", rows)


def _status_lines(status: Status) -> Iterator[str]:
    yield styled(place(status), "bold")
    for live in status.open_sessions:
        opened = live.session
        state, about = live.state or "clocked in", opened.task or live.asked
        yield f"● {opened.actor} is {state}, {clock(live.seconds)}  {about}  ({opened.id})"
    for live in status.worktree_sessions:
        opened = live.session
        where = f"worktree {live.worktree} ({opened.branch or 'detached'})"
        state, about = live.state or "clocked in", opened.task or live.asked
        yield f"○ {opened.actor} is {state} at {where}, {clock(live.seconds)}  {about}"
    if last := status.last_conversation or status.last_session:
        origin = f"{last.actor}, {age(last.ended, now())}"
        label = "An earlier session" if status.last_session_problem else "Last session"
        yield f"{label} ({origin}): {last.summary}"
    step = first_step(status)
    if not step:
        advice = "" if status.sources else ' `journal add next "TEXT"` starts one.'
        yield next_step(status, None, now()) + advice
    for source in status.live_sources:
        yield from _source_lines(source, is_stale=status.state_is_stale)
    old = [
        f"  {each.file}  {source_age(each, now())}" for each in status.sources if not each.is_live
    ]
    yield from _section("Old or finished", old)
    if work := status.tasks.active:
        yield from ("", styled(f"Current step: {work.task}", "bold"), *work_lines(work))
    decisions = [decision for decision, _ in decisions_for(status, topic_of(status, step))]
    rows = [f"  {each.id}  {each.title}" for each in decisions[:_MOST_DECISIONS]]
    if len(decisions) > _MOST_DECISIONS:
        rows.append(f"  and {len(decisions) - _MOST_DECISIONS} more, which --json lists")
    yield from _section("Decisions in force", rows)
    yield from _section("Not in this working tree", [f"  {each.text}" for each in status.elsewhere])
    yield from _section("Checks", [f"  {check_words(check, now())}" for check in status.checks])
    drift = [f"  {finding.evidence.label}  {finding.text}" for finding in status.drift]
    yield from _section("Drift", drift, "yellow")
    yield from _section("Warnings", [f"  {text}" for text in status.warnings()], "yellow")


def guess_lines(step: NextStep) -> Iterator[str]:
    yield f"This is a guess: {step.doubt}. The candidates:"
    for each in step.candidates:
        yield f"  {each.file}:{each.line}  {clip(without_emphasis(each.title), _LONGEST_CANDIDATE)}"
    yield HOW_TO_SETTLE


def print_status(call: Call) -> int:
    status = read_status(call.workspace, call.caller)
    call.answer(status_json(status), _status_lines(status))
    errors = [*(each.source.error for each in status.sources), status.decisions_source.error]
    for error in filter(None, errors):
        show_error(error)
    return int(any(errors))


def status_command(parser: ArgumentParser) -> Runner:
    reports(parser)
    return print_status


def next_command(parser: ArgumentParser) -> Runner:
    parser.epilog = (
        "It gives the step that you took up or typed; else the first open step; else the first "
        "step of the newest open handoff. Exit 1 if there is none."
    )
    reports(parser)

    def run(call: Call) -> int:
        status = read_status(call.workspace, call.caller)
        step = first_step(status)
        errors = (source.source.error for source in status.sources)
        # A sure step answers the doubt about the lists, and a guess's own lines tell of it.
        is_told = step and not (step.doubt and call.json)
        doubts = status.other_doubts() if is_told else status.step_doubts()
        for warning in (*filter(None, errors), *doubts):
            show_error(warning)
        if step is None:
            nothing = dict.fromkeys(("text", "line", "written"))
            reason = why_no_step(status)
            clear = {"next_is_clear": reason == "finished", "reason": reason, "candidates": ()}
            call.answer({**nothing, "file": status.lead.file, **clear}, [])
            if not call.json and not is_unreadable(status):
                show_error(next_step(status, None, now()))
            return 1
        if step.doubt and not call.json:
            show_error("\n".join(guess_lines(step)))
        facts = {
            "line": step.item.line or 1,  # A typed task is the whole of its record.
            "next_is_clear": not step.doubt,
            "candidates": [picked(each, "text file line parent") for each in step.candidates],
        }
        call.answer(
            item_json(step.item) | facts, [step.item.title if step.item.is_part else step.item.text]
        )
        return 0

    return run


def brief_command(parser: ArgumentParser) -> Runner:
    parser.add_argument("--budget", type=positive, default=0, metavar="CHARS", help="default 2000")
    parser.add_argument("--task", default="", metavar="TEXT", help="rank by relevance to this")
    reports(parser)

    def run(call: Call) -> None:
        brief = read_brief(
            call.workspace, budget=call.args.budget, task=call.args.task, caller=call.caller
        )
        call.answer({"text": brief.text, "omitted": brief.omitted}, [brief.text])

    return run
