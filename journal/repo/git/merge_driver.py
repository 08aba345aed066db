"""Git's side of the merge driver: its config entry, the age of a version, and the plain merge."""

import os
import shlex
import shutil
import sysconfig
from tempfile import TemporaryDirectory

from journal.errors import JournalError
from journal.repo.git.command import Git, is_hash

DRIVER = "journal"
_SECTION = f"merge.{DRIVER}"
# The shell falls back, not the journal, so this holds too when the journal is gone or crashes.
_ORDINARY_MERGE = "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B"
_COMMITS_SEARCHED = 200


def driver_command() -> str:
    """Write the command for git, with the journal's full path: graphical clients lack our PATH."""
    program = shutil.which("journal", path=sysconfig.get_path("scripts")) or "journal"
    quoted = shlex.quote(program.replace(os.sep, "/")).replace("%", "%%")
    return f"{quoted} merge -- %O %A %B %P || {_ORDINARY_MERGE} || exit 1"


def configured_driver(git: Git) -> str:
    return git.run("config", "--get", f"{_SECTION}.driver").out.strip()


def can_run_driver(git: Git) -> bool:
    program = configured_driver(git).partition(" merge ")[0].strip("'").replace("%%", "%")
    return bool(program and shutil.which(program))


def set_driver(git: Git, command: str) -> None:
    """Write the driver's command into this clone's config, or without one remove its section."""
    if command:
        answer = git.run("config", "--local", "--replace-all", f"{_SECTION}.driver", command)
    else:
        answer = git.run("config", "--local", "--remove-section", _SECTION)
    if answer.code:
        raise JournalError(f"Git's config cannot be changed: {answer.error}")


def commit_holding(git: Git, file: str, version: str) -> str | None:
    """Find a commit with this version of a file. Git gives a driver only the contents."""
    content = git.run("hash-object", "--no-filters", "--", version).out.strip()
    incoming = (name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_"))
    listed = git.ask(
        "rev-list", f"-n{_COMMITS_SEARCHED}", "--exclude=refs/stash", "--all",
        *filter(is_hash, incoming), "--", f":(literal){file}",
    )  # fmt: skip
    commits = (listed or "").split()
    questions = "".join(f"{commit}:{file}\n" for commit in commits)
    held = git.run("cat-file", "--batch-check=%(objectname)", stdin=questions).out.splitlines()
    return next((c for c, blob in zip(commits, held, strict=False) if blob == content), None)


def merge_lines(git: Git, base: str, ours: str, theirs: str) -> str | None:
    """Merge as `git merge-file` does. Return None where lines collide."""
    with TemporaryDirectory() as folder:
        paths = [os.path.join(folder, name) for name in ("ours", "base", "theirs")]
        for path, text in zip(paths, (ours, base, theirs), strict=True):
            with open(path, "w", encoding="utf-8", newline="") as file:
                file.write(text)
        if git.run("merge-file", "--quiet", *paths).code:
            return None
        with open(paths[0], encoding="utf-8", newline="") as file:
            return file.read()
