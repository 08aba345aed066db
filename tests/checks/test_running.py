"""Approval, results that are tied to the code, and remembered failures."""

import json
import os
import subprocess
import sys

import pytest

from tests.project import add_check, clock_out, records, snapshot
from tests.repository import COMMAND, Repository


def evidence(repo):
    return repo.json("status")["checks"][0]["evidence"]


def failures(repo):
    return repo.json("failures")["failures"]


def test_a_command_runs_only_once_it_is_approved_for_this_clone(repo, tmp_path):
    add_check(repo, "touch ran")
    clone = repo.clone(tmp_path / "clone")
    assert "touch ran" in clone.journal("check", code=1)
    clone.journal("in", "--check")
    assert clock_out(clone)["checks"][0]["result"] == "not run"
    assert not (clone.path / "ran").exists()
    clone.journal("check", "--trust")
    assert (clone.path / "ran").exists()
    clone.write(".journal/config.toml", '[checks]\ntests = "touch ran other"\n')
    clone.journal("check", code=1)
    assert not (clone.path / "other").exists()


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
@pytest.mark.parametrize(("answer", "code"), [(b"y\n", 0), (b"\n", 1)])
def test_on_a_terminal_the_user_is_asked(empty_repo, answer, code):
    empty_repo.write(".journal/config.toml", '[checks]\ntests = "true"\n')
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    done = subprocess.run([COMMAND, "check"], cwd=empty_repo.path, stdin=terminal, stdout=terminal)
    shown = os.read(keyboard, 4096)
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == code and b"would run: true" in shown


def test_a_wrong_session_id_is_refused_before_the_check_runs(repo):
    add_check(repo, "touch ran")
    repo.journal("check", "--session", "nobody", code=1)
    assert not (repo.path / "ran").exists()


def test_worktrees_share_an_approval_but_not_a_result(checked, tmp_path):
    checked.git("worktree", "add", "-q", str(tmp_path / "other"))
    check = Repository(tmp_path / "other").json("status")["checks"][0]
    assert (check["approved"], check["result"]) == (True, "not run")


def test_a_result_follows_the_content_of_the_code(checked):
    checked.write("app.py", "VALUE = 2\n")
    assert evidence(checked) == "stale"
    checked.write("app.py", "VALUE = 1\n")
    assert evidence(checked) == "verified"
    checked.git("mv", "app.py", "main.py")
    assert evidence(checked) == "stale"
    checked.git("mv", "main.py", "app.py")
    (checked.path / "app.py").chmod(0o755)
    assert evidence(checked) == "stale"
    (checked.path / "app.py").chmod(0o644)
    checked.write("new/notes.txt", "")
    assert evidence(checked) == "stale"
    checked.write(".git/info/exclude", "new/\n")
    assert evidence(checked) == "verified"


def test_staging_committing_and_editing_the_journal_keep_a_result(checked):
    checked.write("app.py", "VALUE = 2\n")
    checked.write('a "b"\n한글.py', "x")
    checked.write("gone.py", "")
    checked.git("add", "gone.py")
    (checked.path / "gone.py").unlink()
    (checked.path / "link").symlink_to("app.py")
    checked.journal("check")
    checked.journal("in", "Task")
    checked.append("PROGRESS.md", "4. More\n")
    checked.git("add", "-A")
    assert evidence(checked) == "verified"
    checked.commit("Same content")
    assert evidence(checked) == "verified"
    checked.git("rm", "-q", "--cached", "app.py")
    assert evidence(checked) == "verified"


