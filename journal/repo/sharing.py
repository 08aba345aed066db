"""The allow-list: what may enter a shared record, a commit, an export or a stand-up.

- What a person or an agent gave to the journal on purpose, unless it `is_private_quote`
- Commits, and a check's name and counts
- Paths that git tracks or would track: `shared_paths`, `shared_place`
- The text of such files: `is_shared`, `from_shared_files`
- Failing tests' ids: `shared_tests`
- An error's type: `error_type`
- A program's name: `shared_command`

All else stays under `.journal/local`. Redaction by pattern is only a second guard.
"""

import os
import posixpath
import re
from collections.abc import Iterable
from itertools import takewhile
from typing import Any, Protocol, TypeVar

from journal.errors import JournalError
from journal.machine.captured import cleaned_command
from journal.machine.disk import digest, kind_of
from journal.repo import local_state
from journal.repo.git.files import listed_files, not_ignored
from journal.repo.places import find_places
from journal.repo.plan import JOURNAL, LOCAL, UNSHARED, Change
from journal.repo.tree import overlooked_files
from journal.repo.workspace import CONFIG, Workspace
from journal.text.plain import fold
from journal.text.shell_commands import first_program

CUT = "…"
_PRIVATE_STEPS = "private-steps.json"
_MOST_PRIVATE_STEPS = 1000

# These words say what a program was asked to do, and nothing about the user.
_COMMON_WORDS = (
    "-m --test add apply build check clippy commit compose config create delete deploy exec get "
    "init install lint list login logout migrate publish pull push run serve set start status "
    "stop sync test typecheck update vet compileall eslint flake8 jest mocha mypy nextest nox "
    "playwright pylint pyright pytest rspec rubocop ruff tox tsc unittest vitest"
)
_INSTALLED = rf"|[/~{CUT}].*|.*(?:env|node_modules|vendor)/(?:\.?bin|Scripts)"  # a program's folder
_ERROR_TYPE = (
    r"(?m)(?:^|(?<=: ))(?:Uncaught )?(?:[a-z_]\w*\.)*((?:[A-Z]\w*)?(?:Error|Exception))(?=:| \[|$)"
    r"|\berror[ \[](TS\d{4,5}|E\d{4})\b"
    r"|^(TS\d{4,5}|E\d{4}|assert|panic|timed out)\b"
)


class InFile(Protocol):
    @property
    def file(self) -> str: ...


T = TypeVar("T", bound=InFile)


def _verdicts(workspace: Workspace) -> dict[str, bool]:
    """Hold whether each path is shared, as far as git has been asked."""
    return {}


def shared_paths(workspace: Workspace, paths: Iterable[str]) -> tuple[str, ...]:
    """Keep the paths that git tracks or would track. Where git cannot tell, a path is left out.

    Git ignores all of a private journal, whose owner can still export from it.
    """
    paths, known = tuple(paths), workspace.once(_verdicts)
    unknown = []
    for path in set(paths) - set(known):
        if os.path.isabs(path) or ".." in path.split("/") or path.startswith(f"{LOCAL}/"):
            known[path] = False
        elif not workspace.git.dir or (workspace.config.private and path.startswith(f"{JOURNAL}/")):
            known[path] = True
        else:
            unknown.append(path)
    if unknown:
        shared = not_ignored(workspace.git, sorted(unknown))
        known.update((path, path in shared) for path in unknown)
    return tuple(path for path in paths if known[path])


def _target(workspace: Workspace, file: str) -> str:
    """Follow links, since text belongs to the file that holds it."""
    path = workspace.real_path(file)
    if not workspace.is_inside(path):
        return path
    return os.path.relpath(path, workspace.root).replace(os.sep, "/")


def _overlooked(workspace: Workspace) -> set[str]:
    """Find the tracked files whose edits git was told to overlook, as by `--skip-worktree`."""
    paths = (file.path for file in overlooked_files(workspace))
    return {path for path in paths if kind_of(os.path.join(workspace.root, path))}


def shared_files(workspace: Workspace, files: Iterable[str]) -> set[str]:
    """Keep the files whose text may be shared."""
    targets = {file: _target(workspace, file) for file in files}
    shared = set(shared_paths(workspace, targets.values())) - workspace.once(_overlooked)
    return {file for file, target in targets.items() if target in shared}


def is_shared(workspace: Workspace, file: str) -> bool:
    return bool(shared_files(workspace, [file]))


def from_shared_files(workspace: Workspace, things: Iterable[T]) -> tuple[T, ...]:
    """Keep the steps, decisions or the like that were read from a file that is shared."""
    things = tuple(things)
    shared = shared_files(workspace, {thing.file for thing in things if thing.file})
    return tuple(thing for thing in things if thing.file in shared)


