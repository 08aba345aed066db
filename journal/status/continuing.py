"""Going on with an agent's conversation, in that agent or afresh from the brief."""

import os
import re
from typing import NamedTuple

from journal.errors import JournalError
from journal.history.timeline import Timeline
from journal.repo.workspace import Workspace
from journal.status.store import read_brief
from journal.stores.agents import STORES
from journal.stores.sessions import ConversationRow
from journal.text.matching import only


class Launch(NamedTuple):
    """A program to start. Its words go to it as they are, never through a shell."""

    words: tuple[str, ...]
    folder: str


def find_conversation(workspace: Workspace, name: str = "") -> ConversationRow:
    """Find a conversation by a part of its session's id or the agent's own, or else the latest."""
    if not workspace.config.read_stores:
        raise JournalError("No conversation is known, since [agents] read_stores is false.")
    rows = list(Timeline(workspace).conversations.values())
    if not name:
        kept = [row for row in rows if not row.conversation.is_gone]
        if not kept:
            how = "To start one from the brief: journal continue --with AGENT"
            raise JournalError(f"No agent has a conversation in this repository. {how}")
        return max(kept, key=lambda row: row.conversation.ended)
    names = {
        row: (row.session.id, row.conversation.id, *(r.id for r in row.records)) for row in rows
    }
    matching = [row for row in rows if any(id.endswith(name) for id in names[row])]
    matching = matching or [row for row in rows if any(name in id for id in names[row])]
    distinct = list({row.conversation.key: row for row in matching}.values())
    return only(name, distinct, "conversation", lambda r: f"{r.session.id}  {r.session.summary}")


def resuming(row: ConversationRow) -> Launch:
    """Make the command that resumes a conversation, or say what keeps it from that."""
    conversation = row.conversation
    instead = f"To start afresh from the brief: journal continue --with {conversation.agent}"
    if conversation.is_gone:
        raise JournalError(f"{conversation.agent} has deleted that conversation. {instead}")
    if not os.path.isdir(conversation.folder):
        raise JournalError(f"Its folder, {conversation.folder}, is gone. {instead}")
    # The id comes from a file, and must not pass for an option.
    if not re.fullmatch(r"\w[\w.-]*", conversation.id):
        raise JournalError(f"{conversation.id!r} is not the id of a conversation. {instead}")
    return Launch((*STORES[conversation.agent].resuming, conversation.id), conversation.folder)


def from_the_brief(workspace: Workspace, agent: str, name: str = "") -> Launch:
    """Make the command that starts an agent from the brief.

    With the `name` of a conversation, it takes that one's work over, in its worktree.
    """
    task = "Go on with the work in this repository."
    if name:
        session, conversation, *_ = find_conversation(workspace, name)
        task = (
            f"Go on with what {session.actor} was doing: {session.summary}\n"
            f"`journal show {session.id}` tells what it tried."
        )
        if os.path.isdir(conversation.root):
            workspace = Workspace.find(conversation.root)
    prompt = f"{task}\n\n{read_brief(workspace).text}".replace("\0", "")
    return Launch((*STORES[agent].starting, prompt), workspace.root)
