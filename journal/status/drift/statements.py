"""The lines of the journal that speak of the repository now, and what each names and claims."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from journal.evidence import Evidence
from journal.progress.model import Item, StepSource
from journal.progress.read.vocabulary import check_line_kind, is_commit_line
from journal.repo.model import TreeState
from journal.repo.workspace import Workspace
from journal.status.drift.needed_files import certain_paths, needed_paths
from journal.status.drift.result_claims import TestClaim, test_claim
from journal.status.model import Status
from journal.text.outline.syntax import split_label
from journal.text.references import named_commits

_MOST_A_LIST = 60
_MOST_CONSTRAINTS = 200
PART = "part"
_STAMP = r"\W{0,3}\d{4}-\d\d-\d\d[ T]\d\d:\d\d"  # A line of a log tells of its own moment.
_PULL_REQUEST = r"(?i)\b(?:PR|MR|pull request) ?[#!]?\d"
_OTHER_RUN = r"\b(?:manual\w*|by hand|staging|production)\b"
_OTHER_SUITE = (
    r"\b(?:e2e|end.to.end|integration|smoke|acceptance|browser|ui|load|front.?end|back.?end)\b"
)
_GENERAL_LABEL = (
    r"(?:\W|all|the|current|latest|last|overall|now|status|state|summary|results?|run|checks?|ci"
    r"|health|verified|tests?|suite|estado|상태|현재|状态|状態|当前)*"
)


class Statement(NamedTuple):
    file: str
    line: int | None
    role: str  # a list of the progress file, or "work", "work file", "handoff", "summary", ...
    text: str


class Mentions(NamedTuple):
    """What one statement names and claims."""

    paths: list[str]  # only those that it needs
    commits: list[str]
    claim: TestClaim | None
    check_kind: str | None  # by its label: "commit" too, and PART for a suite such as "E2E tests"
    certain: tuple[str, ...] = ()  # of the paths, those that it could not mean to be written later


class Inspection(NamedTuple):
    """What every kind of drift is looked for in."""

    workspace: Workspace
    status: Status
    tree: TreeState
    lines: Sequence[tuple[Statement, Mentions]]


def _kind_of_claim(statement: Statement) -> str | None:
    """Tell what a claim is about. None is the tests in general, where no label says so."""
    text = statement.text
    sentences = re.split(r"[.;!]\s", text.lower())
    sentence = next(filter(test_claim, sentences), text.lower())
    if re.search(_OTHER_RUN, sentence):
        return PART
    if kind := check_line_kind(text):
        return kind
    label = split_label(text)[0].lower()
    # Outside the state, the words before a colon are as often prose.
    is_label = statement.role == "state" or "test" in label
    is_part = is_label and not re.fullmatch(_GENERAL_LABEL, label[:60])
    return PART if is_part or re.search(_OTHER_SUITE, sentence) else None


def mentions(statement: Statement) -> Mentions:
    """Read what one line names and claims. Struck-out text says nothing."""
    statement = statement._replace(text=re.sub(r"~~.*?~~", "", statement.text))
    text, role = statement.text, statement.role
    if role == "work file":
        return Mentions([text], [], None, None)
    if role == "state" and is_commit_line(text):
        # The rest is that commit's subject, which speaks of its own day.
        return Mentions([], named_commits(text)[:1], None, "commit")
    claim = test_claim(text) if role in ("state", "work", "summary", "done", "note") else None
    is_plan = role in ("next", "doing", "handoff", "constraint")
    is_history = role in ("summary", "note") or (not is_plan and re.match(_STAMP, text))
    paths = [] if is_history else needed_paths(text, is_plan=is_plan)
    # A squash leaves the commits of a pull request on no branch, and nothing is wrong with that.
    names_commits = role not in ("done", "summary", "note", "constraint")
    commits = named_commits(text) if names_commits and not re.search(_PULL_REQUEST, text) else []
    may_be_certain = paths and role in ("state", "blockers", "next", "doing")
    return Mentions(
        paths,
        commits,
        claim,
        _kind_of_claim(statement) if claim else None,
        certain_paths(text, is_step=is_plan) if may_be_certain else (),
    )


def _constraints(status: Status) -> list[Statement]:
    """List the rules of decisions that may name a file. A log can hold thousands of others."""
    source, rules = status.decisions_source, []
    lines = source.text.split("\n")
    for decision in (d for d in status.decisions.decisions if d.in_force and d.form != "section"):
        own = lines[decision.line - 1 : decision.end_line] if decision.file == source.file else []
        for text in decision.constraints:
            if "/" in text or "." in text.replace(". ", "").rstrip("."):
                at = (n for n, line in enumerate(own, decision.line) if text[:30] in line)
                rules.append(Statement(decision.file, next(at, decision.line), "constraint", text))
    return rules[-_MOST_CONSTRAINTS:]


def _lines_of(source: StepSource, outranked: Container[Item]) -> list[Statement]:
    """List the lines of a source that speak of now. Older log entries are history."""
    progress = source.progress
    past = [range(entry.line, entry.end_line + 1) for entry in progress.entries[1:]]
    done = [i for i in progress.done[-_MOST_A_LIST:] if not any(i.line in span for span in past)]
    state = [item for item in progress.state if item not in outranked]
    lists = (state, progress.next, progress.doing, progress.blockers, done)
    return [
        Statement(i.file, i.line, i.role, i.text) for items in lists for i in items[:_MOST_A_LIST]
    ]


def statements(status: Status) -> list[Statement]:
    """List the lines to look for drift in. A tool's plan speaks of what is still to come."""
    notes_kept_up = (s for s in status.live_sources if s.convention.kind == "notes")
    lines = [line for source in notes_kept_up for line in _lines_of(source, status.outranked)]
    if work := status.tasks.active:
        lines += [Statement(work.file, None, "work file", path) for path in work.files]
        lines += [Statement(work.file, None, "next", text) for text in (work.next,) if text]
        lines += [Statement(work.file, None, "work", text) for text in work.confirmed]
    for handoff in status.handoffs:
        if handoff.actionable:
            rows = enumerate(handoff.body.splitlines()[:300], handoff.body_line)
            lines += [Statement(handoff.file, n, "handoff", text) for n, text in rows if text]
    lines += _constraints(status)
    notes = [note for note in status.notes if note.evidence is Evidence.CLAIMED]
    lines += [Statement(n.file, None, "note", n.description) for n in notes[:_MOST_A_LIST]]
    if last := status.last_session:
        lines += [
            Statement(last.file, None, "summary", text) for text in (last.summary, *last.done)
        ]
    return [statement._replace(text=statement.text[:2000]) for statement in lines]


def may_rewrite(status: Status, statement: Statement) -> bool:
    editable = (source.file for source in status.sources if source.is_editable)
    return statement.role == "state" and statement.file in editable


def with_mentions(
    workspace: Workspace, lines: Sequence[Statement]
) -> list[tuple[Statement, Mentions]]:
    """Give each line with what it names and claims."""
    about = ([(statement.role, statement.text) for statement in lines],)
    named = workspace.cache.recall("mentions", about, lambda: list(map(mentions, lines)))
    return list(zip(lines, named, strict=True))
