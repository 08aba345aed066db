"""What WORK shows with no set-up and no clock-in."""

import json
import shutil
import subprocess
import sys
import tempfile

import pytest

from journal.machine.user_state import remember_project
from journal.status import watch_list
from journal.tui import live_status, running_checks
from tests.driving import configure, open_app
from tests.project import PYTHON, add_check, records

FAILING = "".join(
    f"    def test_case_{number}(self):\n        self.fail()\n" for number in range(7)
)


def hook(repo, name, **payload):
    event = {"session_id": "s", "hook_event_name": name, **payload}
    repo.spawn("hook", "claude", stdin=json.dumps(event))


async def go_to(app, text):
    await app.press("3")
    await app.go_to(text)


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """The file that its arguments are written to."""
    log = tmp_path / "edited"
    code = f"import sys; open({str(log)!r}, 'w').write(' '.join(sys.argv[1:]))"
    (tmp_path / "editor.py").write_text(code)
    monkeypatch.setenv("EDITOR", f"{sys.executable} {tmp_path / 'editor.py'}")
    return log


async def test_changes_and_commits_appear_as_they_land(empty_repo):
    empty_repo.commit_on(0, "Start", {"a.py": "1\n2\n3\n", "gone.py": "1\n", "logo.png": b"\0"})
    async with open_app(empty_repo) as app:
        empty_repo.write("a.py", "1\nnew\nnewer\n3\n")
        empty_repo.write("src/[b] 한글.py", "1\n2\n")
        empty_repo.write("logo.png", b"\0\0")
        (empty_repo.path / "gone.py").unlink()
        await app.sees(
            "Changes  4 files", "+4 −2", "+2 −1", "deleted −1", "[b] 한글.py  src", "new +2"
        )
        commit = empty_repo.commit("Rework it")
        await app.sees(f"{commit} Rework it")
        await app.sees_no("Changes")
        await go_to(app, "Rework it")
        await app.sees("+ newer", "- 2")


async def test_a_changed_file_opens_its_diff_its_line_and_its_story(repo, editor):
    repo.commit_on(0, "Grow", {"app.py": "".join(f"LINE_{n} = 1\n" for n in range(1, 31))})
    repo.journal("decide", "Keep app.py free of I/O")
    repo.commit("Decide")
    repo.write("app.py", repo.read("app.py").replace("LINE_20 = 1", "LINE_20 = 2"))
    async with open_app(repo) as app:
        await go_to(app, "app.py")
        await app.press("e")
        assert editor.read_text() == f"+20 {repo.path / 'app.py'}"
        await app.sees("- LINE_20 = 1", "20 + LINE_20 = 2")
        repo.append("app.py", "LATER = 1\n")
        await app.sees("31 + LATER = 1")
        await app.press("W")
        await app.sees("Why app.py is as it is", "Keep app.py free of I/O")


async def test_every_failing_test_is_listed_and_leads_to_its_line(repo):
    repo.write("test_app.py", f"import unittest\nclass Cases(unittest.TestCase):\n{FAILING}")
    add_check(repo, f"{PYTHON} -m unittest")
    repo.run("check")
    async with open_app(repo) as app:
        await app.sees("tests ✗ 7 failed", "test_case_3", "› 3 more")
        await go_to(app, "3 more")
        await app.press("enter")
        await go_to(app, "test_case_6")
        await app.sees("▎ FAIL: test_case_6")
        await app.press("enter")
        await app.sees("▎ 16          self.fail()")


async def test_an_agent_that_waits_shows_in_the_bar_also_from_another_worktree(repo, tmp_path):
    repo.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    side = type(repo)(tmp_path / "side")
    hook(side, "SessionStart", source="startup")
    hook(side, "UserPromptSubmit")
    async with open_app(repo) as app:
        await app.sees("claude in side · working")
        hook(side, "Stop", last_assistant_message="Keep favourites per device?")
        await app.sees("claude in side · waiting", "“Keep favourites per device?”")
        assert "claude is waiting" in app.lines[0]
        hook(side, "UserPromptSubmit")
        await app.sees_no("· waiting")


@pytest.fixture
def no_rest(monkeypatch):
    monkeypatch.setattr(running_checks, "_REST_AFTER_SAVE_SECONDS", 0.02)


async def test_one_key_runs_a_check_after_each_save_and_a_newer_save_cancels_it(repo, no_rest):
    add_check(repo, "if grep -q SLOW app.py; then sleep 600; fi; ! grep -q BUG app.py")
    async with open_app(repo) as app:
        await app.press("C")
        await app.sees("tests ✓ passed  on save")
        assert "on_save = true" in repo.read(".journal/config.toml")
        repo.write("app.py", "SLOW = 1\n")
        await app.sees("tests running…")
        repo.write("app.py", "BUG = 1\n")
        await app.sees("tests ✗ failed")
        assert records(repo, "failures") == []
        await app.press("C")
        await app.sees_no("on save")


async def test_a_check_that_writes_to_the_tree_does_not_run_for_ever(repo, no_rest):
    add_check(repo, "echo x >> out.txt")
    async with open_app(repo) as app:
        await app.press("C")
        await app.sees("it waits for a save")


