"""What the agents' stores add to the status: who is at work on what, and who was last."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from journal.errors import JournalError
from journal.repo.git.branches import current_name
from journal.repo.plan import JOURNAL
from journal.repo.workspace import Workspace
from journal.sessions.model import (
    MID_TURN,
    PROCESS_ENDED,
    LiveSession,
    OpenSession,
    Session,
    Words,
)
from journal.sessions.open import read_open_sessions
from journal.sessions.timekeeping import length
from journal.sessions.turns import read_turn
from journal.sessions.worktrees import sessions_in_other_worktrees
from journal.status.excerpt import excerpt
from journal.status.model import Status
from journal.stores.conversations import open_stores, recent_conversations
from journal.stores.runs import newer_run, with_agents_failures, with_result_of
from journal.stores.sessions import as_session, conversation_of_record, join, key_of
from journal.text.moments import epoch, now

if TYPE_CHECKING:
    from journal.stores.model import Conversation

# Where no process shows it, a conversation counts as open for this many seconds after it moved.
_OPEN_FOR = 10 * 60
_LEFT_OPEN_AFTER = 12 * 3600


def words_of(workspace: Workspace, conversation: "Conversation") -> Words:
    return excerpt(workspace, conversation.said, conversation.said_at)


def _with_words(workspace: Workspace, live: LiveSession, told: "Conversation") -> LiveSession:
    live = live._replace(conversation=told.id, asked=told.title or told.asked, todos=told.todos)
    if told.said_at <= live.words.at:
        return live
    words, is_asking = words_of(workspace, told), live.last_message != live.words.text
    return live._replace(words=words, last_message=live.last_message if is_asking else words.text)


def _with_state(workspace: Workspace, live: LiveSession, told: "Conversation") -> LiveSession:
    """Take the state from whoever saw it last: a hook, the transcript or the agent's process."""
    hooked_at = max([live.state_since, *(event.at for event in live.events)])
    has_died = live.interruption == PROCESS_ENDED
    # A hook that was late, or a process that is gone, does not say why the turn broke off.
    has_cause = told.state == "stopped" and not any(
        event.is_prompt and event.at > told.ended for event in live.events
    )
    if has_cause or (told.state and told.ended > hooked_at and not has_died):
        live = live._replace(
            state=told.state,
            state_since=live.state_since if live.state == told.state else told.state_since,
            last_message=told.question or live.words.text,
            interruption=told.interruption,
        )
    stores = open_stores(workspace)
    seen = stores and stores.presence(told)
    if not seen or not seen.state or (live.state, seen.state) == ("stopped", "waiting"):
        return live
    if seen.state != live.state and not 0 < seen.since < max(hooked_at, told.ended) - 1:
        since, said = seen.since or told.ended, seen.question or live.words.text
        return live._replace(
            state=seen.state, state_since=since, last_message=said, interruption=""
        )
    return live


def _caught_up(workspace: Workspace, live: LiveSession, told: "Conversation") -> LiveSession:
    return _with_state(workspace, _with_words(workspace, live, told), told)


def _is_running(workspace: Workspace, conversation: "Conversation") -> bool:
    stores = open_stores(workspace)
    if not stores or conversation.is_empty or conversation.is_gone:
        return False
    if seen := stores.presence(conversation):
        return seen.is_running
    is_recent = now().timestamp() - conversation.ended < _OPEN_FOR
    is_mid_turn = conversation.state == "working" or bool(conversation.question)
    may_wait = bool(conversation.state) and not stores.shows_exit(conversation.agent)
    return is_recent and (is_mid_turn or may_wait)


def _as_open(workspace: Workspace, conversation: "Conversation") -> LiveSession:
    session = as_session(workspace, conversation)
    opened = OpenSession(session.id, key_of(conversation), session.actor, session.started)
    live = LiveSession(
        opened._replace(branch=session.branch),
        seconds=length(conversation.spans),
        last_active=conversation.ended,
        left_open=now().timestamp() - conversation.ended > _LEFT_OPEN_AFTER,
        worktree="" if conversation.root == workspace.root else Workspace(conversation.root).name,
        is_from_store=True,
    )
    return _caught_up(workspace, live, conversation)


