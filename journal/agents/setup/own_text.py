"""Whole files and marked blocks that set-up writes. Once someone edits one, it is theirs."""

from zlib import crc32

from journal.agents.setup.texts import CHECKSUMS, WRITTEN_BY_SETUP
from journal.text.lines import split_keeping_ends, split_lines
from journal.text.marked_block import Marks, with_block, without_block


def checksum(text: str) -> str:
    """Hash a text, whichever line ends a checkout has given it."""
    joined = "\n".join(split_lines(text.strip()))
    return f"{crc32(joined.encode(errors='replace')):08x}"


def _is_unedited(text: str, current: str) -> bool:
    return not text.strip() or checksum(text) in (checksum(current), *CHECKSUMS)


def is_edited_file(text: str, whole: str) -> bool:
    """Tell a file of set-up's that was changed. One that the user made is not."""
    return WRITTEN_BY_SETUP in text and not _is_unedited(text, whole)


def with_own_file(text: str, whole: str) -> str:
    if not _is_unedited(text, whole):
        return text
    return whole.replace("\n", "\r\n") if "\r\n" in text else whole


def without_own_file(text: str, whole: str) -> str:
    return "" if text.strip() and _is_unedited(text, whole) else text


def _block_rows(lines: list[str], marks: Marks) -> range:
    """Find the rows of the marked block, its marks included."""
    start, end = (
        next((row for row, line in enumerate(lines) if line.startswith(mark)), -1) for mark in marks
    )
    return range(start, end + 1) if 0 <= start < end else range(0)


def is_edited_block(text: str, marks: Marks, body: str) -> bool:
    lines = split_keeping_ends(text)
    return not _is_unedited("".join(lines[row] for row in _block_rows(lines, marks)[1:-1]), body)


def with_own_block(text: str, marks: Marks, body: str) -> str:
    return text if is_edited_block(text, marks, body) else with_block(text, marks, body)


def without_own_block(text: str, marks: Marks, body: str) -> str:
    """Take the block out. Lines that someone added to it, or changed, stay where they are."""
    if not is_edited_block(text, marks, body):
        return without_block(text, marks)
    lines = split_keeping_ends(text)
    first_rows = {lines[row].rstrip(): row for row in reversed(_block_rows(lines, marks))}
    gone = {first_rows.get(line) for line in (*marks, *split_lines(body))}
    return "".join(line for row, line in enumerate(lines) if row not in gone)
