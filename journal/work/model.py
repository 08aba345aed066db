"""The work state of one task, and the table of its fields."""

from typing import Literal, NamedTuple


class WorkField(NamedTuple):
    """One thing that is known of a task. The record, `work set`, MCP and the form come from it."""

    key: str  # in `WorkState`, JSON and MCP, and in the front matter unless it has a section
    label: str
    flag: str
    about: str
    hint: str  # shown in the empty line of a form
    section: str = ""  # its heading in the record
    holds: Literal["TEXT", "PATH", "GLOB", "CHECK"] = "TEXT"
    is_belief: bool = False  # An item is in only one of these lists.

    @property
    def is_list(self) -> bool:
        """Tell a list, which gains and loses items, from a text, which is replaced."""
        return isinstance(WorkState._field_defaults[self.key], tuple)

    @property
    def holds_paths(self) -> bool:
        return self.holds in ("PATH", "GLOB")

    def items(self, work: "WorkState") -> tuple[str, ...]:
        value = getattr(work, self.key)
        return tuple(filter(None, value if self.is_list else [value]))


class WorkState(NamedTuple):
    task: str
    id: str = ""
    status: str = "active"  # or paused, done
    branch: str = ""
    commit: str = ""
    started: str = ""
    updated: str = ""
    hypothesis: str = ""
    next: str = ""
    files: tuple[str, ...] = ()
    confirmed: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    ruled_out: tuple[str, ...] = ()
    risks: tuple[str, ...] = ()
    first_action: str = ""
    scope: tuple[str, ...] = ()
    prove_with: str = ""
    step: str = ""  # of a plan, if the task was taken from one
    file: str = ""
    where: str = ""  # if its file is not in this working tree: such as "on branch hotfix"


WORK_FIELDS = {
    field.key: field
    for field in (
        WorkField(
            "next", "next", "--next",
            "the next action", "the very next thing to do", "Next action",
        ),
        WorkField(
            "hypothesis", "hypothesis", "--hypothesis",
            "what you think is going on", "what you think is going on", "Hypothesis",
        ),
        WorkField(
            "files", "files", "--file",
            "relevant files", "add relevant files, with commas", holds="PATH",
        ),
        WorkField(
            "confirmed", "confirmed", "--confirmed",
            "what you confirmed; kept as a claim", "add something that you saw to be true",
            "Confirmed", is_belief=True,
        ),
        WorkField(
            "assumed", "assumed", "--assume",
            "what is only assumed", "add something that nobody checked",
            "Assumed", is_belief=True,
        ),
        WorkField(
            "ruled_out", "ruled out", "--ruled-out",
            "what is ruled out, and why", "what you tried, and why it is not that",
            "Ruled out", is_belief=True,
        ),
        WorkField(
            "risks", "risk", "--risk",
            "what could go wrong", "add what could go wrong", "Risks",
        ),
        WorkField(
            "first_action", "first action", "--first-action",
            "what to do first", "what to do first",
        ),
        WorkField(
            "scope", "scope", "--scope",
            "folders or globs where edits belong, from the repository's root",
            "add folders or globs that edits belong in", holds="GLOB",
        ),
        WorkField(
            "prove_with", "prove with", "--prove-with",
            "the name of the check that proves the step", "the check that proves it is done",
            holds="CHECK",
        ),
    )
}  # fmt: skip
WORK_TEXTS = tuple(key for key, field in WORK_FIELDS.items() if not field.is_list)
BELIEF_FIELDS = tuple(key for key, field in WORK_FIELDS.items() if field.is_belief)
SECTIONS = {key: field.section for key, field in WORK_FIELDS.items() if field.section}


class Tasks(NamedTuple):
    """The unfinished tasks, as seen from the current branch."""

    active: WorkState | None = None
    paused: tuple[WorkState, ...] = ()
    elsewhere: tuple[WorkState, ...] = ()  # active, but on another branch

    def running(self) -> tuple[WorkState, ...]:
        """List the active tasks. Sessions side by side, or a merge, leave several on a branch."""
        return tuple(w for w in (self.active, *self.paused) if w and w.status == "active")

    def waiting(self) -> tuple[WorkState, ...]:
        return self.paused + self.elsewhere

    def unfinished(self) -> tuple[WorkState, ...]:
        return (self.active, *self.waiting()) if self.active else self.waiting()

    def with_id(self, task_id: str) -> WorkState | None:
        return next((work for work in self.unfinished() if work.id == task_id), None)
