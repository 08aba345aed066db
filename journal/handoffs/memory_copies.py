"""Putting a handoff into Claude Code's memory folder, and keeping that copy true."""

import os

from journal.errors import JournalError
from journal.handoffs.memory_folder import WithMemory, approve_memory, is_approved
from journal.handoffs.memory_index import Entry, plan_entry
from journal.handoffs.model import Handoff
from journal.handoffs.read import read_handoff
from journal.machine.disk import digest
from journal.repo.edits import rewriting
from journal.repo.plan import Change, Plan
from journal.repo.records import parse_record
from journal.repo.workspace import Workspace
from journal.repo.writing import Planner
from journal.text.plain import clip
from journal.text.record import Record, set_fields

_COPY_KEY = "copy_of"
_CHECKSUM_KEY = "copy_checksum"  # of the rest of the copy: it shows whether anyone has edited that


def _copy_file(reader: WithMemory, handoff: Handoff) -> str:
    if os.path.isabs(handoff.file):
        return handoff.file
    return os.path.join(reader.memory, f"handoff-{handoff.topic}.md")


def _parsed(reader: WithMemory, file: str, data: bytes | None) -> Record:
    return parse_record(file, reader.decode(data or b"").text)


def _copy_of(reader: WithMemory, handoff: Handoff, data: bytes | None) -> str:
    fields = {"name": f"handoff-{handoff.topic}", "type": "project", _COPY_KEY: handoff.file}
    record = _parsed(reader, handoff.file, data)
    if not record.fields.text("description"):
        fields["description"] = read_handoff(record).description
    return set_fields(reader.decode(data or b"").text, fields)


def _sealed(copy: str) -> str:
    bare = set_fields(copy, {_CHECKSUM_KEY: None})
    return set_fields(bare, {_CHECKSUM_KEY: digest(bare, size=4)})


def _may_replace_copy(reader: WithMemory, handoff: Handoff, data: bytes | None) -> bool:
    """Whether the file in the copy's place holds nothing but what the journal wrote there."""
    try:
        text = reader.read_text(_copy_file(reader, handoff))
        return not text or text in (_sealed(text), _copy_of(reader, handoff, data))
    except JournalError:
        return False


def _entry_for(reader: WithMemory, handoff: Handoff, data: bytes | None) -> Entry:
    read = read_handoff(_parsed(reader, _copy_file(reader, handoff), data))
    return Entry(f"Handoff: {handoff.topic}", f"{read.standing}: {clip(read.description, 120)}")


def _indexing(reader: WithMemory, handoff: Handoff, change: Change, *, add: bool) -> Plan:
    """Keep the index true to a change in the memory folder, unless someone reworded the entry."""
    old, new = (_entry_for(reader, handoff, data) for data in (change.old, change.new))

    def reword(entry: Entry | None) -> Entry | None:
        return new if entry in (old, new) or (add and entry is None) else None

    return plan_entry(reader, change.file, reword)


def _copying(reader: WithMemory, handoff: Handoff, data: bytes | None, *, add: bool) -> Plan:
    text = _sealed(_copy_of(reader, handoff, data))
    copy = rewriting(reader, _copy_file(reader, handoff), lambda _: text)._replace(redo=None)
    return Plan("", (copy,)).plus(_indexing(reader, handoff, copy, add=add))


def plan_remembering(workspace: Workspace, handoff: Handoff) -> Plan:
    reader = WithMemory(workspace)
    file, data = _copy_file(reader, handoff), reader.read_bytes(handoff.file)
    plan = Plan(f"Put in Claude Code's memory: {file}")
    if file == handoff.file:
        return plan.plus(_indexing(reader, handoff, Change(file, data, data), add=True))
    if not _may_replace_copy(reader, handoff, data):
        raise JournalError(
            f"{file} holds text that is not in this handoff. Nothing was written.\n"
            "Move what you want to keep into the handoff, delete that file, and try again."
        )
    return plan.plus(_copying(reader, handoff, data, add=True))


def keeping_copy_true(workspace: Workspace, handoff: Handoff, change: Change) -> Plan:
    """Carry a change of a handoff into the memory folder. What somebody edited is left alone."""
    reader = WithMemory(workspace)
    file = _copy_file(reader, handoff)
    if file == handoff.file:
        return _indexing(reader, handoff, change, add=False)
    if not os.path.exists(file):
        return Plan("")
    if is_approved(workspace) and _may_replace_copy(reader, handoff, change.old):
        return _copying(reader, handoff, change.new, add=False)
    return Plan("", (), (f"{file} differs from this handoff, and was left as it is.",))


def approving_memory(planner: Planner) -> Planner:
    """For a write that the user asked for by name. Never use it for a preview."""

    def approving(workspace: Workspace) -> Plan:
        plan = planner(workspace)
        if any(os.path.isabs(change.file) for change in plan.changes):
            approve_memory(workspace)
        return plan

    return approving
