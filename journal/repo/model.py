"""What is known of a repository: its settings, its files, its tree and who is using it."""

import re
from collections.abc import Mapping
from typing import Generic, NamedTuple, TypeVar

from journal.errors import Problem

T = TypeVar("T")


# The keys under [sources] that hold lists, with their names in `Config`.
LISTS_OF_SOURCES = {
    "ignore": "ignored_sources",
    "not_steps": "not_steps",
    "hide": "hidden_warnings",
}


class Check(NamedTuple):
    name: str
    command: str
    timeout: float = 600.0
    junit: str = ""  # a report that the command writes, relative to the repository
    on_save: bool = False  # the open app runs it again when the code has come to rest


class Config(NamedTuple):
    checks: tuple[Check, ...] = ()
    progress_file: str = ""
    decisions_file: str = ""
    encoding: str = ""
    headings: Mapping[str, tuple[str, ...]] = {}
    brief_budget: int = 2000
    context_mark: int = 20
    context_warn: int = 60
    keep_last_message: bool = True
    private: bool = False
    commit_subject: str = "Journal: {summary}"
    leading_source: str = ""
    ignored_sources: tuple[str, ...] = ()
    not_steps: tuple[str, ...] = ()
    hidden_warnings: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    next_list: str = ""  # the title of the list that takes new steps
    next_file: str = ""  # that holds it; empty for the journal's section
    read_stores: bool = True

    @property
    def named_sources(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.leading_source, self.progress_file, self.next_file)))


class Source(NamedTuple):
    """A file of the user's, or where it would be created."""

    file: str
    text: str = ""
    exists: bool = False
    error: str = ""  # why it could not be read


class Listing(NamedTuple, Generic[T]):
    records: tuple[T, ...] = ()
    problems: tuple[Problem, ...] = ()

    @property
    def warnings(self) -> list[str]:
        return [problem.message for problem in self.problems]


class TreeState(NamedTuple):
    head: str = ""
    uncommitted: tuple[tuple[str, str], ...] = ()  # path and content id
    fingerprint: str = ""  # empty without git


def warning_name(warning: str) -> str:
    """Reduce a warning to what stays when lines move: its first sentence, without numbers."""
    return re.sub(r"\d+(?:, \d+)*", "N", warning.partition(". ")[0].rstrip("."))


class User(NamedTuple):
    """On whose behalf a command acts: the person, unless it names an agent.

    A write belongs to them, and only they can undo it. What is not known is empty.
    """

    agent: str = ""  # such as "claude"
    conversation: str = ""
    session: str = ""  # the id that was given, as by --session
    person: str = ""  # as git names them

    def is_same_as(self, other: "User") -> bool:
        def agree(one: str, another: str) -> bool:
            return one == another or "" in (one, another)

        if self.session and self.session == other.session:
            return True
        if self.agent != other.agent:
            return False
        if self.agent:
            return agree(self.conversation, other.conversation)
        return agree(self.person, other.person)
