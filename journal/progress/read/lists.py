"""Lists and items as the reader finds them, and the status that an item has where it stands."""

import re
from typing import Literal, NamedTuple

from journal.progress.model import OPEN_ROLES, Role
from journal.progress.read.statuses import SIGNS
from journal.progress.read.vocabulary import ROLE_OF, Title, Vocabulary
from journal.text.outline.block import Block
from journal.text.outline.syntax import is_symbol
from journal.text.wordings.matcher import words_of

# Ends a line whose words would otherwise read as a status, a label or a placeholder.
AS_TYPED = "<!-- as typed -->"
LISTED = ("done", "doing", "blockers", "next")  # the roles whose every line is an item
Form = Literal["block", "value", "row", "heading", "sentence", "unmarked", "guess"]

_OPEN_BOXES = {" ": "todo", "!": "blocked", "?": "todo", **dict.fromkeys("~/>-", "doing")}
_ROLE_OF_STATUS: dict[str, Role] = {
    "done": "done",
    "doing": "doing",
    "blocked": "blockers",
    "todo": "next",
}
_SAYS_DONE = {
    # "Schema definition completed", but not "Get the schema completed" or "Half completed".
    "doing": r"(?i)^(?!ensur|get|mark|hav)"
    r"(?:(?!not |half |be |\w+ly |almost )[\w-]+ ){2,6}completed$",
    # "Fixed header overlaps" is an issue, so the word must follow a time stamp, or shout.
    "blockers": r"^\[\d[^\]]{6,24}\][ -]+(?:Fixed|Resolved) |[—–(:-] ?\**(?:FIXED|RESOLVED)\b",
}
_OPENS_WITH_A_TICK = r"(?i)\*\*[^*]{1,200} is ✅ (?:complete|done)\.?\*\*|🟢 [^.]{1,60} complete\b"
_SAMPLED_ROWS = 12


class RoleList:
    """A heading or label that names a role, with the items that it holds."""

    def __init__(
        self, block: Block, title: Title, outer: "RoleList | None", is_buried: bool
    ) -> None:
        self.block = block
        self.title = title
        self.role = ROLE_OF[title.meaning]
        self.outer = outer
        self.is_buried = is_buried  # within something that is finished
        self.is_shelved: bool = title.is_shelved or bool(outer and outer.is_shelved)
        self.found: list[ListItem] = []
        self.has_placeholder = False  # such as "None"


class ListItem(NamedTuple):
    """An item and where it stands. Outside any list, only its own marks gave it a role."""

    text: str
    role: Role
    block: Block
    form: Form = "block"
    role_list: RoleList | None = None

    @property
    def end_line(self) -> int:
        is_only_value = self.form == "value" and not ends_in_colon(self.block.value)
        is_own_text = is_only_value or self.form == "sentence"
        return self.block.text_end if is_own_text else self.block.end_line


class Within:
    """What the blocks around a block say of it."""

    def __init__(
        self, role_list: RoleList | None = None, status: str = "", is_entry: bool = False
    ) -> None:
        self.role_list = role_list
        self.role = role_list.role if role_list else None
        self.status = status  # of the nearest heading that has one
        self.is_entry = is_entry  # directly in an entry of a log

    def unlisted(self) -> "Within":
        return Within(None, self.status, self.is_entry)


def title_of(block: Block) -> str:
    """Give the words of a heading or a label, and nothing for any other block."""
    return block.text if block.kind == "section" else block.label


def ends_in_colon(text: str) -> bool:
    return text.rstrip("*").endswith((":", "："))


def has_sign_for_bullet(block: Block) -> bool:
    return block.kind == "item" and not block.marker and block.box is None


def sign_of(block: Block, text: str) -> str:
    """Give the emoji that opens a text as its status, or as the bullet of an item without one."""
    if text[:1] in SIGNS or (has_sign_for_bullet(block) and text and is_symbol(text[0])):
        return text[: len(text) - len(text[1:].lstrip("\ufe0f "))]
    return ""


def status_of_mark(block: Block) -> str:
    """Read an item's box, or else the sign that opens it."""
    if block.box is None:
        return SIGNS.get(block.text[:1], "") if block.kind == "item" else ""
    return _OPEN_BOXES.get(block.box, "done")


