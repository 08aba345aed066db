"""Each kind of drift, and the ordinary things that must raise none."""

import pytest

from journal.errors import JournalError
from journal.sessions.caller import THE_PERSON
from journal.status.drift.fixes import plan_fix
from journal.status.drift.statements import Statement, mentions
from journal.status.model import Finding, Fix
from tests.project import UNITTEST, add_check, clock_out, findings, kinds, records, replace, texts

LINES = "".join(f"LINE_{number} = {number}\n" for number in range(30))


def only_finding(repo, kind):
    outcome = repo.run("drift")
    (finding,) = findings(repo)
    assert (outcome.code, finding["kind"]) == (1, kind)
    return finding


def test_a_deleted_file_is_found_at_its_line_and_can_be_dismissed(repo):
    repo.journal("add", "next", "Fix the missing header in app.py")
    (repo.path / "app.py").unlink()
    finding = only_finding(repo, "missing-file")
    assert (finding["file"], finding["line"]) == ("PROGRESS.md", 23)
    commit = repo.commit("Drop it")
    assert f"deleted in {commit}" in only_finding(repo, "missing-file")["message"]
    assert "cannot fix" in repo.run("drift", "--fix", finding["id"]).err
    repo.journal("drift", "--dismiss", finding["id"])
    repo.write("PROGRESS.md", "\n" + repo.read("PROGRESS.md"))
    assert repo.journal("drift") == "No drift.\n"


@pytest.mark.parametrize(
    "text",
    [
        "Fix the missing header in a.py",
        "Remove the debug print from `a.py`",
        "Add tests to a.py",
        "Add a docstring to the top of a.py:12",
        "Split the parser in a.py",
        "Fix a.py, then remove the flag",
        "a.py is missing a header",
        "a.py: drop the retry",
        "Review a.py before the merge",
        "Style the dropdown, see a.py",
        "Write up why a.py is slow",
        "Delete b.py and speed up a.py",
        "a.py에서 디버그 출력 삭제",
        "a.py에 테스트 추가",
        "删除 a.py 中的调试输出",
        "Eliminar el aviso de a.py",
    ],
)
def test_a_step_that_works_on_a_file_needs_it(text):
    assert "a.py" in mentions(Statement("PROGRESS.md", 1, "next", text)).paths


@pytest.mark.parametrize(
    "text",
    [
        "Create a.py",
        "Add `a.py` with the new routes",
        "Write a new module a.py",
        "Restore b.py and a.py",
        "Remove the old a.py",
        "Get rid of a.py",
        "Deleted b.py, c.py and a.py",
        "Rename a.py to b.py",
        "Move the parser from a.py to b.py",
        "Split b.py into c.py and a.py",
        "Replace b.py with a.py",
        "Extract the parser into a.py",
        "a.py → b.py",
        "a.py was removed",
        "a.py is missing",
        "a.py (deleted)",
        "a.py no longer exists",
        "Remove the last references to a.py",
        "a.py 삭제",
        "a.py를 새로 작성",
        "a.py を削除する",
        "删除 a.py",
        "Criar o arquivo a.py",
        "a.py entfernen",
    ],
)
def test_a_step_that_creates_or_removes_a_file_does_not_need_it(text):
    assert "a.py" not in mentions(Statement("PROGRESS.md", 1, "next", text)).paths


def test_a_file_s_own_name_is_not_a_verb():
    said = mentions(Statement("PROGRESS.md", 1, "next", "Test merge.py and new/delete.py"))
    assert said.paths == ["merge.py", "new/delete.py"]


def test_a_renamed_file_is_followed_and_the_fix_writes_its_name(repo):
    repo.journal("add", "next", "Speed up `app.py:1`, not myapp.py")
    repo.git("mv", "app.py", "main.py")
    assert "renamed to main.py" in only_finding(repo, "missing-file")["message"]
    repo.commit("Rename")
    repo.git("mv", "main.py", "core.py")
    repo.commit("Rename again")
    repo.journal("drift", "--fix", "missing-file")
    assert texts(repo, "next")[-1] == "Speed up `core.py:1`, not myapp.py"


