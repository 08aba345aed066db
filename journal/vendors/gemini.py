"""Gemini CLI."""

import os
from collections.abc import Iterator

from journal.vendors.vendor import (
    HOOK_SECONDS,
    AgentEvent,
    Hook,
    Vendor,
    command_event,
    edit_event,
    field,
    number_after,
    percent_of,
    quiet_event,
    text_field,
    transcript_rows,
)

EDITS = ("write_file", "replace")
SHELL = "run_shell_command"
_TAILS = ("Exit Code:", "Signal:", "Background PIDs:", "Process Group PGID:", "</")
_TIMEOUT = HOOK_SECONDS * 1000
_CONTEXT_TOKENS = 1_048_576  # of every Gemini model. The transcript does not give it.


class Gemini(Vendor):
    name = program = "gemini"
    title = "Gemini CLI"
    conversation_variable = "GEMINI_SESSION_ID"
    mark_variable = "GEMINI_CLI"
    project_variable = "GEMINI_PROJECT_DIR"
    skills_folder = ".agents/skills"  # which Codex needs too
    second_skills_folder = ".gemini/skills"
    hooks_file = mcp_file = ".gemini/settings.json"
    hooks = (
        Hook("SessionStart", _TIMEOUT),
        Hook("BeforeAgent", _TIMEOUT),
        Hook("AfterTool", _TIMEOUT, *EDITS, SHELL),
        Hook("Notification", _TIMEOUT),
        Hook("AfterAgent", _TIMEOUT),
        Hook("PreCompress", _TIMEOUT),
        Hook("SessionEnd", _TIMEOUT),
    )
    instructions_file = "GEMINI.md"
    import_line = "@./AGENTS.md"
    approval = (
        "restart it, trust this folder, and approve the hooks and the `journal` tools if it asks"
    )

    def user_folder(self) -> str:
        return f"{os.environ.get('GEMINI_CLI_HOME') or '~'}/.gemini"

    def store_path(self) -> str:
        return os.path.join(os.path.expanduser(self.user_folder()), "tmp")

    def user_path(self, file: str) -> str:
        return f"{self.user_folder().removesuffix('/.gemini')}/{file}"

    def read_start(self, source: str) -> AgentEvent:
        """After /clear it drops the hook's answer, so the brief has to wait for the prompt."""
        return quiet_event("start") if source == "clear" else super().read_start(source)

    def read_activity(self, name: str, tool: str, payload: object) -> AgentEvent | None:
        if name == "BeforeAgent":
            return AgentEvent("prompt")
        if name == "AfterAgent":
            words = text_field(payload, "prompt_response")
            return quiet_event("turn end", words.removeprefix("[no response text]"))
        if name == "Notification":
            return quiet_event("question", text_field(payload, "message"))
        if name == "PreCompress" and field(payload, "trigger") == "manual":
            # The automatic one also comes before turns in which nothing is compressed.
            return AgentEvent("compaction", can_answer=False)
        if name == "AfterTool" and tool in EDITS:
            failed = field(payload, "tool_response", "error")
            return None if failed else edit_event(field(payload, "tool_input"))
        if name == "AfterTool" and tool == SHELL:
            result = text_field(payload, "tool_response", "llmContent")
            event = command_event(payload, *read_result(result))
            event.command_folder = text_field(payload, "tool_input", "dir_path")
            return event
        return None

    def read_context(self, payload: object, transcript: str) -> float | None:
        for reply in _replies(transcript):
            if field(reply, "tokens") and text_field(reply, "model").startswith("gemini"):
                return percent_of(field(reply, "tokens", "total"), _CONTEXT_TOKENS)
        return None


def _replies(transcript: str) -> Iterator[object]:
    rows = transcript_rows(transcript, '"gemini"')
    return (row for row in rows if field(row, "type") == "gemini")


def read_result(text: str) -> tuple[int | None, str]:
    """Only a command that ran to its end has this form, and one that passed has no status in it."""
    lines = text.removeprefix("<untrusted_context>\n").rstrip().rsplit("\n", len(_TAILS))
    tails = []
    while lines and lines[-1].startswith(_TAILS):
        tails.append(lines.pop())
    output = "\n".join(lines)
    for tail in tails:
        if (exit_code := number_after(tail, "Exit Code:")) is not None:
            return exit_code, output.split("Output: ", 1)[-1]
    names = {tail.partition(":")[0] for tail in tails}
    has_ended = "Process Group PGID" in names and not names & {"Signal", "Background PIDs"}
    if has_ended and output.startswith("Output: "):
        return 0, output.removeprefix("Output: ")
    return None, ""
