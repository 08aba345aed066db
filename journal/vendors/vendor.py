"""What every vendor's module gives, and the events that they all translate into.

The hook after an edit imports this, so it does without `typing` and named tuples.
"""

import json
import os
from collections.abc import Iterator, Mapping

TYPE_CHECKING = False
if TYPE_CHECKING:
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

HOOK_SECONDS = 15
SERVER: dict[str, object] = {"command": "journal", "args": ["mcp"]}
PROMPT = "prompt"  # the text of the activity that is recorded when a turn begins
USAGE_LIMIT, API_ERROR = "usage limit", "API error"

_LIMIT_WORDS = ("limit", "quota", "billing", "credit", "429")
_PATCH_HEADS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
_TRANSCRIPT_BYTES = 2 << 20


class AgentEvent:
    agent = ""
    conversation = ""  # the vendor's own id
    folder = ""  # where the agent is working
    in_subagent = False
    transcript = ""
    context_percent: float | None = None
    command_folder = ""  # if the command ran elsewhere than in `folder`
    doubt = ""  # what could not be read, for `journal doctor`
    is_mid_turn = False  # of a start, as after a compaction
    from_user_settings = False

    def __init__(
        self,
        kind: "Kind",
        *,
        paths: tuple[str, ...] = (),
        command: str = "",
        exit_code: int | None = None,
        output: str = "",
        text: str = "",
        can_answer: bool = True,
    ) -> None:
        self.kind = kind
        self.paths = paths  # as the agent names them
        self.command = command
        self.exit_code = exit_code  # None: the agent did not say
        self.output = output
        self.text = text  # the agent's words, its question, or the cause of an interruption
        self.can_answer = can_answer  # whether the agent reads what the hook prints


class Hook:
    def __init__(self, event: str, timeout: int, *tools: str) -> None:
        self.event = event
        self.timeout = timeout  # in the agent's own unit
        self.matcher = "|".join(tools)


class Vendor:
    name: str
    title: str

    # What the agent puts in the environment of the commands that it runs.
    conversation_variable = ""
    conversation_meta = ""  # the key that names it in an MCP call
    mark_variable = ""  # shows the agent, but names no conversation
    project_variable = ""

    program = ""  # how the name of its process starts
    passes_environment = False  # whole, to an MCP server
    sandbox_note = ""  # what is read-only for its commands

    payload_mark = ""  # a key that only this agent's events have

    # What `journal setup` writes.
    hooks_file: str
    hooks: tuple[Hook, ...] = ()
    plugin_source = ""  # for an agent that loads code, and has no hooks in its settings
    skills_folder: str
    second_skills_folder = ""  # that it reads too: a skill must not be in both
    flat_hooks = False  # an event lists commands, rather than groups of them
    has_posix_shell_on_windows = False
    mcp_file = ""
    mcp_entry: Mapping[str, object] = SERVER
    instructions_file = ""  # that the agent reads in place of AGENTS.md
    import_line = ""  # that makes it read AGENTS.md too
    overriding_file = ""  # that hides AGENTS.md, and cannot import it
    has_status_line = False
    approval: str  # what the user still has to do in the agent
    user_approval = "restart it"
    limits: tuple[str, ...] = ()  # what the agent refuses, and the user should know

    def user_folder(self) -> str:
        """Where the user's own settings are. It may start with `~`."""
        return f"~/{self.hooks_file.partition('/')[0]}"

    def user_path(self, file: str) -> str:
        """The user's own counterpart of a file in a project."""
        return f"{self.user_folder()}/{file.partition('/')[2]}"

    def store_path(self) -> str:
        """Give the folder or file in which it keeps its conversations, if the journal reads it."""
        return ""

    def personal_settings(self) -> tuple[str, ...]:
        """The user's own settings, which are only read: absolute, or from the repository's root."""
        return ()

    def read_event(self, payload: object) -> AgentEvent | None:
        """None for an event that is of no concern to the journal."""
        name = event_name(payload)
        if not name:
            raise ValueError("it names no event")
        event: AgentEvent | None
        if name.lower() == "sessionstart":
            event = self.read_start(text_field(payload, "source"))
        elif name.lower() == "sessionend":
            event = AgentEvent("end", can_answer=False)
        else:
            event = self.read_activity(name, text_field(payload, "tool_name"), payload)
        if event:
            event.agent = self.name
            event.conversation = self.conversation(payload) or self.name
            event.folder = self.folder(payload)
            event.in_subagent = bool(field(payload, "agent_id"))
            event.transcript = text_field(payload, "transcript_path")
            if event.kind in ("edit", "command", "turn end") and not event.in_subagent:
                event.context_percent = self.read_context(payload, event.transcript)
        return event

    def read_start(self, source: str) -> AgentEvent:
        event = AgentEvent("start")
        event.is_mid_turn = source == "compact"
        return event

    def read_context(self, payload: object, transcript: str) -> float | None:
        """How full the context is, in percent."""
        return None

    def read_activity(self, name: str, tool: str, payload: object) -> AgentEvent | None:
        """Translate an event between the start and the end. Unknown ones give None."""
        raise NotImplementedError

    def conversation(self, payload: object) -> str:
        return text_field(payload, "session_id")

    def folder(self, payload: object) -> str:
        return text_field(payload, "cwd")

    def reply(self, payload: object, to_agent: str, to_person: str) -> dict[str, object]:
        """An answer in the form that the agent reads. It never blocks anything."""
        context = {"hookEventName": event_name(payload), "additionalContext": to_agent}
        parts = {"hookSpecificOutput": to_agent and context, "systemMessage": to_person}
        return {key: value for key, value in parts.items() if value}


