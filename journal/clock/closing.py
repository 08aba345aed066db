"""The record of a session that is ending, with or without a clock-out."""

import json
import re
from collections.abc import Container, Iterable, Sequence
from datetime import datetime
from itertools import accumulate, groupby
from typing import TypeVar

from journal.checks.failures.actions import publishing_failures
from journal.checks.store import read_results
from journal.clock.observe import Observed, changed_at, observe
from journal.evidence import CheckState, Evidence
from journal.machine.captured import cleaned_command
from journal.progress.model import merged
from journal.progress.sources import progress_place, read_progress_file, read_sources
from journal.repo import local_state
from journal.repo.local_state import LAST_CLOCK_OUT, LAST_PROGRESS, LAST_WORDS
from journal.repo.locations import read_source
from journal.repo.plan import Change, Plan
from journal.repo.sharing import details_file, is_private_quote, shared_command
from journal.repo.workspace import Workspace
from journal.sessions.actions import closing_session, creating_session
from journal.sessions.caller import conversation_of
from journal.sessions.finished import dated_ahead, last_session, session_file, with_shared_paths
from journal.sessions.model import (
    PROCESS_ENDED,
    Event,
    LiveSession,
    Session,
    describe_work,
    most_telling,
    summed_up,
)
from journal.sessions.open import read_baseline
from journal.sessions.parting import parting_words
from journal.sessions.timekeeping import TimeOnClock, time_on_clock
from journal.text.diffs import text_diff
from journal.text.moments import at_epoch, epoch, new_id, now, stamp
from journal.text.plain import clip
from journal.text.shell_commands import only_looks, wraps_up
from journal.work.contract import judge
from journal.work.model import WorkState
from journal.work.store import tasks_of, unshared_works

T = TypeVar("T")
# These keep a record's front matter well under its limit.
_MOST_FILES = 150
_MOST_BYTES_A_LIST = 12 * 1024
_LONGEST_KEPT = 500_000  # characters
_MOST_DIFF_LINES = 80
_MOST_EVENTS = 300


def _fitting(items: Sequence[T]) -> tuple[T, ...]:
    """Cut a list to what a record's front matter has room for."""
    sizes = accumulate(len(ascii(item)) for item in items[:_MOST_FILES])
    return tuple(
        item for item, size in zip(items, sizes, strict=False) if size < _MOST_BYTES_A_LIST
    )


def _progress_changes(workspace: Workspace, live: LiveSession | None, after: str) -> str:
    """Give the diff of the progress file since the clock-in. Renumbering a step is no change."""
    source = read_source(workspace, progress_place(workspace).file)
    is_same_file = live and live.session.progress_file in ("", source.file)
    baseline = read_baseline(workspace, live.session.key) if live and is_same_file else None
    before = source.text if baseline is None else baseline
    before, after = (re.sub(r"(?m)^( *)\d{1,6}[.)] ", r"\1", text) for text in (before, after))
    lines = [clip(line, 300) for line in text_diff(before, after, 0) if not line.startswith("@@")]
    if len(lines) > _MOST_DIFF_LINES:
        lines[_MOST_DIFF_LINES:] = [f" … and {len(lines) - _MOST_DIFF_LINES} more lines"]
    return "\n".join(lines)


def _story(live: LiveSession) -> tuple[Event, ...]:
    """Pick the events worth keeping: no command that only looked, and no repeats in a row."""
    seen = (
        next(alike)
        for (kind, text, _), alike in groupby(live.events, lambda event: event[1:4])
        if kind != "activity" and not (kind == "command" and only_looks(text))
    )
    return (*(Event(*given) for given in live.session.given), *list(seen)[-_MOST_EVENTS:])


def _time_worked(
    workspace: Workspace, live: LiveSession, observed: Observed, until: datetime | None
) -> tuple[datetime, TimeOnClock]:
    """Give a session's end and its time. One that was forgotten ends with its last work."""
    started, moments = epoch(live.session.started), list(live.moments)
    if not live.session.hooked:
        # With the app closed, only the files themselves show when they were worked on.
        uncommitted = dict(observed.tree.uncommitted)
        moments += (changed_at(workspace, file) for file in observed.files if file in uncommitted)
    if until:
        # Whoever names the end was at work until then, on that day at least.
        last = max([started, *(at for at in moments if at <= until.timestamp())])
        if at_epoch(last).date() == until.date():
            moments += range(int(last), int(until.timestamp()), 3600)
        return until, time_on_clock(started, moments, until.timestamp())
    moment = now()
    time = time_on_clock(started, moments, moment.timestamp())
    if time.asleep or live.interruption == PROCESS_ENDED:
        return at_epoch(time.last_active), time_on_clock(started, moments, time.last_active)
    return moment, time


