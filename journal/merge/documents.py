"""Merging two versions of a progress file or a decision log: the owner's text, and the section."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from journal.decisions.model import DecisionLog
from journal.decisions.read.document import read_decisions
from journal.decisions.read.titles import read_stamped_outline
from journal.decisions.read.vocabulary import Vocabulary
from journal.errors import FormatError
from journal.merge.model import Merged, Unmergeable, changed_one
from journal.merge.pieces import PieceMerge
from journal.merge.tree import Meaning, Piece, read_tree
from journal.progress.edit.places import section_lines
from journal.progress.model import Progress
from journal.progress.read.digest import read_progress
from journal.progress.read.section import DATED, Passage, Section, find_marks, read_section
from journal.progress.read.vocabulary import check_issue_name
from journal.repo.git.command import Git
from journal.repo.git.merge_driver import merge_lines
from journal.text.diffs import differences
from journal.text.fences import conflict_line
from journal.text.lines import newline_of, split_keeping_ends, split_lines
from journal.text.outline.block import Block
from journal.text.outline.scan import read_outline
from journal.text.outline.syntax import split_label
from journal.text.wordings.language import NO_HEADINGS, Headings

Kind = Literal["progress", "decisions"]


class _Version(NamedTuple):
    """One version of a file, in its two parts."""

    owners_text: str
    section: Section
    lines_above: int | None  # of the owner's text, above the section; None without a section


def merge_journal(
    git: Git,
    texts: Sequence[str],
    kind: Kind,
    headings: Headings = NO_HEADINGS,
) -> Merged | None:
    """Merge the base, the older side and the newer. Return None where git should leave a conflict.

    The owner's text is as git merges it, and is merged by item only where its lines collide.
    """
    base, older, newer = texts
    if older in (base, newer) or newer == base:
        return Merged(changed_one(base, older, newer))
    if any(map(conflict_line, texts)):
        return None
    newline = newline_of(newer or older)
    lacks_end = [bool(text) and text[-1] not in "\r\n" for text in texts]
    try:
        versions = [
            _take_apart(text + newline if lacks else text)
            for text, lacks in zip(texts, lacks_end, strict=True)
        ]
        merge = _merge_progress if kind == "progress" else _merge_decisions
        owners = [version.owners_text for version in versions]
        footer = _shared_footer(owners, newline)
        text, notes = merge(git, [own.removesuffix(footer) for own in owners], headings)
        section = _merge_sections(*(version.section for version in versions))
        text = _put_back(text + footer, section, versions, newline)
    except (Unmergeable, FormatError):
        return None
    return Merged(text.removesuffix(newline) if changed_one(*lacks_end) else text, notes)


def _shared_footer(texts: Sequence[str], newline: str) -> str:
    """Find what all versions end in from their last rule on. It is no part of the last entry."""
    _, rule, below = texts[0].rpartition(f"{newline}{newline}---{newline}")
    footer = (rule + below).removeprefix(newline)
    is_shared = all(text.endswith(footer) and text.count(footer) == 1 for text in texts)
    return footer if rule and is_shared else ""


def _merge_progress(git: Git, texts: Sequence[str], headings: Headings) -> Merged:
    _, older, newer = readings = [read_progress(text, headings=headings) for text in texts]
    text = merge_lines(git, *texts)
    # Git brings a finished step back if the other side moved it up its list.
    if text is not None and not _done_and_open(*readings, read_progress(text, headings=headings)):
        return Merged(text)
    trees = (
        read_tree(version, read_outline(version), _progress_meanings(progress))
        for version, progress in zip(texts, readings, strict=True)
    )
    entries = max(older.entries, newer.entries, key=len)
    merge = PieceMerge(*trees, newest_first=len(entries) > 1 and entries[0].line < entries[-1].line)
    text = merge.run().text()
    notes = [f'Kept the newer state, in place of "{piece.wording}".' for piece in merge.outdated]
    for step in _done_and_open(*readings, read_progress(text, headings=headings)):
        notes.append(f'"{step}" is finished in one place and open in another. Both are kept.')
    return Merged(text, tuple(notes))


def _progress_meanings(progress: Progress) -> dict[int, Meaning]:
    """Mark a log's entries, and each line of the state that has a label of its own."""
    names = {item.line: split_label(item.text)[0] for item in progress.state}
    for item in progress.blockers:
        if check := check_issue_name(item.text):
            names[item.line] = f"check {check}"
    uses = Counter(names.values())
    meanings = {
        at: Meaning("state", name) for at, name in names.items() if name and uses[name] == 1
    }
    for entry in progress.entries:
        meanings[entry.line] = Meaning("entry", "", entry.end_line, entry.date)
    return meanings


