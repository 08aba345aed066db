"""Kiro: `[-]` is in progress, `[~]` queued and `[ ]*` optional. Subtasks nest by their numbers."""

import re
from collections.abc import Iterator

from journal.progress.conventions.checklists import (
    boxes_in,
    item_of,
    read_checklist,
    role_of_box,
    tick_box,
)
from journal.progress.model import Files, Item, Progress, Role
from journal.text.outline.block import Block
from journal.text.outline.document import read_outline
from journal.text.splices import Splice


def _items(root: Block) -> Iterator[Item]:
    marks: dict[str, Role] = {"-": "doing", "~": "next"}
    items = [item_of(box, role) for box in boxes_in(root) if (role := role_of_box(box, marks))]
    titles = {item.key: item.text for item in items if item.key}
    waiting = {item.key.rpartition(".")[0] for item in items if item.role != "done"} - {""}
    divided = {item.key.rpartition(".")[0] for item in items} - {""}
    # A task stands for itself only once it has no open subtask, and then it is merely unticked.
    steps = [item for item in items if item.role == "done" or item.key not in waiting]
    for item in sorted(steps, key=lambda item: item.key in divided):
        yield item._replace(parent=titles.get(item.key.rpartition(".")[0], ""))


def read(files: Files) -> Progress:
    required = re.sub(r"(?m)^(\s*[-*] \[[xX]\])\*", r"\1", files.text)
    return read_checklist(files._replace(text=required), _items)


def set_done(text: str, item: Item, is_done: bool) -> list[Splice]:
    """Tick a task's box. As in Kiro, the last required subtask closes its parent too."""
    parent = item.key.rpartition(".")[0]
    others = (each for each in read(Files(item.file, text)).steps() if each.line != item.line)
    is_last = parent and not any(each.key.startswith(f"{parent}.") for each in others)
    boxes = (item_of(box, "next") for box in boxes_in(read_outline(text).root))
    follows = [box for box in boxes if is_last and box.key == parent]
    return [splice for each in (item, *follows[:1]) for splice in tick_box(text, each, is_done)]
