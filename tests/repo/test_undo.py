"""`undo` takes back the caller's own last write, and loses nothing."""

import json

import pytest

from tests.agents.replay import Claude, Codex
from tests.mcp_client import connected
from tests.project import clock_out, records, snapshot


def test_a_person_takes_back_their_own_write_and_not_an_agents(repo):
    before = repo.read("PROGRESS.md")
    repo.journal("add", "next", "A slip")
    Claude(repo).types("decide", "Use SQLite", "--why", "one file")
    decided = repo.read("DECISIONS.md")
    said = repo.journal("undo")
    assert "A slip" in said and "Restored PROGRESS.md" in said
    assert (repo.read("PROGRESS.md"), repo.read("DECISIONS.md")) == (before, decided)
    assert "nothing of yours" in repo.run("undo").err
    assert "Use SQLite" in repo.read("DECISIONS.md")


@pytest.mark.parametrize("other", [lambda repo: Claude(repo, "c-2"), Codex])
def test_an_agent_takes_back_only_what_its_conversation_wrote(repo, other):
    agent = Claude(repo)
    agent.types("note", "add", "Mine")
    repo.journal("note", "add", "The person's")
    other(repo).types("note", "add", "The other's")
    assert agent.types("undo").code == 0
    assert agent.types("undo").code == 1
    notes = {note["description"] for note in repo.json("note", "list")["notes"]}
    assert notes == {"The person's", "The other's"}


def test_another_persons_write_stays(repo):
    colleague = {"GIT_AUTHOR_NAME": "Sam", "GIT_AUTHOR_EMAIL": "sam@example.com"}
    repo.spawn("note", "add", "Sam's", env=colleague)
    assert "nothing of yours" in repo.run("undo").err
    assert repo.spawn("undo", env=colleague).code == 0
    assert records(repo, "notes") == []


def test_a_script_that_names_an_agents_session_acts_for_it(repo):
    Claude(repo).starts()
    named = {"JOURNAL_SESSION": repo.json("status")["open_sessions"][0]["id"]}
    repo.journal("note", "add", "The person's")
    repo.spawn("out", "--summary", "The agent's", env=named)
    assert "The agent's" in repo.spawn("undo", env=named).out
    assert repo.spawn("undo", env=named).code == 1
    assert len(records(repo, "notes")) == 1


def test_it_refuses_where_an_agent_has_written_to_the_same_file_since(repo):
    repo.journal("add", "next", "A slip")
    Claude(repo).types("add", "next", "Wanted")
    before = repo.read("PROGRESS.md")
    assert "Nothing was undone" in repo.run("undo").err
    assert repo.read("PROGRESS.md") == before


def test_what_it_removes_is_kept_as_plain_files(repo):
    repo.journal("in")
    clock_out(repo, "--next", "Call the bank")
    before = snapshot(repo.path, local=False)
    result = repo.json("undo")
    kept = snapshot(repo.path / result["remarks"][-1].split()[-1], local=False)
    assert sorted(kept) == sorted(result["files"]) and len(kept) == 2
    assert snapshot(repo.path, local=False) | kept == before


def test_of_the_last_releases_writes_the_person_takes_back_those_of_no_agents_session(repo):
    repo.journal("note", "add", "The person's")
    agent = Claude(repo)
    agent.starts()
    agent.types("out", "--summary", "The agent's")
    for file in repo.path.glob(".journal/local/undo/*"):
        head, _, rest = file.read_bytes().partition(b"\n")
        file.write_bytes(json.dumps([*json.loads(head)[:4], True]).encode() + b"\n" + rest)
    assert agent.types("undo").code == 1
    assert "The person's" in repo.journal("undo")
    assert (len(records(repo, "sessions")), records(repo, "notes")) == (1, [])


async def test_a_write_over_mcp_is_the_agents(repo):
    repo.journal("add", "next", "A slip")
    async with connected(repo, name="claude-code") as call:
        await call("decide", title="Use SQLite")
    assert "A slip" in repo.journal("undo")
    assert "A slip" not in repo.read("PROGRESS.md") and "SQLite" in repo.read("DECISIONS.md")
