"""GSD: paused work, then phase by phase: its plans without a summary, or what it lacks next.

The plans in its folders of phases are read as `gsd-tools phase-plan-index` reads them.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from journal.errors import FormatError
from journal.progress.conventions.checklists import (
    Reader,
    as_guess,
    boxes_in,
    item_of,
    progress_of,
    with_leftovers,
)
from journal.progress.conventions.yaml_keys import yaml_values
from journal.progress.model import Files, Item, Progress
from journal.progress.read.digest import read_progress
from journal.progress.read.vocabulary import vocabulary_for
from journal.text.front_matter import find_front_matter
from journal.text.json_edit import read_object
from journal.text.lines import split_lines
from journal.text.outline.block import Block
from journal.text.outline.scan import read_outline
from journal.text.outline.syntax import marked_headings
from journal.text.plain import clip, one_line

Number = tuple[int, ...]

_LONGEST_OBJECTIVE = 240
_PLAN_NAME = r"(?i)(?:^|-)plan(?:-\d.*)?(?<!-outline)(?<!\.pre-bounce)\.md$"
_PLAN_ID = r"\d+[A-Za-z]?(?:\.\d+)*-\d+[A-Za-z]?"
_PHASE = r"(?i)\W*phase (\d+(?:\.\d+)*[a-z]?)\b"
_PARKED = (999,)  # Phases from this number on are ideas.
_REFUSAL = "belongs to GSD, which marks a plan as it finishes it. Run: /gsd-execute-phase"


class Plan(NamedTuple):
    item: Item
    phase: Number
    wave: Number
    needs: tuple[str, ...]
    is_halted: bool


def _number_in(text: str) -> Number:
    """Read the number of a phase. `2.1` and `2A` were put between 2 and 3."""
    match = re.search(r"(\d{1,6}(?:\.\d{1,6})*)([A-Z]\b)?", text)
    if not match:
        return ()
    return (*map(int, match[1].split(".")), *map(ord, match[2] or ""))


def _phase_of(file: str) -> Number:
    return _number_in(re.split(r"(?i)/phases/|/phase-", file, maxsplit=1)[-1])


def _header_value(text: str, key: str) -> str:
    """Read a value, or a list as one text, from a file's front matter."""
    return " ".join(yaml_values(find_front_matter(text).header, key)).lower()


def _element(text: str, name: str) -> tuple[str, int]:
    """Give the first paragraph in an _element, and its line."""
    text = "\n".join(split_lines(text))
    match = re.search(rf"(?s)<{name}>\s*(.{{1,2000}}?)(?:\n\s*\n|</{name}>)", text)
    words = clip(one_line(match[1]), _LONGEST_OBJECTIVE) if match else ""
    return words, text.count("\n", 0, match.start(1)) + 1 if match else 1


def _title(files: Files, key: str, text: str) -> str:
    """Name a plan that has no objective: as the roadmap does, or by its heading."""
    listed = re.search(rf"\[.\] \W*{re.escape(key)}(?:-PLAN\.md)?\b\W+?(\w[^\r\n]*)", files.text)
    return listed[1] if listed else next((each.title for each in marked_headings(text)), "")


def _read_plan(files: Files, file: str, by_name: dict[str, str]) -> Plan | None:
    folder, _, name = file.rpartition("/")
    text = files.read(file)
    if _header_value(text, "status") == "superseded":
        return None
    match = re.search(_PLAN_ID, name.upper().replace("-PLAN-", "-"))
    key = match[0] if match else re.sub(r"(?i)-?plan\.md$|\.md$", "", name)
    stem = name[:-3].lower()
    names = (re.sub(r"\bplan\b", "summary", stem), f"{stem}-summary", f"{key}-summary")
    summary = next(filter(None, (by_name.get(f"{folder}/{n}.md".lower()) for n in names)), "")
    status = _header_value(files.read(summary), "status") if summary else ""
    words, line = _element(text, "objective")
    words = words or _title(files, key, text) or folder.rpartition("/")[2]
    # Work on a plan starts with its first task, so the step reaches to that and names it.
    task, end_line = _element(text, "name")
    item = Item(f"{key} {words}".strip(), line, max(line, end_line), "next", key=key, file=file)
    item = item._replace(detail=task)
    if status in ("blocked", "halted"):
        item = item._replace(detail=f"Its summary says that it is {status}.")
    elif summary:
        item = item._replace(role="done")
    needs = tuple(re.findall(rf"{_PLAN_ID}|\b\d+\b", _header_value(text, "depends_on")))
    wave = _number_in(_header_value(text, "wave"))
    return Plan(item, _phase_of(file), wave, needs, status == "halted")


