"""Where each convention keeps its steps and decisions. `progress/conventions/` has the readers.

A pattern is a path in lower case. Each part of it may have alternatives, and one `*` in each.
An alternative such as `!archive` leaves that name out.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from journal.repo.plan import JOURNAL

_MANIFESTS = (
    "package.json|pyproject.toml|setup.py|cargo.toml|go.mod|pom.xml|build.gradle|build.gradle.kts|"
    "gemfile|composer.json|mix.exs|*.csproj"
)


class Pointer(NamedTuple):
    """A file, or a variable, that names the plan in use."""

    file: str
    pattern: str  # finds the name in the file
    leads_to: str  # a path, with {} for the name
    variable: str = ""


class Convention(NamedTuple):
    name: str
    # A module of `progress/conventions/` with the name of its `Reader`, unless that is READER.
    reader: str  # For decisions, it is the form of the file.
    patterns: tuple[str, ...]
    # A "plan" says what is to come, and "notes" also how things stand. A "store" is only read.
    kind: Literal["plan", "store", "notes", "decisions"] = "plan"
    # What else its reader needs: from the folder of the file, or after a `/` from the package's.
    beside: tuple[str, ...] = ()
    pointer: Pointer | None = None
    rank: int = 0  # among sources that changed together, the lowest leads
    is_single: bool = False  # Only the first of its files that is there counts.


_NOTES = (
    "docs|doc|context|memory-bank|cline_docs|notes|tasks|planning|plans|progress|"
    f".claude|.ai|.agent|.planning|{JOURNAL}"
)
_HISTORY = "archive|archived|archives|_archive|completed|done|old|history|deprecated|legacy|backup"
# What lies below these is somebody else's, or only looks like a plan.
_FOREIGN = (
    "node_modules|vendor|third_party|third-party|external|deps|dist|build|generated|.git|"
    "test|tests|__tests__|testdata|fixtures|__fixtures__|example|examples|sample|samples|demo|"
    "template|templates|*-template|skills|commands|agents|prompts|workflows|.github|site-packages|"
    "specs|changes|phases|drafts"
)
_ADR_FOLDERS = "adr|adrs|decisions|decision-records|decision_records|architecture-decisions"
_ABOUT_A_FOLDER = frozenset(("readme", "index", "template"))
DEFAULT_PROGRESS = "PROGRESS.md"
DEFAULT_DECISIONS = "DECISIONS.md"
PROGRESS_NAMES = "progress.md|progress.txt|claude-progress.md|claude-progress.txt"
DECISION_NAMES = "decisions.md|decisions.txt|decisionlog.md|decision-log.md"
_OTHER_JOURNALS = (
    "journal.md|devlog.md|dev_log.md|dev-log.md|worklog.md|work_log.md|work-log.md|"
    "session_log.md|session-log.md|progress_log.md|progress-log.md|progress_tracker.md|"
    "progress-tracker.md|project_progress.md|project-progress.md"
)
_OTHER_DECISION_LOGS = (
    "decision_log.md|decisions-log.md|decisions_log.md|decision-records.md|decision_records.md|"
    "*-decisions.md|*_decisions.md|*-decision-log.md|*_decision_log.md|adr.md|adrs.md|"
    "decisiones.md|decisoes.md|decisões.md|entscheidungen.md|beslissingen.md"
)
# The conventions whose files no tool owns, so that the journal may keep its steps in one.
OWNERS_FILES = ("progress", "memory-bank", "status", "todo", "plan", "handoff")
HANDOFF_NAMES = "handoff.md|session-handoff.md|session_handoff.md"


def _near_the_top(names: str) -> tuple[str, str]:
    return names, f"{_NOTES}/{names}"


PROGRESS_FILE = Convention(
    "progress",
    "free_form.PROGRESS",
    (*_near_the_top(f"{PROGRESS_NAMES}|{_OTHER_JOURNALS}"), "progress/current.md"),
    "notes",
    rank=2,
)
DECISION_LOG = Convention(
    "decision-log",
    "log",
    _near_the_top(f"{DECISION_NAMES}|{_OTHER_DECISION_LOGS}"),
    "decisions",
)

# A file belongs to the first row that it fits.
CONVENTIONS = (
    Convention(
        "feature-list",
        "json_lists.FEATURE_LIST",
        _near_the_top("feature_list.json|feature-list.json|claude-features.json"),
    ),
    Convention(
        "ralph",
        "json_lists.RALPH",
        ("prd.json", "ralph|.ralph|tasks/prd.json", "scripts/ralph/prd.json"),
    ),
    Convention(
        "ralph",
        "task_lists.FIX_PLAN",
        ("fix_plan.md|@fix_plan.md", ".ralph/fix_plan.md|@fix_plan.md"),
    ),
    Convention(
        "ralph",
        "free_form.PROGRESS",
        _near_the_top("implementation_plan.md|implementation-plan.md"),
    ),
    Convention(
        "ralph",
        "free_form.PROGRESS",
        ("ralph|.ralph/progress.txt", "scripts/ralph/progress.txt"),
        rank=3,
    ),
    Convention(
        "spec-kit",
        "task_lists.SPEC_KIT",
        ("specs/*/tasks.md", ".specify/specs/*/tasks.md"),
        pointer=Pointer(
            ".specify/feature.json",
            r'"feature_directory"\s*:\s*"([^"]+)"',
            "{}/tasks.md",
            "SPECIFY_FEATURE_DIRECTORY",
        ),
    ),
    Convention(
        "openspec",
        "task_lists.OPENSPEC",
        tuple(f"openspec/changes/*|!archive/{folder}tasks.md" for folder in ("", "*/", "*/*/")),
    ),
    Convention("kiro", "task_lists.KIRO", (".kiro/specs/*/tasks.md",)),
    Convention(
        "gsd",
        "gsd",
        (".planning/roadmap.md", ".planning/workstreams/*/roadmap.md"),
        "store",
        (
            "state.md|handoff.json|.continue-here.md",
            "phases/*/plan.md|*-plan.md|*summary.md|*verification.md|.continue-here.md",
            "phases/*/plans/*.md",
            "phase-*/*-plan.md|*-summary.md",
        ),
        Pointer(
            ".planning/active-workstream",
            r"(\S+)",
            ".planning/workstreams/{}/roadmap.md",
            "GSD_WORKSTREAM",
        ),
    ),
    Convention(
        "planning-with-files",
        "task_plan",
        (*_near_the_top("task_plan.md"), ".planning/*/task_plan.md"),
        "plan",
        (".attestation|.plan-attestation",),
        Pointer(".planning/.active_plan", r"(\S+)", ".planning/{}/task_plan.md", "PLAN_ID"),
    ),
    # Without an export, one of its other files shows that the project uses beads.
    Convention(
        "beads",
        "beads",
        (".beads/issues.jsonl", ".beads/beads.jsonl", ".beads/metadata.json", ".beads/config.yaml"),
        "store",
        is_single=True,
    ),
    Convention(
        "task-master",
        "task_master",
        (".taskmaster/tasks/tasks.json", "tasks/tasks.json"),
        "store",
        ("../state.json",),
    ),
    Convention(
        "backlog-md",
        "backlog",
        ("backlog|.backlog/tasks",),
        "store",
        ("tasks|completed/*.md", "/backlog.config.yml", "config.yml|config.yaml"),
        Pointer("backlog.config.yml", r"(?m)^backlog_directory: *['\"]?([^'\"#\r\n]+)", "{}/tasks"),
    ),
    Convention(
        "memory-bank", "free_form.PROGRESS", _near_the_top("activecontext.md"), "notes", rank=1
    ),
    PROGRESS_FILE,
    Convention(
        "status",
        "free_form.PROGRESS",
        _near_the_top(
            "status.md|project_status.md|project-status.md|state.md|current_state.md|"
            "project_state.md|project-state.md|scratchpad.md"
        ),
        "notes",
        rank=2,
    ),
    Convention(
        "handoff", "free_form.HANDOFF", _near_the_top(f"{HANDOFF_NAMES}|handover.md"), rank=2
    ),
    Convention(
        "todo",
        "free_form.TODO",
        _near_the_top("todo.md|todo.txt|todos.md|tasks.md|next.md|next_steps.md|next-steps.md"),
        "notes",
        rank=3,
    ),
    Convention(
        "plan", "free_form.PROGRESS", _near_the_top("plan.md|roadmap.md|backlog.md"), rank=4
    ),
    Convention("plan", "free_form.CONTEXT", _near_the_top("context.md"), rank=4),
    Convention(
        "superpowers",
        "task_lists.SUPERPOWERS",
        ("docs/superpowers/plans/*.md", "docs/plans/*.md"),
        beside=("../../../.superpowers/sdd/{stem}/progress.md",),
    ),
    Convention("plan", "free_form.PROGRESS", ("docs/roadmap/*.md",), rank=4),
    DECISION_LOG,
    Convention(
        "adr",
        "record",
        (f"{_ADR_FOLDERS}/*.md", f"docs|doc|backlog|.backlog/{_ADR_FOLDERS}/*.md"),
        "decisions",
        pointer=Pointer(".adr-dir", r"(\S[^\r\n]*)", "{}/*.md"),
    ),
    Convention(
        "design",
        "section",
        (
            *_near_the_top("architecture.md|design.md|systempatterns.md|findings.md|project.md"),
            "specs/*/research.md|spec.md|design.md",
            ".specify|.kiro/specs/*/research.md|spec.md|design.md",
            "openspec/changes/*/design.md",
            "openspec/changes/archive/*/design.md",
            ".planning/*/findings.md",
            ".planning/phases/*/*context.md",
            "docs/superpowers/specs/*.md",
            "docs/design|designs|specs/*.md",
            "plans/*.md",
        ),
        "decisions",
    ),
)


_PATTERNS = [
    (convention, inner, name)
    for convention in CONVENTIONS
    for *inner, name in (pattern.split("/") for pattern in convention.patterns)
]


@cache
def _alternatives(pattern: str) -> tuple[frozenset[str], tuple[tuple[str, str, str], ...]]:
    options = pattern.split("|")
    return frozenset(options), tuple(each.partition("*") for each in options if "*" in each)


@lru_cache(maxsize=8192)
def fits(name: str, pattern: str) -> bool:
    """Match one part of a path. Compiling so many patterns would slow every command."""
    whole, starred = _alternatives(pattern)
    name = name.lower()
    if f"!{name}" in whole:
        return False
    return name in whole or any(name.startswith(a) and name.endswith(z) for a, _, z in starred)


def is_passed_over(folder: str) -> bool:
    return any(fits(part, f"{_HISTORY}|{_FOREIGN}") for part in folder.split("/"))


def is_template(name: str) -> bool:
    """Tell a folder's README, index or template from a numbered or dated file on that subject."""
    words = set(re.findall(r"[^\W\d_]+", name.lower().rpartition(".")[0]))
    if re.match(r"(?i)(?:[a-z]+[-_ ]?)?0*[1-9]", name) and words - _ABOUT_A_FOLDER - {"adr"}:
        return False
    return not words.isdisjoint(_ABOUT_A_FOLDER)


@lru_cache(maxsize=4096)
def _patterns_named(name: str) -> list[tuple[Convention, list[str]]]:
    """List the conventions that have a file of this name, each with the folders above it."""
    return [(convention, folders) for convention, folders, last in _PATTERNS if fits(name, last)]


def convention_of(path: str) -> tuple[Convention, str] | None:
    """Tell a file's convention and its package's folder, the outermost, by its path alone."""
    *parts, name = path.split("/")
    if not name.lower().endswith((".md", ".txt", ".json", ".jsonl")):
        return None
    fitting = (
        (convention, "/".join(parts[:at]))
        for convention, folders in _patterns_named(name)
        if (at := len(parts) - len(folders)) >= 0 and all(map(fits, parts[at:], folders))
    )
    own = (pair for pair in fitting if not is_passed_over(pair[1]))
    return min(own, key=lambda pair: len(pair[1]), default=None)


def has_manifest(names: Iterable[str]) -> bool:
    """Tell by the names in a folder whether it is a package of code."""
    return any(fits(name, _MANIFESTS) for name in names)
