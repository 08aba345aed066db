"""Translating what each agent sends to its hook into one kind of event, and the answer back."""

import os

from journal.vendors import CLAUDE_EDITS, CLAUDE_SHELLS, GEMINI_EDITS, GEMINI_SHELL, is_refusal
from journal.vendors.payloads import (
    API_ERROR,
    exit_field,
    field,
    has_unknown_outcome,
    interruption_cause,
    number_after,
    parse_json,
    path_of_url,
    read_gemini_result,
    streams,
    text_field,
)

TYPE_CHECKING = False  # The hook after an edit cannot afford to import `typing`.
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Literal

    Kind = Literal[
        "start",
        "prompt",
        "edit",
        "command",
        "pause",  # records nothing: it is a moment at which the agent can be told something
        "call",  # of one of the journal's MCP tools, which is about to be made
        "words",  # that the agent said on its way
        "question",
        "turn end",
        "interruption",
        "compaction",
        "end",
    ]

# The events that need no reader of their own: each one's kind, and the key that holds its text.
_SIMPLE_EVENTS: "dict[str, tuple[Kind, str]]" = {
    "SessionStart": ("start", ""),
    "sessionStart": ("start", ""),
    "UserPromptSubmit": ("prompt", ""),
    "BeforeAgent": ("prompt", ""),
    "chat.message": ("prompt", ""),
    "PreToolUse": ("call", ""),
    "afterAgentResponse": ("words", "text"),
    "text.complete": ("words", "text"),
    "Stop": ("turn end", "last_assistant_message"),
    "session.idle": ("turn end", ""),
    "preCompact": ("compaction", ""),
    "SessionEnd": ("end", ""),
    "sessionEnd": ("end", ""),
}
# At the end of a turn, an answer would cost another turn of the model.
_ANSWERED_KINDS = ("start", "prompt", "edit", "command", "pause")
_PATCH_HEADS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
_TRANSCRIPT_BYTES = 2 << 20
_CLAUDE_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_GEMINI_CONTEXT = 1_048_576  # tokens, for every Gemini model. The transcript does not give it.
_NO_CODEX_STATUS = (
    "A command's exit status was not found in Codex's transcript, so its outcome is unknown. "
    "This version of Codex may write another format; `journal run -- COMMAND` sees the status."
)


class AgentEvent:
    agent = ""
    conversation = ""  # the vendor's own id
    folder = ""  # where the agent is working
    transcript = ""
    context_percent: float | None = None
    in_subagent = False
    from_user_settings = False
    is_mid_turn = False  # of a start, as after a compaction
    doubt = ""  # what could not be read, for `journal doctor`

    # Of a command:
    command = ""
    command_folder = ""  # if it ran elsewhere than in `folder`
    exit_code: int | None = None  # None: the agent did not say
    output = ""

    def __init__(self, kind: "Kind", text: str = "", paths: tuple[str, ...] = ()) -> None:
        self.kind = kind
        self.text = text  # the agent's words, its question, or the cause of an interruption
        self.paths = paths  # of an edit, as the agent names them
        self.can_answer = kind in _ANSWERED_KINDS  # whether the agent reads what the hook prints


