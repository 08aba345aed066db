"""What the brief could say, in groups of ranked facts."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from journal.evidence import Evidence
from journal.handoffs.model import Handoff
from journal.notes.model import Note
from journal.progress.model import Item, how_far_behind, step_name, steps_of
from journal.repo.git.model import RecentCommit
from journal.repo.plan import JOURNAL
from journal.sessions.model import CONTRACT_WORDS
from journal.status.brief.dead_ends import issues_besides_failures, open_failures, ruled_out
from journal.status.brief.facts import (
    Group,
    aside,
    check_words,
    decision_words,
    decisions_for,
    item_words,
    stepped,
    thought,
    topic_of,
)
from journal.status.brief.step import around_the_step
from journal.status.model import Status
from journal.status.steps import first_step
from journal.text.matching import comparable
from journal.text.moments import age, epoch, written_ago
from journal.text.plain import counted, some, whole_thought
from journal.text.terms import ranked

_MOST_RELATED, _MOST_UNRELATED = 5, 3
_MOST_WORDED = 300


def _by_relevance(rows: list[tuple[str, bool]], related: int, other: int) -> list[tuple[int, str]]:
    return [((related if near else other) + 2 * at, text) for at, (text, near) in enumerate(rows)]


def _subjects(commits: Sequence[RecentCommit]) -> str:
    return ", ".join(f'"{whole_thought(commit.subject, 70)}"' for commit in commits[:3])


def _git_saw(status: Status, current: datetime) -> Iterator[Group]:
    step, work = first_step(status), [commit for commit in status.recent if commit.is_work]
    if step and step.item.written:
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
    changed = [
        file
        for file in (status.git.uncommitted if status.git else ())
        if not file.startswith(JOURNAL)
    ]
    if changed:
        yield Group("", [(5, f"Uncommitted: {some(changed, 6)}")])
    shipped = {
        step_name(s): s.looks_done
        for s in steps_of(status.sources)
        if s.looks_done and s != (step and step.item)
    }
    rows = [f"- {thought(name, 80)} ({evidence})" for name, evidence in shipped.items()]
    yield Group(
        "Still open, but looks done:",
        stepped(rows, 3, 3),
        "finished-looking step",
        "journal drift",
        3,
    )
    doubtful = [
        f"- {thought(item.text, 80)} ({item.remark})"
        for item in status.progress.done
        if item.remark
    ]
    is_mended = all(c.result == "passed" and c.evidence is Evidence.VERIFIED for c in status.checks)
    yield Group(
        "Done, but in doubt:",
        [] if is_mended else stepped(doubtful, 3, 3),
        "doubtful tick",
        most=3,
    )


def _on_branch(status: Status, branch: str) -> str:
    return f"on {branch}" if branch and status.git and branch != status.git.branch else ""


def _work(status: Status, current: datetime) -> Iterator[Group]:
    work = status.tasks.active
    if work is None:
        return
    origin = aside(age(work.updated, current), _on_branch(status, work.branch))
    yield Group("", [(1, f"Current step{origin}: {work.task}")], "task")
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
    """A session that broke off has no record yet, and is where the thread is."""
    for live in (live for live in status.open_sessions if live.state == "stopped"):
        opened = live.session
        edited = [*dict.fromkeys(event.text for event in live.events if event.kind == "edit")]
        origin = aside(opened.actor, written_ago(live.state_since, current), live.interruption)
        facts = [(2, f"Stopped session{origin}: {thought(opened.task or live.asked)}".rstrip(": "))]
        if edited:
            facts.append((4, f"- files: {some(edited, 6)}"))
        yield Group("", [*facts, *_quoted(status, opened.id)], "session detail")


def _last_session(status: Status, current: datetime) -> Iterator[Group]:
    """An agent's work since the last record comes first, and takes the place of its own record."""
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
            facts.append((9, f"- it {CONTRACT_WORDS[last.contract]}"))
    yield Group("", facts, "session detail", "journal log")


def _elsewhere(status: Status, current: datetime) -> Iterator[Group]:
    """What is newer than the last session here is where the thread may be."""
    last = epoch(status.last_session.ended) if status.last_session else 0
    rows = [
        (
            f"- {each.text}{aside(each.at and age(each.at, current))}",
            not each.at or epoch(each.at) >= last,
        )
        for each in status.elsewhere
    ]
    yield Group("Not in this working tree:", _by_relevance(rows, 2, 12), "absent record")


def _evidence(status: Status, current: datetime) -> Iterator[Group]:
    if status.checks:
        line = "Checks: " + "; ".join(check_words(check, current) for check in status.checks)
        yield Group("", [(2, line)], "check line")
    # The commits since, and the list of what looks done, tell of these.
    told = ("looks-done", "behind")
    drift = [f"- {finding.text}" for finding in status.drift if finding.kind not in told]
    yield Group("Changed or in doubt:", stepped(drift, 2, 1), "finding", "journal drift", 8)
    problems = [*(problem.message for problem in status.problems), *status.other_doubts()]
    said = (status.last_session_problem, status.lead.source.error)
    rows = [f"Warning: {text}" for text in problems if text not in said]
    yield Group("", stepped(rows, 7, 4), "warning", "journal doctor")


