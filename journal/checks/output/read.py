"""Reading a command's output, whichever tools it ran, or the JUnit report that it wrote."""

import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from journal.checks.model import Report
from journal.checks.output.report import (
    Diagnostic,
    Place,
    ToolResult,
    clean_text,
    filled_lines,
    places_in,
    python_frames,
    sections,
    to_report,
)
from journal.checks.output.runners import (
    TEST_RUNNERS,
    exception_lines,
    stack_problem,
    without_captured_output,
)
from journal.errors import FormatError

_FILE = r"(?P<file>(?:[A-Za-z]:)?[^\s:][^:\n]*?"
_LINE = r"(?P<line>\d{1,7})"
_ARROW = rf"\n *--> {_FILE}):{_LINE}:\d+$"
_C_FILE = rf"{_FILE}\.(?:[chm]|cc|[ch]pp|cxx|hh))"
_RUFF_RULE = r"[A-Z]+\d+ |[a-z]+(?:-[a-z]+)+: "
# --pretty wraps a message onto lines of its own.
_MYPY_TEXT = r".*(?:\n(?!Found |\S+:\d|make)\S.*(?=(?:\n\S.*){0,3}\n    )){0,4}"
# Compilers, type checkers and linters count no tests. A row has the tool, a cue that saves
# running the pattern, and the pattern of one diagnostic.
_DIAGNOSTICS = (
    ("tsc", "error TS", rf"^{_FILE})[(:]{_LINE}[,:]\d+(?:\):| -) error (?P<text>TS\d+: .*)"),
    ("mypy", "error: ", rf"^{_FILE}\.pyi?):{_LINE}(?::\d+){{0,3}}: error: (?P<text>{_MYPY_TEXT})"),
    ("ruff", ".py", rf"^(?P<text>(?:{_RUFF_RULE}).*)(?=\n.*\.pyi?:){_ARROW}"),
    ("ruff", ".py", rf"^{_FILE}\.pyi?):{_LINE}:\d+: (?P<text>(?:{_RUFF_RULE}|SyntaxError: ).*)"),
    ("cargo", ".rs:", rf"^(?P<text>error(?:\[E\d+\])?: .*){_ARROW}"),
    ("go", ".go:", rf"^(?:vet: )?{_FILE}\.go):{_LINE}:\d+: (?P<text>.*)"),
    ("gcc", "error: ", rf"^{_C_FILE}:{_LINE}(?::\d+)?: (?P<text>(?:fatal )?error: .*)"),
    ("gcc", "error: ", rf"^(?:\S*ld: )?{_C_FILE}:{_LINE}:\S* (?P<text>undefined reference .*)"),
)
_ESLINT_MESSAGE = r"(?m)^ +(\d{1,7}):\d+ +(error|warning) +(.*)"
_ALL_CLEAR = {
    "mypy": r"(?m)^Success: no issues found in \d+ source files?$",
    "ruff": r"(?m)^All checks passed!$",
}

# For a tool that we do not know: from the surest sign of a cause to the weakest.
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
_OUTCOME = r"\d{1,9} (?:tests? )?(?:passed|failed|errors?|skipped)"
_TALLY = (
    rf"(?im)^[ =*-]*+(?:(?:tests?|results?|summary|total): *+)?"
    rf"(\d{{1,9}} ?/ ?\d{{1,9}} (?:tests )?passed|{_OUTCOME}(?:, {_OUTCOME})*)[ .!=*-]*+$"
)


def read_output(output: str, root: str = "") -> Report:
    """Read the counts, the failing tests, the telling lines and their place, all redacted.

    The exit code is not known here, so `error` means something only if the command failed.
    """
    text = without_captured_output(clean_text(output, root))
    results = [result for read in TEST_RUNNERS if (result := read(text))]
    results += _read_diagnostics(text)
    results = results or [ToolResult("")]
    is_counted = any(result.passed or result.failed for result in results)
    if not is_counted and (count := _stated_count(text)):
        results.append(ToolResult("", (), *count))
    if not any(problem.lines for result in results for problem in result.problems):
        # No tool said why, or something else went wrong, such as a coverage limit.
        first = results[0]
        results[0] = first._replace(problems=[*first.problems, _unknown_problem(text)])
    return to_report(results, root)


def _read_diagnostics(text: str) -> list[ToolResult]:
    """Give a result for each compiler, type checker or linter that the text shows."""
    problems: dict[str, list[Diagnostic]] = {}
    for tool, cue, pattern in _DIAGNOSTICS:
        for match in re.finditer(pattern, text, re.MULTILINE) if cue in text else ():
            message = match["text"].replace(" [*] ", " ", 1)
            problems.setdefault(tool, []).append(_diagnostic(match["file"], match["line"], message))
    problems["eslint"] = _eslint_problems(text)
    failed = [ToolResult(tool, listed) for tool, listed in problems.items() if listed]
    return failed + [ToolResult(tool) for tool, sign in _ALL_CLEAR.items() if re.search(sign, text)]


