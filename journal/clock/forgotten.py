"""Clocking in or out at a time that has passed, for someone who forgot."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from journal.clock.clock_in import plan_clock_in, session_to_continue
from journal.clock.shell_changes import changed_at
from journal.errors import JournalError, UsageError
from journal.repo.git import reflog
from journal.repo.git.commits import commit_before
from journal.repo.plan import Plan
from journal.repo.workspace import Preview, Workspace
from journal.sessions.actions import saving_session
from journal.sessions.finished import sessions_after
from journal.sessions.model import Caller, LiveSession
from journal.text.moments import at_epoch, epoch, new_id, now, stamp

EXAMPLES = "09:15, yesterday 18:00 or 40m"
_AGO = r"(?:(\d{1,3}) ?h ?)?(?:(\d{1,4}) ?m(?:in)?)?"
_CLOCK = r"(?:(today|yesterday|\d{4}-\d\d-\d\d)[ t]+)?(\d{1,2}):(\d\d)"
_DAYS_AGO = {"today": 0, "yesterday": 1}


def _moment_in(words: str) -> datetime | None:
    current = now()
    if words and (ago := re.fullmatch(_AGO, words)):
        return current - timedelta(hours=int(ago[1] or 0), minutes=int(ago[2] or 0))
    if clock := re.fullmatch(_CLOCK, words):
        with suppress(ValueError, OverflowError, OSError):
            day = clock[1] or "today"
            if day in _DAYS_AGO:
                day = str(current.date() - timedelta(days=_DAYS_AGO[day]))
            hour = time(int(clock[2]), int(clock[3]))
            return datetime.combine(date.fromisoformat(day), hour).astimezone()
    return None


def past_moment(text: str) -> datetime:
    """Read a time of day, with or without its day, or how long ago something was."""
    moment = _moment_in(text.strip().lower())
    if moment is None or moment.timestamp() <= 0:
        raise UsageError(f"{text!r} is not a time such as {EXAMPLES}.")
    if moment > now():
        raise UsageError(f"{text} is still to come. For a day ago, say: yesterday {moment:%H:%M}")
    return moment


def _in_words(at: str) -> str:
    return f"{at_epoch(epoch(at)):%Y-%m-%d %H:%M}"


def refuse_end(live: LiveSession | None, at: datetime) -> None:
    """Refuse an end that lies before the session's start."""
    if live and at.timestamp() < epoch(live.session.started):
        started = _in_words(live.session.started)
        raise JournalError(f"The session began later than that, at {started}. Nothing was written.")


def plan_clock_in_at(workspace: Workspace, caller: Caller, task: str, at: datetime) -> Plan:
    """Clock in as of then, or move the open session's start. The work since becomes its own."""
    plan = plan_clock_in(workspace, caller, task)
    live = session_to_continue(Preview(workspace, plan), caller)
    assert live
    opened, moment = live.session, at.timestamp()
    for earlier in sessions_after(workspace, new_id(at, "~")):
        if earlier.actor == opened.actor and earlier.seconds is not None:
            ended = _in_words(earlier.ended)
            raise JournalError(f"You were clocked in until {ended}. Nothing was written.")
    mark, head = reflog.standing_at(workspace.git, moment)
    unchanged = (pair for pair in opened.uncommitted if changed_at(workspace, pair[0]) < moment)
    first = [each for each in opened.given[:1] if each[1] == "took up"]
    moved = opened._replace(
        id=new_id(at, opened.id.rpartition("-")[2]),
        started=stamp(at),
        head=head or commit_before(workspace.git, moment),
        reflog_mark=mark,
        uncommitted=tuple(unchanged),
        given=(*((moment, how, text) for _, how, text in first), *opened.given[len(first) :]),
    )
    saving = saving_session(workspace, moved)
    changes = (*(change for change in plan.changes if change.file != saving.file), saving)
    label = f"Clocked in as of {at:%a %H:%M}" + (f": {opened.task}" if opened.task else "")
    return plan._replace(label=label, changes=changes)
