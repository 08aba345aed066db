"""What the brief could say. Each fact is a whole thought with its age, and none is an order."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from journal.checks.store import FEWER_VARIABLES
from journal.decisions.model import Decision
from journal.evidence import HIDDEN_FAILURES, CheckState, Evidence
from journal.handoffs.model import Handoff
from journal.notes.model import Note
from journal.progress.model import Item, how_far_behind, step_name, steps_of
from journal.repo.git.model import RecentCommit
from journal.repo.plan import JOURNAL
from journal.sessions.model import CONTRACT_WORDS
from journal.status.model import Status
from journal.status.steps import first_step, why_no_step
from journal.text.matching import comparable
from journal.text.moments import age, epoch, written_ago
from journal.text.plain import clip, counted, some, whole_thought, without_emphasis
from journal.text.terms import ranked

_LONGEST_ITEM = 200
_LONGEST_STEP = 300
_SELF_EXPLAINING = 40  # characters. A shorter step brings what its author wrote below it.
_MOST_RELATED, _MOST_UNRELATED = 5, 3
_MOST_WORDED = 300


class Group(NamedTuple):
    """Facts of one kind. Those with the lowest rank are the last to be left out."""

    heading: str
    facts: Sequence[tuple[int, str]]
    noun: str = ""  # for saying how many were left out
    command: str = "journal status"
    most: int = 6  # More are not worth their room, however much there is.


def _stepped(texts: Sequence[str], first: int, step: int) -> list[tuple[int, str]]:
    return [(first + step * at, text) for at, text in enumerate(texts)]


def _by_relevance(rows: list[tuple[str, bool]], related: int, other: int) -> list[tuple[int, str]]:
    return [((related if near else other) + 2 * at, text) for at, (text, near) in enumerate(rows)]


def _aside(*parts: str | None) -> str:
    return f" ({', '.join(filter(None, parts))})" if any(parts) else ""


def _thought(text: str, limit: int = _LONGEST_ITEM) -> str:
    return whole_thought(without_emphasis(text[: 4 * limit]), limit)


def item_words(item: Item, limit: int = _LONGEST_ITEM) -> str:
    text = without_emphasis(item.title[: 4 * limit])
    is_open_ended = text.rstrip()[-1:] in (":", "：")
    if item.detail and (is_open_ended or len(text) < _SELF_EXPLAINING):
        text += f" {item.detail}" if is_open_ended else f" — {item.detail}"
    return _thought(text, limit)


def place(status: Status) -> str:
    if status.git is None:
        return f"Journal of {status.name} (no git)."
    git = status.git
    where = f"{git.branch or 'detached'} at {git.head[:7] if git.head else 'no commit'}"
    changes = counted(len(git.uncommitted), "uncommitted file") if git.uncommitted else "clean"
    return f"Journal of {status.name}: {where}, {changes}."


def next_step(status: Status, current: datetime) -> str:
    lead = status.lead
    if lead.source.error:
        return f"Next step unknown: {lead.source.error}"
    if lead.progress.conflict_line:
        return f"Next step unknown: {lead.file}:{lead.progress.conflict_line} has conflict markers."
    if step := first_step(status):
        item = step.item
        label = "In progress" if item.role == "doing" else "Next step"
        origin = f"{item.file}:{item.line}" if item.line else "work state"
        doubt = step.doubt and f"doubtful: {step.doubt}"
        aside = _aside(origin, written_ago(item.written, current), doubt)
        return f"{label}{aside}: {item_words(item, _LONGEST_STEP)}"
    if not lead.source.exists:
        return "No plan or progress file yet."
    is_finished = why_no_step(status) == "finished" and not lead.progress.entries
    when = written_ago(lead.changed, current)
    when = when if when in ("", "uncommitted") else f"last changed {when}"
    return f"{'All done' if is_finished else 'No open step'} in {lead.file}{_aside(when)}."


def _subjects(commits: Sequence[RecentCommit]) -> str:
    return ", ".join(f'"{whole_thought(commit.subject, 70)}"' for commit in commits[:3])


def _git_saw(status: Status, current: datetime) -> Iterator[Group]:
    step, work = first_step(status), [commit for commit in status.recent if commit.is_work]
    if step and step.item.written:
        since = [c for c in status.recent[: step.item.commits_ago] if c.is_work]
        more = "over " * (step.item.commits_ago > len(status.recent))
    else:
        since, more = list(status.lead.since), ""
    if since and not any(finding.is_news for finding in status.drift):
        count = more + counted(len(since), "commit")
        line = f"Since that was written, {count}: {_subjects(since)}"
        yield Group("", [(2, line)])
    elif work and not since and not status.last_session:
        line = f"Latest commits{_aside(written_ago(work[0].at, current))}: {_subjects(work)}"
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
    rows = [f"- {_thought(name, 80)} ({evidence})" for name, evidence in shipped.items()]
    yield Group(
        "Still open, but looks done:",
        _stepped(rows, 3, 3),
        "finished-looking step",
        "journal drift",
        3,
    )
    doubtful = [
        f"- {_thought(item.text, 80)} ({item.remark})"
        for item in status.progress.done
        if item.remark
    ]
    is_mended = all(c.result == "passed" and c.evidence is Evidence.VERIFIED for c in status.checks)
    yield Group(
        "Done, but in doubt:",
        [] if is_mended else _stepped(doubtful, 3, 3),
        "doubtful tick",
        most=3,
    )


def _on_branch(status: Status, branch: str) -> str:
    return f"on {branch}" if branch and status.git and branch != status.git.branch else ""


def _work(status: Status, current: datetime) -> Iterator[Group]:
    work = status.tasks.active
    if work is None:
        return
    origin = _aside(age(work.updated, current), _on_branch(status, work.branch))
    yield Group("", [(1, f"Active task{origin}: {work.task}")], "task")
    labelled = (
        (2, "next action", [work.next]),
        (4, "hypothesis", [work.hypothesis]),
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
        for fact in _stepped([f"- {label}: {_thought(text)}" for text in texts if text], rank, 3)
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
        origin = _aside(opened.actor, written_ago(live.state_since, current), live.interruption)
        facts = [(2, f"Stopped session{origin}: {_thought(opened.task)}".rstrip(": "))]
        facts += [(4, f"- files: {some(edited, 6)}")] * bool(edited)
        yield Group("", [*facts, *_quoted(status, opened.id)], "session detail")


def _last_session(status: Status, current: datetime) -> Iterator[Group]:
    last = status.last_session
    facts = []
    if status.last_session_problem:
        facts.append((1, f"The newest session is unreadable: {status.last_session_problem}"))
    if last:
        label = "An earlier session" if facts else "Last session"
        origin = _aside(last.actor, age(last.ended, current), _on_branch(status, last.branch))
        facts.append((2, f"{label}{origin}: {_thought(last.summary)}"))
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
            f"- {each.text}{_aside(each.at and age(each.at, current))}",
            not each.at or epoch(each.at) >= last,
        )
        for each in status.elsewhere
    ]
    yield Group("Not in this working tree:", _by_relevance(rows, 2, 12), "absent record")


def check_words(check: CheckState, current: datetime) -> str:
    if check.result == "not run":
        return f"{check.name} not run" + ("" if check.approved else " (not approved)")
    outcome = " ".join(filter(None, (check.name, check.result, check.count_text)))
    when = f"ran {age(check.at, current)}" if check.at else "not run by this user here"
    changed = ", code changed since" if check.tree else ", code changed while it ran"
    why = (
        changed * (check.evidence is Evidence.STALE)
        + (f"; {HIDDEN_FAILURES}" if HIDDEN_FAILURES in check.remark else "")
        + ", perhaps without your environment variables" * (FEWER_VARIABLES in check.remark)
    )
    return f"{outcome} ({check.evidence}: {when}{why}{'' if check.approved else ', not approved'})"


def decisions_for(status: Status, topic: str) -> list[tuple[Decision, bool]]:
    """Those in force: the closest to the topic first, then the newest."""
    in_force = [decision for decision in status.decisions.decisions if decision.in_force]
    newest = in_force if status.decisions.newest_first else in_force[::-1]
    return ranked(topic, newest, lambda d: " ".join((d.title, d.why, *d.constraints, *d.rejected)))


def topic_of(status: Status, task: str = "") -> str:
    work = status.tasks.active
    if task and (work is None or work.task.casefold() != task.casefold()):
        return task
    if work:
        return " ".join((work.task, work.next, work.hypothesis, *work.files, *work.scope))
    step = first_step(status)
    return f"{step.item.title} {step.item.detail}" if step else ""


def _evidence(status: Status, current: datetime) -> Iterator[Group]:
    if status.checks:
        line = "Checks: " + "; ".join(check_words(check, current) for check in status.checks)
        yield Group("", [(2, line)], "check line")
    # The step's own line, and the list of what looks done, tell of the rest.
    told = ("looks-done", "behind") if first_step(status) else ("looks-done",)
    drift = [f"- {finding.text}" for finding in status.drift if finding.kind not in told]
    yield Group("Changed or in doubt:", _stepped(drift, 2, 1), "finding", "journal drift", 8)
    problems = [*(problem.message for problem in status.problems), *status.step_doubts()]
    said = (status.last_session_problem, status.lead.source.error)
    rows = [f"Warning: {text}" for text in problems if text not in said]
    yield Group("", _stepped(rows, 7, 4), "warning", "journal doctor")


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
            file = item.file * (
                not beside or item.file.split("/")[:2] != beside.file.split("/")[:2]
            )
            when = written_ago(item.written, current)
            when *= not beside or when != written_ago(beside.written, current)
            words = item_words(item) if step_name(item) == item.text else _thought(item.parent)
            rows.append(f"- {words}{_aside(file, when)}")
            beside = item
    return rows


def _progress(status: Status, current: datetime, said: set[str]) -> Iterator[Group]:
    step = first_step(status)
    first = step.item if step else None
    steps = steps_of(status.sources)
    # "Status: Complete" says nothing without the plan around it.
    state = [
        item
        for item in status.progress.state
        if item not in status.outranked
        if len(item.text.split()) > 2 or any(map(str.isdigit, item.text)) or not item.text.isascii()
    ]
    stale = " (stale: merged, and not checked since)" * status.state_is_stale
    lists = (
        ("Known issues:", status.progress.blockers, 3, 3, "known issue", 5),
        ("Also in progress:", [s for s in steps if s.role == "doing"], 6, 4, "started step", 3),
        ("Then:", [s for s in steps if s.role == "next"], 6, 3, "later step", 4),
        (f"State{stale}:", state, 12, 2, "state line", 4),
    )
    for heading, items, rank, gap, noun, most in lists:
        yield Group(
            heading, _stepped(_rows(items, said, current, first), rank, gap), noun, most=most
        )
    old = [
        f"Old: {source.file} is {how_far_behind(source)} behind."
        for source in status.sources[1:]
        if source.is_behind and not source.is_live and source.progress.steps()
    ]
    yield Group("", _stepped(old, 11, 4), "old plan", "journal sources", 2)


def _not_to_repeat(status: Status, topic: str, current: datetime) -> Iterator[Group]:
    work = status.tasks.active
    heading = "Already tried:"
    ruled_out = [
        f"- ruled out: {_thought(text)}" for text in reversed(work.ruled_out if work else ())
    ]
    yield Group(heading, _stepped(ruled_out, 4, 3), "ruled-out idea", most=10)
    failures = [failure for failure in status.failures if failure.is_open]
    rows = []
    for failure, _ in ranked(topic, failures, lambda f: f"{f.error} {f.file} {f.command}"):
        when = age(failure.seen[-1] if failure.seen else "", current)
        at = f" at {failure.place}" if failure.unsaid_place else ""
        tried = f"; not fixed by {clip(failure.tried[-1], 80)}" if failure.tried else ""
        seen = f"{counted(len(failure.seen), 'time')}, last {when}"
        command = clip(failure.command, 60)
        rows.append(f"- `{command}` failed {seen}{at}: {clip(failure.headline, 110)}{tried}")
    yield Group(heading, _stepped(rows, 4, 4), "open failure", "journal failures")


def decision_words(decision: Decision, current: datetime) -> str:
    """What was decided, and then what binds. A reason is given only where nothing does."""
    title = _thought(decision.title, 160).rstrip(".")
    parts = [f"{title}: {_thought(decision.choice, 160)}" if decision.choice else title]
    reason, rules = decision.said[: bool(decision.why)], decision.said[bool(decision.why) :]
    first_of_each = dict(reversed(rules))
    for label, text in [*reversed(first_of_each.items())][:2] or reason:
        # A rule that is cut short may say the opposite, so it is given whole or not at all.
        if not (words := _thought(text, 160)).endswith("…"):
            parts.append(f"{label}: {words}" if label else words)
    is_part = decision.form == "section"
    id = decision.id * (
        not is_part or (not decision.id.startswith("d-") and not decision.id.isdigit())
    )
    place = f"{decision.file}:{decision.line}" * is_part
    when = decision.date or written_ago(decision.written, current)
    text = parts[0]
    for part in parts[1:]:
        text += " — " if part[:1].islower() else " " if text[-1] in ".!?…。" else ". "
        text += part
    return text + _aside(id, place, when)


def _handoff_lines(
    handoff: Handoff, current: datetime, said: set[str]
) -> Iterator[tuple[int, str]]:
    standing = handoff.standing * (handoff.standing != "planned")
    origin = _aside(standing, written_ago(handoff.written, current))
    yield 0, f"- {handoff.topic}{origin}: {_thought(handoff.description)}".rstrip(": ")
    plan = handoff.plan
    lists = (("next", plan.steps()), ("known issue", plan.blockers), ("", plan.dead_ends))
    for label, items in lists:
        unsaid = [item for item in items if comparable(item.text) not in said]
        for at, item in enumerate(unsaid[:2]):
            yield (
                1 + 5 * at,
                f"  {label}: {item_words(item)}"
                if label
                else f"  {item.parent}: {_thought(item.text)}",
            )


def _note_line(note: Note, current: datetime) -> str:
    doubt = "" if note.evidence is Evidence.CLAIMED else note.evidence
    when = note.confirmed and age(note.confirmed, current)
    return f"- {_thought(note.description)}{_aside(when, doubt)}"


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
    paused = [f"- {w.task}{_aside(_on_branch(status, w.branch))}" for w in status.tasks.paused]
    yield Group("Other unfinished tasks:", _stepped(paused, 11, 3), "task", "journal work list")


def groups(status: Status, current: datetime, task: str) -> list[Group]:
    topic, step = topic_of(status, task), first_step(status)
    said = {comparable(step_name(step.item))} if step else set()
    return [
        *_git_saw(status, current),
        *_work(status, current),
        *_stopped(status, current),
        *_last_session(status, current),
        *_elsewhere(status, current),
        *_evidence(status, current),
        *_progress(status, current, said),
        *_not_to_repeat(status, topic, current),
        *_knowledge(status, topic, current, said),
    ]
