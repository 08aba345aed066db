"""Task Master: the tasks of the current tag, in the order of `task-master next`."""

from contextlib import suppress

from journal.errors import FormatError
from journal.progress.conventions.checklists import progress_of
from journal.progress.conventions.json_lists import JsonRow, priority_of, rows_of
from journal.progress.model import Files, Progress, Role
from journal.text.json_edit import read_object

_ROLES: dict[str, Role] = {
    "pending": "next",
    "in-progress": "next",  # Being in progress does not outrank priority.
    "review": "doing",
    "blocked": "blockers",
    "done": "done",
    "completed": "done",
}


def _tasks(files: Files) -> list[JsonRow]:
    tags = read_object(files.text)
    tag = "master"
    for state in files.beside:
        with suppress(FormatError):
            tag = str(read_object(files.read(state)).get("currentTag", tag))
    tag = tag if tag in tags else "master"
    if isinstance(tagged := tags.get(tag), dict):
        return rows_of(files.text, tagged.get("tasks"), [tag, "tasks"])
    return rows_of(files.text, tags.get("tasks"), ["tasks"])


def _parts_under_way(files: Files, task: JsonRow) -> list[JsonRow]:
    """People start on the subtasks, and leave the task itself pending."""
    status = task.text("status")
    if status not in ("in-progress", "pending") or "subtasks" not in task.starts:
        return []
    parts = rows_of(files.text, task.values["subtasks"], (), task.starts["subtasks"])
    is_begun = any(part.text("status") in ("in-progress", "done") for part in parts)
    return parts if is_begun or status == "in-progress" else []


def read(files: Files) -> Progress:
    rows: dict[str, tuple[JsonRow, JsonRow | None]] = {}
    for task in _tasks(files):
        rows[task.text("id")] = task, None
        for part in _parts_under_way(files, task):
            rows[f"{task.text('id')}.{part.text('id').rpartition('.')[2]}"] = part, task
    unfinished = {key for key, (row, _) in rows.items() if _ROLES.get(row.text("status")) != "done"}

    def order(key: str) -> tuple[bool, bool, float, int]:
        row, parent = rows[key]
        prefix = f"{parent.text('id')}." if parent else ""
        needs = [each if "." in each else prefix + each for each in row.texts("dependencies")]
        if parent and parent.text("status") == "pending":
            needs += unfinished.intersection(parent.texts("dependencies"))
        priority = row.text("priority") or (parent.text("priority") if parent else "")
        return not unfinished.isdisjoint(needs), parent is None, priority_of(priority), len(needs)

    items = (
        row.item(role, key)._replace(parent=parent.item(role).text if parent else "")
        for key in sorted(rows, key=order)
        for row, parent in [rows[key]]
        if (role := _ROLES.get(row.text("status") or "pending"))
    )
    refusal = "belongs to Task Master. Run: task-master set-status --id={key} --status=done"
    return progress_of(items, "tasks", refusal=refusal)._replace(started_first=False)
