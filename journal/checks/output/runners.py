"""The output of test runners: pytest, unittest, Jest, Vitest, node --test, cargo test and go test.

Each reader gives None unless the text shows that its tool ran.
"""

import posixpath
import re
import textwrap

from journal.checks.output.report import (
    Diagnostic,
    Place,
    ToolResult,
    count_of,
    filled_lines,
    places_in,
    python_frames,
    sections,
)

_OUTCOME = r"\d+ (?:subtests? )?[a-z]+|no tests ran"
_SUMMARY = (
    rf"(?:=+ )?(?:{_OUTCOME})(?:, (?:{_OUTCOME}))* in [\d.]+(?:s| seconds)(?: \(.*\))?(?: =+)?"
)
_SUMMARY_WORD = r"passed|failed|error|skipped|deselected|warning|no tests ran"
_SESSION_START = r"=+ test session starts =+"
_PROGRESS = r"\[ *\d+%\]$"
_TEST_HEADING = r"^_+ (?!_ )(.+?) _+$"
_SECTION_HEADING = r"^=+ .+ =+$"
_SHORT_SUMMARY_HEADING = r"^=+ short test summary info =+$"
_SHORT_SUMMARY = r"(?m)^(?:FAILED|ERROR) ([^\[\n]+?(?:\[.*?\])?)(?: - (.*))?$"
# Without the heading above them, only a test's id tells these lines from those of a logger.
_BARE_SUMMARY = r"(?m)^(?:FAILED|ERROR) (\S+?\.py(?:::[^\s\[]+(?:\[.*?\])?)?)(?: - (.*))?$"
_VERBOSE_FAILURE = r"(?m)^(\S+::.+?) (?:FAILED|ERROR)\b"
_EXCEPTION = r"[A-Za-z_][\w.]*(?:Error|Exception)\b"
_END_OF_MESSAGE = r"(?m)^ *(?:at \S|❯ |>? *\d+ ?\||⎯)"
_STACK_FRAME = r"(?m)^ *(?:at|❯) .*"
_END_OF_CARGO_OUTPUT = r"^(?:failures|successes):$"
_END_OF_PANIC = r"^(?:stack backtrace:|note: |$)"
_GO_PACKAGE_RESULT = r"(?m)^(?:ok  |FAIL)\t(\S+)(?:\t| \[).*"
_GO_TEST_EVENT = r"^ *(?:=== (?:RUN|CONT|NAME|PAUSE)|--- (PASS|FAIL|SKIP):) +(\S+).*"


def without_captured_output(text: str) -> str:
    """Drop what failing tests printed: it may look like the result of any tool."""
    if "- Captured " not in text:
        return text
    kept = []
    captured = nested = False
    for line in text.split("\n"):
        if nested:
            nested = not _is_summary(line)
        elif captured and re.fullmatch(_SESSION_START, line):
            nested = True
        elif re.fullmatch(r"-+ Captured \w+ (?:setup|call|teardown) -+", line):
            captured = True
        elif not captured or re.match(rf"{_TEST_HEADING}|{_SECTION_HEADING}", line):
            captured = False
            kept.append(line)
        elif re.match(r"\S+\.py:\d+: ", line):  # --tb=line gives the place after the output
            kept.append(line)
    # With -q the summary has no rule above it, and so may end a captured section.
    last = next((line for line in reversed(text.split("\n")) if _is_summary(line)), "")
    return "\n".join([*kept, last] if captured else kept)


def _read_pytest(text: str) -> ToolResult | None:
    summaries = _summaries(text)
    if not summaries and not re.search(rf"{_SESSION_START}|= short test summary info =", text):
        return None
    problems = _pytest_problems(text)
    if re.search(r"(?m)^!+ Interrupted: \d+ errors? during collection", text):
        return ToolResult("pytest", problems)  # no test ran
    passed, failed = count_of("passed", summaries), count_of("failed|errors?", summaries)
    return ToolResult("pytest", problems, passed, failed)


def _is_summary(line: str) -> bool:
    return bool(" in " in line and re.fullmatch(_SUMMARY, line) and re.search(_SUMMARY_WORD, line))


