"""What the docs show is true of the product."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from journal.cli.parser import build_parser
from journal.cli.table import BY_NAME
from journal.repo.config import read_config
from journal.repo.conventions import CONVENTIONS
from journal.status.drift.kinds import KINDS
from journal.tui.dashboard.keys import KEYS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```(?:{language})\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


def commands(page):
    lines = (
        line.removeprefix("$ ")
        for block in blocks(page, "sh|console")
        for line in block.splitlines()
    )
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("journal ")]


def test_the_day_in_commands_runs_as_written(empty_repo, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    empty_repo.write(
        "test_it.py", "import unittest\nclass T(unittest.TestCase):\n def test(self): pass\n"
    )
    empty_repo.commit("Start")
    (script,) = blocks(ROOT / "docs/daily-loop.md", "sh")
    subprocess.run(["sh", "-ec", script], cwd=empty_repo.path, check=True, capture_output=True)
    status = empty_repo.json("status")
    assert status["progress"]["next"][0]["text"] == "Stream large exports"
    assert (status["checks"][0]["evidence"], status["work"], status["drift"]) == (
        "verified",
        None,
        [],
    )


def test_the_history_page_runs_as_written(repo):
    repo.write("shop/money.py", "CENTS = 100\n")
    for words in commands(ROOT / "docs/history.md"):
        repo.journal(*words)
        if words[:2] == ["handoff", "new"]:
            repo.append(".journal/handoffs/handoff-slow-search.md", "- Ranking is not the cause.\n")
    assert repo.json("handoff", "list")["handoffs"][0]["status"] == "RESOLVED"


def test_every_command_shown_is_one_that_the_parser_takes():
    shown = [words for page in PAGES for words in commands(page)]
    assert len(shown) > 20
    parser = build_parser(BY_NAME)
    for words in shown:
        assert parser.parse_args(words).command == words[0]


def test_every_config_shown_is_read_without_a_warning():
    shown = [block for page in PAGES for block in blocks(page, "toml")]
    assert shown
    assert [read_config(block).warnings for block in shown] == [()] * len(shown)


def test_the_reference_has_every_command_and_key():
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name in BY_NAME if f"`journal {name}" not in reference] == []
    assert [key.tooltip for key in KEYS if f"| {key.tooltip} |" not in reference] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(
        r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]


def test_the_drift_table_has_every_kind():
    page = (ROOT / "docs/evidence.md").read_text(encoding="utf-8")
    assert [kind.name for kind in KINDS if f"| `{kind.name}` |" not in page] == []


def test_the_tree_in_the_architecture_has_every_folder():
    (tree, *_) = blocks(ROOT / "docs/architecture.md", "text")
    folders = {path.parent.name for path in (ROOT / "journal").glob("*/__init__.py")}
    assert set(re.findall(r"(?m)^  (\w+)/", tree)) == folders


def test_the_table_of_sources_has_every_convention():
    page = (ROOT / "docs/sources.md").read_text(encoding="utf-8")
    assert [each.name for each in CONVENTIONS if f"`{each.name}`" not in page] == []
