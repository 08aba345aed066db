"""`projects` and `standup`."""

from argparse import ArgumentParser
from collections.abc import Iterator

from journal.cli.call import Call, Runner, day, reports, show_error, styled
from journal.cli.json_output import Json, check_json, picked
from journal.errors import JournalError
from journal.evidence import check_summary
from journal.repo.workspace import Workspace
from journal.status.projects import Project, project_roots, read_project
from journal.status.standup import Standup, read_standup
from journal.text.plain import some


def _project_lines(project: Project) -> Iterator[str]:
    waiting = f"{some(project.waiting)} is waiting for you" if project.waiting else ""
    facts = (project.branch, *map(check_summary, project.checks), waiting)
    yield styled("  ".join([project.name, *filter(None, facts)]), "bold")
    yield f"  {project.error or (f'Next: {project.next}' if project.next else 'No open step')}"
    yield styled(f"  {project.path}", "dim")


def projects_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "A project is listed once you have opened the app or clocked in there."
    reports(parser)

    def run(call: Call) -> None:
        projects = list(map(read_project, project_roots(call.workspace)))
        listed = [
            picked(project, "name path branch waiting")
            | {"next": project.next or None, "error": project.error or None}
            | {"checks": list(map(check_json, project.checks))}
            for project in projects
        ]
        rows = [line for project in projects for line in _project_lines(project)]
        call.answer({"projects": listed}, rows or ["No project yet. Run `journal` in one."])

    return run


def _standup_json(standup: Standup) -> Json:
    return picked(standup, "project done next blocked text") | {"since": standup.since.isoformat()}


def standup_command(parser: ArgumentParser) -> Runner:
    parser.add_argument("--since", type=day, metavar="DATE", help="default: the last working day")
    parser.add_argument(
        "--all", action="store_true", help="for each project in which you did something"
    )
    reports(parser)

    def run(call: Call) -> None:
        if not call.args.all:
            standup = read_standup(call.workspace, call.args.since)
            call.answer(_standup_json(standup), [standup.text])
            return
        standups = []
        here = [call.workspace.root] if call.workspace.is_project else []
        for root in dict.fromkeys([*here, *project_roots(call.workspace)]):
            try:
                standups.append(read_standup(Workspace(root), call.args.since))
            except JournalError as error:
                show_error(f"{root}: {error}")
        active = [standup for standup in standups if standup.done] or standups
        text = "\n\n".join(f"{standup.project}\n{standup.text}" for standup in active)
        call.answer(
            {"projects": list(map(_standup_json, standups)), "text": text},
            [text or "No project yet."],
        )

    return run
