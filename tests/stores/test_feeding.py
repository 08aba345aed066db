"""What the stores add to the status, the brief, the failure memory and a clock-out."""

import json
import os
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

import pytest

from journal.clock.checklist import suggested_summary
from journal.machine.liveness import process_space
from journal.sessions.model import AgentProcess
from journal.sessions.open import save_process
from journal.status.files import read_files
from tests.agents.replay import PYTEST_FAILURE, Claude, Gemini
from tests.driving import open_app
from tests.project import clock_out, records
from tests.stores.conversing import EDIT, append, claude_row, converse, story, told
from tests.stores.examples import WRITERS

every_agent = pytest.mark.parametrize("agent", WRITERS)
CLAIM = "Finished: all tests pass."
FAILS = [("pytest", 1, PYTEST_FAILURE)]


def states(repo):
    return [live["state"] for live in repo.json("status")["open_sessions"]]


@every_agent
def test_a_running_conversation_shows_what_it_was_asked_and_its_todos(repo, agent):
    todos = [("Round up", "completed"), ("Cover the empty list", "in_progress")]
    converse(repo, agent, ago=60, edits=EDIT, todos=todos)
    converse(repo, agent, "Killed long ago", ago=7200, edits=EDIT)
    (live,) = repo.json("status")["open_sessions"]
    assert (live["actor"], live["state"], live["asked"]) == (agent, "working", "Fix the last page")
    assert [(todo["text"], todo["status"]) for todo in live["todos"]] == todos
    assert f"{agent} is working, 0:00  Fix the last page" in repo.journal("status")
    assert read_files(repo.workspace.fresh(asks_git=False)).open_sessions == ()
    assert clock_out(repo)["session"]["actor"] == "Test User"


def test_claudes_process_tells_whether_it_waits_and_whether_it_lives(repo):
    id = str(uuid4())
    converse(repo, "claude", id=id, ago=60)
    file = Path.home() / ".claude/sessions/1.json"
    file.parent.mkdir()
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        facts = {"sessionId": id, "pid": process.pid, "status": "waiting"}
        file.write_text(json.dumps(facts | {"waitingFor": "permission prompt"}))
        (live,) = repo.json("status")["open_sessions"]
        assert (live["state"], live["last_message"]) == ("waiting", "Claude needs your permission")
        file.write_text(json.dumps(facts | {"status": "busy"}))
        assert states(repo) == ["working"]
        process.kill()
    assert states(repo) == []


