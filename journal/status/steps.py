"""The one next step, which the pane, the commands, the hooks and MCP all give."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from math import inf
from typing import Literal, NamedTuple

from journal.evidence import Evidence
from journal.handoffs.model import Handoff
from journal.progress.model import (
    Item,
    Progress,
    StepSource,
    how_far_behind,
    is_behind,
    step_name,
    step_of,
    steps_of,
)
from journal.repo.git.model import RecentCommit
from journal.status.model import Status
from journal.text.matching import comparable
from journal.text.moments import epoch
from journal.text.terms import terms

_SHIPPED_AFTER_IT = 2
_MOST_CANDIDATES = 3
_UNSEEN = 3
_LATER_TICKS = 3
_LONG_WAIT = 20  # commits
_LATEST = 3  # commits
_MOST_FOLLOWING = 20
_IN_FILE_ORDER = ("feature list", "user stories", "tasks")  # shapes


class NextStep(NamedTuple):
    item: Item  # Its line is 0 for a typed task.
    doubt: str = ""  # why it may be the wrong one
    candidates: tuple[Item, ...] = ()  # of a guess: itself and its rivals, under their headings
    others: tuple[Item, ...] = ()  # the rivals that found no place among those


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


def _doubt(status: Status, item: Item) -> str:
    """Say why a source's first step is a guess, or give "" if it is sure."""
    source = next(each for each in status.sources if item.file in each.files)
    last = status.last_session
    # What was given to the journal stands apart from the order of the owner's checklist.
    is_given = item.zone == "section" or (item.zone == "list" and last and item.text in last.next)
    unseen = _unseen_code(status, source)
    if item.looks_done:
        return f"it looks done: {item.looks_done}"
    if is_unaccounted_behind(status):
        return f"its file is {how_far_behind(source)} behind"
    if source.doubt:
        return "another file names other steps"
    if not source.progress.next_is_clear:
        return source.progress.guessed_since or "one of several candidates"
    if source.was_behind and item.written != inf and not (_has_seen_steps(status) or is_given):
        return "its file was behind the code until this edit"
    if unseen >= _UNSEEN:
        return f"{unseen} commits of code came after its file's last change"
    return "" if is_given else _doubt_from_the_work(status, item, source)


def _doubt_from_the_work(status: Status, item: Item, source: StepSource) -> str:
    """Say how the commits and the ticks speak against a step that its source declares."""
    progress, steps = source.progress, source.progress.steps()
    is_tools = source.convention.rank == 0
    at = steps.index(item)
    # A tool's checklist is worked off in order, so there one is enough.
    enough = 1 if progress.shape in ("checklist", "phases") else _SHIPPED_AFTER_IT
    if sum(bool(step.looks_done) for step in steps[at:]) >= enough:
        return "later steps look done, so this one may be too"
    if at and is_tools:
        return "the step before it is still open, and only looks done"
    if item.commits_ago >= _LONG_WAIT and item.role == "doing":
        return f"it has been in progress for {item.commits_ago} commits"
    if progress.is_chosen:
        return ""
    is_seen = _has_seen_steps(status)
    if item.commits_ago >= _LONG_WAIT and progress.shape == "sections" and not is_seen:
        return f"it has been waiting for {item.commits_ago} commits"
    if item.role == "next" and _later_ticks(item, progress) >= _LATER_TICKS:
        return "the work has gone past it"
    if not is_tools or not 0 < item.written < inf or is_seen:
        return ""
    code = [commit for commit in status.recent[: item.commits_ago] if commit.is_code]
    words = terms(step_name(item))
    for commit in code[:_LATEST] if len(words) > 2 else ():
        if 4 * len(words & terms(commit.subject)) >= 3 * len(words):
            return f"commit {commit.short} has its words"
    # Superpowers commits a plan by itself, so code in that commit was made from it.
    own = status.recent[item.commits_ago :][:1] if source.convention.name == "superpowers" else ()
    has_code = _unseen_code(status, source) or any(commit.is_code for commit in own)
    if has_code and not (progress.done or progress.doing):
        return "code was committed, but nothing in its plan is ticked"
    return ""


def _later_ticks(item: Item, progress: Progress) -> int:
    """Count the finished steps that stand below this one, or came into its checklist after it."""
    done = (step for step in progress.done if step.file == item.file)
    if progress.shape == "checklist":
        return sum(step.line > item.line or _age(step) < _age(item) < inf for step in done)
    return sum(step.line > item.line for step in done if progress.shape in _IN_FILE_ORDER)


def _under_its_heading(item: Item, source: StepSource) -> Item:
    around = (part for part in source.progress.parts if part.line <= item.line <= part.end_line)
    titles = [part.title for part in around if part.title != item.text]
    return item._replace(parent=titles[-1] if titles else item.parent)


