"""Runs checks in a worker, and holds their output while they run."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from typing import Any

from textual.app import App

from journal.checks.model import CheckRun
from journal.errors import JournalError
from journal.evidence import Evidence
from journal.machine.transcript import Transcript
from journal.repo.model import Check
from journal.tui.base.feed import StatusFeed


class CheckRuns:
    def __init__(self, app: App[Any], feed: StatusFeed, show_error: Callable[[str], None]) -> None:
        self.running = ""  # the check's name
        self.output = Transcript()  # of the one that runs, or that ran last
        self.runs: dict[str, CheckRun] = {}
        self.was_cancelled = False
        self.is_on_save = False  # Nobody asked for this run.
        self.idle = asyncio.Event()
        self.idle.set()
        self._app, self._feed, self._show_error = app, feed, show_error
        self._cancel = threading.Event()

    @property
    def is_asked_for(self) -> bool:
        return bool(self.running) and not self.is_on_save

    def due(self, *, again: bool = False) -> list[Check]:
        """List the approved checks, less those that the journal has run on this very code."""
        states = (each for each in self._feed.status.checks if each.approved)
        names = {each.name for each in states if again or each.evidence is not Evidence.VERIFIED}
        return [check for check in self._feed.config.checks if check.name in names]

    def start(self, checks: Sequence[Check], *, on_save: bool = False) -> None:
        """Run these in turn. Nothing happens while others run."""
        if checks and self.idle.is_set():
            self.idle.clear()
            self._cancel = threading.Event()
            self.running, self.is_on_save = checks[0].name, on_save
            self.runs, self.was_cancelled, self.output = {}, False, Transcript()
            self._app.run_worker(self._run(checks))

    def cancel(self) -> None:
        self.was_cancelled = True
        self._cancel.set()

    async def end_run_on_save(self) -> None:
        """Make way for a run that is asked for, which also remembers a failure."""
        if self.running and self.is_on_save:
            self.cancel()
            await self.idle.wait()

    def _run_one(self, check: Check) -> CheckRun:
        from journal.checks.running import run_check  # after the first frame

        workspace, add = self._feed.workspace().fresh(), self.output.add
        return run_check(
            workspace, self._feed.caller, check, add, self._cancel, on_save=self.is_on_save
        )

    async def _run(self, checks: Sequence[Check]) -> None:
        try:
            for check in checks:
                self.running, self.output = check.name, Transcript()
                self._feed.publish()
                self.runs[check.name] = await asyncio.to_thread(self._run_one, check)
                await self._feed.read_repository()
                if self._cancel.is_set():
                    break
        except JournalError as error:
            self._show_error(str(error))
        finally:
            self._cancel.set()  # If the app is quitting, this ends the check's processes.
            self.running = ""
            self.idle.set()
        self._feed.publish()
