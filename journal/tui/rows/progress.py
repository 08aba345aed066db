"""The steps, an outline of the file that holds them, and the decisions."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from journal.decisions.model import Decision, DecisionLog
from journal.progress.model import Item, Progress, Role, StepSource, source_age, step_of, steps_of
from journal.status.model import Status
from journal.status.outline import outline_of
from journal.status.steps import first_step, why_no_step
from journal.text.moments import short_day
from journal.tui.keys import key_for, with_keys
from journal.tui.rows.text import inline, unstressed
from journal.work.model import WorkState
from widgets.rows import BLANK, Row, first_few, folded, heading_row, text_row
from widgets.selections import (
    DecisionSelected,
    DoubtSelected,
    Fold,
    Place,
    SectionSelected,
    StepSelected,
    WorkSelected,
)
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
_FEWEST_STEPS, _FEWEST_ISSUES, _STEPS_OF_OTHER_FILES = 5, 3, 3
_MOST_EXPLAINED = 40


class Thread(NamedTuple):
    """The current step, and how sure it is."""

    step: Item | None = None  # None for a typed one, which is in no file
    doubt: str = ""
    guesses: tuple[Item, ...] = ()
    headings: tuple[str, ...] = ()  # that the guesses stand under
    absence: str = "No step found."


class View(NamedTuple):
    """All that the rows of a pane are made from."""

    status: Status
    thread: Thread
    current: datetime
    opened: frozenset[Fold] = frozenset()
    running: str = ""  # the check's name
    on_save: tuple[str, ...] = ()  # the checks that run after a save
    width: int = 80  # of the text
    height: int = 24  # the most lines that the pane can have


def read_thread(status: Status) -> Thread:
    """Find the step that is being worked on, or else the one that comes next."""
    if work := status.tasks.active:
        return Thread(step_of(status.sources, work))
    step = first_step(status)
    if step is None:
        return Thread(absence="All done.") if why_no_step(status) == "finished" else Thread()
    # A candidate has its heading in the place of its parent, so the keys act on the step itself.
    listed = {(item.file, item.line): item for item in (*steps_of(status.sources), step.item)}
    guesses = tuple(listed.get((item.file, item.line), item) for item in step.candidates)
    return Thread(step.item, step.doubt, guesses, tuple(item.parent for item in step.candidates))


def item_key(item: Item) -> tuple[object, ...]:
    return item.file, item.role, item.text, item.twins_before


def item_row(view: View, item: Item) -> Row:
    is_current, mark = item == view.thread.step, _MARKS[item.role]
    if item.role == "next" and any(map(item.is_step_of, view.status.tasks.unfinished())):
        mark = _MARKS["doing"]
    elif item in view.thread.guesses:
        mark = ("? ", "warn bold")
    flag = (" done?" if item.looks_done else " !" if item.remark else "", "warn")
    if view.status.contradiction_of(item):
        flag = (" ≠", "bad")
    spans = unstressed(item.text, "dim" if item.role == "done" else "bold" if is_current else "")
    if item.text.rstrip("*").endswith((":", "：")):
        spans += inline(f" {item.detail}", "dim")
    return Row(spans, (mark,), (flag,), item_key(item), StepSelected(item), 4, not is_current)


def _item_rows(view: View, items: Sequence[Item], headings: Sequence[str] = ()) -> list[Row]:
    """List steps below their headings, which by default are the steps that they are parts of."""
    rows, above = [], ""
    for number, item in enumerate(items[:_MOST_LISTED]):
        heading = headings[number] if headings else item.parent
        if heading and heading != above:
            rows.append(Row(unstressed(heading, "dim"), most_lines=1))
        above = heading
        rows.append(item_row(view, item))
    if len(items) > _MOST_LISTED:
        rows.append(text_row(f"and {len(items) - _MOST_LISTED} more in the file", "dim", 2))
    return rows


def _first_items(view: View, items: Sequence[Item], most: int, fold: Fold) -> list[Row]:
    return first_few(items, most, partial(_item_rows, view), fold, view.opened)


def work_row(work: WorkState, remark: str = "") -> Row:
    """Show a step that was taken up. One with a remark is not the current one."""
    spans = (*inline(work.task, "" if remark else "bold"), (f"  {remark}".rstrip(), "dim"))
    key = ("work", work.id)
    return Row(spans, (_MARKS["doing"],), (), key, WorkSelected(work), 3, folds=bool(remark))


def doubt_rows(view: View, doubts: Sequence[str], pane: str) -> list[Row]:
    """Show where a file may have been misread. Several doubts fold into one line."""
    rows = [
        Row(((with_keys(text), "dim"),), (("⚠ ", "warn"),), (), text, DoubtSelected(text), 4, True)
        for text in doubts
    ]
    title = ((f"{len(rows)} warnings", "warn"),)
    return folded(Fold(pane, "warnings"), title, rows.copy, view.opened) if rows[1:] else rows


def _meter(done: int, total: int, cells: int) -> Spans:
    filled = cells * done // total
    return ("━" * filled, "good"), ("━" * (cells - filled), "ghost")


def progress_meter(progress: Progress) -> Spans:
    done = len(progress.done)
    total = done + len(progress.next) + len(progress.doing)
    return ((f"{done}/{total} ", "dim"), *_meter(done, total, 8)) if total else ()


def _section_rows(source: StepSource, width: int) -> list[Row]:
    open_lines = [step.line for step in source.progress.steps() if step.file == source.file]
    sections, rows = outline_of(source.file, source.source.text, open_lines)[:_MOST_LISTED], []
    digits = max((len(f"{part.done}/{part.total}") for part in sections), default=0)
    for number, part in enumerate(sections):
        suffix: Spans = ()
        if part.total:
            bar = ((" ", ""), *_meter(part.done, part.total, 5)) if width > 36 else ()
            suffix = (*bar, (f" {f'{part.done}/{part.total}':>{digits}}", "dim"))
        title = unstressed(part.title, "dim" if part.total and part.done == part.total else "")
        key = (part.file, part.title, sum(twin.title == part.title for twin in sections[:number]))
        message = SectionSelected(Place(part.file, part.line))
        rows.append(
            Row(title, (("  " * part.level + "§ ", "faint"),), suffix, key, message, 2, True)
        )
    return rows


def file_spans(view: View, source: StepSource, tones: str) -> Spans:
    """Give a file's name and age. The last two parts of its path tell it from its siblings."""
    name, age = "/".join(source.file.split("/")[-2:]), source_age(source, view.current)
    is_late = source.is_behind and source.is_live
    return (name, tones), (age and f" · {age}", "warn" if is_late else "dim")