def _done_and_open(*readings: Progress) -> list[str]:
    """List the steps that one side finished, and that are open in the last reading."""
    base, _, _, result = ({item.text for item in reading.done} for reading in readings)
    _, older, newer, still_open = (
        {item.text for item in reading.open_items()} for reading in readings
    )
    return sorted((result - base) & still_open & (older ^ newer))


def _merge_decisions(git: Git, texts: Sequence[str], headings: Headings) -> Merged:
    base, older, newer = logs = [read_decisions(text, headings=headings) for text in texts]
    text = merge_lines(git, *texts)
    if text is None:
        vocabulary = Vocabulary(headings)
        trees = (
            read_tree(version, read_stamped_outline(version, vocabulary), _decision_meanings(log))
            for version, log in zip(texts, logs, strict=True)
        )
        is_newest_first = older.newest_first or newer.newest_first
        text = PieceMerge(*trees, newest_first=is_newest_first).run().text()
    result = read_decisions(text, headings=headings)
    if not _holds_both(base, older, newer, result):
        raise Unmergeable
    return Merged(text, tuple(_warn_of_shared_ids(base, result)))


def _decision_meanings(log: DecisionLog) -> dict[int, Meaning]:
    return {d.line: Meaning("entry", d.id, d.end_line, d.date) for d in log.decisions}


def _holds_both(*logs: DecisionLog) -> bool:
    """Tell whether every title, reason and status that a side brought is in the last log."""
    base, older, newer, result = (
        {(d.title, value) for d in log.decisions for value in (d.why, d.status, d.date) if value}
        for log in logs
    )
    return (older | newer) - base <= result and older & newer <= result


def _warn_of_shared_ids(base: DecisionLog, result: DecisionLog) -> Iterator[str]:
    was_used, is_used = (Counter(d.id for d in log.decisions) for log in (base, result))
    for shared, count in is_used.items():
        if count > max(was_used[shared], 1):
            titles = " and ".join(f'"{d.title}"' for d in result.decisions if d.id == shared)
            yield (
                f"Both sides used the id {shared}, and both decisions are kept: {titles}. "
                "Give one of them a new id."
            )


def _take_apart(text: str) -> _Version:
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
    return _Version("".join(lines), section, at)


def _merge_sections(base: Section, older: Section, newer: Section) -> Section:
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


def _put_back(text: str, section: Section, versions: Sequence[_Version], newline: str) -> str:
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


def _find_place(text: str, version: _Version) -> int | None:
    """Count the lines of the merged text that are above the place of this version's section."""
    at = version.lines_above
    if at is None:
        return None
    own, lines = split_lines(version.owners_text), split_lines(text)
    kept_old, kept_new = set(range(len(own))), set(range(len(lines)))
    for gone, come in differences(own, lines):
        kept_old.difference_update(gone)
        kept_new.difference_update(come)
    pairs = zip(sorted(kept_old), sorted(kept_new), strict=True)
    new_index = {old: new for old, new in pairs if own[old].strip()}
    first = max((new + 1 for old, new in new_index.items() if old < at), default=0)
    last = min((new for old, new in new_index.items() if old >= at), default=len(lines))
    # Of what was written between its neighbours, it stands below the text and above any heading.
    headings = (block.line - 1 for block in read_outline(text).root.walk() if block.level > 1)
    return next((line for line in headings if first <= line <= last), last)
