"""Whose shell command could have changed a file that no edit tool reported."""

import os

from journal.machine.stamps import last_change
from journal.repo.workspace import Workspace
from journal.sessions.model import Event, LiveSession
from journal.text.shell_commands import wraps_up


def changed_at(workspace: Workspace, file: str) -> float:
    """For a file that is gone, its folder tells."""
    path = os.path.join(workspace.root, file)
    while not os.path.lexists(path):
        path = os.path.dirname(path)
    return last_change(os.lstat(path))


def _may_write(event: Event) -> bool:
    return event.kind == "command" and not wraps_up(event.text)


def writing_spans(live: LiveSession) -> list[tuple[float, float]]:
    """Of each turn, from its prompt to its last command that does more than look."""
    spans: dict[float, float] = {}
    prompted = 0.0
    for event in live.events:
        if event.is_prompt:
            prompted = event.at
        elif _may_write(event):
            spans[prompted] = event.at
    return list(spans.items())


def falls_within(moment: float, spans: list[tuple[float, float]]) -> bool:
    return any(start <= moment <= end for start, end in spans)
