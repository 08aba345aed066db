"""Files of the journal that git dropped or left unmerged, or that link to what is gone."""

from collections.abc import Iterator

from journal.errors import MERGE_MARKERS
from journal.handoffs.read import linked_records
from journal.repo.plan import JOURNAL
from journal.repo.workspace import Workspace
from journal.status.drift.statements import Inspection
from journal.status.model import Finding, Fix, Status
from journal.text.fences import conflict_line
from journal.text.plain import counted, some

LOST_RECORD = "lost-record"


def _is_known(workspace: Workspace, status: Status, id: str) -> bool:
    at_hand = [f"failure-{each.id}" for each in status.failures] + [
        note.id for note in status.notes
    ]
    if id in at_hand or id.removeprefix("handoff-") in (each.topic for each in status.handoffs):
        return True
    from journal.history.show import exists  # which reads every kind of record

    return exists(workspace, id)


def broken_links(inspection: Inspection) -> Iterator[Finding]:
    for handoff in inspection.status.handoffs:
        if handoff.actionable and not handoff.other_branch:
            for _, id, line, _ in linked_records(handoff):
                if not _is_known(inspection.workspace, inspection.status, id):
                    message = f"links to {id}, and there is no such record"
                    yield Finding(message, id, handoff.file, line)


def merge_conflicts(inspection: Inspection) -> Iterator[Finding]:
    status = inspection.status
    places = [
        *((source.file, source.progress.conflict_line) for source in status.sources),
        (status.decisions_source.file, status.decisions.conflict_line),
    ]
    for handoff in status.handoffs:
        if line := conflict_line(handoff.body):
            places.append((handoff.file, handoff.body_line + line - 1))
    places += [(each.file, each.line) for each in status.problems if each.kind == "merge markers"]
    for file, line in places:
        if line:
            yield Finding(MERGE_MARKERS, str(line), file, line)


def lost_records(inspection: Inspection) -> Iterator[Finding]:
    """Only the person is asked. The message reaches the brief, so it quotes no file's name."""
    workspace = inspection.workspace
    lost = sorted(file for file, absent in workspace.absent.items() if absent.is_lost)
    if lost and not workspace.user.agent:
        files = counted(len(lost), "file")
        message = f"{files} that this clone wrote went missing, and only the journal has a copy"
        names = some([file.removeprefix(f"{JOURNAL}/") for file in lost])
        fix = Fix(f"bring back {names}")
        yield Finding(message, "\n".join(["copies of", *lost]), fix=fix)
