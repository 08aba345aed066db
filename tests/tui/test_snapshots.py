"""Every screen of the demo, at four sizes. UPDATE_SNAPSHOTS=1 rewrites the files."""

import itertools
import os
import re
import shutil
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

from journal.demo.story import demo_repository
from journal.text import moments
from journal.text.moments import pretended_time
from tests.driving import open_app
from tests.repository import Repository

SNAPSHOTS = Path(__file__).parent / "snapshots"
NOON = datetime(2026, 3, 20, 12, tzinfo=UTC)
FOREIGN = ("GIT_", "CLAUDE", "CODEX_", "GEMINI_", "CURSOR_", "OPENCODE_", "JOURNAL_", "XDG_")
ENVIRONMENT = {
    "TZ": "UTC",
    "GIT_COMMITTER_DATE": NOON.isoformat(),
    "GIT_CONFIG_NOSYSTEM": "1",
    "PYTHONNODEBUGRANGES": "1",  # Each Python underlines a traceback otherwise.
}
CHANGING = r"(?<=Z-)\w{4}|(?<=tests in )\d\.\d+|\b(?:[0-9a-f]{7}|[0-9a-f]{10,})\b"

# The screen's name, the keys that lead there from the one before, and a text that it ends up with.
TOUR = (
    ("dashboard", "", "Next Steps"),
    ("decision", "2", "OFFSET and LIMIT"),
    ("failure", "3 j j j j j j j", "ERROR: test_empty_page"),
    ("diff", "j j", "sort_keys"),
    ("help", "1 question_mark", "Here"),
    ("add", "escape a", "Add to Next"),
    ("decide", "escape d", "Record a decision"),
    ("notes-form", "escape w", "Hunch"),
    ("handoff-editor", "escape h", "empty-page"),
    ("sessions", "escape s", "1 of 7"),
    ("handoffs", "2", "slow-search"),
    ("notes", "3", "mobile app"),
    ("failures", "4", "IndexError"),
    ("statistics", "5", "Time by day"),
    ("search", "escape slash c a c h e", "6 found"),
    ("clock-in", "escape i", "1 failed"),
    ("clock-out", "enter o O k", "PROGRESS.md"),
    ("clock-out-checks", "ctrl+s", "IndexError"),
    ("clock-out-steps", "ctrl+n ctrl+n down space", "[x] Add an"),
)
SHORT_TOUR = (
    ("dashboard", "", "1 failed"),
    ("clock-in", "i", "Resume here"),
    ("clock-out", "enter o O k", "A record of this session"),
)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """The demo at a fixed time and with fixed ids, with a copy to start each tour from."""
    folder, numbers = tmp_path_factory.mktemp("demo"), itertools.count(1)
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(FOREIGN)]:
            patch.delenv(name)
        for name, value in ENVIRONMENT.items():
            patch.setenv(name, value)
        patch.setenv("HOME", str(folder))
        patch.setenv("XDG_STATE_HOME", str(folder / "state"))
        patch.setattr(moments, "random_part", lambda length=4: f"{next(numbers):k>{length}}")
        time.tzset()
        token = pretended_time.set(NOON)
        with demo_repository() as workspace:
            pretended_time.reset(token)
            shutil.copytree(workspace.root, folder / "copy")
            yield Path(workspace.root), folder
    time.tzset()


@pytest.fixture
def demo(played, scratch_home, monkeypatch):
    root, folder = played
    shutil.rmtree(root)
    shutil.copytree(folder / "copy", root)
    shutil.copytree(folder / "state", scratch_home / "state")
    monkeypatch.setenv("GIT_COMMITTER_DATE", NOON.isoformat())
    return Repository(root)


def masked(screen):
    return re.sub(CHANGING, lambda found: "#" * len(found[0]), screen) + "\n"


@pytest.mark.parametrize(
    "size", [(80, 24), (160, 45), (50, 45), (160, 12)], ids="{0[0]}x{0[1]}".format
)
async def test_every_screen_looks_as_it_did(size, demo):
    pretended_time.set(NOON)
    async with open_app(demo, size) as app:
        for name, keys, text in TOUR if size[0] > 50 and size[1] > 12 else SHORT_TOUR:
            file = SNAPSHOTS / "{}x{}".format(*size) / f"{name}.txt"
            await app.press(*keys.split())
            app.app.clear_notifications()
            await app.sees(text)
            if os.environ.get("UPDATE_SNAPSHOTS"):
                await app.pilot.pause(0.8)  # Nothing says yet what the finished screen holds.
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(masked(app.screen), encoding="utf-8")
            expected = file.read_text(encoding="utf-8")
            await app.until(lambda it=expected: masked(app.screen) == it, f"the screen in {file}")
