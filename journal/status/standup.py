"""The stand-up: what this user has done, what is next and what blocks it, fit to paste."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from journal.evidence import Evidence
from journal.history.model import SessionFilter
from journal.history.timeline import list_sessions
from journal.progress.model import Item, steps_of
from journal.repo.sharing import from_shared_files, is_private_quote, is_shared
from journal.repo.tree import work_filter
from journal.repo.workspace import Workspace
from journal.sessions.open import read_open_sessions
from journal.status.brief.facts import item_words
from journal.status.steps import first_step
from journal.status.store import read_status
from journal.text.matching import comparable
from journal.text.moments import epoch, now
from journal.text.plain import whole_thought, without_emphasis
from journal.text.redaction import redact
from journal.vendors import VENDORS

_MOST_DONE, _MOST_OPEN = 12, 3
_LONGEST = 160
_SESSIONS_ASKED = 20
_OLDEST_BLOCKER = 30 * 24 * 3600  # seconds. An issue that has waited longer blocks nobody.


class Standup(NamedTuple):
    project: str
    since: date
    done: tuple[str, ...]
    next: tuple[str, ...]
    blocked: tuple[str, ...]

    @property
    def text(self) -> str:
        is_near = 0 < (now().date() - self.since).days < 7
        day = f"{self.since:%A}" if is_near else self.since.isoformat()
        done = list(self.done[-_MOST_DONE:])
        if len(self.done) > _MOST_DONE:
            done.append(f"And {len(self.done) - _MOST_DONE} more")
        parts = ((f"Done since {day}", done), ("Next", self.next), ("Blocked", self.blocked))
        return "\n".join(
            "\n- ".join([f"{title}:", *lines]) if lines else f"{title}: nothing"
            for title, lines in parts
        )


def last_working_day() -> date:
    today = now().date()
    return today - timedelta(days={0: 3, 6: 2}.get(today.weekday(), 1))


def _once_each(texts: Iterable[str]) -> tuple[str, ...]:
    """Redact and shorten some lines, and drop the repeats."""
    lines = (whole_thought(without_emphasis(redact(text)), _LONGEST) for text in texts)
    first = {comparable(line): line for line in reversed(list(lines)) if line}
    return tuple(reversed(first.values()))


def _done(workspace: Workspace, since: date) -> list[str]:
    """List the user's summaries and finished steps, and the commits that no session has."""
    git, is_work = workspace.git, work_filter(workspace)
    name, email = git.user
    start = datetime.combine(since, datetime.min.time()).timestamp()
    listed = git.commits("HEAD", "--branches", f"--since=@{start:.0f}") if git.head else []
    own = [c for c in listed if c.authored >= start and email.lower() in ("", c.email.lower())]
    others_files = {path for commit in listed if commit not in own for path, _ in commit.contents}
    sessions = [
        session
        for session in list_sessions(workspace, SessionFilter(since), to_share=True).records
        if session.evidence is Evidence.CLAIMED
        if session.actor == name
        or (session.actor in VENDORS and session.file not in others_files)
        or not name
    ]
    recorded = {commit for session in sessions for commit in session.commits}
    lines = [(epoch(s.ended), text) for s in sessions for text in (s.summary, *s.done)]
    lines += [
        (commit.authored, commit.subject)
        for commit in reversed(own)
        if commit.short not in recorded and any(is_work(path) for path, _ in commit.contents)
    ]
    ticked = (
        text
        for live in read_open_sessions(workspace).records
        for text in live.session.done
        if not is_private_quote(workspace, text, is_step=True)
    )
    return [*(text for _, text in sorted(lines, key=lambda line: line[0])), *ticked]


def _shared_items(workspace: Workspace, items: Sequence[Item]) -> list[Item]:
    """Keep the lines of shared files, and those that a recent clock-out put into another."""
    shared = from_shared_files(workspace, items)
    if len(shared) == len(items):
        return list(items)
    recent = list_sessions(workspace, limit=_SESSIONS_ASKED, to_share=True).records
    given = {text for session in recent for text in (*session.next, *session.blockers)}
    return [
        item if item in shared else item._replace(parent="", detail="")
        for item in items
        if item in shared or item.text in given
    ]


def read_standup(workspace: Workspace, since: date | None = None) -> Standup:
    """Make the user's stand-up, from only what may be shared."""
    since, status = since or last_working_day(), read_status(workspace)
    work, step = status.tasks.active, first_step(status)
    if work and not is_shared(workspace, work.file):
        work = None
    guess = _shared_items(workspace, [step.item] if step else [])
    finished = status.last_session.done if status.last_session else ()
    listed = _shared_items(workspace, steps_of(status.sources)[:20])
    open_steps = (step for step in listed if step.text not in finished)
    steps = [item_words(step, _LONGEST) for step in open_steps if not step.looks_done]
    task = [f"{work.task}: {work.next}" if work.next else work.task] if work else []
    steps = [text for text in steps if not work or comparable(text) != comparable(work.task)]
    failing = [
        f"The check {check.name} fails"
        for check in status.checks
        if check.result == "failed" and check.evidence is Evidence.VERIFIED
    ]
    oldest = now().timestamp() - _OLDEST_BLOCKER
    blockers = [item for item in status.progress.blockers if not 0 < item.written < oldest]
    issues = [
        item_words(item, _LONGEST) for item in _shared_items(workspace, blockers)[:_MOST_OPEN]
    ]
    is_listed = any(
        "`" in issue and check.name in issue for issue in issues for check in status.checks
    )
    return Standup(
        workspace.name,
        since,
        _once_each(_done(workspace, since)),
        _once_each([*task, *steps] or [item.title for item in guess])[:_MOST_OPEN],
        _once_each(issues if is_listed else [*failing, *issues])[:_MOST_OPEN],
    )
