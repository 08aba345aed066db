"""The plans in GSD's folders of phases, as `gsd-tools phase-plan-index` reads them."""

import re
from typing import NamedTuple

from journal.progress.conventions.yaml_keys import yaml_values
from journal.progress.model import Files, Item
from journal.text.front_matter import find_front_matter
from journal.text.lines import split_lines
from journal.text.outline.syntax import marked_headings
from journal.text.plain import clip, one_line

Number = tuple[int, ...]

_LONGEST_OBJECTIVE = 240
_PLAN_NAME = r"(?i)(?:^|-)plan(?:-\d.*)?(?<!-outline)(?<!\.pre-bounce)\.md$"
_PLAN_ID = r"\d+[A-Za-z]?(?:\.\d+)*-\d+[A-Za-z]?"


class Plan(NamedTuple):
    item: Item
    phase: Number
    wave: Number
    needs: tuple[str, ...]
    is_halted: bool


def number_in(text: str) -> Number:
    """Read the number of a phase. `2.1` and `2A` were put between 2 and 3."""
    match = re.search(r"(\d{1,6}(?:\.\d{1,6})*)([A-Z]\b)?", text)
    if not match:
        return ()
    return (*map(int, match[1].split(".")), *map(ord, match[2] or ""))


def phase_of(file: str) -> Number:
    return number_in(re.split(r"(?i)/phases/|/phase-", file, maxsplit=1)[-1])


def header_value(text: str, key: str) -> str:
    """Read a value, or a list as one text, from a file's front matter."""
    return " ".join(yaml_values(find_front_matter(text).header, key)).lower()


def element(text: str, name: str) -> tuple[str, int]:
    """Give the first paragraph in an element, and its line."""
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
    if header_value(text, "status") == "superseded":
        return None
    match = re.search(_PLAN_ID, name.upper().replace("-PLAN-", "-"))
    key = match[0] if match else re.sub(r"(?i)-?plan\.md$|\.md$", "", name)
    stem = name[:-3].lower()
    names = (re.sub(r"\bplan\b", "summary", stem), f"{stem}-summary", f"{key}-summary")
    summary = next(filter(None, (by_name.get(f"{folder}/{n}.md".lower()) for n in names)), "")
    status = header_value(files.read(summary), "status") if summary else ""
    words, line = element(text, "objective")
    words = words or _title(files, key, text) or folder.rpartition("/")[2]
    # Work on a plan starts with its first task, so the step reaches to that and names it.
    task, end_line = element(text, "name")
    item = Item(f"{key} {words}".strip(), line, max(line, end_line), "next", key=key, file=file)
    item = item._replace(detail=task)
    if status in ("blocked", "halted"):
        item = item._replace(detail=f"Its summary says that it is {status}.")
    elif summary:
        item = item._replace(role="done")
    needs = tuple(re.findall(rf"{_PLAN_ID}|\b\d+\b", header_value(text, "depends_on")))
    wave = number_in(header_value(text, "wave"))
    return Plan(item, phase_of(file), wave, needs, status == "halted")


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


def read_plans(files: Files) -> dict[Number, list[Item]]:
    """Map each phase to its plans, in the order in which they are to be run."""
    by_name = {file.lower(): file for file in files.beside}
    phases: dict[Number, list[Plan]] = {}
    for file in files.beside:
        name = file.rpartition("/")[2]
        is_plan = re.search(_PLAN_NAME, name) and not name.lower().endswith("summary.md")
        if is_plan and (plan := _read_plan(files, file, by_name)):
            phases.setdefault(plan.phase, []).append(plan)
    return {phase: [plan.item for plan in _in_waves(plans)] for phase, plans in phases.items()}
