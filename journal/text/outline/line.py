"""What one line says by itself, and whether it only goes on with the line above.

Markdown joins every line to the paragraph or item above it. People who write `Why: it is faster`
or a bare title there mean a new block, so the two lines' shapes decide.
"""

import re
from functools import lru_cache
from typing import Literal
from unicodedata import normalize

from journal.text.fences import opening_fence
from journal.text.lines import unescape_text
from journal.text.outline import syntax
from journal.text.outline.block import Block
from journal.text.plain import strip_ansi

BANNER_LEVEL = 1.5  # `=== x ===`, `[Session 5]` and timestamps: below a title, above `##`
_MINOR_BANNER_LEVEL = 2.5  # `--- x ---`
_LONGEST_NORMALIZED = 20_000  # normalizing a run of combining marks takes quadratic time
_TAGS = ("<details", "</details", "<br", "<div", "</div")

Break = Literal["", "fence", "comment", "rule", "tag"]
WRAPPED_WIDTH = 60  # Nobody wraps text narrower than this,
_WIDEST_WRAP = 120  # or wider than this.
_RAGGED = 12  # how much shorter than its neighbour a line that was wrapped by hand may be
_SENTENCE_ENDS = (".", "!", "?", ":", "。", "！", "？", "：")
_CLOSERS = " \t*_)\"'”"  # may follow a sentence's end
_JOINING_SIGN = re.compile("[+–—·\u2190-\u22ff]")  # also arrows and the signs of mathematics
# A field's name opens with a letter, and holds no code, punctuation or lone closing bracket.
_PROSE_BEFORE_COLON = re.compile(r"^[\"“(*\d]|[.,;] |`|^[^(]*\)")


class Line:
    """A line that is not blank. Its fields are those of the block that it would open."""

    __slots__ = (
        "box", "breaks", "content", "heading", "indent", "is_bullet", "kind", "label", "margin",
        "marker", "prefix", "text", "value",
    )  # fmt: skip

    def __init__(self, margin: str, content: str) -> None:
        self.margin = margin
        self.indent = len(margin.expandtabs(4)) if margin else 0
        self.breaks: Break = "" if content[0].isalpha() else _break_in(content)
        self.content = content = syntax.without_comments(content)
        self.is_bullet = content[:2] in ("- ", "* ", "+ ")
        self.heading = None if self.is_bullet or not content else _heading_in(margin, content)
        self.marker, self.box, start = syntax.split_item(content)
        self.prefix = margin + content[:start]
        text = content[start:]
        self.label, value_start = syntax.split_label(text)
        self.text = unescape_text(text)
        self.value = unescape_text(text[value_start:]) if self.label else ""
        self.kind: Literal["item", "label", "paragraph"] = "label" if self.label else "paragraph"
        if start or (text and syntax.is_symbol(text[0]) and (self.value or not self.label)):
            self.kind = "item"


@lru_cache(maxsize=8192)  # Most lines are the same from one save, or one edit, to the next.
def read_line(line: str) -> Line | None:
    """Read one line, or give None if it is blank."""
    if not line.isascii() and len(line) < _LONGEST_NORMALIZED:
        line = normalize("NFC", line)
    line = uncoloured(line)
    content = line.lstrip(" \t\u00a0\u3000")
    if content[:1] == ">":
        content = content.lstrip("> \t")
    margin = line[: len(line) - len(content)]
    return Line(margin, content) if (content := content.rstrip().replace("\u00a0", " ")) else None


def uncoloured(line: str) -> str:
    """Strip the colour codes from a line that was pasted from a terminal."""
    return strip_ansi(line) if line.startswith("\x1b[") else line


def _break_in(content: str) -> Break:
    if opening_fence(content):
        return "fence"
    if content.startswith("<!--") and "-->" not in content:
        return "comment"
    if syntax.is_rule(content):
        return "rule"
    return "tag" if content.startswith(_TAGS) else ""


