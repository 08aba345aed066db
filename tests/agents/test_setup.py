import json
import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from journal.agents.setup.entries import Hooks
from journal.text.marked_block import MARKDOWN, with_block, without_block
from journal.vendors import VENDORS
from tests.agents import replay
from tests.repository import COMMAND

every_agent = pytest.mark.parametrize("agent", VENDORS)
THEIR_HOOK = '{"matcher": "Edit", "hooks": [{"type": "command", "command": "./format é"}]}'
THEIRS = {
    ".claude/settings.json": (
        '\ufeff{\r\n\t"statusLine": {"command": "./mine"},\r\n\t"hooks": {\r\n'
        f'\t\t"PostToolUse": [{THEIR_HOOK}]\r\n\t}}\r\n}}'
    ),
    ".mcp.json": '{"mcpServers":{"db":{"command":"db"}}}',
    ".codex/hooks.json": f'{{\n    "hooks": {{"PostToolUse": [\n      {THEIR_HOOK}\n    ]}}\n}}\n',
    ".codex/config.toml": '# Ours\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db"',
    ".gemini/settings.json": '{ "theme" : 1.10 }\n',
    ".cursor/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "./bell"}]}}\n',
    "AGENTS.md": "# Rules\r\n\r\nBe brief.",
    "CLAUDE.md": "Use tabs.\n\n\n",
}


def files(repo):
    return {
        name: path.read_bytes() if path.is_file() else None
        for path in repo.path.rglob("*")
        if not (name := path.relative_to(repo.path).as_posix()).startswith((".git/", ".journal"))
    }


@pytest.fixture
def configured(repo):
    for file, text in THEIRS.items():
        repo.write(file, text)
    return repo


@every_agent
def test_setup_shows_its_changes_adds_nothing_twice_and_can_be_removed(repo, scratch_home, agent):
    before, home = files(repo), list(scratch_home.rglob("*"))
    assert "+++ b/AGENTS.md" in repo.journal("setup", agent, "--dry-run")
    assert files(repo) == before
    said = repo.journal("setup", agent)
    assert f"journal hook {agent}" in said and "approve" in said.splitlines()[-1]
    assert len(repo.read("AGENTS.md").splitlines()) <= 12
    once = files(repo)
    assert "connected already" in repo.journal("setup", agent)
    assert files(repo) == once and list(scratch_home.rglob("*")) == home
    repo.journal("setup", agent, "--remove")
    assert files(repo) == before


def test_other_peoples_settings_stay_and_a_fresh_clone_restores_their_bytes(configured, tmp_path):
    before = files(configured)
    for agent in VENDORS:
        configured.journal("setup", agent)
    claude = json.loads(configured.read(".claude/settings.json").lstrip("\ufeff"))
    assert claude["statusLine"] == {"command": "./mine"}
    assert claude["hooks"]["PostToolUse"][0] == json.loads(THEIR_HOOK)
    assert '\r\n\t\t"Stop": [\r\n\t\t\t{\r\n' in configured.read(".claude/settings.json")
    assert list(tomllib.loads(configured.read(".codex/config.toml"))["mcp_servers"]) == [
        "db",
        "journal",
    ]
    assert "\n@AGENTS.md\n" in configured.read("CLAUDE.md")
    configured.commit("Connect the agents")
    clone = configured.clone(tmp_path / "clone")
    for agent in VENDORS:
        assert "Clock in" in clone.read("AGENTS.md")
        clone.journal("setup", agent, "--remove")
    assert files(clone) == before


@pytest.mark.parametrize("text", ["", "{}", "{ }\n", '{"hooks": {"Stop": [ ]}}', '{"version": 1}'])
@pytest.mark.parametrize("connection", list(VENDORS.values())[::3], ids=lambda each: each.name)
def test_removal_restores_empty_parts_too(repo, connection, text):
    repo.write(connection.hooks_file, text)
    repo.write("AGENTS.md", "")
    before = files(repo)
    repo.journal("setup", connection.name)
    repo.journal("setup", connection.name, "--remove")
    assert files(repo) == before


