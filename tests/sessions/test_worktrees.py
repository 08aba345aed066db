import shutil

from journal.sessions.open import other_open_folders
from tests.repository import Repository


def add_worktree(repo, name):
    repo.git("worktree", "add", "-q", "-b", name, str(repo.path.parent / name))
    return Repository(repo.path.parent / name)


def elsewhere(repo):
    sessions = repo.json("status")["worktree_sessions"]
    return [(each["worktree"], each["branch"], each["task"]) for each in sessions]


def test_each_worktree_shows_who_is_clocked_in_at_the_others(repo):
    search, billing = add_worktree(repo, "search"), add_worktree(repo, "billing")
    repo.journal("in", "Review")
    search.journal("in", "Rank results")

    assert elsewhere(repo) == [("search", "search", "Rank results")]
    assert elsewhere(billing) == [
        ("project", "main", "Review"),
        ("search", "search", "Rank results"),
    ]
    assert billing.json("status")["open_sessions"] == []
    assert "is clocked in at worktree search (search), 0:00  Rank results" in repo.journal("status")

    search.journal("out", "--summary", "Ranked")
    assert elsewhere(repo) == []


def test_a_deleted_or_damaged_worktree_is_passed_over(repo):
    gone, damaged = add_worktree(repo, "gone"), add_worktree(repo, "damaged")
    gone.journal("in", "Lost")
    shutil.rmtree(gone.path)
    damaged.write(".journal/local/open/person.json", "{")

    assert elsewhere(repo) == []
    assert repo.json("status")["warnings"] == []
    assert other_open_folders(repo.workspace) == [str(damaged.path / ".journal/local/open")]


def test_the_worktrees_of_a_bare_repository_see_each_other(repo, tmp_path):
    bare = repo.clone(tmp_path / "bare.git", "--bare")
    one, two = add_worktree(bare, "one"), add_worktree(bare, "two")
    one.journal("in", "First")

    assert elsewhere(two) == [("one", "one", "First")]
    assert len(other_open_folders(two.workspace)) == 1
