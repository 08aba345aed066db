"""Conversations as sessions, joined with the records that hooks and clock-outs made of them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

from journal.evidence import Evidence
from journal.repo.locations import main_files
from journal.repo.workspace import Workspace
from journal.sessions.model import Caller, Session
from journal.sessions.open import session_key
from journal.sessions.timekeeping import length
from journal.stores.conversations import open_stores
from journal.text.moments import at_epoch, epoch, new_id, stamp
from journal.text.plain import counted, some

if TYPE_CHECKING:
    from journal.stores.model import Conversation

_SLACK = 5  # seconds by which a record may lie outside its conversation


class Told(NamedTuple):
    """A session that an agent's store tells of."""

    session: Session
    conversation: "Conversation"
    records: tuple[Session, ...] = ()  # that it stands for
    # The part of the conversation, which is all of it unless it has several clock-outs.
    after: float = 0
    until: float = inf


def key_of(conversation: "Conversation") -> str:
    """Give the key of the session that hooks open for it."""
    return session_key(Caller(agent_session=conversation.id))


def _deeds(files: Sequence[str], commits: int) -> str:
    parts = [f"changed {some(files)}"] if files else []
    parts += [f"made {counted(commits, 'commit')}"] if commits else []
    told = ", ".join(parts) or "changed nothing"
    return told[0].upper() + told[1:]


def as_session(workspace: Workspace, conversation: "Conversation") -> Session:
    """Its id has the time of its start, and so stays while the conversation goes on."""
    is_own = workspace.once(main_files)
    files = tuple(sorted(file for file in conversation.files if not is_own(file)))
    suffix = f"{crc32(conversation.key.encode()):08x}"[:4]
    return Session(
        id=new_id(at_epoch(conversation.started), suffix),
        summary=conversation.title
        or conversation.asked
        or _deeds(files, len(conversation.commits)),
        actor=conversation.agent,
        started=stamp(at_epoch(conversation.started)),
        ended=stamp(at_epoch(conversation.ended)),
        branch=conversation.branch,
        commits=tuple(commit.short for commit in conversation.commits),
        files=files,
        evidence=Evidence.OBSERVED,
        seconds=length(conversation.spans),
        commands=conversation.commands,
        interruption=conversation.interruption,
        conversation=conversation.id,
        spans=conversation.spans,
        asked=conversation.asked,
        said=conversation.said,
    )


def conversation_of_record(
    record: Session, conversations: Iterable["Conversation"]
) -> "Conversation | None":
    """Find it by its id. A record without one is of the conversation that did the same then."""
    own = (each for each in conversations if each.agent == record.actor)
    if record.conversation:
        return next((each for each in own if key_of(each) == f"agent-{record.conversation}"), None)
    start, end = epoch(record.started), epoch(record.ended)
    fitting = (
        each
        for each in own
        if each.started - _SLACK <= end and start <= each.ended + _SLACK
        if not record.files or not each.files or not set(record.files).isdisjoint(each.files)
    )
    return min(fitting, key=lambda c: abs(c.started - start) + abs(c.ended - end), default=None)


def join(told: Session, records: Sequence[Session]) -> Session:
    """Make one session of a conversation and its records. A clock-out's own words stand."""
    main = next((r for r in records if r.evidence is Evidence.CLAIMED), records[-1])
    has_summary = main.evidence is Evidence.CLAIMED or not told.asked

    def together(field: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(x for each in (*records, told) for x in getattr(each, field)))

    return main._replace(
        summary=main.summary if has_summary else told.summary,
        started=min(records[0].started, told.started, key=epoch),
        ended=max(records[-1].ended, told.ended, key=epoch),
        commits=together("commits"),
        files=tuple(sorted(together("files"))),
        done=together("done"),
        decisions=together("decisions"),
        failures=together("failures"),
        commands=told.commands or main.commands,
        seconds=told.seconds,
        days=(),
        spans=told.spans,
        conversation=told.conversation,
        asked=told.asked,
        said=told.said,
    )


def _rows(workspace: Workspace, whole: "Conversation", records: list[Session]) -> Iterable[Told]:
    """A conversation is one row, unless it clocked out several times."""
    ends = [epoch(record.ended) for record in records if record.evidence is Evidence.CLAIMED]
    stores = open_stores(workspace)
    for after, until in pairwise([0, *sorted(set(ends))[:-1], inf]):
        part = stores.part_of(whole, after, until) if stores and ends[1:] else whole
        inside = [r for r in records if after < max(epoch(r.ended), 1) <= until]
        session = as_session(workspace, part)
        if inside:
            session = join(session, inside) if part.spans else inside[-1]
        yield Told(session, whole, tuple(inside), after, until)


def told_sessions(
    workspace: Workspace, conversations: Sequence["Conversation"], records: Iterable[Session]
) -> list[Told]:
    """Join each conversation with its records, which come oldest first."""
    recorded = defaultdict(list)
    for record in records:
        if found := conversation_of_record(record, conversations):
            recorded[found.key].append(record)
    return [row for each in conversations for row in _rows(workspace, each, recorded[each.key])]
