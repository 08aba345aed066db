"""What agents said last: the few sentences worth keeping, held against the runs that were seen."""

import re
from collections.abc import Iterator

from journal.evidence import Evidence, is_of_tests
from journal.machine.captured import cleaned
from journal.repo.workspace import Workspace
from journal.sessions.model import Caller, PartingWords, Session, Words, session_key
from journal.sessions.parting import parting_words, read_parting_words
from journal.status.drift.result_claims import test_claim
from journal.status.model import LastWords, Status
from journal.stores.conversations import recent_conversations
from journal.stores.model import Conversation
from journal.stores.runs import is_same_command
from journal.text.fences import prose_lines
from journal.text.plain import clip, storable, without_emphasis

_LONGEST_EXCERPT = 280
_LONGEST_SENTENCE = 160
_LONGEST_READ = 50_000


def _claims_pass(sentence: str) -> bool:
    claim = test_claim(sentence)
    return claim is not None and claim.all_pass


def _pick_sentences(reply: str, at: float) -> Words:
    """Pick a reply's closing question and what it says of the tests, and then its beginning."""
    prose = "\n".join(line for _, line in prose_lines(reply))
    parts = filter(None, map(storable, re.split(r"(?<=[.!?])\s+|\n", prose)))
    sentences = [without_emphasis(clip(part.lstrip("#> "), _LONGEST_SENTENCE)) for part in parts]
    claims = [n for n, sentence in enumerate(sentences) if _claims_pass(sentence)][-1:]
    asks = [len(sentences) - 1] if sentences and sentences[-1].endswith(("?", "？")) else []
    chosen: set[int] = set()
    for n in (*claims, *asks, *range(len(sentences))):
        if sum(len(sentences[number]) + 3 for number in {*chosen, n}) > _LONGEST_EXCERPT:
            break
        chosen.add(n)
    kept = (sentences[n] if n - 1 in {-1, *chosen} else f"… {sentences[n]}" for n in sorted(chosen))
    return Words(" ".join(kept), at, bool(claims)) if chosen else Words()


def excerpt(workspace: Workspace, reply: str, at: float) -> Words:
    """Redact a reply, and pick the few sentences that the next session needs."""
    if len(reply) > _LONGEST_READ:  # Cut at a line's end, since half a secret escapes redaction.
        reply = reply[:_LONGEST_READ].rpartition("\n")[0]
    is_wanted = workspace.config.keep_last_message
    return _pick_sentences(cleaned(workspace.root, reply), at) if is_wanted else Words()


def words_of(workspace: Workspace, conversation: Conversation) -> Words:
    """Pick the sentences of a conversation's last reply, which the digest has redacted."""
    is_wanted = workspace.config.keep_last_message
    return _pick_sentences(conversation.said, conversation.said_at) if is_wanted else Words()


def _contradiction(status: Status, parting: PartingWords, tree: str) -> str:
    """Name the run that speaks against a claim that the tests pass on the code `tree`."""
    if not parting.words.claims_pass:
        return ""
    verified = (check for check in status.checks if check.evidence is Evidence.VERIFIED)
    on_that_code = [
        check for check in verified if tree and check.tree == tree and is_of_tests(check)
    ]
    if failed := [check for check in on_that_code if check.result == "failed"]:
        return f"the check {failed[0].name} failed on this code"
    if on_that_code or not (run := parting.failed_run):
        return ""
    places = (f.place for f in status.failures if f.place and is_same_command(f.command, run))
    place = next(places, "")
    return f"its last run of `{clip(run, 60)}` failed{place and f' at {place}'}"


def _speakers(
    workspace: Workspace, status: Status
) -> Iterator[tuple[Session, PartingWords | None]]:
    """Yield each session that has no clock-out, with what its hooks heard last."""
    for live in status.open_sessions:
        session = Session(live.session.id, actor=live.session.actor, conversation=live.conversation)
        yield session, parting_words(workspace, live, session.id)
    kept, open_ids = read_parting_words(workspace), {s.session.id for s in status.open_sessions}
    past = {last.id: last for last in (status.last_session, status.last_conversation) if last}
    for id, last in past.items():
        if last.evidence is Evidence.OBSERVED and id not in open_ids:
            yield last, kept if kept and kept.session_id == id else None


def read_last_words(workspace: Workspace, status: Status) -> Iterator[LastWords]:
    """Yield what each agent said last, as its hooks or its store have it, whichever is later."""
    for session, from_hooks in _speakers(workspace, status):
        key = session_key(Caller(agent_session=session.conversation))
        stored = (c for c in recent_conversations(workspace) if c.session_key == key)
        heard = [PartingWords(session.id, words_of(workspace, c), c.failed_run) for c in stored]
        spoken = (one for one in (*heard, from_hooks) if one and one.words.text)
        if last := max(spoken, key=lambda one: one.words.at, default=None):
            against = _contradiction(status, last, session.tree)
            yield LastWords(session.id, session.actor, last.words.text, last.words.at, against)
