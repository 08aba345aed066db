"""Reading the brief, or only the next step."""

from journal.repo.workspace import Workspace
from journal.sessions.caller import THE_PERSON
from journal.sessions.model import Caller
from journal.status.brief.budget import write_brief
from journal.status.gather import read_status
from journal.status.model import Brief, Status
from journal.text.moments import now
from journal.work.store import read_works


def brief_of(
    workspace: Workspace, status: Status, *, budget: int = 0, task: str = "", session_id: str = ""
) -> Brief:
    """`session_id` is told to an agent, so that it can name its own session."""
    tasks = read_works(workspace, finished=True).records
    budget = budget or workspace.config.brief_budget
    return write_brief(status, now(), budget, task, session_id, tasks)


def read_brief(
    workspace: Workspace,
    *,
    budget: int = 0,
    task: str = "",
    session_id: str = "",
    caller: Caller = THE_PERSON,
) -> Brief:
    status = read_status(workspace, Caller(session_id) if session_id else caller)
    return brief_of(workspace, status, budget=budget, task=task, session_id=session_id)
