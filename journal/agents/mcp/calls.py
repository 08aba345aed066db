"""Who is behind a call of an MCP tool, and where they are working.

A server outlives conversations, and stays in the folder in which it was started while they move
between worktrees. So it works both out anew for every call.
"""

import os
from collections.abc import Mapping
from contextlib import suppress

from journal.agents.hooks.sessions import clear_abandoned, close_quietly, possible_roots
from journal.agents.hooks.state import is_hooked, read_trail
from journal.clock.clock_in import plan_clock_in
from journal.errors import JournalError, UsageError
from journal.machine.liveness import find_ancestor
from journal.progress.tasks import plan_start
from journal.repo.git.elsewhere import other_worktrees
from journal.repo.opening import open_workspace
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.repo.writing import Planner, write
from journal.sessions.caller import (
    SERVER_PREFIX,
    UnclearSessionError,
    caller_from_environment,
    own_session,
    pick_session,
    reader_among,
    sessions_of_agent,
    unclear_among,
    user_of,
)
from journal.sessions.model import Caller, LiveSession, session_key
from journal.sessions.open import caller_of, read_open_sessions, read_process
from journal.vendors import VENDORS
from journal.vendors.payloads import text_field
from journal.work.store import held_by_others

_HOW_TO_NAME = "the `session` argument"


class Connection:
    """What a server keeps from its start to its end."""

    def __init__(self, folder: str, *, read_only: bool) -> None:
        self.folder = folder
        self.read_only = read_only
        self.clocked_in: set[tuple[str, str]] = set()  # the root and the key of each session

    def close(self) -> None:
        """Close the sessions that it opened, where no hook will report their end."""
        for root, key in self.clocked_in:
            if os.path.isdir(root) and not is_hooked(Workspace(root), key):
                close_quietly(Workspace(root), key)


class Call:
    """One call of a tool. `client` is all that the server knows of the caller by itself."""

    def __init__(self, connection: Connection, client: Caller, *, writes: bool) -> None:
        self.connection = connection
        self.workspace, self.client = open_workspace(connection.folder), client
        try:
            self.workspace, self.client = _follow(self.workspace, client)
        except UnclearSessionError:
            if writes:
                raise
        if writes and not self.workspace.is_project:
            raise UsageError(
                f"{self.workspace.root} is no project, so nothing was written. Start the agent "
                "in a repository, or the server with `journal -C FOLDER mcp`."
            )
        # Its writes are an agent's, whichever session it names.
        author = self.client if self.client.session_id else self.likely_caller()
        self.workspace.user = user_of(self.workspace, author._replace(agent=self.client.agent))

    def caller(self) -> Caller:
        """Tell which agent is calling, or raise if that is unclear. It is never the person."""
        client, sessions = self.client, read_open_sessions(self.workspace).records
        if pick_session(sessions, client) or is_hooked(self.workspace, session_key(client)):
            return client
        is_known = client.agent in VENDORS
        likely = sessions_of_agent(sessions, client.agent if is_known else "")
        if not likely:
            return client
        if len(likely) > 1 or (not is_known and len(sessions) > 1):
            raise unclear_among(sessions, _HOW_TO_NAME)
        return Caller(likely[0].session.id, lacks_environment=client.lacks_environment)

    def likely_caller(self, *, for_task: bool = False) -> Caller:
        """Tell who is calling, for an edit that is right without a session too.

        An edit `for_task` is refused if the sessions that it could be from are on several tasks.
        """
        try:
            return self.caller()
        except UnclearSessionError:
            sessions = read_open_sessions(self.workspace).records
            if for_task and len(held_by_others(None, sessions)) > 1:
                raise
            return self.client

    def write(self, planner: Planner, *, undoable: bool = True) -> Plan:
        self.workspace = self.workspace.fresh()
        plan = write(self.workspace, planner, undoable=undoable)
        self.workspace.save_caches()
        return plan

    def plan_clock_in(self, workspace: Workspace, task: str = "") -> Plan:
        """Start a task, and clock in unless one of the open sessions must be the caller's."""
        try:
            return plan_clock_in(workspace, self.caller(), task)
        except UnclearSessionError:
            if self.client.agent not in VENDORS:
                return plan_clock_in(workspace, self.client, task)
            return plan_start(workspace, self.client, task) if task else Plan("")

    def close_on_leaving(self) -> None:
        """Have the caller's session closed when the client leaves."""
        self.connection.clocked_in.add((self.workspace.root, session_key(self.client)))

    def clock_in_quietly(self) -> None:
        """Open a session if the caller has none. That writes only local files, and may fail."""

        def planner(workspace: Workspace) -> Plan:
            has_one = own_session(workspace, self.client)
            return Plan("") if has_one else self.plan_clock_in(workspace)

        with suppress(JournalError):
            if self.workspace.is_project and not own_session(self.workspace, self.client):
                clear_abandoned(self.workspace)
                if self.write(planner, undoable=False).changes:
                    self.close_on_leaving()


