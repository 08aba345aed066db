"""Set-up never overwrites or removes what someone else wrote, or what another agent uses."""

import json
import tomllib
from pathlib import Path

import pytest

from journal.agents.setup.entries import checksum
from journal.agents.setup.places import plugin_text
from journal.agents.setup.texts import CHECKSUMS, ROUTINE, SKILLS
from journal.text.marked_block import MARKDOWN, TOML
from journal.vendors import VENDORS
from tests.repository import Repository

RELEASED_SKILL = (Path(__file__).parent / "released/clock-out.txt").read_text()
MINE = "Also post the summary to our team channel.\n"
CONFIG = ".codex/config.toml"
DB = '[mcp_servers.db]\ncommand = "db"\n'
APPROVAL = '\n[mcp_servers.journal.tools.finalize]\napproval_mode = "approve"\n'

for_project_and_user = pytest.mark.parametrize("flags", [(), ("--user",)], ids=["project", "user"])


def skills_in(place, folder):
    return sorted(path.parent.name for path in (place.path / folder).glob("*/SKILL.md"))


@pytest.fixture
def place(repo, scratch_home, flags):
    return Repository(scratch_home) if flags else repo


def test_the_next_release_will_know_each_text_of_this_one():
    plugins = [plugin_text(VENDORS["opencode"], for_user=each) for each in (False, True)]
    assert set(map(checksum, [ROUTINE, *SKILLS.values(), *plugins])) <= set(CHECKSUMS)


@for_project_and_user
def test_an_edited_skill_outlasts_an_upgrade_and_a_removal(repo, place, flags):
    file = ".claude/skills/clock-out/SKILL.md"
    place.write(file, RELEASED_SKILL + MINE)
    assert f"{file} was edited, and stays as it is." in repo.journal("setup", "claude", *flags)
    assert f"{file} holds someone's edits" in repo.journal("setup", "claude", "--remove", *flags)
    assert place.read(file) == RELEASED_SKILL + MINE
    assert skills_in(place, ".claude/skills") == ["clock-out"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_unedited_skill_of_the_last_release_is_upgraded(repo, newline):
    file = ".claude/skills/clock-out/SKILL.md"
    repo.write(file, RELEASED_SKILL.replace("\n", newline))
    assert "edited" not in repo.journal("setup", "claude")
    assert repo.read(file) == SKILLS["clock-out"].replace("\n", newline)


def test_an_edited_plugin_stays(repo):
    file = ".opencode/plugins/journal.js"
    repo.journal("setup", "opencode")
    repo.write(file, edited := repo.read(file).replace("15000", "60000"))
    repo.journal("setup", "opencode")
    assert f"{file} holds someone's edits" in repo.journal("setup", "opencode", "--remove")
    assert repo.read(file) == edited


@pytest.mark.parametrize("file", ["AGENTS.md", "CLAUDE.md"])
def test_a_line_added_inside_a_marked_block_stays(repo, file):
    repo.write(file, "# Rules\n")
    repo.journal("setup", "claude")
    repo.write(file, edited := repo.read(file).replace(MARKDOWN.end, MINE + MARKDOWN.end))
    assert f"The block in {file} was edited" in repo.journal("setup", "claude")
    assert repo.read(file) == edited
    repo.journal("setup", "claude", "--remove")
    assert repo.read(file) == f"# Rules\n\n{MINE}"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"{TOML.end}\n", f"{TOML.end}\n{APPROVAL}"),
        (f"{TOML.end}\n", f"{TOML.end}\nenabled = false\n"),
        (TOML.end, f"enabled = false\n{TOML.end}"),
        ("= 900", "= 1800"),
        ('["mcp"]', '[ "mcp" ]'),
    ],
)
def test_a_codex_server_with_the_users_settings_stays_whole(repo, old, new):
    repo.write(CONFIG, DB)
    repo.journal("setup", "codex")
    repo.write(CONFIG, edited := repo.read(CONFIG).replace(old, new))
    said = repo.journal("setup", "codex", "--remove")
    assert f"The server `journal` in {CONFIG} holds someone's edits" in said
    assert repo.read(CONFIG) == edited and not (repo.path / ".codex/hooks.json").exists()
    repo.journal("setup", "codex")
    assert repo.read(CONFIG) == edited


