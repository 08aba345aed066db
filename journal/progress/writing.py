"""One write to the sources: ticks where their steps stand, and the rest in the journal's file."""

import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from journal.checks.store import read_results
from journal.errors import ConflictError, JournalError
from journal.evidence import CheckState, Evidence
from journal.progress.answers import answer_to, still_stands
from journal.progress.conventions.checklists import tick_box
from journal.progress.dating import TICKED_WHILE_FAILING
from journal.progress.edit.editor import ProgressEditor, changed_meanwhile
from journal.progress.edit.state import update_check_issue, update_state
from journal.progress.given import keeping_unshared, noting_what_was_seen
from journal.progress.model import NEW_PROGRESS, Answer, Item, Progress, Role
from journal.progress.read.document import forget_large_document
from journal.progress.sources import progress_place, read_sources
from journal.progress.store import dialect_of, is_free_form, read_place, read_text_as, reader_of
from journal.repo import local_state
from journal.repo.edits import splicing
from journal.repo.git.model import Commit
from journal.repo.locations import may_write, read_source
from journal.repo.model import Source
from journal.repo.places import Place, find_places
from journal.repo.plan import Change, Plan
from journal.repo.sharing import is_shared, noting_private_steps
from journal.repo.tree import read_tree
from journal.repo.workspace import Workspace
from journal.text.lines import Splice
from journal.text.matching import comparable
from journal.text.plain import some, storable

_MOST_REMARKS_KEPT = 50
_HOW_TO_CHOOSE = (
    'New steps go under "Next session" in {file}. '
    "To use a list of your own: journal sources next-list TITLE"
)


class Update(NamedTuple):
    """All that one command has to say to the sources."""

    ticked: Sequence[Item] = ()
    added: Sequence[tuple[Role, str]] = ()
    dated: str = ""  # Only a clock-out has this line, and what it adds goes first.
    commit: Commit | None = None
    checks: Sequence[CheckState] = ()


class Updated(NamedTuple):
    plan: Plan
    journal: Change  # of the journal's file, even if it stays as it is
    dropped: Sequence[str] = ()  # what was ticked in the journal's section, and has left it


def place_of(workspace: Workspace, item: Item) -> Place:
    """Find the source that an item stands in."""
    places = (place for place in find_places(workspace).records if item.file in place.files)
    if place := next(places, None) if item.file else progress_place(workspace):
        return place
    raise ConflictError(f"{item.file} was moved or removed meanwhile. Nothing was written.")


def _reading_of(workspace: Workspace, place: Place) -> tuple[Source, Progress]:
    known = (source[:2] for source in read_sources(workspace) if source.file == place.file)
    return next(known, None) or read_place(workspace, place)


def refusal_to_tick(workspace: Workspace, item: Item) -> str:
    """Say why the journal does not tick this step, and which command does. Empty if it does."""
    place = place_of(workspace, item)
    refusal = _reading_of(workspace, place)[1].refusal
    key = shlex.quote(item.key) if item.key else "it"
    return refusal and f"{place.file} {refusal.replace('{key}', key)}"


def editing_progress(
    workspace: Workspace,
    place: Place,
    edit: Callable[[ProgressEditor], object],
    start: str = "",
    *,
    uses_lists: bool = True,
) -> Plan:
    """Plan an edit of a free-form file. `start` is what the file begins as, if there is none."""
    if not may_write(workspace, place.file):
        raise JournalError(f"{place.file} is shared, and this journal is private. Use an editor.")
    uses_lists = uses_lists and place == progress_place(workspace)
    remarks: list[str] = []

    def splices(text: str) -> list[Splice]:
        editor = ProgressEditor(text, dialect_of(workspace, place), uses_lists=uses_lists)
        edit(editor)
        remarks[:], draft = editor.remarks, editor.finish()
        del editor  # A large file's reading is freed before the new text is made.
        forget_large_document()
        return draft.splices()

    change = splicing(workspace, place.file, splices, start=start.encode())
    return Plan("", (change,), tuple(remarks))


def _tick(editor: ProgressEditor, item: Item) -> bool:
    """Tick an item, and tell whether it had a mark. A line of the state never has."""
    return not item.is_guess and editor.tick(editor.locate(item))


