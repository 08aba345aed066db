"""What the dashboard's keys do wherever the cursor is."""

import asyncio
import os
from functools import partial

from journal.checks.actions import plan_on_save
from journal.machine.programs import copy_to_system, go_to_pane
from journal.progress import corrections
from journal.progress.corrections import offered_lists, plan_next_list
from journal.progress.model import OPEN_ROLES
from journal.progress.tasks import plan_start
from journal.repo.plan import Plan
from journal.status.brief.budget import brief_of
from journal.status.standup import read_standup
from journal.tui import checks, forms
from journal.tui.clock_in import begin_clock_in
from journal.tui.clock_out.screen import begin_clock_out
from journal.tui.dashboard.panes import agent_to_go_to
from journal.tui.dashboard.reader import CursorReader
from journal.tui.dialogs import Answers, Choice, Form, fill_in
from journal.tui.handoff_editor import hand_off
from journal.tui.history.screen import HistoryScreen
from journal.tui.history.search import SearchScreen
from journal.tui.key_order import Action
from journal.tui.keys import key_for
from journal.tui.pages import newest_run_page
from journal.tui.projects import ProjectsScreen
from journal.tui.rows.markdown import markdown_page
from journal.tui.rows.text import brief_rows
from journal.work.actions import plan_update
from journal.work.model import WORK_FIELDS, WorkState
from widgets.fields import Question
from widgets.line_list import LineList
from widgets.reader import page_of
from widgets.selections import CheckSelected, DecisionSelected, StepSelected


class DashboardActions:
    """`pane` is the list that the cursor is in."""

    def __init__(self, pane: LineList, reader: CursorReader) -> None:
        self.app, self.pane, self.reader = reader.app, pane, reader
        self.clock_in = partial(begin_clock_in, self.app)
        self.clock_out = partial(begin_clock_out, self.app)
        self.hand_off = partial(hand_off, self.app)
        self.undo = partial(forms.ask_to_undo, self.app)
        self.decide = partial(forms.ask_for_decision, self.app)

    async def sessions(self) -> None:
        self.app.push_screen(HistoryScreen())

    async def search(self) -> None:
        self.app.push_screen(SearchScreen())

    async def projects(self) -> None:
        self.app.push_screen(ProjectsScreen())

    async def add(self) -> None:
        step, decision = self.pane.record(StepSelected), self.pane.record(DecisionSelected)
        if decision or self.pane.id == "decisions":
            await self.decide()
        elif self.pane.id == "work":
            await self.note()
        else:
            role = step.role if step and step.role in OPEN_ROLES else "next"
            await forms.ask_for_step(self.app, role)

    async def type_step(self) -> None:
        app, hint = self.app, "one step, in a few words"
        await forms.ask_for_line(
            app, "Work on", lambda ws, text: plan_start(ws, app.caller, text), hint=hint
        )

    async def _current_work(self) -> WorkState | None:
        """Give the step that notes go to. One that is not taken up yet has no record."""
        if not (self.app.status.tasks.active or self.app.thread.step):
            await self.type_step()
        step = self.app.thread.step
        return self.app.status.tasks.active or (step and WorkState(step.name, step=step.title))

    async def _write_notes(self, work: WorkState, answers: Answers) -> Plan | None:
        app = self.app
        if not work.file and not await app.write(plan_start, app.caller, work.step):
            return None
        update = forms.typed_notes(work, answers)
        return await app.write(plan_update, update, work if work.file else None)

    async def note(self) -> None:
        if work := await self._current_work():
            await fill_in(self.app, forms.NotesForm(work), partial(self._write_notes, work))

    async def rule_out(self) -> None:
        if work := await self._current_work():
            question = Question("ruled_out", hint=WORK_FIELDS["ruled_out"].hint)
            form = Form(f"Ruled out for: {work.task}", question)
            await fill_in(self.app, form, partial(self._write_notes, work))

    async def run_checks(self) -> None:
        await checks.run_checks(self.app)
        if self.app.running_check:
            self.reader.pin(partial(newest_run_page, app=self.app))

    async def add_check(self) -> None:
        if await checks.add_check(self.app):
            await self.run_checks()

    async def run_on_save(self) -> None:
        """Switch the check under the cursor, or else the first. One not approved is shown."""
        app = self.app
        await app.git_has_answered.wait()
        check = self.pane.record(CheckSelected) or next(iter(app.status.checks), None)
        if check and check.approved:
            is_on = any(each.on_save for each in app.config.checks if each.name == check.name)
            await app.write(plan_on_save, name=check.name, is_on=not is_on)
        else:
            app.notify(f"Approve a check first. Then {key_for('on_save')} runs it after a save.")
            await self.run_checks()

    async def go_to_agent(self) -> None:
        if agent := agent_to_go_to(self.app.status, self.pane):
            await self.app.attempt(lambda _: go_to_pane(agent.tmux_pane))

    async def show_brief(self) -> None:
        app = self.app
        await app.git_has_answered.wait()
        self.reader.pin(lambda ws: page_of("The brief", brief_rows(brief_of(ws, app.status).text)))

    async def _copy(self, text: str, what: str) -> None:
        self.app.copy_to_clipboard(text)
        if await asyncio.to_thread(copy_to_system, text):
            self.app.notify(f"Copied {what}.")
        else:
            hint = " In tmux, that needs: set -g set-clipboard on" if "TMUX" in os.environ else ""
            self.app.notify(f"Asked the terminal to copy {what}.{hint}")

    async def copy_brief(self) -> None:
        await self.app.git_has_answered.wait()
        if brief := await self.app.attempt(brief_of, self.app.status):
            await self._copy(brief.text, "the brief")

    async def copy_standup(self) -> None:
        if standup := await self.app.attempt(read_standup):
            self.reader.pin(lambda _: markdown_page("The stand-up", standup.text))
            await self._copy(standup.text, "the stand-up")

    async def _choose_next_list(self) -> None:
        await forms.ask_where_steps_go(self.app, await self.app.attempt(offered_lists) or [])

    async def correct(self) -> None:
        """Offer the ways to correct how the file under the cursor is read."""
        write, step, (file, line) = (
            self.app.write,
            self.pane.record(StepSelected),
            self.reader.place,
        )
        source = next((each for each in self.app.status.sources if file in each.files), None)
        options: dict[str, Action] = {}
        if source and step and step.role in OPEN_ROLES:
            options[f"Leave out: {step.text}"] = lambda: write(corrections.plan_no_step, step.text)
            titles = [p.title for p in source.progress.parts if p.line < line <= p.end_line]
            if titles:
                label = f"The next steps are under: {titles[-1]}"
                options[label] = lambda: write(plan_next_list, titles[-1])
        if source:
            label = f"Take the steps from {source.file}"
            options[label] = lambda: write(corrections.plan_use, source.file)
            options["Choose where new steps go…"] = self._choose_next_list
        if source or self.pane.record(DecisionSelected):
            label = f"Ignore {source.file if source else file}"
            options[label] = lambda: write(corrections.plan_ignore, file)
        choice = Choice("Correct the reading", list(options.items()), "Your file stays as it is.")
        if not options:
            self.app.notify(f"{key_for('misread')} corrects how a step or a decision is read.")
        elif chosen := await self.app.ask(choice):
            await chosen()