def _summaries(text: str) -> list[str]:
    """Find the last summary of each run. An earlier one was printed by a test."""
    summaries = [""]
    for line in text.split("\n"):
        if _is_summary(line):
            summaries[-1] = line
        elif summaries[-1] and re.search(rf"^{_SESSION_START}|{_PROGRESS}", line):
            summaries.append("")
    return [summary for summary in summaries if summary]


def _pytest_problems(text: str) -> list[Diagnostic]:
    reports = "\n".join(
        body for _, body in sections(r"^=+ (?:FAILURES|ERRORS) =+$", text, _SECTION_HEADING)
    )
    tracebacks: dict[str, list[str]] = {}  # a title leaves out the file, so it may recur
    for heading, body in sections(_TEST_HEADING, reports):
        title = re.sub(r"^ERROR (?:at \w+ of|collecting) ", "", heading[1])
        tracebacks.setdefault(title, []).append(body)
    short_summaries = sections(_SHORT_SUMMARY_HEADING, text, _SECTION_HEADING)
    failures = (
        [each for _, body in short_summaries for each in re.findall(_SHORT_SUMMARY, body)]
        or re.findall(_BARE_SUMMARY, text)
        or [(test, "") for test in re.findall(_VERBOSE_FAILURE, text)]
        or [(title, "") for title in tracebacks]
    )
    one_liners = [] if tracebacks else re.findall(r"(?m)^(\S+\.py:\d+:) (.*)", reports)
    problems = []
    for index, (test, message) in enumerate(failures):
        name, bracket, parameters = (test.partition("::")[2] or test).partition("[")
        title = name.replace("::", ".") + bracket + parameters
        traceback = (tracebacks.get(title) or [""]).pop(0)
        if len(one_liners) == len(failures):
            traceback, message = one_liners[index]
        lines = exception_lines(traceback) or [message or f"{test} failed"]
        problems.append(Diagnostic(lines, python_frames(traceback), test))
    return problems


def exception_lines(traceback: str) -> list[str]:
    """Give the message of the last exception in a traceback, Python's own or pytest's."""
    if marked := re.findall(r"(?m)(?:^E(?: .*)?(?:\n|\Z))+", traceback):
        lines = filled_lines(re.sub(r"(?m)^E", "", marked[-1]))
        if lines and lines[0].startswith('File "'):  # a syntax error shows the code first
            lines = [line for line in lines if re.match(_EXCEPTION, line)] or lines
        return [line for line in lines if not re.match(r"Use -v|\.\.\.Full output", line)]
    frames = list(re.finditer(r'(?m)^  File ".*\n((?:    .*\n)*)', traceback))
    if not frames:
        return []
    lines = filled_lines(traceback[frames[-1].end() :].partition("\n\n")[0])
    if lines and re.fullmatch(r"[\w.]+", lines[0]) and (code := filled_lines(frames[-1][1])):
        return [f"{lines[0]}: {code[0]}"]  # a bare AssertionError says nothing by itself
    return lines


def _read_unittest(text: str) -> ToolResult | None:
    runs = re.findall(
        r"(?m)^Ran (\d{1,9}) tests? in [\d.]+s\n\n(?:OK|FAILED|NO TESTS RAN)(.*)", text
    )
    if not runs:
        return None
    problems = [
        Diagnostic(exception_lines(body), python_frames(body), _unittest_name(*heading.groups()))
        for heading, body in sections(r"^={70}\n(?:FAIL|ERROR): (\S+) \((\S+)\)", text, r"^Ran \d")
    ]
    remarks = ",".join(remark for _, remark in runs)

    def stated(outcomes: str) -> int:
        return sum(map(int, re.findall(rf"(?:\(|, )(?:{outcomes})=(\d{{1,9}})", remarks)))

    # Each subtest that fails is a failure of its own, but all of them ran as one test.
    repeats = len(problems) - len({problem.test for problem in problems})
    failed = stated("failures|errors|unexpected successes") - repeats
    # A class whose set-up fails is an error, but not one of the tests that ran.
    fixtures = len(re.findall(r"(?m)^ERROR: (?:setUp|tearDown)(?:Class|Module) ", text))
    ran = sum(int(count) for count, _ in runs)
    passed = ran - stated("skipped|expected failures") - failed + fixtures
    if min(passed, failed) < 0:
        return ToolResult("unittest", problems)
    return ToolResult("unittest", problems, passed, failed)