def unshared_twin(file: str) -> str:
    """Name the place that a file or folder of `.journal` has when it must stay in this clone."""
    return f"{UNSHARED}/{file.removeprefix(f'{JOURNAL}/')}"


def details_file(record: str) -> str:
    """Name the file with what this clone knows beyond a shared record."""
    return unshared_twin(record).removesuffix(".md") + ".json"


def _words(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", fold(text)), ""])


def _words_of_plans(workspace: Workspace) -> tuple[str, str] | None:
    """Give the words of the shared plans and of the others, or None if there is no other."""
    places = (p for p in find_places(workspace).records if p.convention.kind != "decisions")
    files = [file for place in places for file in place.files]
    shared = shared_files(workspace, files)
    if shared.issuperset(files):
        return None
    texts: dict[bool, list[str]] = {True: [], False: []}
    for file in files:
        try:
            texts[file in shared].append(_words(workspace.read_text(file) or ""))
        except JournalError:
            continue  # No step was read from it either.
    return "\n".join(texts[True]), "\n".join(texts[False])


def _ticked_in_private(workspace: Workspace) -> dict[str, Any]:
    return local_state.load_or_empty(workspace, _PRIVATE_STEPS)


def noting_private_steps(workspace: Workspace, ticked: Iterable[str]) -> tuple[Change, ...]:
    """Remember which steps are an unshared plan's, since it may be gone by the clock-out."""
    new = [digest(text) for text in ticked if is_private_quote(workspace, text, is_step=True)]
    kept = [*_ticked_in_private(workspace), *new][-_MOST_PRIVATE_STEPS:] if new else []
    return (local_state.change(workspace, _PRIVATE_STEPS, dict.fromkeys(kept)),) if new else ()


def is_private_quote(workspace: Workspace, text: str, *, is_step: bool = False) -> bool:
    """Tell whether a task or a finished step repeats a plan that is not shared.

    Text that `is_step` is known to come from some plan, whose reader may have put its words in
    another order. So each of them must be found in a shared one.
    """
    if digest(text) in workspace.once(_ticked_in_private):
        return True
    plans = workspace.once(_words_of_plans)
    if plans is None:
        return False
    shared, private = plans
    unknown = [
        part for part in map(_words, text.split(" › ")) if part.strip() and part not in shared
    ]
    if is_step and any(f" {word} " not in shared for word in "".join(unknown).split()):
        return True
    return any(part in private for part in unknown)


def shared_place(workspace: Workspace, file: str | None) -> str | None:
    """Keep a file that output named only if the project has it. Its folders may be left out."""
    if not file or not shared_paths(workspace, [file]):
        return None
    if workspace.exists(file):
        return file
    listed = listed_files(workspace.git, untracked=True)
    return file if any(path.endswith(f"/{file}") for path in listed) else None


def shared_tests(workspace: Workspace, ids: Iterable[str]) -> tuple[str, ...]:
    """Keep the ids of failing tests, but for those that name an ignored file."""
    files = {id: re.split(r"::| > ", id)[0] for id in ids}
    named = {file for file in files.values() if re.fullmatch(r"\S+\.\w+|\S*/\S*", file)}
    ignored = named.difference(shared_paths(workspace, named))
    return tuple(id for id, file in files.items() if file not in ignored)


def error_type(error: str) -> str:
    """Reduce an error's lines to a name such as `KeyError` or `TS2322`, or to nothing."""
    found = re.search(_ERROR_TYPE, error)
    name = next(filter(None, found.groups())) if found else ""
    return "AssertionError" if name == "assert" else name


def _program_name(workspace: Workspace, word: str) -> str:
    """Name an installed program. A script of the project's is named only if it is shared."""
    folder, _, name = word.rpartition("/")
    if not re.fullmatch(r"\w[\w.+-]*", name):
        return ""
    if re.fullmatch(_INSTALLED, folder):
        return name
    return word if shared_place(workspace, posixpath.normpath(word)) else ""


def program_of(workspace: Workspace, command: str) -> str:
    """Reduce a command to its first program, as in `git push …` or `python backup.py …`."""
    words, is_whole = first_program(command)
    name = _program_name(workspace, words[0]) if words else ""
    if not name:
        return CUT

    def is_allowed(word: str) -> bool:
        is_file = re.fullmatch(r"[\w./-]+", word) and workspace.exists(word)
        return word in _COMMON_WORDS.split() or bool(is_file and shared_paths(workspace, [word]))

    kept = [name, *takewhile(is_allowed, words[1:])]
    return " ".join(kept if is_whole and len(kept) == len(words) else [*kept, CUT])


def shared_command(workspace: Workspace, command: str) -> str:
    """Reduce a command to its program, unless it stands in the shared config as a check's."""
    checks = (cleaned_command(workspace.root, check.command) for check in workspace.config.checks)
    if command in checks and is_shared(workspace, CONFIG):
        return command
    return program_of(workspace, command)
