"""Making the repository of the demo."""

import os
from collections.abc import Mapping

from journal.errors import JournalError
from journal.repo.git.command import Git


def create_repository(root: str, settings: Mapping[str, str]) -> None:
    os.makedirs(root)
    if (answer := Git(root).run("init", "-q", "-b", "main")).code:
        raise JournalError(f"The demo needs git: {answer.error}.")
    for key, value in settings.items():
        Git(root).run("config", key, value)


def commit_everything(git: Git, message: str, *, date: str, author: str = "") -> None:
    git.run("add", "-A")
    by = [f"--author={author}"] if author else []
    git.run("commit", "-q", "-m", message, f"--date={date}", *by)