def plan_marks(
    workspace: Workspace, place: Place, items: Sequence[Item], *, is_done: bool = True
) -> tuple[Plan, list[Item]]:
    """Plan to tick or reopen steps where they stand. Those without a mark are returned."""
    if not may_write(workspace, place.file):
        return Plan(""), list(items)
    unmarked: list[Item] = []

    def in_free_form(editor: ProgressEditor) -> None:
        unmarked[:] = [item for item in items if not _tick(editor, item)]

    def in_tools_plan(text: str) -> list[Splice]:
        progress = read_text_as(workspace, place, text)
        set_done = getattr(reader_of(place.convention), "set_done", tick_box)
        made = {item: set_done(text, _find_again(item, progress), is_done) for item in items}
        unmarked[:] = [item for item, splices in made.items() if not splices]
        return list({splice for splices in made.values() for splice in splices})

    if is_free_form(place):
        return editing_progress(workspace, place, in_free_form), unmarked
    return Plan("", (splicing(workspace, place.file, in_tools_plan),)), unmarked


def _find_again(item: Item, progress: Progress) -> Item:
    """Find an item in a newer reading of its file: the nearest with the same words."""
    listed = progress.items(item.role)
    alike = [other for other in listed if (other.text, other.parent) == (item.text, item.parent)]
    if not alike:
        raise changed_meanwhile(item)
    return min(alike, key=lambda other: abs(other.line - item.line))


def _with_repeats(workspace: Workspace, items: Sequence[Item]) -> list[Item]:
    """Add the steps that are one with these: the same words, in the journal and in a plan."""
    journal = progress_place(workspace).file
    live = (source.progress for source in read_sources(workspace) if source.is_live)
    # The owner's step is unlisted while the section repeats it, but it keeps its zone.
    known = (step for progress in live for step in (*progress.open_items(), *progress.unlisted))
    steps = [s for s in known if s.role != "done" and s.zone != "unlisted" and not s.is_guess]

    def zone(item: Item) -> str:
        return "section" if item.zone == "section" else "file" if item.file == journal else "plan"

    by_line = {(item.file, item.line, item.text): item for item in items}
    for item in items:
        twins = [step for step in steps if comparable(step.text) == comparable(item.text)]
        firsts = {zone(twin): twin for twin in reversed(twins) if zone(twin) != zone(item)}
        for twin in firsts.values():
            if not refusal_to_tick(workspace, twin):
                by_line.setdefault((twin.file, twin.line, twin.text), twin)
    return list(by_line.values())


def _make_answer(workspace: Workspace, item: Item) -> Answer:
    """Make the section's ticked line for a step that has no mark of its own."""
    source, progress = _reading_of(workspace, place_of(workspace, item))
    is_own = source.file == progress_place(workspace).file
    return answer_to(item, progress, source.text, "" if is_own else source.file)


def _standing_answers(workspace: Workspace) -> list[Answer]:
    """List the section's ticked lines whose steps still stand in their files."""
    journal = progress_place(workspace).file
    readings = {source.file: source.progress for source in read_sources(workspace)}
    return [
        answer
        for answer in readings.get(journal, Progress()).answers
        if still_stands(
            answer,
            readings.get(answer.file or journal, Progress()),
            read_source(workspace, answer.file or journal).text,
        )
    ]


def plan_update(workspace: Workspace, update: Update) -> Updated:
    """Plan the ticks in other sources, and then all that goes into the journal's file."""
    journal = progress_place(workspace)
    by_place: dict[Place, list[Item]] = {}
    for item in _with_repeats(workspace, update.ticked):
        by_place.setdefault(place_of(workspace, item), []).append(item)
    own = by_place.pop(journal, [])
    plan = Plan("", noting_private_steps(workspace, (item.text for item in update.ticked)))
    answers: list[Answer] = []
    for place, items in by_place.items():
        ticking, unmarked = plan_marks(workspace, place, items)
        plan = plan.plus(ticking)
        answers += (_make_answer(workspace, item) for item in unmarked)
    if unshared := [answer for answer in answers if not is_shared(workspace, answer.file)]:
        plan = plan.plus(Plan("", (keeping_unshared(workspace, unshared),)))
    if any(role in ("next", "doing") for role, _ in update.added):
        seen = noting_what_was_seen(workspace, read_sources(workspace), update.added)
        plan = plan.plus(Plan("", (seen,)))
    shared = [answer for answer in answers if answer not in unshared]
    updated = _plan_journal(workspace, update._replace(ticked=own), shared)
    return updated._replace(plan=updated.plan.plus(plan))


