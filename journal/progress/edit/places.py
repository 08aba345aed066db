"""The places that the journal writes to: a list of the owner's, and its own section."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise, takewhile

from journal.progress.model import Answer, Role
from journal.progress.read.digest import read_progress
from journal.progress.read.document import ProgressDocument
from journal.progress.read.lists import AS_TYPED, role_of_mark, sign_of
from journal.progress.read.plain_lists import WritableList, number_of
from journal.progress.read.section import BLOCKED, THIS_FILE, Passage, Section, answer_in
from journal.text.diffs import differences
from journal.text.fences import prose_lines
from journal.text.lines import (
    LineChange,
    Splice,
    escape_text,
    insert_after,
    line_splices,
    split_lines,
)
from journal.text.marked_block import MARKDOWN
from journal.text.outline.block import Block
from journal.text.plain import nfc

_FIRST_BULLETS: dict[Role, str] = {"done": "- [x] ", "doing": "- [ ] ", "next": "1. "}
_TITLES: dict[Role, str] = {
    "state": "Current state",
    "done": "Completed",
    "doing": "In progress",
    "blockers": "Known issues",
    "next": "Next steps",
}
_BULLETS: dict[Role, str] = {
    "next": "- [ ] ",
    "doing": "- [~] ",
    "done": "- [x] ",
    "blockers": "- ",
}


class Draft:
    """Changes to a text, addressed by the lines that it had when it was read.

    No change moves the address of another, so a whole write needs only one reading.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = split_lines(text)
        self._replaced: dict[int, Sequence[str]] = {}  # what now stands in the place of a line
        self._inserted: list[LineChange] = []
        self.ticked: set[Block] = set()  # the items whose marks this draft has changed to done

    def current(self, line: int, end_line: int) -> list[str]:
        """Give what stands in the place of these lines now."""
        numbered = enumerate(self.lines[line - 1 : end_line], line)
        return [new for number, old in numbered for new in self._replaced.get(number, [old])]

    def is_blank(self, line: int) -> bool:
        return 0 < line <= len(self.lines) and not self.lines[line - 1].strip()

    def insert_after(self, line: int, lines: Sequence[str]) -> None:
        self._inserted.append(insert_after(line, lines))

    def replace(self, line: int, end_line: int, lines: Sequence[str]) -> None:
        """Put `lines` in the place of a span. Those that are the same are not touched."""
        self._replaced.update({at: [self.lines[at - 1]] for at in range(line, end_line + 1)})
        for old, new in differences(self.lines[line - 1 : end_line], lines):
            written = [lines[at] for at in new]
            for turn, at in enumerate(old):
                self._replaced[line + at] = written[turn : None if at == old[-1] else turn + 1]
            if not old:
                self.insert_after(line + old.start - 1, written)

    def delete(self, line: int, end_line: int) -> None:
        """Remove a span without leaving two blank lines where there was one."""
        is_last = end_line == len(self.lines)
        if self.is_blank(line - 1) and (is_last or self.is_blank(end_line + 1)):
            line -= 1
        self._replaced.update(dict.fromkeys(range(line, end_line + 1), ()))

    def splices(self) -> list[Splice]:
        replaced = [
            LineChange(line, line, new)
            for line, new in self._replaced.items()
            if list(new) != [self.lines[line - 1]]
        ]
        return line_splices(self.text, [*replaced, *self._inserted])


def as_typed(words: str, role: Role, bullet: str = "- ") -> str:
    """Write an item's words so that they read back as typed, and not as a status or a label."""
    text = escape_text(words)
    read = read_progress(f"## {_TITLES[role]}\n{bullet.lstrip()}{text}\n").items(role)
    return text if [item.text for item in read] == [nfc(words)] else f"{text} {AS_TYPED}"


