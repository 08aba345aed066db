"""Handing the terminal to another program."""

import os
import shutil
import signal
import subprocess
from collections.abc import Sequence

from journal.errors import JournalError
from journal.machine.disk import cause_of


def find_program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise JournalError(f"{name} is not on the PATH. Nothing was started.")
    return os.path.abspath(path)


def run_in_terminal(words: Sequence[str], folder: str) -> int:
    """Run a program to its end, and give its exit status. Meanwhile ctrl+c is its own."""
    command = [find_program(words[0]), *words[1:]]
    handler = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        status = subprocess.call(command, cwd=folder, env=os.environ | {"PWD": folder})
    except OSError as error:
        raise JournalError(f"{words[0]} cannot be started: {cause_of(error)}.") from None
    finally:
        signal.signal(signal.SIGINT, handler)
    return status if status >= 0 else 128 - status
