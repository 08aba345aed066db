"""Following a link. Each opens above the screen it came from, so `esc` always leads back."""

from collections.abc import Callable

from journal.decisions.actions import find_decision
from journal.errors import JournalError
from journal.handoffs.actions import find_handoff
from journal.handoffs.store import revision_changes
from journal.history.links import read_named_file
from journal.history.model import Link
from journal.history.show import show
from journal.history.timeline import Timeline
from journal.repo.workspace import Workspace
from journal.status.why import file_story
from journal.text.moments import now
from journal.tui.base.screen import JournalScreen
from journal.tui.base.shell import AppShell
from journal.tui.history.pages import (
    DecisionPage,
    FilePage,
    LinkedPage,
    ReaderPage,
)
from journal.tui.history.screen import HistoryScreen
from journal.tui.story_pages import commit_page
from widgets.markdown import markdown_page
from widgets.record_rows import revision_rows, story_rows
from widgets.session_rows import session_link

_TABS = {"session": "sessions", "handoff": "handoffs", "note": "notes", "failure": "failures"}
Opener = Callable[[], JournalScreen]


def _commit(workspace: Workspace, link: Link) -> Opener:
    page = commit_page(workspace, link.id[:7])
    return lambda: ReaderPage(page)


def _file(workspace: Workspace, link: Link) -> Opener:
    file, text = read_named_file(workspace, link.id)
    return lambda: FilePage(file, text, link.number)


def _why(workspace: Workspace, link: Link) -> Opener:
    rows = story_rows(file_story(workspace, link.id), now())
    return lambda: LinkedPage(f"Why {link.id} is as it is", rows)


def _revision(workspace: Workspace, link: Link) -> Opener:
    changes = revision_changes(workspace, find_handoff(workspace, link.id))
    if link.number >= len(changes):
        raise JournalError(f"The handoff {link.id} no longer has that revision.")
    change = changes[link.number]
    rows = revision_rows(change, Timeline(workspace).during(change.revision.at), now())
    return lambda: LinkedPage(f"{link.id}: entry {link.number + 1} of {len(changes)}", rows)


def _decision(workspace: Workspace, link: Link) -> Opener:
    decision = find_decision(workspace, link.id)
    session = Timeline(workspace).that_decided(decision.title)
    return lambda: DecisionPage(decision, [session_link(session, now().date())] if session else [])


def _in_tab(_: Workspace, link: Link) -> Opener:
    return lambda: HistoryScreen(_TABS[link.kind], link.id)


def _record(workspace: Workspace, link: Link) -> Opener:
    shown = show(workspace, link.id)
    if shown.kind in _OPENERS:
        return _OPENERS[shown.kind](workspace, Link(shown.kind, shown.id))
    return lambda: ReaderPage(markdown_page(shown.title, shown.text))


_OPENERS: dict[str, Callable[[Workspace, Link], Opener]] = {
    "commit": _commit,
    "file": _file,
    "why": _why,
    "revision": _revision,
    "decision": _decision,
    **dict.fromkeys(_TABS, _in_tab),
}


async def open_link(app: AppShell, link: Link) -> None:
    if opener := await app.attempt(lambda ws: _OPENERS.get(link.kind, _record)(ws, link)):
        app.push_screen(opener())
