"""Codex's store: a file for each conversation, in a folder for each day."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from journal.stores.model import NEW_TURN
from journal.stores.store import (
    Calls,
    Entry,
    LineStore,
    Origin,
    Presence,
    files_under,
    first_rows,
    items,
    lines_of,
    parsed,
    plan,
    seconds_of,
    text_of,
    turn,
)
from journal.vendors.payloads import exit_field, field, interruption_cause, path_of_url, text_field

_COMMAND_ENDS = ("CommandExecution", "exec_command_end")


class CodexStore(LineStore):
    agent = "codex"
    resuming = ("codex", "resume")
    starting = ("codex",)
    shows_exit = os.path.exists("/proc/locks")
    titles_file = "session_index.jsonl"
    marks = (
        *(b'"item_completed"', b'"task_', b'"turn_aborted"', b'"update_plan"', b'"session_meta"'),
        *(b'_message"', b'_end"'),
    )

    def find(self, roots: Sequence[str]) -> Iterator[str]:
        for folder in (self.path, self.beside("archived_sessions")):
            yield from files_under(folder)

    def origin(self, transcript: str) -> Origin | None:
        meta = field(next(first_rows(transcript), None), "payload")
        own, folder = text_field(meta, "id"), text_field(meta, "cwd")
        parent = text_field(meta, "parent_thread_id") or text_field(
            meta, "source", "subagent", "thread_spawn", "parent_thread_id"
        )
        # A subagent's subagent names the conversation at the top only as its session.
        top = text_field(meta, "session_id")
        conversation = (top if top not in ("", own) else parent) if parent else own
        version = text_field(meta, "cli_version")
        return Origin(conversation, folder, bool(parent), version) if own and folder else None

    def translate(self, row: object, name: str, at: float, calls: Calls) -> Iterator[Entry]:
        payload = field(row, "payload")
        kind = text_field(payload, "type")
        if field(row, "type") == "session_meta":
            yield Entry(name, at, "place", text_field(payload, "git", "branch"))
        elif kind == "function_call" and field(payload, "name") == "update_plan":
            steps = items(parsed(text_field(payload, "arguments")), "plan")
            yield from plan(name, at, steps, "step")
        elif field(row, "type") != "event_msg":
            return
        elif kind == "task_complete" and (error := field(payload, "error")):
            yield turn(name, at, "stopped", interruption_cause(error))
        elif kind in ("task_complete", "turn_aborted"):
            yield turn(name, at, "waiting")
        elif kind == "task_started":
            yield turn(name, at, "working")._replace(detail=NEW_TURN)
        else:
            # Older files have events of their own in place of items.
            item = field(payload, "item") or payload
            yield from _read_item(item, name, at, seconds_of(payload, "started_at_ms"))

    def titles(self) -> dict[str, str]:
        with suppress(OSError):
            rows = (parsed(line) for line, _ in lines_of(self.beside(self.titles_file)))
            return {text_field(row, "id"): text_field(row, "thread_name") for row in rows}
        return {}

    def presence(self, conversation: str) -> Presence | None:
        """Look for the lock that its process holds. Taking that could keep Codex from resuming."""
        try:
            lock = os.stat(self.beside("thread-writer-locks", f"{conversation}.lock"))
            with open("/proc/locks") as locks:
                return Presence(f":{lock.st_ino} " in locks.read())
        except (OSError, ValueError):
            return None


def _read_item(item: object, name: str, at: float, started: float) -> Iterator[Entry]:
    kind = field(item, "type")
    words = text_of(field(item, "content")) or text_field(item, "message")
    if kind in ("UserMessage", "user_message"):
        yield Entry(name, at, "asked", words)
    elif kind in ("AgentMessage", "agent_message"):
        yield Entry(name, at, "said", words)
    elif kind in _COMMAND_ENDS:
        command = [word for word in items(item, "command") if isinstance(word, str)]
        is_in_a_shell = len(command) > 2 and command[-2].lower() in ("-c", "-lc", "-command")
        text = command[-1] if is_in_a_shell else " ".join(command)
        exit_code = None if exit_field(item) == -1 else exit_field(item)
        output, folder = text_field(item, "aggregated_output"), path_of_url(text_field(item, "cwd"))
        yield Entry(name, at, "command", text, "", exit_code, output, folder, started)
    elif field(item, "status") == "completed" or field(item, "success"):
        changes = field(item, "changes")
        for path, change in changes.items() if isinstance(changes, dict) else ():
            for file in filter(None, (path, text_field(change, "move_path"))):
                yield Entry(f"{name}:{file}", at, "edit", file)
