"""The usual edit, recorded in little more than the time that Python takes to start.

Anything unusual is left to `agent_events`, which also fills the cache that this relies on.
"""

from journal.model.agent_event import AgentEvent
from journal.store.hook_cache import HookCache, SessionFiles, file_in


def _fits(path: str, pattern: str) -> bool:
    first, *rest = pattern.split("*")
    if not rest or not path.startswith(first):
        return path == pattern
    at = len(first)
    for part in rest[:-1]:
        at = path.find(part, at)
        if at < 0:
            return False
        at += len(part)
    return path[at:].endswith(rest[-1])


def is_plainly_in_scope(path: str, scope: list[str]) -> bool:
    """Never true where `in_scope` is false. Only stars are read, which needs no `re`."""
    patterns = (pattern.removeprefix("./").strip("/") or "." for pattern in scope)
    return not scope or any(
        pattern == "."
        or path.startswith(pattern + "/")
        or (
            "[" not in pattern and (_fits(path, pattern) or _fits(path, pattern.replace("**/", "")))
        )
        for pattern in patterns
    )


def _has_news(files: SessionFiles, cache: HookCache) -> bool:
    return files.has("held") or (
        files.context_percent() >= cache.warn_at and not files.has("reminded")
    )


def take_quickly(start: str, event: AgentEvent) -> bool:
    """False if the event needs the whole journal. Nothing was written then."""
    if event.kind not in ("edit", "pause") or "/" in event.conversation:
        return False
    files = SessionFiles.around(start, f"agent-{event.conversation}")
    cache = files.cache()
    if cache is None or (event.can_answer and _has_news(files, cache)):
        return False
    paths = [
        path for named in event.paths if (path := file_in(files.root, event.folder or start, named))
    ]
    if not all(path in cache.remarks or is_plainly_in_scope(path, cache.scope) for path in paths):
        return False
    try:
        if paths:
            files.append_edits({path: cache.remarks.get(path, "") for path in paths})
    except OSError:
        return False
    return True
