"""The work pane: the current step's notes, and what git, the checks and the agents are doing."""

from typing import NamedTuple

from journal.checks.failures.model import Failure
from journal.handoffs.model import Handoff
from journal.sessions.model import PERSON
from journal.status.model import Status
from journal.text.moments import age
from journal.work.model import WORK_FIELDS, WorkState
from widgets.activity_rows import agent_rows, change_rows, lately_rows, words_rows
from widgets.check_rows import check_rows
from widgets.progress_rows import task_row
from widgets.rows import BLANK, Fold, Row, View, first_few, folded, section, text_row, trimmed
from widgets.text_rows import inline

MAIN_FIELDS = ("next", "hypothesis", "ruled_out")
_LABELS = {
    "next": "next action",
    "hypothesis": "hunch",
    "first_action": "start with",
    "prove_with": "proof",
}
_MOST_LISTED = 3
_FEWEST_CHANGES = 8
_WIDTH_FOR_COLUMNS = 50


class WorkLine(NamedTuple):
    work: WorkState
    field: str
    texts: tuple[str, ...]


def field_label(key: str) -> str:
    return _LABELS.get(key, WORK_FIELDS[key].label)


def field_rows(work: WorkState, key: str, width: int = 80) -> list[Row]:
    """In a narrow pane, the text wraps under its label."""
    texts, is_paths = WORK_FIELDS[key].items(work), WORK_FIELDS[key].holds_paths
    prefix, label = f"  {field_label(key):<13}", ""
    if width < _WIDTH_FOR_COLUMNS:
        prefix, label = "  ", f"{field_label(key)}: "
    rows = []
    for group in [texts] if is_paths and texts else [(text,) for text in texts]:
        spans = ((", ".join(group), "code"),) if is_paths else inline(group[0])
        note = WorkLine(work, key, group)
        rows.append(
            Row(
                ((label, "dim"), *spans),
                ((prefix, "dim"),),
                (),
                (key, group),
                note,
                4,
                key != "next",
            )
        )
    return rows


def note_rows(work: WorkState, view: View) -> list[Row]:
    """The other notes are in the reader, and one key away here."""
    rows = [row for key in MAIN_FIELDS for row in field_rows(work, key, view.width)]
    others = [key for key in WORK_FIELDS if key not in MAIN_FIELDS]
    rest = [row for key in others for row in field_rows(work, key, view.width)]
    if rest[1:]:
        title = ((f"{len(rest)} more notes", "dim"),)
        return rows + folded(Fold(work.file, "notes"), title, lambda: rest, view.opened)
    return rows + rest


def problem_rows(status: Status) -> list[Row]:
    return [
        Row(((each.message, "bad"),), (("⚠ ", "bad"),), (), each.message, each, 4, folds=True)
        for each in status.problems
    ]


def finding_rows(status: Status) -> list[Row]:
    return [
        Row(((each.text, ""),), (mark,), (), ("finding", each.id), each, 3, folds=True)
        for each in status.findings()
        for mark in [("» ", "accent") if each.is_news else ("⚠ ", "warn")]
    ]


def _failure_row(failure: Failure) -> Row:
    times = f" ×{len(failure.seen)}" if len(failure.seen) > 1 else ""
    spans = ((failure.headline, ""), (times, "bad"), (f"  {failure.unsaid_place}", "code"))
    return Row(spans, (("✗ ", "bad"),), (), ("failure", failure.id, times), failure, 4, folds=True)


def _handoff_row(handoff: Handoff) -> Row:
    elsewhere = handoff.other_branch and f" (on {handoff.other_branch})"
    spans = ((handoff.topic, "bold"), (f"  {handoff.description}{elsewhere}", "dim"))
    return Row(spans, (("⇢ ", "accent"),), (), ("handoff", handoff.file), handoff, 4, folds=True)


def _left_row(status: Status, work: WorkState) -> Row:
    on_it = (each.session.actor for each in status.open_sessions if each.session.task_id == work.id)
    is_here = work.branch in ("", status.git and status.git.branch)
    return task_row(work, next(on_it, "paused" if is_here else f"on {work.branch}"))


def _last_session_rows(status: Status, view: View) -> list[Row]:
    last = status.last_conversation or status.last_session
    if status.last_session_problem or last is None:
        return []
    origin = f"{last.actor}, {age(last.ended, view.current)}"
    if last.branch not in ("", status.git and status.git.branch):
        origin += f", on {last.branch}"
    summary = Row(inline(last.summary), (), (), ("last", last.id), last, 3, folds=True)
    return section("Last session", [summary, *words_rows(status.words_of(last.id))], origin)


def earlier_rows(status: Status, view: View) -> list[Row]:
    """What is still open from before, and what happened lately."""

    def listed(heading: str, rows: list[Row]) -> list[Row]:
        return section(heading, first_few(rows, _MOST_LISTED, Fold("", heading), view.opened))

    # A check's own row tells of its failure.
    commands = {check.command for check in status.checks if check.result != "not run"}
    failures = [each for each in status.failures if each.is_open and each.command not in commands]
    return [
        *listed("Failed commands", list(map(_failure_row, failures))),
        *listed("Handoffs", [_handoff_row(each) for each in status.handoffs if each.actionable]),
        *listed("Also under way", [_left_row(status, work) for work in status.tasks.waiting()]),
        *_last_session_rows(status, view),
        *section("Lately", lately_rows(status, view.current)),
    ]


def work_rows(status: Status, view: View) -> list[Row]:
    if work := status.tasks.active:
        notes = note_rows(work, view) or [text_row("Press w to note the next action.", "faint", 2)]
        now = [task_row(work), *notes]
    else:
        is_in = any(live.session.key == PERSON for live in status.open_sessions)
        now = [
            text_row("Press t on a step to work on it." if is_in else "Press i to clock in.", "dim")
        ]
    groups = [
        problem_rows(status),
        now,
        agent_rows(status, view),
        check_rows(status, view),
        change_rows(status.changes, max(_FEWEST_CHANGES, view.height - len(now)), view.opened),
        finding_rows(status),
    ]
    rows = [row for group in groups if group for row in (*group, BLANK)]
    if len(rows) > view.height + 1:  # What is live must be in view.
        rows = [*(row for row in rows if row is not BLANK), BLANK]
    return trimmed([*rows, *earlier_rows(status, view)])
