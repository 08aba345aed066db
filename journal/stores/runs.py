"""What the tests that agents ran without hooks add to the checks and to the remembered failures.

All of it is worked out for display. None of it is ever written to a record.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from journal.checks.failures.model import Failure, combine
from journal.checks.failures.signature import command_key
from journal.evidence import CheckState, Evidence
from journal.repo.workspace import Workspace
from journal.stores.conversations import PATIENCE, open_stores
from journal.stores.model import SEEN_IN_STORE, Run
from journal.text.moments import at_epoch, epoch, stamp
from journal.text.shell_commands import before_filters

_BY_A_PASS, _BY_HAND = "it passed", "by hand, without a pass"
_key_of = cache(command_key)  # Agents repeat a few commands, and telling them apart is slow.


def is_same_command(one: str, other: str) -> bool:
    """Tell whether a pass of one command proves that the other passes."""
    return one == other or _key_of(one) == _key_of(other)


def _read_runs(workspace: Workspace) -> list[Run]:
    stores = open_stores(workspace)
    return stores.ask(lambda digest: digest.runs(), PATIENCE) if stores else []


def runs_here(workspace: Workspace) -> list[Run]:
    """List the latest runs of tests and checks in this worktree, the oldest first."""
    return [run for run in workspace.once(_read_runs) if run.root == workspace.root]


def _is_run_of(check: CheckState, run: Run) -> bool:
    """Tell whether a run is of a check. Failing tests also count without the check's filters."""
    spellings = [check.command]
    if run.report.shows_failures:
        spellings.append(before_filters(check.command))
    return any(is_same_command(run.command, spelling) for spelling in spellings)


def newer_run(workspace: Workspace, check: CheckState) -> Run | None:
    """Find the newest run of a check in the stores, if it replaces the journal's own result.

    A run that began before that result is the very run that a hook reported, or an older one.
    """
    known_at = epoch(check.at)
    later = (run for run in reversed(runs_here(workspace)) if run.started > known_at)
    run = next((run for run in later if _is_run_of(check, run)), None)
    is_verified_pass = (check.evidence, check.result) == (Evidence.VERIFIED, "passed")
    return None if run and not run.exit_code and is_verified_pass else run


def with_result_of(check: CheckState, run: Run, *, is_stale: bool) -> CheckState:
    """Give a check the result of a run. Nobody knows which code that saw, so it is not verified."""
    return check._replace(
        result="failed" if run.exit_code else "passed",
        evidence=Evidence.STALE if is_stale else Evidence.OBSERVED,
        passed=run.report.passed,
        total=run.report.total,
        failing=run.report.failing,
        places=run.report.places,
        tree="unknown",
        at=stamp(at_epoch(run.at)),
        remark=SEEN_IN_STORE,
    )


def _with_later_runs(failure: Failure, runs: Sequence[Run]) -> Failure:
    """Add to a failure that the journal remembers what agents' later runs of its command showed."""
    known_at = max(map(epoch, (failure.closed, *failure.seen)))
    for run in (run for run in runs if run.started > known_at):
        at = stamp(at_epoch(run.at))
        if run.failure_id == failure.id:
            failure = failure._replace(seen=(*failure.seen, at), is_open=True)
        elif (
            failure.is_open and not run.exit_code and is_same_command(run.command, failure.command)
        ):
            failure = failure._replace(
                closed=at, closed_by=_BY_A_PASS, dismissed=False, is_open=False
            )
    return failure


def _sightings(
    workspace: Workspace, checks: Iterable[CheckState], *, for_status: bool
) -> Iterator[Failure]:
    """Yield a failure for each failed run, with the last time that its command was settled."""
    stores = open_stores(workspace)
    runs = runs_here(workspace) if for_status else workspace.once(_read_runs)
    last_failed = {run.command: run.at for run in runs if run.exit_code}
    if not stores or not last_failed:
        return
    ends = [(run.at, run.command, _BY_A_PASS) for run in runs if not run.exit_code]
    ends += [(epoch(c.at), c.command, _BY_A_PASS) for c in checks if c.result == "passed"]
    for command, at, is_dismissed in stores.ask(lambda digest: digest.settled(), PATIENCE):
        ends.append((at, command, _BY_HAND if is_dismissed else _BY_A_PASS))
    last_end = {_key_of(command): (at, how) for at, command, how in sorted(ends)}
    last_pass = max((at for at, _, how in ends if how == _BY_A_PASS), default=0)
    for run in (run for run in runs if run.exit_code):
        closed, how = last_end.get(_key_of(run.command), (0, ""))
        # An agent seldom repeats a narrow run once a wider one passes, so that stays open for ever.
        if not (for_status and closed < last_failed[run.command] < last_pass):
            yield Failure(
                run.failure_id,
                run.command,
                run.exit_code,
                run.report.error,
                run.report.file,
                run.report.line if run.report.file else None,
                run.report.failing,
                seen=(stamp(at_epoch(run.at)),),
                closed=stamp(at_epoch(closed)) if closed else "",
                closed_by=how,
                dismissed=how == _BY_HAND,
            )


def with_agents_failures(
    workspace: Workspace,
    known: Sequence[Failure],
    checks: Iterable[CheckState],
    *,
    for_status: bool = False,
) -> tuple[Failure, ...]:
    """Add the stores' failures to those that the journal knows, and close what has since passed.

    `for_status` adds only those of this worktree, and no open one after which other tests passed.
    """
    ids = {failure.id for failure in known}
    sightings = _sightings(workspace, checks, for_status=for_status)
    runs = runs_here(workspace)
    own = (_with_later_runs(failure, runs) for failure in known)
    return combine((*own, *(failure for failure in sightings if failure.id not in ids)))
