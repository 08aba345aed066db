"""An agent's run of a check is the check's status, also where only its store knows of it."""

import os
import time
from uuid import uuid4

import pytest

from journal.clock.checklist import checks_that_ran
from journal.status.store import read_status
from journal.stores.failures import output_of_check
from tests.agents.replay import Claude
from tests.project import add_check, clock_out, kinds, snapshot
from tests.stores.conversing import converse
from tests.stores.examples import WRITERS

COMMAND = "sh tests.sh"
FAILURE = "FAILED tests/test_a.py::test_quince - assert 1 == 2\n1 failed, 7 passed in 0.31s"
FAILS, PASSES = [(COMMAND, 1, FAILURE)], [(COMMAND, 0, "quince\n8 passed in 0.2s")]
SCRIPT = (
    "if grep -q BUG app.py; then echo 'FAILED t.py::test_value - wrong value';"
    " echo '1 failed, 2 passed in 1s'; exit 1; fi; echo '3 passed in 1s'"
)


@pytest.fixture
def project(repo):
    repo.write("tests.sh", SCRIPT)
    add_check(repo, COMMAND)
    return repo


def state(repo):
    (check,) = repo.json("status")["checks"]
    return check["result"], check["evidence"], check["passed"], check["total"]


def output(repo):
    return output_of_check(repo.workspace, read_status(repo.workspace).checks[0])


@pytest.mark.parametrize("agent", WRITERS)
def test_the_newest_run_is_the_status_with_its_own_output(project, agent):
    converse(project, agent, ago=900, commands=FAILS)
    assert state(project) == ("failed", "observed", 7, 8) and FAILURE in output(project)
    assert "tests failed 7/8" in project.journal("brief")
    converse(project, agent, ago=600, commands=PASSES)
    assert state(project) == ("passed", "observed", 8, 8) and "8 passed" in output(project)
    assert "test_quince" not in project.journal("brief")
    project.journal("check")
    assert state(project) == ("passed", "verified", 3, 3) and "3 passed" in output(project)


def test_a_pass_clears_the_journals_own_failure_until_it_fails_again(project):
    project.write("app.py", "BUG = 1\n")
    clock_out(project, summary="All tests pass")
    assert "wrong value" in project.journal("brief")
    converse(project, "claude", ago=0, commands=PASSES)
    assert state(project)[:2] == ("passed", "observed")
    assert "wrong value" not in project.journal("brief")
    assert [each["status"] for each in project.json("failures")["failures"]] == ["resolved"]
    again = "FAILED t.py::test_value - wrong value\n1 failed, 2 passed in 1s"
    converse(project, "codex", ago=-100, commands=[(COMMAND, 1, again)])
    assert [each["status"] for each in project.json("failures")["failures"]] == ["open"]


def test_a_pass_takes_back_the_warning_that_the_last_run_failed(project):
    project.write("PROGRESS.md", "## Current state\n- Tests: all passing\n\n## Next\n- Go\n")
    project.write("app.py", "BUG = 1\n")
    project.run("check")
    assert "test-claim" in kinds(project)
    converse(project, "claude", ago=0, commands=PASSES)
    assert "test-claim" not in [each["kind"] for each in project.json("status")["drift"]]


def test_a_verified_pass_stands_until_a_later_run_fails(project):
    project.journal("check")
    converse(project, "claude", ago=0, commands=PASSES)
    assert state(project) == ("passed", "verified", 3, 3)
    converse(project, "claude", ago=-100, commands=FAILS)
    assert state(project) == ("failed", "observed", 7, 8)


def test_it_goes_stale_with_the_code_but_not_with_the_journal(project):
    converse(project, "claude", commands=PASSES)
    project.journal("add", "next", "Sort")
    assert state(project)[1] == "observed"
    project.write("app.py", "VALUE = 2\n")
    assert state(project)[1] == "stale" and "code changed since" in project.journal("brief")
    os.utime(project.path / "app.py", (0, time.time() - 7200))
    assert state(project)[1] == "observed"


def test_it_goes_stale_with_an_edit_that_is_committed_already(project, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setenv("GIT_COMMITTER_DATE", f"@{int(time.time()) - 86400} +0000")
        project.commit("Yesterday", "--allow-empty")
    converse(project, "claude", commands=PASSES)
    assert state(project)[1] == "observed"
    project.write("app.py", "VALUE = 2\n")
    project.commit("Change the value")
    assert state(project)[1] == "stale"


def test_another_command_folder_or_worktree_does_not_count(project, tmp_path):
    project.git("worktree", "add", "-q", str(tmp_path / "side"))
    converse(project, "claude", commands=[("pytest -k one", 1, FAILURE)])
    converse(project, "claude", ago=900, commands=FAILS, folder=project.path / "docs")
    converse(project, "claude", ago=600, commands=FAILS, folder=tmp_path / "side")
    assert state(project)[0] == "not run"


def test_a_run_that_a_hook_reported_keeps_the_hooks_result(project):
    id = str(uuid4())
    agent = Claude(project, id)
    agent.starts(), agent.runs(COMMAND, 1, FAILURE)
    converse(project, "claude", id=id, ago=60, commands=FAILS)
    assert "outside" in project.json("status")["checks"][0]["remark"]


def test_it_reaches_no_record_export_or_stand_up(project):
    converse(project, "claude", ago=0, commands=FAILS)
    assert checks_that_ran(read_status(project.workspace).checks, "") == []
    project.journal("handoff", "new", "topic")
    assert clock_out(project, "--no-check")["session"]["checks"] == []
    shared = project.journal("export", "markdown") + project.journal("standup")
    shared += b"".join(snapshot(project.path).values()).decode()
    assert "quince" not in shared and "7/8" not in shared
