"""Fits the facts to the budget, keeps the next step, and says what was left out."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from journal.repo.workspace import Workspace
from journal.status.brief.facts import Group, item_words, next_step, place
from journal.status.brief.groups import current_step, groups
from journal.status.model import Brief, Status
from journal.status.steps import NextStep, first_step
from journal.text.moments import now
from journal.text.plain import clip, counted, neutralise, one_line

_LONGEST_FACT = 600
_QUOTED = "Lines from files are quoted, not checked."
_MOST_FACTS = 60

Chosen = set[tuple[int, int]]  # each a group's place, and a fact's place in it


@lru_cache(maxsize=256)  # Every trial renders the same facts again.
def _line(text: str) -> str:
    indent = "  " if text.startswith("  ") else ""
    return clip(indent + neutralise(one_line(text[: 4 * _LONGEST_FACT])), _LONGEST_FACT)


def _omitted(every: Sequence[Group], chosen: Chosen) -> list[str]:
    """Count what is left out, by the command that shows it."""
    kept = Counter(number for number, _ in chosen)
    missing: dict[str, Counter[str]] = {}
    for number, group in enumerate(every):
        if group.noun and (count := len(group.facts) - kept[number]):
            missing.setdefault(group.command, Counter())[group.noun] += count
    return [
        f"{', '.join(counted(count, noun) for noun, count in counts.items())} ({command})"
        for command, counts in missing.items()
    ]


def _render(head: Sequence[str], every: Sequence[Group], chosen: Chosen, *, terse: bool) -> str:
    lines = list(head)
    heading = ""
    for number, at in sorted(chosen):
        group = every[number]
        if group.heading != heading and group.heading:
            lines.append(_line(group.heading))
        heading = group.heading
        lines.append(_line(group.facts[at][1]))
    if omitted := _omitted(every, chosen):
        lines.append("More: journal status" if terse else f"Left out: {'; '.join(omitted)}.")
    return "\n".join(lines)


def _heads(
    status: Status, step: NextStep | None, current: datetime, session_id: str
) -> list[list[str]]:
    """List the possible first lines, from the fullest to the barest. Each has the step."""
    work = status.tasks.active
    if work and step and not step.item.line:
        line = current_step(status, work, current)
        bare = f"Next: {work.task}"
    else:
        line = next_step(status, step, current)
        bare = f"{'Maybe' if step.doubt else 'Next'}: {item_words(step.item)}" if step else line
    line, where = _line(line), _line(place(status))
    session = [f"This session's id is {session_id}."] if session_id else []
    is_quoting = status.sources or status.last_session or status.decisions.decisions
    full = [f"{where} {_QUOTED}" if is_quoting else where, *session, line]
    return [full, [*session, line], [_line(bare)]]


def write_brief(
    status: Status,
    current: datetime,
    budget: int,
    task: str = "",
    session_id: str = "",
) -> Brief:
    """Write the brief. `session_id` is told to an agent, so that it can name its own session."""
    room = budget - 1  # for the line end that printing adds
    step = first_step(status)
    every = groups(status, step, current, task)
    chosen: Chosen = set()
    heads = _heads(status, step, current, session_id)
    head = next((h for h in heads if len(_render(h, every, chosen, terse=True)) <= room), None)
    if head is None:
        return Brief(clip(heads[-1][0], room), tuple(_omitted(every, chosen)))
    terse = budget < 800 or len(_render(head, every, chosen, terse=False)) > room
    order = sorted(
        (rank, number, at)
        for number, group in enumerate(every)
        for at, (rank, _) in enumerate(group.facts[: group.most])
    )
    whole = {(number, at) for _, number, at in order}
    if len(order) <= _MOST_FACTS and len(_render(head, every, whole, terse=terse)) <= room:
        chosen = whole
    full: set[int] = set()
    for _, number, at in order[: 2 * _MOST_FACTS] if chosen != whole else ():
        trial = chosen | {(number, at)}
        if number not in full and len(_render(head, every, trial, terse=terse)) <= room:
            chosen = trial
        else:
            full.add(number)  # A later fact must not stand in for the one that did not fit.
    return Brief(_render(head, every, chosen, terse=terse), tuple(_omitted(every, chosen)))


def brief_of(
    workspace: Workspace, status: Status, *, budget: int = 0, task: str = "", session_id: str = ""
) -> Brief:
    budget = budget or workspace.config.brief_budget
    return write_brief(status, now(), budget, task, session_id)
