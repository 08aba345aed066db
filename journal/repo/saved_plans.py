"""Plans on disk: the one being written, and the ones that can be undone."""

import json
import os
from contextlib import suppress
from typing import NamedTuple

from journal.errors import JournalError
from journal.machine.disk import replace_file
from journal.repo.model import User
from journal.repo.plan import LOCAL, Change, Plan
from journal.repo.workspace import Workspace

UNDO = f"{LOCAL}/undo"
UNDONE = f"{LOCAL}/undone"  # each file as it was before an undo


_MOST_UNDO_STEPS = 50
_MOST_UNDO_BYTES = 16 * 1024 * 1024


class SavedPlan(NamedTuple):
    plan: Plan
    undoable: bool
    root: str
    user: User
    is_old: bool  # An earlier version saved it, and did not say whose it is.


def _origin(workspace: Workspace) -> tuple[str, int]:
    """Give what tells this clone from a copy.

    A move keeps the folder's number, and a remount its path.
    """
    return workspace.root, os.stat(workspace.path(LOCAL)).st_ino


def named_user(workspace: Workspace) -> User:
    """Add the person's name to what is known of the workspace's user."""
    if workspace.user.agent:
        return workspace.user
    name, email = workspace.git.user
    return workspace.user._replace(person=email.lower() or name)


def _whose(stated: object, changes: tuple[Change, ...]) -> User:
    """Tell who made a write.

    In an earlier version's, only a change to an agent's session shows an agent.
    """
    if isinstance(stated, dict):
        return User(*(str(stated.get(key, "")) for key in User._fields))
    by_agent = any(change.file.startswith(f"{LOCAL}/open/agent-") for change in changes)
    return User("an agent") if by_agent else User()


def pack(workspace: Workspace, plan: Plan, *, undoable: bool = True) -> bytes:
    """Encode a plan: one line of JSON that gives the sizes, and then the bytes themselves."""
    sizes = [
        [change.file, *(None if data is None else len(data) for data in (change.old, change.new))]
        for change in plan.changes
    ]
    contents = (data or b"" for change in plan.changes for data in (change.old, change.new))
    user = named_user(workspace)._asdict() if undoable else False
    head = json.dumps([plan.label, sizes, *_origin(workspace), user, *plan.undo_remarks])
    return b"".join((head.encode(), b"\n", *contents))


def load_plan(workspace: Workspace, file: str) -> SavedPlan | None:
    """Read a saved plan. Give None if there is none, or if it came with the clone."""
    packed = workspace.read_bytes(file)
    if packed is None or workspace.git.is_tracked(workspace.path(file)):
        return None
    head, _, rest = packed.partition(b"\n")
    at = 0

    def take(size: int | None) -> bytes | None:
        nonlocal at
        at += size or 0
        return None if size is None else rest[at - size : at]

    try:
        label, sizes, root, number, *rest_of_head = json.loads(head)
        changes = tuple(Change(str(name), take(old), take(new)) for name, old, new in sizes)
    except (ValueError, TypeError, RecursionError):
        at = -1
    if at != len(rest):
        raise JournalError(f"{file} is damaged. Delete it to go on without it.")
    our_root, our_number = _origin(workspace)
    plan = Plan(str(label), changes, (), tuple(map(str, rest_of_head[1:])))
    # Format 1 did not say whether a plan can be undone. Now it says by whom.
    user = rest_of_head[0] if rest_of_head else bool(plan.visible())
    saved = SavedPlan(plan, bool(user), root, _whose(user, changes), not isinstance(user, dict))
    return saved if root == our_root or number == our_number else None


def undo_files(workspace: Workspace) -> list[str]:
    """List the undo copies, the oldest first."""
    names = (name for name in workspace.names(UNDO) if name.isdecimal())
    return [f"{UNDO}/{name}" for name in sorted(names, key=int)]


def save_undo_copy(workspace: Workspace, file: str, plan: Plan) -> None:
    with suppress(OSError):  # The write itself is made, and an undo will then refuse.
        replace_file(workspace.path(file), pack(workspace, plan))


def drop_old_undo_copies(workspace: Workspace) -> None:
    """Drop the copies past the limits. The latest stays, however large it is."""
    total = 0
    for age, file in enumerate(reversed(undo_files(workspace))):
        with suppress(OSError):
            total += os.path.getsize(workspace.path(file))
            if age >= _MOST_UNDO_STEPS or (age and total > _MOST_UNDO_BYTES):
                os.unlink(workspace.path(file))
