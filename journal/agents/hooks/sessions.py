"""Opening and closing the session of an agent, which does neither by itself."""

from journal.agents.hooks import state
from journal.clock.clock_in import plan_clock_in
from journal.clock.closing import plan_closing
from journal.clock.observe import observe
from journal.errors import JournalError
from journal.repo.git.elsewhere import other_worktrees
from journal.repo.lock import locked
from journal.repo.plan import Plan
from journal.repo.transaction import apply
from journal.repo.workspace import Workspace
from journal.repo.writing import write
from journal.sessions.actions import (
    closing_session,
    forgetting_events,
    saving_baseline,
    saving_session,
)
from journal.sessions.caller import own_session, stand_in, was_opened_by_mcp
from journal.sessions.model import PROCESS_ENDED, Caller, Event, LiveSession, session_key
from journal.sessions.open import append_event, is_dead, read_baseline, read_open_sessions
from journal.status.agents import at_its_end, note_end
from journal.text.moments import now

# Seconds that a hook waits for another command's write. The agent waits with it.
PATIENCE = 5


def find_session(workspace: Workspace, caller: Caller) -> LiveSession | None:
    """Find the agent's session, or the one that its `journal in` opened without knowing its id."""
    return own_session(workspace, caller) or own_session(workspace, stand_in(caller))


def _take_over(workspace: Workspace, live: LiveSession, key: str) -> None:
    """Hand a session over to the hooks, with the edits that were made in it so far."""
    old = live.session.key
    edits = [Event(now().timestamp(), "edit", path) for path in observe(workspace, live).files]
    plan = Plan("", (saving_session(workspace, live.session._replace(key=key, hooked=True)),))
    if old != key:
        baseline = saving_baseline(workspace, key, read_baseline(workspace, old) or "")
        moved = (forgetting_events(workspace, key), baseline, *closing_session(workspace, old))
        plan = Plan("", moved).plus(plan)
    apply(workspace, plan, undoable=False)
    for event in (*(live.events if old != key else ()), *edits):
        append_event(workspace, key, event)


def ensure_session(workspace: Workspace, caller: Caller) -> LiveSession | None:
    """Give the agent's session, and open one quietly if it has none."""
    live = own_session(workspace, caller)
    if live and live.session.hooked:
        return live
    with locked(workspace, PATIENCE):
        live = find_session(workspace, caller)
        key = session_key(caller)
        if live and not live.session.hooked:
            _take_over(workspace, live, key)
        elif not live or live.session.key != key:
            write(
                workspace,
                lambda current: plan_clock_in(current, caller, hooked=True),
                undoable=False,
            )
    return own_session(workspace, caller)


def _open_session(workspace: Workspace, key: str) -> LiveSession | None:
    sessions = read_open_sessions(workspace).records
    return next((live for live in sessions if live.session.key == key), None)


def close_quietly(workspace: Workspace, key: str, *, was_killed: bool = False) -> None:
    """Close the session of an agent that is gone. What it did there becomes a record."""
    if _open_session(workspace, key):
        with locked(workspace, PATIENCE):
            if live := _open_session(workspace, key):
                if not was_killed and live.interruption == PROCESS_ENDED:
                    # An agent that said goodbye may have exited while its last hook was running.
                    live = live._replace(state="working", interruption="")
                ended = at_its_end(workspace, live)
                write(workspace, lambda current: plan_closing(current, ended), undoable=False)
    state.forget_conversation(workspace, key)


def possible_roots(workspace: Workspace, key: str) -> list[str]:
    """List every root in which a conversation may have a session, this one first."""
    roots = (workspace.root, *state.read_trail(key), *other_worktrees(workspace.git))
    return list(dict.fromkeys(roots))


def end_conversation(workspace: Workspace, key: str) -> None:
    """Close every session of a conversation and its subagents. One error stops no other."""
    errors = []
    for root in possible_roots(workspace, key):
        try:
            close_quietly(Workspace(root) if root != workspace.root else workspace, key)
        except JournalError as error:
            errors.append(error)
    state.forget_trail(key)
    note_end(workspace, key)
    if errors:
        raise errors[0]


def clear_abandoned(workspace: Workspace, own_key: str = "") -> None:
    """Close the sessions of dead agents, and drop those that went quiet with nothing done."""
    for live in read_open_sessions(workspace).records:
        key = live.session.key
        if key == own_key or not (live.session.hooked or was_opened_by_mcp(live)):
            continue
        if is_dead(workspace, key):
            close_quietly(workspace, key, was_killed=True)
            note_end(workspace, key)
        elif live.asleep:
            with locked(workspace, PATIENCE):
                plan = plan_closing(workspace, live)
                if not plan.visible():
                    apply(workspace, plan, undoable=False)
    state.sweep_conversations(workspace)
