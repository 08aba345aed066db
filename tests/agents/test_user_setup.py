"""Set-up in the user's own settings, and the upgrade of an earlier one."""

import json
from pathlib import Path

import pytest

from journal.text.marked_block import MARKDOWN
from journal.vendors import VENDORS
from tests.agents.replay import Claude, open_sessions
from tests.repository import Repository


def files(folder):
    return {
        path: path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
        if ".cache" not in path.parts
    }


def for_user(repo):
    agent = Claude(repo)
    agent.flags = ("--user",)
    return agent


@pytest.mark.parametrize("agent", VENDORS)
def test_it_changes_no_repository_and_is_removed_exactly(repo, scratch_home, agent):
    (scratch_home / ".claude").mkdir()
    (scratch_home / ".claude/settings.json").write_text('{ "hooks": {}, "model" : "x" }')
    before, project = files(scratch_home), files(repo.path)
    assert "--user" in repo.journal("setup", agent, "--user", "--dry-run")
    assert files(scratch_home) == before
    repo.journal("setup", agent, "--user")
    assert len(list(scratch_home.rglob("SKILL.md"))) == 3
    assert "connected already" in repo.journal("setup", agent, "--user")
    repo.journal("setup", agent, "--user", "--remove")
    assert (files(scratch_home), files(repo.path)) == (before, project)


def test_malformed_settings_are_refused_untouched(repo, tmp_path, monkeypatch):
    config = Repository(tmp_path / "config")
    config.write("settings.json", "{,}")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(config.path))
    assert "Nothing was written" in repo.run("setup", "claude", "--user").err
    assert list(files(config.path).values()) == [b"{,}"]
    assert repo.run("setup", "git", "--user").code == 2


def test_a_private_journal_uses_it(repo, scratch_home):
    repo.journal("init", "--private")
    assert "private" in repo.journal("setup", "claude")
    assert "hook claude --user" in (scratch_home / ".claude/settings.json").read_text()
    agent = for_user(repo)
    assert "journal out" in agent.starts()
    agent.runs("make"), agent.ends()
    assert repo.git("status", "--porcelain") == ""


def test_without_a_journal_or_a_source_its_hooks_say_and_write_nothing(empty_repo, scratch_home):
    for file in ("README.md", "AGENTS.md", "CLAUDE.md"):
        empty_repo.write(file, "# A project\n\nIt does things.\n")
    empty_repo.commit("Start")
    before = files(empty_repo.path), files(scratch_home)
    agent = for_user(empty_repo)
    assert (agent.starts(), agent.reports_edit("a.py"), agent.runs("make", 2)) == ("", "", "")
    agent.call("{", "hook", "claude", "--user"), agent.says("Done."), agent.ends()
    assert (files(empty_repo.path), files(scratch_home)) == before


def test_its_hook_stands_back_only_where_the_projects_own_fires(repo, monkeypatch):
    repo.journal("setup", "claude")
    repo.write("sub/file", "")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(repo.path))
    assert for_user(repo).starts() == ""
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(repo.path / "sub"))
    assert "Next step" in for_user(repo).starts()


def test_one_variable_silences_every_hook(repo, monkeypatch):
    monkeypatch.setenv("JOURNAL_DISABLE", "1")
    agent = Claude(repo)
    assert (agent.starts(), agent.edits("app.py"), agent.shows_context(70).strip()) == ("", "", "")
    agent.call("{", "hook", "claude")
    assert open_sessions(repo) == () and not (repo.path / ".journal").exists()


def test_an_earlier_set_up_is_upgraded_in_place_and_can_still_be_removed(repo):
    command = "command -v journal >/dev/null 2>&1 && journal hook claude || true"
    old = [{"hooks": [{"type": "command", "command": command, "timeout": 15}]}]
    repo.write(".claude/settings.json", json.dumps({"hooks": {"SessionStart": old, "Stop": old}}))
    routine = (Path(__file__).parent / "released/routine.txt").read_text()
    repo.write("AGENTS.md", f"{MARKDOWN.start}\n{routine}{MARKDOWN.end}\n")
    assert "Commit after" in routine
    repo.write(".claude/skills/handoff/SKILL.md", "My own skill\n")
    repo.journal("setup", "claude")
    hooks = json.loads(repo.read(".claude/settings.json"))["hooks"]
    assert hooks["Stop"] == hooks["StopFailure"] == old
    assert "Commit after" not in repo.read("AGENTS.md")
    repo.journal("setup", "claude", "--remove")
    assert not (repo.path / "AGENTS.md").exists()
    assert [data for data in files(repo.path / ".claude").values() if data] == [b"My own skill\n"]


def test_set_up_says_what_codex_refuses(repo):
    said = repo.journal("setup", "codex")
    assert "keeps .git read-only" in said and 'approval_mode = "approve"' in said


def test_a_private_journal_upgrades_its_own_hooks_and_removes_no_others(repo, scratch_home):
    repo.journal("setup", "claude")
    repo.journal("init", "--private")
    repo.journal("setup", "claude")
    assert not (scratch_home / ".claude/settings.json").exists()
    repo.journal("setup", "claude", "--remove")
    repo.journal("setup", "claude", "--user")
    assert "--user" in repo.journal("setup", "claude", "--remove")
    assert "hook claude --user" in (scratch_home / ".claude/settings.json").read_text()
