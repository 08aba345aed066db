"""The one page of a usual clock-out: what happened, what is next, and what will be written."""

import asyncio
from collections.abc import Iterator
from functools import partial
from string import digits

from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll

from journal.clock.checklist import checks_that_ran
from journal.clock.clock_out import plan_clock_out
from journal.errors import JournalError
from journal.evidence import check_summary
from journal.progress.model import Item, steps_of
from journal.repo.plan import JOURNAL, Change
from journal.repo.plan_text import change_diff
from journal.repo.workspace import Workspace
from journal.sessions.model import Session
from journal.text.plain import counted, some
from journal.tui.clock_out.checklist import Checklist, Observations
from journal.tui.clock_out.pages import SteeredPage, box_row
from journal.tui.forms import note_question
from journal.tui.keys import with_keys
from journal.tui.rows.text import change_rows, inline
from journal.tui.rows.work import field_label, line_counts, outcome_span
from widgets.fields import Field, Question
from widgets.line_list import LineList
from widgets.rows import Row, section, text_row, trimmed
from widgets.tones import plain

_MOST_LISTED = 200
_TYPING_SECONDS = 0.2


def _edit_rows(change: Change, encoding: str) -> list[Row]:
    """Show the lines that the user's own file gains and loses. A new number alone is no news."""
    lines = [line for line in change_diff(change, encoding)[2:] if line[:1] in ("+", "-")]
    gained, lost = ({line[1:].lstrip(digits) for line in lines if line[0] == m} for m in "+-")
    renumbered = gained & lost
    rows = change_rows(line for line in lines if line[1:].lstrip(digits) not in renumbered)
    return [row._replace(most_lines=3) for row in rows]


def _session_rows(session: Session, seen: Observations) -> Iterator[Row]:
    """List the files, commits and commands that the session's record will hold."""
    if session.files:
        yield text_row(some(session.files, 6), "dim")
    for commit in (commit for commit in seen.observed.commits if commit.short in session.commits):
        sizes = [s for s in seen.sizes.get(commit.hash, ()) if s.path in dict(commit.contents)]
        counts = line_counts(sum(s.added for s in sizes), sum(s.removed for s in sizes))
        yield Row(((f"{commit.subject} ", ""), *counts), ((f"{commit.short} ", "code"),))
    for run in seen.observed.commands[-_MOST_LISTED:]:
        times = (f" ×{run.times}" if run.times > 1 else "", "dim")
        yield Row(((run.command, ""), times), (outcome_span(run.exit_code),))


def _preview_rows(workspace: Workspace, checklist: Checklist, seen: Observations) -> list[Row]:
    """Say in words what the clock-out will write."""
    app, request = checklist.app, checklist.request()
    ran = checks_that_ran(app.status.checks, checklist.opened)
    try:
        named = request._replace(summary=request.summary.strip() or "…")
        plan, session, *_ = plan_clock_out(workspace, app.caller, named, ran)
    except JournalError as error:
        return [text_row(line, "bad") for line in str(error).splitlines()]
    rows: list[Row] = []
    for change in plan.visible():
        if not change.file.startswith(f"{JOURNAL}/"):
            edits = _edit_rows(change, workspace.config.encoding)
            rows += section(change.file, edits, "new" if change.old is None else "")
    notes = [*request.work.texts.items()]
    notes += [(key, text) for key, texts in request.work.add.items() for text in texts]
    labelled = [Row(inline(text), ((f"{field_label(key):<13}", "dim"),)) for key, text in notes]
    rows += section("Notes on the step", labelled)
    sizes = {"commit": len(session.commits), "file": len(session.files)}
    facts = [counted(size, noun) for noun, size in sizes.items() if size] or ["No commit or change"]
    facts += [f"until {request.at:%a %H:%M}"] if request.at else []
    record = [
        text_row(", ".join((*facts, *map(check_summary, ran)))),
        *_session_rows(session, seen),
    ]
    remarks = [text_row(with_keys(remark), "dim", most_lines=2) for remark in plan.remarks]
    return trimmed(rows + section("A record of this session", record) + remarks)


def _titled(title: str, *fields: Field) -> Vertical:
    box = Vertical(*fields, classes="pane fields")
    box.border_title = plain(title)
    return box


