"""Files in their owner's own words: a journal, a to-do list, a handoff, a roadmap."""

from functools import partial

from journal.progress.conventions.checklists import Reader, progress_of
from journal.progress.model import OPEN_ROLES, FileKind, Files, Progress
from journal.progress.read.digest import read_progress
from journal.progress.read.document import read_document
from journal.text.stated_status import says_it_is_over


def _read(files: Files, kind: FileKind = "progress") -> Progress:
    return read_progress(files.text, headings=files.headings, kind=kind, next_list=files.next_list)


def _read_handoff(files: Files) -> Progress:
    """Read a handoff. Once it says that it is resolved, only the journal's section counts."""
    progress = _read(files, "handoff")
    if not says_it_is_over(files.text):
        return progress
    given = [item for item in (*progress.open_items(), *progress.done) if item.zone == "section"]
    return progress_of(given, "sections", answers=progress.answers)._replace(next_is_clear=True)


def _read_context(files: Files) -> Progress:
    """Read a CONTEXT.md if it has a box or a heading for open work. It is often a glossary."""
    document = read_document(files.text, files.headings, "progress", files.next_list)
    has_heading = any(each.block.level for role in OPEN_ROLES for each in document.role_lists[role])
    is_plan = has_heading or document.section.spans or any(block.box for block in document.blocks)
    return _read(files) if is_plan else Progress()


PROGRESS = Reader(_read)
TODO = Reader(partial(_read, kind="todo"))
HANDOFF = Reader(_read_handoff)
CONTEXT = Reader(_read_context)
