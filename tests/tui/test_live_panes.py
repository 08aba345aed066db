import os
import shutil
import sys

import pytest
from rich.cells import cell_len

from journal.status.watch_list import seconds_to_doubt
from journal.tui import live_status
from tests.driving import PATIENCE, open_app
from widgets.line_list import LineList
from widgets.rows import Row

STEP = "4. Rotate the signing key\n"


def in_place(repo, text):
    repo.write("PROGRESS.md", text)


def by_rename(repo, text):
    repo.write("PROGRESS.md.new", text)
    os.replace(repo.path / "PROGRESS.md.new", repo.path / "PROGRESS.md")


def by_delete_and_create(repo, text):
    (repo.path / "PROGRESS.md").unlink()
    repo.write("PROGRESS.md", text)


@pytest.mark.parametrize("save", [in_place, by_rename, by_delete_and_create])
async def test_a_step_saved_outside_appears_highlighted_without_a_key(repo, save):
    async with open_app(repo) as app:
        save(repo, repo.read("PROGRESS.md") + STEP)
        await app.sees("▎ ☐ Rotate the signing key", "▸ ☐ Return an empty file")


async def test_highlights_of_rows_that_are_gone_are_not_kept(repo):
    async with open_app(repo) as app:
        pane = app.app.screen.query(LineList).first()
        for number in range(5):
            pane.show([Row((("Step", ""),), key=number)], highlight=True)
        assert pane._changed == {4}


async def test_a_half_written_file_never_shows_as_empty(repo, monkeypatch):
    doubted = []

    def without_a_deadline(old, new):
        doubted.append(seconds_to_doubt(old, new))
        return doubted[-1] * PATIENCE

    monkeypatch.setattr(live_status, "seconds_to_doubt", without_a_deadline)
    text = repo.read("PROGRESS.md")
    async with open_app(repo) as app:
        repo.write("PROGRESS.md", "")
        await app.until(lambda: sum(map(bool, doubted)) > 2, "the empty file to be read")
        assert "Return an empty file" in app.screen
        repo.write("PROGRESS.md", text + STEP)
        await app.sees("Rotate the signing key")


async def test_nothing_stays_verified_through_a_new_folder_or_a_broken_config(repo):
    repo.journal("init", "--check", f"tests={sys.executable} app.py")
    repo.journal("check")
    (repo.path / "pkg").mkdir()
    async with open_app(repo) as app:
        await app.sees("✓ passed")
        repo.write("pkg/new.py", "NEW = 1\n")
        await app.sees_no("✓ passed")
        (repo.path / "pkg/new.py").unlink()
        await app.sees("✓ passed")
        repo.append(".journal/config.toml", "[oops\n")
        await app.sees_no("✓ passed")


async def test_files_and_folders_that_come_and_go_are_followed(empty_repo, monkeypatch):
    monkeypatch.setattr(live_status, "seconds_to_doubt", lambda old, new: 0)
    async with open_app(empty_repo) as app:
        await app.sees("Press a to", "Press d to", "Press i to clock in", "no commit")
        for step in ("Draw the map", "Sail home"):
            empty_repo.write("memory-bank/progress.md", f"## Next steps\n- {step}\n")
            await app.sees(step)
            shutil.rmtree(empty_repo.path / "memory-bank")
            await app.sees_no(step)


async def test_the_bar_follows_edits_commits_and_branch_switches(repo):
    async with open_app(repo) as app:
        repo.write("app.py", "VALUE = 2\n")
        await app.until(lambda: " +1" in app.lines[0])
        repo.git("switch", "-qc", "exports")
        repo.append("PROGRESS.md", STEP)
        commit = repo.commit("Raise the value")
        await app.sees(f"exports {commit}", "Rotate the signing key")
        repo.git("switch", "-q", "main")
        await app.sees_no("Rotate the signing key")


async def test_a_result_turns_stale_when_code_in_a_folder_changes(repo):
    repo.write("src/deep/rates.py", "RATE = 1\n")
    repo.commit("Add rates")
    repo.journal("init", "--check", f"tests={sys.executable} app.py")
    repo.journal("check")
    async with open_app(repo) as app:
        await app.until(lambda: "✓ passed" in app.lines[0])
        repo.write("src/deep/rates.py", "RATE = 2\n")
        await app.until(lambda: "◌ passed, stale" in app.lines[0])


