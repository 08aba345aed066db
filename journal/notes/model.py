"""A note: one fact, and the files that it rests on."""

from typing import NamedTuple

from journal.evidence import Evidence


class Note(NamedTuple):
    id: str
    description: str  # one line
    file: str  # relative to the repository, or absolute in an agent's memory folder
    text: str = ""
    files: tuple[str, ...] = ()
    confirmed: str = ""
    evidence: Evidence = Evidence.CLAIMED  # or stale, retracted
    contents: tuple[tuple[str, str], ...] = ()  # each file's hash when it was last confirmed
    changed: tuple[str, ...] = ()  # the files that make it stale
    where: str = ""  # if its file is not in this working tree: such as "on branch hotfix"
