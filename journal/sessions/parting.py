"""What an agent said last in a session that ended without a clock-out."""

from journal.machine.captured import cleaned_command
from journal.repo import local_state
from journal.repo.local_state import LAST_WORDS
from journal.repo.plan import Change
from journal.repo.workspace import Workspace
from journal.sessions.model import (
    LiveSession,
    PartingWords,
)
from journal.text.shell_commands import before_filters, runs_tests


def failed_run(workspace: Workspace, live: LiveSession) -> str:
    """The session's last run of tests before its last words, if that run failed."""
    checks = {cleaned_command(workspace.root, check.command) for check in workspace.config.checks}
    for event in reversed(live.events):
        if event.kind == "command" and event.at <= live.words.at:
            command = before_filters(event.text)
            if runs_tests(command) or (command in checks and "test" in command):
                return command if event.has_failed else ""
    return ""


def parting_words(workspace: Workspace, live: LiveSession, session_id: str) -> PartingWords:
    run = failed_run(workspace, live) if live.words.claims_pass else ""
    return PartingWords(session_id, live.words, run)


def keeping_parting_words(workspace: Workspace, parting: PartingWords) -> Change:
    kept = parting._asdict() if parting.words.text else None
    return local_state.change(workspace, LAST_WORDS, kept)


def read_parting_words(workspace: Workspace) -> PartingWords | None:
    if not workspace.config.keep_last_message:
        return None
    return local_state.load_record_or_none(workspace, LAST_WORDS, PartingWords)