def _file_row(file: str, spans: Spans) -> Row:
    return Row(spans, key=file, message=SectionSelected(Place(file)), most_lines=1)


def outline_rows(view: View) -> list[Row]:
    """List the leading file's errors, its sections, and what is done."""
    lead = view.status.lead
    rows = [text_row(line, "bad") for line in lead.source.error.splitlines()]
    rows += _section_rows(lead, view.width)
    if done := lead.progress.done if lead.progress.entries else lead.progress.done[::-1]:
        title = (("Done", "dim"), (f"  {len(done)}", "faint"))
        rows += folded(Fold(lead.file, "done"), title, partial(_item_rows, view, done), view.opened)
    return rows


def _steps(source: StepSource) -> list[Item]:
    steps = sorted(source.progress.steps(), key=lambda step: bool(step.looks_done))
    return steps or [*source.progress.next, *source.progress.doing]


def step_rows(view: View, most: int, but: Item | None = None) -> list[Row]:
    """List the guesses, then the steps in their file's order, and then the known issues."""
    lead, thread = view.status.lead, view.thread
    shown = (but, *thread.guesses)
    steps = [step for step in _steps(lead) if step not in shown]
    if thread.step and thread.step not in (*shown, *steps[:most]):
        steps = [thread.step, *(step for step in steps if step != thread.step)]
    issues = [item for item in view.status.current_issues() if item.file in lead.files]
    rows = _item_rows(view, thread.guesses, thread.headings)
    if not (thread.step or view.status.tasks.active):
        rows.append(text_row(f"{thread.absence} Press {key_for('add')} to add a step.", "dim"))
    rows += _first_items(view, steps, max(most - len(thread.guesses), 0), Fold(lead.file, "steps"))
    return rows + _first_items(view, issues, _FEWEST_ISSUES, Fold(lead.file, "issues"))


