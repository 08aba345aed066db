"""planning-with-files: phases with boxes, and a `Next Step` that may repeat one of them."""

from journal.progress.model import Files, Progress
from journal.progress.read.digest import read_progress
from journal.text.lines import split_lines
from journal.text.matching import comparable
from journal.text.outline.syntax import split_item


def read(files: Files) -> Progress:
    progress = read_progress(files.text, headings=files.headings)
    lines = split_lines(files.text)
    listed = (*progress.done, *progress.steps())
    boxed = {
        comparable(item.text): item
        for item in listed
        if split_item(lines[item.line - 1].lstrip())[1] is not None
    }
    steps = dict.fromkeys(boxed.get(comparable(item.text), item) for item in progress.next)
    sealed = "is sealed by an attestation, which any edit would break." * bool(files.beside)
    left = tuple(item for item in steps if item.role == "next")
    return progress._replace(next=left, refusal=sealed)
