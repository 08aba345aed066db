"""A file is read again only once it has changed, and every change is seen."""

import os
import shutil

import pytest

from journal.machine import stamps
from journal.notes import store as notes
from journal.repo.tree import read_tree
from tests.project import add_check


@pytest.fixture
def settled(monkeypatch):
    """No file is too new for its stamp to be trusted."""
    monkeypatch.setattr(stamps, "_TICK_SECONDS", -1)
    monkeypatch.setattr(stamps, "_COARSE_TICK_SECONDS", -1)


@pytest.fixture
def reads(repo, tmp_path):
    """Counts how often git has read `dump.sql`, through a filter that it runs each time."""
    log = tmp_path / "reads"
    log.touch()
    repo.write(".git/info/attributes", "dump.sql filter=counted\n")
    repo.git("config", "filter.counted.clean", f"echo >> '{log}'; cat")
    return lambda: len(log.read_text())


def fingerprint(repo):
    workspace = repo.workspace
    tree = read_tree(workspace)
    workspace.save_caches()
    return tree.fingerprint


def test_no_command_reads_a_large_untracked_file_again(repo, reads, settled):
    add_check(repo, "true")
    repo.write("dump.sql", b"x" * (2 << 20))
    repo.journal("brief")
    assert reads() == 1
    for command in ("in Task", "check", "status", "next", "handoff new a", "out --summary Done"):
        repo.journal(*command.split())
    assert reads() == 1
    assert repo.json("status")["checks"][0]["evidence"] == "verified"


@pytest.mark.parametrize("command", ["check", "run -- false"])
def test_a_run_keeps_what_it_was_the_first_to_read(repo, reads, settled, command):
    add_check(repo, "true")
    repo.write("dump.sql", "one\n")
    repo.run(*command.split())
    repo.run(*command.split())
    assert reads() == 1


def test_a_change_that_keeps_the_size_and_sets_the_time_back_is_seen(repo, tmp_path, settled):
    repo.journal("in")
    repo.write("dump.sql", "one\n")
    before = fingerprint(repo)
    shutil.copy2(repo.path / "dump.sql", tmp_path / "times")
    repo.write("dump.sql", "two\n")
    shutil.copystat(tmp_path / "times", repo.path / "dump.sql")
    assert fingerprint(repo) != before
    repo.write("dump.sql", "one\n")
    assert fingerprint(repo) == before


def test_a_file_that_was_only_just_written_is_read_again(repo, reads, monkeypatch):
    monkeypatch.setattr(stamps, "_TICK_SECONDS", 3600)
    monkeypatch.setattr(stamps, "_COARSE_TICK_SECONDS", 3600)
    repo.journal("in")
    repo.write("dump.sql", "one\n")
    assert fingerprint(repo) == fingerprint(repo)
    assert reads() == 2


def test_the_file_that_a_note_rests_on_is_read_once_for_each_change(repo, settled, monkeypatch):
    read, hash_of = [], notes._hash_of
    monkeypatch.setattr(notes, "_hash_of", lambda path: read.append(path) or hash_of(path))
    repo.write("dump.sql", "one\n")
    repo.journal("note", "add", "The dump has one row", "--file", "dump.sql")
    assert repo.json("note", "list")["notes"][0]["changed"] == []
    repo.write("dump.sql", "one\ntwo\n")
    assert repo.json("note", "list")["notes"][0]["changed"] == ["dump.sql"]
    assert list(map(os.path.basename, read)) == ["dump.sql", "dump.sql"]
