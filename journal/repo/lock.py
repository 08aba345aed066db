"""One writer at a time. The system drops the lock when its process dies."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import get_ident

from locket import LockError, lock_file

from journal.errors import JournalError
from journal.machine.disk import cause_of
from journal.repo.plan import LOCAL
from journal.repo.workspace import Workspace

_held: set[tuple[str, int]] = set()


@contextmanager
def locked(workspace: Workspace, patience: float = 30) -> Iterator[None]:
    """Hold the journal's lock. A thread that has it may take it again."""
    holder, file = (workspace.root, get_ident()), f"{LOCAL}/lock"
    with ExitStack() as held:
        if holder not in _held:
            workspace.make_local()
            try:
                held.enter_context(
                    lock_file(workspace.path(file), timeout=patience, retry_period=0.01)
                )
            except LockError:
                cause = f"Another journal command has held {file} for {patience:g} s"
                raise JournalError(f"{cause}. Nothing was written.") from None
            except OSError as error:
                cause = f"{file} cannot be taken: {cause_of(error)}"
                raise JournalError(f"{cause}. Nothing was written.") from None
            _held.add(holder)
            held.callback(_held.discard, holder)
        yield
