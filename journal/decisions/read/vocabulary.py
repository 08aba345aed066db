"""What a label, a heading, a status or a consequence in a decision log means."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache, partial

from journal.text.outline.block import Block
from journal.text.outline.syntax import split_label
from journal.text.wordings.language import (
    NO_HEADINGS,
    Headings,
    Language,
    all_languages,
    load_language,
)
from journal.text.wordings.matcher import Hit, Wordings, table_of, words_of

_SECTIONS = ("log", "aside", "template")
_JOINERS = frozenset(("and", "or", "the", "key", "e", "y", "und", "et", "и", "i", "및", "与", "と"))
_MAY_LEAD = ("why", "context", "rejected", "options", "constraints", "consequences")
_NOTHING = "none n/a na nil 없음 nenhum nenhuma ninguna ninguno 无 なし keine aucune нет brak"
_SIGNS_OF_BENEFIT = ("✅", "✔", "✓", "👍", "➕", "+ ", "(+)", "[+]")
_OPENINGS_OF_BENEFIT = ("good, because", "positive —", "positive -")
_CONSEQUENCES = {
    "binding": "must|mustnt|shall|never|only|always|required|requires|require|forbidden|cannot|"
    "may not|do not|dont|has to|have to|need to|needs to|mandatory|not allowed|"
    "금지|반드시|필수|항상|절대|해야|必须|必須|禁止|不得|只能|始终|必ず|常に|なければ|"
    "deve|devem|nunca|sempre|somente|proibido|debe|deben|siempre|prohibido|"
    "muss|müssen|niemals|immer|nur|verboten|doit|doivent|jamais|toujours|uniquement|interdit|"
    "должен|должна|должны|нельзя|никогда|всегда|только|musi|muszą|nigdy|zawsze|tylko",
    "benefit": "positive|positives|benefit|benefits|pro|pros|advantage|advantages|upside|upsides|"
    "good|gains|easier|장점|긍정|긍정적|이점|优点|優點|正面|积极|好处|收益|メリット|利点|良い点|"
    "positivo|positivos|positiva|positivas|vantagens|benefícios|ventajas|beneficios|"
    "positiv|vorteile|positif|positifs|avantages|плюсы|преимущества|положительные|"
    "zalety|pozytywne|korzyści",
    "drawback": "negative|negatives|con|cons|drawbacks|downsides|costs|risks|bad|harder|tradeoffs|"
    "false positive|false positives|단점|부정|缺点|缺點|负面|デメリット|欠点|negativas|negativos|"
    "nachteile|inconvénients|минусы|wady",
}
_SPARE_IN_LABEL = 2  # words or characters, as in "Positive consequences" and "正面影响"


class Vocabulary:
    """The built-in wordings, and before them the user's own."""

    def __init__(self, headings: Headings = NO_HEADINGS) -> None:
        own = tuple(
            (role, "", "|".join(headings[role]))
            for role in ("why", "rejected", "constraints")
            if headings.get(role)
        )
        self.headings = headings
        self._read = partial(_find_wordings, _labels(own))

    def meaning(self, label: str) -> str:
        """Tell what a label or heading means, if it is known wordings and nothing else."""
        hits, is_whole = self._read(label)
        return hits[0].meaning if is_whole else ""

    def field(self, label: str, loosely: bool = True) -> str:
        """Tell which field a label names. Loosely, `Why it matters` names the reason too."""
        hits, is_whole = self._read(label)
        if is_whole:
            return "" if hits[0].meaning in _SECTIONS else hits[0].meaning
        leads = loosely and hits and hits[0].start == 0 and hits[0].meaning in _MAY_LEAD
        return hits[0].meaning if leads else ""

    def leading(self, title: str) -> Hit | None:
        """Find the wording with which a title opens."""
        hits, _ = self._read(title)
        return hits[0] if hits and hits[0].start == 0 else None

    def mentions(self, title: str, meaning: str) -> bool:
        return any(hit.meaning == meaning for hit in self._read(title)[0])


def _languages() -> list[Language]:
    return [*all_languages(), load_language("others")]


@lru_cache(maxsize=8)
def _labels(own: tuple[tuple[str, str, str], ...]) -> Wordings:
    return table_of(_languages(), "decision_labels", own)


