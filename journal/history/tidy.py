"""Moving what is old out of the journal's file, into the archive."""

from collections.abc import Iterator
from functools import partial

from journal.decisions.read.sections import read_sections
from journal.progress.edit.archive import archive_old
from journal.progress.edit.editor import ProgressEditor
from journal.progress.model import ARCHIVE
from journal.progress.sources import progress_place
from journal.progress.writing import editing_progress
from journal.repo.ages import ages_in
from journal.repo.edits import creating
from journal.repo.plan import Plan
from journal.repo.sharing import is_shared, unshared_twin
from journal.repo.workspace import Workspace
from journal.text.limits import MAX_FILE_BYTES
from journal.text.lines import split_lines
from journal.text.moments import now, short_id
from journal.text.plain import counted

KEPT_DONE = 10
KEPT_ENTRIES = 5
_LARGEST_TIDIED = 8 * MAX_FILE_BYTES
_LONGEST_ARCHIVE = MAX_FILE_BYTES // 4  # characters


def _in_parts(text: str) -> Iterator[str]:
    """Divide a text into whole lines, in parts that each stay under the size limit."""
    while len(text) > _LONGEST_ARCHIVE:
        end = text.rfind("\n", 0, _LONGEST_ARCHIVE) + 1 or _LONGEST_ARCHIVE
        yield text[:end]
        text = text[end:]
    yield text


def plan_tidy(workspace: Workspace, keep: int | None = None) -> Plan:
    """Plan to archive old items and entries. `keep` of each list, and of the log, stay."""
    workspace = workspace.fresh()
    workspace.size_limit = _LARGEST_TIDIED
    place, taken = progress_place(workspace), ""

    def shorten(editor: ProgressEditor) -> None:
        nonlocal taken
        decisions = read_sections(editor.draft.text, workspace.config.headings).decisions
        in_force = [decision.line for decision in decisions if decision.in_force]
        lines = [item.block.line for item in editor.document.items["done"]]
        ages = ages_in(workspace).of_lines(place.file, [editor.draft.lines[n - 1] for n in lines])
        written = {line: age.at for line, age in zip(lines, ages, strict=True)}
        taken = archive_old(editor, keep or KEPT_DONE, keep or KEPT_ENTRIES, written, in_force)

    # Made anew on a changed file, the edit could take out lines that the archive does not hold.
    change = editing_progress(workspace, place, shorten).changes[0]._replace(redo=None)
    if not taken:
        return Plan(f"Nothing in {change.file} is old enough to archive.")
    folder = ARCHIVE if is_shared(workspace, change.file) else unshared_twin(ARCHIVE)
    name = f"{folder}/progress-{short_id(now())}"
    archives = [
        creating(f"{name}-{number}.md" if number > 1 else f"{name}.md", partial(str, part))
        for number, part in enumerate(_in_parts(taken), 1)
    ]
    before, after = (split_lines(workspace.decode(d or b"").text) for d in (change.old, change.new))
    moved = counted(len(before) - len(after), "line")
    remark = "Search still finds them, and `journal undo` brings them back."
    return Plan(
        f"Moved {moved} of {change.file} to {archives[0].file}", (change, *archives), (remark,)
    )
