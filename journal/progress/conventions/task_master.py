"""Task Master: the tasks of the current tag, in the order of `task-master next`."""

import re
from typing import Any, NamedTuple

from journal.errors import FormatError
from journal.progress.conventions.checklists import (
    Reader,
    progress_of,
    waiting_last,
    with_leftovers,
    with_unread,
)
from journal.progress.conventions.json_lists import JsonRow, priority_of, rows_of
from journal.progress.model import Files, Item, Progress, Role
from journal.text.json_edit import read_object

_ROLES: dict[str, Role] = {
    "pending": "next",
    "in-progress": "next",  # Being in progress does not outrank priority.
    "review": "doing",
    "done": "done",
    "completed": "done",
}
_SET_ASIDE = ("deferred", "cancelled")
_READ_INSTEAD = "The tag `master` is read."
_REFUSAL = "belongs to Task Master. Run: task-master set-status --id={key} --status=done"


class _Task(NamedTuple):
    key: str
    row: JsonRow
    parent: "_Task | None" = None

    @property
    def status(self) -> str:
        return self.row.text("status").lower() or "pending"

    @property
    def needs(self) -> list[str]:
        """List the keys of its dependencies. A subtask's dependency `1` is its sibling."""
        prefix = f"{self.parent.key}." if self.parent else ""
        return [each if "." in each else prefix + each for each in self.row.texts("dependencies")]

    def item(self) -> Item:
        item = self.row.item(_ROLES.get(self.status, "blockers"), self.key)
        return item._replace(parent=self.parent.item().text) if self.parent else item

    def order(self) -> tuple[bool, float, int, list[int]]:
        priority = self.row.text("priority") or (self.parent or self).row.text("priority")
        number = [int(part) for part in re.findall(r"\d{1,9}", self.key)]
        return self.parent is None, priority_of(priority), len(self.needs), number


def _tasks(text: str, tags: dict[str, Any], tag: str) -> list[_Task]:
    """List the tasks of a tag, each followed by its subtasks."""
    path, tagged = ([tag], tags[tag]) if isinstance(tags.get(tag), dict) else ([], tags)
    tasks = []
    for row in rows_of(text, tagged.get("tasks"), [*path, "tasks"]):
        task = _Task(row.text("id"), row)
        parts = rows_of(text, row.values.get("subtasks"), (), row.starts.get("subtasks", 0))
        tasks.append(task)
        tasks += (_Task(f"{task.key}.{p.text('id').rpartition('.')[2]}", p, task) for p in parts)
    return tasks


def _in_order(tasks: list[_Task]) -> Progress:
    settled = {task.key for task in tasks if task.status in ("done", "completed", "cancelled")}
    waiting = {task.key for task in tasks if not settled.issuperset(task.needs)}
    # The tool starts a task with its first subtask. Older versions left it pending.
    begun = {t.parent.key for t in tasks if t.parent and t.status in ("in-progress", "done")}

    def is_under_way(task: _Task) -> bool:
        is_begun = task.status == "pending" and task.key in begun and task.key not in waiting
        return task.status == "in-progress" or is_begun

    kept = sorted((task for task in tasks if task.status not in _SET_ASIDE), key=_Task.order)
    listed = [task.item() for task in kept if not task.parent or is_under_way(task.parent)]
    progress = progress_of(waiting_last(listed, waiting), "tasks", started_first=False)
    below_done = (task.item() for task in kept if task.parent and task.parent.item().role == "done")
    return with_leftovers(progress, below_done)


def _read(files: Files) -> Progress:
    tags, tag, warnings = read_object(files.text), "master", []
    for state in files.beside:
        try:
            tag = str(read_object(files.read(state)).get("currentTag") or tag)
        except FormatError as error:
            warnings.append(str(error.located(state, _READ_INSTEAD)))
        if tag != "master" and tag not in tags:
            warnings.append(f"{state} names the tag `{tag}`, which has no tasks. {_READ_INSTEAD}")
            tag = "master"
    progress = _in_order(_tasks(files.text, tags, tag))._replace(refusal=_REFUSAL)
    return with_unread(progress, warnings)


READER = Reader(_read)