def other_source_rows(view: View) -> list[Row]:
    """List the first steps of each other file that is in use, and fold those that are not."""
    rows, shown = [], (view.thread.step, *view.thread.guesses)
    for source in view.status.sources[1:]:
        items = [item for item in (*_steps(source), *source.progress.blockers) if item not in shown]
        fold = Fold(source.file)
        if source.is_live and (items or source.source.error):
            rows += [BLANK, _file_row(source.file, file_spans(view, source, "heading"))]
            rows += _first_items(view, items, _STEPS_OF_OTHER_FILES, fold)
        else:
            title = file_spans(view, source, "dim")
            rows += folded(fold, title, partial(_item_rows, view, items), view.opened)
    return rows


def progress_rows(view: View) -> list[Row]:
    """Fill PROGRESS: as many steps as leave room for the outline and the other files."""
    status, thread, lead, work = (
        view.status,
        view.thread,
        view.status.lead,
        view.status.tasks.active,
    )
    above = [heading_row("Next?", "a guess") if thread.doubt else heading_row("Next")]
    if work:
        above = [heading_row("Now and next"), *([] if thread.step else [work_row(work)])]
    below = other_source_rows(view) + doubt_rows(view, status.other_doubts(), "progress")
    if lead.source.exists:
        name = _file_row(lead.file, file_spans(view, lead, "heading"))
        below = [BLANK, name, *outline_rows(view), *below]
    issues = min(len(status.current_issues()), _FEWEST_ISSUES + 1)
    room = view.height - len(above) - len(below) - 2 * issues - 1
    heights = (1 if len(step.text) < view.width - 2 else 2 for step in _steps(lead))
    fitting = sum(lines <= room for lines in accumulate(heights))
    return [*above, *step_rows(view, max(_FEWEST_STEPS, fitting)), *below]


def _newest_first(log: DecisionLog) -> Sequence[Decision]:
    """Order decisions by their dates if all have one or their files are several, else by place."""
    ordered = log.decisions if log.newest_first else log.decisions[::-1]
    if all(each.date for each in ordered) or len({each.file for each in ordered}) > 1:
        return sorted(ordered, key=lambda decision: decision.day or "", reverse=True)
    return ordered


def _decision_row(view: View, decision: Decision) -> Row:
    mark = "• " if decision.in_force else "? " if decision.status == "proposed" else "⊘ "
    day = f" {short_day(decision.day, view.current.date())}" if decision.day else ""
    return Row(
        unstressed(decision.title, "" if decision.in_force else "dim"),
        prefix=((mark, "code" if decision.in_force else "dim"),),
        suffix=((day if view.width > 30 else "", "faint"),),
        key=(decision.file, decision.id, decision.title, decision.status),
        message=DecisionSelected(decision),
        most_lines=4,
        folds=True,
    )


def decision_rows(view: View) -> list[Row]:
    """Fill DECISIONS. A title is often only a topic, so the choice or the reason follows it."""
    source, rows, lines = view.status.decisions_source, [], 2 if view.height > 16 else 1
    for number, decision in enumerate(_newest_first(view.status.decisions)):
        rows.append(_decision_row(view, decision))
        reason = decision.choice or decision.why
        if reason and decision.in_force and number < _MOST_EXPLAINED:
            rows.append(Row(unstressed(reason, "dim"), (("  ", ""),), most_lines=lines, folds=True))
    if not rows:
        invitation = f"Press {key_for('decide')} to record one."
        rows = [text_row(source.error or invitation, "bad" if source.error else "dim")]
        if source.text.strip():
            rows.append(_file_row(source.file, ((source.file, "heading"),)))
    return rows + doubt_rows(view, view.status.decision_doubts(), "decisions")
