"""Going on with an agent's conversation, in that agent or in another."""

import os
import re
from typing import NamedTuple

from journal.errors import JournalError
from journal.history.timeline import Timeline
from journal.repo.workspace import Workspace
from journal.stores.agents import STORES
from journal.stores.sessions import Told
from journal.text.matching import only


class Launch(NamedTuple):
    """A program to start. Its words go to it as they are, never through a shell."""

    words: tuple[str, ...]
    folder: str


def find_conversation(workspace: Workspace, name: str = "") -> Told:
    """Find one by its session's id or the agent's own, whole or in part. By default, the latest."""
    if not workspace.config.read_stores:
        raise JournalError("No conversation is known, since [agents] read_stores is false.")
    rows = list(Timeline(workspace).told.values())
    if not name:
        kept = [row for row in rows if not row.conversation.is_gone]
        if not kept:
            how = "To start one from the brief: journal continue --with AGENT"
            raise JournalError(f"No agent has a conversation in this repository. {how}")
        return max(kept, key=lambda row: row.conversation.ended)
    names = {
        row: (row.session.id, row.conversation.id, *(r.id for r in row.records)) for row in rows
    }
    found = [row for row in rows if any(each.endswith(name) for each in names[row])]
    found = found or [row for row in rows if any(name in each for each in names[row])]
    distinct = list({row.conversation.key: row for row in found}.values())
    return only(name, distinct, "conversation", lambda r: f"{r.session.id}  {r.session.summary}")


def resuming(told: Told) -> Launch:
    conversation = told.conversation
    instead = f"To start afresh from the brief: journal continue --with {conversation.agent}"
    if conversation.is_gone:
        raise JournalError(f"{conversation.agent} has deleted that conversation. {instead}")
    if not os.path.isdir(conversation.folder):
        raise JournalError(f"Its folder, {conversation.folder}, is gone. {instead}")
    # The id comes from a file, and must not pass for an option.
    if not re.fullmatch(r"\w[\w.-]*", conversation.id):
        raise JournalError(f"{conversation.id!r} is not the id of a conversation. {instead}")
    return Launch((*STORES[conversation.agent].resuming, conversation.id), conversation.folder)
