"""Which log, or folder of records, the owner keeps decisions in today."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from journal.decisions.model import Decision
from journal.repo.conventions import DECISION_NAMES, convention_of, fits, has_manifest
from journal.repo.locations import usual_decision_log
from journal.repo.plan import JOURNAL
from journal.repo.workspace import Workspace


class Home(NamedTuple):
    path: str
    form: str  # log or record
    package: str  # the folder that it serves; "" for the whole repository
    decisions: list[Decision]


def home_of(decision: Decision) -> str:
    return _path(decision.file, decision.form)


def _path(file: str, form: str) -> str:
    return f"{file.rpartition('/')[0]}/" if form == "record" else file


def ranked_homes(
    workspace: Workspace, forms: Mapping[str, str], decisions: Sequence[Decision]
) -> list[Home]:
    """Rank the homes that may take a decision: the nearest, then the one with the latest."""
    by_path: dict[str, Home] = {}
    for file, form in forms.items():
        path, package = _path(file, form), (convention_of(file) or (None, ""))[1]
        if not (workspace.config.private and file.startswith(f"{JOURNAL}/")):
            by_path.setdefault(path, Home(path, form, package, []))
    for each in decisions:
        if home := by_path.get(home_of(each)):
            home.decisions.append(each)
    recorded = {each.name for each in decisions if each.form == "record" and not each.id.isdigit()}
    for home in by_path.values():
        listed = [each for each in home.decisions if each.name in recorded]
        if home.form == "log" and 2 * len(listed) > len(home.decisions):
            home.decisions.clear()  # It is an index of the records.
    homes = [home for home in by_path.values() if home.decisions or home.form == "log"]
    nearness = _nearness(workspace, {home.package for home in homes})
    usual = usual_decision_log(workspace)

    def rank(home: Home) -> tuple[object, ...]:
        # `auth-decisions.md` is of one topic.
        is_general = home.form == "record" or fits(home.path.rpartition("/")[2], DECISION_NAMES)
        latest = max((each.day or "" for each in home.decisions), default="")
        is_main = is_general and bool(home.decisions)
        return nearness[home.package], is_main, latest, home.form == "record", home.path == usual

    return sorted((home for home in homes if home.package in nearness), key=rank, reverse=True)


def _nearness(workspace: Workspace, packages: set[str]) -> dict[str, int]:
    """Score the folders around the user by depth, and leave out those of other code."""
    around = {"", *accumulate(workspace.folder.split("/"), "{}/{}".format)}
    others = [each for each in packages - around if not _is_in_code(workspace, each)]
    # One folder such as `project-management/` serves the whole project. Of several, none does.
    scores = dict.fromkeys(others, 0 if len(others) == 1 else -1)
    if len(packages) == 1 and not workspace.folder:
        scores = dict.fromkeys(packages, 0)
    return scores | {each: len(each) for each in around}


def _is_in_code(workspace: Workspace, package: str) -> bool:
    folders = accumulate(package.split("/"), "{}/{}".format)
    return any(has_manifest(workspace.names(folder)) for folder in folders)
