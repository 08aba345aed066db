"""Taking the journal's section out of a file, merging it by item, and putting it back."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from journal.merge.model import Unmergeable, changed_one
from journal.merge.pieces import PieceMerge
from journal.merge.tree import Meaning, Piece, read_tree
from journal.progress.edit.places import section_lines
from journal.progress.read.section import DATED, Passage, Section, find_marks, read_section
from journal.text.lines import split_keeping_ends, split_lines
from journal.text.outline.block import Block
from journal.text.outline.document import read_outline


class Version(NamedTuple):
    """One version of a file, in its two parts."""

    owners_text: str
    section: Section
    lines_above: int | None  # of the owner's text, above the section; None without a section


def take_apart(text: str) -> Version:
    """Take out the section, with the blank line that sets it off."""
    section = read_section(text)
    lines = split_keeping_ends(text)
    at = None
    for start, end in reversed(section.spans):
        at = start - 1
        del lines[at:end]
        if at == 0 or not lines[at - 1].strip():
            if at == len(lines) and lines:
                at -= 1
            if lines and not lines[at].strip():
                del lines[at]
    return Version("".join(lines), section, at)


def merge_sections(base: Section, older: Section, newer: Section) -> Section:
    """Merge by item. A side without a section has dropped its items, and changed nothing else."""
    old, new = (side if side.spans else base for side in (older, newer))
    if len({base.title, old.title, new.title}) == 3:
        raise Unmergeable
    dated = changed_one(base.dated, old.dated, new.dated)
    if base.dated not in (old.dated, new.dated):
        dated = max(new.dated, old.dated, key=lambda line: line[: len(DATED + "2026-01-01")])
    return Section(
        spans=[],
        steps=_merge_passages(base.steps, older.steps, newer.steps),
        blockers=_merge_passages(base.blockers, older.blockers, newer.blockers),
        title=changed_one(base.title, old.title, new.title),
        dated=dated,
    )


def _merge_passages(*sides: list[Passage]) -> list[Passage]:
    merged = PieceMerge(*map(_as_tree, sides), is_section=True).run()
    return [
        Passage(split_lines("".join(piece.all_lines())), is_item=piece.block.kind == "item")
        for piece in merged.children
    ]


def _as_tree(passages: list[Passage]) -> Piece:
    """Make a piece of each item, and of each run of other lines. None of those holds an item."""
    root = Piece(Block("document", 0), [], [], Meaning())
    end_of_prose = 0
    for passage in passages:
        lines = [line + "\n" for line in passage.lines]
        if passage.is_item:
            text = "".join(lines)
            root.children += read_tree(text, read_outline(text), {}).children
        else:
            above = root.children.pop().lines if passage.line == end_of_prose else []
            root.children.append(Piece(Block("paragraph", 0), above + lines, [], Meaning()))
            end_of_prose = passage.line + len(lines)
    return root


def put_back(text: str, section: Section, versions: Sequence[Version], newline: str) -> str:
    """Write the section into the owner's merged text, where a side has it."""
    block = section_lines(section)
    if not block:
        return text
    lines = split_keeping_ends(text)
    base, older, newer = (_find_place(text, version) for version in versions)
    at = changed_one(base, base if newer is None else newer, base if older is None else older) or 0
    above = [""] if at and lines[at - 1].strip() else []
    below = [""] if at < len(lines) and lines[at].strip() else []
    lines[at:at] = [line + newline for line in above + block + below]
    text = "".join(lines)
    if len(find_marks(text)) != 1:
        raise Unmergeable  # The other side has opened a fence above it.
    return text


def _find_place(text: str, version: Version) -> int | None:
    """Count the lines of the merged text that are above the place of this version's section."""
    at = version.lines_above
    if at is None:
        return None
    own, lines = split_lines(version.owners_text), split_lines(text)
    shared = SequenceMatcher(None, own, lines).get_matching_blocks()
    new_index = {a + n: b + n for a, b, size in shared for n in range(size) if own[a + n].strip()}
    first = max((new + 1 for old, new in new_index.items() if old < at), default=0)
    last = min((new for old, new in new_index.items() if old >= at), default=len(lines))
    # Of what was written between its neighbours, it stands below the text and above any heading.
    headings = (each.line - 1 for each in read_outline(text).root.walk() if each.level > 1)
    return next((line for line in headings if first <= line <= last), last)
