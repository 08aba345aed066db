"""Steps that cannot be marked where they stand, which a line of the journal's section closes."""

import re
from collections.abc import Sequence
from zlib import crc32

from journal.progress.model import Answer, Item, Progress
from journal.text.lines import split_lines
from journal.text.marked_block import MARKDOWN
from journal.text.matching import comparable
from journal.text.plain import one_line, whole_thought

_LONGEST_ANSWER = 160
_LEAD = 6  # characters before a step's words, as in "Next: "


def _words(item: Item) -> str:
    return whole_thought(item.text, _LONGEST_ANSWER)


def _owners_words(text: str) -> str:
    """Give a file's text on one line, less the journal's section, which repeats its words."""
    return one_line(re.sub(f"(?s){MARKDOWN.start}.*?{MARKDOWN.end}", "", text))


def _times_said(item: Item, text: str) -> int:
    """Count how often the text names this step in this very way. Telling of it is another way."""
    own = one_line(" ".join(split_lines(text)[item.line - 1 : item.end_line]))
    at = own.find(item.text)
    if at < 0:
        return 1
    return _owners_words(text).count(own[max(at - _LEAD, 0) : at] + item.text)


def answer_to(item: Item, progress: Progress, text: str, file: str = "") -> Answer:
    """Make the answer to a step of `text`. It no longer fits once the words are written again."""
    entries = (each for each in progress.entries if each.line <= item.line <= each.end_line)
    place = (next((entry.heading for entry in entries), ""), _times_said(item, text))
    anchor = "" if place == ("", 1) else f"{crc32(repr(place).encode(errors='replace')):08x}"[:4]
    return Answer(_words(item), file, anchor)


def _named_by(answer: Answer, items: Sequence[Item]) -> list[Item]:
    words = comparable(answer.words)
    return [item for item in items if comparable(_words(item)) == words]


def without_answered(progress: Progress, text: str, answers: Sequence[Answer]) -> Progress:
    """Close one open item for each answer."""
    answered: list[Item] = []
    for answer in answers:
        items = (*progress.open_items(), *progress.unlisted, *progress.rivals)
        alike = _named_by(answer, [i for i in items if i.role != "done" and i not in answered])
        answered += [i for i in alike if answer_to(i, progress, text).anchor == answer.anchor][:1]
    if not answered:
        return progress
    return progress.without(answered)._replace(answered=(*progress.answered, *answered))


def still_stands(answer: Answer, progress: Progress, text: str) -> bool:
    """Tell whether the words that an answer closed are still there, and not named anew."""
    if _named_by(answer, progress.answered):
        return True
    is_there = comparable(answer.words.removesuffix("…")) in comparable(_owners_words(text))
    return is_there and not _named_by(answer, (*progress.open_items(), *progress.done))
