"""The MCP tools. An agent reads their names, docstrings and fields, so these are its manual."""

from collections.abc import Callable, Sequence
from inspect import Parameter, signature
from typing import Annotated, Any, Literal

from pydantic import Field

from journal.agents.mcp.calls import Call
from journal.checks.model import CheckRun
from journal.checks.running import chosen_checks, run_checks
from journal.clock.clock_out import ClockOut, check_and_clock_out
from journal.decisions.actions import find_decision, plan_decision
from journal.decisions.model import Decision
from journal.errors import UsageError
from journal.handoffs import actions as handoffs
from journal.history.search import search as search_records
from journal.history.show import show
from journal.notes.actions import plan_note
from journal.progress.actions import plan_add, plan_done, plan_finish
from journal.progress.model import Role
from journal.progress.tasks import unless_over
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.repo.writing import Planner
from journal.sessions.caller import own_session
from journal.status.store import read_brief
from journal.work.actions import WorkUpdate, plan_update, with_paths_from_root
from journal.work.model import WORK_FIELDS, WorkField

LONGEST_REPLY = 8000
_PAGE = LONGEST_REPLY - 200


def _about(text: str, **limits: Any) -> Any:
    return Field(description=text, **limits)


def _work_argument(field: WorkField) -> Parameter:
    kind, default = (tuple[str, ...], ()) if field.is_list else (str | None, None)
    described = Annotated[kind, _about(f"{field.about.capitalize()}.")]  # type: ignore[valid-type]
    return Parameter(field.key, Parameter.KEYWORD_ONLY, default=default, annotation=described)


def _taking_work_fields(tool: Callable[..., str]) -> Callable[..., str]:
    """Spell a tool's `**fields` out in its signature, from which the SDK reads its arguments."""
    *named, _ = signature(tool).parameters.values()
    spelled_out = [*named, *map(_work_argument, WORK_FIELDS.values())]
    vars(tool)["__signature__"] = signature(tool).replace(parameters=spelled_out)
    return tool


def _write(call: Call, planner: Planner) -> str:
    plan = call.write(planner)
    return "\n".join([plan.label, *plan.remarks])


def _check_text(run: CheckRun) -> str:
    name = run.state.name
    if not run.state.approved:
        advice = f"Only the user can approve it, with `journal check {name} --trust`."
        return f"{name} was not run: it is not approved. {advice}"
    return "\n".join([run.headline, *run.details])


def resume(
    call: Call,
    task: Annotated[str, _about("What you mean to work on; it ranks what is shown.")] = "",
) -> str:
    """Get the brief: the next step, the active task, what was ruled out, decisions in
    force and open handoffs, each with how far it can be trusted. Call this first:
    unless the server is read-only, it also clocks you in, which changes no tracked file."""
    if not call.connection.read_only:
        call.clock_in_quietly()
    workspace = call.workspace.fresh()
    # A session that is only likely to be the caller's is not named as its own.
    live = own_session(workspace, call.client)
    return read_brief(
        workspace,
        budget=min(workspace.config.brief_budget, LONGEST_REPLY),
        task=task,
        session_id=live.session.id if live else "",
        caller=call.likely_caller(),
    ).text


def search(
    call: Call,
    query: Annotated[str, _about("Words that must all be found, in any letter case.")],
    limit: Annotated[int, _about("How many results at most.", ge=1, le=30)] = 10,
) -> str:
    """Search past sessions, decisions, handoffs, notes, failures and progress. Use it before
    retrying an idea or reversing a choice. A record's id is for `read`."""
    hits = search_records(call.workspace, query, limit=limit)
    rows = (
        f"{hit.kind} {hit.id or hit.file} {hit.where}".rstrip() + f": {hit.title}\n  {hit.snippet}"
        for hit in hits
    )
    return "\n".join(rows) or "Nothing matches."


def read(
    call: Call,
    id: Annotated[str, _about("A record's id, or a handoff's topic. Never a path.")],
    offset: Annotated[int, _about("Where to go on, in a long record.", ge=0)] = 0,
) -> str:
    """Read one whole record: a handoff, session, decision, note, task or failure."""
    text = show(call.workspace, id).text
    end = offset + _PAGE
    more = f"\n[{len(text) - end} more characters: read again with offset {end}]"
    return text[offset:end] + (more if end < len(text) else "")