class ListPlace:
    """One of the owner's lists while it is being edited.

    Each entry is an item that was read, or the lines of a new one.
    """

    def __init__(self, draft: Draft, as_read: WritableList, role: Role) -> None:
        self._as_read = as_read
        self.is_plain = as_read.is_plain
        self._draft = draft
        self._role = role
        self._entries: list[Block | list[str]] = list(as_read.items)

    def holds(self, block: Block) -> bool:
        return block in self._entries

    def add(self, words: str, *, first: bool = False, details: Sequence[str] = ()) -> None:
        bullet, sign = self._bullet()
        indent = " " * len(bullet.partition("[")[0].expandtabs(4))
        below = [line and indent + line for line in details]
        self._put([bullet + sign + as_typed(words, self._role, bullet), *below], first=first)

    def take(self, block: Block) -> None:
        self._entries.remove(block)

    def move_to_top(self, block: Block) -> None:
        self.take(block)
        self._put(block, first=True)

    def _put(self, entry: Block | list[str], *, first: bool) -> None:
        """Insert an entry. A first one goes below those that are ticked."""
        above = list(takewhile(self._is_ticked, self._entries)) if first else self._entries
        self._entries.insert(len(above), entry)

    def _is_ticked(self, entry: Block | list[str]) -> bool:
        if isinstance(entry, list):
            return False
        return entry in self._draft.ticked or role_of_mark(entry) == "done"

    def _bullet(self) -> tuple[str, str]:
        """Give the bullet, with any box, and the sign that the list's own items have."""
        if not self._as_read.items:
            return _FIRST_BULLETS.get(self._role, "- "), ""
        is_done = self._role == "done"
        alike = [item for item in self._as_read.items if (role_of_mark(item) == "done") == is_done]
        example = (alike or self._as_read.items)[-1]
        bullet = example.prefix.partition("[")[0]
        bullet += "" if bullet[-1].isspace() or not bullet.isascii() else " "
        if example.box is not None:
            return bullet + ("[x] " if is_done else "[ ] "), ""
        if role_of_mark(example) == self._role:
            return bullet, sign_of(example, example.text).rstrip() + " "
        return bullet, ""

    def write(self) -> None:
        """Put the list into the draft, if it has changed."""
        title, items, placeholder, _ = self._as_read
        if self._entries == items:
            return
        lines = self._lines()
        if items and lines:
            self._draft.replace(items[0].line, items[-1].end_line, lines)
        elif items:
            self._draft.delete(items[0].line, items[-1].end_line)
        elif placeholder:
            self._draft.replace(placeholder.line, placeholder.end_line, lines)
        else:
            self._draft.insert_after(title.text_end, ["", *lines] if _is_spaced(title) else lines)

    def _lines(self) -> list[str]:
        """Write the entries with the list's own gaps, numbered in turn unless all are `1.`."""
        items = self._as_read.items
        gaps = {
            (above, below): self._draft.lines[above.end_line : below.line - 1]
            for above, below in pairwise(items)
        }
        usual_gap = [""] if gaps and all(gaps.values()) else []
        counts = len(items) < 2 or number_of(items[0]) != number_of(items[1])
        lines: list[str] = []
        for at, entry in enumerate(self._entries):
            above = self._entries[at - 1] if at else None
            if isinstance(above, Block) and isinstance(entry, Block):
                lines += gaps.get((above, entry), usual_gap)
            elif above:
                lines += usual_gap
            if isinstance(entry, Block):
                entry = self._draft.current(entry.line, entry.end_line)
            lines += [with_number(entry[0], at + 1), *entry[1:]] if counts else entry
        return lines


def with_number(line: str, number: int) -> str:
    """Renumber a line that opens a numbered item. Any other stays as it is."""
    return re.sub(r"^([\s>]*\(?)\d+(?=[.)、）．])", rf"\g<1>{number}", line, count=1)


def _is_spaced(title: Block) -> bool:
    """Tell whether the sections beside this one leave a blank line below their headings."""
    peers = (title.parent or title).children
    filled = [section for section in peers if section.level and section.children]
    gaps = [section.children[0].line > section.text_end + 1 for section in filled]
    return 2 * sum(gaps) > len(gaps)


