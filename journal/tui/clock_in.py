"""Clock-in: one card, and one key that resumes."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from journal.clock.clock_in import plan_clock_in
from journal.clock.closing import plan_closing
from journal.clock.forgotten import plan_clock_in_at
from journal.progress.model import steps_of
from journal.status.brief.actions import brief_of
from journal.status.model import Status
from journal.text.moments import age, now
from journal.text.plain import clip, without_emphasis
from journal.tui.base.dialogs import Answers, Choice, Form, Question, TextDialog
from journal.tui.base.screen import Dialog, bind
from journal.tui.base.shell import AppShell
from journal.tui.clock_out.screen import begin_clock_out
from journal.tui.forms import ask_for_time
from widgets.line_list import LineList
from widgets.resume_rows import resume_rows
from widgets.text_rows import brief_rows

_MOST_OFFERED = 20


class ResumeCard(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter,ctrl+s", "resume", "resume", "Clock in on this step"),
        bind("t", "choose", "other step", "Clock in on another step, or on none"),
        bind("b", "brief", "brief", "Read the whole brief"),
        bind("ctrl+t", "earlier", "earlier", "Clock in as of an earlier time"),
        bind("escape,q", "back", "cancel", "Close without clocking in"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._card = LineList("Resume here", classes="pane box card")
        self.show_status(self.journal.status)

    def compose(self) -> ComposeResult:
        yield from (self._card, self.footer)

    def show_status(self, status: Status) -> None:
        thread, work = self.journal.thread, status.tasks.active
        self._step = work.task if work else thread.step.title if thread.step else ""
        self._card.show(resume_rows(status, thread, now(), self.journal.checks.running))

    async def _clock_in(self, step: str) -> object:
        app = self.journal
        return await app.write(lambda workspace: plan_clock_in(workspace, app.caller, step))

    async def action_resume(self) -> None:
        if await self._clock_in(self._step):
            self.action_back()

    async def action_earlier(self) -> None:
        app = self.journal
        at = await ask_for_time(app, "When did you start?")
        if at and await app.write(lambda ws: plan_clock_in_at(ws, app.caller, self._step, at)):
            self.action_back()

    async def action_choose(self) -> None:
        async def typed(answers: Answers) -> object:
            return await self._clock_in(answers["step"])

        status = self.journal.status
        steps = [
            *(item.title for item in steps_of(status.sources)[:_MOST_OFFERED]),
            *(work.task for work in status.tasks.waiting()),
            *(item.text for item in status.current_issues()[:_MOST_OFFERED]),
        ]
        options: list[tuple[str, str | Form]] = [
            (
                "Something else…",
                Form("Work on", [Question("step", "", hint="in a few words")], typed),
            ),
            *((clip(without_emphasis(step), 150), step) for step in dict.fromkeys(steps)),
            ("Clock in without choosing", ""),
        ]
        chosen = await self.journal.ask(Choice("Work on", options))
        if chosen is None:
            return
        if await (self.journal.ask(chosen) if isinstance(chosen, Form) else self._clock_in(chosen)):
            self.action_back()

    async def action_brief(self) -> None:
        if brief := await self.journal.attempt(lambda ws: brief_of(ws, self.journal.status)):
            self.app.push_screen(TextDialog("The brief", brief_rows(brief.text)))


async def begin_clock_in(app: AppShell) -> None:
    """Offer to close a session that was left open, and then show the card."""
    await app.feed.is_complete.wait()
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
    app.checks.start(app.checks.due())
    app.push_screen(ResumeCard())
