import gc
import os
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

from tests.project import add_check
from tests.repository import Repository

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

_FOREIGN = (
    "GIT_",
    "CLAUDE",
    "CODEX_",
    "GEMINI_",
    "CURSOR_",
    "OPENCODE_",
    "JOURNAL_",
    "XDG_",
    "NOTION_",
)
# These move branches, or read reflogs and stashes, so they run on both of git's ref formats.
_GIT_TESTS = (
    "tests/clock/test_commits.py",
    "tests/repo/test_git.py",
    "tests/repo/test_outliving_git.py",
    "tests/sessions/",
    "tests/work/test_branches.py",
)
HANDOFF = """\
## Diagnosis
Search takes 6,400 ms for 30,000 titles.

## Root causes
1. {cause}

## Implementation plan
1. Measure again.
"""
TURNS = (
    ("ranking takes only 3 ms", "The result cache misses."),
    ("queries rarely repeat", "Covers are checked on disk."),
    ("covers are off in the slow run", "`app.py:1` filters in Python."),
)


GIT_CONFIG = """\
[user]
name = Test User
email = test@example.com
[init]
defaultBranch = main
[core]
fsync = none
[maintenance]
auto = false
"""


def pytest_configure():
    """Pick the time zone in which it is now noon, so that no test runs into midnight or a night."""
    if hasattr(time, "tzset"):
        os.environ["TZ"] = f"NOON{time.gmtime().tm_hour - 12:+}"
        time.tzset()


def pytest_collection_finish():
    """Spare the garbage collector the modules, which stay to the end."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def scratch_home(homes, monkeypatch):
    """No test sees the real home folder, git identity or agent."""
    home = Path(tempfile.mkdtemp(dir=homes))
    home.chmod(0o755)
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
    (home / ".gitconfig").write_text(GIT_CONFIG)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)  # No test cuts the power.
    return home


def pytest_generate_tests(metafunc):
    if metafunc.definition.nodeid.startswith(_GIT_TESTS):
        metafunc.parametrize("ref_format", ["files", "reftable"], indirect=True)


@cache
def _has_reftable(path):
    usage = subprocess.run(["git", "init", "-h"], env={"PATH": path}, capture_output=True)
    return b"ref-format" in usage.stdout + usage.stderr


@pytest.fixture(autouse=True)
def ref_format(request, scratch_home, monkeypatch):
    """The format of each repository that a test makes. REF_FORMAT sets it for all other tests."""
    name = getattr(request, "param", os.environ.get("REF_FORMAT", "files"))
    if name == "reftable":
        if folder := os.environ.get("NEW_GIT_BIN"):
            monkeypatch.setenv("PATH", folder, prepend=os.pathsep)
        if not _has_reftable(os.environ["PATH"]):
            pytest.skip("reftable needs git 2.45 or later: `make new-git` installs one")
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", name)
    return name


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


@pytest.fixture
def memory(repo, scratch_home):
    """Claude Code's memory folder for the repository."""
    name = "".join(each if each.isascii() and each.isalnum() else "-" for each in str(repo.path))
    folder = scratch_home.resolve() / ".claude" / "projects" / name / "memory"
    folder.mkdir(parents=True)
    return folder


@pytest.fixture
def story(repo, tmp_path):
    """One handoff goes from captured, through three revisions, to resolved, in five sessions."""
    body = tmp_path / "body.md"
    body.write_text(HANDOFF.format(cause="Blame rank_titles()."))
    repo.journal("in", "Speed up search")
    repo.run("run", "--", sys.executable, "-c", "raise TimeoutError('search took too long')")
    repo.journal(
        "handoff", "new", "slow-search", "--description", "Search is slow", "--body", str(body)
    )
    repo.journal("out", "--summary", "Measured the search")
    for number, (reason, cause) in enumerate(TURNS, 1):
        repo.journal("in")
        body.write_text(HANDOFF.format(cause=cause))
        repo.journal("handoff", "revise", "slow-search", "--reason", reason, "--body", str(body))
        repo.journal("out", "--summary", f"Attempt {number}")
    repo.journal("in")
    repo.write("app.py", "VALUE = 'filtered in the query'\n")
    repo.commit("Filter in the query")
    repo.journal("decide", "Filter in SQL", "--why", "rows are many")
    repo.journal("handoff", "resolve", "slow-search")
    repo.journal("out", "--summary", "Fixed the search")
    return repo


@pytest.fixture
def checked(repo):
    add_check(repo)
    repo.journal("check")
    return repo
