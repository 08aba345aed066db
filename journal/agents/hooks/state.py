"""What hooks keep from one event to the next, beside a conversation's open session."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress

from journal.agents.hooks.quick_path import ConversationFiles, HookCache, cache_stamp
from journal.checks.failures.store import FAILURES, read_failures
from journal.errors import JournalError
from journal.handoffs.store import HANDOFFS
from journal.machine import user_state
from journal.machine.captured import cleaned
from journal.machine.disk import cause_of, names_in, remove_file
from journal.repo import local_state
from journal.repo.conventions import DEFAULT_DECISIONS, DEFAULT_PROGRESS
from journal.repo.lock import locked
from journal.repo.opening import open_workspace
from journal.repo.places import find_places
from journal.repo.plan import JOURNAL, LOCAL
from journal.repo.records import record_files
from journal.repo.saved_plans import UNDO
from journal.repo.workspace import CONFIG, Workspace
from journal.sessions.open import OPEN, read_open_sessions
from journal.status.warnings_by_file import worth_interrupting
from journal.text.moments import age, epoch, now, stamp
from journal.text.plain import clip, one_line
from journal.vendors import VENDORS
from journal.work.store import UNSHARED_WORK, WORK, tasks_of, work_files

_DAY = 86400
_TRAILS = "conversations"  # a folder in the user's state folder
_ERRORS = "hook-errors.json"
_MOST_ERRORS = 10
# Which task is active depends on the branch, on its commits, on which others exist, and on
# who is on them.
_GIT_FILES = ("HEAD", "logs/HEAD", "reftable", "refs/heads", "packed-refs")


def agent_workspace(start: str, agent: str) -> Workspace:
    """Open the repository that an agent works on, even if it stands in a dependency's checkout."""
    project = os.environ.get(VENDORS[agent].project_variable, "")
    workspace = open_workspace(start if os.path.isdir(start) else ".")
    if not os.path.isdir(project) or workspace.exists(JOURNAL) or workspace.exists("PROGRESS.md"):
        return workspace
    home = open_workspace(project)
    return workspace if home.clone == workspace.clone else home  # A worktree keeps its own.


def _cache_sources(workspace: Workspace, key: str) -> list[str]:
    """List the paths of all files and folders that the quick path's cache is made from."""
    sources = {file for place in find_places(workspace).records for file in place.files}
    files = {
        *(f"{OPEN}/{name}" for name in workspace.names(OPEN) if name.endswith(".json")),
        *(f"{OPEN}/{key}.json", CONFIG, FAILURES, f"{LOCAL}/failures"),
        *(WORK, UNSHARED_WORK, *work_files(workspace), f"{LOCAL}/tasks-taken-up.json"),
        *(DEFAULT_DECISIONS, DEFAULT_PROGRESS, HANDOFFS, *record_files(workspace, HANDOFFS)),
        *sources,
        *(file.rpartition("/")[0] for file in sources if "/" in file),
        UNDO,  # Every write of the journal's changes it, wherever that puts a new file.
    }
    git_folders = {workspace.git.dir, workspace.git.common_dir} if workspace.git.dir else ()
    return [
        *(os.path.join(workspace.root, *file.split("/")) for file in files),
        *(os.path.join(folder, name) for folder in git_folders for name in _GIT_FILES),
    ]


def refresh_hook_cache(workspace: Workspace, key: str) -> HookCache:
    """Give the quick path's cache, and make it anew if it is out of date."""
    if cache := ConversationFiles(workspace.root, key).read_cache():
        return cache
    # Stamps come first: a change made while the files are read must spoil the cache.
    stamps = {path: cache_stamp(path) for path in _cache_sources(workspace, key)}
    current = workspace.fresh()
    own = (live for live in read_open_sessions(current).records if live.session.key == key)
    work = tasks_of(current, next(own, None)).active
    warned = (name for warning in worth_interrupting(current) for name in warning.names)
    cache = HookCache(
        stamps,
        scope=list(work.scope if work else ()),
        remarks={},
        warned_names=sorted({name.rpartition("/")[2] for name in warned}),
        warn_at=current.config.context_warn,
        checks=[check.command for check in current.config.checks],
        has_failures=any(failure.is_open for failure in read_failures(current).records),
    )
    save_hook_cache(workspace, key, cache)
    current.save_caches()
    return cache


def save_hook_cache(workspace: Workspace, key: str, cache: HookCache) -> None:
    local_state.save(workspace, f"open/{key}.cache", vars(cache))


