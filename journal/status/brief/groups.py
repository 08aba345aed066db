"""What the brief could say, in groups of ranked facts."""

from collections.abc import Iterator
from datetime import datetime

from journal.checks.failures.model import Failure
from journal.evidence import Evidence
from journal.handoffs.model import Handoff
from journal.notes.model import Note
from journal.progress.model import step_name
from journal.status.brief.facts import (
    Group,
    aside,
    check_words,
    decision_words,
    decisions_for,
    item_words,
    next_step,
    stepped,
    thought,
    topic_of,
)
from journal.status.brief.step import around_the_step, open_items, what_git_saw
from journal.status.model import Status
from journal.status.steps import NextStep, planned_step
from journal.text.matching import comparable
from journal.text.moments import age, epoch, written_ago
from journal.text.plain import clip, counted, some
from journal.text.terms import ranked
from journal.work.model import WorkState

_MOST_RELATED, _MOST_UNRELATED = 5, 3
_MOST_OF_OTHER_TASKS = 3


def _by_relevance(rows: list[tuple[str, bool]], related: int, other: int) -> list[tuple[int, str]]:
    return [((related if near else other) + 2 * at, text) for at, (text, near) in enumerate(rows)]


def _on_branch(status: Status, branch: str) -> str:
    return f"on {branch}" if branch and status.git and branch != status.git.branch else ""


def current_step(status: Status, work: WorkState, current: datetime) -> str:
    origin = aside(age(work.updated, current), _on_branch(status, work.branch))
    return f"Current step{origin}: {work.task}"


def _work(status: Status, current: datetime, *, is_named: bool) -> Iterator[Group]:
    """Yield the notes on the current step, and the step itself unless the head has named it."""
    work = status.tasks.active
    if work is None:
        return
    if not is_named:
        yield Group("", [(1, current_step(status, work, current))], "task")
    labelled = (
        (2, "next action", [work.next]),
        (4, "hunch", [work.hypothesis]),
        (5, "files", [some(work.files, 6)]),
        (7, "first action", [work.first_action]),
        (6, "edit scope", [some(work.scope, 6)]),
        (6, "to be proved by the check", [work.prove_with]),
        (8, "confirmed", work.confirmed[::-1]),
        (8, "only assumed", work.assumed[::-1]),
        (9, "risk", work.risks[::-1]),
    )
    facts = [
        fact
        for rank, label, texts in labelled
        for fact in stepped([f"- {label}: {thought(text)}" for text in texts if text], rank, 3)
    ]
    yield Group("", facts, "task detail", most=20)


def _quoted(status: Status, session_id: str) -> list[tuple[int, str]]:
    words = status.words_of(session_id)
    if words is None:
        return []
    but = words.contradiction and f", but {words.contradiction}"
    return [(2 if but else 3, f'- it said "{words.text}"{but}')]


def _stopped(status: Status, current: datetime) -> Iterator[Group]:
    """Yield the sessions that broke off. They have no record yet, and are where the thread is."""
    for live in (live for live in status.open_sessions if live.state == "stopped"):
        opened = live.session
        edited = [*dict.fromkeys(event.text for event in live.events if event.kind == "edit")]
        origin = aside(opened.actor, written_ago(live.state_since, current), live.interruption)
        facts = [(2, f"Stopped session{origin}: {thought(opened.task or live.asked)}".rstrip(": "))]
        if edited:
            facts.append((4, f"- files: {some(edited, 6)}"))
        yield Group("", [*facts, *_quoted(status, opened.id)], "session detail")


def _last_session(status: Status, current: datetime) -> Iterator[Group]:
    """Yield the last session. An agent's work since the last record comes first."""
    latest = {each.id: each for each in (status.last_session, status.last_conversation) if each}
    facts = []
    if status.last_session_problem:
        facts.append((1, f"The newest session is unreadable: {status.last_session_problem}"))
    for last in reversed(latest.values()):
        label = "An earlier session" if facts else "Last session"
        cause = "" if last.interruption in last.summary else last.interruption
        origin = aside(last.actor, age(last.ended, current), _on_branch(status, last.branch), cause)
        facts.append((2, f"{label}{origin}: {thought(last.summary)}"))
        facts += _quoted(status, last.id)
        if not all(file in last.summary for file in last.files[:4]):
            facts.append((8, f"- files: {some(last.files, 4)}"))
        if last.unattributed:
            facts.append((9, f"- changed meanwhile, by whom is unknown: {some(last.unattributed)}"))
        if last.contract in ("violated", "partly followed"):
            facts.append((9, f"- it {last.contract_words}"))
    yield Group("", facts, "session detail", "journal log")


def _elsewhere(status: Status, current: datetime) -> Iterator[Group]:
    """Yield the records of other branches. Those newer than the last session rank high."""
    last = epoch(status.last_session.ended) if status.last_session else 0
    rows = []
    for record in status.elsewhere:
        when = aside(record.at and age(record.at, current))
        rows.append((f"- {record.text}{when}", not record.at or epoch(record.at) >= last))
    yield Group("Not in this working tree:", _by_relevance(rows, 2, 12), "absent record")


