"""The system's clipboard, for terminals that ignore the escape sequence for it."""

import shutil
import subprocess

_COPIERS = (
    ("pbcopy",),
    ("wl-copy",),
    ("xclip", "-selection", "clipboard"),
    ("xsel", "--clipboard", "--input"),
    ("clip",),
)


def copy_to_system(text: str) -> bool:
    for command in (command for command in _COPIERS if shutil.which(command[0])):
        data = text.encode("utf-16" if command[0] == "clip" else "utf-8", errors="replace")
        quiet = subprocess.DEVNULL
        try:
            subprocess.run(command, input=data, stdout=quiet, stderr=quiet, timeout=2, check=True)
        except (OSError, subprocess.SubprocessError):
            continue
        return True
    return False
