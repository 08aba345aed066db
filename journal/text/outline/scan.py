"""The outline of a Markdown or plain-text file: a tree of blocks, each with its span of lines.

It follows what people mean rather than CommonMark: a label owns the list below it, a line that
starts with an emoji is an item, and `[Session 5]` is a heading. Lines count from 1.
"""

from typing import NamedTuple

from journal.errors import FormatError, MergeMarkersError
from journal.text.fences import Fences, conflict_line, merge_marker, opening_fence
from journal.text.front_matter import find_front_matter
from journal.text.limits import MAX_NESTING
from journal.text.lines import split_lines
from journal.text.outline import syntax
from journal.text.outline.block import Block
from journal.text.outline.line import WRAPPED_WIDTH, Line, continues, read_line

_PASTED = tuple(f"```{name}{end}# " for name in ("markdown", "md") for end in ("\n", "\r\n", "\r"))


class Outline(NamedTuple):
    root: Block
    lines: list[str]  # as in the file, without their ends
    body_line: int  # the first line after the front matter
    conflict_line: int | None

    def refuse_conflict(self) -> None:
        if self.conflict_line:
            raise MergeMarkersError(self.conflict_line)


def read_outline(text: str) -> Outline:
    """Read the outline. Front matter and comments are left out, and fenced code has no text."""
    lines = scanned = split_lines(text)
    body_line = find_front_matter(text).body_line
    if text.startswith(_PASTED):
        scanned = _unfenced(lines)
        text = "\n".join(scanned)
    if conflict := conflict_line(text):
        scanned = ["" if merge_marker(line) else line for line in scanned]
    return Outline(_Scan(scanned).read(body_line - 1), lines, body_line, conflict)


def _unfenced(lines: list[str]) -> list[str]:
    """Blank the fence around a whole document that was pasted from a chat."""
    last = max(index for index, line in enumerate(lines) if line.startswith("```"))
    return ["" if index in (0, last) else line for index, line in enumerate(lines)]


