"""What is asked of the digest. This loads only where a store exists, and the readers on news."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf
from typing import TypeVar

from journal.machine.disk import digest as hash_of
from journal.machine.disk import remove_file
from journal.repo.workspace import Workspace
from journal.sessions.model import Event
from journal.stores.agents import Finder
from journal.stores.digest import Digest, StoredEvent, digest_in_memory, open_digest
from journal.stores.model import Conversation, StoreReport
from journal.stores.store import Origin, Presence, stated_version
from journal.text.moments import now

T = TypeVar("T")
_LONGEST_WAIT = 30
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
OnProgress = Callable[[int, int], None]  # how many are done, of how many


class Stores:
    """The agents' stores of one repository, through its digest."""

    def __init__(self, workspace: Workspace, path: str, named: list[tuple[str, str, str]]) -> None:
        """Open the stores.

        `named` has the path, agent and conversation of each that a hook named.
        """
        origins = {file: (agent, Origin(id, workspace.root)) for file, agent, id in named}
        self._finder = Finder(workspace, origins)
        self._workspace = workspace
        self._path = path
        self._patience = 0.0  # with which the digest has been brought up to date
        self._in_memory: Digest | None = None  # where none can be kept

    @property
    def is_empty(self) -> bool:
        return not self._finder.agents and not self._finder.problems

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
            if self._finder.has_news(digest):
                from journal.stores.reading import Reading

                Reading(self._finder, digest).update(patience, on_progress)
        except sqlite3.OperationalError:
            # Another command is reading the same, or this one is in a sandbox. What is there does.
            digest.take_back()
        self._patience = patience

    def stamp(self) -> str:
        """Give a text that differs once a transcript, or the state of a process, does."""
        with suppress(sqlite3.Error, OSError), open_digest(self._path, 0.1) as digest:
            running = map(self.presence, digest.conversations(20))
            return hash_of(repr([*self._finder.stamps(digest).values(), *running]))
        return ""

    def presence(self, conversation: Conversation) -> Presence | None:
        """Tell what the agent's process shows of a conversation, or give None if nothing."""
        return self._finder.stores[conversation.agent].presence(conversation.id)

    def shows_exit(self, agent: str) -> bool:
        """Tell whether `presence` knows of every open conversation of an agent."""
        return self._finder.stores[agent].shows_exit

    def events(self, conversation: Conversation, patience: float = inf) -> list[StoredEvent]:
        """List a conversation's events, the oldest first."""
        return self.ask(lambda digest: list(digest.events(conversation.key)), patience)

    def part_of(self, conversation: Conversation, start: float, end: float) -> Conversation:
        """Sum up only what happened after `start`, and until `end`."""
        from journal.stores.summary import CommitFinder, summarise

        events = [stored for stored in self.events(conversation) if start < stored.event.at <= end]
        made = [stored.event for stored in events if stored.event.kind == "committed"]
        blank = Conversation(*conversation[:4], is_gone=conversation.is_gone)
        return summarise(self._workspace, blank, events, CommitFinder(self._workspace, made))

    def note_end(self, conversation: Conversation) -> None:
        """Note that a hook saw its end, of which most transcripts say nothing."""
        at = now().timestamp()
        ended = StoredEvent(f"{conversation.key}:end:{at}", Event(at, "turn", remark="ended"))

        def add(digest: Digest) -> None:
            own = (t for t in digest.transcripts().values() if t.conversation == conversation.key)
            for transcript in list(own)[:1]:
                digest.add(transcript, [ended])

        self.ask(add, self._patience)

    def _reports(self, digest: Digest) -> Iterator[StoreReport]:
        transcripts, understood = digest.transcripts().values(), digest.transcripts_with_events()
        conversations = [c for c in digest.conversations() if not c.is_empty and not c.is_gone]
        for agent, store in self._finder.stores.items():
            own = [t for t in transcripts if t.agent == agent and not t.is_gone]
            silent = [transcript for transcript in own if transcript.path not in understood]
            problems = tuple(dict.fromkeys(self._finder.problems[agent]))
            newest = sorted(silent or own, key=lambda transcript: -transcript.age)
            version = next(filter(None, (t.version or stated_version(t.path) for t in newest)), "")
            read = sum(conversation.agent == agent for conversation in conversations)
            if own or problems:
                yield StoreReport(agent, store.path, len(own), read, len(silent), version, problems)

    def reports(self) -> list[StoreReport]:
        """Tell what each agent's store gave for this repository."""
        return self.ask(lambda digest: list(self._reports(digest)))
