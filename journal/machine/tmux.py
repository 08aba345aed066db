"""Going to another pane of the tmux that the app runs in."""

import os
import re
import subprocess

from journal.errors import JournalError


def can_reach(socket: str, pane: str) -> bool:
    """A pane's id means something only on the server that gave it."""
    own_socket = os.environ.get("TMUX", "").partition(",")[0]
    return bool(own_socket) and socket == own_socket and bool(re.fullmatch(r"%\d+", pane))


def go_to_pane(pane: str) -> None:
    steps = ["select-window", "-t", pane, ";", "select-pane", "-t", pane]
    try:
        chosen = subprocess.run(["tmux", *steps], capture_output=True, timeout=5)
        # The pane may be in another session. With nobody attached, there is no client to switch.
        subprocess.run(["tmux", "switch-client", "-t", pane], capture_output=True, timeout=5)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise JournalError(f"tmux cannot be run: {error}") from None
    if chosen.returncode:
        raise JournalError(f"The agent's pane, {pane}, is no longer open.")
