"""Claude Code: its hooks, its status line and its memory folder."""

import os
import re
from collections.abc import Iterator
from unicodedata import normalize

from journal.vendors.vendor import (
    HOOK_SECONDS,
    SERVER,
    AgentEvent,
    Hook,
    Vendor,
    command_event,
    edit_event,
    exit_field,
    failed_command_event,
    field,
    interruption_cause,
    percent_of,
    quiet_event,
    streams,
    text_field,
    transcript_rows,
)

MEMORY_INDEX = "MEMORY.md"
MEMORY_SETTING = "autoMemoryDirectory"
# Claude Code loads no more of the index than this.
LOADED_LINES = 200
LOADED_BYTES = 25_000

_LOCAL_SETTINGS = ".claude/settings.local.json"
PROJECT_SETTINGS = (_LOCAL_SETTINGS, ".claude/settings.json")
_LONGEST_NAME = 200
_SERVER = {"type": "stdio", **SERVER}
EDITS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
SHELLS = ("Bash", "PowerShell")
_QUESTIONS = ("permission_prompt", "elicitation_dialog")
_CONTEXT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class Claude(Vendor):
    name = "claude"
    title = "Claude Code"
    conversation_variable = "CLAUDE_CODE_SESSION_ID"
    project_variable = "CLAUDE_PROJECT_DIR"
    program = "claude"
    passes_environment = True
    skills_folder = ".claude/skills"
    hooks_file = ".claude/settings.json"
    hooks = (
        Hook("SessionStart", HOOK_SECONDS),
        Hook("UserPromptSubmit", HOOK_SECONDS),
        # The server is not told when the conversation enters a worktree, but this hook is.
        Hook("PreToolUse", HOOK_SECONDS, "mcp__journal__.*"),
        Hook("PostToolUse", HOOK_SECONDS, *EDITS, *SHELLS),
        Hook("PostToolUseFailure", HOOK_SECONDS, *SHELLS),
        Hook("Notification", HOOK_SECONDS),
        Hook("Stop", HOOK_SECONDS),
        Hook("StopFailure", HOOK_SECONDS),
        Hook("SessionEnd", HOOK_SECONDS),
    )
    has_posix_shell_on_windows = True
    mcp_file = ".mcp.json"
    mcp_entry = _SERVER
    instructions_file = "CLAUDE.md"
    import_line = "@AGENTS.md"
    has_status_line = True
    approval = "restart it, trust this folder, and approve the `journal` MCP server"

    def user_folder(self) -> str:
        return os.environ.get("CLAUDE_CONFIG_DIR") or super().user_folder()

    def store_path(self) -> str:
        return os.path.join(_config_folder(), "projects")

    def personal_settings(self) -> tuple[str, ...]:
        return user_settings(), _LOCAL_SETTINGS

    def read_activity(self, name: str, tool: str, payload: object) -> AgentEvent | None:
        if name == "PostToolUse" and tool in EDITS:
            return edit_event(field(payload, "tool_input"))
        if name == "PostToolUse" and tool in SHELLS:
            result = field(payload, "tool_response")
            if has_unknown_outcome(field(payload, "tool_input"), result):
                return command_event(payload, None)
            return command_event(payload, exit_field(result) or 0, streams(result))
        if name == "PostToolUseFailure" and tool in SHELLS:
            return failed_command_event(payload, text_field(payload, "error"))
        return AgentEvent("pause") if name == "PostToolUse" else _read_turn(name, payload)

    def read_context(self, payload: object, transcript: str) -> float | None:
        size = field(payload, "context_window", "context_window_size")
        for message in _replies(transcript) if size else ():
            counts = (field(message, "usage", key) for key in _CONTEXT_TOKENS)
            return percent_of(sum(count for count in counts if type(count) is int), size)
        return None


def has_unknown_outcome(given: object, result: object) -> bool:
    """Tell a command that has not ended, or exited with 1, from the success that it passes for."""
    doubts = ("interrupted", "backgroundTaskId", "returnCodeInterpretation")
    return bool(field(given, "run_in_background")) or any(field(result, key) for key in doubts)


def _replies(transcript: str) -> Iterator[object]:
    for row in transcript_rows(transcript, '"assistant"'):
        is_aside = field(row, "isSidechain") or field(row, "isApiErrorMessage")
        if field(row, "type") == "assistant" and not is_aside:
            yield field(row, "message")


def _read_turn(name: str, payload: object) -> AgentEvent | None:
    if name == "UserPromptSubmit":
        return AgentEvent("prompt")
    if name == "PreToolUse":
        return quiet_event("call")
    if name == "Stop":
        return quiet_event("turn end", text_field(payload, "last_assistant_message"))
    if name == "StopFailure":
        return quiet_event("interruption", interruption_cause(field(payload, "error")))
    if name == "Notification" and field(payload, "notification_type") in _QUESTIONS:
        return quiet_event("question", text_field(payload, "message"))
    if name == "Notification" and field(payload, "notification_type") == "idle_prompt":
        return quiet_event("question")  # No Stop follows a turn that the user broke off.
    return None


def status_line_folder(payload: object) -> str:
    return text_field(payload, "cwd") or text_field(payload, "workspace", "current_dir")


def context_percent(payload: object) -> float | None:
    """From the status line's payload."""
    percent = field(payload, "context_window", "used_percentage")
    if isinstance(percent, bool) or not isinstance(percent, int | float) or not percent >= 0:
        return None
    return min(percent, 100)


def _config_folder() -> str:
    return os.path.expanduser(Claude().user_folder())


def user_settings() -> str:
    return os.path.abspath(os.path.join(_config_folder(), "settings.json"))


def _spelled(path: str) -> str:
    # JavaScript counts a character such as an emoji as two.
    halves = re.sub("[\U00010000-\U0010ffff]", "--", normalize("NFC", path))
    return re.sub("[^a-zA-Z0-9]", "-", halves)


def folder_name(path: str) -> str:
    """Give the name under which it files what belongs to a folder, without a long one's hash."""
    return _spelled(path)[:_LONGEST_NAME]


def _project_name(main_checkout: str, projects: str) -> str:
    if len(name := _spelled(main_checkout)) <= _LONGEST_NAME:
        return name
    # The rest is a hash that differs between Claude Code's versions.
    start = name[:_LONGEST_NAME] + "-"
    known = os.listdir(projects) if os.access(projects, os.R_OK) else []
    return min((each for each in known if each.startswith(start)), default=start)


def default_memory_folder(main_checkout: str) -> str:
    projects = os.path.join(_config_folder(), "projects")
    named = os.environ.get("CLAUDE_CONFIG_DIR") and os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    name = named or _project_name(main_checkout, projects)
    return os.path.realpath(os.path.join(projects, name, "memory"))
