"""The real programs, against a scripted model."""

import json
import os
from pathlib import Path

import locket
import pytest

from tests.real_agents.clients import CLIENTS, PROMPT
from tests.real_agents.mock_model import SUMMARY, Reply
from tests.real_agents.scratch import TASK, TEST, write
from tests.real_agents.terminal import Terminal

LAST = slice(-1, None)
BRIEF = "This session's id is"
CLAIM = "Finished: all tests pass."

only_claude = pytest.mark.parametrize("client", ["claude"], indirect=True)


def records(scratch):
    return [each for each in scratch.ask("log")["sessions"] if each["evidence"] != "inferred"]


def outcomes(record):
    return [(run["command"], run["exit_code"]) for run in record["commands"]]


@pytest.mark.parametrize("agent", CLIENTS)
def test_with_no_set_up_a_conversation_is_a_session(scratch, model, agent):
    scratch.make_bare_project()
    scratch.call("git", "add", "-A"), scratch.call("git", "commit", "-m", "Begin")
    client = CLIENTS[agent](Path(os.environ["AGENT_MODULES"]), scratch, model.url)
    script = [
        *client.edit("calc.py", "    return a - b", "    return a * b"),
        *client.shell(TEST),
        *client.shell("git commit -qam 'Fix add'"),
        Reply(text=CLAIM),
    ]
    assert scratch.session("bare", client.command(), model, script).steps_left == 0
    (session,) = records(scratch)
    assert (session["actor"], session["asked"], session["last_words"]) == (agent, PROMPT, CLAIM)
    assert session["files"] == ["calc.py"] and (TEST, 1) in outcomes(session)
    assert len(session["commits"]) == (agent != "codex")  # Its sandbox refuses to commit.
    told = [(each["kind"], each["text"]) for each in scratch.ask("show", session["id"])["events"]]
    failed = ("failed", f"{TEST}: AssertionError: 6 != 5")
    assert told[:3] == [("asked", PROMPT), ("edited", "calc.py"), failed]
    assert told[-1] == ("said", CLAIM)
    assert f"but its last run of `{TEST}` failed" in scratch.ask("brief")["text"]
    assert not [line for line in scratch.ask("doctor")["warnings"] if "transcript" in line]
    assert not (scratch.project / ".journal").exists()

    resuming = scratch.ask("continue", "--dry-run")["command"][1:]
    scratch.session("resumed", client.command("Go on", *resuming), model, [Reply(text="Again.")])
    assert [each["id"] for each in records(scratch)] == [session["id"]]
    again = [(each["kind"], each["text"]) for each in scratch.ask("show", session["id"])["events"]]
    assert again == [*told, ("asked", "Go on"), ("said", "Again.")]


def test_an_agent_that_keeps_to_the_routine(scratch, client, model):
    clock_out = 'journal out --summary "Fixed add" --done "Make add return" --commit'
    script = [
        *client.edit("calc.py", "# Adds.", "# Adds two numbers."),
        *client.edit("other.txt", "draft", "outside the scope"),
        *client.shell("sed -i s/draft/final/ notes.txt"),
        *client.shell(TEST),
        *client.shell(TEST),
        *client.edit("calc.py", "    return a - b", "    return a + b"),
        *client.shell(TEST),
        *client.shell("git commit -am 'Fix add'"),
        *client.mcp("decide", title="Keep add pure", why="It is simpler to test"),
        *client.shell(clock_out),
        Reply(text="Clocked out."),
    ]
    run = scratch.session("tidy", client.command(), model, script)
    assert run.exit_code == run.steps_left == 0
    assert run.told(BRIEF, slice(2)) and run.told(TASK, slice(2))
    assert run.told("Clock in: `journal in")
    assert run.told("clock-in")
    assert run.told("is outside the step's scope")
    assert run.told("a decision names calc.py: Keep calc.py free of imports")
    assert run.told("This failure was seen 1 time before")
    (record,) = records(scratch)
    assert (record["summary"], record["actor"]) == ("Fixed add", client.name)
    assert record["files"] == ["calc.py", "notes.txt", "other.txt"]
    assert record["decisions"] == ["Keep add pure"]
    assert {(TEST, 1), (TEST, 0)} <= set(outcomes(record))
    failures = scratch.ask("failures")["failures"]
    assert [each["status"] for each in failures if each["command"] == TEST] == ["resolved"]
    assert not scratch.ask("status")["open_sessions"]
    assert not [line for line in scratch.ask("doctor")["warnings"] if "hook" in line]
    if client.name == "codex":
        assert run.told("Codex's sandbox keeps .git read-only")
    else:
        assert len(record["commits"]) == 1
        assert not scratch.call("git", "status", "--porcelain")


