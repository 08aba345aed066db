"""Conversations as sessions, joined with the records that hooks and clock-outs made of them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple
from zlib import crc32

from journal.evidence import Evidence
from journal.repo.workspace import Workspace
from journal.sessions.model import Session, describe_work
from journal.sessions.timekeeping import length
from journal.stores.conversations import open_stores
from journal.stores.model import Conversation
from journal.text.moments import at_epoch, epoch, new_id, stamp

_SLACK = 5  # seconds by which a record may lie outside its conversation


class ConversationRow(NamedTuple):
    """A session of the history that comes from an agent's store."""

    session: Session
    conversation: Conversation
    records: tuple[Session, ...] = ()  # that it stands for
    # The part of the conversation, which is all of it unless it has several clock-outs.
    after: float = 0
    until: float = inf


def as_session(conversation: Conversation) -> Session:
    """Turn a conversation into a session. Its id has the time of its start, and so stays."""
    work = describe_work(conversation.files, len(conversation.commits)) or "changed nothing"
    suffix = f"{crc32(conversation.key.encode()):08x}"[:4]
    return Session(
        id=new_id(at_epoch(conversation.started), suffix),
        summary=conversation.title or conversation.asked or work[0].upper() + work[1:],
        actor=conversation.agent,
        started=stamp(at_epoch(conversation.started)),
        ended=stamp(at_epoch(conversation.ended)),
        branch=conversation.branch,
        commits=tuple(commit.short for commit in conversation.commits),
        files=conversation.files,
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
    record: Session, conversations: Iterable[Conversation]
) -> Conversation | None:
    """Find a record's conversation by its id, or else the one that did the same at that time."""
    own = (conversation for conversation in conversations if conversation.agent == record.actor)
    if record.conversation:
        return next((c for c in own if c.session_key == f"agent-{record.conversation}"), None)
    start, end = epoch(record.started), epoch(record.ended)
    fitting = (
        c
        for c in own
        if c.started - _SLACK <= end and start <= c.ended + _SLACK
        if not record.files or not c.files or not set(record.files).isdisjoint(c.files)
    )
    return min(fitting, key=lambda c: abs(c.started - start) + abs(c.ended - end), default=None)


def join(stored: Session, records: Sequence[Session]) -> Session:
    """Make one session of a conversation and its records. A clock-out's own words stand."""
    main = next((r for r in records if r.evidence is Evidence.CLAIMED), records[-1])
    has_summary = main.evidence is Evidence.CLAIMED or not stored.asked

    def together(field: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(x for part in (*records, stored) for x in getattr(part, field)))

    return main._replace(
        summary=main.summary if has_summary else stored.summary,
        started=min(records[0].started, stored.started, key=epoch),
        ended=max(records[-1].ended, stored.ended, key=epoch),
        commits=together("commits"),
        files=tuple(sorted(together("files"))),
        done=together("done"),
        decisions=together("decisions"),
        failures=together("failures"),
        commands=stored.commands or main.commands,
        seconds=stored.seconds,
        days=(),
        spans=stored.spans,
        conversation=stored.conversation,
        asked=stored.asked,
        said=stored.said,
    )


def _rows(
    workspace: Workspace, whole: Conversation, records: list[Session]
) -> Iterable[ConversationRow]:
    """Make a conversation's row, or one for each of its clock-outs if it has several."""
    ends = [epoch(record.ended) for record in records if record.evidence is Evidence.CLAIMED]
    stores = open_stores(workspace)
    for after, until in pairwise([0, *sorted(set(ends))[:-1], inf]):
        part = stores.part_of(whole, after, until) if stores and ends[1:] else whole
        inside = [r for r in records if after < max(epoch(r.ended), 1) <= until]
        session = as_session(part)
        if inside:
            session = join(session, inside) if part.spans else inside[-1]
        yield ConversationRow(session, whole, tuple(inside), after, until)


def conversation_rows(
    workspace: Workspace, conversations: Sequence[Conversation], records: Iterable[Session]
) -> list[ConversationRow]:
    """Join each conversation with its records, which come oldest first."""
    recorded = defaultdict(list)
    for record in records:
        if conversation := conversation_of_record(record, conversations):
            recorded[conversation.key].append(record)
    return [row for c in conversations for row in _rows(workspace, c, recorded[c.key])]
