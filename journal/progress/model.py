"""What a progress or handoff file says. Lines count from 1."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

from journal.repo.conventions import PROGRESS_FILE, Convention
from journal.repo.git.model import RecentCommit
from journal.repo.model import Source
from journal.repo.plan import JOURNAL
from journal.text.matching import comparable
from journal.text.moments import at_epoch, written_ago
from journal.text.plain import counted, without_emphasis
from journal.work.model import Tasks, WorkState

Role = Literal["state", "done", "doing", "blockers", "next"]
ROLES: tuple[Role, ...] = ("state", "done", "doing", "blockers", "next")
OPEN_ROLES: tuple[Role, ...] = ("next", "doing", "blockers")
HOW_TO_SETTLE = "Settle it with: journal sources settle TEXT"
NEW_PROGRESS = """\
# Progress

## Current State

## Completed

## In Progress

## Known Issues

## Next Steps
"""
ARCHIVE = f"{JOURNAL}/archive"
FileKind = Literal["progress", "handoff", "todo"]
# Where an item stands: in the owner's text, in a list that the journal writes to, in the journal's
# section, or where it is not offered as a step, as a sub-step or a box in an old entry is not.
Zone = Literal["text", "list", "section", "unlisted"]
_WEEK = 7 * 24 * 3600


class Item(NamedTuple):
    """One step, issue or state line, on one line, without its bullet or checkbox."""

    text: str
    line: int
    end_line: int
    role: Role
    twins_before: int = 0  # items of its list with the same words
    twins_after: int = 0
    parent: str = ""  # the task or phase that it is a step of
    detail: str = ""  # what its author wrote below it
    key: str = ""  # its id in a plan, such as US-003
    is_part: bool = False  # Its words say little without its parent's, as "Step 2: Commit" does.
    subject: str = ""  # of the commit that its plan tells it to make
    is_guess: bool = False  # a line of the state, taken for want of a step
    file: str = ""
    written: float = 0  # when, by git; 0 if that is not known, and infinity if it is uncommitted
    commits_ago: int = 0
    looks_done: str = ""  # the evidence, in words
    remark: str = ""  # such as "ticked while tests failed"
    zone: Zone = "text"

    @property
    def title(self) -> str:
        return f"{self.parent} › {self.text}" if self.parent else self.text

    @property
    def name(self) -> str:
        """Give its title as a task is called: without emphasis or a closing colon."""
        return without_emphasis(self.title).rstrip(":：") or self.title

    def is_step_of(self, work: WorkState) -> bool:
        """Tell whether a task is this step. It takes the whole name, since finishing ticks it."""
        if work.step:
            return self.title == work.step
        text = self.text.removeprefix(self.key).strip()
        names = (self.title, self.name, self.text, text, self.key)
        return comparable(work.task) in map(comparable, filter(None, names))


class Answer(NamedTuple):
    """A ticked line of the journal's section, for a step that could not be marked where it is."""

    words: str
    file: str = ""  # of the step; empty for the section's own
    anchor: str = ""  # tells the step from the same words written again


class LogEntry(NamedTuple):
    """One dated or numbered entry of a log."""

    heading: str
    date: str | None
    line: int
    end_line: int
    done: tuple[str, ...] = ()


class Part(NamedTuple):
    """A heading or label, and what it was read as."""

    title: str
    line: int
    end_line: int
    reading: str


