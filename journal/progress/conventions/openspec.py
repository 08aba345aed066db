"""OpenSpec: `- [ ] 1.1 Add an interval`, under any list marker. Every mark but `x` is open."""

import re
from collections.abc import Iterator

from journal.progress.conventions.checklists import (
    is_task,
    item_of,
    open_boxes,
    read_checklist,
    tick_box,
)
from journal.progress.model import Files, Item, Progress, Role
from journal.text.lines import LineChange, line_splices, split_lines
from journal.text.outline.block import Block
from journal.text.splices import Splice

# The tool goes by lines, so a task counts in a fence too. `- [1](a.md)` is a link.
_TASK = re.compile(r"\s*+(?:[-*+]|\d{1,9}[.)])\s*+\[(?P<mark>\s++|\s*+[^\]\s]?\s*+(?!\][(\[]))\]")


def read(files: Files) -> Progress:
    def items(root: Block) -> Iterator[Item]:
        blocks = {block.line: block for block in root.walk() if block.box is not None}
        others = {item.line: item._replace(zone="unlisted") for item in open_boxes(root)}
        for number, line in enumerate(split_lines(files.text), 1):
            if found := _TASK.match(line):
                box = blocks.get(number) or Block("item", number, line[found.end() :].strip())
                role: Role = "done" if found["mark"].strip() in ("x", "X") else "next"
                task = next(filter(is_task, box.ancestors()), None)
                if box.text:
                    yield item_of(box, role, task.text if task else "")
            elif number in others:
                yield others[number]

    return read_checklist(files, items)


def set_done(text: str, item: Item, is_done: bool) -> list[Splice]:
    line = split_lines(text)[item.line - 1]
    found = _TASK.match(line)
    if not found or found["mark"] in (" ", "x", "X"):
        return tick_box(text, item, is_done)
    new = line[: found.start("mark")] + ("x" if is_done else " ") + line[found.end("mark") :]
    return line_splices(text, [LineChange(item.line, item.line, [new])])