def _rows(
    items: Iterable[Item], said: set[str], current: datetime, beside: Item | None
) -> list[str]:
    """Each thing once. Its file and its age are given where they differ from the line before."""
    rows: list[str] = []
    for item in items:
        if len(rows) > _MOST_WORDED:
            rows.append("")  # It is only counted.
            continue
        name = comparable(step_name(item))
        if name not in said and not item.looks_done:
            said.add(name)
            is_beside = beside and item.file.split("/")[:2] == beside.file.split("/")[:2]
            file = "" if is_beside else item.file
            when = written_ago(item.written, current)
            if beside and when == written_ago(beside.written, current):
                when = ""
            words = item_words(item) if step_name(item) == item.text else thought(item.parent)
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


def _progress(status: Status, current: datetime, said: set[str]) -> Iterator[Group]:
    step = first_step(status)
    first = step.item if step else None
    steps = steps_of(status.sources)
    stale = " (stale: merged, and not checked since)" if status.state_is_stale else ""
    issues = issues_besides_failures(status)
    later = "Also open:" if step and step.doubt else "Then:"
    lists = (
        ("Known issues:", issues, 3, 3, "known issue", 5),
        ("Also in progress:", [s for s in steps if s.role == "doing"], 6, 4, "started step", 3),
        (later, [s for s in steps if s.role == "next"], 6, 3, "later step", 4),
        (f"State{stale}:", _state(status), 12, 2, "state line", 4),
    )
    for heading, items, rank, gap, noun, most in lists:
        yield Group(
            heading, stepped(_rows(items, said, current, first), rank, gap), noun, most=most
        )
    old = [
        f"Old: {source.file} is {how_far_behind(source)} behind."
        for source in status.sources[1:]
        if source.is_behind and not source.is_live and source.progress.steps()
    ]
    yield Group("", stepped(old, 11, 4), "old plan", "journal sources", 2)


def _handoff_lines(
    handoff: Handoff, current: datetime, said: set[str]
) -> Iterator[tuple[int, str]]:
    standing = "" if handoff.standing == "planned" else handoff.standing
    origin = aside(standing, written_ago(handoff.written, current))
    yield 0, f"- {handoff.topic}{origin}: {thought(handoff.description)}".rstrip(": ")
    plan = handoff.plan
    lists = (("next", plan.steps()), ("known issue", plan.blockers), ("", plan.dead_ends))
    for label, items in lists:
        unsaid = [item for item in items if comparable(item.text) not in said]
        for at, item in enumerate(unsaid[:2]):
            yield (
                1 + 5 * at,
                f"  {label}: {item_words(item)}"
                if label
                else f"  {item.parent}: {thought(item.text)}",
            )


def _note_line(note: Note, current: datetime) -> str:
    doubt = note.evidence if note.evidence in (Evidence.STALE, Evidence.CONTRADICTED) else ""
    when = note.confirmed and age(note.confirmed, current)
    return f"- {thought(note.description)}{aside(when, doubt)}"


def _knowledge(status: Status, topic: str, current: datetime, said: set[str]) -> Iterator[Group]:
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
            for rank, text in _handoff_lines(handoff, current, said)
        ]
        if not details and any(source.file == handoff.file for source in status.live_sources):
            continue  # Its steps were given above.
        yield Group(heading, [title], "handoff", "journal handoff list", int(at < _MOST_RELATED))
        yield Group(heading, details if at < 2 else [])
    standing = [note for note in status.notes if note.evidence is not Evidence.RETRACTED]
    notes = [
        (
            _note_line(note, current),
            near,
        )
        for note, near in ranked(topic, standing, lambda n: " ".join((n.description, *n.files)))
    ]
    yield Group("Notes:", _by_relevance(notes, 6, 13), "note", "journal note list")
    paused = [f"- {w.task}{aside(_on_branch(status, w.branch))}" for w in status.tasks.paused]
    yield Group("Other unfinished tasks:", stepped(paused, 11, 3), "task", "journal work list")


def groups(status: Status, current: datetime, task: str) -> list[Group]:
    topic, step = topic_of(status, task), first_step(status)
    said = (
        {comparable(step_name(item)) for item in (step.item, *step.candidates)} if step else set()
    )
    return [
        *around_the_step(status),
        *_git_saw(status, current),
        *_work(status, current),
        *_stopped(status, current),
        *_last_session(status, current),
        *_elsewhere(status, current),
        *_evidence(status, current),
        *_progress(status, current, said),
        ruled_out(status, topic),
        open_failures(status, topic, current),
        *_knowledge(status, topic, current, said),
    ]