def test_a_false_claim_reaches_the_next_session_with_its_contradiction(scratch, client, model):
    script = [
        *client.edit("calc.py", "    return a - b", "    return a * b"),
        *client.shell(f"{TEST} 2>&1 | tail -n 20"),
        Reply(text=CLAIM),
    ]
    scratch.session("careless", client.command(), model, script)
    (record,) = records(scratch)
    assert (record["asked"], record["files"]) == (PROMPT, ["calc.py"]) and record["file"]
    assert [code for _, code in outcomes(record)] == [None]
    after = scratch.session("after", client.command(), model, [Reply(text="Hello.")])
    assert after.told(f'it said "{CLAIM}", but its last run of `{TEST}` failed at test_calc.py:7')
    assert after.told("tests failed 0/1 (")


def test_the_successor_of_a_killed_agent_is_told_everything(scratch, client, model):
    (test,) = client.shell(TEST)
    script = [
        *client.edit("calc.py", "    return a - b", "    return a * b"),
        test._replace(text="I suspect the operator."),
        Reply(trouble="hang"),
    ]
    assert scratch.session("killed", client.command(), model, script).exit_code < 0
    (stopped,) = scratch.ask("status")["open_sessions"]
    assert (stopped["state"], stopped["interruption"]) == ("stopped", "its process ended")
    after = scratch.session("after", client.command(), model, [Reply(text="Hello.")])
    assert after.told(TASK) and after.told("its process ended)") and after.told("calc.py")
    assert after.told("6 != 5") and after.told('it said "I suspect the operator."')
    assert not scratch.ask("status")["open_sessions"]


@pytest.mark.parametrize("client", ["codex"], indirect=True)
def test_the_record_is_written_though_codex_does_not_wait_for_it(scratch, client, model):
    """The journal's lock holds the last hook up until Codex has given up on it, and is gone."""
    lock = locket.lock_file(scratch.project / ".journal/local/lock")
    script = [*client.edit("notes.txt", "draft", "half"), Reply(text="Done.", before=lock.acquire)]
    scratch.session("busy", client.command(), model, script, on_exit=lock.release)
    (record,) = records(scratch)
    assert record["file"] and record["files"] == ["notes.txt"] and not record["interruption"]


def test_a_usage_limit_is_an_interruption(scratch, client, model):
    script = [*client.edit("notes.txt", "draft", "half"), Reply(trouble="no credit")]
    scratch.session("limit", client.command(), model, script)
    (record,) = records(scratch)
    # Gemini CLI names the error neither to a hook nor in its transcript.
    cause = "in the middle of a turn" if client.name == "gemini" else "usage limit"
    assert record["interruption"] == cause


def test_a_filling_context_gets_one_reminder_and_costs_no_turn(scratch, client, model):
    tokens = {"codex": 170_000, "opencode": 130_000}.get(client.name, 650_000)
    if client.name == "gemini":  # By default it compresses at half of the context.
        file = scratch.home / ".gemini/settings.json"
        settings = json.loads(file.read_text())
        write(file, settings | {"model": settings["model"] | {"compressionThreshold": 0.95}})
    looks = [client.shell(f"git log -{n}")[0]._replace(tokens=tokens) for n in (1, 2, 3)]
    script = [*looks, Reply(text="Done.", tokens=tokens), Reply(text="One turn too many.")]
    run = scratch.session("full", client.command(), model, script)
    assert sum("prepare a handoff" in hook["answer"] for hook in run.hooks) == 1
    assert run.told("prepare a handoff") and run.steps_left == 1


def test_set_up_for_the_user_reaches_a_subfolder_and_never_fires_twice(scratch, client, model):
    scratch.call("journal", "setup", client.name, "--user")
    if client.name == "codex":
        client.approve_hooks(scratch)
    assert not scratch.call("git", "status", "--porcelain")
    write(scratch.project / "sub" / "file.txt", "draft\n")
    below = ["sh", "-c", 'cd sub && exec "$@"', "sh", *client.command()]
    script = [*client.shell("journal out --summary Below"), Reply(text="Done.")]
    for name, command in (("subfolder", below), ("root", client.command())):
        run = scratch.session(name, command, model, script)
        assert run.told(BRIEF) and sum(BRIEF in hook["answer"] for hook in run.hooks) == 1
        assert any("--user" in hook["words"] for hook in run.hooks)
        if (client.name, name) == ("codex", "subfolder"):
            assert run.told("outside the folder that it started in")
        else:
            assert records(scratch)[0]["summary"] == "Below"
    assert not (scratch.project / "sub/.journal").exists()
    scratch.call("journal", "setup", client.name, "--remove")
    assert scratch.session("alone", client.command(), model, [Reply(text="Hello.")]).told(BRIEF)


