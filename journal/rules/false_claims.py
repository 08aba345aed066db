"""Claims about tests that a run contradicts."""

from collections.abc import Iterator, Sequence

from journal.formats.plain import clip
from journal.model.checks import CheckState
from journal.model.drift import Finding, Fix
from journal.model.evidence import Evidence
from journal.model.status import Status
from journal.rules.statements import Mentions, Statement

_NO_TESTS = ("lint", "type", "build", "format", "fmt", "mypy", "ruff", "tsc", "clippy", "vet")


def _runs_tests(check: CheckState) -> bool:
    return check.total is not None or not any(word in check.name.lower() for word in _NO_TESTS)


def _disagrees(claim: Sequence[int | None], check: CheckState) -> bool:
    passed, total, all_pass = claim
    if all_pass and check.result == "failed":
        return True
    if check.total is None:
        return check.result == "passed" and total is not None and passed != total
    return passed not in (None, check.passed) or total not in (None, check.total)


def _contradiction(
    statement: Statement, claim: Sequence[int | None], checks: Sequence[CheckState]
) -> CheckState | None:
    """A line that names no check is wrong only if it fits none of them, nor their sum."""
    label = statement.text.partition(":")[0].strip("*` ").lower()
    named = [check for check in checks if check.name.lower() == label]
    meant = named or list(filter(_runs_tests, checks))
    if claim[0] is None and claim[2]:
        return next((check for check in meant if check.result == "failed"), None)
    summed = [sum(getattr(check, key) or 0 for check in meant) for key in ("passed", "total")]
    if len(meant) > 1 and list(claim[:2]) == summed:
        return None
    return meant[0] if meant and all(_disagrees(claim, check) for check in meant) else None


def false_claims(status: Status, said: Sequence[tuple[Statement, Mentions]]) -> Iterator[Finding]:
    """A stale result says nothing of the code as it is now, so it contradicts nothing."""
    fresh = [c for c in status.checks if c.evidence in (Evidence.VERIFIED, Evidence.OBSERVED)]
    last = status.last_session
    for statement, named in said:
        if named.claim is None or named.check_kind not in (None, "tests"):
            continue
        checks, run = fresh, "the last run"
        if statement.role == "summary" and last:
            # A summary speaks of the code as its session left it.
            same_code = [check for check in fresh if check.tree == last.tree]
            checks, run = same_code or list(last.checks), "a run on that code"
        if check := _contradiction(statement, named.claim, checks):
            outcome = f"had {check.count_text}" if check.count_text else check.result
            if check.result == "failed" and check.passed == check.total is not None:
                outcome = "failed"
            yield Finding(
                "test-claim",
                Evidence.CONTRADICTED,
                f'says "{clip(statement.text, 70)}"; {run} of {check.name} {outcome}',
                f"{statement.text}\0{outcome}",
                statement.file,
                statement.line,
                Fix("write the result", "update-state") if statement.role == "state" else None,
            )
