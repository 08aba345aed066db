"""`MEMORY.md`, the index that Claude Code loads. Only the line that lists a file is changed."""

import os
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from journal.handoffs.memory_folder import WithMemory
from journal.repo.edits import splicing
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.text.fences import prose_lines
from journal.text.lines import (
    LineChange,
    Splice,
    insert_after,
    line_splices,
    split_keeping_ends,
    split_lines,
)
from journal.text.plain import counted
from journal.vendors.claude import LOADED_BYTES, LOADED_LINES, MEMORY_INDEX

_ENTRY = r"(?P<lead>\s*[-*+] +)\[(?P<title>[^\]]*)\]\((?:\./)?{}\)[\s—–:-]*(?P<about>.*)"


class Entry(NamedTuple):
    """A line such as `- [Database](db.md) — The port is 5432`."""

    title: str
    about: str


def _unloaded_lines(text: str) -> list[int]:
    """The numbers of the lines, blank ones aside, that the agent never sees."""
    size = 0
    unloaded = []
    for number, line in enumerate(split_keeping_ends(text), 1):
        size += len(line.encode(errors="replace"))
        if line.strip() and (number > LOADED_LINES or size > LOADED_BYTES):
            unloaded.append(number)
    return unloaded


def _warnings(index: str, text: str) -> Iterator[str]:
    if unloaded := _unloaded_lines(text):
        yield (
            f"{index}:{unloaded[0]} Claude Code will not load {counted(len(unloaded), 'line')} "
            f"from here on: it stops at {LOADED_LINES} lines or {LOADED_BYTES // 1000} KB."
        )


def memory_warnings(workspace: Workspace) -> list[str]:
    reader = WithMemory(workspace)
    index = os.path.join(reader.memory, MEMORY_INDEX)
    return list(_warnings(index, reader.read_text(index) or ""))


def _find_entry(text: str, name: str) -> tuple[int, re.Match[str]] | None:
    """Find the line that lists a file, with its number. One that links to others too is prose."""
    for row, line in prose_lines(text):
        found = re.fullmatch(_ENTRY.format(re.escape(name)), line.rstrip())
        if found and ".md)" not in found["about"]:
            return row + 1, found
    return None


def plan_entry(
    reader: WithMemory, file: str, reword: Callable[[Entry | None], Entry | None]
) -> Plan:
    """Change the entry of a file in the memory folder.

    `reword` is given the entry, or None if the file has none. It returns None to change nothing.
    """
    index, name = os.path.join(reader.memory, MEMORY_INDEX), os.path.basename(file)
    remarks: list[str] = []

    def edit(text: str) -> list[Splice]:
        number, found = _find_entry(text, name) or (0, None)
        new = reword(Entry(found["title"], found["about"]) if found else None)
        if new is None:
            linking = (n for n, line in enumerate(split_lines(text), 1) if f"{name})" in line)
            remarks.extend(f"{index}:{n} links to {name}, and was left as it is." for n in linking)
            return []
        line = f"{found['lead'] if found else '- '}[{new.title}]({name}) — {new.about}"
        if found:
            return line_splices(text, [LineChange(number, number, [line])])
        return line_splices(text, [insert_after(len(split_lines(text)), [line])])

    change = splicing(reader, index, edit)
    if change.new == change.old:
        return Plan("", (), tuple(remarks))
    return Plan("", (change,), tuple(_warnings(index, reader.decode(change.new or b"").text)))
