"""What the journal does with each event of an agent, and the little that it says back.

Answers state facts. Agents distrust orders that arrive through a hook, and they are right to.
"""

import os
from typing import NamedTuple

from journal.agents.hooks import conversations
from journal.agents.hooks.commands import record_command
from journal.agents.hooks.errors import remember_swallowed
from journal.agents.hooks.process import agent_pid
from journal.agents.hooks.quick_command import LONGEST_COMMAND
from journal.agents.hooks.quick_path import file_in
from journal.agents.hooks.sessions import (
    agent_workspace,
    clear_abandoned,
    end_conversation,
    found_session,
    hooked_session,
)
from journal.agents.hooks.trail import note_visit
from journal.agents.hooks.turns import note_turn
from journal.errors import JournalError
from journal.machine.liveness import process_space
from journal.repo.opening import open_workspace
from journal.repo.places import find_places
from journal.repo.plan import JOURNAL
from journal.repo.tree import work_filter
from journal.repo.workspace import Workspace
from journal.sessions.caller import own_session, user_of
from journal.sessions.model import AgentProcess, Caller, Event, LiveSession
from journal.sessions.open import append_event, session_key
from journal.sessions.turns import read_process, save_process
from journal.status.store import read_brief
from journal.status.warnings_by_file import naming, worth_interrupting
from journal.text.file_names import is_name_of
from journal.text.moments import now
from journal.text.plain import clip, neutralise, one_line, some, whole_thought
from journal.text.shell_commands import is_the_journals, wraps_up
from journal.vendors import VENDORS
from journal.vendors.vendor import PROMPT, AgentEvent
from journal.work.scope import in_scope

OUTSIDE_SCOPE = "outside the scope"

_LONGEST_BRIEF = 9000  # Claude Code puts anything over 10,000 characters in a file.
_RESTS = ("words", "question", "turn end", "interruption")
# Set-up for a user writes no AGENTS.md, so the brief has to say this much.
_ROUTINE = (
    "`journal work set` keeps what a task has taught, and `journal out --summary` ends the session."
)


class Answer(NamedTuple):
    to_agent: str = ""
    to_person: str = ""


def _brief(workspace: Workspace, live: LiveSession | None) -> str:
    budget = min(workspace.config.brief_budget, _LONGEST_BRIEF)
    return read_brief(workspace, budget=budget, session_id=live.session.id if live else "").text


def _note_process(workspace: Workspace, key: str, event: AgentEvent) -> None:
    known = read_process(workspace, key)
    if event.kind == "start" or not known or (event.transcript and not known.transcript):
        socket = os.environ.get("TMUX", "").partition(",")[0]
        pane = os.environ.get("TMUX_PANE", "") if socket else ""
        pid = agent_pid(VENDORS[event.agent])
        process = AgentProcess(pid, process_space(), event.transcript, pane, socket)
        save_process(workspace, key, process)


def _start(workspace: Workspace, caller: Caller, event: AgentEvent) -> Answer:
    """The brief is worth having even where no session can be opened."""
    live, key = None, session_key(caller)
    try:
        clear_abandoned(workspace, key)
        if live := hooked_session(workspace, caller):
            _note_process(workspace, key, event)
            note_turn(workspace, live, event)
        conversations.take_held(workspace, key)
        conversations.save_context(workspace, key, None)  # After a compaction it is out of date.
        conversations.hook_cache(workspace, key)
    except JournalError as error:
        trouble = neutralise(f"The journal is not recording this session. {one_line(str(error))}")
        try:
            remember_swallowed(workspace.root, f"hook {caller.agent}", error)
            return Answer(_brief(workspace, live), trouble)
        except JournalError:
            return Answer("", trouble)
    brief = _brief(workspace, live) + f"\n{_ROUTINE}" * event.from_user_settings
    if event.can_answer:
        return Answer(brief)
    conversations.hold(workspace, key, [brief])
    return Answer()


def _warning(workspace: Workspace, paths: list[str]) -> list[str]:
    """One line, on the first of these files that a decision in force or a dead end names."""
    holding = worth_interrupting(workspace) if paths else []
    for path in paths:
        if found := naming(workspace, path, holding):
            more = f" `journal why {path}` has {len(found) - 1} more." * (len(found) > 1)
            words = whole_thought(found[0].text, 400)
            return [f"Journal: a {found[0].kind} names {path}: {words}{more}"]
    return []


