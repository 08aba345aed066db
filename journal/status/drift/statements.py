"""The lines of the journal that say something about the repository now."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from journal.evidence import Evidence
from journal.progress.model import Item, StepSource
from journal.repo.model import TreeState
from journal.repo.workspace import Workspace
from journal.status.drift.mentions import mentions
from journal.status.drift.model import Mentions, Statement
from journal.status.model import Status

_MOST_A_LIST = 60
_MOST_CONSTRAINTS = 200


def _constraints(status: Status) -> list[Statement]:
    """Only those that may name a file, since a log can hold thousands."""
    source, found = status.decisions_source, []
    lines = None
    for decision in status.decisions.decisions:
        for text in (
            decision.constraints if decision.in_force and decision.form != "section" else ()
        ):
            if "/" in text or "." in text.replace(". ", "").rstrip("."):
                lines = lines or source.text.split("\n")
                own = (
                    lines[decision.line - 1 : decision.end_line]
                    if decision.file == source.file
                    else []
                )
                at = (n for n, line in enumerate(own, decision.line) if text[:30] in line)
                found.append(Statement(decision.file, next(at, decision.line), "constraint", text))
    return found[-_MOST_CONSTRAINTS:]


def _lines_of(source: StepSource, outranked: Container[Item]) -> list[Statement]:
    """Older log entries are history, and say nothing about now."""
    progress = source.progress
    past = [range(entry.line, entry.end_line + 1) for entry in progress.entries[1:]]
    done = [i for i in progress.done[-_MOST_A_LIST:] if not any(i.line in span for span in past)]
    state = [item for item in progress.state if item not in outranked]
    lists = (state, progress.next, progress.doing, progress.blockers, done)
    return [
        Statement(i.file, i.line, i.role, i.text) for items in lists for i in items[:_MOST_A_LIST]
    ]


def statements(status: Status) -> list[Statement]:
    """A tool's plan, or a design, speaks of what is still to come, so neither is among them."""
    notes_kept_up = (s for s in status.live_sources if s.convention.kind == "notes")
    found = [line for source in notes_kept_up for line in _lines_of(source, status.outranked)]
    if work := status.tasks.active:
        found += [Statement(work.file, None, "work file", path) for path in work.files]
        found += [Statement(work.file, None, "next", text) for text in (work.next,) if text]
        found += [Statement(work.file, None, "work", text) for text in work.confirmed]
    for handoff in status.handoffs:
        if handoff.actionable:
            lines = enumerate(handoff.body.splitlines()[:300], handoff.body_line)
            found += [Statement(handoff.file, n, "handoff", text) for n, text in lines if text]
    found += _constraints(status)
    notes = [note for note in status.notes if note.evidence is Evidence.CLAIMED]
    found += [Statement(n.file, None, "note", n.description) for n in notes[:_MOST_A_LIST]]
    if last := status.last_session:
        found += [
            Statement(last.file, None, "summary", text) for text in (last.summary, *last.done)
        ]
    return [statement._replace(text=statement.text[:2000]) for statement in found]


def may_rewrite(status: Status, statement: Statement) -> bool:
    editable = (source.file for source in status.sources if source.is_editable)
    return statement.role == "state" and statement.file in editable


def with_mentions(
    workspace: Workspace, lines: Sequence[Statement]
) -> list[tuple[Statement, Mentions]]:
    """Give each line with what it names and claims."""

    def read() -> list[Mentions]:

        return list(map(mentions, lines))

    about = ([(statement.role, statement.text) for statement in lines],)
    return list(zip(lines, workspace.cache.recall("mentions", about, read), strict=True))


class Inspection(NamedTuple):
    """What every kind of drift is looked for in."""

    workspace: Workspace
    status: Status
    tree: TreeState
    said: Sequence[tuple[Statement, Mentions]]
