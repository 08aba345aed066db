"""Checks the set-up and the records."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from journal.agents.hooks.state import recent_errors
from journal.checks.failures.store import FAILURES, read_failure
from journal.errors import JournalError
from journal.handoffs.memory_folder import memory_warnings
from journal.merge.setup import lacks_driver
from journal.progress.sources import read_progress_file
from journal.repo.plan import JOURNAL, LOCAL
from journal.repo.records import read_records, record_files
from journal.repo.workspace import Workspace
from journal.sessions.finished import SESSIONS, read_session
from journal.status.store import read_status
from journal.stores.conversations import open_stores
from journal.text.plain import counted
from journal.text.record import Record
from journal.vendors import VENDORS
from journal.work.store import WORK, read_work

# Agents load these whole, at the start of every session.
_LOADED = ("AGENTS.md", "CLAUDE.md")
_COSTLY_LINES = 200
_COSTLY_BYTES = 16 * 1024
_READERS: dict[str, Callable[[Record], object]] = {
    SESSIONS: read_session,
    WORK: read_work,
    FAILURES: read_failure,
    f"{JOURNAL}/handoffs": lambda record: None,
    f"{JOURNAL}/notes": lambda record: None,
}


class Diagnosis(NamedTuple):
    level: Literal["ok", "warning", "error"]
    message: str


def _examine_git(workspace: Workspace) -> Iterator[Diagnosis]:
    if workspace.git.absence:
        yield Diagnosis("warning", f"Nothing can be verified or compared: {workspace.git.absence}.")
        return
    yield Diagnosis("ok", "Git answers.")
    if workspace.git.is_tracked(LOCAL):
        yield Diagnosis("error", f"{LOCAL} is in git. Run: git rm -r --cached {LOCAL}")
    if lacks_driver(workspace):
        words = ".gitattributes names the merge driver, but this clone has not set it up"
        yield Diagnosis("warning", f"{words}. Run: journal setup git")


def _warn_of_cost(workspace: Workspace, file: str, advice: str) -> Iterator[Diagnosis]:
    data = workspace.read_bytes(file) or b""
    lines = len(data.splitlines())
    if lines > _COSTLY_LINES or len(data) > _COSTLY_BYTES:
        size = f"{lines} lines, {len(data) // 1024} KB, roughly {len(data) // 4:,} tokens"
        yield Diagnosis("warning", f"{file} is costly to load ({size}). {advice}")


def _examine_instructions(workspace: Workspace) -> Iterator[Diagnosis]:
    for file in _LOADED:
        if workspace.is_inside(workspace.real_path(file)):
            yield from _warn_of_cost(workspace, file, "Agents read all of it in every session.")


def _examine_status(workspace: Workspace) -> Iterator[Diagnosis]:
    status = read_status(workspace)
    for problem in status.problems:
        yield Diagnosis("warning" if problem.kind == "warning" else "error", problem.message)
    yield from (Diagnosis("warning", doubt) for doubt in status.doubts())
    for finding in status.drift:
        if finding.kind == "merge-conflict":
            yield Diagnosis("error", f"{finding.text}.")
    readings = [
        (reading.source, counted(len(reading.progress.open_items()), "open item"))
        for reading in status.live_sources or [status.lead]
    ]
    files = [decision.file for decision in status.decisions.decisions]
    own = sum(file.startswith(status.decisions_source.file) for file in files)
    others = f", and {len(files) - own} in other files" if own < len(files) else ""
    readings.append((status.decisions_source, counted(own, "decision") + others))
    for source, content in readings:
        if not source.error:
            words = f"is read: {content}" if source.exists else "will be created by the first write"
            yield Diagnosis("ok", f"{source.file} {words}.")
    if not (written := read_progress_file(workspace)[0]).error:
        yield from _warn_of_cost(workspace, written.file, "`journal tidy` archives what is old.")
    if not status.checks:
        yield Diagnosis("warning", "No check is set, so nothing is verified. Run: journal init")
    for check in status.checks:
        if check.approved:
            yield Diagnosis("ok", f"The check {check.name} is approved: {check.command}")
        else:
            advice = f"To approve `{check.command}`: journal check {check.name} --trust"
            yield Diagnosis("warning", f"The check {check.name} is not approved. {advice}")


def _read_as_its_kind(record: Record) -> Record:
    _READERS[record.file.rpartition("/")[0]](record)
    return record


def _examine_records(workspace: Workspace) -> Iterator[Diagnosis]:
    total = 0
    for folder in _READERS:
        listing = read_records(workspace, record_files(workspace, folder), _read_as_its_kind)
        total += len(listing.records)
        yield from (Diagnosis("error", problem) for problem in listing.warnings)
        for record in listing.records:
            if record.is_newer_format:
                words = "is in a newer format: it is read as far as it can be, and never rewritten"
                yield Diagnosis("warning", f"{record.file} {words}.")
    yield Diagnosis("ok", f"{counted(total, 'record')} can be read.")


def _examine_hooks(workspace: Workspace) -> Iterator[Diagnosis]:
    return (Diagnosis("warning", message) for message in recent_errors(workspace))


def _examine_memory(workspace: Workspace) -> Iterator[Diagnosis]:
    return (Diagnosis("warning", warning) for warning in memory_warnings(workspace))


def _examine_stores(workspace: Workspace) -> Iterator[Diagnosis]:
    stores = open_stores(workspace)
    for report in stores.reports() if stores else ():
        agent = f"{VENDORS[report.agent].title} {report.version or '(its version is not stated)'}"
        yield from (Diagnosis("warning", problem) for problem in report.problems)
        if report.silent:
            part = (
                f"{report.silent} of {counted(report.transcripts, 'transcript')} in {report.path}"
            )
            cause = "That version may write another format."
            yield Diagnosis("warning", f"Nothing could be read from {part}, by {agent}. {cause}")
        if report.conversations:
            content = counted(report.conversations, "conversation")
            yield Diagnosis("ok", f"The store of {agent} is read: {content}.")


_EXAMINATIONS = (
    _examine_git,
    _examine_status,
    _examine_records,
    _examine_hooks,
    _examine_stores,
    _examine_instructions,
    _examine_memory,
)


def examine(workspace: Workspace) -> list[Diagnosis]:
    """Examine everything. One part that cannot be examined does not hide the rest."""
    diagnoses: list[Diagnosis] = []
    for examination in _EXAMINATIONS:
        try:
            diagnoses.extend(examination(workspace))
        except JournalError as error:
            diagnoses.append(Diagnosis("error", str(error)))
    return list(dict.fromkeys(diagnoses))
