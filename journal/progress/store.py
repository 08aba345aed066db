"""Reads one source of steps. Its reader loads here when first needed."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from journal.errors import FormatError
from journal.machine.disk import digest
from journal.machine.stamps import file_stamp
from journal.observing import cannot_repeat
from journal.progress.model import ROLES, Dialect, FileKind, Files, Progress
from journal.repo.conventions import Convention
from journal.repo.locations import read_source
from journal.repo.model import Source
from journal.repo.places import Place
from journal.repo.workspace import Workspace
from journal.text.moments import today

if TYPE_CHECKING:
    from journal.progress.conventions.checklists import Reader

_ITEM_LISTS = (*ROLES, "unlisted", "answered", "rivals")
_KINDS: dict[str, FileKind] = {"free_form.HANDOFF": "handoff", "free_form.TODO": "todo"}


def parse_progress(workspace: Workspace, text: str, kind: FileKind = "progress") -> Progress:
    """Read free-form text that is no file of the working tree."""
    headings = workspace.config.headings if kind == "progress" else {}

    def read() -> Progress:
        from journal.progress.read.digest import read_progress

        return read_progress(text, headings=headings, kind=kind)

    return workspace.cache.recall(f"{kind} {digest(text)}", (headings,), read)


def reader_of(convention: Convention) -> "Reader":
    module, _, name = convention.reader.partition(".")
    reader: Reader = vars(import_module(f"journal.progress.conventions.{module}"))[name or "READER"]
    return reader


def is_free_form(place: Place) -> bool:
    return place.convention.reader.startswith("free_form.")


def dialect_of(workspace: Workspace, place: Place) -> Dialect:
    config = workspace.config
    next_list = config.next_list if config.next_file == place.file else ""
    return Dialect(config.headings, _KINDS.get(place.convention.reader, "progress"), next_list)


def read_text_as(workspace: Workspace, place: Place, text: str) -> Progress:
    """Read a text as the file of this place, by its convention."""
    (headings, _, next_list), errors = dialect_of(workspace, place), list[str]()

    def text_of(file: str) -> str:
        source = read_source(workspace, file)
        if source.error:
            errors.append(source.error)
            cannot_repeat()  # Approving a link changes no stamp.
        return source.text

    def read() -> Progress:
        files = Files(place.file, text, place.beside, text_of, headings, next_list)
        progress = reader_of(place.convention).read(files)
        lists = {
            name: [item if item.file else item._replace(file=place.file) for item in items]
            for name in _ITEM_LISTS
            if (items := getattr(progress, name))
        }
        return progress.with_lists(lists)._replace(warnings=(*progress.warnings, *errors))

    # An issue may be deferred until a day.
    day = today() if place.convention.kind == "store" else None
    # The stamps tell whether files have changed, and spare reading hundreds.
    stamps = [(file, file_stamp(os.path.join(workspace.root, file))) for file in place.beside]
    about = (
        place.convention.reader,
        headings,
        next_list,
        day,
        stamps,
        text,
        workspace.config.encoding,
    )
    return workspace.cache.recall(f"steps of {place.file}", about, read)


def read_place(workspace: Workspace, place: Place) -> tuple[Source, Progress]:
    is_folder = place.beside and workspace.is_folder(place.file)
    source = Source(place.file, "", True) if is_folder else read_source(workspace, place.file)
    try:
        is_empty = source.error or not (source.text or place.convention.kind == "store")
        return source, Progress() if is_empty else read_text_as(workspace, place, source.text)
    except FormatError as error:
        return source._replace(error=str(error.located(source.file))), Progress()
