"""Plans on disk: the one being written, and the ones that can be undone."""

import json

from journal.model.errors import JournalError
from journal.model.plan import LOCAL, Change, Plan
from journal.store.workspace import Workspace

PENDING = f"{LOCAL}/pending"
UNDO = f"{LOCAL}/undo"


def pack(plan: Plan) -> bytes:
    """One line of JSON that gives the sizes, then the bytes themselves."""
    sizes = [
        [change.file, *(None if data is None else len(data) for data in (change.old, change.new))]
        for change in plan.changes
    ]
    contents = (data or b"" for change in plan.changes for data in (change.old, change.new))
    return json.dumps([plan.label, sizes]).encode() + b"\n" + b"".join(contents)


def load_plan(workspace: Workspace, file: str) -> Plan | None:
    """None if there is none, or if it came with the clone: that one is somebody else's."""
    packed = workspace.read_bytes(file)
    if packed is None or workspace.git.is_tracked(file):
        return None
    head, _, rest = packed.partition(b"\n")
    at = 0

    def take(size: int | None) -> bytes | None:
        nonlocal at
        at += size or 0
        return None if size is None else rest[at - size : at]

    try:
        label, sizes = json.loads(head)
        changes = tuple(Change(str(name), take(old), take(new)) for name, old, new in sizes)
    except (ValueError, TypeError):
        at = -1
    if at != len(rest):
        raise JournalError(f"{file} is damaged. Delete it to go on without it.")
    return Plan(str(label), changes)


def undo_files(workspace: Workspace) -> list[str]:
    """Oldest first."""
    names = (name for name in workspace.names(UNDO) if name.isdecimal())
    return [f"{UNDO}/{name}" for name in sorted(names, key=int)]
