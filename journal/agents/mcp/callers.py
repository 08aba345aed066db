"""Whose session an MCP server acts on. A server outlives conversations, so it asks each time."""

import os
from collections.abc import Iterable, Mapping

from journal.agents.hooks.conversations import is_running
from journal.agents.hooks.sessions import clear_abandoned, close_quietly
from journal.clock.clock_in import plan_clock_in
from journal.errors import JournalError
from journal.progress.tasks import plan_start
from journal.repo.plan import Plan
from journal.repo.user import User
from journal.repo.workspace import Workspace
from journal.repo.writing import write
from journal.sessions.caller import (
    SERVER_PREFIX,
    UnclearSessionError,
    caller_from_environment,
    own_session,
    pick_session,
    sessions_of_agent,
    unclear_among,
    user_of,
)
from journal.sessions.model import Caller
from journal.sessions.open import read_open_sessions, session_key
from journal.vendors import VENDORS
from journal.vendors.vendor import text_field
from journal.work.store import held_by_others


def _own_conversation() -> str:
    return f"{SERVER_PREFIX}{os.getpid()}"


def server_caller(client_name: str, session_id: str, meta: Mapping[str, object]) -> Caller:
    """All that the server knows by itself. The id that it was started with may be stale."""
    started_as = caller_from_environment()
    named = (agent for agent in VENDORS if agent in client_name.lower())
    agent = next(named, started_as.agent or "agent")
    conversation = started_as.agent_session if agent == started_as.agent else ""
    vendor = VENDORS.get(agent)
    told = text_field(meta, vendor.conversation_meta) if vendor else ""
    return Caller(
        session_id or started_as.session_id,
        agent,
        told or conversation or _own_conversation(),
        lacks_environment=not (vendor and vendor.passes_environment),
    )


def caller_behind(workspace: Workspace, server: Caller) -> Caller:
    """The agent that is calling. It is never taken for the person."""
    sessions = read_open_sessions(workspace).records
    if pick_session(sessions, server) or is_running(workspace, session_key(server)):
        return server
    is_known = server.agent in VENDORS
    likely = sessions_of_agent(sessions, server.agent if is_known else "")
    if len(likely) > 1 or (likely and not is_known and len(sessions) > 1):
        raise unclear_among(sessions, "the `session` argument")
    named = (
        Caller(likely[0].session.id, lacks_environment=server.lacks_environment) if likely else None
    )
    return named or server


def caller_behind_if_clear(workspace: Workspace, server: Caller) -> Caller:
    """For edits that are right without a session too."""
    try:
        return caller_behind(workspace, server)
    except UnclearSessionError:
        return server


def user_behind(workspace: Workspace, server: Caller) -> User:
    """Tell whose a call's writes are. They are an agent's, whichever session it names."""
    caller = server if server.session_id else caller_behind_if_clear(workspace, server)
    return user_of(workspace, caller._replace(agent=server.agent))


def caller_on_task(workspace: Workspace, server: Caller) -> Caller:
    """For edits of the work state, which ask who calls only if the answer matters."""
    try:
        return caller_behind(workspace, server)
    except UnclearSessionError:
        if len(held_by_others(None, read_open_sessions(workspace).records)) > 1:
            raise
        return server


def plan_server_task(workspace: Workspace, server: Caller, task: str) -> Plan:
    """Start a task, and clock in unless one of the open sessions must be the caller's already."""
    try:
        return plan_clock_in(workspace, caller_behind(workspace, server), task)
    except UnclearSessionError:
        if server.agent not in VENDORS:
            return plan_clock_in(workspace, server, task)
        return plan_start(workspace, server, task) if task else Plan("")


def clock_in_quietly(workspace: Workspace, server: Caller) -> bool:
    """Whether a session was opened. Only local files are written, and a failure stops nothing."""

    def planner(current: Workspace) -> Plan:
        has_one = own_session(current, server)
        return Plan("") if has_one else plan_server_task(current, server, "")

    try:
        if not workspace.is_project or own_session(workspace, server):
            return False
        clear_abandoned(workspace)
        return bool(write(workspace, planner, undoable=False).changes)
    except JournalError:
        return False


def close_servers_own(opened: Iterable[tuple[str, Caller]]) -> None:
    """No hook will report the end of a session that only the server knows of."""
    for root, caller in opened:
        if os.path.isdir(root) and not is_running(Workspace(root), session_key(caller)):
            close_quietly(Workspace(root), session_key(caller))