@pytest.mark.skipif(not os.path.exists("/proc/locks"), reason="Only Linux lists the locks.")
def test_codex_is_open_while_it_holds_its_lock(repo):
    fcntl, id = pytest.importorskip("fcntl"), str(uuid4())
    converse(repo, "codex", id=id, last_words="Shall I go on?")
    lock = Path.home() / f".codex/thread-writer-locks/{id}.lock"
    lock.parent.mkdir()
    with open(lock, "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        assert states(repo) == ["waiting"]
    assert states(repo) == []


def test_after_esc_an_agent_waits_and_after_an_answer_it_works(repo):
    agent = Claude(repo)
    agent.starts(), agent.is_prompted()
    append(agent.transcript, claude_row("user", [{"text": "[Request interrupted by user]"}]))
    assert states(repo) == ["waiting"]
    agent.is_prompted()
    assert states(repo) == ["working"]
    append(agent.transcript, claude_row("assistant", [{"type": "tool_use", "id": "t"}]))
    agent.send("Notification", notification_type="permission_prompt", message="May I fetch?")
    assert states(repo) == ["waiting"]
    append(agent.transcript, claude_row("user", [{"type": "tool_result", "tool_use_id": "t"}]))
    assert states(repo) == ["working"]


@every_agent
def test_the_brief_sets_the_last_words_against_the_last_run(repo, agent):
    converse(repo, agent, edits=EDIT, commands=FAILS, last_words=CLAIM)
    converse(repo, agent, "Review this", ago=1800, last_words="No remarks.")
    brief = repo.journal("brief")
    assert f"Last session ({agent}, 59 min ago): Fix the last page" in brief
    assert f'it said "{CLAIM}", but its last run of `pytest` failed at test_app.py:4' in brief
    assert "Review this" not in brief


def test_a_conversation_since_the_clock_out_does_not_hide_it(repo):
    converse(repo, "claude", "Before", edits=EDIT, last_words="Done.")
    clock_out(repo, summary="Quoting is left")
    assert "Before" not in repo.journal("brief")
    converse(repo, "codex", "After", ago=0, edits=EDIT, last_words="Done.")
    brief = repo.journal("brief")
    assert "After" in brief and "Quoting is left" in brief


@pytest.mark.parametrize("exit_code", [0, 1])
def test_a_review_with_hooks_does_not_hide_the_last_session(repo, exit_code):
    clock_out(repo, summary="Quoting is left")
    agent = Claude(repo)
    agent.starts(), agent.runs("gh pr diff 12", exit_code), agent.says("No remarks."), agent.ends()
    assert repo.json("status")["last_session"]["summary"] == "Quoting is left"
    assert len(records(repo, "sessions")) == 1 + exit_code


def test_failures_are_remembered_until_a_pass_and_never_published(repo):
    def statuses():
        return [(f["status"], f["count"]) for f in repo.json("failures")["failures"]]

    converse(repo, "claude", ago=900, commands=FAILS)
    converse(repo, "codex", ago=800, commands=FAILS)
    assert statuses() == [("open", 2)] and "assert 1 == 2" in repo.journal("brief")
    clock_out(repo)
    assert records(repo, "failures") == []
    converse(repo, "gemini", ago=700, commands=[("pytest | tail", 0, "3 passed in 0.1s")])
    assert statuses() == [("resolved", 2)] and "assert 1 == 2" not in repo.journal("brief")
    converse(repo, "opencode", ago=600, commands=FAILS)
    repo.journal("failures", "--dismiss", repo.json("failures")["failures"][0]["id"])
    assert statuses() == [("resolved", 3)] and records(repo, "failures") == []


def test_the_brief_has_no_failure_of_another_worktree_or_from_before_a_pass(repo, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "side"))
    converse(repo, "claude", commands=[("pytest -k one", 1, PYTEST_FAILURE)])
    assert "assert 1 == 2" in repo.journal("brief")
    converse(repo, "claude", ago=900, commands=[("pytest", 0, "3 passed")])
    converse(repo, "codex", ago=800, commands=FAILS, folder=tmp_path / "side")
    assert "assert 1 == 2" not in repo.journal("brief")
    assert [each["status"] for each in repo.json("failures")["failures"]] == ["open", "open"]


def test_with_hooks_a_resumed_conversation_is_still_one_row(repo):
    id = str(uuid4())
    converse(repo, "claude", id=id, ago=30, edits=EDIT, last_words="Done.")
    agent = Claude(repo, id)
    for file in ("app.py", "b.py"):
        agent.starts(), agent.edits(file), agent.ends()
    (session,) = [each for each in repo.json("log")["sessions"] if each["actor"] == "claude"]
    assert (session["summary"], session["files"]) == ("Fix the last page", ["app.py", "b.py"])
    assert "Ended without" not in repo.journal("brief") and states(repo) == []
    assert "Fix the last page" not in "".join(map(repo.read, records(repo, "sessions")))


def test_a_killed_agent_is_not_open_again_once_its_session_is_closed(repo):
    id = str(uuid4())
    converse(repo, "gemini", id=id, ago=60, edits=EDIT)
    Gemini(repo, id).starts()
    with subprocess.Popen([sys.executable, "-c", ""]) as gone:
        save_process(repo.workspace, f"agent-{id}", AgentProcess(gone.pid, process_space()))
    Claude(repo).starts()
    assert [live["actor"] for live in repo.json("status")["open_sessions"]] == ["claude"]


def test_a_command_that_changed_a_file_before_its_session_opened_leaves_a_record(repo):
    agent = Claude(repo)
    repo.write("app.py", "VALUE = 2\n")
    agent.runs("sed -i s/1/2/ app.py"), agent.ends()
    assert len(records(repo, "sessions")) == 1


