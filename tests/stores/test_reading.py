"""With no set-up, each agent's conversations are sessions."""

import itertools
import json
import os
import sqlite3
import stat
import tracemalloc
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import pytest

from journal.stores.conversations import all_conversations, digest_path, store_stamp
from tests.agents.replay import PYTEST_FAILURE
from tests.project import snapshot
from tests.repository import Repository
from tests.stores.conversing import EDIT, append, claude_row, converse, story, told
from tests.stores.examples import WRITERS

every_agent = pytest.mark.parametrize("agent", WRITERS)
with_files = pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
CLAIM = "Finished: all tests pass."


def digest_bytes(repo):
    return Path(digest_path(repo.workspace)).read_bytes()


def summaries(repo):
    return sorted(each["summary"] for each in told(repo))


@every_agent
def test_a_conversation_is_one_session_with_its_story(repo, agent):
    repo.write("app.py", "VALUE = 2\n")
    made, id = repo.commit("Round up"), str(uuid4())
    commit = ("git commit -am 'Round up'", 0, f"[main {made}] Round up")
    commands = [("ls", 0, "app.py"), ("pytest -q", 1, PYTEST_FAILURE), commit]
    converse(repo, agent, id=id, edits=EDIT, commands=commands, last_words=CLAIM)
    (session,) = told(repo)
    assert (session["actor"], session["conversation"]) == (agent, id)
    assert session["summary"] == "Fix the last page"
    assert (session["files"], session["commits"]) == (["app.py"], [made])
    assert [line for line in story(repo, session) if line[0] != "committed"] == [
        ("asked", "Fix the last page"),
        ("edited", "app.py"),
        ("failed", "pytest -q: assert 1 == 2"),
        ("ran", "git commit -am 'Round up'"),
        ("said", CLAIM),
    ]
    assert ("committed", f"{made} Round up") in story(repo, session)
    assert repo.json("show", id)["id"] == session["id"]
    assert sum(made in each["commits"] for each in repo.json("log")["sessions"]) == 1
    assert repo.json("search", "last page")["results"][0]["id"] == session["id"]
    assert session["id"] in repo.journal("why", "app.py")
    assert b"No person typed" not in digest_bytes(repo)
    assert repo.git("status", "--porcelain", "--ignored") == ""


@every_agent
def test_only_this_repository_its_subfolders_and_its_worktrees_are_read(repo, agent, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "side"))
    alike, inner = (Repository.create(path) for path in (f"{repo.path}-2", repo.path / "lib"))
    for ago, (name, folder) in enumerate(
        [("below", repo.path / "gone"), ("side", tmp_path / "side"), ("alike", alike.path)], 1
    ):
        converse(repo, agent, name, ago=ago * 100, folder=folder, edits=EDIT)
    converse(repo, agent, "a dependency", folder=inner.path)
    assert {each["summary"]: each["files"] for each in told(repo)} == {
        "below": ["gone/app.py"],
        "side": ["app.py"],
    }
    assert summaries(Repository(tmp_path / "side")) == ["below", "side"]
    assert summaries(alike) == ["alike"]


@every_agent
def test_the_store_is_left_as_it_is_and_the_digest_is_private_and_redacted(repo, agent):
    token = "ghp_" + "a1" * 12
    run = [(f"pytest --token {token}", 1, f"Error: {token}")]
    store = converse(repo, agent, f"Use {token}", commands=run, last_words=token).parent
    before = snapshot(store)
    assert summaries(repo) == ["Use [redacted]"]
    assert snapshot(store) == before and token.encode() not in digest_bytes(repo)
    path = Path(digest_path(repo.workspace))
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path, path.parent)] == [0o600, 0o700]


