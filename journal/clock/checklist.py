"""The app's clock-out: what it suggests and shows of the session, and the draft that it keeps."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from journal.clock.clock_out import ClockOut, finishes
from journal.clock.leftovers import Leftover, find_leftovers
from journal.clock.observe import Observed, observe
from journal.decisions.model import Decision
from journal.evidence import CheckState, Evidence
from journal.progress.model import Item, StepSource, merged
from journal.repo import local_state
from journal.repo.git.history import files_changed, uncommitted_diffs
from journal.repo.git.model import Commit, FileChange, GitState
from journal.repo.tree import work_filter
from journal.repo.workspace import Workspace
from journal.sessions.finished import last_session
from journal.sessions.model import PERSON, LiveSession
from journal.sessions.open import draft_name
from journal.stores.conversations import recent_conversations
from journal.stores.model import SEEN_IN_STORE
from journal.text.moments import epoch, now
from journal.text.plain import clip, storable
from journal.work.actions import WorkUpdate
from journal.work.model import BELIEF_FIELDS, WORK_TEXTS, WorkState

DECISION_FIELDS = ("title", "why", "rejected", "constraint")
_MOST_NEW_FILES = 30
_LONGEST_SUMMARY = 110


def commit_sizes(workspace: Workspace, observed: Observed) -> dict[str, list[FileChange]]:
    """Count the lines that each of the latest commits added and removed, by file."""
    if not observed.commits:
        return {}
    return files_changed(workspace.git, [commit.hash for commit in observed.commits[-20:]])


def leftovers(workspace: Workspace, observed: Observed) -> list[Leftover]:
    """Find the debugging lines and conflict markers in the session's work, or uncommitted."""
    git = workspace.git
    if git.tree is None:
        return []
    files = {*observed.files, *(path for path, _ in observed.tree.uncommitted)}
    new = [change.path for change in git.tree.changes if not change.mode and change.path in files]
    diffs = uncommitted_diffs(git, observed.base, new[:_MOST_NEW_FILES])
    return [
        leftover for diff in diffs for leftover in find_leftovers(diff) if leftover.file in files
    ]


def _phrase(subject: str) -> str:
    """Turn a commit's subject into a part of a sentence, without a prefix such as `fix:`."""
    words = re.sub(r"^\w+(?:\([^)]*\))?!?: ", "", subject).rstrip(".") or subject
    return words[0].lower() + words[1:] if words.split()[0][1:].islower() else words


def _own_commits_of_today(workspace: Workspace) -> list[Commit]:
    git, is_work = workspace.git, work_filter(workspace)
    listed = git.commits("HEAD", "--since=12 hours ago") if git.head else []
    own = (commit for commit in reversed(listed) if git.user[1] in ("", commit.email))
    return [commit for commit in own if any(is_work(path) for path, _ in commit.contents)]


def _asked_of_agents(workspace: Workspace, live: LiveSession | None) -> list[str]:
    """Name the conversations that changed something here since the clock-in, or the last record."""
    last = last_session(workspace).session
    since = epoch(live.session.started) if live else epoch(last.ended) if last else 0
    since = since or now().timestamp() - 12 * 3600
    own = (c for c in reversed(recent_conversations(workspace)) if c.root == workspace.root)
    return [clip(c.title or c.asked, _LONGEST_SUMMARY) for c in own if c.changed > since]


def suggested_summary(workspace: Workspace, live: LiveSession | None) -> str:
    """Suggest a summary from the session's commits, its ticks, or else what agents were asked."""
    commits: Sequence[Commit] = observe(workspace, live).commits
    if not commits and live is None and last_session(workspace).session is None:
        commits = _own_commits_of_today(workspace)
    texts = [c.subject for c in commits if not c.subject.startswith(("fixup!", "squash!"))]
    texts = texts or list(live.session.done if live else ()) or _asked_of_agents(workspace, live)
    phrases = list(dict.fromkeys(_phrase(text) for text in map(storable, texts) if text))
    lengths = accumulate(len(phrase) + 2 for phrase in phrases)
    fitting = max(1, sum(length <= _LONGEST_SUMMARY for length in lengths))
    more = [f"and {len(phrases) - fitting} more"] if len(phrases) > fitting else []
    summary = "; ".join([*phrases[:fitting], *more])
    return summary[0].upper() + summary[1:] if re.match(r"[^\W\d_]+( |$)", summary) else summary


class Draft(NamedTuple):
    """A clock-out in the making. It is saved at every key, so it survives quitting and a kill."""

    typed: Mapping[str, str] = {}  # what stands in each input, by its name
    ticked: Sequence[str] = ()  # each a `tick_name`
    added: Sequence[Sequence[str]] = ()  # a list's name, and a line for it
    decisions: Sequence[Sequence[str]] = ()  # each as DECISION_FIELDS
    finishes_task: bool | None = None
    commit: bool = False
    commit_work: Sequence[str] = ()
    task_id: str | None = None  # that its answers are about; None in a draft of format 1

    def for_task(self, task_id: str) -> "Draft":
        """Drop what was said of another task than this one."""
        if self.task_id in (None, task_id):
            return self._replace(task_id=task_id)
        typed = {name: text for name, text in self.typed.items() if not name.startswith("work-")}
        return self._replace(typed=typed, finishes_task=None, task_id=task_id)

    def lines(self, name: str) -> tuple[str, ...]:
        """List the lines that were added to a list, and the one still being typed."""
        every = (*(text for where, text in self.added if where == name), self.typed.get(name, ""))
        return tuple(text for text in every if text.strip())

    def typed_decision(self) -> tuple[str, ...]:
        return tuple(self.typed.get(name, "").strip() for name in DECISION_FIELDS)


def tick_name(item: Item) -> str:
    """Name an item so that it differs from others with the same words, however lines move."""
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
    """Turn a draft into a clock-out.

    Items that were closed and files that were committed since they were picked are left out. `done`
    is what the session finished before the checklist opened.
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


def _draft_file(live: LiveSession | None) -> str:
    return draft_name(live.session.key if live else PERSON)


def load_draft(workspace: Workspace, live: LiveSession | None) -> Draft | None:
    """Read the saved draft. A damaged one gives None, so that it keeps nobody from clocking out."""
    draft = local_state.load_record_or_none(workspace, _draft_file(live), Draft)
    if draft is None or any(len(line) != 2 for line in draft.added):
        return None
    return draft if all(len(row) == len(DECISION_FIELDS) for row in draft.decisions) else None


def save_draft(workspace: Workspace, live: LiveSession | None, draft: Draft) -> None:
    local_state.save(workspace, _draft_file(live), draft._asdict())
