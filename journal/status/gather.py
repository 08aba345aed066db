"""Reads the whole state: first what the files say, then what git and the checks add."""

from journal.checks.failures.store import read_failures
from journal.checks.store import read_results
from journal.decisions.store import read_decision_files
from journal.errors import JournalError, Problem
from journal.evidence import CheckState, Evidence
from journal.handoffs.store import read_handoffs
from journal.notes.store import read_notes
from journal.progress.sources import read_sources
from journal.progress.tasks import without_ticked
from journal.repo.ages import ages_in
from journal.repo.model import Listing, TreeState
from journal.repo.places import find_places
from journal.repo.tree import read_tree
from journal.repo.workspace import CONFIG, Workspace
from journal.sessions.caller import THE_PERSON, reader_among
from journal.sessions.finished import dated_ahead, last_session, session_file
from journal.sessions.model import Caller, Session
from journal.sessions.open import read_open_sessions
from journal.sessions.worktrees import sessions_in_other_worktrees
from journal.status.agents import last_conversation, with_conversations
from journal.status.drift.commits import has_merged_state
from journal.status.drift.kinds import find_drift
from journal.status.elsewhere import records_elsewhere
from journal.status.last_words import read_last_words
from journal.status.model import Finding, Status
from journal.status.outranked import outranked_state
from journal.stores.failures import with_agents_failures
from journal.text.matching import matches, only
from journal.work.store import as_seen_by, place_tasks, read_works


def _for_caller(workspace: Workspace, status: Status, caller: Caller) -> Status:
    sessions = status.open_sessions
    own = reader_among(sessions, caller)
    tasks = as_seen_by(workspace, status.tasks, own, sessions)
    return status._replace(tasks=without_ticked(status.sources, tasks))


def read_files(workspace: Workspace, caller: Caller = THE_PERSON) -> Status:
    """In a workspace that does not ask git, this is quick enough for the app's first frame."""
    warnings = [
        Problem(f"{CONFIG} {text}.", CONFIG, "warning") for text in workspace.config.warnings
    ]
    sources = read_sources(workspace)
    decisions_source, decisions = read_decision_files(workspace)
    works = read_works(workspace)
    sessions = read_open_sessions(workspace)
    files = (*(each.source for each in sources), decisions_source)
    errors = [Problem(source.error, source.file) for source in files if source.error]
    status = Status(
        workspace.name,
        decisions_source=decisions_source,
        decisions=decisions,
        tasks=place_tasks(workspace, works.records, ask_git=False),
        open_sessions=sessions.records,
        worktree_sessions=sessions_in_other_worktrees(workspace),
        problems=(
            *errors,
            *find_places(workspace).problems,
            *warnings,
            *works.problems,
            *sessions.problems,
        ),
        hidden_warnings=workspace.config.hidden_warnings,
    )
    status = _for_caller(workspace, status.with_sources(sources), caller)
    return with_conversations(workspace, status)


def _or_recorded(check: CheckState, last: Session | None) -> CheckState:
    """Until a check has run here, what the last session recorded stands in, as a claim."""
    for recorded in last.checks if last and check.result == "not run" else ():
        if recorded.name == check.name and recorded.result != "not run":
            return check._replace(
                result=recorded.result,
                evidence=Evidence.CLAIMED,
                passed=recorded.passed,
                total=recorded.total,
            )
    return check


def _mended_issues(status: Status) -> tuple[str, ...]:
    """Find the known issues that say a check fails, though its newest run has passed."""
    passed = [check.name for check in status.checks if check.result == "passed" and check.at]
    texts = [i.text for i in status.progress.blockers if any(f"`{n}`" in i.text for n in passed)]
    if not texts:
        return ()
    from journal.progress.read.state_lines import check_issue_name  # and with it the wordings

    return tuple(text for text in texts if check_issue_name(text) in passed)


def add_repository(
    workspace: Workspace, status: Status, tree: TreeState, caller: Caller = THE_PERSON
) -> Status:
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
        tasks=place_tasks(workspace, read_works(workspace).records),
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
    status = _for_caller(workspace, status, caller)
    status = status._replace(
        state_is_stale=has_merged_state(workspace, status, tree),
        outranked=outranked_state(workspace, status),
        mended_issues=_mended_issues(status),
    )
    status = status._replace(
        drift=find_drift(workspace, status, tree),
        open_sessions=every_open,
        failures=with_agents_failures(workspace, failures, for_status=True).records,
        last_conversation=last_conversation(workspace, status),
    )
    return status._replace(
        checks=tuple(_or_recorded(c, last.session) for c in status.checks),
        last_words=read_last_words(workspace, status),
    )


def read_status(workspace: Workspace, caller: Caller = THE_PERSON) -> Status:
    return add_repository(workspace, read_files(workspace, caller), read_tree(workspace), caller)


def with_newer_files(status: Status, files: Status) -> Status:
    """What git said a moment ago, with what the journal's files say now."""
    return status._replace(
        sources=files.sources,
        progress=files.progress,
        decisions_source=files.decisions_source,
        decisions=files.decisions,
        open_sessions=files.open_sessions,
        worktree_sessions=files.worktree_sessions,
        hidden_warnings=files.hidden_warnings,
    )


def unconfirmed(status: Status) -> Status:
    """While the tree cannot be read, nothing is known to be verified."""
    checks = (
        check._replace(evidence=Evidence.STALE) if check.evidence is Evidence.VERIFIED else check
        for check in status.checks
    )
    return status._replace(checks=tuple(checks))


def find_finding(workspace: Workspace, words: str, caller: Caller = THE_PERSON) -> Finding:
    found = matches(words, read_status(workspace, caller).drift, lambda each: (each.id, each.kind))
    return only(words, found, "finding", lambda finding: f"{finding.id}  {finding.text}")
