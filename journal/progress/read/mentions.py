"""Steps that are named in prose, for a file that has no list of them."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import NamedTuple

from journal.progress.read.lists import AS_TYPED, ListItem
from journal.progress.read.vocabulary import Vocabulary
from journal.text.outline.block import Block

_CLAUSE_START = (
    r"(?:^|(?<=[.!?;,|·—–]) |(?<=[.!]\*\*) |(?<=[。；，！]))(?:(?:[Aa]nd|[Ss]o|Now|Then),? )?"
)
_LABEL = (
    r"[*_]{0,2}(\w[\w '’]{0,30}?)(?:[*_]{0,2}(?::(?= |[*_])|：| ?[—–→]| -+>? | >>)[*_]{0,2}|\.\*\*)"
)
_SENTENCE_END = r"(?<!\be\.g)(?<!\bi\.e)[.!?](?:\*\*)?(?= |$)|[。；！]| [|·] |$"
_LONGEST_READ = 2000
_LONGEST_OPENING = 40
_MOST_TEXTS = 8192


class Mention(NamedTuple):
    step: str
    sentence: str
    is_plain: bool  # it is called the next step, rather than a note for some later time


def mentions_in(
    blocks: list[Block], lines: list[str], words: Vocabulary, skipped: Container[Block]
) -> Iterator[ListItem]:
    for block in blocks:
        if block in skipped or AS_TYPED in lines[block.line - 1]:
            continue
        if block.kind != "section" and (mention := mention_of(block, words)):
            yield ListItem(mention.step, "next", block, "sentence", None)
        if block.children:
            yield from mentions_in(block.children, lines, words, skipped)


def mention_of(block: Block, words: Vocabulary) -> Mention | None:
    if block.kind != "row":
        mention = None if block.kind == "table" else _in_prose(block.text[:_LONGEST_READ], words)
        if mention and block.label and block.text.startswith(mention.sentence):
            return None  # as a label, it was judged where it stands
    elif len(block.cells) == 2 and (meaning := _named_step(block.cells[0], words)):
        mention = Mention(block.cells[1], block.cells[1], meaning == "next")
    else:
        return None
    return None if mention is None or words.says_nothing(mention.step) else mention


def _named_step(label: str, words: Vocabulary) -> str:
    title = words.title(label[:_LONGEST_OPENING], 0)
    return title.meaning if title.exact and title.meaning in ("next", "resume") else ""


@lru_cache(maxsize=_MOST_TEXTS)
def _in_prose(text: str, words: Vocabulary) -> Mention | None:
    """`Login works. Next: logout.` or `The next step is to add logout.`"""
    for clause in re.finditer(_CLAUSE_START, text):
        rest = text[clause.end() :]
        opening = rest[:_LONGEST_OPENING].lower()
        label = re.match(_LABEL, opening)
        meaning, start = (_named_step(label[1], words), label.end()) if label else ("", 0)
        if not meaning and opening.startswith(words.leads):
            meaning, start = "next", max(len(x) for x in words.leads if opening.startswith(x))
        if meaning and (end := re.compile(_SENTENCE_END).search(rest, start)):
            step = rest[start : end.start()].strip(" :：")
            if step.count("**") % 2:
                step = step.replace("**", "", 1).strip()
            return Mention(step, rest[: end.end()].rstrip(), meaning == "next")
    return None
