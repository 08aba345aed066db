"""Agents, played by sending the hook what the real programs send. For Cursor, what its docs say."""

import io
import json
import os
import sys
from itertools import count
from pathlib import Path
from unittest.mock import patch

from journal.repo.records import read_records, record_files
from journal.sessions.finished import read_session
from journal.sessions.open import read_open_sessions
from tests.repository import Repository

PYTEST_FAILURE = """\
=================================== FAILURES ===================================
__________________________________ test_value __________________________________

    def test_value():
>       assert VALUE == 2
E       assert 1 == 2

test_app.py:4: AssertionError
=========================== short test summary info ============================
FAILED test_app.py::test_value - assert 1 == 2
========================= 1 failed, 2 passed in 0.03s ==========================
"""
_calls = count(1)


def with_stdin(repo, data, *arguments):
    stdin = io.TextIOWrapper(io.BytesIO(data))
    # The hook at a session's end would take pytest out of its process group.
    with patch.object(sys, "stdin", stdin), patch.object(os, "setpgid", create=True):
        return repo.run(*arguments)


def open_sessions(repo):
    return read_open_sessions(repo.workspace).records


def records(repo):
    files = record_files(repo.workspace, ".journal/sessions")
    return read_records(repo.workspace, files, read_session).records


class Claude:
    name = "claude"
    flags = ()

    def __init__(self, repo: Repository, conversation="c-1", *, spawned=False):
        self.repo, self.conversation, self.spawned = repo, conversation, spawned
        self.to_person = []

    def common(self):
        place = {"cwd": str(self.repo.path), "transcript_path": str(self.transcript)}
        return {"session_id": self.conversation, **place}

    @property
    def transcript(self):
        return Path.home() / f"{self.name}-{abs(hash(self.conversation))}.jsonl"

    def transcribes(self, **row):
        with open(self.transcript, "a") as file:
            print(json.dumps(row), file=file)

    def is_prompted(self):
        return self.send("UserPromptSubmit", prompt="Carry on")

    def says(self, words):
        return self.send("Stop", stop_hook_active=False, last_assistant_message=words)

    def uses_context(self, percent):
        usage = {"input_tokens": 1000, "cache_read_input_tokens": percent * 10_000 - 1000}
        self.transcribes(type="assistant", message={"usage": usage, "content": []})

    def payload(self, event, **fields):
        return json.dumps({**self.common(), "hook_event_name": event, **fields})

    def call(self, text, *arguments):
        if self.spawned:
            return self.repo.spawn(*arguments, stdin=text)
        return with_stdin(self.repo, text.encode(), *arguments)

    def send(self, event, **fields):
        """Returns what the agent is told."""
        outcome = self.call(self.payload(event, **fields), "hook", self.name, *self.flags)
        assert (outcome.code, outcome.err) == (0, "")
        answer = json.loads(outcome.out or "{}")
        self.to_person += filter(None, [answer.pop("systemMessage", "")])
        return self.told(event, answer)

    def told(self, event, answer):
        if not answer:
            return ""
        assert list(answer) == ["hookSpecificOutput"]
        assert answer["hookSpecificOutput"]["hookEventName"] == event
        return answer["hookSpecificOutput"]["additionalContext"]

    def starts(self, source="startup"):
        return self.send("SessionStart", source=source)

    def ends(self, reason="other"):
        return self.send("SessionEnd", reason=reason)

    def edits(self, file, content="changed\n"):
        self.repo.write(file, content)
        return self.reports_edit(str(self.repo.path / file))

    def reports_edit(self, path):
        window = {"context_window": {"context_window_size": 1_000_000}}
        return self.send("PostToolUse", tool_name="Edit", tool_input={"file_path": path}, **window)

    def runs(self, command, code=0, output="", **fields):
        tool = {"tool_name": "Bash", "tool_input": {"command": command}, **fields}
        if code:
            return self.send("PostToolUseFailure", error=f"Exit code {code}\n{output}", **tool)
        result = {"stdout": output, "stderr": "", "interrupted": False}
        return self.send("PostToolUse", tool_response=result, **tool)

    def shows_context(self, percent):
        payload = {**self.common(), "context_window": {"used_percentage": percent}}
        return self.call(json.dumps(payload), "statusline").out

    def environment(self):
        return {"CLAUDE_CODE_SESSION_ID": self.conversation}

    def types(self, *arguments):
        """Runs `journal` in the agent's shell, which the hook then hears of."""
        with patch.dict(os.environ, self.environment()):
            outcome = self.repo.run(*arguments)
        words = " ".join(f'"{word}"' if " " in word else word for word in arguments)
        self.runs(f"journal {words}", outcome.code, outcome.out + outcome.err)
        return outcome

    def seen(self):
        """The events of its open session, without their times."""
        key = f"agent-{self.conversation}"
        (live,) = (live for live in open_sessions(self.repo) if live.session.key == key)
        return [tuple(event[1:5]) for event in live.events]


