"""The commits that a clock-out makes: the work's, and then the journal's."""

from collections.abc import Sequence

from journal.clock.observe import observe
from journal.errors import JournalError
from journal.repo.git.committing import commit_files, is_unborn_repository
from journal.repo.locations import is_own
from journal.repo.plan import LOCAL
from journal.repo.tree import work_filter
from journal.repo.workspace import Workspace
from journal.sessions.caller import own_session
from journal.sessions.model import Caller
from journal.sessions.open import read_open_sessions
from journal.text.plain import clip, some
from journal.text.redaction import redact

_LONGEST_SUBJECT = 72


def _commit(workspace: Workspace, paths: Sequence[str], message: str) -> tuple[str, str]:
    """The new commit, or why there is none."""
    try:
        return commit_files(workspace.git, paths, message) if paths else "", ""
    except (JournalError, OSError) as error:
        return "", str(error)


def work_to_commit(
    workspace: Workspace, caller: Caller, chosen: Sequence[str]
) -> tuple[list[str], tuple[str, ...]]:
    """The paths that git can commit, and what the user should know about them."""
    unborn = [path for path in chosen if is_unborn_repository(workspace.git, path)]
    paths = [path for path in chosen if path not in unborn]
    remarks = [f"Skipped {path}: it is a repository that has no commit." for path in unborn]
    own = own_session(workspace, caller)
    sessions = read_open_sessions(workspace).records
    others = [
        live.session.actor for live in sessions if not own or live.session.id != own.session.id
    ]
    if others and paths:
        known = observe(workspace, own).files if own and own.session.hooked else ()
        doubtful = [path for path in paths if path not in known]
        taken = f"may hold their edits: {some(doubtful)}" if doubtful else "took every change"
        remarks.append(
            f"Warning: another session is open ({some(others)}), and the commit {taken}."
        )
    return paths, tuple(remarks)


def all_uncommitted_work(workspace: Workspace) -> tuple[str, ...]:
    state = workspace.git.state
    return tuple(filter(work_filter(workspace), state.uncommitted)) if state else ()


def commit_work(workspace: Workspace, paths: Sequence[str], summary: str) -> tuple[str, str]:
    return _commit(workspace, paths, redact(summary))


def commit_journal(workspace: Workspace, summary: str, *, every: bool) -> tuple[str, str]:
    """A plan that git does not track yet is committed only with `every` file."""
    if workspace.config.private:
        return "", ""
    if workspace.git.state is None:
        return "", f"Committing needs git, but {workspace.git.absence}."
    own = is_own(workspace)
    changes = workspace.git.require("Committing").changes
    files = [c.path for c in changes if own.is_core(c.path) or (own(c.path) and (c.mode or every))]
    # Git lists local files only if someone has forced them in.
    files = [file for file in files if not file.startswith(f"{LOCAL}/")]
    pattern = workspace.config.commit_subject
    room = max(_LONGEST_SUBJECT - len(pattern.replace("{summary}", "")), 20)
    return _commit(workspace, files, pattern.replace("{summary}", clip(redact(summary), room)))
