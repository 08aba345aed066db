"""The forms for steps, notes and decisions."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import ClassVar

from textual.binding import BindingType

from journal.clock.draft import DECISION_FIELDS, as_decision
from journal.clock.forgotten import EXAMPLES, past_moment
from journal.decisions.actions import coming_id, plan_decision
from journal.decisions.model import Decision
from journal.progress.actions import plan_add
from journal.progress.model import Role
from journal.progress.next_list import lists_to_ask_about
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.tui.base.dialogs import Answers, Form, Question
from journal.tui.base.screen import bind
from journal.tui.base.shell import AppShell
from journal.tui.next_list import ask_where_steps_go
from journal.work.actions import WorkUpdate
from journal.work.model import WORK_FIELDS, WORK_TEXTS, WorkState
from widgets.progress_rows import HEADINGS
from widgets.tones import plain
from widgets.work_rows import MAIN_FIELDS, field_label

DECISION_QUESTIONS = (
    Question("title", "Decision", hint="what was decided"),
    Question("why", "Why", hint="the reason"),
    Question("rejected", "Rejected", hint="the alternative that lost, and why"),
    Question("constraint", "Rule", hint="what later work must keep to"),
)
_LISTS: tuple[Role, ...] = ("next", "doing", "blockers", "done")


def ask_for_line(
    app: AppShell,
    title: str,
    plan: Callable[[Workspace, str], Plan],
    value: str = "",
    hint: str = "",
) -> None:
    """Ask for one line, and write what `plan` makes of it."""

    async def write(answers: Answers) -> object:
        return await app.write(lambda workspace: plan(workspace, answers["text"]))

    app.push_screen(Form(title, [Question("text", "", value, hint)], write))


class AddForm(Form):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("tab,down", "choose(1)", "other list", "Add it to another list", priority=True),
        bind("shift+tab,up", "choose(-1)", "list before", "", show=False, priority=True),
    ]

    def __init__(self, role: Role) -> None:
        super().__init__("", [Question("text", "")], self._add)
        self.role = role
        self.action_choose(0)

    async def _add(self, answers: Answers) -> object:
        app, text = self.journal, answers["text"]
        lists = await app.attempt(lists_to_ask_about) if self.role == "next" and text else None
        if lists and not await ask_where_steps_go(app, lists):
            return None
        return await app.write(lambda workspace: plan_add(workspace, app.caller, self.role, text))

    def action_choose(self, step: int) -> None:
        self.role = _LISTS[(_LISTS.index(self.role) + step) % len(_LISTS)]
        self.box.border_title = plain(f"Add to {HEADINGS[self.role]}")


async def ask_for_decision(app: AppShell, supersedes: Decision | None = None) -> None:
    async def record(answers: Answers) -> object:
        decision = as_decision([answers[name] for name in DECISION_FIELDS])
        return await app.write(lambda ws: plan_decision(ws, app.caller, decision, supersedes))

    title = f"Supersede: {supersedes.title}" if supersedes else "Record a decision"
    id = await app.attempt(coming_id)
    app.push_screen(Form(f"{title} (as {id})" if id else title, DECISION_QUESTIONS, record))


def note_question(work: WorkState, key: str) -> Question:
    field = WORK_FIELDS[key]
    value = "" if field.is_list else getattr(work, key)
    return Question(key, field_label(key).capitalize(), value, field.hint)


def note_items(key: str, text: str) -> list[str]:
    return text.split(",") if WORK_FIELDS[key].holds_paths else [text]


class NotesForm(Form):
    """It opens on the notes that matter most. A first action is for whoever hands a task on."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind("ctrl+o", "more", "more notes", "Show files, risks, scope and proof", priority=True)
    ]

    def __init__(self, work: WorkState, write: Callable[[WorkUpdate], Awaitable[object]]) -> None:
        async def update(answers: Answers) -> object:
            # Only what was changed here is written, so an agent's update meanwhile stays.
            given = {key: text for key, text in answers.items() if text != getattr(work, key)}
            texts = {key: text for key, text in given.items() if key in WORK_TEXTS}
            added = {key: note_items(key, text) for key, text in given.items() if key not in texts}
            return await write(WorkUpdate(texts, added))

        keys = dict.fromkeys((*MAIN_FIELDS, *WORK_FIELDS))
        questions = [note_question(work, key) for key in keys if key != "first_action"]
        super().__init__(work.task, questions, update)

    def on_mount(self) -> None:
        self.action_more()

    def action_more(self) -> None:
        others = self.fields[len(MAIN_FIELDS) :]
        is_shown = not others[0].display
        for field in others:
            field.display = is_shown
        self.set_focus(others[0].input if is_shown else self.fields[0].input)


async def ask_for_time(app: AppShell, title: str) -> datetime | None:
    async def read(answers: Answers) -> datetime | None:
        return await app.attempt(lambda _: past_moment(answers["time"]))

    answers = await app.ask(Form(title, [Question("time", "", hint=EXAMPLES)], read))
    return await read(answers) if answers else None
