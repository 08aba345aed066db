"""Finds and reads the files of decisions. Their reader loads when first needed."""

import re

from journal.decisions.homes import Home, home_of, ranked_homes
from journal.decisions.joining import each_once, rival_successors, with_successors
from journal.decisions.model import Decision, DecisionLog
from journal.errors import FormatError
from journal.repo.ages import ages_in
from journal.repo.conventions import DECISION_NAMES, DEFAULT_DECISIONS, convention_of, fits
from journal.repo.locations import read_source
from journal.repo.model import Source
from journal.repo.places import find_places, is_ignored
from journal.repo.plan import JOURNAL
from journal.repo.workspace import Workspace
from journal.text.lines import split_lines

_MOST_DESIGNS = 16
# Spares reading most plans, in which the word does not occur.
_HINTS = (
    "ecisi",
    "ECISI",
    "écisi",
    "ecisõ",
    "ntscheidung",
    "ешени",
    "ecyzj",
    "결정",
    "决",
    "決",
    "larifications",
)


def _parse(workspace: Workspace, source: Source, form: str) -> DecisionLog:
    headings, text = workspace.config.headings, source.text
    if not text or (form == "section" and not any(hint in text for hint in _HINTS)):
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
    source = read_source(workspace, file)
    try:
        log = _parse(workspace, source, form)
    except FormatError as error:
        return source._replace(error=str(error.located(file))), DecisionLog()
    ages, undated = ages_in(workspace), [each for each in log.decisions if not each.date]
    convention = convention_of(file)
    is_kept_up = convention is not None and convention[0].kind == "notes"
    if undated and (form == "log" or is_kept_up):
        lines = split_lines(source.text)
        times = [at for at, *_ in ages.of_lines(file, [lines[each.line - 1] for each in undated])]
    else:
        # A record is as old as its file. A design is dated as a whole, which spares git a call.
        times = [(ages.created(file) if form == "record" else ages.changed([file])).at] * len(
            undated
        )
    written = dict(zip(undated, times, strict=True))
    dated = tuple(each._replace(written=written.get(each, 0)) for each in log.decisions)
    return source, log._replace(decisions=dated)


def _forms(workspace: Workspace) -> dict[str, str]:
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
        for file, form in workspace.once(_forms).items()
    }


def every_decision(workspace: Workspace) -> list[Decision]:
    """List the decisions of each file, the oldest first, also those that repeat one another."""
    logs = (log for _, log in workspace.once(_read_each).values())
    return [each for log in logs for each in log.decisions[:: -1 if log.newest_first else 1]]


def _homes(workspace: Workspace) -> list[Home]:
    """List the team's logs and folders of records, the one that is in use first."""
    files = {file: form for file, form in workspace.once(_forms).items() if form != "section"}
    return ranked_homes(workspace, files, every_decision(workspace))


def _shared_log(workspace: Workspace) -> str:
    logs = (home.path for home in workspace.once(_homes) if home.form == "log")
    return workspace.config.decisions_file or next(logs, DEFAULT_DECISIONS)


def private_log(workspace: Workspace) -> str:
    names = (name for name in workspace.names(JOURNAL) if name.upper() == DEFAULT_DECISIONS.upper())
    return f"{JOURNAL}/{next(names, DEFAULT_DECISIONS)}"


def decision_log(workspace: Workspace) -> str:
    """Find the log that takes new decisions, or where it would be created."""
    config = workspace.config
    return config.decisions_file or (private_log if config.private else _shared_log)(workspace)


def newest_record(workspace: Workspace) -> Decision | None:
    """Find the record that a new decision follows, if the owner keeps one file a decision."""
    config, homes = workspace.config, workspace.once(_homes)
    if config.decisions_file or config.private or not homes or homes[0].form != "record":
        return None
    numbered = [each for each in homes[0].decisions if re.search(r"\d[^/]*$", each.file)]
    return max(numbered or homes[0].decisions, key=lambda each: (each.day or "", each.file))


def decision_home(workspace: Workspace) -> str:
    """Find the log that takes new decisions, or the folder of records, with its closing slash."""
    record = newest_record(workspace)
    return home_of(record) if record else decision_log(workspace)


def _read_all(workspace: Workspace) -> tuple[Source, DecisionLog]:
    read, own, shared = workspace.once(_read_each), decision_log(workspace), _shared_log(workspace)
    source, log = read.get(own) or read.get(shared) or (Source(own), DecisionLog())
    forms = workspace.once(_forms)
    warnings = [
        f"{file}: {doubt}"
        for file, (_, found) in read.items()
        if file in (own, shared)
        for doubt in found.warnings
    ]
    warnings += (
        other.error
        for file, (other, _) in read.items()
        if other.error and other is not source and forms[file] != "section"
    )
    # The home that is in use comes last, since its decisions are the latest.
    late = {shared: 1, decision_home(workspace): 2}
    decisions = sorted(every_decision(workspace), key=lambda each: late.get(home_of(each), 0))
    decisions = with_successors(each_once(decisions, shared))
    warnings += rival_successors(decisions)
    ordered = tuple(reversed(decisions) if log.newest_first else decisions)
    return source, log._replace(decisions=ordered, warnings=tuple(warnings))


def read_decision_files(workspace: Workspace) -> tuple[Source, DecisionLog]:
    """Read the log, with the decisions of all other files ahead of its own."""
    return workspace.once(_read_all)
