"""What a title, a label or a placeholder means, in any language that has a table."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from journal.progress.model import Role
from journal.progress.read.statuses import Statuses
from journal.text.wordings.alphabets import languages_in, load_language
from journal.text.wordings.language import NO_HEADINGS, Headings, Language
from journal.text.wordings.matcher import PARTS, Hit, Wordings, table_of, words_of

# Where a title has several meanings, the first here wins. So does the first list of a role.
ROLE_OF: dict[str, Role] = {
    "next": "next",
    "resume": "next",
    "blockers": "blockers",
    "issues": "blockers",
    "questions": "blockers",
    "doing": "doing",
    "remaining": "next",
    "milestones": "next",
    "plan": "next",
    "later": "next",
    "done": "done",
    "state": "state",
}
_PRECEDENCE = ("avoid", "aside", *ROLE_OF, "log")

CUES = ("focus", "ready", "unfixed", "set aside", "past")
STATE_FIELDS = ("commit", "tests", "lint", "types", "build")

_JOINTS = re.compile(r"[/&+,、·・]| and ", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[.;,:(—–。；，（、!]| - ")
_LONGEST_FLAG = 24
_LONGEST_DENIAL = 80
# Plain wherever they stand in a title.
_NAMED_LATE = ("next", "resume", "milestones", "blockers", "issues", "aside", "avoid")
_SPARE_OUTSIDE_NEXT = 3
_MOST_TITLES = 4096


class Title(NamedTuple):
    meaning: str = ""
    language: str = ""
    exact: bool = False  # it opens with the wording, and with no other words
    is_weak: bool = False  # an everyday word such as "Issues"
    is_shelved: bool = False  # put off, and not even in line: "On hold"
    is_configured: bool = False


UNTITLED = Title()


def _titled(hit: Hit, exact: bool) -> Title:
    meaning = hit.meaning.lstrip("=")
    is_weak, is_shelved = meaning != hit.meaning, meaning == "shelved"
    return Title("later" if is_shelved else meaning, hit.language, exact, is_weak, is_shelved)


def vocabulary_for(text: str, headings: Headings = NO_HEADINGS) -> "Vocabulary":
    """Only the languages whose script occurs in the text are loaded."""
    extra = tuple((role, "|".join(wordings)) for role, wordings in headings.items())
    return _vocabulary(languages_in(text), extra)


@lru_cache(maxsize=8)
def _vocabulary(codes: tuple[str, ...], extra: tuple[tuple[str, str], ...]) -> "Vocabulary":
    return Vocabulary([load_language(code) for code in codes], extra)


class Vocabulary:
    def __init__(self, languages: list[Language], extra: Sequence[tuple[str, str]]) -> None:
        self.languages = languages
        self._has_extra = bool(extra)
        self._extra = Wordings((role, "", wordings) for role, wordings in extra)
        self._titles = Wordings(
            (mark + meaning, language.code, wordings)
            for language in languages
            for mark, table in (("", language.anywhere), ("=", language.alone))
            for meaning, wordings in table.items()
        )
        self._denying = self._titles.first_words(("=nothing", "=no").__contains__)
        self._openings = table_of(self.languages, "opening")
        self._telling = self._titles.first_words("=filler".__ne__) | self._openings.first_words(
            bool
        )
        self.title = lru_cache(maxsize=_MOST_TITLES)(self._title)
        self.statuses = Statuses(languages)

    @cached_property
    def columns(self) -> Wordings:
        return table_of(self.languages, "columns")

    @cached_property
    def fields(self) -> Wordings:
        return table_of(self.languages, "fields")

    @cached_property
    def cues(self) -> Wordings:
        return table_of(self.languages, "cues")

    @cached_property
    def usual_titles(self) -> Wordings:
        return table_of(self.languages, "usual_titles")

    @cached_property
    def entry_words(self) -> Wordings:
        return Wordings(("entry", language.code, language.entry) for language in self.languages)

    @cached_property
    def _subjects(self) -> Wordings:
        return Wordings(("", language.code, language.subjects) for language in self.languages)

    def is_fix(self, text: str) -> bool:
        """Whether this is a closed issue under its label: `Fixed: the export`."""
        return any(text.startswith(f"{each.phrases.fixed}: ") for each in self.languages)

    @cached_property
    def leads(self) -> tuple[str, ...]:
        return tuple(filter(None, "|".join(each.leads for each in self.languages).split("|")))

    def _title(self, text: str, spare_words: int = 6) -> Title:
        """The meaning of a heading or label that has at most `spare_words` other words."""
        if not self._has_extra and self._telling.isdisjoint(words_of(text)):
            return UNTITLED
        parts = [part for part in PARTS.split(text[:200]) if any(map(str.isalpha, part))]
        if parts and (own := self._extra.whole(text) or self._extra.find(words_of(parts[0]))):
            return Title(
                own.meaning if isinstance(own, Hit) else own[0].meaning,
                "",
                True,
                is_configured=True,
            )
        if any(self.mentions(word, "past") for part in parts[1:] for word in words_of(part)[-1:]):
            return Title("aside", "", False)
        for index, part in enumerate(parts[:3]):
            found = self._meanings(part, spare_words)
            if "done" in found and ("issues" in found or "blockers" in found):
                return found["done"]._replace(exact=False)
            title = next((found[meaning] for meaning in _PRECEDENCE if meaning in found), None)
            if title and index == 0:
                return title
            # Further on, "done" and "pending" give the status of a topic and name no list.
            is_gloss = (
                title and title.meaning == "later" and (title.is_shelved or not title.is_weak)
            )
            is_named = title and title.exact and (title.meaning in _NAMED_LATE or is_gloss)
            if title and (title.meaning == "next" or is_named):
                return title._replace(exact=False)
        words = [word for word in words_of(parts[0]) if not word.isdigit()] if parts else []
        if spare_words > _SPARE_OUTSIDE_NEXT and len(words) < 9:
            hits = self._openings.find(words)
            if hits and hits[0].start == 0 and not self._is_cancelled(words):
                return _titled(hits[0], exact=False)
        return UNTITLED

    def _is_cancelled(self, words: list[str]) -> bool:
        return any(hit.meaning == "other" for hit in self._titles.find(words))

    def _meanings(self, part: str, spare_words: int) -> dict[str, Title]:
        found: dict[str, Title] = {}
        pieces = [self._hits(piece) for piece in _JOINTS.split(part.replace("N/A", ""))]
        if sum(spare for _, spare in pieces) <= spare_words:
            for hits, spare in pieces:
                for hit in hits:
                    title = _titled(hit, exact=not spare)
                    room = spare_words if title.meaning in _NAMED_LATE else _SPARE_OUTSIDE_NEXT
                    if spare <= (0 if title.is_weak else room):
                        found.setdefault(title.meaning, title)
        return found

    def _hits(self, text: str) -> tuple[list[Hit], int]:
        """The wordings in a text, and how many other words it has."""
        words = [word for word in words_of(text) if not word.isdigit()]
        hits = self._titles.find(words)
        for hit in hits:
            if hit.meaning != "other":
                words[hit.start : hit.stop] = [""] * (hit.stop - hit.start)
        # A word of Chinese, Japanese or Korean has about two characters.
        wide = sum(word >= "ぁ" for word in words)
        return hits, sum(len(word) > 1 for word in words) + (wide + 1) // 2

    def qualified(self, label: str) -> Title:
        """A wording with a word of the owner's inside it, as in "Known import limitation"."""
        words = words_of(label)
        if len(words) != 3 or self._is_cancelled(words):
            return UNTITLED
        title = self.title(f"{words[0]} {words[2]}", 0)
        return (
            title._replace(exact=False)
            if title.exact and not title.is_weak and self._titles.whole(f"{words[0]} {words[2]}")
            else UNTITLED
        )

    def is_grouping(self, title: str) -> bool:
        """Whether a title only sorts what is below it, as "High priority" does."""
        first = next((part for part in PARTS.split(title[:200]) if words_of(part)), "")
        rest = title.partition(first)[2].partition("(")[0].partition("（")[0] if first else ""
        return not self._hits(first)[1] and not self._hits(rest)[1]

    def says_nothing(self, text: str) -> bool:
        """Whether this is "None", "No known issues", a dash or a blank of a template."""
        text = text[:200].strip("*_ ")
        if text[:1] + text[-1:] in ("[]", "<>", "{}", "()", "（）") and text[-1] not in text[:-1]:
            return True
        text = text.strip("*_()（） ")
        clause = _CLAUSE_END.split(text, maxsplit=1)[0][:_LONGEST_DENIAL]
        if self._denying.isdisjoint(words_of(clause)):
            return not any(map(str.isalnum, text))
        hits, spare = self._hits(clause)
        if hits and hits[0].meaning == "=nothing" and hits[0].start == 0:
            return True
        denials = [hit for hit in hits if hit.meaning in ("=nothing", "=no")]
        if not denials:
            return False
        # "No functional blockers" denies a list, and "No test suite" reports a lack.
        meanings = {hit.meaning.lstrip("=") for hit in hits} - {"nothing", "no", "filler"}
        if not spare and meanings:
            return any(ROLE_OF.get(meaning, "state") != "state" for meaning in meanings)
        if not spare:
            denied = [word for word in words_of(clause) if not word.isdigit()][denials[0].stop :]
            return not (denied and self._subjects.whole(denied[0]))
        names_list = any(hit.meaning in (*ROLE_OF, "=issues", "=blockers") for hit in hits)
        return names_list and spare < 4 and (denials[0].start == 0 or denials[-1] is hits[-1])

    def is_flagged(self, text: str) -> bool:
        parts = PARTS.split(text[:300].replace("←", "|").replace("<-", "|"))
        titles = (self.title(part, 0) for part in parts if 0 < len(part) < _LONGEST_FLAG)
        return any(title.meaning == "next" for title in titles)

    def mentions(self, title: str, field: str) -> bool:
        """Whether a title has a wording of this key of `Language.fields`."""
        hits = (self.cues if field in CUES else self.fields).find(words_of(title))
        return any(hit.meaning == field for hit in hits)

    def names_stage(self, title: str) -> bool:
        """Whether a title is that of a phase, a milestone or a week."""
        first = next((part for part in PARTS.split(title[:200]) if words_of(part)), "")
        return any(hit.meaning == "stage" for hit in self.fields.find(words_of(first)))

    def field(self, label: str) -> str:
        """What a label such as "Test status" is about: a key of `Language.fields`."""
        words = words_of(label)
        hits = self.fields.find(words)
        meanings = {hit.meaning for hit in hits} - {"filler"} or {"detail" for _ in hits}
        is_all = sum(hit.stop - hit.start for hit in hits) == len(words)
        return meanings.pop() if is_all and len(meanings) == 1 else ""
