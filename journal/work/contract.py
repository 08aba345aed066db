"""Whether a session kept to its task's contract, by what was observed."""

from collections.abc import Sequence

from journal.evidence import CheckState, Evidence
from journal.text.matching import comparable, matches
from journal.text.references import named_paths
from journal.work.model import WorkState
from journal.work.scope import in_scope


def outside_scope(work: WorkState, files: Sequence[str]) -> list[str]:
    return [path for path in files if not in_scope(path, work.scope)]


def names_finished_step(task: str, ticked: Sequence[str], still_open: Sequence[str]) -> bool:
    """Tell whether a task's name picks out one step, as `--done` would, that is finished."""
    named = set(map(comparable, matches(task, (*ticked, *still_open), lambda text: [text])))
    return len(named) == 1 and named <= set(map(comparable, ticked))


def _took_first_action(work: WorkState, files: Sequence[str]) -> bool:
    """Tell whether a file that the first action names was changed. Nothing else leaves a trace."""
    named = named_paths(work.first_action) if work.first_action else ()
    return any(f"/{path}".endswith(f"/{name}") for path in files for name in named)


def _proved(work: WorkState, checks: Sequence[CheckState]) -> bool | None:
    """Tell whether the task's check passed on this code. None if it was not seen to run."""
    seen = (check for check in checks if check.evidence in (Evidence.VERIFIED, Evidence.OBSERVED))
    return next((check.result == "passed" for check in seen if check.name == work.prove_with), None)


def judge(work: WorkState | None, files: Sequence[str], checks: Sequence[CheckState]) -> str:
    """Say how far a session kept to its task's scope, first action and check."""
    if work is None:
        return "not evaluated"
    if outside_scope(work, files):
        return "violated"
    proved = _proved(work, checks)
    if not ((work.scope and files) or proved or _took_first_action(work, files)):
        return "violated" if proved is False else "not evaluated"
    return "partly followed" if work.prove_with and not proved else "followed"
