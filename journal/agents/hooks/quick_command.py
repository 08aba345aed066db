"""A command that passed and settles nothing, recorded without the rest of the journal."""

import os
import re
import shlex

from journal.agents.hooks.quick_path import file_in, ready_cache
from journal.machine.captured import cleaned_command
from journal.text.shell_commands import hides_status, is_the_journals, only_looks
from journal.vendors.vendor import AgentEvent

LONGEST_COMMAND = 20_000
_FAILURE_WORDS = r"FAIL|not ok|\b[1-9]\d* (?:fail|error)|\bfail [1-9]"


def located(root: str, event: AgentEvent) -> str:
    """The same command in another folder is another command."""
    command = event.command[:LONGEST_COMMAND]
    folder = os.path.join(event.folder, event.command_folder)
    place = folder and file_in(root, folder, ".")
    if event.command_folder and not place and os.path.realpath(folder) != root:
        place = folder.rstrip("/")
    return f"cd {shlex.quote(place)} && {command}" if place and command[:3] != "cd " else command


def record_command_from_cache(start: str, event: AgentEvent) -> bool:
    """False if the event needs the whole journal. It was not recorded then."""
    try:
        ready = event.exit_code == 0 and event.command.strip() and ready_cache(start, event)
        if not ready:
            return False
        files, cache = ready
        command = located(files.root, event)
        may_have_failed = hides_status(command) or re.search(_FAILURE_WORDS, event.output[-4000:])
        may_count = not only_looks(command) and (cache.has_failures or may_have_failed)
        if may_count or any(str(check) in command for check in cache.checks):
            return False
        if not is_the_journals(command):
            files.append([("command", cleaned_command(files.root, command), 0, "")])
    except OSError:
        return False
    return True
