"""What the app asks before it writes: a step, notes, a decision, a time, and an undo."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import ClassVar

from textual.binding import BindingType

from journal.clock.checklist import DECISION_FIELDS, as_decision
from journal.clock.clock_in import EXAMPLES, past_moment
from journal.clock.clock_out import CLOCKED_OUT
from journal.decisions.actions import coming_id, plan_decision, plan_withdrawal
from journal.decisions.model import Decision
from journal.progress.actions import plan_add
from journal.progress.corrections import SECTION, NextList, lists_to_ask_about, plan_choice
from journal.progress.model import Role
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.repo.writing import undo
from journal.tui.dialogs import Answers, Choice, Form, fill_in
from journal.tui.keys import bind, key_for
from journal.tui.rows.progress import HEADINGS
from journal.tui.rows.work import MAIN_FIELDS, field_label
from journal.tui.shell import AppShell
from journal.work.actions import WorkUpdate
from journal.work.model import WORK_FIELDS, WORK_TEXTS, WorkState
from widgets.fields import Question
from widgets.tones import plain

DECISION_QUESTIONS = (
    Question("title", "Decision", hint="what was decided"),
    Question("why", "Why", hint="the reason"),
    Question("rejected", "Rejected", hint="the alternative that lost, and why"),
    Question("constraint", "Rule", hint="what later work must keep to"),
)
_LISTS: tuple[Role, ...] = ("next", "doing", "blockers", "done")


async def ask_for_line(
    app: AppShell,
    title: str,
    plan: Callable[[Workspace, str], Plan],
    value: str = "",
    hint: str = "",
) -> Plan | None:
    """Ask for one line, and write what `plan` makes of it."""
    form = Form(title, Question("text", "", value, hint))
    return await fill_in(app, form, lambda answers: app.write(plan, answers["text"]))


async def ask_for_time(app: AppShell, title: str) -> datetime | None:
    form = Form(title, Question("time", hint=EXAMPLES))
    return await fill_in(app, form, lambda typed: app.attempt(lambda _: past_moment(typed["time"])))


async def ask_where_steps_go(app: AppShell, lists: Sequence[NextList]) -> bool:
    """Let the user choose one of these lists or the journal's section, and store the answer."""
    files = {offered.file for offered in lists}
    options = [('A section of the journal\'s own, "Next session"', SECTION)]
    for offered in lists:
        title = f"{offered.file} › {offered.title}" if len(files) > 1 else offered.title
        label = f"{title} · {offered.first_step}" if offered.first_step else title
        options.append((label, offered))
    where = f" in {lists[0].file}" if len(files) == 1 else ""
    later = f"Nothing else in your file is moved. Press {key_for('misread')} to change this later."
    chosen = await app.ask(Choice(f"Where do new steps go{where}?", options, later))
    return chosen is not None and bool(await app.write(plan_choice, chosen))


class _StepForm(Form):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("tab,down", "choose(1)", "other list", "Add it to another list", priority=True),
        bind("shift+tab,up", "choose(-1)", "list before", "", show=False, priority=True),
    ]

    def __init__(self, role: Role) -> None:
        super().__init__("", Question("text"))
        self.role = role
        self.action_choose(0)

    def action_choose(self, step: int) -> None:
        self.role = _LISTS[(_LISTS.index(self.role) + step) % len(_LISTS)]
        self.box.border_title = plain(f"Add to {HEADINGS[self.role]}")


async def ask_for_step(app: AppShell, role: Role) -> None:
    """Add a line to one of the lists. Before the first new step, ask where those go."""
    form = _StepForm(role)

    async def add(answers: Answers) -> Plan | None:
        is_step = form.role == "next" and answers["text"]
        lists = await app.attempt(lists_to_ask_about) if is_step else None
        if lists and not await ask_where_steps_go(app, lists):
            return None
        return await app.write(plan_add, app.caller, form.role, answers["text"])

    await fill_in(app, form, add)


async def ask_for_decision(app: AppShell, supersedes: Decision | None = None) -> None:
    async def record(answers: Answers) -> Plan | None:
        decision = as_decision([answers[name] for name in DECISION_FIELDS])
        return await app.write(plan_decision, app.caller, decision, supersedes)

    title = f"Supersede: {supersedes.title}" if supersedes else "Record a decision"
    id = await app.attempt(coming_id)
    await fill_in(app, Form(f"{title} (as {id})" if id else title, *DECISION_QUESTIONS), record)


async def ask_to_withdraw(app: AppShell, decision: Decision) -> None:
    options = [("Withdraw it: it is marked deprecated, and leaves the brief", True)]
    if await app.ask(Choice(decision.title, options)):
        await app.write(plan_withdrawal, decision)


def note_question(work: WorkState, key: str) -> Question:
    field = WORK_FIELDS[key]
    value = "" if field.is_list else getattr(work, key)
    return Question(key, field_label(key).capitalize(), value, field.hint)


def typed_notes(work: WorkState, answers: Answers) -> WorkUpdate:
    """Turn a form's answers into an update. What is unchanged stays out, so an agent's stays."""
    given = {key: text for key, text in answers.items() if text != getattr(work, key)}
    texts = {key: text for key, text in given.items() if key in WORK_TEXTS}
    lists = {
        key: text.split(",") if WORK_FIELDS[key].holds_paths else [text]
        for key, text in given.items()
        if key not in texts
    }
    return WorkUpdate(texts, lists)


class NotesForm(Form):
    """Opens on the notes that matter most. A first action is only for handing a step on."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind("ctrl+o", "more", "more notes", "Show files, risks, scope and proof", priority=True)
    ]

    def __init__(self, work: WorkState) -> None:
        keys = (key for key in dict.fromkeys((*MAIN_FIELDS, *WORK_FIELDS)) if key != "first_action")
        super().__init__(work.task, *(note_question(work, key) for key in keys))

    def on_mount(self) -> None:
        self.action_more()

    def action_more(self) -> None:
        others = self.fields[len(MAIN_FIELDS) :]
        is_shown = not others[0].display
        for field in others:
            field.display = is_shown
        self.set_focus(others[0].input if is_shown else self.fields[0].input)


async def ask_to_undo(app: AppShell) -> None:
    """Take back the last write. Ask first if it is a clock-out, which one key must not cost."""
    plan = await app.attempt(undo, dry_run=True)
    if plan and plan.label.partition(": ")[2].startswith(CLOCKED_OUT):
        options = [("Keep it", False), ("Take it back, and be clocked in again", True)]
        about = " ".join((f"{plan.label.partition(CLOCKED_OUT)[2].rstrip('.')}.", *plan.remarks))
        if not await app.ask(Choice("Take back the clock-out?", options, about)):
            return
    if plan:
        await app.report(await app.attempt_writing(undo))
