"""Which of a file's lists are open now, and in what order. Edits start from this reading too.

A file is read in four steps: `labelled` labels each block, `candidates` gives each list its
reasons, `ranking` orders them by one table, and `sureness` says whether the first is declared.
"""

import gc
from collections import Counter, deque
from functools import cached_property
from itertools import chain, dropwhile, islice

from journal.errors import FormatError
from journal.progress.model import OPEN_ROLES, ROLES, FileKind, Role
from journal.progress.read.block_status import role_of_mark
from journal.progress.read.candidates import VAGUE, candidates_for, named_in_prose
from journal.progress.read.done_elsewhere import is_done_elsewhere
from journal.progress.read.labelled import Labelled
from journal.progress.read.lists import ListItem, RoleList, sign_of
from journal.progress.read.plain_lists import WritableList, list_for
from journal.progress.read.ranking import Candidate, in_order
from journal.progress.read.section import Section, read_section, without_section
from journal.text.fences import conflict_line
from journal.text.outline.block import Block
from journal.text.wordings.alphabets import language_of_script, load_language
from journal.text.wordings.language import Headings, Phrases

_MOST_UNLISTED = 500
_MOST_RIVALS = 4
_HISTORY = frozenset(("outdated", "folded away", "finished part"))


class ProgressDocument(Labelled):
    """The owner's text is read without the journal's section, so neither changes the other."""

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
        for role in ("state", "done"):
            self._take_all(role)
        for role in OPEN_ROLES[1:]:
            self._take(role, in_order(candidates_for(self, role)))
        self.items["doing"] = [f for f in self.items["doing"] if not self.is_dropped(f.block)]
        lists = in_order(candidates_for(self, "next"))
        lists[:_MOST_RIVALS] = map(self._unless_done, lists[:_MOST_RIVALS])
        self.ranked = self._take("next", in_order(lists))

    def is_dropped(self, block: Block) -> bool:
        """Tell `[-]` in a to-do list from `[-]` elsewhere, where it means started."""
        return self.kind == "todo" and block.box == "-"

    def _unless_done(self, each: Candidate) -> Candidate:
        is_done = each.items and "configured" not in each.reasons and is_done_elsewhere(each, self)
        return each.plus("done elsewhere") if is_done else each

    @cached_property
    def writable(self) -> dict[Role, WritableList]:
        return {role: found for role in ROLES if (found := list_for(self, role))}

    @cached_property
    def unlisted(self) -> list[ListItem]:
        """What is open but not offered, and the ticked sub-steps of what is."""
        listed = {found.block for role in OPEN_ROLES for found in self.items[role]}
        scopes = filter(None, (self.standing, self.newest))
        hidden = (each for scope in scopes for each in scope.found if each.role in OPEN_ROLES)
        marked = (
            ListItem(
                block.text.removeprefix(sign_of(block, block.text)), role, block, "block", None
            )
            for block in self.outline.root.walk()
            if (role := role_of_mark(block)) and block.text
            if role != "done" or not listed.isdisjoint(block.ancestors())
        )
        others = (found for found in chain(hidden, marked) if found.block not in listed)
        return list({found.block: found for found in islice(others, _MOST_UNLISTED)}.values())

    @cached_property
    def current_lists(self) -> list[Candidate]:
        """All that may hold the next step and is not history, the likeliest first."""
        return [each for each in self.ranked if each.items and _HISTORY.isdisjoint(each.reasons)]

    @cached_property
    def rivals(self) -> list[ListItem]:
        """The first item of each of those, of the work under way, and what prose names."""
        started = {found.block.parent: found for found in reversed(self.items["doing"])}
        lists = [each.items[0] for each in self.current_lists]
        firsts = (*lists[:1], *[*started.values()][-1:], *lists[1:], *named_in_prose(self))
        return list({found.block: found for found in firsts}.values())[:_MOST_RIVALS]

    @cached_property
    def phrases(self) -> Phrases:
        """The journal's own words, in the language of the file's titles, or else of its script."""
        languages = (each.title.language for each in self.standing.role_lists)
        votes = Counter(filter(None, languages))
        code = votes.most_common(1)[0][0] if votes else ""
        if code in ("", "zh", "ru"):
            code = language_of_script(self.text) or code or "en"
        return load_language(code).phrases

    def _take_all(self, role: Role) -> None:
        is_told = role == "state" and any(each.role == role for each in self.standing.role_lists)
        scopes = [self.standing, *filter(None, [None if is_told else self.newest])]
        scopes = scopes[::-1] if role == "state" else scopes
        self.role_lists[role] = [h for scope in scopes for h in scope.role_lists if h.role == role]
        self.items[role] = [
            found
            for scope in scopes
            for found in scope.found
            if found.role == role
            if not found.role_list or found.role_list.role == role or not found.role_list.is_buried
        ]

    def _take(self, role: Role, ranked: list[Candidate]) -> list[Candidate]:
        """Returns the ranking from the leader down."""
        shown = [each for each in ranked if not each.is_hidden]
        if not any(each.items and each.reasons[0] != "later" for each in shown):
            keeps_a_list = any(each.role_lists and each.reasons[0] not in VAGUE for each in shown)
            hidden = (each for each in ranked if each.is_hidden and each.items)
            stand_in = next((c for c in hidden if self._may_stand_in(c, keeps_a_list)), None)
            shown = [each for each in ranked if each is stand_in or not each.is_hidden]
        self.role_lists[role] = [each for candidate in shown for each in candidate.role_lists]
        self.items[role] = [f for candidate in shown for f in candidate.items if f.form != "guess"]
        leader = next((each for each in shown if each.items), None)
        return list(dropwhile(lambda each: each is not leader, ranked))

    def _may_stand_in(self, candidate: Candidate, keeps_a_list: bool) -> bool:
        """Whether what is hidden beside other items is shown, now that there are none.

        A list that is kept, though empty, says more than what is only left over.
        """
        reasons = set(candidate.reasons)
        if reasons & {"logged", "outdated", "folded away"}:
            return False
        if reasons & {"focus", "unmarked"} and self.items["doing"]:
            return False
        return not keeps_a_list or bool(reasons & {"ready", "flagged"})

    @property
    def guess(self) -> ListItem | None:
        """A line of the state that stands in for a step. No edit takes it for one."""
        first = self.ranked[0].items[0] if self.ranked else None
        return first if first and first.form == "guess" else None


_LARGE = 500_000  # characters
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
