"""What is happening now: the agents, the uncommitted changes, the commits and the commands."""

from collections.abc import Container, Iterator, Sequence
from datetime import datetime

from journal.repo.git.model import ChangedFile, RecentCommit
from journal.sessions.model import PERSON, Event, LiveSession
from journal.status.model import LastWords, Status
from journal.text.moments import at_epoch, clock, short_day, written_ago
from journal.text.plain import counted
from widgets.clock_out_rows import outcome_span
from widgets.rows import Fold, Row, View, first_few, heading_row, text_row
from widgets.tones import Spans

_MOST_CHANGES = 500
_MOST_LATELY, _FEWEST_COMMITS = 8, 3
_STATES = {
    "working": ("● ", "working", "good"),
    "waiting": ("◆ ", "waiting", "warn bold"),
    "stopped": ("■ ", "stopped", "dim"),
}


def words_rows(words: LastWords | None, text: str = "") -> list[Row]:
    """What an agent said or asked, and what speaks against it."""
    text = text or (words.text if words else "")
    rows = [Row(((f"“{text}”", "dim"),), (("  ", ""),), most_lines=3)] if text else []
    if words and words.contradiction:
        rows.append(text_row(f"but {words.contradiction.replace('`', '')}", "bad", 2))
    return rows


def _lasting(since: float, current: datetime) -> str:
    return written_ago(since, current).removesuffix(" ago").replace("just now", "")


def state_spans(live: LiveSession, current: datetime) -> Spans:
    """Such as "◆ claude in side · waiting 2 min"."""
    mark, state, tones = _STATES.get(live.state, ("● ", clock(live.seconds), "good"))
    if live.left_open:
        mark, state, tones = "◌ ", "left open", "dim"
    since = _lasting(live.state_since, current) if live.state else ""
    return (
        (mark, tones),
        (live.session.actor, "bold"),
        (f" in {live.worktree} · " if live.worktree else " · ", "dim"),
        (state, tones),
        (f" {since}".rstrip() + (live.interruption and f" ({live.interruption})"), "dim"),
    )


def agent_rows(status: Status, view: View) -> list[Row]:
    """Those who wait come first. The person's own session is in the bar."""
    others = [live for live in status.open_sessions if live.session.key != PERSON]
    every = (*others, *status.worktree_sessions, *status.waiting_elsewhere)
    rows = []
    for live in sorted(every, key=lambda live: live.state != "waiting"):
        mark, *spans = state_spans(live, view.current)
        rows.append(Row(tuple(spans), (mark,), (), ("session", live.session.id), live, 2))
        if about := live.asked or live.session.task:
            rows.append(text_row(about, "", 2)._replace(most_lines=2, folds=True))
        if live.state in ("waiting", "stopped"):
            rows += words_rows(status.words_of(live.session.id), live.last_message)
    return rows


def _counts(added: int, removed: int) -> Spans:
    return (f" +{added}" if added else "", "good"), (f" −{removed}" if removed else "", "bad")


def _change_row(change: ChangedFile) -> Row:
    """The name comes first, since a narrow pane cuts the end."""
    folder, _, name = change.path.rpartition("/")
    state = (
        change.state and f" {change.state}",
        "bad" if change.state == "conflict" else "dim",
    )
    return Row(
        ((name, ""), (folder and f"  {folder}", "faint")),
        (("  ", ""),),
        (state, *_counts(change.added, change.removed)),
        ("change", change.path),
        change,
        1,
    )


def change_rows(changes: Sequence[ChangedFile], most: int, opened: Container[Fold]) -> list[Row]:
    if not changes:
        return []
    heading = heading_row("Changes", counted(len(changes), "file"))._replace(
        suffix=_counts(sum(each.added for each in changes), sum(each.removed for each in changes))
    )
    rows = list(map(_change_row, changes[:_MOST_CHANGES]))
    if len(changes) > _MOST_CHANGES:
        rows.append(text_row("The rest are not listed.", "dim", 2))
    return [heading, *first_few(rows, most, Fold("", "changes"), opened)]


def _when(at: float, current: datetime) -> Spans:
    moment = at_epoch(at)
    day, today = moment.date(), current.date()
    return (
        (f"{f'{moment:%H:%M}' if day == today else short_day(day.isoformat(), today)} ", "dim"),
    )


def event_rows(sessions: Sequence[LiveSession], current: datetime) -> Iterator[tuple[float, Row]]:
    """The latest of each command and of each edit that a hook reported."""
    for live in sessions:
        who = "" if live.session.key == PERSON else f"{live.session.actor} "
        reported = (e for e in live.events[-10 * _MOST_LATELY :] if e.kind in ("edit", "command"))
        latest: dict[object, Event] = {(e.kind, e.text, e.exit_code): e for e in reported}
        for what, event in latest.items():
            deed = ("edited ", "dim") if event.kind == "edit" else outcome_span(event.exit_code)
            remark = (event.remark and f" ({event.remark})", "warn")
            spans = ((who, "code"), deed, (event.text, ""), remark)
            key = (event.at, live.session.id, what)
            yield event.at, Row(spans, _when(event.at, current), (), key, event, 1)


def _commit_row(commit: RecentCommit, current: datetime) -> Row:
    spans = (
        (f"{commit.short} ", "code"),
        (commit.subject.strip(), "" if commit.is_work else "dim"),
    )
    return Row(spans, _when(commit.at, current), (), ("commit", commit.short), commit, 1)


def lately_rows(status: Status, current: datetime) -> list[Row]:
    """The newest first. However busy an agent is, the latest commits stay in view."""
    events = sorted(event_rows(status.open_sessions, current), key=lambda pair: -pair[0])
    events = events[: _MOST_LATELY - _FEWEST_COMMITS]
    rows = []
    for commit in status.recent[: _MOST_LATELY - len(events)]:
        while events and events[0][0] > commit.at:
            rows.append(events.pop(0)[1])
        rows.append(_commit_row(commit, current))
    return rows + [row for _, row in events]
