"""Tells the journal's sources from code and data that only have a source's name.

A change to a source leaves a check's result verified, so a file in doubt counts as code.
"""

import re

from journal.errors import JournalError
from journal.repo.conventions import (
    DECISION_LOG,
    DECISION_NAMES,
    HANDOFF_NAMES,
    PROGRESS_NAMES,
    convention_of,
    fits,
    has_manifest,
)
from journal.repo.places import Place, find_places
from journal.repo.workspace import Workspace
from journal.text.marked_block import MARKDOWN

_JOURNALS = f"{PROGRESS_NAMES}|{DECISION_NAMES}|{HANDOFF_NAMES}|activecontext.md"
_WRITTEN_IN_PROSE = ("progress", "handoff", "memory-bank")
_PROGRAM_FOLDERS = (
    "src|lib|app|pkg|internal|data|assets|static|public|resources|res|content|locales|config|www"
)
# A list item, a box, a table's row or a status sign; in JSON, a step's mark.
_STEP = r"(?m)^[ \t>]*(?:(?:[-*+•]|\d+[.)])[ \t]+\S|\[.\] |\||(?:#+ .*)?[✅⬜☐☑🚧⏳])"
_STEP_IN_JSON = r'"(?:passes|status|state)"\s*:'
_ENTRY = r"(?m)^#{1,4} \S"


def _is_inside_the_program(workspace: Workspace, package: str) -> bool:
    """As `src/data` is. A package that lies there says so with its manifest."""
    if not any(fits(part, _PROGRAM_FOLDERS) for part in package.split("/")):
        return False
    names = workspace.names(package)
    return not (has_manifest(names) or any(fits(name, "agents.md|claude.md") for name in names))


def _is_true_source(workspace: Workspace, place: Place) -> bool:
    found, name = convention_of(place.file), place.file.rpartition("/")[2]
    holds_decisions = place.convention is DECISION_LOG or place.convention.name == "adr"
    if not found or not (holds_decisions or place.convention.kind in ("plan", "notes")):
        return False
    # The marks are ASCII or UTF-8, and without its zero bytes UTF-16 shows them too.
    data = (workspace.read_bytes(place.file) or b"").replace(b"\0", b"")
    text = data.decode("utf-8-sig", errors="ignore").replace("\r", "\n")
    if MARKDOWN.start in text:  # The journal has written its section there.
        return True
    is_markdown = name.lower().endswith(".md")
    if not (is_markdown and fits(name, _JOURNALS)) and _is_inside_the_program(workspace, found[1]):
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
