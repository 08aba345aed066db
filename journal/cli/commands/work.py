"""`work` and its actions."""

from argparse import ArgumentParser
from functools import partial

from journal.cli.call import Call, Runner, actions, complain, in_session, reports, writes
from journal.cli.json_output import work_json
from journal.cli.writes import write_and_report
from journal.errors import UsageError
from journal.progress.actions import plan_finish
from journal.progress.tasks import list_tasks, plan_start, unless_over
from journal.text.moments import age, now
from journal.work import actions as tasks
from journal.work.model import WORK_FIELDS


def _start(parser: ArgumentParser) -> Runner:
    parser.add_argument("task", nargs="+", metavar="TASK", help="one task, in a few words")
    in_session(parser)
    writes(parser)
    return lambda call: write_and_report(
        call, lambda workspace: plan_start(workspace, call.caller, " ".join(call.args.task))
    )


def _set(parser: ArgumentParser) -> Runner:
    parser.epilog = 'A list gains each value. An empty text clears its field: --next ""'
    for key, field in WORK_FIELDS.items():
        action, about = ("append", "; repeatable") if field.is_list else ("store", "")
        parser.add_argument(
            field.flag, dest=key, action=action, metavar=field.holds, help=field.about + about
        )
    in_session(parser)
    writes(parser)

    def run(call: Call) -> None:
        update = tasks.WorkUpdate.of({key: getattr(call.args, key) for key in WORK_FIELDS})
        if not update.texts and not update.add:
            raise UsageError("Name something to set. `journal work set --help` lists the fields.")
        plan = partial(
            tasks.plan_update, update=update, caller=call.caller, folder=call.args.folder
        )
        write_and_report(call, lambda workspace: unless_over(workspace, plan(workspace)))

    return run


def _pause(parser: ArgumentParser) -> Runner:
    in_session(parser)
    writes(parser)
    return lambda call: write_and_report(call, lambda ws: tasks.plan_pause(ws, caller=call.caller))


def _resume(parser: ArgumentParser) -> Runner:
    parser.add_argument("task", nargs="?", default="", metavar="TASK", help="default: the latest")
    in_session(parser)
    writes(parser)
    return lambda call: write_and_report(
        call, lambda ws: unless_over(ws, tasks.plan_resume(ws, call.caller, call.args.task))
    )


def _finish(parser: ArgumentParser) -> Runner:
    parser.add_argument(
        "task", nargs="?", default="", metavar="TASK", help="default: the active one"
    )
    in_session(parser)
    writes(parser)
    return lambda call: write_and_report(
        call, lambda ws: plan_finish(ws, call.caller, call.args.task)
    )


def _list(parser: ArgumentParser) -> Runner:
    reports(parser)

    def run(call: Call) -> None:
        listing = list_tasks(call.workspace)
        for problem in listing.warnings:
            complain(problem)
        rows = [
            f"{work.status:<7} {work.id}  {work.task}  "
            f"({work.branch or 'no branch'}, {age(work.updated, now())})"
            + f"  {work.where}"
            * bool(work.where)
            for work in listing.records
        ]
        data = {"tasks": list(map(work_json, listing.records)), "warnings": listing.warnings}
        call.answer(data, rows or ['No task yet. `journal work start "TASK"` starts one.'])

    return run


def work_command(parser: ArgumentParser) -> Runner:
    return actions(
        parser,
        ("start", "make a task the active one, and pause the one before", _start),
        ("set", "update the active task", _set),
        ("pause", "pause the active task", _pause),
        ("resume", "take up a paused task, or one from another branch", _resume),
        ("finish", "mark a task as done, and tick its step", _finish),
        ("list", "list every task", _list),
    )
