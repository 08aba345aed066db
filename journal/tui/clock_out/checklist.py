"""What the pages of one clock-out share: the draft, and what was observed."""

from datetime import datetime
from typing import Any, NamedTuple

from textual.containers import Container

from journal.clock.checklist import commit_sizes, leftovers
from journal.clock.clock_out import ClockOut
from journal.clock.draft import Draft, as_request, load_draft, save_draft
from journal.clock.leftovers import Leftover
from journal.clock.observe import Observed, observe
from journal.errors import JournalError
from journal.machine.user_state import preference
from journal.progress.model import Item
from journal.progress.tasks import step_of
from journal.repo.git.model import FileChange
from journal.repo.workspace import Workspace
from journal.status.model import Status
from journal.text.moments import now, stamp
from journal.tui.base.dialogs import Question
from journal.tui.base.shell import AppShell
from widgets.fields import Field


class Observations(NamedTuple):
    observed: Observed
    leftovers: list[Leftover]
    sizes: dict[str, list[FileChange]]


class Checklist:
    def __init__(self, app: AppShell) -> None:
        self.app = app
        self.suggested_summary = ""
        self.live = app.feed.own
        self.task = app.status.tasks.active
        saved = load_draft(app.workspace, self.live)
        self.commit_box = f"commit in {app.workspace.clone}"  # a habit of one clone, not of all
        draft = saved or Draft(commit=preference(self.commit_box) is True)
        self.draft = draft.for_task(self.task.id if self.task else "")
        if dropped := [text for name, text in draft.typed.items() if name not in self.draft.typed]:
            app.show_error(f"Left out, since it was typed for another step: {'; '.join(dropped)}")
        self.observations: Observations | None = None
        self.is_writing = self.is_written = False
        self.opened = stamp(now())
        self.ended: datetime | None = None  # for someone who forgot to clock out

    def change(self, **values: Any) -> None:
        self.draft = self.draft._replace(**values)
        try:
            if not self.is_written:
                save_draft(self.app.workspace, self.live, self.draft)
        except JournalError as error:
            self.app.show_error(f"The draft is not saved. {error}")

    def toggle(self, name: str, value: str) -> None:
        held: list[str] = list(getattr(self.draft, name))
        self.change(
            **{name: [each for each in held if each != value] if value in held else [*held, value]}
        )

    def request(self, status: Status) -> ClockOut:
        live = self.app.feed.own
        draft = self.draft._replace(typed={"summary": self.suggested_summary, **self.draft.typed})
        done = live.session.done if live else ()
        request = as_request(draft, status.sources, status.git, self.task, done)
        return request._replace(at=self.ended)

    @property
    def uncommitted(self) -> list[str]:
        seen = self.observations
        return [path for path, _ in seen.observed.tree.uncommitted] if seen else []

    def own_step(self, status: Status) -> Item | None:
        return self.task and step_of(status.sources, self.task)

    def can_tick(self, status: Status, item: Item) -> bool:
        return any(source.is_editable for source in status.sources if item.file in source.files)

    def gather_observations(self, workspace: Workspace) -> Observations:
        observed = observe(workspace, self.app.feed.own)
        return Observations(
            observed, leftovers(workspace, observed), commit_sizes(workspace, observed)
        )


class ChecklistPage(Container):
    """Whatever is typed into its fields goes into the draft, key by key."""

    def __init__(self, checklist: Checklist) -> None:
        super().__init__()
        self.checklist = checklist
        self.journal = checklist.app
        self.fields: dict[str, Field] = {}
        self.prefilled: dict[str, str] = {}

    def field(self, question: Question, prefix: str = "") -> Field:
        name = prefix + question.name
        self.prefilled[name] = question.value
        value = self.checklist.draft.typed.get(name, question.value)
        self.fields[name] = Field(name, question.label, value, question.hint)
        self.fields[name].input.space_acts = True
        return self.fields[name]

    def take_typed(self) -> None:
        typed = {
            name: text
            for name, text in self.checklist.draft.typed.items()
            if name not in self.fields
        }
        for name, field in self.fields.items():
            if field.input.value != self.prefilled[name]:
                typed[name] = field.input.value
        if typed != self.checklist.draft.typed:
            self.checklist.change(typed=typed)

    def on_input_changed(self) -> None:
        self.take_typed()

    def enter(self) -> None:
        self.screen.set_focus((self.query("Input") or self.query("LineList, Reader")).first())

    def show_status(self, status: Status) -> None:
        """Called on entering, and whenever the journal changes while this page is in view."""

    def takes_enter(self) -> bool:
        """Act on enter, and say whether that has used the key up."""
        return False