@every_agent
def test_words_go_with_their_transcript_and_facts_stay(repo, agent):
    commands = [("pytest -k quince", 0, "3 passed in 1s\nquince"), ("echo quince > x", 0, "")]
    todos = [("quince", "pending")]
    path = converse(
        repo, agent, "quince", edits=EDIT, commands=commands, last_words="quince", todos=todos
    )
    (before,) = told(repo)
    path.unlink()
    (after,) = told(repo)
    kept = ("id", "actor", "started", "ended", "files")
    assert [after[key] for key in kept] == [before[key] for key in kept]
    assert after["summary"] == "Changed app.py"
    assert story(repo, after) == [("edited", "app.py"), ("passed", "pytest …")]
    assert b"quince" not in digest_bytes(repo)
    assert "has deleted that conversation" in repo.run("continue", after["id"]).err


def test_words_also_go_with_a_transcript_that_was_read_only_in_part(repo):
    path = converse(repo, "claude", "quince")
    told(repo)
    with closing(sqlite3.connect(digest_path(repo.workspace))) as digest, digest:
        digest.execute("UPDATE transcripts SET stamp = ''")  # as a reading that ran out of time
    path.unlink()
    repo.journal("brief")
    assert b"quince" not in digest_bytes(repo)


def test_the_settings_drop_the_replies_or_the_whole_digest(repo):
    converse(repo, "claude", last_words="It was quince.")
    assert told(repo)[0]["last_words"] == "It was quince."
    repo.write(".journal/config.toml", "[agents]\nkeep_last_message = false\n")
    assert told(repo)[0]["last_words"] is None and b"quince" not in digest_bytes(repo)
    repo.write(".journal/config.toml", "[agents]\nread_stores = false\n")
    repo.journal("brief")
    assert not os.path.exists(digest_path(repo.workspace)) and told(repo) == []
    repo.write(".journal/config.toml", "")
    assert told(repo)[0]["last_words"] == "It was quince."


@with_files
def test_reading_line_by_line_gives_what_one_reading_gives(repo, agent):
    deeds = {"commands": [("pytest", 1, PYTEST_FAILURE)], "todos": [("Round", "completed")]}
    path = converse(repo, agent, edits=EDIT, last_words=CLAIM, **deeds)
    whole, data = all_conversations(repo.workspace), path.read_bytes()
    os.unlink(digest_path(repo.workspace))
    with open(path, "wb", buffering=0) as file:
        for start in range(0, len(data), 400):
            file.write(data[start : start + 400])
            in_parts = all_conversations(repo.workspace)
    assert in_parts == whole and whole[0].todos == (("Round", "completed"),)


def test_what_was_read_is_not_read_again(repo):
    path = converse(repo, "claude", "Early words", last_words="Done.")
    told(repo)
    stamp = store_stamp(repo.workspace)
    assert store_stamp(repo.workspace) == stamp
    with open(path, "r+b") as file:
        changed = file.read().replace(b"Early", b"Other")
        file.seek(0), file.write(changed)
    append(path, claude_row("user", "Now the first page"))
    assert store_stamp(repo.workspace) != stamp
    (session,) = told(repo)
    asked = [text for kind, text in story(repo, session) if kind == "asked"]
    assert asked == ["Early words", "Now the first page"]


def test_claudes_forks_subagents_compactions_and_titles(repo):
    id = str(uuid4())
    path = converse(repo, "claude", id=id, edits=EDIT, last_words="Done.")
    aside = converse(repo, "claude", "Aside", ago=3590, edits=[("b.py", "", "1")], last_words="Ok")
    (path.parent / id / "subagents").mkdir(parents=True)
    aside.rename(path.parent / id / "subagents" / "agent-1.jsonl")
    fork = path.with_name(f"{uuid4()}.jsonl")
    fork.write_text(path.read_text().replace(f'"sessionId":"{id}"', f'"sessionId":"{fork.stem}"'))
    append(
        fork,
        claude_row("user", "This session is being continued", isCompactSummary=True),
        claude_row("user", "<command-name>/model</command-name>"),
        claude_row("user", "Try another way"),
        {"type": "custom-title", "customTitle": "Second try"},
        {"type": "ai-title", "aiTitle": "A guess"},
    )
    second, first = told(repo)
    assert (first["conversation"], first["files"]) == (id, ["app.py", "b.py"])
    assert (first["summary"], first["last_words"]) == ("Fix the last page", "Done.")
    assert (second["summary"], story(repo, second)) == (
        "Second try",
        [("asked", "Try another way")],
    )


