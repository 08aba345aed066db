"""Failures: as they happen in this working tree, and as clock-outs have published them.

A clone writes only to a record of its own, made on the current branch. So records never conflict
in a merge, and one failure is the sum of all the records that carry its id.
"""

from typing import NamedTuple

from journal.checks.failures.model import Failure, combine
from journal.checks.failures.signature import command_id, command_key
from journal.errors import FormatError, JournalError, problem_with
from journal.repo import local_state
from journal.repo.model import Listing, TreeState
from journal.repo.plan import JOURNAL, LOCAL
from journal.repo.records import read_records, record_files
from journal.repo.sharing import CUT, program_of
from journal.repo.workspace import Workspace
from journal.text.limits import FORMAT_VERSION
from journal.text.plain import one_line
from journal.text.record import Record, block_section, list_section, render, set_fields, set_items

FAILURES = f"{JOURNAL}/failures"


class LocalFailure(NamedTuple):
    """This working tree's share of a failure, with all that no record may hold."""

    failure: Failure
    tree: TreeState = TreeState()  # when it was last seen
    published_on: str = ""  # the branch of `failure.record`
    is_published: bool = False


def read_failure(record: Record) -> Failure:
    fields = record.fields
    if not fields.text("id").replace("-", "").replace("_", "").isalnum():
        raise FormatError("has no `id` of letters and digits, so it is not a whole failure record")
    return Failure(
        id=fields.text("id"),
        command=fields.text("command"),
        exit_code=fields.number("exit_code") or 1,
        error=record.block("Error"),
        file=fields.text("file") or None,
        line=fields.number("line"),
        failing=fields.texts("failing"),
        seen=fields.texts("seen"),
        tried=record.items("Tried"),
        closed=fields.text("closed"),
        closed_by=fields.text("closed_by"),
        dismissed=fields.flag("dismissed"),
        record=record.file,
        command_id=fields.text("command_id"),
    )


def _history(failure: Failure) -> dict[str, object]:
    """Give the fields of a record that change as the failure comes and goes."""
    return {
        "file": failure.file,
        "line": failure.line,
        "seen": failure.seen,
        "closed": failure.closed or None,
        "closed_by": failure.closed_by or None,
        "dismissed": failure.dismissed or None,
    }


def write_failure(failure: Failure) -> str:
    fields = {
        "format": FORMAT_VERSION,
        "id": failure.id,
        "command": failure.command,
        "command_id": failure.command_id or None,
        "exit_code": failure.exit_code,
        "failing": failure.failing or None,
        **_history(failure),
    }
    body = (
        f"# {one_line(failure.headline)}\n"
        + block_section("Error", failure.error)
        + list_section("Tried", failure.tried)
    )
    return render(fields, body)


def rewrite_failure(text: str, failure: Failure) -> str:
    return set_items(set_fields(text, _history(failure)), "Tried", failure.tried)


def read_local_failures(workspace: Workspace) -> Listing[LocalFailure]:
    stored, problems = [], []
    for name in workspace.names(f"{LOCAL}/failures"):
        try:
            if name.endswith(".json"):
                stored.append(local_state.load_record(workspace, f"failures/{name}", LocalFailure))
        except JournalError as error:
            problems.append(problem_with(f"{LOCAL}/failures/{name}", error))
    kept = (local for local in stored if local and not _is_deleted(workspace, local))
    return Listing(tuple(kept), tuple(problems))


def _is_deleted(workspace: Workspace, local: LocalFailure) -> bool:
    """Tell whether a failure went with its record. It is back if it happens again."""
    record = local.failure.record
    if not local.is_published or workspace.exists(record):
        return False
    return record not in workspace.absent or workspace.absent[record].is_lost


def read_failures(workspace: Workspace) -> Listing[Failure]:
    """List the failures of all records and of this clone. Open ones come first, then the latest."""
    published = read_records(workspace, record_files(workspace, FAILURES), read_failure)
    local = read_local_failures(workspace)
    shares = [share.failure for share in local.records]
    seen_here = {share.id: share for share in shares if share.seen}
    failures = []
    for whole in combine((*published.records, *shares)):
        # A colleague's later record says less of the same failure than this clone saw.
        own = seen_here.get(whole.id, whole)
        failures.append(
            whole._replace(command=own.command, command_id=own.command_id, error=own.error)
        )
    return Listing(tuple(failures), published.problems + local.problems)


def is_failure_of(workspace: Workspace, failure: Failure, command: str) -> bool:
    """Tell whether a pass of this command resolves it. A record has only the command's id."""
    if not failure.command_id:
        return command_key(failure.command) == command_key(command)

    def program(text: str) -> list[str]:
        return command_key(program_of(workspace, text)).removesuffix(CUT).split()[:1]

    is_alike = program(failure.command) in ([], program(command))
    return is_alike and failure.command_id == command_id(command)
