"""What the pages of one clock-out share: the draft, what git saw, and what needs the user."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

from journal.clock.checklist import (
    Draft,
    as_request,
    commit_sizes,
    leftovers,
    load_draft,
    save_draft,
    tick_name,
)
from journal.clock.clock_out import ClockOut
from journal.clock.leftovers import Leftover
from journal.clock.observe import Observed, observe
from journal.errors import JournalError
from journal.evidence import Evidence
from journal.machine.user_state import preference
from journal.progress.model import Item, step_of
from journal.repo.git.model import FileChange
from journal.repo.workspace import Workspace
from journal.status.model import Status
from journal.text.moments import now, stamp
from journal.text.plain import counted
from journal.tui.shell import AppShell


class Observations(NamedTuple):
    observed: Observed
    leftovers: list[Leftover]
    sizes: dict[str, list[FileChange]]


class Line(NamedTuple):
    """The state of one page. The checklist stops at a page that "stops", before it writes."""

    name: str
    state: Literal["done", "stops", "warns", "idle", "open"]
    words: str = ""


def _toggled(held: Sequence[str], value: str) -> list[str]:
    return [other for other in held if other != value] if value in held else [*held, value]


class Checklist:
    def __init__(self, app: AppShell) -> None:
        self.app, self.live, self.work = app, app.own_session, app.status.tasks.active
        self.commit_habit = f"commit in {app.workspace.clone}"  # of one clone, not of all
        saved = load_draft(app.workspace, self.live)
        draft = saved or Draft(commit=preference(self.commit_habit) is True)
        self.draft = draft.for_task(self.work.id if self.work else "")
        if dropped := [text for name, text in draft.typed.items() if name not in self.draft.typed]:
            app.show_error(f"Left out, since it was typed for another step: {'; '.join(dropped)}")
        self.suggested_summary = ""
        self.observations: Observations | None = None
        self.is_written = False
        self.opened = stamp(now())
        self.ended: datetime | None = None  # for someone who forgot to clock out

    def change(self, **values: Any) -> None:
        """Change fields of the draft, and save it."""
        self.draft = self.draft._replace(**values)
        try:
            if not self.is_written:
                save_draft(self.app.workspace, self.live, self.draft)
        except JournalError as error:
            self.app.show_error(f"The draft is not saved. {error}")

    def toggle_step(self, item: Item | None) -> None:
        """Tick a step or untick it. None is the current one, which may be in no file."""
        if item in (None, self.own_step):
            self.change(finishes_task=not self.request().finishes_task)
        elif item:
            self.change(ticked=_toggled(self.draft.ticked, tick_name(item)))

    def toggle_file(self, path: str) -> None:
        self.change(commit_work=_toggled(self.draft.commit_work, path))

    def request(self, status: Status | None = None) -> ClockOut:
        """Give what the draft asks for, by the app's status or by a newer one."""
        status, live = status or self.app.status, self.app.own_session
        draft = self.draft._replace(typed={"summary": self.suggested_summary, **self.draft.typed})
        done = live.session.done if live else ()
        return as_request(draft, status.sources, status.git, self.work, done)._replace(
            at=self.ended
        )

    @property
    def uncommitted(self) -> list[str]:
        seen = self.observations
        return [path for path, _ in seen.observed.tree.uncommitted] if seen else []

    @property
    def own_step(self) -> Item | None:
        return self.work and step_of(self.app.status.sources, self.work)

    def observe(self, workspace: Workspace) -> Observations:
        seen = observe(workspace, self.app.own_session)
        return Observations(seen, leftovers(workspace, seen), commit_sizes(workspace, seen))

    def _checks_line(self) -> Line:
        checks = self.app.status.checks
        fresh = [c for c in checks if c.evidence in (Evidence.VERIFIED, Evidence.OBSERVED)]
        if self.app.running_check:
            return Line("Checks", "open", "running…")
        if not checks:
            return Line("Checks", "idle")
        if failing := [check for check in fresh if check.result == "failed"]:
            return Line("Checks", "stops", failing[0].outcome)
        if not all(check.approved for check in checks):
            return Line("Checks", "stops", "not approved")
        if len(fresh) < len(checks):
            return Line("Checks", "warns", "not on this code")
        return Line("Checks", "done", checks[0].outcome if len(checks) == 1 else "all passed")

    def _code_line(self, request: ClockOut) -> Line:
        if self.app.status.git is None or self.observations is None:
            return Line("Code", "open" if self.app.status.git else "idle")
        if self.observations.leftovers:
            return Line("Code", "stops", counted(len(self.observations.leftovers), "leftover"))
        left = set(self.uncommitted) - set(request.commit_work)
        return Line("Code", "warns", f"{len(left)} uncommitted") if left else Line("Code", "done")

    def _steps_line(self, request: ClockOut) -> Line:
        ticked = {
            *request.ticked,
            *filter(None, [self.own_step if request.finishes_task else None]),
        }
        editable = {file for s in self.app.status.sources if s.is_editable for file in s.files}
        if any(item.file not in editable for item in ticked):
            return Line("Steps", "warns", "its tool ticks")
        new = (*request.next, *request.blockers, *request.also_done)
        counts = {"ticked": len(ticked), "new": len(new)}
        words = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
        return Line("Steps", "done" if words else "idle", words)

    def lines(self) -> list[Line]:
        """Give the state of each page, in their order."""
        request = self.request()
        decided = len(request.decisions) + len(self.live.session.decisions if self.live else ())
        return [
            Line("Summary", "done" if request.summary.strip() else "open"),
            self._checks_line(),
            self._code_line(request),
            self._steps_line(request),
            Line("Decisions", "done", f"{decided} new") if decided else Line("Decisions", "idle"),
        ]
