"""The commits that a clock-out makes: the work's, and then the journal's."""

from collections.abc import Sequence

from journal.clock.observe import observe
from journal.decisions.store import decision_home
from journal.errors import JournalError
from journal.progress.sources import progress_place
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
    """Commit some files. Gives the new commit, and why there is none."""
    try:
        return commit_files(workspace.git, paths, message) if paths else "", ""
    except (JournalError, OSError) as error:
        return "", str(error)


def work_to_commit(
    workspace: Workspace, caller: Caller, chosen: Sequence[str], *, every: bool
) -> tuple[list[str], tuple[str, ...]]:
    """Pick the chosen files, or `every` uncommitted one, with what the user should know of them."""
    if every:
        state = workspace.git.state
        chosen = list(filter(work_filter(workspace), state.uncommitted)) if state else ()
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


def commit_work(workspace: Workspace, paths: Sequence[str], summary: str) -> tuple[str, str]:
    """Commit the work under the summary. Gives the new commit, and why there is none."""
    return _commit(workspace, paths, redact(summary))


def _journal_files(workspace: Workspace, *, every: bool) -> list[str]:
    """List the journal's changed files. Another tool's untracked plan comes only with `every`."""
    own, written_to = is_own(workspace), (progress_place(workspace).file, decision_home(workspace))
    return [
        change.path
        for change in workspace.git.require("Committing").changes
        # Git lists a local file only if someone has forced it in.
        if own(change.path) and not change.path.startswith(f"{LOCAL}/")
        if change.mode or every or own.is_core(change.path) or change.path.startswith(written_to)
    ]


def commit_journal(workspace: Workspace, summary: str, *, every: bool) -> tuple[str, str]:
    """Commit the journal's files. Gives the new commit, and why there is none."""
    if workspace.config.private:
        return "", ""
    if workspace.git.state is None:
        return "", f"Committing needs git, but {workspace.git.absence}."
    files = _journal_files(workspace, every=every)
    pattern = workspace.config.commit_subject
    room = max(_LONGEST_SUBJECT - len(pattern.replace("{summary}", "")), 20)
    return _commit(workspace, files, pattern.replace("{summary}", clip(redact(summary), room)))
