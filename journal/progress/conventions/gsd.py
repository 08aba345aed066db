"""GSD: paused work, then phase by phase: its plans without a summary, or what it lacks next."""

import re
from collections.abc import Iterator

from journal.errors import FormatError
from journal.progress.conventions.checklists import (
    Reader,
    as_guess,
    boxes_in,
    item_of,
    progress_of,
    with_leftovers,
)
from journal.progress.conventions.gsd_plans import (
    Number,
    element,
    header_value,
    number_in,
    phase_of,
    read_plans,
)
from journal.progress.model import Files, Item, Progress
from journal.progress.read.digest import read_progress
from journal.progress.read.vocabulary import vocabulary_for
from journal.text.json_edit import read_object
from journal.text.outline.block import Block
from journal.text.outline.scan import read_outline
from journal.text.plain import one_line

_PHASE = r"(?i)\W*phase (\d+(?:\.\d+)*[a-z]?)\b"
_PARKED = (999,)  # Phases from this number on are ideas.
_REFUSAL = "belongs to GSD, which marks a plan as it finishes it. Run: /gsd-execute-phase"


def _paused(files: Files, reached: Number, warnings: list[str]) -> Iterator[Item]:
    """Yield the notes of paused work. One is outdated once a later phase has a finished plan."""
    for file in files.beside:
        words, line = "", 1
        if file.lower().endswith("handoff.json"):
            try:
                words = one_line(str(read_object(files.read(file)).get("next_action") or ""))
            except FormatError as error:
                warnings.append(str(error.located(file)))
        elif file.endswith(".continue-here.md"):
            if "/phases/" in file and phase_of(file) < reached:
                continue
            words, line = element(files.read(file), "next_action")
        if words:
            yield Item(words, line, line, "doing", file=file)


def _roadmap(files: Files, root: Block) -> dict[Number, Item]:
    """Map each phase to its line, which is done if the roadmap says so in any place."""
    statuses = vocabulary_for(files.text).statuses
    phases: dict[Number, Item] = {}
    for block in root.walk():
        if (block.box is not None or block.level) and (match := re.match(_PHASE, block.text)):
            number = number_in(match[1].upper())
            item = item_of(block, "next")._replace(detail="", key=match[1])
            known = phases.setdefault(number, item)
            if not any(map(str.isalpha, known.text.partition(match[1])[2])):
                phases[number] = known._replace(text=item.text)  # A later line may have its title.
            boxes = [each.box for each in block.walk() if each.box is not None]
            # Its plans are ticked as they are run, before the phase is verified.
            is_ticked = block.box in ("x", "X") or (
                boxes and set(boxes) <= {"x", "X"} and not _verification(files, number)
            )
            if is_ticked or statuses.of_line(block.text) in ("done", "dropped"):
                phases[number] = phases[number]._replace(role="done")
        elif block.kind == "row" and re.match(r"[\d.]+ ", block.cells[0] if block.cells else ""):
            number = number_in(block.cells[0])
            if number in phases and "Complete" in block.cells:  # in its table of progress
                phases[number] = phases[number]._replace(role="done")
    return phases


def _verification(files: Files, phase: Number) -> str:
    """Give the status of a phase's report of verification, if it has one."""
    reports = (file for file in files.beside if file.endswith("VERIFICATION.md"))
    report = next((file for file in reports if phase_of(file) == phase), "")
    status = header_value(files.read(report), "status") if report else ""
    return "passed" if report and status in ("", "verified", "complete") else status


def _steps_of(phase: Item, plans: list[Item], verified: str, is_current: bool) -> list[Item]:
    """List what an unticked phase lacks. The roadmap's boxes lag, so its files tell."""
    if not plans:
        return [] if verified == "passed" else [phase]
    if unfinished := [plan for plan in plans if plan.role != "done"]:
        return unfinished
    if verified == "gaps_found":
        return [phase._replace(text=f"Close the gaps found in {phase.name}", key="")]
    if verified != "passed" and is_current:
        return [phase._replace(text=f"Verify {phase.name}", key="")]
    return []


def _other_boxes(root: Block) -> Iterator[Item]:
    """List the roadmap's open boxes that belong to no phase, and are not in its backlog."""
    for box in boxes_in(root):
        titles = (each.text for each in (box, *box.ancestors()))
        if box.box == " " and not any(re.match(rf"{_PHASE}|\W*backlog", each) for each in titles):
            yield item_of(box, "next")


def _read(files: Files) -> Progress:
    outline = read_outline(files.text)
    if outline.conflict_line:
        return Progress(conflict_line=outline.conflict_line)
    state_file = next((file for file in files.beside if file.lower().endswith("/state.md")), "")
    state = files.read(state_file) if state_file else ""
    stated = re.search(r"(?im)^\W*(?:current[ _])?phase\W*:\W*(?:phase )?(\d[\d.]*)", state)
    phases, plans = _roadmap(files, outline.root), read_plans(files)
    done = {n: [plan for plan in plans[n] if plan.role == "done"] for n in sorted(plans)}
    reached = max((number for number in done if done[number] and number < _PARKED), default=())
    current = max(reached, number_in(stated[1]) if stated else ())

    steps: dict[Number, list[Item]] = {}
    for number in sorted(n for n in phases.keys() | plans.keys() if n < _PARKED):
        own = plans.get(number, [])
        if number not in phases:  # It is of an earlier milestone, or the roadmap has another form.
            steps[number] = [plan for plan in own if plan.role != "done" and number >= current]
        elif phases[number].role != "done":
            verified = _verification(files, number)
            steps[number] = _steps_of(phases[number], own, verified, number >= current)

    warnings: list[str] = []
    if (status := header_value(state, "status")) in ("error", "failed"):
        warnings.append(f"{state_file} has the status `{status}`, at which GSD stops.")
    paused = list(_paused(files, reached, warnings))
    notes = read_progress(state, headings=files.headings)
    items = [
        *paused,
        *(step for each in steps.values() for step in each),
        *(item._replace(file=state_file) for item in notes.blockers),
        *(plan for each in done.values() for plan in each),
        *(phase for n, phase in phases.items() if phase.role == "done" and not done.get(n)),
    ]
    # The tool goes back to a phase that later work has passed, but its owner may not.
    is_passed = not paused and any(steps[number] for number in steps if number < reached)
    progress = progress_of(items, "phases", refusal=_REFUSAL, warnings=tuple(warnings))._replace(
        is_unfinished=bool(warnings), next_is_clear=not warnings
    )
    progress = as_guess(progress, "the work has gone past it") if is_passed else progress
    todos = (item._replace(file=state_file) for item in notes.next)
    return with_leftovers(progress, (*_other_boxes(outline.root), *todos))


READER = Reader(_read)
