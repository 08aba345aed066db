"""What the journal learns from git is the same, however git stores its refs."""

import json
import subprocess

import pytest

from journal.observing import keyed_part
from journal.repo.git import reflog
from journal.repo.git.branches import current_name
from journal.repo.git.changes import shallow_ends
from journal.repo.git.history import files_changed
from journal.status.files import read_files
from tests.agents.replay import Claude
from tests.driving import open_app
from tests.project import clock_out

SAM = "--author=Sam <sam@example.com>"
DIVERGE = (
    "git checkout -qb side; echo side > app.py; git commit -qam side;"
    " git checkout -q main; echo main > app.py; git commit -qam main; "
)


def shell(repo, script):
    subprocess.run(["sh", "-c", script], cwd=repo.path, capture_output=True)


def commit_as_sam(repo, subject):
    return repo.commit(subject, "--allow-empty", SAM)


def test_the_repository_has_the_format_that_was_asked_for(repo, ref_format):
    assert (repo.path / ".git/reftable").is_dir() == (ref_format == "reftable")


@pytest.mark.parametrize(
    ("script", "operation"),
    [
        (DIVERGE + "git cherry-pick side", "a cherry-pick"),
        (DIVERGE + "git merge side", "a merge"),
        (DIVERGE + "git revert --no-edit side", "a revert"),
    ],
)
def test_no_commit_is_made_between_a_resolved_conflict_and_its_commit(repo, script, operation):
    shell(repo, f"{script}; echo both > app.py; git add app.py")
    head = repo.git("rev-parse", "HEAD")
    error = clock_out(repo, "--commit")["commit_error"]
    assert error == f"Nothing was committed, since {operation} is under way."
    assert repo.git("rev-parse", "HEAD") == head


@pytest.mark.parametrize(
    ("script", "branch"),
    [
        ("", "main"),
        ("git checkout -qb fix/one", "fix/one"),
        ("git checkout -q --orphan new", "new"),
        ("git checkout -q --detach", ""),
        (DIVERGE + "git rebase side", "main"),
        (DIVERGE + "git rebase --apply side", "main"),
    ],
)
def test_the_current_branch(repo, script, branch):
    shell(repo, script)
    assert repo.workspace.git.branch == branch


def test_a_session_has_the_commits_made_here_and_not_those_merged_in(repo):
    repo.git("checkout", "-qb", "earlier")
    repo.write("other.py", "1\n")
    commit_as_sam(repo, "Before the clock-in")
    repo.git("checkout", "-q", "main")
    repo.journal("in", "Pair with Sam")
    repo.git("merge", "-q", "earlier")
    repo.write("app.py", "VALUE = 2\n")
    paired = commit_as_sam(repo, "Paired")
    clock_out(repo)
    assert repo.json("log")["sessions"][0]["commits"] == [paired]


def test_a_mark_is_found_behind_more_entries_than_are_read_at_first(repo, monkeypatch):
    monkeypatch.setattr(reflog, "_RECENT", 2)
    mark = reflog.mark(repo.workspace.git)
    made = {commit_as_sam(repo, f"Step {number}") for number in range(3)}
    assert {each[:7] for each in reflog.committed_since(repo.workspace.git, mark)} == made


def test_a_session_keeps_its_commits_when_its_mark_is_lost(repo):
    """As after `git reflog expire`, and for a session that an earlier release opened."""
    repo.journal("in", "Pair with Sam")
    file = ".journal/local/open/person.json"
    repo.write(file, json.dumps(json.loads(repo.read(file)) | {"reflog_mark": 340}))
    repo.write("app.py", "VALUE = 2\n")
    paired = commit_as_sam(repo, "Paired")
    clock_out(repo)
    assert repo.json("log")["sessions"][0]["commits"] == [paired]


def test_a_branch_is_followed_through_renames_and_to_its_start(repo):
    shell(repo, "git checkout -qb base; git checkout -qb one; git branch -m two; git tag three")
    repo.git("branch", "-m", "three")
    git = repo.workspace.git
    assert [current_name(git, name) for name in ("one", "two", "gone")] == ["three"] * 2 + ["gone"]
    assert reflog.started_from(git, "three") == "base"


def test_without_reflogs_nothing_is_known_and_nothing_fails(empty_repo):
    empty_repo.git("config", "core.logAllRefUpdates", "false")
    commit_as_sam(empty_repo, "First")
    git = empty_repo.workspace.git
    with keyed_part() as reading:
        assert (reflog.mark(git), reflog.committed_since(git, 0)) == (0, set())
    assert reading.can_repeat


def test_a_shallow_clone_is_known_by_its_ends(repo, tmp_path):
    git = repo.clone(tmp_path / "clone", "--depth=1").workspace.git
    assert (git.is_shallow, shallow_ends(git)) == (True, [git.head])
    assert (repo.workspace.git.is_shallow, shallow_ends(repo.workspace.git)) == (False, [])


def test_a_hook_notices_that_the_branch_has_changed(repo):
    agent = Claude(repo)
    agent.starts()
    agent.edits("app.py")
    stamps = json.loads(next(repo.path.glob(".journal/local/open/*.cache")).read_text())["stamps"]
    repo.git("checkout", "-qb", "other")
    agent.edits("app.py")
    after = json.loads(next(repo.path.glob(".journal/local/open/*.cache")).read_text())["stamps"]
    assert after != stamps


def test_the_first_frame_asks_git_at_most_for_the_branch(repo, ref_format, monkeypatch):
    repo.journal("in", "Pair with Sam")
    asked, run = [], subprocess.run
    monkeypatch.setattr(
        subprocess, "run", lambda words, **k: asked.append(words) or run(words, **k)
    )
    assert read_files(repo.workspace.fresh(asks_git=False)).open_sessions
    expected = [["symbolic-ref", "-q", "HEAD"]] if ref_format == "reftable" else []
    assert [words[-3:] for words in asked] == expected


async def test_the_app_sees_a_move_that_changes_only_a_ref(repo):
    repo.git("branch", "elsewhere")
    async with open_app(repo) as app:
        await app.until(lambda: app.app.watcher and app.app.watcher.covers_code, "watches")
        repo.git("symbolic-ref", "HEAD", "refs/heads/elsewhere")
        await app.sees("elsewhere")


def test_a_commit_whose_files_are_not_in_the_clone_has_no_list_of_changes(repo):
    repo.write("lost.bin", "data\n")
    commit, blob = repo.commit("Add data"), repo.git("rev-parse", "HEAD:lost.bin")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert files_changed(repo.workspace.git, [commit]) == {}
