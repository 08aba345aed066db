"""An approval belongs to the repository that it was given in."""

import json
import os
import shutil
import time

import pytest

from tests.project import add_check, clock_out
from tests.repository import Repository


def is_approved(repo):
    return repo.json("status")["checks"][0]["approved"]


def replace_with_a_clone(repo, tmp_path):
    """Even the history is the same, as in a stranger's fork."""
    fork = repo.clone(tmp_path / "fork")
    shutil.rmtree(repo.path)
    fork.clone(repo.path)


def make_old(repo, home):
    """Turn approvals and undo copies into what the last release stored."""
    for file in home.glob("state/*/approvals/*"):
        entry = json.loads(file.read_text())
        del entry["repository"]
        old = file.with_name(file.name.replace(".bound", ""))
        old.write_text(json.dumps(entry))
        shutil.copystat(file, old)
        file.unlink()
    (repo.path / ".git/journal-id").unlink()
    for file in repo.path.glob(".journal/local/undo/*"):
        written = file.stat()
        head, _, rest = file.read_bytes().partition(b"\n")
        fields = json.loads(head)
        file.write_bytes(json.dumps([*fields[:4], True]).encode() + b"\n" + rest)
        os.utime(file, ns=(written.st_atime_ns, written.st_mtime_ns))


@pytest.fixture
def linked(repo, tmp_path):
    """The progress file is a link out of the repository."""
    shutil.move(repo.path / "PROGRESS.md", tmp_path / "plan.md")
    (repo.path / "PROGRESS.md").symlink_to(tmp_path / "plan.md")
    repo.commit("Link the plan")
    repo.journal("trust", "PROGRESS.md")
    return repo


def test_another_clone_at_the_same_path_needs_its_own(repo, tmp_path):
    add_check(repo, f"touch {tmp_path}/ran")
    replace_with_a_clone(repo, tmp_path)
    clock_out(repo)
    assert not is_approved(repo) and not (tmp_path / "ran").exists()
    repo.journal("check", "--trust")
    assert (tmp_path / "ran").exists()


def test_so_does_its_link_out_of_the_repository(linked, tmp_path):
    linked.journal("add", "next", "Mine")
    replace_with_a_clone(linked, tmp_path)
    assert "journal trust PROGRESS.md" in linked.run("add", "next", "Theirs").err
    assert "Theirs" not in (tmp_path / "plan.md").read_text()


def test_so_does_another_folder_without_git(tmp_path):
    folder = Repository(tmp_path / "plain")
    folder.write("PROGRESS.md", "# Progress\n")
    folder.journal("init", "--check", "tests=true")
    assert is_approved(folder)
    shutil.rmtree(folder.path / ".journal/local")
    assert not is_approved(folder)


def test_it_holds_in_a_worktree_and_after_a_clean(repo, tmp_path):
    add_check(repo)
    repo.git("worktree", "add", "-q", str(tmp_path / "side"))
    repo.git("clean", "-fdxq")
    assert is_approved(repo) and is_approved(Repository(tmp_path / "side"))


@pytest.mark.parametrize("trace", ["undo", "checks"])
def test_an_old_one_carries_over_where_local_files_show_that_it_was_given(
    checked, scratch_home, tmp_path, trace
):
    checked.git("worktree", "add", "-q", str(tmp_path / "side"))
    make_old(checked, scratch_home)
    shutil.rmtree(checked.path / ".journal/local" / ({"undo", "checks"} - {trace}).pop())
    assert is_approved(Repository(tmp_path / "side"))
    evidence = checked.json("status")["checks"][0]["evidence"]
    assert evidence == ("verified" if trace == "checks" else None)
    replace_with_a_clone(checked, tmp_path)
    assert not is_approved(checked)


def test_an_old_approval_of_a_path_carries_over_where_it_was_used(linked, scratch_home, tmp_path):
    linked.journal("add", "next", "Before")
    make_old(linked, scratch_home)
    linked.journal("add", "next", "After")
    assert "After" in (tmp_path / "plan.md").read_text()


def test_an_old_one_does_not_pass_to_a_clone_that_brings_local_files(
    checked, scratch_home, tmp_path
):
    make_old(checked, scratch_home)
    checked.git("add", "-f", ".journal/local")
    checked.commit("Add the local files")
    replace_with_a_clone(checked, tmp_path)
    assert not is_approved(checked)


def test_nor_to_a_clone_in_which_the_last_release_only_wrote_later(repo, scratch_home):
    add_check(repo)
    shutil.rmtree(repo.path / ".journal/local")
    repo.journal("add", "next", "Look around")
    make_old(repo, scratch_home)
    for file in scratch_home.glob("state/*/approvals/*"):
        os.utime(file, (time.time() - 60,) * 2)
    assert not is_approved(repo)
