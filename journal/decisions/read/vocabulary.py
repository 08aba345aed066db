"""What a label, a heading or a status in a decision log means."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial

from journal.text.wordings.alphabets import all_languages, load_language
from journal.text.wordings.language import NO_HEADINGS, Headings, Language
from journal.text.wordings.matcher import Hit, Wordings, table_of, words_of

_SECTIONS = ("log", "aside", "template")
_JOINERS = frozenset(("and", "or", "the", "key", "e", "y", "und", "et", "и", "i", "및", "与", "と"))
_MAY_LEAD = ("why", "context", "rejected", "options", "constraints", "consequences")
_ASIDE = re.compile("[(（“]")
_NOTHING = (
    "none",
    "n/a",
    "na",
    "nil",
    "없음",
    "nenhum",
    "nenhuma",
    "ninguna",
    "ninguno",
    "无",
    "なし",
    "keine",
    "aucune",
    "нет",
    "brak",
)


class Vocabulary:
    """The built-in wordings, and before them the user's own."""

    def __init__(self, headings: Headings = NO_HEADINGS) -> None:
        own = tuple(
            (role, "", "|".join(headings[role]))
            for role in ("why", "rejected", "constraints")
            if headings.get(role)
        )
        self.headings = headings
        self._read = _reader(own)

    def meaning(self, label: str) -> str:
        """What a label or heading means when it is known wordings and nothing else."""
        hits, is_whole = self._read(label)
        return hits[0].meaning if is_whole else ""

    def field(self, label: str, loosely: bool = True) -> str:
        """The field that a label names. Loosely, `Why it matters` names the reason too."""
        hits, is_whole = self._read(label)
        if is_whole:
            return "" if hits[0].meaning in _SECTIONS else hits[0].meaning
        leads = loosely and hits and hits[0].start == 0 and hits[0].meaning in _MAY_LEAD
        return hits[0].meaning if leads else ""

    def leading(self, title: str) -> Hit | None:
        hits, _ = self._read(title)
        return hits[0] if hits and hits[0].start == 0 else None

    def mentions(self, title: str, meaning: str) -> bool:
        return any(hit.meaning == meaning for hit in self._read(title)[0])


def _languages() -> list[Language]:
    return [*all_languages(), load_language("others")]


@lru_cache(maxsize=8)
def _reader(own: tuple[tuple[str, str, str], ...]) -> Callable[[str], tuple[list[Hit], bool]]:
    return partial(_hits, table_of(_languages(), "decision_labels", own))


def _hits(wordings: Wordings, label: str) -> tuple[list[Hit], bool]:
    """The wordings in a label, and whether they are all of it."""
    label = _ASIDE.split(label[:100], 1)[0]
    words = words_of(label)
    while words and words[0].isdigit():
        del words[0]
    hits = wordings.find(words)
    unknown = len(words) - sum(hit.stop - hit.start for hit in hits)
    # `Context and problem` is whole. `Status rules` is a topic that two wordings spell.
    is_joined = len(hits) == 1 or unknown > 0 or any(mark in label for mark in "/&+,·・")
    return hits, bool(hits) and is_joined and unknown <= sum(w in _JOINERS for w in words)


@cache
def _statuses() -> Wordings:
    return table_of(_languages(), "decision_statuses")


@lru_cache(maxsize=256)
def status_in(text: str, leading: bool = False) -> str:
    """The status that a value gives, if any. With `leading`, the value must start with it."""
    words = words_of(text.partition("“")[0])
    hits = _statuses().find(words)
    if not hits or (leading and hits[0].start):
        return ""
    meanings = [hit.meaning for hit in hits]
    if meanings[0] == "not":
        # "Not approved" is no "approved", and "not superseded" says nothing.
        return (
            "proposed" if "accepted" in meanings[1:2] and hits[1].start - hits[0].stop < 3 else ""
        )
    if (
        meanings[:2] == ["accepted", "not"]
        and hits[1].stop == len(words)
        and hits[1].start == hits[0].stop
    ):
        return "proposed"
    if "partly" in meanings[:2] and (meanings[0] == "partly" or hits[1].start - hits[0].stop < 2):
        return "accepted"
    was_accepted = meanings[:2] == ["accepted", "superseded"]
    if was_accepted and (hits[1].start - hits[0].stop < 2 or "~~" in text or "→" in text):
        return "superseded"
    return meanings[0]


def is_only_status(text: str) -> bool:
    hit = _statuses().whole(text)
    return hit is not None and hit.meaning != "not"


def says_nothing(text: str) -> bool:
    return len(text) < 16 and text.strip("-—–.。*_() ").lower() in ("", *_NOTHING)


def language_of(labels: Iterable[str]) -> str:
    """The language that most of these labels and headings are in."""
    counts = Counter(label.strip("*_ ").casefold() for label in labels)
    votes = {"en": 0}
    for language, known in _spellings().items():
        found = counts.keys() & known
        # One word, such as `Data`, may be another language's by chance.
        if language == "en" or len(found) > 1 or not "".join(found).isascii():
            votes[language] = sum(counts[label] for label in found)
    return max(votes, key=votes.__getitem__)


@cache
def _spellings() -> dict[str, frozenset[str]]:
    """With their accents, which are all that tells `Decisión` from `Décision`."""
    return {
        each.code: frozenset("|".join(each.decision_labels.values()).casefold().split("|"))
        for each in all_languages()
        if each.decision_labels
    }


def label_for(role: str, language: str) -> str:
    return load_language(language).decision_labels.get(role, role.title()).partition("|")[0]


def status_word(status: str, language: str) -> str:
    return load_language(language).decision_statuses[status].partition("|")[0]
