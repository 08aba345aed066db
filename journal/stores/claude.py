"""Claude Code's store: a folder for each starting folder, and a file for each conversation."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from journal.errors import JournalError
from journal.machine.disk import names_in, read_file
from journal.machine.liveness import has_ended, process_space, start_time
from journal.stores.store import (
    Calls,
    Entry,
    LineStore,
    Origin,
    Presence,
    files_under,
    first_rows,
    items,
    parsed,
    plan,
    seconds_of,
    text_of,
    turn,
    without_tags,
)
from journal.vendors import CLAUDE_EDITS, CLAUDE_SHELLS
from journal.vendors.claude import folder_name
from journal.vendors.payloads import (
    field,
    has_unknown_outcome,
    interruption_cause,
    number_after,
    streams,
    text_field,
)

_NOT_TYPED = ("<command-", "<local-command-", "<bash-", "<task-notification>")
_WRAPPERS = ("system-reminder", "ide_opened_file", "ide_selection")
_ASKING = ("AskUserQuestion", "ExitPlanMode")
_TITLES = {"ai-title": "aiTitle", "custom-title": "customTitle"}
_QUESTIONS = {"permission prompt": "Claude needs your permission"}


class ClaudeStore(LineStore):
    agent = "claude"
    resuming = ("claude", "--resume")
    starting = ("claude",)
    shows_exit = True
    marks = (b'"message"', b'-title"')

    def find(self, roots: Sequence[str]) -> Iterator[str]:
        starts = tuple(map(folder_name, roots))
        for name in names_in(self.path):
            if name.startswith(starts):
                yield from files_under(os.path.join(self.path, name))

    def origin(self, transcript: str) -> Origin | None:
        """Read the folder from the rows, since the name of a transcript's folder fits several."""
        above, is_subagent, _ = transcript.partition(f"{os.sep}subagents{os.sep}")
        conversation = os.path.basename(above).removesuffix(".jsonl")
        for row in first_rows(transcript):
            if folder := text_field(row, "cwd"):
                is_aside = bool(is_subagent or field(row, "isSidechain"))
                if is_aside and not is_subagent:  # Older versions keep it beside its parent.
                    conversation = text_field(row, "sessionId")
                return Origin(conversation, folder, is_aside, text_field(row, "version"))
        return None

    def translate(self, row: object, name: str, at: float, calls: Calls) -> Iterator[Entry]:
        kind, name = text_field(row, "type"), text_field(row, "uuid") or name
        if kind in _TITLES:
            yield Entry(name, 0, "title", text_field(row, _TITLES[kind]), kind)
        elif kind in ("user", "assistant"):
            branch, folder = text_field(row, "gitBranch"), text_field(row, "cwd")
            yield Entry(f"{name}:place", at, "place", branch, folder=folder)
            yield from (_read_user if kind == "user" else _read_reply)(row, name, at, calls)

    @cached_property
    def _processes(self) -> list[object]:
        processes = []
        for path in files_under(self.beside("sessions"), (".json",)):
            with suppress(JournalError):
                processes.append(parsed(read_file(path, path) or b""))
        return processes

    def presence(self, conversation: str) -> Presence | None:
        """Read the state that a living process has noted for this conversation."""
        files = [
            process for process in self._processes if field(process, "sessionId") == conversation
        ]
        for process in filter(_is_alive, files):
            status, cause = text_field(process, "status"), text_field(process, "waitingFor")
            since = seconds_of(process, "statusUpdatedAt") or seconds_of(process, "updatedAt")
            if status == "busy":
                return Presence(True, "working", since)
            if status in ("idle", "waiting"):
                return Presence(True, "waiting", since, _QUESTIONS.get(cause, cause[:40]))
            return Presence(True)
        return Presence(False) if files else None


def _is_alive(process: object) -> bool:
    """Tell whether a process lives. Its file outlives a kill, and its id may be used again."""
    pid, started = field(process, "pid"), str(field(process, "procStart"))
    if type(pid) is not int or has_ended(pid, process_space()):
        return False
    return not started.isdecimal() or start_time(pid) in ("", started)


def _read_reply(row: object, name: str, at: float, calls: Calls) -> Iterator[Entry]:
    message = field(row, "message")
    if field(row, "isApiErrorMessage"):
        yield turn(name, at, "stopped", interruption_cause(field(row, "error")))
        return
    reply = field(message, "id")
    if any(earlier != reply for earlier, *_ in calls.values()):
        calls.clear()  # Results come before the next reply, so these will get none.
    if (text := text_of(field(message, "content"))) and not field(row, "isSidechain"):
        yield Entry(name, at, "said", text)
    tools = [block for block in items(message, "content") if field(block, "type") == "tool_use"]
    for block in tools:
        calls[text_field(block, "id")] = (reply, block, at, text_field(row, "cwd"))
    if asking := [block for block in tools if field(block, "name") in _ASKING]:
        questions = (text_field(q, "question") for q in items(asking[0], "input", "questions"))
        yield turn(name, at, "waiting", next(questions, "Claude asks you to approve its plan"))
    else:
        has_ended = field(message, "stop_reason") in ("end_turn", "stop_sequence")
        yield turn(name, at, "waiting" if has_ended else "working")


def _read_user(row: object, name: str, at: float, calls: Calls) -> Iterator[Entry]:
    content = field(row, "message", "content")
    results = [block for block in items(content) if field(block, "type") == "tool_result"]
    for number, result in enumerate(results):
        if call := calls.pop(text_field(result, "tool_use_id"), None):
            _, block, started, folder = call
            for entry in _read_result(row, block, result, f"{name}:{number}", at):
                yield entry._replace(folder=folder, started=started)
    text = without_tags(text_of(content), *_WRAPPERS)
    is_by_a_person = field(row, "origin", "kind") in (None, "human") and not any(
        field(row, key) for key in ("isMeta", "isCompactSummary", "isSidechain")
    )
    if text.startswith("[Request interrupted"):
        calls.clear()
        yield turn(name, at, "waiting")
    elif results:
        yield turn(name, at, "working")
    elif text and is_by_a_person and not text.startswith(_NOT_TYPED):
        yield Entry(name, at, "asked", text)
        yield turn(name, at, "working")


def _read_result(
    row: object, call: object, result: object, name: str, at: float
) -> Iterator[Entry]:
    tool, given, detail = field(call, "name"), field(call, "input"), field(row, "toolUseResult")
    if tool in CLAUDE_SHELLS:
        yield _read_command(given, result, detail, name, at)
    elif field(result, "is_error"):
        return
    elif tool in CLAUDE_EDITS:
        path = text_field(given, "file_path") or text_field(given, "notebook_path")
        yield Entry(name, at, "edit", path)
    elif tool == "TodoWrite":
        yield from plan(name, at, items(given, "todos"), "content")
    elif tool in ("TaskCreate", "TaskUpdate"):
        task = str(field(given, "taskId") or field(detail, "task", "id") or name)
        text, status = text_field(given, "subject"), text_field(given, "status")
        yield Entry(name, at, "todo", text, status, detail=task)


def _read_command(given: object, result: object, detail: object, name: str, at: float) -> Entry:
    output = text_of(field(result, "content")) or streams(detail)
    exit_code: int | None = None if has_unknown_outcome(given, detail) else 0
    if field(result, "is_error"):
        first, _, output = output.partition("\n")
        exit_code = number_after(first, "Exit code ")
    return Entry(name, at, "command", text_field(given, "command"), "", exit_code, output)
