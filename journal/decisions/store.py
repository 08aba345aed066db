"""Finds and reads the files of decisions, and tells which of them takes a new one."""

import re
from itertools import accumulate, chain
from typing import NamedTuple

from journal.decisions.joining import rival_successors, with_successors, without_repeats
from journal.decisions.model import Decision, DecisionLog
from journal.errors import FormatError
from journal.repo.ages import ages_in
from journal.repo.conventions import (
    DECISION_NAMES,
    DEFAULT_DECISIONS,
    convention_of,
    fits,
    has_manifest,
)
from journal.repo.locations import read_source, usual_decision_log
from journal.repo.model import Source
from journal.repo.places import find_places, is_ignored
from journal.repo.plan import JOURNAL
from journal.repo.workspace import Workspace
from journal.text.lines import split_lines

_MOST_DESIGNS = 16
# The word "decision" in each language. Most plans lack it, and need not be read.
_HINTS = "ecisi ECISI écisi ecisõ ntscheidung ешени ecyzj 결정 决 決 larifications"


class _Home(NamedTuple):
    """A log, or a folder of records."""

    path: str
    form: str  # log or record
    package: str  # the folder that it serves; "" for the whole repository
    decisions: list[Decision]


def _parse(workspace: Workspace, source: Source, form: str) -> DecisionLog:
    headings, text = workspace.config.headings, source.text
    if not text or (form == "section" and not any(hint in text for hint in _HINTS.split())):
        return DecisionLog()

    def read() -> DecisionLog:
        from journal.decisions.read.document import read_log, read_record
        from journal.decisions.read.sections import read_sections

        if form == "section":
            log = read_sections(text, headings)
        else:
            log = (read_record if form == "record" else read_log)(text, headings).log
        placed = (decision._replace(file=source.file, form=form) for decision in log.decisions)
        return log._replace(decisions=tuple(placed))

    return workspace.cache.recall(source.file, (form, headings, text), read, "decisions")


def read_decision_file(workspace: Workspace, file: str, form: str) -> tuple[Source, DecisionLog]:
    """Read one file as a log, a record or a part of a plan. Git dates what has no date."""
    source = read_source(workspace, file)
    try:
        log = _parse(workspace, source, form)
    except FormatError as error:
        return source._replace(error=str(error.located(file))), DecisionLog()
    undated = [decision for decision in log.decisions if not decision.date]
    ages, convention = ages_in(workspace), convention_of(file)
    if undated and (form == "log" or (convention and convention[0].kind == "notes")):
        lines = split_lines(source.text)
        by_line = ages.of_lines(file, [lines[decision.line - 1] for decision in undated])
        written = {decision: age.at for decision, age in zip(undated, by_line, strict=True)}
    else:
        # A record is as old as its file. A design is dated as a whole, which spares git a call.
        age = ages.created(file) if form == "record" else ages.changed([file])
        written = dict.fromkeys(undated, age.at)
    dated = tuple(decision._replace(written=written.get(decision, 0)) for decision in log.decisions)
    return source, log._replace(decisions=dated)


def _list_files(workspace: Workspace) -> dict[str, str]:
    """List the files with their forms: logs and records, then the latest designs and plans."""
    places, ages = find_places(workspace).records, ages_in(workspace)
    whole = {
        p.file: p.convention.reader for p in places if p.convention.reader in ("log", "record")
    }
    # A log may lie in a folder that is meant for records.
    whole |= {file: "log" for file in whole if fits(file.rpartition("/")[2], DECISION_NAMES)}
    parts = [
        (place.distance, ages.changed([file]).commits_ago, file)
        for place in places
        if place.file not in whole and not place.file.endswith("/tasks.md")
        for file in (place.file, *(f for f in place.beside if f.lower().endswith("state.md")))
        if file.lower().endswith(".md")
    ]
    forms = whole | {file: "section" for *_, file in sorted(parts)[:_MOST_DESIGNS][::-1]}
    named = workspace.config.decisions_file
    return forms | {named: "log"} if named and not is_ignored(workspace.config, named) else forms


def _read_each(workspace: Workspace) -> dict[str, tuple[Source, DecisionLog]]:
    return {
        file: read_decision_file(workspace, file, form)
        for file, form in workspace.once(_list_files).items()
    }


def every_decision(workspace: Workspace) -> list[Decision]:
    """List the decisions of each file, the oldest first, also those that repeat one another."""
    logs = (log for _, log in workspace.once(_read_each).values())
    in_order = (log.decisions[::-1] if log.newest_first else log.decisions for log in logs)
    return list(chain.from_iterable(in_order))


def _shared_log(workspace: Workspace) -> str:
    logs = (home.path for home in workspace.once(_rank_homes) if home.form == "log")
    return workspace.config.decisions_file or next(logs, DEFAULT_DECISIONS)


