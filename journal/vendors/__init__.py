"""The agents' programs: how to tell that one is calling, and where it keeps its files.

Every command and every hook loads this, so it does without `typing` and named tuples.
"""

import os

PROMPT = "prompt"  # the text of the activity that is recorded when a turn begins
CLAUDE_EDITS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
CLAUDE_SHELLS = ("Bash", "PowerShell")
GEMINI_EDITS = ("write_file", "replace")
GEMINI_SHELL = "run_shell_command"


class Hook:
    """An event that set-up registers for, with the tools that it is limited to."""

    def __init__(self, event: str, *tools: str, timeout: int = 0) -> None:
        self.event = event
        self.matcher = "|".join(tools)
        self.timeout = timeout  # if it differs from the vendor's `hook_timeout`


class Vendor:
    name: str
    title: str
    program = ""  # how the name of its process starts

    # What the agent tells the commands and the servers that it starts.
    conversation_variable = ""
    conversation_meta = ""  # the key that names the conversation in an MCP call
    mark_variable = ""  # shows the agent, but names no conversation
    project_variable = ""
    passes_environment = False  # whole, to an MCP server
    sandbox_note = ""  # what is read-only for its commands

    # What `journal setup` writes, and where.
    hooks_file: str
    hooks: tuple[Hook, ...] = ()
    hook_timeout = 15  # in the agent's own unit
    flat_hooks = False  # an event lists commands, rather than groups of them
    plugin_source = ""  # for an agent that loads code, and has no hooks in its settings
    has_posix_shell_on_windows = False
    skills_folder: str
    second_skills_folder = ""  # that it reads too: a skill must not be in both
    mcp_file = ""
    instructions_file = ""  # that the agent reads in place of AGENTS.md
    import_line = ""  # that makes it read AGENTS.md too
    overriding_file = ""  # that hides AGENTS.md, and cannot import it
    has_status_line = False
    approval: str  # what the user still has to do in the agent
    user_approval = "restart it"
    limits: tuple[str, ...] = ()  # what the agent refuses, and the user should know

    def mcp_entry(self) -> dict[str, object]:
        """Give the settings with which the agent starts the journal's server."""
        return {"command": "journal", "args": ["mcp"]}

    def user_folder(self) -> str:
        """Give the folder of the user's own settings. It may start with `~`."""
        return f"~/{self.hooks_file.partition('/')[0]}"

    def user_path(self, file: str) -> str:
        """Give the user's own counterpart of a file in a project."""
        return f"{self.user_folder()}/{file.partition('/')[2]}"

    def store_path(self) -> str:
        """Give the folder or file in which it keeps its conversations, if the journal reads it."""
        return ""


class Claude(Vendor):
    name = program = "claude"
    title = "Claude Code"
    conversation_variable = "CLAUDE_CODE_SESSION_ID"
    project_variable = "CLAUDE_PROJECT_DIR"
    passes_environment = True
    hooks_file = ".claude/settings.json"
    hooks = (
        Hook("SessionStart"),
        Hook("UserPromptSubmit"),
        # The server is not told when the conversation enters a worktree, but this hook is.
        Hook("PreToolUse", "mcp__journal__.*"),
        Hook("PostToolUse", *CLAUDE_EDITS, *CLAUDE_SHELLS),
        Hook("PostToolUseFailure", *CLAUDE_SHELLS),
        Hook("Notification"),
        Hook("Stop"),
        Hook("StopFailure"),
        Hook("SessionEnd"),
    )
    has_posix_shell_on_windows = True
    skills_folder = ".claude/skills"
    mcp_file = ".mcp.json"
    instructions_file = "CLAUDE.md"
    import_line = "@AGENTS.md"
    has_status_line = True
    approval = "restart it, trust this folder, and approve the `journal` MCP server"

    def mcp_entry(self) -> dict[str, object]:
        return {"type": "stdio", **super().mcp_entry()}

    def user_folder(self) -> str:
        return os.environ.get("CLAUDE_CONFIG_DIR") or super().user_folder()

    def store_path(self) -> str:
        return os.path.join(os.path.expanduser(self.user_folder()), "projects")


