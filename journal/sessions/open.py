"""Sessions that are open in this working tree, and their events."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from journal.errors import JournalError, problem_with
from journal.machine.disk import cause_of
from journal.repo import local_state
from journal.repo.git import reflog
from journal.repo.model import Listing
from journal.repo.plan import LOCAL
from journal.repo.workspace import Workspace
from journal.sessions.model import PERSON, Caller, Event, LiveSession, OpenSession, Turn
from journal.sessions.timekeeping import time_on_clock
from journal.sessions.turns import is_dead, read_process, read_turn, with_state
from journal.text.moments import epoch, now

T = TypeVar("T")

OPEN = f"{LOCAL}/open"


def events_file(key: str) -> str:
    return f"{OPEN}/{key}.events"


def append_event(workspace: Workspace, key: str, event: Event) -> None:
    try:
        with open(workspace.path(events_file(key)), "ab", buffering=0) as file:
            file.write(json.dumps(event).encode() + b"\n")
    except OSError as error:
        raise JournalError(f"{events_file(key)} cannot be written: {cause_of(error)}.") from None


def _parse_event(line: bytes) -> Event | None:
    try:
        event = Event(*json.loads(line))
    except (ValueError, TypeError):
        return None  # A kill can leave half a line.
    return event if isinstance(event.at, int | float) and isinstance(event.text, str) else None


def read_events(workspace: Workspace, key: str) -> tuple[Event, ...]:
    lines = (workspace.read_bytes(events_file(key)) or b"").splitlines()
    return tuple(event for event in map(_parse_event, lines) if event)


def session_key(caller: Caller) -> str:
    if not caller.agent_session:
        return PERSON
    return "agent-" + re.sub(r"[^A-Za-z0-9-]", "_", caller.agent_session)[:100]


def caller_of(session: OpenSession) -> Caller:
    """The agent's conversation, which has a session under this key in each worktree."""
    return Caller(agent=session.actor, agent_session=session.key.removeprefix("agent-"))


def _read(workspace: Workspace, key: str) -> OpenSession | None:
    session = local_state.load_record(workspace, f"open/{key}.json", OpenSession)
    return session and session._replace(key=key)


def _live(workspace: Workspace, session: OpenSession) -> LiveSession:
    events = read_events(workspace, session.key)
    moments = [event.at for event in events] + [at for at, _, _ in session.given]
    turn = read_turn(workspace, session.key) if session.hooked else Turn()
    has_died = session.hooked and is_dead(workspace, session.key)
    if not session.hooked and workspace.asks_git:
        moments += reflog.times_since(workspace.git, session.reflog_mark)
    started = epoch(session.started)
    time = time_on_clock(started, moments, now().timestamp())
    counted = time_on_clock(started, moments, time.last_active) if has_died else time
    percent = local_state.load_or_empty(workspace, f"open/{session.key}.context").get("percent")
    process = read_process(workspace, session.key) if session.hooked else None
    live = LiveSession(
        session,
        events,
        counted.seconds,
        time.last_active,
        time.asleep if session.hooked else time.nights > 0,
        time.asleep,
        percent if isinstance(percent, int | float) else None,
        moments=tuple(moments),
        tmux_pane=process.tmux_pane if process else "",
        tmux_socket=process.tmux_socket if process else "",
    )
    return with_state(live, turn, has_died=has_died) if session.hooked else live


def _each_open(workspace: Workspace, read: Callable[[OpenSession], T]) -> Listing[T]:
    found, problems = [], []
    for name in workspace.names(OPEN):
        try:
            if name.endswith(".json") and (session := _read(workspace, name[:-5])):
                found.append((session.id, read(session)))
        except JournalError as error:
            problems.append(problem_with(f"{OPEN}/{name}", error))
    found.sort(key=lambda pair: pair[0])
    return Listing(tuple(each for _, each in found), tuple(problems))


def opened_sessions(workspace: Workspace) -> Listing[OpenSession]:
    """List them without their events, the oldest first."""
    return _each_open(workspace, lambda session: session)


def read_open_sessions(workspace: Workspace) -> Listing[LiveSession]:
    """List them, the oldest first."""
    return _each_open(workspace, partial(_live, workspace))


def read_baseline(workspace: Workspace, key: str) -> str | None:
    data = workspace.read_bytes(f"{OPEN}/{key}.progress")
    return None if data is None else data.decode(errors="replace")


def draft_name(key: str) -> str:
    return f"open/{key}.draft"
