"""The history screen with its five tabs, and the screens that links lead to."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.widgets import TabbedContent, Tabs

from journal.decisions.actions import find_decision
from journal.errors import JournalError
from journal.handoffs.actions import find_handoff
from journal.handoffs.store import revision_changes
from journal.history.model import Link
from journal.history.show import read_named_file, show
from journal.history.tidy import plan_tidy
from journal.history.timeline import Timeline
from journal.repo.plan_text import change_diff
from journal.repo.workspace import Workspace
from journal.status.model import Status
from journal.status.why import file_story
from journal.tui.dialogs import TextDialog
from journal.tui.forms import ask_to_undo
from journal.tui.history.pages import DecisionScreen, LinksScreen, ReaderScreen
from journal.tui.history.records import FailuresTab, HandoffsTab, NotesTab, StatisticsTab
from journal.tui.history.search import SearchScreen
from journal.tui.history.sessions import SessionsTab
from journal.tui.keys import BACK, HELP, bind, key_for
from journal.tui.pages import commit_page, place_page
from journal.tui.rows.markdown import markdown_page
from journal.tui.rows.records import mention_rows, revision_rows
from journal.tui.rows.text import change_rows
from journal.tui.screen import JournalScreen
from journal.tui.shell import AppShell
from widgets.rows import BLANK, Row, section, text_row
from widgets.selections import Place

_TABS = {
    tab.TITLE.lower(): tab
    for tab in (SessionsTab, HandoffsTab, NotesTab, FailuresTab, StatisticsTab)
}


class _TidyPreview(TextDialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("ctrl+s,enter", "dismiss(True)", "archive", "Move these lines")
    ]


class HistoryScreen(JournalScreen[None]):
    """`wanted` is the id or the topic of a record in that tab."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            bind(
                str(number),
                f"show_tab('{name}')",
                name,
                f"Show the {name}",
                show=False,
                id=f"{name}_tab",
            )
            for number, name in enumerate(_TABS, 1)
        ),
        bind("slash", "search", "search", "Search every record"),
        bind("T", "tidy", "tidy", "Archive old finished items, after a preview", show=False),
        bind("u", "undo", "undo", "Take back your last write", show=False),
        BACK,
        HELP,
    ]

    def __init__(self, tab: str = "sessions", wanted: str = "") -> None:
        super().__init__()
        self._tabs = {name: kind(wanted if name == tab else "") for name, kind in _TABS.items()}
        self._tabbed = TabbedContent(initial=tab, classes="fills")

    def compose(self) -> ComposeResult:
        with self._tabbed:
            yield from self._tabs.values()
        yield self.footer

    def on_mount(self) -> None:
        self.query_one(Tabs).can_focus = False

    def on_tabbed_content_tab_activated(self) -> None:
        self._tabs[self._tabbed.active].enter()
        self.show_status(self.app.status)

    def show_status(self, status: Status) -> None:
        """Label the tabs with their keys and counts, as far as there is room, and draw one."""
        for name, tab in self._tabs.items():
            key = "" if self.has_class("narrow") else f"{key_for(f'{name}_tab')} "
            count = tab.count(status) if self.has_class("wide") else ""
            parts = (key, "$text-primary"), tab.TITLE, (count and f" ({count})", "$text-warning")
            self._tabbed.get_tab(name).label = Content.assemble(*parts)
        if self._tabbed.active:
            self._tabs[self._tabbed.active].show_status(status)

    def action_show_tab(self, name: str) -> None:
        self._tabbed.active = name
        self.on_tabbed_content_tab_activated()

    def action_back(self) -> None:
        if not self._tabs[self._tabbed.active].step_back():
            super().action_back()

    def action_search(self) -> None:
        self.app.push_screen(SearchScreen())

    async def action_undo(self) -> None:
        await ask_to_undo(self.app)

    async def action_tidy(self) -> None:
        plan = await self.app.attempt(plan_tidy)
        if plan and not plan.changes:
            self.app.notify(plan.label)
        elif plan:
            rows = [text_row("Nothing is deleted: search covers the archive.", "dim"), BLANK]
            for change in plan.visible():
                diff = change_diff(change, self.app.config.encoding)[2:]
                rows += section(change.file, change_rows(diff))
            if await self.app.ask(_TidyPreview("Tidy", rows)):
                await self.app.write(lambda _: plan)


def _read_why(workspace: Workspace, link: Link) -> tuple[str, list[Row]]:
    return f"Why {link.id} is as it is", mention_rows(file_story(workspace, link.id))


def _read_revision(workspace: Workspace, link: Link) -> tuple[str, list[Row]]:
    changes = revision_changes(workspace, find_handoff(workspace, link.id))
    if link.number >= len(changes):
        raise JournalError(f"The handoff {link.id} no longer has that revision.")
    change = changes[link.number]
    rows = revision_rows(change, Timeline(workspace).during(change.revision.at))
    return f"{link.id}: entry {link.number + 1} of {len(changes)}", rows


async def open_link(app: AppShell, link: Link) -> None:
    """Open what a link leads to above the screen that it is on, so that `esc` leads back."""
    match link.kind:
        case "session" | "handoff" | "note" | "failure":
            app.push_screen(HistoryScreen(f"{link.kind}s", link.id))
        case "commit":
            app.push_screen(ReaderScreen(partial(commit_page, commit=link.id[:7])))
        case "file":
            if named := await app.attempt(read_named_file, link.id):
                place = Place(named[0], max(link.number, 1))
                app.push_screen(
                    ReaderScreen(lambda ws: place_page(ws, app.status, *place, place.line), place)
                )
        case "why" | "revision":
            if titled := await app.attempt(
                _read_why if link.kind == "why" else _read_revision, link
            ):
                app.push_screen(LinksScreen(*titled))
        case "decision":
            if decision := await app.attempt(find_decision, link.id):
                app.push_screen(DecisionScreen(decision))
        case _:
            await _open_record(app, link.id)


async def _open_record(app: AppShell, id: str) -> None:
    """Open a record whose kind is not known yet."""
    shown = await app.attempt(show, id)
    if shown and shown.kind == "task":
        app.push_screen(ReaderScreen(lambda _: markdown_page(shown.title, shown.text)))
    elif shown:
        await open_link(app, Link(shown.kind, shown.id))
