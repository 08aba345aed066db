"""A clock-out in the making. It is saved at every key, so it survives quitting and a kill."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from journal.model.checks import CheckState
from journal.model.decision import Decision
from journal.model.evidence import Evidence
from journal.model.session import PERSON, LiveSession
from journal.model.status import Status
from journal.model.work import WORK_TEXTS
from journal.rules.leftovers import Leftover, find_leftovers
from journal.store import local_state
from journal.store.git import is_hash
from journal.store.workspace import Workspace
from journal.usecases.clock_out import ClockOut
from journal.usecases.observe import Observed
from journal.usecases.work import WorkUpdate

DECISION_FIELDS = ("title", "why", "rejected", "constraint")
BELIEF_FIELDS = ("confirmed", "assumed", "ruled_out")
_MOST_NEW_FILES = 30


class Draft(NamedTuple):
    typed: Mapping[str, str] = {}  # what stands in each input, by its name
    ticked: Sequence[str] = ()
    added: Sequence[Sequence[str]] = ()  # a list's name, and a line for it
    decisions: Sequence[Sequence[str]] = ()  # each as DECISION_FIELDS
    finishes_task: bool | None = None
    commit: bool = False
    commit_work: Sequence[str] = ()

    def lines(self, name: str) -> tuple[str, ...]:
        """Those added, and the one still being typed."""
        every = (*(text for where, text in self.added if where == name), self.typed.get(name, ""))
        return tuple(text for text in every if text.strip())

    def typed_decision(self) -> tuple[str, ...]:
        return tuple(self.typed.get(name, "").strip() for name in DECISION_FIELDS)


def as_decision(fields: Sequence[str]) -> Decision:
    title, why, rejected, constraint = fields
    return Decision(
        title, None, why, (rejected,) * bool(rejected), (constraint,) * bool(constraint)
    )


def as_request(draft: Draft, status: Status) -> ClockOut:
    """Someone may have closed an item, or committed a file, since it was picked."""
    still_open = {item.text for item in status.progress.open_items()}
    uncommitted = status.git.uncommitted if status.git and draft.commit else ()
    texts = {
        name: draft.typed[f"work-{name}"] for name in WORK_TEXTS if f"work-{name}" in draft.typed
    }
    return ClockOut(
        summary=draft.typed.get("summary", ""),
        done=(*(text for text in draft.ticked if text in still_open), *draft.lines("done")),
        next=draft.lines("next"),
        blockers=draft.lines("blockers"),
        decisions=tuple(as_decision(f) for f in (*draft.decisions, draft.typed_decision()) if f[0]),
        work=WorkUpdate(texts, {name: draft.lines(f"work-{name}") for name in BELIEF_FIELDS}),
        finishes_task=draft.finishes_task,
        commit=draft.commit and status.git is not None,
        commit_work=tuple(path for path in draft.commit_work if path in uncommitted),
    )


def fresh_evidence(status: Status, since: str) -> list[CheckState]:
    """Results for the code as it is. A failure since the checklist opened counts even if stale."""
    return [
        check
        for check in status.checks
        if check.evidence is Evidence.VERIFIED
        or (check.at >= since and (check.evidence is Evidence.OBSERVED or check.result == "failed"))
    ]


def _name(live: LiveSession | None) -> str:
    return f"open/{live.session.key if live else PERSON}.draft"


def load_draft(workspace: Workspace, live: LiveSession | None) -> Draft | None:
    stored = local_state.load_or_empty(workspace, _name(live))
    return Draft(**{k: v for k, v in stored.items() if k in Draft._fields}) if stored else None


def save_draft(workspace: Workspace, live: LiveSession | None, draft: Draft | None) -> None:
    local_state.save(workspace, _name(live), draft and draft._asdict())


def leftovers(workspace: Workspace, observed: Observed) -> list[Leftover]:
    """Debugging lines and conflict markers that the session's changes added."""
    git = workspace.git
    if git.tree is None:
        return []
    plain = (
        "diff",
        "--no-ext-diff",
        "--no-textconv",
        "--no-color",
        "-U0",
        "--src-prefix=a/",
        "--dst-prefix=b/",
    )
    diffs = [git.run(*plain, observed.base, "--").out] if is_hash(observed.base) else []
    new = [c.path for c in git.tree.changes if not c.mode and c.path in observed.files]
    diffs += [
        git.run(*plain, "--no-index", "--", "/dev/null", path).out for path in new[:_MOST_NEW_FILES]
    ]
    return [
        found for diff in diffs for found in find_leftovers(diff) if found.file in observed.files
    ]
