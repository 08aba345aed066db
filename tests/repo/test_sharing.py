"""What git gets of the journal, and what it does not."""

import socket
import sys

import pytest

CRASH = """\
import os, socket
print("host=" + socket.gethostname(), "API_TOKEN=s3cr3tValue123")
print("noise\\n" * 5000)
home = os.path.expanduser("~")
raise OSError(f"{os.getcwd()}/data.csv, {home}/.cache, me@{socket.gethostname()}")
"""


def whole_day(repo):
    """Yields after each command."""
    crash = str(repo.path / "crash.py")
    for command in (
        ("init", "--check", f'tests="{sys.executable}" "{crash}"'),
        ("setup", "git"),
        ("in", "Fix the crash"),
        ("work", "set", "--file", crash, "--hypothesis", "The cache is stale"),
        ("run", "--", sys.executable, crash),
        ("check",),
        ("add", "next", "Clear the cache"),
        ("done", "Document the export"),
        ("decide", "Keep no cache", "--why", "It goes stale"),
        ("note", "add", "It crashes at once", "--file", crash),
        ("handoff", "new", "crash"),
        ("out", "--summary", "Found the cause", "--commit"),
        ("tidy",),
    ):
        outcome = repo.spawn(*command) if command[0] == "run" else repo.run(*command)
        assert outcome.code == (command[0] in ("run", "check")), outcome
        yield command


@pytest.fixture
def repo(repo):
    repo.write("crash.py", CRASH)
    repo.commit("Add a crash")
    return repo


def test_committed_records_name_no_path_machine_or_secret(repo, scratch_home):
    list(whole_day(repo))
    files = repo.git("ls-files", ".journal", "*.md").splitlines()
    folders = {file.split("/")[1] for file in files if file.count("/") > 1}
    assert folders == {"failures", "handoffs", "notes", "sessions", "work"}
    # The config holds the check's command as the user typed it.
    records = "".join(repo.read(file) for file in files if file.endswith(".md"))
    assert "# OSError\n" in records
    assert "OSError: data.csv, ~/.cache" in repo.journal("failures")
    host = socket.gethostname()
    hosts = () if host == "localhost" else (f"@{host}", f"host={host}")
    for private in (str(repo.path.parent), str(scratch_home), sys.prefix, "s3cr3t", *hosts):
        assert private not in records
    assert records.count("noise") < 10


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_private_journal_leaves_git_as_it_was_all_day(repo, by_hand):
    head = repo.git("rev-parse", "HEAD")
    if by_hand:
        repo.write(".journal/config.toml", "private = true\n")
    else:
        repo.journal("init", "--private")
    for command in whole_day(repo):
        assert repo.git("status", "--porcelain") == "", command
    assert repo.git("rev-parse", "HEAD") == head
    brief = repo.journal("brief", "--budget", "5000")
    assert all(text in brief for text in ("Found the cause", "Clear the cache", "Keep no cache"))
