"""Claims about tests that a run contradicts."""

import re
from collections.abc import Iterator, Sequence

from journal.errors import JournalError
from journal.evidence import CheckState, Evidence, is_of_tests
from journal.progress.sources import progress_place
from journal.progress.store import parse_progress
from journal.repo.workspace import Workspace
from journal.status.drift.model import PART, Statement
from journal.status.drift.statements import Inspection, may_rewrite
from journal.status.model import Finding, Fix, Status
from journal.status.outranked import progress_at_clock_out
from journal.text.plain import clip


def _disagrees(claim: Sequence[int | None], check: CheckState) -> bool:
    passed, total, all_pass = claim
    if all_pass and check.result == "failed":
        return True
    if check.total is None:
        return check.result == "passed" and total is not None and passed != total
    return passed not in (None, check.passed) or total not in (None, check.total)


def _names_suite(text: str, check: CheckState) -> bool:
    """A line on "E2E tests" names the check `e2e`, and says nothing of the check `tests`."""
    words, name = (set(re.findall(r"[^\W_]+", each.lower())) for each in (text, check.name))
    name -= {"test", "tests"}
    return bool(name) and name <= words


def _contradiction(
    statement: Statement, claim: Sequence[int | None], checks: Sequence[CheckState]
) -> CheckState | None:
    """A line that names no check is wrong only if it fits none of them, nor their sum."""
    label = statement.text.partition(":")[0].strip("*` ").lower()
    named = [check for check in checks if check.name.lower() == label]
    meant = named or list(filter(is_of_tests, checks))
    if claim[0] is None and claim[2]:
        return next((check for check in meant if check.result == "failed"), None)
    summed = [sum(getattr(check, key) or 0 for check in meant) for key in ("passed", "total")]
    if len(meant) > 1 and list(claim[:2]) == summed:
        return None
    return meant[0] if meant and all(_disagrees(claim, check) for check in meant) else None


def false_claims(inspection: Inspection) -> Iterator[Finding]:
    """A stale result says nothing of the code as it is now, so it contradicts nothing.

    Items that were done before the last clock-out are history.
    """
    workspace, status, _, said = inspection
    fresh = [c for c in status.checks if c.evidence in (Evidence.VERIFIED, Evidence.OBSERVED)]
    last = status.last_session
    for statement, named in said:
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
            checks = [check for check in checks if claim[2] and check.result == "failed"]
            claim = [None, None, True]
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
