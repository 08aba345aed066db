"""`verified` covers all that the check could have read."""

import json

import pytest

from journal.checks.suggestions import suggest_checks
from tests.agents.replay import PYTEST_FAILURE, Claude
from tests.project import UNITTEST, add_check, clock_out
from tests.repository import Repository

FAILING_TEST = """\
import unittest
class T(unittest.TestCase):
    def test_a(self): self.assertEqual(1, 2)
    def test_b(self): pass
"""


def evidence(repo):
    return repo.json("status")["checks"][0]["evidence"]


@pytest.mark.parametrize(
    "command",
    [
        "cp app.py .git/kept; echo 2 > app.py; cp .git/kept app.py",
        "cp -p app.py .git/kept; echo 2 > app.py; cp -p .git/kept app.py",
        "mv app.py .git/kept; mv .git/kept app.py",
        "echo 1 > conftest.py; sleep 0.2; rm conftest.py",
    ],
)
def test_a_change_that_is_taken_back_before_the_end_voids_the_run(repo, command):
    add_check(repo, command)
    assert "changed while it ran" in repo.run("check").out
    assert evidence(repo) == "stale"


def test_a_change_that_is_taken_back_after_the_end_voids_it_too(repo):
    add_check(repo, "echo 2 >> app.py")
    repo.run("check")
    repo.git("checkout", "app.py")
    assert evidence(repo) == "stale"


def test_what_a_check_writes_to_ignored_places_voids_nothing(repo):
    repo.write(".gitignore", "build/\n*.log\n")
    add_check(
        repo, "mkdir build __pycache__; echo 1 > build/a; echo 1 > a.log; rm a.log; cat app.py"
    )
    repo.journal("check")
    assert evidence(repo) == "verified"


def test_a_sparse_checkout_that_grows_is_other_code(repo):
    repo.write("a/x.py", "1\n")
    repo.write("b/x.py", "1\n")
    add_check(repo, "true")
    repo.git("sparse-checkout", "set", "a", ".journal")
    repo.journal("check")
    assert evidence(repo) == "verified"
    repo.git("sparse-checkout", "add", "b")
    assert evidence(repo) == "stale"


@pytest.mark.parametrize("change", ["an edit", "a new file", "deinit"])
def test_a_submodule_counts_whatever_git_is_set_to_ignore(repo, tmp_path, change):
    library = Repository.create(tmp_path / "library")
    library.write("lib.py", "1\n")
    library.commit("Start")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.path), "lib")
    repo.git("config", "-f", ".gitmodules", "submodule.lib.ignore", "all")
    repo.git("config", "diff.ignoreSubmodules", "all")
    add_check(repo, "true")
    repo.journal("check")
    assert evidence(repo) == "verified"
    if change == "deinit":
        repo.git("submodule", "deinit", "lib")
    else:
        repo.write("lib/lib.py" if change == "an edit" else "lib/new.py", "2\n")
    assert evidence(repo) == "stale"


@pytest.fixture
def failing_test(repo):
    repo.write("test_app.py", FAILING_TEST)
    repo.write(".gitignore", "*.log\n")
    repo.write("test.sh", f"{UNITTEST} 2>&1 | tee test.log\n")
    return repo


@pytest.mark.parametrize("ending", ["2>&1 | tee test.log", "|| true", "; echo done"])
def test_a_run_with_a_failing_test_is_a_failure_whatever_its_exit_code(failing_test, ending):
    repo = failing_test
    add_check(repo, f"{UNITTEST} {ending}")
    outcome = repo.run("check", "--json")
    (check,) = json.loads(outcome.out)["checks"]
    assert (outcome.code, check["result"], check["evidence"]) == (1, "failed", "verified")
    assert (check["passed"], check["total"], check["failing"]) == (1, 2, ["test_app.T.test_a"])
    assert "its output shows failures" in outcome.err
    assert "tests failed 1/2" in repo.journal("brief")
    assert [each["status"] for each in repo.json("failures")["failures"]] == ["open"]
    assert clock_out(repo)["session"]["checks"][0]["result"] == "failed"
    repo.write("test_app.py", FAILING_TEST.replace("1, 2", "1, 1"))
    repo.journal("check")
    assert [each["status"] for each in repo.json("failures")["failures"]] == ["resolved"]


def test_a_failing_test_in_a_junit_report_is_a_failure(repo):
    report = '<testsuite><testcase name="a"><failure message="no"/></testcase></testsuite>'
    repo.write("make.sh", f"echo '{report}' > report.xml\n")
    repo.write(
        ".journal/config.toml", '[checks.tests]\ncommand = "sh make.sh"\njunit = "report.xml"'
    )
    repo.journal("check", "--trust", code=1)
    assert repo.json("status")["checks"][0]["result"] == "failed"


def test_journal_run_passes_the_exit_code_on_and_remembers_the_failing_test(failing_test):
    assert failing_test.spawn("run", "--", "sh", "test.sh").code == 0
    assert failing_test.spawn("run", "--", "cat", "test.log").code == 0
    (failure,) = failing_test.json("failures")["failures"]
    assert (failure["command"], failure["status"]) == ("sh test.sh", "open")


@pytest.mark.parametrize(
    ("check", "typed"),
    [("true | cat", "true | cat"), ("true | cat", "true | tail"), ("true", "true")],
)
def test_an_agents_run_with_a_failing_test_replaces_the_pass(repo, check, typed):
    repo.write("ci.sh", "exit 0\n")
    add_check(repo, check.replace("true", "sh ci.sh"))
    repo.journal("check")
    agent = Claude(repo)
    agent.starts()
    agent.runs(typed.replace("true", "sh ci.sh"), 0, PYTEST_FAILURE)
    assert repo.json("status")["checks"][0]["result"] == "failed"


def test_a_log_that_an_agent_only_reads_is_no_failure(repo):
    agent = Claude(repo)
    agent.starts()
    agent.runs("gh run view --log", 0, PYTEST_FAILURE)
    assert repo.json("failures")["failures"] == []


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        ({"Makefile": "lint:\n\truff check --fix .\ntest:\n\tpytest\n"}, ["make test"]),
        ({"Makefile": "lint: fmt\n\truff check\nfmt:\n\tblack .\n"}, []),
        ({"Makefile": "lint:\n\tblack --check .\n"}, ["make lint"]),
        ({"package.json": json.dumps({"scripts": {"lint": "prettier -w ."}})}, []),
        (
            {"package.json": json.dumps({"scripts": {"test": "jest", "pretest": "eslint --fix"}})},
            [],
        ),
        ({"pyproject.toml": "[tool.ruff]\nfix = true\n"}, ["ruff check . --no-fix"]),
    ],
)
def test_no_check_is_suggested_that_rewrites_the_code(files, commands):
    assert [check.command for check in suggest_checks(files)] == commands


def test_a_check_that_ran_no_tests_says_so_and_a_replaced_one_is_named(repo):
    repo.journal("init", "--check", "tests=true")
    assert "tests was: true" in repo.journal("init", "--check", "tests=echo Ran 0 tests in 0.0s")
    assert "it ran no tests" in repo.journal("check")
