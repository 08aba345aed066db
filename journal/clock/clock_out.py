"""Clocking out: everything that the next session gets, written at once.

The code that runs checks and makes commits loads only when it is needed.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from math import inf
from typing import NamedTuple

from journal.checks.model import CheckRun
from journal.clock.clock_in import actor_name
from journal.clock.closing import observed_session, plan_ending
from journal.clock.observe import observe
from journal.decisions.actions import changing_decisions
from journal.decisions.model import Decision
from journal.errors import JournalError
from journal.evidence import CheckState, Evidence
from journal.progress.model import Item, Role, StepSource, ends_with, merged, step_of, steps_of
from journal.progress.naming import refuse_near_miss, step_named
from journal.progress.read.section import DATED
from journal.progress.read.vocabulary import check_issue_name
from journal.progress.sources import progress_place, read_sources
from journal.progress.store import read_place
from journal.progress.tasks import finishing_tasks
from journal.progress.writing import Update, Updated, noting_failures, plan_update, refusal_to_tick
from journal.repo.git.model import Commit
from journal.repo.model import Check, TreeState
from journal.repo.plan import Plan
from journal.repo.tree import last_work_commit
from journal.repo.workspace import Workspace
from journal.repo.writing import Warn, write, write_anew
from journal.sessions.actions import dropping_draft
from journal.sessions.caller import own_session
from journal.sessions.finished import read_sessions
from journal.sessions.model import PERSON, Caller, Event, LiveSession, Session
from journal.sessions.open import read_open_sessions
from journal.text.lines import escape_text
from journal.text.matching import comparable, matches, required
from journal.text.moments import at_epoch, epoch, now
from journal.text.plain import some, storable
from journal.work.actions import WorkUpdate, changing_work
from journal.work.contract import names_finished_step, outside_scope
from journal.work.model import WorkState
from journal.work.store import UNSHARED_WORK, held_by_others, read_works, tasks_of

CLOCKED_OUT = "Clocked out: "

NOT_COMMITTED = "The journal is written, but it is not committed. Only `git commit` is left to do."


class ClockOut(NamedTuple):
    """What the user says at a clock-out."""

    summary: str = ""
    done: tuple[str, ...] = ()
    next: tuple[str, ...] = ()
    blockers: tuple[str, ...] = ()
    decisions: tuple[Decision, ...] = ()
    work: WorkUpdate = WorkUpdate()
    finishes_task: bool | None = None  # None: if the task is among the things done
    commit: bool = False
    commit_work: tuple[str, ...] = ()
    commit_all: bool = False  # the journal, and all that is uncommitted once the checks have run
    also_done: tuple[str, ...] = ()  # unlike `done`, these close only an item with the same words
    ticked: tuple[Item, ...] = ()  # open items, picked by their place
    task: WorkState | None = None  # that `work` was typed for; None: the active one
    at: datetime | None = None  # when the work ended, for someone who forgot to clock out


class ClockedOut(NamedTuple):
    """What a clock-out writes, or has written."""

    plan: Plan
    session: Session
    checks: tuple[CheckState, ...] = ()  # those that ran, as they stand on the final code
    commits: tuple[str, ...] = ()
    commit_error: str = ""


class _Finished(NamedTuple):
    ticked: list[Item]
    unlisted: list[str]  # words that name no step
    remarks: list[str]


def _tidied(request: ClockOut) -> ClockOut:
    return request._replace(
        summary=required(request.summary, "summary"),
        done=tuple(required(words, "done item") for words in request.done),
        also_done=tuple(required(words, "done item") for words in request.also_done),
        next=tuple(required(words, "next step") for words in request.next),
        blockers=tuple(required(words, "blocker") for words in request.blockers),
    )


def _refuse_early_end(live: LiveSession | None, at: datetime | None) -> None:
    if live and at and at.timestamp() < epoch(live.session.started):
        started = f"{at_epoch(epoch(live.session.started)):%Y-%m-%d %H:%M}"
        raise JournalError(f"The session began later than that, at {started}. Nothing was written.")


def _finished(
    workspace: Workspace, live: LiveSession | None, request: ClockOut, ran: Sequence[CheckState]
) -> _Finished:
    """Find the steps that the request names. What is done already is left out."""
    sources = read_sources(workspace)
    done, ticked = (live.session.done, live.session.ticked) if live else ((), ())
    items, unlisted = list(request.ticked), []
    for words in dict.fromkeys((*request.done, *request.also_done)):
        # A twin of what this session ticked is another step.
        if comparable(words) in map(comparable, ticked):
            continue
        item = step_named(words, sources, is_exact=words not in request.done)
        if item and item.role != "done":
            items.append(item)
        elif not item and not matches(words, done, lambda text: [text]):
            unlisted.append(words)
    for words in (words for words in unlisted if words in request.done):
        refuse_near_miss(words, sources, but=items)
    # The known issue of a check that has just failed is not closed by saying so.
    failed = [check.name for check in ran if check.result == "failed"]
    failing = {item: name for item in items if (name := check_issue_name(item.text)) in failed}
    remarks = [
        f"The check {name} still fails, so its known issue stays open." for name in failing.values()
    ]
    return _Finished([i for i in dict.fromkeys(items) if i not in failing], unlisted, remarks)


def _dated_line(request: ClockOut, commit: Commit | None, ran: Sequence[CheckState]) -> str:
    """Word the line of the journal's section that tells of this clock-out."""
    at = f" at {commit.short}" if commit else ""
    summary = request.summary if request.summary[-1] in ".!?…。！？" else f"{request.summary}."
    results = []
    for check in (check for check in ran if check.result != "not run"):
        failed = (check.total or 0) - (check.passed or 0)
        count = check.passed if check.result == "passed" else failed
        outcome = f"{count} {check.result}" if count else check.result
        results.append(f"{check.name[:1].upper()}{check.name[1:]}: {outcome}.")
    return escape_text(" ".join((f"{DATED}{now().date()}{at}:", summary, *results)))


