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
    """Whether a task's name picks out one step, as `--done` would, and that step is finished."""
    named = set(map(comparable, matches(task, (*ticked, *still_open), lambda text: [text])))
    return len(named) == 1 and named <= set(map(comparable, ticked))


def _first_action_taken(work: WorkState, files: Sequence[str]) -> bool | None:
    """Only an action that names a file can be observed, and reading one leaves no trace."""
    named = named_paths(work.first_action)
    return any(f"/{path}".endswith(f"/{name}") for path in files for name in named) or None


def _proved(work: WorkState, checks: Sequence[CheckState]) -> bool | None:
    for check in checks:
        if check.name == work.prove_with and check.evidence in (
            Evidence.VERIFIED,
            Evidence.OBSERVED,
        ):
            return check.result == "passed"
    return None


def judge(work: WorkState | None, files: Sequence[str], checks: Sequence[CheckState]) -> str:
    if work is None:
        return "not evaluated"
    if outside_scope(work, files):
        return "violated"
    proved = _proved(work, checks)
    kept = (
        (work.scope and files) or proved or (work.first_action and _first_action_taken(work, files))
    )
    if not kept:
        return "violated" if proved is False else "not evaluated"
    return "partly followed" if work.prove_with and not proved else "followed"
