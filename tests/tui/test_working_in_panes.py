import sys

from journal.tui.dashboard.actions import DashboardActions
from journal.tui.dashboard.keys import ACTIONS
from tests.driving import open_app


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
        await app.press("enter", "K", "k", "x")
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
        await app.sees("⊘ superseded")
    statuses = {each["title"]: each["status"] for each in repo.json("status")["decisions"]}
    assert (statuses["Use UTC"], statuses["Use local time"]) == ("superseded", "accepted")


async def test_start_change_and_finish_a_task(repo):
    async with open_app(repo) as app:
        await app.press("t", "down", "enter")
        await app.type("Fix the export")
        await app.press("enter", "w")
        await app.type("read the log")
        await app.press("ctrl+o", "down", "down")
        await app.type("the index is used")
        await app.press("ctrl+s")
        await app.sees("→ next      read the log", "? assumed   the index is used")
        await app.press("3", "home", "j", "j", "x")
        await app.sees_no("? assumed")
        assert repo.json("status")["work"]["next"] == "read the log"
        await app.press("t", "down", "enter")
        await app.sees("No task yet")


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


async def test_the_whole_file_is_one_key_away_and_can_be_worked_in(repo):
    async with open_app(repo) as app:
        await app.press("v")
        await app.sees("# Project Progress", "▸ 20 1. Return an empty file")
        await app.press("space")
        assert next_steps(repo) == ["Add an `", "Document"]
        await app.press("v")
        await app.sees_no("# Project Progress")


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
        await app.sees("was renamed to main.py", "names old.py, which was deleted")
        await app.press("f")
        await app.sees_no("was renamed")
        assert "4. Speed up `main.py`\n" in repo.read("PROGRESS.md")
        await app.press("4", "x")
        await app.until(lambda: not app.app.status.drift)
    assert repo.json("drift")["findings"] == []


async def test_help_and_palette_list_the_table_of_actions(repo):
    async with open_app(repo, (160, 60)) as app:
        offered = {command.title for command in app.app.get_system_commands(app.app.screen)}
        assert offered == {action.tooltip for action in ACTIONS}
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
        await app.pilot.pause()
    async with open_app(repo) as app:
        assert app.app.theme == "journal-light"
        for theme in app.app.available_themes:
            app.app.theme = theme
            await app.pilot.pause()
            assert "▸ ☐ Return an empty file" in app.screen


async def test_the_mouse_chooses_a_row_and_presses_a_footer_key(repo):
    async with open_app(repo) as app:
        await app.pilot.click(offset=(10, 4))
        await app.sees("▸ ☐ Add an include_drafts")
        await app.pilot.click(offset=(app.lines[-1].index("space tick"), 44))
        await app.sees("› Done  3")


async def test_keys_typed_in_one_burst_act_in_their_order(repo):
    async with open_app(repo) as app:
        await app.type("j afix it quickly\nanext\n")
        await app.sees("☐ next")
    assert next_steps(repo) == ["Return a", "Document", "fix it q", "next"]


def test_every_key_of_the_dashboard_has_its_method():
    named = [
        action.action.split("'")[1] for action in ACTIONS if action.action.startswith("app.do(")
    ]
    assert named
    assert [name for name in named if not hasattr(DashboardActions, name)] == []


async def test_an_action_stays_with_the_task_that_was_shown(repo):
    repo.journal("work", "start", "Task A")
    async with open_app(repo) as app:
        await app.press("3", "t", "down")
        repo.journal("work", "start", "Task B")
        await app.press("enter")
        await app.sees("Finished: Task A")
    assert repo.json("status")["work"]["task"] == "Task B"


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
        await app.sees("Reasons", "supersede")
        await app.press("escape", "x")
        await app.sees("Withdraw it")
        assert "eprecated" not in repo.read("DECISIONS.md")
        await app.press("enter")
        await app.sees("⊘ deprecated")