def test_a_task_s_deleted_file_can_be_taken_off_its_list(repo):
    repo.journal("work", "start", "Task")
    repo.journal("work", "set", "--file", "app.py", "--file", "later.py")
    (repo.path / "app.py").unlink()
    finding = only_finding(repo, "missing-file")
    assert repo.read(finding["file"]).splitlines()[finding["line"] - 1].startswith("files:")
    repo.journal("drift", "--fix", "missing-file")
    assert repo.json("status")["work"]["files"] == ["later.py"]


def test_words_that_only_look_like_files_or_commits_raise_nothing(repo):
    repo.append(
        "PROGRESS.md",
        "4. Upgrade Node.js and/or read https://example.com/a/b.html#deadbeef1\n"
        "5. Serve /api/v1/users.json and GET /health on 20260412, colour #a1b2c3d\n"
        "6. Put the routes in src/routes.py, and make all tests pass\n"
        "7. See request id 4bf92f3577b3 and version 1.2.3\n",
    )
    assert findings(repo) == []


def test_old_log_entries_are_history(repo):
    repo.write(
        "PROGRESS.md",
        "## 2026-04-18\n- Tidied\n\n**Next:** Ship\n\n"
        "## 2026-04-11\n- Wrote app.py in commit 1a2b3c4\n\n**Next:** Fix app.py\n",
    )
    (repo.path / "app.py").unlink()
    assert findings(repo) == []


@pytest.mark.parametrize("options", [[], ["--commit"], ["--commit-all"]])
def test_a_session_that_deletes_a_file_leaves_no_drift(repo, options):
    repo.journal("in", "Task")
    repo.journal("work", "set", "--file", "app.py")
    repo.journal("add", "done", "Emptied app.py")
    (repo.path / "app.py").unlink()
    clock_out(repo, *options, summary="No more crash in app.py since 1a2b3c4")
    assert findings(repo) == []
    repo.commit("The rest", "--allow-empty")
    assert findings(repo) == []


def test_a_commit_that_is_gone_is_found_and_the_fix_names_the_latest(repo):
    named = texts(repo, "state")[0].split()[2]
    replace(repo, "PROGRESS.md", named, "1a2b3c4")
    assert only_finding(repo, "missing-commit")["line"] == 4
    repo.journal("drift", "--fix", "missing-commit")
    assert named in texts(repo, "state")[0]


def test_work_that_was_reset_away_is_found(repo):
    repo.write("app.py", "VALUE = 2\n")
    repo.commit("Work")
    clock_out(repo)
    repo.git("reset", "-q", "--keep", "HEAD~")
    assert "no longer on any branch" in only_finding(repo, "missing-commit")["message"]


def test_commits_since_the_clock_out_say_who_made_them(repo):
    clock_out(repo, "--commit")
    repo.write("other.py", "")
    commit = repo.commit("Add other", "--author=Demo User <demo@example.com>")
    repo.journal("in")
    message = only_finding(repo, "commits-since")["message"]
    assert message == f"1 commit since the last clock-out, by Demo User: {commit} Add other"
    assert clock_out(repo)["session"]["commits"] == []
    assert findings(repo) == []


def _commit_by_hand(repo):
    repo.commit("By hand")


def _amend(repo):
    repo.commit("Reworded", "--amend")


def _squash(repo):
    repo.git("reset", "-q", "--soft", "HEAD~2")
    repo.commit("Squashed")


def _commit_one_file(repo):
    repo.git("commit", "-qm", "A part", "a.py")


def _commit_one_hunk(repo):
    whole = repo.read("a.py")
    repo.write("a.py", whole.removesuffix("last\n"))
    repo.git("commit", "-qm", "A hunk", "a.py")
    repo.write("a.py", whole)


def _amend_and_leave_the_rest(repo):
    repo.git("commit", "-q", "--amend", "-m", "Reworded", "a.py")


def _squash_merge(repo):
    repo.commit("The rest")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--squash", "topic")
    repo.commit("Topic")
    repo.git("branch", "-qD", "topic")


def _rebase(repo):
    repo.commit("The rest")
    repo.git("-c", "user.name=Other", "rebase", "-qf", "main")


