"""Markdown, diffs and plain output as rows, a line at a time, so that size costs little."""

import re
from collections.abc import Iterable
from functools import lru_cache

from journal.text.fences import fenced_code
from journal.text.lines import split_lines
from journal.text.outline.syntax import split_item, split_marker
from widgets.rows import Row
from widgets.tones import Span, Spans

_INLINE = re.compile(
    r"`([^`]{1,300})`|(?<!/)\*\*([^*]{1,300})\*\*|~~([^~]{1,300})~~"
    r"|\[([^\[\]]{1,300})\]\([^()\s]{1,500}\)"
    r"|(?<![\w*/])\*([^\s*][^*]{0,300}?)\*(?![\w*])"
)
_INLINE_TONES = ("code", "bold", "strike", "code", "italic")
_DIFF_TONES = (("+++", "heading"), ("---", "heading"), ("+", "good"), ("-", "bad"), ("@@", "faint"))
_LONGEST_ROW = 4000
_WIDEST_PREFIX = 32
_BOXES = {" ": ("☐ ", "accent"), "x": ("☑ ", "good"), "~": ("◐ ", "warn"), "/": ("◐ ", "warn")}


def shortened(line: str) -> str:
    left_out = len(line) - _LONGEST_ROW
    return f"{line[:_LONGEST_ROW]}… ({left_out:,} more characters)" if left_out > 0 else line


@lru_cache(maxsize=1024)
def inline(text: str, tones: str = "") -> Spans:
    """Code, bold and links, without their marks."""
    spans: list[Span] = []
    at = 0
    for found in _INLINE.finditer(text := shortened(text)):
        group = found.lastindex or 1
        look = f"{tones} {_INLINE_TONES[group - 1]}"
        inner = ((found[1], look),) if group == 1 else inline(found[group], look)
        spans += [(text[at : found.start()], tones), *inner]
        at = found.end()
    return (*spans, (text[at:], tones))


def unstressed(text: str, tones: str = "") -> Spans:
    """As `inline`, less the author's bold, which in a list would outshine the current step."""
    return tuple(
        (words, look if "bold" in tones else look.replace("bold", ""))
        for words, look in inline(text, tones)
    )


def markdown_rows(text: str) -> list[Row]:
    """For reading: one row a line."""
    lines = split_lines(text)
    rows: list[Row] = []
    for first, last, _ in fenced_code(lines):
        rows += map(prose_row, lines[len(rows) : first])
        rows += [Row(), *map(_code_row, lines[first + 1 : last]), Row()]
    return [*rows, *map(prose_row, lines[len(rows) :])]


def _code_row(line: str) -> Row:
    return Row(((line[:_LONGEST_ROW], "code"),), (("  ", ""),))


def prose_row(line: str) -> Row:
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


def brief_rows(text: str) -> list[Row]:
    """Each fact's label stands out, and its source recedes."""
    rows: list[Row] = []
    for line in split_lines(text):
        row = prose_row(line)
        if label := re.match(r"([A-Z][a-z0-9 ,]+?)( \(.*?\))?(:(?: .*)?)$", line):
            row = Row(((label[1], "heading"), (label[2] or "", "dim"), *inline(label[3])))
        rows.append(row)
    return rows


def diff_rows(lines: Iterable[str]) -> list[Row]:
    rows = []
    for line in lines:
        tones = next((tones for start, tones in _DIFF_TONES if line.startswith(start)), "dim")
        is_content = tones in ("good", "bad", "dim") and line[:1] in "+- "
        mark, text = (line[:1], line[1:]) if is_content else ("", line)
        rows.append(Row(((text[:_LONGEST_ROW], tones),), ((mark and f"{mark} ", tones),)))
    return rows


def output_rows(lines: Iterable[str], tones: str = "") -> list[Row]:
    return [Row(((line[:_LONGEST_ROW], tones),)) for line in lines]
