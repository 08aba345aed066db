"""A record that only the journal's copy holds is for the person to recover, or to be rid of."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.agents.replay import Claude
from tests.driving import open_app
from tests.mcp_client import connected
from tests.project import clock_out, kinds, records

DELETIONS = [
    "rm .journal/notes/* .journal/sessions/* .journal/work/* .journal/failures/*",
    "git clean -fdq",
    "git add -A; git commit -qm c; git reset -q --hard HEAD~",
    "git add -A; git commit -qm c; git switch -q main; git branch -qD side",
]


def leave_and_delete(repo, deletion=DELETIONS[0]):
    repo.git("switch", "-qc", "side")
    repo.journal("in", "Replace Dana")
    repo.journal("note", "add", "Dana has the keys")
    repo.spawn("run", "--", sys.executable, "-c", "raise KeyError('Dana')")
    clock_out(repo, summary="Dana is leaving")
    # The unfinished step went into the user's own file, where the user takes it out again.
    repo.git("checkout", "PROGRESS.md")
    repo.journal("add", "next", "Go on")
    repo.journal("brief")
    subprocess.run(["sh", "-ec", deletion], cwd=repo.path, check=True, capture_output=True)


def found(repo):
    return {hit["kind"] for hit in repo.json("search", "Dana")["results"]}


@pytest.mark.parametrize("deletion", DELETIONS)
def test_it_is_handed_to_nobody_but_the_person_finds_it(repo, deletion):
    leave_and_delete(repo, deletion)
    agent = Claude(repo)
    handed_on = [
        *(repo.journal(*each) for each in (["brief"], ["standup"], ["export", "markdown"])),
        agent.starts(),
        *(agent.types(*each).out for each in (["log"], ["search", "Dan"], ["drift"])),
    ]
    assert all(handed_on) and [text for text in handed_on if "dana" in text.lower()] == []
    assert "Dana is leaving" in repo.journal("log")
    assert found(repo) == {"session", "task", "note"}
    repo.journal("drift", "--fix", "lost-record")
    brief = repo.journal("brief", "--budget", "5000")
    assert "Dana has the keys" in brief and "KeyError: 'Dana'" in brief


async def test_it_is_in_no_mcp_answer(repo):
    repo.journal("note", "add", "Dana has the keys")
    note = repo.json("note", "list")["notes"][0]["id"]
    (repo.path / records(repo, "notes")[0]).unlink()
    async with connected(repo) as call:
        assert "dana" not in (await call("resume")).lower()
        assert await call("search", query="Dana") == "Nothing matches."
        await call("read", id=note, refused=True)


def test_dismissing_the_offer_removes_every_copy(repo, scratch_home):
    leave_and_delete(repo)
    repo.journal("drift", "--dismiss", "lost-record", "--dry-run")
    assert found(repo)
    assert "Removed every copy of 4 files" in repo.journal("drift", "--dismiss", "lost-record")
    files = filter(Path.is_file, (*repo.path.rglob("*"), *scratch_home.rglob("*")))
    holding = [file for file in files if b"dana" in (bytes(file) + file.read_bytes()).lower()]
    assert [file.relative_to(repo.path).as_posix() for file in holding] == []
    assert (found(repo), kinds(repo)) == (set(), [])


def test_dismissing_leaves_what_git_still_holds(repo):
    repo.journal("note", "add", "Dana has the keys")
    repo.git("stash", "-u")
    repo.journal("note", "add", "A slip")
    repo.git("clean", "-fdq")
    repo.journal("drift", "--dismiss", "lost-record")
    assert "(in the stash): Dana has the keys" in repo.journal("brief")


async def test_the_app_asks_before_it_removes_every_copy(repo):
    repo.journal("note", "add", "Dana has the keys")
    (repo.path / records(repo, "notes")[0]).unlink()
    async with open_app(repo) as app:
        await app.sees("went missing")
        await app.press("4", "x")
        await app.sees("bring back notes/dana", "Remove every copy, for good")
        assert found(repo) == {"note"}
        await app.press("down", "enter")
        await app.sees("Removed every copy of 1 file")
    assert found(repo) == set()
