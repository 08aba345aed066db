"""Drives the app as a user does: by keys, and by reading the screen."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events
from textual.keys import key_to_character

from journal.sessions.model import Caller
from journal.tui.app import JournalApp

# Only a failing test waits this long.
PATIENCE = 30


class Driver:
    def __init__(self, app, pilot):
        self.app = app
        self.pilot = pilot

    @property
    def lines(self):
        return [strip.text.rstrip() for strip in self.app.screen._compositor.render_strips()]

    @property
    def screen(self):
        return "\n".join(self.lines)

    async def press(self, *keys):
        """One after the other, each once the one before has had its effect."""
        for key in keys:
            self.app.post_message(events.Key(key, key_to_character(key)))
            await self.settle()

    async def type(self, text):
        """All at once, as a fast typist or a script sends it."""
        for character in text:
            key = {" ": "space", "\n": "enter"}.get(character, character)
            self.app.post_message(events.Key(key, "\r" if key == "enter" else character))
        await self.settle()

    async def settle(self):
        await self.pilot.pause(0)
        await self.until(lambda: self.app.key_order.is_idle or not self.app.is_running, "the keys")
        await self.pilot.pause(0)

    async def go_to(self, text):
        """Put the cursor on the first row of its list that holds the text."""
        await self.press("home")
        for _ in range(40):
            if any(text in line.partition("▸ ")[2].partition("│")[0] for line in self.lines):
                return
            await self.press("j")
        raise AssertionError(f"No row holds {text!r}:\n{self.screen}")

    async def until(self, condition, what="the condition"):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"Waited in vain for {what}:\n{self.screen}"
            await asyncio.sleep(0.02)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.screen for text in texts), repr(texts))

    async def sees_no(self, text):
        await self.until(lambda: text not in self.screen, f"{text!r} to go")


@asynccontextmanager
async def open_app(repo, size=(160, 45), **options):
    app = JournalApp(repo.workspace, Caller(is_person=True), **options)
    async with app.run_test(size=size, notifications=True) as pilot:
        await app.feed.is_complete.wait()
        await pilot.pause()
        yield Driver(app, pilot)


def configure(home, text):
    """Write the user's own config."""
    (home / ".config/session-journal").mkdir(parents=True)
    (home / ".config/session-journal/config.toml").write_text(text, encoding="utf-8")
