"""Steps that are open in their own file, but that the journal has recorded as done elsewhere."""

from collections.abc import Sequence
from typing import NamedTuple

from journal.progress.answers import without_answered
from journal.progress.model import ROLES, Answer, StepSource
from journal.repo import local_state
from journal.repo.plan import JOURNAL, Change
from journal.repo.workspace import Workspace
from journal.text.matching import comparable

_UNSHARED_ANSWERS = "answers.json"
_MOST_KEPT = 200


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
        said = [item for twin in twins for item in twin.done]
        own = source.progress.open_items()
    else:
        said = [item for twin in twins for role in ROLES for item in twin.items(role)]
        own = tuple(item for role in ROLES for item in source.progress.items(role))
    words = {comparable(item.text) for item in said}
    repeated = {item for item in own if comparable(item.text) in words}
    return source._replace(progress=source.progress.without(repeated))
