"""`journal hook`: one event on stdin, at most one answer on stdout, and always exit 0."""

import json
import os
import sys

from journal.agents.hooks.quick_path import folders_up_to_root, record_quickly
from journal.vendors import VENDORS, Vendor
from journal.vendors.events import event_name, read_event, reply
from journal.vendors.payloads import field, parse_json

USER_FLAG = "--user"
PROJECT_PLUGIN = "const FOR_USER = false"  # a line of the plugin that set-up gives a project

_MOST_BYTES = 128 * 1024 * 1024


def run_hook(words: list[str], folder: str = "") -> int:
    """Take one event from stdin. `folder` is that of -C, which outranks the event's own."""
    is_users = USER_FLAG in words
    try:
        names = [word for word in words if word != USER_FLAG]
        if len(names) != 1 or names[0] not in VENDORS:
            raise ValueError(f"the one argument must be one of {', '.join(VENDORS)}")
        vendor, payload = VENDORS[names[0]], read_payload()
        if is_disabled() or not (event := read_event(vendor.name, payload)):
            return 0
        folder, event.from_user_settings = folder or event.folder or ".", is_users
        if is_users and _project_hook_fires(vendor, event_name(payload), folder):
            return 0
        if event.kind == "end":
            _leave_process_group()
        if not record_quickly(folder, event):
            from journal.agents.hooks.events import take_event

            if answer := reply(vendor.name, payload, *take_event(folder, event)):
                _print(answer)
    except BaseException as error:
        if not is_disabled():
            _swallow(folder or ".", " ".join(["hook", *words]), error, is_users)
    return 0


def is_disabled() -> bool:
    return os.environ.get("JOURNAL_DISABLE", "") not in ("", "0")


def read_payload() -> object:
    """Parse stdin, or raise ValueError. All of it is read, so the agent meets no closed pipe."""
    if sys.stdin is None or sys.stdin.isatty():
        raise ValueError("nothing came on stdin")
    chunks, size = [], 0
    while chunk := sys.stdin.buffer.read(1 << 20):
        size += len(chunk)
        if size <= _MOST_BYTES:
            chunks.append(chunk)
    if size > _MOST_BYTES:
        raise ValueError(f"it is larger than {_MOST_BYTES >> 20} MB")
    return parse_json(b"".join(chunks).decode(errors="replace").removeprefix("\ufeff"))


def _leave_process_group() -> None:
    """Let the record be written, however long it takes. Codex kills a last hook's group at 3 s."""
    if os.name != "nt" and os.getpgrp() != os.getpid():
        os.setpgid(0, 0)


def _project_hook_fires(vendor: Vendor, event: str, start: str) -> bool:
    """Tell whether the project's settings have a hook of ours for this event too.

    An agent that names its project's folder reads settings there alone. Others look upward.
    """
    project = os.environ.get(vendor.project_variable)
    folders = [project] if project else folders_up_to_root(start)
    return any(_has_project_hook(vendor, event, folder) for folder in folders)


def _has_project_hook(vendor: Vendor, event: str, folder: str) -> bool:
    path = os.path.join(folder, vendor.hooks_file)
    if not os.path.isfile(path):
        return False
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read()
        if vendor.plugin_source:
            return PROJECT_PLUGIN in text
        handlers = str(field(parse_json(text), "hooks", event))
    except (OSError, ValueError):
        return False
    command = f"journal hook {vendor.name}"
    return command in handlers.replace(f"{command} {USER_FLAG}", "")


def _print(answer: dict[str, object]) -> None:
    try:
        print(json.dumps(answer), flush=True)
    except BrokenPipeError:
        # Python would otherwise fail again as it exits, and change the exit code.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _swallow(folder: str, call: str, error: BaseException, is_users: bool) -> None:
    try:
        from journal.agents.hooks.state import remember_error

        remember_error(folder, call, error, needs_journal=is_users)
    except BaseException:
        return  # There is nowhere left to say it.