def _plan_journal(workspace: Workspace, update: Update, answers: Sequence[Answer]) -> Updated:
    """Plan the change of the journal's file, which is made only if there is something to say."""
    journal, dropped = progress_place(workspace), list[str]()

    def edit(editor: ProgressEditor) -> None:
        # A sub-step is ticked before its parent, which may then move with it.
        for item in sorted(update.ticked, key=lambda item: item.zone != "unlisted"):
            if not _tick(editor, item):
                editor.section.add_answer(_make_answer(workspace, item))
        for answer in answers:
            editor.section.add_answer(answer)
        if update.dated:
            dropped[:] = editor.end_session(update.dated, _standing_answers(workspace))
        _add_items(workspace, editor, update)
        write_state(workspace, editor, update.commit, update.checks)

    plans = [] if workspace.exists(journal.file) else [s.file for s in read_sources(workspace)]
    fails = any(check.result == "failed" for check in update.checks)
    # A plan that is only ticked needs no file of ours beside it.
    if not (update.ticked or answers or update.added or fails or (update.dated and not plans)):
        old = workspace.read_bytes(journal.file)
        return Updated(Plan(""), Change(journal.file, old, old))
    start, remarks = NEW_PROGRESS, list[str]()
    if plans:
        remarks.append(f"Created {journal.file} for this. The plan stays in {plans[0]}.")
    if plans and is_shared(workspace, plans[0]):
        start = start.replace("\n\n", f"\n\nThe plan is in `{plans[0]}`.\n\n", 1)
    plan = editing_progress(workspace, journal, edit, start)
    return Updated(plan.plus(Plan("", (), tuple(remarks))), plan.changes[0], dropped)


def _add_items(workspace: Workspace, editor: ProgressEditor, update: Update) -> None:
    is_clock_out = bool(update.dated)
    done = [words for role, words in update.added if role == "done"]
    others = [(role, words) for role, words in update.added if role != "done"]
    # The session's record has what was done, so the section need not hold it.
    for words in done if "done" in editor.lists or not is_clock_out else ():
        editor.add("done", words)
    for role, words in reversed(others) if is_clock_out else others:
        editor.add(role, words, first=is_clock_out)
    gives_steps = any(role == "next" for role, _ in others)
    if gives_steps and "next" not in editor.lists and not workspace.config.next_list:
        editor.remarks.append(_HOW_TO_CHOOSE.format(file=progress_place(workspace).file))


def write_state(
    workspace: Workspace,
    editor: ProgressEditor,
    commit: Commit | None,
    ran: Sequence[CheckState],
    *,
    anywhere: bool = False,
) -> list[int]:
    """Write the commit and the checks' results, and return the lines that were rewritten."""
    codec = "utf-8"
    if workspace.config.encoding:
        codec = workspace.decode(workspace.read_bytes(progress_place(workspace).file) or b"").codec

    def fitted(text: str) -> str:
        """Put `?` for what a legacy encoding cannot hold. Nobody typed these words."""
        return storable(text).encode(codec, "replace").decode(codec)

    checks = [
        check._replace(failing=tuple(map(fitted, check.failing)), remark=fitted(check.remark))
        for check in ran
        if check.result != "not run"
    ]
    named = f"{commit.short} ({fitted(commit.subject)})".removesuffix(" ()") if commit else ""
    rewritten = update_state(editor, named, checks, anywhere=anywhere)
    for check in reversed(checks):
        update_check_issue(editor, check)
    return [item.block.line for item in rewritten]


def noting_failures(workspace: Workspace, ticked: Sequence[str]) -> Plan:
    """Remember which steps were ticked while a check fails on this very code."""
    is_checked = ticked and workspace.config.checks
    results = read_results(workspace, read_tree(workspace).fingerprint) if is_checked else ()
    fresh = (check for check in results if check.evidence is Evidence.VERIFIED)
    failing = [check.name for check in fresh if check.result == "failed"]
    old = local_state.load_or_empty(workspace, TICKED_WHILE_FAILING)
    remark = f"ticked while {some(failing)} failed"
    new = {text: kept for text, kept in old.items() if text not in ticked}
    new |= dict.fromkeys(ticked if failing else (), remark)
    if new == old:
        return Plan("")
    latest = dict([*new.items()][-_MOST_REMARKS_KEPT:])
    change = local_state.change(workspace, TICKED_WHILE_FAILING, latest)
    return Plan("", (change,), (f"It is marked as {remark}.",) if failing else ())
