"""When two failures are the same failure, and two commands the same command."""

import os
import re
from hashlib import sha256

from journal.checks.model import Report
from journal.machine.captured import cleaned
from journal.text.plain import clip, one_line

# Programs that only start the real one.
_LAUNCHER = (
    r"(?:(?:uv|poetry|pdm|pipenv|hatch) run|npx(?: --yes| -y)?|bunx|(?:pnpm|npm|bundle) exec"
    r"|journal run --|time|env|timeout \d+[smh]?|python(?: -[uB])* -m) (?!-)"
)
_COLOUR = r"--(?:no-)?colou?r(?:=\w+)?"
# Flags that change what is printed, or how soon a failing run stops, but never whether it passes.
_TEST_SCRIPT_FLAGS = rf"--verbose|--silent|--bail|--runInBand|--reporter=\w+|{_COLOUR}"
_HARMLESS_FLAGS = {
    "pytest": (
        r"-[qvxsl]+|-r[a-zA-Z]+|--(?:quiet|verbose|exitfirst|no-header|showlocals|ff|full-trace)"
        r"|--disable-warnings|--(?:tb|maxfail|durations|capture|color|junit-?xml)[= ]\S+"
        r"|-n ?(?:\d+|auto)|-p no:cacheprovider"
    ),
    "unittest": r"-[qvfb]+|--(?:quiet|verbose|failfast|buffer)",
    "jest": _TEST_SCRIPT_FLAGS,
    "vitest": rf"run|--run|{_TEST_SCRIPT_FLAGS}",
    "npm": rf"-s|{_TEST_SCRIPT_FLAGS}",
    "pnpm": _TEST_SCRIPT_FLAGS,
    "yarn": _TEST_SCRIPT_FLAGS,
    "node": r"--test-reporter[= ]\w+",
    "cargo": r"-[qv]+|--(?:quiet|verbose|no-fail-fast|nocapture)|--color[= ]\w+",
    "go": r"-v|-failfast|-count[= ]1",
    "make": r"-[sk]|-j ?\d*|--silent|--no-print-directory",
    "mypy": rf"--pretty|--show-error-codes|--no-error-summary|{_COLOUR}",
    "ruff": r"-q|--quiet|--no-cache|--output-format[= ]\w+",
    "tsc": r"--pretty(?: false| true)?",
    "eslint": _COLOUR,
}
_HARMLESS_VARIABLE = r"(?:NO_COLOR|FORCE_COLOR|PYTHONUNBUFFERED|RUST_BACKTRACE|COLUMNS|TERM)=\S*"
_WORD = r"""(?:[^\s"'\\;&|]|\\.|"(?:[^"\\]|\\.)*+"|'[^']*+'|(?<=>)&)++|&&|\|\||\S"""
_OPERATORS = ("&&", "||", ";", "|", "&")

_TESTS_WHOSE_ERRORS_FIT = 3
_TEMPORARY_PATH = (
    r"(?:(?:/private)?(?:/var)?/tmp/|(?:/private)?/var/folders/|\\Temp\\|\bpytest-of-)[^\s'\":,)]*"
)
# What differs from one run to the next. Other numbers stay: `1 == 2` is not `1 == 3`.
_PASSING_DETAILS = (
    _TEMPORARY_PATH,
    r"\btmp[a-z0-9_]{6,8}\b",
    r"\b0x[0-9a-fA-F]{4,}",
    r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b(?=[a-f]{0,40}\d)[0-9a-f]{12,}\b",
    r"\b\d{4}[-/]\d\d[-/]\d\dT?|(?<!\d)\d\d?:\d\d:\d\d(?:[.,]\d+)?|\b1\d{9}(?:\d{3}|\.\d+)?\b",
    r"(?<![\w.])(?:\d+m ?)?\d+(?:\.\d+)? ?(?:[nµum]?s|secs?|(?:milli)?seconds?|min|minutes?)\b",
    r"(?i)\b(?:pid|process|thread|goroutine|worker|port|seed|line|node)[ :=#]{0,2}\d+",
    r"(?<=[A-Za-z\]]):\d+(?::\d+)?|(?<=\.\d):\d{4,5}|(?<=\w)\(\d+,\d+\)|(?<=\w)\[\d{3,}\]",
    r"==\d+==|(?<=' )\(\d+\)|(?<=: )\d+(?= (?:Segmentation|Killed|Abort))|(?m:^ *\d+ *\|)",
)


