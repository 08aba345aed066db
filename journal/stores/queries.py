"""What is asked of the digest. Only `conversations` imports this, and only where a store is."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf
from typing import TypeVar

from journal.machine.disk import digest as hash_of
from journal.machine.disk import remove_file
from journal.repo.workspace import Workspace
from journal.sessions.model import Event
from journal.stores.digest import Digest, Kept, digest_in_memory, open_digest
from journal.stores.model import Conversation, StoreReport
from journal.stores.reading import OnProgress, Reading
from journal.stores.store import Origin, Presence, stated_version
from journal.text.moments import now

T = TypeVar("T")

_LONGEST_WAIT = 30
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class Stores:
    """The agents' stores of one repository, through its digest."""

    def __init__(self, workspace: Workspace, path: str, named: list[tuple[str, str, str, str]]):
        """`named` has the transcripts that hooks named: path, agent, conversation and folder."""
        origins = {file: (agent, Origin(id, folder)) for file, agent, id, folder in named}
        self._reading = Reading(workspace, origins)
        self._workspace = workspace
        self._path = path
        self._patience = 0.0  # with which the digest has been brought up to date
        self._in_memory: Digest | None = None  # where none can be kept

    @property
    def is_empty(self) -> bool:
        return not self._reading.found and not self._reading.problems

    def ask(
        self,
        question: Callable[[Digest], T],
        patience: float = inf,
        on_progress: OnProgress | None = None,
    ) -> T:
        """Bring the digest up to date, for `patience` seconds at most, and then ask it."""
        if self._in_memory is None:
            try:
                with open_digest(self._path, min(patience, _LONGEST_WAIT) + 0.1) as digest:
                    self._update(digest, patience, on_progress)
                    return question(digest)
            except (sqlite3.Error, OSError) as error:
                if getattr(error, "sqlite_errorname", "") in _DAMAGED:
                    with suppress(OSError):
                        remove_file(self._path)  # The next command makes a new one.
                self._in_memory, self._patience = digest_in_memory(), 0
        self._update(self._in_memory, patience, on_progress)
        return question(self._in_memory)

    def _update(self, digest: Digest, patience: float, on_progress: OnProgress | None) -> None:
        if patience <= self._patience:
            return
        try:
            self._reading.update(digest, patience, on_progress)
        except sqlite3.OperationalError:
            # Another command is reading the same, or this one is in a sandbox. What is there does.
            digest.take_back()
        self._patience = patience

    def stamp(self) -> str:
        """Give a text that differs once a transcript, or the state of a process, does."""

        def read(digest: Digest) -> str:
            stamps = self._reading.stamps(digest).values()
            running = map(self.presence, digest.conversations(20))
            return hash_of(repr([*stamps, *running]))

        with suppress(sqlite3.Error, OSError), open_digest(self._path, 0.1) as digest:
            return read(digest)
        return ""

    def presence(self, conversation: Conversation) -> Presence | None:
        return self._reading.stores[conversation.agent].presence(conversation.id)

    def shows_exit(self, agent: str) -> bool:
        return self._reading.stores[agent].shows_exit

    def events(self, conversation: Conversation, patience: float = inf) -> list[Event]:
        return self.ask(lambda digest: [k.event for k in digest.events(conversation.key)], patience)

    def part_of(self, conversation: Conversation, start: float, end: float) -> Conversation:
        """Sum up only what happened after `start`, and until `end`."""
        from journal.stores.summary import CommitFinder, summarise

        def read(digest: Digest) -> list[Kept]:
            return [k for k in digest.events(conversation.key) if start < k.event.at <= end]

        kept = self.ask(read)
        made = [each.event for each in kept if each.event.kind == "committed"]
        blank = Conversation(*conversation[:4], is_gone=conversation.is_gone)
        return summarise(blank, kept, CommitFinder(self._workspace, made))

    def note_end(self, conversation: Conversation) -> None:
        """Note that a hook saw its end, of which most transcripts say nothing."""
        at = now().timestamp()
        ended = Kept(f"{conversation.key}:end:{at}", Event(at, "turn", remark="ended"))

        def add(digest: Digest) -> None:
            own = (t for t in digest.transcripts().values() if t.conversation == conversation.key)
            for transcript in list(own)[:1]:
                digest.add(transcript, [ended])

        self.ask(add, self._patience)

    def _reports(self, digest: Digest) -> Iterator[StoreReport]:
        transcripts, telling = digest.transcripts().values(), digest.transcripts_with_events()
        conversations = [each for each in digest.conversations() if not each.is_empty]
        for agent, store in self._reading.stores.items():
            own = [each for each in transcripts if each.agent == agent and not each.is_gone]
            silent = [each for each in own if each.path not in telling]
            problems = tuple(dict.fromkeys(self._reading.problems[agent]))
            newest = sorted(silent or own, key=lambda each: -each.age)
            version = next(filter(None, (t.version or stated_version(t.path) for t in newest)), "")
            found = sum(each.agent == agent and not each.is_gone for each in conversations)
            if own or problems:
                counts = (len(own), found, len(silent))
                yield StoreReport(agent, store.path, *counts, version, problems)

    def reports(self) -> list[StoreReport]:
        return self.ask(lambda digest: list(self._reports(digest)))
