"""Which lines a run or the tree can contradict, and what the brief then says."""

import shutil

import pytest

from tests.project import add_check, clock_out, findings, kinds, replace

STATE_LINE = "- Test status: 57/58 passing (test_export_empty_month fails)"


def claims(repo):
    return [each["message"] for each in findings(repo) if each["kind"] == "test-claim"]


@pytest.mark.parametrize(
    ("line", "is_contradicted"),
    [
        ("E2E tests: 5/5 passing", False),
        ("E2E: 5/5 passing", False),
        ("E2E tests 5/5 passing", False),
        ("Tests (manual, on staging): 5/5 passing", False),
        ("Tests: 5/5 passing (manual, on staging)", False),
        ("Tests: 5/5 passing", True),
        ("Status: 5/5 tests passing", True),
        ("5/5 tests pass", True),
    ],
)
def test_only_a_line_on_the_tests_in_general_is_contradicted(repo, line, is_contradicted):
    replace(repo, "PROGRESS.md", STATE_LINE, f"- {line}")
    add_check(repo)
    repo.journal("check")
    assert bool(claims(repo)) is is_contradicted


def test_a_line_on_one_suite_is_contradicted_by_the_check_that_it_names(repo):
    replace(repo, "PROGRESS.md", STATE_LINE, "- E2E tests: 5/5 passing")
    add_check(repo, name="e2e")
    repo.journal("check")
    assert "the last run of e2e had 58/58" in claims(repo)[0]


@pytest.mark.parametrize("in_a_clone", [False, True])
def test_a_new_done_item_or_a_note_is_contradicted_by_a_failing_run(repo, tmp_path, in_a_clone):
    add_check(repo)
    repo.journal("add", "done", "All 12 tests pass")
    clock_out(repo, "--no-check", "--commit")
    repo = repo.clone(tmp_path / "clone") if in_a_clone else repo
    repo.write("app.py", "BUG = 1\n")
    repo.journal("check", "--trust", code=1)
    assert claims(repo) == []
    repo.journal("add", "done", "All tests pass")
    repo.journal("note", "add", "All tests pass")
    assert sorted(each["file"][:9] for each in findings(repo)) == [".journal/", "PROGRESS."]
    assert len(claims(repo)) == 2


def test_a_fresh_clone_calls_a_rebased_state_stale_and_its_result_claimed(repo, tmp_path):
    add_check(repo)
    repo.journal("setup", "git")
    repo.commit("Merge by item")
    for branch in ("one", "two"):
        repo.git("checkout", "-qb", branch, "main")
        repo.write(f"{branch}.py", "")
        clock_out(repo, "--commit-all")
    assert "stale" not in repo.clone(tmp_path / "before").journal("brief")
    repo.git("rebase", "-q", "one")
    clone = repo.clone(tmp_path / "clone")
    for each in (repo, clone):
        assert "State (stale" in each.journal("brief")
    (check,) = clone.json("status")["checks"]
    assert (check["result"], check["evidence"], check["total"]) == ("passed", "claimed", 58)
    clone.journal("check", "--trust")
    assert "State:" in clone.journal("brief")


@pytest.mark.parametrize("name", ["src/db.py", "db.py"])
def test_an_old_decision_on_the_task_s_file_comes_first(repo, name):
    newer = (f"\n## 2026-03-01: Pool size {n}\n- Reason: slow pool\n" for n in range(80))
    repo.append("DECISIONS.md", f"- Constraint: only `{name}` opens it\n" + "".join(newer))
    repo.journal("in", "Slow pool")
    assert "src/db.py does not exist" in repo.journal("work", "set", "--file", "src/db.py")
    assert "Decided:\n- Render PDFs" in repo.journal("brief")


def test_the_brief_gives_a_failure_s_place_once(repo):
    repo.write("src/a.c", "")
    add_check(repo, "cat said; exit 1")
    repo.write("said", "src/a.c:3:1: error: expected ';'\n")
    repo.journal("check", code=1)
    assert repo.journal("brief").count("src/a.c:3") == 1


