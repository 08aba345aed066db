"""Which step someone means by an id or by a few words."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import product, starmap

from journal.errors import JournalError
from journal.progress.model import Item, StepSource
from journal.text.diffs import differences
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
    """Split a text into words that compare. An unspaced script gives pairs of characters."""
    words: list[str] = []
    for word in (run.strip("_") or run for run in re.findall(_WORD, comparable(text[:2000]))):
        is_unspaced = "\u2e80" <= word[0] <= "\u9fff" and len(word) > 2
        words += [word[at : at + 2] for at in range(len(word) - 1)] if is_unspaced else [word]
    return words


def _key_words(text: str) -> list[str]:
    """List a text's words without the little ones, unless it has no others."""
    words = _words(text)
    return [word for word in words if word not in _LITTLE_WORDS] or words


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


def _fits_word(typed: str, word: str) -> bool:
    """Tell whether a typed word is this one, its start or its plural. A number must be whole."""
    if _has_digit(typed) or _has_digit(word) or len(typed) < _SHORTEST_STEM:
        return typed == word
    return word.startswith(typed) or typed == f"{word}s"


def _is_akin(typed: str, word: str) -> bool:
    """Tell whether two words are forms of one, as "wrote" and "write", or "added" and "add"."""
    has_ending = _fits_word(word, typed) and len(typed) <= len(word) + len("ing")
    if has_ending or _fits_word(typed, word):
        return True
    if _has_digit(typed + word) or typed[0] != word[0]:
        return False
    differing = sum(len(old) + len(new) for old, new in differences(typed, word))
    return 4 * differing <= len(typed + word)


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
    """Tell whether the words are all of an item's text, title or id."""
    names = (item.text, item.title, item.name, "" if item.key.isdigit() else item.key)
    return comparable(words) in map(comparable, filter(None, names))


def _is_phrase(words: str, item: Item) -> bool:
    """Tell whether the words stand together in an item, with each number whole."""
    if comparable(words).removesuffix("…") not in comparable(item.title):
        return False
    return set(filter(_has_digit, _words(words))) <= set(_words(item.title))


def _has_all_words(words: str, item: Item) -> bool:
    """Tell whether all the words stand in an item, near one another and in any order."""
    typed, own = _key_words(words), _words(item.title)
    places = [[at for at, word in enumerate(own) if _fits_word(sought, word)] for sought in typed]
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
    typed = _key_words(words)
    text = re.sub(r"\([^()]*\)|（[^（）]*）", " ", comparable(item.text))
    for clause in re.split(_CLAUSE_END, text):
        pieces: list[str] = []
        for piece in filter(str.strip, re.split(_BETWEEN_THINGS, clause)):
            goes_on = pieces and re.match(_GOES_ON, piece)
            pieces.append(f"{pieces.pop()} {piece}" if goes_on else piece)
        things = [set(_key_words(piece)) for piece in pieces]
        # A word that several of them share, as "fix" may be, names none.
        uses = Counter(word for thing in things for word in thing)
        own = ([word for word in thing if uses[word] == 1] for thing in things)
        named = [any(starmap(_fits_word, product(typed, thing))) for thing in own if thing]
        if any(named) and not all(named):
            return True
    return False


def _all_items(source: StepSource) -> list[Item]:
    progress = source.progress
    answered = (item._replace(role="done") for item in progress.answered)
    in_prose = (item for item in progress.rivals if item.is_guess)
    return [*progress.open_items(), *progress.unlisted, *in_prose, *progress.done, *answered]


def _with_place(item: Item) -> str:
    return f"{item.file}, line {item.line}: {item.title}"


def _choose(words: str, items: list[Item]) -> Item:
    """Pick the item that is meant: an offered one, else an open one, else a done one.

    Items with the same words count as one. Several others are refused, and listed.
    """
    still_open = [item for item in items if item.role != "done"]
    offered = [item for item in still_open if item.zone != "unlisted" and not item.is_guess]
    items = offered or still_open or items[:1]
    given = [item for item in items if item.zone == "section"]
    are_twins = len({comparable(item.text) for item in items}) == 1
    return (given or items)[0] if are_twins else only(words, items, "open item", _with_place)


def step_named(words: str, sources: Sequence[StepSource], *, is_exact: bool = False) -> Item | None:
    """Find the item that the words name, open or done. An old source counts only after the live."""
    live = [source for source in sources if source.is_live]
    old = [source for source in sources if not source.is_live]
    label = _id_in(words)
    if label and not is_exact and (item := _find_by_id(words, label, [*live, *old])):
        return item
    is_only_id = label == " ".join(_words(words))
    tests = [_is_whole] if is_exact or is_only_id else [_is_whole, _is_phrase, _has_all_words]
    for group, test in product((live, old), tests):
        if named := [item for source in group for item in _all_items(source) if test(words, item)]:
            item = _choose(words, named)
            if item.role != "done" and test is not _is_whole and _names_a_part(words, item):
                raise _refusal(words, item, "names only a part of", "To finish all of it")
            return item
    return None


def _find_by_id(words: str, label: str, sources: Sequence[StepSource]) -> Item | None:
    """Look for an id in one source after the other, so that the leading one says what it means."""
    texts = (item.text for source in sources for item in _all_items(source))
    is_whole_text = comparable(words) in map(comparable, texts)
    for source in sources:
        labelled = [item for item in _all_items(source) if label in _labels(item)]
        fitting = [i for i in labelled if _is_whole(words, i) or _has_all_words(words, i)]
        if labelled and (fitting or not is_whole_text):
            return _choose(words, fitting if _words(words)[1:] and fitting else labelled)
    return None


def refuse_near_miss(words: str, sources: Sequence[StepSource], but: Collection[Item] = ()) -> None:
    """Refuse words that are mostly those of an open step, which would be both done and open."""
    typed = _key_words(words)

    def share(item: Item) -> float:
        own = _key_words(item.text)
        shared = sum(any(_is_akin(sought, word) for word in own) for sought in typed)
        is_within = len(own) > 1 and all(any(_is_akin(a, b) for a in typed) for b in own)
        has_its_id = any(word in _labels(item) for word in typed if not word.isdigit())
        return 1 if is_within or has_its_id else shared / len(typed)

    live = (source.progress for source in sources if source.is_live)
    steps = [
        step
        for progress in live
        for step in progress.steps()
        if not step.is_guess and step not in but
    ]
    nearest = max(steps, key=share, default=None) if typed else None
    if nearest and share(nearest) > 0.5:
        raise _refusal(words, nearest, "matches no step, but is close to", "To finish that step")


def _refusal(words: str, item: Item, relation: str, aim: str) -> JournalError:
    return JournalError(
        f'"{clip(words, 80)}" {relation} {item.file}:{item.line}: {clip(item.text, 200)}\n'
        f"Nothing was written. {aim}, give its own words. For other work: journal add done TEXT"
    )