class SectionPlace:
    """The journal's section while it is being edited."""

    def __init__(self, draft: Draft, document: ProgressDocument) -> None:
        self._draft = draft
        self._document = document
        self._as_read = document.section
        self.dated = self._as_read.dated
        self._steps, self._blockers = list(self._as_read.steps), list(self._as_read.blockers)

    def add(self, role: Role, words: str, *, first: bool = False) -> None:
        passages = self._blockers if role == "blockers" else self._steps
        self._put(passages, Passage([_BULLETS[role] + escape_text(words)]), first=first)

    def add_answer(self, answer: Answer) -> None:
        place = f"{answer.file or THIS_FILE} #{answer.anchor}".removesuffix(" #")
        line = f"{_BULLETS['done']}{escape_text(answer.words)} <!-- said in {place} -->"
        self._steps.append(Passage([line]))

    def _put(self, passages: list[Passage], new: Passage, *, first: bool) -> None:
        items = [at for at, old in enumerate(passages) if old.is_item and not answer_in(old)]
        passages.insert(0 if not items else items[0] if first else items[-1] + 1, new)

    def holds(self, block: Block) -> bool:
        return any(passage.block is block for passage in (*self._steps, *self._blockers))

    def take(self, block: Block) -> None:
        for passages in (self._steps, self._blockers):
            passages[:] = [passage for passage in passages if passage.block is not block]

    def move_to_top(self, block: Block) -> None:
        for passages in (self._steps, self._blockers):
            for moved in [passage for passage in passages if passage.block is block]:
                passages.remove(moved)
                self._put(passages, moved, first=True)

    def answers(self, block: Block) -> bool:
        """Tell whether this is the ticked line for a step that has no mark of its own."""
        return any(step.block is block and answer_in(step) for step in self._steps)

    def drop_ticked(self, standing: Collection[Answer]) -> list[str]:
        """Remove what is ticked, and return its words. What someone wrote below it keeps it."""
        dropped = []
        for passage in (*self._steps, *self._blockers):
            block, answer = passage.block, answer_in(passage)
            if not block or answer in standing:
                continue
            parts = (block, *block.walk())
            if all(part in self._draft.ticked or _has_ticked_box(part) for part in parts):
                self.take(block)
                dropped += [] if answer else [block.text]
        return dropped

    def write(self) -> None:
        """Put the section into the draft. Several are joined, and one that is empty goes."""
        section = self._as_read._replace(
            dated=self.dated,
            steps=list(map(self._as_it_stands, self._steps)),
            blockers=list(map(self._as_it_stands, self._blockers)),
        )
        if section == self._as_read and len(section.spans) < 2:
            return
        lines, gone = section_lines(section), section.spans
        if lines and section.spans:
            self._draft.replace(*section.spans[0], lines)
            gone = section.spans[1:]
        elif lines:
            self._insert(lines)
        for start, end in gone:
            if self._draft.is_blank(end + 1):
                self._draft.replace(start, end + 1, [])
            else:
                self._draft.delete(start, end)

    def _as_it_stands(self, passage: Passage) -> Passage:
        if not passage.block:
            return passage
        return passage._replace(lines=self._draft.current(passage.line, passage.block.end_line))

    def _insert(self, lines: list[str]) -> None:
        if line := _first_heading(self._document, self._draft):
            self._draft.insert_after(line - 1, [*lines, ""])
        else:
            end = len(self._draft.lines)
            self._draft.insert_after(end, ["", *lines] if end else lines)


def _has_ticked_box(block: Block) -> bool:
    return block.box is not None and role_of_mark(block) == "done"


def _first_heading(document: ProgressDocument, draft: Draft) -> int:
    """Find the line above which a new section goes: that of the first second-level heading."""
    root = document.outline.root
    folded = document.standing.folded_lines
    headings = (block for block in root.walk() if block.level == 2 and ">" not in block.prefix)
    heading = next((block for block in headings if block.line not in folded), None)
    # In a file that was pasted whole inside a fence, the marks would be text.
    if heading is None or all(at != heading.line - 1 for at, _ in prose_lines(draft.text)):
        return 0
    # Below a later top-level heading it would pass for a part of that chapter.
    title = next((block for block in root.children if block.level == 1), None)
    chapters = (block for block in heading.ancestors() if block.level and block is not title)
    line = next((block for block in chapters if draft.is_blank(block.line - 1)), heading).line
    # An anchor, or another tool's opening mark, stays with its heading.
    while line > document.outline.body_line and _is_markup(draft.lines[line - 2]):
        line -= 1
    return line


def _is_markup(line: str) -> bool:
    return line.startswith(("<!--", "<a ")) and line.rstrip().endswith(("-->", "</a>", "/>"))


def section_lines(section: Section) -> list[str]:
    """Write the section with its marks. One that holds nothing has no lines."""
    if not section.steps and not section.blockers:
        return []
    has_blocker = any(passage.is_item for passage in section.blockers)
    paragraphs = [
        [section.title],
        [section.dated] if section.dated else [],
        _spaced(section.steps),
        [BLOCKED] if has_blocker else [],
        _spaced(section.blockers),
    ]
    body = [line for paragraph in paragraphs if paragraph for line in ("", *paragraph)]
    return [MARKDOWN.start, *body[1:], MARKDOWN.end]


def _spaced(passages: list[Passage]) -> list[str]:
    """Join items without a gap, and keep other lines together or apart as they were."""
    lines: list[str] = []
    for above, passage in zip([None, *passages], passages, strict=False):
        if above and not (above.is_item and passage.is_item):
            was_adjacent = above.line + len(above.lines) == passage.line
            if not was_adjacent or above.is_item or passage.is_item:
                lines.append("")
        lines += passage.lines
    return lines
