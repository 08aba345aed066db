"""Asks the git command. Nothing here takes a lock or changes the repository."""

import os
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from journal.errors import JournalError
from journal.machine.disk import kind_of, read_file, real_path
from journal.observing import cannot_repeat, is_noting_git, observed
from journal.repo.git.model import DELETED, Commit, GitState
from journal.text.system_bytes import from_system, to_system

# No git command tells of a rebase in a form for programs. Both ref formats have these folders.
REBASE_FOLDERS = ("rebase-merge", "rebase-apply")
_HEAD_IN_REFTABLE = "refs/heads/.invalid"
# A plain status takes index.lock and would fail the user's own git add.
ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "GIT_NO_LAZY_FETCH": "1"}
# Inside a git hook these would point us at another repository or index.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
SETTINGS = ("diff.autoRefreshIndex=false", "log.showSignature=false")
_OPTIONS = tuple(word for setting in SETTINGS for word in ("-c", setting))
_STATUS = (
    "status", "--porcelain=v2", "-z", "-b", "-uall", "--no-renames", "--no-ahead-behind",
    "--ignore-submodules=none",
)  # fmt: skip
LOG_OPTIONS = (
    "--no-merges", "--raw", "--root", "--no-abbrev", "--no-renames", "-z", "--encoding=UTF-8",
    "--format=%x01%H%x02%aN%x02%ae%x02%at%x02%s",
)  # fmt: skip


class GitAnswer(NamedTuple):
    code: int
    out: str
    error: str


class Uncommitted(NamedTuple):
    path: str
    head_mode: str  # empty if HEAD has no such file
    head_content: str
    mode: str  # empty if git does not track it
    staged: str = ""  # git's letter for the change in the index, and U if it is unmerged


class WorkingTree(NamedTuple):
    branch: str | None
    head: str | None
    changes: tuple[Uncommitted, ...]


def git_environment() -> dict[str, str]:
    return {k: v for k, v in os.environ.items() if k not in _INHERITED} | ENVIRONMENT


def is_hash(text: str) -> bool:
    """Tell a commit's hash. Hashes come from files, so no other text may reach git's arguments."""
    return 4 <= len(text) <= 64 and not text.lower().strip("0123456789abcdef")


def _small_file(*parts: str) -> str:
    try:
        return from_system(read_file(os.path.join(*parts), "") or b"").strip()
    except JournalError:
        return ""


@observed
def is_empty_folder(path: str, /) -> bool:
    """Tell an empty folder. Codex's sandbox makes an empty `.git`, which is no repository."""
    try:
        return not os.listdir(path)
    except OSError:
        return False


def _run(root: str, arguments: tuple[str, ...], stdin: str, index: str) -> GitAnswer:
    try:
        done = subprocess.run(
            ["git", *_OPTIONS, *arguments],
            cwd=root,
            env=git_environment() | ({"GIT_INDEX_FILE": index} if index else {}),
            input=to_system(stdin),
            capture_output=True,
        )
    except FileNotFoundError:
        return GitAnswer(127, "", "git is not installed")
    except (OSError, ValueError) as error:
        return GitAnswer(126, "", f"git cannot be run: {error}")
    return GitAnswer(done.returncode, from_system(done.stdout), from_system(done.stderr).strip())


@observed
def _run_noted(root: str, arguments: tuple[str, ...], stdin: str, index: str, /) -> GitAnswer:
    return _run(root, arguments, stdin, index)


