"""Clocking in, now or at a time that has passed."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from journal.clock.observe import changed_at
from journal.errors import JournalError, UsageError
from journal.progress.model import has_ticked_step
from journal.progress.sources import progress_place, read_progress_file, read_sources
from journal.progress.tasks import task_for
from journal.repo.git import reflog
from journal.repo.git.commits import commit_before
from journal.repo.plan import Plan
from journal.repo.tree import read_tree
from journal.repo.workspace import Preview, Workspace
from journal.sessions.actions import forgetting_events, saving_baseline, saving_session
from journal.sessions.caller import pick_session, stand_in
from journal.sessions.finished import sessions_after
from journal.sessions.model import PERSON, Caller, LiveSession, OpenSession, session_key
from journal.sessions.open import read_open_sessions
from journal.text.matching import required
from journal.text.moments import at_epoch, epoch, new_id, now, stamp
from journal.work.actions import taking_up
from journal.work.store import tasks_of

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


def actor_name(workspace: Workspace, caller: Caller) -> str:
    return caller.agent or workspace.git.user[0] or PERSON


def session_to_continue(workspace: Workspace, caller: Caller) -> LiveSession | None:
    """Find the session that a clock-in goes on with. An unknown caller is taken for the person."""
    known = caller if caller.agent or caller.agent_session else caller._replace(is_person=True)
    return pick_session(read_open_sessions(workspace).records, known)


def plan_clock_in(
    workspace: Workspace, caller: Caller, task: str = "", *, hooked: bool = False
) -> Plan:
    """Plan a clock-in. Without a task, it writes nothing that git would show."""
    task = required(task, "task") if task.strip() else ""
    live = session_to_continue(workspace, caller)
    named = task_for(workspace, task) if task else None
    work = taking_up(workspace, live, named) if named else Plan("")
    if live:
        label = f"Already clocked in, on: {task}" if task else "Already clocked in"
        return Plan(label).plus(work)
    moment = now()
    tree = read_tree(workspace)
    active = named or tasks_of(workspace, None).active
    if active and not named and active.step and has_ticked_step(read_sources(workspace), active):
        active = None
    session = OpenSession(
        id=new_id(moment),
        key=session_key(caller if caller.agent_session else stand_in(caller)),
        actor=actor_name(workspace, caller),
        started=stamp(moment),
        task=active.task if active else "",
        task_id=active.id if active else "",
        branch=workspace.git.branch,
        head=tree.head,
        uncommitted=tree.uncommitted,
        reflog_mark=reflog.mark(workspace.git),
        hooked=hooked,
        progress_file=progress_place(workspace).file,
    )
    changes = (
        forgetting_events(workspace, session.key),
        saving_baseline(workspace, session.key, read_progress_file(workspace)[0].text),
        saving_session(workspace, session),
    )
    label = f"Clocked in: {session.task}" if session.task else "Clocked in"
    return Plan(label, changes).plus(work)


def plan_clock_in_at(workspace: Workspace, caller: Caller, task: str, at: datetime) -> Plan:
    """Plan a clock-in as of an earlier time, or move the open session's start to it."""
    plan = plan_clock_in(workspace, caller, task)
    live = session_to_continue(Preview(workspace, plan), caller)
    assert live
    opened, moment = live.session, at.timestamp()
    for earlier in sessions_after(workspace, new_id(at, "~")):
        if earlier.actor == opened.actor and earlier.seconds is not None:
            ended = f"{at_epoch(epoch(earlier.ended)):%Y-%m-%d %H:%M}"
            raise JournalError(f"You were clocked in until {ended}. Nothing was written.")
    mark, head = reflog.standing_at(workspace.git, moment)
    unchanged = (pair for pair in opened.uncommitted if changed_at(workspace, pair[0]) < moment)
    first = [given for given in opened.given[:1] if given[1] == "took up"]
    moved = opened._replace(
        id=new_id(at, opened.id.rpartition("-")[2]),
        started=stamp(at),
        head=head or commit_before(workspace.git, moment),
        reflog_mark=mark,
        uncommitted=tuple(unchanged),
        given=(*((moment, kind, text) for _, kind, text in first), *opened.given[len(first) :]),
    )
    saving = saving_session(workspace, moved)
    changes = (*(change for change in plan.changes if change.file != saving.file), saving)
    label = f"Clocked in as of {at:%a %H:%M}" + (f": {opened.task}" if opened.task else "")
    return plan._replace(label=label, changes=changes)
