"""The side pane: one list, with the most urgent first."""

from journal.status.model import Status
from widgets.activity_rows import agent_rows, change_rows
from widgets.check_rows import check_rows
from widgets.decision_rows import decision_rows
from widgets.progress_rows import (
    Thread,
    absence_rows,
    item_row,
    next_heading,
    other_source_rows,
    outline_rows,
    progress_meter,
    step_rows,
    task_row,
    warning_rows,
)
from widgets.rows import BLANK, Fold, Row, View, folded, short_path, text_row, trimmed
from widgets.tones import Spans, width_of
from widgets.work_rows import earlier_rows, finding_rows, note_rows, problem_rows

DECISIONS, WARNINGS, LATELY = Fold("", "decisions"), Fold("", "findings"), Fold("", "lately")
_OUTLINE = Fold("", "outline")
_STEPS, _FEWEST_CHANGES = 3, 4


def _rule(title: str, remark: Spans, view: View) -> list[Row]:
    spans = ((f"{title} ", "heading"), *remark, (" " if width_of(remark) else "", ""))
    rule = Row((*spans, ("─" * (view.width - width_of(spans)), "ghost")), most_lines=1)
    return [BLANK, rule] if view.height > 20 else [rule]


def side_rows(status: Status, thread: Thread, view: View) -> list[Row]:
    work, lead = status.tasks.active, status.lead
    failing = status._replace(
        checks=tuple(c for c in status.checks if c.result == "failed" or c.name == view.running)
    )
    rows = [*problem_rows(status), *agent_rows(status, view), *check_rows(failing, view)]
    now = change_rows(status.changes, max(_FEWEST_CHANGES, view.height // 3), view.opened)
    if work:
        step = item_row(thread.step, status, thread) if thread.step else task_row(work)
        now = [step, *note_rows(work, view), *now]
    if now:
        rows += [*_rule("Now", (), view), *now]
    heading, remark = next_heading(thread)
    rows += _rule(heading, ((remark, "dim"),) if remark else progress_meter(lead.progress), view)
    steps = step_rows(status, thread, view, _STEPS, but=thread.step if work else None)
    rows += steps or ([text_row("No other step.", "dim")] if work else absence_rows(thread))
    if view.height > 20:
        rows.append(BLANK)
    findings = finding_rows(status) + warning_rows(status.other_doubts(), view.opened, "progress")
    plans = [*outline_rows(lead, status, view), *other_source_rows(status, thread, view)]
    decided = len(status.decisions.decisions)
    for fold, title, count, listed in (
        (WARNINGS, ("Warnings", "warn"), len(findings), findings),
        (_OUTLINE, (short_path(lead.file), ""), 0, plans if lead.source.exists else []),
        (DECISIONS, ("Decisions", ""), decided, decision_rows(status, view)),
        (LATELY, ("Lately", ""), 0, trimmed(earlier_rows(status, view))),
    ):
        if listed:
            spans = (title, (f"  {count or ''}", "dim"))
            rows += folded(fold, spans, listed.copy, view.opened)
    return rows[1:] if rows[0] is BLANK else rows
