import json
import os
import time

import pytest

from tests.agents.replay import (
    PYTEST_FAILURE,
    VENDORS,
    Claude,
    Codex,
    Cursor,
    Gemini,
    open_sessions,
    records,
)
from tests.repository import Repository

every_vendor = pytest.mark.parametrize("vendor", VENDORS)
PGID = "Process Group PGID: 7"


@every_vendor
def test_a_session_gets_the_brief_and_leaves_a_record_of_what_was_observed(repo, vendor):
    agent = vendor(repo)
    brief = agent.starts()
    assert repo.journal("next").strip() in brief
    assert open_sessions(repo)[0].session.id in brief
    assert agent.edits("app.py") == ""
    assert agent.runs("pytest", 1, PYTEST_FAILURE) == ""
    assert agent.seen() == [("edit", "app.py", None, ""), ("command", "pytest", 1, "")]
    assert repo.git("status", "--porcelain") == "M app.py"

    agent.ends()
    (record,) = records(repo)
    assert (record.actor, record.evidence, record.files) == (vendor.name, "observed", ("app.py",))
    assert repo.json("failures")["failures"][0]["file"] == "test_app.py"
    assert not open_sessions(repo)


@every_vendor
def test_a_failure_seen_before_gets_one_line(repo, vendor):
    agent = vendor(repo)
    agent.runs("pytest", 1, PYTEST_FAILURE)
    agent.edits("app.py")
    line = agent.runs("pytest -q", 1, PYTEST_FAILURE)
    assert "seen 1 time before" in line and "changing app.py" in line and "\n" not in line
    assert agent.seen()[-1][3] == "seen before"


@every_vendor
def test_an_edit_out_of_scope_gets_one_line_once(repo, vendor):
    repo.journal("work", "start", "Paging")
    repo.journal("work", "set", "--scope", "api/")
    agent = vendor(repo)
    agent.starts()
    assert agent.edits("api/paging.py") == ""
    assert agent.edits("PROGRESS.md", repo.read("PROGRESS.md")) == ""
    line = agent.edits("app.py")
    assert line == "Journal: the edit of app.py is outside the step's scope (api/)."
    assert agent.edits("app.py") == ""
    assert [event[3] for event in agent.seen()] == ["", "", *["outside the scope"] * 2]


@every_vendor
def test_an_agent_that_only_looked_around_leaves_no_record(repo, vendor):
    agent = vendor(repo)
    agent.starts()
    agent.runs("git status && ls -la | head")
    agent.runs("grep -rn TODO .", 1)
    agent.ends()
    assert repo.git("status", "--porcelain") == ""
    assert not open_sessions(repo)


@every_vendor
@pytest.mark.parametrize("after", ["git diff", "pytest"])
def test_the_clock_out_and_its_commit_leave_no_second_record(repo, vendor, after):
    repo.journal("in")
    agent = vendor(repo)
    agent.starts()
    assert agent.types("in", "Fix the value").code == 0
    agent.edits("app.py")
    assert agent.types("out", "--summary", "Fixed the value").code == 0
    assert len(open_sessions(repo)) == 1
    agent.runs(after)
    repo.commit("Fix the value")
    agent.runs("git add -A && git commit -m \"$(cat <<'EOF'\nFix it; don't > wait\nEOF\n)\"")
    agent.runs("git status")
    agent.ends()
    (record,) = records(repo)
    assert (record.summary, record.actor) == ("Fixed the value", vendor.name)
    assert [live.session.key for live in open_sessions(repo)] == ["person"]


@every_vendor
def test_a_second_task_after_the_clock_out_is_one_more_session(repo, vendor):
    agent = vendor(repo)
    agent.starts()
    agent.edits("a.py")
    agent.types("out", "--summary", "First one")
    agent.types("in", "Second task")
    agent.edits("b.py")
    agent.types("out", "--summary", "Second one")
    agent.ends()
    assert [record.files for record in records(repo)] == [("a.py",), ("b.py",)]
    assert records(repo)[1].task == "Second task"
    assert not open_sessions(repo)


def test_parallel_agents_and_the_person_keep_their_own_edits(repo):
    repo.journal("in")
    first, second = Claude(repo, "one"), Codex(repo, "two")
    first.starts(), second.starts()
    first.edits("a.py"), second.edits("b.py"), repo.write("mine.py", "x\n")
    refused = repo.run("out", "--summary", "Whose?")
    assert refused.code == 1 and "--session" in refused.err
    first.types("out", "--summary", "First agent")
    repo.journal("out", "--summary", "By hand", "--session", open_sessions(repo)[0].session.id)
    second.ends()
    assert [record.files for record in records(repo)] == [("a.py",), ("mine.py",), ("b.py",)]