async def test_a_cloned_on_save_runs_nothing_that_is_not_approved(repo, tmp_path, no_rest):
    config = f'[checks.tests]\ncommand = "touch {tmp_path}/ran"\non_save = true\n'
    repo.write(".journal/config.toml", config)
    async with open_app(repo) as app:
        repo.write("app.py", "VALUE = 2\n")
        await app.sees("app.py", "not approved")
        await app.until(lambda: all(worker.group != "on save" for worker in app.app.workers))
        await app.app.checks_have_ended.wait()
    assert not (tmp_path / "ran").exists()


async def test_the_panes_keep_their_widths_as_they_fill(empty_repo):
    empty_repo.commit_on(0, "Start", {"a.py": "1\n"})
    async with open_app(empty_repo) as app:
        before = app.lines[1].index("3 WORK")
        empty_repo.write("TODO.md", "- [ ] Fly\n")
        await app.sees("☐ Fly")
        assert app.lines[1].index("3 WORK") == before


async def test_no_changed_file_is_folded_away_while_there_is_room(repo):
    names = [f"file_{number:02}.py" for number in range(15)]
    for name in names:
        repo.write(name, "1\n")
    async with open_app(repo) as app:
        await app.sees(*names)


async def test_an_agents_run_is_the_one_test_status_and_a_pass_clears_the_failure(repo):
    command = "cat app.py; ! grep -q BUG app.py"
    add_check(repo, command)
    repo.write("app.py", "BUG = 1\n")
    repo.run("out", "--summary", "Broke it")
    hook(repo, "SessionStart", source="startup")
    async with open_app(repo) as app:
        await app.sees("tests ✗ failed", "! Check tests fails")
        await go_to(app, "tests ✗")
        await app.sees("│  BUG = 1")
        repo.write("app.py", "MENDED = 1\n")
        ran = {"tool_input": {"command": command}, "tool_response": {"stdout": "as the agent saw"}}
        hook(repo, "PostToolUse", tool_name="Bash", **ran)
        await app.sees("tests ✓ passed", "│  as the agent saw")
        await app.sees_no("fails")
    assert "fails" not in repo.journal("brief")


@pytest.mark.parametrize(("config", "expected"), [("", [1]), ("bell = false", [])])
async def test_an_agent_that_waits_in_another_project_rings_once(
    repo, tmp_path, monkeypatch, scratch_home, config, expected
):
    configure(scratch_home, config)
    monkeypatch.setattr(live_status, "_SLOWEST_ELSEWHERE_SECONDS", 0)
    monkeypatch.setattr(live_status, "_POLL_SECONDS", 0.2)
    ledger = type(repo).create(tmp_path / "ledger")
    remember_project(ledger.workspace.root)
    hook(ledger, "SessionStart", source="startup")
    async with open_app(repo) as app:
        rings = []
        monkeypatch.setattr(app.app, "bell", lambda: rings.append(1))
        hook(ledger, "Stop", last_assistant_message="Which ledger?")
        await app.sees("◆ claude in ledger is waiting", "“Which ledger?”")
        repo.append("PROGRESS.md", "4. Rotate the key\n")
        await app.sees("Rotate the key")
        assert rings == expected


async def test_the_stand_up_is_copied(repo, monkeypatch):
    text = repo.json("standup")["text"]
    async with open_app(repo) as app:
        await app.press("Y")
        await app.sees("The stand-up")
        assert app.app.clipboard == text


async def test_the_form_shows_the_id_that_a_decision_will_get(repo):
    repo.write("DECISIONS.md", "# Decisions\n\n## ADR-007: Use UTC\n\n- Why: clocks\n")
    async with open_app(repo) as app:
        await app.press("d")
        await app.sees("Record a decision (as ADR-008)")


@pytest.mark.parametrize("tops", [1, 30])
async def test_code_is_watched_beside_a_huge_ignored_folder_and_in_many_folders(
    repo, monkeypatch, tops
):
    monkeypatch.setattr(live_status, "_POLL_SECONDS", 3600)
    monkeypatch.setattr(watch_list, "_MOST_FOLDERS", 20 if tops == 1 else 1000)
    for number in range(30):
        repo.write(f"z0/node_modules/{number}/index.js", "")
        repo.write(f"z{number % tops}/src/main.js", "1\n")
    repo.commit_on(0, "Grow", {".gitignore": "node_modules\n"})
    async with open_app(repo) as app:
        await app.until(lambda: app.app.watcher and app.app.watcher.covers_code, "the watches")
        repo.write(f"z{min(tops - 1, 9)}/src/main.js", "2\n")
        await app.sees("main.js  z")


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
async def test_a_key_goes_to_the_tmux_pane_of_the_agent_that_waits(repo, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:  # A socket's path must be short.
        socket = f"{folder}/tmux"

        def tmux(*words):
            command = ["tmux", "-S", socket, "-f", "/dev/null", *words]
            return subprocess.check_output(command, text=True).strip()

        tmux("new-session", "-d", "cat")
        try:
            pane = tmux("new-window", "-dP", "-F", "#{pane_id}", "cat")
            monkeypatch.setenv("TMUX", f"{socket},1,0")
            monkeypatch.setenv("TMUX_PANE", pane)
            hook(repo, "SessionStart", source="startup")
            hook(repo, "Stop", last_assistant_message="Which one?")
            async with open_app(repo) as app:
                await app.sees("A go to agent")
                assert tmux("display", "-p", "-t", "0:", "#{pane_id}") != pane
                await app.press("A")
                assert tmux("display", "-p", "-t", "0:", "#{pane_id}") == pane
        finally:
            tmux("kill-server")
