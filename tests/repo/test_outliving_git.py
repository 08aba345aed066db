"""No move of git's loses a record, or makes a wrong result verified."""

import hashlib
import random
import subprocess

import pytest

from tests.project import GIT_MOVES, add_check, clock_out, findings, kinds, records, snapshot, texts


def sessions(repo):
    listed = repo.json("log")["sessions"]
    return {each["summary"]: each["where"] for each in listed if each["evidence"] != "inferred"}


def found(repo, words):
    return {hit["kind"] for hit in repo.json("search", words)["results"]}


def leave_a_thread(repo, *options):
    repo.journal("in", "Mend the zeppelin")
    repo.journal("note", "add", "The zeppelin leaks")
    clock_out(repo, "--next", "Inflate it", *options, summary="Patched the zeppelin")


def test_a_journal_that_was_committed_on_a_hotfix_branch_is_still_seen(empty_repo):
    repo = empty_repo
    repo.write("app.py", "1\n")
    repo.commit("Start")
    repo.journal("init", "--check", "tests=true")
    leave_a_thread(repo)
    repo.git("checkout", "-qb", "hotfix")
    repo.commit("Hotfix")
    repo.git("checkout", "-q", "main")
    brief = repo.journal("in")
    for words in ("Inflate it", "Mend the zeppelin", "Patched the zeppelin", "The zeppelin leaks"):
        assert f"(on branch hotfix): {words}" in brief
    assert "tests passed" in brief
    assert sessions(repo)["Patched the zeppelin"] == "on branch hotfix"
    assert "lost-record" not in kinds(repo)


def test_a_stashed_record_is_said_to_be_in_the_stash(repo):
    leave_a_thread(repo)
    repo.git("stash", "-u")
    assert sessions(repo) == {"Patched the zeppelin": "in the stash"}
    assert "lost-record" not in kinds(repo)


@pytest.mark.parametrize(
    "move",
    [
        "git clean -fdxq",
        "git add -A; git commit -qm c; git reset -q --hard HEAD~",
        "git stash -uq; git stash drop -q",
        "git switch -c b; git add -A; git commit -m c; git switch main; git branch -D b",
        "git checkout -q --detach; git add -A; git commit -qm c; git checkout -q main",
    ],
)
def test_what_git_dropped_is_shown_and_can_be_brought_back(repo, move):
    leave_a_thread(repo)
    before = snapshot(repo.path / ".journal", local=False)
    subprocess.run(["sh", "-ec", move], cwd=repo.path, check=True, capture_output=True)
    assert sessions(repo) == {"Patched the zeppelin": "dropped by git"}
    assert found(repo, "zeppelin") >= {"session", "task", "note"}
    repo.journal("drift", "--fix", "lost-record")
    assert snapshot(repo.path / ".journal", local=False) == before
    assert "lost-record" not in kinds(repo)


def test_a_private_journal_survives_git_clean(repo):
    repo.journal("init", "--private")
    leave_a_thread(repo)
    repo.git("clean", "-fdxq")
    repo.journal("drift", "--fix", "lost-record")
    assert repo.journal("next") == "Mend the zeppelin\n"
    assert texts(repo, "next")[0] == "Inflate it"
    assert repo.git("status", "--porcelain") == ""


def test_what_someone_deleted_in_a_commit_stays_deleted(repo):
    leave_a_thread(repo, "--commit")
    repo.git("rm", "-q", *records(repo, "notes"))
    assert "note" not in found(repo, "zeppelin")
    repo.commit("Drop the note")
    assert "note" not in found(repo, "zeppelin")
    assert findings(repo) == []


def test_a_sparse_checkout_hides_neither_records_nor_checks(repo):
    repo.write("src/a.py", "1\n")
    add_check(repo)
    leave_a_thread(repo, "--commit")
    repo.git("sparse-checkout", "set", "src")
    assert not records(repo, "sessions")
    assert "Patched the zeppelin" in repo.journal("brief")
    repo.journal("init", "--check", "lint=true")
    assert [check["name"] for check in repo.json("status")["checks"]] == ["tests", "lint"]


def test_a_record_dated_in_the_future_hides_no_later_one(repo):
    clock_out(repo, summary="Fast clock")
    (file,) = records(repo, "sessions")
    year = file.rpartition("/")[2][:4]
    repo.write(file.replace(f"/{year}", "/2999"), repo.read(file).replace(f'"{year}', '"2999'))
    (repo.path / file).unlink()
    repo.git("add", "-A")
    clock_out(repo, summary="True clock")
    assert repo.json("status")["last_session"]["summary"] == "True clock"
    assert next(iter(sessions(repo))) == "True clock"


def code_on_disk(repo):
    files = snapshot(repo.path)
    code = sorted(pair for pair in files.items() if pair[0].endswith(".py"))
    return hashlib.sha256(repr(code).encode()).hexdigest()


@pytest.mark.parametrize("seed", range(4))
def test_a_random_day_loses_no_record_and_verifies_nothing_wrong(repo, seed):
    chance = random.Random(seed)
    repo.write("src/a.py", "0\n")
    repo.write("lib/b.py", "0\n")
    add_check(repo, "! grep -rq BUG --include='*.py' .")
    written, checked = set(), set()
    for turn in range(30):
        action = chance.choice(["out", "edit", "check", "git", "git"])
        if action == "out":
            options = chance.choice([[], ["--commit"], ["--commit-all"]])
            clock_out(repo, *options, summary=f"Session {turn}")
            written.add(f"Session {turn}")
        elif action == "edit":
            repo.write(chance.choice(["app.py", "src/a.py"]), chance.choice(["BUG\n", "0\n"]))
        elif action == "check":
            repo.run("check")
        else:
            move = chance.choice(GIT_MOVES).format(n=turn)
            subprocess.run(["sh", "-c", move], cwd=repo.path, capture_output=True)
        checked |= {code_on_disk(repo)} if action in ("out", "check") else set()
        assert set(sessions(repo)) == written
        for check in repo.json("status")["checks"]:
            if check["evidence"] == "verified":
                assert code_on_disk(repo) in checked
                has_bug = any(b"BUG" in path.read_bytes() for path in repo.path.rglob("*.py"))
                assert check["result"] == ("failed" if has_bug else "passed")
