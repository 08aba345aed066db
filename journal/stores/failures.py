"""The failures and the output of checks, whether the journal or only an agent's store saw them."""

from journal.checks.failures.model import Failure
from journal.checks.failures.store import read_failures
from journal.checks.store import read_results, read_run_output
from journal.evidence import CheckState
from journal.repo.model import Listing
from journal.repo.workspace import Workspace
from journal.stores.conversations import open_stores
from journal.stores.model import SEEN_IN_STORE
from journal.stores.runs import runs_here, with_agents_failures
from journal.text.moments import at_epoch, stamp


def all_failures(workspace: Workspace) -> Listing[Failure]:
    """List the remembered failures and the stores', the open ones first."""
    known = read_failures(workspace)
    if not open_stores(workspace):
        return known
    checks = read_results(workspace, "")
    return known._replace(records=with_agents_failures(workspace, known.records, checks))


def output_of_check(workspace: Workspace, check: CheckState) -> str:
    """Read what the run behind a check's result printed, or give "" if that was not kept."""
    if check.remark != SEEN_IN_STORE:
        return read_run_output(workspace, check)
    runs = reversed(runs_here(workspace))
    return next((run.output for run in runs if stamp(at_epoch(run.at)) == check.at), "")
