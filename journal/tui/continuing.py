"""Handing the terminal to an agent."""

from contextlib import suppress

from journal.errors import JournalError
from journal.history.continuing import Launch, find_conversation, resuming
from journal.machine.programs import find_program, run_in_terminal
from journal.repo.workspace import Workspace
from journal.status.handing_over import from_the_brief
from journal.stores.agents import STORES
from journal.tui.base.dialogs import Choice
from journal.tui.base.shell import AppShell
from journal.vendors import VENDORS


def _installed() -> list[str]:
    found = []
    for agent, store in STORES.items():
        with suppress(JournalError):
            find_program(store.starting[0])
            found.append(agent)
    return found


async def _start(app: AppShell, launch: Launch | None) -> None:
    program = await app.attempt(lambda _: find_program(launch.words[0])) if launch else None
    if launch and program:
        app.outside(lambda _: run_in_terminal(*launch))
        await app.feed.read_files()


async def resume(app: AppShell, conversation: str) -> None:
    def launch(workspace: Workspace) -> Launch:
        return resuming(find_conversation(workspace, conversation))

    await _start(app, await app.attempt(launch))


async def start_afresh(app: AppShell, conversation: str = "") -> None:
    """Ask which agent, and start it from the brief."""
    if not (agents := _installed()):
        app.show_error(f"None of {', '.join(STORES)} is on the PATH.")
        return
    choices = [(VENDORS[agent].title, agent) for agent in agents]
    if agent := await app.ask(Choice("Start which agent from the brief?", choices)):
        await _start(app, await app.attempt(lambda ws: from_the_brief(ws, agent, conversation)))
