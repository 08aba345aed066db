"""The true state of each line of the checklist, and whether the cursor stops there."""

from collections.abc import Callable

from journal.clock.clock_out import ClockOut
from journal.evidence import Evidence
from journal.progress.model import steps_of
from journal.status.model import Status
from journal.text.moments import epoch
from journal.text.plain import counted
from journal.tui.clock_out.checklist import Checklist
from widgets.clock_out_rows import Line


def _summary(checklist: Checklist, status: Status, request: ClockOut) -> Line:
    return Line("Summary", "done") if request.summary.strip() else Line("Summary", "needs", "empty")


def _checks(checklist: Checklist, status: Status, request: ClockOut) -> Line:
    checks = status.checks
    if checklist.app.checks.running:
        return Line("Checks", "open", "running…")
    if not checks:
        return Line("Checks", "idle", "none set")
    fresh = [c for c in checks if c.evidence in (Evidence.VERIFIED, Evidence.OBSERVED)]
    if failing := [c for c in fresh if c.result == "failed"]:
        return Line("Checks", "needs", failing[0].outcome, stops=True)
    if not all(check.approved for check in checks):
        return Line("Checks", "needs", "not approved", stops=True)
    if len(fresh) < len(checks):
        return Line("Checks", "needs", "not on this code")
    return Line("Checks", "done", checks[0].outcome if len(checks) == 1 else "all passed")


def _clean_state(checklist: Checklist, status: Status, request: ClockOut) -> Line:
    name, seen = "Clean state", checklist.observations
    if status.git is None:
        return Line(name, "idle", "no git")
    if seen is None:
        return Line(name, "open", "…")
    if seen.leftovers:
        return Line(name, "needs", counted(len(seen.leftovers), "leftover"), stops=True)
    # The last page offers to commit them.
    left = {path for path, _ in seen.observed.tree.uncommitted} - set(request.commit_work)
    return Line(name, "needs", f"{len(left)} uncommitted") if left else Line(name, "done")


def _progress(checklist: Checklist, status: Status, request: ClockOut) -> Line:
    step = checklist.own_step(status) if request.finishes_task else None
    items = {*request.ticked, *filter(None, [step])}
    if not all(checklist.can_tick(status, item) for item in items):
        return Line("Progress", "needs", "its tool ticks")
    ticked = len(items)
    added = len((*request.next, *request.blockers, *request.also_done))
    if ticked or added:
        words = (f"{ticked} ticked" * bool(ticked), f"{added} new" * bool(added))
        return Line("Progress", "done", ", ".join(filter(None, words)))
    if not steps_of(status.sources) and not checklist.task:
        return Line("Progress", "needs", "no next step", stops=True)
    return Line("Progress", "idle", "unchanged")


def _decisions(checklist: Checklist, status: Status, request: ClockOut) -> Line:
    made = len(request.decisions) + len(checklist.live.session.decisions if checklist.live else ())
    return Line("Decisions", "done", f"{made} new") if made else Line("Decisions", "idle", "none")


def _handoff(checklist: Checklist, status: Status, request: ClockOut) -> Line:
    started = epoch(checklist.live.session.started if checklist.live else checklist.opened)
    if any(each.revisions and epoch(each.revisions[-1].at) >= started for each in status.handoffs):
        return Line("Handoff", "done", "written")
    if checklist.task is None or request.finishes_task:
        return Line("Handoff", "idle", "not needed")
    if request.work.texts.get("next") or any(request.work.add.values()):
        return Line("Handoff", "done", "noted")
    return Line("Handoff", "needs", "what is next?", stops=True)


def _write(checklist: Checklist, status: Status, request: ClockOut) -> Line:
    return Line("Write", "open", "and commit" * request.commit, stops=True)


_LINES: tuple[Callable[[Checklist, Status, ClockOut], Line], ...] = (
    _summary, _checks, _clean_state, _progress, _decisions, _handoff, _write,
)  # fmt: skip


def checklist_lines(checklist: Checklist, status: Status) -> list[Line]:
    request = checklist.request(status)
    return [line(checklist, status, request) for line in _LINES]
