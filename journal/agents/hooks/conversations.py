"""What hooks keep for an agent's conversation, beside its open session."""

import os
import time
from contextlib import suppress

from journal.agents.hooks.quick_path import HookCache, SessionFiles, file_stamp
from journal.checks.failures.store import FAILURES, read_failures
from journal.errors import JournalError
from journal.handoffs.store import HANDOFFS
from journal.machine.disk import cause_of, remove_file
from journal.repo import local_state
from journal.repo.conventions import DEFAULT_DECISIONS, DEFAULT_PROGRESS
from journal.repo.lock import locked
from journal.repo.places import find_places
from journal.repo.plan import LOCAL
from journal.repo.records import record_files
from journal.repo.saved_plans import UNDO
from journal.repo.workspace import CONFIG, Workspace
from journal.sessions.open import OPEN, read_open_sessions
from journal.status.warnings_by_file import worth_interrupting
from journal.work.store import UNSHARED_WORK, WORK, tasks_of, work_files

_KEPT_FOR = 7 * 86400
# Which task is active depends on the branch, on its commits, on which others exist, and on
# who is on them.
_GIT_FILES = ("HEAD", "logs/HEAD", "reftable", "refs/heads", "packed-refs")


def _warning_sources(workspace: Workspace) -> set[str]:
    """Every write of the journal's changes the undo folder, wherever it puts a new file."""
    files = {file for place in find_places(workspace).records for file in place.files}
    folders = {file.rpartition("/")[0] for file in files} - {""}
    handoffs = record_files(workspace, HANDOFFS)
    return {*files, *folders, *handoffs, DEFAULT_DECISIONS, DEFAULT_PROGRESS, HANDOFFS, UNDO}


def _sources(workspace: Workspace, key: str) -> list[str]:
    git = workspace.git
    tasks = [WORK, UNSHARED_WORK, *work_files(workspace), f"{LOCAL}/tasks-taken-up.json"]
    sessions = {f"{key}.json", *(name for name in workspace.names(OPEN) if name.endswith(".json"))}
    files = [*(f"{OPEN}/{name}" for name in sessions), CONFIG, *tasks]
    files += [FAILURES, f"{LOCAL}/failures", *_warning_sources(workspace)]
    folders = {git.dir, git.common_dir} if git.dir else ()
    return [
        *(os.path.join(workspace.root, *file.split("/")) for file in files),
        *(os.path.join(folder, name) for folder in folders for name in _GIT_FILES),
    ]


def save_hook_cache(workspace: Workspace, key: str, cache: HookCache) -> None:
    local_state.save(workspace, f"open/{key}.cache", vars(cache))


def hook_cache(workspace: Workspace, key: str) -> HookCache:
    """Made anew if it is out of date."""
    if cache := SessionFiles(workspace.root, key).cache():
        return cache
    # Stamps come first: a change made while the files are read must spoil the cache.
    stamps = {path: file_stamp(path) for path in _sources(workspace, key)}
    current = workspace.fresh()
    own = (live for live in read_open_sessions(current).records if live.session.key == key)
    work = tasks_of(current, next(own, None)).active
    cache = HookCache(
        stamps,
        list(work.scope if work else ()),
        {},
        current.config.context_warn,
        sorted({name for warning in worth_interrupting(current) for name in warning.names}),
        any(failure.is_open for failure in read_failures(current).records),
        [check.command for check in current.config.checks],
    )
    save_hook_cache(workspace, key, cache)
    current.save_caches()
    return cache


def is_running(workspace: Workspace, key: str) -> bool:
    """Whether hooks have seen this conversation begin, and have not seen it end."""
    return workspace.exists(f"{OPEN}/{key}.cache")


def save_context(workspace: Workspace, key: str, percent: float | None) -> None:
    name = f"open/{key}.context"
    # The app wakes at every write.
    if local_state.load_or_empty(workspace, name).get("percent") != percent:
        local_state.save(workspace, name, None if percent is None else {"percent": percent})


def claim_reminder(workspace: Workspace, key: str) -> bool:
    """True for one caller only, however many ask at once."""
    file = f"{OPEN}/{key}.reminded"
    try:
        with open(workspace.path(file), "xb"):
            return True
    except FileExistsError:
        return False
    except OSError as error:
        raise JournalError(f"{file} cannot be written: {cause_of(error)}.") from None


def take_held(workspace: Workspace, key: str) -> list[str]:
    """The lines that could not be said when they arose."""
    if not workspace.exists(f"{OPEN}/{key}.held"):
        return []
    with locked(workspace):
        lines = local_state.load_or_empty(workspace, f"open/{key}.held").get("lines")
        local_state.save(workspace, f"open/{key}.held", None)
    return list(map(str, lines)) if isinstance(lines, list) else []


def hold(workspace: Workspace, key: str, lines: list[str]) -> None:
    with locked(workspace):
        every = dict.fromkeys([*take_held(workspace, key), *lines])
        local_state.save(workspace, f"open/{key}.held", {"lines": list(every)[-5:]})


def forget_conversation(workspace: Workspace, key: str) -> None:
    for ending in ("cache", "context", "held", "reminded", "process"):
        local_state.save(workspace, f"open/{key}.{ending}", None)


def sweep_conversations(workspace: Workspace) -> None:
    """Each conversation has files of its own, so those of the long closed must go."""
    names = set(workspace.names(OPEN))
    folder = workspace.path(OPEN)
    for name in names:
        if name.startswith("agent-") and name.partition(".")[0] + ".json" not in names:
            path = os.path.join(folder, name)
            with suppress(OSError):
                if time.time() - os.lstat(path).st_mtime > _KEPT_FOR:
                    remove_file(path)
