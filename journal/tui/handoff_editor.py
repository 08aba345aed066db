"""Writing a handoff, or a revision of one."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.widgets import TextArea

from journal.errors import ConflictError
from journal.handoffs import actions as handoffs
from journal.handoffs.memory_edits import approving_memory
from journal.handoffs.model import Handoff
from journal.handoffs.templates import MOST_LINES, TEMPLATES, prefilled, weaknesses
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.text.plain import neutralise, strip_ansi
from journal.text.record import slug
from journal.tui.dialogs import Choice
from journal.tui.keys import HELP_WHILE_TYPING, bind
from journal.tui.screen import JournalScreen
from journal.tui.shell import AppShell
from widgets.bars import Bar, Part
from widgets.fields import Field, Question
from widgets.tones import plain


class _Text(TextArea):
    def on_paste(self, event: events.Paste) -> None:
        # Pasted output often holds colour codes, which would reach the terminal.
        event.text = neutralise(strip_ansi(event.text).replace("\r\n", "\n").replace("\r", "\n"))


class HandoffEditor(JournalScreen[None]):
    """`texts` are the templates by their names, the first to start with. A revision has one."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bind("ctrl+s", "save", "save", "Write the handoff", priority=True),
        bind("ctrl+t", "next_template", "template", "Go to the next template", priority=True),
        bind("tab", "app.focus_next", "next field", "Go to the next field"),
        bind("escape", "leave", "cancel", "Close without writing", priority=True),
        HELP_WHILE_TYPING,
    ]
    AUTO_FOCUS = ""

    def __init__(self, texts: dict[str, str], revised: Handoff | None = None) -> None:
        super().__init__()
        work = self.app.status.tasks.active
        step = work.task if work else ""
        first = Question("topic", "Topic", slug(step), "a short name, such as slow-search")
        if revised:
            first = Question("reason", "Reason", hint="what was wrong, or what is new")
        about = revised.description if revised else step
        self._first = Field(first)
        self._about = Field(Question("about", "About", about, "one line, to find it by"))
        self._untouched = (first.value, about, texts)
        self._revised, self._template = revised, next(iter(texts))
        self._drafts = dict(texts)  # Each template keeps what was typed into it.
        self._body = _Text(classes="pane fills", highlight_cursor_line=False)
        self._body.cursor_blink = False
        self._advice = Bar()

    def compose(self) -> ComposeResult:
        box = Vertical(self._first, self._about, classes="pane fields")
        title = f"Revise {self._revised.topic}" if self._revised else "New handoff"
        box.border_title = plain(title)
        yield from (box, self._body, self._advice, self.footer)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "next_template" or self._revised is None

    def on_mount(self) -> None:
        self.set_focus(self._body if self._first.input.value else self._first.input)
        self._show_draft()

    def _answers(self) -> tuple[str, str]:
        return self._first.input.value.strip(), self._about.input.value.strip()

    def _show_draft(self) -> None:
        self._body.load_text(self._drafts[self._template])
        lines = self._body.document.lines
        if not self._revised and "" in lines:  # More is said at the end of the first section.
            self._body.move_cursor((lines.index(""), 0))
        self._body.border_title = plain(self._template.capitalize())
        self.on_text_area_changed()

    def on_text_area_changed(self) -> None:
        text = self._drafts[self._template] = self._body.text
        self._body.border_subtitle = plain(f"{len(text.splitlines())} of {MOST_LINES} lines")
        weak = weaknesses(text)
        more = f" (and {len(weak) - 1} more)" if weak[1:] else ""
        self._advice.parts = [Part((((f"⚠ {weak[0]}{more}", "warn"),),))] if weak else []

    def on_input_submitted(self) -> None:
        self.focus_next()

    def action_next_template(self) -> None:
        names = list(self._drafts)
        self._drafts[self._template] = self._body.text
        self._template = names[(names.index(self._template) + 1) % len(names)]
        self._show_draft()

    def _plan(self, workspace: Workspace) -> Plan:
        (first, about), body, old = self._answers(), self._body.text, self._revised
        if old is None:
            return handoffs.plan_new_handoff(workspace, first, description=about, body=body)
        self._revised = handoffs.find_handoff(workspace, old.topic)
        if self._revised.body != old.body:
            raise ConflictError(
                f"{old.file} was changed meanwhile. Nothing was written.\n"
                "Save again to put your text in the place of that change."
            )
        typed = None if body in self._untouched[2].values() else body
        return handoffs.plan_revision(
            workspace, old.topic, first, body=typed, description=about or None
        )

    async def action_save(self) -> None:
        if await self.app.write(approving_memory(self._plan)):
            self.action_back()
        elif not self._answers()[0]:
            self._first.input.focus()

    def typed_text(self) -> str:
        self._drafts[self._template] = self._body.text
        is_changed = (*self._answers(), self._drafts) != self._untouched
        return "\n\n".join((*self._answers(), self._body.text)) if is_changed else ""

    async def action_leave(self) -> None:
        question = Choice("This text is not saved", [("Keep writing", False), ("Discard it", True)])
        if not self.typed_text() or await self.app.ask(question):
            self.action_back()


async def edit_handoff(app: AppShell, revised: Handoff | None = None) -> None:
    """Open the editor on a handoff, or else on templates that are filled in from the notes."""
    if revised:
        app.push_screen(HandoffEditor({"text": neutralise(revised.body)}, revised))
    elif known := await app.attempt(handoffs.what_is_known):
        first = "investigation" if known.work.ruled_out or known.work.hypothesis else "minimal"
        texts = {name: neutralise(prefilled(name, known)) for name in (first, *TEMPLATES)}
        app.push_screen(HandoffEditor(texts))


async def hand_off(app: AppShell) -> None:
    """Write a handoff on the current step, or revise the open one that it has."""
    topic = slug(app.status.tasks.active.task) if app.status.tasks.active else ""
    on_step = (each for each in app.status.handoffs if each.topic == topic and each.actionable)
    await edit_handoff(app, next(on_step, None))
