"""What the readers of all tools share: places in output, their findings, and the report of them."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from journal.checks.model import Report
from journal.text.plain import clip, neutralise, one_line, strip_ansi
from journal.text.redaction import redact, relative_to

# A space would make the words before a path part of it, so only quoted paths may have one.
_FILE = r"(?:[A-Za-z]:)?[^\s:\"'`()<>=,|]*\.[A-Za-z]\w{0,9}"
_FILE_AND_LINE = (
    rf"(?<![^\s(\"'`\[])(?:file://)?({_FILE})(?::(?: line )?(\d{{1,7}})\b|\((\d{{1,7}}),\d+\))"
)
_PYTHON_FRAME = r'File "([^"<\n]+)", line (\d{1,7})'
_PYTEST_FRAME = r"(?m)^((?:[A-Za-z]:)?[^\s:<>][^:\n]*\.py):(\d{1,7}):"
_HOST = r"[\w.-]+\.(?:com|org|net|io|dev|app|local|localhost|internal|invalid|test|example)"
_FOREIGN = (
    r"(?:^|/)(?:site-packages|dist-packages|node_modules|\.venv|\.tox|\.cargo|rustc|pkg/mod"
    r"|lib/python[\d.]+|usr/(?:lib|include)|go/src/(?:runtime|testing))/"
)
_ERROR_LINES = 6
_ERROR_CHARACTERS = 500
_FAILING_NAMES = 500
_LONGEST_LINE = 1000


class Place(NamedTuple):
    file: str
    line: int


def places_in(text: str) -> list[Place]:
    """Find every `file:line`, in order. Most stack traces put the innermost frame first."""
    return [
        Place(file, int(line or bracketed_line))
        for file, line, bracketed_line in re.findall(_FILE_AND_LINE, text)
        if not re.fullmatch(_HOST, file)
    ]


def python_frames(text: str) -> list[Place]:
    """Find the frames of a traceback, Python's own or pytest's, innermost first."""
    frames = re.findall(_PYTEST_FRAME, text) + re.findall(_PYTHON_FRAME, text)
    return [Place(file, int(line)) for file, line in reversed(frames)]


def _own_place(places: Iterable[Place], root: str) -> Place | None:
    """Pick the first place in the project's own code. Paths under `root` are relative already."""
    for place in places:
        file = posixpath.normpath(place.file.replace("\\", "/"))
        is_outside = root and re.match(r"/|\.\./|[A-Za-z]:", file)
        if not is_outside and not re.search(_FOREIGN, file):
            return place._replace(file=file)
    return None


class Diagnostic(NamedTuple):
    """One failed test or one diagnostic. Lines and places come most telling first."""

    lines: Sequence[str]
    places: Sequence[Place] = ()
    test: str = ""


class ToolResult(NamedTuple):
    tool: str
    problems: Sequence[Diagnostic] = ()
    passed: int = 0  # both are 0 where the tool stated no count
    failed: int = 0


def clean_text(text: str, root: str) -> str:
    """Give the text as a terminal would leave it, redacted and with paths relative to `root`."""
    text = relative_to(redact(strip_ansi(text)), root)
    # A carriage return lets a progress bar overwrite its line. Short lines keep patterns quick.
    lines = (line.rstrip().rpartition("\r")[2][:_LONGEST_LINE] for line in text.split("\n"))
    return neutralise("\n".join(lines))


def sections(heading: str, text: str, end: str = r"\Z") -> list[tuple[re.Match[str], str]]:
    """Find each line that matches `heading`, with the text up to the next one or to `end`."""
    headings = list(re.finditer(heading, text, re.MULTILINE))
    stops = [match.start() for match in headings[1:]] + [len(text)]
    return [
        (match, re.split(end, text[match.end() : stop], maxsplit=1, flags=re.MULTILINE)[0])
        for match, stop in zip(headings, stops, strict=False)
    ]


def count_of(outcome: str, summaries: Iterable[str]) -> int:
    """Add up every `3 passed`, or whatever the outcome is, in the summaries."""
    return sum(map(int, re.findall(rf"\b(\d{{1,9}}) (?:{outcome})\b", "\n".join(summaries))))


def filled_lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def to_report(results: Sequence[ToolResult], root: str) -> Report:
    """Make one report of all the tools that a command ran. The first failure gives the error."""
    telling = next((result for result in results if result.problems), results[0])
    passed = sum(result.passed for result in results)
    total = passed + sum(result.failed for result in results)
    failed = (problem for result in results for problem in result.problems if problem.test)
    tests: dict[str, Place | None] = {}
    for problem in islice(failed, _FAILING_NAMES):
        name = clip(problem.test, 200)
        tests[name] = tests.get(name) or _own_place(problem.places, root)
    place = _own_place((place for each in telling.problems for place in each.places), root)
    return Report(
        tool=telling.tool,
        passed=passed if total else None,
        total=total or None,
        failing=tuple(tests),
        places=tuple(f"{each.file}:{each.line}" if each else "" for each in tests.values()),
        error=_error_text(telling.problems),
        file=place.file if place else None,
        line=place.line if place else None,
    )


def _error_text(problems: Sequence[Diagnostic]) -> str:
    """Give all that one problem says, or the first line of each of several."""
    lines = [line for each in problems for line in each.lines[: 1 if problems[1:] else None]]
    distinct = [line for line in dict.fromkeys(map(one_line, lines)) if line][:_ERROR_LINES]
    kept: list[str] = []
    for line in distinct:
        line = clip(line, 160 if problems[1:] else 300)
        if len("\n".join([*kept, line])) > _ERROR_CHARACTERS:
            break
        kept.append(line)
    return "\n".join(kept)
