"""Runs the checks that have `on_save`, once the code has changed and come to rest."""

import asyncio
import time

from journal.repo.model import Check
from journal.tui.base.shell import AppShell

REST_SECONDS = 1.0
# A check that writes to the tree would set itself off for ever. So each run in a row that is
# disturbed doubles the rest, and after this many it waits for a save between runs.
_MOST_DISTURBED = 5
_SETTLING_SECONDS = 2


class RunsOnSave:
    def __init__(self, app: AppShell) -> None:
        self._app = app
        self._seen: tuple[str, tuple[Check, ...]] | None = None
        self._waiting: asyncio.Task[None] | None = None
        self._disturbed = 0
        self._running_at = 0.0

    def _due(self) -> list[Check]:
        return [check for check in self._app.checks.due() if check.on_save]

    def notice(self, fingerprint: str) -> None:
        runner = self._app.checks
        if runner.running:
            self._running_at = time.monotonic()
        elif runner.runs and not runner.was_cancelled and not self._due():
            self._disturbed = 0
        seen = fingerprint, tuple(check for check in self._app.feed.config.checks if check.on_save)
        if seen == self._seen:
            return
        self._seen = seen
        if time.monotonic() - self._running_at > _SETTLING_SECONDS:
            self._disturbed = 0
        elif runner.is_on_save:
            self._disturbed += 1
        if runner.running and runner.is_on_save:
            runner.cancel()
        if self._waiting:
            self._waiting.cancel()
        if self._disturbed < _MOST_DISTURBED:
            self._waiting = asyncio.create_task(self._run_after_rest())
        elif self._disturbed == _MOST_DISTURBED:
            self._app.show_error(
                "Files keep changing while the check runs, so it waits for a save."
            )

    async def _run_after_rest(self) -> None:
        await asyncio.sleep(REST_SECONDS * 2 ** max(self._disturbed - 1, 0))
        await self._app.checks.idle.wait()
        if self._app.is_running:
            self._app.checks.start(self._due(), on_save=True)