def test_a_table_that_was_put_inside_the_block_stays(repo):
    other = '[mcp_servers.other]\ncommand = "other"\nargs = ["mcp"]\n'
    repo.journal("setup", "codex")
    repo.write(CONFIG, repo.read(CONFIG).replace(TOML.end, other + TOML.end))
    repo.journal("setup", "codex", "--remove")
    assert repo.read(CONFIG) == other


def test_a_server_that_the_last_release_left_without_a_command_is_mended(repo):
    repo.write(CONFIG, APPROVAL)
    repo.journal("setup", "codex")
    server = tomllib.loads(repo.read(CONFIG))["mcp_servers"]["journal"]
    assert server["command"] == "journal"
    assert server["tools"] == {"finalize": {"approval_mode": "approve"}}


def test_a_json_server_with_the_users_settings_is_said_to_stay(repo):
    repo.journal("setup", "claude")
    servers = json.loads(repo.read(".mcp.json"))
    servers["mcpServers"]["journal"]["env"] = {"TZ": "UTC"}
    repo.write(".mcp.json", json.dumps(servers))
    assert ".mcp.json holds someone's edits" in repo.journal("setup", "claude", "--remove")
    assert json.loads(repo.read(".mcp.json")) == servers


@for_project_and_user
@pytest.mark.parametrize("order", [("claude", "codex"), ("codex", "claude")])
def test_linked_skills_stay_until_their_last_agent_goes(repo, place, flags, order):
    for folder in (".agents/skills", ".claude"):
        (place.path / folder).mkdir(parents=True)
    (place.path / ".claude/skills").symlink_to("../.agents/skills")
    for agent in order:
        repo.journal("setup", agent, *flags)
    said = repo.journal("setup", order[0], "--remove", *flags)
    assert f"SKILL.md stays, for {VENDORS[order[1]].title}." in said
    assert skills_in(place, ".claude/skills") == sorted(SKILLS)
    repo.journal("setup", order[1], "--remove", *flags)
    assert list((place.path / ".claude/skills").iterdir()) == []


def test_a_folder_that_a_variable_names_is_not_removed(repo, tmp_path, monkeypatch):
    (tmp_path / "codex").mkdir()
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    repo.journal("setup", "codex", "--user")
    repo.journal("setup", "codex", "--user", "--remove")
    assert list((tmp_path / "codex").iterdir()) == []


@for_project_and_user
def test_gemini_and_codex_share_one_copy_of_each_skill(repo, place, flags):
    for agent in ("codex", "gemini"):
        repo.journal("setup", agent, *flags)
    repo.journal("setup", "codex", "--remove", *flags)
    assert skills_in(place, ".gemini/skills") == []
    assert skills_in(place, ".agents/skills") == sorted(SKILLS)


@for_project_and_user
@pytest.mark.parametrize("agent", ["gemini", "codex"])
def test_geminis_skills_of_the_last_release_move(repo, place, flags, agent):
    place.write(".gemini/skills/clock-out/SKILL.md", RELEASED_SKILL)
    repo.journal("setup", agent, *flags)
    assert not (place.path / ".gemini/skills").exists()
    assert skills_in(place, ".agents/skills") == sorted(SKILLS)


@pytest.mark.parametrize("text", [RELEASED_SKILL + MINE, MINE])
def test_geminis_own_version_of_a_skill_is_neither_moved_nor_hidden(repo, text):
    repo.write(".gemini/skills/clock-out/SKILL.md", text)
    repo.journal("setup", "gemini")
    assert repo.read(".gemini/skills/clock-out/SKILL.md") == text
    assert skills_in(repo, ".agents/skills") == ["clock-in", "handoff"]


def test_geminis_folder_may_be_a_link_to_the_shared_one(repo):
    repo.journal("setup", "codex")
    (repo.path / ".gemini").mkdir()
    (repo.path / ".gemini/skills").symlink_to("../.agents/skills")
    repo.journal("setup", "gemini")
    assert skills_in(repo, ".gemini/skills") == sorted(SKILLS)