class Progress(NamedTuple):
    """Open lists hold only what is open now, the most pressing first."""

    state: tuple[Item, ...] = ()
    done: tuple[Item, ...] = ()
    doing: tuple[Item, ...] = ()
    blockers: tuple[Item, ...] = ()
    next: tuple[Item, ...] = ()
    warnings: tuple[str, ...] = ()
    shape: str = "empty"
    entries: tuple[LogEntry, ...] = ()  # newest first
    parts: tuple[Part, ...] = ()
    next_is_clear: bool = True  # False when `next` holds only candidates
    conflict_line: int | None = None
    dead_ends: tuple[Item, ...] = ()  # what not to do, each with its list's title as its parent
    ranking: tuple[tuple[int, int, str], ...] = ()  # each list's first step, points and reasons
    started_first: bool = False  # what is in progress comes before what is next
    refusal: str = ""  # why the journal does not tick here, and what does; {key} is the item's
    unlisted: tuple[Item, ...] = ()  # not offered, but found when they are named
    answers: tuple[Answer, ...] = ()
    answered: tuple[Item, ...] = ()  # open in the text, but closed by an answer
    doubts: tuple[str, ...] = ()  # those of the warnings that ask which step is next
    is_unfinished: bool = False  # A tool's plan has work that is blocked, or that cannot be read.
    guessed_since: str = ""  # why the first step is a guess
    rivals: tuple[Item, ...] = ()  # of a guess: the first of each list that may hold the step
    open_marks: tuple[int, ...] = ()  # their lines, whether or not they are steps
    has_unread_text: bool = False  # which may hold more work
    is_chosen: bool = False  # The user chose the list that leads.

    def items(self, role: Role) -> tuple[Item, ...]:
        items: tuple[Item, ...] = getattr(self, role)
        return items

    def with_lists(self, lists: Mapping[Any, Iterable[Item]]) -> "Progress":
        """Return this reading with other items in the lists of these names."""
        fields: dict[str, Any] = {name: tuple(items) for name, items in lists.items()}
        return self._replace(**fields)

    def steps(self) -> tuple[Item, ...]:
        """List what there is to do, in order. Nobody can tell that from a file in conflict."""
        steps = self.doing + self.next if self.started_first else self.next + self.doing
        given_first = sorted(steps, key=lambda step: step.zone != "section")
        return () if self.conflict_line else tuple(given_first)

    def settled(self) -> "Progress":
        """Return this reading without its doubts about the next step."""
        warnings = tuple(each for each in self.warnings if each not in self.doubts)
        return self._replace(
            warnings=warnings, doubts=(), rivals=(), next_is_clear=not self.conflict_line
        )

    def without(self, items: Collection[Item]) -> "Progress":
        """Return this reading less these items, their marks and their places among the rivals."""
        lines = {item.line for item in items}
        lists = {n: [i for i in getattr(self, n) if i not in items] for n in (*ROLES, "unlisted")}
        left = self.with_lists(lists)._replace(
            rivals=tuple(rival for rival in self.rivals if rival.line not in lines),
            open_marks=tuple(line for line in self.open_marks if line not in lines),
        )
        return left if left.steps() or not self.steps() else left.settled()

    def open_items(self) -> tuple[Item, ...]:
        return self.next + self.doing + self.blockers


class Files(NamedTuple):
    """What the reader of a convention gets."""

    file: str
    text: str
    beside: tuple[str, ...] = ()
    read: Callable[[str], str] = str  # gives the text of one of those
    headings: Mapping[str, tuple[str, ...]] = {}
    next_list: str = ""  # the title of the list that the user chose in this file


class StepSource(NamedTuple):
    """A file or folder that holds steps, with what git says of it."""

    source: Source
    progress: Progress
    convention: Convention = PROGRESS_FILE
    files: tuple[str, ...] = ()
    changed: float = 0  # as an item's `written`
    commits_behind: int | None = None
    since: tuple[RecentCommit, ...] = ()  # the work that it has not seen, the newest first
    is_behind: bool = False
    is_live: bool = True
    was_behind: bool = False  # until an edit that is not committed
    doubt: str = ""  # why another source may be the one to follow
    is_pointed_at: bool = False  # its tool names it as the plan in use
    is_passed_over: bool = False  # its tool names another

    @property
    def file(self) -> str:
        return self.source.file

    @property
    def is_editable(self) -> bool:
        return not self.progress.refusal and not self.source.error

    @property
    def has_open_step(self) -> bool:
        return any(not step.looks_done and not step.is_guess for step in self.progress.steps())


def merged(sources: Sequence[StepSource]) -> Progress:
    """Give the leading source's reading, with the items of every live one."""
    live = [each.progress for each in sources if each.is_live] or [Progress()]
    lists = {role: [item for each in live for item in each.items(role)] for role in ROLES}
    lists["next"].sort(key=lambda item: bool(item.looks_done))
    return live[0].with_lists(lists)


def steps_of(sources: Sequence[StepSource]) -> list[Item]:
    """List what there is to do in the live sources. What looks done comes last."""
    steps = (step for each in sources if each.is_live for step in each.progress.steps())
    return sorted(steps, key=lambda step: (bool(step.looks_done), step.is_guess))


