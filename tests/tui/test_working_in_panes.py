import asyncio
import inspect
import re
import sys

import pytest

from journal.machine.user_state import preference, remember_project
from journal.tui.dashboard import reader
from journal.tui.dashboard.actions import DashboardActions
from journal.tui.dashboard.keys import KEYS
from journal.tui.keys import with_keys
from tests.driving import configure, open_app


def next_steps(repo):
    return [item["text"][:8] for item in repo.json("status")["progress"]["next"]]


async def test_tick_and_undo(repo):
    before = repo.read("PROGRESS.md")
    async with open_app(repo) as app:
        await app.press("space")
        await app.sees("› Done  3")
        assert "- [x] Return an empty file for an empty month\n" in repo.read("PROGRESS.md")
        await app.press("u")
        assert repo.read("PROGRESS.md") == before
        await app.press("u")
        await app.sees("There is nothing to undo")


async def test_reorder_reword_and_remove(repo):
    async with open_app(repo) as app:
        await app.press("J", "J")
        assert next_steps(repo) == ["Add an `", "Document", "Return a"]
        await app.press("r", "ctrl+u")
        await app.type("Ship it")
        await app.press("enter", "K")
        await app.go_to("Add an")
        await app.press("x")
        assert next_steps(repo) == ["Ship it", "Document"]


async def test_add_to_another_list_where_letters_are_no_shortcuts(repo):
    async with open_app(repo) as app:
        await app.press("a", "tab", "tab")
        await app.type("quota is out")
        await app.press("enter")
        await app.sees("! quota is out")
    assert repo.json("status")["progress"]["blockers"][-1]["text"] == "quota is out"


async def test_a_refused_write_keeps_what_was_typed(repo):
    repo.use_sample("progress/conflicted.md", "PROGRESS.md")
    async with open_app(repo) as app:
        await app.press("a")
        await app.type("A long thought")
        await app.press("enter")
        await app.sees("Nothing was written", "A long thought")


async def test_record_and_supersede_a_decision(repo):
    async with open_app(repo) as app:
        await app.press("d")
        await app.type("Use UTC")
        await app.press("enter")
        await app.type("clocks differ")
        await app.press("ctrl+s")
        await app.sees("Use UTC")
        await app.press("2", "home")
        await app.sees("Reason: clocks differ")
        await app.press("r")
        await app.type("Use local time")
        await app.press("ctrl+s")
        await app.sees("⊘ Use UTC")
    statuses = {each["title"]: each["status"] for each in repo.json("status")["decisions"]}
    assert (statuses["Use UTC"], statuses["Use local time"]) == ("superseded", "accepted")


async def test_a_typed_step_is_the_current_one_and_takes_notes(repo):
    async with open_app(repo) as app:
        await app.press("3", "t")
        await app.type("Fix the export\nwread the log")
        await app.press("ctrl+o", "down", "down")
        await app.type("the index is used")
        await app.press("ctrl+s")
        await app.sees("next action  read the log", "assumed      the index is used")
        assert app.screen.count("◐ Fix the export") >= 2
        await app.go_to("assumed")
        await app.press("x")
        await app.sees_no("assumed")
        assert repo.json("status")["work"]["next"] == "read the log"
        await app.press("home", "space")
        await app.sees("Press i to clock in")


async def test_one_key_and_one_line_rule_something_out_and_a_step_that_is_left_keeps_it(repo):
    async with open_app(repo) as app:
        await app.press("minus")
        await app.type("the cache\n")
        await app.sees("ruled out    the cache")
        await app.press("j", "t")
        await app.sees("◐ Return an empty file", "▸ ◐ Add an include_drafts")
        await app.sees_no("the cache")
        await app.press("k", "t")
        await app.sees("ruled out    the cache")
    assert repo.json("status")["work"]["task"] == "Return an empty file for an empty month"


