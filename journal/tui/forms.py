"""The dashboard's forms."""

from typing import ClassVar

from textual.binding import BindingType

from journal.clock.draft import DECISION_FIELDS, as_decision
from journal.decisions.actions import coming_id, plan_decision
from journal.decisions.model import Decision
from journal.progress import actions as steps
from journal.progress.model import Item, Role
from journal.progress.next_list import lists_to_ask_about
from journal.progress.tasks import plan_start
from journal.tui.base.dialogs import Answers, Form, Question
from journal.tui.base.screen import bind
from journal.tui.base.shell import AppShell
from journal.tui.next_list import ask_where_steps_go
from journal.work import actions as work
from journal.work.model import WORK_FIELDS, WORK_TEXTS, WorkState
from widgets.progress_rows import HEADINGS
from widgets.tones import plain
from widgets.work_rows import MAIN_FIELDS, WorkLine, field_label

DECISION_QUESTIONS = (
    Question("title", "Decision", hint="what was decided"),
    Question("why", "Why", hint="the reason"),
    Question("rejected", "Rejected", hint="the alternative that lost, and why"),
    Question("constraint", "Must hold", hint="what binds later work"),
)
_LISTS: tuple[Role, ...] = ("next", "doing", "blockers", "done")


def work_question(state: WorkState, key: str) -> Question:
    field = WORK_FIELDS[key]
    value = "" if field.is_list else getattr(state, key)
    return Question(key, field_label(key).capitalize(), value, field.hint)


class AddForm(Form):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("tab,down", "turn(1)", "other list", "Add it to the next list instead", priority=True),
        bind(
            "shift+tab,up",
            "turn(-1)",
            "list before",
            "Add it to the list before",
            show=False,
            priority=True,
        ),
    ]

    def __init__(self, app: AppShell, role: Role) -> None:
        async def add(answers: Answers) -> object:
            is_step = self.role == "next" and answers["text"]
            lists = await app.attempt(lists_to_ask_about) if is_step else None
            if lists and not await ask_where_steps_go(app, lists):
                return None
            return await app.write(
                lambda ws: steps.plan_add(ws, app.caller, self.role, answers["text"])
            )

        super().__init__("", [Question("text", "")], add)
        self.role = role
        self.action_turn(0)

    def action_turn(self, step: int) -> None:
        self.role = _LISTS[(_LISTS.index(self.role) + step) % len(_LISTS)]
        self.box.border_title = plain(f"Add to {HEADINGS[self.role]}")


def reword_form(app: AppShell, item: Item) -> Form:
    async def reword(answers: Answers) -> object:
        return await app.write(lambda ws: steps.plan_reword(ws, item, answers["text"]))

    return Form("Reword", [Question("text", "", item.text)], reword)


async def ask_for_decision(app: AppShell, supersedes: Decision | None = None) -> None:
    async def record(answers: Answers) -> object:
        decision = as_decision([answers[name] for name in DECISION_FIELDS])
        return await app.write(lambda ws: plan_decision(ws, app.caller, decision, supersedes))

    title = f"Supersede: {supersedes.title}" if supersedes else "Record a decision"
    id = await app.attempt(coming_id)
    app.push_screen(Form(f"{title} (as {id})" if id else title, DECISION_QUESTIONS, record))


def task_form(app: AppShell) -> Form:
    async def start(answers: Answers) -> object:
        return await app.write(lambda ws: plan_start(ws, app.caller, answers["task"]))

    return Form("Start a task", [Question("task", "", hint="one task, in a few words")], start)


def _additions(key: str, text: str) -> list[str]:
    return text.split(",") if WORK_FIELDS[key].holds_paths else [text]


class WorkForm(Form):
    """It opens on the fields that matter most."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind(
            "ctrl+o",
            "more",
            "more fields",
            "Show files, beliefs, scope and proof too",
            priority=True,
        ),
    ]

    def on_mount(self) -> None:
        self.action_more()

    def action_more(self) -> None:
        others = self.fields[len(MAIN_FIELDS) :]
        is_shown = not others[0].display
        for field in others:
            field.display = is_shown
        self.set_focus(others[0].input if is_shown else self.fields[0].input)


def work_form(app: AppShell, state: WorkState) -> Form:
    async def update(answers: Answers) -> object:
        # Only what was changed here is written, so an agent's update meanwhile stays.
        texts = {key: answers[key] for key in WORK_TEXTS if answers[key] != getattr(state, key)}
        added = {
            key: _additions(key, text) for key, text in answers.items() if key not in WORK_TEXTS
        }
        return await app.write(
            lambda ws: work.plan_update(ws, work.WorkUpdate(texts, added), state)
        )

    keys = dict.fromkeys((*MAIN_FIELDS, *WORK_FIELDS))
    return WorkForm(state.task, [work_question(state, key) for key in keys], update)


def work_field_form(app: AppShell, old: WorkLine) -> Form:
    state = app.status.tasks.active

    async def reword(answers: Answers) -> object:
        field, text = old.field, answers["text"]
        if field in WORK_TEXTS:
            update = work.WorkUpdate({field: text})
        else:
            update = work.WorkUpdate(add={field: _additions(field, text)}, drop={field: old.texts})
        return await app.write(lambda workspace: work.plan_update(workspace, update, state))

    return Form(
        field_label(old.field).capitalize(),
        [Question("text", "", ", ".join(old.texts))],
        reword,
    )