def test_a_transcript_that_moves_stays_one_whole_session(repo):
    path = converse(repo, "codex", edits=EDIT, last_words="Done.")
    before = told(repo)
    archive = Path.home() / ".codex/archived_sessions"
    archive.mkdir()
    path.rename(archive / path.name)
    assert told(repo) == before


def test_codexs_subagents_and_titles(repo):
    id = str(uuid4())
    converse(repo, "codex", id=id, edits=EDIT)
    aside = converse(repo, "codex", "Aside", ago=3590, edits=[("b.py", "", "1")])
    aside.write_text(aside.read_text().replace('"cwd"', f'"parent_thread_id":"{id}","cwd"', 1))
    assert [(s["summary"], s["files"]) for s in told(repo)] == [
        ("Fix the last page", ["app.py", "b.py"])
    ]
    append(Path.home() / ".codex/session_index.jsonl", {"id": id, "thread_name": "Paging"})
    assert summaries(repo) == ["Paging"]


def test_opencodes_forks_and_subagents(repo):
    path = converse(repo, "opencode", id="ses_1", edits=EDIT)
    converse(repo, "opencode", "Aside", ago=3590, edits=[("b.py", "", "1")], parent="ses_1")
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript("""
            INSERT INTO session SELECT 'ses_2', NULL, directory, title, version, time_created,
                time_updated + 9000 FROM session WHERE id = 'ses_1';
            INSERT INTO message SELECT id || 'f', 'ses_2', time_created, time_updated, data
                FROM message WHERE session_id = 'ses_1';
            INSERT INTO part SELECT id || 'f', message_id || 'f', 'ses_2', time_created, data
                FROM part WHERE session_id = 'ses_1'""")
        # While this connection is open, the rows are only in the write-ahead log.
        assert [(s["conversation"], s["files"]) for s in told(repo)] == [
            ("ses_1", ["app.py", "b.py"])
        ]


def test_a_commit_without_a_printed_hash_is_found_by_its_time_also_after_a_rebase(repo):
    path = converse(repo, "claude", ago=20)
    repo.write("app.py", "VALUE = 2\n")
    call = {
        "type": "tool_use",
        "id": "t",
        "name": "Bash",
        "input": {"command": "git commit -qam x"},
    }
    append(path, claude_row("assistant", [call]))
    made = repo.commit("Round up")
    append(path, claude_row("user", [{"type": "tool_result", "tool_use_id": "t", "content": ""}]))
    assert (told(repo)[0]["commits"], told(repo)[0]["files"]) == ([made], ["app.py"])
    repo.write("app.py", "VALUE = 3\n")
    repo.commit("Round up", "--amend")
    assert not [each for each in repo.json("log")["sessions"] if "Round up" in each["done"]]


@with_files
def test_bad_lines_and_files_lose_nothing_else(repo, agent):
    path = converse(repo, agent, "Whole", edits=EDIT, last_words="Done.")
    first, *rows = path.read_bytes().splitlines(keepends=True)
    odd = [b"\xff\x00 no JSON\n", b"[" * 50_000 + b'"message" "type"\n', b'["type", "message"]\n']
    odd.append(b'{"type":"user","message":"%s"}\n' % (b"x" * (13 << 20)))
    path.write_bytes(b"".join([first, *odd, *rows, b'{"type":"user","mess']))
    os.mkfifo(path.with_name("pipe.jsonl"))
    path.with_name("new.jsonl").write_text('{"format": "next", "version": "9.9.9"}\n')
    assert [(s["summary"], s["files"], s["last_words"]) for s in told(repo)] == [
        ("Whole", ["app.py"], "Done.")
    ]
    warnings = "\n".join(repo.json("doctor")["warnings"])
    assert "pipe.jsonl cannot be read" in warnings
    assert "Nothing could be read from 1 of 2 transcripts" in warnings and "9.9.9" in warnings