class Codex(Vendor):
    name = program = "codex"
    title = "Codex"
    conversation_variable = "CODEX_THREAD_ID"
    conversation_meta = "threadId"
    sandbox_note = (
        "Codex's sandbox keeps .git read-only, and all outside the folder that it started in. "
        "Commit outside Codex, or approve the command there."
    )
    hooks_file = ".codex/hooks.json"
    hooks = (
        Hook("SessionStart"),
        Hook("UserPromptSubmit"),
        Hook("PermissionRequest"),
        Hook("PostToolUse", "Bash", "apply_patch"),
        Hook("Stop"),
        Hook("SessionEnd", timeout=3),  # the most that Codex allows
    )
    skills_folder = ".agents/skills"
    mcp_file = ".codex/config.toml"
    overriding_file = "AGENTS.override.md"
    user_approval = "approve the hooks with /hooks; until then it skips them"
    approval = f"trust this project, then {user_approval}"
    limits = (
        sandbox_note,
        'With approval_policy = "never", Codex refuses the MCP tools `finalize` and `run_check` '
        'unless you set approval_mode = "approve" under [mcp_servers.journal.tools.NAME].',
    )

    def mcp_entry(self) -> dict[str, object]:
        # Approvals of checks are found through XDG_STATE_HOME, and `finalize` runs the checks.
        return super().mcp_entry() | {"env_vars": ["XDG_STATE_HOME"], "tool_timeout_sec": 900}

    def user_folder(self) -> str:
        return os.environ.get("CODEX_HOME") or super().user_folder()

    def user_path(self, file: str) -> str:
        return f"~/{file}" if file == self.skills_folder else super().user_path(file)

    def store_path(self) -> str:
        return os.path.join(os.path.expanduser(self.user_folder()), "sessions")


class Gemini(Vendor):
    name = program = "gemini"
    title = "Gemini CLI"
    conversation_variable = "GEMINI_SESSION_ID"
    mark_variable = "GEMINI_CLI"
    project_variable = "GEMINI_PROJECT_DIR"
    hooks_file = mcp_file = ".gemini/settings.json"
    hooks = (
        Hook("SessionStart"),
        Hook("BeforeAgent"),
        Hook("AfterTool", *GEMINI_EDITS, GEMINI_SHELL),
        Hook("Notification"),
        Hook("AfterAgent"),
        Hook("PreCompress"),
        Hook("SessionEnd"),
    )
    hook_timeout = 15_000
    skills_folder = ".agents/skills"  # which Codex needs too
    second_skills_folder = ".gemini/skills"
    instructions_file = "GEMINI.md"
    import_line = "@./AGENTS.md"
    approval = (
        "restart it, trust this folder, and approve the hooks and the `journal` tools if it asks"
    )

    def user_folder(self) -> str:
        return self.user_path(".gemini")

    def user_path(self, file: str) -> str:
        return f"{os.environ.get('GEMINI_CLI_HOME') or '~'}/{file}"

    def store_path(self) -> str:
        return os.path.join(os.path.expanduser(self.user_folder()), "tmp")


class Cursor(Vendor):
    name = "cursor"
    title = "Cursor"
    mark_variable = "CURSOR_AGENT"
    hooks_file = ".cursor/hooks.json"
    hooks = (
        Hook("sessionStart"),
        Hook("afterFileEdit"),
        Hook("postToolUse"),
        Hook("postToolUseFailure"),
        Hook("afterAgentResponse"),
        Hook("stop"),
        Hook("preCompact"),
        Hook("sessionEnd"),
    )
    flat_hooks = True
    skills_folder = ".cursor/skills"
    mcp_file = ".cursor/mcp.json"
    approval = "trust this workspace, and approve the `journal` server in its MCP settings"

    def mcp_entry(self) -> dict[str, object]:
        # Cursor need not start a server in the project's folder.
        return super().mcp_entry() | {"args": ["-C", "${workspaceFolder}", "mcp"]}


class OpenCode(Vendor):
    name = program = "opencode"
    title = "OpenCode"
    conversation_variable = "JOURNAL_OPENCODE_SESSION"  # The plugin sets it.
    passes_environment = True
    hooks_file = ".opencode/plugins/journal.js"
    plugin_source = os.path.join(os.path.dirname(__file__), "opencode.js")
    skills_folder = ".opencode/skills"
    approval = "restart it, and approve the `journal` tools if it asks"

    def user_folder(self) -> str:
        return f"{os.environ.get('XDG_CONFIG_HOME') or '~/.config'}/opencode"

    def store_path(self) -> str:
        data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
        return os.path.join(data, "opencode", os.environ.get("OPENCODE_DB") or "opencode.db")


VENDORS = {vendor.name: vendor for vendor in (Claude(), Codex(), Gemini(), Cursor(), OpenCode())}


def is_refusal(error: str) -> bool:
    """Tell whether an error reads like a sandbox that forbade something."""
    causes = ("read-only file system", "operation not permitted", "permission denied")
    return any(cause in error.lower() for cause in causes)


def with_sandbox_note(error: str) -> str:
    """Add to an error who forbade the write, if this command runs in an agent's sandbox."""
    if not is_refusal(error):
        return error
    callers = (each for each in VENDORS.values() if os.environ.get(each.conversation_variable))
    notes = (caller.sandbox_note for caller in callers if caller.sandbox_note not in error)
    return "\n".join([error, *notes])