def test_a_hook_brings_in_no_conversation_of_another_repository(repo, tmp_path):
    agent = Claude(repo)
    converse(repo, "claude", folder=tmp_path / "other").rename(agent.transcript)
    agent.starts()
    assert told(repo) == []


def test_a_record_without_an_id_is_joined_by_its_time(repo):
    converse(repo, "claude", ago=5, edits=EDIT, last_words="Done.")
    agent = Claude(repo, "claude")
    agent.starts(), agent.edits("app.py"), agent.ends()
    assert [each["actor"] for each in repo.json("log")["sessions"]].count("claude") == 1


def test_each_clock_out_of_a_conversation_has_its_own_part(repo):
    id = str(uuid4())
    path, agent = converse(repo, "claude", id=id, edits=EDIT), Claude(repo, id)
    agent.types("out", "--summary", "Paged")
    append(path, claude_row("user", "Now sort"))
    agent.types("out", "--summary", "Sorted")
    second, first = told(repo)
    assert (first["summary"], first["files"]) == ("Paged", ["app.py"])
    assert (second["summary"], story(repo, second)) == ("Sorted", [("asked", "Now sort")])


def test_an_agents_commit_is_not_the_persons_and_its_task_is_proposed(repo):
    repo.journal("in")
    repo.write("app.py", "VALUE = 2\n")
    theirs = repo.commit("Round up")
    converse(repo, "claude", ago=0, commands=[("git commit", 0, f"[main {theirs}] Round up")])
    (live,) = read_files(repo.workspace.fresh(asks_git=False)).open_sessions
    assert suggested_summary(repo.workspace, live) == "Fix the last page"
    repo.write("b.py", "")
    own = repo.commit("Add b")
    assert clock_out(repo)["session"]["commits"] == [own]


@pytest.mark.parametrize(
    ("agent", "resuming", "starting"),
    [
        ("claude", ["--resume"], []),
        ("codex", ["resume"], []),
        ("gemini", ["--resume"], ["-i"]),
        ("opencode", ["-s"], ["--prompt"]),
    ],
)
def test_continue_starts_the_agent_in_its_folder_without_a_shell(
    repo, tmp_path, agent, resuming, starting
):
    def started(*words):
        outcome = repo.spawn(
            "continue", *words, env={"PATH": f"{tmp_path}{os.pathsep}{os.defpath}"}
        )
        assert outcome.code == 3, outcome
        return json.loads(outcome.out)

    program = tmp_path / agent
    program.write_text(
        f"#!{sys.executable}\nimport json, os, sys\n"
        "print(json.dumps([os.getcwd(), *sys.argv[1:]]))\nsys.exit(3)\n"
    )
    program.chmod(0o755)
    folder, id = repo.path / "a b; $(c)", str(uuid4())
    folder.mkdir()
    converse(repo, "claude", "Older", ago=9000)
    converse(repo, agent, "Run $(date) `id`", id=id, folder=folder)
    assert started() == started(id[:8]) == [str(folder), *resuming, id]
    assert repo.journal("continue", "--dry-run") == f"cd '{folder}' && {agent} {resuming[0]} {id}\n"
    *words, prompt = started(id, "--with", agent)
    assert words == [str(repo.path), *starting]
    assert "Run $(date) `id`" in prompt and repo.journal("brief").strip() in prompt


def test_continue_says_what_keeps_it_from_starting(repo, monkeypatch, tmp_path):
    assert "No agent has a conversation" in repo.run("continue").err
    path = converse(repo, "claude", folder=repo.path / "gone")
    assert "is gone" in repo.run("continue").err
    assert repo.run("continue", "nothing-like-it").code == 1
    (repo.path / "gone").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "claude is not on the PATH" in repo.run("continue").err
    path.unlink()
    converse(repo, "claude").rename(path.with_name("--help.jsonl"))
    assert "is not the id of a conversation" in repo.run("continue", "--dry-run").err


async def test_dismissing_a_stores_failure_in_the_app_writes_no_record(repo):
    converse(repo, "claude", commands=FAILS)
    async with open_app(repo) as app:
        await app.press("s", "4")
        await app.sees("assert 1 == 2")
        await app.press("x")
        await app.sees("dismissed")
    assert records(repo, "failures") == []
