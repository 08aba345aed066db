"""What the merge driver does with the three versions of a file that git hands it."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from journal.decisions.store import decision_log
from journal.errors import FormatError, JournalError
from journal.machine.disk import read_file, replace_file
from journal.merge.documents import merge_journal
from journal.merge.model import Merged, changed_one
from journal.merge.records import merge_record
from journal.merge.setup import SHARED_FOLDERS, file_in_git, progress_files
from journal.progress.read.section import find_marks
from journal.repo.conventions import DECISION_NAMES, fits
from journal.repo.git.command import Git
from journal.repo.git.merge_driver import commit_holding
from journal.repo.git.model import Commit
from journal.repo.locations import USUAL_PROGRESS
from journal.repo.workspace import Workspace
from journal.sessions.finished import SESSIONS
from journal.text.lines import newline_of
from journal.text.moments import id_moment
from journal.work.store import WORK

LEFT_TO_GIT = "Git merges it line by line."


def _written_at(commit: Commit) -> float:
    """A clock-out may be committed days later, and its record says when it really was."""
    paths = (path.rpartition("/") for path, _ in commit.contents)
    moments = (id_moment(name) for folder, _, name in paths if folder == SESSIONS)
    return max((moment.timestamp() for moment in moments if moment), default=commit.authored)


def last_changed(git: Git, file: str, version: str) -> float:
    """When the content at the path `version` was written. What no commit holds is the newest.

    Merging and rebasing make nothing newer: only authors' times count, and no merge's.
    """
    commit = commit_holding(git, file, version)
    if commit is None:
        return float("inf")
    history = git.commits(commit, "--full-diff", paths=[f":(literal){file}"], most=20)
    return max(map(_written_at, history), default=0.0)


class Versions(NamedTuple):
    """Paths of git's temporary files. In a rebase, `ours` is the upstream side."""

    base: str
    ours: str
    theirs: str


def _with_one_line_end(texts: Sequence[str]) -> list[str]:
    """A side that converted the line ends has not thereby changed every line."""
    ends = [newline_of(text) for text in texts]
    if len(set(ends)) == 1:
        return list(texts)
    return [re.sub(r"\r\n|\r|\n", changed_one(*ends), text) for text in texts]


def _is(workspace: Workspace, file: str, own: Sequence[str], names: str) -> bool:
    return fits(file.rpartition("/")[2], names) or file in (
        file_in_git(workspace, each) for each in own
    )


def _merged(
    workspace: Workspace, file: str, versions: Versions, texts: Sequence[str]
) -> Merged | None:
    base, ours, theirs = texts
    folder = file.rpartition("/")[0]
    if folder in SHARED_FOLDERS:
        return merge_record(base, ours, theirs, is_task=folder == WORK)
    has_section = any(map(find_marks, texts))
    is_log = not has_section and _is(workspace, file, [decision_log(workspace)], DECISION_NAMES)
    if not (
        has_section or is_log or _is(workspace, file, progress_files(workspace), USUAL_PROGRESS)
    ):
        raise JournalError(f"{file} is no progress file, decision log or record. {LEFT_TO_GIT}")
    our_time, their_time = (
        last_changed(workspace.git, file, os.path.abspath(path)) for path in versions[1:]
    )
    return merge_journal(
        workspace.git,
        (base, ours, theirs) if their_time >= our_time else (base, theirs, ours),
        "decisions" if is_log else "progress",
        workspace.config.headings,
    )


def _read_version(path: str, file: str) -> bytes:
    data = read_file(path, file)
    if data is None:
        raise JournalError(f"{path} does not exist. Nothing was written.")
    return data


def merge_versions(workspace: Workspace, file: str, versions: Versions) -> tuple[str, ...]:
    """Write the result over `ours`, and return what a person should look at.

    On any error `ours` is untouched, which lets git's own merge follow.
    """
    try:
        sides = [workspace.decode(_read_version(path, file)) for path in versions]
        merged = _merged(workspace, file, versions, _with_one_line_end([s.text for s in sides]))
        if merged is None:
            raise FormatError("has changes that cannot safely be merged item by item")
        data = changed_one(*(side._replace(text="") for side in sides)).encode(merged.text)
    except FormatError as error:
        raise JournalError(f"{file} {error.cause}. {LEFT_TO_GIT}") from None
    replace_file(os.path.abspath(versions.ours), data)
    return merged.notes
