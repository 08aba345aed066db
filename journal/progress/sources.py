"""Which sources of steps are live, which one leads, and which file takes new steps."""

from collections.abc import Mapping, Sequence
from math import inf

from journal.evidence import Evidence
from journal.progress.dating import read_dated
from journal.progress.given import given_steps, leader_after, without_closed
from journal.progress.model import OPEN_ROLES, Progress, StepSource
from journal.progress.store import read_place
from journal.repo.ages import ages_in
from journal.repo.conventions import DEFAULT_PROGRESS, PROGRESS_FILE, has_manifest
from journal.repo.locations import may_write, usual_progress_file
from journal.repo.model import Source
from journal.repo.places import Place, find_places
from journal.repo.plan import JOURNAL
from journal.repo.workspace import Workspace
from journal.sessions.finished import last_session
from journal.sessions.model import Session
from journal.text.moments import epoch, has_passed
from journal.text.plain import some

_MOST_OF_A_CONVENTION = 4
_MOST_SEARCHED = 12
_CLOSE_COMMITS = 2
_CLOSE_SECONDS = 2 * 24 * 3600


def step_places(workspace: Workspace) -> list[Place]:
    return [p for p in find_places(workspace).records if p.convention.kind != "decisions"]


def _last_clock_out(workspace: Workspace) -> Session | None:
    last = last_session(workspace).session if workspace.asks_git else None
    return last if last and last.evidence is Evidence.CLAIMED else None


def _file_of_last_clock_out(workspace: Workspace) -> str:
    last = workspace.once(_last_clock_out)
    return (last.progress_file or usual_progress_file(workspace)) if last else ""


def _recency(workspace: Workspace, place: Place) -> tuple[float, int]:
    changed = ages_in(workspace).changed(place.files)
    if not changed.at and not changed.commit:
        # Git knows nothing of an ignored file. Only a progress file is taken to be kept up.
        return (-1 if place.file == usual_progress_file(workspace) else inf), place.convention.rank
    return changed.commits_ago if changed.commit else -1, place.convention.rank


def _read(workspace: Workspace, *, every: bool = False) -> list[tuple[Place, StepSource]]:
    """Read the sources, the latest first. Of a convention's many plans, only a few are opened."""
    config, last = workspace.config, workspace.once(_last_clock_out)
    named = (*config.named_sources, _file_of_last_clock_out(workspace))
    places = step_places(workspace)
    places.sort(key=lambda place: (place.distance, *_recency(workspace, place)))
    read: list[tuple[Place, StepSource]] = []
    for place in places:
        alike = [source for other, source in read if other.convention is place.convention]
        is_as_near = bool(read) and read[-1][0].distance == place.distance
        is_enough = len(alike) >= _MOST_SEARCHED or (
            any(source.has_open_step for source in alike)
            and (len(alike) >= _MOST_OF_A_CONVENTION or (is_as_near and alike[-1].is_behind))
            and (place.distance or place.convention.kind != "notes")
        )
        if every or not is_enough or place.is_pointed_at or place.file in named:
            read.append((place, read_dated(workspace, place, last)))
    sources = without_closed(workspace, [source for _, source in read])
    return [(place, source) for (place, _), source in zip(read, sources, strict=True)]


def _changed_together(one: StepSource, other: StepSource) -> bool:
    earlier, later = sorted((one.changed, other.changed))
    if has_passed(later):
        is_close = later - earlier <= _CLOSE_SECONDS
    else:  # It is not committed, and so counts as changed now.
        is_close = not has_passed(earlier + _CLOSE_SECONDS)
    commits = abs((one.commits_behind or 0) - (other.commits_behind or 0))
    return is_close and commits <= _CLOSE_COMMITS


def _is_under_way(source: StepSource) -> bool:
    return bool(source.progress.done or source.progress.doing)


def _is_overtaken(
    place: Place, source: StepSource, read: Sequence[tuple[Place, StepSource]]
) -> bool:
    """Tell whether the code has left a source behind, and a later plan has taken over."""
    return source.is_behind and any(
        other.distance <= place.distance
        and not (other.is_passed_over and place.is_pointed_at)
        and (later.has_open_step or (later.progress.done and other.convention.rank == 0))
        and (later.commits_behind or 0) < (source.commits_behind or 0)
        for other, later in read
    )


def _leader(workspace: Workspace, live: list[tuple[Place, StepSource]]) -> StepSource:
    """Choose the source that leads: the one with given steps, the user's choice, or the latest."""
    config = workspace.config
    by_file = {source.file: source for _, source in live}
    named = by_file.get(config.leading_source) or by_file.get(config.progress_file)
    last, sources = workspace.once(_last_clock_out), [named] if named else list(by_file.values())
    # Inside a package, its own steps come before those that were given to the root's journal.
    nearest = min((p.distance for p, s in live if s.has_open_step and p.is_around), default=inf)
    for place, source in live:
        given = given_steps(source, _file_of_last_clock_out(workspace), last.next if last else ())
        if given and source in sources and (place.distance <= nearest or not place.is_around):
            return leader_after(workspace, source, given, sources, epoch(last.ended) if last else 0)
    chosen = by_file.get(config.next_file)
    return named or (chosen if chosen and chosen.has_open_step else _latest(live))


