"""Ralph's fix plan: boxes under priorities. What is optional is no required work."""

import re
from collections.abc import Iterator

from journal.progress.conventions.checklists import boxes_in, item_of, read_checklist, role_of_box
from journal.progress.model import Files, Item, Progress
from journal.text.outline.block import Block

_OPTIONAL = r"(?i)\W*(?:optional|future|nice.to.have)"
_PRIORITIES = ("critical", "high", "medium", "low")


def _priority(box: Block) -> int:
    titles = " ".join(block.text.lower() for block in box.ancestors() if block.kind == "section")
    return next((at for at, word in enumerate(_PRIORITIES) if f"{word} priority" in titles), 2)


def _items(root: Block) -> Iterator[Item]:
    for box in sorted(boxes_in(root), key=_priority):
        is_optional = any(re.match(_OPTIONAL, b.text) for b in box.ancestors() if b.level > 1)
        if not is_optional and (role := role_of_box(box)):
            yield item_of(box, role)


def read(files: Files) -> Progress:
    return read_checklist(files, _items)
