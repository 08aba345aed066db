"""The picture of the week that holds the session under the cursor."""

from collections.abc import Sequence
from datetime import date

from journal.history.model import Week
from journal.history.timeline import Timeline
from journal.history.week import monday_of, read_week
from journal.text.moments import now
from journal.tui.base.screen import journal_of
from journal.tui.history.tab import in_background
from widgets.line_list import LineList
from widgets.tones import plain, styled
from widgets.week_rows import week_legend, week_rows, week_title

_MARGINS = 3


class WeekPane(LineList, can_focus=False):
    """A click on a day moves its cursor, whose target is that day's last session."""

    def __init__(self) -> None:
        super().__init__(id="week", classes="pane")
        self.steered = True
        self._week: Week | None = None
        self._day: date | None = None
        self._read_for: tuple[Timeline, date] | None = None

    def follow(self, timeline: Timeline, ids: Sequence[str], day: date) -> None:
        """Mark a day, and read its week if another is shown."""

        async def read() -> None:
            self._week = await journal_of(self).attempt(lambda _: read_week(timeline, ids, day))
            self._draw()

        self._day = day
        if self._read_for == (timeline, monday_of(day)):
            self._draw()
        else:
            self._read_for = timeline, monday_of(day)
            in_background(self, "week", read)

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        if not self._week:
            return
        rows = week_rows(self._week, self.size.width - _MARGINS, now().date())
        self.border_title = plain(week_title(self._week, now().date()))
        self.border_subtitle = styled(self.app, week_legend(self._week))
        self.styles.height = len(rows) + 2
        self.show(rows)
        # `move_to` would be taken for a click, and move the list in its turn.
        keys = [row.key for row in rows]
        self.cursor = keys.index(self._day) if self._day in keys else -1
        self.refresh()
