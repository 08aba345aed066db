"""The owner's lines about the state, which a later clock-out outranks."""

from contextlib import suppress

from journal.errors import JournalError
from journal.progress.model import Item
from journal.progress.sources import progress_place
from journal.repo import local_state
from journal.repo.git.commits import commit_that_added
from journal.repo.git.files import file_at
from journal.repo.local_state import LAST_CLOCK_OUT, LAST_PROGRESS
from journal.repo.plan import LOCAL
from journal.repo.workspace import Workspace
from journal.status.model import Status
from journal.status.steps import seen_until
from journal.text.plain import one_line


def progress_at_clock_out(workspace: Workspace, status: Status) -> str | None:
    """Give the journal's file as the last clock-out left it, or else as it is committed."""
    git, last = workspace.git, status.last_session
    if last and local_state.load_or_empty(workspace, LAST_CLOCK_OUT).get("file") == last.file:
        kept = workspace.read_bytes(f"{LOCAL}/{LAST_PROGRESS}")
        return None if kept is None else kept.decode(errors="replace")
    commit = commit_that_added(git, last.file) if last else git.head
    blob = file_at(git, commit, progress_place(workspace).file)
    return None if blob is None else workspace.decode(blob).text


def outranked_state(workspace: Workspace, status: Status) -> frozenset[Item]:
    """Find the state lines that were there at the last clock-out, and that it does not keep up."""
    ended = seen_until(status)
    kept_by_hand = [item for item in status.progress.state if ended and item.zone != "list"]
    older = {item for item in kept_by_hand if 0 < item.written <= ended}
    # A line may have been committed only after the clock-out that saw it.
    if later := [item for item in kept_by_hand if item not in older]:
        with suppress(JournalError):
            file = progress_place(workspace).file
            seen = one_line(progress_at_clock_out(workspace, status) or "")
            older.update(item for item in later if item.file == file and item.text in seen)
    return frozenset(older)
