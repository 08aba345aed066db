"""planning-with-files: its `Next Step`, then the phases, which their statuses open and close."""

import re
from collections.abc import Iterator

from journal.progress.conventions.checklists import (
    Reader,
    boxes_in,
    item_of,
    open_boxes,
    role_of_box,
    tick_box,
    with_leftovers,
)
from journal.progress.model import Files, Item, Progress, with_twins
from journal.progress.read.digest import read_progress
from journal.progress.read.vocabulary import vocabulary_for
from journal.text.lines import LineChange, Splice, line_splices, split_lines
from journal.text.matching import comparable
from journal.text.outline.block import Block
from journal.text.outline.scan import read_outline

_PHASE = r"(?i)\W*(?:phase|fase|阶段|階段)(?: ?[\d一二三四五六七八九十]| [a-z]\b| [ivx]+\b)"
_SEALED = "is sealed by an attestation, which any edit would break."
_WORDS = "(?:complete|in_progress|pending)"
_STATUS = (
    rf"(?i)((?:^|\*\*)(?:status|estado|状态|狀態)\**[:：]\W{{0,8}}|\[(?={_WORDS}\]))(\w[\w -]*)"
)


def _status_block(phase: Block) -> Block | None:
    return next((each for each in (phase, *phase.walk()) if re.search(_STATUS, each.text)), None)


def _phases(root: Block) -> dict[Block, str]:
    """Map each phase to what its status means. One without a status is told by its boxes."""
    phases = {}
    for phase in root.walk():
        if phase.kind == "section" and phase.level > 1 and re.match(_PHASE, phase.text):
            status = re.search(_STATUS, (_status_block(phase) or phase).text)
            words = status[2].replace("_", " ") if status else ""
            phases[phase] = vocabulary_for(words).statuses.of_cell(words) or words
    return phases


def _items_of(phase: Block, status: str) -> Iterator[Item]:
    """List a phase's boxes. Once none is open, the phase stands for itself until it is closed."""
    title = re.sub(rf"\s*`?\[{_WORDS}\]`?", "", phase.text)
    boxes = [item_of(box, role) for box in boxes_in(phase) if (role := role_of_box(box))]
    is_all_ticked = all(box.role == "done" for box in boxes)
    for box in boxes:
        if box.role == "done":
            yield box
        elif status != "done":
            yield box._replace(role="blockers" if status == "blocked" else "next")
    if not boxes or (is_all_ticked and status not in ("done", "")):
        is_done = (status or vocabulary_for(title).statuses.of_line(title)) == "done"
        whole = Item(title, phase.line, phase.line, "done" if is_done else "next")
        yield whole._replace(role="blockers") if status == "blocked" else whole


def _named_next(root: Block, progress: Progress, planned: list[Item]) -> Iterator[Item]:
    """List what `Next Step` says, unless it only repeats a box or names a phase."""
    boxes = {comparable(item.text): item for item in planned}
    for section in root.walk():
        if section.kind == "section" and re.fullmatch(r"(?i)next step|下一步", section.text):
            for item in progress.next:
                is_inside = section.line <= item.line <= section.end_line
                if is_inside and not re.fullmatch(r"(?i)\[.*\]|\W*phase [\d.]+\W*", item.text):
                    yield boxes.get(comparable(item.text), item)


def _is_outside(item: Item, phases: list[Block]) -> bool:
    return not any(phase.line <= item.line <= phase.end_line for phase in phases)


def _read(files: Files) -> Progress:
    progress = read_progress(files.text, headings=files.headings)
    if files.beside:
        progress = progress._replace(refusal=_SEALED)
    root = read_outline(files.text).root
    phases = _phases(root)
    if progress.conflict_line or not any(phases.values()):
        # It does not keep to the tool's form, but may still name its step as the tool asks.
        is_named = list(_named_next(root, progress, []))[:1] == list(progress.steps()[:1] or [None])
        return progress.settled() if is_named else progress
    kept = [phase for phase, status in phases.items() if status != "dropped"]
    kept.sort(key=lambda phase: phases[phase] != "doing")
    planned = [item for phase in kept for item in _items_of(phase, phases[phase])]
    steps = [item for item in planned if item.role == "next"]
    named = [item for item in _named_next(root, progress, planned) if item.role == "next"]
    blocked = [item for item in planned if item.role == "blockers"]
    progress = progress.settled()._replace(
        next=with_twins(list(dict.fromkeys(named + steps))) if steps else (),
        doing=(),
        done=with_twins([item for item in planned if item.role == "done"]),
        blockers=(*blocked, *(item for item in progress.blockers if _is_outside(item, kept))),
        unlisted=(),
        has_unread_text=False,  # The tool goes by the statuses alone.
        is_unfinished=bool(blocked),
        shape="phases",
    )
    closed = [phase for phase, status in phases.items() if status in ("dropped", "blocked")]
    return with_leftovers(progress, named + [b for b in open_boxes(root) if _is_outside(b, closed)])


def _tick(text: str, item: Item, is_done: bool) -> list[Splice]:
    """Tick a box, or change the status of a phase."""
    phase = next(
        (each for each in _phases(read_outline(text).root) if each.line == item.line), None
    )
    status = _status_block(phase) if phase else None
    if status is None:
        return tick_box(text, item, is_done)
    word = "complete" if is_done else "pending"
    line = split_lines(text)[status.line - 1]
    new = re.sub(rf"\b{_WORDS}\b(?=[\]`*\s]*(?:$|[(—-]))", word, line, count=1)
    return line_splices(text, [LineChange(status.line, status.line, [new])]) if new != line else []


READER = Reader(_read, _tick)
