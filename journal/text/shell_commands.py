"""What kind of thing an agent's shell command does, as far as its words show."""

import re
from itertools import dropwhile, groupby, takewhile

_HERE_DOCUMENT = r"""(?ms)(?<!<)<<-? *+["']?(\w++)["']?([^\n]*+)(?:.*?^\t*+\1$|.*)"""
_OPENS_DOCUMENT = r"""(?<!<)<<-? *\\?["']?([A-Za-z_][\w.-]*)"""
_QUOTED = r"""(?s)\\.|"(?:[^"\\]|\\.)*+"|'[^']*+'"""
_HARMLESS_REDIRECT = r"\d?>&\d|[\d&]?>\s*/dev/null"
_PREFIX = r"(?:(?:\w+=\S*|!|time|env|uvx|(?:uv|poetry|pipx) run)\s+)*(?:\S*/)?"
_GIT = r"git (?:(?:-[Cc] \S+|--no-pager) )*"

# These exit with 1 to say "no", or "they differ".
_ASKS = rf"(?:[ef]?grep|rg|ag|diff|cmp|test|\[\[?|which|type|command -v|pgrep|{_GIT}(?:diff|grep))"
_LOOKS = (
    rf"(?:{_ASKS}|cd|pwd|ls|tree|cat|head|tail|wc|sort|uniq|cut|nl|jq|stat|file|echo|printf|true"
    rf"|date|sed -n|find(?!.* -(?:delete|exec))|{_GIT}(?:status|log|show|blame|ls-files|rev-parse"
    r"|branch(?: --show-current| -[avr]+)?$|remote -v)"
    r"|\S+(?: -m \S+)? (?:--version|-V|--help)$|(?:go|npm|docker|git) version$|(?:node|npm) -v$)"
)
_FILES_AWAY = rf"{_GIT}(?:add|commit|push)"
_JOURNAL = r"journal(?:\.exe)?"
_TESTS_AND_BUILDS = (
    r"(?:(?:npx|bunx|pnpm exec|bundle exec|python[\d.]*(?: -[A-Za-ln-z]+)* -m) )?"
    r"(?:pytest|unittest|tox|nox|mypy|pyright|ruff|flake8|pylint|compileall|jest|vitest|mocha|tsc"
    r"|eslint|playwright test|rspec|rubocop|phpunit|make|cmake|ctest|ninja|mvnw?|gradlew?|bazel"
    r"|gcc|g\+\+|clang|node --test"
    r"|(?:npm|pnpm|yarn|bun)(?: run)? (?:test|build|lint|type-?check)\S*"
    r"|(?:cargo|go|dotnet|swift|mix|deno) (?:test|build|check|clippy|vet|nextest|lint))"
)
_TESTS = r"test|\b(?:tox|nox|jest|mocha|rspec|phpunit)\b"
_FILTERS = r"(?:tee|sed|awk|tr|less|more|column|:)"
_PREPARES = r"(?:set|export|source|\.|unset|\w+=\S*)"
_BEFORE_PROGRAM = r"""env|sudo|time|!|\w+=(?:[^(`{]*|"[^"(`{]*"|'[^']*')"""
_HIDING_JOINTS = ("|", "||", ";", "\n")
_JOINTS = ("&&", "||", ";", "|", "&")
_WORD = r"""(?s)(?:\\.|"(?:[^"\\]|\\.)*+"?|'[^']*+'?|\$\([^()]*+\)|[^\s;|&"'\\])++|&&|\|\||[;|&]"""


def without_documents(command: str) -> str:
    """Cut the here-documents. Four digits of each one's sum tell two such commands apart."""
    if "<<" not in command:
        return command
    from zlib import crc32  # Loading it would slow the hook after every command.

    kept = []
    lines = iter(command.split("\n"))
    for line in lines:
        kept.append(line)
        for end in re.findall(_OPENS_DOCUMENT, line):
            if body := "\n".join(takewhile(end.__ne__, map(str.strip, lines))):
                kept.append(f"[cut {crc32(body.encode(errors='replace')) & 0xFFFF:04x}]")
    return "\n".join(kept)


def _skeleton(command: str) -> str:
    """Drop here-documents and harmless redirections, and make each quoted text one empty word."""
    text = re.sub(_HERE_DOCUMENT, r"\2", command) if "<<" in command else command
    return re.sub(_HARMLESS_REDIRECT, "", re.sub(_QUOTED, "_", text.replace("\\\n", " ")))


def _steps(command: str) -> list[str]:
    """Split a command into its programs, each with its arguments, and the `&&` between them."""
    parts = re.split(r"(&&)|[;|&\n(){}`]", _skeleton(command))
    steps = (" ".join(part.split()) for part in parts if part)
    return [step for step in steps if step.strip("$")]


