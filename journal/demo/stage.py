"""What the example's people and agents can do. It all goes through the real actions."""

import os
from collections.abc import Callable
from datetime import timedelta
from typing import Concatenate, Literal, ParamSpec

from journal.checks.running import run_check
from journal.checks.store import read_results
from journal.clock.clock_in import plan_clock_in
from journal.clock.clock_out import ClockOut, clock_out
from journal.decisions.actions import find_decision, plan_decision
from journal.decisions.model import Decision
from journal.machine.disk import replace_file
from journal.repo.git.example import commit_everything, create_repository
from journal.repo.plan import Plan
from journal.repo.tree import read_tree
from journal.repo.workspace import Workspace
from journal.repo.writing import write
from journal.sessions.caller import record_event
from journal.sessions.model import Caller, Event, Turn, session_key
from journal.sessions.open import save_turn
from journal.text.moments import now, pretended_time, stamp

P = ParamSpec("P")
# The user's own hooks and signing key have no business in an example.
_SETTINGS = {
    "user.name": "Demo User",
    "user.email": "demo@example.com",
    "commit.gpgsign": "false",
    "core.hooksPath": ".git/no-hooks",
    "core.autocrlf": "false",
}


class Stage:
    def __init__(self, root: str) -> None:
        create_repository(root, _SETTINGS)
        self.root = root
        self.caller = Caller(is_person=True)
        self._now = now()

    @property
    def workspace(self) -> Workspace:
        return Workspace(self.root)

    def go_back(self, days: int, hour: int) -> None:
        day = self._now - timedelta(days=days)
        pretended_time.set(day.replace(hour=hour, minute=7 * days % 50, second=0, microsecond=0))

    def go_to_just_now(self) -> None:
        pretended_time.set(self._now - timedelta(minutes=9))

    def wait(self, minutes: float) -> None:
        pretended_time.set(now() + timedelta(minutes=minutes))

    def do(
        self, planner: Callable[Concatenate[Workspace, P], Plan], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        write(self.workspace, lambda workspace: planner(workspace, *args, **kwargs))
        self.wait(0.5)

    def clock_in(self, task: str, agent: str = "", *, hooked: bool = False) -> None:
        self.caller = Caller(agent=agent, agent_session=agent, is_person=not agent)
        self.do(plan_clock_in, self.caller, task, hooked=hooked)

    def save(self, files: dict[str, str], after: float = 0) -> None:
        self.wait(after)
        kind: Literal["edit", "change"] = "edit" if self.caller.agent else "change"
        for file, text in files.items():
            replace_file(os.path.join(self.root, file), text.encode())
            record_event(self.workspace, self.caller, Event(now().timestamp(), kind, file))

    def commit(self, message: str, after: float = 0, author: str = "") -> None:
        self.wait(after)
        commit_everything(self.workspace.git, message, date=stamp(now()), author=author)

    def check(self, name: str = "tests") -> None:
        self.wait(1)
        check = next(check for check in self.workspace.config.checks if check.name == name)
        run_check(self.workspace, self.caller, check)

    def ask(self, question: str) -> None:
        self.wait(1)
        turn = Turn("waiting", now().timestamp(), question)
        save_turn(self.workspace, session_key(self.caller), turn)

    def decide(
        self, title: str, why: str, rejected: str, must: str = "", supersedes: str = ""
    ) -> None:
        old = find_decision(self.workspace, supersedes) if supersedes else None
        self.do(plan_decision, self.caller, Decision(title, None, why, (rejected,), (must,)), old)

    def clock_out(self, summary: str, done: str = "", next: str = "") -> None:
        self.wait(4)
        workspace = self.workspace
        results = read_results(workspace, read_tree(workspace).fingerprint)
        ran = [result for result in results if result.evidence == "verified"]
        request = ClockOut(summary, (done,) if done else (), (next,) if next else ())
        clock_out(workspace, self.caller, request, ran)
        self.commit(f"Journal: {summary}")
