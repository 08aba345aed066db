"""The timeline."""

from collections.abc import Mapping
from datetime import date
from typing import ClassVar

from textual.binding import BindingType

from journal.history.model import SessionFilter
from journal.history.timeline import OnProgress, Timeline, unmerged_branch
from journal.repo.git.history import commit_subjects
from journal.repo.workspace import Workspace
from journal.status.model import Status
from journal.text.moments import now
from journal.tui.base.dialogs import Form, Question
from journal.tui.base.screen import bind, journal_of
from journal.tui.history.tab import ListTab, in_background, with_progress
from widgets.links import caution_rows
from widgets.rows import Row, text_row
from widgets.session_rows import TimelineRows, session_rows
from widgets.tones import plain

_FIRST_SCREEN = 20
_QUESTIONS = (
    Question("text", "Words", hint="anywhere in the session"),
    Question("branch", "Branch"),
    Question("actor", "Who", hint="a person or an agent"),
    Question("since", "Since", hint="2026-03-01"),
    Question("until", "Until", hint="2026-03-31"),
)


class SessionsTab(ListTab):
    TITLE = "Sessions"
    IS_FLAT = True
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("f", "filter", "filter", "Filter by words, branch, person or agent, and date"),
    ]

    def __init__(self, wanted: str = "") -> None:
        super().__init__(wanted)
        self._timeline: Timeline | None = None
        self._ids: list[str] = []
        self._filter = SessionFilter()
        self._loaded_for: object = None

    def show_status(self, status: Status) -> None:
        state = (status.last_session, status.git and status.git.head, status.progress.entries)
        if state != self._loaded_for:
            self._loaded_for = state
            self._load()
        else:
            self.show_detail()

    def _load(self) -> None:
        in_background(self, "read", self._read)

    async def _read(self) -> None:
        """The recorded sessions never wait for git to infer the older ones."""

        def recorded(workspace: Workspace) -> Timeline:
            timeline = Timeline(workspace)
            for id in timeline.recorded[:_FIRST_SCREEN]:
                timeline.session(id)
            return timeline

        timeline = await journal_of(self).attempt(recorded)
        if timeline is None:
            return
        if timeline.recorded and self._timeline is None:
            self._show(timeline, timeline.recorded)
        self.list.border_subtitle = plain("reading…")

        def matching(_: Workspace, on_progress: OnProgress) -> list[str]:
            ids = timeline.matching(self._filter, on_progress)
            timeline.workspace.save_caches()
            return ids

        self._show(timeline, await with_progress(self.list, matching) or [])
        if self.wanted:
            journal_of(self).show_notice(f"There is no session {self.wanted}.")
            self.wanted = ""
            self.action_turn(False)

    def _show(self, timeline: Timeline, ids: list[str]) -> None:
        selected = self.wanted or self.list.target
        self._timeline, self._ids = timeline, ids
        self._draw()
        is_there = isinstance(selected, str) and selected in ids
        self.list.move_to(ids.index(str(selected)) if is_there else 0)
        self.wanted = "" if is_there else self.wanted
        self.show_detail()

    def _draw(self) -> None:
        given = self._filter._asdict()
        terms = [
            f"{each.label.lower()} {given[each.name]}" for each in _QUESTIONS if given[each.name]
        ]
        self.list.border_title = plain(" · ".join((self.TITLE, *terms)))
        if self._timeline and self._ids:
            width = self.list.size.width or self.size.width
            self.list.show(TimelineRows(self._ids, self._timeline.session, now().date(), width))
        elif self._timeline:
            empty = (
                "No match. esc clears the filter."
                if terms
                else "No session yet. Each clock-out adds one."
            )
            self.list.show([text_row(empty, "dim")])

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def action_zoom(self) -> None:
        super().action_zoom()
        self.call_after_refresh(self._draw)

    def show_detail(self) -> None:
        if self._ids:
            self.list.border_subtitle = plain(f"{self.list.cursor + 1:,} of {len(self._ids):,}")
        super().show_detail()

    def sketch(self, target: object) -> list[Row]:
        assert self._timeline
        if session := self._timeline.session(str(target)):
            return session_rows(session, journal_of(self).status)
        return caution_rows([self._timeline.why_unread(str(target))])

    def describe(self, workspace: Workspace, target: object) -> list[Row]:
        session = self._timeline and self._timeline.session(str(target))
        if not self._timeline or not session:
            return self.sketch(target)
        # The timeline's workspace remembers what git said, which spares a status a row.
        asked = self._timeline.workspace
        subjects, unmerged = (
            commit_subjects(asked.git, session.commits),
            unmerged_branch(asked, session),
        )
        return session_rows(session, journal_of(self).status, subjects, unmerged)

    def file_of(self, target: object) -> str:
        session = self._timeline and self._timeline.session(str(target))
        return session.file if session else ""

    def step_back(self) -> bool:
        if super().step_back():
            return True
        if self._filter == SessionFilter():
            return False
        self._filter = SessionFilter()
        self._load()
        return True

    def action_filter(self) -> None:
        async def submit(answers: Mapping[str, str]) -> SessionFilter | None:
            try:
                since, until = (
                    date.fromisoformat(answers[name]) if answers[name] else None
                    for name in ("since", "until")
                )
            except ValueError:
                journal_of(self).show_error("Write a date as 2026-03-21.")
                return None
            self._filter = SessionFilter(
                since, until, answers["branch"], answers["actor"], answers["text"]
            )
            self._load()
            return self._filter

        given = self._filter._asdict()
        questions = [each._replace(value=str(given[each.name] or "")) for each in _QUESTIONS]
        self.app.push_screen(Form("Filter the sessions", questions, submit))