async def test_scroll_and_cursor_stay_on_their_lines(repo):
    steps = "".join(f"- Step number {number}\n" for number in range(100))
    repo.write("PROGRESS.md", f"## Next steps\n{steps}")
    async with open_app(repo, (80, 24)) as app:
        await app.go_to("more")
        await app.press("enter", "pagedown", "pagedown", "up", "up")

        def cursor():
            return next(
                (at, row[:40].split("Step")[1].split())
                for at, row in enumerate(app.lines)
                if "▸" in row
            )

        before = cursor()
        repo.write("PROGRESS.md", f"## Next steps\n- One\n- Two\n- Three\n{steps}")
        await app.sees("0/103")
        await app.until(lambda: cursor()[0] == before[0], "the cursor to be where it was")
        assert cursor()[1][:2] == before[1][:2]


async def test_typing_is_not_disturbed_by_a_change(repo):
    async with open_app(repo) as app:
        await app.press("a")
        await app.type("Write the")
        repo.append("PROGRESS.md", STEP)
        await app.sees("Rotate the signing key")
        await app.type(" quick guide")
        await app.press("enter")
        assert repo.read("PROGRESS.md").endswith(STEP + "5. Write the quick guide\n")


async def test_a_broken_config_is_named_until_it_is_mended(repo):
    async with open_app(repo) as app:
        repo.write(".journal/config.toml", "[checks\n")
        await app.sees("config.toml is not valid TOML", "Return an empty file")
        repo.write(".journal/config.toml", "[checks]\n")
        await app.sees_no("not valid TOML")


async def test_text_that_is_not_understood_is_still_shown(repo):
    repo.write("PROGRESS.md", "Mostly we sat by the river and thought about caching.\n")
    async with open_app(repo) as app:
        await app.sees("Mostly we sat by the river")


async def test_markup_and_escape_sequences_stay_text(repo):
    repo.append("PROGRESS.md", "4. [/tmp/x] [b]list[int] \x1b]0;owned\x07\n")
    repo.journal("work", "start", "[@click=app.quit]x[/]")
    async with open_app(repo) as app:
        await app.sees("[/tmp/x] [b]list[int]", "[@click=app.quit]x[/]")
        assert "\x1b" not in app.screen
        await app.press("w")
        await app.sees("╭─ [@click=app.quit]x[/]")


@pytest.mark.parametrize("size", [(160, 45), (80, 24), (101, 12)])
async def test_wide_characters_keep_the_borders_straight(repo, size):
    repo.use_sample("progress/sections-ko.md", "PROGRESS.md")
    repo.append("PROGRESS.md", f"3. {'띄어쓰기없는긴문장' * 9} 🚀\n4. ⚠️ 👩‍💻 👍🏽 1️⃣\n")
    async with open_app(repo, size) as app:
        await app.sees("자정 경계")
        framed = [line for line in app.lines if line.startswith("│")]
        assert {cell_len(line) for line in framed} == {size[0]}
        assert all(line.endswith(("│", "╯", "╮")) for line in framed)
        # Terminals that count each character by itself must get the same width.
        assert {sum(map(cell_len, line)) for line in framed} == {size[0]}


async def test_a_small_pane_folds_the_decisions_and_a_large_one_zooms(repo):
    async with open_app(repo, (40, 12)) as app:
        await app.sees("Return an empty")
        assert "Render PDFs" not in app.screen
        await app.press("2")
        await app.sees("▸ • Render PDFs")
        await app.pilot.resize_terminal(160, 45)
        await app.sees("Return an empty", "Render PDFs", "Press i to clock in")
        await app.press("plus")
        await app.sees_no("Press i to clock in")


async def test_the_context_meter_shows_only_a_reported_figure(repo):
    start = '{"session_id": "s", "hook_event_name": "SessionStart", "source": "startup"}'
    repo.spawn("hook", "claude", stdin=start)
    async with open_app(repo) as app:
        assert "context" not in app.lines[0]
        figure = '{"session_id": "s", "context_window": {"used_percentage": 64}}'
        repo.spawn("statusline", stdin=figure)
        await app.sees("64% time for a handoff")


async def test_someone_clocked_in_at_another_worktree_is_shown(repo, tmp_path):
    repo.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    type(repo)(tmp_path / "side").journal("in", "Tune the importer")
    async with open_app(repo) as app:
        await app.sees("Test User in side", "Tune the importer")
