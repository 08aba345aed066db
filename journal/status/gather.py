"""Adds what git, the checks and the records tell to what the journal's files say."""

from journal.checks.failures.store import read_failures
from journal.checks.store import read_results
from journal.errors import JournalError, Problem
from journal.evidence import CheckState, Evidence
from journal.handoffs.store import read_handoffs
from journal.notes.store import read_notes
from journal.progress.read.vocabulary import check_issue_name
from journal.repo.ages import ages_in
from journal.repo.model import Listing, TreeState
from journal.repo.tree import read_tree
from journal.repo.workspace import Workspace
from journal.sessions.caller import THE_PERSON
from journal.sessions.finished import dated_ahead, last_session, session_file
from journal.sessions.model import Caller, LiveSession, Session
from journal.status.drift.claims import outranked_state
from journal.status.drift.commits import has_merged_state
from journal.status.drift.kinds import find_drift
from journal.status.elsewhere import records_elsewhere
from journal.status.files import for_caller, from_files, read_files
from journal.status.live import with_agents_news
from journal.status.model import Status
from journal.work.store import place_tasks, read_works


def _or_recorded(check: CheckState, last: Session | None) -> CheckState:
    """Let the last session's result stand in, as not checked, until a check has run here."""
    for recorded in last.checks if last and check.result == "not run" else ():
        if recorded.name == check.name and recorded.result != "not run":
            return check._replace(
                result=recorded.result,
                evidence=Evidence.CLAIMED,
                passed=recorded.passed,
                total=recorded.total,
            )
    return check


def _issues_of_checks(status: Status) -> dict[str, str]:
    """Find the known issues that say a check fails, each with the check's name."""
    names = [check.name for check in status.checks]
    texts = (i.text for i in status.progress.blockers if any(f"`{n}`" in i.text for n in names))
    return {text: name for text in texts if (name := check_issue_name(text))}


def _with_commits(workspace: Workspace, status: Status, tree: TreeState, caller: Caller) -> Status:
    works = read_works(workspace, finished=True).records
    last = last_session(workspace)
    failures = read_failures(workspace)
    try:
        handoffs, notes = read_handoffs(workspace), read_notes(workspace)
    except JournalError as error:
        handoffs, notes = Listing((), (Problem(str(error)),)), Listing()
    ahead = [
        Problem(
            f"{file} is dated in the future, so its place among the sessions is a guess.",
            file,
            "warning",
        )
        for file in map(session_file, dated_ahead(workspace))
    ]
    problems = (last.problem, *ahead, *failures.problems, *handoffs.problems, *notes.problems)
    every_open = status.open_sessions
    status = status._replace(
        # Only those who clocked in answer for changes.
        open_sessions=tuple(live for live in every_open if not live.is_from_store),
        tasks=place_tasks(workspace, tuple(work for work in works if work.status != "done")),
        with_ruled_out=tuple(work for work in works if work.ruled_out),
        git=workspace.git.state,
        fingerprint=tree.fingerprint,
        no_git=workspace.git.absence,
        checks=read_results(workspace, tree.fingerprint),
        last_session=last.session,
        last_session_problem=last.problem.message if last.problem else "",
        failures=failures.records,
        handoffs=handoffs.records,
        notes=notes.records,
        elsewhere=records_elsewhere(workspace),
        recent=tuple(ages_in(workspace).recent),
        problems=(*status.problems, *filter(None, problems)),
    )
    status = for_caller(workspace, status, caller)
    status = status._replace(
        state_is_stale=has_merged_state(workspace, status, tree),
        outranked=outranked_state(workspace, status),
        issues_of_checks=_issues_of_checks(status),
    )
    return status._replace(
        drift=find_drift(workspace, status, tree),
        open_sessions=every_open,
        checks=tuple(_or_recorded(check, last.session) for check in status.checks),
    )


def from_files_and_commits(
    workspace: Workspace, sessions: Listing[LiveSession], caller: Caller
) -> Status:
    """Gather the part of the status that can be stored."""
    tree = read_tree(workspace)
    return _with_commits(workspace, from_files(workspace, sessions, caller), tree, caller)


def add_repository(
    workspace: Workspace, status: Status, tree: TreeState, caller: Caller = THE_PERSON
) -> Status:
    """Complete what `read_files` gave."""
    return with_agents_news(workspace, _with_commits(workspace, status, tree, caller))


def read_status(workspace: Workspace, caller: Caller = THE_PERSON) -> Status:
    """Gather the whole status anew."""
    return add_repository(workspace, read_files(workspace, caller), read_tree(workspace), caller)
