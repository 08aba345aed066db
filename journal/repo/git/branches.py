"""Whether a record made on some branch belongs to the one that is checked out."""

from journal.repo.git import reflog
from journal.repo.git.command import Git, is_hash
from journal.repo.git.commits import commit_that_added
from journal.repo.git.elsewhere import BRANCHES, tips
from journal.repo.git.model import DELETED

_TRUNKS = ("main", "master", "trunk", "develop")


def _tips(git: Git) -> dict[str, str]:
    refs = tips(git).items()
    return {name.removeprefix(BRANCHES): tip for name, tip in refs if name.startswith(BRANCHES)}


def current_name(git: Git, branch: str) -> str:
    """Give a branch's name after any renames. One that was deleted keeps its last name."""
    if not branch or branch == git.branch or branch in _tips(git):
        return branch
    return reflog.renamed_branches(git).get(branch, branch)


def _is_parent(git: Git, branch: str) -> bool:
    """Tell whether the current branch was started from this one, directly or through others."""
    if branch in _TRUNKS and git.branch not in _TRUNKS:
        return True
    seen, child = set(), git.branch
    while child and child not in seen:
        seen.add(child)
        child = current_name(git, reflog.started_from(git, child))
    return branch in seen


def _has_arrived(git: Git, branch: str, commit: str, tip: str) -> bool:
    """Tell whether a branch's work, as far as a record knew it, is in the current branch.

    The commit that a branch began at is an ancestor of its siblings too, and proves nothing.
    """
    if _is_parent(git, branch):
        return not commit or git.has_ancestor(commit) or git.has_ancestor(tip)
    own = reflog.committed_on(git, branch)
    return bool(own) and (git.has_ancestor(tip) or (commit in own and git.has_ancestor(commit)))


def _was_copied(git: Git, commit: str) -> bool:
    """Tell whether a squash or a rebase brought here all the changes up to a commit."""
    if not is_hash(commit) or not git.head:
        return False
    changed = git.ask("diff", "--name-only", "--no-renames", "-z", f"{git.head}...{commit}") or ""
    wanted = git.contents_at(commit, filter(None, changed.split("\0"))).items()
    since = git.commits(f"{commit}..{git.head}") if wanted else []
    return bool(wanted) and wanted <= {pair for each in since for pair in each.contents}


def _was_swept_up(git: Git, file: str, tip: str) -> bool:
    """Tell whether this working tree committed a record that its own branch never held."""
    if git.contents_at(tip, [file])[file] != DELETED:
        return False
    return commit_that_added(git, file) in reflog.committed_since(git, 0)


def belongs_here(git: Git, branch: str, commit: str, file: str) -> bool:
    """Tell whether a record was made on this branch or one of its ancestors.

    That the file is here does not settle it: until a record is committed it follows the user
    through every switch, and a commit on the wrong branch may then sweep it up.
    """
    if git.tree is None:
        return True
    branch = current_name(git, branch)
    if branch and branch == git.branch:
        return True
    tip = _tips(git).get(branch)
    if tip is None:  # deleted, detached, or another clone's
        if not commit or git.is_committed(file):
            return True
        return git.has_ancestor(commit) or _was_copied(git, commit)
    if _has_arrived(git, branch, commit, tip):
        return True
    return not _was_swept_up(git, file, tip) if git.is_committed(file) else _was_copied(git, tip)
