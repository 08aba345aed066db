"""Where Claude Code keeps its settings, and the transcripts and memory of each project."""

import os
import re
from unicodedata import normalize

from journal.observing import observed
from journal.vendors import Claude

PROJECT_SETTINGS = (".claude/settings.local.json", Claude.hooks_file)
MEMORY_INDEX = "MEMORY.md"
MEMORY_SETTING = "autoMemoryDirectory"
# Claude Code loads no more of the index than this.
LOADED_LINES = 200
LOADED_BYTES = 25_000

_LONGEST_NAME = 200


def user_settings() -> str:
    return os.path.abspath(os.path.expanduser(Claude().user_path(Claude.hooks_file)))


def _with_dashes(path: str) -> str:
    # JavaScript counts a character such as an emoji as two.
    halves = re.sub("[\U00010000-\U0010ffff]", "--", normalize("NFC", path))
    return re.sub("[^a-zA-Z0-9]", "-", halves)


def folder_name(path: str) -> str:
    """Give the name under which it files what belongs to a folder, without a long one's hash."""
    return _with_dashes(path)[:_LONGEST_NAME]


def _project_name(main_checkout: str, projects: str) -> str:
    if len(name := _with_dashes(main_checkout)) <= _LONGEST_NAME:
        return name
    # The rest is a hash that differs between Claude Code's versions.
    start = name[:_LONGEST_NAME] + "-"
    names = os.listdir(projects) if os.access(projects, os.R_OK) else []
    return min((name for name in names if name.startswith(start)), default=start)


@observed
def default_memory_folder(main_checkout: str, /) -> str:
    projects = Claude().store_path()
    named = os.environ.get("CLAUDE_CONFIG_DIR") and os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    name = named or _project_name(main_checkout, projects)
    return os.path.realpath(os.path.join(projects, name, "memory"))
