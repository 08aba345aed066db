"""What agents said last, held against the runs that were observed."""

from journal.checks.failures.store import is_failure_of
from journal.evidence import Evidence
from journal.repo.workspace import Workspace
from journal.sessions.model import PartingWords
from journal.sessions.turns import parting_words, read_parting_words
from journal.status.drift.claims import is_of_tests
from journal.status.model import LastWords, Status
from journal.text.plain import clip


def _contradiction(workspace: Workspace, status: Status, parting: PartingWords, tree: str) -> str:
    """`tree` is the code that the words speak of, if that is known."""
    if not parting.words.claims_pass:
        return ""
    on_that_code = [
        check
        for check in status.checks
        if tree and check.tree == tree and check.evidence is Evidence.VERIFIED
        if is_of_tests(check)
    ]
    if failed := [check for check in on_that_code if check.result == "failed"]:
        return f"the check {failed[0].name} failed on this code"
    if on_that_code or not (run := parting.failed_run):
        return ""
    places = (f.place for f in status.failures if f.place and is_failure_of(workspace, f, run))
    place = next(places, "")
    return f"its last run of `{clip(run, 60)}` failed{place and f' at {place}'}"


def read_last_words(workspace: Workspace, status: Status) -> tuple[LastWords, ...]:
    spoken = [
        (live.session.actor, parting_words(workspace, live, live.session.id), "")
        for live in status.open_sessions
        if live.words.text
    ]
    last, parting = status.last_session, read_parting_words(workspace)
    if last and parting and parting.session_id == last.id:
        spoken.append((last.actor, parting, last.tree))
    return tuple(
        LastWords(
            said.session_id,
            actor,
            said.words.text,
            said.words.at,
            _contradiction(workspace, status, said, tree),
        )
        for actor, said, tree in spoken
    )
