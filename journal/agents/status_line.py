"""`journal statusline`. It runs at every message, so it asks git only to choose among sources."""

from journal.agents.hooks.entry import is_disabled, read_payload
from journal.agents.hooks.state import agent_workspace, save_context
from journal.errors import JournalError
from journal.progress.model import steps_of
from journal.progress.sources import step_places
from journal.repo.model import Config
from journal.repo.plan import JOURNAL
from journal.repo.workspace import Workspace
from journal.sessions.model import Caller, session_key
from journal.status.files import read_files
from journal.text.moments import clock
from journal.text.plain import clip, one_line
from journal.vendors import Claude
from journal.vendors.payloads import field, text_field


def _meter(percent: float | None, config: Config) -> str:
    if percent is None:
        return ""
    if percent >= config.context_warn:
        return f"context {percent:.0f}%: time to prepare a handoff"
    passed = f", past the {config.context_mark}% mark" if percent >= config.context_mark else ""
    return f"context {percent:.0f}%{passed}"


def _clock_and_step(workspace: Workspace, caller: Caller, key: str) -> list[str]:
    status = read_files(workspace, caller)
    live = next((live for live in status.open_sessions if live.session.key == key), None)
    work = status.tasks.active
    task = (live and live.session.task) or (work.task if work else "")
    steps = [item.text for item in steps_of(status.sources)]
    step = (work and work.next) or next((text for text in steps if text != task), "")
    on_clock = f"● {clock(live.seconds)}" if live else "○ not clocked in"
    return [f"{on_clock} {clip(task, 40)}".strip(), step and f"next: {clip(step, 50)}"]


def _read_percent(payload: object) -> float | None:
    percent = field(payload, "context_window", "used_percentage")
    if isinstance(percent, int | float) and not isinstance(percent, bool) and percent >= 0:
        return min(percent, 100)
    return None


def read_status_line(folder: str = "") -> str:
    """Make Claude Code's status line from stdin, and keep its figure for the context meter."""
    try:
        payload = read_payload()
    except ValueError:
        payload = None  # The rest of the line is still worth showing.
    if is_disabled():
        return ""
    start = folder or text_field(payload, "cwd") or text_field(payload, "workspace", "current_dir")
    caller = Caller(agent=Claude.name, agent_session=text_field(payload, "session_id"))
    key, percent = session_key(caller) if caller.agent_session else "", _read_percent(payload)
    try:
        workspace = agent_workspace(start or ".", caller.agent)
        if len(step_places(without_git := workspace.fresh(asks_git=False))) == 1:
            workspace = without_git
        if key and workspace.exists(JOURNAL):
            save_context(workspace, key, percent)
        parts = [*_clock_and_step(workspace, caller, key), _meter(percent, workspace.config)]
        workspace.save_caches()
    except JournalError as error:
        parts = [f"journal: {clip(str(error), 80)}", _meter(percent, Config())]
    return one_line(" · ".join(filter(None, parts)))
