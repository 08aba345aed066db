"""A write of several files is stopped at each of its file operations: all or nothing remains."""

import errno
import itertools
import os
import shutil
import sys

import pytest

from tests.project import records, snapshot
from tests.repository import Repository

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

CLOCK_OUT = ("out", "--summary", "Worked", "--done", "Paging", "--next", "Sorting")
CHANGING = ("os.rename", "os.remove", "os.mkdir", "os.chmod", "os.fsync")
KILLED, UNHARMED, CRASHED = 9, 10, 11


def kill():
    os._exit(KILLED)


def error(number):
    def fail():
        raise OSError(number, os.strerror(number))

    return fail


def interrupt():
    raise KeyboardInterrupt


def run_with_fault(folder, command, point, fault, *, lasting=False):
    """Runs a command in a process of its own, whose nth file operation meets the fault."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    seen = 0

    def watch(event, arguments):
        nonlocal seen
        creates = event == "open" and arguments[2] & os.O_CREAT
        if (creates or event in CHANGING) and "__pycache__" not in str(arguments[0]):
            seen += 1
            if seen == point or (lasting and seen > point):
                fault()

    code = CRASHED
    try:
        os.fsync = lambda descriptor: sys.audit("os.fsync", descriptor)
        sys.addaudithook(watch)
        code = folder.run(*command).code
    finally:
        os._exit(code if seen >= point else UNHARMED)


@pytest.fixture
def copies(tmp_path):
    """Fresh copies of a project in which a clock-out changes six files."""
    original = Repository(tmp_path / "original")
    original.use_sample("progress/sections-en.md", "PROGRESS.md")
    original.journal("in", "Paging")
    original.journal(*CLOCK_OUT, "--dry-run")
    original.journal("status")

    def copy():
        shutil.rmtree(tmp_path / "copy", ignore_errors=True)
        return Repository(shutil.copytree(original.path, tmp_path / "copy"))

    return copy


def outcome(folder, before):
    """What the next command finds."""
    status = folder.json("status")
    files = snapshot(folder.path, local=False)
    assert status["warnings"] == []
    if files == before and status["open_sessions"]:
        return "nothing"
    assert status["progress"]["next"][0]["text"] == "Sorting"
    assert (status["open_sessions"], status["work"]) == ([], None)
    assert set(files) == {*before, *records(folder, "sessions")} != set(before)
    return "all"


@pytest.mark.parametrize(
    ("fault", "lasting"),
    [(kill, False), (error(errno.ENOSPC), False), (error(errno.EACCES), True), (interrupt, False)],
    ids=["kill", "full disk", "lasting permission error", "ctrl-c"],
)
def test_a_fault_at_any_point_leaves_all_or_nothing(copies, tmp_path, fault, lasting):
    if fault is interrupt:  # It is always taken back, but for the copies that follow under .git.
        Repository(tmp_path / "original").git("init", "-q", "--template=")
    outcomes = []
    for point in itertools.count(1):
        folder = copies()
        before = snapshot(folder.path, local=False)
        code = run_with_fault(folder, CLOCK_OUT, point, fault, lasting=lasting)
        if code == UNHARMED:
            break
        assert code != CRASHED, point
        outcomes.append(outcome(folder, before))
        if not lasting and code in (0, 1):
            assert outcomes[-1] == ("nothing" if code else "all"), point
    assert len(outcomes) > 20 and set(outcomes) == {"nothing", "all"}


def half_written(copies):
    """Killed just after PROGRESS.md, the first file, was replaced."""
    for point in itertools.count(1):
        folder = copies()
        assert run_with_fault(folder, CLOCK_OUT, point, kill) == KILLED
        if "Sorting" in folder.read("PROGRESS.md"):
            return folder, point
    raise AssertionError


def test_a_kill_at_any_point_of_the_recovery_is_recovered_too(copies):
    _, first = half_written(copies)
    for point in itertools.count(1):
        folder = copies()
        before = snapshot(folder.path, local=False)
        run_with_fault(folder, CLOCK_OUT, first, kill)
        code = run_with_fault(folder, ["next"], point, kill)
        assert outcome(folder, before) == "all", point
        if code == UNHARMED:
            break


def test_an_edit_after_a_crash_survives_the_recovery(copies):
    folder, _ = half_written(copies)
    (work,) = records(folder, "work")
    folder.append(work, "\nA line by hand.\n")
    assert folder.json("status")["work"]["task"] == "Paging"
    assert "Sorting" not in folder.read("PROGRESS.md")
    assert folder.read(work).endswith("A line by hand.\n")


def test_a_kill_at_any_point_of_an_undo_leaves_all_or_nothing(copies):
    for point in itertools.count(1):
        folder = copies()
        before = snapshot(folder.path, local=False)
        folder.journal(*CLOCK_OUT)
        code = run_with_fault(folder, ["undo"], point, kill)
        found = outcome(folder, before)
        # What was undone is not offered for undoing again, which would redo it.
        assert folder.run("undo").code == (found == "nothing")
        assert snapshot(folder.path, local=False) == before
        if code == UNHARMED:
            break
    assert found == "nothing"
