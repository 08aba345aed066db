"""Noting how an agent's turn came to rest, and a few of its words."""

import re

from journal.machine.captured import cleaned
from journal.repo.workspace import Workspace
from journal.sessions.model import MID_TURN, LiveSession, Turn, Words
from journal.sessions.turns import read_process, read_turn, save_turn
from journal.status.drift.result_claims import test_claim
from journal.text.fences import prose_lines
from journal.text.moments import now
from journal.text.plain import clip, storable, without_emphasis
from journal.vendors import VENDORS
from journal.vendors.vendor import AgentEvent

_LONGEST_EXCERPT = 280
_LONGEST_SENTENCE = 160
_LONGEST_READ = 50_000


def _claims_pass(sentence: str) -> bool:
    claim = test_claim(sentence)
    return claim is not None and claim.all_pass


def _sentences(workspace: Workspace, message: str) -> list[str]:
    """Code is left out. A cut is made at a line's end, as half a secret escapes redaction."""
    if len(message) > _LONGEST_READ:
        message = message[:_LONGEST_READ].rpartition("\n")[0]
    prose = "\n".join(line for _, line in prose_lines(cleaned(workspace.root, message)))
    parts = (storable(part) for part in re.split(r"(?<=[.!?])\s+|\n", prose))
    return [without_emphasis(clip(part.lstrip("#> "), _LONGEST_SENTENCE)) for part in parts if part]


def excerpt(workspace: Workspace, message: str) -> Words:
    """Its closing question and what it says of the tests come first, and then its beginning."""
    if not workspace.config.keep_last_message:
        return Words()
    sentences = _sentences(workspace, message)
    claims = [at for at, sentence in enumerate(sentences) if _claims_pass(sentence)][-1:]
    asks = [len(sentences) - 1] if sentences and sentences[-1].endswith(("?", "？")) else []
    chosen: set[int] = set()
    for at in (*claims, *asks, *range(len(sentences))):
        if sum(len(sentences[each]) + 3 for each in {*chosen, at}) > _LONGEST_EXCERPT:
            break
        chosen.add(at)
    kept = ("… " * (at > 0 and at - 1 not in chosen) + sentences[at] for at in sorted(chosen))
    return Words(" ".join(kept), now().timestamp(), bool(claims)) if chosen else Words()


def note_turn(workspace: Workspace, live: LiveSession, event: AgentEvent) -> None:
    key, moment = live.session.key, now().timestamp()
    turn = read_turn(workspace, key)
    if event.kind == "interruption":
        turn = Turn("stopped", moment, interruption=event.text, words=turn.words)
    elif event.kind == "words":
        turn = turn._replace(words=excerpt(workspace, event.text))
    elif event.kind == "question" and event.text:
        turn = Turn("waiting", moment, excerpt(workspace, event.text).text, words=turn.words)
    elif event.kind == "start":
        turn = Turn("working" if event.is_mid_turn else "waiting", moment, words=turn.words)
    elif event.text:
        turn = Turn("waiting", moment, words=excerpt(workspace, event.text))
    elif live.state == "working" or (turn.question and event.kind == "turn end"):
        turn = Turn("waiting", moment, words=turn.words)
    save_turn(workspace, key, turn)


def catch_up(workspace: Workspace, live: LiveSession, *, has_ended: bool = False) -> None:
    """No hook tells of a turn that broke off, but the transcript has what there is to know."""
    key = live.session.key
    turn, process = read_turn(workspace, key), read_process(workspace, key)
    vendor = VENDORS.get(live.session.actor)
    later = [event for event in live.events if event.at > turn.since]
    if not (vendor and process and (later or turn.state == "stopped")):
        return
    was_prompted = any(event.is_prompt for event in later)
    cause = vendor.read_interruption(process.transcript) or live.interruption
    if cause := cause or MID_TURN * (has_ended and was_prompted):
        said = excerpt(workspace, vendor.read_last_words(process.transcript))
        words = said if said.text not in ("", turn.words.text) else turn.words
        since = max(turn.since, *(event.at for event in later), 0)
        save_turn(workspace, key, Turn("stopped", since, interruption=cause, words=words))
