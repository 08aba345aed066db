"""A stage that is named as next while another line of the file says that it is done."""

import re
from itertools import chain, islice

from journal.progress.read.labelled import Labelled
from journal.progress.read.ranking import Candidate
from journal.progress.read.vocabulary import Vocabulary
from journal.text.terms import terms

_MOST_COMPARED = 300


def _stage_and_topic(text: str, words: Vocabulary) -> tuple[list[str], set[str]]:
    """Split `Phase 2: Bookings ✅` into its stage, and what that is about."""
    stage = re.search(r"([^\W\d_]+) ?(\d+(?:\.\d+)?)\b", text[:40])
    is_stage = stage and (words.names_stage(stage[1]) or words.field(stage[1]) == "goal")
    rest = text[stage.end() :] if stage and is_stage else text
    topic = terms(words.statuses.removed_from(rest.strip("*: -—")))
    return [stage[1].lower(), stage[2]] if stage and is_stage else [], topic


def is_done_elsewhere(candidate: Candidate, file: Labelled) -> bool:
    """Ask only of a stage or a heading: a step may well be done a second time."""
    words, first, scope = file.words, candidate.items[0], file.standing
    stage, topic = _stage_and_topic(first.text, words)
    titles = (each.block.label or each.block.text for each in candidate.role_lists[:1])
    if not (stage or first.form == "heading" or any(words.mentions(t, "stage") for t in titles)):
        return False
    rows = (
        " ".join(f.block.cells[:1]) for f in scope.found if f.role == "done" and f.form == "row"
    )
    finished = islice(chain((block.text for block in scope.finished), rows), _MOST_COMPARED)
    return any(
        topic and topic == other_topic and (not stage or stage == other_stage)
        for other_stage, other_topic in (_stage_and_topic(text, words) for text in finished)
    )
