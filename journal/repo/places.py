"""Finds the files that hold steps or decisions, and tells them from code that has such a name.

A change to a source leaves a check's result verified, so a file in doubt counts as code.
"""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import accumulate
from typing import NamedTuple

from journal.errors import JournalError, Problem
from journal.machine.disk import kind_of, variable
from journal.repo.conventions import (
    CONVENTIONS,
    DECISION_LOG,
    DECISION_NAMES,
    HANDOFF_NAMES,
    OWNERS_FILES,
    PROGRESS_FILE,
    PROGRESS_NAMES,
    Convention,
    Pointer,
    convention_of,
    fits,
    has_manifest,
    is_template,
)
from journal.repo.git.files import listed_files
from journal.repo.model import Config, Listing
from journal.repo.workspace import Workspace
from journal.text.marked_block import MARKDOWN

_MOST_PACKAGES = 40
_JOURNALS = f"{PROGRESS_NAMES}|{DECISION_NAMES}|{HANDOFF_NAMES}|activecontext.md"
_WRITTEN_IN_PROSE = ("progress", "handoff", "memory-bank")
_PROGRAM_FOLDERS = (
    "src|lib|app|pkg|internal|data|assets|static|public|resources|res|content|locales|config|www"
)
# A list item, a box, a table's row or a status sign; in JSON, a step's mark.
_STEP = r"(?m)^[ \t>]*(?:(?:[-*+•]|\d+[.)])[ \t]+\S|\[.\] |\||(?:#+ .*)?[✅⬜☐☑🚧⏳])"
_STEP_IN_JSON = r'"(?:passes|status|state)"\s*:'
_ENTRY = r"(?m)^#{1,4} \S"


class Place(NamedTuple):
    file: str
    convention: Convention
    distance: int = 0  # 0 in the nearest package; the root and then other packages are further
    beside: tuple[str, ...] = ()
    is_pointed_at: bool = False  # its tool names it as the plan in use
    package: str = ""  # the folder that it belongs to
    is_around: bool = True  # whether the user is in that folder
    is_passed_over: bool = False  # its tool names another plan, which may have no steps yet

    @property
    def is_owners(self) -> bool:
        """Tell the owner's free text from a part of a larger plan."""
        is_one_of_many = ".planning" in self.package.split("/") or "/roadmap/" in self.file.lower()
        return self.convention.name in OWNERS_FILES and not is_one_of_many

    @property
    def files(self) -> tuple[str, ...]:
        return self.file, *self.beside


