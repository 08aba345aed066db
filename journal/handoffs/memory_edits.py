"""Writing in Claude Code's memory folder: the lines of its index, and copies of handoffs."""

import os
import re
from typing import NamedTuple

from journal.errors import JournalError
from journal.handoffs.memory_folder import WithMemory, index_warnings, memory_folder
from journal.handoffs.model import Handoff
from journal.handoffs.read import read_handoff
from journal.machine import user_state
from journal.machine.disk import digest
from journal.repo.edits import rewriting, splicing
from journal.repo.plan import Change, Plan
from journal.repo.records import parse_record
from journal.repo.workspace import Workspace
from journal.repo.writing import Planner
from journal.text.fences import prose_lines
from journal.text.lines import (
    LineChange,
    Splice,
    insert_after,
    line_splices,
    split_lines,
)
from journal.text.plain import clip
from journal.text.record import set_fields

_ENTRY = r"(?P<lead>\s*[-*+] +)\[(?P<title>[^\]]*)\]\((?:\./)?{}\)[\s—–:-]*(?P<about>.*)"
_COPY_KEY = "copy_of"
_CHECKSUM_KEY = "copy_checksum"  # of the rest of the copy: it shows whether anyone has edited that


class IndexEntry(NamedTuple):
    """A line of `MEMORY.md`, such as `- [Database](db.md) — The port is 5432`."""

    title: str
    about: str


def _find_entry(text: str, file: str) -> tuple[int, str, IndexEntry | None]:
    """Find a file's line in the index: its number, bullet and words. Without one, the number is 0.

    A line that links to other files too is prose.
    """
    for row, line in prose_lines(text):
        match = re.fullmatch(_ENTRY.format(re.escape(os.path.basename(file))), line.rstrip())
        if match and ".md)" not in match["about"]:
            return row + 1, match["lead"], IndexEntry(match["title"], match["about"])
    return 0, "- ", None


def read_index_entry(reader: WithMemory, file: str) -> IndexEntry | None:
    return _find_entry(reader.read_text(reader.index) or "", file)[2]


def plan_index_entry(
    reader: WithMemory, file: str, old: IndexEntry | None, new: IndexEntry | None
) -> Plan:
    """Replace a file's line in the index by `new`, if it still says `old`. No other is changed."""
    name, remarks = os.path.basename(file), list[str]()

    def edit(text: str) -> list[Splice]:
        lines, (number, bullet, entry) = split_lines(text), _find_entry(text, file)
        if new is None or entry != old:
            linking = (at for at, line in enumerate(lines, 1) if f"{name})" in line)
            left = f"links to {name}, and was left as it is."
            remarks.extend(f"{reader.index}:{at} {left}" for at in linking)
            return []
        line = [f"{bullet}[{new.title}]({name}) — {new.about}"]
        change = LineChange(number, number, line) if entry else insert_after(len(lines), line)
        return line_splices(text, [change])

    change = splicing(reader, reader.index, edit)
    if change.new == change.old:
        return Plan("", (), tuple(remarks))
    warnings = index_warnings(reader.index, reader.decode(change.new or b"").text)
    return Plan("", (change,), tuple(warnings))


def _copy_file(reader: WithMemory, handoff: Handoff) -> str:
    if os.path.isabs(handoff.file):
        return handoff.file
    return os.path.join(reader.memory, f"handoff-{handoff.topic}.md")


def _copy_of(reader: WithMemory, handoff: Handoff, data: bytes | None) -> str:
    """Write a handoff's text with the front matter that Claude Code expects."""
    fields = {"name": f"handoff-{handoff.topic}", "type": "project", _COPY_KEY: handoff.file}
    text = reader.decode(data or b"").text
    record = parse_record(handoff.file, text)
    if not record.fields.text("description"):
        fields["description"] = read_handoff(record).description
    return set_fields(text, fields)


def _with_checksum(copy: str) -> str:
    bare = set_fields(copy, {_CHECKSUM_KEY: None})
    return set_fields(bare, {_CHECKSUM_KEY: digest(bare, size=4)})


def _may_replace_copy(reader: WithMemory, handoff: Handoff, data: bytes | None) -> bool:
    """Tell whether the file in the copy's place holds only what the journal wrote there."""
    try:
        text = reader.read_text(_copy_file(reader, handoff))
        return not text or text in (_with_checksum(text), _copy_of(reader, handoff, data))
    except JournalError:
        return False


def _entry_for(reader: WithMemory, handoff: Handoff, data: bytes | None) -> IndexEntry:
    read = read_handoff(parse_record(_copy_file(reader, handoff), reader.decode(data or b"").text))
    about = f"{read.standing}: {clip(read.description, 120)}"
    return IndexEntry(f"Handoff: {handoff.topic}", about)


def _plan_index(reader: WithMemory, handoff: Handoff, change: Change, *, add: bool) -> Plan:
    """Keep the index true to a change in the memory folder, unless someone reworded the entry."""
    old, new = (_entry_for(reader, handoff, data) for data in (change.old, change.new))
    entry = read_index_entry(reader, change.file)
    is_ours = entry in (old, new) or (add and entry is None)
    return plan_index_entry(reader, change.file, entry, new if is_ours else None)


def _plan_copy(reader: WithMemory, handoff: Handoff, data: bytes | None, *, add: bool) -> Plan:
    text = _with_checksum(_copy_of(reader, handoff, data))
    copy = rewriting(reader, _copy_file(reader, handoff), lambda _: text)._replace(redo=None)
    return Plan("", (copy,)).plus(_plan_index(reader, handoff, copy, add=add))


def plan_remembering(workspace: Workspace, handoff: Handoff) -> Plan:
    """Copy a handoff into the memory folder, and list it in the index."""
    reader = WithMemory(workspace)
    file, data = _copy_file(reader, handoff), reader.read_bytes(handoff.file)
    plan = Plan(f"Put in Claude Code's memory: {file}")
    if file == handoff.file:
        return plan.plus(_plan_index(reader, handoff, Change(file, data, data), add=True))
    if not _may_replace_copy(reader, handoff, data):
        raise JournalError(
            f"{file} holds text that is not in this handoff. Nothing was written.\n"
            "Move what you want to keep into the handoff, delete that file, and try again."
        )
    return plan.plus(_plan_copy(reader, handoff, data, add=True))


def plan_copy_update(workspace: Workspace, handoff: Handoff, change: Change) -> Plan:
    """Carry a change of a handoff into the memory folder. What somebody edited is left alone."""
    reader = WithMemory(workspace)
    file = _copy_file(reader, handoff)
    if file == handoff.file:
        return _plan_index(reader, handoff, change, add=False)
    if not os.path.exists(file):
        return Plan("")
    is_approved = user_state.approval(workspace.clone, "path", reader.memory)
    if is_approved and _may_replace_copy(reader, handoff, change.old):
        return _plan_copy(reader, handoff, change.new, add=False)
    return Plan("", (), (f"{file} differs from this handoff, and was left as it is.",))


def approving_memory(planner: Planner) -> Planner:
    """Let a planner write in the memory folder, as the user asked. Never use it for a preview."""

    def approving(workspace: Workspace) -> Plan:
        plan = planner(workspace)
        if any(os.path.isabs(change.file) for change in plan.changes):
            user_state.approve(workspace.clone, "path", memory_folder(workspace))
        return plan

    return approving
