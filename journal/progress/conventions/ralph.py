"""Ralph's `prd.json`: user stories, the lowest `priority` first, each with `passes`."""

from journal.progress.conventions.checklists import progress_of
from journal.progress.conventions.json_lists import JsonRow, priority_of, rows_of, set_value
from journal.progress.model import Files, Item, Progress
from journal.text.json_edit import read_object
from journal.text.splices import Splice


def _rows(text: str) -> list[JsonRow]:
    stories = read_object(text)
    key = next((key for key in ("userStories", "stories", "tasks") if key in stories), "")
    return [row for row in rows_of(text, stories.get(key), [key]) if "passes" in row.values]


def read(files: Files) -> Progress:
    rows = _rows(files.text)
    waiting = {row.text("id") for row in rows if row.values["passes"] is not True}
    rows.sort(
        key=lambda row: (
            not waiting.isdisjoint(row.texts("dependsOn")),
            priority_of(row.text("priority")),
        )
    )
    items = (row.item("done" if row.values["passes"] is True else "next") for row in rows)
    return progress_of(items, "user stories")


def set_done(text: str, item: Item, is_done: bool) -> list[Splice]:
    return set_value(text, _rows(text), item, "passes", is_done)
