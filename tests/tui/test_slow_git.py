"""The app while git does not answer. `open_app` fails any test in which git holds the queue."""

import pytest

from journal.tui import key_order
from journal.tui.dashboard.keys import KEYS
from tests.driving import git_held_up, open_app
from tests.project import snapshot


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(key_order, "_SLOW_SECONDS", 0.05)


async def test_typing_and_moving_go_on_and_the_write_ends_when_git_answers(repo, tmp_path):
    async with open_app(repo) as app:
        with git_held_up(tmp_path):
            await app.type("oTyped at once")
            await app.sees("Typed at once")
            await app.press("escape")
            app.send("space")
            await app.sees("working…", "esc cancels")
            app.send("j")
            await app.sees("▸ ☐ Add an include_drafts")
        await app.sees("› Done  3", "space tick")


async def test_a_cancelled_write_writes_nothing_and_its_text_is_kept(repo, tmp_path):
    before = snapshot(repo.path, local=False)
    async with open_app(repo) as app:
        await app.press("a")
        await app.type("A long thought")
        with git_held_up(tmp_path):
            app.send("enter")
            await app.sees("esc cancels")
            await app.press("escape")
            app.send("space")
            await app.sees("esc cancels")
            app.send("x")
            await app.press("escape")
            await app.sees("Cancelled. Nothing was written.")
        await app.press("u")  # Its turn comes after the cancelled write's.
        await app.sees("There is nothing to undo")
        await app.app.attempt_writing(lambda _: None)
        assert snapshot(repo.path, local=False) == before
        await app.press("a")
        await app.sees("A long thought")


async def test_a_cancelled_clock_out_writes_nothing_and_can_be_made_again(
    repo, tmp_path, monkeypatch
):
    before = snapshot(repo.path, local=False)
    async with open_app(repo) as app:
        await app.type("oNot yet")
        await app.sees("A record of this session")

        async def read_nothing():
            """So the clock-out gets as far as its write."""

        with git_held_up(tmp_path), monkeypatch.context() as patch:
            patch.setattr(app.app, "read_repository", read_nothing)
            app.send("ctrl+s")
            await app.sees("esc cancels")
            await app.press("escape")
            await app.sees("Cancelled. Nothing was written.", "Not yet")
        await app.app.attempt_writing(lambda _: None)
        assert snapshot(repo.path, local=False) == before
        await app.press("ctrl+s")
        await app.sees("Clocked out: Not yet")


async def test_every_key_of_the_dashboard_can_be_cancelled_or_left(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("EDITOR", "true")
    before = snapshot(repo.path, local=False)
    keys = dict.fromkeys(binding.key.split(",")[0] for binding in KEYS)
    async with open_app(repo, (80, 24)) as app:
        shell = app.app
        with git_held_up(tmp_path):
            for key in (key for key in keys if key not in ("q", "escape")):
                app.send(key)
                await app.pilot.pause(0)
                await app.until(lambda: shell.key_order.is_idle or shell.busy, f"the key {key}")
                while not shell.key_order.is_idle or shell.screen is not shell.dashboard:
                    await app.press("escape")
                await app.until(lambda: not shell.busy, "the footer")
        await shell.attempt_writing(lambda _: None)
    assert snapshot(repo.path, local=False) == before
