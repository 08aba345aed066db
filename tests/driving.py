"""Drives the app as a user does: by keys, and by reading the screen."""

import asyncio
import gc
import os
import re
import shutil
import threading
import time
import traceback
from contextlib import asynccontextmanager, contextmanager
from math import inf

import pytest
from textual import events
from textual._compositor import Compositor
from textual._context import visible_screen_stack
from textual.keys import key_to_character

from journal.repo.git.command import Git
from journal.sessions.model import Caller
from journal.tui.app import JournalApp

# Only a failing test waits this long.
PATIENCE = 30
RETIRED_WORDS = re.compile(
    r"(?i)\b(claimed|observed|inferred|warm-up|clean state|let \S+ lead|this is no step|must hold"
    r"|read when|n each line|dead ends?|already tried|wrong turns)\b"
)


class Driver:
    def __init__(self, app, pilot):
        self.app = app
        self.pilot = pilot

    @property
    def lines(self):
        visible_screen_stack.set(self.app._background_screens)
        return [strip.text.rstrip() for strip in self.app.screen._compositor.render_strips()]

    @property
    def screen(self):
        """No test ever reads a screen that has one of the retired words."""
        text = "\n".join(self.lines)
        assert not RETIRED_WORDS.search(text), text
        return text

    async def press(self, *keys):
        """One after the other, each once the one before has had its effect."""
        for key in keys:
            self.send(key)
            await self.settle()

    def send(self, key):
        """Press a key, and do not wait for its effect."""
        self.app.post_message(events.Key(key, key_to_character(key)))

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
        started = time.monotonic()
        while not condition():
            waited = time.monotonic() - started
            assert waited < PATIENCE, f"Waited in vain for {what}:\n{self.screen}"
            await asyncio.sleep(min(0.01 + waited / 4, 0.1))

    async def sees(self, *texts):
        await self.until(lambda: all(map(self.screen.__contains__, texts)), repr(texts))

    async def sees_no(self, text):
        await self.until(lambda: text not in self.screen, f"{text!r} to go")


def _note_git_in_the_queue(patch, app):
    """Collect each call of git that would hold the app's messages. Every test fails on one."""
    calls, run, test = [], Git.run, asyncio.current_task()

    def noting(git, *arguments, **options):
        is_in_loop = threading.current_thread() is threading.main_thread()
        if is_in_loop and asyncio.current_task() is not test and app.lent_until != inf:
            calls.append("".join(traceback.format_stack(limit=12)))
        return run(git, *arguments, **options)

    patch.setattr(Git, "run", noting)
    return calls


@asynccontextmanager
async def open_app(repo, size=(160, 45), **options):
    """Frames are drawn only when a test reads one, and garbage is collected between apps."""
    app = JournalApp(repo.workspace, Caller(is_person=True), **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Compositor, "render_update", lambda self, **_: self._dirty_regions.clear())
        held_queue = _note_git_in_the_queue(patch, app)
        gc.collect()
        gc.freeze()
        gc.disable()
        try:
            async with app.run_test(size=size, notifications=True) as pilot:
                driver = Driver(app, pilot)
                await app.git_has_answered.wait()
                await driver.until(lambda: app.screen.query("Reader"), "the reader")
                yield driver
        finally:
            gc.enable()
    assert held_queue == []


@contextmanager
def git_held_up(folder):
    """Make every call of git wait until the block ends."""
    gate, git = folder / "gate", folder / "git"
    waiting = f"until [ -e {gate} ]; do sleep 0.05; done"
    git.write_text(f'#!/bin/sh\n{waiting}\nexec {shutil.which("git")} "$@"\n')
    git.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(folder), prepend=os.pathsep)
        try:
            yield
        finally:
            gate.touch()


def configure(home, text):
    """Write the user's own config."""
    (home / ".config/session-journal").mkdir(parents=True)
    (home / ".config/session-journal/config.toml").write_text(text, encoding="utf-8")
