"""What git knows of commits, for the questions that a brief has to ask."""

from collections.abc import Iterable

from journal.repo.git.command import LOG_OPTIONS, Git, is_hash
from journal.repo.git.model import Commit


def is_ancestor(git: Git, commit: str, of: str) -> bool:
    return is_hash(of) and git.ask("merge-base", "--is-ancestor", commit, of) is not None


def is_on_a_ref(git: Git, commit: str) -> bool:
    return bool(git.resolve(commit) and git.ask("for-each-ref", "--count=1", "--contains", commit))


def commit_that_added(git: Git, file: str) -> str:
    """Find the latest commit that added a file, or give ""."""
    added = git.ask("log", "-1", "--format=%H", "--diff-filter=A", "--", f":(literal){file}")
    return (added or "").strip()


def recent_message_lines(git: Git) -> list[str]:
    return (git.ask("log", "-n200", "--format=%s%n%b", git.head) or "").splitlines()


def head_commit(git: Git) -> str:
    """Give HEAD's hash, without the status that `Git.head` takes."""
    return (git.ask("rev-parse", "-q", "--verify", "HEAD") or "").strip()


def commits_named(git: Git, names: Iterable[str]) -> dict[str, Commit]:
    """Find the commit of each hash, whole or short, that this clone still has. Not a merge."""
    hashes = sorted(filter(is_hash, names))
    if not hashes:
        return {}
    options = ("--no-walk", "--ignore-missing", "--stdin")
    listed = git.run("log", *LOG_OPTIONS, *options, stdin="\n".join([*hashes, ""]))
    by_start = {commit.short: commit for commit in git.parse_log(listed.out)}
    return {name: by_start[name[:7]] for name in hashes if name[:7] in by_start}


def made_since(git: Git, moment: float) -> dict[str, float]:
    """Give the time at which each of the user's commits was authored, the newest first."""
    options = ("--no-merges", "--branches", "--reflog", f"--since=@{moment:.0f}")
    rows = (git.ask("log", *options, "--format=%H %at %ae") or "").splitlines()
    fields = (row.split(" ", 2) for row in rows)
    return {name: float(at or 0) for name, at, email in fields if git.user[1] in ("", email)}


def commit_before(git: Git, moment: float) -> str:
    """Find the newest of HEAD's ancestors that was committed before a time, or give ""."""
    return (git.ask("rev-list", "-1", f"--before=@{int(moment) - 1}", "HEAD") or "").strip()
