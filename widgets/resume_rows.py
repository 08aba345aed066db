"""The card on which a clock-in opens: where the work was left, and what has happened since."""

from collections.abc import Sequence
from datetime import datetime

from journal.sessions.model import PERSON
from journal.status.model import Status
from journal.text.lines import split_lines
from journal.text.moments import age, epoch
from journal.text.plain import counted
from widgets.activity_rows import state_spans
from widgets.check_rows import check_spans
from widgets.progress_rows import Thread
from widgets.rows import BLANK, Row, section, text_row, trimmed
from widgets.text_rows import inline, markdown_rows, unstressed
from widgets.tones import Spans

_MOST_FACTS = 3
_MOST_ENTRY_LINES = 8


def _facts(label: str, values: Sequence[Spans], most_lines: int = 3) -> list[Row]:
    return [
        Row(spans, ((f"{'' if number else label:<14}", "dim"),), most_lines=most_lines)
        for number, spans in enumerate(values[:_MOST_FACTS])
    ]


def _since(status: Status, current: datetime) -> list[Spans]:
    left = epoch(status.last_session.ended) if status.last_session else 0
    commits = [each for each in status.recent if each.is_work and each.at > left]
    since: list[Spans] = []
    if commits:
        count = f"{counted(len(commits), 'commit')}, the last: " if left and commits[1:] else ""
        since.append(((count, ""), (f"{commits[0].short} ", "code"), (commits[0].subject, "")))
    if told := status.last_conversation:
        since.append(((f"{told.actor}: ", "code"), *inline(told.summary)))
    agents = (live for live in status.open_sessions if live.session.key != PERSON)
    return [*since, *(state_spans(live, current) for live in agents)]


def _newest_entry_rows(status: Status) -> list[Row]:
    """Before the first clock-out, a log's own entry says where the work was left."""
    log = next((each for each in status.live_sources if each.progress.entries), None)
    if log is None or status.last_session:
        return []
    entry = log.progress.entries[0]
    lines = split_lines(log.source.text)[entry.line - 1 : entry.end_line]
    text = "\n".join([line for line in lines if line.strip()][:_MOST_ENTRY_LINES])
    rows = [row._replace(most_lines=2) for row in markdown_rows(text)]
    return section(f"The newest entry of {log.file}", rows)


def resume_rows(status: Status, thread: Thread, current: datetime, running: str) -> list[Row]:
    work, last = status.tasks.active, status.last_session
    if work:
        rows = [Row(inline(work.task, "bold"), (("◐ ", "warn"),), most_lines=4), BLANK]
        rows += _facts("Next action", [inline(text) for text in [work.next] if text])
        rows += _facts("Hunch", [inline(text) for text in [work.hypothesis] if text])
        rows += _facts("Ruled out", [inline(text) for text in reversed(work.ruled_out)])
    elif step := thread.step:
        mark = ("? ", "warn bold") if thread.doubt else ("☐ ", "accent")
        rows = [Row(inline(step.title, "bold"), (mark,), most_lines=4)]
        rows += [text_row(f"A guess: {thread.doubt}", "dim", 2)] if thread.doubt else []
    else:
        rows = [
            text_row(
                f"{'All done' if thread.is_finished else 'No step found'}. Press t to type a step.",
                "dim",
            )
        ]
    rows = [*trimmed(rows), BLANK]
    if last:
        left = (f"  {last.actor}, {age(last.ended, current)}", "faint")
        rows += _facts("Last time", [(*inline(last.summary), left)])
    rows += _facts("Since then" if last else "Latest", _since(status, current))
    rows += _facts("Checks", [check_spans(check, running) for check in status.checks])
    rows += _facts("Known issues", [unstressed(item.text) for item in status.current_issues()], 1)
    warnings = [finding.text for finding in status.findings() if not finding.is_news]
    rows += _facts("Warnings", [((text, "warn"),) for text in warnings], 2)
    return trimmed([*trimmed(rows), BLANK, *_newest_entry_rows(status)])
