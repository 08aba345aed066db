"""Finds and ranks records by their raw text. No index is needed at this size."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple
from unicodedata import category, normalize

from journal.history.model import Hit
from journal.text.lines import split_lines
from journal.text.outline.headings import marked_headings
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

_fold_letter = lru_cache(maxsize=4096)(fold)


@lru_cache(maxsize=4096)
def _joins(letter: str) -> bool:
    """Whether it may become one with the letter before it, as a mark or a Hangul jamo does."""
    return any(category(each)[0] == "M" or "\u1160" <= each <= "\u11ff" for each in fold(letter))


def folded(text: str) -> str:
    """What `fold` gives. Only the few letters that change are looked at, which is much quicker."""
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
    kind: str
    id: str  # empty if the text states it, or if it has none
    file: str
    text: str
    folded: str
    title: str = ""  # empty if the text states it
    line: int = 1  # where the text begins in its file


def document(kind: str, id: str, file: str, text: str, title: str = "", line: int = 1) -> Document:
    return Document(kind, id, file, text, folded(text), title, line)


def query_words(typed: str) -> list[str]:
    """Every word must be found. Words in double quotes must stand together."""
    parts = re.findall(r'"([^"]+)"|(\S+)', folded(typed))
    words = (one_line(phrase) or word.strip('"') for phrase, word in parts)
    return list(dict.fromkeys(filter(None, words)))


def _body_start(text: str) -> int:
    return text.find("\n---", 3) + 1 if text.startswith("---") else 0


def _stated(text: str, key: str) -> str:
    at = text.find(f"\n{key}:", 0, _body_start(text))
    return text[at + len(key) + 2 : text.find("\n", at + 1)].strip().strip("\"'") if at >= 0 else ""


def _title(text: str, kind: str) -> str:
    headings = marked_headings(text[_body_start(text) :])
    heading = next((each.title for each in headings if each.level == 1), "")
    return (kind != "session" and _stated(text, "description")) or heading


def _without_keys(header: str) -> str:
    return re.sub(_KEY, "", header, flags=re.MULTILINE)


def says_all(text: str, words: Sequence[str]) -> bool:
    """Whether a folded text holds every word, other than as a key of its front matter."""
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


def _score(found: Document, words: Sequence[str]) -> int:
    text = found.folded
    title = folded(found.title) if found.title else _title(text, found.kind)
    score = _KIND_WEIGHTS.get(found.kind, 0) + 6 * (len(words) > 1 and " ".join(words) in text)
    for word in words:
        if word in title:
            score += 10 + 3 * _is_whole(title, word)
        else:
            score += 3 * _is_whole(text, word) + min(text.count(word), 3)
    return score


def spans(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    """Where the words are in a text that is not folded."""
    plain, origins = text.lower(), list(range(len(text) + 1))
    if not text.isascii():
        pieces = [_fold_letter(letter) for letter in text]
        plain = "".join(pieces)
        origins = [at for at, piece in enumerate(pieces) for _ in piece] + [len(text)]
    return sorted(
        (origins[found.start()], max(origins[found.end()], origins[found.end() - 1] + 1))
        for word in words
        for found in re.finditer(re.escape(word), plain)
    )


def _snippet(line: str, words: Sequence[str]) -> str:
    line = normalize("NFC", one_line(line))
    first = next(iter(spans(line, words)), (0, 0))[0] if len(line) > _SNIPPET else 0
    return clip(line if first < _SNIPPET // 2 else "…" + line[first - 30 :], _SNIPPET)


def _hit(found: Document, words: Sequence[str]) -> Hit:
    lines, plain = split_lines(found.text), split_lines(found.folded)
    header = found.folded.count("\n", 0, _body_start(found.folded))

    def merit(row: int) -> tuple[int, bool]:
        said = _without_keys(plain[row]) if row < header else plain[row]
        return sum(word in said for word in words), row >= header

    row = max(range(len(plain)), key=merit)
    id = found.id or _stated(found.text, "id")
    if found.kind in ("note", "task", "failure") and not id:
        id = found.file.replace("\\", "/").rpartition("/")[2].removesuffix(".md")
    title = one_line(found.title or _title(found.text, found.kind) or id or lines[row])
    snippet = _snippet(lines[row], words)
    return Hit(found.kind, id, clip(title, _SNIPPET), found.file, found.line + row, snippet)


def find(documents: Iterable[Document], typed: str, limit: int) -> list[Hit]:
    """The best first. Equally good ones keep their order."""
    words = query_words(typed)
    if not words:
        return []
    found = (each for each in documents if says_all(each.folded, words))
    hits: dict[object, Hit] = {}
    for each in nlargest(limit, found, lambda each: _score(each, words)):
        hit = _hit(each, words)
        # One failure has a record for each clone that saw it.
        hits.setdefault(hit.id if hit.kind == "failure" else hit, hit)
    return list(hits.values())