class Summary(SteeredPage):
    TITLE = "Tick what is done"

    def __init__(self, checklist: Checklist) -> None:
        super().__init__(checklist)
        self._commit = LineList("Git", classes="pane")
        self._preview = LineList("What will be written", id="preview", classes="pane fills")
        self._preview.show([text_row("Working it out…", "dim")])
        self._has_asked = False

    def compose(self) -> ComposeResult:
        summary, work = self.field(Question("summary", hint="one line")), self.checklist.work
        notes = [
            self.field(note_question(work, key), "work-") for key in ("next", "ruled_out") if work
        ]
        step = self.field(Question("next", "New step", hint="the first thing next time"))
        with VerticalScroll(id="answers", can_focus=False):
            yield _titled("What happened in this session?", summary)
            yield from (self.boxes, _titled("For next time", *notes, step), self._commit)
        yield self._preview

    def suggest(self, summary: str) -> None:
        """Prefill the summary, so that typing replaces it. It comes late, since it needs git."""
        field = self.fields["summary"].input
        if not field.value and "summary" not in self.checklist.draft.typed:
            self.checklist.suggested_summary = self.prefilled["summary"] = field.value = summary
            field.select_all()

    def _step_rows(self) -> Iterator[Row]:
        """Offer the current step, those that look done, or else the first."""
        checklist, request, own = self.checklist, self.checklist.request(), self.checklist.own_step
        steps = steps_of(self.app.status.sources)
        offered = [item for item in steps if item.looks_done]
        boxes: dict[Item | None, tuple[str, bool]] = {}
        if checklist.work:
            boxes[own] = checklist.work.task, bool(request.finishes_task)
        for step in (*(offered if offered or checklist.work else steps[:1]), *request.ticked):
            boxes.setdefault(step, (step.title, step in request.ticked))
        for item, (title, is_ticked) in boxes.items():
            yield box_row(title, is_ticked, item or title, partial(checklist.toggle_step, item))
            if item and item.looks_done:
                yield text_row(f"looks done: {item.looks_done}", "dim", 4, most_lines=1)

    def _commit_rows(self) -> Iterator[Row]:
        checklist, draft, files = self.checklist, self.checklist.draft, self.checklist.uncommitted
        what = "the work picked below" if self.app.config.private else "the journal"
        toggle = partial(checklist.change, commit=not draft.commit)
        yield box_row(f"Commit {what} (never pushed)", draft.commit, ("commit",), toggle)
        if draft.commit and files[1:]:
            is_all = set(files) <= set(draft.commit_work)
            toggle = partial(checklist.change, commit_work=[] if is_all else files)
            yield box_row(f"and all {len(files)} files", is_all, ("all",), toggle, 2)
        for path in files[:_MOST_LISTED] if draft.commit else ():
            toggle = partial(checklist.toggle_file, path)
            yield box_row(f"and {path}", path in draft.commit_work, path, toggle, 2)

    def draw(self) -> None:
        self.boxes.show(list(self._step_rows()))
        self._commit.show(list(self._commit_rows()))
        self.boxes.display, self._commit.display = bool(self.boxes.rows), bool(self.app.status.git)
        is_finished = self.checklist.request().finishes_task
        for name, field in self.fields.items():
            field.display = not (is_finished and name.startswith("work-"))
        self._show_preview(0)

    def on_input_changed(self) -> None:
        self._show_preview(_TYPING_SECONDS)

    @work(exclusive=True)
    async def _show_preview(self, delay: float) -> None:
        await asyncio.sleep(delay)
        if seen := self.checklist.observations:
            preview = partial(_preview_rows, self.app.surveyed_workspace(), self.checklist, seen)
            self._preview.show(await asyncio.to_thread(preview))

    def takes_enter(self) -> bool:
        """Ask once what comes next, where the next session would not know."""
        request, action, wanted = self.checklist.request(), self.fields.get("work-next"), None
        if not request.summary.strip():
            return False
        if action and action.input.has_focus and not action.input.is_untouched:
            wanted = self.fields["work-ruled_out"]
        elif self._has_asked or not self.fields["summary"].input.has_focus:
            wanted = None
        elif action and not request.finishes_task:
            wanted = None if request.work.texts else action
        elif not request.next and set(steps_of(self.app.status.sources)) <= set(request.ticked):
            wanted = self.fields["next"]
        if wanted:
            self._has_asked = True
            self.screen.set_focus(wanted.input)
            wanted.input.select_all()
        return wanted is not None
