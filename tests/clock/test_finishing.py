"""Finishing steps and tasks, and what comes next."""

import json

from tests.agents.replay import Claude
from tests.project import add_check, clock_out, texts
from tests.repository import Repository

STEP = "Document the export endpoint"


def test_the_issue_of_a_check_that_still_fails_stays_open(repo):
    add_check(repo)
    repo.write("app.py", "BUG = 1\n")
    clock_out(repo)
    told = clock_out(repo, "--done", "Check `tests` fails")
    assert "still fails" in told["remarks"][0] and told["session"]["done"] == []
    assert "Fixed" not in repo.read("PROGRESS.md") and "fails" in texts(repo, "blockers")[0]


def test_a_task_ends_with_the_one_step_that_it_names(repo):
    repo.journal("in", "Document the export")
    clock_out(repo, "--done", "export endpoint", "--done", "export endpoint")
    assert repo.json("status")["work"] is None
    assert texts(repo, "done")[2:] == [STEP]


def test_a_task_that_names_several_steps_is_said_to_be_active(repo):
    repo.journal("in", "Export")
    assert "still the current step" in clock_out(repo, "--done", STEP)["remarks"][0]
    assert repo.json("status")["work"]["task"] == "Export"


def test_a_task_named_by_a_part_of_its_step_ends_at_the_clock_out(repo):
    repo.journal("in", "Document the export")
    repo.journal("done", STEP)
    assert "Finished: Document the export" in clock_out(repo)["remarks"]


def test_adding_an_open_step_to_another_list_moves_it(repo):
    for role in ("doing", "done"):
        repo.journal("add", role, STEP.lower())
        assert STEP in texts(repo, role) and repo.read("PROGRESS.md").count("export endpoint") == 1


def test_a_first_clock_out_lists_the_commits_since_the_one_in_the_state(repo):
    repo.write("app.py", "VALUE = 2\n")
    mine = repo.commit("Mine")
    repo.write("other.py", "")
    repo.commit("Theirs", "--author=Demo User <demo@example.com>")
    session = clock_out(repo)["session"]
    assert (session["commits"], session["files"]) == ([mine], ["app.py"])


def test_next_and_the_brief_give_the_same_step(empty_repo):
    repo = empty_repo
    assert repo.run("next") == (1, "", "No plan or progress file yet.\n")
    repo.write("body.md", "## Next steps\n1. Read the log\n")
    for words, step in (
        (["handoff", "new", "slow", "--body", "body.md"], "Read the log"),
        (["add", "next", "Ship"], "Ship"),
        (["work", "start", "Guard it"], "Guard it"),
    ):
        repo.journal(*words)
        told = repo.json("next")
        assert told["text"] == step and f"): {step}\n" in repo.journal("brief")
        assert step in "".join(repo.read(told["file"]).splitlines()[(told["line"] or 1) - 1 :])


def test_committing_all_skips_a_repository_without_a_commit(repo):
    Repository.create(repo.path / "nested").write("a.py", "")
    repo.write("app.py", "VALUE = 2\n")
    told = clock_out(repo, "--commit-all")
    assert "Skipped nested" in told["remarks"][0]
    assert repo.git("status", "--porcelain") == "?? nested/"


def test_a_silent_refusal_gives_git_s_exit_code(repo):
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
    (repo.path / ".git/hooks/pre-commit").chmod(0o755)
    assert "exited with 1" in clock_out(repo, "--commit")["commit_error"]


def test_undoing_the_git_set_up_says_what_it_leaves(repo):
    repo.journal("setup", "git")
    assert "journal setup git --remove" in repo.journal("undo")


def test_flags_before_the_command(repo):
    assert json.loads(repo.journal("--json")) == repo.json("status")
    assert repo.spawn("--bad", "hook", "claude") == (0, "", "")


def test_explain_gives_decisions_their_file(repo):
    assert repo.json("explain", "DECISIONS.md")["decisions"][0]["file"].endswith("DECISIONS.md")


def test_a_typed_step_is_written_once_if_it_is_left_unfinished(repo):
    before = texts(repo, "doing")
    repo.journal("in", "Rotate the keys")
    assert texts(repo, "doing") == before
    clock_out(repo), clock_out(repo)
    assert texts(repo, "doing") == ["Rotate the keys", *before]
    assert repo.journal("next") == "Rotate the keys\n"
    clock_out(repo, "--done", "Rotate the keys")
    assert texts(repo, "doing") == before and repo.json("status")["work"] is None
    assert repo.read("PROGRESS.md").count("Rotate the keys") == 1


def test_a_typed_step_is_not_under_way_once_it_is_finished_or_ticked_by_hand(repo):
    before = texts(repo, "doing")
    repo.journal("in", "Rotate the keys")
    clock_out(repo, "--done", "rotate the keys")
    repo.journal("in", "Sign the build")
    repo.write("PROGRESS.md", repo.read("PROGRESS.md") + "\n## Done\n- [x] Sign the build\n")
    clock_out(repo)
    assert texts(repo, "doing") == before


def test_a_typed_step_is_not_written_while_its_owner_is_on_it_or_if_it_is_private(repo):
    repo.journal("in", "Rotate the keys")
    agent = Claude(repo)
    agent.starts(), agent.types("out", "--summary", "Helped")
    assert "Rotate" not in repo.read("PROGRESS.md")
    repo.write(".gitignore", "TODO.md\n")
    repo.write("TODO.md", "- [ ] Ask Dana about the quince merger\n")
    repo.journal("in", "the quince merger")
    clock_out(repo)
    assert "quince" not in repo.read("PROGRESS.md")
