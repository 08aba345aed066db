"""Keeps the app's status up to date. A saved file of the journal never waits for git."""

import asyncio
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from textual import work
from textual.app import App
from textual.message import Message
from textual.reactive import var

from journal.errors import JournalError, Problem
from journal.evidence import Evidence
from journal.repo.git.command import Git
from journal.repo.model import TreeState
from journal.repo.opening import recovered
from journal.repo.tree import read_tree
from journal.repo.workspace import Workspace
from journal.sessions.caller import pick_session
from journal.sessions.model import Caller, LiveSession
from journal.status.files import read_files, with_newer_files
from journal.status.model import Status
from journal.status.outline import read_sections
from journal.status.watch_list import ChangeKind, WatchListMaker, seconds_to_doubt
from journal.stores.conversations import store_stamp
from journal.tui.rows.progress import read_thread
from journal.tui.terminal import DRIVER

if TYPE_CHECKING:
    from journal.status.watcher import Watcher

_BURST_SECONDS = {"journal": 0.002, "repository": 0.06}  # One save or commit is several events.
_POLL_SECONDS = 2
_REREAD_SECONDS = 60
# What is polled rests so many times as long as its last look took, but no longer than this.
_REST_PER_SURVEY, _LONGEST_REST_SECONDS = 400, 300
_REST_PER_LOOK_ELSEWHERE, _SLOWEST_ELSEWHERE_SECONDS = 2000, 10


class Changed(Message):
    """A file of the journal has changed, or something else in the repository."""

    def __init__(self, kind: ChangeKind) -> None:
        super().__init__()
        self.kind = kind


def _unconfirmed(status: Status) -> Status:
    """Call every result stale, since the code that it is for cannot be read."""
    checks = (
        check._replace(evidence=Evidence.STALE) if check.evidence is Evidence.VERIFIED else check
        for check in status.checks
    )
    return status._replace(checks=tuple(checks))


