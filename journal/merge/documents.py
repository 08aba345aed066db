"""Merging two versions of a progress file or a decision log: the owner's text, and the section."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from journal.decisions.model import DecisionLog
from journal.decisions.read.document import read_decisions
from journal.decisions.read.titles import read_stamped_outline
from journal.decisions.read.vocabulary import Vocabulary
from journal.errors import FormatError
from journal.merge.model import Merged, Unmergeable, changed_one
from journal.merge.pieces import PieceMerge
from journal.merge.section import merge_sections, put_back, take_apart
from journal.merge.tree import Meaning, Piece, read_tree
from journal.progress.model import Progress
from journal.progress.read.digest import read_progress
from journal.progress.read.state_lines import check_issue_name
from journal.repo.git.command import Git
from journal.repo.git.merge_file import merge_lines
from journal.text.fences import conflict_line
from journal.text.lines import newline_of
from journal.text.outline.document import read_outline
from journal.text.outline.syntax import split_label
from journal.text.wordings.language import NO_HEADINGS, Headings


def merge_journal(
    git: Git,
    texts: Sequence[str],
    kind: Literal["progress", "decisions"],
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
            take_apart(text + newline if lacks else text)
            for text, lacks in zip(texts, lacks_end, strict=True)
        ]
        merge = _merge_progress if kind == "progress" else _merge_decisions
        owners = [version.owners_text for version in versions]
        footer = _shared_footer(owners, newline)
        text, notes = merge(git, [each.removesuffix(footer) for each in owners], headings)
        section = merge_sections(*(version.section for version in versions))
        text = put_back(text + footer, section, versions, newline)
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
        read_tree(each, read_outline(each), _progress_meanings(progress))
        for each, progress in zip(texts, readings, strict=True)
    )
    entries = max(older.entries, newer.entries, key=len)
    merge = PieceMerge(*trees, newest_first=len(entries) > 1 and entries[0].line < entries[-1].line)
    text = _text_of(merge.run())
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
    base, _, _, result = ({item.text for item in each.done} for each in readings)
    _, older, newer, still_open = ({item.text for item in each.open_items()} for each in readings)
    return sorted((result - base) & still_open & (older ^ newer))


def _merge_decisions(git: Git, texts: Sequence[str], headings: Headings) -> Merged:
    base, older, newer = logs = [read_decisions(text, headings=headings) for text in texts]
    text = merge_lines(git, *texts)
    if text is None:
        vocabulary = Vocabulary(headings)
        trees = (
            read_tree(each, read_stamped_outline(each, vocabulary), _decision_meanings(log))
            for each, log in zip(texts, logs, strict=True)
        )
        text = _text_of(
            PieceMerge(*trees, newest_first=older.newest_first or newer.newest_first).run()
        )
    result = read_decisions(text, headings=headings)
    if not _holds_both(base, older, newer, result):
        raise Unmergeable
    return Merged(text, tuple(_shared_ids(base, result)))


def _decision_meanings(log: DecisionLog) -> dict[int, Meaning]:
    return {d.line: Meaning("entry", d.id, d.end_line, d.date) for d in log.decisions}


def _holds_both(*logs: DecisionLog) -> bool:
    """Tell whether every title, reason and status that a side brought is in the last log."""
    base, older, newer, result = (
        {(d.title, said) for d in log.decisions for said in (d.why, d.status, d.date) if said}
        for log in logs
    )
    return (older | newer) - base <= result and older & newer <= result


def _shared_ids(base: DecisionLog, result: DecisionLog) -> Iterator[str]:
    was_used, is_used = (Counter(d.id for d in log.decisions) for log in (base, result))
    for shared, count in is_used.items():
        if count > max(was_used[shared], 1):
            titles = " and ".join(f'"{d.title}"' for d in result.decisions if d.id == shared)
            yield (
                f"Both sides used the id {shared}, and both decisions are kept: {titles}. "
                "Give one of them a new id."
            )


def _text_of(root: Piece) -> str:
    return "".join([*root.all_lines(), *root.gap])
