"""Searching every kind of record."""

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
from journal.history.session_documents import (
    inferred_document,
    session_documents,
    text_to_search,
    told_documents,
)
from journal.history.timeline import Timeline
from journal.notes.store import note_files
from journal.progress.model import ARCHIVE, ROLES
from journal.progress.sources import read_sources
from journal.repo.records import record_files
from journal.repo.sharing import unshared_twin
from journal.repo.workspace import WithAbsent, Workspace
from journal.text.lines import split_lines
from journal.work.store import work_files


def _records(workspace: Workspace) -> Iterator[Document]:
    reader = WithMemory(workspace)
    for file in handoff_files(workspace):
        yield document("handoff", topic_of(file), file, text_to_search(reader, file))
    for file in note_files(workspace):
        yield document("note", "", file, text_to_search(reader, file))
    for folder in (REVISIONS, LOCAL_REVISIONS):
        for file in reversed(record_files(workspace, folder)):
            topic = file.rpartition("/")[2].rsplit("-", 2)[0]
            yield document("revision", topic, file, text_to_search(workspace, file))
    for file in work_files(workspace):
        yield document("task", "", file, text_to_search(workspace, file))


def _failures(workspace: Workspace) -> Iterator[Document]:
    """This clone's own account of a failure says more than the record that was made of it."""
    own = read_local_failures(workspace).records
    records = {local.failure.record for local in own}
    for file in record_files(workspace, FAILURES):
        if file not in records:
            yield document("failure", "", file, text_to_search(workspace, file))
    for local in own:
        failure = local.failure
        yield document("failure", failure.id, failure.record, write_failure(failure))


def _lines(kind: str, file: str, text: str, taken: Iterable[int] = ()) -> Iterator[Document]:
    skipped = set(taken)
    for number, line in enumerate(split_lines(text), 1):
        if number not in skipped and (words := line.strip(" \t#*-|>")):
            yield document(kind, "", file, line, words, number)


def _user_files(workspace: Workspace) -> Iterator[Document]:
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
    timeline = Timeline(workspace)
    yield from told_documents(workspace, timeline.told.values())
    yield from session_documents(workspace, timeline.in_order(timeline.recorded, ()))
    # An entry of the progress file is found there, with its line.
    yield from (inferred_document(each) for each in timeline.inferred.values() if each.commits)


def documents(workspace: Workspace) -> Iterator[Document]:
    """Within each kind, the newest first."""
    workspace = WithAbsent(workspace)
    for source in (_records, _failures, _user_files, _sessions):
        with suppress(JournalError):
            yield from source(workspace)


def search(workspace: Workspace, words: str, *, limit: int = 50) -> list[Hit]:
    """The best first. Letter case and accents do not count, and every word must be found."""
    return placed(workspace, find(documents(workspace), words, limit))


def placed(workspace: Workspace, hits: Iterable[Hit]) -> list[Hit]:
    """Each with where its record lives, if that is not here."""
    return [hit._replace(where=WithAbsent(workspace).where(hit.file)) for hit in hits]


def read_corpus(workspace: Workspace, on_read: Callable[[int], None]) -> list[Document]:
    """Everything, to search many times over. `on_read` is told how many have been read."""
    corpus = []
    for count, each in enumerate(documents(workspace), 1):
        corpus.append(each)
        if count % 500 == 0:
            on_read(count)
    return corpus
