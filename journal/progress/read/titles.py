"""Whether a heading or label, where it stands, names a list."""

import re

from journal.progress.model import Role
from journal.progress.read.lists import AS_TYPED, LISTED, Within, title_of
from journal.progress.read.vocabulary import ROLE_OF, UNTITLED, Title, Vocabulary
from journal.text.dates import find_date
from journal.text.outline.block import Block
from journal.text.outline.syntax import is_stamped, split_label, split_title

# Meanings whose everyday words count only near the top: for a label, and for a heading.
_WEAK = (("issues", "questions", "doing", "remaining", "later"), ("issues", "questions"))
_LEGEND = r"\W{1,8} ?= "  # as in `📝 = next`
_VERSION = r"v?\d+(?:\.\d+)+\W*(?:$|\()"
_LONGEST_LABEL = 5  # spaces; more make a sentence that happens to have a colon
_SPARE_IN_HEADING, _SPARE_IN_LABEL, _SPARE_BEFORE_VALUE = 6, 4, 1


class Titles:
    def __init__(
        self, lines: list[str], words: Vocabulary, title: Block | None, next_list: str
    ) -> None:
        self.lines = lines
        self.words = words
        self.title = title  # of the file
        self.next_list = next_list

    def read(self, block: Block, within: Within) -> Title:
        if self.next_list and title_of(block) == self.next_list:
            return Title("next", exact=True, is_configured=True)
        if "=" in block.text[:12] and re.match(_LEGEND, block.text):
            return UNTITLED
        if block.kind == "section":
            title = self.words.title(block.text, _SPARE_IN_HEADING)
            is_list = title.exact and title.meaning in ("next", "remaining", "blockers", "issues")
            if block is self.title and not is_list:
                return UNTITLED
            if (
                title.is_weak
                and title.meaning == "done"
                and self.words.statuses.of_line(block.text) == "todo"
            ):
                return UNTITLED  # "Fixes (pending)"
        elif block.box is not None or (block.value and block.label.count(" ") > _LONGEST_LABEL):
            return UNTITLED
        elif block.value:
            title = self._before_value(block, within)
        elif block.label:
            title = self.words.title(block.label, _SPARE_IN_LABEL)
        elif len(block.text) < 40 and block.children:
            title = self.words.title(block.text, 0)
        else:
            return UNTITLED
        return title if self._overrides(block, title, within) else UNTITLED

    def _before_value(self, block: Block, within: Within) -> Title:
        if within.is_entry and block.kind == "item" and self.words.is_fix(block.text):
            return UNTITLED  # without its label, it would read as if the fault were the work
        title = self.words.title(block.label, _SPARE_BEFORE_VALUE)
        if block.kind == "label" and not within.role and not title.exact:
            title = max(self.words.qualified(block.label), title, key=lambda t: bool(t.meaning))
        if not title.exact and re.match(_VERSION, block.value):
            return UNTITLED  # "Next target version: 1.1.0"
        if title.is_weak and title.meaning == "resume" and self.words.is_grouping(block.value):
            return UNTITLED  # "Current priority: low"
        if title.meaning and AS_TYPED in self.lines[block.line - 1] and within.role in LISTED:
            return title if block.kind == "label" and block.text[0] == "*" else UNTITLED
        return title

    def _overrides(self, block: Block, title: Title, within: Within) -> bool:
        """Whether a title starts a list of its own, here, or is only an item of the outer one."""
        role = ROLE_OF.get(title.meaning)
        if title.meaning == "avoid" and within.role in LISTED and block.kind == "item":
            return False
        if role == "state":
            return within.role is None and not within.status
        if block.value and _is_count(block.value) and AS_TYPED not in self.lines[block.line - 1]:
            return False
        if title.is_weak and title.meaning in _WEAK[block.kind == "section"]:
            # Deep in a write-up, "Problems" are those that it solved.
            parent = block.parent
            is_on_top = not parent or (parent.kind != "item" and 0 <= parent.level < 2)
            is_logged = within.is_entry or (parent and is_stamped(parent.text))
            if not (is_on_top or is_logged or within.role in ("state", role)):
                return False
        if within.role in (None, "state") or not role:
            return not (block.value and title.meaning in ("aside", "plan", "later"))
        if block.value and block.kind == "item":
            return role != within.role and title.meaning in ("next", "resume", "blockers")
        if block.kind == "item" and not block.children:
            return False
        return title.exact or role != within.role

    def item_in(self, block: Block, role: Role) -> str:
        """The item that a title holds, as `## Next: the importer` does."""
        value = _value_in_title(block)
        return value if role == "state" or self._is_item(value, block) else ""

    def _is_item(self, value: str, block: Block) -> bool:
        """`Next: the importer` is the step if at most prose follows, which then explains it."""
        below = {child.kind for child in block.children} - {"code"}
        is_remark = self.words.is_grouping(value) or find_date(value)
        if " — " in block.text and is_remark:
            return False
        return not below or (below == {"paragraph"} and " — " not in block.text and not is_remark)


def _value_in_title(block: Block) -> str:
    """What follows the colon in `## Next: the importer` or `**Next: the importer**`."""
    title = block.label or block.text
    label, start = (split_title if block.kind == "section" else split_label)(title)
    return title[start:] if label else ""


def _is_count(value: str) -> bool:
    """Whether a value is a figure or a date, as in "Remaining: 12 features"."""
    return value.lstrip("*~")[:1].isdigit() and sum(map(str.isalpha, value[:80])) < 10