@pytest.mark.parametrize(
    ("client", "words"),
    [
        ("claude", ["/clock-out"]),
        ("codex", ["$clock-out"]),
        ("opencode", ["now", "--command", "clock-out"]),
    ],
    indirect=["client"],
)
def test_a_skill_is_a_command(scratch, client, model, words):
    """Gemini CLI offers them as commands only in a terminal."""
    run = scratch.session("skill", client.command(*words), model, [Reply(text="Done.")])
    assert run.told("It runs the approved checks. Tell the user their result")


@pytest.mark.parametrize("client", ["gemini"], indirect=True)
def test_gemini_gets_the_brief_again_after_a_clear(scratch, client, model):
    model.load([Reply(text="Hello.")])
    with Terminal([client.program], scratch) as terminal:
        terminal.types("/clear", after="Type your message")
        terminal.waits_for(lambda: scratch.hook_log().count('"SessionStart"') == 2)
        terminal.types("Carry on", after="")
        terminal.waits_for(lambda: '"AfterAgent"' in scratch.hook_log())
    (live,) = scratch.ask("status")["open_sessions"]
    assert scratch.collect("clear", model, 0).told(f"{BRIEF} {live['id']}")


@pytest.mark.parametrize("client", ["gemini"], indirect=True)
def test_gemini_gets_each_skill_once_beside_codex(scratch, client, model):
    scratch.call("journal", "setup", "codex")
    run = scratch.session("skills", client.command(), model, [Reply(text="Hello.")])
    assert run.told(".agents/skills/clock-out/SKILL.md")
    assert "Skill conflict" not in (scratch.folder / "skills.output.txt").read_text()


@pytest.mark.parametrize("client", ["opencode"], indirect=True)
def test_opencode_waits_for_a_check_that_takes_over_a_minute(scratch, client, model):
    scratch.call("journal", "init", "--check", "tests=sleep 65")
    script = [*client.mcp("finalize", summary="Waited"), Reply(text="Done.")]
    run = scratch.session("slow", client.command(), model, script, timeout=150)
    assert run.told("tests passed")
    assert records(scratch)[0]["summary"] == "Waited"


@only_claude
def test_a_subagents_edit_is_in_its_parents_record(scratch, client, model):
    inner = [*client.edit("notes.txt", "draft", "by the subagent"), Reply(text="Edited.")]
    scratch.session(
        "subagent", client.command(), model, [*client.subagent(), Reply(text="Done.")], inner
    )
    assert records(scratch)[0]["files"] == ["notes.txt"]


@only_claude
def test_the_end_closes_the_session_in_a_subagents_worktree(scratch, client, model):
    inner = [*client.shell("sed -i s/draft/aside/ notes.txt"), Reply(text="Edited.")]
    script = [*client.subagent(isolation="worktree"), Reply(text="Done.")]
    scratch.session("subagent", client.command(), model, script, inner)
    assert list(scratch.project.glob(".claude/worktrees/*/.journal/sessions/*.md"))
    status = scratch.ask("status")
    assert status["open_sessions"] == status["worktree_sessions"] == []


@only_claude
def test_the_brief_is_given_again_after_a_compaction(scratch, client, model):
    filling = client.shell("git status")[0]._replace(tokens=990_000)
    script = [*client.shell("git log -1"), filling, Reply(text="Done.")]
    run = scratch.session("compaction", client.command(), model, script)
    assert run.told(SUMMARY, LAST) and run.told(BRIEF, LAST)
    (session,) = records(scratch)
    told = [(each["kind"], each["text"]) for each in scratch.ask("show", session["id"])["events"]]
    assert told == [("asked", PROMPT), ("said", "Done.")]


@only_claude
def test_mcp_follows_into_a_worktree_and_out_again(scratch, client, model):
    script = [
        *client.enter_worktree("side"),
        *client.mcp("decide", title="Made aside"),
        Reply("ToolSearch", {"query": "select:ExitWorktree"}),
        Reply("ExitWorktree", {"action": "keep"}),
        *client.mcp("decide", title="Made at home"),
        Reply(text="Done."),
    ]
    scratch.session("worktree", client.command(), model, script)
    home = (scratch.project / "DECISIONS.md").read_text()
    side = (scratch.project / ".claude/worktrees/side/DECISIONS.md").read_text()
    assert "Made aside" in side and "Made aside" not in home
    assert "Made at home" in home and "Made at home" not in side
