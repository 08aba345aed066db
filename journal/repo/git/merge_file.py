"""Git's ordinary merge of three texts, line by line."""

import os
from tempfile import TemporaryDirectory

from journal.repo.git.command import Git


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