def _heading_in(margin: str, content: str) -> tuple[float, str, str] | None:
    """Give a heading's level, its title and what stands before that."""
    if content[0] == "#" and (heading := syntax.split_heading(content)):
        level, title = heading
        return level, title, margin + content[: content.find(title)]
    if not margin and (banner := syntax.banner_title(content)):
        banner_level = _MINOR_BANNER_LEVEL if content[0] in "-─" else BANNER_LEVEL
        return banner_level, banner, content[: content.find(banner)]
    return None


def continues(running: Block, above: str, line: Line, below: str) -> bool:
    """Tell whether `line` goes on with the text of `running`, whose last line is `above`.

    `below` is the next line, stripped.
    """
    if line.breaks:  # a fence that never closes
        return False
    if line.kind == "item":
        return _only_looks_like_an_item(running, above, line, below)
    if line.content[0] == "[" and not line.indent and syntax.is_stamped(line.content):
        return False
    if running.marker and syntax.is_unfinished(above) and (line.value or not line.label):
        return True
    if line.label:
        return _only_looks_like_a_label(running, above, line)
    if line.indent > running.indent or line.content[0].islower():
        return True
    if running.kind == "item":
        return bool(running.marker) and _is_lazy(running, above, line, below)
    is_full = len(above) >= WRAPPED_WIDTH
    return is_full and line.indent == running.indent and not _opens_with_year(line)


def _only_looks_like_an_item(running: Block, above: str, line: Line, below: str) -> bool:
    """Tell whether the wrap fell just before a dash, a plus, an arrow or a number."""
    sign = line.content[0]
    if line.box is not None or line.label or below.startswith(sign):
        return False
    is_in_item = bool(running.marker) and line.indent > running.indent + 1
    is_in_paragraph = running.kind == "paragraph" and line.indent == running.indent
    if not (is_in_item or is_in_paragraph) or sign == running.marker:
        return False
    if (number := line.marker.strip("().")).isdecimal():
        ends_sentence = not line.text and _is_cut(above, line)
        return ends_sentence or (int(number) > 1 and syntax.is_unfinished(above))
    return _JOINING_SIGN.match(sign) is not None and _is_cut(above, line)


def _only_looks_like_a_label(running: Block, above: str, line: Line) -> bool:
    """Tell whether the words before the colon, or in bold, are part of a sentence."""
    content, label = line.content, line.label
    is_long = label.count(" ") > 3 and content[0] != "*"
    if is_long or content[0].islower():
        return len(above) >= WRAPPED_WIDTH or (is_long and content[0].islower())
    if not running.marker or line.indent <= running.indent or syntax.is_stamped(content):
        return False
    if content.startswith("**"):
        is_prose = not line.value and not content.rstrip("*").endswith((":", "："))
    else:
        is_prose = _PROSE_BEFORE_COLON.search(label) is not None
    is_in_brackets = above.count("(") > above.count(")")
    return (is_prose or is_in_brackets) and _is_cut(above, line)


def _is_lazy(item: Block, above: str, line: Line, below: str) -> bool:
    """Tell whether a line that is not indented, and starts as a title could, is an item's own."""
    content = line.content
    if _opens_with_year(line):
        return content[4:5] == " " and _is_cut(above, line)
    if content[-1] in ".。":  # A title would not end like a sentence.
        is_inside_list = below.startswith(f"{item.marker} ") and _is_full(above, line)
        return is_inside_list or above.rstrip()[-1] not in ".。:："
    is_bold_title = content.startswith("**") and bool(syntax.split_item(below)[0])
    return _is_cut(above, line) and not (is_bold_title or syntax.is_bare_title(content, below))


def _is_cut(above: str, line: Line) -> bool:
    """Tell whether the line above ran out of room in the middle of a sentence."""
    return _is_full(above, line) and not above.rstrip(_CLOSERS).endswith(_SENTENCE_ENDS)


def _is_full(above: str, line: Line) -> bool:
    """Tell whether the line above had no room for the next word, at a width that both keep."""
    with_next_word = len(above) + 1 + len(line.content.partition(" ")[0])
    fills_width = with_next_word + _RAGGED >= line.indent + len(line.content)
    return fills_width and WRAPPED_WIDTH <= len(above) <= _WIDEST_WRAP


def _opens_with_year(line: Line) -> bool:
    return line.content.lstrip("[")[:4].isdigit()
