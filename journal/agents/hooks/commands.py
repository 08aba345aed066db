"""Recording a command that an agent ran, with no more of its outcome than is known."""

from journal.agents.hooks.quick_command import located
from journal.agents.hooks.sessions import PATIENCE
from journal.checks.judging import Judgement, judge_run
from journal.checks.outcomes import remember_outside_run
from journal.machine.captured import cleaned_command
from journal.repo.lock import locked
from journal.repo.workspace import Workspace
from journal.sessions.model import SEEN_BEFORE, Caller, Event, LiveSession
from journal.sessions.open import append_event
from journal.text.moments import now
from journal.text.plain import one_line
from journal.vendors.vendor import AgentEvent


def record_command(workspace: Workspace, live: LiveSession, event: AgentEvent) -> list[str]:
    """Record it. Returns a line for the agent, if the command has failed this way before."""
    command = located(workspace.root, event)
    judged, again = Judgement(event.exit_code), ""
    try:
        judged = judge_run(workspace, command, event.exit_code, event.output, workspace.root)
        if judged.ran:
            with locked(workspace, PATIENCE):
                again = remember_outside_run(
                    workspace,
                    judged.ran,
                    judged.status,
                    judged.report,
                    Caller(live.session.id),
                    event.output,
                )
    finally:
        shown = cleaned_command(workspace.root, command)
        remark = judged.remark or (SEEN_BEFORE if again else "")
        observed = Event(now().timestamp(), "command", shown, judged.exit_code, remark)
        append_event(workspace, live.session.key, observed)
    return [f"Journal: {one_line(again)}"] if again else []
