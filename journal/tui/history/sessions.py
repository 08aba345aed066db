"""Past sessions: the week, the list, the story of one, and a line of that in the reader."""

import asyncio
from bisect import bisect_right
from collections.abc import Mapping
from datetime import date
from itertools import groupby
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical

from journal.errors import JournalError
from journal.history.model import SessionFilter, StoryLine
from journal.history.story import in_short, read_story
from journal.history.timeline import OnProgress, Timeline, unmerged_branch
from journal.history.week import monday_of
from journal.notes.actions import plan_note
from journal.repo.workspace import Workspace
from journal.sessions.model import Session
from journal.status.model import Status
from journal.text.moments import now
from journal.tui.base.dialogs import Form, Question
from journal.tui.base.screen import bind, journal_of
from journal.tui.continuing import resume, start_afresh
from journal.tui.history.pages import ReaderPage
from journal.tui.history.tab import ListTab, in_background, with_progress
from journal.tui.history.week_pane import WeekPane
from journal.tui.story_pages import story_page
from widgets.line_list import LineList
from widgets.links import caution_rows
from widgets.reader import Page, Reader, page_of
from widgets.rows import Row, text_row
from widgets.session_rows import TimelineRows, session_rows
from widgets.tones import plain

_FIRST_SCREEN = 20
_REREAD_SECONDS = 10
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
    DEFAULT_CSS = """
    SessionsTab Vertical > .list, SessionsTab Vertical > .detail { height: 1fr; width: 1fr; }
    SessionsTab #week { height: 8; width: 1fr; }
    SessionsTab Reader { height: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("f", "filter", "filter", "Filter by words, branch, person or agent, and date"),
        bind("R", "resume", "continue", "Resume this conversation in its agent, in its folder"),
        bind("S", "start", "other agent", "Start an agent from the brief", show=False),
        bind("n", "keep", "keep", "Keep this line as a note, which is shared with the journal"),
        bind("left_square_bracket", "week(-1)", "earlier", "Go to the week before", show=False),
        bind("right_square_bracket", "week(1)", "later", "Go to the week after", show=False),
    ]

    def __init__(self, wanted: str = "") -> None:
        super().__init__(wanted)
        self._timeline: Timeline | None = None
        self._ids: list[str] = []
        self._filter = SessionFilter()
        self._loaded_for: object = None
        self._has_records_alone = False
        self.week = WeekPane()
        self.reader = Reader()
        self.reader.can_focus = self.reader.display = False
        self._left = Vertical(self.week, self.list, classes="list")
        self._right = Vertical(self.detail, self.reader, classes="detail")

    def compose(self) -> ComposeResult:
        yield self._left
        yield self._right

    def _arrange(self) -> None:
        """Where the story has no room beside the list, it takes the list's place."""
        width, height = self.app.size
        is_single = self._is_zoomed or width < 110
        has_both = not self._is_zoomed and (width >= 110 or height >= 40)
        self._left.display = not (is_single and self._in_detail)
        self._right.display = self._in_detail or (has_both and self.list.target is not None)
        self.week.display = self._day(self.list.target) is not None and height >= 20
        self.reader.display = height >= 20 and self._line is not None

    @property
    def _session(self) -> Session | None:
        target = self.list.target
        return self._timeline.session(str(target)) if self._timeline and target else None

    @property
    def _line(self) -> StoryLine | None:
        target = self.detail.target
        return target if self._in_detail and isinstance(target, StoryLine) else None

    def show_status(self, status: Status) -> None:
        # A busy agent must not start each reading anew before the last one has ended.
        running = (*status.open_sessions, *status.worktree_sessions)
        agents = [(live.state, live.last_active // _REREAD_SECONDS) for live in running]
        head, entries = status.git and status.git.head, status.progress.entries
        state = (status.last_session, head, entries, agents)
        if state != self._loaded_for:
            self._loaded_for = state
            self._load()
        else:
            self.show_detail()

    def _load(self) -> None:
        in_background(self, "read", self._read)

    async def _read(self) -> None:
        """The recorded sessions never wait for the agents' stores, or for git."""

        def recorded(workspace: Workspace) -> Timeline:
            timeline = Timeline(workspace, reads_stores=False)
            for id in timeline.recorded[:_FIRST_SCREEN]:
                timeline.session(id)
            return timeline

        first = None if self._timeline else await journal_of(self).attempt(recorded)
        if first and first.recorded:
            self._show(first, first.recorded)
            self._has_records_alone = True
        self.list.border_subtitle = plain("reading…")

        def matching(workspace: Workspace, on_progress: OnProgress) -> tuple[Timeline, list[str]]:
            def on_reading(done: int, total: int) -> None:
                on_progress(done >> 20, (total >> 20) + 1)  # in megabytes

            timeline = Timeline(workspace, on_reading=on_reading)
            ids = timeline.matching(self._filter, on_progress)
            timeline.workspace.save_caches()
            return timeline, ids

        if not (found := await with_progress(self.list, matching)):
            return
        self._show(*found)
        self._has_records_alone = False
        if self.wanted:
            journal_of(self).show_notice(f"There is no session {self.wanted}.")
            self.wanted = ""
            self.action_turn(False)

    def _show(self, timeline: Timeline, ids: list[str]) -> None:
        # At the top of the records alone, the cursor goes on to the newest session of all.
        is_at_top = self.list.cursor <= 0 and self._has_records_alone and not self._in_detail
        selected = self.wanted or (None if is_at_top else self.list.target)
        # A record may have become part of its conversation's row.
        rows = {r.id: id for id, told in timeline.told.items() for r in told.records}
        selected = rows.get(str(selected), selected)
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
            read, end_of = self._timeline.session, self._timeline.end_of
            self.list.show(TimelineRows(self._ids, read, end_of, now().date(), width))
        elif self._timeline:
            empty = (
                "No match. esc clears the filter."
                if terms
                else "No session yet. Each clock-out, and each agent's conversation, adds one."
            )
            self.list.show([text_row(empty, "dim")])

    def _day(self, id: object) -> date | None:
        ended = self._timeline.end_of(str(id)) if self._timeline else None
        return ended.date() if ended else None

    def on_line_list_moved(self, event: LineList.Moved) -> None:
        if event.source is self.week and self.week.target in self._ids:
            self.list.move_to(self._ids.index(str(self.week.target)))
        elif event.source is self.detail:
            self._show_line()

    def _show_line(self) -> None:
        self._arrange()
        self.refresh_bindings()
        session, line = self._session, self._line

        def page(workspace: Workspace) -> Page:
            assert session and line
            try:
                return story_page(workspace, session, line)
            except JournalError as error:
                return page_of(line.kind, caution_rows([str(error)]))

        async def read() -> None:
            await asyncio.sleep(0.03)  # A held key starts no thread a row.
            self.reader.show(await journal_of(self).attempt(page) or Page(), line)

        if session and line:
            in_background(self, "line", read)

    def action_turn(self, to_detail: bool) -> None:
        super().action_turn(to_detail)
        self.call_after_refresh(self._draw)  # The list had no width while it was hidden.
        self._show_line()

    async def action_open(self) -> None:
        """Open a line of the story at full size, or follow it to its record."""
        session, line, app = self._session, self._line, journal_of(self)
        if not (session and line):
            await super().action_open()
        elif line.link:
            await app.follow(line.link)
        elif page := await app.attempt(lambda workspace: story_page(workspace, session, line)):
            app.push_screen(ReaderPage(page))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "resume":
            return bool(self._timeline and self.list.target in self._timeline.told)
        return action != "keep" or self._line is not None

    async def action_resume(self) -> None:
        await resume(journal_of(self), str(self.list.target))

    async def action_start(self) -> None:
        is_told = self.check_action("resume", ())
        await start_afresh(journal_of(self), str(self.list.target) if is_told else "")

    async def action_keep(self) -> None:
        if line := self._line:
            await journal_of(self).write(lambda workspace: plan_note(workspace, line.words))

    def action_week(self, step: int) -> None:
        """Go to the last session of the nearest other week that has one."""

        def monday(at: int) -> date | None:
            day = self._day(self._ids[at])
            return day and monday_of(day)

        if self._ids:
            weeks = [next(ats) for _, ats in groupby(range(len(self._ids)), monday)]
            current = bisect_right(weeks, self.list.cursor) - 1
            self.list.move_to(weeks[min(max(current - step, 0), len(weeks) - 1)])

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def action_zoom(self) -> None:
        super().action_zoom()
        self.call_after_refresh(self._draw)

    def show_detail(self) -> None:
        if self._ids:
            self.list.border_subtitle = plain(f"{self.list.cursor + 1:,} of {len(self._ids):,}")
        super().show_detail()
        if self._timeline and (day := self._day(self.list.target)):
            self.week.follow(self._timeline, self._ids, day)
        self.refresh_bindings()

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
        unmerged = unmerged_branch(self._timeline.workspace, session)
        story = in_short(read_story(self._timeline, session))
        return session_rows(session, journal_of(self).status, story, unmerged)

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