class LiveStatus(App[None]):
    """The part of the app that reads. Screens watch `status`."""

    status: var[Status] = var(Status(""), init=False, always_update=True)

    def __init__(self, workspace: Workspace, caller: Caller) -> None:
        super().__init__(DRIVER)
        self.caller, self._opened_in = caller, workspace
        first = workspace.fresh(asks_git=False)
        self._files = self._surveyed = read_files(first)  # The second has what git adds.
        self.set_reactive(LiveStatus.status, self._files)
        self.config, self.thread = first.config, read_thread(self._files)
        self.read_at = time.monotonic()
        self.git_has_answered = asyncio.Event()
        self.watcher: Watcher | None = None
        self._watch_lists = WatchListMaker()
        self._git: Git | None = None  # with the answers that it gave to the last survey
        self._tree: TreeState | None = None
        self._survey_seconds = 0.0
        self._waiting_elsewhere: tuple[LiveSession, ...] = ()
        self._errors: dict[ChangeKind, str] = {}
        self._unread: set[ChangeKind] = set()
        self._turns = {kind: asyncio.Lock() for kind in _BURST_SECONDS}
        self._reading, self._surveying = asyncio.Lock(), asyncio.Lock()

    @property
    def workspace(self) -> Workspace:
        """Give a new workspace, since each remembers what it has read."""
        return self._opened_in.fresh()

    def surveyed_workspace(self) -> Workspace:
        """Give a workspace for reading, which knows what git said to the last survey."""
        workspace = self._opened_in.fresh(asks_git=self._git is not None)
        workspace.git = self._git or workspace.git
        return workspace

    @property
    def own_session(self) -> LiveSession | None:
        try:
            return pick_session(self.status.open_sessions, self.caller)
        except JournalError:
            return None

    def note_change(self, kind: ChangeKind) -> None:
        """Ask for a new reading, unless one is asked for already. Any thread may call this."""
        if kind not in self._unread:
            self._unread.add(kind)
            self.post_message(Changed(kind))

    @work
    async def on_changed(self, message: Changed) -> None:
        async with self._turns[message.kind]:
            await asyncio.sleep(_BURST_SECONDS[message.kind])
            self._unread.discard(message.kind)
            if message.kind == "journal":
                await self.read_files(is_patient=True)
            else:
                await self.read_repository()
                # A build that writes without pause must not keep a core busy with git.
                await asyncio.sleep(min(3 * self._survey_seconds, 2))

    def on_app_focus(self) -> None:
        # The user is back, and should not have to wait for the next poll.
        if self.watcher and not self.watcher.covers_code:
            self.note_change("repository")

    def _start_watcher(self) -> "Watcher":
        from journal.status.watcher import Watcher

        return Watcher(self.note_change)

    @work
    async def follow_changes(self) -> None:
        """Ask git for the first time, start the watcher, and poll what it cannot see."""
        await self.read_repository()
        self.watcher = await asyncio.to_thread(self._start_watcher)
        self.note_change("journal")
        self._follow_other_projects()
        try:
            await self._poll(self.watcher)
        finally:
            self.watcher.stop()

    def _read_store_stamp(self) -> str:
        with suppress(JournalError):
            return store_stamp(self._opened_in.fresh(asks_git=False))
        return ""

    async def _poll(self, watcher: "Watcher") -> None:
        """Look at the agents' stores, where other repositories write all day, and at huge trees."""
        surveyed_at, stamp = time.monotonic(), ""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            rest = min(_REST_PER_SURVEY * self._survey_seconds, _LONGEST_REST_SECONDS)
            age = time.monotonic() - self.read_at
            old_stamp, stamp = stamp, await asyncio.to_thread(self._read_store_stamp)
            # After an error at the start, there may be nothing to watch or poll yet.
            is_doubtful = self._errors or age > max(_REREAD_SECONDS, rest)
            if watcher.poll() or stamp != old_stamp or is_doubtful:
                self.note_change("journal")
            elif not watcher.covers_code and min(age, time.monotonic() - surveyed_at) > rest:
                surveyed_at = time.monotonic()
                with suppress(JournalError):
                    if await asyncio.to_thread(read_tree, self.workspace) != self._tree:
                        self.note_change("repository")

    @work
    async def _follow_other_projects(self) -> None:
        from journal.status.projects import waiting_in_other_projects

        while True:
            started = time.monotonic()
            waiting = await asyncio.to_thread(waiting_in_other_projects, self._opened_in.root)
            rest = _REST_PER_LOOK_ELSEWHERE * (time.monotonic() - started)
            if waiting != self._waiting_elsewhere:
                self._waiting_elsewhere = waiting
                self._update_status()
            await asyncio.sleep(max(_POLL_SECONDS, min(rest, _SLOWEST_ELSEWHERE_SECONDS)))

    def _read_files(self) -> Status:
        recovered(self.workspace)
        workspace = self.surveyed_workspace()
        self.config = workspace.config
        files = read_files(workspace)
        read_sections(files.lead.file, files.lead.source.text)  # So the pane finds them cached.
        return files

    async def read_files(self, *, is_patient: bool = False) -> None:
        """Read the journal's files. If patient, give a half-written one time to be finished."""
        started = time.monotonic()
        while True:
            async with self._reading:
                try:
                    files = await asyncio.to_thread(self._read_files)
                    self._errors.pop("journal", None)
                except JournalError as error:
                    files, self._errors["journal"] = self._files, str(error)
                doubt = seconds_to_doubt(self._files, files) if is_patient else 0
                if time.monotonic() - started >= doubt:
                    self._files, self.read_at = files, time.monotonic()
                    self._update_status()
                    self.note_change("repository")
                    return
            await asyncio.sleep((time.monotonic() - started) / 4)  # Most saves end at once.

    def _survey(self) -> tuple[Status, Status]:
        """Read the files, and then the same with all that git and the checks add."""
        from journal.clock.observe import note_changes
        from journal.status.changes import read_changes
        from journal.status.gather import add_repository

        workspace = self.workspace
        if self.watcher and self.watcher.follow(self._watch_lists.make(workspace, self.status)):
            self.note_change("journal")  # What changed before a new watch began was not seen.
        tree, files = read_tree(workspace), read_files(workspace)
        status = add_repository(workspace, files, tree)._replace(changes=read_changes(workspace))
        if (own := self.own_session) and self._tree:
            note_changes(workspace, own, self._tree, tree)
        self._tree, self._git = tree, workspace.git
        workspace.save_caches()
        return files, status

    async def read_repository(self) -> None:
        """Read the whole status, with git."""
        async with self._surveying:
            started = time.monotonic()
            try:
                files, surveyed = await asyncio.to_thread(self._survey)
                self._errors.pop("repository", None)
                if self.git_has_answered.is_set() and seconds_to_doubt(self._files, files):
                    self.note_change("journal")  # A file looks half written.
                else:
                    self._surveyed = surveyed
                    # Git may have changed which source leads, but a later reading still wins.
                    self._files = files if self.read_at <= started else self._files
            except JournalError as error:
                self._errors["repository"] = str(error)
            self._survey_seconds = time.monotonic() - started
            self._update_status()
            self.git_has_answered.set()

    def _update_status(self) -> None:
        status = with_newer_files(self._surveyed, self._files)
        problems = dict.fromkeys((*map(Problem, self._errors.values()), *status.problems))
        if "repository" in self._errors:
            status = _unconfirmed(status)
        here = {live.session.id for live in (*status.open_sessions, *status.worktree_sessions)}
        elsewhere = tuple(live for live in self._waiting_elsewhere if live.session.id not in here)
        self.thread = read_thread(status)
        self.status = status._replace(problems=tuple(problems), waiting_elsewhere=elsewhere)
