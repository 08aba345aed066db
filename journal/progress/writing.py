"""Edits to sources: any edit of a free-form file, and a tick in another tool's plan."""

import shlex
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from journal.checks.store import read_results
from journal.errors import ConflictError, JournalError
from journal.evidence import Evidence
from journal.progress.dating import TICKED_WHILE_FAILING
from journal.progress.model import NEW_PROGRESS, FileKind, Item
from journal.progress.sources import progress_place, read_sources, step_places
from journal.progress.store import open_editor, read_place, read_text_as, reader_of
from journal.repo import local_state
from journal.repo.conventions import PROGRESS_FILE
from journal.repo.locations import editing_source
from journal.repo.places import Place, find_places
from journal.repo.plan import Change, Plan
from journal.repo.tree import read_tree
from journal.repo.workspace import Workspace
from journal.text.losses import Edited
from journal.text.matching import comparable, matches, only
from journal.text.plain import clip, some

if TYPE_CHECKING:
    from journal.progress.edit.editor import ProgressEditor

_MOST_REMARKS_KEPT = 50


def place_of(workspace: Workspace, item: Item) -> Place:
    places = (place for place in find_places(workspace).records if item.file in place.files)
    if place := next(places, None) if item.file else progress_place(workspace):
        return place
    raise ConflictError(f"{item.file} was moved or removed meanwhile. Nothing was written.")


def _kind(place: Place) -> FileKind:
    kinds: dict[str, FileKind] = {"handoff": "handoff", "todo": "todo"}
    return kinds.get(place.convention.reader, "progress")


def is_free_form(place: Place) -> bool:
    return place.convention.reader in ("free_form", "context", "handoff", "todo", "task_plan")


def plan_beside(workspace: Workspace, place: Place) -> str:
    """The live plan beside which a progress file would be created, if there is one."""
    is_new = not workspace.exists(place.file)
    return next((each.file for each in read_sources(workspace)), "") if is_new else ""


def changing_progress(
    workspace: Workspace, action: Callable[["ProgressEditor"], object], place: Place | None = None
) -> tuple[Change, "ProgressEditor"]:
    """By default, of the file that takes new steps."""
    place, editors = place or progress_place(workspace), []
    kind = _kind(place)

    def apply(text: str) -> Edited:
        editors.append(open_editor(workspace, text, kind))
        action(editors[-1])
        return Edited(editors[-1].text, editors[-1].replaced)

    plan = plan_beside(workspace, place)
    new = NEW_PROGRESS.replace("\n\n", f"\n\nThe plan is in `{plan}`.\n\n", bool(plan))
    change = editing_source(workspace, place.file, apply, new)
    if plan and change.old != change.new:
        editors[0].remarks.append(f"Created {change.file} for this. The plan stays in {plan}.")
    return change, editors[0]


def refusal_to_tick(workspace: Workspace, item: Item) -> str:
    """Why the journal does not tick this step, with the command that does; or ""."""
    place = place_of(workspace, item)
    refusal = read_place(workspace, place)[1].refusal
    if not refusal and workspace.config.private and not is_free_form(place):
        refusal = "is shared, and this journal is private. Tick it in an editor."
    key = shlex.quote(item.key) if item.key else "it"
    return refusal and f"{place.file} {refusal.replace('{key}', key)}"


def marked(workspace: Workspace, place: Place, text: str, item: Item, is_done: bool) -> Edited:
    from journal.progress.conventions.checklists import set_box

    alike = [
        each
        for each in read_text_as(workspace, place, text).items(item.role)
        if (each.text, each.parent) == (item.text, item.parent)
    ]
    if not alike:
        raise ConflictError(
            f'"{clip(item.text, 60)}" was changed or removed meanwhile. Nothing was written.'
        )
    current = min(alike, key=lambda each: abs(each.line - item.line))
    set_done = getattr(reader_of(place.convention), "set_done", set_box)
    edited: Edited | None = set_done(text, current, is_done)
    if edited is None:
        editor = open_editor(workspace, text, _kind(place))
        (editor.tick if is_done else editor.reopen)(current)
        edited = Edited(editor.text, editor.replaced)
    return edited


def is_ticked_in_place(workspace: Workspace, item: Item) -> bool:
    """In a progress file a step moves to what is done. Elsewhere only its mark changes."""
    return place_of(workspace, item).convention.name not in ("progress", "memory-bank")


def marking(workspace: Workspace, items: Sequence[Item], *, is_done: bool = True) -> list[Change]:
    """Tick or reopen steps where they stand."""
    by_place: dict[Place, list[Item]] = {}
    for item in items:
        if refusal := refusal_to_tick(workspace, item):
            raise JournalError(f"{refusal}\nNothing was written.")
        by_place.setdefault(place_of(workspace, item), []).append(item)

    def mark_all(place: Place, text: str) -> Edited:
        replaced: list[str] = []
        for item in by_place[place]:
            text, gone = marked(workspace, place, text, item, is_done)
            replaced += gone
        return Edited(text, replaced)

    return [editing_source(workspace, place.file, partial(mark_all, place)) for place in by_place]


def noting_failures(workspace: Workspace, ticked: Sequence[str]) -> Plan:
    """Remember which steps were ticked while a check fails on this very code."""
    is_checked = ticked and workspace.config.checks
    results = read_results(workspace, read_tree(workspace).fingerprint) if is_checked else ()
    failing = [c.name for c in results if c.result == "failed" and c.evidence is Evidence.VERIFIED]
    old = local_state.load_or_empty(workspace, TICKED_WHILE_FAILING)
    remark = f"ticked while {some(failing)} failed"
    new = {text: said for text, said in old.items() if text not in ticked}
    new |= dict.fromkeys(ticked if failing else (), remark)
    if new == old:
        return Plan("")
    change = local_state.change(
        workspace, TICKED_WHILE_FAILING, dict([*new.items()][-_MOST_REMARKS_KEPT:])
    )
    return Plan("", (change,), (f"It is marked as {remark}.",) * bool(failing))


def fitted_to_progress(workspace: Workspace, text: str) -> str:
    """For words that nobody typed: a legacy encoding gets `?` for what it cannot hold."""
    codec = "utf-8"
    if workspace.config.encoding:
        codec = workspace.decode(workspace.read_bytes(progress_place(workspace).file) or b"").codec
    return text.encode(codec, "replace").decode(codec)


def _with_place(item: Item) -> str:
    return f"{item.file}, line {item.line}: {item.title}"


def step_elsewhere(workspace: Workspace, words: str, *, is_exact: bool = False) -> Item | None:
    """The one open item that matches, unless the progress file's own editor is to find it.

    Old sources are searched only if no live one has it. Of twins, the first is taken.
    """
    own = progress_place(workspace)
    if own.convention is PROGRESS_FILE and step_places(workspace) in ([], [own]):
        return None
    for is_live in (True, False):
        sources = (each for each in read_sources(workspace) if each.is_live == is_live)
        items = (
            item for each in sources for item in each.progress.open_items() if not item.is_guess
        )
        found = matches(words, items, lambda item: filter(None, (item.text, item.title, item.key)))
        if found := [i for i in found if not is_exact or comparable(i.text) == comparable(words)]:
            alike = len({comparable(item.text) for item in found}) == 1
            item = only(words, found[:1] if alike else found, "open item", _with_place)
            is_own = item.file == own.file
            return None if is_own and not is_ticked_in_place(workspace, item) else item
    return None
