"""The dashboard's lists, laid out to suit the terminal: three panes, or one for a side pane."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal

from journal.machine.programs import can_reach
from journal.sessions.model import LiveSession
from journal.status.model import Status
from journal.tui.rows import progress, work
from journal.tui.rows.progress import View
from widgets.line_list import LineList, text_width
from widgets.rows import BLANK, Row, folded, height_of, text_row
from widgets.selections import AgentSelected, Fold
from widgets.tones import Spans, styled, width_of

DECISIONS, WARNINGS, LATELY = Fold("", "decisions"), Fold("", "findings"), Fold("", "lately")
_SHARES = (0.38, 0.24)  # of the width, for PROGRESS and DECISIONS
_LISTS_SHARE, _SIDE_SHARE = 0.58, 0.68  # of the height, at most
_FEWEST_LINES = 7
_WIDTH_FOR_THREE = 100
_SIDE_STEPS, _SIDE_CHANGES = 3, 4


def side_rows(view: View) -> list[Row]:
    """Fill a side pane's one list, with the most urgent first. What can wait is folded."""
    status, thread, current = view.status, view.thread, view.status.tasks.active
    gap = [BLANK] if view.height > 20 else []

    def rule(title: str, remark: Spans = ()) -> list[Row]:
        spans = ((f"{title} ", "heading"), *remark, (" " if remark else "", ""))
        return [*gap, Row((*spans, ("─" * (view.width - width_of(spans)), "ghost")), most_lines=1)]

    def fold(name: Fold, title: Spans, count: int, rows: Callable[[], list[Row]]) -> list[Row]:
        return folded(name, (*title, (f"  {count or ''}", "dim")), rows, view.opened)

    urgent = [c for c in status.checks if c.result == "failed" or c.name == view.running]
    agents = work.agent_rows(view, [*work.agents_here(status), *status.waiting_elsewhere])
    rows = [*work.problem_rows(view), *agents, *work.check_rows(view, urgent)]
    now = work.uncommitted_rows(view, max(_SIDE_CHANGES, view.height // 3))
    if current:
        step = progress.item_row(view, thread.step) if thread.step else progress.work_row(current)
        now = [step, *work.note_rows(view, current), *now]
    rows += [*rule("Now"), *now] if now else []
    meter = progress.progress_meter(status.lead.progress)
    rows += rule("Next?", (("a guess", "dim"),)) if thread.doubt else rule("Next", meter)
    steps = progress.step_rows(view, _SIDE_STEPS, but=thread.step if current else None)
    rows += [*(steps or [text_row("No other step.", "dim")]), *gap]
    if warnings := work.finding_rows(view) + progress.doubt_rows(view, status.other_doubts(), ""):
        rows += fold(WARNINGS, (("Warnings", "warn"),), len(warnings), warnings.copy)
    if status.lead.source.exists:
        name = progress.file_spans(view, status.lead, "")
        rows += fold(Fold("", "outline"), name, 0, lambda: _plan_rows(view))
    decided = len(status.decisions.decisions)
    rows += fold(DECISIONS, (("Decisions", ""),), decided, lambda: progress.decision_rows(view))
    rows += fold(LATELY, (("Lately", ""),), 0, lambda: work.earlier_rows(view))
    return rows[1:] if rows[0] is BLANK else rows


def _plan_rows(view: View) -> list[Row]:
    return progress.outline_rows(view) + progress.other_source_rows(view)


class Panes(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self.three = [LineList(id=id, classes="pane") for id in ("progress", "decisions", "work")]
        self.progress, self.decisions, self.work = self.three
        self.side = LineList(id="side")
        self._decisions_drawn_from: object = None
        self._titles: dict[LineList, object] = {}

    def compose(self) -> ComposeResult:
        yield from (*self.three, self.side)

    @property
    def lists(self) -> list[LineList]:
        return [self.side] if self.screen.has_class("narrow") else self.three

    def _widths(self, chosen: LineList, is_zoomed: bool) -> dict[LineList, int]:
        """Share out the width. Where three panes would be too narrow, the first two take turns."""
        width = self.app.size.width
        if is_zoomed or chosen is self.side:
            return {chosen: width}
        if width < _WIDTH_FOR_THREE:
            left = self.decisions if chosen is self.decisions else self.progress
            return {left: width // 2, self.work: width - width // 2}
        first, second = (round(width * share) for share in _SHARES)
        return dict(zip(self.three, (first, second, width - first - second), strict=True))

    def draw(self, view: View, chosen: LineList, *, is_zoomed: bool, highlight: bool) -> None:
        """Fill the lists, and take no more lines than they need. The reader gets the rest."""
        widths, is_side = self._widths(chosen, is_zoomed), chosen is self.side
        border, room = 0 if is_side else 2, self.app.size.height - 2
        is_alone = is_zoomed or self.screen.has_class("short")
        most = room if is_alone else round(room * (_SIDE_SHARE if is_side else _LISTS_SHARE))
        needed = _FEWEST_LINES
        for pane in (*self.three, self.side):
            pane.display = pane in widths
            if pane.display:
                pane.styles.width, width = widths[pane], text_width(widths[pane] - border)
                rows = self._rows(pane, view._replace(width=width, height=most - border))
                pane.show(rows, highlight=highlight)
                needed = max(needed, sum(height_of(row, width) for row in rows[:most]) + border)
        self.styles.height = most if is_alone else min(needed, most)
        count = str(len(view.status.decisions.decisions) or "")
        hidden = "" if self.decisions.display else f"2 DECISIONS  {count}".strip()
        meter = progress.progress_meter(view.status.lead.progress)
        self._entitle(self.progress, "1 PROGRESS", meter, hidden)
        self._entitle(self.decisions, "2 DECISIONS", ((count, "dim"),) if count else ())
        self._entitle(self.work, "3 WORK", ())

    def _rows(self, pane: LineList, view: View) -> Sequence[Row]:
        if pane is not self.decisions:
            makers = {self.progress: progress.progress_rows, self.work: work.work_rows}
            return makers.get(pane, side_rows)(view)
        # A long log's rows are made again only when it has changed.
        log = view.status.decisions_source, view.status.decisions, view.status.hidden_warnings
        before, self._decisions_drawn_from = self._decisions_drawn_from, (log, view[3:])
        is_same = view.status.decisions.decisions and before == self._decisions_drawn_from
        return pane.rows if is_same else progress.decision_rows(view)

    def _entitle(self, pane: LineList, name: str, remark: Spans, other: str = "") -> None:
        """Set a pane's titles if they differ, since setting one draws the whole pane again."""
        if self._titles.get(pane) != (remark, other, self.app.theme_variables):
            self._titles[pane] = remark, other, self.app.theme_variables
            pane.border_title = styled(self.app, ((f"{name}  " if remark else name, ""), *remark))
            pane.border_subtitle = other or None


def agent_to_go_to(status: Status, pane: LineList) -> LiveSession | None:
    """Find the agent under the cursor, or else one that waits, if its tmux pane is known."""
    under_cursor = pane.record(AgentSelected)
    agents = (
        [under_cursor] if under_cursor else [*status.waiting_agents(), *status.waiting_elsewhere]
    )
    return next((live for live in agents if can_reach(live.tmux_socket, live.tmux_pane)), None)
