"""What the module for each agent's store gives, and the reading of a file of JSON lines.

No format is promised, so a record that is not understood is passed over.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any, Literal, NamedTuple

from journal.sessions.model import AgentState
from journal.text.moments import epoch
from journal.vendors import VENDORS
from journal.vendors.payloads import field, parse_json, text_field

LONGEST_LINE = 12 << 20
_BATCH_BYTES = 2 << 20
_FIRST_ROWS = 200

Calls = dict[str, Any]  # of tools, that have no result yet


class Stamp(NamedTuple):
    """The state of a transcript, known without reading it."""

    text: str  # differs once the transcript does
    changed: float
    size: int = 0
    file: int = 0  # differs once another file has taken its place


class Origin(NamedTuple):
    """Whose conversation a transcript holds, and where that began."""

    conversation: str  # for a subagent, its parent's
    folder: str
    is_subagent: bool = False
    version: str = ""


class Entry(NamedTuple):
    """One thing that happened, in the agent's raw words. A `plan` starts its to-dos anew."""

    id: str  # the same when it is read again, and in a fork's copy of it
    at: float
    kind: Literal["asked", "said", "title", "edit", "command", "plan", "todo", "turn", "place"]
    text: str = ""  # for a turn, its question or why it stopped; for a place, the branch
    status: str = ""  # of a to-do, or the state that a turn is in
    exit_code: int | None = None
    detail: str = ""  # a command's output, or the name of a to-do
    folder: str = ""  # where it happened, if that is not the transcript's folder
    started: float = 0  # of a command


class Batch(NamedTuple):
    entries: list[Entry]
    position: int  # from which a later reading can go on
    bytes_read: int = 0


class Presence(NamedTuple):
    """What the agent's process shows of a conversation."""

    is_running: bool
    state: AgentState = ""
    since: float = 0
    question: str = ""


class Store:
    """One agent's transcripts. It is made anew for each reading, and may remember meanwhile."""

    agent: str
    resuming: tuple[str, ...]  # the command that takes a conversation's id
    starting: tuple[str, ...]  # the command that takes a first prompt
    shows_exit = False  # `presence` knows of every conversation that is open
    titles_file = ""  # beside the store, if the agent keeps its titles apart from the transcripts

    @cached_property
    def path(self) -> str:
        return VENDORS[self.agent].store_path()

    def beside(self, *names: str) -> str:
        """Give the path of something in the agent's own folder, which holds the store."""
        return os.path.join(os.path.dirname(self.path), *names)

    def find(self, roots: Sequence[str]) -> Iterable[str]:
        """Name the transcripts that may be of these worktrees."""
        raise NotImplementedError

    def stamp(self, transcript: str) -> Stamp | None:
        """Give a transcript's stamp, or None if it is surely gone. Raises OSError if unsure."""
        try:
            facts = os.stat(transcript)
        except (FileNotFoundError, NotADirectoryError):
            return None
        text = f"{facts.st_ino} {facts.st_size} {facts.st_mtime_ns}"
        return Stamp(text, facts.st_mtime, facts.st_size, facts.st_ino)

    def origin(self, transcript: str) -> Origin | None:
        """Tell whose a transcript is, or give None if it does not say."""
        raise NotImplementedError

    def read(self, transcript: str, position: int) -> Iterator[Batch]:
        """Read a transcript in batches, from the position that an earlier batch gave."""
        raise NotImplementedError

    def titles(self) -> dict[str, str]:
        """Read the titles of `titles_file`, by conversation."""
        return {}

    def presence(self, conversation: str) -> Presence | None:
        """Tell what the agent's process shows of a conversation, or give None if nothing."""
        return None


