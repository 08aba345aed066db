"""The user's corrections to how sources are chosen and read. They change only the config."""

from journal.errors import JournalError
from journal.progress.sources import read_sources
from journal.repo.config_edits import Settings, changing_config
from journal.repo.conventions import DECISION_LOG
from journal.repo.model import warning_name
from journal.repo.places import Place, find_places
from journal.repo.plan import Change, Plan
from journal.repo.workspace import Workspace
from journal.text.matching import matches, only


def adding(workspace: Workspace, table: str, key: str, value: str) -> Change:
    def add(settings: Settings) -> None:
        section = settings.setdefault(table, {})
        held = section.get(key, [])
        held = [held] if isinstance(held, str) else list(held)
        section[key] = list(dict.fromkeys([*held, value]))
        if key == "ignore" and section.get("use") == value:
            del section["use"]

    return changing_config(workspace, add)


def _existing(workspace: Workspace, file: str) -> Place | None:
    if not workspace.exists(file):
        raise JournalError(f"{file} does not exist. Nothing was written.")
    return next((p for p in find_places(workspace).records if file in p.files), None)


def plan_use(workspace: Workspace, file: str) -> Plan:
    """Any file may lead, whatever its name. A decision log becomes the one that is written to."""
    place = _existing(workspace, file)
    file = place.file if place else file
    if not place or not place.beside:
        workspace.read_text(file)  # It must be a file that can be read.
    is_log = place is not None and place.convention is DECISION_LOG

    def use(settings: Settings) -> None:
        if is_log:
            settings.setdefault("files", {})["decisions"] = file
            return
        section = settings.setdefault("sources", {})
        section["use"] = file
        if section.get("next_file", file) != file:
            del section["next_file"]
            section.pop("next_list", None)
        if isinstance(ignored := section.get("ignore"), list) and file in ignored:
            ignored.remove(file)

    label = f"Decisions now go to {file}" if is_log else f"Steps now come from {file}"
    return Plan(label, (changing_config(workspace, use),))


def plan_ignore(workspace: Workspace, file: str) -> Plan:
    """`file` may be a folder, or have `*` in it."""
    place = None if "*" in file else _existing(workspace, file)
    file = place.file if place else file
    return Plan(f"{file} is now ignored", (adding(workspace, "sources", "ignore", file),))


def plan_no_step(workspace: Workspace, words: str) -> Plan:
    items = (item for source in read_sources(workspace) for item in source.progress.open_items())
    texts = list(dict.fromkeys(item.text for item in items))
    text = only(words, matches(words, texts, lambda text: [text]), "open item", str)
    return Plan(f"No longer a step: {text}", (adding(workspace, "sources", "not_steps", text),))


def plan_hiding(workspace: Workspace, warning: str) -> Plan:
    change = adding(workspace, "sources", "hide", warning_name(warning))
    return Plan(f"Hidden: {warning}", (change,))
