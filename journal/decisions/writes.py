"""Turns new decisions, and an old one's new status, into changes of files."""

from collections.abc import Sequence

from journal.decisions.edit.adding import add_to_log
from journal.decisions.edit.entry import new_record, record_id, record_name
from journal.decisions.edit.marking import mark_ended
from journal.decisions.joining import twin_key
from journal.decisions.model import NEW_DECISIONS, Decision
from journal.decisions.read.document import DecisionDocument, read_log, read_record
from journal.decisions.store import decision_log, newest_record, private_log
from journal.errors import ConflictError, FormatError
from journal.repo.edits import UNWRITTEN, splicing
from journal.repo.plan import Change
from journal.repo.workspace import Workspace
from journal.text.lines import LineChange, Splice, line_splices

Written = tuple[list[Change], list[Decision]]  # with the new decisions as they then read


def write_decisions(workspace: Workspace, new: Sequence[Decision], old: Decision | None) -> Written:
    """Add `new`, and mark `old` as superseded by the last of them, or else as withdrawn."""
    log, config = decision_log(workspace), workspace.config
    is_teams = old and config.private and old.file != config.decisions_file
    marked_in = private_log(workspace) if is_teams else old and old.file
    if new and (newest := newest_record(workspace)):
        changes, added = _create_records(workspace, newest, new)
    elif marked_in == log:
        return _edit_file(workspace, log, new, old)
    else:
        changes, added = _edit_file(workspace, log, new, None) if new else ([], [])
    if marked_in:
        changes += _edit_file(workspace, marked_in, [], old, added[-1].name if added else "")[0]
    return changes, added


def _edit_file(
    workspace: Workspace,
    file: str,
    new: Sequence[Decision],
    old: Decision | None,
    successor: str = "",
) -> Written:
    """Add `new` to one file, and mark `old` in it. `successor` names one in another file."""
    config, added = workspace.config, list[Decision]()
    is_private = config.private and file != config.decisions_file
    form = "record" if old and (old.file, old.form) == (file, "record") else "log"

    def edit(text: str) -> list[Splice]:
        document = (read_record if form == "record" else read_log)(text, config.headings)
        document.outline.refuse_conflict()
        entry = _entry_of(old, document, file) if old else None
        entries, changes = list(new), list[LineChange]()
        if old and not entry:
            # The team's file stays as it is, so an entry here stands for its decision.
            by = f"“{new[-1].title}”" if new else successor
            status = "superseded" if by else "deprecated"
            entries.insert(0, Decision(old.title, old.date, status=status, successor=by))
        if entries:
            change, added[:] = add_to_log(document, entries, is_private=is_private)
            changes.append(change)
        if entry:
            name = added[-1].name if new else successor
            changes.insert(0, mark_ended(document, entry._replace(form=form), name))
        return line_splices(text, changes)

    return [splicing(workspace, file, edit, start=NEW_DECISIONS.encode())], added


def _entry_of(old: Decision, document: DecisionDocument, file: str) -> Decision | None:
    """Find a decision in its own file as that is now, or its twin in the private log."""
    decisions = [entry._replace(file=file) for entry in document.log.decisions]
    if old.file != file:
        return next((entry for entry in decisions if twin_key(entry) == twin_key(old)), None)
    same = [entry for entry in decisions if entry.is_same(old)]
    if not same:
        raise ConflictError(f'"{old.title}" was changed or removed meanwhile. {UNWRITTEN}')
    nearest = min(same, key=lambda entry: abs(entry.line - old.line))
    nearest.refuse_second_successor()
    return nearest


def _create_records(workspace: Workspace, newest: Decision, new: Sequence[Decision]) -> Written:
    """Write a file for each decision, beside the newest record and like it."""
    folder, _, newest_name = newest.file.rpartition("/")
    example = read_record(workspace.read_text(newest.file) or "", workspace.config.headings)
    names, changes, added = list(workspace.names(folder)), [], []
    for decision in new:
        names.append(record_name(names, newest_name, decision))
        file = f"{folder}/{names[-1]}"
        try:
            text, read = new_record(example, decision._replace(id=record_id(example, names[-1])))
        except FormatError as error:
            raise error.located(file, UNWRITTEN) from None
        changes.append(Change(file, None, text.encode()))
        added.append(read)
    return changes, added
