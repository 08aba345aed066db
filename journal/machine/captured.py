"""Taking secrets, and all that names this machine, out of captured text. Hooks import this."""

import os
import re

from journal.text.plain import clip, storable
from journal.text.redaction import localise, redact
from journal.text.shell_commands import without_documents

_DEEP_PATH = r"(?<![\w.~/:…-])(/[\w.-]+/[\w.-]+)(?:/([\w.@+-]+))+"


def cleaned(root: str, text: str) -> str:
    """Redact a text, and cut the paths and the host's name in it."""
    host = os.uname().nodename if hasattr(os, "uname") else os.environ.get("COMPUTERNAME", "")
    text = localise(redact(text), root, os.path.expanduser("~"), host)
    if "/" not in text:
        return text
    # What is left looks like a route, such as /api/v1/users, and only the disk can tell.
    return re.sub(_DEEP_PATH, lambda at: f"…/{at[2]}" if os.path.isdir(at[1]) else at[0], text)


def cleaned_command(root: str, command: str) -> str:
    """Clean a command, and put it on one short line without its here-documents."""
    return clip(storable(cleaned(root, without_documents(command))), 300)