class _Scan:
    """One pass over the lines, holding the blocks that are still open."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.open = [Block("document", 0)]
        self.running: Block | None = None  # whose text the next line may continue
        self.wrapped: list[str] = []
        self.after_gap = True  # the line above is blank, a rule or a heading
        self.fences = Fences(lines)
        self.has_open_comment = False

    def read(self, start: int) -> Block:
        last = start - 1  # the index of the last line that a block has taken
        for index, line in enumerate(map(read_line, self.lines)):
            if index <= last:
                continue
            if line is None:
                self._end_text()
                self.after_gap = True
            elif line.content[:2] in ("- ", "* ") and not line.breaks and "|" not in line.content:
                # Most lines are such bullets, and no neighbour makes them anything else.
                self._read_text(index + 1, line, "")
            else:
                last = self._read_block(index, line)
        self._end_text()
        while len(self.open) > 1:
            self._close()
        return self.open[0]

    def _read_block(self, index: int, line: Line) -> int:
        """Read the block that starts here, and return the index of the last line it took."""
        if line.breaks and (last := self._skip(index, line)) is not None:
            self._end_text()
            self.after_gap = True
            return last
        if not (content := line.content):
            return index
        below = self.lines[index + 1].strip() if index + 1 < len(self.lines) else ""
        if "|" in content and (last := self._read_table(index, line, below)) is not None:
            self.after_gap = False
            return last
        may_head = line.indent < 4 and not line.is_bullet
        if may_head and (section := self._heading(index + 1, line, below)):
            self._open_section(section)
            self.after_gap = True
            return section.text_end - 1
        running = self.running
        if running and continues(running, self.lines[running.text_end - 1], line, below):
            self.wrapped.append(content)
            running.text_end = running.end_line = index + 1
        else:
            below = below or "".join(self.lines[index + 2 : index + 3]).strip()
            self._read_text(index + 1, line, below)
        return index

    def _skip(self, index: int, line: Line) -> int | None:
        """Pass over code, a comment, a rule or a tag."""
        if line.breaks == "fence":
            last = self.fences.end(index, opening_fence(line.content))
            if last is not None:
                code = Block("code", index + 1)
                code.indent, code.text_end, code.end_line = line.indent, last + 1, last + 1
                self._place(code)
            return last
        if line.breaks == "rule":
            self._close_to_section()
        return self._comment_end(index) if line.breaks == "comment" else index

    def _comment_end(self, index: int) -> int:
        # A comment that never closes is a slip, and must not hide the rest of the file.
        if not self.has_open_comment:
            for last in range(index + 1, len(self.lines)):
                if "-->" in self.lines[last]:
                    return last
            self.has_open_comment = True
        return index

    def _read_table(self, index: int, line: Line, below: str) -> int | None:
        top, content = self.open[-1], line.content
        is_row = top.kind == "table" and (content[0] == "|" or not self.after_gap)
        if syntax.is_table_divider(below):
            block = Block("table", index + 1, content)
            block.indent, block.text_end, block.end_line = line.indent, index + 2, index + 2
            self._place(block)
        elif is_row:
            block = Block("row", index + 1, content)
            self._adopt(block)
            self._close()
        else:
            return None
        block.cells = syntax.split_cells(content)
        return block.text_end - 1

    def _heading(self, number: int, line: Line, below: str) -> Block | None:
        is_marked = line.heading and line.content[0] == "#"
        if below and not is_marked and self._is_underline(line.margin, line.content, below):
            section = Block("section", number, line.content, line.margin)
            section.level = 1 if below[0] in "=═" else 2
            section.text_end = section.end_line = number + 1
        elif line.heading:
            level, title, prefix = line.heading
            section = Block("section", number, title, prefix)
            section.level = level
        else:
            return None
        return section

    def _is_underline(self, margin: str, content: str, below: str) -> bool:
        if below[0] not in "=-═─━" or len(below) < 3 or below.strip(below[0]):
            return False
        if len(content) > 200 or (margin and self.running and self.running.marker):
            return False
        if len(below) == len(content):
            return True
        if len(below) > 3 or below[0] != "-":
            return self.after_gap
        # Three dashes below a sentence, a step or a field are a rule.
        is_sentence = ": " in content or content[-1] in ".。" or len(content) > WRAPPED_WIDTH
        return self.after_gap and not (margin or is_sentence or syntax.split_item(content)[2])

    def _read_text(self, number: int, line: Line, below: str) -> None:
        kind, label = line.kind, line.label
        may_title = kind == "paragraph" and not line.indent and self.after_gap
        if may_title and syntax.is_bare_title(line.content, below):
            kind, label = "label", line.content
        block = Block(kind, number, line.text, line.prefix)
        block.indent, block.marker, block.box = line.indent, line.marker, line.box
        block.label, block.value = label, line.value
        self._place(block)
        if line.value or not label or kind == "item":
            self.running = block
        self.after_gap = False

    def _end_text(self) -> None:
        if self.wrapped and self.running:
            rest = " " + " ".join(self.wrapped)
            self.running.text = (self.running.text + rest).lstrip()
            if self.running.label:
                self.running.value = (self.running.value + rest).lstrip()
            self.wrapped = []
        self.running = None

    def _open_section(self, section: Block) -> None:
        self._close_to_section()
        while self.open[-1].level >= section.level:
            self._close()
        self._adopt(section)

    def _place(self, block: Block) -> None:
        if self.running:
            self._end_text()
        while not self._holds(self.open[-1], block):
            self._close()
        self._adopt(block)

    def _holds(self, outer: Block, block: Block) -> bool:
        if outer.kind == "item":
            return block.indent > outer.indent + (1 if outer.marker else 0) or (
                # Bullets below an emoji line are its details, indented or not.
                not outer.marker and outer.box is None and bool(block.marker) and not self.after_gap
            )
        if outer.kind != "label":
            return outer.kind in ("section", "document")
        if block.indent != outer.indent:
            return block.indent > outer.indent
        if block.kind == "label":
            first = outer.children[0] if outer.children else block
            is_group = first.kind == "label" and not outer.value
            return is_group and _label_style(first) == _label_style(block) != _label_style(outer)
        if outer.value and not outer.children:
            return not self.after_gap or outer.value[-1] in ":："
        if block.kind == "paragraph" and outer.children:
            return not self.after_gap or outer.children[-1].kind == "paragraph"
        return True

    def _adopt(self, block: Block) -> None:
        if len(self.open) > MAX_NESTING:
            raise FormatError(f"is nested more than {MAX_NESTING} levels deep", block.line)
        block.parent = self.open[-1]
        block.parent.children.append(block)
        self.open.append(block)

    def _close_to_section(self) -> None:
        self._end_text()
        while self.open[-1].kind not in ("section", "document"):
            self._close()

    def _close(self) -> None:
        closed = self.open.pop()
        self.open[-1].end_line = closed.end_line


def _label_style(label: Block) -> tuple[bool, bool]:
    return label.text.startswith("**"), label.label.isupper()
