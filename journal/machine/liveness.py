"""Whether a process that was seen earlier has ended."""

import os
from contextlib import suppress


def process_space() -> str:
    """Where a process id means one process: a sandbox or a container has ids of its own."""
    if os.name == "nt":
        return ""  # There, the signal that asks after a process ends it.
    with suppress(OSError):
        return f"{os.uname().nodename} {os.readlink('/proc/self/ns/pid')}"
    return os.uname().nodename


def has_ended(pid: int, space: str) -> bool:
    """False unless it is sure."""
    if pid <= 0 or not space or space != process_space():
        return False
    try:
        os.kill(pid, 0)
    except (OSError, OverflowError) as error:
        return isinstance(error, ProcessLookupError)
    # In a container, often nothing clears away a process that has ended.
    with suppress(OSError), open(f"/proc/{pid}/stat", "rb") as facts:
        return facts.read().rpartition(b") ")[2].startswith(b"Z")
    return False


def start_time(pid: int) -> str:
    """Give what tells a process from a later one with its id, or "" where that is not known."""
    with suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb") as facts:
        return facts.read().rpartition(b") ")[2].split()[19].decode()
    return ""
