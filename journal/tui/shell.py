"""What the app offers its screens: asking the user, doing slow work, and writing."""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from textual import events
from textual.notifications import SeverityLevel
from textual.reactive import var
from textual.screen import Screen
from textual.worker import get_current_worker

from journal.errors import FormatError, JournalError
from journal.machine.programs import run_editor
from journal.repo.plan import JOURNAL, Plan
from journal.repo.workspace import Workspace
from journal.sessions.model import Caller
from journal.text.plain import clip
from journal.tui.key_order import KeyOrder, Waited
from journal.tui.keys import with_keys
from journal.tui.running_checks import RunningChecks
from journal.tui.terminal import drop_unread_keys
from widgets.tones import plain

if TYPE_CHECKING:
    from journal.history.model import Link

T = TypeVar("T")
P = ParamSpec("P")
_LENDING_SECONDS = 5  # An app that has quit meanwhile lends nothing.
_LONGEST_NOTICE = 160  # It may quote a step that is a whole paragraph.
_LONGEST_ERROR = 1000
REFUSALS = (JournalError, FormatError, OSError)  # These are shown, and never end the app.


def progress_reporter(show: Callable[[int, int], None]) -> Callable[[int, int], None]:
    """Make the function by which a worker's thread tells how far it is.

    It ends the thread once the worker is cancelled, so that the thread never delays quitting.
    """
    worker, loop = get_current_worker(), asyncio.get_running_loop()

    def report(done: int, total: int) -> None:
        if worker.is_cancelled:
            raise asyncio.CancelledError
        loop.call_soon_threadsafe(show, done, total)

    return report


class AppShell(RunningChecks):
    busy: var[str] = var("")  # what the footer says while keys wait for a slow action

    def __init__(self, workspace: Workspace, caller: Caller, *, clocking_out: bool = False) -> None:
        super().__init__(workspace, caller)
        self.clocking_out = clocking_out  # The app was opened for that alone.
        self.next_project: Workspace | None = None  # to open once this app has ended
        self.left_in_forms: dict[object, dict[str, str]] = {}
        self.key_order = KeyOrder(self, super().on_event)
        self.act = self.key_order.act
        self.lent_until = 0.0  # when the terminal last came back from another program
        self._writing = asyncio.Lock()
        self._warned_of = ""
        self._has_notice = False  # a message that the next key takes away

    async def follow(self, link: "Link") -> None:
        """Open the screen that a link leads to. Screens reach one another only through this."""
        raise NotImplementedError

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
        elif event.time >= self.lent_until:  # An earlier key was meant for the editor.
            self.app_focus = True
            self._end_notice()
            await self.key_order.take(event)

    async def ask(self, dialog: Screen[T]) -> T | None:
        """Show a dialog from an action, and give its answer, or None if it is cancelled."""
        self._end_notice()
        return await self.key_order.ask(dialog)

    def _end_notice(self) -> None:
        if self._has_notice:
            self._has_notice = False
            self.clear_notifications()

    def on_waited(self, message: Waited) -> None:
        self.busy = f"working… {message.seconds:.0f} s   esc cancels" if message.seconds else ""

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Show a message as plain text, in the place of the last. A key ends a usual one."""
        self.clear_notifications()
        self._has_notice = severity == "information" and timeout is None
        timeout = timeout or (2.5 + len(message) / 50 if self._has_notice else 8)
        text = plain(message).plain
        super().notify(text, title=title, severity=severity, timeout=timeout, markup=False)

    def show_error(self, message: str) -> None:
        self.notify(clip(with_keys(message), _LONGEST_ERROR), severity="error")

    async def attempt(
        self, work: Callable[Concatenate[Workspace, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T | None:
        """Call a function in a thread, with a new workspace. A refusal is shown, and gives None."""
        try:
            return await asyncio.to_thread(work, self.workspace, *args, **kwargs)
        except REFUSALS as error:
            self.show_error(str(error))
            return None

    async def attempt_writing(self, work: Callable[[Workspace], T], lending: str = "") -> T | None:
        """Attempt a function that writes. Cancelled before its transaction, it writes nothing.

        With `lending`, it has the terminal from its transaction on, and that text is shown there.
        """
        first = threading.RLock()  # taken by the transaction or by the cancelling, never by both
        is_lent, has_ended, loop = threading.Event(), threading.Event(), asyncio.get_running_loop()

        def stand_by(_: Workspace) -> None:
            print(lending, flush=True)
            is_lent.set()
            has_ended.wait()

        def before_write() -> None:
            if not first.acquire(blocking=False):
                raise asyncio.CancelledError
            if lending and not is_lent.is_set():
                loop.call_soon_threadsafe(self.lend_terminal, stand_by)
                is_lent.wait(_LENDING_SECONDS)

        def unless_cancelled(workspace: Workspace) -> T:
            workspace.before_write = before_write
            try:
                return work(workspace)
            finally:
                has_ended.set()

        async def in_turn() -> T | None:
            async with self._writing:  # A cancelled write may still be waiting for git.
                return await self.attempt(unless_cancelled)

        writing = asyncio.create_task(in_turn())
        try:
            return await asyncio.shield(writing)
        except asyncio.CancelledError:
            if not first.acquire(blocking=False):
                return await asyncio.shield(writing)
            self.notify("Cancelled. Nothing was written.")
            raise

    async def write(
        self, plan: Callable[Concatenate[Workspace, P], Plan], /, *args: P.args, **kwargs: P.kwargs
    ) -> Plan | None:
        """Make a plan and apply it, say what was done, and show the result in the panes."""
        from journal.repo.writing import write

        writing = partial(write, planner=lambda ws: plan(ws, *args, **kwargs), warn=self.warn)
        return await self.report(await self.attempt_writing(writing))

    async def report(self, plan: Plan | None) -> Plan | None:
        """Say what a plan did, and read the status again. Cancelling only stops that wait."""
        if plan:
            lines = (plan.label, *map(with_keys, plan.remarks))
            self.notify("\n".join(clip(line, _LONGEST_NOTICE) for line in lines))
            with suppress(asyncio.CancelledError):
                await self.read_files()
                # The next key may act on a record, and only git can place those.
                if any(c.file.startswith(JOURNAL) for c in plan.visible() or plan.changes):
                    await self.read_repository()
        return plan

    def warn(self, warning: str) -> None:
        """Refuse a write the first time, and let the same one through after that."""
        if warning != self._warned_of:
            self._warned_of = warning
            raise JournalError(f"{warning}\nNothing was written. Save again to write it as it is.")

    def lend_terminal(self, work: Callable[[Workspace], object]) -> None:
        """Call a function that needs the terminal, and show its refusal afterwards."""
        refusal, self.lent_until = "", inf
        with nullcontext() if self.is_headless else self.suspend():
            try:
                work(self.workspace)
            except REFUSALS as error:
                refusal = str(error)
            if not self.is_headless:
                drop_unread_keys()
                self.key_order.drop_keys()
            self.lent_until = time.monotonic()
        if refusal:
            self.show_error(refusal)

    async def edit(self, file: str, line: int = 1) -> None:
        """Open $EDITOR at a line."""
        self.lend_terminal(lambda workspace: run_editor(workspace.path(file), line))
        await self.read_files()
