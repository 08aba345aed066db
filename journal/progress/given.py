"""Steps that were given to the journal, and steps that it recorded as done outside their own file.

Given steps lead until the owner names others.
"""

from collections.abc import Collection, Iterable, Sequence
from math import inf
from typing import NamedTuple

from journal.progress.answers import without_answered
from journal.progress.model import ROLES, Answer, Item, Role, StepSource
from journal.repo import local_state
from journal.repo.ages import line_key
from journal.repo.plan import JOURNAL, Change
from journal.repo.workspace import Workspace
from journal.text.lines import split_lines
from journal.text.matching import comparable

_SEEN = "seen-with-steps.json"
_LINES_AT_EACH_END = 1500
_UNSHARED_ANSWERS = "answers.json"
_MOST_KEPT = 200


def noting_what_was_seen(
    workspace: Workspace, sources: Sequence[StepSource], added: Iterable[tuple[Role, str]]
) -> Change:
    """Remember what the sources said when steps were given. Git can tell only after a commit."""
    given = [words for _, words in added]
    given += (
        step.text for each in sources for step in each.progress.steps() if step.zone != "text"
    )
    seen: list[str] = []
    for source in (each for each in sources if not each.is_passed_over):
        lines = split_lines(source.source.text)
        seen += (source.file, *lines[:_LINES_AT_EACH_END], *lines[-_LINES_AT_EACH_END:])
        seen += (step.text for step in source.progress.steps())
    keys = {"given": given, "seen": seen}
    return local_state.change(
        workspace,
        _SEEN,
        {name: " ".join(sorted(set(map(line_key, texts)))) for name, texts in keys.items()},
    )


def given_steps(source: StepSource, file: str, named: Collection[str]) -> list[Item]:
    """List the steps of the journal's section, or else those of the list that it writes to.

    `file` is that of the last clock-out, and `named` are the steps that it gave.
    """
    steps = [step for step in source.progress.steps() if not step.looks_done]
    if in_section := [step for step in steps if step.zone == "section"]:
        return in_section
    listed = [step for step in steps if step.zone == "list" and source.file == file]
    return [step for step in listed if step.text in named] or [s for s in steps[:1] if s in listed]


def _compare_age(step: Item, given: Sequence[Item], ended: float) -> int:
    """Give 1 if git knows a step to be newer than the given ones, and -1 if older.

    Steps that git does not see, as in a private journal, are as old as the last clock-out.
    """

    def newness(item: Item) -> tuple[bool, float]:
        return item.written == inf, -item.commits_ago if item.written else -inf

    if not any(each.written for each in given):
        return 1 if step.written > ended else -1
    ours, theirs = max(map(newness, given)), newness(step)
    return (theirs > ours) - (theirs < ours)


def _named_since(
    workspace: Workspace, given: Sequence[Item], sources: Sequence[StepSource], ended: float
) -> StepSource | None:
    """Find a source whose first step was written, or pointed at, after these were given."""
    noted = local_state.load_or_empty(workspace, _SEEN)
    known, seen = (str(noted.get(name, "")).split() for name in ("given", "seen"))
    for source in (each for each in sources if not each.is_passed_over):
        steps = (step for step in source.progress.steps() if not step.is_guess)
        first = next((step for step in steps if step.zone != "section"), None)
        if first is None or first in given or first.looks_done:
            continue
        age = _compare_age(first, given, ended)
        # A file that was not read then is new only if git does not know it to be older.
        may_be_new = age >= 0 or source.is_pointed_at or line_key(source.file) in seen
        if line_key(given[0].text) in known and may_be_new:
            lines = split_lines(source.source.text)[first.line - 1 : first.line]
            if not any(line_key(text) in seen for text in (first.text, *lines)):
                return source
        elif age > 0:
            return source
    return None


def leader_after(
    workspace: Workspace,
    journal: StepSource,
    given: Sequence[Item],
    live: Sequence[StepSource],
    ended: float,
) -> StepSource:
    """Let the given steps lead, unless the owner has moved on. Then neither is sure."""
    rival = _named_since(workspace, given, live, ended)
    if rival is None:
        if given[0].zone == "section":
            return journal
        ahead = sorted(journal.progress.next, key=lambda step: step not in given)
        return journal._replace(progress=journal.progress._replace(next=tuple(ahead)).settled())
    if rival.is_pointed_at or (rival is journal and given[0].zone != "section"):
        return rival
    doubt = (
        f"Other next steps were named after those on {journal.file}:{given[0].line}. "
        "Settle it by ticking or removing one, or with: journal out --next TEXT"
    )
    return rival._replace(doubt=doubt)


class _Answers(NamedTuple):
    answers: tuple[Answer, ...] = ()


def _unshared_answers(workspace: Workspace) -> list[Answer]:
    rows = local_state.load_record_or_none(workspace, _UNSHARED_ANSWERS, _Answers)
    return list(rows.answers) if rows else []


def keeping_unshared(workspace: Workspace, answers: Sequence[Answer]) -> Change:
    """Keep answers in this clone alone, since their words are from a file that git ignores."""
    every = [*_unshared_answers(workspace), *answers]
    return local_state.change(workspace, _UNSHARED_ANSWERS, {"answers": every[-_MOST_KEPT:]})


def without_closed(workspace: Workspace, sources: Sequence[StepSource]) -> list[StepSource]:
    """Close each step that a line in another file answers."""
    answers = [answer for source in sources for answer in source.progress.answers]
    answers += _unshared_answers(workspace)
    closed = []
    for source in sources:
        own = [answer for answer in answers if answer.file == source.file]
        progress = without_answered(source.progress, source.source.text, own)
        closed.append(source._replace(progress=progress))
    return (
        [_beside_its_twin(each, closed) for each in closed] if workspace.config.private else closed
    )


def _beside_its_twin(source: StepSource, sources: Sequence[StepSource]) -> StepSource:
    """Show each item once where a private file began as a copy of the team's.

    What either has finished is finished, and of the rest the private one is shown.
    """
    is_private = source.file.startswith(f"{JOURNAL}/")
    name = source.file.rpartition("/")[2]
    twins = (
        other.progress
        for other in sources
        if other.file.rpartition("/")[2] == name
        and other.file.startswith(f"{JOURNAL}/") != is_private
    )
    if is_private:
        shown = [item for twin in twins for item in twin.done]
        own = source.progress.open_items()
    else:
        shown = [item for twin in twins for role in ROLES for item in twin.items(role)]
        own = tuple(item for role in ROLES for item in source.progress.items(role))
    words = {comparable(item.text) for item in shown}
    repeated = {item for item in own if comparable(item.text) in words}
    return source._replace(progress=source.progress.without(repeated))
