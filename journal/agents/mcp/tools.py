"""The MCP tools. An agent reads their names, docstrings and fields, so these are its manual."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from inspect import Parameter, signature
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context
from pydantic import Field

from journal.agents.mcp.callers import (
    caller_behind,
    caller_behind_if_clear,
    caller_on_task,
    clock_in_quietly,
    plan_server_task,
    server_caller,
    user_behind,
)
from journal.agents.mcp.following import follow
from journal.checks.model import CheckRun
from journal.checks.running import chosen_checks, run_checks
from journal.clock.clock_out import ClockOut, check_and_clock_out
from journal.decisions.actions import find_decision, plan_decision
from journal.decisions.model import Decision
from journal.errors import UsageError
from journal.handoffs import actions as handoffs
from journal.history.search import search
from journal.history.show import show
from journal.notes.actions import plan_note
from journal.progress.actions import plan_add, plan_done, plan_finish
from journal.progress.model import Role
from journal.progress.tasks import unless_over
from journal.repo.opening import open_workspace
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.repo.writing import Planner, write
from journal.sessions.caller import UnclearSessionError, own_session
from journal.sessions.model import Caller
from journal.status.store import read_brief
from journal.work.actions import WorkUpdate, plan_update, with_paths_from_root
from journal.work.model import WORK_FIELDS, WorkField

LONGEST_REPLY = 8000
_PAGE = LONGEST_REPLY - 200

Client = Context[Any, Any]
Session = Annotated[str, Field(description="The id in your brief. Needed only if asked for.")]


def _about(text: str, **limits: Any) -> Any:
    return Field(description=text, **limits)


def _work_argument(field: WorkField) -> Parameter:
    kind, default = (tuple[str, ...], ()) if field.is_list else (str | None, None)
    described = Annotated[kind, _about(f"{field.about.capitalize()}.")]  # type: ignore[valid-type]
    return Parameter(field.key, Parameter.KEYWORD_ONLY, default=default, annotation=described)


def _taking_work_fields(tool: Callable[..., str]) -> Callable[..., str]:
    """The SDK reads a tool's arguments from its signature, so `**fields` is spelled out there."""
    *named, _ = signature(tool).parameters.values()
    spelled_out = [*named, *map(_work_argument, WORK_FIELDS.values())]
    vars(tool)["__signature__"] = signature(tool).replace(parameters=spelled_out)
    return tool


def _server(client: Client, session: str) -> Caller:
    introduced = client.session.client_params
    name = introduced.client_info.name if introduced else ""
    return server_caller(name, session, dict(client.request_context.meta or {}))


def _told(plan: Plan) -> str:
    return "\n".join([plan.label, *plan.remarks])


def _check_text(run: CheckRun) -> str:
    state = run.state
    if not state.approved:
        advice = f"Only the user can approve it, with `journal check {state.name} --trust`."
        return f"{state.name} was not run: it is not approved. {advice}"
    words = (state.name, state.result, state.count_text, f"({state.evidence})", state.remark)
    lines = (
        " ".join(filter(None, words)),
        state.result == "failed" and run.error,
        run.recollection,
    )
    return "\n".join(line for line in lines if line)


