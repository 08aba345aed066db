"""Turns an edit of text into a change of bytes, in the file's own encoding."""

from collections.abc import Callable, Sequence

from journal.errors import FormatError, JournalError, MergeMarkersError
from journal.repo.git.commits import commit_that_added
from journal.repo.plan import JOURNAL, Change
from journal.repo.records import parse_record
from journal.repo.workspace import CONFIG, Workspace
from journal.text.encoding import Decoded
from journal.text.fences import conflict_line
from journal.text.limits import MAX_FILE_BYTES
from journal.text.lines import Splice, spliced, stretches
from journal.text.record import Record

Edit = Callable[[str], str]
Splicing = Callable[[str], Sequence[Splice]]
UNWRITTEN = "Nothing was written."


def splicing(workspace: Workspace, file: str, edit: Splicing, *, start: bytes = b"") -> Change:
    """Plan an edit of a file. If it is saved meanwhile, `edit` is asked again.

    `start` is what a file that does not exist yet is taken to hold.
    """

    def redo(current: bytes | None) -> bytes | None:
        try:
            old = start if current is None else current
            decoded = workspace.decode(old, file)
            splices = edit(decoded.text)
            new = decoded.encode(spliced(decoded.text, splices))
            _refuse_stray_bytes(decoded, splices, old, new)
            return current if new == old else _within_limit(new, current)
        except FormatError as error:
            raise error.located(file, UNWRITTEN) from None

    old = workspace.read_bytes(file)
    workspace.refuse_oversized(file, old)
    if old is None and start:
        _refuse_moved_folder(workspace, file)
    return Change(file, old, redo(old), redo)


def _refuse_moved_folder(workspace: Workspace, file: str) -> None:
    folder = file.rpartition("/")[0]
    is_missing = folder not in ("", JOURNAL) and not workspace.exists(folder)
    if is_missing and commit_that_added(workspace.git, file):
        raise JournalError(
            f"{folder}/ was moved or deleted, with {file}. {UNWRITTEN}\n"
            f"Name the file's new place under [files] in {CONFIG}."
        )


def _refuse_stray_bytes(
    decoded: Decoded, splices: Sequence[Splice], old: bytes, new: bytes
) -> None:
    """Check that every byte outside the splices is equal, which an encoding may not keep."""
    in_old = in_new = len(decoded.bom)
    for stretch in stretches(decoded.text, splices):
        kept, gone, come = (len(each.encode(decoded.codec, "replace")) for each in stretch)
        if not new.startswith(memoryview(old)[in_old : in_old + kept], in_new):
            cause = f"cannot be changed without changing other bytes, in {decoded.codec}"
            raise FormatError(cause, advice="Save it as UTF-8.")
        in_old, in_new = in_old + kept + gone, in_new + kept + come


def rewriting(workspace: Workspace, file: str, edit: Edit, *, start: bytes = b"") -> Change:
    """Plan an edit of a record or a settings file, whose editor returns the whole text."""
    return splicing(workspace, file, lambda text: [Splice(0, len(text), edit(text))], start=start)


def creating(file: str, write: Callable[[], str]) -> Change:
    try:
        return Change(file, None, _within_limit(write().encode(errors="replace")))
    except FormatError as error:
        raise error.located(file, UNWRITTEN) from None


def _within_limit(new: bytes, old: bytes | None = None) -> bytes:
    if len(new) > max(MAX_FILE_BYTES, len(old or b"")):
        raise FormatError("would pass the limit of 8 MB")
    return new


def editing_record(workspace: Workspace, file: str, edit: Callable[[str, Record], str]) -> Change:
    """Plan an edit of a record. `edit` gets the file's text, and the same text as read."""

    def guarded(text: str) -> str:
        if not text:
            raise FormatError("no longer exists, or is empty")
        if line := conflict_line(text):
            raise MergeMarkersError(line)
        record = parse_record(file, text)
        if record.is_newer_format:
            raise FormatError("is in a newer format", advice="Upgrade the journal to change it.")
        edited = edit(text, record)
        parse_record(file, edited)
        return edited

    return rewriting(workspace, file, guarded)
