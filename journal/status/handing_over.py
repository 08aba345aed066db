"""Starting an agent afresh, with the brief as its first prompt."""

import os

from journal.history.continuing import Launch, find_conversation
from journal.repo.workspace import Workspace
from journal.status.store import read_brief
from journal.stores.agents import STORES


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
