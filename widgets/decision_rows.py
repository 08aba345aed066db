"""The decisions, the newest first."""

from journal.decisions.model import Decision, DecisionLog
from journal.status.model import Status
from journal.status.outline import Section
from journal.text.moments import short_day
from widgets.progress_rows import warning_rows
from widgets.rows import Row, View, text_row
from widgets.text_rows import inline, unstressed
from widgets.tones import Spans

_MOST_EXPLAINED = 40


def newest_first(log: DecisionLog) -> tuple[Decision, ...]:
    """By the files' order, unless they are several, or every decision has a date."""
    ordered = log.decisions if log.newest_first else log.decisions[::-1]
    if all(each.date for each in ordered) or len({each.file for each in ordered}) > 1:
        return tuple(sorted(ordered, key=lambda decision: decision.day or "", reverse=True))
    return ordered


def detail_spans(decision: Decision) -> list[Spans]:
    """Under its author's own labels, since one of ours could turn the sense round.

    Only one that is not in a file yet gets the labels of our form.
    """
    said = (
        decision.said
        if decision.said or decision.file
        else (
            *(("Why", text) for text in [decision.why] if text),
            *(("Rule", text) for text in decision.constraints),
            *(("Rejected", text) for text in decision.rejected),
        )
    )
    labelled = [((label and f"{label}: ", "accent"), *inline(text, "dim")) for label, text in said]
    return [inline(decision.choice), *labelled] if decision.choice else labelled


def detail_rows(decision: Decision, most_lines: int = 0) -> list[Row]:
    return [
        Row(spans, (("      ", ""),), most_lines=most_lines) for spans in detail_spans(decision)
    ]


def _row(decision: Decision, view: View) -> Row:
    mark = "• " if decision.in_force else "? " if decision.status == "proposed" else "⊘ "
    day = f" {short_day(decision.day, view.current.date())}" if decision.day else ""
    return Row(
        unstressed(decision.title, "" if decision.in_force else "dim"),
        ((mark, "code" if decision.in_force else "dim"),),
        ((day if view.width > 30 else "", "faint"),),
        (decision.file, decision.id, decision.title, decision.status),
        decision,
        4,
        folds=True,
    )


def decision_rows(status: Status, view: View) -> list[Row]:
    """A title is often only a topic, so the choice or the reason follows it."""
    source, decisions = status.decisions_source, newest_first(status.decisions)
    rows = []
    for number, decision in enumerate(decisions):
        rows.append(_row(decision, view))
        reason = decision.choice or decision.why
        if reason and decision.in_force and number < _MOST_EXPLAINED:
            rows.append(
                Row(
                    unstressed(reason, "dim"),
                    (("  ", ""),),
                    most_lines=2 if view.height > 16 else 1,
                    folds=True,
                )
            )
    if not rows:
        rows = [
            text_row(source.error, "bad")
            if source.error
            else text_row("Press d to record one.", "dim")
        ]
        if source.text.strip():
            whole = Section(source.file, "", 0, 1, 0)
            rows.append(Row(((source.file, "heading"),), key=source.file, target=whole))
    return rows + warning_rows(status.decision_doubts(), view.opened, "decisions")