def parse_json(text: str) -> object:
    """Raises ValueError for text that is not JSON."""
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def field(value: object, *keys: str) -> object:
    """What lies under these keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_field(value: object, *keys: str) -> str:
    found = field(value, *keys)
    return found if isinstance(found, str) else ""


def number_after(line: str, *openings: str) -> int | None:
    for opening in openings:
        digits = line[len(opening) :].strip()
        if line.startswith(opening) and digits.removeprefix("-").isdecimal() and len(digits) < 12:
            return int(digits)
    return None


def exit_field(result: object) -> int | None:
    values = (field(result, key) for key in ("exit_code", "exitCode"))
    return next((value for value in values if type(value) is int), None)


def streams(result: object) -> str:
    return "\n".join(filter(None, (text_field(result, k) for k in ("output", "stdout", "stderr"))))


def edit_event(payload: object, *, can_answer: bool = True) -> AgentEvent:
    path = text_field(payload, "file_path") or text_field(payload, "notebook_path")
    return AgentEvent("edit", paths=(path,) if path else (), can_answer=can_answer)


def command_event(payload: object, exit_code: int | None, output: str = "") -> AgentEvent:
    command = text_field(payload, "tool_input", "command")
    return AgentEvent("command", command=command, exit_code=exit_code, output=output)


def failed_command_event(payload: object, error: str, otherwise: int | None = None) -> AgentEvent:
    """The exit status is in the error's first line, or else it is taken to be `otherwise`."""
    first, _, rest = error.partition("\n")
    stated = number_after(first, "Exit code ", "Command failed with exit code ")
    exit_code, output = (otherwise, error) if stated is None else (stated, rest)
    return command_event(payload, None if field(payload, "is_interrupt") else exit_code, output)


def patch_event(patch: str) -> AgentEvent:
    lines = (line for line in patch.split("\n") if line.startswith(_PATCH_HEADS))
    return AgentEvent("edit", paths=tuple(line.partition(": ")[2].strip() for line in lines))


def quiet_event(kind: "Kind", text: str = "") -> AgentEvent:
    """One that gets no answer: at the end of a turn, that would cost another turn of the model."""
    return AgentEvent(kind, text=text, can_answer=False)


def interruption_cause(error: object) -> str:
    """The error's own words are not kept, since they may quote a request."""
    return USAGE_LIMIT if any(word in str(error).lower() for word in _LIMIT_WORDS) else API_ERROR


def is_refusal(error: str) -> bool:
    """As a sandbox words it."""
    causes = ("read-only file system", "operation not permitted", "permission denied")
    return any(cause in error.lower() for cause in causes)


def percent_of(used: object, size: object) -> float | None:
    if type(used) is not int or type(size) is not int or used <= 0 or size <= 0:
        return None
    return min(100 * used // size, 100)


def transcript_rows(path: str, mark: str) -> Iterator[object]:
    """The lines of JSON near a transcript's end that hold `mark`, the newest first."""
    if not os.path.isfile(path):
        return
    try:
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - _TRANSCRIPT_BYTES))
            data = file.read()
    except OSError:
        return
    end, wanted = len(data), mark.encode(errors="replace")
    while end and (at := data.rfind(wanted, 0, end)) >= 0:
        end, line_end = data.rfind(b"\n", 0, at) + 1, data.find(b"\n", at)
        try:
            yield parse_json(data[end : line_end if line_end >= 0 else None].decode())
        except ValueError:
            continue  # It was cut, or is still being written.


def event_name(payload: object) -> str:
    return text_field(payload, "hook_event_name")
