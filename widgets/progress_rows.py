"""The steps, and an outline of the file that holds them."""

from collections.abc import Container, Sequence
from datetime import datetime
from functools import partial
from itertools import accumulate, takewhile
from typing import NamedTuple

from journal.progress.model import Item, Progress, Role, StepSource, source_age
from journal.status.model import Status
from journal.status.outline import Section, outline_of
from journal.work.model import WorkState
from widgets.key_hints import with_keys
from widgets.rows import (
    BLANK,
    FileWarning,
    Fold,
    Row,
    View,
    folded,
    heading_row,
    short_path,
    text_row,
)
from widgets.text_rows import inline, unstressed
from widgets.tones import Span, Spans

HEADINGS: dict[Role, str] = {
    "next": "Next",
    "doing": "In progress",
    "blockers": "Known issues",
    "state": "State",
    "done": "Done",
}
_MARKS: dict[Role, Span] = {
    "next": ("☐ ", "accent"),
    "doing": ("◐ ", "warn"),
    "blockers": ("! ", "bad bold"),
    "state": ("· ", "dim"),
    "done": ("☑ ", "dim"),
}
_MOST_LISTED = 200
_FEWEST_STEPS, _FEWEST_ISSUES = 5, 3


class Thread(NamedTuple):
    """The current step, and how sure it is."""

    step: Item | None = None  # None for a typed one, which is only the active task
    doubt: str = ""
    guesses: tuple[tuple[Item, str], ...] = ()  # each with the words of its heading
    is_finished: bool = False

    def is_guess(self, item: Item) -> bool:
        return any(item == guess for guess, _ in self.guesses)


def item_key(item: Item) -> tuple[object, ...]:
    return item.file, item.role, item.text, item.twins_before


def item_row(item: Item, status: Status, thread: Thread) -> Row:
    is_current = item == thread.step
    mark = _MARKS[item.role]
    if item.role == "next" and any(map(item.is_step_of, status.tasks.unfinished())):
        mark = _MARKS["doing"]
    elif thread.is_guess(item):
        mark = ("? ", "warn bold")
    flag = (" done?" if item.looks_done else " !" if item.remark else "", "warn")
    if status.contradiction_of(item):
        flag = (" ≠", "bad")
    spans = unstressed(item.text, "dim" if item.role == "done" else "bold" if is_current else "")
    if item.text.rstrip("*").endswith((":", "：")):
        spans += inline(f" {item.detail}", "dim")
    return Row(spans, (mark,), (flag,), item_key(item), item, 4, folds=not is_current)


def item_rows(items: Sequence[Item], status: Status, thread: Thread) -> list[Row]:
    """A step of a larger task stands below that task's name."""
    rows, parent = [], ""
    for item in items[:_MOST_LISTED]:
        if item.parent and item.parent != parent:
            rows.append(Row(unstressed(item.parent, "dim"), most_lines=1))
        parent = item.parent
        rows.append(item_row(item, status, thread))
    if len(items) > _MOST_LISTED:
        rows.append(text_row(f"and {len(items) - _MOST_LISTED} more in the file", "dim", 2))
    return rows


def task_row(work: WorkState, remark: str = "") -> Row:
    spans = (*inline(work.task, "" if remark else "bold"), (f"  {remark}".rstrip(), "dim"))
    return Row(spans, (_MARKS["doing"],), (), ("task", work.id), work, 3, folds=bool(remark))


def warning_rows(warnings: Sequence[str], opened: Container[Fold], pane: str) -> list[Row]:
    """One line, however many there are."""
    rows = [
        Row(((with_keys(text), "dim"),), (("⚠ ", "warn"),), (), text, FileWarning(text), 1)
        for text in warnings
    ]
    title = ((f"{len(rows)} warnings", "warn"),)
    return folded(Fold(pane, "warnings"), title, lambda: rows, opened) if rows[1:] else rows


def meter(done: int, total: int, cells: int) -> Spans:
    filled = cells * done // total
    return ("━" * filled, "good"), ("━" * (cells - filled), "ghost")


def progress_meter(progress: Progress) -> Spans:
    done = len(progress.done)
    total = done + len(progress.next) + len(progress.doing)
    return ((f"{done}/{total} ", "dim"), *meter(done, total, 8)) if total else ()


def _section_rows(sections: Sequence[Section], width: int) -> list[Row]:
    counts = [f"{each.done}/{each.total}" for each in sections]
    digits, rows = max(map(len, counts), default=0), []
    for number, (each, count) in enumerate(zip(sections[:_MOST_LISTED], counts, strict=False)):
        bar = ((" ", ""), *meter(each.done, each.total, 5)) if each.total and width > 36 else ()
        suffix = (*bar, (f" {count:>{digits}}", "dim")) if each.total else ()
        title = unstressed(each.title, "dim" if each.total and each.done == each.total else "")
        twins = sum(other.title == each.title for other in sections[:number])
        prefix = (("  " * each.level + "§ ", "faint"),)
        rows.append(Row(title, prefix, suffix, (each.file, each.title, twins), each, 1))
    return rows


