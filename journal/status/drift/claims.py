"""Claims about tests that a run contradicts, and lines of the state that a clock-out outranks."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from journal.errors import JournalError
from journal.evidence import CheckState, Evidence, is_of_tests
from journal.progress.model import Item
from journal.progress.sources import progress_place
from journal.progress.store import parse_progress
from journal.repo import local_state
from journal.repo.git.commits import commit_that_added
from journal.repo.git.files import file_at
from journal.repo.local_state import LAST_CLOCK_OUT, LAST_PROGRESS
from journal.repo.plan import LOCAL
from journal.repo.workspace import Workspace
from journal.status.drift.result_claims import TestClaim
from journal.status.drift.statements import PART, Inspection, Statement, may_rewrite
from journal.status.model import Finding, Fix, Status
from journal.status.steps import seen_until
from journal.text.plain import clip, one_line


def _disagrees(claim: TestClaim, check: CheckState) -> bool:
    passed, total, all_pass = claim
    if all_pass and check.result == "failed":
        return True
    if check.total is None:
        return check.result == "passed" and total is not None and passed != total
    return passed not in (None, check.passed) or total not in (None, check.total)


def _names_suite(text: str, check: CheckState) -> bool:
    """Tell whether a line names this check, as "E2E tests" names `e2e` and not `tests`."""
    words, name = (set(re.findall(r"[^\W_]+", each.lower())) for each in (text, check.name))
    name -= {"test", "tests"}
    return bool(name) and name <= words


def _contradiction(
    statement: Statement, claim: TestClaim, checks: Sequence[CheckState]
) -> CheckState | None:
    """Find the check that contradicts a claim. It must fit no check, nor their sum."""
    label = statement.text.partition(":")[0].strip("*` ").lower()
    named = [check for check in checks if check.name.lower() == label]
    meant = named or list(filter(is_of_tests, checks))
    if claim.passed is None and claim.all_pass:
        return next((check for check in meant if check.result == "failed"), None)
    summed = [sum(getattr(check, key) or 0 for check in meant) for key in ("passed", "total")]
    if len(meant) > 1 and [claim.passed, claim.total] == summed:
        return None
    return meant[0] if meant and all(_disagrees(claim, check) for check in meant) else None


def false_claims(inspection: Inspection) -> Iterator[Finding]:
    """Yield the claims about tests that a fresh run contradicts.

    A stale result says nothing of the code as it is now. Items that were done before the last
    clock-out are history.
    """
    workspace, status, _, lines = inspection
    fresh = [c for c in status.checks if c.evidence in (Evidence.VERIFIED, Evidence.OBSERVED)]
    last = status.last_session
    for statement, named in lines:
        if named.claim is None or named.check_kind not in (None, "tests", PART):
            continue
        checks, run = fresh, "the last run of {}"
        if statement.role == "summary" and last:
            # A summary speaks of the code as its session left it.
            same_code = [check for check in fresh if check.tree == last.tree]
            checks, run = same_code or list(last.checks), "a run of {} on that code"
        if named.check_kind == PART:
            checks = [check for check in checks if _names_suite(statement.text, check)]
        claim = named.claim
        if statement.role in ("done", "note"):
            # Their counts age as tests are added, so only a failing run speaks against them.
            checks = [check for check in checks if claim.all_pass and check.result == "failed"]
            claim = TestClaim(None, None, all_pass=True)
        check = _contradiction(statement, claim, checks)
        if check and (statement.role != "done" or _is_newly_done(workspace, status, statement)):
            outcome = f"had {check.count_text}" if check.count_text else check.result
            if check.result == "failed" and check.passed == check.total is not None:
                outcome = "failed"
            mending = "write the result" if named.check_kind else "strike the claim out"
            yield Finding(
                f'says "{clip(statement.text, 70)}"; {run.format(check.name)} {outcome}',
                f"{statement.text}\0{outcome}",
                statement.file,
                statement.line,
                Fix(mending) if may_rewrite(status, statement) else None,
                statement.text,
            )


def _is_newly_done(workspace: Workspace, status: Status, statement: Statement) -> bool:
    """Tell whether an item was marked as done after the last clock-out."""
    text = statement.text
    if any(text in live.session.done for live in status.open_sessions):
        return True
    if statement.file != progress_place(workspace).file:
        return False
    try:
        before = progress_at_clock_out(workspace, status)
        return before is not None and all(
            item.text != text for item in parse_progress(workspace.fresh(), before).done
        )
    except JournalError:
        return False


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
