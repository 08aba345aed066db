"""The digest: one SQLite file for each clone, in a folder that only the user can read.

An event's id is the same in a fork's copy of it, and the older transcript keeps it. A summary is
made from a conversation's events, and is dropped whenever those change.
"""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import NamedTuple

from journal.checks.model import Report
from journal.machine.disk import make_private_folder
from journal.sessions.model import CommandOutcome, Event, Todo
from journal.stores.model import Conversation, MadeCommit, Run

_SCHEMA = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS settings (name PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS elsewhere (path PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS transcripts (
    path PRIMARY KEY, agent, conversation, folder, is_subagent, version, age, stamp, file,
    position, is_gone);
CREATE TABLE IF NOT EXISTS events (
    id PRIMARY KEY, conversation, transcript, age, at, kind, text, exit_code, remark, detail,
    run, result);
CREATE TABLE IF NOT EXISTS summaries (conversation PRIMARY KEY, ended, summary);
CREATE TABLE IF NOT EXISTS settled (run PRIMARY KEY, at, is_dismissed);
CREATE INDEX IF NOT EXISTS in_order ON events (conversation, at);
CREATE INDEX IF NOT EXISTS runs ON events (at) WHERE run != '';
CREATE INDEX IF NOT EXISTS latest ON summaries (ended);
CREATE TRIGGER IF NOT EXISTS taken_over AFTER UPDATE OF conversation ON events
    BEGIN DELETE FROM summaries WHERE conversation = old.conversation; END;
PRAGMA user_version = 2;
COMMIT;
"""
_ADD = """
INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
SET (conversation, transcript, age, at, kind, text, exit_code, remark, detail, run, result) = (
    excluded.conversation, excluded.transcript, min(age, excluded.age), excluded.at, excluded.kind,
    excluded.text, excluded.exit_code, excluded.remark, excluded.detail, excluded.run,
    excluded.result)
WHERE excluded.conversation = conversation OR excluded.age < age
"""
# What is left of an event without its words. A run of tests keeps its program's name.
_FORGET_WORDS = """
UPDATE events SET
    kind = CASE WHEN run != '' THEN kind ELSE 'activity' END,
    text = CASE WHEN run != '' THEN program_of(run) ELSE '' END,
    detail = '', run = '', result = ''
WHERE conversation = ? AND transcript = ? AND kind NOT IN ('edit', 'committed', 'place')
"""
_WORDS = """
SELECT conversation, group_concat(text || char(10) || detail, char(10)) FROM events
WHERE kind IN ('title', 'asked', 'said', 'edit', 'command', 'todo') GROUP BY conversation
"""
_MOST_RUNS = 300


class Transcript(NamedTuple):
    """A transcript of this repository, and how far it has been read."""

    path: str
    agent: str
    conversation: str = ""  # as `Conversation.key`; empty while it has not said whose it is
    folder: str = ""
    is_subagent: bool = False
    version: str = ""
    age: float = 0  # when it had last changed as it was first seen
    stamp: str = ""  # with which it was read to its end
    file: str = ""
    position: int = 0
    is_gone: bool = False

    @property
    def has_been_read(self) -> bool:
        """Tell whether the digest may hold words of it, also from a reading that was cut short."""
        return not self.is_gone and bool(self.conversation or self.stamp)


class StoredEvent(NamedTuple):
    """An event as the digest keeps it."""

    id: str
    event: Event
    run: str = ""  # the command without its filters, if it is a run of tests that has an outcome
    result: str = ""  # the fields of that `Run` from `started` on, as JSON


def _encoded(path: str) -> bytes:
    """Give a path as bytes, since it need not be valid text."""
    return os.fsencode(path)


def _decoded_conversation(text: str) -> Conversation:
    summary = Conversation(**json.loads(text))
    return summary._replace(
        spans=tuple((start, end) for start, end in summary.spans),
        files=tuple(summary.files),
        commits=tuple(map(MadeCommit._make, summary.commits)),
        commands=tuple(map(CommandOutcome._make, summary.commands)),
        todos=tuple(map(Todo._make, summary.todos)),
    )


def _decoded_run(at: float, command: str, output: str, result: str) -> Run:
    started, root, exit_code, failure_id, fields = json.loads(result)
    report = Report(*fields)
    report = report._replace(failing=tuple(report.failing), places=tuple(report.places))
    return Run(at, command, output, started, root, exit_code, failure_id, report)


class Digest:
    """An open digest. Its changes last once they are saved."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._run = database.execute

    def save(self) -> None:
        self._database.commit()

    def take_back(self) -> None:
        self._database.rollback()

    def settings(self) -> dict[str, str]:
        """Give what the last reading depended on, besides the transcripts."""
        return dict(self._run("SELECT name, value FROM settings"))

    def save_settings(self, settings: Mapping[str, str]) -> None:
        self._database.executemany("REPLACE INTO settings VALUES (?, ?)", settings.items())

    def transcripts(self) -> dict[str, Transcript]:
        rows = (Transcript._make(row) for row in self._run("SELECT * FROM transcripts"))
        decoded = (t._replace(path=os.fsdecode(t.path), folder=os.fsdecode(t.folder)) for t in rows)
        return {transcript.path: transcript for transcript in decoded}

    def save_transcript(self, transcript: Transcript) -> None:
        row = (_encoded(transcript.path), *transcript[1:3], _encoded(transcript.folder))
        self._run(f"REPLACE INTO transcripts VALUES (?{', ?' * 10})", (*row, *transcript[4:]))

    def elsewhere(self) -> set[str]:
        """Name the transcripts that are known to be of other repositories."""
        return {os.fsdecode(path) for (path,) in self._run("SELECT path FROM elsewhere")}

    def note_elsewhere(self, path: str) -> None:
        self._run("REPLACE INTO elsewhere VALUES (?)", (_encoded(path),))
        self._run("DELETE FROM transcripts WHERE path = ?", (_encoded(path),))

    def forget_elsewhere(self) -> None:
        self._run("DELETE FROM elsewhere")

    def _outdate(self, conversation: str) -> None:
        self._run("DELETE FROM summaries WHERE conversation = ?", (conversation,))

    def add(self, transcript: Transcript, events: Iterable[StoredEvent]) -> None:
        owner = (transcript.conversation, _encoded(transcript.path), transcript.age)
        rows = [(stored.id, *owner, *stored.event, stored.run, stored.result) for stored in events]
        if rows:
            self._database.executemany(_ADD, rows)
            self._outdate(transcript.conversation)

    def forget_words(self, transcript: Transcript, program_of: Callable[[str], str]) -> None:
        """Drop the words of a transcript that is gone, and keep its facts."""
        self._database.create_function("program_of", 1, program_of)
        self._run(_FORGET_WORDS, (transcript.conversation, _encoded(transcript.path)))
        self._outdate(transcript.conversation)

    def read_anew(self) -> None:
        """Drop the replies, and have every transcript read again from its start."""
        self._run("UPDATE events SET kind = 'activity', text = '' WHERE kind = 'said'")
        self._run("UPDATE events SET text = '' WHERE kind = 'turn' AND remark = 'waiting'")
        self._run("UPDATE transcripts SET stamp = '', position = 0")
        self._run("DELETE FROM summaries")

    def unsummarised(self) -> set[str]:
        """Name the conversations whose summary has to be made."""
        query = "SELECT conversation FROM transcripts EXCEPT SELECT conversation FROM summaries"
        return {conversation for (conversation,) in self._run(query) if conversation}

    def events(self, conversation: str, kind: str = "%") -> Iterator[StoredEvent]:
        """Yield a conversation's events, the oldest first."""
        query = """SELECT id, at, kind, text, exit_code, remark, detail, run FROM events
            WHERE conversation = ? AND kind LIKE ? ORDER BY at, rowid"""
        for row in self._run(query, (conversation, kind)):
            yield StoredEvent(row[0], Event._make(row[1:7]), row[7])

    def words(self) -> Iterator[tuple[str, str]]:
        """Yield each conversation with all of its text, to search."""
        yield from self._run(_WORDS)

    def transcripts_with_events(self) -> set[str]:
        query = "SELECT DISTINCT transcript FROM events WHERE kind NOT IN ('place', 'title')"
        return {os.fsdecode(path) for (path,) in self._run(query)}

    def runs(self) -> list[Run]:
        """List the latest runs of tests, oldest first."""
        query = """SELECT at, run, detail, result FROM events WHERE run != '' AND at > 0
            ORDER BY at DESC LIMIT ?"""
        return [_decoded_run(*row) for row in self._run(query, (_MOST_RUNS,))][::-1]

    def settled(self) -> list[tuple[str, float, bool]]:
        """List the commands whose failures were closed: each with when, and whether by hand."""
        return self._run("SELECT * FROM settled").fetchall()

    def settle(self, run: str, at: float, *, is_dismissed: bool) -> None:
        self._run("REPLACE INTO settled VALUES (?, ?, ?)", (run, at, is_dismissed))

    def save_summary(self, conversation: Conversation) -> None:
        row = (conversation.key, conversation.ended, json.dumps(conversation._asdict()))
        self._run("REPLACE INTO summaries VALUES (?, ?, ?)", row)

    def conversations(self, most: int = -1) -> list[Conversation]:
        """List the conversations, the one that was last active first."""
        rows = self._run("SELECT summary FROM summaries ORDER BY ended DESC LIMIT ?", (most,))
        return [_decoded_conversation(text) for (text,) in rows]


def _prepared(database: sqlite3.Connection) -> Digest:
    # Words that are deleted must not stay in the file's free pages.
    database.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL")
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version == 1:  # It is read anew from the transcripts.
        for table in ("settings", "elsewhere", "transcripts", "events", "summaries"):
            database.execute(f"DROP TABLE IF EXISTS {table}")
    if version < 2:
        database.executescript(_SCHEMA)
    return Digest(database)


@contextmanager
def open_digest(path: str, patience: float) -> Iterator[Digest]:
    """Open the digest, waiting so long for another command. Raises sqlite3.Error and OSError."""
    make_private_folder(os.path.dirname(os.path.dirname(path)))
    make_private_folder(os.path.dirname(path))
    if not os.path.exists(path):
        os.close(os.open(path, os.O_CREAT, 0o600))
    with closing(sqlite3.connect(path, timeout=patience)) as database:
        yield _prepared(database)
        database.commit()


def digest_in_memory() -> Digest:
    return _prepared(sqlite3.connect(":memory:", check_same_thread=False))
