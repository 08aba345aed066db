"""`journal statusline`. It runs at every message, so it asks git only to choose among sources."""

from journal.agents.hooks.conversations import save_context
from journal.agents.hooks.entry import is_disabled, read_payload
from journal.agents.hooks.sessions import agent_workspace
from journal.errors import JournalError
from journal.progress.model import steps_of
from journal.progress.sources import step_places
from journal.repo.model import Config
from journal.repo.plan import JOURNAL
from journal.repo.workspace import Workspace
from journal.sessions.model import Caller
from journal.sessions.open import session_key
from journal.status.files import read_files
from journal.text.moments import clock
from journal.text.plain import clip, one_line
from journal.vendors.claude import Claude, context_percent, status_line_folder


def _meter(percent: float | None, config: Config) -> str:
    if percent is None:
        return ""
    if percent >= config.context_warn:
        return f"context {percent:.0f}%: time to prepare a handoff"
    passed = f", past the {config.context_mark}% mark" if percent >= config.context_mark else ""
    return f"context {percent:.0f}%{passed}"


def _state(workspace: Workspace, caller: Caller, key: str) -> list[str]:
    status = read_files(workspace, caller)
    live = next((live for live in status.open_sessions if live.session.key == key), None)
    work = status.tasks.active
    task = (live and live.session.task) or (work.task if work else "")
    steps = [item.text for item in steps_of(status.sources)]
    step = (work and work.next) or next((text for text in steps if text != task), "")
    on_clock = f"● {clock(live.seconds)}" if live else "○ not clocked in"
    return [f"{on_clock} {clip(task, 40)}".strip(), step and f"next: {clip(step, 50)}"]


def status_line(start: str, caller: Caller, percent: float | None) -> str:
    """Also keeps the figure, for the app's bar and for the one reminder."""
    try:
        workspace = agent_workspace(start, caller.agent)
        if len(step_places(unasked := workspace.fresh(asks_git=False))) == 1:
            workspace = unasked
        key = session_key(caller) if caller.agent_session else ""
        if key and workspace.exists(JOURNAL):
            save_context(workspace, key, percent)
        parts = [*_state(workspace, caller, key), _meter(percent, workspace.config)]
        workspace.save_caches()
    except JournalError as error:
        parts = [f"journal: {clip(str(error), 80)}", _meter(percent, Config())]
    return one_line(" · ".join(filter(None, parts)))


def read_status_line(folder: str = "") -> str:
    try:
        payload = read_payload()
    except ValueError:
        payload = None  # The rest of the line is still worth showing.
    if is_disabled():
        return ""
    start = folder or status_line_folder(payload)
    caller = Caller(agent=Claude.name, agent_session=Claude().conversation(payload))
    return status_line(start or ".", caller, context_percent(payload))
