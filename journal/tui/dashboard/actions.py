"""What the dashboard's keys do wherever the cursor is."""

import asyncio
import os
from functools import partial

from journal.checks.actions import plan_on_save
from journal.decisions.model import Decision
from journal.evidence import CheckState
from journal.machine.clipboard import copy_to_system
from journal.machine.tmux import go_to_pane
from journal.progress import corrections
from journal.progress.model import OPEN_ROLES, Item
from journal.progress.next_list import offered_lists, plan_next_list
from journal.progress.tasks import plan_start
from journal.repo.plan import Plan
from journal.repo.writing import Planner
from journal.status.brief.actions import brief_of
from journal.status.standup import read_standup
from journal.tui import checks, forms
from journal.tui.base.dialogs import Answers, Choice, Form, Question
from journal.tui.base.shell import AppShell
from journal.tui.clock_in import begin_clock_in
from journal.tui.clock_out.screen import begin_clock_out
from journal.tui.dashboard.screen import Dashboard
from journal.tui.handoff_editor import HandoffEditor
from journal.tui.history.screen import HistoryScreen
from journal.tui.history.search import SearchScreen
from journal.tui.next_list import ask_where_steps_go
from journal.tui.projects import ProjectsScreen
from journal.tui.undoing import ask_to_undo
from journal.work.actions import WorkUpdate, plan_update
from journal.work.model import WORK_FIELDS, WorkState
from widgets.markdown import markdown_page
from widgets.reader import page_of
from widgets.text_rows import brief_rows


async def clock_in(dashboard: Dashboard) -> None:
    await begin_clock_in(dashboard.journal)


async def clock_out(dashboard: Dashboard) -> None:
    await begin_clock_out(dashboard.journal)


async def sessions(dashboard: Dashboard) -> None:
    dashboard.app.push_screen(HistoryScreen())


async def search(dashboard: Dashboard) -> None:
    dashboard.app.push_screen(SearchScreen())


async def hand_off(dashboard: Dashboard) -> None:
    dashboard.app.push_screen(HandoffEditor())


async def projects(dashboard: Dashboard) -> None:
    dashboard.app.push_screen(ProjectsScreen())


async def undo(dashboard: Dashboard) -> None:
    await ask_to_undo(dashboard.journal)


async def decide(dashboard: Dashboard) -> None:
    await forms.ask_for_decision(dashboard.journal)


async def add(dashboard: Dashboard) -> None:
    target = dashboard.pane.target
    if dashboard.pane is dashboard.panes.decisions or isinstance(target, Decision):
        await decide(dashboard)
    elif dashboard.pane is dashboard.panes.work:
        await note(dashboard)
    else:
        is_open = isinstance(target, Item) and target.role in OPEN_ROLES
        role = target.role if is_open and isinstance(target, Item) else "next"
        dashboard.app.push_screen(forms.AddForm(role))


async def type_step(dashboard: Dashboard) -> None:
    app = dashboard.journal
    forms.ask_for_line(
        app,
        "Work on",
        lambda ws, text: plan_start(ws, app.caller, text),
        hint="one step, in a few words",
    )


async def _current_task(dashboard: Dashboard) -> WorkState | None:
    """Give the task that notes go to. For a step that is not taken up yet, it has no record."""
    if work := dashboard.journal.status.tasks.active:
        return work
    if step := dashboard.journal.thread.step:
        return WorkState(step.name, step=step.title)
    await type_step(dashboard)
    return None


async def _write_notes(app: AppShell, work: WorkState, update: WorkUpdate) -> Plan | None:
    if not work.file and not await app.write(lambda ws: plan_start(ws, app.caller, work.step)):
        return None
    return await app.write(lambda ws: plan_update(ws, update, work if work.file else None))


async def note(dashboard: Dashboard) -> None:
    app = dashboard.journal
    if work := await _current_task(dashboard):
        app.push_screen(forms.NotesForm(work, partial(_write_notes, app, work)))


