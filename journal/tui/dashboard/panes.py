"""The dashboard's lists, laid out to suit the terminal: three panes, or one for a side pane."""

from textual.app import ComposeResult
from textual.containers import Horizontal

from journal.status.model import Status
from widgets.decision_rows import decision_rows
from widgets.line_list import LineList, text_width
from widgets.progress_rows import Thread, progress_meter, progress_rows
from widgets.rows import View, height_of
from widgets.side_rows import side_rows
from widgets.tones import Spans, styled
from widgets.work_rows import work_rows

_SHARES = (0.38, 0.24)  # of the width, for PROGRESS and DECISIONS
_LISTS_SHARE, _SIDE_SHARE = 0.58, 0.64  # of the height, at most
_FEWEST_LINES = 7
_WIDTH_FOR_THREE = 100


class Panes(Horizontal):
    def __init__(self) -> None:
        super().__init__(id="panes")
        self.progress, self.decisions, self.work = self.three = tuple(
            LineList(id=name, classes="pane") for name in ("progress", "decisions", "work")
        )
        self.side = LineList(id="side")
        self._drawn_from: dict[LineList, object] = {}
        self._titles: dict[LineList, object] = {}

    def compose(self) -> ComposeResult:
        yield from (*self.three, self.side)

    @property
    def lists(self) -> tuple[LineList, ...]:
        return (self.side,) if self.screen.has_class("narrow") else self.three

    def _widths(self, chosen: LineList, is_zoomed: bool) -> dict[LineList, int]:
        """Where three panes would be too narrow to read, the first two take turns."""
        width = self.app.size.width
        if is_zoomed or chosen is self.side:
            return {chosen: width}
        if width < _WIDTH_FOR_THREE:
            left = self.decisions if chosen is self.decisions else self.progress
            return {left: width // 2, self.work: width - width // 2}
        first, second = (round(width * share) for share in _SHARES)
        return dict(zip(self.three, (first, second, width - first - second), strict=True))

    def draw(
        self,
        status: Status,
        thread: Thread,
        view: View,
        chosen: LineList,
        *,
        is_zoomed: bool,
        highlight: bool,
    ) -> None:
        """Fill the lists, and take no more lines than they need. The reader gets the rest."""
        widths, is_side = self._widths(chosen, is_zoomed), chosen is self.side
        border, room = 0 if is_side else 2, self.app.size.height - 2
        is_alone = is_zoomed or self.screen.has_class("short")
        most = room if is_alone else round(room * (_SIDE_SHARE if is_side else _LISTS_SHARE))
        needed = _FEWEST_LINES
        for pane in (*self.three, self.side):
            pane.display = pane in widths
            if pane.display:
                pane.styles.width = widths[pane]
                own = view._replace(width=text_width(widths[pane] - border), height=most - border)
                self._fill(pane, status, thread, own, highlight)
                lines = sum(height_of(row, own.width) for row in pane.rows[:most])
                needed = max(needed, lines + border)
        self.styles.height = most if is_alone else min(needed, most)
        count = str(len(status.decisions.decisions) or "")
        hidden = "" if self.decisions.display else f"2 DECISIONS  {count}".strip()
        self._entitle(self.progress, "1 PROGRESS", progress_meter(status.lead.progress), hidden)
        self._entitle(self.decisions, "2 DECISIONS", ((count, "dim"),) if count else ())
        self._entitle(self.work, "3 WORK", ())

    def _fill(
        self, pane: LineList, status: Status, thread: Thread, view: View, highlight: bool
    ) -> None:
        if pane is self.decisions:  # A long log's rows are made again only when it has changed.
            basis = (status.decisions_source, status.decisions, status.hidden_warnings, view[1:])
            if basis != self._drawn_from.get(pane):
                self._drawn_from[pane] = basis
                pane.show(decision_rows(status, view), highlight=highlight)
        elif pane is self.work:
            pane.show(work_rows(status, view), highlight=highlight)
        else:
            make = side_rows if pane is self.side else progress_rows
            pane.show(make(status, thread, view), highlight=highlight)

    def _entitle(self, pane: LineList, name: str, remark: Spans, other: str = "") -> None:
        """Setting a title draws the whole pane again, even if it is the same title."""
        if self._titles.get(pane) != (remark, other, self.app.theme):
            self._titles[pane] = remark, other, self.app.theme
            pane.border_title = styled(self.app, ((f"{name}  " if remark else name, ""), *remark))
            pane.border_subtitle = other or None
