"""Finding an agent's process, and telling whether it has ended.

psutil takes a while to import, so it loads only when there is a process to ask after.
"""

import os
from contextlib import suppress


def process_space() -> str:
    """Name the space in which a process id means one process. A container has ids of its own."""
    if os.name == "nt":
        return ""
    with suppress(OSError):  # psutil knows nothing of namespaces.
        return f"{os.uname().nodename} {os.readlink('/proc/self/ns/pid')}"
    return os.uname().nodename


def has_ended(pid: int, space: str) -> bool:
    """Tell whether a process that was seen earlier has surely ended."""
    if pid <= 0 or not space or space != process_space():
        return False
    import psutil

    try:
        # In a container, often nothing clears away a process that has ended.
        return bool(psutil.Process(pid).status() == psutil.STATUS_ZOMBIE)
    except (psutil.Error, OSError, OverflowError) as error:
        return isinstance(error, psutil.NoSuchProcess)


def start_time(pid: int) -> str:
    """Give the clock ticks from boot to a process's start, as Linux counts them, or else ""."""
    import psutil

    with suppress(psutil.Error, OSError, OverflowError, ValueError):
        if psutil.LINUX:
            seconds = psutil.Process(pid).create_time() - psutil.boot_time()
            return str(round(seconds * os.sysconf("SC_CLK_TCK")))
    return ""


def find_ancestor(program: str) -> int:
    """Give the id of the nearest ancestor of this process that runs `program`, or 0."""
    import psutil

    with suppress(psutil.Error, OSError):
        for parent in psutil.Process().parents() if program else ():
            names = [os.path.basename(word) for word in parent.cmdline() if word[:1] != "-"]
            is_script = names and names[0].startswith(("node", "bun"))
            if any(name.lstrip(".").startswith(program) for name in names[: 2 if is_script else 1]):
                return int(parent.pid)
    return 0
