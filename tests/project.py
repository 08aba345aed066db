"""What the tests of the commands share: a small project with a real check, and ways to look."""

import json
import os
import shlex
import sys
from datetime import timedelta

from journal.text.moments import now, stamp

PYTHON = f"{shlex.quote(sys.executable)} -S -B"
UNITTEST = f"{PYTHON} -m unittest"
# Says what pytest would, without the time that pytest takes to start.
QUICK_CHECK = (
    "if grep -q BUG app.py; then echo '=== short test summary info ===';"
    " echo 'FAILED tests/test_app.py::test_value - AssertionError: wrong value';"
    " echo '1 failed, 57 passed in 0.31s'; exit 1;"
    " else echo '58 passed in 0.29s'; fi"
)
GIT_MOVES = (
    "git add -A; git commit -qm c{n}",
    "git add -A; git commit -qm c{n}",
    "git checkout -qb b{n}",
    "git checkout -qf main",
    "git checkout -q -",
    "git checkout -q --detach",
    "git stash -uq",
    "git stash pop -q || git reset -q --hard",
    "git stash drop -q",
    "git reset -q --hard",
    "git reset -q --hard HEAD~ && test -e .journal/config.toml || git reset -q --hard ORIG_HEAD",
    "git clean -fdxq",
    "git branch --list 'b*' | head -1 | xargs git branch -qD",
    "git merge -q --no-edit - || git merge --abort",
    "git rebase -q main || git rebase --abort",
    "git sparse-checkout set src",
    "git sparse-checkout disable",
)


def add_check(repo, command=QUICK_CHECK, name="tests"):
    repo.journal("init", "--check", f"{name}={command}")
    repo.commit("Add a check")


def clock_out(repo, *options, summary="Worked"):
    return repo.json("out", "--summary", summary, *options)


def snapshot(folder, *, local=True):
    """The bytes of every file outside git's folder."""
    files = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != ".git" and (local or name != "local")]
        for path in (os.path.join(parent, name) for name in names):
            with open(path, "rb") as file:
                files[os.path.relpath(path, folder)] = file.read()
    return files


def texts(repo, role):
    return [item["text"] for item in repo.json("status")["progress"][role]]


def findings(repo):
    return repo.json("drift")["findings"]


def kinds(repo):
    return [finding["kind"] for finding in findings(repo)]


def records(repo, folder):
    paths = sorted((repo.path / ".journal" / folder).glob("*.md"))
    return [path.relative_to(repo.path).as_posix() for path in paths]


def replace(repo, file, old, new):
    assert old in repo.read(file)
    repo.write(file, repo.read(file).replace(old, new))


def move_clock_in_back(repo, hours):
    file = ".journal/local/open/person.json"
    started = stamp(now() - timedelta(hours=hours))
    repo.write(file, json.dumps(json.loads(repo.read(file)) | {"started": started}))
