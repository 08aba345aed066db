"""Writing the brief of a status."""

from journal.repo.workspace import Workspace
from journal.status.brief.budget import write_brief
from journal.status.model import Brief, Status
from journal.text.moments import now


def brief_of(
    workspace: Workspace, status: Status, *, budget: int = 0, task: str = "", session_id: str = ""
) -> Brief:
    budget = budget or workspace.config.brief_budget
    return write_brief(status, now(), budget, task, session_id)