def with_twins(items: Sequence[Item]) -> tuple[Item, ...]:
    """Tell each item how many others with the same words stand before and after it."""
    totals, before = Counter(item.text for item in items), Counter[str]()
    numbered = list(items)
    for at, item in enumerate(items):
        if totals[item.text] > 1:
            after = totals[item.text] - before[item.text] - 1
            numbered[at] = item._replace(twins_before=before[item.text], twins_after=after)
            before[item.text] += 1
    return tuple(numbered)


def step_name(item: Item) -> str:
    """Name what evidence and dismissals are about: a task with all its boxes, or the one step."""
    return item.parent if item.is_part else item.text


class Dialect(NamedTuple):
    """How one file is to be read."""

    headings: Mapping[str, tuple[str, ...]] = {}  # more wordings for each role
    kind: FileKind = "progress"
    next_list: str = ""  # the title of the list that the user chose for new steps


def how_far_behind(source: StepSource) -> str:
    """Word how far the code has left a source behind, as "41 commits and 3 mo"."""
    commits = counted(source.commits_behind or 0, "commit")
    latest = source.since[0].at if source.since else 0
    is_long = source.changed and latest - source.changed >= 24 * 3600
    time = written_ago(source.changed, at_epoch(latest)).removesuffix(" ago") if is_long else ""
    return f"{commits} and {time}" if time else commits


def source_age(source: StepSource, current: datetime) -> str:
    """Word a source's age, as "2 d ago" or "3 mo ago, 41 commits behind"."""
    behind = f"{counted(source.commits_behind or 0, 'commit')} behind" if source.is_behind else ""
    return ", ".join(filter(None, (written_ago(source.changed, current), behind)))


def is_behind(since: Sequence[RecentCommit], changed: float, *, has_shipped: bool = False) -> bool:
    """Judge a source by the commits since its change. `has_shipped`: an open step looks done."""
    code = [commit for commit in since if commit.is_code]
    return len(code) >= 10 or (len(code) >= 3 and (has_shipped or 0 < changed < code[0].at - _WEEK))


def _open_items(sources: Sequence[StepSource]) -> list[Item]:
    return [item for item in merged(sources).open_items() if not item.is_guess]


def _may_be(items: list[Item], work: WorkState) -> list[Item]:
    """Drop the items that lack the task's longest word. Comparing whole names is slow."""
    if work.step:
        return items
    word = max(re.findall(r"[a-z0-9]+", comparable(work.task)), key=len, default="")
    names = (re.sub("[`*~]", "", f"{item.key} {item.title}".lower()) for item in items)
    return [i for i, name in zip(items, names, strict=True) if word in name or not name.isascii()]


def step_of(sources: Sequence[StepSource], work: WorkState) -> Item | None:
    """Find the open step that a task is. Of twins, neither is sure enough to be ticked for it."""
    steps = [item for item in _may_be(_open_items(sources), work) if item.is_step_of(work)]
    return steps[0] if len(steps) == 1 else None


def has_ticked_step(sources: Sequence[StepSource], work: WorkState) -> bool:
    """Tell whether a task's step is done, as after a tick in an editor or by its own tool."""
    if not work.step or any(item.is_step_of(work) for item in _open_items(sources)):
        return False
    words = comparable(work.step.rpartition(" › ")[2])
    done = (item.text for source in sources for item in source.progress.done)
    return any(comparable(text.strip(" ✅")) == words for text in done)


def without_ticked(sources: Sequence[StepSource], tasks: Tasks) -> Tasks:
    """Drop the tasks whose steps are ticked. Only a write can say so in their records."""
    over = [work for work in tasks.unfinished() if has_ticked_step(sources, work)]
    return tasks._replace(
        active=None if tasks.active in over else tasks.active,
        paused=tuple(work for work in tasks.paused if work not in over),
    )


def ends_with(sources: Sequence[StepSource], work: WorkState, ticked: Sequence[str]) -> bool:
    """Tell whether the task is over once these steps are ticked."""
    step = step_of(sources, work)
    return step.text in ticked if step else has_ticked_step(sources, work)