async def rule_out(dashboard: Dashboard) -> None:
    app = dashboard.journal
    if work := await _current_task(dashboard):

        async def write(answers: Answers) -> object:
            return await _write_notes(app, work, WorkUpdate(add={"ruled_out": [answers["text"]]}))

        question = Question("text", "", hint=WORK_FIELDS["ruled_out"].hint)
        app.push_screen(Form(f"Ruled out for: {work.task}", [question], write))


async def run_checks(dashboard: Dashboard) -> None:
    await checks.run_checks(dashboard.journal)
    if dashboard.journal.checks.running:
        dashboard.pin(partial(checks.newest_run_page, dashboard.journal))


async def add_check(dashboard: Dashboard) -> None:
    if await checks.add_check(dashboard.journal):
        await run_checks(dashboard)


async def run_on_save(dashboard: Dashboard) -> None:
    """Switch the check under the cursor, or else the first. One that is not approved is shown."""
    app, target = dashboard.journal, dashboard.pane.target
    await app.feed.is_complete.wait()
    check = target if isinstance(target, CheckState) else next(iter(app.status.checks), None)
    if check is None or not check.approved:
        app.show_notice("Approve a check first. Then C runs it after every save.")
        await run_checks(dashboard)
        return
    is_on = not any(each.on_save for each in app.feed.config.checks if each.name == check.name)
    await app.write(partial(plan_on_save, name=check.name, is_on=is_on))


async def go_to_agent(dashboard: Dashboard) -> None:
    if agent := dashboard.agent_to_go_to():
        await dashboard.journal.attempt(lambda _: go_to_pane(agent.tmux_pane))


async def show_brief(dashboard: Dashboard) -> None:
    app = dashboard.journal
    await app.feed.is_complete.wait()
    dashboard.pin(lambda ws: page_of("The brief", brief_rows(brief_of(ws, app.status).text)))


async def _copy(app: AppShell, text: str, what: str) -> None:
    app.copy_to_clipboard(text)
    if await asyncio.to_thread(copy_to_system, text):
        app.show_notice(f"Copied {what}.")
    else:
        hint = " In tmux, that needs: set -g set-clipboard on" if "TMUX" in os.environ else ""
        app.show_notice(f"Asked the terminal to copy {what}.{hint}")


async def copy_brief(dashboard: Dashboard) -> None:
    app = dashboard.journal
    await app.feed.is_complete.wait()
    if brief := await app.attempt(lambda workspace: brief_of(workspace, app.status)):
        await _copy(app, brief.text, "the brief")


async def copy_standup(dashboard: Dashboard) -> None:
    if standup := await dashboard.journal.attempt(read_standup):
        dashboard.pin(lambda _: markdown_page("The stand-up", standup.text))
        await _copy(dashboard.journal, standup.text, "the stand-up")


async def correct(dashboard: Dashboard) -> None:
    app, target = dashboard.journal, dashboard.pane.target
    file, line = await app.attempt(dashboard.row.place) or ("", 1)
    source = next((each for each in app.status.sources if file in each.files), None)
    options: list[tuple[str, Planner | None]] = []
    if source and isinstance(target, Item) and target.role in OPEN_ROLES:
        options.append(
            (f"Leave out: {target.text}", partial(corrections.plan_no_step, words=target.text))
        )
        parts = [part for part in source.progress.parts if part.line < line <= part.end_line]
        options += [
            (
                f"The next steps are under: {part.title}",
                lambda ws: plan_next_list(ws, parts[-1].title),
            )
            for part in parts[-1:]
        ]
    if source:
        use = partial(corrections.plan_use, file=source.file)
        options += [
            (f"Take the steps from {source.file}", use),
            ("Choose where new steps go…", None),
        ]
    if source or isinstance(target, Decision):
        ignore = partial(corrections.plan_ignore, file=file)
        options.append((f"Ignore {source.file if source else file}", ignore))
    if not options:
        app.show_notice("m corrects how a step or a decision is read.")
        return
    numbered = [(label, at) for at, (label, _) in enumerate(options)]
    chosen = await app.ask(Choice("Correct the reading", numbered, "Your file stays as it is."))
    if chosen is not None and (planner := options[chosen][1]):
        await app.write(planner)
    elif chosen is not None:
        await ask_where_steps_go(app, await app.attempt(offered_lists) or [])
