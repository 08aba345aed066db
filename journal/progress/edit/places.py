"""A list of the owner's that the journal may write to, while it is being edited."""

import re
from collections.abc import Sequence
from itertools import pairwise

from journal.progress.edit.draft import Draft
from journal.progress.model import Role
from journal.progress.read.block_status import role_of_mark
from journal.progress.read.digest import read_progress
from journal.progress.read.lists import AS_TYPED, sign_of
from journal.progress.read.plain_lists import WritableList, number_of
from journal.text.lines import escape_text
from journal.text.outline.block import Block
from journal.text.plain import nfc

_FIRST_BULLETS: dict[Role, str] = {"done": "- [x] ", "doing": "- [ ] ", "next": "1. "}
_TITLES: dict[Role, str] = {
    "state": "Current state",
    "done": "Completed",
    "doing": "In progress",
    "blockers": "Known issues",
    "next": "Next steps",
}


def as_typed(words: str, role: Role, bullet: str = "- ") -> str:
    """Write an item's words so that they read back as typed, and not as a status or a label."""
    text = escape_text(words)
    read = read_progress(f"## {_TITLES[role]}\n{bullet.lstrip()}{text}\n").items(role)
    return text if [item.text for item in read] == [nfc(words)] else f"{text} {AS_TYPED}"


class ListPlace:
    """Each entry is an item that was read, or the lines of a new one."""

    def __init__(self, draft: Draft, found: WritableList, role: Role) -> None:
        self.found = found
        self._draft = draft
        self._role = role
        self._entries: list[Block | list[str]] = list(found.items)
        self._ticked = {each for each in found.items if role_of_mark(each) == "done"}

    def holds(self, block: Block) -> bool:
        return block in self._entries

    def note_tick(self, block: Block) -> None:
        self._ticked.add(block)

    def add(self, words: str, *, first: bool = False, details: Sequence[str] = ()) -> None:
        bullet, sign = self._bullet()
        indent = " " * len(bullet.partition("[")[0].expandtabs(4))
        below = [line and indent + line for line in details]
        self._put([bullet + sign + as_typed(words, self._role, bullet), *below], first=first)

    def take(self, block: Block) -> None:
        self._entries.remove(block)

    def move_to_top(self, block: Block) -> None:
        self.take(block)
        self._put(block, first=True)

    def _put(self, entry: Block | list[str], *, first: bool) -> None:
        """A first item goes below those that are ticked, so the list is still worked downward."""
        still_open = (
            at
            for at, each in enumerate(self._entries)
            if isinstance(each, list) or each not in self._ticked
        )
        end = len(self._entries)
        self._entries.insert(next(still_open, end) if first else end, entry)

    def _bullet(self) -> tuple[str, str]:
        """Give the bullet, with any box, and the sign that the list's own items have."""
        if not self.found.items:
            return _FIRST_BULLETS.get(self._role, "- "), ""
        is_done = self._role == "done"
        alike = [each for each in self.found.items if (role_of_mark(each) == "done") == is_done]
        model = (alike or self.found.items)[-1]
        bullet = model.prefix.partition("[")[0]
        bullet += "" if bullet[-1].isspace() or not bullet.isascii() else " "
        if model.box is not None:
            return bullet + ("[x] " if is_done else "[ ] "), ""
        if role_of_mark(model) == self._role:
            return bullet, sign_of(model, model.text).rstrip() + " "
        return bullet, ""

    def write(self) -> None:
        title, items, placeholder, _ = self.found
        if self._entries == items:
            return
        lines = self._lines()
        if items and lines:
            self._draft.replace(items[0].line, items[-1].end_line, lines)
        elif items:
            self._draft.delete(items[0].line, items[-1].end_line)
        elif placeholder:
            self._draft.replace(placeholder.line, placeholder.end_line, lines)
        else:
            self._draft.insert_after(title.text_end, ["", *lines] if _is_spaced(title) else lines)

    def _lines(self) -> list[str]:
        items = self.found.items
        gaps = {
            (above, below): self._draft.lines[above.end_line : below.line - 1]
            for above, below in pairwise(items)
        }
        usual_gap = [""] if gaps and all(gaps.values()) else []
        counts = len(items) < 2 or number_of(items[0]) != number_of(items[1])
        lines: list[str] = []
        for at, entry in enumerate(self._entries):
            above = self._entries[at - 1] if at else None
            if isinstance(above, Block) and isinstance(entry, Block):
                lines += gaps.get((above, entry), usual_gap)
            elif above:
                lines += usual_gap
            first, *rest = (
                entry
                if isinstance(entry, list)
                else self._draft.current(entry.line, entry.end_line)
            )
            lines += [with_number(first, at + 1) if counts else first, *rest]
        return lines


def with_number(line: str, number: int) -> str:
    """Renumber a line that opens a numbered item. Any other stays as it is."""
    return re.sub(r"^([\s>]*\(?)\d+(?=[.)、）．])", rf"\g<1>{number}", line, count=1)


def _is_spaced(title: Block) -> bool:
    """Tell whether the sections beside this one leave a blank line below their headings."""
    filled = [each for each in (title.parent or title).children if each.level and each.children]
    gaps = [each.children[0].line > each.text_end + 1 for each in filled]
    return 2 * sum(gaps) > len(gaps)
