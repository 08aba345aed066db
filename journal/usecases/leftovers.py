"""What a session should not leave in the code."""

from journal.rules.leftovers import Leftover, find_leftovers
from journal.store.git import is_hash
from journal.store.workspace import Workspace
from journal.usecases.observe import Observed

# The user's own diff settings would change what is parsed.
_PLAIN_DIFF = (
    "diff", "--no-ext-diff", "--no-textconv", "--no-color", "-U0",
    "--src-prefix=a/", "--dst-prefix=b/",
)  # fmt: skip
_MOST_NEW_FILES = 30


def leftovers(workspace: Workspace, observed: Observed) -> list[Leftover]:
    """Debugging lines and conflict markers that the session's changes added."""
    git = workspace.git
    if git.tree is None:
        return []
    diffs = [git.run(*_PLAIN_DIFF, observed.base, "--").out] if is_hash(observed.base) else []
    new = [c.path for c in git.tree.changes if not c.mode and c.path in observed.files]
    diffs += [
        git.run(*_PLAIN_DIFF, "--no-index", "--", "/dev/null", path).out
        for path in new[:_MOST_NEW_FILES]
    ]
    return [
        found for diff in diffs for found in find_leftovers(diff) if found.file in observed.files
    ]