def role_of_mark(block: Block) -> Role | None:
    return _ROLE_OF_STATUS.get(status_of_mark(block))


def holds_open_mark(block: Block) -> bool:
    return any(role_of_mark(each) in OPEN_ROLES for each in (block, *block.walk()))


def status_of_item(block: Block, text: str, within: Within, words: Vocabulary) -> str:
    """Read the status of an item from its box, its words or its ticked parts."""
    if within.role == "done" or block.box not in (None, " ", "?"):
        return status_of_mark(block) if block.box else ""
    if text[:1] == "[" and (tag := words.statuses.of_word(text[1:28].partition("] ")[0])):
        return tag
    if block.box:
        status = words.statuses.of_line(text)
        is_called_off = status == "dropped" and text[-1] in ")）"  # "Dark mode (deferred)"
        is_told = status in ("doing", "blocked") or is_called_off or "~~" in text[:4]
        return status if is_told else "todo"
    if within.role not in LISTED:
        has_mark = not SIGNS.keys().isdisjoint(text[:300]) or "~~" in text[:4]
        if not has_mark:
            return ""
    elif _says_it_is_done(text[:300], within.role):
        return "done"
    marks = {status_of_mark(part) for part in block.children if part.box} or {
        status_of_mark(part) for part in block.children
    }
    return words.statuses.of_line(text) or ("done" if marks == {"done"} else "")


def _says_it_is_done(text: str, role: str) -> bool:
    if role in _SAYS_DONE and re.search(_SAYS_DONE[role], text):
        return True
    return not text.isascii() and re.match(_OPENS_WITH_A_TICK, text) is not None


def is_status_line(block: Block, words: Vocabulary) -> bool:
    """Tell a line such as `**Status:** done`."""
    is_named = block.value and words.column(block.label) == "status"
    return bool(is_named) and words.title(block.label, 0).meaning == "state"


def status_field(section: Block, words: Vocabulary) -> Block | None:
    """Find the line of a status with which a section opens, or its fields end."""
    blocks = section.children
    closing = blocks[-1:] if blocks[4:] and (blocks[-2].box or blocks[-2].value) else []
    return next((block for block in blocks[:4] + closing if is_status_line(block, words)), None)


def role_for(status: str, listed: Role | None) -> Role | None:
    """Give the role of an item with this status, in a list of this role."""
    if status == "dropped":
        return None
    if listed and (status in ("", "todo") or (listed == "blockers" and status != "done")):
        return listed
    return _ROLE_OF_STATUS.get(status)


class Columns(NamedTuple):
    task: int
    status: int | None


def cell(row: Block, column: int | None) -> str:
    return row.cells[column] if column is not None and column < len(row.cells) else ""


def read_columns(table: Block, words: Vocabulary) -> Columns:
    """Find the columns of a table that hold the task and its status."""
    rows = table.children[:_SAMPLED_ROWS]
    meanings = dict(enumerate(map(words.column, table.cells[:32])))
    named = (column for column, meaning in meanings.items() if meaning == "status")
    marked = (n for n in named if any(words.statuses.of_cell(cell(row, n)) for row in rows))
    blank = (n for n in meanings if rows and not table.cells[n])
    unnamed = (n for n in blank if all(words.statuses.of_cell(cell(row, n)) for row in rows))
    status = next(marked, next(unnamed, None))
    others = [column for column in meanings if column != status]
    worded = [n for n in others if not all(_is_id(cell(row, n)) for row in rows[:3])]
    tasks = [column for column in worded if meanings[column] == "task"]
    return Columns(next(iter(tasks + worded + others), 0), status if others else None)


def _is_id(text: str) -> bool:
    """Tell whether a cell holds only something like `4`, `P1`, `T-12` or `Phase 2`."""
    words = words_of(text)
    names = [word for word in words if len(word) > 1 and not word.isdigit()]
    if not text.isascii() and sum(map(str.isalpha, text)) > 3:
        return False
    return len(text) < 14 and len(names) <= any(word.isdigit() for word in words)
