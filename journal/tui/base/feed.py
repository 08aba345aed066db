"""Keeps the status up to date. The journal's files never wait for git."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from journal.clock.observe import note_changes
from journal.errors import JournalError, Problem
from journal.repo.git.command import Git
from journal.repo.model import TreeState
from journal.repo.tree import read_tree
from journal.repo.workspace import Workspace
from journal.repo.writing import recovered
from journal.sessions.caller import pick_session
from journal.sessions.model import Caller, LiveSession
from journal.status.changes import read_changes
from journal.status.gather import add_repository, read_files, unconfirmed, with_newer_files
from journal.status.model import Status
from journal.status.outline import read_sections
from journal.status.projects import waiting_in_other_projects
from journal.status.watch_list import ChangeKind, WatchListMaker, seconds_to_doubt
from journal.stores.conversations import store_stamp

if TYPE_CHECKING:
    from journal.status.watcher import Watcher


_POLL_SECONDS = 2
_REST_PER_LOOK_ELSEWHERE, _SLOWEST_ELSEWHERE_SECONDS = 2000, 10
_REREAD_SECONDS = 60
_LONGEST_REST_SECONDS = 300
_REST_PER_SURVEY = 400  # times what it took: an idle app asks git for a quarter percent of a core


def _start_watcher(changed: Callable[[ChangeKind], None]) -> "Watcher":
    from journal.status.watcher import Watcher  # after the first frame

    return Watcher(changed)


class StatusFeed:
    def __init__(self, workspace: Workspace, caller: Caller, publish: Callable[[], None]) -> None:
        self.status = self._files = read_files(workspace.fresh(asks_git=False))
        self.config = workspace.config
        self.read_at = time.monotonic()
        self.caller = caller
        self.is_complete = asyncio.Event()  # git has answered once
        self._opened_in = workspace
        self._git: Git | None = None  # with the answers that it gave to the last survey
        self.publish = publish
        self._due: dict[ChangeKind, asyncio.Event] = {
            "journal": asyncio.Event(),
            "repository": asyncio.Event(),
        }
        self._reading = asyncio.Lock()
        self._surveying = asyncio.Lock()
        self._watch_lists = WatchListMaker()
        self._watcher: Watcher | None = None
        self._tree: TreeState | None = None
        self._cost = 0.0
        self._store_stamp = ""
        self._waiting_elsewhere: tuple[LiveSession, ...] = ()
        self._errors: dict[ChangeKind, str] = {}
        self._surveyed = self.status

    @property
    def own(self) -> LiveSession | None:
        try:
            return pick_session(self.status.open_sessions, self.caller)
        except JournalError:
            return None

    async def run(self) -> None:
        loop = asyncio.get_running_loop()

        def changed(kind: ChangeKind) -> None:
            with suppress(RuntimeError):  # The app has quit.
                loop.call_soon_threadsafe(self._due[kind].set)

        await self.read_repository()
        self._watcher = watcher = await asyncio.to_thread(_start_watcher, changed)
        self._due["journal"].set()
        try:
            await asyncio.gather(
                self._follow_files(),
                self._follow_repository(),
                self._poll(watcher),
                self._follow_other_projects(),
            )
        finally:
            watcher.stop()

    def look_at_unwatched_code(self) -> None:
        """For when the user is back, and should not have to wait for the next poll."""
        if self._watcher and not self._watcher.covers_code:
            self._due["repository"].set()

    async def _follow_files(self) -> None:
        due = self._due["journal"]
        while await due.wait():
            await asyncio.sleep(0.004)  # One save is a burst of events.
            due.clear()
            await self.read_files(patient=True)

    async def _follow_repository(self) -> None:
        due = self._due["repository"]
        while await due.wait():
            await asyncio.sleep(0.06)
            due.clear()
            await self.read_repository()
            # A build that writes without pause must not keep a core busy with git.
            await asyncio.sleep(min(3 * self._cost, 2))

    async def _follow_other_projects(self) -> None:
        while True:
            started = time.monotonic()
            waiting = await asyncio.to_thread(waiting_in_other_projects, self._opened_in.root)
            if waiting != self._waiting_elsewhere:
                self._waiting_elsewhere = waiting
                self._show()
            rest = min(
                _REST_PER_LOOK_ELSEWHERE * (time.monotonic() - started), _SLOWEST_ELSEWHERE_SECONDS
            )
            await asyncio.sleep(max(_POLL_SECONDS, rest))

    def _have_agents_gone_on(self) -> bool:
        """Their stores are not watched, since other repositories write there all day."""
        known = self._store_stamp
        with suppress(JournalError):
            self._store_stamp = store_stamp(self._opened_in.fresh(asks_git=False))
        return self._store_stamp != known

    async def _poll(self, watcher: "Watcher") -> None:
        surveyed = time.monotonic()
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            rest = min(_REST_PER_SURVEY * self._cost, _LONGEST_REST_SECONDS)
            is_old = time.monotonic() - self.read_at > max(_REREAD_SECONDS, rest)
            # After an error at the start, there may be nothing to watch or poll yet.
            if (
                await asyncio.to_thread(self._have_agents_gone_on) | watcher.poll()
                or is_old
                or self._errors
            ):
                self._due["journal"].set()
            elif not watcher.covers_code and time.monotonic() - max(surveyed, self.read_at) > rest:
                surveyed = time.monotonic()
                with suppress(JournalError):
                    if await asyncio.to_thread(read_tree, self._opened_in.fresh()) != self._tree:
                        self._due["repository"].set()

    def workspace(self) -> Workspace:
        """Give a workspace for reading, which knows what git said to the last survey."""
        workspace = self._opened_in.fresh(asks_git=self._git is not None)
        workspace.git = self._git or workspace.git
        return workspace

    def _read_files(self) -> Status:
        workspace = recovered(self._opened_in.fresh(asks_git=self._git is not None))
        workspace.git = self._git or workspace.git
        self.config = workspace.config
        files = read_files(workspace)
        read_sections(files.lead.file, files.lead.source.text)  # So the pane finds them cached.
        return files

    async def read_files(self, *, patient: bool = False) -> None:
        """With `patient`, a file that looks half written is given time to be finished."""
        started = time.monotonic()
        while True:
            async with self._reading:
                try:
                    files = await asyncio.to_thread(self._read_files)
                    self._errors.pop("journal", None)
                except JournalError as error:
                    files, self._errors["journal"] = self._files, str(error)
                if not patient or time.monotonic() - started >= seconds_to_doubt(
                    self._files, files
                ):
                    self._files, self.read_at = files, time.monotonic()
                    self._show()
                    self._due["repository"].set()
                    return
            await asyncio.sleep(0.04)

    def _read_repository(self) -> tuple[Status, Status, bool]:
        workspace = self._opened_in.fresh()
        added = self._watcher and self._watcher.follow(
            self._watch_lists.make(workspace, self.status)
        )
        tree = read_tree(workspace)
        files = read_files(workspace)
        status = add_repository(workspace, files, tree)._replace(changes=read_changes(workspace))
        if self.own and self._tree:
            note_changes(workspace, self.own, self._tree, tree)
        self._tree, self._git = tree, workspace.git
        workspace.save_caches()
        return files, status, bool(added)

    def _adopt(self, files: Status, surveyed: Status, started: float) -> None:
        """Git may have changed which source leads. A file that looks half written must wait."""
        if self.is_complete.is_set() and seconds_to_doubt(self._files, files):
            self._due["journal"].set()
            return
        self._surveyed = surveyed
        if self.read_at <= started:
            self._files = files

    async def read_repository(self) -> None:
        async with self._surveying:
            started = time.monotonic()
            try:
                files, surveyed, watches_more = await asyncio.to_thread(self._read_repository)
                self._adopt(files, surveyed, started)
                self._errors.pop("repository", None)
            except JournalError as error:
                watches_more, self._errors["repository"] = False, str(error)
            self._cost = time.monotonic() - started
            if watches_more:
                self._due["journal"].set()
            self._show()
            self.is_complete.set()

    def _show(self) -> None:
        status = with_newer_files(self._surveyed, self._files)
        problems = dict.fromkeys((*map(Problem, self._errors.values()), *status.problems))
        if "repository" in self._errors:
            status = unconfirmed(status)
        here = {live.session.id for live in (*status.open_sessions, *status.worktree_sessions)}
        elsewhere = tuple(live for live in self._waiting_elsewhere if live.session.id not in here)
        self.status = status._replace(problems=tuple(problems), waiting_elsewhere=elsewhere)
        self.publish()
