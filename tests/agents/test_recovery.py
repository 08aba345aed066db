"""Agents rarely clock out. Whoever comes next must still learn what happened."""

import json
import subprocess
import sys

import pytest

from tests.agents.replay import (
    PYTEST_FAILURE,
    VENDORS,
    Claude,
    Codex,
    Cursor,
    OpenCode,
    open_sessions,
    records,
)
from tests.project import snapshot
from tests.repository import COMMAND, Repository

CLAIM = "Finished: all tests pass."
# An agent's process, as far as a hook can tell: it has the name, and starts the hook.
AGENT = """\
import subprocess, sys
for payload in sys.argv[2:]:
    subprocess.run([sys.argv[1], "hook", "claude"], input=payload, text=True, capture_output=True)
print(flush=True)
input()
"""


def state(repo):
    (live,) = repo.json("status")["open_sessions"]
    return live["state"], live["last_message"]


@pytest.mark.parametrize("vendor", VENDORS)
def test_the_next_brief_quotes_a_claim_beside_the_run_that_contradicts_it(repo, vendor):
    agent = vendor(repo)
    agent.starts(), agent.edits("app.py"), agent.runs("pytest", 1, PYTEST_FAILURE)
    assert agent.says(CLAIM) == ""
    assert state(repo) == ("waiting", CLAIM)
    agent.ends()
    told = f'it said "{CLAIM}", but its last run of `pytest` failed at test_app.py:4'
    assert told in Claude(repo, "next").starts()
    repo.commit("Everything that git sees")
    assert CLAIM not in repo.git("log", "-p") + repo.journal("export", "markdown")


def test_a_claim_that_a_later_run_bears_out_is_only_quoted(repo):
    agent = Claude(repo)
    agent.edits("app.py"), agent.runs("pytest test_app.py", 1, PYTEST_FAILURE)
    agent.runs("pytest"), agent.says(CLAIM), agent.ends()
    (words,) = repo.json("status")["last_words"]
    assert (words["text"], words["contradiction"]) == (CLAIM, "")


def test_a_long_reply_keeps_its_beginning_its_claim_and_its_question(repo):
    agent = Claude(repo)
    agent.starts()
    agent.says(f"I reworked paging. {'More words follow here. ' * 99}All tests pass. Ship it?")
    kept = state(repo)[1]
    assert kept.startswith("I reworked paging.") and kept.endswith("… All tests pass. Ship it?")
    assert len(kept) <= 280


def test_with_the_setting_off_no_word_is_kept(repo):
    repo.write(".journal/config.toml", "[agents]\nkeep_last_message = false\n")
    agent = Claude(repo)
    agent.edits("app.py"), agent.says("PRIVATE words")
    assert state(repo) == ("waiting", None)
    assert not any(b"PRIVATE" in data for data in snapshot(repo.path).values())


def test_the_state_follows_the_turns_also_from_another_worktree(repo, tmp_path):
    repo.git("worktree", "add", "-q", str(tmp_path / "side"))
    side = Repository(tmp_path / "side")
    agent = Claude(side)
    agent.starts(), agent.is_prompted()
    assert state(side) == ("working", None)
    agent.send("Notification", notification_type="permission_prompt", message="May I use Bash?")
    assert state(side) == ("waiting", "May I use Bash?")
    agent.runs("ls")
    assert state(side) == ("working", None)
    agent.send("StopFailure", error="rate_limit", last_assistant_message="API Error")
    agent.send("Notification", notification_type="idle_prompt", message="Waiting")
    (live,) = repo.json("status")["worktree_sessions"]
    assert (live["state"], live["interruption"]) == ("stopped", "usage limit")
    assert live["state_since"] >= live["started"]


@pytest.mark.parametrize(
    ("vendor", "event", "fields", "cause"),
    [
        (Claude, "StopFailure", {"error": "billing_error"}, "usage limit"),
        (Claude, "StopFailure", {"error": "server_error"}, "API error"),
        (Cursor, "stop", {"status": "error"}, "API error"),
        (OpenCode, "session.error", {"error": {"data": {"statusCode": 429}}}, "usage limit"),
    ],
)
def test_an_interruption_is_in_the_brief_before_and_after_the_end(
    repo, vendor, event, fields, cause
):
    repo.journal("work", "start", "Paging")
    agent = vendor(repo)
    agent.starts(), agent.edits("app.py"), agent.send(event, **fields)
    assert f"{cause}): Paging\n- files: app.py" in repo.journal("brief")
    agent.ends()
    assert records(repo)[0].interruption == cause
    assert f"Ended without a clock-out ({cause}): changed app.py" in repo.journal("brief")


def test_codex_tells_of_its_limit_only_in_the_transcript(repo):
    agent = Codex(repo)
    agent.starts(), agent.edits("app.py")
    agent.logs(type="item_completed", item={"type": "AgentMessage", "content": [{"text": "Half."}]})
    agent.logs(type="task_complete", error={"message": "last status: 429 Too Many Requests"})
    brief = Claude(repo, "next").starts()
    assert "Stopped session (codex, just now, usage limit)" in brief and 'it said "Half."' in brief


@pytest.mark.skipif(sys.platform == "win32", reason="A dead process is not noticed there.")
def test_a_killed_agent_gets_its_record_when_the_next_one_starts(repo):
    agent = Claude(repo)
    agent.transcribes(type="assistant", message={"content": [{"text": "It is the cursor."}]})
    edit = agent.payload("PostToolUse", tool_name="Edit", tool_input={"file_path": "app.py"})
    with subprocess.Popen(
        ["claude", "-c", AGENT, COMMAND, agent.payload("SessionStart"), edit],
        executable=sys.executable,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as process:
        process.stdout.readline()
        assert state(repo)[0] == "working"
        process.kill()
    assert state(repo)[0] == "stopped"

    noted = repo.path / ".journal/local/open/agent-c-1.process"
    seen = noted.read_text()
    noted.write_text(json.dumps(json.loads(seen) | {"space": "another container"}))
    assert state(repo)[0] == "working"
    noted.write_text(seen)

    brief = Codex(repo, "next").starts()
    assert "(its process ended): changed app.py" in brief and "It is the cursor." in brief
    assert [live.session.actor for live in open_sessions(repo)] == ["codex"]


def test_claude_without_a_terminal_tells_of_its_limit_only_in_the_transcript(repo):
    agent = Claude(repo)
    agent.starts(), agent.edits("app.py")
    error = {"content": [{"text": "Credit balance is too low"}]}
    agent.transcribes(
        type="assistant", message=error, isApiErrorMessage=True, error="billing_error"
    )
    agent.ends()
    assert (records(repo)[0].interruption, repo.json("status")["last_words"]) == ("usage limit", [])


def test_a_hook_notes_the_tmux_pane_of_its_agent(repo, monkeypatch):
    monkeypatch.setenv("TMUX_PANE", "%7")
    monkeypatch.setenv("TMUX", "/run/tmux/own,41,0")
    Claude(repo).starts()
    assert repo.json("status")["open_sessions"][0]["tmux_pane"] == "%7"