def test_removal_keeps_what_was_added_since(repo):
    repo.journal("setup", "claude")
    settings = json.loads(repo.read(".claude/settings.json"))
    settings["hooks"]["Stop"][0]["hooks"].append({"command": "./bell"})
    repo.write(".claude/settings.json", json.dumps(settings))
    repo.append("AGENTS.md", "Be brief.\n")
    repo.journal("setup", "claude", "--remove")
    left = {"hooks": {"Stop": [{"hooks": [{"command": "./bell"}]}]}}
    assert json.loads(repo.read(".claude/settings.json")) == left
    assert repo.read("AGENTS.md") == "Be brief.\n"


@pytest.mark.parametrize(
    ("agent", "file", "text"),
    [
        ("claude", ".claude/settings.json", '{"hooks": {},}'),
        ("claude", ".claude/settings.json", '{"hooks": []}'),
        ("claude", ".claude/settings.json", '{"hooks": {"Stop": "x"}}'),
        ("claude", ".mcp.json", "[]"),
        ("codex", ".codex/config.toml", "model = "),
        ("codex", ".codex/config.toml", "mcp_servers = {}"),
        ("gemini", ".gemini/settings.json", "// mine\n{}"),
        ("cursor", "AGENTS.md", f"{MARKDOWN.start}\nMy own rules\n"),
    ],
)
def test_malformed_settings_are_refused_untouched(repo, agent, file, text):
    repo.write(file, text)
    before = files(repo)
    outcome = repo.run("setup", agent)
    assert outcome.code == 1 and file in outcome.err and "Nothing was written" in outcome.err
    assert files(repo) == before


def test_the_users_own_status_line_is_not_hidden(repo, scratch_home):
    (scratch_home / ".claude").mkdir()
    (scratch_home / ".claude/settings.json").write_text('{"statusLine": {"command": "mine"}}')
    assert "status line is kept" in repo.journal("setup", "claude")
    assert "statusLine" not in repo.read(".claude/settings.json")


@pytest.mark.parametrize(
    ("link", "target"), [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")]
)
def test_instructions_that_are_one_file_get_one_block(repo, link, target):
    repo.write(target, "Rules\n")
    (repo.path / link).symlink_to(target)
    repo.journal("setup", "claude")
    assert repo.read(link).count(MARKDOWN.start) == 1 and "@AGENTS.md" not in repo.read(link)
    repo.journal("setup", "claude", "--remove")
    assert (repo.path / link).is_symlink() and repo.read(link) == "Rules\n"


def test_settings_behind_a_link_out_of_the_repository_are_not_written(repo, tmp_path):
    (tmp_path / "shared").mkdir()
    (repo.path / ".claude").symlink_to(tmp_path / "shared")
    assert "leads out" in repo.run("setup", "claude").err
    assert list((tmp_path / "shared").iterdir()) == []


@pytest.mark.parametrize("vendor", replay.VENDORS[:-1])
def test_the_written_hook_works_with_the_tool_and_is_silent_without(repo, tmp_path, vendor):
    repo.journal("setup", vendor.name)
    connection = VENDORS[vendor.name]
    event = connection.hooks[0].event
    (entry,) = json.loads(repo.read(connection.hooks_file))["hooks"][event]
    command = entry.get("hooks", [entry])[0]["command"]

    def run(path):
        done = subprocess.run(
            [shutil.which("sh"), "-c", command],
            input=vendor(repo).payload(event),
            env={**os.environ, "PATH": path},
            capture_output=True,
            text=True,
        )
        return done.returncode, done.stdout, done.stderr

    assert run(str(tmp_path)) == (0, "", "")
    assert "Next step" in run(f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}")[1]


VALUES = st.recursive(st.integers() | st.text(max_size=4), lambda v: st.lists(v, max_size=2))


@given(st.dictionaries(st.text('ab{}"', max_size=3), VALUES), st.sampled_from([None, 0, 2, "\t"]))
def test_hooks_come_out_of_any_layout_as_they_went_in(settings, indent):
    text = json.dumps(settings, indent=indent)
    hooks = Hooks("settings.json", VENDORS["claude"])
    edited = hooks.add(text)
    assert {**json.loads(edited), "hooks": 0} == {**settings, "hooks": 0}
    assert hooks.remove(edited) == text


@given(st.text("a \n", max_size=8), st.sampled_from(["\n", "\r\n"]))
def test_a_block_comes_out_of_any_text_as_it_went_in(text, line_end):
    text = text.replace("\n", line_end)
    assert without_block(with_block(text, MARKDOWN, "one\ntwo"), MARKDOWN) == text
