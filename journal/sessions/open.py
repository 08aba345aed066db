"""The open sessions, here and in other worktrees, with their events and their agents' states."""

import json
import os
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from journal.errors import JournalError, problem_with
from journal.machine.disk import cause_of
from journal.machine.liveness import has_ended
from journal.repo import local_state
from journal.repo.git import reflog
from journal.repo.git.elsewhere import other_worktrees
from journal.repo.model import Listing
from journal.repo.plan import LOCAL
from journal.repo.workspace import Workspace
from journal.sessions.model import (
    PROCESS_ENDED,
    AgentProcess,
    Caller,
    Event,
    LiveSession,
    OpenSession,
    Turn,
    Words,
)
from journal.sessions.timekeeping import time_on_clock
from journal.text.moments import epoch, now

T = TypeVar("T")
OPEN = f"{LOCAL}/open"


def events_file(key: str) -> str:
    return f"{OPEN}/{key}.events"


def draft_name(key: str) -> str:
    return f"open/{key}.draft"


def append_event(workspace: Workspace, key: str, event: Event) -> None:
    """Add an event to an open session. It takes no lock, since a hook must not wait."""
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


def read_baseline(workspace: Workspace, key: str) -> str | None:
    """Read the progress file as it was at the clock-in, or give None if that was not kept."""
    data = workspace.read_bytes(f"{OPEN}/{key}.progress")
    return None if data is None else data.decode(errors="replace")


def caller_of(session: OpenSession) -> Caller:
    """Name the agent and the conversation that an open session belongs to."""
    return Caller(agent=session.actor, agent_session=session.key.removeprefix("agent-"))


def read_turn(workspace: Workspace, key: str) -> Turn:
    """Read how an agent last came to rest, without its words if the config keeps none."""
    turn = local_state.load_record_or_none(workspace, f"open/{key}.turn", Turn) or Turn()
    if (turn.words.text or turn.question) and not workspace.config.keep_last_message:
        return turn._replace(question="", words=Words())
    return turn


def save_turn(workspace: Workspace, key: str, turn: Turn) -> None:
    local_state.save(workspace, f"open/{key}.turn", turn._asdict())


def read_process(workspace: Workspace, key: str) -> AgentProcess | None:
    return local_state.load_record_or_none(workspace, f"open/{key}.process", AgentProcess)


def save_process(workspace: Workspace, key: str, process: AgentProcess) -> None:
    local_state.save(workspace, f"open/{key}.process", process._asdict())


def is_dead(workspace: Workspace, key: str) -> bool:
    """Tell whether the process of a session's agent is known to have ended."""
    process = read_process(workspace, key)
    return process is not None and has_ended(process.pid, process.space)


def _with_agents_state(workspace: Workspace, live: LiveSession) -> LiveSession:
    """Add whether the agent is working, waiting or stopped, and what it said last."""
    key, started = live.session.key, epoch(live.session.started)
    turn, process = read_turn(workspace, key), read_process(workspace, key) or AgentProcess()
    later = [event.at for event in live.events if event.at > turn.since]
    if later or not turn.since:
        turn = Turn("working", min(later, default=started), words=turn.words)
    if is_dead(workspace, key):
        live = live._replace(seconds=time_on_clock(started, live.moments, live.last_active).seconds)
        if turn.state != "stopped":
            turn = Turn("stopped", live.last_active, "", PROCESS_ENDED, turn.words)
    return live._replace(
        state=turn.state,
        state_since=turn.since,
        last_message=turn.question or turn.words.text,
        interruption=turn.interruption,
        words=turn.words,
        tmux_pane=process.tmux_pane,
        tmux_socket=process.tmux_socket,
    )


def _with_events(workspace: Workspace, session: OpenSession) -> LiveSession:
    """Add to an open session its events and its time on the clock."""
    events = read_events(workspace, session.key)
    moments = [event.at for event in events] + [at for at, _, _ in session.given]
    if not session.hooked and workspace.asks_git:
        moments += reflog.times_since(workspace.git, session.reflog_mark)
    time = time_on_clock(epoch(session.started), moments, now().timestamp())
    percent = local_state.load_or_empty(workspace, f"open/{session.key}.context").get("percent")
    live = LiveSession(
        session,
        events,
        time.seconds,
        time.last_active,
        left_open=time.asleep if session.hooked else time.nights > 0,
        asleep=time.asleep,
        context_percent=percent if isinstance(percent, int | float) else None,
        moments=tuple(moments),
    )
    return _with_agents_state(workspace, live) if session.hooked else live


def _list_open(workspace: Workspace, read: Callable[[OpenSession], T]) -> Listing[T]:
    sessions, problems = [], []
    for name in (name for name in workspace.names(OPEN) if name.endswith(".json")):
        try:
            if session := local_state.load_record(workspace, f"open/{name}", OpenSession):
                sessions.append((session.id, read(session._replace(key=name[:-5]))))
        except JournalError as error:
            problems.append(problem_with(f"{OPEN}/{name}", error))
    sessions.sort(key=lambda pair: pair[0])
    return Listing(tuple(session for _, session in sessions), tuple(problems))


def opened_sessions(workspace: Workspace) -> Listing[OpenSession]:
    """List this worktree's open sessions without their events, the oldest first."""
    return _list_open(workspace, lambda session: session)


def read_open_sessions(workspace: Workspace) -> Listing[LiveSession]:
    """List this worktree's open sessions, the oldest first."""
    return _list_open(workspace, partial(_with_events, workspace))


def sessions_in_other_worktrees(workspace: Workspace) -> tuple[LiveSession, ...]:
    """List the other worktrees' open sessions, the oldest first.

    Damage there is not reported here.
    """
    elsewhere: list[LiveSession] = []
    for root in other_worktrees(workspace.git):
        other = Workspace(root, asks_git=workspace.asks_git)
        try:
            sessions = read_open_sessions(other).records
        except JournalError:
            continue
        elsewhere += (live._replace(worktree=other.name) for live in sessions)
    return tuple(sorted(elsewhere, key=lambda live: live.session.id))


def other_open_folders(workspace: Workspace) -> list[str]:
    """List the folders of the other worktrees' open sessions. A folder need not exist yet."""
    return [
        os.path.join(other.root, *OPEN.split("/"))
        for other in map(Workspace, other_worktrees(workspace.git))
    ]
