"""OpenCode. It has plugins in place of hooks, so its events are those of `opencode.js`."""

import os

from journal.vendors.vendor import (
    AgentEvent,
    Vendor,
    command_event,
    exit_field,
    field,
    interruption_cause,
    patch_event,
    percent_of,
    quiet_event,
    text_field,
)


class OpenCode(Vendor):
    name = program = "opencode"
    title = "OpenCode"
    conversation_variable = "JOURNAL_OPENCODE_SESSION"  # The plugin sets it.
    passes_environment = True
    skills_folder = ".opencode/skills"
    hooks_file = ".opencode/plugins/journal.js"
    plugin_source = os.path.join(os.path.dirname(__file__), "opencode.js")
    approval = "restart it, and approve the `journal` tools if it asks"

    def user_folder(self) -> str:
        return f"{os.environ.get('XDG_CONFIG_HOME') or '~/.config'}/opencode"

    def store_path(self) -> str:
        data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
        return os.path.join(data, "opencode", os.environ.get("OPENCODE_DB") or "opencode.db")

    def read_activity(self, name: str, tool: str, payload: object) -> AgentEvent | None:
        if name == "chat.message":
            return AgentEvent("prompt")
        if name == "text.complete":
            return quiet_event("words", text_field(payload, "text"))
        if name == "session.idle":
            return quiet_event("turn end")
        if name == "permission.asked":
            return quiet_event("question", f"OpenCode needs your permission to use {tool}")
        if name == "session.error" and field(payload, "error", "name") != "MessageAbortedError":
            error = field(payload, "error", "data")
            said = (field(error, "statusCode"), field(error, "message"))
            return quiet_event("interruption", interruption_cause(said))
        return _read_tool(tool, payload) if name == "tool.execute.after" else None

    def read_context(self, payload: object, transcript: str) -> float | None:
        return percent_of(field(payload, "context", "used"), field(payload, "context", "size"))


def _read_tool(tool: str, payload: object) -> AgentEvent:
    if tool == "bash":
        event = command_event(payload, exit_field(payload), text_field(payload, "output"))
        event.command_folder = text_field(payload, "tool_input", "workdir")
        return event
    if patch := text_field(payload, "tool_input", "patchText"):
        return patch_event(patch)
    path = text_field(payload, "tool_input", "filePath")
    return AgentEvent("edit", paths=(path,) if path else ())