class Codex(Claude):
    name = "codex"

    def reports_edit(self, path):
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n+*** Add File: no\n*** End Patch"
        return self.send("PostToolUse", tool_name="apply_patch", tool_input={"command": patch})

    def runs(self, command, code=0, output=""):
        call = f"call_{next(_calls)}"
        item = {"type": "CommandExecution", "id": call, "cwd": self.repo.path.as_uri()}
        self.logs(type="item_completed", item=item | {"exit_code": code})
        tool = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": call}
        return self.send("PostToolUse", tool_response=output, **tool)

    def logs(self, **payload):
        self.transcribes(type="event_msg", payload=payload)

    def uses_context(self, percent):
        usage = {"total_tokens": percent * 2584}
        self.logs(
            type="token_count", info={"last_token_usage": usage, "model_context_window": 258400}
        )

    def environment(self):
        return {"CODEX_THREAD_ID": self.conversation}


class Gemini(Claude):
    name = "gemini"

    def reports_edit(self, path):
        return self.send("AfterTool", tool_name="replace", tool_input={"file_path": path})

    def runs(self, command, code=0, output="", **arguments):
        status = f"Exit Code: {code}\n" if code else ""
        text = f"Output: {output or '(empty)'}\n{status}Process Group PGID: 4242"
        result = {"llmContent": f"<untrusted_context>\n{text}\n</untrusted_context>"}
        tool = {"tool_name": "run_shell_command", "tool_input": {"command": command, **arguments}}
        return self.send("AfterTool", tool_response=result, **tool)

    def is_prompted(self):
        return self.send("BeforeAgent", prompt="Carry on")

    def says(self, words):
        return self.send("AfterAgent", prompt="Carry on", prompt_response=words)

    def uses_context(self, percent):
        tokens = {"total": percent * 10_486}
        self.transcribes(type="gemini", content="", tokens=tokens, model="gemini-2.5-pro")

    def environment(self):
        return {"GEMINI_CLI": "1"}


class Cursor(Claude):
    name = "cursor"

    def common(self):
        roots = [str(self.repo.path)]
        return {
            "conversation_id": self.conversation,
            "workspace_roots": roots,
            "cursor_version": "2",
        }

    def told(self, event, answer):
        assert set(answer) <= {"additional_context"}
        return answer.get("additional_context", "")

    def starts(self, source="startup"):
        return self.send("sessionStart")

    def ends(self, reason="completed"):
        return self.send("sessionEnd", reason=reason)

    def reports_edit(self, path):
        assert self.send("afterFileEdit", file_path=path) == ""
        return self.send("postToolUse", tool_name="Write", tool_input={"file_path": path})

    def runs(self, command, code=0, output=""):
        result = json.dumps({"exitCode": code, "stdout": output})
        tool = {"tool_name": "Shell", "tool_input": {"command": command}}
        return self.send("postToolUse", tool_output=result, **tool)

    def says(self, words):
        return self.send("afterAgentResponse", text=words) + self.send("stop", status="completed")

    def environment(self):
        return {"CURSOR_AGENT": "1"}


class OpenCode(Claude):
    name = "opencode"

    def is_prompted(self):
        return self.send("chat.message")

    def says(self, words):
        return self.send("text.complete", text=words) + self.send("session.idle")

    def reports_edit(self, path):
        return self.send("tool.execute.after", tool_name="edit", tool_input={"filePath": path})

    def runs(self, command, code=0, output=""):
        tool = {"tool_name": "bash", "tool_input": {"command": command}}
        return self.send("tool.execute.after", exit_code=code, output=output, **tool)

    def environment(self):
        return {"JOURNAL_OPENCODE_SESSION": self.conversation}


VENDORS = (Claude, Codex, Gemini, Cursor, OpenCode)
