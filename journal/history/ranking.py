"""Finds and ranks records by their raw text. No index is needed at this size."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple
from unicodedata import category, normalize

from journal.history.model import Hit
from journal.text.lines import split_lines
from journal.text.plain import clip, fold, one_line

# Hangul syllables and Han characters fold to themselves, so most text needs no second look.
_FOLDABLE = r"[^\x00-\x7f\uac00-\ud7a3\u4e00-\u9fff]"  # slow to compile, so left to `re`
_KEY = r"(?:^|(?<=[{ ]))\w+:(?= |$)"
# Words that the journal writes into every record are not what the record says.
_OWN_WORDS = (
    "format id actor task started ended branch commits files checks contract evidence "
    "rebuild_seconds head tree uncommitted commands failures name result passed total path "
    "contents exit_code times topic description status revisions at reason links confirmed "
    "hypothesis next updated line seen failing closed_by"
)
_KIND_WEIGHTS = {"decision": 3, "handoff": 3, "note": 3, "task": 2, "failure": 2, "revision": 1}
_SNIPPET = 160
_ASCII = bytes(range(128))
_HEADING = re.compile(r"#(?<![^\r\n]#)[ \t]+([^\r\n]*)")  # at the start of a line

_fold_letter = lru_cache(maxsize=4096)(fold)


@lru_cache(maxsize=4096)
def _joins(letter: str) -> bool:
    """Tell whether a letter may become one with the one before it, as a mark or a jamo does."""
    return any(category(part)[0] == "M" or "\u1160" <= part <= "\u11ff" for part in fold(letter))


def folded(text: str) -> str:
    """Fold a text as `fold` does, but much quicker: only the letters that change are looked at."""
    if text.isascii():
        return text.lower()
    data = text.encode(errors="replace").lower()
    letters = set(re.findall(_FOLDABLE, data.translate(None, _ASCII).decode()))
    text = data.decode()
    for letter in letters:
        if (plain := _fold_letter(letter)) != letter:
            text = text.replace(letter, plain)
    return normalize("NFC", text) if any(map(_joins, letters)) else text


class Document(NamedTuple):
    """A text to search: a record, a conversation, or one line of a file."""

    kind: str
    id: str  # empty for a line of a file
    file: str
    text: str
    folded: str
    title: str = ""  # empty where it is the text's first heading
    line: int = 1  # where the text begins in its file


def document(kind: str, id: str, file: str, text: str, title: str = "", line: int = 1) -> Document:
    return Document(kind, id, file, text, folded(text), title, line)


def query_words(typed: str) -> list[str]:
    """Split a query into its folded words. Words in double quotes stay together as one."""
    parts = re.findall(r'"([^"]+)"|(\S+)', folded(typed))
    words = (one_line(phrase) or word.strip('"') for phrase, word in parts)
    return list(dict.fromkeys(filter(None, words)))


def _body_start(text: str) -> int:
    """Find where the front matter ends, or give 0 if there is none."""
    return text.find("\n---", 3) + 1 if text.startswith("---") else 0


def _first_heading(text: str) -> str:
    heading = _HEADING.search(text, _body_start(text))
    return heading[1] if heading else ""


def _without_keys(header: str) -> str:
    return re.sub(_KEY, "", header, flags=re.MULTILINE)


def says_all(text: str, words: Sequence[str]) -> bool:
    """Tell whether a folded text holds every word, other than as a key of its front matter."""
    for word in words:
        if word not in text:
            return False
        if word in _OWN_WORDS:
            start = _body_start(text)
            if text.find(word, start) < 0 and word not in _without_keys(text[:start]):
                return False
    return True


def _is_whole(text: str, word: str) -> bool:
    at = text.find(word)
    return not (text[at - 1 : at].isalnum() or text[at + len(word) : at + len(word) + 1].isalnum())


def _score(document: Document, words: Sequence[str]) -> int:
    """Rate a match. A word in the title counts most, then a whole word, then its repeats."""
    text = document.folded
    title = folded(document.title) if document.title else _first_heading(text)
    score = _KIND_WEIGHTS.get(document.kind, 0)
    if len(words) > 1 and " ".join(words) in text:
        score += 6
    for word in words:
        is_in_title = word in title
        score += 10 if is_in_title else min(text.count(word), 3)
        if _is_whole(title if is_in_title else text, word):
            score += 3
    return score


def spans(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    """Find where folded words stand in a text that is not folded."""
    plain, origins = text.lower(), list(range(len(text) + 1))
    if not text.isascii():
        pieces = [_fold_letter(letter) for letter in text]
        plain = "".join(pieces)
        origins = [at for at, piece in enumerate(pieces) for _ in piece] + [len(text)]
    return sorted(
        (origins[match.start()], max(origins[match.end()], origins[match.end() - 1] + 1))
        for word in words
        for match in re.finditer(re.escape(word), plain)
    )


def _snippet(line: str, words: Sequence[str]) -> str:
    line = normalize("NFC", one_line(line))
    first = next(iter(spans(line, words)), (0, 0))[0] if len(line) > _SNIPPET else 0
    return clip(line if first < _SNIPPET // 2 else "…" + line[first - 30 :], _SNIPPET)


def _hit(document: Document, words: Sequence[str]) -> Hit:
    """Make a hit of the line that holds most of the words, in the body if possible."""
    lines, plain = split_lines(document.text), split_lines(document.folded)
    header = document.folded.count("\n", 0, _body_start(document.folded))

    def merit(row: int) -> tuple[int, bool]:
        text = _without_keys(plain[row]) if row < header else plain[row]
        return sum(word in text for word in words), row >= header

    row = max(range(len(plain)), key=merit)
    kind, id, file = document[:3]
    title = one_line(document.title or _first_heading(document.text) or id or lines[row])
    return Hit(
        kind, id, clip(title, _SNIPPET), file, document.line + row, _snippet(lines[row], words)
    )


def find(documents: Iterable[Document], typed: str, limit: int) -> list[Hit]:
    """Find the documents that hold every word, the best first. Equal ones keep their order."""
    words = query_words(typed)
    if not words:
        return []
    matching = (document for document in documents if says_all(document.folded, words))
    hits: dict[object, Hit] = {}
    for document in nlargest(limit, matching, lambda document: _score(document, words)):
        hit = _hit(document, words)
        # One failure has a record for each clone that saw it.
        hits.setdefault(hit.id if hit.kind == "failure" else hit, hit)
    return list(hits.values())