async def test_the_editor_opens_at_the_line(repo, tmp_path, monkeypatch):
    editor = tmp_path / "editor.py"
    editor.write_text(
        "import sys\nopen(sys.argv[2], 'a').write(f'4. Opened at {sys.argv[1]}\\n')\n"
    )
    monkeypatch.setenv("EDITOR", f"{sys.executable} {editor}")
    async with open_app(repo) as app:
        await app.press("j", "e")
        await app.sees("Opened at +21")


async def test_a_missing_editor_is_named(repo, monkeypatch):
    monkeypatch.setenv("EDITOR", "no-such-editor")
    async with open_app(repo) as app:
        await app.press("e")
        await app.sees("`no-such-editor` cannot be run")


async def test_the_brief_is_copied(repo, monkeypatch):
    brief = repo.json("brief")["text"]
    async with open_app(repo) as app:
        monkeypatch.setenv("PATH", "")
        await app.press("y")
        assert app.app.clipboard == brief


async def test_drift_is_fixed_and_dismissed_with_a_key(repo):
    repo.write("old.py", "OLD = 1\n")
    repo.append("PROGRESS.md", "4. Speed up `app.py`\n5. Profile `old.py`\n")
    repo.commit("Plan")
    repo.git("mv", "app.py", "main.py")
    repo.git("rm", "-q", "old.py")
    repo.commit("Move things")
    async with open_app(repo) as app:
        await app.sees("names app.py, which was renamed", "names old.py, which was deleted")
        await app.press("4")
        await app.go_to("app.py")
        await app.press("f")
        await app.sees_no("was renamed")
        assert "4. Speed up `main.py`\n" in repo.read("PROGRESS.md")
        await app.press("4", "x")
        await app.until(lambda: not app.app.status.drift)
    assert repo.json("drift")["findings"] == []


async def test_help_and_palette_list_the_keys_that_apply(repo):
    async with open_app(repo, (160, 60)) as app:
        offered = {command.title for command in app.app.get_system_commands(app.app.screen)}
        assert {"Clock in", "Reword the line"} <= offered <= {key.tooltip for key in KEYS}
        assert "Withdraw the decision" not in offered
        await app.press("question_mark")
        await app.sees("Record a decision", "Clock in")
        await app.press("escape", "ctrl+p")
        await app.type("record a decision")
        await app.sees("Key: d")
        await app.press("enter")
        await app.sees("what was decided")


async def test_the_theme_is_remembered(repo):
    async with open_app(repo) as app:
        await app.press("T")
        await app.type("journal-light")
        await app.sees_no("journal-dark")
        await app.sees("  journal-light")
        await app.press("enter")
        await app.until(lambda: app.app.theme == "journal-light")
        await app.until(lambda: preference("theme") == "journal-light")
    async with open_app(repo) as app:
        assert app.app.theme == "journal-light"
        await app.sees("▸ ☐ Return an empty file")
        for theme in app.app.available_themes:
            app.app.theme = theme
            await app.settle()
            assert "▸ ☐ Return an empty file" in app.screen


async def test_the_mouse_chooses_a_row_and_presses_a_footer_key(repo):
    async with open_app(repo) as app:
        await app.sees("space tick")
        await app.pilot.click(offset=(10, 4))
        await app.sees("▸ ☐ Add an include_drafts")
        await app.pilot.click(offset=(app.lines[-1].index("space tick"), 44))
        await app.sees("› Done  3")


async def test_keys_typed_in_one_burst_act_in_their_order(repo):
    async with open_app(repo) as app:
        await app.type("j afix it quickly\nanext\n")
        await app.sees("☐ next")
    assert next_steps(repo) == ["Return a", "Document", "fix it q", "next"]


def test_every_key_of_the_dashboard_has_its_action():
    named = [key.action.split("'") for key in KEYS if "'" in key.action]
    assert named
    for kind, name, _ in named:
        source = inspect.getsource(reader if kind == "row(" else DashboardActions)
        assert re.search(rf"\b{name}=|def {name}\(|self\.{name} =", source), name


