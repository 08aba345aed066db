"""Markdown as rows, a line at a time, so that size costs little."""

import re
from collections.abc import Iterable
from functools import lru_cache

from journal.text.lines import split_lines
from journal.text.outline.syntax import split_item, split_marker
from widgets.rows import Row, shortened, text_row
from widgets.tones import Span, Spans

_INLINE = re.compile(
    r"`([^`]{1,300})`|(?<!/)\*\*([^*]{1,300})\*\*|~~([^~]{1,300})~~"
    r"|\[([^\[\]]{1,300})\]\([^()\s]{1,500}\)"
    r"|(?<![\w*/])\*([^\s*][^*]{0,300}?)\*(?![\w*])"
    r"|(?<![^\s(])_([^\s_][^_]{0,300}?)_(?![^\s).,;:])"
)
_INLINE_TONES = ("code", "bold", "strike", "code", "italic", "italic")
_WIDEST_PREFIX = 32
_BOXES = {" ": ("☐ ", "accent"), "x": ("☑ ", "good"), "~": ("◐ ", "warn"), "/": ("◐ ", "warn")}
_CHANGE_SIGNS = {"+": ("+ ", "good"), "-": ("− ", "bad"), " ": ("  ", "")}


@lru_cache(maxsize=1024)
def inline(text: str, tones: str = "") -> Spans:
    """Draw a line's code, emphasis and links, without their marks."""
    spans: list[Span] = []
    at = 0
    for match in _INLINE.finditer(text := shortened(text)):
        group = match.lastindex or 1
        look = f"{tones} {_INLINE_TONES[group - 1]}"
        inner = ((match[1], look),) if group == 1 else inline(match[group], look)
        spans += [(text[at : match.start()], tones), *inner]
        at = match.end()
    return (*spans, (text[at:], tones))


def unstressed(text: str, tones: str = "") -> Spans:
    """Draw a line without the author's bold, which in a list would outshine the current step."""
    spans = inline(text, tones)
    return spans if "bold" in tones else tuple((t, look.replace("bold", "")) for t, look in spans)


def prose_row(line: str) -> Row:
    """Draw one line as a heading, a list item, a quotation or plain text."""
    marker, start = split_marker(line)
    if marker.startswith("#"):
        return Row(inline(line[start:], "heading" if len(marker) < 3 else "bold"))
    if marker and start < _WIDEST_PREFIX:
        margin = line.index(marker)
        _, box, start = split_item(line[margin:])
        bullet = (f"{marker} " if marker[0].isalnum() else "" if box else "• ", "dim")
        mark = _BOXES.get(box.lower(), (f"[{box}] ", "dim")) if box else ("", "")
        spans = inline(line[margin + start :], "dim" if box in ("x", "X") else "")
        return Row(spans, ((" " * margin, ""), bullet, mark))
    if line.startswith(">"):
        return Row(inline(line.lstrip("> "), "dim"), (("▎ ", "faint"),))
    text = line.lstrip(" ")
    return Row(inline(text), ((" " * min(len(line) - len(text), _WIDEST_PREFIX // 2), ""),))


def change_rows(diff: Iterable[str]) -> list[Row]:
    """Draw a diff of Markdown. Line numbers say little about prose, so a gap parts its hunks."""
    rows: list[Row] = []
    for line in diff:
        if not line[1:].strip() or line[1:].startswith("<!--"):
            continue
        if sign := _CHANGE_SIGNS.get(line[:1]):
            row = prose_row(line[1:])
            spans = row.spans if line[0] == "+" else tuple((text, "dim") for text, _ in row.spans)
            rows.append(Row(spans, (sign, *row.prefix)))
        elif rows:
            rows.append(text_row("⋯" if line.startswith("@@") else line, "faint"))
    return rows


def brief_rows(text: str) -> list[Row]:
    """Draw the brief, so that each fact's label stands out and its source recedes."""
    rows: list[Row] = []
    for line in split_lines(text):
        if label := re.match(r"([A-Z][a-z0-9 ,]+?)( \(.*?\))?(:(?: .*)?)$", line):
            rows.append(Row(((label[1], "heading"), (label[2] or "", "dim"), *inline(label[3]))))
        else:
            rows.append(prose_row(line))
    return rows
