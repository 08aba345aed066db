"""Where a conversation is now. A server stays in the folder in which it was started."""

import os

from journal.agents.hooks.process import agent_pid
from journal.agents.hooks.sessions import visited
from journal.agents.hooks.trail import read_trail
from journal.repo.git.elsewhere import other_worktrees
from journal.repo.opening import open_workspace
from journal.repo.workspace import Workspace
from journal.sessions.caller import reader_among, unclear_among
from journal.sessions.model import Caller, LiveSession
from journal.sessions.open import caller_of, read_open_sessions, session_key
from journal.sessions.turns import read_process
from journal.vendors import VENDORS


def _hooked_in(root: str) -> list[LiveSession]:
    return [live for live in read_open_sessions(Workspace(root)).records if live.session.hooked]


def _latest_root(home: Workspace, key: str) -> str:
    """The hook's quick path leaves no trail, but it does leave events."""
    seen = read_trail(key)
    for root in visited(home, key):
        for live in _hooked_in(root):
            if live.session.key == key:
                seen[root] = max(seen.get(root, 0), live.last_active)
    return max(seen, key=seen.__getitem__, default=home.root)


def _candidates(home: Workspace, server: Caller) -> list[LiveSession]:
    """The sessions whose conversation may be the one that calls."""
    everywhere = [
        (root, live)
        for root in (home.root, *other_worktrees(home.git))
        for live in _hooked_in(root)
    ]
    if server.session_id:
        return list(filter(None, [reader_among([live for _, live in everywhere], server)]))
    vendor = VENDORS.get(server.agent)
    pid = agent_pid(vendor) if vendor else 0
    same_agent = [(root, live) for root, live in everywhere if live.session.actor == server.agent]
    same_process = [
        live
        for root, live in same_agent
        if pid and (process := read_process(Workspace(root), live.session.key))
        if process.pid == pid
    ]
    return same_process or [
        live
        for root, live in same_agent
        if root == home.root or home.root in read_trail(live.session.key)
    ]


def follow(home: Workspace, server: Caller) -> tuple[Workspace, Caller]:
    """The workspace that the caller is in, and who the caller is there."""
    key = session_key(server)
    is_known = not server.session_id and read_trail(key)
    sessions = [] if is_known else _candidates(home, server)
    keys = {key} if is_known else {live.session.key for live in sessions}
    roots = {_latest_root(home, each) for each in keys}
    if len(roots) > 1:
        raise unclear_among(sessions, "the `session` argument")
    root = next(iter(roots), home.root)
    if root == home.root:
        return home, server
    if len(keys) == 1 and sessions:
        server = caller_of(sessions[0].session)._replace(lacks_environment=server.lacks_environment)
    inside = os.path.join(root, home.folder)
    return open_workspace(inside if os.path.isdir(inside) else root), server
