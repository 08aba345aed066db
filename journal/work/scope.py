"""Whether a file is within a task's scope. The hook after an edit imports this alone."""

from collections.abc import Sequence
from fnmatch import fnmatchcase


def in_scope(path: str, scope: Sequence[str]) -> bool:
    """Tell whether a file, folder or glob of the scope holds a path. An empty scope holds all."""
    patterns = (pattern.removeprefix("./").strip("/") or "." for pattern in scope)
    return not scope or any(
        pattern in (".", path)
        or path.startswith(pattern.removesuffix("/**") + "/")
        or fnmatchcase(path, pattern)
        or fnmatchcase(path, pattern.replace("**/", ""))
        for pattern in patterns
    )