def test_a_constraint_s_renamed_file_is_found_and_fixed(repo):
    repo.journal("decide", "One entry", "--constraint", "Only app.py reads the settings")
    repo.git("mv", "app.py", "main.py")
    (finding,) = findings(repo)
    assert "Only app.py" in repo.read(finding["file"]).splitlines()[finding["line"] - 1]
    repo.journal("drift", "--fix", "missing-file")
    assert "Only main.py" in repo.read("DECISIONS.md")
    repo.journal("decide", "No entry", "--supersedes", "One entry")
    repo.commit("Rename")
    repo.git("rm", "-q", "main.py")
    assert findings(repo) == []


@pytest.mark.parametrize("name", ["src/old/", "src/old", "old/"])
def test_a_deleted_folder_is_found(repo, name):
    repo.write("src/old/a.py", "A = 1\n")
    repo.journal("add", "next", f"Speed up `{name}` on `feature/fast`")
    repo.journal("add", "next", f"Remove `{name}`")
    repo.commit("Add it")
    shutil.rmtree(repo.path / "src/old")
    assert kinds(repo) == ["missing-file"]
    repo.write("src/new/a.py", "A = 1\n")
    repo.commit("Move it")
    assert "renamed to src/new in" in findings(repo)[0]["message"]


@pytest.mark.parametrize(
    ("items", "is_found"),
    [
        ([("blocker", "Crash at src/x.py:12")], True),
        ([("next", "Fix the rounding in `src/x.py`")], True),
        ([("blocker", "Crash at src/x.py:12"), ("next", "Create src/x.py")], False),
        ([("blocker", "We have no src/x.py yet")], False),
        ([("blocker", "Crash at requests/models.py:12")], False),
        ([("blocker", "Wrong port in src/local.json")], False),
        ([("next", "Put the routes in src/x.py")], False),
    ],
)
def test_a_file_that_never_existed_is_found_only_if_plainly_needed(repo, items, is_found):
    repo.write("src/a.py", "")
    repo.write(".gitignore", "local.json\n")
    for item in items:
        repo.journal("add", *item)
    assert kinds(repo) == ["missing-file"] * is_found


@pytest.mark.parametrize(
    ("consequence", "is_decided_first", "is_drift"),
    [
        ("Whole `shed/` (tools) and `shed/tools/` (spades) removed from repo", True, False),
        ("The build no longer waits for `shed/tools/`", False, False),
        ("Spades must be kept in `shed/tools/`", True, True),
    ],
)
def test_a_decision_that_knows_of_a_deletion_is_no_drift(
    repo, consequence, is_decided_first, is_drift
):
    entry = f"\n## D-9: The shed\n- Reason: rot\n- Consequences: {consequence}\n"
    repo.write("shed/tools/spade.py", "SIZE = 1\n")
    if is_decided_first:
        repo.append("DECISIONS.md", entry)
    repo.commit("Build a shed")
    shutil.rmtree(repo.path / "shed")
    if not is_decided_first:
        repo.append("DECISIONS.md", entry)
    assert ("missing-file" in kinds(repo)) is is_drift
    repo.commit("Pull it down")
    assert ("missing-file" in kinds(repo)) is is_drift


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("[2026-01-02 20:43] Covered the cursor in `api/old.py`", []),
        ("The cursor is guarded in `api/old.py`", ["missing-file"]),
        ("The cursor was fixed in PR #121, commit 9848fab", []),
        ("The cursor was fixed in commit 9848fab", ["missing-commit"]),
    ],
)
def test_a_stamped_line_and_a_pull_requests_commit_are_history(repo, line, expected):
    repo.write("api/old.py", "OLD = 1\n")
    replace(repo, "PROGRESS.md", STATE_LINE, f"- {line}")
    repo.commit("Guard the cursor")
    (repo.path / "api/old.py").unlink()
    assert kinds(repo) == expected
