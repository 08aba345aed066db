"""Plans that are lists of boxes: Spec Kit, Ralph's fix plan, Kiro, OpenSpec and Superpowers."""

import re
from collections.abc import Iterator
from functools import partial

from journal.progress.conventions.checklists import (
    Reader,
    boxes_in,
    is_task,
    item_of,
    open_boxes,
    read_checklist,
    role_of_box,
    tick_box,
)
from journal.progress.model import Files, Item, Progress, Role
from journal.text.lines import LineChange, Splice, line_splices, split_lines
from journal.text.outline.block import Block
from journal.text.outline.scan import read_outline
from journal.text.stated_status import says_it_is_over

_OPTIONAL = r"(?i)\W*(?:optional|future|nice.to.have)"
_PRIORITIES = ("critical", "high", "medium", "low")
# The tool goes by lines, so a task counts in a fence too. `- [1](a.md)` is a link.
_OPENSPEC_TASK = r"\s*+(?:[-*+]|\d{1,9}[.)])\s*+\[(?P<mark>\s++|\s*+[^\]\s]?\s*+(?!\][(\[]))\]"
_CREATES = r"(?i)\W*(?:create|新建|新增|创建)\W"
_COMMITS = r"""git commit [^\n"']{0,20}["'](?:\$\(cat <<\S+\s+)?([^\n"]{8,200}?)["']?\s*(?:\n|$)"""


def _spec_kit_items(root: Block) -> Iterator[Item]:
    """Read boxes such as `- [ ] T003 [P] [US1] Sum ingredients`, in the order of the file."""
    items = [item_of(box, role) for box in boxes_in(root) if (role := role_of_box(box))]
    is_numbered = 2 * sum(item.key[:1].isalpha() for item in items) > len(items)
    for item in items:
        if is_numbered and not item.key[:1].isalpha():
            yield item._replace(zone="unlisted")  # a criterion or a review
        else:
            yield item._replace(role="done") if "[DONE]" in item.text[:30] else item


def _priority(box: Block) -> int:
    titles = " ".join(block.text.lower() for block in box.ancestors() if block.kind == "section")
    return next((at for at, word in enumerate(_PRIORITIES) if f"{word} priority" in titles), 2)


def _fix_plan_items(root: Block) -> Iterator[Item]:
    """Read the boxes of Ralph's fix plan by priority. What is optional is no required work."""
    for box in sorted(boxes_in(root), key=_priority):
        is_optional = any(re.match(_OPTIONAL, b.text) for b in box.ancestors() if b.level > 1)
        if not is_optional and (role := role_of_box(box)):
            yield item_of(box, role)


def _kiro_items(root: Block) -> Iterator[Item]:
    """Read Kiro's boxes: `[-]` is in progress, `[~]` queued, and subtasks nest by number."""
    marks: dict[str, Role] = {"-": "doing", "~": "next"}
    items = [item_of(box, role) for box in boxes_in(root) if (role := role_of_box(box, marks))]
    titles = {item.key: item.text for item in items if item.key}
    waiting = {item.key.rpartition(".")[0] for item in items if item.role != "done"} - {""}
    divided = {item.key.rpartition(".")[0] for item in items} - {""}
    # A task stands for itself only once it has no open subtask, and then it is merely unticked.
    steps = [item for item in items if item.role == "done" or item.key not in waiting]
    for item in sorted(steps, key=lambda item: item.key in divided):
        yield item._replace(parent=titles.get(item.key.rpartition(".")[0], ""))


def _read_kiro(files: Files) -> Progress:
    """Read Kiro's tasks. An optional one, `[ ]*`, counts only once it is ticked."""
    required = re.sub(r"(?m)^(\s*[-*] \[[xX]\])\*", r"\1", files.text)
    return read_checklist(files._replace(text=required), _kiro_items)


def _tick_kiro(text: str, item: Item, is_done: bool) -> list[Splice]:
    """Tick a task's box. As in Kiro, the last required subtask closes its parent too."""
    parent = item.key.rpartition(".")[0]
    others = (each for each in _read_kiro(Files(item.file, text)).steps() if each.line != item.line)
    is_last = parent and not any(each.key.startswith(f"{parent}.") for each in others)
    boxes = (item_of(box, "next") for box in boxes_in(read_outline(text).root))
    follows = [box for box in boxes if is_last and box.key == parent]
    return [splice for each in (item, *follows[:1]) for splice in tick_box(text, each, is_done)]


def _read_openspec(files: Files) -> Progress:
    """Read `- [ ] 1.1 Add an interval` under any list marker. Every mark but `x` is open."""

    def items(root: Block) -> Iterator[Item]:
        blocks = {block.line: block for block in root.walk() if block.box is not None}
        others = {item.line: item._replace(zone="unlisted") for item in open_boxes(root)}
        for number, line in enumerate(split_lines(files.text), 1):
            if match := re.match(_OPENSPEC_TASK, line):
                box = blocks.get(number) or Block("item", number, line[match.end() :].strip())
                role: Role = "done" if match["mark"].strip() in ("x", "X") else "next"
                task = next(filter(is_task, box.ancestors()), None)
                if box.text:
                    yield item_of(box, role, task.text if task else "")
            elif number in others:
                yield others[number]

    return read_checklist(files, items)


def _tick_openspec(text: str, item: Item, is_done: bool) -> list[Splice]:
    line = split_lines(text)[item.line - 1]
    match = re.match(_OPENSPEC_TASK, line)
    if not match or match["mark"] in (" ", "x", "X"):
        return tick_box(text, item, is_done)
    new = line[: match.start("mark")] + ("x" if is_done else " ") + line[match.end("mark") :]
    return line_splices(text, [LineChange(item.line, item.line, [new])])


def _read_superpowers(files: Files) -> Progress:
    """Read `### Task 2: Storage`, with its steps as boxes. A ledger may say what is done."""
    ledger = "\n".join(map(files.read, files.beside))
    complete = tuple(f"Task {number}:" for number in re.findall(r"Task (\w+): complete", ledger))
    lines = split_lines(files.text)

    def with_signs(item: Item, task: Block) -> Item:
        """Add the files and the commit that a task plans, since its boxes are rarely ticked."""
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


SPEC_KIT = Reader(partial(read_checklist, items_in=_spec_kit_items))
FIX_PLAN = Reader(partial(read_checklist, items_in=_fix_plan_items))
KIRO = Reader(_read_kiro, _tick_kiro)
OPENSPEC = Reader(_read_openspec, _tick_openspec)
SUPERPOWERS = Reader(_read_superpowers)
