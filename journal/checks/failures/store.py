"""Failures: as they happen in this working tree, and as clock-outs have published them.

A clone writes only to a record of its own, made on the current branch. So records never conflict
in a merge, and one failure is the sum of all the records that carry its id.
"""

import re
from functools import partial
from typing import NamedTuple

from journal.checks.failures.model import (
    Failure,
    combine,
    read_failure,
    rewrite_failure,
    write_failure,
)
from journal.checks.failures.signature import command_id, command_key
from journal.errors import JournalError, problem_with
from journal.repo import local_state
from journal.repo.edits import creating
from journal.repo.model import Listing, TreeState
from journal.repo.plan import JOURNAL, LOCAL, Change
from journal.repo.records import editing_record, read_records, record_files
from journal.repo.sharing import (
    CUT,
    error_type,
    program_of,
    shared_command,
    shared_paths,
    shared_place,
    shared_tests,
)
from journal.repo.workspace import Workspace
from journal.text.moments import new_id, now

FAILURES = f"{JOURNAL}/failures"
_FILES_OF_ATTEMPT = r'(?<=changing ).+?(?= and \d+ more| \(\w+ "|, on the hypothesis|$)'


class LocalFailure(NamedTuple):
    failure: Failure
    tree: TreeState = TreeState()  # when it was last seen
    published_on: str = ""  # the branch of `failure.record`
    is_published: bool = False


def _name(failure_id: str) -> str:
    return f"failures/{failure_id}.json"


def _stored(local: LocalFailure) -> dict[str, object]:
    return local._asdict() | {"failure": local.failure._asdict()}


def read_local_failures(workspace: Workspace) -> Listing[LocalFailure]:
    found, problems = [], []
    for name in workspace.names(f"{LOCAL}/failures"):
        try:
            if name.endswith(".json"):
                found.append(local_state.load_record(workspace, f"failures/{name}", LocalFailure))
        except JournalError as error:
            problems.append(problem_with(f"{LOCAL}/failures/{name}", error))
    kept = (local for local in found if local and not _is_deleted(workspace, local))
    return Listing(tuple(kept), tuple(problems))


def _is_deleted(workspace: Workspace, local: LocalFailure) -> bool:
    """A failure goes with its record, until it happens again."""
    record = local.failure.record
    if not local.is_published or workspace.exists(record):
        return False
    return record not in workspace.absent or workspace.absent[record].is_lost


def read_failures(workspace: Workspace) -> Listing[Failure]:
    """Open ones first, then the latest first."""
    published = read_records(workspace, record_files(workspace, FAILURES), read_failure)
    local = read_local_failures(workspace)
    every = (*published.records, *(each.failure for each in local.records))
    seen_here = {each.failure.id: each.failure for each in local.records if each.failure.seen}
    failures = (_with_details(each, seen_here.get(each.id, each)) for each in combine(every))
    return Listing(tuple(failures), published.problems + local.problems)


def _with_details(failure: Failure, own: Failure) -> Failure:
    """A colleague's later record says less of the same failure than this clone saw."""
    return failure._replace(command=own.command, command_id=own.command_id, error=own.error)


def save_local_failure(workspace: Workspace, local: LocalFailure) -> None:
    local_state.save(workspace, _name(local.failure.id), _stored(local))


def saving_local_failure(workspace: Workspace, local: LocalFailure) -> Change:
    return local_state.change(workspace, _name(local.failure.id), _stored(local))


def publishing(workspace: Workspace, local: LocalFailure) -> tuple[Change, Change]:
    failure = local.failure
    branch, shared = workspace.git.branch, shared_failure(workspace, failure)
    if (
        failure.record.startswith(FAILURES)
        and local.published_on == branch
        and workspace.exists(failure.record)
    ):
        record = editing_record(workspace, failure.record, lambda t, _: rewrite_failure(t, shared))
    else:
        file = f"{FAILURES}/{failure.id}-{new_id(now())}.md"
        record = creating(file, partial(write_failure, shared))
    published = LocalFailure(failure._replace(record=record.file), local.tree, branch, True)
    return record, saving_local_failure(workspace, published)


def shared_failure(workspace: Workspace, failure: Failure) -> Failure:
    """Keep what the allow-list lets through. By its ids, another clone still knows it again."""
    command = shared_command(workspace, failure.command)
    file = shared_place(workspace, failure.file)
    known_by = command_id(failure.command) if command != failure.command else ""
    return failure._replace(
        command=command,
        command_id=failure.command_id or known_by,
        error=error_type(failure.error),
        file=file,
        line=failure.line if file else None,
        failing=shared_tests(workspace, failure.failing),
        tried=tuple(_with_shared_files(workspace, attempt) for attempt in failure.tried),
        closed_by=_with_shared_files(workspace, failure.closed_by),
    )


def _with_shared_files(workspace: Workspace, attempt: str) -> str:
    """A file that was changed in an attempt may have been ignored since."""

    def cut(listed: re.Match[str]) -> str:
        files = listed[0].split(", ")
        shared = shared_paths(workspace, files)
        return ", ".join(file if file in shared else CUT for file in files)

    return re.sub(_FILES_OF_ATTEMPT, cut, attempt, count=1)


def importing_failure(workspace: Workspace, failure: Failure, file: str) -> tuple[Change, Change]:
    """Write another tool's failure as a shared record, and keep all of it in this clone."""
    local = LocalFailure(failure._replace(record=file), is_published=True)
    record = creating(file, partial(write_failure, shared_failure(workspace, failure)))
    return record, saving_local_failure(workspace, local)


def is_failure_of(workspace: Workspace, failure: Failure, command: str) -> bool:
    """Tell whether a pass of this command resolves it. A record has only the command's id."""
    if not failure.command_id:
        return command_key(failure.command) == command_key(command)

    def program(text: str) -> list[str]:
        return command_key(program_of(workspace, text)).removesuffix(CUT).split()[:1]

    is_alike = program(failure.command) in ([], program(command))
    return is_alike and failure.command_id == command_id(command)
