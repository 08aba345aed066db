"""What the journal keeps for itself, only its user can read."""

import os
import stat
from pathlib import Path

import pytest

from tests.project import add_check, clock_out, records


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def open_to_others(*folders):
    """The files that someone who can enter these folders can read."""
    found = []
    for top in folders:
        for parent, inner, names in os.walk(top):
            inner[:] = [n for n in inner if os.stat(f"{parent}/{n}").st_mode & 0o011]
            paths = (os.path.join(parent, name) for name in names)
            found += [path for path in paths if os.stat(path).st_mode & 0o044]
    return found


def readable_copies(repo, home, words):
    paths = open_to_others(repo.path, home)
    return [path for path in paths if words.encode() in Path(path).read_bytes()]


def own_folders(repo, home):
    return [
        repo.path / ".journal/local",
        repo.path / ".git/journal-copies",
        repo.path / ".git/journal-cache",
        home / "state/session-journal",
    ]


def test_no_copy_of_a_private_file_is_more_open_than_the_file(repo, scratch_home):
    done = "".join(f"- [x] Billed Dana {hours} hours\n" for hours in range(14))
    repo.write(
        "PROGRESS.md", f"# Progress\n\n## Done\n{done}\n## Next steps\n- Ask HR about Dana\n"
    )
    (repo.path / "PROGRESS.md").chmod(0o600)
    repo.journal("brief")
    for command in (("in", "Ask HR about Dana"), ("add", "next", "Go"), ("undo",), ("tidy",)):
        repo.journal(*command)
    repo.journal("done", "Ask HR")
    clock_out(repo)
    assert "Dana" in repo.read(*records(repo, "archive"))
    assert readable_copies(repo, scratch_home, "Dana") == []


def test_records_are_as_open_as_the_users_files(repo):
    clock_out(repo)
    assert stat.S_IMODE((repo.path / records(repo, "sessions")[0]).stat().st_mode) == 0o644


def test_its_folders_are_private_also_where_an_earlier_version_made_them(repo, scratch_home):
    repo.journal("brief")
    add_check(repo)
    clock_out(repo)
    folders = own_folders(repo, scratch_home)
    assert [stat.S_IMODE(folder.stat().st_mode) for folder in folders] == [0o700] * 4
    for folder in folders:
        folder.chmod(0o755)
    repo.journal("next")
    assert [stat.S_IMODE(folder.stat().st_mode) for folder in folders] == [0o700] * 4


def test_a_local_folder_that_came_with_the_clone_is_never_committed(repo):
    repo.write(".journal/local/.gitignore", "# nothing\n")
    repo.write(".journal/local/last-clock-out.json", "{}")
    before = repo.commit("Add a local folder")
    clock_out(repo, "--commit-all")
    changed = repo.git("diff", "--name-only", before, "HEAD").split()
    assert changed and [file for file in changed if "/local/" in file] == []
