"""Reading and replacing one file, by its real path."""

import os
import stat
from contextlib import suppress
from hashlib import blake2b

from journal.errors import JournalError
from journal.observing import observed
from journal.text.limits import MAX_FILE_BYTES


def cause_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


@observed
def read_file(path: str, shown_as: str, limit: int = MAX_FILE_BYTES, /) -> bytes | None:
    """Read a file's bytes, or give None if there is no such file."""
    try:
        # Without O_NONBLOCK, a named pipe in the file's place would hang us.
        flags = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
        descriptor = os.open(path, flags)
        try:
            facts = os.fstat(descriptor)
            if not stat.S_ISREG(facts.st_mode):
                raise JournalError(f"{shown_as} is not a regular file.")
            if facts.st_size > limit:
                raise JournalError(f"{shown_as} is larger than the limit of {limit >> 20} MB.")
            with open(descriptor, "rb", buffering=0, closefd=False) as file:
                return file.readall()
        finally:
            os.close(descriptor)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise JournalError(f"{shown_as} cannot be read: {cause_of(error)}.") from None


def write_new(
    path: str, data: bytes, *, like: str = "", mode: int = 0o666, durable: bool = False
) -> None:
    """Create a file with the mode and owner of `like` if that exists, and else with `mode`."""
    facts = os.stat(like) if like and os.path.exists(like) else None
    at_first = 0o600 if facts else mode
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, at_first)) as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())
    if facts:
        os.chmod(path, stat.S_IMODE(facts.st_mode))
        with suppress(AttributeError, OSError):
            os.chown(path, facts.st_uid, facts.st_gid)


def make_private(folder: str) -> None:
    """Close a folder, and so all that is in it, to other users. It need not exist."""
    with suppress(OSError):  # Some file systems have no modes.
        if (mode := stat.S_IMODE(os.stat(folder).st_mode)) & 0o077:
            os.chmod(folder, mode & ~0o077)


def make_private_folder(folder: str) -> None:
    os.makedirs(folder, mode=0o700, exist_ok=True)
    make_private(folder)


def replace_file(path: str, data: bytes, *, durable: bool = False) -> None:
    """Replace a file, so that readers see the old bytes or the new, never a part."""
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    temporary = os.path.join(folder, f".{name[:40]}.{os.urandom(4).hex()}.tmp")
    try:
        write_new(temporary, data, like=path, durable=durable)
        os.replace(temporary, path)
    finally:
        remove_file(temporary)


def remove_file(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)


@observed
def kind_of(path: str, /) -> str:
    """Tell whether a "file", a "folder" or some "other" thing is there, or "" for nothing."""
    if os.path.isfile(path):
        return "file"
    if os.path.isdir(path):
        return "folder"
    return "other" if os.path.lexists(path) else ""


@observed
def real_path(path: str, /) -> str:
    return os.path.realpath(path)


@observed
def is_link(path: str, /) -> bool:
    return os.path.islink(path)


@observed
def variable(name: str, /) -> str:
    """Read a variable of the environment."""
    return os.environ.get(name, "")


@observed
def names_in(folder: str, /) -> tuple[str, ...]:
    try:
        return tuple(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return ()
    except OSError as error:
        raise JournalError(f"{folder} cannot be listed: {cause_of(error)}.") from None


def new_hash(size: int) -> blake2b:
    return blake2b(digest_size=size)


def digest(*parts: str | bytes, size: int = 12) -> str:
    state = new_hash(size)
    for part in parts:
        state.update(part if isinstance(part, bytes) else part.encode(errors="backslashreplace"))
        state.update(b"\0")
    return state.hexdigest()
