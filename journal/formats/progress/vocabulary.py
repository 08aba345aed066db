"""What a title, a status mark or a placeholder means, in any language that has a table."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from importlib import import_module
from types import MappingProxyType
from typing import NamedTuple

from journal.formats.memo import remembered
from journal.formats.wordings.language import Language
from journal.formats.wordings.matcher import Hit, Wordings, words_of
from journal.model.progress import Role

Headings = Mapping[str, Sequence[str]]
NO_HEADINGS: Headings = MappingProxyType({})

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
_PRECEDENCE = ("aside", *ROLE_OF, "log")

STATE_FIELDS = ("commit", "tests", "lint", "types", "build")

SIGNS = {
    **dict.fromkeys("✅✔✓☑☒", "done"),
    **dict.fromkeys("🔄🚧🔨🏗🔁", "doing"),
    **dict.fromkeys("⬜☐🔲⏳🔜□◻⏭⌛", "todo"),
    **dict.fromkeys("⛔🚫🛑", "blocked"),
}
# Elsewhere these mark a priority or a result.
_SIGNS_IN_CELLS = {**SIGNS, "🟢": "done", "🟡": "doing", **dict.fromkeys("⚪❌📋🔴○", "todo")}

_LATIN = ("en", "es", "pt", "de", "fr", "pl", "others")
_SCRIPTS = (
    ("ru", "Ѐ", "ӿ"),
    ("ko", "ᄀ", "ᇿ"),
    ("ko", "가", "힣"),
    ("ja", "ぁ", "ヿ"),
    ("zh", "一", "鿿"),
)
_PARTS = re.compile(r"[:：—–()（）\[\]【】|]| --? |\*\*")
_JOINTS = re.compile(r"[/&+,、·・]| and ", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[.;,:(—–。；，（、!]| - ")
_ASCII = bytes(range(128))
_NO_DIGITS = dict.fromkeys(b"0123456789")
_LONGEST_FLAG = 16
_LONGEST_STATUS = 28
_LONGEST_DENIAL = 80
# Plain wherever they stand in a title.
_NAMED_LATE = ("next", "resume", "milestones", "blockers", "issues", "aside")
_SPARE_OUTSIDE_NEXT = 3
_MOST_TITLES = 16_384


class Title(NamedTuple):
    meaning: str = ""
    language: str = ""
    exact: bool = False  # it opens with the wording, and with no other words
    is_weak: bool = False  # an everyday word such as "Issues"
    is_shelved: bool = False  # put off, and not even in line: "On hold"


UNTITLED = Title()


def _titled(hit: Hit, exact: bool) -> Title:
    meaning = hit.meaning.lstrip("=")
    is_weak, is_shelved = meaning != hit.meaning, meaning == "shelved"
    return Title("later" if is_shelved else meaning, hit.language, exact, is_weak, is_shelved)


def load_language(code: str) -> Language:
    language: Language = import_module(f"journal.formats.wordings.{code}").LANGUAGE
    return language


def vocabulary_for(text: str, headings: Headings = NO_HEADINGS) -> "Vocabulary":
    """Only the languages whose script occurs in the text are loaded."""
    # Without its ASCII bytes, a text has few letters to look at.
    foreign = text.encode(errors="ignore").translate(None, _ASCII).decode()
    letters = [letter for letter in set(foreign) if letter >= "Ѐ"]
    codes = {code for code, low, high in _SCRIPTS if any(low <= x <= high for x in letters)}
    if codes & {"zh", "ja"}:
        codes |= {"zh", "ja"}
    extra = tuple((role, "|".join(wordings)) for role, wordings in headings.items())
    return _vocabulary((*_LATIN, *sorted(codes, reverse=True)), extra)


def language_of_script(text: str) -> str:
    """The language of a text that is largely not in Latin letters."""
    sample = text[:4000]
    for code, low, high in _SCRIPTS:
        if sum(low <= letter <= high for letter in sample) * 12 > len(sample):
            return code
    return ""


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
        self._openings = self.table("opening")
        self._telling = self._titles.first_words("=filler".__ne__) | self._openings.first_words(
            bool
        )
        self.title = lru_cache(maxsize=_MOST_TITLES)(self._title)
        self.says_nothing = remembered(self._says_nothing)
        self.status = remembered(self._status)
        self.cell_status = remembered(self._cell_status)
        self.field = remembered(self._field)
        self.is_grouping = remembered(self._is_grouping)
        self.names_stage = remembered(self._names_stage)
        self.is_flagged = remembered(self._is_flagged)
        self.is_legend = remembered(self._is_legend)
        self._status_word = remembered(self._whole_status)

    def table(self, name: str) -> Wordings:
        """One field of `Language`, in all the languages that are loaded."""
        return Wordings(
            (meaning, language.code, wordings)
            for language in self.languages
            for meaning, wordings in getattr(language, name).items()
        )

    @cached_property
    def statuses(self) -> Wordings:
        return self.table("statuses")

    @cached_property
    def columns(self) -> Wordings:
        return self.table("columns")

    @cached_property
    def fields(self) -> Wordings:
        return self.table("fields")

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
        parts = [part for part in _PARTS.split(text[:200]) if any(map(str.isalpha, part))]
        if parts and (own := self._extra.whole(text) or self._extra.find(words_of(parts[0]))):
            return Title(own.meaning if isinstance(own, Hit) else own[0].meaning, "", True)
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

    def _is_grouping(self, title: str) -> bool:
        """Whether a title only sorts what is below it, as "High priority" does."""
        first = next((part for part in _PARTS.split(title[:200]) if words_of(part)), "")
        rest = title.partition(first)[2].partition("(")[0].partition("（")[0] if first else ""
        return not self._hits(first)[1] and not self._hits(rest)[1]

    def _says_nothing(self, text: str) -> bool:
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

    def _status(self, text: str) -> str:
        """What a line's own marks say: done, doing, blocked, todo, dropped or nothing."""
        if text.lstrip("*").startswith("~~") and text.count("~~") > 1:
            return "done"
        parts = [part.strip(" .*_`\ufe0f") for part in _PARTS.split(text[:300], maxsplit=12)]
        parts = [part for part in parts if part]
        if not parts:
            return ""
        if parts[0][0] in SIGNS:
            return self._status_word(parts[0][:_LONGEST_STATUS]) or SIGNS[parts[0][0]]
        for part in (*parts[:3], parts[-1]):
            if status := self._marked(part, len(parts) > 1):
                return status
        return ""

    def _marked(self, part: str, is_set_apart: bool) -> str:
        if is_set_apart and len(part) <= _LONGEST_STATUS and (status := self._status_word(part)):
            return status
        if not part.isascii():
            for index in range(len(part) - 1, max(len(part) - _LONGEST_STATUS, 0) - 1, -1):
                if part[index] in SIGNS:
                    after = part[index + 1 :]
                    if index == 0 or not any(map(str.isalpha, after)):
                        return self._status_word(after) or SIGNS[part[index]]
                    return self._status_word(after)
        last_word = part.rpartition(" ")[2]
        return "done" if last_word.isupper() and self._status_word(last_word) == "done" else ""

    def _whole_status(self, text: str) -> str:
        if text.count("/") == 1 and text[:1].isdigit():  # "57/58 passing" is a count
            return ""
        hit = self.statuses.whole(text.translate(_NO_DIGITS))
        percent = (
            re.search(r"(?<![\d.])(\d\d?)(?:\.\d+)? ?%", text) if hit and "%" in text else None
        )
        if percent and hit and hit.meaning == "done":  # "5% complete"
            return "doing" if int(percent[1]) else "todo"
        return hit.meaning if hit else ""

    def _is_flagged(self, text: str) -> bool:
        parts = _PARTS.split(text[:300].replace("←", "|").replace("<-", "|"))
        titles = (self.title(part, 0) for part in parts if 0 < len(part) < _LONGEST_FLAG)
        return any(title.meaning == "next" for title in titles)

    def mentions(self, title: str, field: str) -> bool:
        """Whether a title has a wording of this key of `Language.fields`."""
        return any(hit.meaning == field for hit in self.fields.find(words_of(title)))

    def tagged_status(self, text: str) -> str:
        """The status of an item such as `[pending] Add logout`."""
        tag, _, rest = text[1:_LONGEST_STATUS].partition("]")
        return self._status_word(tag) if rest[:1] == " " else ""

    def is_bare_status(self, cell: str) -> bool:
        """Whether a cell gives a status and nothing more, such as a date or a reason."""
        is_dated = any(map(str.isdigit, cell)) and not cell.endswith("%")
        return not is_dated and (not any(map(str.isalpha, cell)) or bool(self._status_word(cell)))

    def _is_legend(self, text: str) -> bool:
        """Whether a line only explains marks, as `✅ Done | ⏳ Pending` does."""
        return len(text) < 120 and all(map(self._status_word, text.split("|")))

    def without_status(self, text: str) -> str:
        """A line without its strike-through, and without a status at either end."""
        text = text.replace("~~", "").strip()
        if text[:1] in SIGNS:
            text = text[1:].lstrip("\ufe0f ")
        for start in range(max(len(text) - _LONGEST_STATUS, 1), len(text)):
            tail = text[start:]
            is_set_apart = tail[0] in SIGNS or tail.startswith(("(", "[", "（", "—", "- ", ": "))
            is_shouted = text[start - 1] == " " and tail.isupper()
            if (
                (is_set_apart or is_shouted)
                and self.status(f"x ({tail})")
                and self.is_bare_status(tail)
            ):
                return text[:start].rstrip(" -—:")
        return text

    def _cell_status(self, cell: str) -> str:
        """The status in a cell or after a "Status" label, where nothing else is expected."""
        cell = cell[:80].strip("*_` ")
        hits = self.statuses.find(words_of(cell))
        if cell[:1] and SIGNS.get(cell[0]) == "done":
            return "done"
        if hits and hits[0].start == 0:
            return hits[0].meaning
        if cell[:3] in ("[x]", "[X]", "[ ]"):
            return "todo" if cell[1] == " " else "done"
        percent, sign, _ = cell.partition("%")
        if sign and percent.isdigit():
            return {"0": "todo", "100": "done"}.get(percent, "doing")
        return _SIGNS_IN_CELLS.get(cell[:1], "")

    def _names_stage(self, title: str) -> bool:
        """Whether a title is that of a phase, a milestone or a week."""
        first = next((part for part in _PARTS.split(title[:200]) if words_of(part)), "")
        return any(hit.meaning == "stage" for hit in self.fields.find(words_of(first)))

    def _field(self, label: str) -> str:
        """What a label such as "Test status" is about: a key of `Language.fields`."""
        words = words_of(label)
        hits = self.fields.find(words)
        meanings = {hit.meaning for hit in hits} - {"filler"} or {"detail" for _ in hits}
        is_all = sum(hit.stop - hit.start for hit in hits) == len(words)
        return meanings.pop() if is_all and len(meanings) == 1 else ""
