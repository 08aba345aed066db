"""Writing a handoff, or a revision of one."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.widgets import TextArea

from journal.errors import ConflictError
from journal.handoffs import actions as handoffs
from journal.handoffs.memory_copies import approving_memory
from journal.handoffs.model import Handoff
from journal.handoffs.templates import MOST_LINES, TEMPLATES, prefilled, weaknesses
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.text.plain import neutralise, strip_ansi
from journal.text.record import slug
from journal.tui.base.dialogs import Choice
from journal.tui.base.screen import JournalScreen, bind
from widgets.bars import Bar, Part
from widgets.fields import Field
from widgets.tones import plain

_TEMPLATE = bind("ctrl+t", "next_template", "template", "Go to the next template", priority=True)


class _Text(TextArea):
    def on_paste(self, event: events.Paste) -> None:
        # Pasted output often holds colour codes, which would reach the terminal.
        event.text = neutralise(strip_ansi(event.text).replace("\r\n", "\n").replace("\r", "\n"))


class HandoffEditor(JournalScreen):
    """With `continues`, an open handoff on the active task is revised, and not written anew."""

    DEFAULT_CSS = """
    HandoffEditor > TextArea {
        height: 1fr;
        padding: 0 1;
        background: $background;
        scrollbar-size-vertical: 1;
        scrollbar-background: $background;
        scrollbar-color: $foreground 20%;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("ctrl+s", "save", "save", "Write the handoff", priority=True),
        _TEMPLATE,
        bind("tab", "app.focus_next", "next field", "Go to the next field"),
        bind("escape", "leave", "cancel", "Close without writing", priority=True),
        bind("f1", "app.help", "help", "Show the keys of this screen"),
    ]
    AUTO_FOCUS = ""

    def __init__(self, handoff: Handoff | None = None, *, continues: bool = True) -> None:
        super().__init__()
        self._handoff, self._continues = handoff, continues
        self._body = _Text(classes="pane", highlight_cursor_line=False)
        self._body.cursor_blink = False
        self._advice = Bar()
        self._drafts: dict[str, str] = {}  # each template keeps what was typed into it
        self._untouched: dict[str, str] = {}
        self._template = ""
        self._typed_at_first = ("", "")

    def compose(self) -> ComposeResult:
        status = self.journal.status
        task = status.tasks.active.task if status.tasks.active else ""
        if self._continues and not self._handoff:
            on_task = (each for each in status.handoffs if each.topic == slug(task))
            self._handoff = next((each for each in on_task if each.actionable), None)
        if handoff := self._handoff:
            self._first = Field("reason", "Reason", hint="what was wrong, or what is new")
        else:
            self._first = Field("topic", "Topic", slug(task), "a short name, such as slow-search")
        about = handoff.description if handoff else task
        self._about = Field("about", "About", about, "one line, for whoever looks for it")
        box = Vertical(self._first, self._about, classes="pane fields")
        box.border_title = plain(f"Revise {handoff.topic}" if handoff else "New handoff")
        yield box
        yield self._body
        yield self._advice
        yield self.footer

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "next_template" or self._handoff is None

    def on_mount(self) -> None:
        self._first.input.focus()
        self.call_later(self._prefill)

    async def _prefill(self) -> None:
        self._typed_at_first = self._answers()
        if self._handoff:
            self._untouched = {"": neutralise(self._handoff.body)}
        elif known := await self.journal.attempt(handoffs.what_is_known):
            self._untouched = {name: neutralise(prefilled(name, known)) for name in TEMPLATES}
            has_dead_ends = known.work.ruled_out or known.work.hypothesis
            self._template = "investigation" if has_dead_ends else "minimal"
            if self._first.input.value:
                self._body.focus()
        self._drafts = dict(self._untouched)
        self._show_draft()

    def _answers(self) -> tuple[str, str]:
        return self._first.input.value.strip(), self._about.input.value.strip()

    def _show_draft(self) -> None:
        self._body.load_text(self._drafts.get(self._template, ""))
        if self._template:
            # The blank line that ends the first section is where more is said.
            lines = self._body.document.lines
            self._body.move_cursor((lines.index("") if "" in lines else 0, 0))
        self._body.border_title = plain(self._template.capitalize() or "Text")
        self.on_text_area_changed()

    def on_text_area_changed(self) -> None:
        text = self._drafts[self._template] = self._body.text
        self._body.border_subtitle = plain(f"{len(text.splitlines())} of {MOST_LINES} lines")
        found = weaknesses(text)
        more = f" (and {len(found) - 1} more)" if len(found) > 1 else ""
        self._advice.show([Part((((f"⚠ {found[0]}{more}", "warn"),),))] if found else [])

    def on_input_submitted(self) -> None:
        self.focus_next()

    def action_next_template(self) -> None:
        if self._template:
            names = list(TEMPLATES)
            self._drafts[self._template] = self._body.text
            self._template = names[(names.index(self._template) + 1) % len(names)]
            self._show_draft()

    def _plan(self, workspace: Workspace, first: str, about: str, body: str) -> Plan:
        old = self._handoff
        if old is None:
            return handoffs.plan_new_handoff(workspace, first, description=about, body=body)
        self._handoff = handoffs.find_handoff(workspace, old.topic)
        if self._handoff.body != old.body:
            raise ConflictError(
                f"{old.file} was changed meanwhile. Nothing was written.\n"
                "Save again to put your text in the place of that change."
            )
        typed = None if body == self._untouched[""] else body
        return handoffs.plan_revision(
            workspace, old.topic, first, body=typed, description=about or None
        )

    async def action_save(self) -> None:
        (first, about), body = self._answers(), self._body.text
        if await self.journal.write(
            approving_memory(lambda ws: self._plan(ws, first, about, body))
        ):
            self.action_back()
        elif not first:
            self._first.input.focus()

    def has_unsaved_text(self) -> bool:
        self._drafts[self._template] = self._body.text
        return self._drafts != self._untouched or self._answers() != self._typed_at_first

    def typed_text(self) -> str:
        return "\n\n".join((*self._answers(), self._body.text)) if self.has_unsaved_text() else ""

    async def action_leave(self) -> None:
        options = [("Keep writing", False), ("Discard it", True)]
        question = Choice("This text is not saved", options)
        if not self.has_unsaved_text() or await self.journal.ask(question):
            self.action_back()
