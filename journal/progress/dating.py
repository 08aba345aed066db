"""Adds what git knows to a source's reading: its age, its lines' ages, and what looks done."""

from collections.abc import Mapping, Sequence
from functools import partial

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
from journal.sessions.model import Session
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


def _evidence(
    workspace: Workspace, place: Place, progress: Progress, written: Mapping[Item, Written]
) -> dict[Item, Shipped]:
    """Find for each open step the commit that seems to have done it, unless the user said no."""
    ages = ages_in(workspace)
    steps = [(item, written[item].commits_ago) for item in progress.steps()[:_MOST_JUDGED]]
    commits = ages.recent[: max((ago for _, ago in steps), default=0) + 1]
    if not any(commit.is_work for commit in commits):
        return {}
    done = " ".join(item.text for item in progress.done[-_MOST_JUDGED:])
    alike = [p.file for p in find_places(workspace).records if p.convention is place.convention]
    ids_recur = ages.changed(alike) != ages.changed(place.files)
    find = partial(find_shipped, workspace.git, steps, commits, place.file, done, ids_recur)
    about = (commits[0].short, ids_recur, done, steps)
    verdicts = workspace.cache.recall(f"shipped from {place.file}", about, find)
    dismissed = local_state.load_or_empty(workspace, DISMISSED)
    return {
        item: shipped
        for (item, _), shipped in zip(steps, verdicts, strict=True)
        if shipped and finding_id(LOOKS_DONE, item.file, step_name(item)) not in dismissed
    }


def read_dated(workspace: Workspace, place: Place, last: Session | None = None) -> StepSource:
    """Read a source with what git knows of it. `last` is the last clock-out."""
    source, progress = read_place(workspace, place)
    if not_steps := set(map(comparable, workspace.config.not_steps)):
        kept = {
            r: [i for i in progress.items(r) if comparable(i.text) not in not_steps]
            for r in OPEN_ROLES
        }
        progress = progress.with_lists(kept)
    shown = (progress.steps(), progress.blockers, progress.state, progress.done[::-1])
    written = _written(workspace, source, [item for items in shown for item in items[:_MOST_DATED]])
    evidence = {
        item: shipped.evidence
        for item, shipped in _evidence(workspace, place, progress, written).items()
        # Shared words do not outweigh a clock-out that saw the commit and left the step open.
        if not (shipped.is_by_words and last and last.answers_for(shipped.at))
    }
    remarks = local_state.load_or_empty(workspace, TICKED_WHILE_FAILING)

    def dated(item: Item) -> Item:
        remark = str(remarks.get(item.text, "")) if item.role == "done" else ""
        if not remark and item not in written:
            return item
        at, ago, _ = written.get(item, Written())
        looks_done = evidence.get(item, "")
        return item._replace(written=at, commits_ago=ago, looks_done=looks_done, remark=remark)

    ages = ages_in(workspace)
    changed, committed = ages.changed(place.files), ages.committed(place.files)
    # A file whose steps were shipped without a tick is behind, however lately it was touched.
    shipped_steps = min(len(set(map(step_name, evidence))), len(set(evidence.values())))
    has_lagged = shipped_steps >= _SHIPPED_OF_A_LAGGARD
    dates = [written[item] for item in evidence] if has_lagged else [changed]
    seen = min(dates, key=lambda date: date.commits_ago)
    since = ages.work_since(seen)
    return StepSource(
        source,
        progress.with_lists({role: map(dated, progress.items(role)) for role in ROLES}),
        place.convention,
        place.files,
        changed.at,
        ages.commits_behind(seen),
        tuple(since),
        is_behind(since, changed.at, has_shipped=bool(evidence)) or has_lagged,
        was_behind=is_behind(ages.work_since(committed), committed.at),
        is_pointed_at=place.is_pointed_at,
        is_passed_over=place.is_passed_over,
    )
