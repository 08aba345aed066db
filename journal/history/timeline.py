"""Past sessions: records and agents' conversations, and what commits show of the time before."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from functools import cached_property
from heapq import merge
from itertools import islice

from journal.errors import Problem
from journal.history.inferred import inferred_sessions
from journal.history.model import SessionFilter
from journal.history.ranking import folded, query_words, says_all
from journal.history.session_documents import inferred_document, session_documents, told_documents
from journal.repo.git.branches import belongs_here, current_name
from journal.repo.model import Listing
from journal.repo.workspace import WithAbsent, Workspace
from journal.sessions.finished import read_sessions, session_ids
from journal.sessions.model import Session
from journal.sessions.unshared import with_details, with_shared_paths
from journal.stores.conversations import all_conversations
from journal.stores.sessions import Told, told_sessions
from journal.text.moments import at_epoch, epoch, id_moment, new_id, parse_stamp

OnProgress = Callable[[int, int], None]  # how many are done, of how many
_REPORT_EVERY = 200
_FEW = 200


def _fits(session: Session, wanted: SessionFilter) -> bool:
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
        """`on_reading` is told how many bytes of the agents' stores are read."""
        self._on_reading = on_reading
        self._reads_stores = reads_stores and not to_share
        self._to_share = to_share  # It then has only what an export or a stand-up may hold.
        self.workspace = workspace = WithAbsent(workspace, to_hand_on=to_share)
        self.recorded = session_ids(workspace)
        self.problems: dict[str, Problem] = {}
        self._read: dict[str, Session | None] = {}

    @cached_property
    def told(self) -> dict[str, Told]:
        """The sessions that the agents' stores tell of, by their ids. None of them is shared."""
        found = all_conversations(self.workspace, self._on_reading) if self._reads_stores else []
        if not found:
            return {}
        first = new_id(at_epoch(min(each.started for each in found) - 60), "0")
        ids = [id for id in reversed(self.recorded) if id >= first]
        records = filter(None, (self._record(id, in_bulk=len(ids) > _FEW) for id in ids))
        return {row.session.id: row for row in told_sessions(self.workspace, found, records)}

    @cached_property
    def inferred(self) -> dict[str, Session]:
        """Those that only commits and a log's entries show. This asks git."""
        made = [commit for row in self.told.values() for commit in row.conversation.commits]
        found = inferred_sessions(self.workspace, self.recorded, made, to_share=self._to_share)
        return {each.id: each for each in found}

    def end_of(self, id: str) -> datetime | None:
        """Tell when a session ended, without opening its file."""
        return id_moment(self._place(id))

    def _place(self, id: str) -> str:
        """Give an id that sorts by the session's end."""
        told = self.told.get(id)
        return new_id(at_epoch(epoch(told.session.ended)), "0") if told else id

    def in_order(self, recorded: Iterable[str], others: Iterable[str]) -> list[str]:
        """List ids, the newest first. Records keep their order, which allows for fast clocks."""
        if not self.told:
            return [*recorded, *others]
        joined = {record.id for row in self.told.values() for record in row.records}
        alone = (id for id in recorded if id not in joined)
        placed = sorted(others, key=self._place, reverse=True)
        return list(merge(alone, placed, key=self._place, reverse=True))

    def session(self, id: str, *, in_bulk: bool = False) -> Session | None:
        """Give None if its file cannot be read; `why_unread` then says why."""
        if id in self.told:
            return self.told[id].session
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

    def _saying(self, words: Sequence[str], ids: Sequence[str]) -> list[str]:
        found = session_documents(self.workspace, ids)
        return [each.id for each in found if says_all(each.folded, words)] if words else list(ids)

    def _told_saying(self, words: Sequence[str]) -> list[str]:
        found = told_documents(self.workspace, self.told.values()) if words else ()
        saying = [each.id for each in found if says_all(each.folded, words)]
        return saying if words else list(self.told)

    def _inferred_saying(self, words: Sequence[str]) -> list[str]:
        found = map(inferred_document, self.inferred.values())
        return [each.id for each in found if says_all(each.folded, words)]

    def _recorded_for(self, wanted: SessionFilter) -> list[str]:
        """List the records that may fit, as far as that shows without parsing."""
        ids, since = self.recorded, wanted.since
        if since:
            ids = [id for id in ids if (at := id_moment(id)) is None or at.date() >= since]
        named = [folded(name) for name in (wanted.branch, wanted.actor) if name.isalnum()]
        return self._saying([*query_words(wanted.text), *named], ids)

    def _with_others(self, recorded: list[str], words: Sequence[str]) -> Iterator[str]:
        """Add the sessions without a record of their own that have these words."""
        if self.told:
            others = [*self._told_saying(words), *self._inferred_saying(words)]
            yield from self.in_order(recorded, others)
        else:
            yield from recorded
            yield from self._inferred_saying(words)  # Git is asked only if these are wanted.

    def sessions(
        self, wanted: SessionFilter, on_progress: OnProgress | None = None, *, few: bool = False
    ) -> Iterator[Session]:
        """Yield those that fit, the newest first."""
        recorded = self._recorded_for(wanted)
        count = len(recorded)
        for done, id in enumerate(self._with_others(recorded, query_words(wanted.text))):
            if on_progress and done % _REPORT_EVERY == 0:
                on_progress(min(done, count), count)
            session = self.session(id, in_bulk=not few and count > _FEW)
            if session and _fits(session, wanted):
                yield session

    def matching(self, wanted: SessionFilter, on_progress: OnProgress) -> list[str]:
        """List the ids that fit. Words alone need no parsing."""
        if wanted != SessionFilter(text=wanted.text):
            return [session.id for session in self.sessions(wanted, on_progress)]
        return list(self._with_others(self._recorded_for(wanted), query_words(wanted.text)))

    def _saying_sessions(self, text: str) -> Iterator[Session]:
        return filter(None, map(self._record, self._saying([folded(text)], self.recorded)))

    def that_decided(self, title: str) -> Session | None:
        found = self._saying_sessions(title)
        return next((each for each in found if folded(title) in map(folded, each.decisions)), None)

    def that_saw(self, failure_id: str) -> list[Session]:
        return [each for each in self._saying_sessions(failure_id) if failure_id in each.failures]

    def during(self, at: str) -> Session | None:
        """The recorded session that was open at a time."""
        moment = epoch(at)
        later = [id for id in self.recorded if (end := id_moment(id)) and end.timestamp() >= moment]
        found = filter(None, map(self._record, reversed(later[-3:])))
        return next((each for each in found if epoch(each.started) <= moment), None)


def unmerged_branch(workspace: Workspace, session: Session) -> str:
    """The session's branch, if its work is not part of the one that is checked out."""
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
    *,
    since: date | None = None,
    until: date | None = None,
    branch: str = "",
    actor: str = "",
    text: str = "",
    limit: int = 0,
    to_share: bool = False,
    on_reading: OnProgress | None = None,
) -> Listing[Session]:
    """Newest first. `branch`, `actor` and `text` match in part, and a `limit` of 0 is none."""
    timeline = Timeline(workspace, to_share=to_share, on_reading=on_reading)
    found = timeline.sessions(
        SessionFilter(since, until, branch, actor, text), few=0 < limit <= _FEW
    )
    sessions = tuple(islice(found, limit or None))
    if to_share:
        sessions = with_shared_paths(workspace, sessions)
    return Listing(sessions, tuple(timeline.problems.values()))
