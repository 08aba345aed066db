"""Handoffs: the journal's, the user's own files, and those in Claude Code's memory folder."""

import os

from journal.errors import FormatError
from journal.handoffs.memory_folder import WithMemory, memory_files
from journal.handoffs.model import Handoff, RevisionChange
from journal.handoffs.read import read_change, read_handoff, topic_of
from journal.progress.store import parse_progress
from journal.repo.ages import ages_in
from journal.repo.conventions import HANDOFF_NAMES
from journal.repo.git.branches import belongs_here, current_name
from journal.repo.locations import usual_files
from journal.repo.model import Listing
from journal.repo.places import is_ignored
from journal.repo.plan import JOURNAL, LOCAL
from journal.repo.records import read_records, record_files
from journal.repo.workspace import Workspace
from journal.text.moments import epoch
from journal.text.plain import some

HANDOFFS = f"{JOURNAL}/handoffs"
REVISIONS = f"{HANDOFFS}/revisions"
# What changed in a handoff that git does not share is as private as the handoff.
LOCAL_REVISIONS = f"{LOCAL}/revisions"
_SHARED = "thoughts/shared/handoffs"


def handoff_file(topic: str) -> str:
    return f"{HANDOFFS}/handoff-{topic}.md"


def _latest_shared(workspace: Workspace) -> list[str]:
    """Find the latest file of that folder. It gains one every session, and the rest are history."""
    if not workspace.exists(_SHARED) or not workspace.is_inside(workspace.real_path(_SHARED)):
        return []
    folders = (_SHARED, *(f"{_SHARED}/{name}" for name in workspace.names(_SHARED)))
    inside = (folder for folder in folders if workspace.is_inside(workspace.real_path(folder)))
    files = [file for folder in inside for file in record_files(workspace, folder)]
    return sorted(files, key=lambda file: file.rpartition("/")[2])[-1:]


def handoff_files(workspace: Workspace) -> list[str]:
    """List one file for each topic. The repository's hides its copy in the memory folder."""
    files: dict[str, str] = {}
    for file in (
        *record_files(workspace, HANDOFFS),
        *(f for f in usual_files(workspace, HANDOFF_NAMES) if not is_ignored(workspace.config, f)),
        *_latest_shared(workspace),
        *memory_files(workspace, handoffs=True),
    ):
        files.setdefault(topic_of(file), file)
    return list(files.values())


def files_gone(workspace: Workspace, handoff: Handoff) -> list[str]:
    """List the files that a handoff rests on, if none of them is left."""
    named = [file for file in handoff.files if file in handoff.body]
    is_whole = len(named) == len(handoff.files)
    return named if is_whole and not any(map(workspace.exists, named)) else []


def _with_standing(workspace: Workspace, handoff: Handoff) -> Handoff:
    """Add to an open handoff its age, its branch if that is another, and its steps."""
    if handoff.is_resolved:
        return handoff
    git = workspace.git
    written = _last_revised(handoff) or ages_in(workspace).changed([handoff.file]).at
    handoff = handoff._replace(written=written)
    is_here = handoff.branch in ("", git.branch) or os.path.isabs(handoff.file)
    if not (is_here or belongs_here(git, handoff.branch, handoff.head, handoff.file)):
        return handoff._replace(other_branch=current_name(git, handoff.branch))
    if gone := files_gone(workspace, handoff):
        return handoff._replace(stale=f"every file that it names is gone: {some(gone)}")
    try:
        return handoff._replace(plan=parse_progress(workspace, handoff.body, "handoff"))
    except FormatError:
        return handoff


def _last_revised(handoff: Handoff) -> float:
    return max((epoch(revision.at) for revision in handoff.revisions), default=0)


def read_handoffs(workspace: Workspace) -> Listing[Handoff]:
    """Read every handoff: the open ones first, and then the latest first."""
    listing = read_records(
        WithMemory(workspace), handoff_files(workspace), read_handoff, skip_empty=True
    )
    placed = (_with_standing(workspace, handoff) for handoff in listing.records)
    ordered = sorted(placed, key=lambda h: (h.actionable, _last_revised(h)), reverse=True)
    return Listing(tuple(ordered), listing.problems)


def revision_changes(workspace: Workspace, handoff: Handoff) -> list[RevisionChange]:
    """List each revision, oldest first, with what it changed where that was kept."""
    files = [
        file
        for folder in (REVISIONS, LOCAL_REVISIONS)
        for file in record_files(workspace, folder)
        if file.startswith(f"{folder}/{handoff.topic}-")
    ]
    kept = list(read_records(workspace, files, read_change).records)
    changes = []
    for revision in handoff.revisions:
        match = next((change for change in kept if change[:2] == (handoff.topic, revision)), None)
        if match:
            kept.remove(match)
        changes.append(match or RevisionChange(handoff.topic, revision))
    return changes
