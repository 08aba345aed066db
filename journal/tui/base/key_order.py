"""Makes keys act in the order in which they were typed, without holding the message queue.

Textual sends a key to the focused widget and runs its binding once it has bubbled back. Keys that
arrive meanwhile still go to the old screen, so `a` and a quickly typed "fix it" would run `f`, `i`
and `x` as shortcuts. Here each action runs in a worker, and the keys after it wait in a queue.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from textual import events
from textual.app import App
from textual.binding import ActiveBinding
from textual.message_pump import MessagePump
from textual.screen import Screen
from textual.widget import Widget
from textual.worker import Worker, get_current_worker

T = TypeVar("T")
_SLOW_SECONDS = 0.4
_PATIENCE_SECONDS = 2
# These only look around, so they need not wait for an action that the user sees to be slow.
_LOOKING = ("step(", "page(", "edge(", "pane(", "turn(", "zoom", "scroll_reader", "app.help")


async def _drain(pump: MessagePump) -> None:
    reached = asyncio.Event()
    if pump.is_running and pump.call_later(reached.set):
        await reached.wait()


def _is_text_area(widget: Widget | None) -> bool:
    """It takes enter without a binding. Importing its class would delay the first frame."""
    return hasattr(widget, "document")


class KeyOrder:
    def __init__(
        self,
        app: App[Any],
        forward: Callable[[events.Event], Awaitable[None]],
        show_slow: Callable[[bool], None],
    ) -> None:
        self._app = app
        self._forward = forward
        self._show_slow = show_slow
        self._keys: deque[events.Key | events.Paste] = deque()
        self._actions: dict[Worker[Any], float] = {}  # with when each last went on
        self._answers: dict[Worker[Any], asyncio.Future[Any]] = {}  # that actions wait for
        self._changed = asyncio.Event()
        self._typing_into: Widget | None = None

    def _busy_since(self) -> list[float]:
        waiting = [worker for worker, answer in self._answers.items() if not answer.done()]
        return [since for worker, since in self._actions.items() if worker not in waiting]

    @property
    def is_idle(self) -> bool:
        return not self._keys and not self._busy_since()

    @property
    def is_slow(self) -> bool:
        return any(time.monotonic() - since >= _SLOW_SECONDS for since in self._busy_since())

    def act(self, action: Callable[[], Awaitable[object]]) -> None:
        """Run an action in a worker. Later keys wait until it ends, or asks the user."""

        async def run() -> None:
            try:
                await asyncio.sleep(
                    0
                )  # From Python 3.12, Textual starts a worker before it is listed.
                await action()
            finally:
                self._actions.pop(get_current_worker(), None)
                self._changed.set()

        self._actions[self._app.run_worker(run)] = time.monotonic()
        self._changed.set()

    async def ask(self, dialog: Screen[T]) -> T | None:
        worker = get_current_worker()
        self._answers[worker] = answer = self._app.push_screen(dialog, wait_for_dismiss=True)
        self._changed.set()
        try:
            return await asyncio.shield(answer)
        finally:
            del self._answers[worker]
            if worker in self._actions:
                self._actions[worker] = time.monotonic()
                self._changed.set()

    async def take(self, event: events.Key | events.Paste) -> None:
        key = event.key if isinstance(event, events.Key) else ""
        bound = self._app.screen.active_bindings.get(key) if self.is_slow else None
        if bound and bound.binding.action == "quit":
            self._app.exit()
        elif key == "escape" and self.is_slow and not self._keys:
            self._actions.clear()  # They go on, since half a write cannot be taken back.
            self._changed.set()
        elif bound and not self._keys and bound.binding.action.startswith(_LOOKING):
            await self._app.run_action(bound.binding.action, bound.node)
        else:
            self._keys.append(event)
            self._changed.set()

    def drop_keys(self) -> None:
        self._keys.clear()

    async def run(self) -> None:
        while True:
            self._show_slow(self.is_slow)
            with suppress(TimeoutError):
                async with asyncio.timeout(_SLOW_SECONDS / 2 if self._busy_since() else None):
                    await self._changed.wait()
            self._changed.clear()
            while self._keys and not self._busy_since():
                if not self._continues_text(self._keys[0]):
                    await self._catch_up()
                if self._keys and not self._busy_since():
                    await self._deliver(self._keys.popleft())

    def _continues_text(self, event: events.Key | events.Paste) -> bool:
        """One letter after another changes neither the screen nor the focus."""
        focused = self._app.focused
        is_letter = isinstance(event, events.Key) and event.is_printable
        is_begun = not getattr(focused, "is_untouched", False)
        return is_letter and is_begun and focused is not None and focused is self._typing_into

    async def _catch_up(self) -> None:
        """Wait until the screen is built and earlier keys have had their effect."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                screen = None
                while screen is not self._app.screen:
                    screen = self._app.screen
                    await _drain(screen)
                    for node in (self._app.focused or screen).ancestors_with_self[:-1]:
                        await _drain(node)

    async def _run_binding(self, bound: ActiveBinding, event: events.Event) -> None:
        """A widget may pass a key on, as a box does that has nothing to scroll."""
        if not await self._app.run_action(bound.binding.action, bound.node):
            await self._forward(event)

    async def _deliver(self, event: events.Key | events.Paste) -> None:
        focused, key = self._app.focused, event.key if isinstance(event, events.Key) else ""
        is_text = self._continues_text(event) or (key == "enter" and _is_text_area(focused))
        bound = None if is_text else self._app.screen.active_bindings.get(key)
        if bound and bound.enabled:
            self._typing_into = None
            self.act(partial(self._run_binding, bound, event))
        else:
            is_letter = isinstance(event, events.Key) and event.is_printable
            takes_text = is_letter and focused and focused.check_consume_key("a", "a")
            self._typing_into = focused if takes_text else None
            await self._forward(event)
