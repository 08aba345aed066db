"""A program written against a release keeps working.

`surface/` holds what the releases' manuals and `--help` showed, one fact a line. A line goes only
with a break that CHANGELOG.md explains.
"""

from pathlib import Path

import pytest

from tests.released import surface


def lost(name, facts):
    pinned = (Path(__file__).parent / "surface" / name).read_text(encoding="utf-8").splitlines()
    assert pinned
    return [fact for fact in pinned if fact not in facts]


def test_every_command_and_flag_is_still_there(empty_repo):
    assert lost("commands.txt", surface.commands(empty_repo)) == []


def test_every_exit_code_and_json_key_is_still_there(empty_repo):
    assert lost("answers.txt", surface.answers(empty_repo)) == []


async def test_every_mcp_tool_and_argument_is_still_there(repo):
    assert lost("mcp.txt", await surface.mcp_tools(repo)) == []


@pytest.fixture
def configured(empty_repo):
    config = (Path(__file__).parent / "surface" / "config.toml").read_bytes()
    empty_repo.write(".journal/config.toml", config)
    lists = ("Kappa", "Lambda", "Omicron", "Sigma", "Upsilon")
    progress = "".join(f"## {title}\n- {title} 항목\n\n" for title in lists)
    empty_repo.write("plans/now.md", progress.encode("cp949"))
    empty_repo.write("plans/why.md", "## 2026-03-01: Cursors\n- Rho: a\n- Tau: b\n- Phi: c\n")
    return empty_repo


def test_every_config_key_for_files_still_has_its_effect(configured):
    status = configured.json("status")
    assert status["warnings"] == []
    roles = ("state", "done", "doing", "blockers", "next")
    assert [status["progress"][role][0]["text"] for role in roles] == [
        f"{title} 항목" for title in ("Kappa", "Lambda", "Omicron", "Sigma", "Upsilon")
    ]
    (decision,) = status["decisions"]
    assert (decision["why"], decision["rejected"], decision["constraints"]) == ("a", ["b"], ["c"])


def test_every_other_config_key_still_has_its_effect(configured):
    assert len(configured.json("brief")["text"]) <= 300
    lint, tests, slow = configured.json("check", "--trust")["checks"]
    assert (lint["result"], tests["total"]) == ("passed", 1)
    assert slow["remark"].startswith("timed out")
    for percent, words in ((6, "past the 5% mark"), (11, "handoff")):
        payload = f'{{"context_window": {{"used_percentage": {percent}}}}}'
        assert words in configured.spawn("statusline", stdin=payload).out
    configured.journal("note", "add", "A private fact")
    assert ".journal" not in configured.git("status", "--porcelain")
