"""Finding known wordings in a title, whatever its case, accents, emoji and punctuation."""

import re
from collections.abc import Container, Iterable
from typing import NamedTuple
from unicodedata import normalize

from journal.text.wordings.language import Language

_LONGEST_TITLE = 200
# Chinese, Japanese and Korean are matched by the character, as their spacing is absent or loose.
_WORD = re.compile(r"[0-9]+|[a-zß-ɏа-џ]+|[^\W_]|\|")
_PLAIN = re.compile(r"[a-z]++(?:[ |][a-z]++)*+")
# What sets the parts of a title or a line apart.
PARTS = re.compile(r"[:：—–()（）\[\]【】|]| --? |\*\*")
_IGNORED = dict.fromkeys([*range(0x300, 0x370), *map(ord, "'’")])


class Hit(NamedTuple):
    """A wording found at `words[start:stop]`."""

    meaning: str
    language: str
    start: int
    stop: int


def words_of(title: str) -> list[str]:
    """Split a title into the lower-case words that wordings are compared with."""
    return _split(title[:_LONGEST_TITLE].replace("|", " "))


def _split(text: str) -> list[str]:
    if text.isascii():
        return _WORD.findall(text.lower().replace("'", ""))
    return _WORD.findall(_folded(text))


def _folded(text: str) -> str:
    return normalize("NFC", normalize("NFKD", text.casefold()).translate(_IGNORED))


def _spaced(wordings: str) -> str:
    """Put one space between the words of wordings. Most are written that way."""
    plain = wordings if wordings.isascii() else _folded(wordings)
    if _PLAIN.fullmatch(plain):
        return plain
    return " ".join(_split(wordings)).replace(" |", "|").replace("| ", "|")


class Wordings:
    """Built from (meaning, language, "one wording|another") rows. An earlier row wins a tie."""

    def __init__(self, rows: Iterable[tuple[str, str, str]]) -> None:
        self._known: dict[str, tuple[str, str]] = {}
        for meaning, language, wordings in reversed(list(rows)):
            self._known |= dict.fromkeys(_spaced(wordings).split("|"), (meaning, language))
        self._known.pop("", None)
        # The most words that a wording has, by its first word.
        self._longest = {
            words[0]: len(words) for words in sorted(map(str.split, self._known), key=len)
        }

    def whole(self, title: str) -> Hit | None:
        """Find the wording that is all of this title."""
        words = words_of(title)
        known = self._known.get(" ".join(words))
        return Hit(*known, 0, len(words)) if known else None

    def first_words(self, meanings: Container[str]) -> frozenset[str]:
        """Give the words that open a wording of these meanings. Most texts have none of them."""
        wanted = (wording for wording, (meaning, _) in self._known.items() if meaning in meanings)
        return frozenset(wording.partition(" ")[0] for wording in wanted)

    def find(self, words: list[str]) -> list[Hit]:
        """Find every wording among a title's words, from the left, the longest at each place."""
        hits: list[Hit] = []
        longest = self._longest
        for start, word in enumerate(words):
            if word not in longest or (hits and start < hits[-1].stop):
                continue
            for stop in range(min(start + longest[word], len(words)), start, -1):
                if known := self._known.get(" ".join(words[start:stop])):
                    hits.append(Hit(*known, start, stop))
                    break
        return hits


def table_of(
    languages: Iterable[Language], name: str, own: Iterable[tuple[str, str, str]] = ()
) -> Wordings:
    """Gather one field of `Language` in all these languages, after the user's `own` rows."""
    rows = (
        (meaning, language.code, wordings)
        for language in languages
        for meaning, wordings in getattr(language, name).items()
    )
    return Wordings((*own, *rows))


def asks_newest_first(preamble: list[str], languages: Iterable[Language]) -> bool:
    """Tell whether the lines above a log say that new entries go on top."""
    hints = [hint for language in languages for hint in language.newest_first.split("|") if hint]
    pattern = "|".join(".*".join(map(_as_words, hint.split("…"))) for hint in hints)
    return any(re.search(pattern, _as_words(line)) for line in preamble[-40:])


def _as_words(text: str) -> str:
    return "".join(f"<{word}>" for word in words_of(text))