def signature(command: str, exit_code: int, report: Report) -> str:
    """Give a failure's id: ten hex digits that stay the same for as long as the failure does."""
    tests = sorted({re.sub(_TEMPORARY_PATH, "", test) for test in report.failing})
    lines = report.error.splitlines()
    if tests:
        # Only each test's first line: the rest depend on flags such as -v and --tb. Parallel
        # tests end in any order, which also decides whose lines fit when many fail.
        lines = lines[: len(tests)] if len(tests) <= _TESTS_WHOSE_ERRORS_FIT else []
    # pytest names AssertionError in some styles of traceback and not in others.
    errors = sorted({_lasting_part(line.removeprefix("AssertionError: ")) for line in lines})
    file = "" if tests else report.file or ""
    parts = [command_key(command), str(exit_code), file, *tests, *errors]
    return sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:10]


def _lasting_part(line: str) -> str:
    for detail in _PASSING_DETAILS:
        line = re.sub(detail, "#", line)
    return one_line(line)


def command_key(command: str) -> str:
    """Normalise a command, so that two are equal if a pass of one proves that the other passes."""
    command = re.sub(r"\s*\n\s*", " ; ", command.replace("\\\n", " ").strip())
    parts: list[str] = []
    words: list[str] = []
    for word in [*re.findall(_WORD, command), ";"]:
        if word in _OPERATORS:
            parts += [_simple_key(words), word] if words else [word]
            words = []
        elif word != "2>&1":
            words.append(_unquoted(word))
    return " ".join(parts).rstrip("; ").removeprefix("cd . && ")


def _unquoted(word: str) -> str:
    """Give one spelling for each way of quoting a word in which the shell would expand nothing."""
    if quoted := re.fullmatch(r"""([\w=-]*)(["'])([^"'$`\\]*)\2""", word):
        text = quoted[1] + quoted[3]
        return text if re.fullmatch(r"[\w@%+=:,./\[\]-]+", text) else f"'{text}'"
    return word


def _simple_key(words: list[str]) -> str:
    """Normalise one program with its variables and arguments."""
    variables: list[str] = []
    while words:
        if re.match(r"\w+=", words[0]):
            variable, *words = words
            variables += [] if re.fullmatch(_HARMLESS_VARIABLE, variable) else [variable]
            continue
        words = [_program_name(words[0]), *words[1:]]
        launcher = re.match(_LAUNCHER, " ".join(words))
        if not launcher:
            break
        words = words[launcher[0].count(" ") :]
    return " ".join([*sorted(variables), *words[:1], *_telling_arguments(words)])


def _program_name(word: str) -> str:
    name = re.sub(
        r"^(?:.*[/\\])?(?:\.?venv|\.bin|usr|usr/local)[/\\](?:(?:bin|Scripts)[/\\])?", "", word
    )
    name = re.sub(r"^(?:.*/)?python[\d.]*$|^py$", "python", name.removesuffix(".exe"))
    return "pytest" if name == "py.test" else name


def _telling_arguments(words: list[str]) -> list[str]:
    if not words:
        return []
    program, *rest = words
    if program in ("npm", "pnpm", "yarn") and rest[:1] in (["run"], ["run-script"], ["t"]):
        rest = ["test", *rest[1:]] if rest[0] == "t" else rest[1:]
    harmless = _HARMLESS_FLAGS.get(program, "(?!)")
    kept = []
    while rest:
        if len(rest) > 1 and re.fullmatch(harmless, f"{rest[0]} {rest[1]}"):
            rest = rest[2:]
            continue
        word, *rest = rest
        if not re.fullmatch(harmless, word):
            is_folder_or_tool = program == "cd" or (program in _HARMLESS_FLAGS and program != "go")
            kept.append(re.sub(r"^\./(?=.)|(?<=[\w.])/$", "", word) if is_folder_or_tool else word)
    return kept[:-1] if kept[-1:] == ["--"] else kept


def command_id(command: str) -> str:
    """Hash a command. The hash is too short to confirm a guess at a secret in it."""
    return sha256(command_key(command).encode(errors="replace")).hexdigest()[:4]


def cleaned_report(root: str, report: Report) -> Report:
    """Redact and shorten a failure's report. Its id is made from this, whoever saw it."""
    return report._replace(
        error=cleaned(root, report.error),
        failing=tuple(clip(cleaned(root, name), 200) for name in report.failing[:20]),
        file=report.file if report.file and not os.path.isabs(report.file) else None,
    )
