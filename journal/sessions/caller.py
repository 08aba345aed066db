"""Tells the caller's own session from the others that are open."""

import os
from collections.abc import Sequence

from journal.errors import JournalError
from journal.repo.model import User
from journal.repo.workspace import Workspace
from journal.sessions.model import PERSON, Caller, Event, LiveSession, session_key
from journal.sessions.open import append_event, read_open_sessions
from journal.vendors import VENDORS

SERVER_PREFIX = "mcp-"
_SERVER_KEY = session_key(Caller(agent_session=SERVER_PREFIX))
THE_PERSON = Caller(is_person=True)


class UnclearSessionError(JournalError):
    """Several sessions are open, and nothing says which is the caller's."""


def caller_from_environment(session_id: str = "", *, at_terminal: bool = False) -> Caller:
    """Tell who runs this command. Some agents use a terminal, so that alone proves no person."""
    session_id = session_id or os.environ.get("JOURNAL_SESSION", "")
    for vendor in VENDORS.values():
        if conversation := os.environ.get(vendor.conversation_variable):
            return Caller(session_id, vendor.name, conversation, at_terminal)
    marked = (vendor.name for vendor in VENDORS.values() if os.environ.get(vendor.mark_variable))
    agent = next(marked, "")
    return Caller(session_id, agent, is_person=at_terminal and not agent)


def stand_in(caller: Caller) -> Caller:
    """Give the caller that an agent clocks in as when it does not know its conversation's id."""
    return caller._replace(agent_session=caller.agent)


def _listed(sessions: Sequence[LiveSession]) -> str:
    opened = (live.session for live in sessions)
    return "".join(f"\n  {one.id}  {one.actor}  {one.task}".rstrip() for one in opened)


def unclear_among(sessions: Sequence[LiveSession], how: str) -> UnclearSessionError:
    """Make the error that asks which of these sessions is meant."""
    return UnclearSessionError(
        f"Several sessions are open. Say which is yours with {how}:{_listed(sessions)}"
    )


def was_opened_by_mcp(live: LiveSession) -> bool:
    """Tell whether an MCP server opened this session."""
    return live.session.key.startswith(_SERVER_KEY)


def sessions_of_agent(sessions: Sequence[LiveSession], agent: str) -> list[LiveSession]:
    """Keep the sessions of an agent, or of all with no name. Those of MCP servers do not count."""
    return [
        live
        for live in sessions
        if live.session.key != PERSON
        and not was_opened_by_mcp(live)
        and agent in ("", live.session.actor)
    ]


def pick_session(sessions: Sequence[LiveSession], caller: Caller) -> LiveSession | None:
    """Find the caller's session, or give None if it has none. Raises where that is unclear."""
    sessions = [live for live in sessions if not live.is_from_store]
    by_key = {live.session.key: live for live in sessions}
    if named := caller.session_id:
        key = session_key(Caller(agent_session=named))
        matching = [
            live for live in sessions if live.session.id.endswith(named) or live.session.key == key
        ]
        if len(matching) != 1:
            raise JournalError(f"No one open session has the id {named}.{_listed(sessions)}")
        return matching[0]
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
    """Read the caller's open session, or give None. Raises where that is unclear."""
    return pick_session(read_open_sessions(workspace).records, caller)


def own_session_if_clear(workspace: Workspace, caller: Caller) -> LiveSession | None:
    """Read the caller's session for a write that can do without one, and so need not ask."""
    try:
        return own_session(workspace, caller)
    except UnclearSessionError:
        return None


def reader_among(sessions: Sequence[LiveSession], caller: Caller) -> LiveSession | None:
    """Find the caller's session for a query, which never fails for want of one."""
    try:
        return pick_session(sessions, caller)
    except JournalError:
        return None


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
    is_stand_in = key in (PERSON, session_key(Caller(agent_session=agent)))
    is_known = not is_stand_in and not key.startswith(_SERVER_KEY)
    return User(agent, key if is_known else "", caller.session_id)


def record_event(workspace: Workspace, caller: Caller, event: Event) -> None:
    """Add an event to the caller's session, if it has one."""
    if live := own_session_if_clear(workspace, caller):
        append_event(workspace, live.session.key, event)
