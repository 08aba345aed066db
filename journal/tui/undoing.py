"""Taking back the last write. One stray key must not cost a whole clock-out."""

from functools import partial

from journal.clock.clock_out import CLOCKED_OUT
from journal.repo.writing import undo, without_long_wait
from journal.tui.base.dialogs import Choice
from journal.tui.base.shell import AppShell


async def ask_to_undo(app: AppShell) -> None:
    plan = await app.attempt(partial(undo, dry_run=True))
    if plan is None:
        return
    if plan.label.partition(": ")[2].startswith(CLOCKED_OUT):
        options = [("Keep it", False), ("Take it back, and be clocked in again", True)]
        about = " ".join((f"{plan.label.partition(CLOCKED_OUT)[2].rstrip('.')}.", *plan.remarks))
        if not await app.ask(Choice("Take back the clock-out?", options, about)):
            return
    await app.report(await app.attempt(partial(without_long_wait, work=undo)))
