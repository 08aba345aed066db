"""The one page of a usual clock-out: what happened, what is next, and what will be written."""

import asyncio

from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll

from journal.clock.draft import tick_name
from journal.progress.model import Item, steps_of
from journal.status.model import Status
from journal.tui.base.dialogs import Question
from journal.tui.clock_out.checklist import Checklist
from journal.tui.clock_out.preview import preview_rows
from journal.tui.clock_out.steps import SteeredPage
from journal.tui.forms import note_question
from widgets.clock_out_rows import box_row
from widgets.line_list import LineList
from widgets.rows import Row, text_row
from widgets.tones import plain

_FINISH, _COMMIT, _ALL = ("finish",), ("commit",), ("all",)
_MOST_FILES = 200
_TYPING_SECONDS = 0.2


def _evidence_rows(item: Item | None) -> list[Row]:
    if item and item.looks_done:
        return [text_row(f"looks done: {item.looks_done}", "dim", 4)._replace(most_lines=1)]
    return []


class Summary(SteeredPage):
    def __init__(self, checklist: Checklist) -> None:
        super().__init__(checklist, "Tick what is done")
        self.preview = LineList("What will be written", id="preview", classes="pane")
        self.preview.show([text_row("Working it out…", "dim")])
        self._has_asked = False

    def compose(self) -> ComposeResult:
        summary = Vertical(
            self.field(Question("summary", "", hint="one line")), classes="pane fields"
        )
        summary.border_title = plain("What happened in this session?")
        task = self.checklist.task
        fields = [
            self.field(note_question(task, key), "work-") for key in ("next", "ruled_out") if task
        ]
        fields.append(self.field(Question("next", "New step", hint="the first thing next time")))
        following = Vertical(*fields, classes="pane fields")
        following.border_title = plain("For next time")
        yield VerticalScroll(summary, self.list, following, id="answers", can_focus=False)
        yield self.preview

    def suggest(self, summary: str) -> None:
        """Prefill the summary, so that typing replaces it. It comes late, since it needs git."""
        field = self.fields["summary"].input
        if not field.value and "summary" not in self.checklist.draft.typed:
            self.checklist.suggested_summary = self.prefilled["summary"] = field.value = summary
            field.select_all()

    def _step_rows(self, status: Status) -> list[Row]:
        checklist, request = self.checklist, self.checklist.request(status)
        own, rows = checklist.own_step(status), []
        if task := checklist.task:
            rows += [box_row(task.task, bool(request.finishes_task), _FINISH), *_evidence_rows(own)]
        steps = steps_of(status.sources)
        offered = [item for item in steps if item.looks_done]
        offered = offered if offered or task else steps[:1]
        for item in dict.fromkeys((*offered, *request.ticked)):
            if item != own:
                rows += [box_row(item.title, item in request.ticked, item), *_evidence_rows(item)]
        return rows

    def _commit_rows(self) -> list[Row]:
        draft, files = self.checklist.draft, self.checklist.uncommitted
        what = "the work picked below" if self.journal.feed.config.private else "the journal"
        rows = [box_row(f"Commit {what} (never pushed)", draft.commit, _COMMIT)]
        if draft.commit and files[1:]:
            is_all = set(files) <= set(draft.commit_work)
            rows.append(box_row(f"and all {len(files)} files", is_all, _ALL, 2))
        for path in files[:_MOST_FILES] if draft.commit else ():
            rows.append(box_row(f"and {path}", path in draft.commit_work, path, 2))
        return rows

    def show_status(self, status: Status) -> None:
        self.list.show([*self._step_rows(status), *(self._commit_rows() if status.git else ())])
        self.list.display = bool(self.list.rows)
        is_finished = self.checklist.request(status).finishes_task
        for name, field in self.fields.items():
            field.display = not (is_finished and name.startswith("work-"))
        self._show_preview()

    def on_input_changed(self) -> None:
        self._show_preview()

    @work(exclusive=True)
    async def _show_preview(self) -> None:
        await asyncio.sleep(_TYPING_SECONDS)
        if self.checklist.observations and not self.checklist.is_writing:
            workspace = self.journal.feed.workspace()
            self.preview.show(await asyncio.to_thread(preview_rows, workspace, self.checklist))

    def action_tick(self) -> None:
        checklist, target = self.checklist, self.list.target
        if isinstance(target, Item):
            checklist.toggle("ticked", tick_name(target))
        elif isinstance(target, str):
            checklist.toggle("commit_work", target)
        elif target == _FINISH:
            checklist.change(finishes_task=not checklist.request(self.journal.status).finishes_task)
        elif target == _COMMIT:
            checklist.change(commit=not checklist.draft.commit)
        elif target == _ALL:
            is_all = set(checklist.uncommitted) <= set(checklist.draft.commit_work)
            checklist.change(commit_work=[] if is_all else checklist.uncommitted)
        self.journal.show_status()

    def takes_enter(self) -> bool:
        """Ask once what comes next, where the next session would not know."""
        status, action = self.journal.status, self.fields.get("work-next")
        request, wanted = self.checklist.request(status), None
        if action and action.input.has_focus and not action.input.is_untouched:
            wanted = self.fields["work-ruled_out"]
        elif self._has_asked or not self.fields["summary"].input.has_focus:
            wanted = None
        elif action and not request.finishes_task:
            wanted = None if request.work.texts else action
        elif not request.next and not set(steps_of(status.sources)) - set(request.ticked):
            wanted = self.fields["next"]
        if wanted:
            self._has_asked = True
            self.screen.set_focus(wanted.input)
            wanted.input.select_all()
        return wanted is not None
