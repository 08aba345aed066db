"""Clock-in: one card, and one key that resumes."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.binding import BindingType

from journal.clock.clock_in import plan_clock_in, plan_clock_in_at
from journal.clock.closing import plan_closing
from journal.progress.model import steps_of
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.sessions.model import PERSON
from journal.status.brief.budget import brief_of
from journal.status.model import Status
from journal.text.lines import split_lines
from journal.text.moments import age, epoch, now
from journal.text.plain import counted
from journal.tui.clock_out.screen import begin_clock_out
from journal.tui.dialogs import Choice, Dialog, TextDialog
from journal.tui.forms import ask_for_line, ask_for_time
from journal.tui.key_order import Action
from journal.tui.keys import bind, key_for
from journal.tui.rows.progress import Thread
from journal.tui.rows.text import brief_rows, inline, prose_row, unstressed
from journal.tui.rows.work import check_spans, state_spans
from journal.tui.shell import AppShell
from widgets.line_list import LineList
from widgets.rows import BLANK, Row, section, text_row, trimmed
from widgets.tones import Spans

_MOST_OFFERED = 20
_MOST_FACTS = 3
_MOST_ENTRY_LINES = 8


def _facts(label: str, values: Sequence[Spans], most_lines: int = 3) -> list[Row]:
    return [
        Row(spans, ((f"{'' if number else label:<14}", "dim"),), most_lines=most_lines)
        for number, spans in enumerate(values[:_MOST_FACTS])
    ]


def _step_rows(status: Status, thread: Thread) -> list[Row]:
    """Show the step to resume, with its notes."""
    if work := status.tasks.active:
        rows = [Row(inline(work.task, "bold"), (("◐ ", "warn"),), most_lines=4), BLANK]
        rows += _facts("Next action", [inline(work.next)] if work.next else [])
        rows += _facts("Hunch", [inline(work.hypothesis)] if work.hypothesis else [])
        return trimmed(rows + _facts("Ruled out", list(map(inline, reversed(work.ruled_out)))))
    if thread.step:
        mark = ("? ", "warn bold") if thread.doubt else ("☐ ", "accent")
        step = Row(inline(thread.step.title, "bold"), (mark,), most_lines=4)
        return [step, text_row(f"A guess: {thread.doubt}", "dim", 2)] if thread.doubt else [step]
    return [text_row(f"{thread.absence} Press {key_for('other_step')} to type a step.", "dim")]


def _since_last_session(status: Status) -> list[Spans]:
    left = epoch(status.last_session.ended) if status.last_session else 0
    commits = [commit for commit in status.recent if commit.is_work and commit.at > left]
    since: list[Spans] = []
    if commits:
        count = f"{counted(len(commits), 'commit')}, the last: " if left and commits[1:] else ""
        since.append(((count, ""), (f"{commits[0].short} ", "code"), (commits[0].subject, "")))
    if conversation := status.last_conversation:
        since.append(((f"{conversation.actor}: ", "code"), *inline(conversation.summary)))
    agents = (live for live in status.open_sessions if live.session.key != PERSON)
    return [*since, *(state_spans(live, now()) for live in agents)]


def _newest_entry_rows(status: Status) -> list[Row]:
    """Show a log's newest entry, which before the first clock-out says where work was left."""
    log = next((source for source in status.live_sources if source.progress.entries), None)
    if log is None or status.last_session:
        return []
    entry = log.progress.entries[0]
    lines = filter(str.strip, split_lines(log.source.text)[entry.line - 1 : entry.end_line])
    rows = [prose_row(line)._replace(most_lines=2) for line in list(lines)[:_MOST_ENTRY_LINES]]
    return section(f"The newest entry of {log.file}", rows)


class ResumeCard(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter,ctrl+s", "resume", "resume", "Clock in on this step"),
        bind("t", "choose", "other step", "Clock in on another step, or on none"),
        bind("b", "brief", "brief", "Read the whole brief"),
        bind("ctrl+t", "earlier", "earlier", "Clock in as of an earlier time"),
        bind("escape,q", "back", "cancel", "Close without clocking in"),
    ]
    box: LineList

    def __init__(self) -> None:
        super().__init__()
        self.box = LineList("Resume here", classes="pane box card")
        self.show_status(self.app.status)

    def show_status(self, status: Status) -> None:
        thread, work, last = self.app.thread, status.tasks.active, status.last_session
        self._step = work.task if work else thread.step.title if thread.step else ""
        rows = [*_step_rows(status, thread), BLANK]
        if last:
            origin = (f"  {last.actor}, {age(last.ended, now())}", "faint")
            rows += _facts("Last time", [(*inline(last.summary), origin)])
        rows += _facts("Since then" if last else "Latest", _since_last_session(status))
        rows += _facts("Checks", [check_spans(c, self.app.running_check) for c in status.checks])
        rows += _facts("Known issues", [unstressed(i.text) for i in status.current_issues()], 1)
        warnings = [finding.text for finding in status.findings() if not finding.is_news]
        rows += _facts("Warnings", [((text, "warn"),) for text in warnings], 2)
        self.box.show(trimmed([*trimmed(rows), BLANK, *_newest_entry_rows(status)]))

    def _plan(self, workspace: Workspace, step: str) -> Plan:
        return plan_clock_in(workspace, self.app.caller, step)

    async def action_resume(self) -> None:
        if await self.app.write(self._plan, self._step):
            self.action_back()

    async def action_earlier(self) -> None:
        at = await ask_for_time(self.app, "When did you start?")
        if at and await self.app.write(plan_clock_in_at, self.app.caller, self._step, at):
            self.action_back()

    async def action_choose(self) -> None:
        app, status = self.app, self.app.status
        steps = [
            *(item.title for item in steps_of(status.sources)[:_MOST_OFFERED]),
            *(work.task for work in status.tasks.waiting()),
            *(item.text for item in status.current_issues()[:_MOST_OFFERED]),
        ]
        options: list[tuple[str, Action]] = [
            ("Something else…", partial(ask_for_line, app, "Work on", self._plan)),
            *((step, partial(app.write, self._plan, step)) for step in dict.fromkeys(steps)),
            ("Clock in without choosing", partial(app.write, self._plan, "")),
        ]
        clock_in = await app.ask(Choice("Work on", options))
        if clock_in and await clock_in():
            self.action_back()

    async def action_brief(self) -> None:
        if brief := await self.app.attempt(brief_of, self.app.status):
            self.app.push_screen(TextDialog("The brief", brief_rows(brief.text)))


async def begin_clock_in(app: AppShell) -> None:
    """Offer to close a session that was left open, and then show the card."""
    await app.git_has_answered.wait()
    live = app.own_session
    if live and live.left_open:
        options = (
            ("Close it without a summary, and clock in", "close"),
            ("Clock out of it, with a summary", "clock out"),
            ("Go on with it", "go on"),
        )
        since = f"You clocked in {age(live.session.started, now())} and never clocked out."
        explanation = f"{since} Time asleep is not counted."
        answer = await app.ask(Choice("A session was left open", options, explanation))
        if answer == "clock out":
            await begin_clock_out(app)
        if not (answer == "go on" or (answer == "close" and await app.write(plan_closing, live))):
            return
    app.start_checks(app.due_checks())
    app.push_screen(ResumeCard())
