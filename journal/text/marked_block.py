"""A few lines between two marks in somebody else's file, which can be taken out without a trace."""

from typing import NamedTuple

from journal.errors import FormatError
from journal.text.lines import newline_of


class Marks(NamedTuple):
    start: str
    end: str


MARKDOWN = Marks("<!-- session-journal:start -->", "<!-- session-journal:end -->")
TOML = Marks("# session-journal:start", "# session-journal:end")


def _find_block(text: str, marks: Marks) -> tuple[int, int] | None:
    # A mark counts only at the start of a line, so that prose may name it.
    start, end = (("\n" + text).find("\n" + mark) for mark in marks)
    if start < 0 and end < 0:
        return None
    if not 0 <= start < end:
        line = text.count("\n", 0, max(start, end)) + 1
        advice = f"The block runs from {marks.start} to {marks.end}. Restore or remove it."
        raise FormatError("has only one end of the journal's marked block", line, advice)
    return start, end + len(marks.end)


def with_block(text: str, marks: Marks, body: str) -> str:
    """Write the block in the place of the old one, or else at the end."""
    newline = newline_of(text)
    block = newline.join([marks.start, *body.splitlines(), marks.end])
    if span := _find_block(text, marks):
        return text[: span[0]] + block + text[span[1] :]
    if not text or text.endswith("\n"):
        return text + (newline if text else "") + block + newline
    # The file still ends without a line end, which is how removal knows to restore that.
    return text + newline * 2 + block


def without_block(text: str, marks: Marks) -> str:
    """Remove the block, and the blank line that set it off."""
    span = _find_block(text, marks)
    if span is None:
        return text
    newline = newline_of(text)
    before, after = text[: span[0]], text[span[1] :]
    if not after:
        return before.removesuffix(newline).removesuffix(newline)
    is_set_off = before.endswith("\n" + newline)
    return (before.removesuffix(newline) if is_set_off else before) + after.removeprefix(newline)
