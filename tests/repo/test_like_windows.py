"""Two ways in which Python differs on Windows, emulated."""

import os

import pytest

from journal.machine.stamps import file_stamp, last_change
from journal.repo.git.elsewhere import read_blobs
from journal.repo.git.files import file_at
from journal.vendors.payloads import path_of_url
from tests.project import add_check

LATIN_1 = b"class TideTable:  # mar\xe9e\n    pass\n"


@pytest.fixture
def strict_names(monkeypatch):
    """There, `os.fsdecode` raises on bytes that are not UTF-8."""

    def fsdecode(name):
        return name.decode("utf-8", "surrogatepass") if isinstance(name, bytes) else os.fspath(name)

    def fsencode(name):
        return name if isinstance(name, bytes) else os.fspath(name).encode("utf-8", "surrogatepass")

    monkeypatch.setattr(os, "fsdecode", fsdecode)
    monkeypatch.setattr(os, "fsencode", fsencode)


class _FactsWithoutCtime:
    def __init__(self, facts):
        self._facts = facts

    def __getitem__(self, at):
        return self._facts[at]

    def __getattr__(self, name):
        return 0 if name.startswith("st_ctime") else getattr(self._facts, name)


@pytest.fixture
def still_ctime(monkeypatch):
    """There, `st_ctime` is the time of creation, and no write moves it."""
    stat, lstat = os.stat, os.lstat
    monkeypatch.setattr(os, "stat", lambda *a, **k: _FactsWithoutCtime(stat(*a, **k)))
    monkeypatch.setattr(os, "lstat", lambda *a, **k: _FactsWithoutCtime(lstat(*a, **k)))


def test_a_line_of_latin_1_in_a_commit_is_read(repo, strict_names):
    repo.write("PROGRESS.md", "# Progress\n\n## Next steps\n- Create `TideTable`\n")
    repo.commit("Plan")
    repo.write("tides.py", LATIN_1)
    commit = repo.commit("Add the table")
    assert "Create `TideTable`" in repo.journal("brief")
    git, blob = repo.workspace.git, repo.git("rev-parse", "HEAD:tides.py")
    assert file_at(git, commit, "tides.py") == LATIN_1
    assert read_blobs(git, [blob]) == {blob: LATIN_1}


def test_a_folder_in_latin_1_is_read_from_codex(strict_names):
    assert path_of_url("file:///mar%E9e/%C3%A9") == "/mar\udce9e/é"


def test_a_write_in_place_changes_the_stamp(repo, still_ctime):
    path = repo.path / "app.py"
    os.utime(path, (1000, 1000))
    before = file_stamp(path)
    repo.write("app.py", "VALUE = 2\n")
    assert file_stamp(path) != before and last_change(os.stat(path)) > 1000


def test_an_edit_that_is_taken_back_during_a_check_voids_the_run(repo, still_ctime):
    add_check(repo, "echo 2 > app.py; echo 'VALUE = 1' > app.py")
    assert "app.py changed while it ran" in repo.run("check").out
    assert repo.json("status")["checks"][0]["evidence"] == "stale"
