"""What the journal does with each event of an agent, and the little that it says back.

Answers state facts. Agents distrust orders that arrive through a hook, and they are right to.
"""

import os
from typing import NamedTuple

from journal.agents.hooks import sessions, state
from journal.agents.hooks.quick_path import LONGEST_COMMAND, command_from_root, edited_files
from journal.checks.judging import Judgement, judge_run
from journal.checks.running import remember_outside_run
from journal.errors import JournalError
from journal.machine.captured import cleaned_command
from journal.machine.liveness import find_ancestor, process_space
from journal.repo.lock import locked
from journal.repo.opening import open_workspace
from journal.repo.places import find_places
from journal.repo.plan import JOURNAL
from journal.repo.tree import work_filter
from journal.repo.workspace import Workspace
from journal.sessions.caller import own_session, user_of
from journal.sessions.model import (
    SEEN_BEFORE,
    AgentProcess,
    Caller,
    Event,
    LiveSession,
    Turn,
    session_key,
)
from journal.sessions.open import append_event, read_process, read_turn, save_process, save_turn
from journal.status.last_words import excerpt
from journal.status.store import read_brief
from journal.status.warnings_by_file import that_name, worth_interrupting
from journal.text.moments import now
from journal.text.plain import clip, neutralise, one_line, some, whole_thought
from journal.text.shell_commands import is_the_journals, wraps_up
from journal.vendors import PROMPT, VENDORS
from journal.vendors.events import AgentEvent
from journal.work.scope import in_scope

_OUTSIDE_SCOPE = "outside the scope"
_LONGEST_BRIEF = 9000  # Claude Code puts anything over 10,000 characters in a file.
# Set-up for a user writes no AGENTS.md, so the brief has to say this much.
_ROUTINE = (
    "`journal work set` keeps what a task has taught, and `journal out --summary` ends the session."
)


class Answer(NamedTuple):
    to_agent: str = ""
    to_person: str = ""


def take_event(start: str, event: AgentEvent) -> Answer:
    """Record an event of an agent that stands in the folder `start`, and answer it."""
    workspace = _workspace_of(start, event)
    caller = Caller(agent=event.agent, agent_session=event.conversation)
    workspace.user = user_of(workspace, caller)
    key = session_key(caller)
    if event.kind == "end":
        sessions.end_conversation(workspace, key)
    if not _is_wanted(workspace, event):
        return Answer()
    if event.kind != "end":
        state.extend_trail(key, workspace.root)
    if event.doubt:
        state.remember_error(workspace.root, f"hook {event.agent}", JournalError(event.doubt))
    answer = Answer()
    if event.kind == "start":
        answer = _start(workspace, caller, event)
    elif event.kind == "compaction":
        state.hold_lines(workspace, key, [_brief(workspace, own_session(workspace, caller))])
    elif event.kind != "end":
        answer = _take_activity(workspace, caller, event, start)
    workspace.save_caches()
    return answer


def _workspace_of(start: str, event: AgentEvent) -> Workspace:
    """Open the event's repository. An edit belongs to the worktree that holds its file."""
    workspace = state.agent_workspace(start, event.agent)
    if event.paths:
        folder = os.path.dirname(os.path.join(event.folder or start, event.paths[0]))
        other = Workspace.find(folder) if os.path.isdir(folder) else workspace
        if other.root != workspace.root and other.clone == workspace.clone:
            return open_workspace(folder)
    return workspace


def _is_wanted(workspace: Workspace, event: AgentEvent) -> bool:
    """Tell whether to act here. The user's own hooks also fire where nobody keeps a journal."""
    if not workspace.is_project:
        return False
    if not event.from_user_settings or workspace.exists(JOURNAL):
        return True
    return any(workspace.exists(place.file) for place in find_places(workspace).records)


def _brief(workspace: Workspace, live: LiveSession | None) -> str:
    budget = min(workspace.config.brief_budget, _LONGEST_BRIEF)
    return read_brief(workspace, budget=budget, session_id=live.session.id if live else "").text