def _diagnostic(file: str, line: str, message: str) -> Diagnostic:
    return Diagnostic([f"{file}:{line}: {message}"], [Place(file, int(line))])


def _eslint_problems(text: str) -> list[Diagnostic]:
    if not re.search(r"(?m)^✖ \d+ problems? \(", text):
        return []
    messages = [
        (severity, _diagnostic(file[0], line, message))
        for file, body in sections(r"^\S.*(?=\n +\d+:\d+ )", text)
        for line, severity, message in re.findall(_ESLINT_MESSAGE, body)
    ]
    # Warnings fail a run only under --max-warnings.
    errors = [problem for severity, problem in messages if severity == "error"]
    return errors or [problem for _, problem in messages]


def _unknown_problem(text: str) -> Diagnostic:
    """Pick the lines that name an error or, failing that, the last words of the command."""
    if problem := _stated_problem(text):
        return problem
    lines = _own_lines(text)
    telling = [line for line in lines if re.search(_SIGNS[1], line)]
    chosen = (telling or lines or filled_lines(text))[-_LINES_OF_THE_END:][::-1]
    return Diagnostic(chosen, places_in("\n".join(chosen)))


def _stated_problem(text: str) -> Diagnostic | None:
    """Find a traceback, or lines that call themselves errors."""
    traceback = text.rpartition("Traceback (most recent call last):")[2]
    if '  File "' in traceback and (lines := exception_lines(traceback)):
        return Diagnostic(lines[:1], python_frames(traceback))
    lines = _own_lines(text)
    errors = [at for at, line in enumerate(lines) if re.search(_SIGNS[0], line)]
    if not errors:
        return None
    telling = [lines[at] for at in errors]
    nearby = lines[errors[0] : errors[0] + 30]
    return Diagnostic(telling, places_in("\n".join([*telling[:6], *nearby])))


def _own_lines(text: str) -> list[str]:
    return [line for line in filled_lines(text) if not re.match(_WRAPPER_NOISE, line)]


def _stated_count(text: str) -> tuple[int, int] | None:
    """Find how many passed and failed. Of several lines, the last must repeat or sum the others."""
    counts = [_count(tally.lower()) for tally in re.findall(_TALLY, text)]
    if not counts:
        return None
    *parts, (last, is_whole) = counts
    sums = tuple(sum(count[index] for count, _ in parts) for index in (0, 1))
    sums_up = sums == last or all(count == last for count, _ in parts)
    return last if is_whole and sums_up else None


def _count(tally: str) -> tuple[tuple[int, int], bool]:
    """Read a count, and whether it is a whole one: `3 failed` does not say how many ran."""
    if "/" in tally:
        passed, total = map(int, re.findall(r"\d+", tally))
        return (passed, total - passed), passed <= total
    stated = re.findall(r"(\d+) (?:tests? )?(pass|fail|error)", tally)
    passed = sum(int(number) for number, outcome in stated if outcome == "pass")
    failed = sum(int(number) for number, outcome in stated if outcome != "pass")
    return (passed, failed), "passed" in tally


def read_junit(data: bytes, root: str = "") -> Report:
    """Read a JUnit XML report by its test cases: writers disagree on what a suite's totals hold."""
    document = _parse_xml(data)
    if document.tag not in ("testsuites", "testsuite"):
        raise FormatError("is not a JUnit report: it has no <testsuite> at the top")
    passed = 0
    problems = []
    for case in document.iter("testcase"):
        outcomes = [child for child in case if child.tag in ("failure", "error")]
        if outcomes:
            problems.append(_junit_problem(case, outcomes[0], root))
        elif case.find("skipped") is None and case.get("status") not in ("notrun", "disabled"):
            passed += 1
    return to_report([ToolResult("junit", problems, passed, len(problems))], root)


def _parse_xml(data: bytes) -> Element:
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data

    def refuse_entity(*_declaration: object) -> None:
        # A few nested entities can expand to gigabytes.
        raise FormatError("declares an XML entity, which is refused", parser.CurrentLineNumber)

    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        cause = f"is not well-formed XML ({expat.ErrorString(error.code)})"
        raise FormatError(cause, error.lineno) from None
    except (LookupError, ValueError):
        raise FormatError("is in an encoding that cannot be read", 1) from None
    return builder.close()


def _junit_problem(case: Element, outcome: Element, root: str) -> Diagnostic:
    name = ".".join(filter(None, (case.get("classname"), case.get("name"))))
    test, message, trace, file = (
        clean_text(text or "", root)
        for text in (name, outcome.get("message"), outcome.text, case.get("file"))
    )
    lines = exception_lines(trace) or filled_lines(message) or stack_problem(trace, test).lines
    places = python_frames(trace) or places_in(trace)
    line = case.get("line", "")
    if file and line.isdecimal() and len(line) < 8:
        places.append(Place(file, int(line)))
    return Diagnostic(lines, places, test)
