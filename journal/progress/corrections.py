"""The user's corrections: which file leads, which list takes new steps, which step is next."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from journal.errors import FormatError, JournalError
from journal.progress.edit.editor import ProgressEditor
from journal.progress.given import noting_what_was_seen
from journal.progress.model import NEW_PROGRESS, Item
from journal.progress.naming import step_named
from journal.progress.read.document import ProgressDocument, read_document
from journal.progress.read.lists import title_of
from journal.progress.read.plain_lists import list_below
from journal.progress.sources import progress_place, read_sources
from journal.progress.store import dialect_of
from journal.progress.writing import editing_progress
from journal.repo.config_edits import Settings, changing_config
from journal.repo.conventions import DECISION_LOG
from journal.repo.locations import may_write, read_source
from journal.repo.model import warning_name
from journal.repo.places import Place, find_places
from journal.repo.plan import Change, Plan
from journal.repo.workspace import Workspace
from journal.text.matching import matches, only
from journal.text.outline.block import Block
from journal.text.plain import clip

_MOST_OFFERED = 8


def _add_to_setting(workspace: Workspace, table: str, key: str, value: str) -> Change:
    """Add a value to a list in the config."""

    def add(settings: Settings) -> None:
        section = settings.setdefault(table, {})
        held = section.get(key, [])
        held = [held] if isinstance(held, str) else list(held)
        section[key] = list(dict.fromkeys([*held, value]))
        if key == "ignore" and section.get("use") == value:
            del section["use"]

    return changing_config(workspace, add)


def _find_place(workspace: Workspace, file: str) -> Place | None:
    """Find the source that holds a file, if any. A file that does not exist is refused."""
    if not workspace.exists(file):
        raise JournalError(f"{file} does not exist. Nothing was written.")
    return next((place for place in find_places(workspace).records if file in place.files), None)


def plan_use(workspace: Workspace, file: str) -> Plan:
    """Let a file lead, whatever its name. A decision log becomes the one that is written to."""
    place = _find_place(workspace, file)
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
    """Stop reading a file, a folder, or all that a pattern with `*` matches."""
    place = None if "*" in file else _find_place(workspace, file)
    file = place.file if place else file
    return Plan(f"{file} is now ignored", (_add_to_setting(workspace, "sources", "ignore", file),))


def plan_no_step(workspace: Workspace, words: str) -> Plan:
    """Stop taking the open item that the words name for a step."""
    items = (item for source in read_sources(workspace) for item in source.progress.open_items())
    texts = list(dict.fromkeys(item.text for item in items))
    text = only(words, matches(words, texts, lambda text: [text]), "open item", str)
    change = _add_to_setting(workspace, "sources", "not_steps", text)
    return Plan(f"No longer a step: {text}", (change,))


def plan_hiding(workspace: Workspace, warning: str) -> Plan:
    """Stop showing a warning."""
    change = _add_to_setting(workspace, "sources", "hide", warning_name(warning))
    return Plan(f"Hidden: {warning}", (change,))


class NextList(NamedTuple):
    """One of the owner's lists that could take new steps, by its title."""

    title: str
    file: str = ""
    first_step: str = ""


SECTION = NextList("The journal's section")


def _owners_places(workspace: Workspace) -> list[Place]:
    """List the live files that could take new steps, the journal's first."""
    live = [source.file for source in read_sources(workspace) if source.is_live]
    places = (place for place in find_places(workspace).records if place.is_owners)
    writable = [p for p in places if p.file in live and may_write(workspace, p.file)]
    return sorted(writable, key=lambda place: place != progress_place(workspace))


def _read_with_list(workspace: Workspace, place: Place, title: str) -> ProgressDocument:
    dialect = dialect_of(workspace, place)._replace(next_list=title)
    return read_document(read_source(workspace, place.file).text, *dialect)


def _lists_in(document: ProgressDocument, file: str) -> list[NextList]:
    """List the titles with open steps below them, and then those of empty lists of steps."""
    steps = (*document.items["next"], *document.items["doing"])
    firsts: dict[Block | None, str] = {}
    for step in (step for step in steps if not document.is_in_log(step.block)):
        firsts.setdefault(step.block.parent, step.text)
    for listed in document.standing.role_lists:
        if listed.role == "next" and not (listed.is_shelved or listed.is_buried):
            firsts.setdefault(listed.block, "")
    titles = [title for title in firsts if title and title_of(title)][: 2 * _MOST_OFFERED]
    writable = (title for title in titles if list_below(document, title))
    return [NextList(title_of(title), file, firsts[title]) for title in writable]


