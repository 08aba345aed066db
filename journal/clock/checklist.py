"""What the checklist shows of a session's code: a summary, commits' sizes, and leftovers."""

import re
from collections.abc import Sequence
from itertools import accumulate

from journal.clock.leftovers import Leftover, find_leftovers
from journal.clock.observe import Observed, observe
from journal.repo.git.history import files_changed, uncommitted_diffs
from journal.repo.git.model import Commit, FileChange
from journal.repo.tree import work_filter
from journal.repo.workspace import Workspace
from journal.sessions.finished import last_session
from journal.sessions.model import LiveSession
from journal.stores.conversations import recent_conversations
from journal.text.moments import epoch, now
from journal.text.plain import clip, storable

_MOST_NEW_FILES = 30
_LONGEST_SUMMARY = 110


def commit_sizes(workspace: Workspace, observed: Observed) -> dict[str, list[FileChange]]:
    """The lines that each of the latest commits added and removed, by file."""
    if not observed.commits:
        return {}
    return files_changed(workspace.git, [commit.hash for commit in observed.commits[-20:]])


def leftovers(workspace: Workspace, observed: Observed) -> list[Leftover]:
    """Debugging lines and conflict markers that the session added, or that are uncommitted."""
    git = workspace.git
    if git.tree is None:
        return []
    files = {*observed.files, *(path for path, _ in observed.tree.uncommitted)}
    new = [change.path for change in git.tree.changes if not change.mode and change.path in files]
    diffs = uncommitted_diffs(git, observed.base, new[:_MOST_NEW_FILES])
    return [found for diff in diffs for found in find_leftovers(diff) if found.file in files]


def _phrase(subject: str) -> str:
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
    """Suggest one from the session's commits, its ticks, or else what agents were asked."""
    commits: Sequence[Commit] = observe(workspace, live).commits
    if not commits and live is None and last_session(workspace).session is None:
        commits = _own_commits_of_today(workspace)
    said = [c.subject for c in commits if not c.subject.startswith(("fixup!", "squash!"))]
    said = said or list(live.session.done if live else ()) or _asked_of_agents(workspace, live)
    phrases = list(dict.fromkeys(_phrase(text) for text in map(storable, said) if text))
    lengths = accumulate(len(phrase) + 2 for phrase in phrases)
    fitting = max(1, sum(length <= _LONGEST_SUMMARY for length in lengths))
    more = [f"and {len(phrases) - fitting} more"] if len(phrases) > fitting else []
    summary = "; ".join([*phrases[:fitting], *more])
    return summary[0].upper() + summary[1:] if re.match(r"[^\W\d_]+( |$)", summary) else summary
