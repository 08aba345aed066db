"""Backlog.md: one file a task. Those whose dependencies are finished come first, by priority."""

import re
import shlex
from collections.abc import Sequence

from journal.errors import FormatError, JournalError, problem_with
from journal.progress.conventions.checklists import (
    Reader,
    progress_of,
    unless_tied,
    waiting_last,
    with_unread,
)
from journal.progress.conventions.yaml_keys import yaml_values
from journal.progress.model import Files, Item, Progress, Role
from journal.progress.read.vocabulary import vocabulary_for
from journal.text.front_matter import split
from journal.text.plain import one_line
from journal.text.record import Fields
from journal.text.yaml_header import read_front_matter

_STATUSES = ("To Do", "In Progress", "Done")
_PRIORITIES = ("high", "medium", "low")
_ROLES: dict[str, Role] = {"done": "done", "doing": "doing", "blocked": "blockers"}
_PUT_OFF = r"defer|postpon|park|shelv"


def _meaning(status: str) -> str:
    """Say what a column's name means, if anything: todo, doing, blocked, done or dropped."""
    if "review" in status.lower():
        return "todo"  # It waits for somebody else, so it is not the work to resume.
    return vocabulary_for(status).statuses.of_cell(status)


def _finished_columns(columns: Sequence[str]) -> list[str]:
    """List the columns of finished tasks. The tool takes the last, even "Cancelled"."""
    named_so = [column for column in columns if _meaning(column) == "done"]
    return named_so[-1:] + [column for column in columns[-1:] if not _meaning(column)]


def _role(status: str, columns: Sequence[str]) -> Role | None:
    """Give the role of a task with this status, or None if it is set aside."""
    if status in map(str.lower, _finished_columns(columns)):
        return "done"
    meaning = _meaning(status)
    if meaning == "done" and status in map(str.lower, columns):
        return "next"  # such as "Implemented", before "Released"
    return None if meaning == "dropped" else _ROLES.get(meaning, "next")


def _number(key: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,9}", key.rpartition("-")[2])))


def _read_task(files: Files, file: str) -> Fields | None:
    """Read a task's front matter. A file that is not named like a task may have none."""
    text = files.read(file)
    split(text)  # refuses front matter that is never closed
    fields = Fields(read_front_matter(text))
    if fields.text("id"):
        return fields
    if re.match(r"[^\W\d]+-[\d.]+ - ", file.rpartition("/")[2]):
        raise FormatError("has no `id` in its front matter", 1)
    return None


def _from_its_name(file: str) -> Item:
    """Make a candidate of a task that cannot be read."""
    key, _, title = file.rpartition("/")[2][:-3].partition(" - ")
    return Item(f"{key} {title.replace('-', ' ')}", 1, 1, "next", key=key, file=file, is_guess=True)


def _read(files: Files) -> Progress:
    config = next((files.read(file) for file in files.beside if file[-3:].lower() != ".md"), "")
    columns = yaml_values(config, "statuses") or _STATUSES
    priorities = [each.lower() for each in yaml_values(config, "priorities") or _PRIORITIES]
    tasks: dict[str, Fields] = {}
    unread: dict[str, str] = {}
    for file in (file for file in files.beside if file.lower().endswith(".md")):
        try:
            if fields := _read_task(files, file):
                tasks[file] = fields
        except JournalError as error:
            if file.split("/")[-2] != "completed":  # There it is finished, whatever it says.
                unread[file] = problem_with(file, error).message

    statuses = {file: fields.text("status").strip().lower() for file, fields in tasks.items()}
    roles = {status: _role(status, columns) for status in set(statuses.values())}
    items, settled = [], set()
    for file, fields in tasks.items():
        *_, folder, name = file.split("/")
        key, role = fields.text("id"), "done" if folder == "completed" else roles[statuses[file]]
        title = fields.text("title") or name[:-3].partition(" - ")[2].replace("-", " ")
        if role:
            items.append(Item(one_line(f"{key} {title}"), 1, 1, role, key=key, file=file))
        if role == "done" or not (role or re.search(_PUT_OFF, statuses[file])):
            settled.add(_number(key))
    needs = {item.key: tasks[item.file].texts("dependencies") for item in items}
    waiting = {key for key, each in needs.items() if not settled.issuperset(map(_number, each))}
    # A task is worked off through its subtasks.
    wholes = {_number(item.key)[:-1] for item in items if item.role != "done"}

    def order(item: Item) -> tuple[bool, int, tuple[int, ...]]:
        priority = tasks[item.file].text("priority").lower()
        return (
            _number(item.key) in wholes,
            [*priorities, priority].index(priority),
            _number(item.key),
        )

    finished = shlex.quote((_finished_columns(columns) or columns[-1:])[0])
    refusal = f"belongs to Backlog.md. Run: backlog task edit {{key}} -s {finished}"
    items = waiting_last(sorted(items, key=order), waiting)
    progress = progress_of(items, "tasks", refusal=refusal)
    # Among tasks of one priority, the numbers give an order only while the work keeps to it.
    reached = max((_number(item.key) for item in progress.done), default=())
    ready = [item for item in progress.next if item.key not in waiting]
    is_passed = ready and _number(ready[0].key) < reached
    ranks = {item.key: order(item)[:2] for item in ready if is_passed}
    rivals = sorted(map(_from_its_name, unread), key=lambda item: _number(item.key) < reached)
    progress = with_unread(progress._replace(rivals=tuple(rivals)), list(unread.values()))
    return unless_tied(progress, ranks)


READER = Reader(_read)