def _record_edits(workspace: Workspace, live: LiveSession, paths: list[str]) -> list[str]:
    """Each file outside the scope is mentioned once a session."""
    key = live.session.key
    cache = conversations.hook_cache(workspace, key)
    is_work = work_filter(workspace)
    strayed = [path for path in paths if is_work(path) and not in_scope(path, cache.scope)]
    for path in paths:
        cache.remarks[path] = OUTSIDE_SCOPE if path in strayed else ""
        append_event(
            workspace, key, Event(now().timestamp(), "edit", path, None, cache.remarks[path])
        )
    conversations.save_hook_cache(workspace, key, cache)
    told = {event.text for event in live.events if event.remark == OUTSIDE_SCOPE}
    new = [path for path in strayed if path not in told]
    line = f"Journal: the edit of {some(new)} is outside the task's scope ({some(cache.scope, 6)})."
    edited = {event.text for event in live.events if event.kind == "edit"}
    first = [path for path in paths if path not in edited and is_work(path)]
    named = [path for path in first if any(is_name_of(name, path) for name in cache.warned_of)]
    return [clip(one_line(line), 400)] * bool(new) + _warning(workspace, named)


def _record(
    workspace: Workspace, caller: Caller, event: AgentEvent, start: str
) -> tuple[LiveSession | None, list[str]]:
    """Only work opens a session: a clock-out and its commit reach the hook after it has closed."""
    named = (file_in(workspace.root, event.folder or start, path) for path in event.paths)
    paths = list(dict.fromkeys(filter(None, named)))
    command = event.command[:LONGEST_COMMAND].strip()
    is_work = paths or (command and not wraps_up(command))
    if not is_work and not found_session(workspace, caller):
        return None, []
    if event.context_percent is not None:
        conversations.save_context(workspace, session_key(caller), event.context_percent)
    live = hooked_session(workspace, caller)
    if live:
        _note_process(workspace, live.session.key, event)
    if live and event.kind in ("prompt", "call"):
        activity = PROMPT if event.kind == "prompt" else ""
        append_event(workspace, live.session.key, Event(now().timestamp(), "activity", activity))
    if live and event.kind in _RESTS and (event.kind == "question" or not event.in_subagent):
        note_turn(workspace, live, event)
    if live and paths:
        return live, _record_edits(workspace, live, paths)
    if live and command and not is_the_journals(command):
        return live, record_command(workspace, live, event)
    return live, []


def _reminder(workspace: Workspace, live: LiveSession) -> Answer:
    percent = live.context_percent
    if percent is None or percent < workspace.config.context_warn:
        return Answer()
    if not conversations.claim_reminder(workspace, live.session.key):
        return Answer()
    fact = f"Journal: the context is {percent:.0f}% full, so it is time to prepare a handoff."
    how = "`journal handoff new` keeps unfinished work, and `journal out` ends the session."
    return Answer(f"{fact} {how} This is said only once.", fact)


def _answer(workspace: Workspace, live: LiveSession, event: AgentEvent, lines: list[str]) -> Answer:
    key = live.session.key
    conversations.hook_cache(workspace, key)  # so that the next edit finds it up to date
    if not event.can_answer:
        if lines:
            conversations.hold(workspace, key, lines)
        return Answer()
    # A subagent's context is its own, and what it is told dies with it.
    reminder = Answer() if event.in_subagent else _reminder(workspace, live)
    lines = [*conversations.take_held(workspace, key), *lines, reminder.to_agent]
    return Answer(neutralise("\n".join(filter(None, lines))), reminder.to_person)


def _workspace_of(start: str, event: AgentEvent) -> Workspace:
    """An edit belongs to the worktree that holds its file, wherever the agent stands."""
    workspace = agent_workspace(start, event.agent)
    for named in event.paths[:1]:
        folder = os.path.dirname(os.path.join(event.folder or start, named))
        other = Workspace.find(folder) if os.path.isdir(folder) else workspace
        if other.root != workspace.root and other.clone == workspace.clone:
            return open_workspace(folder)
    return workspace


def _is_wanted(workspace: Workspace, event: AgentEvent) -> bool:
    """The user's own hooks fire everywhere, also where nobody keeps a journal."""
    if not workspace.is_project:
        return False
    if not event.from_user_settings or workspace.exists(JOURNAL):
        return True
    places = find_places(workspace).records
    return any(workspace.exists(place.file) for place in places)


def take_event(start: str, event: AgentEvent) -> Answer:
    workspace = _workspace_of(start, event)
    caller = Caller(agent=event.agent, agent_session=event.conversation)
    workspace.user = user_of(workspace, caller)
    key = session_key(caller)
    if event.kind == "end":
        end_conversation(workspace, key)
    if not _is_wanted(workspace, event):
        return Answer()
    if event.kind != "end":
        note_visit(key, workspace.root)
    if event.doubt:
        remember_swallowed(workspace.root, f"hook {event.agent}", JournalError(event.doubt))
    answer = Answer()
    if event.kind == "start":
        answer = _start(workspace, caller, event)
    elif event.kind == "compaction":
        conversations.hold(workspace, key, [_brief(workspace, own_session(workspace, caller))])
    elif event.kind != "end":
        live, lines = _record(workspace, caller, event, start)
        answer = _answer(workspace, live, event, lines) if live else answer
    workspace.save_caches()
    return answer
