"""What the readers of tools' plans share: boxes, the order of tasks, and reasons for doubt."""

import re
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from journal.progress.model import OPEN_ROLES, ROLES, Files, Item, Progress, Role, with_twins
from journal.progress.read.vocabulary import vocabulary_for
from journal.text.lines import LineChange, Splice, line_splices, split_lines, unescape_text
from journal.text.outline.block import Block
from journal.text.outline.scan import read_outline
from journal.text.outline.syntax import split_item
from journal.text.plain import clip

_ROLES: dict[str, Role | None] = {
    **dict.fromkeys("xX✓✔✅", "done"),
    **dict.fromkeys("~/", "doing"),
    "-": None,  # dropped
}
_KEY = r"\W{0,3}([A-Z]{1,6}-?\d+[a-z]?(?:[.-]\d+)*|\d+(?:\.\d+)*)\b"
_TASK = r"(?i)\W*(?:task|任务|任務|タスク|tarea|tarefa)\s*[\dA-Z][\w.-]*\s*[:：.—–-]"
_LONGEST_DETAIL = 300


def boxes_in(root: Block) -> list[Block]:
    return [block for block in root.walk() if block.box is not None and block.text]


def is_task(block: Block) -> bool:
    """Tell a heading such as `### Task 2: Storage`."""
    return block.kind == "section" and bool(re.match(_TASK, block.text))


def item_of(block: Block, role: Role, parent: str = "") -> Item:
    text = unescape_text(block.text)
    key = re.match(_KEY, text)
    below = [child.text for child in block.children if child.box is None and child.text[:1] != "_"]
    if key and not any(map(str.isalnum, re.sub(r"\[\w+\]", "", text[key.end() :]))):
        # An id alone says nothing, so it comes with the title that it stands under.
        text = " ".join(filter(None, (text, block.parent.text if block.parent else "")))
    return Item(
        text,
        block.line,
        block.end_line,
        role,
        parent=parent,
        detail=clip("; ".join(filter(None, below)), _LONGEST_DETAIL),
        key=key[1] if key else "",
    )


def role_of_box(block: Block, others: Mapping[str, Role] = {}) -> Role | None:
    """Read a box. A mark that nobody has explained is open."""
    mark = block.box or " "
    return others.get(mark) or _ROLES.get(mark, "next")


def as_guess(progress: Progress, why: str) -> Progress:
    """Make the first step a guess, if there is one and it is none yet."""
    if not (progress.steps() and progress.next_is_clear):
        return progress
    return progress._replace(next_is_clear=False, guessed_since=why)


def progress_of(items: Iterable[Item], shape: str = "checklist", **facts: Any) -> Progress:
    """Sort a tool's items into their lists, each in the order that they come in."""
    listed = list(items)
    lists = {role: with_twins([item for item in listed if item.role == role]) for role in ROLES}
    facts = {"started_first": True, "is_unfinished": bool(lists["blockers"]), **facts}
    progress = Progress(shape=shape, **facts).with_lists(lists)
    is_busy = progress.started_first and len(progress.doing) > 1
    return as_guess(progress, "other work is marked as under way") if is_busy else progress


def with_unread(progress: Progress, warnings: Sequence[str]) -> Progress:
    """Add what could not be read. The next step may be there, so the plan is not finished."""
    if not warnings:
        return progress
    progress = progress._replace(warnings=tuple(warnings), is_unfinished=True)
    return as_guess(progress, "a part of its plan cannot be read")


def unless_tied(progress: Progress, ranks: Mapping[str, object]) -> Progress:
    """Make the first step a guess if its tool ranks the second as high. `ranks` is by key."""
    first_two = [ranks.get(item.key, item) for item in progress.next[:2]]
    is_tied = not progress.doing and first_two[:1] == first_two[1:]
    return as_guess(progress, "its tool ranks another task as high") if is_tied else progress


def waiting_last(items: Sequence[Item], waiting: Container[str]) -> list[Item]:
    """Put last the tasks whose keys are `waiting`. With no task ready, they are blockers."""
    held = [item for item in items if item.role == "next" and item.key in waiting]
    free = [item for item in items if item.role != "next" or item.key not in waiting]
    if any(item.role in ("next", "doing") for item in free):
        return free + held
    return free + [item._replace(role="blockers") for item in held]


def with_leftovers(progress: Progress, leftovers: Iterable[Item]) -> Progress:
    """Offer, as a guess, what is open but does not count for the tool, once all else is done."""
    left = () if progress.steps() else tuple(item for item in leftovers if item.role != "done")
    if not left:
        return progress
    steps = with_twins([item._replace(role="next", is_guess=True) for item in left])
    return as_guess(progress._replace(next=steps), "its tool does not count it")


def open_boxes(root: Block) -> list[Item]:
    return [item_of(box, "next") for box in boxes_in(root) if role_of_box(box) in OPEN_ROLES]


def read_checklist(
    files: Files,
    items_in: Callable[[Block], Iterable[Item]],
    described: Callable[[Item, Block], Item] = lambda task, _: task._replace(detail=""),
) -> Progress:
    """Read the tasks that `items_in` finds. A plan with none has its tasks as headings.

    An item in the zone `unlisted` is a box that is no task to the tool.
    """
    outline = read_outline(files.text)
    if outline.conflict_line:
        return Progress(conflict_line=outline.conflict_line)
    if (items := list(items_in(outline.root))) or boxes_in(outline.root):
        others = (item._replace(zone="text") for item in items if item.zone == "unlisted")
        return with_leftovers(progress_of(i for i in items if i.zone != "unlisted"), others)
    statuses = vocabulary_for(files.text).statuses
    tasks = (
        described(
            item_of(block, "done" if statuses.of_line(block.text) == "done" else "next"), block
        )
        for block in filter(is_task, outline.root.walk())
    )
    return progress_of(tasks, "tasks")


def with_box(line: str, mark: str, text: str) -> str:
    """Change the character in a line's box. A tick is the one that `text` uses most."""
    is_capital = mark == "x" and text.count("[X]") > text.count("[x]")
    return re.sub(r"\[.?\](?=[\s*]|$)", f"[{'X' if is_capital else mark}]", line, count=1)


def tick_box(text: str, item: Item, is_done: bool) -> list[Splice]:
    """Change one character. There is no splice if the item has no box."""
    line = split_lines(text)[item.line - 1]
    if split_item(line.lstrip(" \t>"))[1] is None:
        return []
    new = with_box(line, "x" if is_done else " ", text)
    return line_splices(text, [LineChange(item.line, item.line, [new])])


class Reader(NamedTuple):
    """How one convention is read, and how one of its steps is marked as done or as open."""

    read: Callable[[Files], Progress]
    set_done: Callable[[str, Item, bool], list[Splice]] = tick_box
