"""A clock-out in the making. It is saved at every key, so it survives quitting and a kill."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from journal.clock.clock_out import ClockOut, finishes
from journal.decisions.model import Decision
from journal.evidence import CheckState, Evidence
from journal.progress.model import Item, StepSource, merged
from journal.repo import local_state
from journal.repo.git.model import GitState
from journal.repo.workspace import Workspace
from journal.sessions.model import PERSON, LiveSession
from journal.sessions.open import draft_name
from journal.stores.model import SEEN_IN_STORE
from journal.work.actions import WorkUpdate
from journal.work.model import BELIEF_FIELDS, WORK_TEXTS, WorkState

DECISION_FIELDS = ("title", "why", "rejected", "constraint")


class Draft(NamedTuple):
    typed: Mapping[str, str] = {}  # what stands in each input, by its name
    ticked: Sequence[str] = ()  # each a `tick_name`
    added: Sequence[Sequence[str]] = ()  # a list's name, and a line for it
    decisions: Sequence[Sequence[str]] = ()  # each as DECISION_FIELDS
    finishes_task: bool | None = None
    commit: bool = False
    commit_work: Sequence[str] = ()
    task_id: str | None = None  # that its answers are about; None in a draft of format 1

    def for_task(self, task_id: str) -> "Draft":
        """Without what was said of another task."""
        if self.task_id in (None, task_id):
            return self._replace(task_id=task_id)
        typed = {name: text for name, text in self.typed.items() if not name.startswith("work-")}
        return self._replace(typed=typed, finishes_task=None, task_id=task_id)

    def lines(self, name: str) -> tuple[str, ...]:
        """Those added, and the one still being typed."""
        every = (*(text for where, text in self.added if where == name), self.typed.get(name, ""))
        return tuple(text for text in every if text.strip())

    def typed_decision(self) -> tuple[str, ...]:
        return tuple(self.typed.get(name, "").strip() for name in DECISION_FIELDS)


def tick_name(item: Item) -> str:
    """Tells an item from others with the same words, however lines move."""
    return f"{item.title}\n{item.twins_before}" if item.twins_before else item.title


def as_decision(fields: Sequence[str]) -> Decision:
    title, why, rejected, constraint = fields
    rejects, rules = (rejected,) if rejected else (), (constraint,) if constraint else ()
    return Decision(title, None, why, rejects, rules)


def as_request(
    draft: Draft,
    sources: Sequence[StepSource],
    git: GitState | None,
    task: WorkState | None,
    done: Sequence[str],
) -> ClockOut:
    """Someone may have closed an item, or committed a file, since it was picked.

    `done` is what the session finished before the checklist opened.
    """
    uncommitted = git.uncommitted if git and draft.commit else ()
    texts = {
        name: draft.typed[f"work-{name}"] for name in WORK_TEXTS if f"work-{name}" in draft.typed
    }
    picked: dict[str, Item] = {}
    for item in (item for item in merged(sources).open_items() if tick_name(item) in draft.ticked):
        picked.setdefault(tick_name(item), item)
    request = ClockOut(
        summary=draft.typed.get("summary", ""),
        ticked=tuple(picked.values()),
        also_done=draft.lines("done"),
        task=task,
        next=(*draft.lines("next"), *draft.lines("later")),
        blockers=draft.lines("blockers"),
        decisions=tuple(
            as_decision(f) for f in (*draft.decisions, draft.typed_decision()) if any(f)
        ),
        work=WorkUpdate(texts, {name: draft.lines(f"work-{name}") for name in BELIEF_FIELDS}),
        finishes_task=draft.finishes_task,
        commit=draft.commit and git is not None,
        commit_work=tuple(path for path in draft.commit_work if path in uncommitted),
    )
    # The checklist shows this as a box, so it is settled here and holds as it was shown.
    return request._replace(finishes_task=task and finishes(sources, request, task, done))


def checks_that_ran(checks: Sequence[CheckState], since: str) -> list[CheckState]:
    """Keep the results for a clock-out: those since the checklist opened, or on this very code.

    What only an agent's store has seen goes into no record.
    """
    own = (check for check in checks if check.remark != SEEN_IN_STORE)
    return [check for check in own if check.evidence is Evidence.VERIFIED or check.at >= since]


def _name(live: LiveSession | None) -> str:
    return draft_name(live.session.key if live else PERSON)


def _are_texts(values: object, count: int | None = None) -> bool:
    if not isinstance(values, list | tuple) or count not in (None, len(values)):
        return False
    return all(isinstance(each, str) for each in values)


def load_draft(workspace: Workspace, live: LiveSession | None) -> Draft | None:
    """A damaged draft is no reason to keep anyone from clocking out."""
    stored = local_state.load_or_empty(workspace, _name(live))
    draft = Draft(**{key: value for key, value in stored.items() if key in Draft._fields})
    try:
        lists = (list(draft.typed.values()), draft.ticked, draft.commit_work)
        is_whole = (
            all(map(_are_texts, lists))
            and all(_are_texts(line, 2) for line in draft.added)
            and all(_are_texts(fields, len(DECISION_FIELDS)) for fields in draft.decisions)
        )
    except (AttributeError, TypeError):
        return None
    return draft if stored and is_whole else None


def save_draft(workspace: Workspace, live: LiveSession | None, draft: Draft) -> None:
    local_state.save(workspace, _name(live), draft._asdict())
