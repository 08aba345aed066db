"""Whether a record made on some branch belongs to the one that is checked out."""

from journal.store import reflog
from journal.store.git import Git

_TRUNKS = ("main", "master", "trunk", "develop")


def _tips(git: Git) -> dict[str, str]:
    rows = git.ask("for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", "refs/heads") or ""
    return {name: tip for tip, _, name in (row.partition(" ") for row in rows.splitlines())}


def current_name(git: Git, branch: str) -> str:
    """What the branch is called now. One that was deleted keeps its last name."""
    if not branch or branch == git.branch or branch in _tips(git):
        return branch
    return next((name for name in _tips(git) if branch in reflog.former_names(git, name)), branch)


def belongs_here(git: Git, branch: str, commit: str, file: str) -> bool:
    """True for this branch and its ancestors.

    A record that is not committed follows the user through every switch, and the commit that a
    branch began at is an ancestor of its siblings too, so neither alone settles it.
    """
    if branch == git.branch or git.tree is None:
        return True
    branch = current_name(git, branch)
    if branch == git.branch or git.is_committed(file):
        return True
    tip = _tips(git).get(branch)
    if tip is None or branch in _TRUNKS:
        return not commit or git.has_ancestor(commit)
    was_merged_or_built_on = reflog.created_at(git, branch) != tip
    return was_merged_or_built_on and git.has_ancestor(tip)
