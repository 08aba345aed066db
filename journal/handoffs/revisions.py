"""Keeping what each revision of a handoff changed, where only its own readers can see it."""

import os
from datetime import datetime

from journal.errors import FormatError
from journal.handoffs import edit
from journal.handoffs.model import Handoff, Revision, RevisionChange
from journal.handoffs.store import LOCAL_REVISIONS, REVISIONS
from journal.machine.disk import digest
from journal.repo import local_state
from journal.repo.edits import creating
from journal.repo.git.files import file_at
from journal.repo.locations import is_own
from journal.repo.plan import Plan
from journal.repo.sharing import is_shared
from journal.repo.workspace import Workspace
from journal.text.diffs import text_diff
from journal.text.front_matter import split
from journal.text.lines import split_lines
from journal.text.moments import new_id
from journal.text.redaction import redact


def _is_private(workspace: Workspace, handoff: Handoff) -> bool:
    """Tell whether a commit of the journal would take a revision, but not the handoff's text."""
    file = handoff.file
    if not is_shared(workspace, file):
        return True
    return not (is_own(workspace).is_core(file) or workspace.git.is_tracked(file))


def _baseline_name(handoff: Handoff) -> str:
    return f"handoffs/{digest(handoff.file)}.json"


def plan_baseline(workspace: Workspace, handoff: Handoff, at: str, body: str) -> Plan:
    """Keep the text as of a revision, so that edits made in an editor count in the next."""
    kept = {"at": at, "body": body, "private": _is_private(workspace, handoff)}
    return Plan("", (local_state.change(workspace, _baseline_name(handoff), kept),))


def _read_baseline(workspace: Workspace, handoff: Handoff) -> tuple[str, bool]:
    """Find the text at the last revision, and whether it was private then."""
    at = handoff.revisions[-1].at if handoff.revisions else ""
    kept = local_state.load_or_empty(workspace, _baseline_name(handoff))
    if kept.get("at") == at:
        return str(kept.get("body", "")), bool(kept.get("private"))
    data = None if os.path.isabs(handoff.file) else file_at(workspace.git, "HEAD", handoff.file)
    try:
        committed = workspace.decode(data or b"").text
        return split(committed).body if committed and at in committed else handoff.body, False
    except FormatError:
        return handoff.body, False


def _diff(last: str, edited: str, new: str) -> list[str]:
    """Show what was edited by hand and what was then replaced, so that no line is in neither."""
    by_hand, by_command = text_diff(last, edited), text_diff(edited, new)
    if by_hand and by_command:
        return ["@@ Edited in the file @@", *by_hand, "@@ Then replaced @@", *by_command]
    return by_hand or by_command


def plan_diff_file(
    workspace: Workspace, old: Handoff, new: Handoff, revision: Revision, moment: datetime
) -> Plan:
    """Write the file that holds a revision's diff."""
    last, was_private = _read_baseline(workspace, old)
    is_private = was_private or _is_private(workspace, old)
    texts = (last, old.body, new.body, old.description, new.description)
    # Whole texts are redacted, since a diff's marks and cuts would hide a key from the patterns.
    *bodies, old_about, new_about = texts if is_private else map(redact, texts)
    diff = _diff(*bodies)
    if old_about != new_about:
        diff[:0] = [f"-description: {old_about}", f"+description: {new_about}"]
    file = f"{LOCAL_REVISIONS if is_private else REVISIONS}/{old.topic}-{new_id(moment)}.md"
    change = RevisionChange(old.topic, revision, "\n".join(diff))
    remarks = []
    if last == old.body == new.body and old.description == new.description:
        remarks.append("Its text is as it was.")
    if set(split_lines(old.body)) - {"", *split_lines(last), *split_lines(new.body)}:
        remarks.append(
            "The new text replaces lines that were edited in the file. "
            f"The revision keeps them: journal show {old.topic}"
        )
    return Plan("", (creating(file, lambda: edit.write_change(change)),), tuple(remarks))
