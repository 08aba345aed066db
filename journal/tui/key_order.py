"""Makes keys act in the order in which they were typed, however fast they come.

Textual sends a key to the focused widget and runs its binding once it has bubbled back. Keys that
arrive meanwhile still go to the old screen, so `a` and a quickly typed "fix it" would run `f`, `i`
and `x` as shortcuts.
"""

import asyncio
from contextlib import suppress
from typing import Any

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

_PATIENCE_SECONDS = 2


async def _drain(pump: MessagePump) -> None:
    reached = asyncio.Event()
    if pump.is_running and pump.call_later(reached.set):
        await reached.wait()


async def catch_up(app: App[Any]) -> None:
    """Wait until the screen is built and earlier keys have had their effect."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            screen = None
            while screen is not app.screen:
                screen = app.screen
                await _drain(screen)
                for node in (app.focused or screen).ancestors_with_self[:-1]:
                    await _drain(node)


async def run_binding(app: App[Any], key: events.Key) -> bool:
    """False if the key is for the focused widget to handle."""
    bound = app.screen.active_bindings.get(key.key)
    # A text area takes these itself, without a binding.
    is_for_text = key.key in ("enter", "tab") and hasattr(app.focused, "document")
    if bound is None or not bound.enabled or is_for_text:
        return False
    return await app.run_action(bound.binding.action, bound.node)
