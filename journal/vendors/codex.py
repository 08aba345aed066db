"""Codex. What its hooks leave out is in its transcript, whose format is not promised to stay."""

import os
import re

from journal.vendors.vendor import (
    HOOK_SECONDS,
    SERVER,
    AgentEvent,
    Hook,
    Vendor,
    command_event,
    exit_field,
    field,
    is_refusal,
    number_after,
    patch_event,
    percent_of,
    quiet_event,
    streams,
    text_field,
    transcript_rows,
)

_NO_STATUS = (
    "A command's exit status was not found in Codex's transcript, so its outcome is unknown. "
    "This version of Codex may write another format; `journal run -- COMMAND` sees the status."
)


class Codex(Vendor):
    name = program = "codex"
    title = "Codex"
    conversation_variable = "CODEX_THREAD_ID"
    conversation_meta = "threadId"
    sandbox_note = (
        "Codex's sandbox keeps .git read-only, and all outside the folder that it started in. "
        "Commit outside Codex, or approve the command there."
    )
    skills_folder = ".agents/skills"
    hooks_file = ".codex/hooks.json"
    hooks = (
        Hook("SessionStart", HOOK_SECONDS),
        Hook("UserPromptSubmit", HOOK_SECONDS),
        Hook("PermissionRequest", HOOK_SECONDS),
        Hook("PostToolUse", HOOK_SECONDS, "Bash", "apply_patch"),
        Hook("Stop", HOOK_SECONDS),
        Hook("SessionEnd", 3),  # the most that Codex allows
    )
    mcp_file = ".codex/config.toml"
    # Approvals of checks are found through XDG_STATE_HOME, and `finalize` runs the checks.
    mcp_entry = SERVER | {"env_vars": ["XDG_STATE_HOME"], "tool_timeout_sec": 900}
    overriding_file = "AGENTS.override.md"
    user_approval = "approve the hooks with /hooks; until then it skips them"
    approval = f"trust this project, then {user_approval}"
    limits = (
        sandbox_note,
        'With approval_policy = "never", Codex refuses the MCP tools `finalize` and `run_check` '
        'unless you set approval_mode = "approve" under [mcp_servers.journal.tools.NAME].',
    )

    def user_folder(self) -> str:
        return os.environ.get("CODEX_HOME") or super().user_folder()

    def store_path(self) -> str:
        return os.path.join(os.path.expanduser(self.user_folder()), "sessions")

    def user_path(self, file: str) -> str:
        return f"~/{file}" if file == self.skills_folder else super().user_path(file)

    def read_activity(self, name: str, tool: str, payload: object) -> AgentEvent | None:
        if name == "UserPromptSubmit":
            return AgentEvent("prompt")
        if name == "PermissionRequest":
            return quiet_event("question", f"Codex needs your permission to use {tool}")
        if name == "Stop":
            return quiet_event("turn end", text_field(payload, "last_assistant_message"))
        if name == "PostToolUse" and tool == "Bash":
            return _read_command(payload)
        if name == "PostToolUse" and tool == "apply_patch":
            first = text_field(payload, "tool_response").partition("\n")[0]
            if not (number_after(first, "Exit code: ") or first.startswith("apply_patch verif")):
                return patch_event(text_field(payload, "tool_input", "command"))
        return None

    def read_context(self, payload: object, transcript: str) -> float | None:
        for row in transcript_rows(transcript, '"token_count"'):
            if info := field(row, "payload", "info"):
                used = field(info, "last_token_usage", "total_tokens")
                return percent_of(used, field(info, "model_context_window"))
        return None


def _read_command(payload: object) -> AgentEvent:
    """The response is the command's bare output, so a status in there is only something printed."""
    result, call = field(payload, "tool_response"), text_field(payload, "tool_use_id")
    rows = transcript_rows(text_field(payload, "transcript_path"), f'"{call}"') if call else ()
    items = (field(row, "payload", "item") for row in rows)
    item = next((item for item in items if field(item, "id") == call), None)
    exit_code = exit_field(item or field(result, "metadata") or result)
    event = command_event(payload, exit_code, streams(result) or text_field(result))
    event.command_folder = path_of_url(text_field(item, "cwd"))
    # A command that the sandbox refused never gets its line in the transcript.
    if exit_code is None and not is_refusal(event.output):
        event.doubt = _NO_STATUS
    return event


def path_of_url(url: str) -> str:
    """Importing urllib would cost the hook more than all of its work."""
    path = url.removeprefix("file:///" if os.name == "nt" else "file://").encode(errors="replace")
    unquoted = re.sub(rb"%([0-9A-Fa-f]{2})", lambda code: bytes([int(code[1], 16)]), path)
    return unquoted.decode(errors="surrogateescape")
