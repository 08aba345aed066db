import os

import pytest
from hypothesis import settings

from tests.repository import Repository

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

_FOREIGN = ("GIT_", "CLAUDE", "CODEX_", "GEMINI_", "CURSOR_", "JOURNAL_", "XDG_", "NOTION_")


@pytest.fixture(autouse=True)
def scratch_home(tmp_path_factory, monkeypatch):
    """No test sees the real home folder, git identity or agent."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(_FOREIGN) or name in (
            "NO_COLOR",
            "EDITOR",
            "VISUAL",
            "PYTHONDONTWRITEBYTECODE",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (home / ".gitconfig").write_text(
        "[user]\nname = Test User\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
    )
    return home


@pytest.fixture
def empty_repo(tmp_path):
    """A git repository with no commit and no journal."""
    return Repository.create(tmp_path / "project")


@pytest.fixture
def repo(empty_repo):
    """One commit of code, with a progress file of sections and a dated decision log."""
    empty_repo.write("app.py", "VALUE = 1\n")
    first = empty_repo.commit("feat: add invoice export")
    empty_repo.use_sample("progress/sections-en.md", "PROGRESS.md")
    empty_repo.write("PROGRESS.md", empty_repo.read("PROGRESS.md").replace("4f2a91c", first))
    empty_repo.use_sample("decisions/dated-en.md", "DECISIONS.md")
    empty_repo.commit("Start the journal")
    return empty_repo
