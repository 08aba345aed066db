"""Adds what git knows to a source's reading: its age, its lines' ages, and what looks done."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from journal.evidence import finding_id
from journal.progress.model import (
    OPEN_ROLES,
    ROLES,
    Item,
    Progress,
    StepSource,
    is_behind,
    step_name,
)
from journal.progress.shipped import Shipped, find_shipped
from journal.progress.store import read_place
from journal.repo import local_state
from journal.repo.ages import Written, ages_in
from journal.repo.local_state import DISMISSED
from journal.repo.model import Source
from journal.repo.places import Place, find_places
from journal.repo.workspace import Workspace
from journal.text.lines import split_lines
from journal.text.matching import comparable

LOOKS_DONE = "looks-done"
TICKED_WHILE_FAILING = "ticked-while-failing.json"
_MOST_DATED = 300
_MOST_JUDGED = 120
_SHIPPED_OF_A_LAGGARD = 3


def _written(workspace: Workspace, source: Source, items: Sequence[Item]) -> dict[Item, Written]:
    ages, lines = ages_in(workspace), split_lines(source.text)
    own = [item for item in items if item.file == source.file]
    dated = dict(
        zip(own, ages.of_lines(source.file, [lines[i.line - 1] for i in own]), strict=True)
    )
    return {item: dated.get(item) or ages.created(item.file) for item in items}


def _shipped(
    workspace: Workspace, place: Place, steps: Sequence[tuple[Item, int]], done: str
) -> Sequence[Shipped | None]:
    """Find for each step the commit that seems to have done it."""
    commits = ages_in(workspace).recent[: max((ago for _, ago in steps), default=0) + 1]
    if not any(commit.is_work for commit in commits):
        return [None] * len(steps)
    alike = [p.file for p in find_places(workspace).records if p.convention is place.convention]
    ids_recur = ages_in(workspace).changed(alike) != ages_in(workspace).changed(place.files)
    find = partial(find_shipped, workspace.git, steps, commits, place.file, done, ids_recur)
    about = (commits[0].short, ids_recur, done, [(item[:11], ago) for item, ago in steps])
    return workspace.cache.recall(f"shipped from {place.file}", about, find)


def _evidence(
    workspace: Workspace,
    place: Place,
    steps: Sequence[tuple[Item, int]],
    done: str,
    seen_until: float,
) -> dict[Item, str]:
    dismissed = local_state.load_or_empty(workspace, DISMISSED)
    return {
        item: found.evidence
        for (item, _), found in zip(steps, _shipped(workspace, place, steps, done), strict=True)
        # Shared words do not outweigh a clock-out that saw the commit and left the step open.
        if found and not (found.is_by_words and found.at <= seen_until)
        if finding_id(LOOKS_DONE, item.file, step_name(item)) not in dismissed
    }


def _corrected(workspace: Workspace, progress: Progress) -> Progress:
    config = workspace.config
    not_steps = set(map(comparable, config.not_steps))
    lists: dict[str, Any] = {
        role: tuple(item for item in progress.items(role) if comparable(item.text) not in not_steps)
        for role in (OPEN_ROLES if not_steps else ())
    }
    return progress._replace(**lists)


def read_dated(workspace: Workspace, place: Place, seen_until: float = 0) -> StepSource:
    """`seen_until` is when the last clock-out was."""
    source, progress = read_place(workspace, place)
    progress, ages = _corrected(workspace, progress), ages_in(workspace)
    shown = (progress.steps(), progress.blockers, progress.state, progress.done[::-1])
    written = _written(workspace, source, [item for items in shown for item in items[:_MOST_DATED]])
    steps = [(item, written[item].commits_ago) for item in progress.steps()[:_MOST_JUDGED]]
    done = " ".join(item.text for item in progress.done[-_MOST_JUDGED:])
    evidence = _evidence(workspace, place, steps, done, seen_until)
    remarks = local_state.load_or_empty(workspace, TICKED_WHILE_FAILING)

    def dated(item: Item) -> Item:
        remark = str(remarks.get(item.text, "")) if item.role == "done" else ""
        at, ago, _ = written.get(item, Written())
        return item._replace(
            written=at, commits_ago=ago, looks_done=evidence.get(item, ""), remark=remark
        )

    lists: dict[str, Any] = {role: tuple(map(dated, progress.items(role))) for role in ROLES}
    changed = ages.changed(place.files)
    # A file whose steps were shipped without a tick is behind, however lately it was touched.
    shipped = min(len(set(map(step_name, evidence))), len(set(evidence.values())))
    has_lagged = shipped >= _SHIPPED_OF_A_LAGGARD
    seen = (
        min((written[item] for item in evidence), key=lambda each: each.commits_ago)
        if has_lagged
        else changed
    )
    since, committed = ages.work_since(seen), ages.committed(place.files)
    return StepSource(
        source,
        progress._replace(**lists),
        place.convention,
        place.files,
        changed.at,
        ages.commits_behind(seen),
        tuple(since),
        is_behind(since, changed.at, has_shipped=bool(shipped)) or has_lagged,
        was_behind=is_behind(ages.work_since(committed), committed.at),
    )
