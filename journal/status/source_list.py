"""Every source of steps or decisions, for `journal sources`."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from journal.decisions.store import read_decision_files
from journal.errors import Problem
from journal.progress.model import StepSource, source_age
from journal.progress.sources import read_sources
from journal.repo.ages import ages_in
from journal.repo.model import Listing
from journal.repo.places import Place, find_places
from journal.repo.workspace import Workspace
from journal.text.moments import day_written, now, written_ago


class SourceSummary(NamedTuple):
    file: str
    convention: str
    holds: tuple[str, ...]
    live: bool
    editable: bool
    changed: str | None
    commits_behind: int | None
    age: str
    leads: bool = False


def _of_steps(source: StepSource, decided: Container[str], *, leads: bool) -> SourceSummary:
    holds = {
        "steps": True,
        "state": source.progress.state,
        "handoff": source.convention.name == "handoff",
        "decisions": any(file in decided for file in source.files),
    }
    return SourceSummary(
        source.file,
        source.convention.name,
        tuple(name for name, is_held in holds.items() if is_held),
        source.is_live,
        source.is_editable,
        day_written(source.changed),
        source.commits_behind,
        source_age(source, now()),
        leads,
    )


def _of_decisions(workspace: Workspace, name: str, places: Sequence[Place]) -> SourceSummary:
    ages, convention = ages_in(workspace), places[0].convention
    changed = ages.changed([place.file for place in places])
    return SourceSummary(
        name,
        convention.name,
        ("decisions",),
        True,
        convention.reader != "section",
        day_written(changed.at),
        ages.commits_behind(changed),
        written_ago(changed.at, now()),
    )


def list_sources(workspace: Workspace) -> Listing[SourceSummary]:
    """List every source, the leading one first. A folder of decision records counts as one."""
    sources, places = read_sources(workspace, every=True), find_places(workspace)
    log, decisions = read_decision_files(workspace)
    decided = {log.file, *(decision.file for decision in decisions.decisions)}
    summaries = [_of_steps(source, decided, leads=source is sources[0]) for source in sources]
    holders: dict[str, list[Place]] = {}
    for place in places.records:
        if place.convention.kind == "decisions" and place.file in decided:
            is_record = place.convention.reader == "record"
            holders.setdefault(
                place.file.rpartition("/")[0] if is_record else place.file, []
            ).append(place)
    summaries += (_of_decisions(workspace, *pair) for pair in holders.items())
    files = (*(each.source for each in sources), log)
    errors = (Problem(each.error, each.file) for each in files if each.error)
    return Listing(tuple(summaries), (*errors, *places.problems))
