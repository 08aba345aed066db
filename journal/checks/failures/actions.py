"""Remembering how commands ended."""

import re
from collections.abc import Iterable
from functools import partial

from journal.checks.failures.model import (
    Failure,
    recollection,
    rewrite_failure,
    write_failure,
)
from journal.checks.failures.signature import cleaned_report, command_id, signature
from journal.checks.failures.store import (
    FAILURES,
    LocalFailure,
    is_failure_of,
    read_failures,
    read_local_failures,
)
from journal.checks.model import Report
from journal.errors import JournalError
from journal.machine.captured import cleaned, cleaned_command
from journal.repo import local_state
from journal.repo.edits import creating, editing_record
from journal.repo.lock import locked
from journal.repo.model import TreeState
from journal.repo.plan import Change, Plan
from journal.repo.sharing import (
    CUT,
    error_type,
    shared_command,
    shared_paths,
    shared_place,
    shared_tests,
)
from journal.repo.tree import changed_since, read_tree
from journal.repo.workspace import Workspace
from journal.sessions.caller import THE_PERSON
from journal.sessions.model import Caller
from journal.text.matching import matches, only
from journal.text.moments import epoch, new_id, now, stamp
from journal.text.plain import clip, some, storable
from journal.work.store import callers_tasks

_MOST_TRIED = 12
_FILES_OF_ATTEMPT = r'(?<=changing ).+?(?= and \d+ more| \(\w+ "|, on the hypothesis|$)'


def _local(workspace: Workspace, failure: Failure) -> LocalFailure:
    """This working tree's own share of a failure, which may be known only from a record."""
    shares = read_local_failures(workspace).records
    blank = LocalFailure(failure._replace(seen=(), tried=(), record=""))
    return next((share for share in shares if share.failure.id == failure.id), blank)


def _changes(workspace: Workspace, since: TreeState, tree: TreeState) -> str:
    """What was done to the code since a failure was last seen, or "" if that is not known."""
    if not since.fingerprint or not tree.fingerprint:
        return ""
    files = changed_since(workspace, since, tree)
    if not files:
        return ""
    moved = since.head and since.head != tree.head
    commits = workspace.git.commits(f"{since.head}..{tree.head}", most=1) if moved else []
    named = "".join(f' ({commit.short} "{commit.subject}")' for commit in commits)
    return storable(f"changing {some(files, 4)}{named}")


def _attempt(
    workspace: Workspace, caller: Caller, local: LocalFailure, tree: TreeState
) -> tuple[str, ...]:
    changes = _changes(workspace, local.tree, tree)
    work = callers_tasks(workspace, caller).active if changes else None
    if work and work.hypothesis:
        changes += f", on the hypothesis: {clip(cleaned(workspace.root, work.hypothesis), 120)}"
    return (changes,) if changes else ()


def remember_failure(
    workspace: Workspace, command: str, exit_code: int, report: Report, caller: Caller = THE_PERSON
) -> str:
    """Returns one line about last time, if this failure was seen before."""
    command = cleaned_command(workspace.root, command)
    report = cleaned_report(workspace.root, report)
    sighting = Failure(
        signature(command, exit_code, report),
        command,
        exit_code,
        report.error,
        report.file,
        report.line if report.file else None,
        report.failing,
    )
    tree = read_tree(workspace)
    with locked(workspace):
        earlier = next((f for f in read_failures(workspace).records if f.id == sighting.id), None)
        local = _local(workspace, earlier or sighting)
        attempt = _attempt(workspace, caller, local, tree) if earlier and earlier.is_open else ()
        failure = sighting._replace(
            seen=(*local.failure.seen, stamp(now()))[-1000:],
            tried=tuple(dict.fromkeys((*local.failure.tried, *attempt)))[-_MOST_TRIED:],
            closed=local.failure.closed,
            closed_by=local.failure.closed_by,
            dismissed=local.failure.dismissed,
            record=local.failure.record,
        )
        save_local_failure(workspace, LocalFailure(failure, tree, local.published_on))
    return recollection(earlier._replace(tried=earlier.tried + attempt), now()) if earlier else ""


def remember_pass(workspace: Workspace, command: str) -> None:
    """Only this, an observed pass of the same command, resolves a failure."""
    open_failures = [failure for failure in read_failures(workspace).records if failure.is_open]
    if not open_failures:
        return
    command = cleaned_command(workspace.root, command)
    for failure in (each for each in open_failures if is_failure_of(workspace, each, command)):
        tree = read_tree(workspace)
        with locked(workspace):
            local = _local(workspace, failure)
            changes = _changes(workspace, local.tree, tree)
            unchanged = tree.fingerprint and tree.fingerprint == local.tree.fingerprint
            how = "with no change to the code" if unchanged else ""
            how = f"after {changes}" if changes else how
            closed = _closed(local, failure, f"it passed {how}".strip(), dismissed=False)
            save_local_failure(workspace, closed)


def _closed(local: LocalFailure, whole: Failure, by: str, *, dismissed: bool) -> LocalFailure:
    at = max(stamp(now()), *whole.seen, "", key=epoch)  # Another clone's clock may be ahead.
    failure = local.failure._replace(closed=at, closed_by=by, dismissed=dismissed)
    return local._replace(failure=failure, is_published=False)


def find_failure(known: Iterable[Failure], words: str) -> Failure:
    found = matches(words, known, lambda f: (f.id, f.headline))
    return only(words, found, "failure", lambda failure: f"{failure.id}  {failure.headline}")


def plan_dismissal(workspace: Workspace, failure: Failure) -> Plan:
    if not failure.is_open:
        raise JournalError(f"Failure {failure.id} is {failure.status_word} already.")
    by = f"by {workspace.git.user[0] or 'a person'}, without a pass"
    closed = _closed(_local(workspace, failure), failure, by, dismissed=True)
    return Plan(f"Dismissed: {failure.headline}", publishing(workspace, closed))


def publishing_failures(workspace: Workspace, since: float) -> tuple[Plan, tuple[str, ...]]:
    """Publish those still open or that recurred. Also gives the ids of all seen since a time."""
    shares = read_local_failures(workspace).records
    known = {f.id: f for f in read_failures(workspace).records} if shares else {}
    plan = Plan("")
    for share in shares:
        whole = known[share.failure.id]
        if not share.is_published and (whole.is_open or len(whole.seen) > 1 or whole.record):
            plan = plan.plus(Plan("", publishing(workspace, share)))
    seen = (s.failure.id for s in shares if s.failure.seen and epoch(s.failure.seen[-1]) >= since)
    return plan, tuple(seen)


def _name(failure_id: str) -> str:
    return f"failures/{failure_id}.json"


def _stored(local: LocalFailure) -> dict[str, object]:
    return local._asdict() | {"failure": local.failure._asdict()}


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
