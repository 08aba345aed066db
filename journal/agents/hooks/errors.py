"""A hook never fails, so what went wrong in one is kept for `journal doctor`."""

import os

from journal.errors import JournalError
from journal.machine.captured import cleaned
from journal.repo import local_state
from journal.repo.plan import JOURNAL
from journal.repo.workspace import Workspace
from journal.text.moments import age, epoch, now, stamp
from journal.text.plain import clip, one_line

_FILE = "hook-errors.json"
_MOST = 10
_SHOWN_FOR = 3 * 86400


def _cause(error: BaseException) -> str:
    if isinstance(error, JournalError):
        return str(error)
    if isinstance(error, ValueError):
        return f"The call or its payload is malformed: {error}"
    return f"{type(error).__name__}: {error}"


def remember_swallowed(
    start: str, call: str, error: BaseException, *, needs_journal: bool = False
) -> None:
    """Keeps each message once, with its latest time, and never the payload."""
    workspace = Workspace.find(start if os.path.isdir(start) else ".")
    if workspace.exists(JOURNAL) if needs_journal else workspace.is_project:
        message = clip(
            one_line(cleaned(workspace.root, f"{call[:80]}: {_cause(error)[:2000]}")), 400
        )
        kept = local_state.load_or_empty(workspace, _FILE)
        kept.pop(message, None)
        local_state.save(workspace, _FILE, dict([*kept.items(), (message, stamp(now()))][-_MOST:]))


def swallowed_errors(workspace: Workspace) -> list[str]:
    """Those of the last few days, the latest first."""
    moment = now()
    return [
        f"A hook swallowed an error {age(str(at), moment)}. {message}"
        for message, at in reversed(local_state.load_or_empty(workspace, _FILE).items())
        if moment.timestamp() - epoch(str(at)) < _SHOWN_FOR
    ]