def _mangled(value, wrong):
    """Yield copies of a JSON value, each with one part replaced."""
    yield wrong
    parts = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for key, part in parts:
        for other in _mangled(part, wrong):
            copy = value.copy()
            copy[key] = other
            yield copy


@with_files
def test_a_value_of_any_type_in_any_place_stops_nothing(repo, agent):
    deeds = {"commands": [("git commit", 0, "[main 1234567] x")], "todos": [("a", "completed")]}
    path = converse(repo, agent, "Whole", edits=EDIT, last_words="Done.", **deeds)
    rows = list(map(json.loads, path.read_text().splitlines()))
    with open(path, "a") as file:
        for wrong in (10**30, [{"x": []}], "\ud800\0", "9999-12-31T00:00:00Z"):
            for before, row in itertools.pairwise(rows):
                for other in _mangled(row, wrong):
                    print(json.dumps(before), json.dumps(other), sep="\n", file=file)
    (session,) = told(repo)
    assert ("edited", "app.py") in story(repo, session)
    assert repo.journal("brief")


def test_a_database_that_cannot_be_read_keeps_its_words_and_is_named(repo):
    path = converse(repo, "opencode", "From OpenCode")
    converse(repo, "claude", "From Claude")
    assert summaries(repo) == ["From Claude", "From OpenCode"]
    with closing(sqlite3.connect(path)) as database:
        database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; DELETE FROM todo")
        assert len(json.loads(repo.spawn("log", "from", "--json").out)["sessions"]) == 2
    path.write_text("no database" * 100)
    assert summaries(repo) == ["From Claude", "From OpenCode"]
    assert any("opencode.db cannot be read" in line for line in repo.json("doctor")["warnings"])


def test_a_digest_that_is_damaged_or_cannot_be_written_is_no_obstacle(repo):
    converse(repo, "claude")
    before, path = told(repo), Path(digest_path(repo.workspace))
    path.write_text("damaged" * 1000)
    assert told(repo) == told(repo) == before and b"last page" in path.read_bytes()
    path.unlink(), path.parent.rmdir(), path.parent.write_text("no folder")
    assert told(repo) == before


def test_the_brief_takes_the_digest_as_it_is_while_another_command_writes_to_it(repo):
    converse(repo, "claude", edits=EDIT)
    told(repo)
    converse(repo, "codex", "Later", ago=1800, edits=EDIT)
    with closing(sqlite3.connect(digest_path(repo.workspace))) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "Fix the last page" in repo.journal("brief")
    assert "Later" in repo.journal("brief")


def test_a_long_transcript_is_read_in_little_memory_and_tells_its_progress(repo, monkeypatch):
    monkeypatch.setattr("journal.stores.reading._SAVE_EVERY", 0)
    path = converse(repo, "codex")
    append(path, *[{"type": "response_item", "payload": {"output": "x" * 400_000}}] * 100)
    all_conversations(repo.workspace)  # for its imports
    os.unlink(digest_path(repo.workspace))
    seen = []
    tracemalloc.start()
    all_conversations(repo.workspace, lambda done, total: seen.append(done / total))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 << 20 and len(seen) > 10 and seen == sorted(seen) and seen[-1] == 1


def test_a_digest_in_an_earlier_form_is_made_anew_without_its_words(repo):
    converse(repo, "claude", "Ask the quince")
    path = Path(digest_path(repo.workspace))
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            "CREATE TABLE events (text, failure); INSERT INTO events VALUES ('medlar', '');"
            "PRAGMA user_version = 1"
        )
    assert "Ask the quince" in repo.journal("log")
    assert b"quince" in digest_bytes(repo) and b"medlar" not in digest_bytes(repo)
