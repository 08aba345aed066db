"""Among the consequences of a decision, telling what binds from what is only a benefit."""

from collections.abc import Iterable
from functools import cache

from journal.text.outline.block import Block
from journal.text.outline.syntax import split_label
from journal.text.wordings.matcher import Wordings, words_of

_SIGNS_OF_BENEFIT = ("✅", "✔", "✓", "👍", "➕", "+ ", "(+)", "[+]")
_OPENINGS_OF_BENEFIT = ("good, because", "positive —", "positive -")
_WORDINGS = {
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


@cache
def _wordings() -> Wordings:
    return Wordings((meaning, "", wordings) for meaning, wordings in _WORDINGS.items())


def binding_first(consequences: Iterable[str]) -> tuple[str, ...]:
    """A brief has room for the first one alone."""
    listed = tuple(consequences)
    return tuple(sorted(listed, key=_is_loose)) if len(listed) > 1 else listed


def _is_loose(text: str) -> bool:
    return all(hit.meaning != "binding" for hit in _wordings().find(words_of(text)))


def names_benefits(label: str) -> bool:
    """Whether a label is like `Pros`, and not like `Pros and cons`."""
    words = words_of(label)
    hits = _wordings().find(words)
    spare = len(words) - sum(hit.stop - hit.start for hit in hits)
    return {hit.meaning for hit in hits} == {"benefit"} and spare <= _SPARE_IN_LABEL


def states_benefit(text: str) -> bool:
    """By its sign or its label, unless the same line goes on to a drawback."""
    label, start = split_label(text)
    is_marked = text.startswith(_SIGNS_OF_BENEFIT) or text.lower().startswith(_OPENINGS_OF_BENEFIT)
    if not is_marked and not (label and names_benefits(label)):
        return False
    later_labels = (words_of(part[-20:]) for part in text[start:].split(":")[:-1])
    return all(h.meaning != "drawback" for words in later_labels for h in _wordings().find(words))


def is_benefit(block: Block) -> bool:
    """Whether a block, with all that it holds, lists what is gained."""
    is_title = bool(block.children) and not block.value
    return states_benefit(block.text) or (is_title and names_benefits(block.text))
