"""The repositories that a conversation has been in, kept in the user's state folder.

It only helps to follow an agent, so a folder that cannot be written stops nothing.
"""

import json
import os
import time
from contextlib import suppress

from journal.errors import JournalError
from journal.machine.disk import make_private_folder, names_in, read_file, remove_file, replace_file
from journal.machine.user_state import state_folder

_KEPT_FOR = 30 * 86400


def _folder() -> str:
    return os.path.join(state_folder(), "conversations")


def read_trail(key: str) -> dict[str, float]:
    """Each root that still exists, with the time at which a hook last noted it."""
    path = os.path.join(_folder(), key)
    try:
        visits = json.loads(read_file(path, path) or b"{}")
        return {root: float(at) for root, at in visits.items() if os.path.isdir(root)}
    except (JournalError, ValueError, TypeError, AttributeError):
        return {}


def note_visit(key: str, root: str) -> None:
    with suppress(OSError):
        make_private_folder(state_folder())
        visits = read_trail(key) | {root: time.time()}
        replace_file(os.path.join(_folder(), key), json.dumps(visits).encode())


def forget_trail(key: str) -> None:
    with suppress(OSError):
        remove_file(os.path.join(_folder(), key))


def sweep_trails() -> None:
    with suppress(OSError, JournalError):
        for key in names_in(_folder()):
            if time.time() - os.lstat(os.path.join(_folder(), key)).st_mtime > _KEPT_FOR:
                forget_trail(key)