@pytest.mark.parametrize(
    "afterwards",
    [
        _commit_by_hand,
        _amend,
        _squash,
        _commit_one_file,
        _commit_one_hunk,
        _amend_and_leave_the_rest,
        _squash_merge,
        _rebase,
    ],
)
def test_committing_what_the_clock_out_saw_is_no_drift(repo, afterwards):
    repo.git("checkout", "-qb", "topic")
    for name in ("a.py", "b.py"):
        repo.write(name, LINES)
        repo.commit(f"Add {name}")
    repo.write("a.py", f"first\n{LINES}last\n")
    repo.write("c.py", "new\n")
    clock_out(repo)
    afterwards(repo)
    assert findings(repo) == []


def test_an_amend_that_adds_unseen_work_is_news(repo):
    repo.write("app.py", "VALUE = 2\n")
    repo.commit("Work")
    clock_out(repo)
    repo.write("app.py", "VALUE = 3\n")
    repo.commit("Work", "--amend")
    only_finding(repo, "commits-since")


def test_a_rebase_onto_new_work_reports_only_that_work(repo):
    repo.write("a.py", LINES)
    repo.commit("Base")
    repo.append("a.py", "theirs\n")
    theirs = repo.commit("Theirs")
    repo.git("checkout", "-qb", "topic", "HEAD~")
    repo.write("a.py", f"ours\n{LINES}")
    clock_out(repo, "--commit-all")
    repo.git("rebase", "-q", "main")
    assert only_finding(repo, "commits-since")["message"].endswith(f"User: {theirs} Theirs")


def test_commits_inside_an_open_session_are_no_drift(repo):
    repo.write("app.py", "VALUE = 2\n")
    clock_out(repo, "--commit-all")
    repo.journal("in")
    repo.write("app.py", "VALUE = 3\n")
    repo.commit("More")
    assert findings(repo) == []
    repo.git("reset", "-q", "--soft", "HEAD~3")
    repo.commit("All in one")
    assert findings(repo) == []


def test_a_shallow_clone_misses_no_commit(repo, tmp_path):
    clock_out(repo, "--commit")
    assert findings(repo.clone(tmp_path / "clone", "--depth=1")) == []


def test_a_false_count_is_found_only_by_a_run_on_this_code(repo):
    add_check(repo)
    assert findings(repo) == []
    repo.journal("check")
    finding = only_finding(repo, "test-claim")
    assert (finding["line"], finding["evidence"]) == (5, "contradicted")
    assert "57/58" in finding["message"] and "had 58/58" in finding["message"]
    repo.write("app.py", "VALUE = 2\n")
    assert findings(repo) == []
    repo.journal("check")
    repo.journal("drift", "--fix", "test-claim")
    assert texts(repo, "state")[1] == "Test status: 58/58 passing"


def test_work_on_another_branch_is_found_and_can_be_taken_up(repo):
    repo.git("checkout", "-qb", "topic")
    repo.journal("work", "start", "Paging")
    repo.git("checkout", "-q", "main")
    assert only_finding(repo, "other-branch")["file"] == records(repo, "work")[0]
    assert repo.json("status")["work"] is None
    repo.journal("drift", "--fix", "other-branch")
    assert repo.json("status")["work"]["branch"] == "main"


def test_a_new_or_renamed_branch_keeps_the_task(repo):
    repo.journal("in", "Paging")
    clock_out(repo)
    for switch in (["checkout", "-qb", "topic"], ["branch", "-m", "paging"]):
        repo.git(*switch)
        status = repo.json("status")
        assert (status["work"]["task"], status["drift"]) == ("Paging", [])


def test_an_edit_outside_the_scope_is_pointed_out_and_not_blocked(repo):
    repo.journal("in", "Paging")
    repo.journal("work", "set", "--scope", "api/*")
    repo.write("api/paging.py", "")
    assert findings(repo) == []
    repo.write("app.py", "VALUE = 2\n")
    finding = only_finding(repo, "out-of-scope")
    assert repo.read(finding["file"]).splitlines()[finding["line"] - 1].startswith("scope:")
    assert "Outside the step's scope: app.py" in clock_out(repo)["remarks"]
    assert findings(repo) == []


