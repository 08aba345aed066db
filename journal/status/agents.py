"""What the agents' stores add to the status: who is at work on what, what ran, and who was last."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from journal.errors import JournalError
from journal.repo.git.branches import current_name
from journal.repo.git.commits import commit_before
from journal.repo.git.files import changed_between
from journal.repo.plan import JOURNAL
from journal.repo.workspace import Workspace
from journal.sessions.model import MID_TURN, PROCESS_ENDED, LiveSession, OpenSession, Session
from journal.sessions.open import read_open_sessions, read_turn, sessions_in_other_worktrees
from journal.sessions.timekeeping import length
from journal.status.last_words import read_last_words, words_of
from journal.status.model import Status
from journal.stores.conversations import open_stores, recent_conversations
from journal.stores.model import Conversation
from journal.stores.runs import newer_run, with_agents_failures, with_result_of
from journal.stores.sessions import as_session, conversation_of_record, join
from journal.text.moments import epoch, now

# Where no process shows it, a conversation counts as open for this many seconds after it moved.
_OPEN_FOR = 10 * 60
_LEFT_OPEN_AFTER = 12 * 3600


def _conversation_of(workspace: Workspace, key: str) -> Conversation | None:
    return next((c for c in recent_conversations(workspace) if c.session_key == key), None)


def _with_state(workspace: Workspace, live: LiveSession, stored: Conversation) -> LiveSession:
    """Take the state from whoever saw it last: a hook, the transcript or the agent's process."""
    hooked_at = max([live.state_since, *(event.at for event in live.events)])
    has_died = live.interruption == PROCESS_ENDED
    # A hook that was late, or a process that is gone, does not say why the turn broke off.
    has_cause = stored.state == "stopped" and not any(
        event.is_prompt and event.at > stored.ended for event in live.events
    )
    if has_cause or (stored.state and stored.ended > hooked_at and not has_died):
        live = live._replace(
            state=stored.state,
            state_since=live.state_since if live.state == stored.state else stored.state_since,
            last_message=stored.question or live.words.text,
            interruption=stored.interruption,
        )
    stores = open_stores(workspace)
    seen = stores and stores.presence(stored)
    if not seen or not seen.state or (live.state, seen.state) == ("stopped", "waiting"):
        return live
    if seen.state != live.state and not 0 < seen.since < max(hooked_at, stored.ended) - 1:
        since, message = seen.since or stored.ended, seen.question or live.words.text
        return live._replace(
            state=seen.state, state_since=since, last_message=message, interruption=""
        )
    return live


def _caught_up(workspace: Workspace, live: LiveSession, stored: Conversation) -> LiveSession:
    """Add to an open session what its conversation was asked, what it said, and its state."""
    live = live._replace(
        conversation=stored.id, asked=stored.title or stored.asked, todos=stored.todos
    )
    if stored.said_at > live.words.at:
        words, is_asking = words_of(workspace, stored), live.last_message != live.words.text
        live = live._replace(
            words=words, last_message=live.last_message if is_asking else words.text
        )
    return _with_state(workspace, live, stored)


def _is_running(workspace: Workspace, conversation: Conversation) -> bool:
    """Tell whether a conversation is open, by its process or else by how lately it moved."""
    stores = open_stores(workspace)
    if not stores or conversation.is_empty or conversation.is_gone:
        return False
    if seen := stores.presence(conversation):
        return seen.is_running
    is_recent = now().timestamp() - conversation.ended < _OPEN_FOR
    is_mid_turn = conversation.state == "working" or bool(conversation.question)
    may_wait = bool(conversation.state) and not stores.shows_exit(conversation.agent)
    return is_recent and (is_mid_turn or may_wait)


def _as_open(workspace: Workspace, conversation: Conversation) -> LiveSession:
    """Make an open session of a conversation that never clocked in."""
    session = as_session(conversation)
    opened = OpenSession(session.id, conversation.session_key, session.actor, session.started)
    live = LiveSession(
        opened._replace(branch=session.branch),
        seconds=length(conversation.spans),
        last_active=conversation.ended,
        left_open=now().timestamp() - conversation.ended > _LEFT_OPEN_AFTER,
        worktree="" if conversation.root == workspace.root else Workspace(conversation.root).name,
        is_from_store=True,
    )
    return _caught_up(workspace, live, conversation)