def test_two_agents_that_cannot_name_their_conversation_are_asked(repo):
    first, second = Gemini(repo, "one"), Gemini(repo, "two")
    first.starts(), second.starts()
    refused = first.types("out", "--summary", "Which one")
    assert refused.code == 1 and "--session" in refused.err
    assert len(open_sessions(repo)) == 2


def test_an_agent_without_a_session_closes_nobody_elses_and_takes_no_credit(repo):
    repo.journal("in")
    Claude(repo).edits("theirs.py")
    repo.write("own.py", "x\n")
    assert repo.spawn("out", "--summary", "No hooks", env={"GEMINI_CLI": "1"}).code == 0
    assert records(repo)[0].files == ("own.py",)
    assert len(open_sessions(repo)) == 2


def test_hooks_installed_midway_keep_the_edits_made_so_far(repo):
    agent = Claude(repo)
    repo.spawn("in", env=agent.environment())
    repo.write("early.py", "x\n")
    agent.edits("late.py")
    agent.ends()
    assert records(repo)[0].files == ("early.py", "late.py")


@pytest.mark.parametrize("source", ["compact", "resume"])
def test_a_restart_gets_the_brief_and_keeps_the_session(repo, source):
    agent = Claude(repo)
    agent.starts()
    agent.edits("app.py")
    (before,) = open_sessions(repo)
    assert before.session.id in agent.starts(source)
    assert agent.seen() == [("edit", "app.py", None, "")]


@pytest.mark.parametrize(("vendor", "event"), [(Cursor, "preCompact"), (Gemini, "PreCompress")])
def test_where_no_restart_follows_a_compaction_the_next_answer_has_the_brief(repo, vendor, event):
    agent = vendor(repo)
    agent.starts()
    assert agent.send(event, trigger="manual") == ""
    assert repo.journal("next").strip() in agent.edits("app.py")
    assert agent.edits("app.py") == ""


@pytest.mark.parametrize(
    ("vendor", "event", "fields"),
    [
        (Claude, "PostToolUseFailure", {"error": "Command timed out\nExit code 1"}),
        (Claude, "PostToolUseFailure", {"error": "Exit code 1", "is_interrupt": True}),
        (Claude, "PostToolUseFailure", {"error": "Exit code 130"}),
        (Claude, "PostToolUse", {"tool_response": {"interrupted": True}}),
        (Claude, "PostToolUse", {"tool_response": {"backgroundTaskId": "b1"}}),
        (Codex, "PostToolUse", {"tool_response": "3 passed"}),
        (Codex, "PostToolUse", {"tool_response": "Exit code: 3\nis what it printed"}),
        (Gemini, "AfterTool", {"tool_response": {"llmContent": "Output: \nSignal: 9\n" + PGID}}),
        (Codex, "PostToolUse", {"tool_response": "a\nProcess exited with code 0\nb"}),
        (Gemini, "AfterTool", {"tool_response": {"llmContent": "Output: Exit Code: 0\nok"}}),
        (Cursor, "postToolUse", {"tool_output": "not JSON"}),
        (Cursor, "postToolUseFailure", {"error_message": "It went wrong"}),
    ],
)
def test_without_an_exit_status_the_outcome_is_unknown(repo, vendor, event, fields):
    agent = vendor(repo)
    agent.runs("pytest", 1, PYTEST_FAILURE)
    tool = {Gemini: "run_shell_command", Cursor: "Shell"}.get(vendor, "Bash")
    agent.send(event, tool_name=tool, tool_input={"command": "pytest"}, **fields)
    assert agent.seen()[-1] == ("command", "pytest", None, "")
    (failure,) = repo.json("failures")["failures"]
    assert (failure["count"], failure["status"]) == (1, "open")


def test_a_pass_resolves_the_failure_only_in_the_same_folder(repo):
    agent = Claude(repo)
    repo.write("web/index.js", "")
    agent.runs("pytest", 1, PYTEST_FAILURE)
    agent.runs("pytest", cwd=str(repo.path / "web"))
    assert repo.json("failures")["failures"][0]["status"] == "open"
    agent.runs("pytest")
    assert repo.json("failures")["failures"][0]["status"] == "resolved"