def _updating_progress(
    workspace: Workspace,
    request: ClockOut,
    finished: _Finished,
    ran: Sequence[CheckState],
    under_way: Sequence[str],
) -> Updated:
    """Plan the ticks, the new lines and the dated line of the progress file."""
    commit = last_work_commit(workspace)
    refusals = {item: refusal_to_tick(workspace, item) for item in finished.ticked}
    lists: dict[Role, Sequence[str]] = {
        "done": finished.unlisted,
        "doing": under_way,
        "next": request.next,
        "blockers": request.blockers,
    }
    update = Update(
        ticked=[item for item, refusal in refusals.items() if not refusal],
        added=[(role, words) for role, texts in lists.items() for words in texts],
        dated=_dated_line(request, commit, ran),
        commit=commit,
        checks=ran,
    )
    updated = plan_update(workspace, update)
    remarks = (
        *finished.remarks,
        *(f"Not ticked: {refusal}" for refusal in refusals.values() if refusal),
    )
    return updated._replace(plan=Plan("", (), remarks).plus(updated.plan))


def _needs_a_line(
    workspace: Workspace, live: LiveSession | None, request: ClockOut, work: WorkState
) -> bool:
    """Tell whether an unfinished step was typed, and must now be written to the progress file.

    One that quotes an unshared plan is not, nor one that another session is still on.
    """
    if work.step or comparable(work.task) in map(comparable, request.next):
        return False
    if work.id in held_by_others(live, read_open_sessions(workspace).records):
        return False
    if work.file.startswith(UNSHARED_WORK):
        return False
    progress = merged(read_sources(workspace))
    return not any(item.is_step_of(work) for item in (*progress.open_items(), *progress.done))