def _start(workspace: Workspace, caller: Caller, event: AgentEvent) -> Answer:
    """Open the agent's session and answer with the brief, even if no session can be opened."""
    live, key = None, session_key(caller)
    try:
        sessions.clear_abandoned(workspace, key)
        if live := sessions.ensure_session(workspace, caller):
            _note_process(workspace, key, event)
            _note_turn(workspace, live, event)
        state.take_held_lines(workspace, key)
        state.save_context(workspace, key, None)  # After a compaction it is out of date.
        state.refresh_hook_cache(workspace, key)
    except JournalError as error:
        trouble = neutralise(f"The journal is not recording this session. {one_line(str(error))}")
        try:
            state.remember_error(workspace.root, f"hook {caller.agent}", error)
            return Answer(_brief(workspace, live), trouble)
        except JournalError:
            return Answer("", trouble)
    brief = _brief(workspace, live)
    if event.from_user_settings:
        brief += f"\n{_ROUTINE}"
    if event.can_answer:
        return Answer(brief)
    state.hold_lines(workspace, key, [brief])
    return Answer()


def _take_activity(workspace: Workspace, caller: Caller, event: AgentEvent, start: str) -> Answer:
    """Record an event between the start and the end, and answer it.

    Only work opens a session: a clock-out and its commit reach the hook after it has closed.
    """
    paths = list(filter(None, edited_files(workspace.root, start, event)))
    command = event.command[:LONGEST_COMMAND].strip()
    is_work = paths or (command and not wraps_up(command))
    if not is_work and not sessions.find_session(workspace, caller):
        return Answer()
    if event.context_percent is not None:
        state.save_context(workspace, session_key(caller), event.context_percent)
    if not (live := sessions.ensure_session(workspace, caller)):
        return Answer()
    _note_process(workspace, live.session.key, event)
    lines: list[str] = []
    if paths:
        lines = _record_edits(workspace, live, paths)
    elif command and not is_the_journals(command):
        lines = _record_command(workspace, live, event)
    elif event.kind in ("prompt", "call"):
        activity = PROMPT if event.kind == "prompt" else ""
        append_event(workspace, live.session.key, Event(now().timestamp(), "activity", activity))
    elif event.kind == "question" or (
        event.kind in ("words", "turn end", "interruption") and not event.in_subagent
    ):
        _note_turn(workspace, live, event)
    return _answer(workspace, live, event, lines)


def _answer(workspace: Workspace, live: LiveSession, event: AgentEvent, lines: list[str]) -> Answer:
    """Tell the agent these lines and any that were held back, or hold these back too."""
    key = live.session.key
    state.refresh_hook_cache(workspace, key)  # so that the next edit takes the quick path
    if not event.can_answer:
        if lines:
            state.hold_lines(workspace, key, lines)
        return Answer()
    # A subagent's context is its own, and what it is told dies with it.
    reminder = Answer() if event.in_subagent else _context_reminder(workspace, live)
    lines = [*state.take_held_lines(workspace, key), *lines, reminder.to_agent]
    return Answer(neutralise("\n".join(filter(None, lines))), reminder.to_person)


def _context_reminder(workspace: Workspace, live: LiveSession) -> Answer:
    percent = live.context_percent
    is_full = percent is not None and percent >= workspace.config.context_warn
    if not is_full or not state.claim_reminder(workspace, live.session.key):
        return Answer()
    fact = f"Journal: the context is {percent:.0f}% full, so it is time to prepare a handoff."
    how = "`journal handoff new` keeps unfinished work, and `journal out` ends the session."
    return Answer(f"{fact} {how} This is said only once.", fact)


def _note_process(workspace: Workspace, key: str, event: AgentEvent) -> None:
    """Keep the agent's process and tmux pane, so that its death can be told without a hook."""
    known = read_process(workspace, key)
    if event.kind == "start" or not known or (event.transcript and not known.transcript):
        socket = os.environ.get("TMUX", "").partition(",")[0]
        pane = os.environ.get("TMUX_PANE", "") if socket else ""
        pid = find_ancestor(VENDORS[event.agent].program)
        process = AgentProcess(pid, process_space(), event.transcript, pane, socket)
        save_process(workspace, key, process)


