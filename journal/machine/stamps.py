"""Telling whether a file has changed, without reading it.

Neither of a file's times is enough. A program can set `st_mtime` back, and on Windows `st_ctime`
is the time of creation.
"""

import os
import time

from journal.observing import cannot_repeat, observed

# A write this soon after the last one may be given the same time.
_TICK_SECONDS = 0.05
_COARSE_TICK_SECONDS = 2  # on a file system that keeps only whole seconds


def _stamp(facts: os.stat_result) -> str:
    return f"{facts.st_ino} {facts.st_size} {facts.st_mtime_ns} {facts.st_ctime_ns}"


@observed
def file_stamp(path: str, follow_symlinks: bool = True, /) -> str:
    """Return a text that differs once the file was written or replaced, or "" for no file."""
    try:
        return _stamp(os.stat(path, follow_symlinks=follow_symlinks))
    except OSError:
        return ""


def settled_stamp(path: str) -> str:
    """Return the file's stamp, or "" if it is so new that the next write might not change it."""
    if not (stamp := _settled_stamp(path)):
        cannot_repeat()
    return stamp


@observed
def _settled_stamp(path: str, /) -> str:
    try:
        facts = os.stat(path)
    except OSError:
        return ""
    tick = _TICK_SECONDS if facts.st_mtime_ns % 10**9 else _COARSE_TICK_SECONDS
    is_settled = all(abs(time.time() - at) > tick for at in (facts.st_mtime, facts.st_ctime))
    return _stamp(facts) if is_settled else ""


def last_change(facts: os.stat_result) -> float:
    """Return when a file was last written, moved or created."""
    return max(facts.st_mtime, facts.st_ctime)