def _is(step: str, *programs: str) -> bool:
    """Tell whether a step runs one of these programs. An `&&` passes for any."""
    return step == "&&" or bool(re.match(rf"{_PREFIX}(?:{'|'.join(programs)})(?: |$)", step))


def _only(steps: list[str], *programs: str) -> bool:
    """Tell whether the steps run no other programs than these, and write to no file."""
    return all(_is(step, *programs) and ">" not in step for step in steps)


def is_the_journals(command: str) -> bool:
    """Tell whether it only runs the journal's own commands, which record what they do."""
    if "journal" not in command:
        return False
    steps = [step for step in _steps(command) if step != "&&"]
    own = [step for step in steps if _is(step, _JOURNAL)]
    return bool(own) and _only([step for step in steps if step not in own], _LOOKS)


def only_looks(command: str) -> bool:
    """Tell whether it changes nothing, as `ls` or `git status` does."""
    return _only(_steps(command), _LOOKS, _JOURNAL)


def wraps_up(command: str) -> bool:
    """Tell whether it is a clock-out, or what follows one: looking, committing and pushing."""
    steps = _steps(command)
    clocks_out = any(step != "&&" and _is(step, rf"{_JOURNAL}(?: -C \S+)? out") for step in steps)
    return clocks_out or _only(steps, _LOOKS, _JOURNAL, _FILES_AWAY)


def commits_in(command: str) -> int:
    """Count the steps that may make a commit."""
    if "commit" not in command and "cherry-pick" not in command and "revert" not in command:
        return 0
    making = rf"{_GIT}(?:commit|cherry-pick|revert)"
    return sum(step != "&&" and _is(step, making) for step in _steps(command))


def is_expected_exit(command: str, exit_code: int) -> bool:
    """Tell whether an exit other than 0 is an answer, such as "no match", and no failure."""
    steps = _steps(command)
    if _only(steps, _LOOKS, _JOURNAL):
        return True
    # After &&, the status may be that of an earlier program.
    return (
        exit_code == 1
        and _is(steps[-1], _ASKS)
        and ("&&" not in steps or _only(steps[: len(steps) - steps[::-1].index("&&")], _LOOKS))
    )


def first_program(command: str) -> tuple[list[str], bool]:
    """Find the first program that does the work, with its arguments, and say if that is all.

    Later ones are never looked for, since shell syntax could pass an argument off as a program.
    """
    line, *more = command.replace("\\\n", " ").strip().split("\n")
    words = re.findall(_WORD, re.sub(_HARMLESS_REDIRECT, "", line))
    steps = (list(step) for is_joint, step in groupby(words, _JOINTS.__contains__) if not is_joint)
    for step in steps:
        program = list(dropwhile(re.compile(_BEFORE_PROGRAM).fullmatch, step))
        prepares = not program or re.fullmatch(f"cd|{_PREPARES}", program[0])
        if not prepares or re.search(r"[<>(){}`#]", " ".join(step)):
            return program, program == words and not more
    return [], False


def runs_tests(command: str) -> bool:
    return any(
        step != "&&" and _is(step, _TESTS_AND_BUILDS) and re.search(_TESTS, step)
        for step in _steps(command)
    )


def may_run_tests(command: str) -> bool:
    """Tell whether it starts a test runner, or a script with a name such as `run-tests.sh`."""
    words = first_program(command)[0][:2]
    is_named_so = any(re.search(_TESTS, word.rpartition("/")[2]) for word in words)
    return runs_tests(command) or (is_named_so and not only_looks(command))


def before_filters(command: str) -> str:
    """Cut from a command's end what only shapes its output, such as `| tail` or `; echo`."""
    for joint in reversed([*re.finditer(rf"{_WORD}|\n", command)]):
        if joint[0] in (*_HIDING_JOINTS, "&&") and joint.string[joint.start() - 1] != "\\":
            if not all(_is(step, _LOOKS, _FILTERS) for step in _steps(command[joint.end() :])):
                break
            if joint[0] != "&&":
                command = command[: joint.start()].rstrip().removesuffix(" 2>&1")
    return command


def hides_status(command: str) -> bool:
    """Tell whether the exit status may be that of another program than the one that worked."""
    if set(command).isdisjoint("|;&\n"):
        return False
    text = re.sub(r"(&&|\|)\s*\n", r"\1", _skeleton(command.strip().rstrip(";")))
    pipe = "" if "pipefail" in text else r"|\|"
    *earlier, _ = re.split(rf"\|\||[;\n]|(?<![&|])&(?!&){pipe}", text)
    does_work = not all(_only(_steps(part), _LOOKS, _JOURNAL, _PREPARES) for part in earlier)
    return does_work and not only_looks(command)