@pytest.mark.parametrize(
    ("command", "is_failure"),
    [
        ("grep -rn 'a && b' src", False),
        ("cd src && git diff --exit-code", False),
        ("make 2>&1 | grep error", False),
        ("test -f x.py && echo yes", False),
        ("ls missing", False),
        ("journal next", False),
        ("pytest -k grep", True),
        ("make && grep ok build.log", True),
        ("grep -q x a.py; pytest", True),
        ("./testing", True),
    ],
)
def test_an_exit_that_only_answers_a_question_is_no_failure(repo, command, is_failure):
    agent = Codex(repo)
    agent.starts()
    agent.runs(command, 1)
    assert bool(repo.json("failures")["failures"]) is is_failure


def test_a_command_run_through_the_journal_counts_once(repo):
    agent = Claude(repo)
    agent.starts()
    agent.types("run", "--", "git", "no-such-command")
    assert agent.seen() == [("command", "git no-such-command", 1, "")]
    assert [failure["count"] for failure in repo.json("failures")["failures"]] == [1]


def test_cursor_running_claudes_hooks_too_counts_once(repo):
    agent = Cursor(repo)
    agent.starts()
    payload = agent.payload("afterFileEdit", file_path="app.py")
    agent.call("\ufeff" + payload, "hook", "cursor")
    agent.call(payload, "hook", "claude")
    assert agent.call(agent.payload("sessionStart"), "hook", "claude").out == ""
    assert agent.seen() == [("edit", "app.py", None, "")]


def test_a_patch_names_every_file_that_it_touches(repo):
    patch = (
        "*** Add File: a.py\n+x\n*** Update File: b.py\n*** Move to: c.py\n*** Delete File: d.py"
    )
    agent = Codex(repo)
    agent.send("PostToolUse", tool_name="apply_patch", tool_input={"command": patch})
    assert [event[1] for event in agent.seen()] == ["a.py", "b.py", "c.py", "d.py"]


def test_no_prompt_file_content_or_secret_is_stored(repo):
    agent = Claude(repo)
    agent.starts()
    agent.send("UserPromptSubmit", prompt="PRIVATE prompt")
    agent.says("Done, with token=PRIVATE1234567890.\n```\nPRIVATE code\n```")
    written = {"file_path": "app.py", "content": "PRIVATE content"}
    agent.send("PostToolUse", tool_name="Write", tool_input=written)
    agent.runs("API_TOKEN=PRIVATE1234567890 ./deploy", 2, "error: password=PRIVATE98765")
    agent.call('{"prompt": "PRIVATE', "hook", "claude")
    agent.ends()
    stored = [path for path in (repo.path / ".journal").rglob("*") if path.is_file()]
    assert records(repo) and not [path for path in stored if b"PRIVATE" in path.read_bytes()]


def test_a_hook_runs_no_check(repo):
    repo.journal("init", "--check", "tests=git tag ran")
    agent = Claude(repo)
    agent.starts(), agent.edits("app.py"), agent.send("Stop"), agent.ends()
    assert repo.git("tag") == ""


def test_an_agent_in_a_dependencys_checkout_stays_in_its_own_session(repo, tmp_path):
    other = Repository.create(tmp_path / "dependency")
    agent = Claude(repo)
    agent.starts()
    payload = agent.payload(
        "PostToolUse", cwd=str(other.path), tool_name="Bash", tool_input={"command": "make"}
    )
    other.spawn("hook", "claude", stdin=payload, env={"CLAUDE_PROJECT_DIR": str(repo.path)})
    assert not (other.path / ".journal").exists()
    assert len(agent.seen()) == 1


def test_what_killed_agents_left_behind_is_cleared_unless_it_holds_work(repo):
    Claude(repo, "idle").starts()
    Claude(repo, "gone").edits("app.py")
    folder = repo.path / ".journal/local/open"
    for name in ("agent-idle.json", "agent-gone.json"):
        stored = json.loads((folder / name).read_text())
        (folder / name).write_text(json.dumps(stored | {"started": "2020-01-01T10:00:00+00:00"}))
    (folder / "agent-gone.events").write_text('[1577873000, "edit", "app.py", null, ""]\n')
    (folder / "agent-old.events").write_text("")
    os.utime(folder / "agent-old.events", (0, time.time() - 8 * 86400))
    assert "never closed" in Claude(repo, "new").starts()
    assert [live.session.key for live in open_sessions(repo)] == ["agent-gone", "agent-new"]
    assert not (folder / "agent-old.events").exists()