def _in_waves(plans: list[Plan]) -> list[Plan]:
    """Order one phase's plans by their dependencies. A halt holds up all that rests on it."""
    names = {
        name: plan
        for plan in plans
        for name in (plan.item.key.lower(), plan.item.key.split("-")[-1])
    }
    depth = dict.fromkeys(plans, 0)
    halted = {plan for plan in plans if plan.is_halted}
    for _ in plans:  # No chain is longer, so a circle ends here too.
        for plan in plans:
            for needed in (names[name] for name in plan.needs if name in names):
                depth[plan] = max(depth[plan], depth[needed] + 1)
                if needed in halted:
                    halted.add(plan)
    return sorted(plans, key=lambda plan: (plan in halted, depth[plan], plan.wave, plan.item.key))


def _read_plans(files: Files) -> dict[Number, list[Item]]:
    """Map each phase to its plans, in the order in which they are to be run."""
    by_name = {file.lower(): file for file in files.beside}
    phases: dict[Number, list[Plan]] = {}
    for file in files.beside:
        name = file.rpartition("/")[2]
        is_plan = re.search(_PLAN_NAME, name) and not name.lower().endswith("summary.md")
        if is_plan and (plan := _read_plan(files, file, by_name)):
            phases.setdefault(plan.phase, []).append(plan)
    return {phase: [plan.item for plan in _in_waves(plans)] for phase, plans in phases.items()}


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
            if "/phases/" in file and _phase_of(file) < reached:
                continue
            words, line = _element(files.read(file), "next_action")
        if words:
            yield Item(words, line, line, "doing", file=file)


def _roadmap(files: Files, root: Block) -> dict[Number, Item]:
    """Map each phase to its line, which is done if the roadmap says so in any place."""
    statuses = vocabulary_for(files.text).statuses
    phases: dict[Number, Item] = {}
    for block in root.walk():
        if (block.box is not None or block.level) and (match := re.match(_PHASE, block.text)):
            number = _number_in(match[1].upper())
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
            number = _number_in(block.cells[0])
            if number in phases and "Complete" in block.cells:  # in its table of progress
                phases[number] = phases[number]._replace(role="done")
    return phases


def _verification(files: Files, phase: Number) -> str:
    """Give the status of a phase's report of verification, if it has one."""
    reports = (file for file in files.beside if file.endswith("VERIFICATION.md"))
    report = next((file for file in reports if _phase_of(file) == phase), "")
    status = _header_value(files.read(report), "status") if report else ""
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
    phases, plans = _roadmap(files, outline.root), _read_plans(files)
    done = {n: [plan for plan in plans[n] if plan.role == "done"] for n in sorted(plans)}
    reached = max((number for number in done if done[number] and number < _PARKED), default=())
    current = max(reached, _number_in(stated[1]) if stated else ())

    steps: dict[Number, list[Item]] = {}
    for number in sorted(n for n in phases.keys() | plans.keys() if n < _PARKED):
        own = plans.get(number, [])
        if number not in phases:  # It is of an earlier milestone, or the roadmap has another form.
            steps[number] = [plan for plan in own if plan.role != "done" and number >= current]
        elif phases[number].role != "done":
            verified = _verification(files, number)
            steps[number] = _steps_of(phases[number], own, verified, number >= current)

    warnings: list[str] = []
    if (status := _header_value(state, "status")) in ("error", "failed"):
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
