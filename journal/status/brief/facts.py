"""How the brief words a step, a check or a decision. Each is a whole thought, and no order."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from journal.decisions.model import Decision
from journal.evidence import FEWER_VARIABLES, HIDDEN_FAILURES, CheckState, Evidence
from journal.progress.model import Item
from journal.status.model import Status
from journal.status.steps import NextStep, why_no_step
from journal.text.moments import age, today, written_ago
from journal.text.plain import counted, whole_thought, without_emphasis
from journal.text.terms import ranked

_JUST_DECIDED = timedelta(days=7)
_LONGEST_ITEM = 200
_LONGEST_STEP = 300
_LONGEST_HEADING = 90
_SELF_EXPLAINING = 40  # characters. A shorter step brings what its author wrote below it.


class Group(NamedTuple):
    """Facts of one kind. Those with the lowest rank are the last to be left out."""

    heading: str
    facts: Sequence[tuple[int, str]]
    noun: str = ""  # for saying how many were left out
    command: str = "journal status"
    most: int = 6  # More are not worth their room, however much there is.


def stepped(texts: Sequence[str], first: int, step: int) -> list[tuple[int, str]]:
    """Rank texts from `first` on, each `step` further back than the one before."""
    return [(first + step * at, text) for at, text in enumerate(texts)]


def aside(*parts: str | None) -> str:
    return f" ({', '.join(filter(None, parts))})" if any(parts) else ""


def thought(text: str, limit: int = _LONGEST_ITEM) -> str:
    return whole_thought(without_emphasis(text[: 4 * limit]), limit)


def item_words(item: Item, limit: int = _LONGEST_ITEM) -> str:
    """Word an item under its heading, with its detail if it says too little alone."""
    text = without_emphasis(item.text[: 4 * limit])
    is_own_heading = item.parent.lstrip("0123456789.) ") in ("", text)
    heading = "" if is_own_heading else f"{thought(item.parent, _LONGEST_HEADING)} › "
    is_open_ended = text.rstrip()[-1:] in (":", "：")
    if item.detail and (is_open_ended or len(heading + text) < _SELF_EXPLAINING):
        detail = item.detail.replace(":;", ";").rstrip(":")
        text += f" {detail}" if is_open_ended else f" — {detail}"
    return heading + thought(text, max(limit - len(heading), limit // 2))


def place(status: Status) -> str:
    if status.git is None:
        return f"Journal of {status.name} (no git)."
    git = status.git
    where = f"{git.branch or 'detached'} at {git.head[:7] if git.head else 'no commit'}"
    changes = counted(len(git.uncommitted), "uncommitted file") if git.uncommitted else "clean"
    return f"Journal of {status.name}: {where}, {changes}."


def next_step(status: Status, step: NextStep | None, current: datetime, label: str = "") -> str:
    """Word a step, so that a guess looks like one, or else why there is none."""
    lead = status.lead
    if lead.source.error:
        return f"Next step unknown: {lead.source.error}"
    if lead.progress.conflict_line:
        return f"Next step unknown: {lead.file}:{lead.progress.conflict_line} has conflict markers."
    if step:
        item = step.candidates[0] if step.candidates else step.item
        label = label or ("In progress" if item.role == "doing" and not step.doubt else "Next step")
        guess = step.doubt and f"a guess: {step.doubt}"
        where = aside(f"{item.file}:{item.line}", written_ago(item.written, current), guess)
        return f"{label}{where}: {item_words(item, _LONGEST_STEP)}"
    if not lead.source.exists:
        return "No plan or progress file yet."
    if blocked := blocked_steps(status):
        where = aside(f"{blocked[0].file}:{blocked[0].line}")
        first = item_words(blocked[0])
        return f"No step is ready in {lead.file}: {len(blocked)} blocked. The first{where}: {first}"
    when = written_ago(lead.changed, current)
    when = when if when in ("", "uncommitted") else f"last changed {when}"
    outcome = "All done" if why_no_step(status) == "finished" else "No step found"
    return f"{outcome} in {lead.file}{aside(when)}."


def blocked_steps(status: Status) -> list[Item]:
    """List the leading source's blockers that are steps, as opposed to its known issues."""
    progress = status.lead.progress
    return [i for i in progress.blockers if progress.is_unfinished or i.line in progress.open_marks]


def check_words(check: CheckState, current: datetime) -> str:
    if check.result == "not run":
        return f"{check.name} not run" + ("" if check.approved else " (not approved)")
    outcome = " ".join(filter(None, (check.name, check.result, check.count_text)))
    remark = f"ran {age(check.at, current)}" if check.at else "not checked here"
    if check.evidence in (Evidence.VERIFIED, Evidence.STALE):
        remark = f"{check.evidence}: {remark}"
    if check.evidence is Evidence.STALE:
        remark += ", code changed since" if check.tree else ", code changed while it ran"
    if HIDDEN_FAILURES in check.remark:
        remark += f"; {HIDDEN_FAILURES}"
    if FEWER_VARIABLES in check.remark:
        remark += ", perhaps without your environment variables"
    return outcome + aside(remark, "" if check.approved else "not approved")


def decisions_for(status: Status, topic: str) -> list[tuple[Decision, bool]]:
    """List the decisions in force: one that was just made, the closest to the topic, the newest."""
    in_force = [decision for decision in status.decisions.decisions if decision.in_force]
    newest = in_force if status.decisions.newest_first else in_force[::-1]
    close = ranked(topic, newest, lambda d: " ".join((d.title, d.why, *d.constraints, *d.rejected)))
    latest = max(newest, key=lambda decision: decision.date or "", default=None)
    if latest is None or (latest.date or "") < str(today() - _JUST_DECIDED):
        return close
    return [(latest, True), *(pair for pair in close if pair[0] is not latest)]


def topic_of(status: Status, step: NextStep | None, task: str = "") -> str:
    """Give the words by which decisions, notes and dead ends are ranked."""
    work = status.tasks.active
    if task and (work is None or work.task.casefold() != task.casefold()):
        return task
    if work:
        return " ".join((work.task, work.next, work.hypothesis, *work.files, *work.scope))
    return f"{step.item.title} {step.item.detail}" if step else ""


def _joined(text: str, more: str) -> str:
    if more.startswith((",", ";")):
        return text + more
    if more[:1].islower():
        return f"{text} — {more}"
    return f"{text} {more}" if text.endswith((".", "!", "?", "。")) else f"{text}. {more}"


def decision_words(decision: Decision, current: datetime) -> str:
    """Word what was decided, and then what binds. A reason is given only where nothing does."""
    text = thought(decision.title, 160).rstrip(".")
    if decision.choice:
        text += f": {thought(decision.choice, 160)}"
    reason = decision.said[:1] if decision.why else ()
    first_of_each: dict[str, str] = {}
    for label, part in decision.said[len(reason) :]:
        first_of_each.setdefault(label, part)
    for label, part in [*first_of_each.items()][:2] or reason:
        # A rule that is cut short may say the opposite, so it is given whole or not at all.
        words = thought(part, 160)
        if not words.endswith(("…", ":", "：")) and not text.endswith("…"):
            text = _joined(text, f"{label}: {words}" if label else words)
    when = decision.date or written_ago(decision.written, current)
    if decision.form != "section":
        return text + aside(decision.id, when)
    is_position = decision.id.startswith("d-") or decision.id.isdigit()
    return text + aside(
        "" if is_position else decision.id, f"{decision.file}:{decision.line}", when
    )
