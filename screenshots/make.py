"""Remakes the pictures and the recording in this folder from the demo: `make screenshots`."""

import asyncio
import io
import os
import tempfile
from contextlib import asynccontextmanager
from datetime import timedelta
from pathlib import Path

from PIL import Image

from journal.clock.clock_in import plan_clock_in
from journal.demo.story import demo_repository
from journal.repo.writing import write
from journal.sessions.model import Caller
from journal.text.moments import now, pretended_time
from journal.tui.app import JournalApp
from screenshots.camera import photograph

FOLDER = Path(__file__).parent
PERSON = Caller(is_person=True)
WIDE = (140, 42)
RECORDED = (132, 40)


@asynccontextmanager
async def opened(workspace, size, theme="journal-dark"):
    """Gives a function that presses keys, waits for the app to settle, and takes a picture."""
    app = JournalApp(workspace.fresh(), PERSON)
    app.theme = theme
    async with app.run_test(size=size, notifications=True) as pilot:

        async def picture(*keys):
            await app.git_has_answered.wait()
            await pilot.press(*keys)
            while not app.key_order.is_idle:
                await pilot.pause(0.1)
            await pilot.pause(0.5)
            await app.checks_have_ended.wait()
            await pilot.pause(2)
            return photograph(app)

        yield picture


async def shoot(workspace, name, *keys, size=WIDE, theme="journal-dark"):
    async with opened(workspace, size, theme) as picture:
        (FOLDER / f"{name}.png").write_bytes(await picture(*keys))


def clock_in(workspace):
    earlier = pretended_time.set(now() - timedelta(minutes=42))
    write(workspace.fresh(), lambda fresh: plan_clock_in(fresh, PERSON))
    pretended_time.reset(earlier)


def fix_the_bug(workspace):
    paging = Path(workspace.root, "api/paging.py")
    paging.write_text(paging.read_text().replace('["id"])}', '["id"]) if rows else None}'))


async def record(workspace):
    """An edit, the tests, a commit and a clock-out. Each frame has its seconds."""
    async with opened(workspace, RECORDED) as picture:
        frames = [(await picture(), 3.5)]
        frames.append((await picture("3", *"jjjjjjj"), 3))
        fix_the_bug(workspace)
        await picture()
        frames.append((await picture("j", "j"), 3))
        frames.append((await picture("c"), 2))
        workspace.git.run("commit", "-qam", "Give an empty page no next cursor")
        await picture("1")
        frames.append((await picture("o"), 2))
        frames.append((await picture("space"), 4))
        (FOLDER / "clock-out.png").write_bytes(frames[-1][0])
        frames.append((await picture("enter"), 3.5))
    first, *rest = (Image.open(io.BytesIO(png)).convert("RGB") for png, _ in frames)
    durations = [seconds * 1000 for _, seconds in frames]
    first.save(FOLDER / "demo.gif", save_all=True, append_images=rest, duration=durations, loop=0)


async def tour(workspace):
    await shoot(workspace, "clock-in", "i", size=(120, 30))
    await shoot(workspace, "sessions", "s")
    await shoot(workspace, "search", "slash", *"cache", size=(100, 28))
    clock_in(workspace)
    await shoot(workspace, "dashboard")
    await shoot(workspace, "light-80x24", size=(80, 24), theme="journal-light")
    await shoot(workspace, "side-50x45", size=(50, 45))
    await shoot(workspace, "bottom-160x12", size=(160, 12))
    await record(workspace)


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, XDG_STATE_HOME=home, CLAUDE_CONFIG_DIR=home)
        with demo_repository() as workspace:
            asyncio.run(tour(workspace))


if __name__ == "__main__":
    main()
