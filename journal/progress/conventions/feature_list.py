"""A feature list: features that have `passes`, or a `status` and perhaps a `priority`."""

from collections import Counter

from journal.progress.conventions.checklists import progress_of
from journal.progress.conventions.json_lists import JsonRow, priority_of, rows_of, set_value
from journal.progress.model import Files, Item, Progress, Role
from journal.text.json_edit import read_value
from journal.text.splices import Splice

_FINISHED = {"failing": "passing", "fail": "pass", "not_started": "passing", "not-started": "done"}
_ROLES: dict[str, Role | None] = {
    **dict.fromkeys(("true", "passing", "pass", "passed", "done", "verified"), "done"),
    **dict.fromkeys(("complete", "completed", "implemented", "shipped"), "done"),
    **dict.fromkeys(("in_progress", "in-progress", "in progress", "active", "wip"), "doing"),
    **dict.fromkeys(("cancelled", "canceled", "deferred", "dropped", "skipped", "removed"), None),
    "blocked": "blockers",
}


def _rows(text: str) -> list[JsonRow]:
    value = read_value(text)
    if not isinstance(value, dict):
        return rows_of(text, value)
    lists = {key: rows_of(text, listed, [key]) for key, listed in value.items()}
    rows = lists.get("features") or max(lists.values(), key=len, default=[])
    # Some lists sort their features into groups.
    grouped = (
        rows_of(text, row.values["features"], (), row.starts["features"])
        if "features" in row.starts
        else [row]
        for row in rows
    )
    return [row for group in grouped for row in group]


def _mark(row: JsonRow) -> str:
    return next((key for key in ("passes", "status", "state") if key in row.values), "status")


def _role(row: JsonRow) -> Role | None:
    return _ROLES.get(row.text(_mark(row)).lower(), "next")


def read(files: Files) -> Progress:
    rows = _rows(files.text)
    unfinished = {row.text("id") for row in rows if _role(row) not in ("done", None)}

    def order(row: JsonRow) -> tuple[bool, float]:
        waits = not unfinished.isdisjoint(row.texts("dependencies", "depends_on"))
        return waits, priority_of(row.text("priority")) if _mark(row) != "passes" else 0

    items = (row.item(role) for row in sorted(rows, key=order) if (role := _role(row)))
    needs_evidence = any("evidence" in row.values and _mark(row) != "passes" for row in rows)
    refusal = "asks for evidence with each finished feature. Give {key} both in an editor."
    return progress_of(items, "feature list", refusal=refusal if needs_evidence else "")


def set_done(text: str, item: Item, is_done: bool) -> list[Splice]:
    rows = _rows(text)
    own = next(row for row in rows if row.line == item.line)
    if (mark := _mark(own)) == "passes":
        return set_value(text, rows, item, "passes", is_done)
    used = Counter(r.text(mark) for r in rows if _role(r) == ("done" if is_done else "next"))
    usual = _FINISHED.get(own.text(mark), "done") if is_done else "pending"
    return set_value(text, rows, item, mark, max(used, key=used.__getitem__, default=usual))
