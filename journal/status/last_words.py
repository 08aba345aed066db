"""What agents said last, held against the runs that were observed."""

from collections.abc import Iterator

from journal.checks.failures.store import is_failure_of
from journal.evidence import Evidence, is_of_tests
from journal.repo.workspace import Workspace
from journal.sessions.model import Caller, PartingWords
from journal.sessions.open import session_key
from journal.sessions.parting import parting_words, read_parting_words
from journal.status.agents import words_of
from journal.status.model import LastWords, Status
from journal.stores.conversations import recent_conversations
from journal.stores.sessions import key_of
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


def _from_store(workspace: Workspace, session_id: str, conversation: str) -> PartingWords | None:
    for each in recent_conversations(workspace) if conversation else ():
        if key_of(each) == session_key(Caller(agent_session=conversation)) and each.said:
            return PartingWords(session_id, words_of(workspace, each), each.failed_run)
    return None


def _latest(*heard: PartingWords | None) -> PartingWords | None:
    spoken = (each for each in heard if each and each.words.text)
    return max(spoken, key=lambda each: each.words.at, default=None)


def _spoken(workspace: Workspace, status: Status) -> Iterator[tuple[str, PartingWords | None, str]]:
    """Yield who spoke, what hooks or else their store heard last, and of which code."""
    for live in status.open_sessions:
        id = live.session.id
        heard = parting_words(workspace, live, id) if live.words.text else None
        yield live.session.actor, _latest(_from_store(workspace, id, live.conversation), heard), ""
    kept, open_ids = read_parting_words(workspace), {s.session.id for s in status.open_sessions}
    past = {each.id: each for each in (status.last_session, status.last_conversation) if each}
    for id, last in past.items():
        if last.evidence is Evidence.OBSERVED and id not in open_ids:
            heard = kept if kept and kept.session_id == id else None
            yield (
                last.actor,
                _latest(_from_store(workspace, id, last.conversation), heard),
                last.tree,
            )


def read_last_words(workspace: Workspace, status: Status) -> tuple[LastWords, ...]:
    return tuple(
        LastWords(
            said.session_id,
            actor,
            said.words.text,
            said.words.at,
            _contradiction(workspace, status, said, tree),
        )
        for actor, said, tree in _spoken(workspace, status)
        if said
    )
