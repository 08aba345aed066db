"""Only a file that really is one of the journal's sources is left out of the code."""

import pytest

from tests.project import add_check, clock_out
from tests.repository import Repository

STEPS = "# Plan\n\n- [ ] Buy milk\n- [ ] Buy bread\n"


def evidence(repo):
    return repo.json("status")["checks"][0]["evidence"]


def change_after_a_pass(repo, file, text):
    repo.write(file, text)
    add_check(repo, "true")
    repo.journal("check")
    repo.write(file, text.replace("milk", "tea"))


def is_taken_by_commit(repo, file):
    clock_out(repo, "--no-check", "--commit")
    return file in repo.git("show", "--name-only", "--format=", "HEAD").split()


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("src/data/todo.txt", "buy milk\n"),
        ("src/data/todo.md", STEPS),
        ("app/content/roadmap.md", STEPS),
        ("shop/status.md", "The milk is in stock.\n"),
        ("todo.txt", "buy milk\n"),
        ("docs/plan.md", "# The family plan\n\nIt includes milk.\n"),
        ("docs/progress.txt", "milk=42\n"),
        ("prd.json", '{"product": "milk"}\n'),
    ],
)
def test_a_file_that_only_has_a_plans_name_is_code(repo, file, text):
    change_after_a_pass(repo, file, text)
    assert evidence(repo) == "stale"
    assert not is_taken_by_commit(repo, file)
    repo.write(file, text)
    assert evidence(repo) == "verified"
    (repo.path / file).unlink()
    assert evidence(repo) == "stale"
    assert not is_taken_by_commit(repo, file)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("TODO.md", STEPS),
        ("HANDOFF.md", "# Handoff\n\nThe milk is off.\n"),
        ("specs/001-shop/tasks.md", STEPS),
        ("packages/api/TODO.md", STEPS),
        ("src/shop/TODO.md", STEPS),
        ("src/till/PROGRESS.md", STEPS),
        ("docs/adr/0001-milk.md", "# Sell milk\n\n## Status\nAccepted\n"),
        ("prd.json", '{"userStories": [{"id": "A", "title": "milk", "passes": false}]}'),
    ],
)
def test_a_true_source_is_not_code_wherever_the_user_stands(repo, file, text):
    repo.write("src/shop/package.json", "{}")
    repo.write("web/PROGRESS.md", STEPS)
    change_after_a_pass(repo, file, text)
    assert evidence(repo) == evidence(Repository(repo.path / "web")) == "verified"
    assert is_taken_by_commit(repo, file)


def test_a_plan_that_the_user_has_told_the_journal_to_ignore_is_code(repo):
    repo.write("TODO.md", STEPS)
    repo.journal("sources", "ignore", "TODO.md")
    change_after_a_pass(repo, "TODO.md", STEPS)
    assert evidence(repo) == "stale"


def test_data_that_is_turned_into_a_list_makes_the_result_stale(repo):
    change_after_a_pass(repo, "todo.txt", "buy bread\n")
    assert evidence(repo) == "verified"
    repo.write("todo.txt", STEPS)
    assert evidence(repo) == "stale"


def test_a_new_decision_record_is_committed_and_leaves_the_result_verified(repo):
    (repo.path / "DECISIONS.md").unlink()
    repo.write("docs/adr/0001-milk.md", "# 1. Sell milk\n\n## Status\n\nAccepted\n")
    add_check(repo, "true")
    repo.journal("check")
    (record,) = repo.json("decide", "Sell tea", "--why", "it keeps")["files"]
    assert record.startswith("docs/adr/0002") and is_taken_by_commit(repo, record)
    assert evidence(repo) == "verified"
