"""The stand-up, and the list of projects."""

import shutil
from datetime import datetime

import pytest

from journal.text.moments import pretended_time
from tests.project import add_check, clock_out
from tests.repository import Repository


def test_the_standup_tells_this_users_work_once_in_plain_sentences(empty_repo):
    repo = empty_repo
    repo.commit_on(
        30, "Long ago", {"app.py": "0", "PROGRESS.md": "## Next\n- **Fly** home\n- Land\n"}
    )
    repo.write("theirs.py", "1")
    repo.commit("Theirs", "--author=Demo User <demo@example.com>")
    repo.commit_on(0, "Fuel the plane", {"app.py": "1"})
    repo.journal("in")
    repo.write("app.py", "2")
    clock_out(repo, "--done", "Land", "--blocker", "Fog", "--commit-all", summary="Landed safely")
    done, rest = repo.journal("standup", "--since", "7d").split("\n", 1)
    assert done.startswith("Done since 20")
    assert rest == "- Fuel the plane\n- Landed safely\n- Land\nNext:\n- Fly home\nBlocked:\n- Fog\n"


@pytest.mark.parametrize(
    ("options", "since"),
    [
        ([], "2026-04-17"),
        (["--since", "Monday"], "2026-04-13"),
        (["--since", "thu"], "2026-04-16"),
        (["--since", "2w"], "2026-04-06"),
    ],
)
def test_on_a_monday_it_goes_back_to_friday(repo, options, since):
    token = pretended_time.set(datetime(2026, 4, 20, 9).astimezone())
    try:
        assert repo.json("standup", *options)["since"] == since
    finally:
        pretended_time.reset(token)


def test_a_project_is_known_from_its_first_clock_in_until_it_is_gone(repo, tmp_path):
    add_check(repo)
    other = repo.clone(tmp_path / "other")
    assert repo.json("projects")["projects"] == []
    repo.journal("in", "--check")
    other.journal("in")
    assert [each["name"] for each in repo.json("projects")["projects"]] == ["other", "project"]
    assert [each["project"] for each in repo.json("standup", "--all")["projects"]] == [
        "project",
        "other",
    ]
    shutil.rmtree(other.path)
    assert repo.journal("projects").startswith("project  main  tests: 58 passed\n  Next: Return an")


def test_a_folder_of_repositories_lists_them(repo, tmp_path):
    assert Repository(tmp_path).json("projects")["projects"][0]["path"] == str(repo.path)
