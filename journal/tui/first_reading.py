"""Reads the agents' stores to their end behind the panes, and tells the user once that it does."""

import asyncio
from contextlib import suppress

from textual.worker import get_current_worker

from journal.errors import JournalError
from journal.machine.user_state import preference, remember_preference
from journal.stores.conversations import all_conversations
from journal.tui.base.shell import AppShell
from journal.vendors import VENDORS

_TOLD = "told_of_stores"
_NOTICE = (
    "The journal reads this repository's conversations with {agents}. A redacted digest stays in "
    "your state folder, and none of it is committed or exported.\n"
    "To turn this off, put read_stores = false under [agents] in .journal/config.toml."
)


class _Quit(Exception):
    """Ends the reading, so that it never delays quitting. The next one goes on from there."""


async def read_stores(app: AppShell) -> None:
    await app.feed.is_complete.wait()
    worker, loop, shown = get_current_worker(), asyncio.get_running_loop(), [0]

    def report(done: int, total: int) -> None:
        if worker.is_cancelled:
            raise _Quit
        if (percent := 100 * done // total) >= shown[-1] + 10:
            shown.append(percent)
            text = f"Reading the agents' conversations: {percent}%"
            loop.call_soon_threadsafe(app.show_notice, text)

    def read() -> set[str]:
        return {each.agent for each in all_conversations(app.workspace, report)}

    with suppress(JournalError):
        agents = await asyncio.to_thread(read)
        if shown[1:]:
            await app.feed.read_files()
        if agents and not preference(_TOLD):
            names = ", ".join(VENDORS[agent].title for agent in sorted(agents))
            app.clear_notifications()
            app.notify(_NOTICE.format(agents=names), markup=False, timeout=20)
            remember_preference(_TOLD, True)