def _file_spans(source: StepSource, current: datetime, tones: str) -> Spans:
    age = source_age(source, current)
    is_late = source.is_behind and source.is_live
    return (short_path(source.file), tones), (age and f" · {age}", "warn" if is_late else "dim")


def outline_rows(source: StepSource, status: Status, view: View) -> list[Row]:
    """The file's name, which leads to its top; its sections; and what is done."""
    whole = Section(source.file, "", 0, 1, 0)
    rows = [Row(_file_spans(source, view.current, "heading"), (), (), source.file, whole, 1)]
    rows += [text_row(line, "bad") for line in source.source.error.splitlines()]
    rows += _section_rows(outline_of(source.file, source.source.text), view.width)
    if done := source.progress.done if source.progress.entries else source.progress.done[::-1]:
        title = (("Done", "dim"), (f"  {len(done)}", "faint"))
        listed = partial(item_rows, done, status, Thread())
        rows += folded(Fold(source.file, "done"), title, listed, view.opened)
    return rows


def _steps(source: StepSource) -> list[Item]:
    progress = source.progress
    steps = sorted(progress.steps(), key=lambda step: bool(step.looks_done))
    return steps or [*progress.next, *progress.doing]


def _first_items(
    items: Sequence[Item], most: int, fold: Fold, status: Status, thread: Thread, view: View
) -> list[Row]:
    most = most if len(items) > most + 1 else len(items)
    title = ((f"{len(items) - most} more", "dim"),)
    rest = partial(item_rows, items[most:], status, thread)
    rows = item_rows(items[:most], status, thread)
    return rows + folded(fold, title, rest, view.opened) if items[most:] else rows


def _guess_rows(status: Status, thread: Thread) -> list[Row]:
    rows, heading = [], ""
    for item, under in thread.guesses:
        if under and under != heading:
            rows.append(Row(unstressed(under, "dim"), most_lines=1))
        heading = under
        rows.append(item_row(item, status, thread))
    return rows


def step_rows(
    status: Status, thread: Thread, view: View, most: int, but: Item | None = None
) -> list[Row]:
    """List the guesses, then the steps in their file's order, and then the known issues."""
    lead, told = status.lead, [but, *(item for item, _ in thread.guesses)]
    steps = [step for step in _steps(lead) if step not in told]
    if thread.step and thread.step not in (*told, *steps[:most]):
        steps = [thread.step, *(step for step in steps if step != thread.step)]
    issues = [item for item in status.current_issues() if item.file in lead.files]
    most = max(most - len(thread.guesses), 0)
    return [
        *_guess_rows(status, thread),
        *_first_items(steps, most, Fold(lead.file, "steps"), status, thread, view),
        *_first_items(issues, _FEWEST_ISSUES, Fold(lead.file, "issues"), status, thread, view),
    ]


def absence_rows(thread: Thread) -> list[Row]:
    words = "All done." if thread.is_finished else "No step found."
    return [text_row(f"{words} Press a to add a step.", "dim")]


def other_source_rows(status: Status, thread: Thread, view: View) -> list[Row]:
    rows = []
    for source in status.sources[1:]:
        told = (thread.step, *(item for item, _ in thread.guesses))
        items = [item for item in (*_steps(source), *source.progress.blockers) if item not in told]
        listed = partial(item_rows, items, status, thread)
        if source.is_live and (items or source.source.error):
            heading = outline_rows(source, status, view)[0]
            rows += [
                BLANK,
                heading,
                *_first_items(items, 3, Fold(source.file), status, thread, view),
            ]
        else:
            title = _file_spans(source, view.current, "dim")
            rows += folded(Fold(source.file), title, listed, view.opened)
    return rows


def next_heading(thread: Thread) -> tuple[str, str]:
    return ("Next?", "a guess") if thread.doubt else ("Next", "")


def progress_rows(status: Status, thread: Thread, view: View) -> list[Row]:
    lead, work = status.lead, status.tasks.active
    typed = [task_row(work)] if work and not thread.step else []
    below = [BLANK, *outline_rows(lead, status, view)] if lead.source.exists else []
    below += other_source_rows(status, thread, view)
    below += warning_rows(status.other_doubts(), view.opened, "progress")
    issues = min(len(status.current_issues()), _FEWEST_ISSUES + 1)
    room = view.height - len(below) - len(typed) - 2 * issues - 2
    heights = (1 if len(step.text) < view.width - 2 else 2 for step in _steps(lead))
    fitting = sum(1 for _ in takewhile(lambda lines: lines <= room, accumulate(heights)))
    steps = step_rows(status, thread, view, max(_FEWEST_STEPS, fitting))
    if not typed and not thread.step:
        steps = absence_rows(thread) + steps
    return [
        heading_row("Now and next") if work else heading_row(*next_heading(thread)),
        *typed,
        *steps,
        *below,
    ]
