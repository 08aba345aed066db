"""The app, which opens on the dashboard. The other screens load after the first frame."""

import asyncio
import gc
import os
import time
from collections.abc import Iterable, Set
from contextlib import suppress
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any, ClassVar

from rich.text import Text
from textual import events, work
from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from journal.errors import JournalError
from journal.machine.user_state import preference, remember_preference, remember_project
from journal.repo import local_state
from journal.repo.workspace import Workspace
from journal.sessions.model import Caller
from journal.stores.conversations import all_conversations
from journal.text.moments import now
from journal.text.plain import neutralise
from journal.tui import themes
from journal.tui.dashboard.screen import Dashboard
from journal.tui.keys import key_for, spelled, use_own_keys
from journal.tui.rows.bar import terminal_title
from journal.tui.screen import JournalScreen
from journal.tui.shell import AppShell, progress_reporter
from journal.tui.terminal import exit_on_signals, write_to_terminal
from journal.vendors import VENDORS

if TYPE_CHECKING:
    from journal.history.model import Link

_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b]2;\x07\x1b[23;2t"
_PRESENCE_SECONDS = 600
_OBJECTS_BETWEEN_COLLECTIONS = 2_000
_STORES_NOTICE = (
    "The journal reads this repository's conversations with {agents}. A redacted digest stays in "
    "your state folder, and none of it is committed or exported.\n"
    "To turn this off, put read_stores = false under [agents] in .journal/config.toml."
)


class JournalApp(AppShell):
    TITLE = "Session Journal"
    CSS_PATH = "first_frame.tcss"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "interrupt", show=False),
        Binding("ctrl+z", "suspend_process", show=False),
    ]

    def __init__(self, workspace: Workspace, caller: Caller, *, clocking_out: bool = False) -> None:
        super().__init__(workspace, caller, clocking_out=clocking_out)
        self.HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (72, "medium"), (110, "wide")]
        self.VERTICAL_BREAKPOINTS = [(0, "short"), (18, "fair"), (32, "roomy")]
        self.animation_level = "none"
        self._rings = False
        self._terminal_title = ""
        self._opened_at, self._present_at = now().timestamp(), -inf
        self._waits: Set[tuple[str, float]] = frozenset()  # each agent that waits, and since when
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        remembered = str(preference("theme"))
        self.theme = remembered if remembered in self.available_themes else themes.DARK.name
        self.stylesheet.set_variables(self.get_css_variables())
        self._styled_for = self.theme

    def get_default_screen(self) -> Screen[None]:
        self.dashboard = Dashboard()
        return self.dashboard

    def refresh_css(self, animate: bool = True) -> None:
        """Restyle for a new theme only. Textual would also do it before the first frame."""
        if self.theme != self._styled_for:
            self._styled_for = self.theme
            super().refresh_css(animate)

    def get_key_display(self, binding: Binding) -> str:
        return spelled(binding.key)

    def on_mount(self) -> None:
        if not self.is_headless:
            exit_on_signals(self._end_by_signal, lambda: self.lent_until == inf)
        self.app_resume_signal.subscribe(self, lambda _: self.refresh(layout=True))
        self.theme_changed_signal.subscribe(self, self._remember_theme)
        self.call_after_refresh(self._finish_starting)

    @work
    async def _finish_starting(self) -> None:
        """Load what the first frame did without, and then let the keys through."""
        from journal.machine.user_config import read_user_config
        from journal.status.projects import repositories_in

        settings = read_user_config()
        self._rings = settings.bell
        use_own_keys(settings.keys)
        self.stylesheet.read(os.path.join(os.path.dirname(__file__), "screens.tcss"))
        self.dashboard.update_node_styles()
        self.set_keymap(settings.keys)
        self.follow_changes()
        await self.dashboard.add_reader()
        if not self.is_headless:
            # The launcher's pace would let garbage pile up. What is loaded by now stays anyway.
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
            gc.freeze()
        if settings.problem:
            self.show_error(settings.problem)
        if self.clocking_out or repositories_in(self.workspace):
            first = "clock_out" if self.clocking_out else "projects"
            self.act(partial(self.dashboard.action_do, first))
        self._read_stores()
        await self.key_order.run()

    @work
    async def _read_stores(self) -> None:
        """Read the agents' stores to their end, and tell the user once that the journal does."""
        await self.git_has_answered.wait()
        shown = [0]

        def show(done: int, total: int) -> None:
            if (percent := 100 * done // total) >= shown[-1] + 10:
                shown.append(percent)
                self.notify(f"Reading the agents' conversations: {percent}%")

        with suppress(JournalError):
            read = partial(all_conversations, self.workspace, progress_reporter(show))
            agents = sorted({VENDORS[each.agent].title for each in await asyncio.to_thread(read)})
            if shown[1:]:
                await self.read_files()
            if agents and not preference("told_of_stores"):
                self.notify(_STORES_NOTICE.format(agents=", ".join(agents)), timeout=20)
                remember_preference("told_of_stores", True)

    def _remember_theme(self, _: object) -> None:
        if preference("theme") or self.theme != themes.DARK.name:
            with suppress(JournalError):
                remember_preference("theme", self.theme)
            self.mutate_reactive(JournalApp.status)  # The panes' titles hold the old colours.

    async def on_event(self, event: events.Event) -> None:
        is_due = time.monotonic() - self._present_at > _PRESENCE_SECONDS
        own = self.own_session if is_due and isinstance(event, events.Key) else None
        # After a night, a key shows nothing about the session that was left open.
        if own and not own.asleep:
            from journal.clock.observe import note_presence

            self._present_at = time.monotonic()
            with suppress(JournalError):
                note_presence(self.workspace, own)
        await super().on_event(event)

    def watch_status(self) -> None:
        """Put who waits into the terminal's title, and ring once when an agent begins to wait."""
        title = terminal_title(self.status)
        if not self.is_headless and title != self._terminal_title:
            write_to_terminal(f"{'' if self._terminal_title else _SAVE_TITLE}\x1b]2;{title}\x07")
            self._terminal_title = title
        waiting = (*self.status.waiting_agents(), *self.status.waiting_elsewhere)
        waits = {(live.session.id, live.state_since) for live in waiting}
        is_new = any(since >= self._opened_at for _, since in waits - self._waits)
        if is_new and self._rings:
            self.bell()
        self._waits = waits

    def on_unmount(self) -> None:
        if self._terminal_title:
            write_to_terminal(_RESTORE_TITLE)

    def _end_by_signal(self, code: int) -> None:
        """Save what is being typed where no draft holds it, say where it went, and quit."""
        screens = (screen for screen in self.screen_stack if isinstance(screen, JournalScreen))
        left = ("\n".join(filter(None, typed.values())) for typed in self.left_in_forms.values())
        texts = dict.fromkeys((*(screen.typed_text() for screen in screens), *left))
        message = text = "\n\n".join(filter(None, texts))
        try:
            if text:
                file = local_state.keep_text(self.workspace, text)
                message = f"What you were typing is in {file}"
        except JournalError as error:
            message = f"{error}\nYou were typing:\n{neutralise(text)}"
        self.exit(return_code=code, message=Text(message) if message else None)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        from journal.tui.dialogs import explained_keys

        for node, binding, _, help in explained_keys(screen):
            run = partial(self.act, partial(self.run_action, binding.action, node))
            yield SystemCommand(help, f"Key: {spelled(binding.key)}", run)

    def action_help(self) -> None:
        from journal.tui.dialogs import help_dialog

        self.push_screen(help_dialog(self.screen))

    def action_interrupt(self) -> None:
        if self.runs_asked_check:
            self.cancel_checks()
        elif self.screen is self.dashboard:
            self.exit()
        else:
            self.notify(f"{key_for('back')} goes back, and ctrl+q quits.")

    async def action_quit(self) -> None:
        """Quit, after asking if that would lose a text or end a check."""
        from journal.tui.dialogs import Choice

        loss = ""
        if isinstance(self.screen, JournalScreen) and self.screen.typed_text():
            loss = "Discard this text"
        elif self.runs_asked_check and self.screen is self.dashboard:
            loss = f"Cancel {self.running_check}"
        options = [("Stay", False), (f"{loss}, and quit", True)]
        if not loss or await self.ask(Choice("Quit?", options)):
            self.exit()

    async def follow(self, link: "Link") -> None:
        from journal.tui.history.screen import open_link

        await open_link(self, link)


def open_app(workspace: Workspace, caller: Caller, *, clocking_out: bool = False) -> int:
    """Run the app, and run it again for each project that the user switches to."""
    while True:
        if workspace.is_project and not workspace.is_example:
            remember_project(workspace.root)
        app = JournalApp(workspace, caller, clocking_out=clocking_out)
        app.run()
        if not app.next_project:
            return app.return_code or 0
        gc.unfreeze()
        workspace, clocking_out = app.next_project, False
        caller = caller._replace(session_id="")
