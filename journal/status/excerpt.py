"""The few sentences of an agent's reply that the next session needs."""

import re

from journal.machine.captured import cleaned
from journal.repo.workspace import Workspace
from journal.sessions.model import Words
from journal.status.drift.result_claims import test_claim
from journal.text.fences import prose_lines
from journal.text.plain import clip, storable, without_emphasis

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


def excerpt(workspace: Workspace, message: str, at: float) -> Words:
    """Pick its closing question and what it says of the tests, and then its beginning."""
    if not workspace.config.keep_last_message:
        return Words()
    sentences = _sentences(workspace, message)
    claims = [n for n, sentence in enumerate(sentences) if _claims_pass(sentence)][-1:]
    asks = [len(sentences) - 1] if sentences and sentences[-1].endswith(("?", "？")) else []
    chosen: set[int] = set()
    for n in (*claims, *asks, *range(len(sentences))):
        if sum(len(sentences[each]) + 3 for each in {*chosen, n}) > _LONGEST_EXCERPT:
            break
        chosen.add(n)
    kept = (sentences[n] if n - 1 in {-1, *chosen} else f"… {sentences[n]}" for n in sorted(chosen))
    return Words(" ".join(kept), at, bool(claims)) if chosen else Words()