@pytest.mark.parametrize("mark", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_was_told_to_overlook_makes_a_result_stale(checked, mark):
    checked.git("update-index", mark, "app.py")
    assert evidence(checked) == "verified"
    checked.write("app.py", "VALUE = 2\n")
    assert evidence(checked) == "stale"
    assert clock_out(checked, "--commit-all")["session"]["commits"] == []


def test_line_ends_that_git_converts_keep_a_result(checked):
    checked.git("config", "core.autocrlf", "true")
    checked.write("new.py", "a\r\nb\r\n")
    checked.journal("check")
    checked.commit("Converted")
    checked.write("app.py", "VALUE = 1\r\n")
    assert evidence(checked) == "verified"


def test_a_check_that_changes_the_code_does_not_verify_it(repo):
    add_check(repo, "echo '# formatted' >> app.py")
    check = repo.json("check")["checks"][0]
    assert (check["evidence"], check["remark"]) == ("stale", "app.py changed while it ran")


def test_a_junit_report_gives_the_counts_and_is_not_code(repo):
    repo.write("given.xml", '<testsuite><testcase name="a"/><testcase name="b"/></testsuite>')
    config = '[checks.tests]\ncommand = "cp given.xml out.xml"\njunit = "./out.xml"\n'
    repo.write(".journal/config.toml", config)
    check = repo.json("check", "--trust")["checks"][0]
    assert (check["passed"], check["total"], check["evidence"]) == (2, 2, "verified")


def test_a_check_that_runs_too_long_fails_with_no_count(repo):
    repo.write(".journal/config.toml", '[checks.slow]\ncommand = "exec sleep 30"\ntimeout = 0.05\n')
    check = repo.json("check", "--trust")["checks"][0]
    assert (check["result"], check["total"]) == ("failed", None)
    assert "timed out" in check["remark"]


def test_an_edited_result_is_only_a_claim(checked):
    checked.write("app.py", "BUG\n")
    checked.journal("check", code=1)
    (file,) = (checked.path / ".journal/local/checks").glob("*.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"result": "passed"}))
    assert evidence(checked) == "claimed"


def test_a_result_that_came_with_a_clone_is_only_a_claim(checked, tmp_path):
    clock_out(checked)
    checked.git("add", "-f", ".journal/local")
    checked.commit("Everything")
    clone = checked.clone(tmp_path / "clone")
    assert evidence(clone) == "claimed"
    assert "verified" not in clone.journal("brief") + clone.journal("status", "--json")
    clone.journal("doctor", code=1)


def test_run_passes_streams_and_exit_code_through(repo):
    script = "cat; echo oops >&2; exit 7"
    assert repo.spawn("run", "--", "sh", "-c", script, stdin="in\n") == (7, "in\n", "oops\n")
    (failure,) = failures(repo)
    assert (failure["exit_code"], failure["status"]) == (7, "open") and "oops" in failure["error"]
    assert repo.run("run", "--", "no-such-program").code == 127


def test_a_failure_is_one_record_that_recalls_what_was_tried_and_what_fixed_it(repo):
    def attempt(source):
        repo.write("app.py", source)
        return repo.run("run", "--", sys.executable, "-S", "app.py").err

    attempt("raise KeyError('cursor')\n")
    assert "Tried without success: changing app.py" in attempt("\n\nraise KeyError('cursor')\n")
    (failure,) = failures(repo)
    assert [failure[key] for key in ("count", "file", "line")] == [2, "app.py", 3]
    attempt("pass\n")
    assert failures(repo)[0]["status"] == "resolved"
    assert "Last time: it passed after changing app.py" in attempt("raise KeyError('cursor')\n")
    attempt("raise ValueError('other')\n")
    assert [(each["count"], each["status"]) for each in failures(repo)] == [
        (1, "open"),
        (3, "open"),
    ]


def test_only_an_observed_pass_resolves_a_failure(checked):
    checked.write("app.py", "BUG\n")
    checked.journal("check", code=1)
    checked.journal("run", "--", "true")
    clock_out(checked, "--no-check", "--done", "Fixed test_value", summary="All tests pass")
    (failure,) = failures(checked)
    assert failure["status"] == "open"
    checked.journal("failures", "--dismiss", failure["id"])
    assert "dismissed: by Test User, without a pass" in checked.journal("failures")


def test_a_clock_out_publishes_open_failures_and_clones_add_up(checked, tmp_path):
    checked.write("app.py", "BUG\n")
    checked.journal("check", code=1)
    assert records(checked, "failures") == []
    clock_out(checked, "--commit-all")
    clone = checked.clone(tmp_path / "clone")
    assert "seen 2 times before" in clone.journal("check", "--trust", code=1)
    assert failures(clone)[0]["count"] == 3


def test_no_secret_or_control_character_is_stored(repo):
    token = "ghp_" + "a1B2" * 9
    repo.write(".git/fail.sh", f"printf 'error: \\0 postgres://u:hunter2@db {token}\\n'; exit 1")
    repo.journal("in")
    repo.run("run", "--", "env", "API_KEY=s3cr3tvalue", "sh", ".git/fail.sh")
    clock_out(repo)
    stored = b"".join(snapshot(repo.path, local=False).values()) + b"".join(
        data for name, data in snapshot(repo.path / ".journal/local").items() if "undo" not in name
    )
    for secret in ("hunter2", token, "s3cr3tvalue", "\0"):
        assert secret.encode() not in stored
    assert b"postgres://u:" in stored and repo.json("failures")["warnings"] == []
