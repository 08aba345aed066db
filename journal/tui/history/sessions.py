"""Past sessions: the week, the list, the story of one, and a line of that in the reader."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import date
from functools import partial
from itertools import groupby
from typing import Any, ClassVar

from rich.cells import set_cell_size
from textual import on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical

from journal.history.model import SessionFilter, StoryLine, Week
from journal.history.statistics import monday_of, read_week
from journal.history.story import in_short, read_story
from journal.history.timeline import OnProgress, Timeline, unmerged_branch
from journal.notes.actions import plan_note
from journal.repo.workspace import Workspace
from journal.sessions.model import Session
from journal.status.model import Status
from journal.text.moments import clock, now
from journal.text.plain import clip
from journal.tui.continuing import resume, start_afresh
from journal.tui.dialogs import Answers, Form, fill_in
from journal.tui.history.pages import ReaderScreen
from journal.tui.history.tab import ListTab, with_progress
from journal.tui.history.week import DaySelected, week_legend, week_rows, week_title
from journal.tui.keys import bind, key_for
from journal.tui.pages import PageReader, story_page
from journal.tui.rows.records import StoryLineSelected, caution_rows, day_words, session_rows
from journal.tui.rows.text import inline
from journal.vendors import VENDORS
from widgets.fields import Question
from widgets.line_list import LineList, text_width
from widgets.rows import Row, text_row
from widgets.selections import Selected, SessionSelected
from widgets.tones import Spans, plain, safe, styled

_FIRST_SCREEN = 20
_REREAD_SECONDS = 10
_QUESTIONS = (
    Question("text", "Words", hint="anywhere in the session"),
    Question("branch", "Branch"),
    Question("actor", "Who", hint="a person or an agent"),
    Question("since", "Since", hint="2026-03-01"),
    Question("until", "Until", hint="2026-03-31"),
)


class UnreadSelected(Selected[str]):
    """A session whose record cannot be read, by its id."""


def _marks(session: Session, is_roomy: bool) -> Spans:
    if session.origin:
        origin = session.origin.replace("progress file", "log")
        return ((f" {origin if is_roomy else session.evidence.glyph}", "faint"),)
    has_failed = any(check.result == "failed" for check in session.checks)
    time = f"{'' if session.seconds is None else clock(session.seconds):>6}"
    return (" ✗" if has_failed else "", "bad"), (time if is_roomy else "", "dim")


class TimelineRows(Sequence[Row]):
    """A session is read when its row comes into view. Its day and time need no reading."""

    def __init__(self, timeline: Timeline, ids: Sequence[str], pane: LineList) -> None:
        self._timeline, self._ids, self._pane = timeline, ids, pane

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, at: Any) -> Any:
        id, width = self._ids[at], self._pane.size.width
        session = self._timeline.session(id)
        if session is None:
            spans = ((f"⚠ {id} cannot be read", "warn"),)
            return Row(spans, self._when(at, True), (), id, UnreadSelected(id))
        prefix, is_agent = self._when(at, "T" in session.ended), session.actor in VENDORS
        if width >= 60:
            who = set_cell_size(clip(safe(session.actor).partition(" ")[0], 8), 9)
            prefix += ((who, "code" if is_agent else "dim"),)
        elif is_agent:
            prefix += (("▒ ", "code"),)
        summary = inline(session.summary or "(no summary)")
        marks = _marks(session, width >= 56)
        return Row(summary, prefix, marks, id, SessionSelected(session), 3, folds=True)

    def _when(self, at: int, has_time: bool) -> Spans:
        moment, today = self._timeline.end_of(self._ids[at]), now().date()
        day = day_words(moment, today)
        is_first = not at or day != day_words(self._timeline.end_of(self._ids[at - 1]), today)
        if self._pane.size.width < 50:
            short = f"{moment:%m-%d}" if moment else "  ·  "
            return ((f"{short} ", "heading") if is_first else ("    │ ", "faint"),)
        time = f"{moment:%H:%M}" if moment and has_time else ""
        label = (f"{day:<11}", "heading") if is_first else (f"{'│':<11}", "faint")
        return label, (f"{time:<6}", "dim")


def _preloaded(timeline: Timeline, ids: list[str]) -> tuple[Timeline, list[str]]:
    """Read the first sessions in the worker's thread, so that drawing them need not."""
    for id in ids[:_FIRST_SCREEN]:
        timeline.session(id)
    return timeline, ids


