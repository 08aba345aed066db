"""What the app offers its screens: one status to show, and one way to change things."""

import asyncio
import gc
import time
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from functools import partial
from math import inf
from typing import ClassVar, TypeVar

from rich.text import Text
from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.reactive import var
from textual.screen import Screen

from journal.clock.observe import note_presence
from journal.errors import JournalError
from journal.history.model import Link
from journal.machine.editor import run_editor
from journal.machine.user_config import read_user_config
from journal.machine.user_state import preference, remember_preference
from journal.repo.plan import JOURNAL, Plan
from journal.repo.workspace import Workspace
from journal.repo.writing import Planner, without_long_wait, write
from journal.sessions.model import Caller
from journal.status.model import Status
from journal.status.projects import repositories_in
from journal.text.plain import neutralise
from journal.tui.base import themes
from journal.tui.base.check_runs import CheckRuns
from journal.tui.base.feed import StatusFeed
from journal.tui.base.key_order import KeyOrder
from journal.tui.base.terminal import DRIVER, drop_unread_keys, exit_on_signals
from journal.tui.base.thread import read_thread
from widgets.key_hints import with_keys
from widgets.status_parts import terminal_title

T = TypeVar("T")
_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b]2;\x07\x1b[23;2t"
_PRESENCE_SECONDS = 600
_OBJECTS_BETWEEN_COLLECTIONS = 2_000


class AppShell(App[None]):
    TITLE = "Session Journal"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "interrupt", show=False),
        Binding("ctrl+z", "suspend_process", show=False),
    ]
    status: var[Status] = var(Status(""), init=False, always_update=True)
    is_shown: var[bool] = var(False)  # The first frame is on the screen.
    is_slow: var[bool] = var(False)  # Keys are waiting for an action.

    def __init__(self, workspace: Workspace, caller: Caller, *, clocking_out: bool = False) -> None:
        super().__init__(DRIVER)
        self.caller = caller
        self.feed = StatusFeed(workspace, caller, self.show_status)
        self.set_reactive(AppShell.status, self.feed.status)
        self.thread = read_thread(self.status)
        self.checks = CheckRuns(self, self.feed, self.show_error)
        self.clocking_out = clocking_out
        self.is_above_projects = bool(repositories_in(workspace))
        self.next_project: Workspace | None = None  # to open once this app has ended
        self._title = ""
        self.left_in_forms: dict[object, dict[str, str]] = {}
        self._opened_in = workspace
        self.key_order = KeyOrder(self, super().on_event, partial(setattr, self, "is_slow"))
        self.settings = read_user_config()
        self._warned_of = ""
        self._lent_until = 0.0  # when the terminal last came back from another program
        self._has_notice = False  # a message that the next key takes away
        self._present_at = -float(_PRESENCE_SECONDS)
        self.HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (72, "medium"), (110, "wide")]
        self.VERTICAL_BREAKPOINTS = [(0, "short"), (18, "fair"), (32, "roomy")]
        self.animation_level = "none"
        for theme in (themes.DARK, themes.LIGHT):
            self.register_theme(theme)
        remembered = str(preference("theme"))
        self.theme = remembered if remembered in self.available_themes else themes.DARK.name
        self.stylesheet.set_variables(self.get_css_variables())
        self._styled_for = self.theme

    def refresh_css(self, animate: bool = True) -> None:
        """Textual would parse every stylesheet a second time before the first frame."""
        if self.theme != self._styled_for:
            self._styled_for = self.theme
            super().refresh_css(animate)

    @property
    def workspace(self) -> Workspace:
        """A new one each time, since a workspace remembers what it has read."""
        return self._opened_in.fresh()

    def get_key_display(self, binding: Binding) -> str:
        """Spell keys out: few people know `⏎` or `^n`."""
        return (
            binding.key
            if binding.key == "enter" or "ctrl" in binding.key
            else super().get_key_display(binding)
        )

    def on_mount(self) -> None:
        if not self.is_headless:
            exit_on_signals(self._end_by_signal, lambda: self._lent_until == inf)
        self.app_resume_signal.subscribe(self, lambda _: self.refresh(layout=True))
        self.set_keymap(self.settings.keys)
        if self.settings.problem:
            self.show_error(self.settings.problem)
        self.call_after_refresh(self._start_following)
        self.theme_changed_signal.subscribe(self, self._remember_theme)

    def _end_by_signal(self, code: int) -> None:
        kept = self.keep_unsaved_text()
        self.exit(return_code=code, message=Text(kept) if kept else None)

    def keep_unsaved_text(self) -> str:
        """Save what is being typed where no draft holds it, and say where it went."""
        raise NotImplementedError

    def _start_following(self) -> None:
        # The launcher's pace suits start-up. Kept all day, it would let garbage pile up.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        self.is_shown = True
        self.run_worker(self.key_order.run())
        self.run_worker(self.feed.run())

    def show_title(self) -> None:
        """The terminal's own is put aside first, and `on_unmount` brings it back."""
        title = terminal_title(self.status)
        if self._driver and title != self._title and self._lent_until != inf:
            self._driver.write(f"{'' if self._title else _SAVE_TITLE}\x1b]2;{title}\x07")
            self._title = title

    def on_unmount(self) -> None:
        if self._driver and self._title:
            self._driver.write(_RESTORE_TITLE)

    def on_app_focus(self) -> None:
        self.feed.look_at_unwatched_code()

    async def follow(self, link: Link) -> None:
        """Open the screen that a link leads to. Screens reach one another only through this."""
        raise NotImplementedError

    def _remember_theme(self, _: object) -> None:
        if preference("theme") or self.theme != themes.DARK.name:
            with suppress(JournalError):
                remember_preference("theme", self.theme)
        self.show_status()

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
        elif event.time >= self._lent_until:  # An earlier key was meant for the editor.
            self.app_focus = True
            self._note_presence()
            if self._has_notice:
                self._has_notice = False
                self.clear_notifications()
            await self.key_order.take(event)

    def act(self, action: Callable[[], Awaitable[object]]) -> None:
        """Start an action that no key started, such as a click's. Later keys wait for it."""
        self.key_order.act(action)

    async def ask(self, dialog: Screen[T]) -> T | None:
        """Show a dialog from an action or a worker, and give its answer, or None if cancelled."""
        return await self.key_order.ask(dialog)

    def show_status(self) -> None:
        """Have every open screen draw the feed's status."""
        self.thread = read_thread(self.feed.status)
        self.status = self.feed.status

    def _note_presence(self) -> None:
        own = self.feed.own
        # After a night, a key shows nothing about the session that was left open.
        if own and not own.asleep and time.monotonic() - self._present_at > _PRESENCE_SECONDS:
            self._present_at = time.monotonic()
            with suppress(JournalError):
                note_presence(self.workspace, own)

    def show_notice(self, message: str) -> None:
        self.clear_notifications()
        self._has_notice = True
        self.notify(neutralise(message), markup=False, timeout=2.5 + len(message) / 50)

    def show_error(self, message: str) -> None:
        self.clear_notifications()
        self.notify(neutralise(with_keys(message)), markup=False, severity="error", timeout=8)

    async def attempt(self, work: Callable[[Workspace], T]) -> T | None:
        """Run an action off the UI thread. A refusal is shown, and gives None."""
        try:
            return await asyncio.to_thread(work, self.workspace)
        except (JournalError, OSError) as error:
            self.show_error(str(error))
            return None

    async def report(self, plan: Plan | None) -> Plan | None:
        if plan:
            await self.feed.read_files()
            # The next key may act on a task or a finding, and only git can place those.
            if any(change.file.startswith(JOURNAL) for change in plan.visible() or plan.changes):
                await self.feed.read_repository()
            self.show_notice("\n".join((plan.label, *map(with_keys, plan.remarks))))
        return plan

    async def write(self, planner: Planner) -> Plan | None:
        """Apply a plan, show its result in the panes, and say what was done."""
        writing = partial(without_long_wait, work=partial(write, planner=planner, warn=self.warn))
        return await self.report(await self.attempt(writing))

    def warn(self, warning: str) -> None:
        """Refuse a write the first time, and let the same one through after that."""
        if warning != self._warned_of:
            self._warned_of = warning
            raise JournalError(f"{warning}\nNothing was written. Save again to write it as it is.")

    def outside(self, work: Callable[[Workspace], T]) -> T | None:
        """As `attempt`, but with the terminal handed over to the work."""
        result, refusal = None, ""
        self._lent_until = inf
        with nullcontext() if self.is_headless else self.suspend():
            try:
                result = work(self.workspace)
            except JournalError as error:
                refusal = str(error)
            if not self.is_headless:
                drop_unread_keys()
                self.key_order.drop_keys()
            self._lent_until = time.monotonic()
        if refusal:
            self.show_error(refusal)
        return result

    async def edit(self, file: str, line: int = 1) -> None:
        """Open $EDITOR at a line."""
        self.outside(lambda workspace: run_editor(workspace.path(file), line))
        await self.feed.read_files()

    def action_interrupt(self) -> None:
        if self.checks.is_asked_for:
            self.checks.cancel()
        elif len(self.screen_stack) == 1:
            self.exit()
        else:
            self.show_notice("esc goes back, and ctrl+q quits.")
