"""Connecting a clone to the merge driver, and taking that back."""

import os
import re

from journal.decisions.store import decision_log
from journal.progress.sources import progress_place
from journal.repo.edits import rewriting
from journal.repo.git import merge_driver
from journal.repo.places import find_places
from journal.repo.plan import JOURNAL, Change, Plan
from journal.repo.workspace import Workspace
from journal.repo.writing import write
from journal.text.marked_block import Marks, with_block, without_block

ATTRIBUTES = ".gitattributes"
_MARKS = Marks(
    "# journal:begin (each clone turns this on with `journal setup git`)", "# journal:end"
)
# Sessions and failures need no driver: no two clones write the same one.
SHARED_FOLDERS = tuple(f"{JOURNAL}/{name}" for name in ("work", "notes", "handoffs"))


def file_in_git(workspace: Workspace, file: str) -> str:
    """Give the file that git merges, which for a link is its target. Empty if that is outside."""
    path = workspace.real_path(file)
    inside = workspace.is_inside(path)
    return os.path.relpath(path, workspace.root).replace(os.sep, "/") if inside else ""


def progress_files(workspace: Workspace) -> list[str]:
    """List the journal's file, and the owner's other tracked ones: any may be the journal next."""
    places = find_places(workspace).records
    others = (place.file for place in places if place.is_owners)
    return sorted({progress_place(workspace).file, *filter(workspace.git.is_tracked, others)})


def _plan_attributes(workspace: Workspace, *, remove: bool) -> Change:
    own = dict.fromkeys((*progress_files(workspace), decision_log(workspace)))
    files = filter(None, (file_in_git(workspace, file) for file in own))
    patterns = [*map(_file_pattern, files), *(f"/{folder}/*.md" for folder in SHARED_FOLDERS)]
    block = "\n".join(f"{pattern} merge={merge_driver.DRIVER}" for pattern in patterns)

    def edit(text: str) -> str:
        return without_block(text, _MARKS) if remove else with_block(text, _MARKS, block)

    change = rewriting(workspace, ATTRIBUTES, edit)
    return change._replace(new=None) if change.old and not change.new else change


def _undo_remark(change: Change) -> str:
    """Say what an undo leaves: git's config is no part of a plan, unlike `.gitattributes`."""
    was_wanted = _names_driver((change.old or b"").decode(errors="replace"))
    command = "journal setup git" + ("" if was_wanted else " --remove")
    return f"merge.journal.driver in .git/config is unchanged. To match it: {command}"


def setup_git(workspace: Workspace, *, remove: bool, dry_run: bool) -> Plan:
    """Set the driver up in this clone, or remove it, and return the plan as applied."""
    git = workspace.git
    git.require("Merging")
    if workspace.config.private and not remove:
        return Plan("The journal is private, so git has nothing of it to merge")
    change = _plan_attributes(workspace, remove=remove)
    edits = change.old != change.new
    command = "" if remove else merge_driver.driver_command()
    configures = merge_driver.configured_driver(git) != command
    if not edits and not configures:
        return Plan("The merge driver is not set up" if remove else "Git is set up already")
    remarks = []
    if configures:
        remarks.append(f"merge.journal.driver is {'unset' if remove else 'set'} in this clone.")
    if edits and not remove:
        remarks.append(f"Commit {ATTRIBUTES}. Each other clone runs `journal setup git` once.")
    label = "Git merges the journal " + ("as plain text again" if remove else "item by item")
    plan = Plan(label, (change,) if edits else (), tuple(remarks), (_undo_remark(change),))
    if edits:
        plan = write(workspace, lambda _: plan, dry_run=dry_run)
    if configures and not dry_run:
        merge_driver.set_driver(git, command)
    return plan


def lacks_driver(workspace: Workspace) -> bool:
    """Tell whether the repository asks for the driver, and this clone cannot run it."""
    attributes = (workspace.read_bytes(ATTRIBUTES) or b"").decode(errors="replace")
    return _names_driver(attributes) and not merge_driver.can_run_driver(workspace.git)


def _file_pattern(file: str) -> str:
    """Write the pattern that matches this one file, whatever characters its name has."""
    pattern = "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", file)
    if not re.search(r'[\s"]', pattern):
        return pattern
    return '"' + re.sub(r'[\\"]', r"\\\g<0>", pattern).replace("\n", r"\n") + '"'


def _names_driver(text: str) -> bool:
    return bool(re.search(rf"(?m)^[^#\n].*\smerge={merge_driver.DRIVER}(?!\S)", text))
