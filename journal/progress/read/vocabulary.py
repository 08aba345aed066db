"""What a title, a label or a placeholder means, in any language that has a table."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from journal.progress.model import Role
from journal.progress.read.statuses import Statuses
from journal.text.outline.syntax import split_label
from journal.text.references import named_commits
from journal.text.wordings.language import (
    NO_HEADINGS,
    Headings,
    Language,
    languages_in,
    load_language,
)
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
# These meanings are plain wherever they stand in a title.
_PLAIN_ANYWHERE = ("next", "resume", "milestones", "blockers", "issues", "aside", "avoid")
STATE_FIELDS = ("commit", "tests", "lint", "types", "build")

_JOINTS = re.compile(r"[/&+,、·・]| and ", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[.;,:(—–。；，（、!]| - ")
_LONGEST_FLAG = 24
_SPARE_OUTSIDE_NEXT = 3


class Title(NamedTuple):
    meaning: str = ""
    language: str = ""
    exact: bool = False  # it has the wording, and no other words
    is_weak: bool = False  # an everyday word such as "Issues"
    is_shelved: bool = False  # put off, and not even in line: "On hold"
    is_configured: bool = False


UNTITLED = Title()


def _titled(hit: Hit, exact: bool) -> Title:
    meaning = hit.meaning.lstrip("=")
    is_weak, is_shelved = meaning != hit.meaning, meaning == "shelved"
    return Title("later" if is_shelved else meaning, hit.language, exact, is_weak, is_shelved)


def _first_part(title: str) -> str:
    return next((part for part in PARTS.split(title[:200]) if words_of(part)), "")


class Vocabulary:
    """The wordings of some languages, after the user's own. Take it from `vocabulary_for`."""

    def __init__(self, languages: list[Language], own: Sequence[tuple[str, str]]) -> None:
        self.languages = languages
        self.statuses = Statuses(languages)
        # Most lines are the same from one save to the next.
        self.title = lru_cache(maxsize=4096)(self._title)
        self.says_nothing = lru_cache(maxsize=4096)(self._says_nothing)
        self._own = Wordings((role, "", wordings) for role, wordings in own)
        self._table = lru_cache(lambda name: table_of(languages, name))

    @cached_property
    def _titles(self) -> Wordings:
        """Index the titles. A meaning that opens with `=` counts only with filler beside it."""
        return Wordings(
            (mark + meaning, language.code, wordings)
            for language in self.languages
            for mark, table in (("", language.anywhere), ("=", language.alone))
            for meaning, wordings in table.items()
        )

    @cached_property
    def _denying_words(self) -> frozenset[str]:
        return self._titles.first_words(("=nothing", "=no"))

    @cached_property
    def entry_words(self) -> Wordings:
        return Wordings(("entry", language.code, language.entry) for language in self.languages)

    @cached_property
    def leads(self) -> tuple[str, ...]:
        return tuple(filter(None, "|".join(each.leads for each in self.languages).split("|")))

    def _title(self, text: str, spare_words: int = 6) -> Title:
        """Find the meaning of a heading or label that has at most `spare_words` other words."""
        parts = [part for part in PARTS.split(text[:200]) if any(map(str.isalpha, part))]
        if not parts:
            return UNTITLED
        if own := self._own.whole(text) or next(iter(self._own.find(words_of(parts[0]))), None):
            return Title(own.meaning, exact=True, is_configured=True)
        if any(self.has_cue(word, "past") for part in parts[1:] for word in words_of(part)[-1:]):
            return Title("aside")
        for index, part in enumerate(parts[:3]):
            titles = self._meanings(part, spare_words)
            if "done" in titles and ("issues" in titles or "blockers" in titles):
                return titles["done"]._replace(exact=False)
            title = next((titles[meaning] for meaning in _PRECEDENCE if meaning in titles), None)
            if title and index == 0:
                return title
            if title and self._names_a_list_late(title):
                return title._replace(exact=False)
        words = [word for word in words_of(parts[0]) if not word.isdigit()]
        if spare_words > _SPARE_OUTSIDE_NEXT and len(words) < 9:
            hits = self._table("opening").find(words)
            is_cancelled = hits and any(hit.meaning == "other" for hit in self._titles.find(words))
            if hits and hits[0].start == 0 and not is_cancelled:
                return _titled(hits[0], exact=False)
        return UNTITLED

    @staticmethod
    def _names_a_list_late(title: Title) -> bool:
        """Judge a later part of a title. There "done" and "pending" only give a topic's status."""
        is_put_off = title.meaning == "later" and (title.is_shelved or not title.is_weak)
        is_plain = title.meaning in _PLAIN_ANYWHERE or is_put_off
        return title.meaning == "next" or (title.exact and is_plain)

    def _meanings(self, part: str, spare_words: int) -> dict[str, Title]:
        titles: dict[str, Title] = {}
        pieces = [self._hits(piece) for piece in _JOINTS.split(part.replace("N/A", ""))]
        if sum(spare for _, spare in pieces) <= spare_words:
            for hits, spare in pieces:
                for title in (_titled(hit, exact=not spare) for hit in hits):
                    room = spare_words if title.meaning in _PLAIN_ANYWHERE else _SPARE_OUTSIDE_NEXT
                    if spare <= (0 if title.is_weak else room):
                        titles.setdefault(title.meaning, title)
        return titles

    def _hits(self, text: str) -> tuple[list[Hit], int]:
        """Find the wordings in a text, and count its other words."""
        words = [word for word in words_of(text) if not word.isdigit()]
        hits = self._titles.find(words)
        for hit in hits:
            if hit.meaning != "other":
                words[hit.start : hit.stop] = [""] * (hit.stop - hit.start)
        # A word of Chinese, Japanese or Korean has about two characters.
        wide = sum(word >= "ぁ" for word in words)
        return hits, sum(len(word) > 1 for word in words) + (wide + 1) // 2

    def qualified(self, label: str) -> Title:
        """Read a wording with a word of the owner's inside it, as "Known import limitation"."""
        words = words_of(label)
        title = self.title(f"{words[0]} {words[2]}", 0) if len(words) == 3 else UNTITLED
        return title._replace(exact=False) if title.exact and not title.is_weak else UNTITLED

    def is_grouping(self, title: str) -> bool:
        """Tell whether a title only sorts what is below it, as "High priority" does."""
        first = _first_part(title)
        rest = title.partition(first)[2].partition("(")[0].partition("（")[0] if first else ""
        return not self._hits(first)[1] and not self._hits(rest)[1]

    def _says_nothing(self, text: str) -> bool:
        """Tell whether this is "None", "No known issues", a dash or a blank of a template."""
        text = text[:200].strip("*_ ")
        if text[:1] + text[-1:] in ("[]", "<>", "{}", "()", "（）") and text[-1] not in text[:-1]:
            return True
        text = text.strip("*_()（） ")
        clause = _CLAUSE_END.split(text, maxsplit=1)[0][:80]
        if self._denying_words.isdisjoint(words_of(clause)):
            return not any(map(str.isalnum, text))
        hits, spare = self._hits(clause)
        denials = [hit for hit in hits if hit.meaning in ("=nothing", "=no")]
        if not denials or (denials[0].meaning == "=nothing" and denials[0].start == 0):
            return bool(denials)
        # "No functional blockers" denies a list, and "No test suite" reports a lack.
        if spare:
            names_list = any(hit.meaning in (*ROLE_OF, "=issues", "=blockers") for hit in hits)
            return names_list and spare < 4 and (denials[0].start == 0 or denials[-1] is hits[-1])
        if meanings := {hit.meaning.lstrip("=") for hit in hits} - {"nothing", "no", "filler"}:
            return any(ROLE_OF.get(meaning, "state") != "state" for meaning in meanings)
        return not self.has_cue(" ".join(words_of(clause)[denials[0].stop :][:1]), "subject")

    def is_flagged(self, text: str) -> bool:
        """Tell whether a line is flagged as in `Add logout ← next`."""
        parts = PARTS.split(text[:300].replace("←", "|").replace("<-", "|"))
        titles = (self.title(part, 0) for part in parts if 0 < len(part) < _LONGEST_FLAG)
        return any(title.meaning == "next" for title in titles)

    def has_cue(self, text: str, *cues: str) -> bool:
        """Tell whether a text has a wording of one of these keys of `Language.cues`."""
        return any(hit.meaning in cues for hit in self._table("cues").find(words_of(text)))

    def names_stage(self, title: str) -> bool:
        """Tell whether a title is that of a phase, a milestone or a week."""
        hits = self._table("fields").find(words_of(_first_part(title)))
        return any(hit.meaning == "stage" for hit in hits)

    def field(self, label: str) -> str:
        """Tell what a label such as "Test status" is about, as a key of `Language.fields`."""
        words = words_of(label)
        hits = self._table("fields").find(words)
        meanings = {hit.meaning for hit in hits} - {"filler"} or {"detail" for _ in hits}
        is_all = sum(hit.stop - hit.start for hit in hits) == len(words)
        return meanings.pop() if is_all and len(meanings) == 1 else ""

    def column(self, header: str) -> str:
        """Tell whether a table's header names the "task" or the "status"."""
        hits = self._table("columns").find(words_of(header))
        return hits[-1].meaning if hits else ""

    def usual_role(self, title: str) -> str:
        """Give the role that has exactly this usual title, such as "Next steps"."""
        hit = self._table("usual_titles").whole(title.lstrip("0123456789"))
        return hit.meaning if hit else ""


