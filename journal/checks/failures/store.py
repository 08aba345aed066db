"""Failures: as they happen in this working tree, and as clock-outs have published them.

A clone writes only to a record of its own, made on the current branch. So records never conflict
in a merge, and one failure is the sum of all the records that carry its id.
"""

from typing import NamedTuple

from journal.checks.failures.model import (
    Failure,
    combine,
    read_failure,
)
from journal.checks.failures.signature import command_id, command_key
from journal.errors import JournalError, problem_with
from journal.repo import local_state
from journal.repo.model import Listing, TreeState
from journal.repo.plan import JOURNAL, LOCAL
from journal.repo.records import read_records, record_files
from journal.repo.sharing import (
    CUT,
    program_of,
)
from journal.repo.workspace import Workspace

FAILURES = f"{JOURNAL}/failures"


class LocalFailure(NamedTuple):
    failure: Failure
    tree: TreeState = TreeState()  # when it was last seen
    published_on: str = ""  # the branch of `failure.record`
    is_published: bool = False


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


def is_failure_of(workspace: Workspace, failure: Failure, command: str) -> bool:
    """Tell whether a pass of this command resolves it. A record has only the command's id."""
    if not failure.command_id:
        return command_key(failure.command) == command_key(command)

    def program(text: str) -> list[str]:
        return command_key(program_of(workspace, text)).removesuffix(CUT).split()[:1]

    is_alike = program(failure.command) in ([], program(command))
    return is_alike and failure.command_id == command_id(command)