def finishes(
    sources: Sequence[StepSource], request: ClockOut, work: WorkState, done: Sequence[str]
) -> bool:
    """Tell whether a clock-out finishes a task. `done` is what the session finished before it."""
    if request.finishes_task is not None:
        return request.finishes_task
    named = (*done, *request.done, *request.also_done, *(item.text for item in request.ticked))
    ticked = (*done, *(item.text for item in request.ticked))
    if comparable(work.task) in map(comparable, named) or ends_with(sources, work, ticked):
        return True
    still_open = [step.text for step in steps_of(sources) if step.text not in ticked]
    return not work.step and names_finished_step(work.task, ticked, still_open)


def _as_of(tree: TreeState, check: CheckState) -> CheckState:
    """Mark a check's result as stale if a later check, or an editor, has changed the code since."""
    is_stale = check.evidence and check.tree != tree.fingerprint
    return check._replace(evidence=Evidence.STALE) if is_stale else check


def _changing_work(
    workspace: Workspace,
    work: WorkState,
    request: ClockOut,
    done: Sequence[str],
    touched: Sequence[str],
) -> Plan:
    """Plan to update the current step's notes, and to finish it if it is done."""
    update = request.work
    if work.next and comparable(work.next) in map(comparable, (*done, *request.done)):
        update = update._replace(texts={"next": "", **update.texts})
    if deleted := [file for file in work.files if file in touched and not workspace.exists(file)]:
        dropped = (*update.drop.get("files", ()), *deleted)
        update = update._replace(drop={**update.drop, "files": dropped})
    if finishes(read_sources(workspace), request, work, done):
        change = changing_work(workspace, work, update, status="done")
        return Plan("", (change,), (f"Finished: {work.task}",))
    changes = update.applied_to(work) != work
    remark = f'"{work.task}" is still the current step. To end it: journal work finish'
    is_in_doubt = bool(done) and request.finishes_task is None
    return Plan(
        "",
        (changing_work(workspace, work, update),) if changes else (),
        (remark,) if is_in_doubt else (),
    )


def plan_clock_out(
    workspace: Workspace,
    caller: Caller,
    request: ClockOut,
    ran: Sequence[CheckState] = (),
    committed: str = "",
) -> ClockedOut:
    """Plan a clock-out. `ran` are the checks whose results go into the progress file."""
    request = _tidied(request)
    live = own_session(workspace, caller)
    tasks = tasks_of(workspace, live)
    work = tasks.with_id(request.task.id) if request.task else tasks.active
    step = step_of(read_sources(workspace), work) if work and request.finishes_task else None
    if step and step not in request.ticked:
        request = request._replace(ticked=(*request.ticked, step))
    _refuse_early_end(live, request.at)
    observed = observe(workspace, live, committed, request.at.timestamp() if request.at else inf)
    checks = tuple(_as_of(observed.tree, check) for check in ran)
    # A failure is worth passing on even if stale; a stale pass would be a false claim.
    outdated = [c for c in checks if c.evidence is Evidence.STALE and c.result == "passed"]
    ran = [check for check in checks if check not in outdated]
    session = observed_session(workspace, live, observed, work, ran, request.at)
    finished = _finished(workspace, live, request, ran)
    ticked = [item.text for item in finished.ticked]
    under_way = []
    if work and _needs_a_line(workspace, live, request, work):
        named = (*session.done, *ticked, *finished.unlisted)
        under_way = [] if finishes(read_sources(workspace), request, work, named) else [work.task]
    updated = _updating_progress(workspace, request, finished, ran, under_way)
    done = tuple(dict.fromkeys((*session.done, *updated.dropped, *ticked, *finished.unlisted)))
    text = workspace.decode(updated.journal.new or b"").text
    ended, ruled_out = epoch(session.ended), map(storable, request.work.add.get("ruled_out", ()))
    session = session._replace(
        summary=request.summary,
        actor=session.actor or actor_name(workspace, caller),
        done=done,
        decisions=(
            *session.decisions,
            *(storable(decision.title) for decision in request.decisions),
        ),
        events=(*session.events, *(Event(ended, "ruled out", text) for text in ruled_out)),
        blockers=request.blockers,
        next=request.next,
        progress_file=updated.journal.file,
    )
    remarks = tuple(
        f"{c.name} passed, but the code changed after it began, so that is not recorded."
        for c in outdated
    )
    plan = Plan(
        f"{CLOCKED_OUT}{request.summary}",
        updated.plan.changes,
        (*remarks, *dict.fromkeys(updated.plan.remarks)),
        ("Any commit that it made stays.",) if request.commit or request.commit_all else (),
    ).plus(noting_failures(workspace, ticked))
    if live is None and not caller.agent_session:
        plan = plan.plus(Plan("", (dropping_draft(workspace, PERSON),)))
    if request.decisions:
        plan = plan.plus(changing_decisions(workspace, request.decisions))
    plan = plan.plus(finishing_tasks(workspace, live, ticked, but=work.id if work else ""))
    if work:
        plan = plan.plus(_changing_work(workspace, work, request, done, observed.files))
        if strayed := outside_scope(work, observed.files):
            plan = plan.plus(Plan("", (), (f"Outside the step's scope: {some(strayed)}",)))
    return ClockedOut(plan.plus(plan_ending(workspace, live, session, "", text)), session, checks)


