"""Past sessions: records and agents' conversations, and what commits show of the time before."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import cached_property
from heapq import merge
from itertools import islice

from journal.errors import JournalError, Problem
from journal.history.inferred import inferred_sessions
from journal.history.model import SessionFilter
from journal.history.ranking import Document, document, folded, query_words, says_all
from journal.repo.git.branches import belongs_here, current_name
from journal.repo.model import Listing
from journal.repo.workspace import WithAbsent, Workspace
from journal.sessions.finished import (
    SESSIONS,
    ids_with_details,
    read_sessions,
    session_file,
    session_ids,
    with_details,
    with_shared_paths,
    words_of_details,
)
from journal.sessions.model import Session
from journal.stores.conversations import all_conversations, open_stores
from journal.stores.sessions import ConversationRow, conversation_rows
from journal.text.moments import at_epoch, epoch, id_moment, new_id, parse_stamp

OnProgress = Callable[[int, int], None]  # how many are done, of how many
_REPORT_EVERY = 200
_FEW = 200
_USUAL_RECORD = 1 << 16  # bytes, that few sessions' records pass


def text_to_search(workspace: Workspace, file: str) -> str:
    """Read a file's text, or give "" if it cannot be read. `journal doctor` names such a file."""
    try:
        return workspace.read_text(file) or ""
    except JournalError:
        return ""


def _record_documents(workspace: Workspace, ids: Sequence[str]) -> Iterator[Document]:
    """Yield the raw text of sessions' records, with their details.

    There may be thousands, so a small, plain file in UTF-8 is read directly. Any other goes through
    the workspace, which knows of links, other encodings and other branches.
    """
    paths, detailed = {}, ids_with_details(workspace)
    with suppress(OSError), os.scandir(workspace.path(SESSIONS)) as entries:
        paths = {e.name: e.path for e in entries if e.is_file(follow_symlinks=False)}
    for id in ids:
        try:
            with open(paths[f"{id}.md"], "rb", buffering=0) as file:
                data = file.read(_USUAL_RECORD)
            is_plain = len(data) < _USUAL_RECORD and b"\0" not in data
            text = data.decode().removeprefix("\ufeff") if is_plain else ""
        except (KeyError, OSError, UnicodeError):
            text = ""
        text = text or text_to_search(workspace, session_file(id))
        if id in detailed:
            text += words_of_details(workspace, id)
        yield document("session", id, session_file(id), text)


def _saying(documents: Iterable[Document], words: Sequence[str]) -> list[str]:
    return [document.id for document in documents if says_all(document.folded, words)]


def _fits(session: Session, wanted: SessionFilter) -> bool:
    """Tell whether a session is of the wanted days, branch and person or agent."""
    started = parse_stamp(session.started) or id_moment(session.id)
    ended = parse_stamp(session.ended) or started
    if wanted.since and not (ended and ended.date() >= wanted.since):
        return False
    if wanted.until and not (started and started.date() <= wanted.until):
        return False
    first, last = str(wanted.since or date.min), str(wanted.until or date.max)
    if session.days and not any(first <= day <= last for day, _ in session.days):
        return False  # It was only left open on these days.
    is_on_branch = folded(wanted.branch) in folded(session.branch)
    return is_on_branch and folded(wanted.actor) in folded(session.actor)