def _heeding_pointer(lead: StepSource, live: list[tuple[Place, StepSource]]) -> StepSource:
    """Let a tool's own pointer say which of its plans leads, whatever was chosen or edited."""
    if not lead.is_passed_over:
        return lead
    package = next(place.package for place, source in live if source.file == lead.file)
    for place, source in live:
        is_rival = place.convention is lead.convention and place.package == package
        if is_rival and source.is_pointed_at and source.has_open_step:
            return source
    return lead._replace(doubt="Its tool names another plan as active, which has no open step.")


def _latest(live: list[tuple[Place, StepSource]]) -> StepSource:
    """Choose the nearest source that changed last. Of several, a tool's plan under way wins."""
    usable = [(p, s) for p, s in live if s.has_open_step or s.progress.conflict_line]
    usable = usable or [(p, s) for p, s in live if s.progress.steps() or s.source.error]
    usable = usable or [(p, s) for p, s in live if s.progress.done] or live
    # A plan that the code has left behind yields to one that is kept up, though touched later.
    usable.sort(key=lambda pair: (pair[0].distance, pair[1].is_behind))
    nearest = [pair for pair in usable if pair[0].distance == usable[0][0].distance]
    close = [pair for pair in nearest if _changed_together(nearest[0][1], pair[1])]
    place, lead = min(close, key=lambda pair: (pair[0].convention.rank, not _is_under_way(pair[1])))
    alike = [pair for pair in nearest if pair[0].convention is place.convention]
    if pointed := [source for other, source in alike if other.is_pointed_at]:
        return pointed[0]
    rivals = [
        other.file
        for _, other in close
        if other is not lead and other.has_open_step and other.convention.rank == 0
    ]
    doubt = f"{some(rivals)} changed at the same time. Settle it with: journal sources use FILE"
    return lead._replace(doubt=doubt if rivals else "")


def _ranked(workspace: Workspace, *, every: bool = False) -> tuple[StepSource, ...]:
    """Put the sources in order, and mark those that are old or finished."""
    kept, written = workspace.config.named_sources, _file_of_last_clock_out(workspace)
    read = [
        (place, source)
        for place, source in (_read(workspace, every=True) if every else workspace.once(_read))
        # A file that merely has a fitting name is no source.
        if source.source.error
        or source.progress.conflict_line
        or (source.progress.warnings and place.convention.kind == "store")
        or any(map(source.progress.items, ("done", *OPEN_ROLES)))
        or place.convention.kind == "notes"
        or source.file in kept
    ]
    live = [
        (p, s)
        for p, s in read
        if s.file in kept or given_steps(s, written, ()) or not _is_overtaken(p, s, read)
    ]
    if not live:
        return ()
    lead = _heeding_pointer(_leader(workspace, live), live)
    # A finished plan is history, unless it leads.
    shown = [
        source
        for place, source in live
        if source.progress.open_items()
        or source.progress.is_unfinished
        or source.source.error
        or place.convention.kind == "notes"
    ]
    others = [
        source._replace(is_live=source in shown) for _, source in read if source.file != lead.file
    ]
    return lead, *sorted(others, key=lambda source: not source.is_live)


def read_sources(workspace: Workspace, *, every: bool = False) -> tuple[StepSource, ...]:
    """List the sources, the leading one first. With `every`, no old plan is left out."""
    if not every:
        return workspace.once(_ranked)
    ages_in(workspace).date_every_plan()
    return _ranked(workspace, every=True)


def _journal_among(workspace: Workspace, owners: Mapping[str, Place]) -> Place | None:
    """Choose the file that the owner keeps up: a journal, else a to-do list, else a plan."""
    ranked = {source.file: source for source in read_sources(workspace)}
    # A plan or a handoff in which no step was found is still the owner's.
    worded = {source.file: source for _, source in workspace.once(_read) if source.progress.parts}
    sources = [source for source in (worded | ranked).values() if source.file in owners]
    far = {owners[s.file].package for s in sources if s.is_live and not owners[s.file].is_around}
    # Of several packages that each keep a journal, none speaks for the whole repository.
    usable = [s for s in sources if owners[s.file].is_around or (s.is_live and len(far) == 1)]

    def order(source: StepSource) -> tuple[int, ...]:
        place, is_notes = owners[source.file], source.convention.kind == "notes"
        names = workspace.names(place.package)
        return (
            not source.source.text.strip() or (source.is_behind and not source.is_live),
            -len(place.package) if place.is_around and is_notes else 0,
            not any(step.zone == "section" for step in source.progress.open_items()),
            not place.is_around and (has_manifest(names) or "src" in names),
            source.file != _file_of_last_clock_out(workspace) or not is_notes,
            source.is_behind,
            source.convention.name == "plan",
            source.convention.rank,
        )

    return owners[min(usable, key=order).file] if usable else None


def _progress_place(workspace: Workspace) -> Place:
    config = workspace.config
    owners = {
        place.file: place
        for place in find_places(workspace).records
        if place.is_owners and may_write(workspace, place.file)
    }
    if named := owners.get(config.next_file) or owners.get(config.leading_source):
        return named
    new = f"{JOURNAL}/{DEFAULT_PROGRESS}" if config.private else DEFAULT_PROGRESS
    if config.progress_file or list(owners) in ([], [new]):
        file = config.progress_file or new
        return owners.get(file, Place(file, PROGRESS_FILE))
    return _journal_among(workspace, owners) or owners.get(new, Place(new, PROGRESS_FILE))


def progress_place(workspace: Workspace) -> Place:
    """Find the journal's file, which takes new steps and clock-outs, or where it would be made."""
    return workspace.once(_progress_place)


def read_progress_file(workspace: Workspace) -> tuple[Source, Progress]:
    return read_place(workspace, progress_place(workspace))