class _Finder:
    """Lists only folders that a pattern names, so it walks no ignored tree."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.problems: dict[str, Problem] = {}
        self._listed: dict[str, list[str]] = {}

    def _names(self, folder: str) -> list[str]:
        if folder not in self._listed:
            try:
                self._listed[folder] = sorted(self.workspace.names(folder))
            except JournalError as error:
                self._listed[folder] = []
                if not fits(folder.rpartition("/")[2], "docs|doc|notes|context"):
                    self.problems[folder] = Problem(str(error), folder, "warning")
        return self._listed[folder]

    def matching(self, folder: str, pattern: str) -> list[str]:
        paths = [folder]
        for part in pattern.split("/"):
            if part == "..":
                paths = [each.rpartition("/")[0] for each in paths if each]
            else:
                inside = ((f, name) for f in paths for name in self._names(f) if fits(name, part))
                paths = [posixpath.join(*pair) for pair in inside]
        return paths

    def _pointed_at(self, package: str, pointer: Pointer) -> list[str] | None:
        """List the files of the plan that a tool names. None if it names none that is there."""
        name = variable(pointer.variable)
        for file in () if name else self.matching(package, pointer.file):
            try:
                match = re.search(pointer.pattern, self.workspace.read_text(file) or "")
                name = match[1] if match else ""
                if not match and file.endswith(".json"):
                    raise JournalError(f"{file}:1 names no plan that can be read.")
            except JournalError as error:
                self.problems[file] = Problem(str(error), file, "warning")
        if not name:
            return None
        path = posixpath.normpath(posixpath.join(package, pointer.leads_to.format(name.strip())))
        folder, _, last = path.removeprefix(f"{self.workspace.root}/").rpartition("/")
        # A tool may store the whole path as it was on its owner's machine.
        is_there = not os.path.isabs(folder) or kind_of(folder) == "folder"
        return self.matching(folder, last) if is_there and self._names(folder) else None

    def _beside(self, package: str, file: str, patterns: Iterable[str]) -> Iterator[str]:
        folder, _, name = file.rpartition("/")
        for pattern in (each.format(stem=name.lower()[:-3]) for each in patterns):
            yield from self.matching(package if pattern[0] == "/" else folder, pattern.lstrip("/"))

    def in_package(self, package: str, distance: int) -> Iterator[Place]:
        for convention in CONVENTIONS:
            pointed = self._pointed_at(package, convention.pointer) if convention.pointer else None
            files = [f for pattern in convention.patterns for f in self.matching(package, pattern)]
            for file in (*(pointed or ()), *(files[:1] if convention.is_single else files)):
                if is_template(posixpath.basename(file)):
                    continue
                yield Place(
                    file,
                    convention,
                    distance,
                    tuple(self._beside(package, file, convention.beside)),
                    is_pointed_at=file in (pointed or ()),
                    package=package,
                    is_around=not package or f"{self.workspace.folder}/".startswith(f"{package}/"),
                    is_passed_over=pointed is not None and file not in pointed,
                )


def _in_other_packages(workspace: Workspace) -> dict[str, str]:
    """Map each file below the root that git lists and a convention fits to its package."""
    git = workspace.git

    def fitting(paths: Iterable[str]) -> dict[str, str]:
        return {path: found[1] for path in paths if (found := convention_of(path)) and found[1]}

    def tracked() -> dict[str, str]:
        return fitting(listed_files(git, ":(icase)*/*.md", "*/*.txt", "*/*.json", "*/*.jsonl"))

    if git.tree is None:
        return {}
    committed = workspace.cache.recall("packages", (git.head,), tracked)
    return committed | fitting(change.path for change in git.tree.changes)


def _named_in_config(workspace: Workspace, by_file: dict[str, Place]) -> Iterator[Place]:
    config = workspace.config
    named = (
        *((file, PROGRESS_FILE) for file in config.named_sources),
        (config.decisions_file, DECISION_LOG),
    )
    for file, usual in named:
        known = by_file.get(file)
        is_alike = known and (known.convention.kind == "decisions") == (usual is DECISION_LOG)
        if file and not is_alike and workspace.exists(file):
            yield Place(file, usual)


def _find(workspace: Workspace) -> Listing[Place]:
    finder = _Finder(workspace)
    around = [*accumulate(filter(None, workspace.folder.split("/")), posixpath.join)][::-1]
    # In docs/, say, one is in no package of its own.
    near = [f for f in around if (convention_of(f"{f}/todo.md") or (None, f))[1] == f]
    places = [p for distance, f in enumerate([*near, ""]) for p in finder.in_package(f, distance)]
    if workspace.asks_git:
        listed = _in_other_packages(workspace)
        others = sorted(set(listed.values()) - set(near), key=lambda f: (f.count("/"), f))
        is_inside = any(place.distance < len(near) for place in places)
        for package in others[:_MOST_PACKAGES]:
            if not is_inside or package.startswith(f"{workspace.folder}/"):
                places += (p for p in finder.in_package(package, len(near) + 1) if p.file in listed)
    by_file: dict[str, Place] = {}
    taken: set[str] = set()
    for place in places:
        if place.file not in taken:
            by_file[place.file] = place
            taken.update(place.files)
    by_file |= {place.file: place for place in _named_in_config(workspace, by_file)}
    kept = tuple(place for file, place in by_file.items() if not is_ignored(workspace.config, file))
    return Listing(kept, tuple(finder.problems.values()))


def is_ignored(config: Config, file: str) -> bool:
    patterns = (pattern.rstrip("/") for pattern in config.ignored_sources)
    return any(f"{file}/".startswith(f"{each}/") or fnmatchcase(file, each) for each in patterns)


def find_places(workspace: Workspace) -> Listing[Place]:
    """List the places, the nearest package's first. Without git, none below this one is seen."""
    return workspace.once(_find)


def _is_inside_the_program(workspace: Workspace, package: str) -> bool:
    """Tell a folder such as `src/data` from a package, which has a manifest."""
    if not any(fits(part, _PROGRAM_FOLDERS) for part in package.split("/")):
        return False
    names = workspace.names(package)
    return not (has_manifest(names) or any(fits(name, "agents.md|claude.md") for name in names))


def _is_true_source(workspace: Workspace, place: Place) -> bool:
    fitting, name = convention_of(place.file), place.file.rpartition("/")[2]
    holds_decisions = place.convention is DECISION_LOG or place.convention.name == "adr"
    if not fitting or not (holds_decisions or place.convention.kind in ("plan", "notes")):
        return False
    # The marks are ASCII or UTF-8, and without its zero bytes UTF-16 shows them too.
    data = (workspace.read_bytes(place.file) or b"").replace(b"\0", b"")
    text = data.decode("utf-8-sig", errors="ignore").replace("\r", "\n")
    if MARKDOWN.start in text:  # The journal has written its section there.
        return True
    is_markdown = name.lower().endswith(".md")
    if not (is_markdown and fits(name, _JOURNALS)) and _is_inside_the_program(
        workspace, fitting[1]
    ):
        return False
    if name.lower().endswith(".json"):
        return bool(re.search(_STEP_IN_JSON, text))
    if is_markdown and (holds_decisions or place.convention.name in _WRITTEN_IN_PROSE):
        return bool(re.search(_ENTRY, text) or re.search(_STEP, text))
    return bool(re.search(_STEP, text))


def true_sources(workspace: Workspace) -> set[str]:
    """Find the plans and decision logs that the journal reads, wherever the user stands."""
    workspace, files = workspace.at_the_root(), set()
    for place in find_places(workspace).records:
        try:
            if _is_true_source(workspace, place):
                files.add(place.file)
        except JournalError:
            continue  # What cannot be read is not shown to be a source.
    return files