class Tools:
    def __init__(self, root: str, *, read_only: bool = False) -> None:
        self._root = root
        self._read_only = read_only
        self.clocked_in: set[tuple[str, Caller]] = set()  # each with its root

    def _for_reading(self, client: Client) -> tuple[Workspace, Caller]:
        """A new workspace for every call, since files, git and the agent move on between calls."""
        workspace, server = open_workspace(self._root), _server(client, "")
        with suppress(UnclearSessionError):
            workspace, server = follow(workspace, server)
        workspace.user = user_behind(workspace, server)
        return workspace, server

    def _for_writing(self, client: Client, session: str) -> tuple[Workspace, Caller]:
        workspace, server = follow(open_workspace(self._root), _server(client, session))
        if not workspace.is_project:
            raise UsageError(
                f"{workspace.root} is no project, so nothing was written. Start the agent in a "
                "repository, or the server with `journal -C FOLDER mcp`."
            )
        workspace.user = user_behind(workspace, server)
        return workspace, server

    def _write(self, workspace: Workspace, planner: Planner) -> str:
        workspace = workspace.fresh()
        plan = write(workspace, planner)
        workspace.save_caches()
        return _told(plan)

    def resume(
        self,
        client: Client,
        task: Annotated[str, _about("What you mean to work on; it ranks what is shown.")] = "",
    ) -> str:
        """Get the brief: the next step, the active task, what was tried and failed, decisions in
        force and open handoffs, each with how far it can be trusted. Call this first:
        unless the server is read-only, it also clocks you in, which changes no tracked file."""
        workspace, server = self._for_reading(client)
        if not self._read_only and clock_in_quietly(workspace, server):
            self.clocked_in.add((workspace.root, server))
        workspace = workspace.fresh()
        # A session that is only likely to be the caller's is not named as its own.
        live = own_session(workspace, server)
        session_id = live.session.id if live else ""
        caller = caller_behind_if_clear(workspace, server)
        budget = min(workspace.config.brief_budget, LONGEST_REPLY)
        return read_brief(
            workspace, budget=budget, task=task, session_id=session_id, caller=caller
        ).text

    def search(
        self,
        client: Client,
        query: Annotated[str, _about("Words that must all be found, in any letter case.")],
        limit: Annotated[int, _about("How many results at most.", ge=1, le=30)] = 10,
    ) -> str:
        """Search past sessions, decisions, handoffs, notes, failures and progress. Use it before
        retrying an idea or reversing a choice. A record's id is for `read`."""
        hits = search(self._for_reading(client)[0], query, limit=limit)
        rows = (
            f"{hit.kind} {hit.id or hit.file} {hit.where}".rstrip()
            + f": {hit.title}\n  {hit.snippet}"
            for hit in hits
        )
        return "\n".join(rows) or "Nothing matches."

    def read(
        self,
        client: Client,
        id: Annotated[str, _about("A record's id, or a handoff's topic. Never a path.")],
        offset: Annotated[int, _about("Where to go on, in a long record.", ge=0)] = 0,
    ) -> str:
        """Read one whole record: a handoff, session, decision, note, task or failure."""
        text = show(self._for_reading(client)[0], id).text
        end = offset + _PAGE
        more = f"\n[{len(text) - end} more characters: read again with offset {end}]"
        return text[offset:end] + (more if end < len(text) else "")

    @_taking_work_fields
    def update_work(
        self,
        client: Client,
        task: Annotated[str, _about("Starts this task, or takes it up again, and clocks in.")] = "",
        finished: Annotated[bool, _about("Marks the task as done.")] = False,
        session: Session = "",
        **fields: str | Sequence[str] | None,
    ) -> str:
        """Start a task, or save what you have learned about the active one, so that it outlasts
        your context. A text replaces the one before, and a list is added to."""
        update = WorkUpdate.of(fields)
        workspace, server = self._for_writing(client, session)
        # A path that will be refused must not leave a task started.
        with_paths_from_root(workspace, update, workspace.root)
        if task and not server.session_id:
            self.clocked_in.add((workspace.root, server))

        def caller(current: Workspace) -> Caller:
            return caller_on_task(current, server)

        steps: list[tuple[object, Planner]] = [
            (task, lambda current: plan_server_task(current, server, task)),
            (
                update.texts or update.add,
                lambda ws: unless_over(ws, plan_update(ws, update, caller=caller(ws))),
            ),
            (finished, lambda current: plan_finish(current, caller(current))),
        ]
        if not any(is_asked for is_asked, _ in steps):
            raise UsageError("Name a task to start, or something to save.")
        return "\n".join(self._write(workspace, planner) for is_asked, planner in steps if is_asked)

    def update_progress(
        self,
        client: Client,
        action: Annotated[
            Literal["tick", "next", "doing", "blocker"],
            _about("`tick` closes the one open item that matches; the others add to that list."),
        ],
        text: Annotated[str, _about("The new item, or a part of the item to tick.")],
        session: Session = "",
    ) -> str:
        """Tick a step or known issue in its plan, or add one, without clocking out."""
        here, server = self._for_writing(client, session)

        def planner(workspace: Workspace) -> Plan:
            caller = caller_behind_if_clear(workspace, server)
            if action == "tick":
                return plan_done(workspace, caller, text)
            role: Role = "blockers" if action == "blocker" else action
            return plan_add(workspace, caller, role, text)

        return self._write(here, planner)

    def decide(
        self,
        client: Client,
        title: Annotated[str, _about("What was decided.")],
        why: Annotated[str, _about("The reason.")] = "",
        rejected: Annotated[tuple[str, ...], _about("Alternatives that lost, and why.")] = (),
        constraints: Annotated[tuple[str, ...], _about("What must hold from now on.")] = (),
        supersedes: Annotated[str, _about("The id or title of a decision that it ends.")] = "",
        session: Session = "",
    ) -> str:
        """Record a decision that later sessions should not reopen without knowing why."""
        here, server = self._for_writing(client, session)

        def planner(workspace: Workspace) -> Plan:
            caller = caller_behind_if_clear(workspace, server)
            old = find_decision(workspace, supersedes) if supersedes else None
            decision = Decision(title, None, why, rejected, constraints)
            return plan_decision(workspace, caller, decision, old)

        return self._write(here, planner)

    def note(
        self,
        client: Client,
        text: Annotated[str, _about("One fact.")],
        files: Annotated[tuple[str, ...], _about("Files that it rests on, from the root.")] = (),
        session: Session = "",
    ) -> str:
        """Keep one fact that was costly to learn. It is marked stale once its files change."""
        here, _ = self._for_writing(client, session)
        return self._write(here, lambda workspace: plan_note(workspace, text, files))

    def handoff(
        self,
        client: Client,
        topic: Annotated[str, _about("A short name, such as slow-search.")],
        action: Annotated[
            Literal["new", "revise", "start", "resolve"],
            _about("`start` takes it up, or up again; `resolve` ends it in the current commit."),
        ] = "new",
        body: Annotated[
            str | None,
            _about(
                "Markdown: the diagnosis with file:line, wrong turns and why, and the next action. "
                "It replaces the whole text. Without it, `new` fills one in from the work state."
            ),
        ] = None,
        description: Annotated[str, _about("One line that says when to read it.")] = "",
        reason: Annotated[str, _about("Why it changes. Required by `revise`.")] = "",
        session: Session = "",
    ) -> str:
        """Write what the next session needs about one unfinished topic, or update that."""
        here, server = self._for_writing(client, session)
        words = handoffs.Rewording(reason, body, description or None)
        planners: dict[str, Planner] = {
            "new": lambda current: handoffs.plan_new_handoff(
                current,
                topic,
                description=description,
                body=body,
                reason=reason,
                caller=caller_behind_if_clear(current, server),
            ),
            "revise": lambda current: handoffs.plan_revision(
                current, topic, reason, body=body, description=description or None
            ),
            "start": lambda current: handoffs.plan_handoff_start(current, topic, words),
            "resolve": lambda current: handoffs.plan_resolution(current, topic, words=words),
        }
        return self._write(here, planners[action])

    def run_check(
        self,
        client: Client,
        name: Annotated[str, _about("A check named in the brief. Empty runs them all.")] = "",
        session: Session = "",
    ) -> str:
        """Run a check that the user has approved, and get its counts and telling lines. Only a
        result obtained this way counts as verified."""
        workspace, server = self._for_writing(client, session)
        caller = caller_behind_if_clear(workspace, server)
        runs = run_checks(workspace, caller, chosen_checks(workspace, name))
        text = "\n".join(map(_check_text, runs))
        if not any(run.state.approved for run in runs):
            raise UsageError(text)
        return text

    def finalize(
        self,
        client: Client,
        summary: Annotated[str, _about("What happened, in one line.")],
        done: Annotated[tuple[str, ...], _about("Each closes the item that it matches.")] = (),
        next: Annotated[
            tuple[str, ...], _about("Steps to go first, the most pressing on top.")
        ] = (),
        blockers: Annotated[tuple[str, ...], _about("New known issues.")] = (),
        session: Session = "",
    ) -> str:
        """Clock out: run the approved checks, update the progress file and record the session.
        Call it once, when the task is done or the context is filling. It commits nothing."""
        workspace, server = self._for_writing(client, session)
        caller = caller_behind(workspace, server)
        request = ClockOut(summary, done, next, blockers)
        runs: list[CheckRun] = []
        checks = workspace.config.checks
        result = check_and_clock_out(workspace, caller, request, checks, on_run=runs.append)
        plan = result.plan
        runs = [run._replace(state=state) for run, state in zip(runs, result.checks, strict=True)]
        written = (f"Wrote {change.file}" for change in plan.visible())
        return "\n".join([_told(plan), *map(_check_text, runs), *written])