def _unittest_name(method: str, owner: str) -> str:
    """Give a test's whole name. Before Python 3.11 the brackets held the class alone."""
    return owner if owner.endswith(f".{method}") else f"{owner}.{method}"


def stack_problem(text: str, test: str) -> Diagnostic:
    """Read a message that is followed by a JavaScript stack trace."""
    lines = _message_lines(re.split(_END_OF_MESSAGE, text, maxsplit=1)[0])
    return Diagnostic(lines, places_in("\n".join(re.findall(_STACK_FRAME, text))), test)


def _message_lines(message: str) -> list[str]:
    """Split a message. A first line that only names the matcher takes the values after it."""
    lines = filled_lines(message.replace(" // Object.is equality", ""))
    lines = [line for line in lines if not re.match(r"[-+] (?:Expected|Received|actual)\b", line)]
    if not lines or not (lines[0].endswith(":") or "expect(" in lines[0]):
        return lines
    values = [line for line in lines[1:] if line.startswith(("- ", "+ "))] or lines[1:]
    return [f"{lines[0].removesuffix(':')}: {', '.join(values[:4])}".removesuffix(": ")]


def _read_jest(text: str) -> ToolResult | None:
    summaries = re.findall(r"(?m)^Tests: +(.*\d+ total)$", text)
    if not summaries:
        return None
    problems = {}  # by name, since a long run repeats its failures at the end
    for suite, report in sections(r"^ ?(?:FAIL|PASS) +(.+?)(?: \(.*\))?$", text, r"^Test Suites:"):
        for heading, body in sections(r"^  ● (?!Console$)(.+)", report):
            is_whole_suite = heading[1] == "Test suite failed to run"
            test = suite[1] if is_whole_suite else f"{suite[1]} › {heading[1]}"
            problems[test] = stack_problem(body, test)
    passed, failed = count_of("passed", summaries), count_of("failed", summaries)
    return ToolResult("jest", list(problems.values()), passed, failed)


def _read_vitest(text: str) -> ToolResult | None:
    summaries = re.findall(r"(?m)^ *Test Files  .*\n *Tests  (.*)", text)
    if not summaries:
        return None
    failures = sections(r"^ FAIL  (.+?)(?: \[ .* \])?$", text, r"^⎯|^ *Test Files  ")
    problems: list[Diagnostic] = []
    body = ""
    # Tests that fail alike are listed together, above one message.
    for heading, own_body in reversed(failures):
        body = own_body.strip("\n") or body
        problems.append(stack_problem(body, heading[1]))
    passed, failed = count_of("passed", summaries), count_of("failed", summaries)
    return ToolResult("vitest", problems[::-1], passed, failed)


def _read_node_test(text: str) -> ToolResult | None:
    counts = re.findall(
        r"(?m)^[#ℹ] pass +(\d{1,9})\n[#ℹ] fail +(\d{1,9})(?:\n[#ℹ] cancelled (\d{1,9}))?", text
    )
    if not counts:
        return None
    passed = sum(int(count) for count, _, _ in counts)
    failed = sum(int(count) + int(cancelled or 0) for _, count, cancelled in counts)
    return ToolResult("node --test", _tap_problems(text) or _spec_problems(text), passed, failed)


def _tap_problems(text: str) -> list[Diagnostic]:
    problems = []
    for heading, body in sections(r"^ *not ok \d+ - (.*)", text, r"^ *\.\.\.$"):
        if "'subtestsFailed'" in body or " # TODO" in heading[1]:
            continue
        fields = {
            key[1]: value.strip().removeprefix("|-")
            for key, value in sections(r"^(\w+):", textwrap.dedent(body))
        }
        message = re.sub(r"""^(['"])(.*)\1$""", r"\2", fields.get("error", ""))
        if name := fields.get("name", "").strip("'"):
            message = f"{name}: {message.lstrip()}"
        places = places_in(f"{fields.get('stack', '')}\n{fields.get('location', '')}")
        problems.append(Diagnostic(_message_lines(message), places, heading[1]))
    return problems