def test_conflict_markers_are_found_in_files_and_in_records(repo):
    repo.journal("work", "start", "Paging")
    (work,) = records(repo, "work")
    length = len(repo.read(work).splitlines())
    repo.append(work, "## Next action\n<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> topic\n")
    repo.use_sample("progress/conflicted.md", "PROGRESS.md")
    places = [(each["kind"], each["file"], each["line"]) for each in findings(repo)]
    assert places == [("merge-conflict", "PROGRESS.md", 4), ("merge-conflict", work, length + 2)]
    assert "<<<<<<<" not in repo.journal("brief")


def test_five_sessions_report_what_was_planted_and_nothing_else(empty_repo):
    repo = empty_repo
    right, wrong = "def total(prices):\n    return sum(prices)\n", "def total(_):\n    return 0\n"
    repo.write("cart.py", right)
    repo.write("tax.py", "RATE = 0.2\n")
    repo.write(
        "test_cart.py",
        "import unittest\nfrom cart import total\n\nclass Cart(unittest.TestCase):\n"
        "    def test_empty(self):\n        self.assertEqual(total([]), 0)\n"
        "    def test_total(self):\n        self.assertEqual(total([1, 2]), 3)\n",
    )
    add_check(repo, UNITTEST)

    repo.journal("in")
    repo.append("cart.py", "# Prices are in cents.\n")
    clock_out(repo, "--next", "Round half up in tax.py", "--commit-all", summary="All tests pass")

    assert "doubt" not in repo.journal("in") and findings(repo) == []
    repo.write("cart.py", wrong)
    clock_out(repo, "--no-check", "--commit-all", summary="Faster totals. All tests pass")

    brief = repo.journal("in", "--check")
    assert 'All tests pass"; a run of tests on that code had 1/2' in brief
    assert set(kinds(repo)) == {"test-claim"}
    repo.write("cart.py", right)
    clock_out(repo, "--commit-all", summary="Totals add up again")
    assert findings(repo) == []

    (repo.path / "tax.py").unlink()
    repo.write("cart.py", "\n" + wrong)
    repo.commit("Simplify", "--author=Demo User <demo@example.com>")
    brief = repo.journal("in", "--check")
    assert "names tax.py, which was deleted" in brief and "by Demo User" in brief
    assert "Last time: it passed after changing cart.py" in brief and "failed 2 times" in brief
    repo.write("cart.py", right)
    clock_out(repo, "--done", "Round half up", "--commit-all", summary="Totals, once more")

    repo.git("checkout", "-qb", "coupons")
    assert "doubt" not in repo.journal("in", "Coupons") and findings(repo) == []
    repo.write("coupons.py", "")
    clock_out(repo, "--commit-all", summary="Coupons begun")

    repo.git("checkout", "-q", "main")
    assert '"Coupons begun", is on branch coupons' in repo.journal("in")
    assert kinds(repo) == ["other-branch"]


def test_a_fix_of_a_kind_that_has_none_is_refused(repo):
    for kind in ("broken-link", "no-such-kind"):
        with pytest.raises(JournalError, match="cannot fix"):
            plan_fix(repo.workspace, THE_PERSON, Finding("", "", fix=Fix("mend it"), kind=kind))


@pytest.mark.parametrize(
    "lines",
    [
        "- All tests pass, and the demo is ready\n",
        "- Status: all 58 tests passing\n",
        "- Tests: 58/58 passing\n- Tests: all passing\n",
        "All tests pass.\n",
        "| What | State |\n|---|---|\n| Tests | all passing |\n",
    ],
)
def test_the_fix_for_a_false_claim_always_works(repo, lines):
    repo.write("PROGRESS.md", f"## Current State\n\n{lines}\n## Next Steps\n- Fly\n")
    repo.write("app.py", "BUG = 1\n")
    add_check(repo)
    repo.run("check")
    assert "test-claim" in kinds(repo)
    for _ in findings(repo):
        for finding in findings(repo)[:1]:
            repo.journal("drift", "--fix", finding["id"])
    assert kinds(repo) == []
    assert "demo is ready" in repo.read("PROGRESS.md") or "demo" not in lines