def observed_session(
    workspace: Workspace,
    live: LiveSession | None,
    observed: Observed,
    work: WorkState | None,
    ran: Sequence[CheckState] = (),
    until: datetime | None = None,
) -> Session:
    """Make all of a record that nobody has to type. `until` is its end, if that is past."""
    moment = until or now()
    verified = read_results(workspace, observed.tree.fingerprint)
    checks = {check.name: check for check in verified if check.evidence is Evidence.VERIFIED}
    checks.update({check.name: check for check in ran if check.result != "not run"})
    ended, time = _time_worked(workspace, live, observed, until) if live else (moment, None)
    root = workspace.root
    runs = (run._replace(command=cleaned_command(root, run.command)) for run in observed.commands)
    session = Session(
        id=new_id(ended, live.session.id.rpartition("-")[2] if live else ""),
        task=work.task if work else "",
        started=stamp(moment),
        ended=stamp(ended),
        branch=workspace.git.branch,
        commits=tuple(commit.short for commit in observed.commits),
        files=_fitting(observed.files),
        unattributed=_fitting(observed.unattributed),
        checks=tuple(checks.values()),
        contract=judge(work, observed.files, tuple(checks.values())),
        rebuild_seconds=observed.rebuild_seconds,
        head=observed.tree.head,
        tree=observed.tree.fingerprint,
        uncommitted=_fitting(observed.tree.uncommitted),
        commands=most_telling(summed_up(runs)),
        days=time.days if time and len(time.days) > 1 else (),
        after=dated_ahead(workspace),
        conversation=conversation_of(live.session.key if live else workspace.user.conversation),
    )
    if live is None or time is None:
        return session
    return session._replace(
        actor=live.session.actor,
        task=live.session.task or session.task,
        started=live.session.started,
        seconds=round(time.seconds),
        spans=time.spans if time.nights else (),
        events=_story(live),
        done=live.session.done,
        decisions=live.session.decisions,
    )


def _shared_session(workspace: Workspace, session: Session, steps: Container[str]) -> Session:
    """Keep what the allow-list lets through. `steps` are texts that are known to be some plan's."""

    def given(texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(t for t in texts if not is_private_quote(workspace, t, is_step=t in steps))

    runs = (
        run._replace(command=shared_command(workspace, run.command)) for run in session.commands
    )
    return with_shared_paths(workspace, [session])[0]._replace(
        task="".join(given([session.task])),
        done=given(session.done),
        blockers=given(session.blockers),
        next=given(session.next),
        commands=summed_up(runs),
        progress_diff="",
        conversation="",
        spans=(),
        events=(),
    )


def _keeping_details(record: str, whole: Session, shared: Session) -> tuple[Change, ...]:
    """Plan to store each field that the record lacks, beside the record's own value for it."""
    pairs = {key: (getattr(shared, key), getattr(whole, key)) for key in Session._fields}
    differing = {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
    data = json.dumps(differing).encode() + b"\n"
    return (Change(details_file(record), None, data),) if differing else ()


def plan_ending(
    workspace: Workspace, live: LiveSession | None, session: Session, label: str, progress_text: str
) -> Plan:
    """Plan to write a session's record, publish its failures and close it."""
    failures, seen = publishing_failures(workspace, epoch(session.started))
    pointer = {key: getattr(session, key) for key in ("branch", "head", "summary")}
    changed = _progress_changes(workspace, live, progress_text)
    session = session._replace(failures=seen, progress_diff=changed)
    steps = [item.text for item in merged(read_sources(workspace)).open_items()]
    shared = _shared_session(workspace, session, [*steps, *(live.session.done if live else ())])
    if any(session.task == work.task for work in unshared_works(workspace)):
        shared = shared._replace(task="")
    # A copy of a large file would double each undo copy. Git's dates tell nearly as much.
    copy = progress_text.encode(errors="replace") if len(progress_text) <= _LONGEST_KEPT else None
    changes = (
        creating_session(shared),
        *_keeping_details(session_file(session.id), session, shared),
        local_state.change(workspace, LAST_CLOCK_OUT, pointer | {"file": session_file(session.id)}),
        local_state.change(workspace, LAST_PROGRESS, copy),
        *(closing_session(workspace, live.session.key) if live else ()),
    )
    return Plan(label, changes).plus(failures)


def _is_news(workspace: Workspace, live: LiveSession, observed: Observed) -> bool:
    """Tell whether a session changed or broke something. A review does neither."""
    opened = live.session
    failed = (event for event in live.events if event.has_failed and not only_looks(event.text))
    if observed.files or observed.unattributed or opened.done or opened.decisions or any(failed):
        return True
    # A command that opened the session, as in a subagent's worktree, ran before anything was seen.
    first = next(iter(live.events), None)
    ran_unseen = (
        first and first.kind == "command" and not wraps_up(first.text) and opened.uncommitted
    )
    if not observed.commits and not ran_unseen:
        return False
    # Testing or committing what one's own clock-out saw must not bury that clock-out's summary.
    last = last_session(workspace).session
    return not (
        last and last.actor == opened.actor and last.tree == observed.tree.fingerprint != ""
    )


def plan_closing(workspace: Workspace, live: LiveSession) -> Plan:
    """Plan the end of a session that nobody clocked out of.

    One that did nothing leaves no record.
    """
    observed = observe(workspace, live)
    opened = live.session
    if not _is_news(workspace, live, observed):
        return Plan(
            "Closed a session in which nothing happened", closing_session(workspace, opened.key)
        )
    text = read_progress_file(workspace)[0].text
    cause = live.interruption and f" ({live.interruption})"
    commands = sum(run.times for run in observed.commands)
    work = describe_work(observed.files, len(observed.commits), commands)
    session = observed_session(workspace, live, observed, tasks_of(workspace, live).active)
    session = session._replace(
        summary=f"Ended without a clock-out{cause}: {work or 'changed only the journal'}",
        interruption=live.interruption,
        evidence=Evidence.OBSERVED,
    )
    words = parting_words(workspace, live, session.id)._asdict() if live.words.text else None
    plan = plan_ending(workspace, live, session, f"Closed the session of {opened.actor}", text)
    return plan.plus(Plan("", (local_state.change(workspace, LAST_WORDS, words),)))
