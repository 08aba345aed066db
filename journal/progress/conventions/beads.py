"""The export of beads: what is in progress, then what `bd ready` would list, then the rest."""

from collections import defaultdict
from collections.abc import Mapping

from journal.errors import FormatError
from journal.progress.conventions.checklists import (
    Reader,
    progress_of,
    unless_tied,
    waiting_last,
)
from journal.progress.conventions.json_lists import JsonRow, priority_of
from journal.progress.model import Files, Progress, Role
from journal.text.json_edit import read_object
from journal.text.lines import split_lines
from journal.text.moments import epoch, has_passed
from journal.text.plain import some

_ROLES: dict[str, Role] = {
    "open": "next",
    "in_progress": "doing",
    "hooked": "doing",
    "blocked": "blockers",
    "closed": "done",
}
_BLOCK_NOTHING = ("closed", "pinned", "tombstone")
_NO_WORK = ("gate", "molecule", "message", "event", "agent", "role", "rig", "merge-request")
_REFUSAL = "is an export of beads. Run: bd close {key}"
_NO_EXPORT = (
    "This project keeps its issues in beads, and no export holds any. "
    "Run: bd export -o .beads/issues.jsonl"
)


def read_issues(text: str) -> tuple[list[JsonRow], list[str]]:
    """Give the issues, and the numbers of the lines that hold none."""
    rows, bad = {}, []
    for number, line in enumerate(split_lines(text), 1):
        try:
            row = JsonRow(read_object(line), {}, number)
        except FormatError:
            bad.append(str(number))
            continue
        if row.text("id") and row.text("_type") != "memory":
            rows[row.text("id")] = row
    return list(rows.values()), bad


def _links(row: JsonRow, *kinds: str) -> dict[str, str]:
    """Map the id of each issue that this one depends on in these ways to the link's metadata."""
    listed = row.values.get("dependencies")
    links = (
        link for link in (listed if isinstance(listed, list) else ()) if isinstance(link, dict)
    )
    return {
        str(link.get("depends_on_id")): str(link.get("metadata"))
        for link in links
        if link.get("type") in kinds
    }


def _with_descendants(keys: set[str], children: Mapping[str, set[str]]) -> set[str]:
    family = more = keys
    while more := {child for key in more for child in children.get(key, ())} - family:
        family = family | more
    return family


def _is_deferred(row: JsonRow) -> bool:
    return row.text("status") == "deferred" or not has_passed(epoch(row.text("defer_until")))


def _is_work(row: JsonRow) -> bool:
    is_flagged = any(row.values.get(flag) for flag in ("pinned", "ephemeral", "is_template"))
    is_kept = row.text("status") not in ("pinned", "tombstone")
    return is_kept and not is_flagged and row.text("issue_type") not in _NO_WORK


def _ready_first(rows: list[JsonRow]) -> Progress:
    unfinished = {r.text("id"): r for r in rows if r.text("status") not in _BLOCK_NOTHING}
    children = defaultdict[str, set[str]](set)
    for row in rows:
        for parent in _links(row, "parent-child"):
            children[parent].add(row.text("id"))
    left = {parent: each & unfinished.keys() for parent, each in children.items()}

    def waits(row: JsonRow) -> bool:
        # `waits-for` waits for the children of an issue: for all of them, or for any one.
        return any(key in unfinished for key in _links(row, "blocks", "conditional-blocks")) or any(
            left.get(key) and ("any-children" not in gate or left[key] == children[key])
            for key, gate in _links(row, "waits-for").items()
        )

    blocked = _with_descendants({key for key, row in unfinished.items() if waits(row)}, left)
    deferred = _with_descendants({k for k, row in unfinished.items() if _is_deferred(row)}, left)
    # An epic is worked off through its children.
    wholes = {parent for parent, each in left.items() if each}
    rows = [row for row in rows if _is_work(row) and row.text("id") not in deferred]
    ranks = {r.text("id"): (r.text("id") in wholes, priority_of(r.text("priority"))) for r in rows}
    rows.sort(key=lambda r: (ranks[r.text("id")], -epoch(r.text("created_at")), r.text("id")))
    items = []
    for row in rows:
        role = _ROLES.get(row.text("status").lower() or "open")
        if role is None:  # a status of the project's own, which `bd ready` does not list
            blocked.add(row.text("id"))
        is_whole = role == "doing" and row.text("id") in wholes
        items.append(row.item("next" if role is None or is_whole else role))
    progress = progress_of(waiting_last(items, blocked), "issues", refusal=_REFUSAL)
    return unless_tied(progress, {key: rank for key, rank in ranks.items() if key not in blocked})


def _read(files: Files) -> Progress:
    if not (files.file.lower().endswith(".jsonl") and files.text.strip()):
        return Progress(warnings=(_NO_EXPORT,), is_unfinished=True)
    rows, bad = read_issues(files.text)
    skipped = f"Skipped {'lines' if bad[1:] else 'line'} {some(bad, 6)}: not valid JSON."
    progress = _ready_first(rows)
    return progress._replace(warnings=(skipped,), is_unfinished=True) if bad else progress


READER = Reader(_read)
