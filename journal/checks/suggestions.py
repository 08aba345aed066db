"""Checks that a project's own build files suggest. Nothing is run until the user approves it."""

import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

from journal.repo.model import Check

_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_NODE_RUNNERS = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
}
_PYTHON_RUNNERS = {"uv.lock": "uv run ", "poetry.lock": "poetry run ", "pdm.lock": "pdm run "}
# A check's name, its command, the word that pyproject.toml has for the tool, and its own files.
_PYTHON_TOOLS = (
    ("tests", "pytest", "pytest", ("pytest.ini", "conftest.py", "tests/conftest.py")),
    ("lint", "ruff check .", "ruff", ("ruff.toml", ".ruff.toml")),
    ("types", "mypy .", "mypy", ("mypy.ini", ".mypy.ini")),
    ("types", "pyright", "pyright", ("pyrightconfig.json",)),
)
# What projects call each check, as a make target or a package script, the likeliest first.
_TASK_NAMES = {
    "tests": ("test", "tests", "test:unit", "check"),
    "lint": ("lint",),
    "types": ("typecheck", "type-check", "check-types", "check:types", "types", "mypy", "tsc"),
    "build": ("build",),
}

SOURCES: tuple[str, ...] = (
    *_MAKEFILES,
    "pyproject.toml",
    *_PYTHON_RUNNERS,
    *(file for *_, files in _PYTHON_TOOLS for file in files),
    "package.json",
    *_NODE_RUNNERS,
    "Cargo.toml",
    "go.mod",
    "init.sh",
)

_Commands = dict[str, str]


# Formatters and fixers, unless they are told only to check.
_REWRITES = (
    r"--(?:fix|write|apply|in-place|update-?[sS]napshots?|snapshot-update)(?:-unsafe|-only|=true)?(?!\S)"
    r"|\b(?:prettier|gofmt|gofumpt|goimports|shfmt)\b[^\n;&|]* -[a-z]?w\b"
    r"|\b(?:sed|autopep8|yapf|clang-format)\b[^\n;&|]* -i|\b(?:jest|vitest)\b[^\n;&|]* -u\b"
    r"|\brubocop\b[^\n;&|]* (?:-[aA]\b|--auto)|\bpre-commit run|\bgo (?:fmt|generate|mod tidy)"
    r"|\b(?:black|isort|ruff format|(?:cargo|deno|dprint|terraform) fmt|dotnet format)(?![\w-])"
    r"(?![^\n;&|]*-(?:check|diff|verify))"
)


def suggest_checks(files: Mapping[str, str]) -> list[Check]:
    """Suggest at most one check of each name, from the texts of those `SOURCES` that exist.

    Of a lock file only the presence matters, so its text may be left empty.
    """
    files = {name: text.removeprefix("\ufeff") for name, text in files.items()}
    commands: _Commands = {}
    # A Makefile wins, since it usually wraps the others with the flags that they need.
    for source in (_from_make, _from_python, _from_node, _from_cargo, _from_go):
        commands = source(files) | commands
    if (
        not commands
        and files.get("init.sh", "").strip()
        and not re.search(_REWRITES, files["init.sh"])
    ):
        # Last, because it often installs things or starts a server as well.
        return [Check("init", "bash init.sh")]
    return [Check(name, commands[name]) for name in _TASK_NAMES if name in commands]


def _that_only_read(tasks: Mapping[str, str]) -> set[str]:
    """Name the targets or scripts that rewrite no code, nor call another that does."""
    rewriting = {name for name, text in tasks.items() if re.search(_REWRITES, text)}
    while more := {
        name
        for name, text in tasks.items()
        if name not in rewriting and _names_any(text, rewriting)
    }:
        rewriting |= more
    return set(tasks) - rewriting


def _names_any(text: str, tasks: set[str]) -> bool:
    """Tell whether a recipe names one of these tasks, also by a pattern, as in `run-s lint:*`."""
    words = re.findall(r"[\w:.*/-]+", text.replace("npm:", ""))
    return any(fnmatchcase(task, word) for word in words if word.strip("*") for task in tasks)