def private_log(workspace: Workspace) -> str:
    """Find the log of a private journal, in whatever letter case it has."""
    names = (name for name in workspace.names(JOURNAL) if name.upper() == DEFAULT_DECISIONS.upper())
    return f"{JOURNAL}/{next(names, DEFAULT_DECISIONS)}"


def decision_log(workspace: Workspace) -> str:
    """Find the log that takes new decisions, or where it would be created."""
    config = workspace.config
    return config.decisions_file or (private_log if config.private else _shared_log)(workspace)


def newest_record(workspace: Workspace) -> Decision | None:
    """Find the record that a new decision follows, if the owner keeps one file a decision."""
    config, homes = workspace.config, workspace.once(_rank_homes)
    if config.decisions_file or config.private or not homes or homes[0].form != "record":
        return None
    numbered = [record for record in homes[0].decisions if re.search(r"\d[^/]*$", record.file)]
    return max(numbered or homes[0].decisions, key=lambda record: (record.day or "", record.file))


def decision_home(workspace: Workspace) -> str:
    """Find the log that takes new decisions, or the folder of records, with its closing slash."""
    record = newest_record(workspace)
    return record.home if record else decision_log(workspace)


def _read_all(workspace: Workspace) -> tuple[Source, DecisionLog]:
    read, own, shared = workspace.once(_read_each), decision_log(workspace), _shared_log(workspace)
    source, log = read.get(own) or read.get(shared) or (Source(own), DecisionLog())
    forms = workspace.once(_list_files)
    warnings: list[str] = []
    for file, (other, its_log) in read.items():
        if file in (own, shared):
            warnings += (f"{file}: {doubt}" for doubt in its_log.warnings)
        if other.error and other is not source and forms[file] != "section":
            warnings.append(other.error)
    # The home that is in use comes last, since its decisions are the latest.
    late = {shared: 1, decision_home(workspace): 2}
    decisions = sorted(every_decision(workspace), key=lambda decision: late.get(decision.home, 0))
    decisions = with_successors(without_repeats(decisions, shared))
    warnings += rival_successors(decisions)
    ordered = tuple(reversed(decisions) if log.newest_first else decisions)
    return source, log._replace(decisions=ordered, warnings=tuple(warnings))


def read_decision_files(workspace: Workspace) -> tuple[Source, DecisionLog]:
    """Read the log, with the decisions of all other files ahead of its own."""
    return workspace.once(_read_all)


def _rank_homes(workspace: Workspace) -> list[_Home]:
    """Rank the team's logs and folders of records: the nearest first, then the latest in use."""
    decisions, by_path = every_decision(workspace), dict[str, _Home]()
    for file, form in workspace.once(_list_files).items():
        is_private = workspace.config.private and file.startswith(f"{JOURNAL}/")
        if form != "section" and not is_private:
            path = f"{file.rpartition('/')[0]}/" if form == "record" else file
            by_path.setdefault(path, _Home(path, form, (convention_of(file) or (None, ""))[1], []))
    for decision in decisions:
        if home := by_path.get(decision.home):
            home.decisions.append(decision)
    recorded = {d.name for d in decisions if d.form == "record" and not d.id.isdigit()}
    for home in by_path.values():
        listed = sum(decision.name in recorded for decision in home.decisions)
        if home.form == "log" and 2 * listed > len(home.decisions):
            home.decisions.clear()  # It is an index of the records.
    homes = [home for home in by_path.values() if home.decisions or home.form == "log"]
    nearness = _score_nearness(workspace, {home.package for home in homes})
    usual = usual_decision_log(workspace)

    def rank(home: _Home) -> tuple[object, ...]:
        # `auth-decisions.md` is of one topic.
        is_general = home.form == "record" or fits(home.path.rpartition("/")[2], DECISION_NAMES)
        latest = max((decision.day or "" for decision in home.decisions), default="")
        is_main = is_general and bool(home.decisions)
        return nearness[home.package], is_main, latest, home.form == "record", home.path == usual

    return sorted((home for home in homes if home.package in nearness), key=rank, reverse=True)


def _score_nearness(workspace: Workspace, packages: set[str]) -> dict[str, int]:
    """Score the folders around the user by depth, and leave out those of other code."""
    around = {"", *accumulate(workspace.folder.split("/"), "{}/{}".format)}
    others = [package for package in packages - around if not _is_in_code(workspace, package)]
    # One folder such as `project-management/` serves the whole project. Of several, none does.
    scores = dict.fromkeys(others, 0 if len(others) == 1 else -1)
    if len(packages) == 1 and not workspace.folder:
        scores = dict.fromkeys(packages, 0)
    return scores | {package: len(package) for package in around}


def _is_in_code(workspace: Workspace, package: str) -> bool:
    folders = accumulate(package.split("/"), "{}/{}".format)
    return any(has_manifest(workspace.names(folder)) for folder in folders)
