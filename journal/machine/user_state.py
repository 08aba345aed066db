"""The user's own state folder: approvals and preferences. No repository can write here."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal, NamedTuple, get_args

from journal.errors import JournalError
from journal.machine.disk import (
    cause_of,
    digest,
    make_private_folder,
    names_in,
    read_file,
    remove_file,
    replace_file,
)

Kind = Literal["command", "path"]

_MOST_PROJECTS = 100
_APPROVALS = "approvals"
_BOUND = ".bound.json"  # ends the name of an approval that is tied to its repository


class UnboundApproval(NamedTuple):
    """An approval of an earlier version, which names only the path of its repository."""

    file: str
    kind: Kind
    subject: str
    secret: str
    given: float


def own_folder(variable: str, default: str) -> str:
    """Give the journal's folder under an XDG base directory. A relative one is not valid."""
    base = os.environ.get(variable, "")
    base = base if os.path.isabs(base) else os.path.expanduser(default)
    return os.path.join(base, "session-journal")


def state_folder() -> str:
    on_windows = os.name == "nt" and os.environ.get("LOCALAPPDATA")
    return own_folder("XDG_STATE_HOME", on_windows or os.path.join("~", ".local", "state"))


def old_caches() -> list[str]:
    """List the folders in which earlier versions kept caches, each named by a digest."""
    folder = own_folder("XDG_CACHE_HOME", "~/.cache")
    names = names_in(folder) if os.access(folder, os.R_OK) else ()
    digests = (name for name in names if len(name) == 24 and not name.strip("0123456789abcdef"))
    return [os.path.join(folder, name) for name in digests]


def load(name: str) -> dict[str, Any]:
    """Read a JSON object from the state folder. One that is missing or damaged is empty."""
    path = os.path.join(state_folder(), name)
    try:
        value = json.loads(read_file(path, path) or b"{}")
    except (ValueError, JournalError):
        return {}
    return value if isinstance(value, dict) else {}


def save(name: str, value: dict[str, Any]) -> None:
    path = os.path.join(state_folder(), name)
    try:
        make_private_folder(state_folder())
        replace_file(path, json.dumps(value, indent=1).encode())
    except OSError as error:
        raise JournalError(f"{path} cannot be written: {cause_of(error)}.") from None


def _approval_name(clone: str, kind: Kind, subject: str) -> str:
    return os.path.join(_APPROVALS, digest(clone, kind, subject, size=16) + _BOUND)


def _id_file(clone: str) -> str:
    """Name the file that tells a repository from the next one at its path. No clone brings it."""
    return os.path.join(clone, "journal-id")


def _repository_id(clone: str) -> str:
    try:
        return (read_file(_id_file(clone), "") or b"").decode(errors="replace")
    except JournalError:
        return ""


def approval(clone: str, kind: Kind, subject: str) -> str:
    """Give the approval's secret, or "" if the user never approved this for this repository."""
    entry = load(_approval_name(clone, kind, subject))
    is_ours = entry.get("repository") and entry["repository"] == _repository_id(clone)
    return str(entry.get("secret", "")) if is_ours else ""


def approve(clone: str, kind: Kind, subject: str, secret: str = "") -> None:
    if approval(clone, kind, subject):
        return
    try:
        if not _repository_id(clone):
            os.makedirs(clone, mode=0o700, exist_ok=True)
            replace_file(_id_file(clone), os.urandom(16).hex().encode())
    except OSError as error:
        cause = f"{_id_file(clone)} cannot be written: {cause_of(error)}"
        raise JournalError(f"{cause}. Nothing was approved.") from None
    entry = {
        "clone": clone,
        "repository": _repository_id(clone),
        kind: subject,
        "secret": secret or os.urandom(16).hex(),
    }
    save(_approval_name(clone, kind, subject), entry)


def unbound_approvals(path: str) -> Iterator[UnboundApproval]:
    """Find the approvals of an earlier version that name this path as their clone's."""
    for name in names_in(os.path.join(state_folder(), _APPROVALS)):
        entry = {} if name.endswith(_BOUND) else load(os.path.join(_APPROVALS, name))
        for kind in get_args(Kind):
            if kind in entry and entry.get("clone") == path and "repository" not in entry:
                file = os.path.join(state_folder(), _APPROVALS, name)
                secret = str(entry.get("secret", ""))
                yield UnboundApproval(file, kind, str(entry[kind]), secret, os.path.getmtime(file))


def revoke(clone: str, kind: Kind, subject: str) -> None:
    remove_file(os.path.join(state_folder(), _approval_name(clone, kind, subject)))


def preference(name: str) -> object:
    return load("preferences.json").get(name)


def remember_preference(name: str, value: object) -> None:
    if (preference(name) or False) != value:
        save("preferences.json", {**load("preferences.json"), name: value})


def known_projects() -> list[str]:
    """List the projects that still exist, the latest first."""
    roots = load("projects.json").get("roots")
    listed = roots if isinstance(roots, list) else []
    return [root for root in listed if isinstance(root, str) and os.path.isdir(root)]


def remember_project(root: str) -> None:
    """Put a project first on the list. A state folder that cannot be written stops nothing."""
    known = known_projects()
    if known[:1] != [root]:
        with suppress(JournalError):
            save("projects.json", {"roots": list(dict.fromkeys([root, *known]))[:_MOST_PROJECTS]})
