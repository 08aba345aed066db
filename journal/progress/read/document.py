"""Which of a file's lists are open now, and in what order. Edits start from this reading too.

`collect` labels each block, and `candidates` ranks the lists. Here the winners are taken, and it is
told whether the file declares its next step, or its end. Anything else is a guess.
"""

import gc
import re
from collections import Counter, deque
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, dropwhile, islice

from journal.errors import FormatError
from journal.progress.model import OPEN_ROLES, ROLES, FileKind, Role
from journal.progress.read.candidates import (
    REASONS,
    VAGUE,
    Candidate,
    candidates_for,
    named_in_prose,
)
from journal.progress.read.collect import Labelled
from journal.progress.read.lists import ListItem, RoleList, role_of_mark, sign_of, title_of
from journal.progress.read.plain_lists import WritableList, list_for
from journal.progress.read.section import Section, read_section, without_section
from journal.progress.read.statuses import LEGEND
from journal.text.fences import conflict_line
from journal.text.outline.block import Block
from journal.text.terms import are_alike
from journal.text.wordings.language import Headings, Phrases, language_of_script, load_language

_MOST_UNLISTED = 500
_MOST_RIVALS = 4
_HISTORY = frozenset(("outdated", "folded away", "finished part"))
_OPEN_MARK = r"\[ \]|[⬜☐🔲⏳🔜🔄🚧⛔]"
_LARGE = 500_000  # characters


