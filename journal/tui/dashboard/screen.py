"""The three live panes, under the bar and over the drift."""

import time
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType

from journal.decisions.model import Decision
from journal.evidence import Evidence
from journal.history.model import Link
from journal.progress.model import ROLES, Item
from journal.repo.git.model import ChangedFile
from journal.status.changes import first_changed_line
from journal.status.model import Finding, Status
from journal.status.steps import first_step
from journal.text.moments import now
from journal.text.plain import counted
from journal.tui.base.screen import JournalScreen
from journal.tui.dashboard.keys import ACTIONS
from widgets.bars import Bar
from widgets.decision_rows import decision_rows
from widgets.drift_rows import drift_rows
from widgets.line_list import LineList
from widgets.panes import Panes
from widgets.progress_rows import StepsView, item_row, progress_meter, progress_rows, warning_rows
from widgets.rows import Fold, Row
from widgets.status_parts import status_parts
from widgets.text_rows import source_rows
from widgets.tones import Spans
from widgets.work_rows import WorkView, work_rows

_ROOMY_LINES = 32


class Dashboard(JournalScreen):
    BINDINGS: ClassVar[list[BindingType]] = list(ACTIONS)
    AUTO_FOCUS = "#progress"

    def __init__(self) -> None:
        super().__init__()
        self.top = Bar(id="top", gap=3)
        self.progress = LineList(id="progress", classes="pane")
        self.decisions = LineList(id="decisions", classes="pane")
        self.work = LineList(id="work", classes="pane")
        self.drift = LineList(id="drift")
        self.panes = Panes(
            (self.progress, self.decisions, self.work), ("PROGRESS", "DECISIONS", "WORK")
        )
        self._whole: dict[LineList, str] = {}  # the file that a pane shows in full
        self._opened: frozenset[Fold] = frozenset()
        self._shown: dict[LineList, object] = {}
        self._settled = False  # what is read at the start is not a change

    def compose(self) -> ComposeResult:
        yield from (self.top, self.panes, self.drift, self.footer)

    def on_mount(self) -> None:
        self.show_status(self.journal.status)
        self.set_interval(10, self._show_times)
        if self.journal.clocking_out:
            self.call_after_refresh(
                self.journal.act, lambda: self.app.run_action("do('clock_out')")
            )
        elif self.journal.is_above_projects:
            self.call_after_refresh(self.app.run_action, "do('projects')")

    def on_resize(self) -> None:
        self.show_status(self.journal.status)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, LineList) and event.widget in self.panes.panes:
            self.panes.chosen = event.widget
        self._show_drift(self.journal.status)

    def _show_top(self) -> None:
        feed = self.journal.feed
        elapsed = time.monotonic() - feed.read_at
        running = self.journal.checks.running
        self.top.show(status_parts(feed.status, feed.config, feed.own, elapsed, running))

    def _show_times(self) -> None:
        self._show_top()
        self._show_work(self.journal.status, highlight=False)

    def _show_work(self, status: Status, *, highlight: bool) -> None:
        on_save = tuple(check.name for check in self.journal.feed.config.checks if check.on_save)
        is_tight = self.app.size.height < _ROOMY_LINES and not self.panes.zoomed
        view = WorkView(now(), self._opened, self.journal.checks.running, on_save, is_tight)
        self.work.show(work_rows(status, view), highlight=highlight)

    def _is_due(self, pane: LineList, *state: object) -> bool:
        """A long file's rows are made again only when it has changed."""
        is_due, self._shown[pane] = self._shown.get(pane) != state, state
        return is_due

    def show_status(self, status: Status) -> None:
        self._draw(status, highlight=True)

    def _draw(self, status: Status, *, highlight: bool) -> None:
        highlight = highlight and self._settled
        self._settled = status.git is not None or bool(status.no_git)
        self._show_top()
        self._show_progress(status, highlight=highlight)
        self._show_decisions(status, highlight=highlight)
        self._show_work(status, highlight=highlight)
        self._show_drift(status)
        count = len(status.decisions.decisions)
        self.panes.remark(
            self.progress, progress_meter(status.lead.progress), self._origin(self.progress)
        )
        self.panes.remark(
            self.decisions, ((str(count), "dim"),) if count else (), self._origin(self.decisions)
        )
        self.panes.arrange_panes()

    def _whole_text(self, pane: LineList) -> str | None:
        status = self.journal.status
        sources = (*(each.source for each in status.sources), status.decisions_source)
        return next((each.text for each in sources if each.file == self._whole.get(pane)), None)

    def _show_progress(self, status: Status, *, highlight: bool) -> None:
        step, work = first_step(status), status.tasks.active
        view = StepsView(
            now().replace(second=59, microsecond=0),
            self._opened,
            frozenset(
                (f.file, f.line) for f in status.drift if f.evidence is Evidence.CONTRADICTED
            ),
            step and step.item,
            bool(step and step.doubt),
            work,
            status.state_is_stale,
        )
        whole, doubts = self._whole_text(self.progress), status.step_doubts()
        if self._is_due(self.progress, status.sources, doubts, whole, view):
            rows = (
                progress_rows(status.sources, doubts, view) if whole is None else source_rows(whole)
            )
            self.progress.show(rows, highlight=highlight)
            # Git may name another source as the leading one, just after the first frame.
            if view.first and not self.journal.feed.is_complete.is_set():
                self.progress.select(item_row(view.first).key)

    def _show_decisions(self, status: Status, *, highlight: bool) -> None:
        source, log, doubts = status.decisions_source, status.decisions, status.decision_doubts()
        whole = self._whole_text(self.decisions)
        if self._is_due(self.decisions, source, log, whole, doubts, self._opened):
            digest = warning_rows(doubts, self._opened, "decisions")
            rows = (
                digest + decision_rows(source, log, now().date())
                if whole is None
                else source_rows(whole)
            )
            self.decisions.show(rows, highlight=highlight)
            # Git's dates put them in another order, just after the first frame.
            if not self.journal.feed.is_complete.is_set():
                self.decisions.action_edge(-1)

    def _origin(self, pane: LineList) -> Spans:
        if pane in self._whole:
            return ((f"{self._whole[pane]}, whole", "accent"),)
        decided = self.journal.status.decisions.decisions if pane is self.decisions else ()
        files = {decision.file for decision in decided}
        return (
            ((counted(len(files), "file") if len(files) > 1 else min(files), "dim"),)
            if files
            else ()
        )

    def _show_drift(self, status: Status) -> None:
        """One line each, until the user goes there to read them."""
        is_open = self.drift.has_focus
        rows: list[Row] = drift_rows(status, 0 if is_open else 1)
        room = max(1, self.app.size.height // (3 if is_open else 20))
        if not is_open and len(rows) > room:
            more = ((f"  {len(rows) - room} more: press 4", "dim"),)
            rows = [*rows[: room - 1], rows[room - 1]._replace(suffix=more)]
        self.drift.show(rows)
        self.drift.styles.height = max(1, min(self.drift.virtual_size.height, room))
        self.drift.display = bool(rows)
        if is_open and not rows:
            self.set_focus(self.panes.chosen)

    @property
    def pane(self) -> LineList:
        return self.drift if self.drift.has_focus else self.panes.chosen

    @property
    def target(self) -> object:
        """In a whole file, the item or decision that the line belongs to."""
        target, status = self.pane.target, self.journal.status
        if not isinstance(target, int):
            return target
        items = (
            i
            for source in status.sources
            for role in ROLES[::-1]
            for i in source.progress.items(role)
        )
        things: tuple[Item | Decision, ...] = (
            status.decisions.decisions if self.pane is self.decisions else tuple(items)
        )
        own = (thing for thing in things if thing.file == self._whole.get(self.pane))
        return next((thing for thing in own if thing.line <= target <= thing.end_line), None)

    def action_pane(self, number: int) -> None:
        if number < len(self.panes.panes):
            self.panes.choose(self.panes.panes[number])
        elif self.drift.rows:
            self.set_focus(self.drift)
        else:
            self.journal.show_notice("There is no warning: the journal and the repository agree.")

    def action_turn(self, step: int) -> None:
        stops = [*self.panes.panes, *[self.drift] * bool(self.drift.rows)]
        self.action_pane((stops.index(self.pane) + step) % len(stops) if self.pane in stops else 0)

    def action_zoom(self) -> None:
        self.panes.zoomed = not self.panes.zoomed
        self._draw(self.journal.status, highlight=False)

    def on_line_list_chosen(self) -> None:
        self.journal.act(self.action_open)

    async def action_open(self) -> None:
        if isinstance(fold := self.pane.target, Fold):
            self._opened ^= {fold}
            self._draw(self.journal.status, highlight=False)
        else:
            await self.app.run_action("do('open')")

    def place(self) -> tuple[str, int]:
        status, target = self.journal.status, self.pane.target
        if isinstance(target, Item | Decision | Finding) and target.file:
            return target.file, target.line or 1
        if isinstance(target, int):
            return self._whole[self.pane], target
        if isinstance(target, ChangedFile):
            return target.path, 1
        if isinstance(target, Link) and target.kind == "file":
            return target.id, target.number
        if self.pane is self.work:
            file = getattr(target, "record", None) or getattr(target, "file", None)
            return file or (status.tasks.active.file if status.tasks.active else ""), 1
        if isinstance(target, Fold) and target.part != "warnings":
            return target.file, 1
        return status.decisions_source.file if self.pane is self.decisions else status.lead.file, 1

    async def action_edit(self) -> None:
        file, line = self.place()
        if isinstance(self.target, ChangedFile):
            line = await self.journal.attempt(lambda ws: first_changed_line(ws, file)) or 1
        if file:
            await self.journal.edit(file, line)
        else:
            self.journal.show_notice("This line has no file to edit.")

    async def action_whole_file(self) -> None:
        pane, (file, line), target = self.pane, self.place(), self.target
        if not self._whole.pop(pane, None):
            self._whole[pane] = file
            if pane not in (self.progress, self.decisions) or not self._whole_text(pane):
                del self._whole[pane]
                await self.app.run_action("do('read_file')")
                return
        self._draw(self.journal.status, highlight=False)
        wanted = line if pane in self._whole else target
        at = next((at for at, row in enumerate(pane.rows) if wanted and row.target == wanted), None)
        if at is not None:
            pane.move_to(at)
            pane.call_after_refresh(pane.centre_on, at)