def offered_lists(workspace: Workspace) -> list[NextList]:
    """List the owner's lists that could take new steps."""
    offered: list[NextList] = []
    for place in _owners_places(workspace):
        with suppress(FormatError):
            offered += _lists_in(_read_with_list(workspace, place, ""), place.file)
    return offered[:_MOST_OFFERED]


def lists_to_ask_about(workspace: Workspace) -> list[NextList]:
    """List what to offer before a step is written. Empty once new steps have a place."""
    config, place = workspace.config, progress_place(workspace)
    if config.next_list and not config.next_file:
        return []
    chosen = dialect_of(workspace, place).next_list
    has_place = "next" in _read_with_list(workspace, place, chosen).writable
    return [] if has_place or not workspace.exists(place.file) else offered_lists(workspace)


def plan_choice(workspace: Workspace, chosen: NextList) -> Plan:
    """Store where new steps go."""

    def choose(settings: Settings) -> None:
        sources = settings.setdefault("sources", {})
        sources["next_list"] = chosen.title
        sources.pop("next_file", None)
        if chosen.file:
            sources["next_file"] = chosen.file
        if chosen.file and sources.get("use", chosen.file) != chosen.file:
            del sources["use"]

    place = (
        f'under "{chosen.title}" in {chosen.file}' if chosen.file else "into the journal's section"
    )
    return Plan(f"New steps now go {place}", (changing_config(workspace, choose),))


def plan_next_list(workspace: Workspace, words: str) -> Plan:
    """Say which list holds the next steps, by a part of its title, and let it take new ones."""
    parts = {source.file: source.progress.parts for source in read_sources(workspace)}
    titles = list(dict.fromkeys(part.title for its_parts in parts.values() for part in its_parts))
    named = matches(words, titles, lambda title: [title])
    if not named and matches(words, [SECTION.title, "Next session"], lambda title: [title]):
        return plan_choice(workspace, SECTION)
    title = only(words, named, "heading or label", str)
    for place in _owners_places(workspace):
        if any(part.title == title for part in parts[place.file]):
            listed = _read_with_list(workspace, place, title).writable.get("next")
            if listed and title_of(listed.title) == title:
                return plan_choice(workspace, NextList(title, place.file))
    remark = (
        "New steps are not written there. That takes a title which stands once in a file of your "
        "own, above a list whose numbers nothing cites."
    )
    change = _add_to_setting(workspace, "headings", "next", title)
    return Plan(f'"{title}" now holds the next steps', (change,), (remark,))


def _plan_its_list(workspace: Workspace, item: Item) -> Plan | None:
    """Choose the list that the step heads, which answers for the steps after it too."""
    sources = read_sources(workspace)
    source = next((other for other in sources if other.file == item.file), None)
    is_given = any(step.zone == "section" for other in sources for step in other.progress.steps())
    if source is None or is_given or source.since or source.was_behind or item.looks_done:
        return None
    for offered in offered_lists(workspace):
        if (offered.file, offered.first_step) == (item.file, item.text):
            return plan_choice(workspace, offered)
    return None


def plan_settle(workspace: Workspace, item: Item) -> Plan:
    """Make this the sure next step: by choosing its list, or else in the journal's section."""
    plan = Plan(f"The next step is now: {clip(item.text, 200)}")
    if choice := _plan_its_list(workspace, item):
        return plan.plus(choice._replace(remarks=(f"{choice.label}.",)))
    seen = noting_what_was_seen(workspace, read_sources(workspace), [("next", item.text)])
    put_first = partial(ProgressEditor.add, role="next", words=item.text, first=True)
    journal = progress_place(workspace)
    edit = editing_progress(workspace, journal, put_first, NEW_PROGRESS, uses_lists=False)
    return plan.plus(edit).plus(Plan("", (seen,)))


def step_to_settle(workspace: Workspace, words: str, candidates: Sequence[Item]) -> Item:
    """Find the candidate that the words name, or else any open step."""
    if named := matches(words, candidates, lambda item: [item.text, f"{item.file}:{item.line}"]):
        return only(words, named, "candidate", lambda item: item.text)
    item = step_named(words, read_sources(workspace))
    if item is None or item.role == "done":
        raise JournalError(
            f'No candidate or open step matches "{clip(words, 80)}". Nothing was written.\n'
            "To name a new step: journal add next TEXT"
        )
    return item
