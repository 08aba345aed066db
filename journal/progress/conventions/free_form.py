"""A file in its owner's own words: PROGRESS.md, STATUS.md, a memory bank, a roadmap."""

from journal.progress.model import Files, Progress
from journal.progress.read.digest import read_progress


def read(files: Files) -> Progress:
    return read_progress(files.text, headings=files.headings, next_list=files.next_list)
