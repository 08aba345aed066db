"""Commits chosen files as `git commit` would, and leaves the rest of the index as it was.

The commit is made from a copy of the index, so a refusal or a kill has nothing to take back.
It never pushes.
"""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress

from journal.errors import JournalError
from journal.machine.disk import cause_of, write_new
from journal.repo.git.command import REBASE_FOLDERS, Git, git_environment
from journal.text.plain import some, strip_ansi
from journal.text.system_bytes import to_system
from journal.vendors import with_sandbox_note

_REFS_OF_OPERATIONS = {
    "MERGE_HEAD": "a merge",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
}
# These are no refs, so they are files in both ref formats.
_FILES_OF_OPERATIONS = dict.fromkeys(REBASE_FOLDERS, "a rebase") | {"BISECT_LOG": "a bisect"}
_MOST_LINES = 30

# Once HEAD has moved, the real index must follow it, or the user's next commit would revert this
# one. A shell does both, since it goes on when we are killed. It also takes in what hooks staged.
_COMMIT = """
trap : INT TERM HUP QUIT
before=$(git rev-parse -q --verify HEAD)
GIT_INDEX_FILE=$1/index git commit -F "$1/message"
code=$?
if [ "$(git rev-parse -q --verify HEAD)" != "$before" ]; then
    code=0
    git diff-tree -r -z --root --name-only --no-commit-id HEAD >>"$1/paths"
    for wait in 0 1 2; do
        sleep $wait
        git --literal-pathspecs reset -q --pathspec-from-file="$1/paths" --pathspec-file-nul &&
            break
    done
fi
rm -rf "$1"
exit $code
"""


class CommitRefusedError(JournalError):
    """Git or one of its hooks said no. The files and the index are as they were."""


def is_unborn_repository(git: Git, path: str) -> bool:
    """Tell a nested repository without a commit, for which git refuses the whole commit."""
    nested = Git(os.path.join(git.root, path))
    return bool(nested.dir) and not os.path.islink(nested.root) and not nested.head


def _operations_under_way(git: Git) -> Iterator[str]:
    for name, operation in _FILES_OF_OPERATIONS.items():
        if os.path.exists(os.path.join(git.dir, name)):
            yield operation
    for ref, operation in _REFS_OF_OPERATIONS.items():
        if not git.run("rev-parse", "-q", "--verify", ref).code:
            yield operation


def _refuse_unless_at_rest(git: Git) -> None:
    tree = git.require("Committing")
    if operation := next(_operations_under_way(git), ""):
        raise CommitRefusedError(f"Nothing was committed, since {operation} is under way.")
    if unmerged := [change.path for change in tree.changes if change.staged == "U"]:
        raise CommitRefusedError(f"Nothing was committed. Still unmerged: {some(unmerged)}.")
    if os.path.exists(lock := os.path.join(git.dir, "index.lock")):
        raise CommitRefusedError(
            f"Nothing was committed, since {lock} exists.\n"
            "Another git command is running, or one crashed and left it behind."
        )


def _refusal(code: int, output: str) -> CommitRefusedError:
    """Word git's refusal. Of a long report both ends are kept, since the cause may be at either."""
    said = strip_ansi(output).strip().splitlines()
    if len(said) > _MOST_LINES:
        half = _MOST_LINES // 2
        said[half:-half] = [f"… {len(said) - 2 * half} more lines"]
    said = said or [f"It exited with {code} and no message, as when a hook says no."]
    return CommitRefusedError("\n".join(["Git refused the commit:", *(f"  {s}" for s in said)]))


def _stage(git: Git, paths: Sequence[str], index: str) -> None:
    chosen, changes = set(paths), git.require("Committing").changes
    # What the user took out of the index stays out, though it may still be on disk.
    removed = {change.path for change in changes if change.staged == "D"} & chosen
    others = [f":(literal){c.path}" for c in changes if c.staged and c.path not in chosen]
    with suppress(FileNotFoundError):
        shutil.copy2(os.path.join(git.dir, "index"), index)
    steps = (
        (others, ("reset", "-q", "--pathspec-from-file=-", "--pathspec-file-nul")),
        (
            sorted(chosen - removed),
            ("update-index", "--add", "--remove", "--replace", "-z", "--stdin"),
        ),
    )
    for listed, command in steps:
        if listed and (answer := git.run(*command, stdin="\0".join(listed), index=index)).code:
            raise _refusal(answer.code, answer.error)


def _run_commit(git: Git, folder: str) -> None:
    # An alias runs in git's own shell, which Windows has too.
    # A pipe would keep us waiting for any job that a hook leaves running.
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            ["git", "-c", f"alias.journal-commit=!{_COMMIT}#", "journal-commit", folder],
            cwd=git.root,
            env=git_environment(),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        try:
            code = process.wait()
        except KeyboardInterrupt:
            raise CommitRefusedError("Interrupted. `git log` shows what was committed.") from None
        if code:
            output.seek(0)
            raise _refusal(code, output.read().decode(errors="replace"))


def commit_files(git: Git, paths: Sequence[str], message: str) -> str:
    """Commit files, and give the short hash, or "" if they hold nothing to commit."""
    _refuse_unless_at_rest(git)
    try:
        folder = tempfile.mkdtemp(prefix="journal-commit-", dir=git.dir)
    except OSError as error:
        cause = f"{git.dir} cannot be written: {cause_of(error)}."
        raise CommitRefusedError(with_sandbox_note(cause)) from None
    index = os.path.join(folder, "index")
    try:
        _stage(git, paths, index)
        is_same = (
            git.head
            and not git.run(
                "diff-index", "--cached", "--quiet", "--ignore-submodules=none", "HEAD", index=index
            ).code
        )
        write_new(os.path.join(folder, "message"), message.encode())
        write_new(
            os.path.join(folder, "paths"), b"".join(to_system(path) + b"\0" for path in paths)
        )
    except BaseException:
        shutil.rmtree(folder)
        raise
    if is_same:
        shutil.rmtree(folder)
        return ""
    _run_commit(git, folder)
    return git.run("rev-parse", "HEAD").out[:7]