class ProgressDocument(Labelled):
    """The owner's text, read without the journal's section so that neither changes the other."""

    def __init__(self, text: str, headings: Headings, kind: FileKind, next_list: str) -> None:
        self.damage: FormatError | None = None  # of the section's marks
        try:
            self.section = read_section(text)
        except FormatError as error:
            self.section, self.damage = Section([], [], []), error
        super().__init__(without_section(text, self.section), headings, kind, next_list)
        self.conflict_line = conflict_line(text)
        self.role_lists: dict[Role, list[RoleList]] = {}
        self.items: dict[Role, list[ListItem]] = {}
        self._take_all("state")
        self._take_all("done")
        self._take("blockers")
        self._take("doing")
        self.ranked = self._take("next")

    def _take_all(self, role: Role) -> None:
        """Take every item of a role. The newest entry has the state only where no section does."""
        scopes = [self.standing]
        if self.newest and role == "done":
            scopes.append(self.newest)
        elif self.newest and not any(each.role == role for each in self.standing.role_lists):
            scopes.insert(0, self.newest)
        self.role_lists[role] = [h for scope in scopes for h in scope.role_lists if h.role == role]
        self.items[role] = [item for scope in scopes for item in scope.found if item.role == role]

    def _take(self, role: Role) -> list[Candidate]:
        """Take the items of the lists that are shown, and give the ranking from the leader down."""
        ranked = candidates_for(self, role)
        shown = [each for each in ranked if not each.is_hidden]
        if not any(each.items and each.reasons[0] != "later" for each in shown):
            keeps_a_list = any(each.reasons[0] not in VAGUE for each in shown)
            stand_in = next((c for c in ranked if self._may_stand_in(c, keeps_a_list)), None)
            shown = [each for each in ranked if each is stand_in or not each.is_hidden]
        items = (item for each in shown for item in each.items if item.form != "guess")
        self.items[role] = [item for item in items if not self._is_dropped(item.block)]
        self.role_lists[role] = [each for candidate in shown for each in candidate.role_lists]
        leader = next((each for each in shown if each.items), None)
        return list(dropwhile(lambda each: each is not leader, ranked))

    def _may_stand_in(self, candidate: Candidate, keeps_a_list: bool) -> bool:
        """Tell whether what is hidden beside other items is shown, now that there are none.

        A list that is kept, though empty, says more than what is only left over.
        """
        reasons = set(candidate.reasons)
        if not (candidate.is_hidden and candidate.items):
            return False
        if reasons & {"logged", "outdated", "folded away"}:
            return False
        if reasons & {"focus", "unmarked"} and self.items["doing"]:
            return False
        return not keeps_a_list or bool(reasons & {"ready", "flagged"})

    def _is_dropped(self, block: Block) -> bool:
        """Tell `[-]` in a to-do list from `[-]` elsewhere, where it means started."""
        return self.kind == "todo" and block.box == "-"

    @property
    def guess(self) -> list[ListItem]:
        """Give the line of the state that stands in for a step. No edit takes it for one."""
        return [item for each in self.ranked[:1] for item in each.items[:1] if item.form == "guess"]

    @cached_property
    def writable(self) -> dict[Role, WritableList]:
        return {role: place for role in ROLES if (place := list_for(self, role))}

    @cached_property
    def unlisted(self) -> list[ListItem]:
        """List what is open but not offered, and the ticked sub-steps of what is."""
        listed = {item.block for role in OPEN_ROLES for item in self.items[role]}
        scopes = filter(None, (self.standing, self.newest))
        hidden = (item for scope in scopes for item in scope.found if item.role in OPEN_ROLES)
        marked = (
            ListItem(block.text.removeprefix(sign_of(block, block.text)), role, block)
            for block in self.blocks
            if (role := role_of_mark(block)) and block.text
            if role != "done" or not listed.isdisjoint(block.ancestors())
        )
        others = (item for item in chain(hidden, marked) if item.block not in listed)
        return list({item.block: item for item in islice(others, _MOST_UNLISTED)}.values())

    @cached_property
    def _current_lists(self) -> list[Candidate]:
        """List all that may hold the next step and is not history, the likeliest first."""
        return [each for each in self.ranked if each.items and _HISTORY.isdisjoint(each.reasons)]

    @cached_property
    def rivals(self) -> list[ListItem]:
        """List the first item of each current list, the work under way, and what prose names."""
        lists, doing = [each.items[0] for each in self._current_lists], self.items["doing"]
        firsts = (*lists[:1], *doing[:1], *lists[1:], *doing[1:2], *named_in_prose(self))
        return list({item.block: item for item in firsts}.values())[:_MOST_RIVALS]

    @cached_property
    def phrases(self) -> Phrases:
        """Give the journal's own words, in the language of the file's titles or script."""
        votes = Counter(filter(None, (each.title.language for each in self.standing.role_lists)))
        code = votes.most_common(1)[0][0] if votes else ""
        if code in ("", "zh", "ru"):
            code = language_of_script(self.text) or code or "en"
        return load_language(code).phrases

    def why_a_guess(self, first: ListItem) -> str:
        """Say why the first step is not sure, or give "" if it is."""

        def is_other_work(item: ListItem) -> bool:
            is_around = item.block in (first.block, *first.block.ancestors())
            return not is_around and not are_alike(item.text, first.text)

        reasons = self.ranked[0].reasons if self.ranked and first.role == "next" else ()
        if "configured" not in reasons:
            place = self.writable.get(first.role)
            if not (place and place.title is first.block.parent) and not self._heads_boxes(first):
                return "no list is declared to hold the next steps"
            if against := [reason for reason in reasons if REASONS[reason].points < 0]:
                return REASONS[against[0]].words
            named = (c for c in self._current_lists[1:] if c.reasons[0] in ("next", "resume"))
            if any(is_other_work(each.items[0]) for each in named):
                return "another list is named as the next steps too"
        is_busy = any(map(is_other_work, self.items["doing"]))
        return "other work is marked as under way" if is_busy else ""

    def _heads_boxes(self, first: ListItem) -> bool:
        """Tell whether all steps are marks of one checklist, with no tick below the first."""
        is_marked = first.form == "row" or role_of_mark(first.block)
        if not is_marked or self.is_in_log(first.block) or len(self._current_lists) > 1:
            return False
        ticked = [
            item.block.line
            for item in self.standing.found
            if item.role == "done" and not (item.role_list and item.role_list.role == "done")
        ]
        if ticked:
            return max(ticked) <= first.end_line
        # Without a tick, only a single list shows where work starts.
        return len({item.block.parent for item in self.items["next"] + self.items["doing"]}) == 1

    def open_marks(self) -> Iterator[int]:
        """Yield the lines with an open mark of any kind, but for what the owner set aside."""
        for block in self.blocks:
            text = "" if block.kind == "table" else re.sub("`.*?`", "", block.text)
            if role_of_mark(block) in OPEN_ROLES or re.search(_OPEN_MARK, text):
                is_legend = self.words.statuses.is_legend(text) or re.match(LEGEND, text)
                if (block.box or not is_legend) and not self._is_set_aside(block):
                    yield block.line

    def _is_set_aside(self, block: Block) -> bool:
        words = self.words
        if words.statuses.of_line(block.text) == "dropped" or self._is_dropped(block):
            return True
        return any(
            words.title(title).is_shelved or words.has_cue(title, "set aside", "past")
            for title in filter(None, map(title_of, block.ancestors()))
        )

    def has_unread_text(self) -> bool:
        """Tell whether a log, or a list that was not understood, may still hold work."""
        scope = self.standing
        read = {item.block for item in scope.found} | {each.block for each in scope.role_lists}
        read.update(scope.asides, scope.finished)
        return bool(self.log.entries) or any(
            block.marker and block not in read and read.isdisjoint(block.ancestors())
            for block in self.blocks
        )


_latest: deque[tuple[object, ProgressDocument]] = deque(maxlen=1)


def read_document(
    text: str, headings: Headings, kind: FileKind = "progress", next_list: str = ""
) -> ProgressDocument:
    """Read a file. The latest reading is kept, since an edit starts from it."""
    asked = (text, headings, kind, next_list)
    if known := [document for key, document in tuple(_latest) if key == asked]:
        return known[0]
    forget_large_document()
    document = ProgressDocument(*asked)
    _latest.append((asked, document))
    return document


def forget_large_document() -> None:
    """Free the latest reading if it is large. It refers to itself, so only a collection does."""
    if any(len(document.text) > _LARGE for _, document in tuple(_latest)):
        _latest.clear()
        gc.collect()
