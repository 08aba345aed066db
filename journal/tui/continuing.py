"""Handing the terminal to an agent."""

from contextlib import suppress

from journal.errors import JournalError
from journal.machine.programs import find_program, run_in_terminal
from journal.status.continuing import Launch, find_conversation, from_the_brief, resuming
from journal.stores.agents import STORES
from journal.tui.dialogs import Choice
from journal.tui.shell import AppShell
from journal.vendors import VENDORS


async def _start(app: AppShell, launch: Launch | None) -> None:
    program = await app.attempt(lambda _: find_program(launch.words[0])) if launch else None
    if launch and program:
        app.lend_terminal(lambda _: run_in_terminal(*launch))
        await app.read_files()


async def resume(app: AppShell, conversation: str) -> None:
    """Go on with a conversation in its own agent."""
    await _start(app, await app.attempt(lambda ws: resuming(find_conversation(ws, conversation))))


async def start_afresh(app: AppShell, conversation: str = "") -> None:
    """Ask which of the installed agents, and start it from the brief."""
    installed = []
    for name, store in STORES.items():
        with suppress(JournalError):
            find_program(store.starting[0])
            installed.append((VENDORS[name].title, name))
    if not installed:
        app.show_error(f"None of {', '.join(STORES)} is on the PATH.")
    elif agent := await app.ask(Choice("Start which agent from the brief?", installed)):
        await _start(app, await app.attempt(from_the_brief, agent, conversation))
