"""How much one text has to do with another, by the words and files that they share."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from math import log
from typing import TypeVar

from journal.text.plain import fold

T = TypeVar("T")

_COMMON = {
    "the", "and", "for", "with", "from", "that", "this", "into", "when", "not", "are", "was",
    "use", "add", "fix", "make", "all", "its", "has", "have", "src", "lib", "test", "tests",
}  # fmt: skip


def terms(text: str) -> set[str]:
    """Give the starts of a text's words, and pairs of characters where a script has no spaces."""
    stems: set[str] = set()
    for word in re.findall(r"[^\W_]+", fold(text[:2000])):
        if word[0] >= "\u2e80":
            stems.update(word[at : at + 2] for at in range(len(word) - 1))
        elif len(word) > 2 and word not in _COMMON:
            stems.add(word.removesuffix("s")[:5])
    return stems


def are_alike(one: str, other: str) -> bool:
    """Tell whether two texts share two terms, and a third of those that the shorter has."""
    ours, theirs = terms(one), terms(other)
    shared = len(ours & theirs)
    return shared >= 2 and 3 * shared >= min(len(ours), len(theirs))


def _files(text: str) -> set[str]:
    words = (word.strip(".").removeprefix("/") for word in re.findall(r"[\w./-]+", text[:2000]))
    return {word for word in words if "." in word[1:-1] and word.rpartition(".")[2][:1].isalpha()}


def _file_match(files: set[str], text: str) -> int:
    """Score the files that a text shares: 2 for a whole path, 1 for only the end of one."""
    if not any(file.rpartition("/")[2] in text for file in files):
        return 0
    named = _files(text)
    ends = (a.endswith(f"/{b}") or b.endswith(f"/{a}") for a in files for b in named)
    return 2 if files & named else int(any(ends))


def ranked(topic: str, things: Sequence[T], text: Callable[[T], str]) -> list[tuple[T, bool]]:
    """Sort things by closeness to a topic, each with whether it is related. Ties keep order."""
    wanted = terms(topic) if things else set()
    files = _files(topic) - {"e.g", "i.e"} if things else set()
    texts = list(map(text, things))
    shared = [terms(each) & wanted for each in texts]
    exact = [_file_match(files, each) for each in texts]
    spread = Counter(term for each in shared for term in each)
    scores = [sum(log(1 + len(things) / spread[term]) for term in each) for each in shared]
    order = sorted(range(len(things)), key=lambda at: (-exact[at], -scores[at]))
    return [(things[at], exact[at] + scores[at] > 0) for at in order]
