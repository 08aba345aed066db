"""The history screen: five tabs under one bar."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from journal.evidence import Evidence
from journal.history.tidy import plan_tidy
from journal.status.model import Status
from journal.tui.base.screen import BACK, HELP, JournalScreen, bind
from journal.tui.history.pages import TidyPage
from journal.tui.history.records import FailuresTab, HandoffsTab, NotesTab
from journal.tui.history.search import SearchScreen
from journal.tui.history.sessions import SessionsTab
from journal.tui.history.statistics import StatisticsTab
from journal.tui.history.tab import Tab
from journal.tui.undoing import ask_to_undo
from widgets.bars import Bar, Part
from widgets.status_parts import name_part

_TABS: dict[str, type[Tab]] = {
    "sessions": SessionsTab,
    "handoffs": HandoffsTab,
    "notes": NotesTab,
    "failures": FailuresTab,
    "statistics": StatisticsTab,
}


def _waiting(status: Status) -> dict[str, str]:
    """What in each tab asks for attention."""
    counts = {
        "handoffs": (sum(handoff.actionable for handoff in status.handoffs), "open"),
        "notes": (sum(note.evidence is Evidence.STALE for note in status.notes), "stale"),
        "failures": (sum(failure.is_open for failure in status.failures), "open"),
    }
    return {tab: f" ({count} {word})" for tab, (count, word) in counts.items() if count}


class HistoryScreen(JournalScreen):
    """`select` is a record's id or topic."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            bind(str(number), f"show_tab('{name}')", name, f"Show the {name}", show=False)
            for number, name in enumerate(_TABS, 1)
        ),
        bind("slash", "search", "search", "Search every record"),
        bind("T", "tidy", "tidy", "Archive old finished items, after a preview", show=False),
        bind("u", "undo", "undo", "Take back your last write", show=False),
        BACK,
        HELP,
    ]

    def __init__(self, tab: str = "sessions", select: str = "") -> None:
        super().__init__()
        self._bar = Bar(id="top")
        self._tabs = {name: kind(select if name == tab else "") for name, kind in _TABS.items()}
        self._current = tab

    def compose(self) -> ComposeResult:
        yield self._bar
        for name, tab in self._tabs.items():
            tab.display = name == self._current
            yield tab
        yield self.footer

    def on_mount(self) -> None:
        self.action_show_tab(self._current)

    def show_status(self, status: Status) -> None:
        waiting = _waiting(status)
        parts = [name_part(status)._replace(key="")]
        for number, name in enumerate(_TABS, 1):
            is_current = name == self._current
            key = (
                f" {number} " if is_current else str(number),
                "heading cursor" if is_current else "accent",
            )
            label = (
                (f"{name.capitalize()} ", "heading cursor")
                if is_current
                else (f" {name.capitalize()}", "dim")
            )
            forms = ((key, label, (waiting.get(name, ""), "warn")), (key, label), (key,))
            parts.append(Part(forms[:2] if is_current else forms, 1, str(number)))
        self._bar.show(parts)
        self._tabs[self._current].show_status(status)

    def action_show_tab(self, name: str) -> None:
        self._current = name
        for other, tab in self._tabs.items():
            tab.display = other == name
        self._tabs[name].enter()
        self.show_status(self.journal.status)

    def action_back(self) -> None:
        if not self._tabs[self._current].step_back():
            super().action_back()

    def action_search(self) -> None:
        self.app.push_screen(SearchScreen())

    async def action_undo(self) -> None:
        await ask_to_undo(self.journal)

    async def action_tidy(self) -> None:
        plan = await self.journal.attempt(plan_tidy)
        if plan and plan.changes:
            self.app.push_screen(TidyPage(plan, self.journal.feed.config.encoding))
        elif plan:
            self.journal.show_notice(plan.label)
