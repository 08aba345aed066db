import json
import os
import shlex
import signal
import subprocess
import sys
import time

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from journal.machine.liveness import process_space
from journal.repo.lock import locked
from journal.sessions.model import AgentProcess
from journal.sessions.open import save_process
from journal.vendors import VENDORS
from journal.vendors.events import read_event
from tests.agents.replay import Claude, Codex, open_sessions, records, with_stdin
from tests.repository import COMMAND, Repository


def swallowed(repo):
    return [line for line in repo.json("doctor")["warnings"] if "hook swallowed" in line]


@pytest.mark.parametrize("words", [[], ["--bad"], ["vim"], ["claude", "--bad"], ["claude", "x"]])
def test_bad_arguments_exit_0_and_doctor_shows_them(repo, words):
    assert repo.spawn("hook", *words, stdin=Claude(repo).payload("Stop")) == (0, "", "")
    assert "must be one of claude" in swallowed(repo)[0]


@pytest.mark.parametrize(
    "payload",
    [b"", b"{", b"[]", b"null", b"{}", b"\xff\xfe\0", b"[" * 200_000, b'{"a": 1} x'],
    ids=lambda payload: repr(payload[:10]),
)
def test_a_malformed_payload_exits_0_and_doctor_shows_it(repo, payload):
    assert with_stdin(repo, payload, "hook", "claude") == (0, "", "")
    assert "malformed" in swallowed(repo)[0]
    assert repo.git("status", "--porcelain") == ""


def test_a_failure_with_50_mb_of_output_is_recorded_small(repo):
    agent = Claude(repo, spawned=True)
    agent.runs("make", 2, "a line of noise\n" * 3_200_000 + "error: the end")
    assert "the end" in repo.json("failures")["failures"][0]["error"]
    assert sum(path.stat().st_size for path in (repo.path / ".journal").rglob("*")) < 200_000
    assert repo.spawn("out", "--summary", "Tried the build").code == 0


def test_a_broken_config_is_told_to_the_person_and_blocks_nothing(repo):
    repo.write(".journal/config.toml", "[checks\n")
    agent = Claude(repo)
    assert (agent.starts(), agent.edits("app.py"), agent.ends()) == ("", "", "")
    (message,) = agent.to_person
    assert "not recording" in message and "config.toml" in message
    assert "config.toml" in swallowed(repo)[0]


def test_an_agent_that_stops_listening_still_sees_exit_0(repo):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([COMMAND, "hook", "claude"], cwd=repo.path, **pipes) as hook:
        hook.stdout.close()
        hook.stdin.write(Claude(repo).payload("SessionStart").encode())
        hook.stdin.close()
        assert (hook.stderr.read(), hook.wait()) == (b"", 0)


def test_outside_any_project_a_hook_writes_nothing(tmp_path):
    agent = Claude(Repository(tmp_path), spawned=True)
    assert agent.starts() == ""
    agent.call("{", "hook", "claude")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("conversation", ["../../escape", "a/b", "x" * 5000, "한글\0", ""])
def test_any_conversation_id_names_a_file_in_the_journal(repo, conversation):
    agent = Claude(repo, conversation)
    agent.starts(), agent.edits("app.py"), agent.edits("app.py")
    assert [len(live.events) for live in open_sessions(repo)] == [2]
    assert repo.git("status", "--porcelain") == "M app.py"


KEYS = (
    "tool_input tool_response tool_output command file_path error error_message llmContent cwd "
    "session_id workspace_roots metadata exit_code exitCode"
)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8) | st.just("Exit code ²"),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4)
    ),
    max_leaves=6,
)


@given(st.dictionaries(st.sampled_from(KEYS.split()), ANYTHING, max_size=6))
def test_fields_of_any_type_are_read_without_an_error(fields):
    events = ("PostToolUse", "PostToolUseFailure", "AfterTool", "postToolUse", "afterFileEdit")
    tools = ("Bash", "Edit", "apply_patch", "Shell", "run_shell_command", "replace")
    for agent in VENDORS:
        for named in ({"hook_event_name": e, "tool_name": t} for e in events for t in tools):
            if event := read_event(agent, json.loads(json.dumps(fields | named))):
                texts = (event.command, event.output, event.folder, *event.paths)
                assert all(isinstance(text, str) for text in texts)
                assert event.exit_code is None or type(event.exit_code) is int


@pytest.mark.parametrize(
    "command",
    [
        "<<a " * 9000,
        "cat <<END > a" + "\n" * 40_000,
        "make <<" + "a" * 40_000,
        '"' + '\\"' * 20_000,
    ],
    ids=["many", "unclosed", "long", "quotes"],
)
def test_a_huge_or_unfinished_command_is_recorded_short(repo, command):
    agent = Claude(repo)
    agent.runs(command)
    ((kind, text, *_),) = agent.seen()
    assert kind == "command" and len(text) <= 300


@pytest.mark.skipif(sys.platform == "win32", reason="uses process groups")
def test_the_last_hook_writes_its_record_though_the_agent_kills_its_group(repo):
    agent = Codex(repo)
    agent.edits("app.py")
    command = f"{shlex.quote(COMMAND)} hook codex || true"
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with locked(repo.workspace):
        shell = subprocess.Popen(command, shell=True, start_new_session=True, **pipes)
        shell.stdin.write(agent.payload("SessionEnd").encode())
        shell.stdin.close()
        while all(
            os.getpgid(hook.pid) == shell.pid for hook in psutil.Process(shell.pid).children()
        ):
            assert shell.poll() is None
            time.sleep(0.01)
        os.killpg(shell.pid, signal.SIGKILL)
    with shell:
        shell.stdout.read()  # to the hook's end
    assert records(repo)[0].files == ("app.py",)


def test_an_agent_that_exits_while_its_last_hook_runs_was_not_killed(repo):
    agent = Codex(repo)
    agent.starts(), agent.edits("app.py"), agent.says("Done.")
    with subprocess.Popen([sys.executable, "-c", ""]) as gone:
        save_process(repo.workspace, "agent-c-1", AgentProcess(gone.pid, process_space()))
    agent.ends()
    assert records(repo)[0].interruption == ""
