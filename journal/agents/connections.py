"""Where each agent keeps its settings, and which of its events the journal listens to."""

from journal.agents.adapters import CLAUDE_EDITS, CLAUDE_SHELLS, GEMINI_EDITS, GEMINI_SHELL
from journal.model.connection import Connection, Hook

_SERVER = {"command": "journal", "args": ["mcp"]}
_SECONDS = 15

CONNECTIONS = (
    Connection(
        "claude",
        "Claude Code",
        ".claude/settings.json",
        (
            Hook("SessionStart", _SECONDS),
            Hook("PostToolUse", _SECONDS, "|".join(CLAUDE_EDITS + CLAUDE_SHELLS)),
            Hook("PostToolUseFailure", _SECONDS, "|".join(CLAUDE_SHELLS)),
            Hook("Stop", _SECONDS),
            Hook("SessionEnd", _SECONDS),
        ),
        ".mcp.json",
        {"type": "stdio", **_SERVER},
        "restart it, trust this folder, and approve the `journal` MCP server",
        instructions_file="CLAUDE.md",
        import_line="@AGENTS.md",
        has_status_line=True,
    ),
    Connection(
        "codex",
        "Codex",
        ".codex/hooks.json",
        (
            Hook("SessionStart", _SECONDS),
            Hook("PostToolUse", _SECONDS, "Bash|apply_patch"),
            Hook("SessionEnd", 3),  # the most that Codex allows
        ),
        ".codex/config.toml",
        # Approvals of checks are found through XDG_STATE_HOME, and `finalize` runs the checks.
        {**_SERVER, "env_vars": ["XDG_STATE_HOME"], "tool_timeout_sec": 900},
        "trust this project, then approve the hooks with /hooks; until then it skips them",
    ),
    Connection(
        "gemini",
        "Gemini CLI",
        ".gemini/settings.json",
        (
            Hook("SessionStart", _SECONDS * 1000),
            Hook("AfterTool", _SECONDS * 1000, "|".join((*GEMINI_EDITS, GEMINI_SHELL))),
            Hook("PreCompress", _SECONDS * 1000),
            Hook("SessionEnd", _SECONDS * 1000),
        ),
        ".gemini/settings.json",
        _SERVER,
        "restart it, trust this folder, and approve the hooks and the `journal` tools if it asks",
        instructions_file="GEMINI.md",
        import_line="@./AGENTS.md",
    ),
    Connection(
        "cursor",
        "Cursor",
        ".cursor/hooks.json",
        (
            Hook("sessionStart", _SECONDS),
            Hook("afterFileEdit", _SECONDS),
            Hook("postToolUse", _SECONDS),
            Hook("postToolUseFailure", _SECONDS),
            Hook("preCompact", _SECONDS),
            Hook("sessionEnd", _SECONDS),
        ),
        ".cursor/mcp.json",
        # Cursor need not start a server in the project's folder.
        {"command": "journal", "args": ["-C", "${workspaceFolder}", "mcp"]},
        "trust this workspace, and approve the `journal` server in its MCP settings",
        flat_hooks=True,
    ),
)
