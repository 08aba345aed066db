"""The one next step, which the pane, the commands, the hooks and MCP all give."""

from collections.abc import Sequence
from itertools import dropwhile
from math import inf
from typing import Literal, NamedTuple

from journal.evidence import Evidence
from journal.handoffs.model import Handoff
from journal.handoffs.store import read_handoffs
from journal.progress.model import Item, StepSource, how_far_behind, steps_of
from journal.progress.sources import read_sources
from journal.progress.tasks import without_ticked
from journal.repo.ages import is_behind
from journal.repo.git.model import RecentCommit
from journal.repo.workspace import Workspace
from journal.sessions.finished import last_session
from journal.sessions.model import Caller
from journal.sessions.open import read_open_sessions
from journal.status.model import Status
from journal.text.moments import epoch
from journal.work.store import callers_tasks

_SHIPPED_AFTER_IT = 2
_UNSEEN = 3
_LATER_TICKS = 3


class NextStep(NamedTuple):
    item: Item  # Its line is 0 for a task's next action.
    doubt: str = ""  # why it may be the wrong one
    candidates: tuple[Item, ...] = ()  # of a guess: itself and its rivals, under their headings


def _step_of_handoff(handoffs: Sequence[Handoff]) -> NextStep | None:
    here = [each for each in handoffs if each.actionable and not each.other_branch]
    for newest in sorted(here, key=lambda each: -each.written)[:1]:
        for item in newest.plan.steps()[:1]:
            line = newest.body_line + item.line - 1
            placed = item._replace(file=newest.file, line=line, written=newest.written)
            return NextStep(
                placed, "" if newest.plan.next_is_clear else "one of several candidates"
            )
    return None


def _was_given(status: Status, item: Item) -> bool:
    return status.last_session is not None and item.text in status.last_session.next


def _doubt(status: Status, item: Item) -> str:
    source = next(each for each in status.sources if item.file in each.files)
    if item.looks_done:
        return f"it looks done: {item.looks_done}"
    if is_unaccounted_behind(status):
        return f"its file is {how_far_behind(source)} behind"
    # What was given to the journal stands apart from the order of the owner's checklist.
    is_given = item.zone == "section" or (item.zone == "list" and _was_given(status, item))
    steps = () if is_given else source.progress.steps()
    # A tool's checklist is worked off in order, so there one is enough.
    enough = 1 if source.progress.shape in ("checklist", "phases") else _SHIPPED_AFTER_IT
    if sum(bool(step.looks_done) for step in dropwhile(item.__ne__, steps)) >= enough:
        return "later steps look done, so this one may be too"
    if not source.progress.next_is_clear or source.doubt:
        return "one of several candidates"
    if source.was_behind and item.written != inf and not status.last_session:
        return "its file was behind the code until this edit"
    if (unseen := sum(commit.is_code for commit in _unaccounted(status, source))) >= _UNSEEN:
        return f"{unseen} commits of code came after its file's last change"
    is_passed_over = source.progress.shape == "checklist" and item.role == "next" and not is_given
    later_ticks = sum(done.line > item.line for done in source.progress.done)
    return "the work has gone past it" if is_passed_over and later_ticks >= _LATER_TICKS else ""


def is_unreadable(status: Status) -> bool:
    return bool(status.lead.source.error or status.lead.progress.conflict_line)


def first_step(status: Status) -> NextStep | None:
    """The sources' first; else the task's next action; else that of the newest open handoff."""
    if is_unreadable(status):
        return None
    steps, work = steps_of(status.sources), status.tasks.active
    for item in steps[:1]:
        return NextStep(item, _doubt(status, item))
    if work and work.next:
        return NextStep(Item(work.next, 0, 0, "next", file=work.file, written=epoch(work.updated)))
    sources = {source.file for source in status.sources}
    return _step_of_handoff([each for each in status.handoffs if each.file not in sources])


def why_no_step(status: Status) -> Literal["finished", "no-plan", "unreadable"]:
    """A plan is finished only if something in it is done, and nothing in it is in doubt."""
    is_broken = any(
        each.source.error or each.progress.conflict_line for each in status.live_sources
    )
    if is_broken or not status.progress.next_is_clear:
        return "unreadable"
    if any(each.progress.is_unfinished for each in status.live_sources):
        return "no-plan"
    # What was finished in the journal's section has left the file, and is in the record.
    last = status.last_session
    return "finished" if status.progress.done or (last and last.done) else "no-plan"


def read_steps(workspace: Workspace, caller: Caller) -> Status:
    """As much of the status as the next step rests on. Usually that is the sources."""
    status = Status(workspace.name, hidden_warnings=workspace.config.hidden_warnings)
    status = status.with_sources(read_sources(workspace))
    status = status._replace(last_session=last_session(workspace).session)
    if status.lead.since or status.lead.was_behind:
        status = status._replace(open_sessions=read_open_sessions(workspace).records)
    if steps_of(status.sources) or is_unreadable(status):
        return status
    handoffs = read_handoffs(workspace).records
    tasks = without_ticked(status.sources, callers_tasks(workspace, caller))
    return status._replace(tasks=tasks, handoffs=handoffs)


def seen_until(status: Status) -> float:
    """A clock-out accounts for the commits before it."""
    last = status.last_session
    return epoch(last.ended) if last and last.evidence is Evidence.CLAIMED else 0


def _unaccounted(status: Status, source: StepSource) -> list[RecentCommit]:
    """The work since its last change that no session of the journal covers."""
    starts = [epoch(live.session.started) for live in status.open_sessions if not live.left_open]
    seen, until = seen_until(status), min(starts, default=inf) - 1
    return [commit for commit in source.since if seen < commit.at < until]


def is_unaccounted_behind(status: Status) -> bool:
    """Whether the leading source is behind, by commits that no session of the journal covers."""
    lead, seen = status.lead, seen_until(status)
    unseen = _unaccounted(status, lead)
    return lead.is_behind and (
        len(unseen) == len(lead.since) or is_behind(unseen, seen or lead.changed)
    )
