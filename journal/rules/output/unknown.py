"""The telling lines of output from a tool that we do not know."""

import re

from journal.rules.output.places import places_in, python_frames
from journal.rules.output.python import exception_lines
from journal.rules.output.reading import Problem, filled_lines

# From the surest sign of a cause to the weakest.
_SIGNS = (
    r"^(?:Uncaught )?[\w.]*(?:Error|Exception)(?: \[\w+\])?:|^panic: | panicked at "
    r"|(?i:(?<![\w-])(?:error|fatal)(?:\[\w+\]| [A-Z]+\d+)?:)"
    r"|^FAIL\b|^npm (?:error|ERR!) ",
    r"(?i)(?<![\w/.-])(?<!\b0 )(?<!\bno )(?:errors?|fatal|fail(?:ed|ures?|s)?|not found|denied"
    r"|refused|cannot|can't|could not|unable to|no such|no rule|timed out|segmentation fault"
    r"|killed|aborted|invalid|missing|would reformat)(?![\w/-]|\.\w|[:=] ?0\b)",
)
# What make and npm add when the real tool has failed.
_WRAPPER_NOISE = (
    r"g?make(?:\[\d+\])?: (?:\*\*\* \[|Entering|Leaving)|> \S+@\S+ |Node\.js v\d|info Visit "
    r"|npm (?:warn|notice|WARN)|error Command failed with exit code|ELIFECYCLE"
    r"|npm (?:error|ERR!)(?:$| +(?:A complete log|Lifecycle|To see a list|npm run$"
    r"|code |path |workspace |location |command ))"
)
_LINES_OF_THE_END = 3


def unknown_problem(text: str) -> Problem:
    """Lines that name an error or, failing that, the last words of the command."""
    if problem := _stated_problem(text):
        return problem
    lines = _own_lines(text)
    telling = [line for line in lines if re.search(_SIGNS[1], line)]
    chosen = (telling or lines or filled_lines(text))[-_LINES_OF_THE_END:][::-1]
    return Problem(chosen, places_in("\n".join(chosen)))


def _stated_problem(text: str) -> Problem | None:
    """A traceback, or lines that call themselves errors."""
    traceback = text.rpartition("Traceback (most recent call last):")[2]
    if '  File "' in traceback and (lines := exception_lines(traceback)):
        return Problem(lines[:1], python_frames(traceback))
    lines = _own_lines(text)
    errors = [at for at, line in enumerate(lines) if re.search(_SIGNS[0], line)]
    if not errors:
        return None
    telling = [lines[at] for at in errors]
    nearby = lines[errors[0] : errors[0] + 30]
    return Problem(telling, places_in("\n".join([*telling[:6], *nearby])))


def _own_lines(text: str) -> list[str]:
    return [line for line in filled_lines(text) if not re.match(_WRAPPER_NOISE, line)]