def identify_client(name: str, session_id: str, meta: Mapping[str, object]) -> Caller:
    """Tell an agent and its conversation from its name, its call and the server's variables.

    A conversation that is named only by a variable may have ended since.
    """
    started_as = caller_from_environment()
    agent = next((agent for agent in VENDORS if agent in name.lower()), started_as.agent or "agent")
    vendor = VENDORS.get(agent)
    in_call = text_field(meta, vendor.conversation_meta) if vendor else ""
    in_variable = started_as.agent_session if agent == started_as.agent else ""
    return Caller(
        session_id or started_as.session_id,
        agent,
        in_call or in_variable or f"{SERVER_PREFIX}{os.getpid()}",
        lacks_environment=not (vendor and vendor.passes_environment),
    )


def _follow(home: Workspace, client: Caller) -> tuple[Workspace, Caller]:
    """Find the workspace that the caller is in now, and who the caller is there."""
    is_known = not client.session_id and read_trail(session_key(client))
    sessions = [] if is_known else _possible_sessions(home, client)
    keys = {session_key(client)} if is_known else {live.session.key for live in sessions}
    roots = {_latest_root(home, key) for key in keys}
    if len(roots) > 1:
        raise unclear_among(sessions, _HOW_TO_NAME)
    root = next(iter(roots), home.root)
    if root == home.root:
        return home, client
    if len(keys) == 1 and sessions:
        client = caller_of(sessions[0].session)._replace(lacks_environment=client.lacks_environment)
    inside = os.path.join(root, home.folder)
    return open_workspace(inside if os.path.isdir(inside) else root), client


def _hooked_sessions(root: str) -> list[LiveSession]:
    return [live for live in read_open_sessions(Workspace(root)).records if live.session.hooked]


def _possible_sessions(home: Workspace, client: Caller) -> list[LiveSession]:
    """List the sessions, in any worktree, whose conversation may be the one that calls."""
    roots = (home.root, *other_worktrees(home.git))
    everywhere = [(root, live) for root in roots for live in _hooked_sessions(root)]
    if client.session_id:
        named = reader_among([live for _, live in everywhere], client)
        return [named] if named else []
    pid = find_ancestor(VENDORS[client.agent].program) if client.agent in VENDORS else 0
    of_this_process, seen_here = [], []
    for root, live in everywhere:
        if live.session.actor == client.agent:
            process = read_process(Workspace(root), live.session.key)
            if pid and process and process.pid == pid:
                of_this_process.append(live)
            if root == home.root or home.root in read_trail(live.session.key):
                seen_here.append(live)
    return of_this_process or seen_here


def _latest_root(home: Workspace, key: str) -> str:
    """Find where a conversation was last active. The hook's quick path leaves only events."""
    visits = read_trail(key)
    for root in possible_roots(home, key):
        for live in _hooked_sessions(root):
            if live.session.key == key:
                visits[root] = max(visits.get(root, 0), live.last_active)
    return max(visits, key=visits.__getitem__, default=home.root)
