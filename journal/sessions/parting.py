"""What an agent said last in a session that ended without a clock-out."""

from journal.machine.captured import cleaned_command
from journal.repo import local_state
from journal.repo.local_state import LAST_WORDS
from journal.repo.workspace import Workspace
from journal.sessions.model import LiveSession, PartingWords
from journal.text.shell_commands import before_filters, runs_tests


def _failed_run(workspace: Workspace, live: LiveSession) -> str:
    """Name the session's last run of tests before its last words, if that run failed."""
    checks = {cleaned_command(workspace.root, check.command) for check in workspace.config.checks}
    for event in reversed(live.events):
        if event.kind == "command" and event.at <= live.words.at:
            command = before_filters(event.text)
            if runs_tests(command) or (command in checks and "test" in command):
                return command if event.has_failed else ""
    return ""


def parting_words(workspace: Workspace, live: LiveSession, session_id: str) -> PartingWords:
    """Give an open session's last words, with the failed run that speaks against them."""
    run = _failed_run(workspace, live) if live.words.claims_pass else ""
    return PartingWords(session_id, live.words, run)


def read_parting_words(workspace: Workspace) -> PartingWords | None:
    """Read the words that were kept of the last such session."""
    if not workspace.config.keep_last_message:
        return None
    return local_state.load_record_or_none(workspace, LAST_WORDS, PartingWords)
