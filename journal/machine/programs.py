"""Other programs on the user's desktop: the editor, an agent, tmux and the clipboard."""

import os
import re
import shlex
import shutil
import signal
import subprocess
from collections.abc import Sequence

from journal.errors import JournalError
from journal.machine.disk import cause_of

_GOTO = ("--goto", "{path}:{line}")
_SUFFIX = ("{path}:{line}",)
_AT_LINE = {
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor", "windsurf"), _GOTO),
    **dict.fromkeys(("hx", "helix", "subl", "zed"), _SUFFIX),
    **dict.fromkeys(("idea", "pycharm", "kate", "mate"), ("--line", "{line}", "{path}")),
    **dict.fromkeys(("notepad", "open"), ("{path}",)),
}
_USUAL_EDITORS = ("nano", "vim", "vi", "notepad")


def run_editor(path: str, line: int) -> None:
    """Open the user's editor at a line, and wait until it is closed."""
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    chosen = chosen.strip() or next(filter(shutil.which, _USUAL_EDITORS), "")
    if not chosen:
        raise JournalError("No editor was found. Set $EDITOR.")
    try:
        words = [word.strip('"') for word in shlex.split(chosen, posix=os.name != "nt")]
        name = os.path.splitext(os.path.basename(words[0]))[0].lower()
        place = _AT_LINE.get(name, ("+{line}", "{path}"))
        subprocess.run([*words, *(word.format(path=path, line=line) for word in place)])
    except OSError as error:
        raise JournalError(f"The editor `{chosen}` cannot be run: {cause_of(error)}.") from None
    except ValueError as error:
        raise JournalError(f"$EDITOR is not a command: {error}.") from None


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


def can_reach(socket: str, pane: str) -> bool:
    """Tell whether a tmux pane is on the server that this program runs in."""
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


def copy_to_system(text: str) -> bool:
    """Copy to the system's clipboard, for terminals that ignore the escape sequence."""
    import pyperclip

    try:
        pyperclip.copy(text.encode(errors="replace").decode())
    except (pyperclip.PyperclipException, OSError):
        return False
    return True