def _evidence(status: Status, current: datetime) -> Iterator[Group]:
    """Yield the checks, the drift and the warnings."""
    if status.checks:
        line = "Checks: " + "; ".join(check_words(check, current) for check in status.checks)
        yield Group("", [(2, line)], "check line")
    # The commits since, and the list of what looks done, tell of these.
    told = ("looks-done", "behind")
    drift = [f"- {finding.text}" for finding in status.drift if finding.kind not in told]
    yield Group("Changed or in doubt:", stepped(drift, 2, 1), "finding", "journal drift", 8)
    problems = [*(problem.message for problem in status.problems), *status.other_doubts()]
    mentioned = (status.last_session_problem, status.lead.source.error)
    rows = [f"Warning: {text}" for text in problems if text not in mentioned]
    yield Group("", stepped(rows, 7, 4), "warning", "journal doctor")


def _handoff_lines(
    handoff: Handoff, current: datetime, mentioned: set[str]
) -> Iterator[tuple[int, str]]:
    standing = "" if handoff.standing == "planned" else handoff.standing
    origin = aside(standing, written_ago(handoff.written, current))
    yield 0, f"- {handoff.topic}{origin}: {thought(handoff.description)}".rstrip(": ")
    plan = handoff.plan
    lists = (("next", plan.steps()), ("known issue", plan.blockers), ("", plan.dead_ends))
    for label, items in lists:
        unsaid = [item for item in items if comparable(item.text) not in mentioned]
        for at, item in enumerate(unsaid[:2]):
            words = (
                f"{label}: {item_words(item)}" if label else f"{item.parent}: {thought(item.text)}"
            )
            yield 1 + 5 * at, f"  {words}"


def _note_line(note: Note, current: datetime) -> str:
    doubt = note.evidence if note.evidence in (Evidence.STALE, Evidence.CONTRADICTED) else ""
    when = note.confirmed and age(note.confirmed, current)
    return f"- {thought(note.description)}{aside(when, doubt)}"


def _knowledge(
    status: Status, topic: str, current: datetime, mentioned: set[str]
) -> Iterator[Group]:
    """Yield the decisions, handoffs and notes, the closest to the topic first."""
    in_force = decisions_for(status, topic)
    related = sum(near for _, near in in_force)
    most = max(min(related, _MOST_RELATED), _MOST_UNRELATED)
    decisions = [
        (f"- {decision_words(d, current)}" if at < most else "", near)
        for at, (d, near) in enumerate(in_force)
    ]
    yield Group(
        "Decided:", _by_relevance(decisions, 4, 8), "decision", "journal status --json", most
    )
    open_handoffs = [handoff for handoff in status.handoffs if handoff.actionable]
    heading = "Open handoffs (`journal show TOPIC`):"
    handoffs = ranked(topic, open_handoffs, lambda h: f"{h.topic} {h.description}")
    for at, (handoff, near) in enumerate(handoffs):
        title, *details = [
            (rank + (3 if near else 5) + 2 * at, text)
            for rank, text in _handoff_lines(handoff, current, mentioned)
        ]
        if not details and any(source.file == handoff.file for source in status.live_sources):
            continue  # Its steps were given above.
        yield Group(heading, [title], "handoff", "journal handoff list", int(at < _MOST_RELATED))
        yield Group(heading, details if at < 2 else [])
    standing = [note for note in status.notes if note.evidence is not Evidence.RETRACTED]
    closest = ranked(topic, standing, lambda note: " ".join((note.description, *note.files)))
    notes = [(_note_line(note, current), near) for note, near in closest]
    yield Group("Notes:", _by_relevance(notes, 6, 13), "note", "journal note list")
    paused = [f"- {w.task}{aside(_on_branch(status, w.branch))}" for w in status.tasks.paused]
    yield Group("Other unfinished steps:", stepped(paused, 11, 3), "task", "journal work list")


def groups(status: Status, step: NextStep | None, current: datetime, task: str) -> list[Group]:
    """List all that the brief could say after its head, which names `step`."""
    topic, is_typed = topic_of(status, step, task), bool(step and not step.item.line)
    planned = planned_step(status) if is_typed else None
    after = [(1, next_step(status, planned, current, "After it"))] if planned else []
    named = [each.item for each in (step, planned) if each] + list(step.candidates if step else ())
    mentioned = {comparable(step_name(item)) for item in named}
    return [
        *around_the_step(status, step),
        *_work(status, current, is_named=is_typed),
        Group("", after),
        *what_git_saw(status, planned or step, current),
        *_stopped(status, current),
        *_last_session(status, current),
        *_elsewhere(status, current),
        *_evidence(status, current),
        *open_items(status, step, current, mentioned),
        ruled_out(status, topic),
        open_failures(status, topic, current),
        *_knowledge(status, topic, current, mentioned),
    ]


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
