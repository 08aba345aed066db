"""Every kind of drift. A false alarm is a fault, so each speaks only when sure."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from journal.evidence import Evidence
from journal.progress.dating import LOOKS_DONE
from journal.repo import local_state
from journal.repo.local_state import DISMISSED
from journal.repo.model import TreeState
from journal.repo.workspace import Workspace
from journal.status.drift.claims import false_claims
from journal.status.drift.commits import commits_since, missing_commits
from journal.status.drift.files import missing_files
from journal.status.drift.records import (
    LOST_RECORD,
    behind,
    broken_links,
    looks_done,
    lost_records,
    merge_conflicts,
    other_branches,
    out_of_scope,
    unclosed_sessions,
)
from journal.status.drift.statements import Inspection, statements, with_mentions
from journal.status.model import Finding, Status


class DriftKind(NamedTuple):
    name: str  # Programs and stored dismissals rely on it.
    evidence: Evidence
    find: Callable[[Inspection], Iterable[Finding]]
    needs_git: bool = False


_SEEN, _WRONG = Evidence.OBSERVED, Evidence.CONTRADICTED
# In the order in which they are shown: warnings first, then news.
KINDS = (
    DriftKind("merge-conflict", _SEEN, merge_conflicts),
    DriftKind(LOST_RECORD, _SEEN, lost_records, needs_git=True),
    DriftKind("test-claim", _WRONG, false_claims),
    DriftKind("unclosed-session", _SEEN, unclosed_sessions),
    DriftKind("broken-link", _WRONG, broken_links),
    DriftKind("missing-file", _WRONG, missing_files, needs_git=True),
    DriftKind("missing-commit", _WRONG, missing_commits, needs_git=True),
    DriftKind("other-branch", _SEEN, other_branches, needs_git=True),
    DriftKind("out-of-scope", _SEEN, out_of_scope, needs_git=True),
    DriftKind("behind", _SEEN, behind, needs_git=True),
    DriftKind(LOOKS_DONE, Evidence.INFERRED, looks_done, needs_git=True),
    DriftKind("commits-since", _SEEN, commits_since, needs_git=True),
)


def _with_line(workspace: Workspace, finding: Finding, needles: list[str]) -> Finding:
    """Look up the line of a finding in a record, since records are read without numbers."""
    if finding.line or not finding.file:
        return finding
    lines = (workspace.read_text(finding.file) or "").splitlines()
    numbers = (n for needle in needles for n, line in enumerate(lines, 1) if needle in line)
    return finding._replace(line=next(numbers, 1))


def find_drift(workspace: Workspace, status: Status, tree: TreeState) -> tuple[Finding, ...]:
    inspection = Inspection(workspace, status, tree, with_mentions(workspace, statements(status)))
    findings = [
        finding._replace(kind=kind.name, evidence=kind.evidence)
        for kind in KINDS
        if status.git or not kind.needs_git
        for finding in kind.find(inspection)
    ]
    dismissed = local_state.load_or_empty(workspace, DISMISSED)
    kept = {f.id: f for f in reversed(findings) if f.id not in dismissed}
    return tuple(
        _with_line(workspace, finding, [finding.quote or finding.subject, "scope:"])
        for finding in findings
        if kept.get(finding.id) is finding
    )
