"""The one next step, which the pane, the commands, the hooks and MCP all give."""

from collections.abc import Sequence
from itertools import dropwhile, zip_longest
from math import inf
from typing import Literal, NamedTuple

from journal.evidence import Evidence
from journal.handoffs.model import Handoff
from journal.progress.model import (
    Item,
    StepSource,
    how_far_behind,
    is_behind,
    step_of,
    steps_of,
)
from journal.repo.git.model import RecentCommit
from journal.status.model import Status
from journal.text.matching import comparable
from journal.text.moments import epoch

_SHIPPED_AFTER_IT = 2
_MOST_CANDIDATES = 3
_UNSEEN = 3
_LATER_TICKS = 3
_LONG_UNDER_WAY = 20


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
            if newest.plan.next_is_clear:
                return NextStep(placed)
            return NextStep(placed, newest.plan.guessed_since, (placed,))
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
    if source.doubt:
        return "another file names other steps"
    if not source.progress.next_is_clear:
        return source.progress.guessed_since or "one of several candidates"
    if source.was_behind and item.written != inf and not (status.last_session or is_given):
        return "its file was behind the code until this edit"
    if (unseen := sum(commit.is_code for commit in _unaccounted(status, source))) >= _UNSEEN:
        return f"{unseen} commits of code came after its file's last change"
    if item.role == "doing" and item.commits_ago >= _LONG_UNDER_WAY and not is_given:
        return f"it has been in progress for {item.commits_ago} commits"
    is_passed_over = source.progress.shape == "checklist" and item.role == "next" and not is_given
    later_ticks = sum(done.line > item.line for done in source.progress.done)
    return "the work has gone past it" if is_passed_over and later_ticks >= _LATER_TICKS else ""


def _under_its_heading(item: Item, source: StepSource) -> Item:
    around = (part for part in source.progress.parts if part.line <= item.line <= part.end_line)
    titles = [part.title for part in around if part.title != item.text]
    return item._replace(parent=titles[-1] if titles else item.parent)


def _candidates(status: Status, steps: Sequence[Item]) -> tuple[Item, ...]:
    """List a guess and its rivals: from its own file's lists, from other files, and after it."""
    sources = {file: source for source in status.live_sources for file in source.files}
    own = sources[steps[0].file]
    rivals = [item for item in own.progress.rivals if item.line != steps[0].line]
    firsts: dict[str, Item] = {}  # of each other file
    for step in steps:
        if step.file not in own.files:
            firsts.setdefault(step.file, step)
    turns = (each for pair in zip_longest(rivals, firsts.values()) for each in pair if each)
    found: dict[str, Item] = {}
    for item in (steps[0], *turns, *steps[1:_MOST_CANDIDATES]):
        if len(found) < _MOST_CANDIDATES:
            found.setdefault(comparable(item.text), _under_its_heading(item, sources[item.file]))
    return tuple(found.values())


def is_unreadable(status: Status) -> bool:
    return bool(status.lead.source.error or status.lead.progress.conflict_line)


def planned_step(status: Status) -> NextStep | None:
    """The sources' first; else the task's next action; else that of the newest open handoff."""
    if is_unreadable(status):
        return None
    steps, work = steps_of(status.sources), status.tasks.active
    for item in steps[:1]:
        doubt = _doubt(status, item)
        return NextStep(item, doubt, _candidates(status, steps) if doubt else ())
    if work and work.next:
        return NextStep(Item(work.next, 0, 0, "next", file=work.file, written=epoch(work.updated)))
    sources = {source.file for source in status.sources}
    return _step_of_handoff([each for each in status.handoffs if each.file not in sources])


def first_step(status: Status) -> NextStep | None:
    """Give the step that the caller has taken up, or else the one that is planned."""
    work = status.tasks.active
    if work and not is_unreadable(status) and (item := step_of(status.sources, work)):
        return NextStep(item)
    return planned_step(status)


def why_no_step(status: Status) -> Literal["finished", "no-plan", "unreadable"]:
    """Say "finished" only where a step was finished, and nothing at all is left open."""
    live = status.live_sources
    if any(each.source.error or each.progress.conflict_line for each in live):
        return "unreadable"
    if not status.progress.next_is_clear:
        return "unreadable"
    current = [each for each in status.sources if each.is_live or not each.is_behind]
    if any(each.progress.open_marks or each.progress.rivals for each in current):
        return "no-plan"
    if any(each.progress.is_unfinished for each in live):
        return "no-plan"
    # What was finished in the journal's section has left the file, and is in the record.
    was_told = status.last_session and status.last_session.done and seen_until(status)
    if was_told or any(item.zone == "section" for item in status.progress.done):
        return "finished"
    lead = status.lead
    has_gone_on = sum(commit.is_code for commit in _unaccounted(status, lead)) >= _UNSEEN
    worked_on = (each for each in current if each.is_live or each.progress.done)
    is_read = not any(each.progress.has_unread_text for each in worked_on)
    return "finished" if lead.progress.done and is_read and not has_gone_on else "no-plan"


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
