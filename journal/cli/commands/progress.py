"""The commands that write during a session: `add`, `done`, `decide` and `work`."""

from argparse import ArgumentParser
from collections.abc import Callable

from journal.cli.call import Call, Runner, actions, in_session, repeated, reports, show_error
from journal.cli.json_output import work_json
from journal.cli.writes import writing_command
from journal.decisions.actions import find_decision, plan_decision
from journal.decisions.model import Decision
from journal.errors import UsageError
from journal.progress.actions import plan_add, plan_done, plan_finish
from journal.progress.model import Role
from journal.progress.tasks import list_tasks, plan_start, unless_over
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.text.moments import age, now
from journal.work.actions import WorkUpdate, plan_pause, plan_resume, plan_update
from journal.work.model import WORK_FIELDS, WorkState

_LISTS: dict[str, Role] = {"next": "next", "doing": "doing", "blocker": "blockers", "done": "done"}


def _session_write(parser: ArgumentParser, plan: Callable[[Call, Workspace], Plan]) -> Runner:
    in_session(parser)
    return writing_command(parser, plan)


def add_command(parser: ArgumentParser) -> Runner:
    parser.epilog = 'Example: journal add next "Stream large exports"'
    parser.add_argument("list", choices=_LISTS, help="the list; the item goes at its end")
    parser.add_argument("text", nargs="+", metavar="TEXT", help="the item")

    def plan(call: Call, workspace: Workspace) -> Plan:
        return plan_add(workspace, call.caller, _LISTS[call.args.list], " ".join(call.args.text))

    return _session_write(parser, plan)


def done_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "Several matches are refused, and listed. What is done already stays as it is."
    about = "its id, or some of its words in any order"
    parser.add_argument("text", nargs="+", metavar="TEXT", help=about)
    return _session_write(
        parser, lambda call, workspace: plan_done(workspace, call.caller, " ".join(call.args.text))
    )


def decide_command(parser: ArgumentParser) -> Runner:
    parser.epilog = 'Example: journal decide "Use cursors" --why "offsets skip rows"'
    parser.add_argument("title", metavar="TITLE", help="what was decided")
    parser.add_argument("--why", default="", metavar="TEXT", help="the reason")
    repeated(parser, "--rejected", "an alternative that lost, and why")
    repeated(parser, "--constraint", "what must hold from now on")
    parser.add_argument("--supersedes", metavar="ID", help="the id, or a part of the title")

    def plan(call: Call, workspace: Workspace) -> Plan:
        args = call.args
        new = Decision(args.title, None, args.why, tuple(args.rejected), tuple(args.constraint))
        old = find_decision(workspace, args.supersedes) if args.supersedes else None
        return plan_decision(workspace, call.caller, new, old)

    return _session_write(parser, plan)


def work_command(parser: ArgumentParser) -> Runner:
    return actions(
        parser,
        ("start", "make a step the current one, and pause the one before", _start),
        ("set", "add to the notes on the current step", _set),
        ("pause", "pause the current step", _pause),
        ("resume", "take up a paused step, or one from another branch", _resume),
        ("finish", "finish a step, and tick it", _finish),
        ("list", "list every step that was taken up", _list),
    )


def _start(parser: ArgumentParser) -> Runner:
    parser.add_argument("task", nargs="+", metavar="TASK", help="one step, in a few words")
    return _session_write(
        parser, lambda call, workspace: plan_start(workspace, call.caller, " ".join(call.args.task))
    )


def _set(parser: ArgumentParser) -> Runner:
    parser.epilog = 'A list gains each value. An empty text clears its field: --next ""'
    for key, field in WORK_FIELDS.items():
        action, about = ("append", "; repeatable") if field.is_list else ("store", "")
        parser.add_argument(
            field.flag, dest=key, action=action, metavar=field.holds, help=field.about + about
        )

    def plan(call: Call, workspace: Workspace) -> Plan:
        update = WorkUpdate.of({key: getattr(call.args, key) for key in WORK_FIELDS})
        if not update.texts and not update.add:
            raise UsageError("Name something to set. `journal work set --help` lists the fields.")
        noting = plan_update(workspace, update, caller=call.caller, folder=call.args.folder)
        return unless_over(workspace, noting)

    return _session_write(parser, plan)


def _pause(parser: ArgumentParser) -> Runner:
    return _session_write(parser, lambda call, workspace: plan_pause(workspace, caller=call.caller))


def _resume(parser: ArgumentParser) -> Runner:
    parser.add_argument("task", nargs="?", default="", metavar="TASK", help="default: the latest")

    def plan(call: Call, workspace: Workspace) -> Plan:
        return unless_over(workspace, plan_resume(workspace, call.caller, call.args.task))

    return _session_write(parser, plan)


def _finish(parser: ArgumentParser) -> Runner:
    about = "default: the current step"
    parser.add_argument("task", nargs="?", default="", metavar="TASK", help=about)
    return _session_write(
        parser, lambda call, workspace: plan_finish(workspace, call.caller, call.args.task)
    )


def _work_line(work: WorkState) -> str:
    place = f"({work.branch or 'no branch'}, {age(work.updated, now())})"
    return f"{work.status:<7} {work.id}  {work.task}  {place}  {work.where}".rstrip()


def _list(parser: ArgumentParser) -> Runner:
    reports(parser)

    def run(call: Call) -> None:
        listing = list_tasks(call.workspace)
        for problem in listing.warnings:
            show_error(problem)
        data = {"tasks": list(map(work_json, listing.records)), "warnings": listing.warnings}
        none = 'No step was taken up yet. `journal work start "TASK"` starts one.'
        call.answer(data, list(map(_work_line, listing.records)) or [none])

    return run