class LineStore(Store):
    """A store with one file of JSON lines for each transcript."""

    marks: tuple[bytes, ...]  # A line with none of these is not even parsed.

    def translate(self, row: object, name: str, at: float, calls: Calls) -> Iterator[Entry]:
        """Turn a row into entries. `name` is unique to the row's place in its file."""
        raise NotImplementedError

    def read(self, transcript: str, position: int) -> Iterator[Batch]:
        """Read whole lines. The position stays before a call until its result has come."""
        entries, calls = list[Entry](), Calls()
        flushed = end = position
        at = os.path.getmtime(transcript)  # for rows that have no time
        name = os.path.basename(transcript)
        for line, end in lines_of(transcript, flushed):
            if any(mark in line for mark in self.marks):
                row = parsed(line)
                at = moment_of(row) or at
                entries += self.translate(row, f"{name}:{end}", at, calls)
            if not calls:
                position = end
            if end - flushed > _BATCH_BYTES:
                yield Batch(entries, position, end - flushed)
                entries, flushed = [], end
        yield Batch(entries, position, end - flushed)


def lines_of(path: str, start: int = 0) -> Iterator[tuple[bytes, int]]:
    """Yield each whole line with the place of its end. One that is too long comes empty."""
    if not os.path.isfile(path):  # A named pipe would hang us.
        raise OSError("it is not a regular file")
    with open(path, "rb", buffering=1 << 16) as file:
        file.seek(start)
        is_too_long = False
        while line := file.readline(LONGEST_LINE):
            start += len(line)
            if line.endswith(b"\n"):
                yield b"" if is_too_long else line, start
            is_too_long = not line.endswith(b"\n")


def parsed(data: bytes | str) -> object:
    """Parse JSON, or give None for anything else."""
    try:
        return parse_json(data if isinstance(data, str) else data.decode(errors="replace"))
    except ValueError:
        return None


def first_rows(path: str) -> Iterator[object]:
    return (parsed(line) for line, _ in islice(lines_of(path), _FIRST_ROWS))


def stated_version(path: str) -> str:
    """Find the agent's version in a transcript whose format is not understood, or give ""."""
    with suppress(OSError):
        lines = (line for line, _ in islice(lines_of(path), _FIRST_ROWS))
        matches = (re.search(rb'(?i)version": ?"([\w.-]{1,40})"', line) for line in lines)
        return next((match[1].decode() for match in matches if match), "")
    return ""


def moment_of(value: object) -> float:
    return epoch(text_field(value, "timestamp"))


def seconds_of(value: object, *keys: str) -> float:
    """Read a time that is given in milliseconds, or give 0."""
    number = field(value, *keys)
    return number / 1000 if type(number) is int and 0 < number < 10**14 else 0


def items(value: object, *keys: str) -> list[object]:
    """Read a list, or give an empty one for any other value."""
    listed = field(value, *keys)
    return listed if isinstance(listed, list) else []


def text_of(content: object) -> str:
    """Join the text of a message, which is either a text or a list of parts."""
    if isinstance(content, str):
        return content
    return "\n".join(filter(None, (text_field(part, "text") for part in items(content))))


def without_tags(text: str, *tags: str) -> str:
    """Take out what the agent's program put around a person's words."""
    for tag in (tag for tag in tags if f"<{tag}>" in text):
        text = re.sub(rf"(?s)<{tag}>.*?(?:</{tag}>|\Z)", "", text)
    return text.strip()


def turn(name: str, at: float, state: AgentState, text: str = "") -> Entry:
    """Make the entry that says which state the agent's turn is in."""
    return Entry(f"{name}:turn", at, "turn", text, state)


def plan(name: str, at: float, todos: Iterable[object], text_key: str) -> Iterator[Entry]:
    """Translate a whole list of to-dos, which replaces the one before it."""
    yield Entry(f"{name}:plan", at, "plan")
    for number, todo in enumerate(todos):
        text, status = text_field(todo, text_key), text_field(todo, "status")
        yield Entry(f"{name}:todo{number}", at, "todo", text, status, detail=str(number))


def is_a_path(text: str) -> bool:
    """Tell whether the system would take it, as JSON can hold characters that no path can."""
    try:
        return b"\0" not in os.fsencode(text)
    except UnicodeError:
        return False


def files_under(folder: str, endings: tuple[str, ...] = (".jsonl",)) -> Iterator[str]:
    for inner, _, names in os.walk(folder):
        yield from (f"{inner}{os.sep}{name}" for name in names if name.endswith(endings))
