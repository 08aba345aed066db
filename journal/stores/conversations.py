"""The conversations that agents have had in this repository. Without a store, this costs little."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from journal.errors import JournalError
from journal.machine.disk import digest, remove_file
from journal.machine.user_state import state_folder
from journal.repo.workspace import Workspace
from journal.sessions.open import OPEN, caller_of, opened_sessions, read_process
from journal.vendors import VENDORS

if TYPE_CHECKING:
    from journal.stores.model import Conversation
    from journal.stores.queries import Stores

PATIENCE = 0.5  # seconds that the status, and so a hook, spends on a first reading
_RECENT = 30


def digest_path(workspace: Workspace) -> str:
    """Give the path of a clone's digest, which its worktrees share."""
    return os.path.join(state_folder(), "digests", f"{digest(workspace.clone)}.sqlite")


def _named_by_hooks(workspace: Workspace) -> list[tuple[str, str, str]]:
    """List the transcripts that hooks have named, each with its agent and its conversation."""
    named = []
    with suppress(JournalError):
        for session in opened_sessions(workspace).records if workspace.exists(OPEN) else ():
            process, vendor = read_process(workspace, session.key), VENDORS.get(session.actor)
            if process and vendor and vendor.store_path() and os.path.isfile(process.transcript):
                conversation = caller_of(session).agent_session
                named.append((process.transcript, session.actor, conversation))
    return named


def _open_stores(workspace: Workspace) -> "Stores | None":
    path = digest_path(workspace)
    if not workspace.config.read_stores:
        with suppress(OSError):
            remove_file(path)
            remove_file(f"{path}-journal")
        return None
    named, has_digest = _named_by_hooks(workspace), os.path.exists(path)
    has_store = any(os.path.exists(vendor.store_path()) for vendor in VENDORS.values())
    if not (named or has_digest or has_store) or not workspace.is_project:
        return None
    from journal.stores.queries import Stores

    stores = Stores(workspace, path, named)
    return stores if has_digest or not stores.is_empty else None


def open_stores(workspace: Workspace) -> "Stores | None":
    """Open the stores. Gives None where there are none, or the user has turned the reading off."""
    return workspace.once(_open_stores)


def _recent(workspace: Workspace) -> Sequence["Conversation"]:
    stores = open_stores(workspace)
    return stores.ask(lambda digest: digest.conversations(_RECENT), PATIENCE) if stores else ()


def recent_conversations(workspace: Workspace) -> Sequence["Conversation"]:
    """List the latest conversations, without waiting for a long first reading."""
    return workspace.once(_recent)


def all_conversations(
    workspace: Workspace, on_progress: Callable[[int, int], None] | None = None
) -> list["Conversation"]:
    """List the conversations in which something was asked or done, the last active first."""
    stores = open_stores(workspace)
    listed = stores.ask(lambda d: d.conversations(), on_progress=on_progress) if stores else []
    return [conversation for conversation in listed if not conversation.is_empty]


def store_stamp(workspace: Workspace) -> str:
    """Give a text that differs once one of this repository's conversations has gone on."""
    stores = _open_stores(workspace)
    return stores.stamp() if stores else ""
