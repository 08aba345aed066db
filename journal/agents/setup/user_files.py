"""The user's own settings, which lie outside any repository."""

import os
from contextlib import suppress
from functools import cached_property

from journal.errors import JournalError
from journal.machine.disk import cause_of, read_file, remove_file, replace_file
from journal.machine.user_state import state_folder
from journal.repo.model import Config
from journal.repo.plan import LOCAL, Change, Plan
from journal.repo.workspace import Workspace


class UserFiles(Workspace):
    """A `file` is absolute or starts with `~`. What would be local is in the state folder."""

    def __init__(self) -> None:
        super().__init__(os.path.realpath(os.path.expanduser("~")))

    @cached_property
    def config(self) -> Config:
        return Config()

    def real_path(self, file: str) -> str:
        return os.path.realpath(os.path.expanduser(file))

    def path(self, file: str) -> str:
        if file.startswith(f"{LOCAL}/"):
            return state_folder() + file.removeprefix(LOCAL)
        return self.real_path(file)

    def read_bytes(self, file: str) -> bytes | None:
        return read_file(self.path(file), file)

    def _cache_path(self, name: str) -> None:
        return None

    def _put(self, file: str, data: bytes | None) -> None:
        if data is None:
            remove_file(self.path(file))
            return
        if file.startswith(LOCAL):  # A copy of settings may hold a key.
            os.makedirs(os.path.dirname(self.path(file)), mode=0o700, exist_ok=True)
        replace_file(self.path(file), data)

    def apply(self, plan: Plan) -> None:
        """If one file cannot be written, the others are put back."""
        written: list[Change] = []
        for change in plan.changes:
            try:
                self._put(change.file, change.new)
            except OSError as error:
                for earlier in reversed(written):
                    with suppress(OSError):
                        self._put(earlier.file, earlier.old)
                cause = f"{change.file} cannot be written: {cause_of(error)}"
                raise JournalError(f"{cause}. Nothing was written.") from None
            written.append(change)
