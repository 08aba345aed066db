"""Gathering a report, and saving or sending it."""

import os
from collections.abc import Callable, Iterator, Sequence
from datetime import date

from journal.decisions.model import Decision
from journal.decisions.store import read_decision_files
from journal.errors import JournalError, UsageError
from journal.history.export.formats import markdown
from journal.history.export.notion import create_page, find_destination
from journal.history.export.page import Page, page_blocks, page_title
from journal.history.model import SessionFilter
from journal.history.timeline import list_sessions
from journal.machine.disk import cause_of, replace_file
from journal.progress.model import Progress, merged
from journal.progress.sources import read_sources
from journal.repo.git.branches import current_name
from journal.repo.locations import is_own
from journal.repo.sharing import from_shared_files, shared_files
from journal.repo.workspace import Workspace
from journal.sessions.model import Session
from journal.text.matching import comparable
from journal.text.moments import now
from journal.text.plain import neutralise, one_line
from journal.text.redaction import redact


def _decisions_of(
    workspace: Workspace,
    log: Sequence[Decision],
    sessions: Sequence[Session],
    wanted: SessionFilter,
) -> Iterator[Decision]:
    """Those that the sessions made, and those of these days unless they may be someone else's.

    Of a log that is not shared, there is only the title that a session's record has too.
    """
    made = {comparable(title) for session in sessions for title in session.decisions}
    first, last = str(wanted.since or date.min), str(wanted.until or date.max)
    by_date = not (wanted.branch or wanted.actor)
    shared = shared_files(workspace, {each.file for each in log})
    for each in log:
        is_made = comparable(each.title) in made
        is_in_range = by_date and first <= (each.date or str(date.min)) <= last
        if each.file in shared and (is_made or is_in_range):
            yield each
        elif is_made:
            yield Decision(each.title, status=each.status)


def _is_on_branch(workspace: Workspace, session: Session, branch: str) -> bool:
    """Match a branch by its whole name, then or now, since fix-12 is no part of fix-1."""
    return branch == session.branch or branch == current_name(workspace.git, session.branch)


def _open_items(workspace: Workspace, progress: Progress) -> Progress:
    return Progress(
        doing=from_shared_files(workspace, progress.doing),
        blockers=from_shared_files(workspace, progress.blockers),
        next=from_shared_files(workspace, progress.next),
    )


def read_page(workspace: Workspace, wanted: SessionFilter) -> Page:
    since, until = wanted.since, wanted.until
    if since and until and since > until:
        raise UsageError(f"The range starts on {since}, after its end on {until}.")
    listing = list_sessions(workspace, since=since, until=until, actor=wanted.actor, to_share=True)
    sessions = [
        session
        for session in reversed(listing.records)
        if not wanted.branch or _is_on_branch(workspace, session, wanted.branch)
    ]
    sources = read_sources(workspace)
    decisions_source, log = read_decision_files(workspace)
    is_past = until is not None and until < now().date()
    blocks = page_blocks(
        sessions,
        list(_decisions_of(workspace, log.decisions, sessions, wanted)),
        Progress() if is_past else _open_items(workspace, merged(sources)),
        wanted,
    )
    return Page(
        neutralise(one_line(page_title(workspace.name, since, until))),
        tuple(b._replace(text=neutralise(one_line(redact(b.text)))) for b in blocks),
        len(sessions),
        (
            *listing.warnings,
            *filter(None, (*(each.source.error for each in sources), decisions_source.error)),
        ),
    )


def save_markdown(workspace: Workspace, page: Page, typed: str) -> None:
    path = os.path.realpath(typed)
    if workspace.is_inside(path) and is_own(workspace)(workspace.relative(path, workspace.root)):
        raise JournalError(f"{typed} is one of the journal's own files. Nothing was written.")
    try:
        if os.path.exists(typed) and not os.path.isfile(typed):
            with open(typed, "wb") as stream:  # A pipe or a device must not be replaced.
                stream.write(markdown(page).encode())
        else:
            replace_file(path, markdown(page).encode())
    except OSError as error:
        raise JournalError(f"{typed} cannot be written: {cause_of(error)}.") from None


def send_to_notion(page: Page, parent: str, tell: Callable[[str], None]) -> str:
    """Returns the new page's address. `tell` hears of each wait."""
    return create_page(page, find_destination(parent), tell)