def _note_turn(workspace: Workspace, live: LiveSession, event: AgentEvent) -> None:
    """Keep whether the agent is working, waiting or stopped, and a few of its words."""
    key, moment = live.session.key, now().timestamp()
    turn = read_turn(workspace, key)
    if event.kind == "interruption":
        turn = Turn("stopped", moment, interruption=event.text, words=turn.words)
    elif event.kind == "words":
        turn = turn._replace(words=excerpt(workspace, event.text, moment))
    elif event.kind == "question" and event.text:
        question = excerpt(workspace, event.text, moment).text
        turn = Turn("waiting", moment, question, words=turn.words)
    elif event.kind == "start":
        turn = Turn("working" if event.is_mid_turn else "waiting", moment, words=turn.words)
    elif event.text:
        turn = Turn("waiting", moment, words=excerpt(workspace, event.text, moment))
    elif live.state == "working" or (turn.question and event.kind == "turn end"):
        turn = Turn("waiting", moment, words=turn.words)
    save_turn(workspace, key, turn)


def _record_edits(workspace: Workspace, live: LiveSession, paths: list[str]) -> list[str]:
    """Record edits, and give the warnings about them. Each is given once a session."""
    key, is_work = live.session.key, work_filter(workspace)
    cache = state.refresh_hook_cache(workspace, key)
    outside = [path for path in paths if is_work(path) and not in_scope(path, cache.scope)]
    for path in paths:
        remark = cache.remarks[path] = _OUTSIDE_SCOPE if path in outside else ""
        append_event(workspace, key, Event(now().timestamp(), "edit", path, None, remark))
    state.save_hook_cache(workspace, key, cache)
    edits = {(event.text, event.remark) for event in live.events if event.kind == "edit"}
    lines = []
    if strays := [path for path in outside if (path, _OUTSIDE_SCOPE) not in edits]:
        scope = some(cache.scope, 6)
        line = f"Journal: the edit of {some(strays)} is outside the step's scope ({scope})."
        lines.append(clip(one_line(line), 400))
    edited = {path for path, _ in edits}
    warned = (path for path in paths if path.rpartition("/")[2] in cache.warned_names)
    return lines + _warning(workspace, [p for p in warned if is_work(p) and p not in edited])


def _warning(workspace: Workspace, paths: list[str]) -> list[str]:
    """Give one line on the first of these files about which something is decided or ruled out."""
    in_force = worth_interrupting(workspace) if paths else []
    for path in paths:
        if warnings := that_name(workspace, path, in_force):
            first, *others = warnings
            opening = "a decision names" if first.kind == "decision" else "ruled out for"
            more = f" `journal why {path}` has {len(others)} more." if others else ""
            return [f"Journal: {opening} {path}: {whole_thought(first.text, 400)}{more}"]
    return []


def _record_command(workspace: Workspace, live: LiveSession, event: AgentEvent) -> list[str]:
    """Record a command, and give a line for the agent if it has failed this way before."""
    command, caller = command_from_root(workspace.root, event), Caller(live.session.id)
    judged, recollection = Judgement(event.exit_code), ""
    try:
        judged = judge_run(workspace, command, event.exit_code, event.output, workspace.root)
        if judged.ran:
            with locked(workspace, sessions.PATIENCE):
                recollection = remember_outside_run(
                    workspace, judged.ran, judged.status, judged.report, caller, event.output
                )
    finally:
        shown = cleaned_command(workspace.root, command)
        remark = judged.remark or (SEEN_BEFORE if recollection else "")
        ran = Event(now().timestamp(), "command", shown, judged.exit_code, remark)
        append_event(workspace, live.session.key, ran)
    return [f"Journal: {one_line(recollection)}"] if recollection else []
