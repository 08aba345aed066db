"""Which step someone means by an id or by a few words."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from difflib import SequenceMatcher

from journal.errors import JournalError
from journal.progress.model import Item, StepSource
from journal.text.matching import comparable, only
from journal.text.plain import clip

# A number keeps its dots and dashes, so 1.1 is not found in 1.10. Unspaced scripts go by runs.
_WORD = r"[\u2e80-\u9fff]+|[^\W\u2e80-\u9fff]+(?:[.-]\d+[a-z]?)*"
_ID = r"(?:[a-z]{1,2}|[a-z]{1,8}-)?\d+[a-z]?(?:[.-]\d+[a-z]?)*"
_NUMBERED = ("task", "step", "phase", "item", "story", "issue", "milestone")
_LITTLE_WORDS = frozenset(("the", "a", "an", "to", "of", "for", "in", "on", "and", "with", "is"))
_SHORTEST_STEM = 3
_NEAR_WORDS = 12  # In a long step, words that lie further apart meet by chance.
_CLAUSE_END = r"[.:!?](?: |$)|[。：]| [—–-]+ "
_BETWEEN_THINGS = r"[,;](?: |$)|[、，；]| (?:and|&|\+|·) "
# What follows these goes on about the same thing.
_GOES_ON = (
    r"\s*(?:and )?(?:so|which|that|because|since|as|with|without|for|to|in|on|at|from|by|via|"
    r"using|including|if|when|once|unless|but|not|see|e\.g|i\.e)\b"
)


def _words(text: str) -> list[str]:
    words: list[str] = []
    for word in (each.strip("_") or each for each in re.findall(_WORD, comparable(text[:2000]))):
        is_unspaced = "\u2e80" <= word[0] <= "\u9fff" and len(word) > 2
        words += [word[at : at + 2] for at in range(len(word) - 1)] if is_unspaced else [word]
    return words


def _telling(text: str) -> list[str]:
    words = _words(text)
    return [word for word in words if word not in _LITTLE_WORDS] or words


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


def _is_word(typed: str, word: str) -> bool:
    if _has_digit(typed) or _has_digit(word) or len(typed) < _SHORTEST_STEM:
        return typed == word
    return word.startswith(typed) or typed == f"{word}s"


def _is_akin(typed: str, word: str) -> bool:
    """Tell "wrote" for "write", and "added" for "add"."""
    if _is_word(typed, word) or (_is_word(word, typed) and len(typed) <= len(word) + len("ing")):
        return True
    is_plain = not _has_digit(typed + word) and typed[0] == word[0]
    return is_plain and SequenceMatcher(None, typed, word).ratio() >= 0.75


def _labels(item: Item) -> set[str]:
    """Give the ids and numbers that an item goes by, as opposed to those that it mentions."""
    first, second, *_ = (*_words(item.text[:60]), "", "")
    labels = {comparable(item.key)} if item.key else set()
    if re.fullmatch(_ID, first):
        labels.add(first)
    if first in _NUMBERED and re.fullmatch(_ID, second):
        labels |= {second, f"{first} {second}"}
    return labels


def _id_in(words: str) -> str:
    """Give the id that the words are, or with which they open."""
    first, *rest = _words(words) or [""]
    if first in _NUMBERED and len(rest) == 1 and re.fullmatch(_ID, rest[0]):
        return f"{first} {rest[0]}"
    is_one_of_several = any(re.fullmatch(_ID, word) and not word.isdigit() for word in rest)
    is_id = re.fullmatch(_ID, first) and not (rest and (first.isdigit() or is_one_of_several))
    return first if is_id else ""


def _is_whole(words: str, item: Item) -> bool:
    names = (item.text, item.title, item.name, "" if item.key.isdigit() else item.key)
    return comparable(words) in map(comparable, filter(None, names))


def _is_phrase(words: str, item: Item) -> bool:
    if comparable(words).removesuffix("…") not in comparable(item.title):
        return False
    return set(filter(_has_digit, _words(words))) <= set(_words(item.title))


def _has_all(words: str, item: Item) -> bool:
    """Tell whether all the words stand in an item, near one another and in any order."""
    typed, own = _telling(words), _words(item.title)
    places = [[at for at, word in enumerate(own) if _is_word(each, word)] for each in typed]
    reach = max(_NEAR_WORDS, 3 * len(typed))
    return all(places) and any(
        all(any(start <= at < start + reach for at in ats) for ats in places)
        for starts in places
        for start in starts
    )


def _names_a_part(words: str, item: Item) -> bool:
    """Tell whether the words name only some of the things that one line lists."""
    if words.endswith("…"):
        return False
    typed = _telling(words)
    text = re.sub(r"\([^()]*\)|（[^（）]*）", " ", comparable(item.text))
    for clause in re.split(_CLAUSE_END, text):
        things: list[str] = []
        for piece in filter(str.strip, re.split(_BETWEEN_THINGS, clause)):
            goes_on = things and re.match(_GOES_ON, piece)
            things.append(f"{things.pop()} {piece}" if goes_on else piece)
        telling = [_telling(thing) for thing in things]
        # A word that several of them share, as "fix" may be, names none.
        own = [[w for w in each if sum(w in other for other in telling) == 1] for each in telling]
        named = [any(_is_word(a, b) for a in typed for b in each) for each in own if each]
        if any(named) and not all(named):
            return True
    return False


def _items(source: StepSource) -> list[Item]:
    progress = source.progress
    answered = (item._replace(role="done") for item in progress.answered)
    in_prose = (item for item in progress.rivals if item.is_guess)
    return [*progress.open_items(), *progress.unlisted, *in_prose, *progress.done, *answered]


def _with_place(item: Item) -> str:
    return f"{item.file}, line {item.line}: {item.title}"


def _the_one(words: str, found: Sequence[Item]) -> Item:
    """Prefer what is offered to what is only open, and that to what is done. Twins are as one."""
    still_open = [item for item in found if item.role != "done"]
    found = (
        [i for i in still_open if i.zone != "unlisted" and not i.is_guess]
        or still_open
        or found[:1]
    )
    given = [item for item in found if item.zone == "section"]
    are_twins = len({comparable(item.text) for item in found}) == 1
    return only(
        words, [(given or found)[0]] if are_twins else list(found), "open item", _with_place
    )


def step_named(words: str, sources: Sequence[StepSource], *, is_exact: bool = False) -> Item | None:
    """Find the item that the words name, open or done. An old source counts only after the live.

    An id is looked for in one source after the other, so the leading one decides what it means.
    """
    live, old = ([s for s in sources if s.is_live == is_live] for is_live in (True, False))
    tests: list[Callable[[str, Item], bool]] = [_is_whole]
    if (label := _id_in(words)) and not is_exact:
        for source in (*live, *old):
            labelled = [item for item in _items(source) if label in _labels(item)]
            fitting = [item for item in labelled if _is_whole(words, item) or _has_all(words, item)]
            if labelled and (fitting or not _is_whole_elsewhere(words, sources)):
                return _the_one(words, fitting if _words(words)[1:] and fitting else labelled)
    if not is_exact and label != " ".join(_words(words)):
        tests += [_is_phrase, _has_all]
    for group in (live, old):
        items = [item for source in group for item in _items(source)]
        for test in tests:
            if found := [item for item in items if test(words, item)]:
                item = _the_one(words, found)
                if item.role != "done" and test is not _is_whole and _names_a_part(words, item):
                    raise _refusal(words, item, "names only a part of", "To finish all of it")
                return item
    return None


def _is_whole_elsewhere(words: str, sources: Iterable[StepSource]) -> bool:
    return any(comparable(words) == comparable(i.text) for each in sources for i in _items(each))


def refuse_near_miss(words: str, sources: Sequence[StepSource], but: Collection[Item] = ()) -> None:
    """Refuse words that are mostly those of an open step, which would be both done and open."""
    typed = _telling(words)

    def share(item: Item) -> float:
        own = _telling(item.text)
        shared = sum(any(_is_akin(each, word) for word in own) for each in typed)
        is_within = len(own) > 1 and all(any(_is_akin(a, b) for a in typed) for b in own)
        return (
            1
            if is_within or _labels(item) & {w for w in typed if not w.isdigit()}
            else shared / len(typed)
        )

    live = (source.progress for source in sources if source.is_live)
    steps = [s for progress in live for s in progress.steps() if not s.is_guess and s not in but]
    nearest = max(steps, key=share, default=None) if typed else None
    if nearest and share(nearest) > 0.5:
        raise _refusal(words, nearest, "matches no step, but is close to", "To finish that step")


def _refusal(words: str, item: Item, relation: str, aim: str) -> JournalError:
    return JournalError(
        f'"{clip(words, 80)}" {relation} {item.file}:{item.line}: {clip(item.text, 200)}\n'
        f"Nothing was written. {aim}, give its own words. For other work: journal add done TEXT"
    )
