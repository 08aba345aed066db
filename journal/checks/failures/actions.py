"""Remembering how commands ended."""

import re
from collections.abc import Iterable
from functools import partial

from journal.checks.failures.model import Failure
from journal.checks.failures.signature import cleaned_report, command_id, signature
from journal.checks.failures.store import (
    FAILURES,
    LocalFailure,
    is_failure_of,
    read_failures,
    read_local_failures,
    rewrite_failure,
    write_failure,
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
from journal.sessions.model import Caller
from journal.text.matching import matches, only
from journal.text.moments import age, epoch, new_id, now, stamp
from journal.text.plain import clip, counted, some, storable
from journal.work.store import callers_tasks

_MOST_TRIED = 12
_FILES_OF_ATTEMPT = r'(?<=changing ).+?(?= and \d+ more| \(\w+ "|, on the hypothesis|$)'


def _own_share(workspace: Workspace, failure: Failure) -> LocalFailure:
    """Give this working tree's share of a failure, which may be known only from a record."""
    shares = read_local_failures(workspace).records
    blank = LocalFailure(failure._replace(seen=(), tried=(), record=""))
    return next((share for share in shares if share.failure.id == failure.id), blank)


def _changes_since(workspace: Workspace, since: TreeState, tree: TreeState) -> str:
    """Describe what was done to the code since a failure was last seen, or give ""."""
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
    changes = _changes_since(workspace, local.tree, tree)
    work = callers_tasks(workspace, caller).active if changes else None
    if work and work.hypothesis:
        changes += f", on the hypothesis: {clip(cleaned(workspace.root, work.hypothesis), 120)}"
    return (changes,) if changes else ()


def remember_failure(
    workspace: Workspace, command: str, exit_code: int, report: Report, caller: Caller
) -> str:
    """Remember a failure. If it was seen before, give one line about the last time."""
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
        local = _own_share(workspace, earlier or sighting)
        attempt = _attempt(workspace, caller, local, tree) if earlier and earlier.is_open else ()
        failure = sighting._replace(
            seen=(*local.failure.seen, stamp(now()))[-1000:],
            tried=tuple(dict.fromkeys((*local.failure.tried, *attempt)))[-_MOST_TRIED:],
            closed=local.failure.closed,
            closed_by=local.failure.closed_by,
            dismissed=local.failure.dismissed,
            record=local.failure.record,
        )
        local_state.save(workspace, *_as_file(LocalFailure(failure, tree, local.published_on)))
    return _recollection(earlier._replace(tried=earlier.tried + attempt)) if earlier else ""


def _recollection(earlier: Failure) -> str:
    """Say in one line what is known of a failure that has just happened again."""
    when = age(earlier.seen[-1], now()) if earlier.seen else "at an unknown time"
    parts = [f"This failure was seen {counted(len(earlier.seen), 'time')} before, last {when}."]
    if earlier.tried:
        parts.append(f"Tried without success: {clip('; '.join(earlier.tried[-3:]), 240)}.")
    if earlier.closed_by:
        how = "It was dismissed" if earlier.dismissed else "Last time"
        parts.append(f"{how}: {clip(earlier.closed_by, 240)}.")
    return " ".join(parts)


def remember_pass(workspace: Workspace, command: str) -> None:
    """Resolve the open failures of a command that was seen to pass. Nothing else resolves one."""
    open_failures = [failure for failure in read_failures(workspace).records if failure.is_open]
    if not open_failures:
        return
    command = cleaned_command(workspace.root, command)
    for failure in (one for one in open_failures if is_failure_of(workspace, one, command)):
        tree = read_tree(workspace)
        with locked(workspace):
            local = _own_share(workspace, failure)
            changes = _changes_since(workspace, local.tree, tree)
            unchanged = tree.fingerprint and tree.fingerprint == local.tree.fingerprint
            how = "with no change to the code" if unchanged else ""
            how = f"after {changes}" if changes else how
            closed = _closed(local, failure, f"it passed {how}".strip(), dismissed=False)
            local_state.save(workspace, *_as_file(closed))


def _closed(local: LocalFailure, whole: Failure, by: str, *, dismissed: bool) -> LocalFailure:
    at = max(stamp(now()), *whole.seen, "", key=epoch)  # Another clone's clock may be ahead.
    failure = local.failure._replace(closed=at, closed_by=by, dismissed=dismissed)
    return local._replace(failure=failure, is_published=False)


def find_failure(known: Iterable[Failure], words: str) -> Failure:
    matching = matches(words, known, lambda failure: (failure.id, failure.headline))
    return only(words, matching, "failure", lambda failure: f"{failure.id}  {failure.headline}")


def plan_dismissal(workspace: Workspace, failure: Failure) -> Plan:
    if not failure.is_open:
        raise JournalError(f"Failure {failure.id} is {failure.status_word} already.")
    by = f"by {workspace.git.user[0] or 'a person'}, without a pass"
    closed = _closed(_own_share(workspace, failure), failure, by, dismissed=True)
    return Plan(f"Dismissed: {failure.headline}", _publishing(workspace, closed))


def publishing_failures(workspace: Workspace, since: float) -> tuple[Plan, tuple[str, ...]]:
    """Publish the failures that are open or recurred, and give the ids of all seen since a time."""
    shares = read_local_failures(workspace).records
    known = {f.id: f for f in read_failures(workspace).records} if shares else {}
    plan = Plan("")
    for share in shares:
        whole = known[share.failure.id]
        if not share.is_published and (whole.is_open or len(whole.seen) > 1 or whole.record):
            plan = plan.plus(Plan("", _publishing(workspace, share)))
    seen = (s.failure.id for s in shares if s.failure.seen and epoch(s.failure.seen[-1]) >= since)
    return plan, tuple(seen)


def _as_file(local: LocalFailure) -> tuple[str, dict[str, object]]:
    """Give the name and the content of the local file that holds this clone's share."""
    content = local._asdict() | {"failure": local.failure._asdict()}
    return f"failures/{local.failure.id}.json", content


def _publishing(workspace: Workspace, local: LocalFailure) -> tuple[Change, Change]:
    """Write a failure's record. One that this clone made on this branch is updated."""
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
    return record, local_state.change(workspace, *_as_file(published))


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
    """Cut from an attempt the files that git does not get. One may have been ignored since."""

    def cut(listed: re.Match[str]) -> str:
        files = listed[0].split(", ")
        shared = shared_paths(workspace, files)
        return ", ".join(file if file in shared else CUT for file in files)

    return re.sub(_FILES_OF_ATTEMPT, cut, attempt, count=1)


def importing_failure(workspace: Workspace, failure: Failure, file: str) -> tuple[Change, Change]:
    """Write another tool's failure as a shared record, and keep all of it in this clone."""
    local = LocalFailure(failure._replace(record=file), is_published=True)
    record = creating(file, partial(write_failure, shared_failure(workspace, failure)))
    return record, local_state.change(workspace, *_as_file(local))
