"""OpenCode's store: one SQLite database. A transcript is named `DATABASE#SESSION`."""

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from typing import Any

from journal.machine.stamps import file_stamp
from journal.stores.store import (
    LONGEST_LINE,
    Batch,
    Entry,
    Origin,
    Stamp,
    Store,
    items,
    parsed,
    plan,
    seconds_of,
    turn,
)
from journal.vendors.events import patch_event
from journal.vendors.payloads import exit_field, field, interruption_cause, text_field

_SESSIONS = "SELECT id, directory, parent_id, title, version, time_updated FROM session"
_MESSAGES = """SELECT id, time_created, data FROM message
    WHERE session_id = ? AND time_created >= ? ORDER BY time_created, id"""
_PARTS = "SELECT data FROM part WHERE message_id = ? AND length(data) < ? ORDER BY id"
_TODOS = "SELECT content, status, time_updated FROM todo WHERE session_id = ? ORDER BY position"
_BATCH_ENTRIES = 500
_MAY_STILL_RUN = 86400


class OpenCodeStore(Store):
    agent = "opencode"
    resuming = ("opencode", "-s")
    starting = ("opencode", "--prompt")

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        """Open the database so that SQLite writes nothing, not even its files beside it."""
        is_in_use = os.path.exists(f"{self.path}-shm") and os.path.exists(f"{self.path}-wal")
        path = self.path.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
        address = f"file:{path}?mode=ro&{'readonly_shm=1' if is_in_use else 'immutable=1'}"
        try:
            with closing(sqlite3.connect(address, uri=True, timeout=0.1)) as database:
                database.row_factory = sqlite3.Row
                database.text_factory = lambda data: data.decode(errors="replace")
                yield database
        except sqlite3.Error as error:
            raise OSError(str(error)) from None

    @cached_property
    def _sessions(self) -> dict[str, Any]:
        if not os.path.isfile(self.path):
            return {}
        with self._connect() as database:
            return {f"{self.path}#{row['id']}": dict(row) for row in database.execute(_SESSIONS)}

    def find(self, roots: Sequence[str]) -> Iterator[str]:
        return iter(self._sessions)

    def stamp(self, transcript: str) -> Stamp | None:
        """Stamp a session. Its own time lags behind, so for a recent one any write counts."""
        if not transcript.startswith(f"{self.path}#") and os.path.exists(transcript.split("#")[0]):
            raise OSError("it is in another database than the one that OpenCode uses now")
        if (session := self._sessions.get(transcript)) is None:
            return None
        changed = seconds_of(session, "time_updated")
        files = (self.path, f"{self.path}-wal") if time.time() - changed < _MAY_STILL_RUN else ()
        return Stamp(" ".join([str(changed), *map(file_stamp, files)]), changed)

    def origin(self, transcript: str) -> Origin | None:
        session = top = self._sessions[transcript]
        for _ in range(10):
            top = self._sessions.get(f"{self.path}#{top['parent_id']}", top)
        folder, version = text_field(session, "directory"), text_field(session, "version")
        return Origin(str(top["id"]), folder, top is not session, version)

    def read(self, transcript: str, position: int) -> Iterator[Batch]:
        """Read a session. The position is the time of its last reply, which may still grow."""
        session = self._sessions[transcript]
        title = text_field(session, "title")
        is_named = not title.startswith(("New session - ", "Child session - "))
        entries = [Entry(f"{session['id']}:title", 0, "title", title)] if is_named else []
        with self._connect() as database:
            for row in database.execute(_MESSAGES, (session["id"], position)).fetchall():
                message = parsed(str(row["data"]))
                rows = database.execute(_PARTS, (row["id"], LONGEST_LINE))
                parts = [parsed(str(part["data"])) for part in rows]
                entries += _read_message(message, parts, seconds_of(dict(row), "time_created"))
                if field(message, "role") == "assistant":
                    position = row["time_created"]
                if len(entries) > _BATCH_ENTRIES:
                    yield Batch(entries, position)
                    entries = []
            yield Batch(entries, position)
            if todos := list(map(dict, database.execute(_TODOS, (session["id"],)))):
                at = max(seconds_of(todo, "time_updated") for todo in todos)
                yield Batch(list(plan(f"{session['id']}:{at}", at, todos, "content")), position)


def _read_message(message: object, parts: list[object], stored: float) -> Iterator[Entry]:
    role, at = field(message, "role"), seconds_of(message, "time", "created") or stored
    completed = seconds_of(message, "time", "completed")
    name = f"opencode:{role}:{at}"  # A fork's copy has another id, but the same time.
    texts = (
        text_field(part, "text")
        for part in parts
        if field(part, "type") == "text" and not field(part, "synthetic")
    )
    text = "\n".join(texts).strip()
    if role == "user" and text:
        is_quoted = len(text) > 1 and text[0] == text[-1] == '"'  # as `opencode run` leaves it
        yield Entry(name, at, "asked", text[1:-1].replace('\\"', '"') if is_quoted else text)
        yield turn(name, at, "working")
    if role != "assistant" or field(message, "summary") is True:
        return
    if text:
        yield Entry(name, at, "said", text)
    for part in parts:
        if field(part, "type") == "tool":
            yield from _read_tool(part, f"{name}:{text_field(part, 'callID')}", completed or at)
    error = field(message, "error")
    if error and field(error, "name") != "MessageAbortedError":
        cause = interruption_cause([field(error, "data", key) for key in ("statusCode", "message")])
        yield turn(name, completed or at, "stopped", cause)
    else:
        is_over = error or (completed and field(message, "finish") != "tool-calls")
        yield turn(name, completed or at, "waiting" if is_over else "working")


def _read_tool(part: object, name: str, at: float) -> Iterator[Entry]:
    """Translate a tool's call. `patch` parts are not read: they hold anyone's changes."""
    tool, state = field(part, "tool"), field(part, "state")
    given, at = field(state, "input"), seconds_of(state, "time", "end") or at
    if field(state, "status") != "completed":
        return
    if tool == "bash":
        command, folder = text_field(given, "command"), text_field(given, "workdir")
        exit_code = exit_field({"exit_code": field(state, "metadata", "exit")})
        output, started = text_field(state, "output"), seconds_of(state, "time", "start")
        yield Entry(name, at, "command", command, "", exit_code, output, folder, started)
    elif tool in ("edit", "write", "multiedit"):
        yield Entry(name, at, "edit", text_field(given, "filePath"))
    elif tool == "todowrite":
        yield from plan(name, at, items(given, "todos"), "content")
    else:
        for path in patch_event(text_field(given, "patchText")).paths:
            yield Entry(f"{name}:{path}", at, "edit", path)