def with_conversations(workspace: Workspace, own: Sequence[LiveSession]) -> Iterator[LiveSession]:
    """Yield these open sessions with what the stores know of them, and then other running ones."""
    conversations = {c.session_key: c for c in recent_conversations(workspace)}
    for live in own:
        stored = conversations.get(live.session.key)
        yield _caught_up(workspace, live, stored) if stored else live
    keys = {live.session.key for live in own}
    for conversation in sorted(conversations.values(), key=lambda c: c.started):
        if conversation.session_key not in keys and _is_running(workspace, conversation):
            yield _as_open(workspace, conversation)


def open_sessions(workspace: Workspace) -> list[LiveSession]:
    """List the sessions that are open in any worktree, with or without a clock-in."""
    own = (*read_open_sessions(workspace).records, *sessions_in_other_worktrees(workspace))
    return list(with_conversations(workspace, own))


def _has_code_changed(workspace: Workspace, status: Status, since: float) -> bool:
    """Tell whether a file of the work was written after a time, whether or not it is committed."""
    files = set(status.git.uncommitted if status.git else ())
    has_later_commit = any(commit.is_work and commit.at > since for commit in status.recent)
    if has_later_commit and (then := commit_before(workspace.git, since)):
        files.update(changed_between(workspace.git, then, "HEAD"))
    files -= {status.decisions_source.file, *(source.file for source in status.sources)}
    for file in (file for file in files if not file.startswith(f"{JOURNAL}/")):
        with suppress(OSError):
            if os.lstat(os.path.join(workspace.root, file)).st_mtime > since:
                return True
    return False


def _with_runs(workspace: Workspace, status: Status) -> Status:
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


def _last_conversation(workspace: Workspace, status: Status) -> Session | None:
    """Find the latest conversation that changed something on this branch and has no clock-out."""
    record, git = status.last_session, workspace.git
    conversations = recent_conversations(workspace)
    of_record = conversation_of_record(record, conversations) if record else None
    busy = {live.session.key for live in status.open_sessions if not live.is_from_store}
    for stored in sorted(conversations, key=lambda stored: -stored.changed):
        if record and stored is of_record and stored.changed <= epoch(record.ended):
            joined = join(as_session(stored), [record])
            return joined if joined.summary != record.summary else None
        if stored.changed <= (epoch(record.ended) if record else 0):
            return None
        is_over = stored.session_key not in (*busy, workspace.user.conversation)
        is_here = (
            stored.branch in ("", git.branch) or current_name(git, stored.branch) == git.branch
        )
        if is_over and is_here and stored.root == workspace.root:
            return as_session(stored)
    return None


def with_news(workspace: Workspace, status: Status) -> Status:
    """Add what agents have run, done and said."""
    status = _with_runs(workspace, status)
    status = status._replace(last_conversation=_last_conversation(workspace, status))
    return status._replace(last_words=tuple(read_last_words(workspace, status)))


def at_its_end(workspace: Workspace, live: LiveSession) -> LiveSession:
    """Say why a session broke off, where no hook has. The transcript's words stay in the digest."""
    stored = _conversation_of(workspace, live.session.key)
    ended = _with_state(workspace, live, stored) if stored else live
    rested = read_turn(workspace, live.session.key).since
    was_prompted = any(event.is_prompt and event.at > rested for event in live.events)
    is_mid_turn = was_prompted and ended.state == "working"
    return live._replace(interruption=MID_TURN if is_mid_turn else ended.interruption)


def note_end(workspace: Workspace, key: str) -> None:
    """Tell the digest that a hook saw a conversation end, so that it is not taken to wait."""
    with suppress(JournalError):
        stores, conversation = open_stores(workspace), _conversation_of(workspace, key)
        if stores and conversation:
            stores.note_end(conversation)
