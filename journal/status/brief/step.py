"""What follows the next step's line: the rivals of a guess, or an outline where there is none."""

from collections.abc import Iterator

from journal.progress.model import HOW_TO_SETTLE, Part
from journal.status.brief.facts import Group, item_words, stepped, thought
from journal.status.model import Status
from journal.status.steps import first_step, is_unreadable, why_no_step

_MOST_PARTS = 8


def _outline(parts: tuple[Part, ...]) -> list[Part]:
    """Pick the outermost headings below the file's title. Of a log, the newest entry is enough."""
    if parts and all(part.end_line <= parts[0].end_line for part in parts):
        parts = parts[1:] or parts
    outer: list[Part] = []
    for part in parts:
        if not outer or part.line > outer[-1].end_line:
            outer.append(part)
    outer = [part for part in outer if part.reading != "older entry"]
    # What is current stands at the top of a file, or at its end.
    half = _MOST_PARTS // 2
    return outer if len(outer) <= _MOST_PARTS else outer[:half] + outer[-half:]


def around_the_step(status: Status) -> Iterator[Group]:
    step, lead = first_step(status), status.lead
    if step is None:
        if why_no_step(status) != "finished" and not is_unreadable(status):
            parts = _outline(lead.progress.parts)
            rows = [f"- {thought(part.title, 70)} (line {part.line})" for part in parts]
            yield Group("It has:", stepped(rows, 2, 1), most=_MOST_PARTS)
        return
    rivals = [
        (0, f"- {item_words(item)} ({item.file}:{item.line})") for item in step.candidates[1:]
    ]
    yield Group("Or:", rivals, "candidate", "journal next")
    if step.doubt:
        yield Group("", [(1, HOW_TO_SETTLE)])
