"""What the merge driver does with the three versions of a file that git hands it."""

import os
import re
from collections.abc import Sequence
from functools import partial

from journal.decisions.store import decision_log
from journal.errors import FormatError, JournalError
from journal.machine.disk import read_file, replace_file
from journal.merge.documents import Kind, merge_journal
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

_LEFT_TO_GIT = "Git merges it line by line."


def _written_at(commit: Commit) -> float:
    """Date a commit by the clock-out in it, which may be days older, or else by its author."""
    paths = (path.rpartition("/") for path, _ in commit.contents)
    moments = (id_moment(name) for folder, _, name in paths if folder == SESSIONS)
    return max((moment.timestamp() for moment in moments if moment), default=commit.authored)


def _last_changed(git: Git, file: str, version: str) -> float:
    """Find when the content at the path `version` was written. What no commit holds is newest.

    Merging and rebasing make nothing newer: only authors' times count, and no merge's.
    """
    commit = commit_holding(git, file, os.path.abspath(version))
    if commit is None:
        return float("inf")
    history = git.commits(commit, "--full-diff", paths=[f":(literal){file}"], most=20)
    return max(map(_written_at, history), default=0.0)


def _with_one_line_end(texts: Sequence[str]) -> list[str]:
    """Give all texts one line end. A side that converted them has not changed every line."""
    ends = [newline_of(text) for text in texts]
    if len(set(ends)) == 1:
        return list(texts)
    return [re.sub(r"\r\n|\r|\n", changed_one(*ends), text) for text in texts]


def _kind_of(workspace: Workspace, file: str) -> Kind:
    name, in_git = file.rpartition("/")[2], partial(file_in_git, workspace)
    if fits(name, DECISION_NAMES) or file == in_git(decision_log(workspace)):
        return "decisions"
    if fits(name, USUAL_PROGRESS) or file in map(in_git, progress_files(workspace)):
        return "progress"
    raise JournalError(f"{file} is no progress file, decision log or record. {_LEFT_TO_GIT}")


def _merge_texts(
    workspace: Workspace, file: str, paths: Sequence[str], texts: Sequence[str]
) -> Merged | None:
    """Merge a file as the record, progress file or decision log that it is."""
    (base, ours, theirs), folder = texts, file.rpartition("/")[0]
    if folder in SHARED_FOLDERS:
        return merge_record(base, ours, theirs, is_task=folder == WORK)
    kind: Kind = "progress" if any(map(find_marks, texts)) else _kind_of(workspace, file)
    our_time, their_time = (_last_changed(workspace.git, file, path) for path in paths[1:])
    by_age = (base, ours, theirs) if their_time >= our_time else (base, theirs, ours)
    return merge_journal(workspace.git, by_age, kind, workspace.config.headings)


def _read_version(path: str, file: str) -> bytes:
    data = read_file(path, file)
    if data is None:
        raise JournalError(f"{path} does not exist. Nothing was written.")
    return data


def merge_versions(workspace: Workspace, file: str, paths: Sequence[str]) -> tuple[str, ...]:
    """Merge the files at the paths base, ours and theirs into ours, and return what to look at.

    On any error ours is untouched, which lets git's own merge follow.
    """
    try:
        sides = [workspace.decode(_read_version(path, file)) for path in paths]
        texts = _with_one_line_end([side.text for side in sides])
        merged = _merge_texts(workspace, file, paths, texts)
        if merged is None:
            raise FormatError("has changes that cannot safely be merged item by item")
        data = changed_one(*(side._replace(text="") for side in sides)).encode(merged.text)
    except FormatError as error:
        raise JournalError(f"{file} {error.cause}. {_LEFT_TO_GIT}") from None
    replace_file(os.path.abspath(paths[1]), data)
    return merged.notes
