"""Lists and items as the reader finds them, each with its place in the outline."""

from typing import Literal, NamedTuple

from journal.progress.model import Role
from journal.progress.read.statuses import SIGNS
from journal.progress.read.vocabulary import ROLE_OF, Title
from journal.text.outline.block import Block
from journal.text.outline.syntax import is_stamped, is_symbol

# Ends a line whose words would otherwise read as a status, a label or a placeholder.
AS_TYPED = "<!-- as typed -->"

LISTED = ("done", "doing", "blockers", "next")  # the roles whose every line is an item

Form = Literal["block", "value", "row", "heading", "sentence", "unmarked", "guess"]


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
        self.placeholder: ListItem | None = None

    @property
    def open_steps(self) -> list["ListItem"]:
        return [found for found in self.found if found.role == "next"]

    @property
    def is_numbered(self) -> bool:
        """Whether its title has a number or a date, and so is some session's or part's."""
        return any(map(str.isdigit, self.block.label or self.block.text))


class ListItem(NamedTuple):
    """An item and where it stands. Outside any list, only its own marks gave it a role."""

    text: str
    role: Role
    block: Block
    form: Form
    role_list: RoleList | None

    @property
    def end_line(self) -> int:
        is_only_value = self.form == "value" and self.block.value[-1:] not in (":", "：")
        return (
            self.block.text_end if is_only_value or self.form == "sentence" else self.block.end_line
        )


class Within:
    """What the blocks around a block say of it."""

    __slots__ = ("is_entry", "role", "role_list", "status")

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


def has_sign_for_bullet(block: Block) -> bool:
    return block.kind == "item" and not block.marker and block.box is None


def sign_of(block: Block, text: str) -> str:
    """The emoji that opens a text as its status, or as the bullet of an item that has none."""
    if text[:1] in SIGNS or (has_sign_for_bullet(block) and text and is_symbol(text[0])):
        return text[: len(text) - len(text[1:].lstrip("\ufe0f "))]
    return ""


def appended_to(section: Block) -> list[Block]:
    """The dated lines that have landed in a section, with no bullet or heading of their own."""
    return [b for b in section.walk() if b.kind in ("label", "paragraph") and is_stamped(b.text)]
