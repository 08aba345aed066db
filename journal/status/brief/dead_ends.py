"""What not to try again: what was ruled out, and what still fails. Each is said once."""

from datetime import datetime

from journal.checks.failures.model import Failure
from journal.progress.model import Item
from journal.status.brief.facts import Group, aside, stepped, thought
from journal.status.model import Status
from journal.text.matching import comparable
from journal.text.moments import age
from journal.text.plain import clip, counted
from journal.text.terms import ranked

_MOST_OF_OTHER_TASKS = 3


def ruled_out(status: Status, topic: str) -> Group:
    """List the current step's, and then those of other tasks that bear on the topic."""
    work = status.tasks.active
    rows = {
        comparable(text): f"- {thought(text)}" for text in reversed(work.ruled_out if work else ())
    }
    beside = {task.id for task in status.tasks.running()}  # Each has a session of its own.
    earlier = [
        (task, text)
        for task in status.with_ruled_out
        if task.id not in beside
        for text in reversed(task.ruled_out)
        if comparable(text) not in rows
    ]
    closest = ranked(topic, earlier, lambda each: " ".join((each[0].task, each[1], *each[0].files)))
    for (task, text), is_related in closest[:_MOST_OF_OTHER_TASKS]:
        if is_related:
            origin = aside(f'for "{clip(task.task, 60)}"')
            rows.setdefault(comparable(text), f"- {thought(text)}{origin}")
    return Group("Ruled out:", stepped([*rows.values()], 4, 3), "ruled-out idea", most=10)


def _distinct(status: Status) -> list[Failure]:
    """List the open failures. One error in one place is one, whichever commands ran into it."""
    first: dict[tuple[str, str], Failure] = {}
    for failure in status.failures:
        if failure.is_open:
            key = (failure.headline, failure.place or failure.command)
            kept = first.setdefault(key, failure)
            first[key] = kept._replace(tried=kept.tried or failure.tried)
    return list(first.values())


def open_failures(status: Status, topic: str, current: datetime) -> Group:
    rows = []
    for failure, _ in ranked(topic, _distinct(status), lambda f: f"{f.error} {f.file} {f.command}"):
        when = age(failure.seen[-1] if failure.seen else "", current)
        at = f" at {failure.place}" if failure.unsaid_place else ""
        tried = f"; not fixed by {clip(failure.tried[-1], 80)}" if failure.tried else ""
        seen = f"{counted(len(failure.seen), 'time')}, last {when}"
        command = clip(failure.command, 60)
        rows.append(f"- `{command}` failed {seen}{at}: {clip(failure.headline, 110)}{tried}")
    return Group("Still failing:", stepped(rows, 3, 4), "open failure", "journal failures")


def issues_besides_failures(status: Status) -> list[Item]:
    """List the known issues, less a clock-out's line on a check whose failure is listed."""
    failing = {failure.command for failure in status.failures if failure.is_open}
    names = [check.name for check in status.checks if check.command in failing]
    return [i for i in status.current_issues() if status.issues_of_checks.get(i.text) not in names]
