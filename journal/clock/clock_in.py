"""Opening a session."""

from journal.progress.model import has_ticked_step
from journal.progress.sources import progress_place, read_progress_file, read_sources
from journal.progress.tasks import task_for
from journal.repo.git import reflog
from journal.repo.plan import Plan
from journal.repo.tree import read_tree
from journal.repo.workspace import Workspace
from journal.sessions.actions import forgetting_events, saving_baseline, saving_session
from journal.sessions.caller import pick_session, stand_in
from journal.sessions.model import PERSON, Caller, LiveSession, OpenSession
from journal.sessions.open import read_open_sessions, session_key
from journal.text.matching import required
from journal.text.moments import new_id, now, stamp
from journal.work.actions import taking_up
from journal.work.store import tasks_of


def actor_name(workspace: Workspace, caller: Caller) -> str:
    return caller.agent or workspace.git.user[0] or PERSON


def session_to_continue(workspace: Workspace, caller: Caller) -> LiveSession | None:
    """A caller who cannot be told apart is taken for the person, never for an agent."""
    known = caller if caller.agent or caller.agent_session else caller._replace(is_person=True)
    return pick_session(read_open_sessions(workspace).records, known)


def plan_clock_in(
    workspace: Workspace, caller: Caller, task: str = "", *, hooked: bool = False
) -> Plan:
    """Without a task, this writes nothing that git would show."""
    task = required(task, "task") if task.strip() else ""
    live = session_to_continue(workspace, caller)
    named = task_for(workspace, task) if task else None
    work = taking_up(workspace, live, named) if named else Plan("")
    if live:
        label = f"Already clocked in, on: {task}" if task else "Already clocked in"
        return Plan(label).plus(work)
    moment = now()
    tree = read_tree(workspace)
    active = named or tasks_of(workspace, None).active
    if active and not named and active.step and has_ticked_step(read_sources(workspace), active):
        active = None
    session = OpenSession(
        id=new_id(moment),
        key=session_key(caller if caller.agent_session else stand_in(caller)),
        actor=actor_name(workspace, caller),
        started=stamp(moment),
        task=active.task if active else "",
        task_id=active.id if active else "",
        branch=workspace.git.branch,
        head=tree.head,
        uncommitted=tree.uncommitted,
        reflog_mark=reflog.mark(workspace.git),
        hooked=hooked,
        progress_file=progress_place(workspace).file,
    )
    changes = (
        forgetting_events(workspace, session.key),
        saving_baseline(workspace, session.key, read_progress_file(workspace)[0].text),
        saving_session(workspace, session),
    )
    label = f"Clocked in: {session.task}" if session.task else "Clocked in"
    return Plan(label, changes).plus(work)