def _spec_problems(text: str) -> list[Diagnostic]:
    summary = text.partition("✖ failing tests:")[2]
    return [
        # The error's code is dropped so that the line reads as it does in TAP.
        stack_problem(re.sub(r"(?<=Error) \[\w+\]:", ":", body), heading[1])
        for heading, body in sections(r"^✖ (.+?)(?: \([\d.]+ms\))?$", summary, r"^\S")
    ]


def _read_cargo_test(text: str) -> ToolResult | None:
    summaries = re.findall(r"(?m)^test result: (?:ok|FAILED)\. (.*)", text)
    if not summaries:
        return None
    outputs = {
        heading[1]: body
        for heading, body in sections(r"^---- (.+) stdout ----$", text, _END_OF_CARGO_OUTPUT)
    }
    # With --nocapture a test has no section, and its panic is wherever it happened.
    for heading, body in sections(r"^thread '(.+?)'(?=.* panicked at )", text):
        outputs.setdefault(heading[1], body)
    lists = re.findall(r"(?m)^failures:\n((?:    .+\n)+)", text)
    problems = [
        _cargo_problem(test, outputs.get(test, "")) for test in filled_lines("".join(lists))
    ]
    passed, failed = count_of("passed", summaries), count_of("failed", summaries)
    return ToolResult("cargo test", problems, passed, failed)


def _cargo_problem(test: str, output: str) -> Diagnostic:
    panics = sections(r" panicked at (.*)\n", output, _END_OF_PANIC)
    if not panics:
        return Diagnostic(filled_lines(output), places_in(output), test)
    heading, message = panics[0]
    lines = filled_lines(message) or [heading[1]]
    if len(lines) > 2 and lines[1].startswith("left:"):
        lines[:3] = [f"{lines[0]}: {lines[1]}, {lines[2]}"]
    return Diagnostic(lines, places_in(output[heading.start() :]), test)


def _read_go_test(text: str) -> ToolResult | None:
    """Read `go test`. It prints no totals, so there is a count only when -v lists every test."""
    *packages, rest = re.split(_GO_PACKAGE_RESULT, text)
    if not packages:
        return None
    problems = [
        problem
        for output, package in zip([*packages[::2], rest], [*packages[1::2], ""], strict=True)
        for problem in _go_problems(output, package)
    ]
    outcomes = re.findall(r"(?m)^--- (PASS|FAIL): ", text) if "=== RUN " in text else []
    return ToolResult("go test", problems, outcomes.count("PASS"), outcomes.count("FAIL"))


def _go_problems(output: str, package: str) -> list[Diagnostic]:
    logs: dict[str, list[str]] = {}
    failed = []
    for event, body in sections(_GO_TEST_EVENT, output, r"^(?:FAIL|PASS)$"):
        logs.setdefault(event[2], []).append(body)
        if event[1] == "FAIL":
            failed.append(event[2])
    parents = {test[: slash.start()] for test in failed for slash in re.finditer("/", test)}
    return [
        _go_problem(test, "".join(logs[test]), package) for test in failed if test not in parents
    ]


def _go_problem(test: str, log: str, package: str) -> Diagnostic:
    if panic := re.search(r"(?m)^panic: .*?(?= \[recovered|$)", log):
        return Diagnostic([panic[0]], places_in(log[panic.end() :]), test)
    folder = _package_folder(package)
    places = [
        place if "/" in place.file else Place(posixpath.join(folder, place.file), place.line)
        for place in places_in(log)
    ]
    lines = filled_lines(re.sub(r"(?m)^ *\S+\.go:\d+:|^\s*Error Trace:.*", "", log))
    return Diagnostic(lines or [f"{test} failed"], places, test)


def _package_folder(package: str) -> str:
    """Guess a package's folder from its import path, since a test's log names only the file.

    Only go.mod says where the module's own name ends. These are its customary forms.
    """
    module = r"(?:(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|golang\.org)/[^/]+/"
    module += r"|[^/]+\.[^/]+/)?[^/]+(?:/v\d+)?(?:/|$)"
    return re.sub(f"^{module}", "", package)


TEST_RUNNERS = (
    _read_pytest,
    _read_unittest,
    _read_jest,
    _read_vitest,
    _read_node_test,
    _read_cargo_test,
    _read_go_test,
)
