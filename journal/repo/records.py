"""Reads and edits the Markdown records under `.journal`."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from journal.errors import FormatError, JournalError, MergeMarkersError, problem_with
from journal.repo.model import Listing
from journal.repo.workspace import Workspace
from journal.text.encoding import decode
from journal.text.fences import conflict_line
from journal.text.front_matter import split
from journal.text.record import Fields, Record

T = TypeVar("T")


def parse_record(file: str, text: str) -> Record:
    from journal.text.yaml_header import read_front_matter  # only where the cache has no answer

    parts = split(text)
    if line := conflict_line(parts.header):
        raise MergeMarkersError(parts.header_line + line - 1)
    values = read_front_matter(text) if parts.header else {}
    return Record(file, Fields(values), parts.body, parts.body_line)


def is_record_name(name: str) -> bool:
    return name[-3:] == ".md" and name[0] != "." and name.lower() != "readme.md"


def record_files(workspace: Workspace, folder: str) -> list[str]:
    """List a folder's records, in the order of their names."""
    return [f"{folder}/{name}" for name in sorted(filter(is_record_name, workspace.names(folder)))]


def read_records(
    workspace: Workspace,
    files: Iterable[str],
    read: Callable[[Record], T],
    *,
    together: bool = True,
    skip_empty: bool = False,
) -> Listing[T]:
    """Read records. A file that cannot be read is named, and never hides the others.

    Records that are usually read `together` are stored in one file.
    """

    def parse(file: str, data: bytes) -> T | None:
        workspace.refuse_oversized(file, data)
        try:
            text = decode(data, workspace.config.encoding).text
        except FormatError as error:
            raise error.located(file) from None
        record = parse_record(file, text)._replace(where=workspace.where(file))
        return None if skip_empty and record.is_empty() else read(record)

    records, problems = [], []
    for file in files:
        try:
            if (data := workspace.read_bytes(file)) is None:
                continue
            about = (data, workspace.where(file), workspace.config.encoding)
            shelf = read.__name__ if together else f"{read.__name__} {file}"
            if record := workspace.cache.recall(file, about, partial(parse, file, data), shelf):
                records.append(record)
        except JournalError as error:
            problems.append(problem_with(file, error))
    return Listing(tuple(records), tuple(problems))
