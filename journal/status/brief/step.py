"""What the brief says around the step: its rivals, the commits since, and what else is open."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from journal.evidence import Evidence
from journal.progress.model import HOW_TO_SETTLE, Item, Part, how_far_behind, step_name, steps_of
from journal.repo.git.model import RecentCommit
from journal.repo.plan import JOURNAL
from journal.status.brief.facts import (
    Group,
    aside,
    blocked_steps,
    item_words,
    stepped,
    thought,
)
from journal.status.model import Status
from journal.status.steps import NextStep, is_unreadable, why_no_step
from journal.text.matching import comparable
from journal.text.moments import written_ago
from journal.text.plain import counted, some, whole_thought

_MOST_PARTS = 8
_LONGEST_RIVAL = 150
_MOST_WORDED = 300


def _outline(parts: tuple[Part, ...]) -> list[Part]:
    """Pick the outermost headings below the file's title. Of a log, the newest entry is enough."""
    if parts and all(part.end_line <= parts[0].end_line for part in parts):
        parts = parts[1:] or parts
    outer: list[Part] = []
    for part in parts:
        if not outer or part.line > outer[-1].end_line:
            outer.append(part)
    outer = [part for part in outer if part.reading != "older entry"]
    # What is current stands at the top of a file, or at its end.
    half = _MOST_PARTS // 2
    return outer if len(outer) <= _MOST_PARTS else outer[:half] + outer[-half:]


def around_the_step(status: Status, step: NextStep | None) -> Iterator[Group]:
    """Yield the rivals of a guess, or the file's outline where no step was found."""
    if step is None:
        is_explained = is_unreadable(status) or blocked_steps(status)
        if not is_explained and why_no_step(status) != "finished":
            parts = _outline(status.lead.progress.parts)
            rows = [f"- {thought(part.title, 70)} (line {part.line})" for part in parts]
            yield Group("It has:", stepped(rows, 2, 1), most=_MOST_PARTS)
    elif step.doubt:
        rivals = [
            f"- {item_words(i, _LONGEST_RIVAL)} ({i.file}:{i.line})" for i in step.candidates[1:]
        ]
        yield Group("Or:", stepped(rivals, 0, 0), "candidate", "journal next")
        yield Group("", [(1, HOW_TO_SETTLE)])


def _issues_besides_failures(status: Status) -> list[Item]:
    """List the known issues, less a clock-out's line on a check whose failure is listed."""
    failing = {failure.command for failure in status.failures if failure.is_open}
    names = [check.name for check in status.checks if check.command in failing]
    return [i for i in status.current_issues() if status.issues_of_checks.get(i.text) not in names]


def _subjects(commits: Sequence[RecentCommit]) -> str:
    return ", ".join(f'"{whole_thought(commit.subject, 70)}"' for commit in commits[:3])


def what_git_saw(status: Status, step: NextStep | None, current: datetime) -> Iterator[Group]:
    """Yield the commits since the step was written, what is uncommitted, and what looks done."""
    work = [commit for commit in status.recent if commit.is_work]
    if step and step.item.written and step.item.line:
        since = [c for c in status.recent[: step.item.commits_ago] if c.is_work]
        more = "over " if step.item.commits_ago > len(status.recent) else ""
    else:
        since, more = list(status.lead.since), ""
    if since and not any(finding.is_news for finding in status.drift):
        count = more + counted(len(since), "commit")
        line = f"Since that was written, {count}: {_subjects(since)}"
        yield Group("", [(2, line)])
    elif work and not since and not status.last_session:
        line = f"Latest commits{aside(written_ago(work[0].at, current))}: {_subjects(work)}"
        yield Group("", [(7 if step else 2, line)])
    uncommitted = status.git.uncommitted if status.git else ()
    if changed := [file for file in uncommitted if not file.startswith(JOURNAL)]:
        yield Group("", [(5, f"Uncommitted: {some(changed, 6)}")])
    shipped = {
        step_name(s): s.looks_done
        for s in steps_of(status.sources)
        if s.looks_done and s != (step and step.item)
    }
    rows = [f"- {thought(name, 80)} ({evidence})" for name, evidence in shipped.items()]
    heading = "Still open, but looks done:"
    yield Group(heading, stepped(rows, 3, 3), "finished-looking step", "journal drift", 3)
    if not all(c.result == "passed" and c.evidence is Evidence.VERIFIED for c in status.checks):
        rows = [f"- {thought(i.text, 80)} ({i.remark})" for i in status.progress.done if i.remark]
        yield Group("Done, but in doubt:", stepped(rows, 3, 3), "doubtful tick", most=3)


def _rows(
    items: Iterable[Item], mentioned: set[str], current: datetime, beside: Item | None, limit: int
) -> list[str]:
    """Word each item once, with its file and its age where they differ from the line before."""
    rows: list[str] = []
    for item in items:
        if len(rows) > _MOST_WORDED:
            rows.append("")  # It is only counted.
            continue
        name = comparable(step_name(item))
        if name not in mentioned and not item.looks_done:
            mentioned.add(name)
            is_beside = beside and item.file.split("/")[:2] == beside.file.split("/")[:2]
            file = "" if is_beside else item.file
            when = written_ago(item.written, current)
            if beside and when == written_ago(beside.written, current):
                when = ""
            is_whole = step_name(item) == item.text
            words = item_words(item, limit) if is_whole else thought(item.parent, limit)
            rows.append(f"- {words}{aside(file, when)}")
            beside = item
    return rows


def _state(status: Status) -> list[Item]:
    """List the lines of the state that stand on their own and are not out of date."""
    behind = {file for source in status.sources if source.is_behind for file in source.files}
    return [
        item
        for item in status.progress.state
        if item not in status.outranked and item.file not in behind
        if item.detail or not item.text.endswith((":", "："))
        # "Status: Complete" says nothing without the plan around it.
        if len(item.text.split()) > 2 or any(map(str.isdigit, item.text)) or not item.text.isascii()
    ]


def open_items(
    status: Status, step: NextStep | None, current: datetime, mentioned: set[str]
) -> Iterator[Group]:
    first = step.item if step else None
    steps = steps_of(status.sources)
    stale = " (stale: merged, and not checked since)" if status.state_is_stale else ""
    issues = _issues_besides_failures(status)
    later = ("Then:", [s for s in steps if s.role == "next"], 6, 3, "later step", 4)
    if step and step.doubt:  # Then the right step may well be among the others.
        others = [s for s in (*step.others, *steps) if s.role == "next"]
        later = ("Also open:", others, 2, 1, "later step", 8)
    lists = (
        ("Known issues:", issues, 3, 3, "known issue", 5),
        ("Also in progress:", [s for s in steps if s.role == "doing"], 6, 4, "started step", 3),
        later,
        (f"State{stale}:", _state(status), 12, 2, "state line", 4),
    )
    for heading, items, rank, gap, noun, most in lists:
        rows = _rows(items, mentioned, current, first, 100 if heading == "Also open:" else 200)
        yield Group(heading, stepped(rows, rank, gap), noun, most=most)
    old = [
        f"Old: {source.file} is {how_far_behind(source)} behind."
        for source in status.sources[1:]
        if source.is_behind and not source.is_live and source.progress.steps()
    ]
    yield Group("", stepped(old, 11, 4), "old plan", "journal sources", 2)
