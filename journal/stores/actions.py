"""Closing the failures that only an agent's store knows."""

from journal.checks.failures.actions import plan_dismissal
from journal.checks.failures.model import Failure
from journal.checks.failures.store import read_failures
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.stores.conversations import open_stores
from journal.text.moments import now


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
