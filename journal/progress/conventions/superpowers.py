"""Superpowers: `### Task 2: Storage`, with its steps as boxes. A ledger may say what is done."""

import re
from collections.abc import Iterator

from journal.progress.conventions.checklists import (
    boxes_in,
    is_task,
    item_of,
    read_checklist,
    role_of_box,
)
from journal.progress.model import Files, Item, Progress
from journal.text.lines import split_lines
from journal.text.outline.block import Block
from journal.text.stated_status import says_it_is_over

_CREATES = r"(?i)\W*(?:create|新建|新增|创建)\W"
_COMMITS = r"""git commit [^\n"']{0,20}["'](?:\$\(cat <<\S+\s+)?([^\n"]{8,200}?)["']?\s*(?:\n|$)"""


def read(files: Files) -> Progress:
    ledger = "\n".join(map(files.read, files.beside))
    complete = tuple(f"Task {number}:" for number in re.findall(r"Task (\w+): complete", ledger))
    lines = split_lines(files.text)

    def with_signs(item: Item, task: Block) -> Item:
        """Its boxes are rarely ticked, so what the task leaves in git has to tell."""
        created = (block.text for block in task.walk() if re.match(_CREATES, block.text))
        subject = re.search(_COMMITS, "\n".join(lines[task.line : task.end_line]))
        return item._replace(detail="; ".join(created), subject=subject[1] if subject else "")

    def items(root: Block) -> Iterator[Item]:
        tasks = {box: next(filter(is_task, box.ancestors()), None) for box in boxes_in(root)}
        has_tasks = any(tasks.values())
        for box, task in tasks.items():
            # Beside tasks, other boxes are a review's. A design has only such.
            if (role := role_of_box(box)) and task:
                item = item_of(box, "done" if task.text.startswith(complete) else role, task.text)
                yield with_signs(item, task)._replace(key="", is_part=True)
            elif role and not files.file.endswith("design.md"):
                item = item_of(box, role)._replace(detail="", key="")
                yield item._replace(zone="unlisted") if has_tasks else item

    return Progress() if says_it_is_over(files.text) else read_checklist(files, items, with_signs)
