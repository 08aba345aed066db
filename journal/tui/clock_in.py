"""Clock-in: where things stand, with the checks running beside it, and then one task."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Vertical

from journal.clock.clock_in import plan_clock_in
from journal.clock.closing import plan_closing
from journal.progress.model import steps_of
from journal.status.brief.budget import write_brief
from journal.status.drift.fixes import plan_fix
from journal.status.model import Finding, Status
from journal.text.lines import split_lines
from journal.text.moments import age, now
from journal.tui.base.dialogs import Choice
from journal.tui.base.screen import bind
from journal.tui.base.shell import AppShell
from journal.tui.base.wizard import Step, Wizard
from journal.tui.checks import ChecksStep
from journal.tui.clock_out.screen import begin_clock_out
from widgets.fields import Field
from widgets.line_list import LineList
from widgets.rows import BLANK, Row, section, trimmed
from widgets.text_rows import brief_rows, inline, markdown_rows

_MOST_ENTRY_LINES = 14
_MOST_OFFERED = 20
_ROLES = {"next": "open", "doing": "in progress"}
# What the bar and the checks beside it show, and what points to commands.
_TOLD_OTHERWISE = ("Journal of ", "Checks: ", "Left out: ", "More: ")
_FIX = bind("f", "fix", "fix", "Fix the first warning that offers a fix")


def _newest_entry_rows(status: Status) -> list[Row]:
    """Before the first clock-out, a log's own entry says where the work was left."""
    log = next((each for each in status.live_sources if each.progress.entries), None)
    if log is None or status.last_session:
        return []
    entry, source = log.progress.entries[0], log.source
    lines = split_lines(source.text)[entry.line - 1 : entry.end_line][:_MOST_ENTRY_LINES]
    return section(f"The newest entry of {source.file}", markdown_rows("\n".join(lines)))


class Standing(ChecksStep):
    """A person reads the same brief as an agent."""

    BINDINGS: ClassVar[list[BindingType]] = [_FIX]

    def __init__(self) -> None:
        super().__init__()
        self.brief = LineList("Where things stand", classes="pane")

    def compose(self) -> ComposeResult:
        checks = Vertical(*super().compose(), id="standing-checks")
        yield Container(self.brief, checks, classes="split")

    @property
    def _fixable(self) -> Finding | None:
        return next((finding for finding in self.journal.status.drift if finding.fix), None)

    def has_room_for_output(self) -> bool:
        return self.screen.has_class("wide") and not self.screen.has_class("short")

    def show_status(self, status: Status) -> None:
        brief = write_brief(status, now(), self.journal.feed.config.brief_budget).text
        brief = brief.replace(" (`journal show TOPIC`)", "")
        lines = [line for line in brief.split("\n") if not line.startswith(_TOLD_OTHERWISE)]
        is_roomy = self.screen.has_class("roomy") and not self.screen.has_class("narrow")
        rows = brief_rows("\n".join(lines), is_spaced=is_roomy)
        self.brief.show(trimmed([*rows, BLANK, *_newest_entry_rows(status)]))
        super().show_status(status)

    async def action_fix(self) -> None:
        if finding := self._fixable:
            await self.journal.write(lambda ws: plan_fix(ws, self.journal.caller, finding))


class Task(Step):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("down", "step(1)", "choose", "Choose the next task"),
        bind("up", "step(-1)", "before", "Choose the task before", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.list = LineList("Choose one task", classes="pane")
        self.field = Field("task", "New task", hint="type one of your own")
        self.list.steered, self.list.can_focus = True, False

    def compose(self) -> ComposeResult:
        yield self.list
        yield Vertical(self.field, classes="pane fields")

    def enter(self) -> None:
        self.screen.set_focus(self.field.input)

    def show_status(self, status: Status) -> None:
        tasks, progress = status.tasks, status.progress
        offers = [(work.task, "active") for work in filter(None, [tasks.active])]
        offers += [
            (item.title, "done?" if item.looks_done else _ROLES[item.role])
            for item in steps_of(status.sources)[:_MOST_OFFERED]
            if not (tasks.active and item.is_step_of(tasks.active))
        ]
        offers += [(work.task, "paused") for work in tasks.waiting()]
        offers += [(item.text, "known issue") for item in progress.blockers[:10]]
        sources = dict(reversed(offers))
        rows = [
            Row(inline(text), (), ((f" {sources[text]}", "dim"),), text, text, 2)
            for text in dict.fromkeys(text for text, _ in offers)
        ]
        self.list.show([*rows, Row((("Clock in without choosing", "dim"),), key="", target="")])

    def on_input_changed(self) -> None:
        self.list.steered = not self.field.input.value.strip()
        self.list.refresh()

    def action_step(self, step: int) -> None:
        self.list.action_step(step)

    @property
    def chosen(self) -> str:
        return self.field.input.value.strip() or str(self.list.target or "")


class ClockInScreen(Wizard):
    def __init__(self) -> None:
        self._task_step = Task()
        super().__init__("Clock in", (Standing(), self._task_step))

    async def on_input_submitted(self) -> None:
        await self.finish()

    async def on_line_list_chosen(self) -> None:
        if self.is_on_last:
            await self.finish()

    async def finish(self) -> None:
        app, task = self.journal, self._task_step.chosen
        if self.is_active and await app.write(lambda ws: plan_clock_in(ws, app.caller, task)):
            self.action_back()


async def begin_clock_in(app: AppShell) -> None:
    """A session left open is offered for closing first."""
    live = app.feed.own
    if live and live.left_open:
        options = (
            ("Close it without a summary, and clock in", "close"),
            ("Clock out of it, with a summary", "clock out"),
            ("Go on with it", "go on"),
        )
        since = f"You clocked in {age(live.session.started, now())} and never clocked out."
        answer = await app.ask(
            Choice("A session was left open", options, f"{since} Time asleep is not counted.")
        )
        if answer == "clock out":
            await begin_clock_out(app)
        if answer in (None, "clock out"):
            return
        if answer == "close" and not await app.write(lambda ws: plan_closing(ws, live)):
            return
    app.push_screen(ClockInScreen())