@lru_cache(maxsize=8)
def _vocabulary(codes: tuple[str, ...], own: tuple[tuple[str, str], ...]) -> Vocabulary:
    return Vocabulary([load_language(code) for code in codes], own)


def vocabulary_for(text: str, headings: Headings = NO_HEADINGS) -> Vocabulary:
    """Load the wordings of the languages whose script occurs in the text."""
    own = tuple((role, "|".join(wordings)) for role, wordings in headings.items())
    return _vocabulary(languages_in(text), own)


def _field(label: str) -> str:
    return vocabulary_for(label).field(label) if label else ""


def is_commit_line(item_text: str) -> bool:
    return _field(split_label(item_text)[0]) == "commit"


def stated_commit(state: Iterable[str]) -> str:
    """Give the commit that these lines of the state call the latest, or ""."""
    return next(iter(named_commits(next(filter(is_commit_line, state), ""))), "")


def check_kind(name: str) -> str | None:
    """Tell which of tests, lint, types and build a check of this name is."""
    field = _field(name)
    return field if field in STATE_FIELDS[1:] else None


def check_line_kind(item_text: str) -> str | None:
    """Tell which of tests, lint, types and build a line of the state reports on."""
    return check_kind(split_label(item_text)[0])


def check_issue_name(item_text: str) -> str | None:
    """Give the name of the check, if this is the known issue that the journal wrote."""
    if "`" not in item_text[:24]:
        return None
    for language in vocabulary_for(item_text[:200]).languages:
        before, _, after = language.phrases.check_fails.partition("{name}")
        name, closing, rest = item_text.removeprefix(before).partition(after)
        if item_text.startswith(before) and closing and rest[:1] in ("", ":"):
            return name
    return None
