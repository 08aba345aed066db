"""Runs the checks in a worker: when the user asks, and after a save."""

import asyncio
import time
from collections.abc import Sequence
from threading import Event

from textual import work
from textual.reactive import var
from textual.worker import Worker, get_current_worker

from journal.checks.model import CheckRun
from journal.errors import JournalError
from journal.evidence import Evidence
from journal.machine.process import Transcript
from journal.repo.model import Check
from journal.repo.workspace import Workspace
from journal.sessions.model import Caller
from journal.tui.live_status import LiveStatus

_OUTPUT_SECONDS = 0.15  # between two looks at the output
_REST_AFTER_SAVE_SECONDS = 1.0
# A check that writes to the tree would set itself off for ever. So each run in a row that is
# disturbed doubles the rest, and after this many it waits for a save between runs.
_MOST_DISTURBED = 5
_SETTLING_SECONDS = 2


class RunningChecks(LiveStatus):
    """The part of the app that runs checks. Screens watch `running_check` and `check_output`."""

    running_check: var[str] = var("", init=False)  # its name
    check_output: var[str] = var("", init=False)

    def __init__(self, workspace: Workspace, caller: Caller) -> None:
        super().__init__(workspace, caller)
        self.check_runs: dict[str, CheckRun] = {}  # of the last time that checks were started
        self.checks_have_ended = asyncio.Event()
        self.checks_have_ended.set()
        self._checks: Worker[None] | None = None
        self._is_on_save = False  # Nobody asked for the last run.
        self._saved: object = None  # the code, and the checks that run after a save
        self._disturbed = 0
        self._last_ran_at = 0.0

    def on_mount(self) -> None:
        self.watch(self, "status", self._notice_save, init=False)

    @property
    def runs_asked_check(self) -> bool:
        return bool(self.running_check) and not self._is_on_save

    @property
    def checks_were_cancelled(self) -> bool:
        return self._checks is not None and self._checks.cancelled_event.is_set()

    def due_checks(self, *, again: bool = False) -> list[Check]:
        """List the approved checks. Unless `again`, leave out those run on this very code."""
        approved = (check for check in self.status.checks if check.approved)
        names = {c.name for c in approved if again or c.evidence is not Evidence.VERIFIED}
        return [check for check in self.config.checks if check.name in names]

    def start_checks(self, checks: Sequence[Check], *, on_save: bool = False) -> None:
        """Run these in turn. Nothing happens while others run."""
        if checks and not self.running_check:
            self.checks_have_ended.clear()
            self.check_runs, self._is_on_save, self.check_output = {}, on_save, ""
            self.running_check = checks[0].name
            self._checks = self._run_checks(checks)

    def cancel_checks(self) -> None:
        """End the running check. Its worker lives on until the check's processes are gone."""
        if self._checks and self.running_check:
            self._checks.cancelled_event.set()

    async def end_run_on_save(self) -> None:
        """Make way for a run that is asked for, which also remembers a failure."""
        if self._is_on_save:
            self.cancel_checks()
            await self.checks_have_ended.wait()

    def _run_check(self, check: Check, output: Transcript, cancel: Event) -> CheckRun:
        from journal.checks.running import run_check

        workspace, on_save = self.workspace, self._is_on_save
        return run_check(workspace, self.caller, check, output.add, cancel, on_save=on_save)

    @work
    async def _run_checks(self, checks: Sequence[Check]) -> None:
        cancel = get_current_worker().cancelled_event  # Quitting sets it too.
        try:
            for check in checks:
                self.running_check, self.check_output, output = check.name, "", Transcript()
                run = asyncio.create_task(asyncio.to_thread(self._run_check, check, output, cancel))
                while not run.done():
                    await asyncio.wait([run], timeout=_OUTPUT_SECONDS)
                    self.check_output = output.text()
                self.check_runs[check.name] = run.result()
                await self.read_repository()
                if cancel.is_set():
                    break
        except JournalError as error:
            self.notify(str(error), severity="error")
        if not cancel.is_set() and not self._due_on_save():
            self._disturbed = 0
        self._last_ran_at, self.running_check = time.monotonic(), ""
        self.checks_have_ended.set()

    def _due_on_save(self) -> list[Check]:
        return [check for check in self.due_checks() if check.on_save]

    def _notice_save(self) -> None:
        """Start the wait for a run on save if the code has changed, and end a run that is old."""
        on_save = [check for check in self.config.checks if check.on_save]
        if not (on_save and self._tree) or self._saved == (self.status.fingerprint, on_save):
            return
        self._saved = self.status.fingerprint, on_save
        if not self.running_check and time.monotonic() - self._last_ran_at > _SETTLING_SECONDS:
            self._disturbed = 0
        elif self._is_on_save:
            self._disturbed += 1
            self.cancel_checks()
        self._run_after_rest()

    @work(exclusive=True, group="on save")
    async def _run_after_rest(self) -> None:
        if self._disturbed < _MOST_DISTURBED:
            await asyncio.sleep(_REST_AFTER_SAVE_SECONDS * 2 ** max(self._disturbed - 1, 0))
            await self.checks_have_ended.wait()
            self.start_checks(self._due_on_save(), on_save=True)
        elif self._disturbed == _MOST_DISTURBED:
            warning = "Files keep changing while the check runs, so it waits for a save."
            self.notify(warning, severity="error")
