"""One node of an outline."""

from collections.abc import Iterator
from typing import Literal

Kind = Literal["document", "section", "label", "item", "table", "row", "paragraph", "code"]


class Block:
    """A section, label, item, table, row, paragraph or fenced code. Its strings are NFC."""

    __slots__ = (
        "box", "cells", "children", "end_line", "indent", "kind", "label", "level", "line",
        "marker", "parent", "prefix", "text", "text_end", "value",
    )  # fmt: skip

    def __init__(self, kind: Kind, line: int, text: str = "", prefix: str = "") -> None:
        self.kind = kind
        self.line = line
        self.text_end = line  # the last line of its own text, or a heading's underline
        self.end_line = line  # the last line of all that it holds, never a blank line or a rule
        self.text = text  # on one line, with its label but without `prefix`
        self.prefix = prefix  # what stands before the text: indent, bullet, checkbox or `## `
        self.label = ""  # of a label, or of an item such as `- Why: it is faster`
        self.value = ""  # the text after the label
        self.level: float = 0  # of a section
        self.indent = 0
        self.marker = ""  # of an item: `-`, `3.` or nothing
        self.box: str | None = None  # the character in its checkbox
        self.cells: tuple[str, ...] = ()  # of a row, or of a table's header
        self.children: list[Block] = []
        self.parent: Block | None = None

    def walk(self) -> Iterator["Block"]:
        """Yield every block within this one, in the order of the file."""
        waiting = self.children[::-1]
        while waiting:
            block = waiting.pop()
            yield block
            if block.children:
                waiting += block.children[::-1]

    def peers(self) -> list["Block"]:
        """List the blocks that have the same parent, with this one."""
        return self.parent.children if self.parent else [self]

    def ancestors(self) -> Iterator["Block"]:
        """Yield the blocks around this one, the nearest first."""
        block = self.parent
        while block:
            yield block
            block = block.parent
