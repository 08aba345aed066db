"""The true state of each line of the checklist, and whether it needs the user."""

from journal.clock.clock_out import ClockOut
from journal.evidence import Evidence
from journal.status.model import Status
from journal.text.plain import counted
from journal.tui.clock_out.checklist import Checklist
from widgets.clock_out_rows import Line


def _checks(checklist: Checklist, status: Status) -> Line:
    checks = status.checks
    if checklist.app.checks.running:
        return Line("Checks", "open", "running…")
    if not checks:
        return Line("Checks", "idle")
    fresh = [c for c in checks if c.evidence in (Evidence.VERIFIED, Evidence.OBSERVED)]
    if failing := [c for c in fresh if c.result == "failed"]:
        return Line("Checks", "needs", failing[0].outcome, stops=True)
    if not all(check.approved for check in checks):
        return Line("Checks", "needs", "not approved", stops=True)
    if len(fresh) < len(checks):
        return Line("Checks", "needs", "not on this code")
    return Line("Checks", "done", checks[0].outcome if len(checks) == 1 else "all passed")


def _code(checklist: Checklist, status: Status, request: ClockOut) -> Line:
    seen = checklist.observations
    if status.git is None or seen is None:
        return Line("Code", "open" if status.git else "idle")
    if seen.leftovers:
        return Line("Code", "needs", counted(len(seen.leftovers), "leftover"), stops=True)
    left = set(checklist.uncommitted) - set(request.commit_work)
    return Line("Code", "needs", f"{len(left)} uncommitted") if left else Line("Code", "done")


def _steps(checklist: Checklist, status: Status, request: ClockOut) -> Line:
    step = checklist.own_step(status) if request.finishes_task else None
    items = {*request.ticked, *filter(None, [step])}
    if not all(checklist.can_tick(status, item) for item in items):
        return Line("Steps", "needs", "its tool ticks")
    counts = {
        "ticked": len(items),
        "new": len((*request.next, *request.blockers, *request.also_done)),
    }
    words = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
    return Line("Steps", "done" if words else "idle", words)


def checklist_lines(checklist: Checklist, status: Status) -> list[Line]:
    """One for each page of the clock-out, in their order."""
    request = checklist.request(status)
    made = len(request.decisions) + len(checklist.live.session.decisions if checklist.live else ())
    return [
        Line("Summary", "done" if request.summary.strip() else "open"),
        _checks(checklist, status),
        _code(checklist, status, request),
        _steps(checklist, status, request),
        Line("Decisions", "done", f"{made} new") if made else Line("Decisions", "idle"),
    ]
