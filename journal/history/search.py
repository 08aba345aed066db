"""Searching every kind of record."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache

from journal.checks.failures.store import FAILURES, read_local_failures, write_failure
from journal.decisions.store import read_decision_files
from journal.errors import JournalError
from journal.handoffs.memory_folder import WithMemory
from journal.handoffs.read import topic_of
from journal.handoffs.store import LOCAL_REVISIONS, REVISIONS, handoff_files
from journal.history.model import Hit
from journal.history.ranking import Document, document, find
from journal.history.timeline import Timeline, text_to_search
from journal.notes.store import note_files
from journal.progress.model import ARCHIVE, ROLES
from journal.progress.sources import read_sources
from journal.repo.records import read_records, record_files
from journal.repo.sharing import unshared_twin
from journal.repo.workspace import WithAbsent, Workspace
from journal.text.lines import split_lines
from journal.text.record import Record
from journal.work.store import work_files


def _id_and_title(record: Record) -> tuple[str, str]:
    return record.fields.text("id", record.stem), record.fields.text("description") or record.title


def _record(workspace: Workspace, kind: str, file: str, id: str = "") -> Document:
    """Read a record as raw text. It is found by that also if its front matter is broken."""
    parsed = read_records(workspace, [file], _id_and_title).records
    own_id, title = parsed[0] if parsed else (os.path.basename(file).removesuffix(".md"), "")
    id = id or own_id
    return document(kind, id, file, text_to_search(workspace, file), title or id)


def _records(workspace: Workspace) -> Iterator[Document]:
    reader = WithMemory(workspace)
    yield from (_record(reader, "handoff", f, topic_of(f)) for f in handoff_files(workspace))
    yield from (_record(reader, "note", file) for file in note_files(workspace))
    for folder in (REVISIONS, LOCAL_REVISIONS):
        for file in reversed(record_files(workspace, folder)):
            yield _record(workspace, "revision", file, os.path.basename(file).rsplit("-", 2)[0])
    yield from (_record(workspace, "task", file) for file in work_files(workspace))


def _failures(workspace: Workspace) -> Iterator[Document]:
    """Yield the failures. This clone's own account of one says more than its record does."""
    own = [local.failure for local in read_local_failures(workspace).records]
    for file in record_files(workspace, FAILURES):
        if all(failure.record != file for failure in own):
            yield _record(workspace, "failure", file)
    for failure in own:
        yield document("failure", failure.id, failure.record, write_failure(failure))


def _lines(kind: str, file: str, text: str, taken: Iterable[int] = ()) -> Iterator[Document]:
    """Yield each line of a file that has words, but for the line numbers in `taken`."""
    skipped = set(taken)
    for number, line in enumerate(split_lines(text), 1):
        if number not in skipped and (words := line.strip(" \t#*-|>")):
            yield document(kind, "", file, line, words, number)


def _user_files(workspace: Workspace) -> Iterator[Document]:
    """Yield each decision, and the other lines of the decision log, the plans and the archive."""
    source, log = read_decision_files(workspace)
    lines_of = cache(lambda file: split_lines(text_to_search(workspace, file)))
    taken: dict[str, list[int]] = defaultdict(list)
    for decision in log.decisions if log.newest_first else reversed(log.decisions):
        if decision.form != "record":
            taken[decision.file] += range(decision.line, decision.end_line + 1)
            own = lines_of(decision.file)[decision.line - 1 : decision.end_line]
            text, line = "\n".join(own), decision.line
        else:
            text, line = text_to_search(workspace, decision.file), 1
        yield document("decision", decision.id, decision.file, text, decision.title, line)
    yield from _lines("decision", source.file, source.text, taken[source.file])
    for plan in read_sources(workspace, every=True):
        if plan.convention.kind == "store" or plan.file.lower().endswith(".json"):
            items = (item for role in ROLES for item in plan.progress.items(role))
            yield from (
                document("progress", "", i.file, f"{i.title} {i.detail}", i.title, i.line)
                for i in items
            )
        elif plan.convention.name != "handoff":
            yield from _lines("progress", plan.file, plan.source.text, taken[plan.file])
    for folder in (ARCHIVE, unshared_twin(ARCHIVE)):
        for file in reversed(record_files(workspace, folder)):
            yield from _lines("archive", file, text_to_search(workspace, file))


def _sessions(workspace: Workspace) -> Iterator[Document]:
    return Timeline(workspace).documents()


def documents(workspace: Workspace) -> Iterator[Document]:
    """Yield all that can be searched. Within each kind, the newest comes first."""
    workspace = WithAbsent(workspace)
    for source in (_records, _failures, _user_files, _sessions):
        with suppress(JournalError):
            yield from source(workspace)


def search(workspace: Workspace, words: str, *, limit: int = 50) -> list[Hit]:
    """Find the records that hold every word, the best first. Case and accents do not count."""
    return placed(workspace, find(documents(workspace), words, limit))


def placed(workspace: Workspace, hits: Iterable[Hit]) -> list[Hit]:
    """Add to each hit where its record lives, if that is not this working tree."""
    everywhere = WithAbsent(workspace)
    return [hit._replace(where=everywhere.where(hit.file)) for hit in hits]


def read_corpus(workspace: Workspace, on_read: Callable[[int], None]) -> list[Document]:
    """Read all documents, to search many times. `on_read` is told how many have been read."""
    corpus = []
    for count, text in enumerate(documents(workspace), 1):
        corpus.append(text)
        if count % 500 == 0:
            on_read(count)
    return corpus
