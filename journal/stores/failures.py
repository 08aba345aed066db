"""Failure memory for the tests that agents ran without hooks. None of it is ever published."""

import json
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from journal.checks.failures.actions import plan_dismissal
from journal.checks.failures.model import Failure, combine
from journal.checks.failures.signature import command_key
from journal.checks.failures.store import read_failures
from journal.checks.store import read_results
from journal.repo.model import Listing
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.stores.conversations import PATIENCE, open_stores, recent_conversations
from journal.text.moments import at_epoch, epoch, now, stamp

if TYPE_CHECKING:
    from journal.stores.digest import Digest
if TYPE_CHECKING:
    pass

_BY_A_PASS, _BY_HAND = "it passed", "by hand, without a pass"


def _from_digest(workspace: Workspace, digest: "Digest", *, for_status: bool) -> Iterator[Failure]:
    runs = digest.runs()
    if for_status:
        here = {each.key for each in recent_conversations(workspace) if each.root == workspace.root}
        runs = [run for run in runs if run.conversation in here]
    failed = {run.command: run.at for run in runs if run.failure}
    if not failed:
        return
    ends = [(run.at, run.command, _BY_A_PASS) for run in runs if not run.failure]
    ends += [
        (at, run, _BY_HAND if by_hand else _BY_A_PASS) for run, at, by_hand in digest.settled()
    ]
    passed = (check for check in read_results(workspace, "") if check.result == "passed")
    ends += [(epoch(check.at), check.command, _BY_A_PASS) for check in passed]
    ended = {command: at for at, command, _ in sorted(ends)}
    # Telling two spellings of a command apart is slow, and matters only while one has failed.
    key = cache(command_key) if any(ended.get(c, 0) < at for c, at in failed.items()) else str
    last_end = {key(command): (at, by) for at, command, by in sorted(ends)}
    last_pass = max((at for at, _, by in ends if by == _BY_A_PASS), default=0)
    for run in (run for run in runs if run.failure):
        *fields, failing = json.loads(run.failure)
        closed, by = last_end.get(key(run.command), (0, ""))
        # An agent seldom repeats a narrow run once a wider one passes, so that stays open for ever.
        if not (for_status and closed < failed[run.command] < last_pass):
            yield Failure(*fields)._replace(
                failing=tuple(failing),
                seen=(stamp(at_epoch(run.at)),),
                closed=stamp(at_epoch(closed)) if closed else "",
                closed_by=by,
                dismissed=by == _BY_HAND,
            )


def with_agents_failures(
    workspace: Workspace, known: Listing[Failure], *, for_status: bool = False
) -> Listing[Failure]:
    """Add those from the stores that the journal has not seen for itself.

    With `for_status`, only those of this worktree, and no open one after which other tests passed.
    """
    if not (stores := open_stores(workspace)):
        return known
    found = stores.ask(lambda d: list(_from_digest(workspace, d, for_status=for_status)), PATIENCE)
    ids = {failure.id for failure in known.records}
    more = (failure for failure in found if failure.id not in ids)
    return known._replace(records=combine((*known.records, *more)))


def all_failures(workspace: Workspace) -> Listing[Failure]:
    return with_agents_failures(workspace, read_failures(workspace))


def settle(workspace: Workspace, command: str, *, is_dismissed: bool = False) -> None:
    """Close the stores' failures of a command, which has passed elsewhere or is dismissed."""
    if stores := open_stores(workspace):
        at = now().timestamp()
        stores.ask(lambda digest: digest.settle(command, at, is_dismissed=is_dismissed), 0)


def dismissing(workspace: Workspace, failure: Failure, *, dry_run: bool = False) -> Plan:
    """Plan a dismissal. One that only a store has is closed at once, and gets no record."""
    if not failure.is_open or failure.id in {f.id for f in read_failures(workspace).records}:
        return plan_dismissal(workspace, failure)
    if not dry_run:
        settle(workspace, failure.command, is_dismissed=True)
    return Plan(f"Dismissed: {failure.headline}")
