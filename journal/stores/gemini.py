"""Gemini CLI's store: a folder for each starting folder, and a file for each conversation."""

import os
from collections.abc import Iterator, Sequence

from journal.errors import JournalError
from journal.machine.disk import names_in, read_file
from journal.repo.workspace import is_within
from journal.stores.store import (
    Calls,
    Entry,
    LineStore,
    Origin,
    files_under,
    first_rows,
    items,
    moment_of,
    plan,
    text_of,
    turn,
    without_tags,
)
from journal.text.system_bytes import from_system
from journal.vendors import GEMINI_EDITS, GEMINI_SHELL
from journal.vendors.payloads import field, read_gemini_result, text_field

_WRAPPERS = ("session_context", "hook_context", "state_snapshot")
_CHATS = f"{os.sep}chats{os.sep}"


def _starting_folder(project: str) -> str:
    path = os.path.join(project, ".project_root")
    try:
        return from_system(read_file(path, path) or b"").strip()
    except JournalError:
        return ""


class GeminiStore(LineStore):
    agent = "gemini"
    resuming = ("gemini", "--resume")
    starting = ("gemini", "-i")
    marks = (b'"type"', b'"summary"')

    def find(self, roots: Sequence[str]) -> Iterator[str]:
        for project in (os.path.join(self.path, name) for name in names_in(self.path)):
            folder = _starting_folder(project)
            if folder and any(is_within(os.path.realpath(folder), root) for root in roots):
                yield from files_under(os.path.join(project, "chats"))

    def origin(self, transcript: str) -> Origin | None:
        project, _, inner = transcript.rpartition(_CHATS)
        parent = os.path.dirname(inner)
        own = text_field(next(first_rows(transcript), None), "sessionId")
        return Origin(parent or own, _starting_folder(project), bool(parent)) if own else None

    def translate(self, row: object, name: str, at: float, calls: Calls) -> Iterator[Entry]:
        """Translate a row. A message comes again as it grows, and a rewind undoes nothing."""
        if title := text_field(row, "$set", "summary"):
            yield Entry(name, 0, "title", title)
        kind, text = field(row, "type"), text_of(field(row, "content"))
        # A resumed conversation may be written to another file, with the same messages.
        name = f"{text_field(row, 'id') or name}:{text_field(row, 'timestamp')}"
        if kind == "user" and (prompt := without_tags(text, *_WRAPPERS)):
            yield Entry(name, at, "asked", prompt)
            yield turn(name, at, "working")
        elif kind == "gemini":
            if text:
                yield Entry(name, at, "said", text)
            tools = items(row, "toolCalls")
            for number, call in enumerate(tools):
                yield from _read_call(call, f"{name}:{number}", moment_of(call) or at, at)
            is_cancelled = any(field(call, "status") == "cancelled" for call in tools)
            is_over = is_cancelled or (text and not tools)
            yield turn(name, max([at, *map(moment_of, tools)]), "waiting" if is_over else "working")
        elif kind == "info" and text.startswith("Request cancelled"):
            yield turn(name, at, "waiting")


def _read_call(call: object, name: str, at: float, started: float) -> Iterator[Entry]:
    tool, given = field(call, "name"), field(call, "args")
    if field(call, "status") != "success":
        return
    if tool in GEMINI_EDITS:
        path = text_field(call, "resultDisplay", "filePath") or text_field(given, "file_path")
        yield Entry(name, at, "edit", path)
    elif tool == "write_todos":
        yield from plan(name, at, items(given, "todos"), "description")
    elif tool == GEMINI_SHELL:
        results = items(call, "result")
        answer = text_field(next(iter(results), None), "functionResponse", "response", "output")
        exit_code, output = read_gemini_result(without_tags(answer, "hook_context"))
        command, folder = text_field(given, "command"), text_field(given, "dir_path")
        yield Entry(name, at, "command", command, "", exit_code, output, folder, started)
