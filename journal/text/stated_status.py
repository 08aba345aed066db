"""The status that a document gives itself, such as `Status: resolved` below its title."""

import re
from typing import NamedTuple

from journal.text.fences import prose_lines
from journal.text.outline.syntax import split_marker

PLANNED = "PLANNED"
IN_PROGRESS = "IN PROGRESS"
RESOLVED = "RESOLVED"
STALE = "STALE"
_STATUS_WORDS = {
    RESOLVED: "resolved|done|completed?|closed|fixed|finished|해결됨?|완료|已解决|完了|resolvido|"
    "resuelto|résolu|erledigt",
    IN_PROGRESS: "in[ _-]progress|wip|active|started|진행 ?중|进行中|進行中|em andamento|en curso",
    PLANNED: "planned|open|todo|not started|계획됨?|计划中|planejado|planificado",
    STALE: "stale|obsolete|outdated|superseded|abandoned|폐기됨?",
}
LABELLED = r"[*_]*(?:{})[*_]* ?[:：][*_]*[ \t]*"
_STATUS_LABEL = "status|상태|状态|状態|estado|statut"
HEAD_LINES = 30  # a status further down is that of a step


class StatusLine(NamedTuple):
    row: int  # in the body, from 0
    status: str
    start: int  # of the word in its line
    end: int
    commit: str | None


def stated_status(value: str) -> tuple[str, int, int] | None:
    """Read a status with its span. "Done (4f2a91c)" is one, and "Done with the parser" is not."""
    if value in (PLANNED, IN_PROGRESS, RESOLVED):
        return value, 0, len(value)
    alone = r"(?=[*_`]*\s*(?:$|[(\[,.;:—–-]|(?:in|at|by|on|commit)\b|`?[0-9a-f]{7}))"
    for status, words in _STATUS_WORDS.items():
        if match := re.match(rf"\W*?({words}){alone}", value, re.IGNORECASE):
            return status, *match.span(1)
    return None


def commit_in(text: str) -> str | None:
    match = re.search(r"(?<![\w-])[0-9a-f]{7,64}(?![\w-])", text)
    return match[0] if match else None


def status_line(body: str) -> StatusLine | None:
    """Find the line near the top of a document that gives its status."""
    labelled = re.compile(LABELLED.format(_STATUS_LABEL), re.IGNORECASE)
    under_heading = False
    for index, line in prose_lines(body):
        if index >= HEAD_LINES:
            break
        marker, text_start = split_marker(line)
        is_step = marker[:1].isdigit()
        label = None if is_step else labelled.match(line, text_start)
        at = label.end() if label else 0
        if (label or under_heading) and (stated := stated_status(line[at:])):
            status, start, end = stated
            return StatusLine(index, status, at + start, at + end, commit_in(line[at + end :]))
        if line.strip():
            under_heading = line.strip("#*: ").lower() in _STATUS_LABEL.split("|")
    return None


def says_it_is_over(text: str) -> bool:
    """Tell whether a plan or a handoff calls itself finished or obsolete."""
    line = status_line(text)
    return line is not None and line.status in (RESOLVED, STALE)
