"""A handoff file at the top of the repository, until it says that it is resolved."""

from journal.progress.conventions.checklists import progress_of
from journal.progress.model import Files, Progress
from journal.progress.read.digest import read_progress
from journal.text.stated_status import says_it_is_over


def read(files: Files) -> Progress:
    progress = read_progress(
        files.text, headings=files.headings, kind="handoff", next_list=files.next_list
    )
    if not says_it_is_over(files.text):
        return progress
    # Steps that were given to the journal outlive the handoff around them.
    given = [item for item in (*progress.open_items(), *progress.done) if item.zone == "section"]
    return progress_of(given, "sections", answers=progress.answers)