async def test_an_action_stays_with_the_task_that_was_shown(repo):
    repo.journal("work", "start", "Task A")
    async with open_app(repo) as app:
        await app.press("minus")
        repo.journal("work", "start", "Task B")
        await app.type("the cache\n")
        await app.sees("Updated: Task A")
    work = repo.json("status")["work"]
    assert (work["task"], work["ruled_out"]) == ("Task B", [])


async def test_leaving_loses_no_long_text(repo):
    async with open_app(repo) as app:
        await app.type("dUse UTC\nclocks differ")
        await app.press("escape", "d")
        await app.sees("Use UTC", "clocks differ")
        await app.press("escape", "h")
        await app.type("a-topic")
        await app.press("ctrl+c", "ctrl+q")
        await app.sees("Discard this text, and quit")
        await app.press("enter")
        await app.sees("a-topic")


async def test_a_decision_opens_and_is_withdrawn_only_after_asking(repo):
    async with open_app(repo) as app:
        await app.press("2", "enter")
        await app.sees("─ Decision ─", "Render PDFs", "r supersede")
        await app.press("escape", "x")
        await app.sees("Withdraw it")
        assert "eprecated" not in repo.read("DECISIONS.md")
        await app.press("enter")
        await app.sees("⊘ Render PDFs")


async def test_keys_are_remapped_in_the_users_own_config(repo, scratch_home):
    configure(scratch_home, '[keys]\nclock_in = "ш,I"\n')
    async with open_app(repo) as app:
        await app.sees("ш clock in", "Press ш to clock in")
        await app.press("i")
        assert "Resume here" not in app.screen
        await app.type("ш")
        await app.sees("Resume here")


async def test_hints_in_rows_pages_and_messages_name_the_users_keys(empty_repo, scratch_home):
    configure(scratch_home, '[keys]\nadd = "ctrl+a"\ndecide = "D"\nclock_out = "O"\nnew = "plus"\n')
    async with open_app(empty_repo) as app:
        await app.sees("Press ctrl+a to add a step", "Press ctrl+a to add the first", "Press D to")
        await app.type("OHalf")
        await app.press("escape")
        await app.sees("Press O to go on with it")
        await app.press("s", "2")
        await app.sees("No handoff yet. Press + to write one")
    assert with_keys("To end it: journal work finish") == "To end it: the key space"


@pytest.mark.parametrize("text", ["[keys", "keys = 3", '[keys]\nadd = ","'])
async def test_a_broken_config_of_the_users_is_named_and_the_defaults_hold(
    repo, scratch_home, text
):
    configure(scratch_home, text)
    async with open_app(repo) as app:
        await app.sees("config.toml", "a add")


async def test_the_footer_offers_the_keys_of_the_row_under_the_cursor(repo):
    async with open_app(repo, (80, 24)) as app:
        await app.sees("space tick", "? help")
        await app.press("2")
        await app.sees("r supersede", "? help")
        assert "space tick" not in app.lines[-1]


@pytest.mark.parametrize("damage", ["broken", "moved"])
async def test_a_project_that_cannot_be_opened_leaves_the_app_running(repo, tmp_path, damage):
    other = type(repo).create(tmp_path / "tides")
    remember_project(other.workspace.root)
    async with open_app(repo) as app:
        await app.press("p")
        await app.sees("tides", "no open step")
        if damage == "moved":
            other.path.rename(tmp_path / "elsewhere")
        else:
            other.write(".journal/config.toml", "[checks\n")
        await app.press("enter")
        await app.sees("no longer there" if damage == "moved" else "not valid TOML")
        await app.press("escape")
        await app.sees("1 PROGRESS")


@pytest.mark.skipif(sys.version_info < (3, 12), reason="tasks start eagerly from Python 3.12")
async def test_keys_act_where_textual_starts_its_workers_eagerly(repo):
    asyncio.get_running_loop().set_task_factory(asyncio.eager_task_factory)
    async with open_app(repo) as app:
        await app.press("j", "j")
        await app.sees("▸ ☐ Document the export endpoint")
