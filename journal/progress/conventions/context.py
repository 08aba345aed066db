"""CONTEXT.md, which is as often a glossary as a plan."""

from journal.progress.conventions import free_form
from journal.progress.model import OPEN_ROLES, Files, Progress
from journal.progress.read.document import read_document


def read(files: Files) -> Progress:
    """A bold "Next step" may be a term, so it takes a heading or a box to make a plan."""
    document = read_document(files.text, files.headings, "progress", files.next_list)
    titles = (each.block for role in OPEN_ROLES for each in document.role_lists[role])
    has_boxes = any(block.box is not None for block in document.outline.root.walk())
    is_plan = (
        has_boxes or document.section.spans or any(title.kind == "section" for title in titles)
    )
    return free_form.read(files) if is_plan else Progress()
