"""Tells the caller's own session from the others that are open."""

import os
from collections.abc import Sequence

from journal.errors import JournalError
from journal.repo.user import User
from journal.repo.workspace import Workspace
from journal.sessions.model import PERSON, Caller, Event, LiveSession
from journal.sessions.open import append_event, read_open_sessions, session_key
from journal.vendors import VENDORS

SERVER_PREFIX = "mcp-"
_SERVER_KEY = session_key(Caller(agent_session=SERVER_PREFIX))
THE_PERSON = Caller(is_person=True)


class UnclearSessionError(JournalError):
    """Several sessions are open, and nothing says which is the caller's."""


def caller_from_environment(session_id: str = "", *, at_terminal: bool = False) -> Caller:
    """Some agents run their commands in a terminal, so there that proves no person."""
    session_id = session_id or os.environ.get("JOURNAL_SESSION", "")
    for vendor in VENDORS.values():
        if conversation := os.environ.get(vendor.conversation_variable):
            return Caller(session_id, vendor.name, conversation, at_terminal)
    marked = (vendor.name for vendor in VENDORS.values() if os.environ.get(vendor.mark_variable))
    agent = next(marked, "")
    return Caller(session_id, agent, is_person=at_terminal and not agent)


def stand_in(caller: Caller) -> Caller:
    """Who an agent clocks in as when it does not know the id of its conversation."""
    return caller._replace(agent_session=caller.agent)


def _listed(sessions: Sequence[LiveSession]) -> str:
    rows = (live.session for live in sessions)
    return "".join(f"\n  {row.id}  {row.actor}  {row.task}".rstrip() for row in rows)


def unclear_among(sessions: Sequence[LiveSession], how: str) -> UnclearSessionError:
    return UnclearSessionError(
        f"Several sessions are open. Say which is yours with {how}:{_listed(sessions)}"
    )


def is_a_servers(live: LiveSession) -> bool:
    return live.session.key.startswith(_SERVER_KEY)


def sessions_of_agent(sessions: Sequence[LiveSession], agent: str) -> list[LiveSession]:
    """With no name, those of every agent. One that an MCP server opened is that server's."""
    return [
        live
        for live in sessions
        if live.session.key != PERSON
        and not is_a_servers(live)
        and agent in ("", live.session.actor)
    ]


def pick_session(sessions: Sequence[LiveSession], caller: Caller) -> LiveSession | None:
    """None if the caller has not clocked in."""
    sessions = [live for live in sessions if not live.is_from_store]
    by_key = {live.session.key: live for live in sessions}
    if named := caller.session_id:
        key = session_key(Caller(agent_session=named))
        found = [
            live for live in sessions if live.session.id.endswith(named) or live.session.key == key
        ]
        if len(found) != 1:
            raise JournalError(f"No one open session has the id {named}.{_listed(sessions)}")
        return found[0]
    own = by_key.get(session_key(caller))
    if caller.is_person:
        return by_key.get(PERSON) or own
    if caller.agent_session:
        return own
    sessions = sessions_of_agent(sessions, caller.agent) if caller.agent else sessions
    if len(sessions) > 1:
        raise unclear_among(sessions, "--session ID")
    return next(iter(sessions), None)


def own_session(workspace: Workspace, caller: Caller) -> LiveSession | None:
    return pick_session(read_open_sessions(workspace).records, caller)


def own_session_if_clear(workspace: Workspace, caller: Caller) -> LiveSession | None:
    """For edits that are right without a session too, and so need not ask."""
    try:
        return own_session(workspace, caller)
    except UnclearSessionError:
        return None


def reader_among(sessions: Sequence[LiveSession], caller: Caller) -> LiveSession | None:
    """Reading never fails for want of a session."""
    try:
        return pick_session(sessions, caller)
    except JournalError:
        return None


def _conversation(agent: str, key: str) -> str:
    """Give the key of a session, or "" if it only stands in for an id that is not known."""
    is_stand_in = key in (PERSON, session_key(Caller(agent_session=agent)))
    return "" if is_stand_in or key.startswith(_SERVER_KEY) else key


def conversation_of(key: str) -> str:
    """Give the agent's own id in a session's key, or "" if it holds none."""
    conversation = key.removeprefix("agent-")
    is_known = key != PERSON and conversation not in VENDORS and not key.startswith(_SERVER_KEY)
    return conversation if is_known else ""


def user_of(workspace: Workspace, caller: Caller) -> User:
    """Tell whose a write is. A script that names an agent's session acts for that agent."""
    agent, key = caller.agent, session_key(caller)
    if caller.session_id and (agent or not caller.is_person):
        live = reader_among(read_open_sessions(workspace).records, caller)
        if live is None:
            agent, key = agent or "an agent", key if agent else caller.session_id
        elif live.session.key != PERSON:
            agent, key = agent or live.session.actor, live.session.key
    return User(agent, _conversation(agent, key), caller.session_id)


def record_event(workspace: Workspace, caller: Caller, event: Event) -> None:
    if live := own_session_if_clear(workspace, caller):
        append_event(workspace, live.session.key, event)
