"""The journal's own section of a progress file, between its two marks. It is read literally."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from journal.errors import FormatError
from journal.progress.model import Answer, Role
from journal.progress.read.lists import ListItem, role_of_mark
from journal.text.fences import prose_lines
from journal.text.lines import split_lines
from journal.text.marked_block import MARKDOWN
from journal.text.outline.block import Block
from journal.text.outline.scan import read_outline

TITLE = "## Next session"
DATED = "Clocked out on "
BLOCKED = "**Blocked**"
_IS_DATED = re.compile(DATED + r"\d{4}-\d\d-\d\d")
THIS_FILE = "this file"
_ANSWERS = re.compile(r"<!-- said in (.+?)(?: #([0-9a-f]{4}))? -->")
_DAY_END = len(DATED + "2026-01-01")


class Passage(NamedTuple):
    """An item with all that is nested in it, or else lines that are only kept."""

    lines: list[str]
    line: int = 0  # in the file; 0 for one that is new
    block: Block | None = None  # of an item that was read
    is_item: bool = True


class Section(NamedTuple):
    """Several sections in one file are read as one."""

    spans: list[tuple[int, int]]  # the lines of each pair of marks
    steps: list[Passage]
    blockers: list[Passage]
    title: str = TITLE
    dated: str = ""  # the line of the last clock-out


def find_marks(text: str) -> list[tuple[int, int]]:
    """Find the lines of each pair of marks. Marks in a fence are text."""
    if "session-journal:" not in text:
        return []
    marks = [(at + 1, line.strip()) for at, line in prose_lines(text) if line.strip() in MARKDOWN]
    for turn, (line, mark) in enumerate(marks):
        if mark != MARKDOWN[turn % 2]:
            raise _damaged(marks[turn - 1][0] if turn % 2 else line)
    if len(marks) % 2:
        raise _damaged(marks[-1][0])
    return [(start, end) for (start, _), (end, _) in zip(marks[::2], marks[1::2], strict=True)]


def _damaged(line: int) -> FormatError:
    advice = (
        f"It runs from {MARKDOWN.start} to {MARKDOWN.end}. Restore the one, or remove the other."
    )
    return FormatError("has only one mark of the journal's section", line, advice)


def without_section(text: str, section: Section) -> str:
    """Return the owner's text, with blank lines in the section's place so that no line moves."""
    if not section.spans:
        return text
    lines = split_lines(text)
    for start, end in section.spans:
        lines[start - 1 : end] = [""] * (end - start + 1)
    return "\n".join(lines) + "\n"


def read_section(text: str) -> Section:
    section = Section(find_marks(text), [], [])
    lines = split_lines(text) if section.spans else []
    for start, end in section.spans:
        passages = section.steps
        known = {tuple(each.lines) for each in (*section.steps, *section.blockers)}
        for passage in _passages(lines, start, end):
            first = passage.lines[0].strip()
            if passage.is_item:
                if tuple(passage.lines) not in known:
                    passages.append(passage)
            elif first.startswith("#") and not "".join(lines[start : passage.line - 1]).strip():
                section = section._replace(title=passage.lines[0])
            elif _IS_DATED.match(first):
                if first[:_DAY_END] >= section.dated[:_DAY_END]:
                    section = section._replace(dated=first)
            elif first == BLOCKED:
                passages = section.blockers
            else:
                passages.append(passage)
    return section


def _passages(lines: list[str], start: int, end: int) -> Iterator[Passage]:
    """Divide what stands between two marks into its items, and its other lines one by one."""
    body = read_outline("\n" * start + "\n".join(lines[start : end - 1])).root
    spans = {block.line: block for block in body.walk() if _is_item(block) or block.kind == "code"}
    line = start + 1
    while line < end:
        block = spans.get(line)
        last = block.end_line if block else line
        if block or lines[line - 1].strip():
            is_item = block is not None and block.kind == "item"
            yield Passage(lines[line - 1 : last], line, block if is_item else None, is_item)
        line = last + 1


def _is_item(block: Block) -> bool:
    """Tell a step or a blocker from a bullet below a title that someone added."""
    if block.kind != "item" or not block.text or not block.parent:
        return False
    owner = block.parent
    is_ours = owner.text == BLOCKED or owner.text.startswith(DATED)
    is_titled = owner.kind == "label" or any(each.level > 1 for each in owner.ancestors())
    return block.box is not None or (bool(block.marker) and (is_ours or not is_titled))


def section_items(section: Section) -> list[ListItem]:
    """List the section's items, and the boxes nested in them. Only a box gives a status."""
    items = []
    lists: dict[Role, list[Passage]] = {"next": section.steps, "blockers": section.blockers}
    for usual, passages in lists.items():
        for top in (passage.block for passage in passages if passage.block):
            for block in (top, *(each for each in top.walk() if each.box is not None)):
                marked = role_of_mark(block) if block.box not in (None, " ") else None
                items.append(ListItem(block.text, marked or usual, block))
    return items


def answer_in(passage: Passage) -> Answer | None:
    """Tell which step a ticked line answers, if it says that it does."""
    mark = _ANSWERS.search("".join(passage.lines))
    if not (mark and passage.block and role_of_mark(passage.block) == "done"):
        return None
    return Answer(passage.block.text, "" if mark[1] == THIS_FILE else mark[1], mark[2] or "")


def answers_in(section: Section) -> tuple[Answer, ...]:
    return tuple(filter(None, map(answer_in, section.steps)))
