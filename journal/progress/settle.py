"""Settling a guess: the user says which step is next, and the journal keeps that answer."""

from collections.abc import Sequence

from journal.errors import JournalError
from journal.progress.edit.editor import ProgressEditor
from journal.progress.given import noting_what_was_seen
from journal.progress.model import NEW_PROGRESS, Item
from journal.progress.naming import step_named
from journal.progress.next_list import offered_lists, plan_choice
from journal.progress.sources import progress_place, read_sources
from journal.progress.writing import editing_progress
from journal.repo.plan import Plan
from journal.repo.workspace import Workspace
from journal.text.matching import comparable, matches, only
from journal.text.plain import clip


def _choosing_its_list(workspace: Workspace, item: Item) -> Plan | None:
    """Choose the list that the step heads, which answers for the steps after it too."""
    sources = read_sources(workspace)
    source = next((each for each in sources if each.file == item.file), None)
    is_given = any(step.zone == "section" for each in sources for step in each.progress.steps())
    if source is None or is_given or source.since or source.was_behind or item.looks_done:
        return None
    for offered in offered_lists(workspace):
        if (offered.file, offered.first_step) == (item.file, item.text):
            return plan_choice(workspace, offered)
    return None


def plan_settle(workspace: Workspace, item: Item) -> Plan:
    """Make this the sure next step: by choosing its list, or else in the journal's section."""

    def put_first(editor: ProgressEditor) -> None:
        for found in editor.still_open("next"):
            if editor.section.holds(found.block) and comparable(found.text) == comparable(words):
                return editor.section.move_to_top(found.block)
        return editor.section.add("next", words, first=True)

    words = item.text
    plan = Plan(f"The next step is now: {clip(words, 200)}")
    if choice := _choosing_its_list(workspace, item):
        return plan.plus(choice._replace(remarks=(f"{choice.label}.",)))
    seen = noting_what_was_seen(workspace, read_sources(workspace), [("next", words)])
    edit = editing_progress(workspace, progress_place(workspace), put_first, NEW_PROGRESS)
    return plan.plus(edit).plus(Plan("", (seen,)))


def step_to_settle(workspace: Workspace, words: str, candidates: Sequence[Item]) -> Item:
    """Find the candidate that the words name, or else any open step."""
    if found := matches(words, candidates, lambda item: [item.text, f"{item.file}:{item.line}"]):
        return only(words, found, "candidate", lambda item: item.text)
    item = step_named(words, read_sources(workspace))
    if item is None or item.role == "done":
        raise JournalError(
            f'No candidate or open step matches "{clip(words, 80)}". Nothing was written.\n'
            "To name a new step: journal add next TEXT"
        )
    return item
