"""A line on the terminal for as long as a command is slow to say anything."""

import sys
import threading
from itertools import count

_PATIENCE_SECONDS = 1
_ERASE = "\r\x1b[K"
_shown: list[tuple[threading.Event, threading.Thread]] = []
_doing = [""]


def _count_seconds(ended: threading.Event) -> None:
    for second in count(1):
        if ended.wait(_PATIENCE_SECONDS):
            print(_ERASE if second > 1 else "", end="", file=sys.stderr, flush=True)
            return
        print(f"{_ERASE}{_doing[0]}… {second} s", end="", file=sys.stderr, flush=True)


def tell_waiting(doing: str) -> None:
    """Change what the line says."""
    _doing[0] = doing


def begin_waiting(doing: str) -> None:
    tell_waiting(doing)
    if sys.stderr and sys.stderr.isatty():
        ended = threading.Event()
        thread = threading.Thread(target=_count_seconds, args=(ended,), daemon=True)
        _shown.append((ended, thread))
        thread.start()


def end_waiting() -> None:
    """Erase the line. Call this before anything else is printed."""
    while _shown:
        ended, thread = _shown.pop()
        ended.set()
        thread.join()
