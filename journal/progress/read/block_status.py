"""The status of an item, a row or a section where it stands, and the role that follows from it."""

import re

from journal.progress.model import OPEN_ROLES, Role
from journal.progress.read.lists import LISTED, RoleList, Within, has_sign_for_bullet, sign_of
from journal.progress.read.statuses import SIGNS
from journal.progress.read.vocabulary import Vocabulary
from journal.text.outline.block import Block

_BOXES = {" ": "todo", "!": "blocked", "?": "todo", **dict.fromkeys("~/>-", "doing")}
# "Schema definition completed", but not "Get the schema completed" or "Half completed".
# "Fixed header overlaps" is an issue, so the word must follow a time stamp, or shout.
_SAYS_FIXED = r"^\[\d[^\]]{6,24}\][ -]+(?:Fixed|Resolved) |[—–(:-] ?\**(?:FIXED|RESOLVED)\b"
_OPENS_WITH_A_TICK = r"(?i)\*\*[^*]{1,200} is ✅ (?:complete|done)\.?\*\*|🟢 [^.]{1,60} complete\b"
_SAYS_COMPLETED = (
    r"(?i)(?!ensur|get|mark|hav)(?:(?!not |half |be |\w+ly |almost )[\w-]+ ){2,6}completed"
)
_ROLE_OF_STATUS: dict[str, Role] = {
    "done": "done",
    "doing": "doing",
    "blocked": "blockers",
    "todo": "next",
}


def status_of_item(
    block: Block, text: str, within: Within, words: Vocabulary, *, is_as_typed: bool
) -> str:
    boxed = "" if block.box is None else _BOXES.get(block.box, "done")
    if boxed not in ("", "todo") or within.role == "done" or is_as_typed:
        return SIGNS.get(text[:1], "") if has_sign_for_bullet(block) else boxed
    is_listed = within.role in LISTED
    if text[:1] == "[" and (tag := words.statuses.of_tag(text)):
        return tag
    if within.role == "doing" and not boxed and re.fullmatch(_SAYS_COMPLETED, text[:100]):
        return "done"
    if within.role == "blockers" and not boxed and re.search(_SAYS_FIXED, text[:300]):
        return "done"
    if is_listed and not boxed and re.match(_OPENS_WITH_A_TICK, text):
        return "done"
    if not (boxed or is_listed or within.status or not text.isascii() or "~~" in text):
        return ""
    status = words.statuses.of_line(text)
    if boxed:
        is_called_off = status == "dropped" and text[-1] in ")）"  # "Dark mode (deferred)"
        is_told = status in ("doing", "blocked") or is_called_off or "~~" in text[:4]
        return status if is_told else boxed
    if not is_listed and SIGNS.keys().isdisjoint(text[:300]) and "~~" not in text[:4]:
        return ""
    return status or ("done" if block.children and is_all_ticked(block.children) else "")


def status_of_section(section: Block, words: Vocabulary, *, is_as_typed: bool) -> str:
    title = section.text.replace("🏗", "")  # In a heading, it only decorates "Architecture".
    status = "" if is_as_typed else words.statuses.of_line(title)
    field = status_field(section, words)
    return status or (words.statuses.of_cell(field.value) if field else "")


def is_closed(section: Block, words: Vocabulary) -> bool:
    title = section.text.removeprefix(sign_of(section, section.text))
    return words.statuses.of_line(title) in ("done", "dropped")


def status_field(section: Block, words: Vocabulary) -> Block | None:
    """The line such as `**Status:** done` with which a section opens, or its fields end."""
    blocks = section.children
    closing = blocks[-1:] if blocks[4:] and (blocks[-2].box is not None or blocks[-2].value) else []
    for block in blocks[:4] + closing:
        hit = words.columns.whole(block.label) if block.value else None
        if hit and hit.meaning == "status" and words.title(block.label, 0).meaning == "state":
            return block
    return None


def is_form(section: Block, words: Vocabulary) -> bool:
    """Whether a section is one task, described by fields such as Status, Blocked by and Details."""
    fields = section.children
    if len(fields) < 2 or not all(each.kind == "item" and each.label for each in fields):
        return False
    has_steps = any(each.box is not None for each in section.walk()) or any(
        words.title(each.label, 0).meaning in ("next", "resume", "remaining") for each in fields
    )
    return not has_steps and status_field(section, words) is fields[0]


def role_for(status: str, listed: Role | None) -> Role | None:
    if status == "dropped":
        return None
    if listed and (status in ("", "todo") or (listed == "blockers" and status != "done")):
        return listed
    return _ROLE_OF_STATUS.get(status)


def role_of_mark(block: Block) -> Role | None:
    """Tell the role that an item's box, or the sign that opens it, gives it."""
    if block.kind != "item":
        return None
    status = SIGNS.get(block.text[:1], "") if block.box is None else _BOXES.get(block.box, "done")
    return _ROLE_OF_STATUS.get(status)


def holds_open_mark(block: Block) -> bool:
    return any(role_of_mark(each) in OPEN_ROLES for each in (block, *block.walk()))


def is_all_ticked(parts: list[Block]) -> bool:
    if boxes := [part.box for part in parts if part.box is not None]:
        return all(box not in _BOXES for box in boxes)
    return bool(parts) and all(SIGNS.get(part.text[:1]) == "done" for part in parts)


def is_last_of_checklist(item: Block, role_list: RoleList) -> bool:
    """Whether a box ends a list of ticked ones, where "What works" grew into the to-do list."""
    peers = role_list.block.children
    is_open = item.box == " " and item.parent is role_list.block
    return is_open and peers[0].box in ("x", "X") and peers[-1].box == " "


def status_of_struck(row: Block) -> str:
    return "done" if any(text.startswith(("~~", "✅")) for text in row.cells[:3]) else ""