def _with_conversations(workspace: Workspace, own: Sequence[LiveSession]) -> Iterator[LiveSession]:
    conversations = {key_of(each): each for each in recent_conversations(workspace)}
    for live in own:
        told = conversations.get(live.session.key)
        yield _caught_up(workspace, live, told) if told else live
    keys = {live.session.key for live in own}
    for key, conversation in sorted(conversations.items(), key=lambda pair: pair[1].started):
        if key not in keys and _is_running(workspace, conversation):
            yield _as_open(workspace, conversation)


def open_sessions(workspace: Workspace) -> list[LiveSession]:
    """List the sessions that are open in any worktree, with or without a clock-in."""
    own = (*read_open_sessions(workspace).records, *sessions_in_other_worktrees(workspace))
    return list(_with_conversations(workspace, own))


def with_conversations(workspace: Workspace, status: Status) -> Status:
    """Add what the stores know of the open sessions."""
    own = (*status.open_sessions, *status.worktree_sessions)
    every = list(_with_conversations(workspace, [s for s in own if not s.is_from_store]))
    return status._replace(
        open_sessions=tuple(live for live in every if not live.worktree),
        worktree_sessions=tuple(live for live in every if live.worktree),
    )


def _has_code_changed(workspace: Workspace, status: Status, since: float) -> bool:
    """Tell whether an uncommitted file, or one that an agent changed, was written after a time."""
    files = set(status.git.uncommitted if status.git else ())
    for conversation in recent_conversations(workspace):
        if conversation.root == workspace.root and conversation.changed > since:
            files.update(conversation.files)
    files -= {status.decisions_source.file, *(source.file for source in status.sources)}
    for file in (file for file in files if not file.startswith(f"{JOURNAL}/")):
        with suppress(OSError):
            if os.lstat(os.path.join(workspace.root, file)).st_mtime > since:
                return True
    return False


def with_agents_runs(workspace: Workspace, status: Status) -> Status:
    """Let the runs that only an agent's store knows count for the checks and the failures."""
    checks, drift = list(status.checks), status.drift
    for number, check in enumerate(status.checks):
        if run := newer_run(workspace, check):
            is_stale = _has_code_changed(workspace, status, run.at)
            checks[number] = with_result_of(check, run, is_stale=is_stale)
            if checks[number].outcome != check.outcome:
                outdated = f"the last run of {check.name} "
                drift = tuple(finding for finding in drift if outdated not in finding.message)
    failures = with_agents_failures(workspace, status.failures, status.checks, for_status=True)
    return status._replace(checks=tuple(checks), failures=failures, drift=drift)


def last_conversation(workspace: Workspace, status: Status) -> Session | None:
    """Find the latest that changed something on this branch, if no clock-out has told of it."""
    record, git = status.last_session, workspace.git
    conversations = recent_conversations(workspace)
    of_record = conversation_of_record(record, conversations) if record else None
    busy = {live.session.key for live in status.open_sessions if not live.is_from_store}
    for each in sorted(conversations, key=lambda each: -each.changed):
        if record and each is of_record and each.changed <= epoch(record.ended):
            joined = join(as_session(workspace, each), [record])
            return joined if joined.summary != record.summary else None
        if each.changed <= (epoch(record.ended) if record else 0):
            return None
        is_over = key_of(each) not in (*busy, workspace.user.conversation)
        is_here = each.branch in ("", git.branch) or current_name(git, each.branch) == git.branch
        if is_over and is_here and each.root == workspace.root:
            return as_session(workspace, each)
    return None


def at_its_end(workspace: Workspace, live: LiveSession) -> LiveSession:
    """Say why a session broke off, where no hook has. The transcript's words stay in the digest."""
    told = (each for each in recent_conversations(workspace) if key_of(each) == live.session.key)
    ended = next((_with_state(workspace, live, each) for each in told), live)
    rested = read_turn(workspace, live.session.key).since
    was_prompted = any(event.is_prompt and event.at > rested for event in live.events)
    is_mid_turn = was_prompted and ended.state == "working"
    return live._replace(interruption=MID_TURN if is_mid_turn else ended.interruption)


def note_end(workspace: Workspace, key: str) -> None:
    """Tell the digest that a hook saw a conversation end, so that it is not taken to wait."""
    with suppress(JournalError):
        stores = open_stores(workspace)
        for each in recent_conversations(workspace):
            if stores and key_of(each) == key:
                stores.note_end(each)
