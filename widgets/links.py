"""Rows that lead somewhere, and the parts that every record's detail shares."""

from collections.abc import Iterable

from journal.history.model import Link
from journal.text.fences import fenced_code
from journal.text.lines import split_keeping_ends, split_lines
from widgets.rows import Row
from widgets.text_rows import diff_rows, inline, markdown_rows
from widgets.tones import Spans


def link_row(spans: Spans, link: Link, prefix: Spans = ()) -> Row:
    return Row((*spans, (" ›", "accent")), prefix, key=link, target=link)


def caption_row(text: str) -> Row:
    """It takes the cursor, so that a detail is read from its top and not from its first link."""
    return Row(inline(text, "bold"), key="title")


def fact_rows(facts: Iterable[tuple[str, str]]) -> list[Row]:
    return [Row(((value, ""),), ((f"{label:<10}", "dim"),)) for label, value in facts if value]


def bullet_rows(texts: Iterable[str], mark: str = "·", tones: str = "dim") -> list[Row]:
    return [Row(inline(text), ((f"{mark} ", tones),)) for text in texts]


def caution_rows(texts: Iterable[str]) -> list[Row]:
    return [Row(((text, "warn"),), (("⚠ ", "warn"),)) for text in texts]


def change_rows(diff: str) -> list[Row]:
    """Line numbers say little about prose, so a gap is all that marks the next hunk."""
    lines = ["⋯" if line.startswith("@@") else line for line in split_lines(diff)]
    return diff_rows(lines[1:] if lines[:1] == ["⋯"] else lines)


def record_rows(text: str) -> list[Row]:
    """Markdown, with its fenced diffs in colour."""
    lines = split_keeping_ends(text)
    rows: list[Row] = []
    start = 0
    for first, last, language in fenced_code(split_lines(text)):
        if language == "diff":
            rows += markdown_rows("".join(lines[start:first]))
            rows += change_rows("".join(lines[first + 1 : last]))
            start = last + 1
    return rows + markdown_rows("".join(lines[start:]))
