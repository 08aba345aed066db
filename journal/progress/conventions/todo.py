"""A TODO file, in which any bullet is a step, `[-]` is dropped, and what is started leads."""

from journal.progress.model import Files, Progress
from journal.progress.read.digest import read_progress


def read(files: Files) -> Progress:
    progress = read_progress(
        files.text, headings=files.headings, next_list=files.next_list, kind="todo"
    )
    return progress._replace(started_first=True)
