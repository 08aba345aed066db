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
from math import inf
from typing import Any, TypeVar

from textual import events
from textual.app import App
from textual.binding import ActiveBinding
from textual.message import Message
from textual.message_pump import MessagePump
from textual.screen import Screen
from textual.widget import Widget
from textual.worker import Worker, get_current_worker

T = TypeVar("T")
Action = Callable[[], Awaitable[object]]
Typed = events.Key | events.Paste

_SLOW_SECONDS = 0.4
_PATIENCE_SECONDS = 2
# These only look around, so they need not wait for an action that the user sees to be slow.
_LOOKING = ("step(", "page(", "edge(", "pane(", "turn(", "zoom", "scroll_reader")


class Waited(Message):
    """An action has been slow for so many seconds. 0 says that it is over."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self.seconds = seconds


async def _drain(pump: MessagePump) -> None:
    """Wait until a widget has handled the messages that it holds now."""
    reached = asyncio.Event()
    if pump.is_running and pump.call_later(reached.set):
        await reached.wait()


def _is_letter(event: Typed) -> bool:
    return isinstance(event, events.Key) and event.is_printable


class KeyOrder:
    """`forward` hands a key to Textual, which gives it to the focused widget."""

    def __init__(self, app: App[Any], forward: Callable[[events.Event], Awaitable[None]]) -> None:
        self._app = app
        self._forward = forward
        self._keys: deque[Typed] = deque()
        self._actions: dict[Worker[Any], float] = {}  # with when each last went on
        self._answers: dict[Worker[Any], asyncio.Future[Any]] = {}  # that actions wait for
        self._changed = asyncio.Event()
        self._typing_into: Widget | None = None

    def _busy(self) -> list[Worker[Any]]:
        """List the actions that later keys wait for: all but those that wait for the user."""
        asking = [worker for worker, answer in self._answers.items() if not answer.done()]
        return [worker for worker in self._actions if worker not in asking]

    @property
    def is_idle(self) -> bool:
        return not self._keys and not self._busy()

    def _slow_for(self) -> float:
        seconds = time.monotonic() - min(map(self._actions.__getitem__, self._busy()), default=inf)
        return seconds if seconds >= _SLOW_SECONDS else 0

    def act(self, action: Action) -> None:
        """Run an action in a worker. Later keys wait until it ends, or asks the user."""

        async def run() -> None:
            try:
                await asyncio.sleep(0)  # From Python 3.12, a worker starts before it is listed.
                await action()
            finally:
                self._actions.pop(get_current_worker(), None)
                self._changed.set()

        self._actions[self._app.run_worker(run)] = time.monotonic()
        self._changed.set()

    async def ask(self, dialog: Screen[T]) -> T | None:
        """Show a dialog from an action, and let keys through until it gives its answer."""
        worker = get_current_worker()
        self._answers[worker] = answer = self._app.push_screen(dialog, wait_for_dismiss=True)
        self._actions[worker] = inf  # The time that the user takes does not make it slow.
        self._changed.set()
        try:
            return await asyncio.shield(answer)
        finally:
            del self._answers[worker]
            self._actions[worker] = time.monotonic()
            self._changed.set()

    async def take(self, event: Typed) -> None:
        """Queue a key. While an action is slow, `esc` cancels it, with the keys that wait."""
        key = event.key if isinstance(event, events.Key) and self._slow_for() else ""
        bound = self._app.screen.active_bindings.get(key) if key else None
        if key == "escape":
            self.drop_keys()
            for worker in self._busy():
                worker.cancel()
        elif bound and bound.binding.action == "quit":
            self._app.exit()
        elif bound and not self._keys and bound.binding.action.startswith(_LOOKING):
            await self._app.run_action(bound.binding.action, bound.node)
        else:
            self._keys.append(event)
            self._changed.set()

    def drop_keys(self) -> None:
        self._keys.clear()

    async def run(self) -> None:
        """Deliver the keys, for as long as the app runs."""
        was_slow = False
        while True:
            while self._keys and not self._busy():
                if not self._continues_text(self._keys[0]):
                    await self._catch_up()
                if self._keys and not self._busy():
                    await self._deliver(self._keys.popleft())
            if (seconds := self._slow_for()) or was_slow:
                self._app.post_message(Waited(seconds))
            was_slow = bool(seconds)
            with suppress(TimeoutError):
                async with asyncio.timeout(_SLOW_SECONDS / 2 if self._busy() else None):
                    await self._changed.wait()
            self._changed.clear()

    def _continues_text(self, event: Typed) -> bool:
        """Say whether a letter follows another, and so changes neither screen nor focus."""
        focused = self._app.focused
        is_begun = focused is not None and not getattr(focused, "is_untouched", False)
        return _is_letter(event) and is_begun and focused is self._typing_into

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
        """Run a key's action. A widget may pass the key on, as one with nothing to scroll does."""
        if not await self._app.run_action(bound.binding.action, bound.node):
            await self._forward(event)

    async def _deliver(self, event: Typed) -> None:
        focused, key = self._app.focused, event.key if isinstance(event, events.Key) else ""
        # A text area takes enter without a binding. Importing its class would delay the start.
        is_text = self._continues_text(event) or (key == "enter" and hasattr(focused, "document"))
        bound = None if is_text else self._app.screen.active_bindings.get(key)
        if bound and bound.enabled:
            self._typing_into = None
            self.act(partial(self._run_binding, bound, event))
        else:
            takes_text = _is_letter(event) and focused and focused.check_consume_key("a", "a")
            self._typing_into = focused if takes_text else None
            await self._forward(event)