def _chosen_tasks(tasks: set[str]) -> dict[str, str]:
    return {
        name: present[0]
        for name, usual in _TASK_NAMES.items()
        if (present := [task for task in usual if task in tasks])
    }


def _from_make(files: Mapping[str, str]) -> _Commands:
    text = next((files[name] for name in _MAKEFILES if name in files), "")
    rule = r"(?m)^(\w[\w ./-]*+)::?+(?![^\n#;]*=)([^\n#]*+)[^\n]*+((?:\n(?:[\t#][^\n]*+|\r?$))*+)"
    recipes: dict[str, str] = defaultdict(str)
    for targets, needs, recipe in re.findall(rule, text):
        commands = re.sub(r"(?m)^\s*@?(?:#.*|echo\b[^;&|\n]*)", "", recipe)
        for target in targets.split():
            recipes[target] += f"{needs}\n{commands}\n"
    chosen = _chosen_tasks(_that_only_read(recipes))
    return {name: f"make {target}" for name, target in chosen.items()}


def _from_python(files: Mapping[str, str]) -> _Commands:
    project = _read_toml(files.get("pyproject.toml", ""))
    settings = _table(project, "tool")
    declared = str([_table(project, "project"), _table(project, "dependency-groups"), settings])
    runner = next((prefix for lock, prefix in _PYTHON_RUNNERS.items() if lock in files), "")
    commands: _Commands = {}
    for name, command, tool, own_files in _PYTHON_TOOLS:
        if re.search(rf"""['"]{tool} ?['"<>=~!\[(;]""", declared) or files.keys() & own_files:
            commands.setdefault(name, runner + command)
    ruff = [
        _table(settings, "ruff"),
        *(_read_toml(files.get(n, "")) for n in ("ruff.toml", ".ruff.toml")),
    ]
    if "lint" in commands and any(table.get("fix") for table in ruff):
        commands["lint"] += " --no-fix"
    if "files" in _table(settings, "mypy"):
        commands["types"] = runner + "mypy"
    return commands


def _from_node(files: Mapping[str, str]) -> _Commands:
    try:
        package = json.loads(files.get("package.json", ""))
    except (ValueError, RecursionError):
        return {}
    given = {k: v for k, v in _table(package, "scripts").items() if isinstance(v, str)}
    # A script's `pre` and `post` scripts run with it.
    whole = {name: f"{text}\npre{name} post{name}" for name, text in given.items()}
    scripts = {name for name in _that_only_read(whole) if _gives_a_verdict(given[name])}
    runner = next((runner for lock, runner in _NODE_RUNNERS.items() if lock in files), "npm")
    return {
        # `bun test` is Bun's own test runner, not the script.
        name: f"{runner} test" if script == "test" and runner != "bun" else f"{runner} run {script}"
        for name, script in _chosen_tasks(scripts).items()
    }


def _gives_a_verdict(script: str) -> bool:
    """Tell whether a script is neither a placeholder nor a watcher that never ends."""
    is_placeholder = re.fullmatch(r"(?:echo [^&;|]*|true|exit \d)?(?:&& exit \d)?", script.strip())
    return not is_placeholder and not re.search(r"--watch(?:All)?(?!\S)", script)


def _from_cargo(files: Mapping[str, str]) -> _Commands:
    manifest = _read_toml(files.get("Cargo.toml", ""))
    if not manifest.keys() & {"package", "workspace"}:
        return {}
    scope = " --workspace" if "workspace" in manifest else ""
    return {"tests": f"cargo test{scope}", "lint": f"cargo clippy{scope}"}


def _from_go(files: Mapping[str, str]) -> _Commands:
    if not re.search(r"(?m)^module\s", files.get("go.mod", "")):
        return {}
    return {"tests": "go test ./...", "lint": "go vet ./..."}


def _read_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


def _table(parent: object, key: str) -> dict[str, Any]:
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, dict) else {}