@_taking_work_fields
def update_work(
    call: Call,
    task: Annotated[str, _about("Starts this task, or takes it up again, and clocks in.")] = "",
    finished: Annotated[bool, _about("Marks the task as done.")] = False,
    **fields: str | Sequence[str] | None,
) -> str:
    """Start a task, or save what you have learned about the active one, so that it outlasts
    your context. A text replaces the one before, and a list is added to."""
    update = WorkUpdate.of(fields)
    has_news = update.texts or update.add
    if not (task or has_news or finished):
        raise UsageError("Name a task to start, or something to save.")
    # A path that will be refused must not leave a task started.
    with_paths_from_root(call.workspace, update, call.workspace.root)

    def save(workspace: Workspace) -> Plan:
        caller = call.likely_caller(for_task=True)
        return unless_over(workspace, plan_update(workspace, update, caller=caller))

    replies = []
    if task and not call.client.session_id:
        call.close_on_leaving()
    if task:
        replies.append(_write(call, lambda here: call.plan_clock_in(here, task)))
    if has_news:
        replies.append(_write(call, save))
    if finished:
        replies.append(_write(call, lambda ws: plan_finish(ws, call.likely_caller(for_task=True))))
    return "\n".join(replies)


def update_progress(
    call: Call,
    action: Annotated[
        Literal["tick", "next", "doing", "blocker"],
        _about("`tick` closes the one open item that matches; the others add to that list."),
    ],
    text: Annotated[str, _about("The new item, or a part of the item to tick.")],
) -> str:
    """Tick a step or known issue in its plan, or add one, without clocking out."""
    if action == "tick":
        return _write(call, lambda here: plan_done(here, call.likely_caller(), text))
    role: Role = "blockers" if action == "blocker" else action
    return _write(call, lambda here: plan_add(here, call.likely_caller(), role, text))


def decide(
    call: Call,
    title: Annotated[str, _about("What was decided.")],
    why: Annotated[str, _about("The reason.")] = "",
    rejected: Annotated[tuple[str, ...], _about("Alternatives that lost, and why.")] = (),
    constraints: Annotated[tuple[str, ...], _about("What must hold from now on.")] = (),
    supersedes: Annotated[str, _about("The id or title of a decision that it ends.")] = "",
) -> str:
    """Record a decision that later sessions should not reopen without knowing why."""
    decision = Decision(title, None, why, rejected, constraints)

    def planner(workspace: Workspace) -> Plan:
        old = find_decision(workspace, supersedes) if supersedes else None
        return plan_decision(workspace, call.likely_caller(), decision, old)

    return _write(call, planner)


def note(
    call: Call,
    text: Annotated[str, _about("One fact.")],
    files: Annotated[tuple[str, ...], _about("Files that it rests on, from the root.")] = (),
) -> str:
    """Keep one fact that was costly to learn. It is marked stale once its files change."""
    return _write(call, lambda workspace: plan_note(workspace, text, files))


def handoff(
    call: Call,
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
) -> str:
    """Write what the next session needs about one unfinished topic, or update that."""
    words = handoffs.Rewording(reason, body, description or None)
    planners: dict[str, Planner] = {
        "new": lambda current: handoffs.plan_new_handoff(
            current,
            topic,
            description=description,
            body=body,
            reason=reason,
            caller=call.likely_caller(),
        ),
        "revise": lambda current: handoffs.plan_revision(
            current, topic, reason, body=body, description=description or None
        ),
        "start": lambda current: handoffs.plan_handoff_start(current, topic, words),
        "resolve": lambda current: handoffs.plan_resolution(current, topic, words=words),
    }
    return _write(call, planners[action])


def run_check(
    call: Call,
    name: Annotated[str, _about("A check named in the brief. Empty runs them all.")] = "",
) -> str:
    """Run a check that the user has approved, and get its counts and telling lines. Only a
    result obtained this way counts as verified."""
    runs = run_checks(call.workspace, call.likely_caller(), chosen_checks(call.workspace, name))
    text = "\n".join(map(_check_text, runs))
    if not any(run.state.approved for run in runs):
        raise UsageError(text)
    return text


def finalize(
    call: Call,
    summary: Annotated[str, _about("What happened, in one line.")],
    done: Annotated[tuple[str, ...], _about("Each closes the item that it matches.")] = (),
    next: Annotated[tuple[str, ...], _about("Steps to go first, the most pressing on top.")] = (),
    blockers: Annotated[tuple[str, ...], _about("New known issues.")] = (),
) -> str:
    """Clock out: run the approved checks, update the progress file and record the session.
    Call it once, when the task is done or the context is filling. It commits nothing."""
    workspace, caller = call.workspace, call.caller()
    request = ClockOut(summary, done, next, blockers)
    runs: list[CheckRun] = []
    checks = workspace.config.checks
    result = check_and_clock_out(workspace, caller, request, checks, on_run=runs.append)
    plan = result.plan
    runs = [run._replace(state=state) for run, state in zip(runs, result.checks, strict=True)]
    written = (f"Wrote {change.file}" for change in plan.visible())
    return "\n".join([plan.label, *plan.remarks, *map(_check_text, runs), *written])


_Tools = tuple[Callable[..., str], ...]
READING: _Tools = (resume, search, read)
ADDING: _Tools = (update_work, update_progress, decide, note, handoff)
CHECKING: _Tools = (run_check, finalize)