def is_hooked(workspace: Workspace, key: str) -> bool:
    """Tell whether hooks have seen this conversation begin, and have not seen it end."""
    return workspace.exists(f"{OPEN}/{key}.cache")


def save_context(workspace: Workspace, key: str, percent: float | None) -> None:
    """Keep how full the context is, if that has changed: every write wakes the app."""
    name = f"open/{key}.context"
    if local_state.load_or_empty(workspace, name).get("percent") != percent:
        local_state.save(workspace, name, None if percent is None else {"percent": percent})


def claim_reminder(workspace: Workspace, key: str) -> bool:
    """Take the right to give a conversation's one reminder. Only the first who asks gets it."""
    file = f"{OPEN}/{key}.reminded"
    try:
        with open(workspace.path(file), "xb"):
            return True
    except FileExistsError:
        return False
    except OSError as error:
        raise JournalError(f"{file} cannot be written: {cause_of(error)}.") from None


def hold_lines(workspace: Workspace, key: str, lines: list[str]) -> None:
    """Keep lines for the agent until an event comes whose answer it reads."""
    with locked(workspace):
        held = dict.fromkeys([*take_held_lines(workspace, key), *lines])
        local_state.save(workspace, f"open/{key}.held", {"lines": list(held)[-5:]})


def take_held_lines(workspace: Workspace, key: str) -> list[str]:
    if not workspace.exists(f"{OPEN}/{key}.held"):
        return []
    with locked(workspace):
        lines = local_state.load_or_empty(workspace, f"open/{key}.held").get("lines")
        local_state.save(workspace, f"open/{key}.held", None)
    return list(map(str, lines)) if isinstance(lines, list) else []


def forget_conversation(workspace: Workspace, key: str) -> None:
    for ending in ("cache", "context", "held", "reminded", "process"):
        local_state.save(workspace, f"open/{key}.{ending}", None)


def read_trail(key: str) -> dict[str, float]:
    """Give each repository that a conversation has been in, and when a hook last saw it there."""
    visits = user_state.load(f"{_TRAILS}/{key}").items()
    return {root: at for root, at in visits if isinstance(at, float) and os.path.isdir(root)}


def extend_trail(key: str, root: str) -> None:
    with suppress(JournalError):  # A trail only helps to follow an agent.
        user_state.save(f"{_TRAILS}/{key}", read_trail(key) | {root: time.time()})


def forget_trail(key: str) -> None:
    with suppress(OSError):
        remove_file(os.path.join(user_state.state_folder(), _TRAILS, key))


def sweep_conversations(workspace: Workspace) -> None:
    """Remove the files and the trails of conversations that were closed long ago."""
    names = set(workspace.names(OPEN))
    closed = (name for name in names if f"{name.partition('.')[0]}.json" not in names)
    _remove_older(workspace.path(OPEN), closed, 7 * _DAY)
    with suppress(JournalError):
        trails = os.path.join(user_state.state_folder(), _TRAILS)
        _remove_older(trails, names_in(trails), 30 * _DAY)


def _remove_older(folder: str, names: Iterable[str], seconds: float) -> None:
    for path in (os.path.join(folder, name) for name in names if name.startswith("agent-")):
        with suppress(OSError):
            if time.time() - os.lstat(path).st_mtime > seconds:
                remove_file(path)


def remember_error(
    start: str, call: str, error: BaseException, *, needs_journal: bool = False
) -> None:
    """Keep what went wrong in a hook for `journal doctor`: each message once, and no payload."""
    workspace = Workspace.find(start if os.path.isdir(start) else ".")
    if not (workspace.exists(JOURNAL) if needs_journal else workspace.is_project):
        return
    if isinstance(error, JournalError):
        cause = str(error)
    elif isinstance(error, ValueError):
        cause = f"The call or its payload is malformed: {error}"
    else:
        cause = f"{type(error).__name__}: {error}"
    message = clip(one_line(cleaned(workspace.root, f"{call[:80]}: {cause[:2000]}")), 400)
    errors = local_state.load_or_empty(workspace, _ERRORS)
    errors.pop(message, None)
    errors[message] = stamp(now())
    local_state.save(workspace, _ERRORS, dict(list(errors.items())[-_MOST_ERRORS:]))


def recent_errors(workspace: Workspace) -> list[str]:
    """Describe the errors that hooks swallowed in the last three days, the latest first."""
    return [
        f"A hook swallowed an error {age(str(at), now())}. {message}"
        for message, at in reversed(local_state.load_or_empty(workspace, _ERRORS).items())
        if now().timestamp() - epoch(str(at)) < 3 * _DAY
    ]