class Timeline:
    """Knows every session's id and time at once, and opens a file only when asked for it."""

    def __init__(
        self,
        workspace: Workspace,
        *,
        to_share: bool = False,
        reads_stores: bool = True,
        on_reading: OnProgress | None = None,
    ) -> None:
        """List the sessions. `on_reading` is told how many bytes of the agents' stores are read."""
        self._on_reading = on_reading
        self._reads_stores = reads_stores and not to_share
        self._to_share = to_share  # It then has only what an export or a stand-up may hold.
        self.workspace = workspace = WithAbsent(workspace, to_hand_on=to_share)
        self.recorded = session_ids(workspace)
        self.problems: dict[str, Problem] = {}
        self._read: dict[str, Session | None] = {}

    @cached_property
    def conversations(self) -> dict[str, ConversationRow]:
        """Give the sessions that the agents' stores tell of, by their ids. None is ever shared."""
        stored = all_conversations(self.workspace, self._on_reading) if self._reads_stores else []
        if not stored:
            return {}
        first = new_id(at_epoch(min(conversation.started for conversation in stored) - 60), "0")
        ids = [id for id in reversed(self.recorded) if id >= first]
        records = filter(None, (self._record(id, in_bulk=len(ids) > _FEW) for id in ids))
        return {row.session.id: row for row in conversation_rows(self.workspace, stored, records)}

    @cached_property
    def inferred(self) -> dict[str, Session]:
        """Give the sessions that only commits and a log's entries show. This asks git."""
        made = [c for row in self.conversations.values() for c in row.conversation.commits]
        rebuilt = inferred_sessions(self.workspace, self.recorded, made, to_share=self._to_share)
        return {session.id: session for session in rebuilt}

    def end_of(self, id: str) -> datetime | None:
        """Tell when a session ended, without opening its file."""
        return id_moment(self._place(id))

    def _place(self, id: str) -> str:
        """Give an id that sorts by the session's end."""
        row = self.conversations.get(id)
        return new_id(at_epoch(epoch(row.session.ended)), "0") if row else id

    def in_order(self, recorded: Iterable[str], others: Iterable[str]) -> list[str]:
        """List ids, the newest first. A record that is part of a conversation's row is left out."""
        if not self.conversations:
            return [*recorded, *others]
        joined = {record.id for row in self.conversations.values() for record in row.records}
        alone = (id for id in recorded if id not in joined)
        placed = sorted(others, key=self._place, reverse=True)
        # Records keep their order, which allows for fast clocks.
        return list(merge(alone, placed, key=self._place, reverse=True))

    def session(self, id: str, *, in_bulk: bool = False) -> Session | None:
        """Read a session, or give None if its file cannot be read. `why_unread` then says why."""
        if id in self.conversations:
            return self.conversations[id].session
        if id in vars(self).get("inferred", ()):
            return self.inferred[id]
        return self._record(id, in_bulk=in_bulk)

    def _record(self, id: str, *, in_bulk: bool = False) -> Session | None:
        if id not in self._read:
            listing = read_sessions(self.workspace, [id], in_bulk=in_bulk)
            session = next(iter(listing.records), None)
            if session and not self._to_share:
                session = with_details(self.workspace, session)
            self._read[id] = session
            self.problems.update((id, problem) for problem in listing.problems)
        return self._read[id]

    def why_unread(self, id: str) -> str:
        problem = self.problems.get(id)
        return problem.message if problem else f"The session {id} no longer exists."

    def _conversation_documents(self) -> Iterator[Document]:
        """Yield the words of each conversation, with those of its records."""
        rows, stores = self.conversations.values(), open_stores(self.workspace)
        words = stores.ask(lambda digest: dict(digest.words())) if rows and stores else {}
        ids = [record.id for row in rows for record in row.records]
        recorded = {record.id: record.text for record in _record_documents(self.workspace, ids)}
        for session, conversation, records, *_ in rows:
            parts = (
                *(session.summary, words.get(conversation.key, ""), *session.files),
                *(f"{commit.short} {commit.subject}" for commit in conversation.commits),
                *(recorded[record.id] for record in records),
                session.actor,
            )
            yield document("session", session.id, "", "\n".join(parts), session.summary)

    def _inferred_documents(self) -> Iterator[Document]:
        for session in self.inferred.values():
            parts = (
                session.summary,
                *session.done,
                *session.files,
                *session.commits,
                session.actor,
            )
            yield document("session", session.id, "", "\n".join(parts), session.summary)

    def documents(self) -> Iterator[Document]:
        """Yield every session as text to search, but for those that are only a log's entry."""
        if self.conversations:
            yield from self._conversation_documents()
        yield from _record_documents(self.workspace, self.in_order(self.recorded, ()))
        yield from (d for d in self._inferred_documents() if self.inferred[d.id].commits)

    def _records_saying(self, words: Sequence[str], ids: list[str]) -> list[str]:
        return _saying(_record_documents(self.workspace, ids), words) if words else ids

    def _records_for(self, wanted: SessionFilter) -> list[str]:
        """List the records that may fit, as far as that shows without parsing."""
        ids, since = self.recorded, wanted.since
        if since:
            ids = [id for id in ids if (at := id_moment(id)) is None or at.date() >= since]
        named = [folded(name) for name in (wanted.branch, wanted.actor) if name.isalnum()]
        return self._records_saying([*query_words(wanted.text), *named], ids)

    def _with_others(self, recorded: list[str], text: str) -> Iterator[str]:
        """Add to these records the sessions that have none, if they hold the words of `text`."""
        words = query_words(text)
        if self.conversations:
            own = _saying(self._conversation_documents(), words) if words else self.conversations
            yield from self.in_order(recorded, [*own, *_saying(self._inferred_documents(), words)])
        else:
            yield from recorded  # Git is asked only if more than these are wanted.
            yield from _saying(self._inferred_documents(), words)

    def sessions(
        self, wanted: SessionFilter, on_progress: OnProgress | None = None, *, few: bool = False
    ) -> Iterator[Session]:
        """Yield the sessions that fit, the newest first. With `few`, only some will be taken."""
        recorded = self._records_for(wanted)
        count = len(recorded)
        for done, id in enumerate(self._with_others(recorded, wanted.text)):
            if on_progress and done % _REPORT_EVERY == 0:
                on_progress(min(done, count), count)
            session = self.session(id, in_bulk=not few and count > _FEW)
            if session and _fits(session, wanted):
                yield session

    def matching(self, wanted: SessionFilter, on_progress: OnProgress) -> list[str]:
        """List the ids that fit. Words alone need no parsing."""
        if wanted != SessionFilter(text=wanted.text):
            return [session.id for session in self.sessions(wanted, on_progress)]
        return list(self._with_others(self._records_for(wanted), wanted.text))

    def _mentioning(self, text: str) -> Iterator[Session]:
        return filter(None, map(self._record, self._records_saying([folded(text)], self.recorded)))

    def that_decided(self, title: str) -> Session | None:
        """Find the session that recorded a decision."""
        mentioning = self._mentioning(title)
        return next((s for s in mentioning if folded(title) in map(folded, s.decisions)), None)

    def that_saw(self, failure_id: str) -> list[Session]:
        """List the sessions in which a failure happened."""
        return [s for s in self._mentioning(failure_id) if failure_id in s.failures]

    def during(self, at: str) -> Session | None:
        """Find the recorded session that was open at a time."""
        moment = epoch(at)
        later = [id for id in self.recorded if (end := id_moment(id)) and end.timestamp() >= moment]
        sessions = filter(None, map(self._record, reversed(later[-3:])))
        return next((session for session in sessions if epoch(session.started) <= moment), None)


def unmerged_branch(workspace: Workspace, session: Session) -> str:
    """Name a session's branch, if its work is not part of the one that is checked out."""
    git = workspace.git
    if (
        session.where
        or not session.file
        or not session.branch
        or belongs_here(git, session.branch, session.head, session.file)
    ):
        return ""
    return current_name(git, session.branch)


def list_sessions(
    workspace: Workspace,
    wanted: SessionFilter | None = None,
    *,
    limit: int = 0,
    to_share: bool = False,
    on_reading: OnProgress | None = None,
) -> Listing[Session]:
    """List the sessions that fit, the newest first. A `limit` of 0 is none."""
    timeline = Timeline(workspace, to_share=to_share, on_reading=on_reading)
    fitting = timeline.sessions(wanted or SessionFilter(), few=0 < limit <= _FEW)
    sessions = tuple(islice(fitting, limit or None))
    if to_share:
        sessions = with_shared_paths(workspace, sessions)
    return Listing(sessions, tuple(timeline.problems.values()))