def _parse_ahead(workspace: Workspace, session: Session) -> None:
    """Put what was just written into the cache. That spares the next brief loading the parsers."""
    with suppress(JournalError):
        read_sessions(workspace, [session.id])
        read_works(workspace)
        read_place(workspace, progress_place(workspace))
    workspace.save_caches()


def clock_out(
    workspace: Workspace,
    caller: Caller,
    request: ClockOut,
    ran: Sequence[CheckState] = (),
    warn: Warn | None = None,
) -> ClockedOut:
    """Clock out, and make the commits that were asked for.

    The journal is written first, so that the user's words are safe whatever happens. Once the work
    is committed, it is written anew, to name that commit.
    """
    planned: list[ClockedOut] = []

    def planner(current: Workspace, committed: str = "") -> Plan:
        planned.append(plan_clock_out(current, caller, request, ran, committed))
        return planned[-1].plan

    every = request.commit_all
    if not (request.commit or every or request.commit_work):
        plan = write(workspace, planner, warn=warn)
        _parse_ahead(workspace, planned[0].session)
        return planned[0]._replace(plan=plan)
    from journal.clock.commits import commit_journal, commit_work, work_to_commit

    paths, remarks = work_to_commit(workspace, caller, request.commit_work, every=every)
    plan, result = write(workspace, planner, warn=warn), planned[0]
    committed, refusal = commit_work(workspace.fresh(), paths, result.session.summary)
    if committed and (
        anew := write_anew(workspace.fresh(), plan, partial(planner, committed=committed))
    ):
        plan, result = anew, planned[-1]
    journal_commit, summary = "", result.session.summary
    if (request.commit or every) and not refusal:
        journal_commit, refusal = commit_journal(workspace.fresh(), summary, every=every)
    _parse_ahead(workspace, result.session)
    return result._replace(
        plan=plan.plus(Plan("", (), remarks if committed or not refusal else ())),
        commits=tuple(filter(None, (committed, journal_commit))),
        commit_error=refusal,
    )


def check_and_clock_out(
    workspace: Workspace,
    caller: Caller,
    request: ClockOut,
    checks: Sequence[Check],
    on_output: Callable[[str], None] | None = None,
    on_run: Callable[[CheckRun], None] | None = None,
    warn: Warn | None = None,
) -> ClockedOut:
    """Run the checks, then clock out. A mistake in the request shows before they take time."""
    if not checks:
        return clock_out(workspace, caller, request, warn=warn)
    from journal.checks.running import run_checks

    plan_clock_out(workspace, caller, request)
    runs = run_checks(workspace, caller, checks, on_output, on_run)
    return clock_out(workspace.fresh(), caller, request, [run.state for run in runs], warn)
