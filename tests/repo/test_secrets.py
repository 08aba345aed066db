"""What is committed shares little, and typed secrets get a warning."""

import pytest

from journal.repo.sharing import error_type, shared_command, shared_paths
from tests.project import clock_out, snapshot

TOKEN = "ghp_" + "a1B2" * 9


@pytest.mark.parametrize(
    ("command", "shared"),
    [
        ("mysql -u root -phunter2 shop", "mysql …"),
        ("redis-cli -a hunter2 ping", "redis-cli …"),
        ("docker login -p hunter2 registry.example.com", "docker login …"),
        ("docker hunter2", "docker …"),
        ("PW=hunter2 ./deploy.sh prod", "./deploy.sh …"),
        ("PW=$(pass hunter2; hunter2) make", "…"),
        ("./private/hunter2.sh", "…"),
        ("bin/hunter2", "…"),
        ("…/python3 app.py", "python3 app.py"),
        ("sh private/hunter2.sh", "sh …"),
        ("echo hunter2 | sudo -S make install", "echo …"),
        ("python app.py createuser hunter2", "python app.py …"),
        ("python hunter2.py", "python …"),
        ("cd hunter2 && .venv/bin/pytest app.py -k hunter2", "pytest app.py …"),
        ("export PW=hunter2; python3 -m pytest", "python3 -m pytest …"),
        ("make hunter2", "make …"),
        ("make >& hunter2", "make …"),
        ("cd x # one; hunter2", "cd …"),
        ("case x in a|hunter2) ;; esac", "case …"),
        ("npm run test:hunter2", "npm run …"),
        ("npm run build", "npm run build"),
    ],
)
def test_a_command_is_shared_as_its_program(repo, command, shared):
    repo.write(".gitignore", "private/\nbin/\n.venv/\n")
    for script in ("deploy.sh", "private/hunter2.sh", "bin/hunter2"):
        repo.write(script, "exit 1\n")
    assert shared_command(repo.workspace, command) == shared


@pytest.mark.parametrize(
    ("error", "shared"),
    [
        ("subprocess.CalledProcessError: Command '['x', 'hunter2']' failed", "CalledProcessError"),
        ("assert 'hunter2' == 'x'", "AssertionError"),
        ("Uncaught TypeError: hunter2 is not a function", "TypeError"),
        ("Error [ERR_X]: hunter2", "Error"),
        ("src/a.ts(3,7): error TS2322: Type 'hunter2' is wrong", "TS2322"),
        ("error[E0308]: mismatched types", "E0308"),
        ("panic: hunter2", "panic"),
        ("timed out after 600 s", "timed out"),
        ("access denied for Hunter2Error", ""),
    ],
)
def test_an_error_is_shared_as_its_type(error, shared):
    assert error_type(error) == shared
    assert error_type(shared) == shared


def test_the_full_line_stays_local(repo):
    repo.journal("in")
    for _ in range(2):
        repo.run("run", "--", "sh", "-c", "echo Error: refused >&2; exit 3", "hunter2")
    assert "hunter2" in repo.json("failures")["failures"][0]["command"]
    clock_out(repo)
    shared = snapshot(repo.path, local=False)
    assert any("failures" in file for file in shared)
    assert [file for file, data in shared.items() if b"hunter2" in data] == []
    repo.run("run", "--", "sh", "-c", "echo Error: refused >&2; exit 3", "hunter2")
    assert [each["count"] for each in repo.json("failures")["failures"]] == [3]


@pytest.mark.parametrize(
    "command", [("add", "next"), ("note", "add"), ("decide",), ("in",), ("out", "--summary")]
)
def test_typed_text_that_looks_like_a_secret_gets_a_warning(repo, command):
    outcome = repo.run(*command, f"Log in with {TOKEN}")
    assert outcome.code == 0
    assert "looks like a secret" in outcome.err
    assert TOKEN not in outcome.err


def test_a_secret_is_no_commits_subject(repo):
    repo.append("app.py", "more\n")
    clock_out(repo, "--commit-all", summary=f"Rotated {TOKEN}")
    assert TOKEN not in repo.git("log", "--format=%B")


def test_ticking_a_line_that_holds_one_warns_no_more(repo):
    repo.journal("add", "next", f"Revoke {TOKEN}")
    assert repo.run("done", "Revoke").err == ""


def test_a_path_that_git_cannot_judge_is_left_out_and_hides_no_other(repo):
    repo.write(".gitignore", "*.key\n")
    repo.write("real/a.py", "1\n")
    (repo.path / "link").symlink_to("real")
    paths = ["app.py", "a.key", "link/a.py", "real/a.py", ":odd name", "../out", "/etc/hosts"]
    assert shared_paths(repo.workspace, paths) == ("app.py", "real/a.py", ":odd name")