class Git:
    def __init__(self, root: str) -> None:
        self.root = root
        self._failure = ""
        self._answers: dict[tuple[str, ...], str | None] = {}

    @cached_property
    def dir(self) -> str:
        """Find this worktree's git folder, or give "" outside a repository."""
        path = os.path.join(self.root, ".git")
        if kind_of(path) == "folder":
            return "" if is_empty_folder(path) else path
        pointer = _small_file(path).removeprefix("gitdir: ")
        return real_path(os.path.join(self.root, pointer)) if pointer else ""

    @cached_property
    def common_dir(self) -> str:
        shared = self.dir and os.path.join(self.dir, _small_file(self.dir, "commondir"))
        return shared and real_path(shared)

    def run(self, *arguments: str, stdin: str = "", index: str = "") -> GitAnswer:
        """Run a command. `index` is a file to use in place of the repository's own."""
        if not self.dir and arguments[0] != "init":
            return GitAnswer(128, "", "this folder is not in a git repository")
        if is_noting_git():
            return _run_noted(self.root, arguments, stdin, index)
        answer = _run(self.root, arguments, stdin, index)
        if answer.code not in (0, 1):  # An error is more than a no, and may pass.
            cannot_repeat()
        return answer

    def ask(self, *arguments: str) -> str | None:
        """Give git's output, or None if it failed. The same question is asked only once."""
        if arguments not in self._answers or is_noting_git():
            answer = self.run(*arguments)
            self._answers[arguments] = None if answer.code else answer.out
        return self._answers[arguments]

    @cached_property
    def tree(self) -> WorkingTree | None:
        answer = self.run(*_STATUS)
        if answer.code:
            self._failure = answer.error.partition("\n")[0].removeprefix("fatal: ")
            return None
        return _parse_status(answer.out)

    @property
    def absence(self) -> str:
        """Say why git cannot answer, or give "" if it can."""
        return "" if self.tree else self._failure or "git failed"

    def require(self, purpose: str) -> WorkingTree:
        if self.tree is None:
            raise JournalError(f"{purpose} needs git, but {self.absence}.")
        return self.tree

    @property
    def state(self) -> GitState | None:
        tree = self.tree
        paths = dict.fromkeys(change.path for change in tree.changes) if tree else {}
        return tree and GitState(tree.branch, tree.head, tuple(paths))

    @property
    def head(self) -> str:
        return (self.tree and self.tree.head) or ""

    @cached_property
    def branch(self) -> str:
        """Name the branch that is checked out or being rebased, or give "" when detached."""
        # The app's first frame needs this, and must not wait for git where HEAD itself says it.
        ref = self.dir and _small_file(self.dir, "HEAD").removeprefix("ref: ")
        if ref == _HEAD_IN_REFTABLE:
            ref = (self.ask("symbolic-ref", "-q", "HEAD") or "").strip()
        if self.dir and not ref.startswith("refs/"):
            rebased = (_small_file(self.dir, folder, "head-name") for folder in REBASE_FOLDERS)
            ref = next(filter(None, rebased), "")
        return ref.partition("refs/heads/")[2]

    @property
    def is_shallow(self) -> bool:
        return bool(self.cut_off)

    @cached_property
    def user(self) -> tuple[str, str]:
        """Give the name and email that a commit would carry, if the user has set them."""
        identity = self.ask("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT") or ""
        name, _, rest = identity.partition(" <")
        return name, rest.partition(">")[0]

    def resolve(self, revision: str) -> str | None:
        """Give the full hash of a commit, if this clone has it."""
        if self.head.startswith(revision) and len(revision) >= 7:
            return self.head
        found = self.ask(
            "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}"
        )
        return found and found.strip()

    def has_ancestor(self, commit: str) -> bool:
        if not is_hash(commit) or not self.head:
            return False
        if self.head.startswith(commit):
            return True
        return self.ask("merge-base", "--is-ancestor", commit, self.head) is not None

    def is_tracked(self, file: str) -> bool:
        return bool(self.ask("--literal-pathspecs", "ls-files", "-z", "--", file))

    def is_committed(self, file: str) -> bool:
        """Tell whether HEAD has a file that exists."""
        changes = self.tree.changes if self.tree else ()
        change = next((change for change in changes if change.path == file), None)
        return bool(change.head_mode) if change else self.is_tracked(file)

    def commits(
        self, revision: str, *options: str, paths: Sequence[str] = (), most: int = 200
    ) -> list[Commit]:
        """List commits, the newest first and without merges."""
        limits = (f"-n{most}", *options, "--end-of-options", revision, "--", *paths)
        return self.parse_log(self.ask("log", *LOG_OPTIONS, *limits) or "")

    @cached_property
    def cut_off(self) -> frozenset[str]:
        """List the commits at which a shallow clone ends."""
        return frozenset(self.dir and _small_file(self.common_dir, "shallow").split())

    def parse_log(self, output: str) -> list[Commit]:
        """Read what `LOG_OPTIONS` print.

        A shallow clone's oldest commits get no files, since git lists the whole tree for them.
        """
        commits = (_parse_commit(part) for part in f"\0{output}".split("\0\x01")[1:])
        return [c._replace(contents=()) if c.hash in self.cut_off else c for c in commits]

    def contents_at(self, commit: str, paths: Iterable[str]) -> dict[str, str]:
        """Give the content id of each path in a commit."""
        wanted = sorted(set(paths))
        contents = dict.fromkeys(wanted, DELETED)
        if wanted and is_hash(commit):
            named = wanted if len(wanted) < 100 else ()
            listed = self.ask("--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--", *named)
            for row in (listed or "").split("\0"):
                facts, _, path = row.partition("\t")
                if path in contents:
                    contents[path] = facts.split()[2][: len(DELETED)]
        return contents

    def stream(self, *arguments: str, separator: bytes) -> Iterator[str]:
        """Yield git's output in parts, for as long as they are wanted.

        This is not `observed`, so the arguments must name commits by their hashes.
        """
        with subprocess.Popen(
            ["git", *_OPTIONS, *arguments],
            cwd=self.root,
            env=git_environment() | {"GIT_FLUSH": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as process:
            assert process.stdout
            try:
                rest = b""
                while data := os.read(process.stdout.fileno(), 1 << 16):
                    *parts, rest = (rest + data).split(separator)
                    yield from map(from_system, parts)
                if process.wait():
                    cannot_repeat()
                yield from_system(rest)
            finally:
                process.kill()


def _parse_status(output: str) -> WorkingTree:
    headers = {}
    changes = []
    for row in output.split("\0"):
        if row.startswith("# "):
            key, _, value = row[2:].partition(" ")
            headers[key] = value
        elif row.startswith("? "):
            changes.append(Uncommitted(row[2:].rstrip("/"), "", "", ""))
        elif row:
            # An unmerged row lists three stages, of which the second is HEAD's.
            parts = row.split(" ", 10 if row[0] == "u" else 8)
            mode, content, now = (parts[n] for n in ((4, 8, 6) if row[0] == "u" else (3, 6, 5)))
            staged = "U" if row[0] == "u" else parts[1][0].strip(".")
            changes.append(Uncommitted(parts[-1], mode.lstrip("0"), content, now, staged))
    branch, head = headers.get("branch.head"), headers.get("branch.oid")
    return WorkingTree(
        None if branch == "(detached)" else branch,
        None if head == "(initial)" else head,
        tuple(changes),
    )


def _parse_commit(text: str) -> Commit:
    header, *rows = text.split("\0")
    commit, author, email, authored, subject = header.split("\x02", 4)
    contents = tuple(
        (path, facts.split()[3][: len(DELETED)])
        for facts, path in zip(rows[::2], rows[1::2], strict=False)
    )
    return Commit(commit, subject, author, email, float(authored or 0), contents)
