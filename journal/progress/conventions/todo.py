"""A TODO file, in which any bullet is a step, `[-]` is dropped, and what is started leads."""

from journal.progress.model import Files, Progress
from journal.progress.read.digest import read_progress
from journal.text.lines import split_lines


def read(files: Files) -> Progress:
    progress = read_progress(
        files.text, headings=files.headings, next_list=files.next_list, kind="todo"
    )
    lines = split_lines(files.text)
    started = tuple(item for item in progress.doing if "[-]" not in lines[item.line - 1][:12])
    return progress._replace(doing=started, started_first=True)