class SessionsTab(ListTab):
    TITLE = "Sessions"
    IS_FLAT = True
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("f", "filter", "filter", "Filter by words, branch, person or agent, and date"),
        bind("R", "resume", "continue", "Resume this conversation in its agent, in its folder"),
        bind("S", "start", "other agent", "Start an agent from the brief", show=False),
        bind("n", "keep", "keep", "Keep this line as a note, which is shared with the journal"),
        bind("left_square_bracket", "week(-1)", "earlier", "Go to the week before", show=False),
        bind("right_square_bracket", "week(1)", "later", "Go to the week after", show=False),
    ]
    _timeline: Timeline

    def __init__(self, wanted: str = "") -> None:
        super().__init__(wanted)
        self._ids: list[str] = []
        self._filter = SessionFilter()
        self._read_for: object = None
        self._was_moved = False
        self._week: Week | None = None
        self._week_read_for: object = None
        self._week_pane, self._reader = LineList(id="week", classes="pane"), PageReader()
        self._week_pane.can_focus = self._reader.can_focus = False
        self._week_pane.steered = True
        self._left = Vertical(self._week_pane, self.list)
        self._right = Vertical(self.detail, self._reader)

    def compose(self) -> ComposeResult:
        yield from (self._left, self._right)

    def lay_out(self) -> None:
        """Show the story beside the list or below it, or else in its place."""
        width, height = self.app.size
        has_both = not self.is_zoomed and (width >= 110 or height >= 40)
        self._left.display = not (self.in_detail and (self.is_zoomed or width < 110))
        self._right.display = self.in_detail or (has_both and self.described is not None)
        self._week_pane.display = height >= 20 and self._day(self.described) is not None
        self._reader.display = height >= 20 and self._line is not None
        if self._reader.display and self._line and (session := self.list.record(SessionSelected)):
            self._reader.load(partial(story_page, session=session, line=self._line), self._line)
        self.refresh_bindings()

    @property
    def _line(self) -> StoryLine | None:
        return self.detail.record(StoryLineSelected) if self.in_detail else None

    def _day(self, id: object) -> date | None:
        ended = self._timeline.end_of(str(id)) if id else None
        return ended and ended.date()

    def show_status(self, status: Status) -> None:
        # A busy agent must not start each reading anew before the last one has ended.
        running = (*status.open_sessions, *status.worktree_sessions)
        agents = [(live.state, live.last_active // _REREAD_SECONDS) for live in running]
        state = (
            status.last_session,
            status.git and status.git.head,
            status.progress.entries,
            agents,
        )
        if state != self._read_for:
            self._read_for = state
            self._read()
        elif self._ids:
            self.list.announce()

    @work(exclusive=True, group="sessions")
    async def _read(self) -> None:
        """List the recorded sessions at once, and then those of the agents' stores and of git."""

        def recorded(workspace: Workspace) -> tuple[Timeline, list[str]]:
            timeline = Timeline(workspace, reads_stores=False)
            return _preloaded(timeline, timeline.recorded)

        def matching(workspace: Workspace, report: OnProgress) -> tuple[Timeline, list[str]]:
            def report_megabytes(done: int, total: int) -> None:
                report(done >> 20, (total >> 20) + 1)

            timeline = Timeline(workspace, on_reading=report_megabytes)
            ids = timeline.matching(self._filter, report)
            timeline.workspace.save_caches()
            return _preloaded(timeline, ids)

        first = None if self.list.rows else await self.app.attempt(recorded)
        if first and first[1]:
            self._show(*first)
        if every := await with_progress(self.app, self.list, matching):
            self._show(*every)
        if self.wanted:
            self.app.notify(f"There is no session {self.wanted}.")
            self.wanted = ""
            self.action_turn(False)

    def _show(self, timeline: Timeline, ids: list[str]) -> None:
        """Show a new list. The cursor stays on the newest session until the user chooses one."""
        chosen = self.wanted or (str(self.described) if self._was_moved or self.in_detail else "")
        # A record may have become part of its conversation's row.
        rows = {
            record.id: id for id, row in timeline.conversations.items() for record in row.records
        }
        chosen, self._timeline, self._ids = rows.get(chosen, chosen), timeline, ids
        given = self._filter._asdict()
        terms = [f"{q.label.lower()} {given[q.name]}" for q in _QUESTIONS if given[q.name]]
        self.list.border_title = plain(" · ".join((self.TITLE, *terms)))
        absence = "No session yet. Each clock-out, and each agent's conversation, adds one."
        if terms:
            absence = f"No match. {key_for('back')} clears the filter."
        self.list.show(TimelineRows(timeline, ids, self.list) or [text_row(absence, "dim")])
        if chosen in ids:
            self.wanted = ""
        self.list.move_to(ids.index(chosen) if chosen in ids else 0, is_by_user=False)
        self.list.announce()

    def on_session_selected(self, message: SessionSelected) -> None:
        session, timeline, status = message.record, self._timeline, self.app.status

        def rows(_: Workspace) -> list[Row]:
            # The timeline's workspace remembers what git said, which spares a status a row.
            unmerged = unmerged_branch(timeline.workspace, session)
            return session_rows(session, status, in_short(read_story(timeline, session)), unmerged)

        self.describe(message.key, session.file, rows)

    def on_unread_selected(self, message: UnreadSelected) -> None:
        self.describe(
            message.key, "", lambda _: caution_rows(self._timeline.why_unread(message.record))
        )

    def on_day_selected(self, message: DaySelected) -> None:
        if message.is_by_user and message.record in self._ids:
            self.list.move_to(self._ids.index(message.record))

    @on(Selected)
    def _follow_cursor(self, message: Selected[Any]) -> None:
        if message.source is self.detail:
            self.lay_out()
        elif message.source is self.list and self._ids:
            self._was_moved |= message.is_by_user
            self.list.border_subtitle = plain(f"{self.list.cursor + 1:,} of {len(self._ids):,}")
            self._show_week()

    def on_resize(self) -> None:
        self._show_week()

    @work(exclusive=True, group="week")
    async def _show_week(self) -> None:
        """Mark the day of the session under the cursor, and read its week if another is shown."""
        if not (day := self._day(self.described)):
            return
        timeline, pane, today = self._timeline, self._week_pane, now().date()
        if self._week_read_for != (timeline, monday_of(day)):
            self._week = await self.app.attempt(lambda _: read_week(timeline, self._ids, day))
            self._week_read_for = timeline, monday_of(day)
        if self._week:
            is_halved = self.screen.has_class("wide") and not self.is_zoomed
            width = self.app.size.width // 2 if is_halved else self.app.size.width
            pane.show(week_rows(self._week, text_width(width - 2), today))
            pane.border_title = plain(week_title(self._week, today))
            pane.border_subtitle = styled(self.app, week_legend(self._week))
            pane.styles.height = len(pane.rows) + 2
            pane.select(day)

    async def action_open(self) -> None:
        """Open a line of the story at full size, or follow it to its record."""
        session, line = self.list.record(SessionSelected), self._line
        if not (session and line):
            await super().action_open()
        elif line.link:
            await self.app.follow(line.link)
        else:
            self.app.push_screen(ReaderScreen(partial(story_page, session=session, line=line)))

    @property
    def _conversation(self) -> str:
        return (
            str(self.described)
            if self.described and self.described in self._timeline.conversations
            else ""
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"resume": bool(self._conversation), "keep": bool(self._line)}.get(action, True)

    async def action_resume(self) -> None:
        await resume(self.app, self._conversation)

    async def action_start(self) -> None:
        await start_afresh(self.app, self._conversation)

    async def action_keep(self) -> None:
        if line := self._line:
            await self.app.write(plan_note, line.words)

    def action_week(self, step: int) -> None:
        """Go to the last session of the nearest other week that has one."""

        def monday(at: int) -> date | None:
            day = self._day(self._ids[at])
            return day and monday_of(day)

        if self._ids:
            weeks = [next(places) for _, places in groupby(range(len(self._ids)), monday)]
            current = bisect_right(weeks, self.list.cursor) - 1
            self.list.move_to(weeks[min(max(current - step, 0), len(weeks) - 1)])

    def step_back(self) -> bool:
        if super().step_back():
            return True
        was_filtered, self._filter = self._filter != SessionFilter(), SessionFilter()
        if was_filtered:
            self._read()
        return was_filtered

    async def action_filter(self) -> None:
        async def apply(answers: Answers) -> object:
            try:
                days = [answers["since"], answers["until"]]
                since, until = (date.fromisoformat(day) if day else None for day in days)
            except ValueError:
                self.app.show_error("Write a date as 2026-03-21.")
                return None
            words = answers["branch"], answers["actor"], answers["text"]
            self._filter = SessionFilter(since, until, *words)
            return self._read()

        given = self._filter._asdict()
        questions = [q._replace(value=str(given[q.name] or "")) for q in _QUESTIONS]
        await fill_in(self.app, Form("Filter the sessions", *questions), apply)
