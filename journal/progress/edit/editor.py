"""A free-form file while it is being edited.

Items are added in three places only: a chosen list, a plain section and the journal's section.
Anywhere else one mark changes, unless the user aims a command at that very text.
"""

import re
from collections.abc import Collection
from unicodedata import normalize

from journal.errors import ConflictError, FormatError, JournalError, MergeMarkersError
from journal.progress.edit.marks import change_mark
from journal.progress.edit.places import Draft, ListPlace, SectionPlace, as_typed, with_number
from journal.progress.model import Answer, Dialect, Item, Role
from journal.progress.read.document import read_document
from journal.progress.read.lists import AS_TYPED, ListItem, holds_open_mark
from journal.progress.read.plain_lists import number_of
from journal.progress.read.section import section_items
from journal.text.lines import escape_cell, escape_text
from journal.text.matching import comparable
from journal.text.outline.block import Block
from journal.text.plain import clip, counted, some

_IN_AN_EDITOR = "Make this change in an editor."


class ProgressEditor:
    """Makes the changes of one write, all from one reading of the file.

    Without `uses_lists`, as in any file but the journal's own, none of its lists takes an item.
    """

    def __init__(self, text: str, dialect: Dialect, *, uses_lists: bool = True) -> None:
        self.document = document = read_document(text, *dialect)
        if document.conflict_line:
            raise MergeMarkersError(document.conflict_line)
        if document.damage:
            raise document.damage
        self.draft = Draft(text)
        self.section = SectionPlace(self.draft, document)
        self.lists = {
            role: ListPlace(self.draft, writable, role)
            for role, writable in (document.writable.items() if uses_lists else ())
        }
        self._places: list[ListPlace | SectionPlace] = [*self.lists.values(), self.section]
        self.remarks: list[str] = []
        self._given = section_items(document.section)
        self._closed: set[Block] = set()
        self._added: set[tuple[Role, str]] = set()

    def finish(self) -> Draft:
        """End the edit, and give all of its changes."""
        for place in self._places:
            place.write()
        self.draft.ticked.clear()  # The draft outlives the reading, and must not hold on to it.
        return self.draft

    def locate(self, step: Item) -> ListItem:
        """Find an item in the text as it is now, wherever it has moved.

        Among items with the same words it is told by its turn, so their number must be the same.
        """
        if step.is_guess:
            raise JournalError(f'"{clip(step.text, 60)}" is a line of the state, and no step.')
        zones = {"section": self._given, "unlisted": self.document.unlisted}
        among = zones.get(step.zone, self.document.items[step.role])
        alike = [item for item in among if (item.role, item.text) == (step.role, step.text)]
        if len(alike) != step.twins_before + 1 + step.twins_after:
            raise changed_meanwhile(step)
        return alike[step.twins_before]

    def _place_of(self, block: Block) -> ListPlace | SectionPlace | None:
        return next((place for place in self._places if place.holds(block)), None)

    def still_open(self, role: Role) -> list[ListItem]:
        """List the items of a role that this edit has not closed, the section's first."""
        listed = (*self._given, *self.document.items[role])
        return [item for item in listed if item.role == role and item.block not in self._closed]

    def add(self, role: Role, words: str, *, first: bool = False) -> None:
        """Add an item at the end of its place, or at the top. One that is there is not repeated."""
        key = comparable(words)
        if (role, key) in self._added:
            return
        self._added.add((role, key))
        listed = self.still_open(role) if role != "done" else ()
        present = next((item for item in listed if comparable(item.text) == key), None)
        if present and (place := self._place_of(present.block)):
            if first:
                place.move_to_top(present.block)
        elif role in self.lists and not (first and self._section_leads(role)):
            self.lists[role].add(words, first=first)
        else:
            self.section.add(role, words, first=first)

    def _section_leads(self, role: Role) -> bool:
        """Tell whether steps from before the list was chosen would stand ahead of a new first."""
        steps = (item for item in self._given if item.role in ("next", "doing"))
        return role == "next" and any(item.block not in self._closed for item in steps)

    def tick(self, item: ListItem) -> bool:
        """Move an item to what is done, or mark it. Return False if it has no mark to change."""
        block = item.block
        self._closed.add(block)
        if any(holds_open_mark(child) and child not in self._closed for child in block.children):
            return self._mark(item, "done")
        fixed = f"{self.document.phrases.fixed}: " if item.role == "blockers" else ""
        words = fixed + self._without_status(item)
        return self._relist(item, "done", words) or self._mark(item, "done")

    def start(self, item: ListItem) -> None:
        """Move a step to what is in progress, or mark it as under way."""
        words = self._without_status(item)
        if not self._relist(item, "doing", words) and not self._mark(item, "doing"):
            self.add("doing", item.text)

    def reopen(self, item: ListItem) -> None:
        """Make a done item a next step again, or a known issue if it was fixed."""
        is_listed_as_done = item.role_list and item.role_list.role == "done"
        if self.section.answers(item.block):
            self.section.take(item.block)
        elif is_listed_as_done or not self._mark(item, "todo"):
            words = self._without_status(item)
            issue = words.removeprefix(f"{self.document.phrases.fixed}: ")
            role: Role = "next" if issue == words else "blockers"
            if not self._relist(item, role, issue):
                self.add(role, issue)

    def _mark(self, item: ListItem, status: str) -> bool:
        """Change an item's mark. Return False if it has none."""
        if change := change_mark(self.document, self.draft.lines, item, status):
            self.draft.replace(*change)
            if status == "done":
                self.draft.ticked.add(item.block)
        return change is not None

    def _without_status(self, item: ListItem) -> str:
        """Give an item's words without the marks that would contradict its new list."""
        if AS_TYPED in self.draft.lines[item.block.line - 1]:
            return item.text
        return self.document.words.statuses.removed_from(item.text) or item.text

    def _relist(self, item: ListItem, role: Role, words: str) -> bool:
        """Move an item with all that is nested in it, if both of its lists are plain sections."""
        block = item.block
        old, new = self._place_of(block), self.lists.get(role)
        if not (isinstance(old, ListPlace) and new and old.is_plain and new.is_plain):
            return False
        own = "".join(self.draft.lines[block.line - 1 : block.text_end]).replace(AS_TYPED, "")
        if item.form != "block" or new is old or "<!--" in own:
            return False  # Its label or its comment would not go along.
        below = self.draft.current(block.text_end + 1, block.end_line)
        old.take(block)
        new.add(words, details=_dedented(below))
        return True

    def reword(self, item: ListItem, words: str) -> None:
        """Replace an item's own words, wherever its lines were wrapped."""
        block = item.block
        last = block.line if block.kind == "section" else block.text_end
        text = "\n".join(self.draft.current(block.line, last))
        new = escape_cell(words) if block.kind == "row" else escape_text(words)
        if item.form == "block" and block.kind == "item" and item not in self._given:
            new, text = as_typed(words, item.role), text.replace(f" {AS_TYPED}", "")
        old = item.text
        if block.kind == "row" and item.role == "state" and old == ": ".join(block.cells[:2]):
            old, new = block.cells[1], new.partition(": ")[2] or new
        spellings = (old, escape_text(old), escape_cell(old), normalize("NFD", old))
        for spelling in sorted(spellings, key=len, reverse=True):
            wrapped = r"[\s>]+".join(map(re.escape, spelling.split()))
            if places := [*re.finditer(wrapped, text)]:
                text = text[: places[-1].start()] + new + text[places[-1].end() :]
                return self.draft.replace(block.line, last, text.split("\n"))
        raise FormatError("has other marks among the words of this item", block.line, _IN_AN_EDITOR)

    def move(self, item: ListItem, offset: int) -> None:
        """Swap an item with the one above (-1) or below (1) in its own list."""
        block = item.block
        listed = self._given if item in self._given else self.document.items[item.role]
        peers = [
            peer.block
            for peer in listed
            if peer.role == item.role and peer.block.parent is block.parent
            if peer.form in ("block", "row", "heading", "unmarked")
        ]
        if block not in peers or not 0 <= peers.index(block) + offset < len(peers):
            return
        other = peers[peers.index(block) + offset]
        for place, moved in ((block, other), (other, block)):
            first, *rest = self.draft.lines[moved.line - 1 : moved.end_line]
            # Outside the journal's lists a number may be an id, so it goes along.
            number = number_of(place) if self._place_of(place) else None
            first = first if number is None else with_number(first, number)
            self.draft.replace(place.line, place.end_line, [first, *rest])

    def remove(self, item: ListItem) -> None:
        """Remove an item with all that is nested in it."""
        block = item.block
        if item.form == "sentence" or (item.form == "value" and block.end_line > item.end_line):
            cause = "has this step among other text. To hide it: journal sources no-step TEXT"
            raise FormatError(cause, block.line, _IN_AN_EDITOR)
        self._closed.add(block)
        if place := self._place_of(block):
            place.take(block)
        else:
            self.draft.delete(block.line, block.end_line)
        lines = self.draft.lines[block.text_end : block.end_line]
        if below := [clip(line.strip(), 60) for line in lines if line.strip()]:
            self.remarks.append(
                f"With it went {counted(len(below), 'line')} below it: {some(below)}"
            )

    def end_session(self, dated: str, standing: Collection[Answer]) -> list[str]:
        """Replace the section's dated line and drop what is ticked, whose words are returned."""
        self.section.dated = dated
        return self.section.drop_ticked(standing)


def _dedented(lines: list[str]) -> list[str]:
    margins = [line[: len(line) - len(line.lstrip(" \t"))] for line in lines if line.strip()]
    margin = min(margins, key=len, default="")
    return [line.removeprefix(margin) if line.strip() else "" for line in lines]


def changed_meanwhile(step: Item) -> ConflictError:
    return ConflictError(
        f'"{clip(step.text, 60)}" was changed or removed meanwhile. Nothing was written.'
    )