def read_event(agent: str, payload: object) -> AgentEvent | None:
    """Translate a hook's payload, or give None if it is of no concern to the journal."""
    name = event_name(payload)
    if not name:
        raise ValueError("it names no event")
    if agent != "cursor" and field(payload, "cursor_version"):
        return None  # Cursor runs Claude Code's hooks as well as its own.
    event: AgentEvent | None
    if name in _SIMPLE_EVENTS:
        kind, key = _SIMPLE_EVENTS[name]
        event = AgentEvent(kind, text_field(payload, key))
    elif not (event := _READERS[agent](name, text_field(payload, "tool_name"), payload)):
        return None
    event.agent = agent
    event.conversation = (
        text_field(payload, "conversation_id") or text_field(payload, "session_id") or agent
    )
    event.folder = text_field(payload, "cwd") or _likeliest_root(payload)
    event.transcript = text_field(payload, "transcript_path")
    event.in_subagent = bool(field(payload, "agent_id"))
    event.is_mid_turn = field(payload, "source") == "compact"
    if agent == "gemini" and field(payload, "source") == "clear":
        event.can_answer = False  # It drops the answer, so the brief has to wait for the prompt.
    if event.kind in ("edit", "command", "turn end") and not event.in_subagent:
        used, size = _context_tokens(event, payload)
        if type(used) is int and type(size) is int and used > 0 and size > 0:
            event.context_percent = min(100 * used // size, 100)
    return event


def event_name(payload: object) -> str:
    return text_field(payload, "hook_event_name")


def reply(agent: str, payload: object, to_agent: str, to_person: str) -> dict[str, object]:
    """Put an answer in the form that the agent reads. It never blocks anything."""
    if agent == "cursor":
        return {"additional_context": to_agent} if to_agent else {}
    context = {"hookEventName": event_name(payload), "additionalContext": to_agent}
    parts = {"hookSpecificOutput": to_agent and context, "systemMessage": to_person}
    return {key: value for key, value in parts.items() if value}


def _read_claude(name: str, tool: str, payload: object) -> AgentEvent | None:
    given, result = field(payload, "tool_input"), field(payload, "tool_response")
    notification = field(payload, "notification_type")
    if name == "PostToolUse" and tool in CLAUDE_SHELLS:
        if has_unknown_outcome(given, result):
            return _command(payload, None)
        return _command(payload, exit_field(result) or 0, streams(result))
    if name == "PostToolUse":
        return _edit(given) if tool in CLAUDE_EDITS else AgentEvent("pause")
    if name == "PostToolUseFailure" and tool in CLAUDE_SHELLS:
        return _failed_command(payload, text_field(payload, "error"))
    if name == "StopFailure":
        return AgentEvent("interruption", interruption_cause(field(payload, "error")))
    if name == "Notification" and notification in ("permission_prompt", "elicitation_dialog"):
        return AgentEvent("question", text_field(payload, "message"))
    if name == "Notification" and notification == "idle_prompt":
        return AgentEvent("question")  # No Stop follows a turn that the user broke off.
    return None


def _read_codex(name: str, tool: str, payload: object) -> AgentEvent | None:
    if name == "PermissionRequest":
        return AgentEvent("question", f"Codex needs your permission to use {tool}")
    if name == "PostToolUse" and tool == "Bash":
        return _codex_command(payload)
    if name == "PostToolUse" and tool == "apply_patch":
        first = text_field(payload, "tool_response").partition("\n")[0]
        if not (number_after(first, "Exit code: ") or first.startswith("apply_patch verif")):
            return patch_event(text_field(payload, "tool_input", "command"))
    return None


def _codex_command(payload: object) -> AgentEvent:
    """Take a command's status from the transcript. The payload holds only its bare output."""
    result, call = field(payload, "tool_response"), text_field(payload, "tool_use_id")
    rows = _newest_rows(text_field(payload, "transcript_path"), call) if call else ()
    items = (field(row, "payload", "item") for row in rows)
    item = next((item for item in items if field(item, "id") == call), None)
    exit_code = exit_field(item or field(result, "metadata") or result)
    output = streams(result) or text_field(result)
    event = _command(payload, exit_code, output, path_of_url(text_field(item, "cwd")))
    # A command that the sandbox refused never gets its line in the transcript.
    if exit_code is None and not is_refusal(output):
        event.doubt = _NO_CODEX_STATUS
    return event


def _read_gemini(name: str, tool: str, payload: object) -> AgentEvent | None:
    if name == "AfterAgent":
        words = text_field(payload, "prompt_response")
        return AgentEvent("turn end", words.removeprefix("[no response text]"))
    if name == "Notification":
        return AgentEvent("question", text_field(payload, "message"))
    if name == "PreCompress" and field(payload, "trigger") == "manual":
        # The automatic one also comes before turns in which nothing is compressed.
        return AgentEvent("compaction")
    if name == "AfterTool" and tool == GEMINI_SHELL:
        exit_code, output = read_gemini_result(text_field(payload, "tool_response", "llmContent"))
        return _command(payload, exit_code, output, text_field(payload, "tool_input", "dir_path"))
    is_edit = name == "AfterTool" and tool in GEMINI_EDITS
    has_failed = field(payload, "tool_response", "error")
    return _edit(field(payload, "tool_input")) if is_edit and not has_failed else None


def _read_cursor(name: str, tool: str, payload: object) -> AgentEvent | None:
    failure = field(payload, "failure_type")
    if name == "stop":
        has_failed = field(payload, "status") == "error"
        return AgentEvent("interruption", API_ERROR) if has_failed else AgentEvent("turn end")
    if name == "postToolUse" and tool == "Shell":
        result = field(payload, "tool_output")
        try:
            result = parse_json(result) if isinstance(result, str) else result
        except ValueError:
            result = None
        return _command(payload, exit_field(result), streams(result))
    if name == "postToolUse":
        return AgentEvent("pause")
    if name == "afterFileEdit":
        event = _edit(payload)
    elif name == "postToolUseFailure" and tool == "Shell" and failure != "permission_denied":
        # For a command that exited with an error, Cursor gives the output and no status.
        output = text_field(payload, "error_message")
        event = _failed_command(payload, output, otherwise=1 if failure == "error" else None)
    else:
        return None
    event.can_answer = False
    return event


def _likeliest_root(payload: object) -> str:
    """Choose among Cursor's roots: the one that holds the edited file, or else has a journal."""
    listed, file = field(payload, "workspace_roots"), text_field(payload, "file_path")
    roots = [root for root in listed if isinstance(root, str)] if isinstance(listed, list) else []
    holding = [root for root in roots if file.startswith(os.path.join(root, ""))]
    with_journal = [root for root in roots if os.path.isdir(os.path.join(root, ".journal"))]
    return next(filter(None, holding + with_journal + roots), "")


def _read_opencode(name: str, tool: str, payload: object) -> AgentEvent | None:
    """Translate an event of `opencode.js`, the plugin that takes the place of hooks there."""
    given = field(payload, "tool_input")
    if name == "permission.asked":
        return AgentEvent("question", f"OpenCode needs your permission to use {tool}")
    if name == "session.error" and field(payload, "error", "name") != "MessageAbortedError":
        details = [field(payload, "error", "data", key) for key in ("statusCode", "message")]
        return AgentEvent("interruption", interruption_cause(details))
    if name != "tool.execute.after":
        return None
    if tool == "bash":
        return _command(
            payload, exit_field(payload), streams(payload), text_field(given, "workdir")
        )
    patch = text_field(given, "patchText")
    return patch_event(patch) if patch else _edit(given)


_READERS = {
    "claude": _read_claude,
    "codex": _read_codex,
    "gemini": _read_gemini,
    "cursor": _read_cursor,
    "opencode": _read_opencode,
}


def _edit(given: object) -> AgentEvent:
    paths = (text_field(given, key) for key in ("file_path", "notebook_path", "filePath"))
    return AgentEvent("edit", paths=tuple(filter(None, paths)))


def patch_event(patch: str) -> AgentEvent:
    """Make an edit of every file that a patch names."""
    lines = (line for line in patch.split("\n") if line.startswith(_PATCH_HEADS))
    return AgentEvent("edit", paths=tuple(line.partition(": ")[2].strip() for line in lines))


def _command(
    payload: object, exit_code: int | None, output: str = "", folder: str = ""
) -> AgentEvent:
    event = AgentEvent("command")
    event.command, event.command_folder = text_field(payload, "tool_input", "command"), folder
    event.exit_code, event.output = exit_code, output
    return event


def _failed_command(payload: object, error: str, otherwise: int | None = None) -> AgentEvent:
    """Take a command's status from its error's first line, or else take it to be `otherwise`."""
    first, _, rest = error.partition("\n")
    stated = number_after(first, "Exit code ", "Command failed with exit code ")
    exit_code, output = (otherwise, error) if stated is None else (stated, rest)
    return _command(payload, None if field(payload, "is_interrupt") else exit_code, output)


def _context_tokens(event: AgentEvent, payload: object) -> tuple[object, object]:
    """Find how many tokens the context holds, and how many it can hold."""
    if size := field(payload, "context_window", "context_window_size"):
        for row in _newest_rows(event.transcript, "assistant"):
            is_aside = field(row, "isSidechain") or field(row, "isApiErrorMessage")
            if field(row, "type") == "assistant" and not is_aside:
                counts = (field(row, "message", "usage", key) for key in _CLAUDE_TOKENS)
                return sum(count for count in counts if type(count) is int), size
    elif event.agent == "codex":
        for row in _newest_rows(event.transcript, "token_count"):
            if info := field(row, "payload", "info"):
                used = field(info, "last_token_usage", "total_tokens")
                return used, field(info, "model_context_window")
    elif event.agent == "gemini":
        for row in _newest_rows(event.transcript, "gemini"):
            is_reply = field(row, "type") == "gemini" and field(row, "tokens")
            if is_reply and text_field(row, "model").startswith("gemini"):
                return field(row, "tokens", "total"), _GEMINI_CONTEXT
    return field(payload, "context", "used"), field(payload, "context", "size")  # OpenCode's


def _newest_rows(transcript: str, value: str) -> "Iterator[object]":
    """Parse the lines near a transcript's end that hold this string value, the newest first."""
    if not os.path.isfile(transcript):
        return
    try:
        with open(transcript, "rb") as file:
            file.seek(max(0, os.path.getsize(transcript) - _TRANSCRIPT_BYTES))
            data = file.read()
    except OSError:
        return
    end, wanted = len(data), f'"{value}"'.encode(errors="replace")
    while end and (at := data.rfind(wanted, 0, end)) >= 0:
        end, line_end = data.rfind(b"\n", 0, at) + 1, data.find(b"\n", at)
        try:
            yield parse_json(data[end : line_end if line_end >= 0 else None].decode())
        except ValueError:
            continue  # It was cut, or is still being written.
