"""Where new steps go in a file that has no plain list for them. The user is asked once."""

from contextlib import suppress
from typing import NamedTuple

from journal.errors import FormatError
from journal.progress.corrections import adding
from journal.progress.read.document import ProgressDocument, read_document
from journal.progress.read.lists import title_of
from journal.progress.read.plain_lists import list_below
from journal.progress.sources import progress_place, read_sources
from journal.progress.store import dialect_of
from journal.repo.config_edits import Settings, changing_config
from journal.repo.locations import may_write, read_source
from journal.repo.places import Place, find_places
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.text.matching import matches, only
from journal.text.outline.block import Block

_MOST_OFFERED = 8


class NextList(NamedTuple):
    title: str
    file: str = ""
    first_step: str = ""


SECTION = NextList("The journal's section")


def _owners_places(workspace: Workspace) -> list[Place]:
    """List the live files that could take new steps, the journal's first."""
    live = [source.file for source in read_sources(workspace) if source.is_live]
    places = (p for p in find_places(workspace).records if p.is_owners and p.file in live)
    writable = [place for place in places if may_write(workspace, place.file)]
    return sorted(writable, key=lambda place: place != progress_place(workspace))


def _document(workspace: Workspace, place: Place, title: str) -> ProgressDocument:
    dialect = dialect_of(workspace, place)._replace(next_list=title)
    return read_document(read_source(workspace, place.file).text, *dialect)


def _lists_in(document: ProgressDocument, file: str) -> list[NextList]:
    """List the titles with open steps below them, and then those of empty lists of steps."""
    steps = (*document.items["next"], *document.items["doing"])
    firsts: dict[Block | None, str] = {}
    for found in (found for found in steps if not document.is_in_log(found.block)):
        firsts.setdefault(found.block.parent, found.text)
    for each in document.standing.role_lists:
        if each.role == "next" and not (each.is_shelved or each.is_buried):
            firsts.setdefault(each.block, "")
    titles = [title for title in firsts if title and title_of(title)][: 2 * _MOST_OFFERED]
    return [NextList(title_of(t), file, firsts[t]) for t in titles if list_below(document, t)]


def offered_lists(workspace: Workspace) -> list[NextList]:
    """List the owner's lists that could take new steps."""
    offered: list[NextList] = []
    for place in _owners_places(workspace):
        with suppress(FormatError):
            offered += _lists_in(_document(workspace, place, ""), place.file)
    return offered[:_MOST_OFFERED]


def lists_to_ask_about(workspace: Workspace) -> list[NextList]:
    """Give the lists to offer before a step is written. None, once there is an answer."""
    config, place = workspace.config, progress_place(workspace)
    if config.next_list and not config.next_file:
        return []
    has_place = (
        "next" in _document(workspace, place, dialect_of(workspace, place).next_list).writable
    )
    return [] if has_place or not workspace.exists(place.file) else offered_lists(workspace)


def plan_choice(workspace: Workspace, chosen: NextList) -> Plan:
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
    titles = list(dict.fromkeys(part.title for each in parts.values() for part in each))
    found = matches(words, titles, lambda title: [title])
    if not found and matches(words, [SECTION.title, "Next session"], lambda title: [title]):
        return plan_choice(workspace, SECTION)
    title = only(words, found, "heading or label", str)
    for place in _owners_places(workspace):
        if any(part.title == title for part in parts[place.file]):
            listed = _document(workspace, place, title).writable.get("next")
            if listed and title_of(listed.title) == title:
                return plan_choice(workspace, NextList(title, place.file))
    remark = (
        "New steps are not written there. That takes a title which stands once in a file of your "
        "own, above a list whose numbers nothing cites."
    )
    change = adding(workspace, "headings", "next", title)
    return Plan(f'"{title}" now holds the next steps', (change,), (remark,))
