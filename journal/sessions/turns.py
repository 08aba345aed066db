"""Whether an agent is working, waiting or stopped, and what it said last."""

from journal.machine.liveness import has_ended
from journal.repo import local_state
from journal.repo.workspace import Workspace
from journal.sessions.model import (
    PROCESS_ENDED,
    AgentProcess,
    LiveSession,
    Turn,
    Words,
)
from journal.text.moments import epoch


def read_turn(workspace: Workspace, key: str) -> Turn:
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
    process = read_process(workspace, key)
    return process is not None and has_ended(process.pid, process.space)


def with_state(live: LiveSession, turn: Turn, *, has_died: bool) -> LiveSession:
    later = [event.at for event in live.events if event.at > turn.since]
    if later or not turn.since:
        turn = Turn("working", min(later, default=epoch(live.session.started)), words=turn.words)
    if has_died and turn.state != "stopped":
        turn = Turn("stopped", live.last_active, "", PROCESS_ENDED, turn.words)
    return live._replace(
        state=turn.state,
        state_since=turn.since,
        last_message=turn.question or turn.words.text,
        interruption=turn.interruption,
        words=turn.words,
    )
