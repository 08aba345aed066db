"""Cursor."""

import os

from journal.vendors.vendor import (
    API_ERROR,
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
    parse_json,
    quiet_event,
    streams,
    text_field,
)


class Cursor(Vendor):
    name = "cursor"
    title = "Cursor"
    mark_variable = "CURSOR_AGENT"
    payload_mark = "cursor_version"  # It runs Claude Code's hooks as well as its own.
    skills_folder = ".cursor/skills"
    hooks_file = ".cursor/hooks.json"
    hooks = (
        Hook("sessionStart", HOOK_SECONDS),
        Hook("afterFileEdit", HOOK_SECONDS),
        Hook("postToolUse", HOOK_SECONDS),
        Hook("postToolUseFailure", HOOK_SECONDS),
        Hook("afterAgentResponse", HOOK_SECONDS),
        Hook("stop", HOOK_SECONDS),
        Hook("preCompact", HOOK_SECONDS),
        Hook("sessionEnd", HOOK_SECONDS),
    )
    flat_hooks = True
    mcp_file = ".cursor/mcp.json"
    # Cursor need not start a server in the project's folder.
    mcp_entry = SERVER | {"args": ["-C", "${workspaceFolder}", "mcp"]}
    approval = "trust this workspace, and approve the `journal` server in its MCP settings"

    def read_activity(self, name: str, tool: str, payload: object) -> AgentEvent | None:
        if name == "afterFileEdit":
            return edit_event(payload, can_answer=False)
        if name == "afterAgentResponse":
            return quiet_event("words", text_field(payload, "text"))
        if name == "stop":
            has_failed = field(payload, "status") == "error"
            return quiet_event("interruption", API_ERROR) if has_failed else quiet_event("turn end")
        if name == "preCompact":
            return AgentEvent("compaction", can_answer=False)
        if name == "postToolUseFailure" and tool == "Shell":
            return _read_failure(payload)
        if name == "postToolUse" and tool == "Shell":
            result = field(payload, "tool_output")
            try:
                result = parse_json(result) if isinstance(result, str) else result
            except ValueError:
                result = None
            return command_event(payload, exit_field(result), streams(result))
        return AgentEvent("pause") if name == "postToolUse" else None

    def conversation(self, payload: object) -> str:
        return text_field(payload, "conversation_id") or super().conversation(payload)

    def folder(self, payload: object) -> str:
        """Of several roots, the one that holds the edited file, or else the first journal."""
        listed = field(payload, "workspace_roots")
        roots = [r for r in listed if isinstance(r, str)] if isinstance(listed, list) else []
        file = text_field(payload, "file_path")
        likely = (
            super().folder(payload),
            *(root for root in roots if file.startswith(os.path.join(root, ""))),
            *(root for root in roots if os.path.isdir(os.path.join(root, ".journal"))),
            *roots,
        )
        return next(filter(None, likely), "")

    def reply(self, payload: object, to_agent: str, to_person: str) -> dict[str, object]:
        return {"additional_context": to_agent} if to_agent else {}


def _read_failure(payload: object) -> AgentEvent | None:
    """For a command that exited with an error, Cursor gives the output and no status."""
    kind = field(payload, "failure_type")
    if kind == "permission_denied":
        return None
    output = text_field(payload, "error_message")
    event = failed_command_event(payload, output, otherwise=1 if kind == "error" else None)
    event.can_answer = False
    return event
