"""The lines of the journal that say something about the repository now."""

from typing import NamedTuple

from journal.model.status import Status

_MOST_A_LIST = 60


class Statement(NamedTuple):
    file: str
    line: int | None
    role: str  # a list of the progress file, or "work", "work file", "handoff", "summary"
    text: str


class Mentions(NamedTuple):
    """What one statement names and claims."""

    paths: list[str]  # only those that it needs
    commits: list[str]
    claim: list[int | None] | None  # passed, total, and whether all pass
    check_kind: str | None


def statements(status: Status) -> list[Statement]:
    """Older log entries are history, and say nothing about now."""
    progress, file = status.progress, status.progress_source.file
    past = [range(entry.line, entry.end_line + 1) for entry in progress.entries[1:]]
    done = [i for i in progress.done[-_MOST_A_LIST:] if not any(i.line in span for span in past)]
    lists = (progress.state, progress.next, progress.doing, progress.blockers, done)
    found = [
        Statement(file, i.line, i.role, i.text) for items in lists for i in items[:_MOST_A_LIST]
    ]
    if work := status.tasks.active:
        found += [Statement(work.file, None, "work file", path) for path in work.files]
        found += [Statement(work.file, None, "next", text) for text in (work.next,) if text]
        found += [Statement(work.file, None, "work", text) for text in work.confirmed]
    for handoff in status.handoffs:
        if handoff.actionable:
            lines = enumerate(handoff.body.splitlines()[:300], handoff.body_line)
            found += [Statement(handoff.file, n, "handoff", text) for n, text in lines if text]
    if last := status.last_session:
        found += [
            Statement(last.file, None, "summary", text) for text in (last.summary, *last.done)
        ]
    return [statement._replace(text=statement.text[:2000]) for statement in found]


def mentions(statement: Statement) -> Mentions:
    from journal.formats.progress.edit import check_line_kind, is_commit_line
    from journal.rules.needed_files import needed_paths
    from journal.rules.references import named_commits
    from journal.rules.result_claims import test_claim

    text, role = statement.text, statement.role
    if role == "work file":
        return Mentions([text], [], None, None)
    if role == "state" and is_commit_line(text):
        # The rest is that commit's subject, which speaks of its own day.
        return Mentions([], named_commits(text)[:1], None, None)
    claim = test_claim(text) if role in ("state", "work", "summary") else None
    is_plan = role in ("next", "doing", "handoff")
    return Mentions(
        needed_paths(text, is_plan=is_plan) if role != "summary" else [],
        named_commits(text) if role not in ("done", "summary") else [],
        claim and list(claim),
        check_line_kind(text) if claim else None,
    )