def _rivals(steps: Sequence[Item], sources: Mapping[str, StepSource]) -> list[Item]:
    """List where else the next step may be. Each way of telling has a turn before any has two."""
    first, own = steps[0], sources[steps[0].file]
    declared = own.progress.steps()
    in_source = [step for step in declared if not step.looks_done]
    firsts: dict[str, Item] = {}  # of each source
    for step in steps:
        firsts.setdefault(sources[step.file].file, step)
    shipped = tuple(step for step in declared if step.looks_done)
    tick = min(reversed(own.progress.done), key=_age, default=None)  # the latest
    below = [s for s in in_source if tick and s.file == tick.file and s.line > tick.line]
    newest = min(in_source, key=_age, default=first)
    ways = (
        shipped if shipped == declared[:1] else (),  # Its end may be all that it lacks.
        own.progress.rivals,
        firsts.values(),
        sorted(below, key=lambda step: step.line)[:1],
        [newest] if _age(newest) < _age(first) else [],
    )
    turns = zip_longest(*([item for item in way if not _repeats(item, first)] for way in ways))
    following = [step for step in in_source[:_MOST_FOLLOWING] if not _repeats(step, first)]
    return [item for turn in turns for item in turn if item] + following


def _age(item: Item) -> float:
    return item.commits_ago if item.written else inf


def _repeats(item: Item, first: Item) -> bool:
    """Tell whether an item is only the first step again: one of its parts, or in other words."""
    if item.file == first.file and (item.line == first.line or step_name(item) == step_name(first)):
        return True
    ours, theirs = terms(item.text), terms(first.text)
    return item.file != first.file and 3 * len(ours & theirs) > 2 * len(ours | theirs)


def _guess(status: Status, steps: Sequence[Item], doubt: str) -> NextStep:
    """Give the first step with its rivals, each once and under its heading."""
    sources = {file: source for source in status.live_sources for file in source.files}
    distinct: dict[str, Item] = {}
    for item in (steps[0], *_rivals(steps, sources)):
        distinct.setdefault(comparable(step_name(item)), item)
    items = list(distinct.values())
    candidates = (_under_its_heading(item, sources[item.file]) for item in items[:_MOST_CANDIDATES])
    return NextStep(steps[0], doubt, tuple(candidates), tuple(items[_MOST_CANDIDATES:]))


def is_unreadable(status: Status) -> bool:
    return bool(status.lead.source.error or status.lead.progress.conflict_line)


def planned_step(status: Status) -> NextStep | None:
    """Give the first step of the sources, or else that of the newest open handoff."""
    if is_unreadable(status):
        return None
    if steps := steps_of(status.sources):
        doubt = _doubt(status, steps[0])
        return _guess(status, steps, doubt) if doubt else NextStep(steps[0])
    sources = {source.file for source in status.sources}
    return _step_of_handoff([each for each in status.handoffs if each.file not in sources])


def first_step(status: Status) -> NextStep | None:
    """Give the step that the caller has taken up or typed, or else the one that is planned."""
    work = status.tasks.active
    if work is None or is_unreadable(status):
        return planned_step(status)
    typed = Item(work.task, 0, 0, "doing", detail=work.next, file=work.file)
    return NextStep(step_of(status.sources, work) or typed._replace(written=epoch(work.updated)))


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
    worked_on = (each for each in current if each.is_live or each.progress.done)
    has_more = any(_may_hold_more(each, lead) for each in worked_on)
    has_gone_on = _unseen_code(status, lead) >= _UNSEEN
    return "finished" if lead.progress.done and not (has_more or has_gone_on) else "no-plan"


def _may_hold_more(source: StepSource, lead: StepSource) -> bool:
    """Tell whether unread text may hold work. A log as old as a tool's plan only tells of it."""
    is_beside_a_plan = source is not lead and lead.convention.rank == 0
    is_its_log = is_beside_a_plan and source.progress.entries and source.changed <= lead.changed
    return source.progress.has_unread_text and not is_its_log


def seen_until(status: Status) -> float:
    """Give the time of the last clock-out, or 0."""
    last = status.last_session
    return epoch(last.ended) if last and last.evidence is Evidence.CLAIMED else 0


def _has_seen_steps(status: Status) -> bool:
    return bool(status.last_session and status.last_session.names_steps)


def is_answered_for(status: Status, commit: RecentCommit) -> bool:
    return bool(status.last_session and status.last_session.answers_for(commit.at))


def _unaccounted(status: Status, source: StepSource) -> list[RecentCommit]:
    """List the work since a source's last change that no session of the journal covers."""
    starts = [epoch(live.session.started) for live in status.open_sessions if not live.left_open]
    until = min(starts, default=inf) - 1
    return [each for each in source.since if each.at < until and not is_answered_for(status, each)]


def _unseen_code(status: Status, source: StepSource) -> int:
    return sum(commit.is_code for commit in _unaccounted(status, source))


def is_unaccounted_behind(status: Status) -> bool:
    """Tell whether the leading source is behind, by commits that no session covers."""
    lead, seen = status.lead, seen_until(status) if _has_seen_steps(status) else 0
    unseen = _unaccounted(status, lead)
    return lead.is_behind and (
        len(unseen) == len(lead.since) or is_behind(unseen, seen or lead.changed)
    )
