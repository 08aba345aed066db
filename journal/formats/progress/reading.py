"""Which of a file's lists are open now, and in what order. Edits start from this reading too."""

from collections import Counter
from functools import cached_property
from typing import Literal

from journal.formats.dates import FoundDate, find_date
from journal.formats.outline import Block, read_outline
from journal.formats.progress.collect import Collector, Found, Home
from journal.formats.progress.log import Entry, find_log
from journal.formats.progress.vocabulary import (
    ROLE_OF,
    Headings,
    language_of_script,
    load_language,
    vocabulary_for,
)
from journal.formats.wordings.language import Phrases
from journal.model.progress import OPEN_ROLES, ROLES, Role

FileKind = Literal["progress", "handoff"]

_MARKED = "marked"  # items outside any list, which have a checkbox or a status of their own
_RANKS = {
    "progress": ("next", "remaining", _MARKED, "later", "blockers", "issues", "questions"),
    "handoff": ("next", "remaining", "plan", _MARKED, "later", "blockers", "issues", "questions"),
}


class Reading:
    def __init__(self, text: str, headings: Headings, kind: FileKind = "progress") -> None:
        self.text = text
        self.headings = headings
        self.kind = kind
        self.outline = read_outline(text)
        self.lines = self.outline.lines
        self.words = vocabulary_for(text, headings)
        self.log = find_log(self.outline, self.words)
        logged = [block for entry in self.log.entries for block in (entry.head, *entry.blocks)]
        self.standing = Collector(self.outline, self.words, logged)
        self.standing.collect(self.outline.root.children)
        self.newest = self.read_entry(self.log.entries[0]) if self.log.entries else None
        self.homes: dict[Role, list[Home]] = {}
        self.items: dict[Role, list[Found]] = {}
        for role in ROLES:
            self._choose(role)

    def again(self, text: str) -> "Reading":
        return Reading(text, self.headings, self.kind)

    def read_entry(self, entry: Entry) -> Collector:
        scope = Collector(self.outline, self.words).collect(entry.blocks, is_entry=True)
        # A "Todo" line above the entry's "Done" line is the task that the entry finished.
        done = [home.block.line for home in scope.homes if home.role == "done" and home.block.value]
        for home in scope.homes[:]:
            if (
                home.title.meaning == "remaining"
                and home.block.value
                and done
                and done[0] > home.block.line
            ):
                scope.homes.remove(home)
                scope.found = [found for found in scope.found if found.home is not home]
        return scope

    def _choose(self, role: Role) -> None:
        """Standing lists are the current truth; the newest entry speaks where they are silent."""
        homes = self._live(self.standing, role)
        scopes = [self.standing]
        if self.newest:
            logged = self._live(self.newest, role)
            if (
                role == "done"
                or not homes
                or (logged and self._rank(logged[0]) < self._rank(homes[0]) and role == "next")
            ):
                homes = homes + logged if role == "done" else logged + homes
                scopes.append(self.newest)
        places = {home: (self._rank(home), index) for index, home in enumerate(homes)}
        marked = (False, self._order(_MARKED) if role == "next" else len(ROLE_OF))
        ranked = []
        for scope in scopes:
            for found in scope.found:
                if found.role == role and (
                    not found.home or self._is_current(found.home, places, role)
                ):
                    place = places.get(found.home, (marked, 0)) if found.home else (marked, 0)
                    ranked.append((place if role in OPEN_ROLES else (marked, 0), found))
        self.homes[role] = homes
        self.items[role] = [found for _, found in sorted(ranked, key=lambda pair: pair[0])]

    def _is_current(
        self, home: Home, chosen: dict[Home, tuple[tuple[bool, int], int]], role: Role
    ) -> bool:
        return home in chosen if home.role == role else not home.is_buried and self._counts(home)

    def _counts(self, home: Home) -> bool:
        return (
            home.title.meaning != "plan"
            or self.kind == "handoff"
            or any(found.block.box is not None for found in home.found)
        )

    def _live(self, scope: Collector, role: Role) -> list[Home]:
        homes = [home for home in scope.homes if home.role == role and self._counts(home)]
        if role not in OPEN_ROLES:
            return homes
        homes = [home for home in homes if not home.is_buried] or homes[-1:]
        dates = {home: date.iso for home in homes if (date := _date_of(home.block))}
        if len(dates) > 1:
            homes = [home for home in homes if dates.get(home, "9") >= max(dates.values())]
        return sorted(homes, key=self._rank)

    def _order(self, meaning: str) -> int:
        ranks = _RANKS[self.kind]
        return ranks.index(meaning if meaning in ranks else _MARKED)

    def _rank(self, home: Home) -> tuple[bool, int]:
        # "Later" within "Next steps" is later, but "Remaining" within "Backlog" is not sooner.
        outer = home.outer
        meaning = "later" if outer and outer.title.meaning == "later" else home.title.meaning
        return home.is_buried, self._order(meaning)

    def is_in_log(self, block: Block) -> bool:
        newest = self.log.entries[0] if self.log.entries else None
        return bool(newest and newest.head.line <= block.line <= newest.end_line)

    @cached_property
    def first_bullet(self) -> Block | None:
        """An item that shows the file's kind of bullet."""
        return next((b for b in self.outline.root.walk() if b.marker in ("-", "*", "+", "•")), None)

    @cached_property
    def spaces_headings(self) -> bool:
        """Whether the file leaves a blank line between a heading and its list."""
        gaps = [
            block.children[0].line > block.text_end + 1
            for block in self.outline.root.walk()
            if block.level > 1 and block.children and block.children[0].kind != "section"
        ]
        return sum(gaps) * 2 > len(gaps)

    @cached_property
    def phrases(self) -> Phrases:
        """The journal's own words, in the language of the file's titles, or else of its script."""
        homes = self.standing.homes + (self.newest.homes if self.newest else [])
        votes = Counter(home.title.language for home in homes if home.title.language)
        code = votes.most_common(1)[0][0] if votes else ""
        if code in ("", "zh"):
            code = language_of_script(self.text) or code or "en"
        return load_language(code).phrases


def _date_of(block: Block) -> FoundDate | None:
    return find_date(block.text[:200] if block.kind == "section" else block.label)