def _find_wordings(wordings: Wordings, label: str) -> tuple[list[Hit], bool]:
    """Find the wordings in a label, and tell whether they are all of it."""
    label = re.split("[(（“]", label[:100], maxsplit=1)[0]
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
    """Find the status that a value gives. With `leading`, the value must start with it."""
    words = words_of(text.partition("“")[0])
    hits = _statuses().find(words)
    if not hits or (leading and hits[0].start):
        return ""
    first = hits[0].meaning
    second, gap = (hits[1].meaning, hits[1].start - hits[0].stop) if hits[1:] else ("", 0)
    if first == "not":
        # "Not approved" is no "approved", and "not superseded" says nothing.
        return "proposed" if second == "accepted" and gap < 3 else ""
    if (first, second, gap) == ("accepted", "not", 0) and hits[1].stop == len(words):
        return "proposed"
    if first == "partly" or (second == "partly" and gap < 2):
        return "accepted"
    if (first, second) == ("accepted", "superseded") and (gap < 2 or "~~" in text or "→" in text):
        return "superseded"
    return first


def is_only_status(text: str) -> bool:
    hit = _statuses().whole(text)
    return hit is not None and hit.meaning != "not"


def says_nothing(text: str) -> bool:
    return len(text) < 16 and text.strip("-—–.。*_() ").lower() in ("", *_NOTHING.split())


def language_of(labels: Iterable[str]) -> str:
    """Tell which language most of these labels and headings are in."""
    counts = Counter(label.strip("*_ ").casefold() for label in labels)
    votes = {"en": 0}
    for language, known in _spellings().items():
        used = counts.keys() & known
        # One word, such as `Data`, may be another language's by chance.
        if language == "en" or len(used) > 1 or not "".join(used).isascii():
            votes[language] = sum(counts[label] for label in used)
    return max(votes, key=votes.__getitem__)


@cache
def _spellings() -> dict[str, frozenset[str]]:
    """List each language's labels with their accents, which tell `Decisión` from `Décision`."""
    return {
        language.code: frozenset("|".join(language.decision_labels.values()).casefold().split("|"))
        for language in all_languages()
        if language.decision_labels
    }


def label_for(role: str, language: str) -> str:
    return load_language(language).decision_labels.get(role, role.title()).partition("|")[0]


def status_word(status: str, language: str) -> str:
    return load_language(language).decision_statuses[status].partition("|")[0]


@cache
def _consequences() -> Wordings:
    return Wordings((meaning, "", wordings) for meaning, wordings in _CONSEQUENCES.items())


def binding_first(consequences: Iterable[str]) -> tuple[str, ...]:
    """Put the consequences that bind first, since a brief has room for only one."""
    listed = tuple(consequences)
    return tuple(sorted(listed, key=_is_loose)) if len(listed) > 1 else listed


def _is_loose(text: str) -> bool:
    return all(hit.meaning != "binding" for hit in _consequences().find(words_of(text)))


def names_benefits(label: str) -> bool:
    """Tell whether a label is like `Pros`, and not like `Pros and cons`."""
    words = words_of(label)
    hits = _consequences().find(words)
    spare = len(words) - sum(hit.stop - hit.start for hit in hits)
    return {hit.meaning for hit in hits} == {"benefit"} and spare <= _SPARE_IN_LABEL


def states_benefit(text: str) -> bool:
    """Tell a benefit by its sign or its label, unless the line goes on to a drawback."""
    label, start = split_label(text)
    is_marked = text.startswith(_SIGNS_OF_BENEFIT) or text.lower().startswith(_OPENINGS_OF_BENEFIT)
    if not is_marked and not (label and names_benefits(label)):
        return False
    later_labels = (words_of(part[-20:]) for part in text[start:].split(":")[:-1])
    hits = (hit for words in later_labels for hit in _consequences().find(words))
    return all(hit.meaning != "drawback" for hit in hits)


def is_benefit(block: Block) -> bool:
    """Tell whether a block, with all that it holds, lists what is gained."""
    is_title = bool(block.children) and not block.value
    return states_benefit(block.text) or (is_title and names_benefits(block.text))
