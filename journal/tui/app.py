"""The app, which opens on the dashboard. The other screens load here, after the first frame."""

from collections.abc import Iterable, Set
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any

from textual.app import SystemCommand
from textual.screen import Screen

from journal.errors import JournalError
from journal.history.model import Link
from journal.machine.user_state import remember_project
from journal.repo import local_state
from journal.repo.workspace import Workspace
from journal.sessions.model import Caller
from journal.text.moments import now
from journal.text.plain import neutralise
from journal.tui.base.screen import BaseScreen
from journal.tui.base.shell import AppShell
from journal.tui.dashboard.screen import Dashboard

if TYPE_CHECKING:
    from journal.tui.on_save import RunsOnSave


class JournalApp(AppShell):
    CSS_PATH = "journal.tcss"
    _on_save: "RunsOnSave | None" = None
    _opened_at = inf
    _waits: Set[tuple[str, float]] = frozenset()

    def get_default_screen(self) -> Screen[None]:
        return Dashboard()

    def on_mount(self) -> None:
        self._opened_at = now().timestamp()

    def _run_on_save(self) -> None:
        if self._on_save is None and self.feed.is_complete.is_set():
            if not any(check.on_save for check in self.feed.config.checks):
                return
            from journal.tui.on_save import RunsOnSave

            self._on_save = RunsOnSave(self)
        if self._on_save:
            self._on_save.notice(self.status.fingerprint)

    def _start_following(self) -> None:
        from journal.tui.first_reading import read_stores

        super()._start_following()
        self.run_worker(read_stores(self), name="read_stores")

    def watch_status(self) -> None:
        self.show_title()
        self._run_on_save()
        self._ring_for_waiting_agents()

    def _ring_for_waiting_agents(self) -> None:
        """Ring once each time that an agent begins to wait, but not for one that waited already."""
        waiting = (*self.status.waiting_agents(), *self.status.waiting_elsewhere)
        waits = {(live.session.id, live.state_since) for live in waiting}
        is_new = any(since >= self._opened_at for _, since in waits - self._waits)
        if is_new and self.settings.bell:
            self.bell()
        self._waits = waits

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        from journal.tui.help import explained_keys

        for node, binding, _, help in explained_keys(screen):
            run = partial(self.act, partial(self.run_action, binding.action, node))
            yield SystemCommand(help, f"Key: {self.get_key_display(binding)}", run)

    async def action_quit(self) -> None:
        from journal.tui.base.dialogs import Choice

        is_writing = isinstance(self.screen, BaseScreen) and self.screen.has_unsaved_text()
        if is_writing or (self.checks.is_asked_for and len(self.screen_stack) == 1):
            loss = "Discard this text" if is_writing else f"Cancel {self.checks.running}"
            if not await self.ask(Choice("Quit?", [("Stay", False), (f"{loss}, and quit", True)])):
                return
        self.exit()

    def keep_unsaved_text(self) -> str:
        screens = (screen for screen in self.screen_stack if isinstance(screen, BaseScreen))
        if not (text := "\n\n".join(filter(None, (each.typed_text() for each in screens)))):
            return ""
        try:
            return f"What you were typing is in {local_state.keep_text(self.workspace, text)}"
        except JournalError as error:
            return f"{error}\nYou were typing:\n{neutralise(text)}"

    def action_help(self) -> None:
        from journal.tui.help import help_dialog

        self.push_screen(help_dialog(self.screen))

    async def action_do(self, name: str) -> None:
        from journal.tui.dashboard import actions

        await getattr(actions, name)(self.screen_stack[0])

    async def follow(self, link: Link) -> None:
        from journal.tui.history.links import open_link

        await open_link(self, link)


def open_app(workspace: Workspace, caller: Caller, *, clocking_out: bool = False) -> int:
    while True:
        if workspace.is_project:
            remember_project(workspace.root)
        app = JournalApp(workspace, caller, clocking_out=clocking_out)
        try:
            app.run()
        finally:
            app.checks.cancel()
        if not app.next_project:
            return app.return_code or 0
        workspace, clocking_out = app.next_project, False
        caller = caller._replace(session_id="")
