"""A small picture of a week, with you and the agents apart."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby

from journal.history.model import Week, WeekDay
from journal.text.moments import at_epoch, clock
from journal.text.plain import counted
from widgets.rows import Row
from widgets.selections import Selected
from widgets.tones import Span, Spans

_YOU, _AGENTS, _BOTH = ("▇", "accent"), ("▒", "code"), ("▓", "accent")
_OTHER, _NOTHING = ("•", "dim"), (" ", "")
_USUAL_HOURS = (8, 18)
_LABEL, _SUMS = 7, 12  # columns before and after the picture


class DaySelected(Selected[str]):
    """A day of the week, by the id of its last session."""


def _hours(day: date, spans: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """Turn times into the hours that the clock showed, also on a day when it was changed."""

    def hour(at: float) -> float:
        moment = at_epoch(at)
        return 24 if moment.date() > day else moment.hour + moment.minute / 60

    return [(hour(start), hour(end)) for start, end in spans]


def _scale(week: Week, width: int) -> tuple[int, int, float]:
    """Give the first hour, the number of cells, and the cells to an hour."""
    spans = [s for d in week.days for s in _hours(d.day, (*d.own, *d.agents, *d.marks))]
    first = int(min([_USUAL_HOURS[0], *(start for start, _ in spans)])) // 2 * 2
    hours = min(int(max([_USUAL_HOURS[1], *(end for _, end in spans)])) + 1, 24) - first
    room = max(width - _LABEL - _SUMS, 6)
    per_hour = min(room // hours, 6) or room / hours
    return first, int(hours * per_hour), per_hour


def _cells(day: WeekDay, first: int, count: int, per_hour: float) -> Spans:
    def filled(spans: Sequence[tuple[float, float]]) -> set[int]:
        cells: set[int] = set()
        for start, end in _hours(day.day, spans):
            begins = min(int((start - first) * per_hour), count - 1)
            cells.update(range(begins, max(round((end - first) * per_hour), begins + 1)))
        return cells

    own, agents, marks = map(filled, (day.own, day.agents, day.marks))

    def cell(at: int) -> Span:
        if at in own:
            return _BOTH if at in agents else _YOU
        return _AGENTS if at in agents else _OTHER if at in marks else _NOTHING

    runs = groupby(map(cell, range(count)))
    return tuple((glyph * len(list(run)), tones) for (glyph, tones), run in runs)


def week_title(week: Week, today: date) -> str:
    monday = week.days[0].day
    names = {0: "This week", 1: "Last week"}
    name = names.get((today - monday).days // 7, f"Week of {monday.day} {monday:%b %Y}")
    seconds = sum(day.seconds for day in week.days)
    steps, commits = sum(day.steps for day in week.days), sum(day.commits for day in week.days)
    sums = {
        clock(seconds): seconds,
        counted(steps, "step"): steps,
        counted(commits, "commit"): commits,
    }
    return f"{name}  {' · '.join(words for words, count in sums.items() if count)}".rstrip()


def week_legend(week: Week) -> Spans:
    other = "  • other" if any(day.marks for day in week.days) else ""
    return _YOU, (" you  ", "dim"), _AGENTS, (" agents  ", "dim"), _BOTH, (f" both{other}", "dim")


def week_rows(week: Week, width: int, today: date) -> list[Row]:
    """Draw the hours and the days. A weekend without work, and days to come, are left out."""
    first, count, per_hour = _scale(week, width)
    step = next(hours for hours in (2, 4, 6, 12, 24) if hours * per_hour >= 4 or hours == 24)
    scale = ""
    for hour in range(0, int(count / per_hour), step):
        scale = scale.ljust(int(hour * per_hour)) + str(first + hour)
    rows = [Row(((scale, "faint"),), ((" " * _LABEL, ""),), most_lines=1)]
    for day in week.days:
        is_workday = day.day.weekday() < 5 and day.day <= today
        if day.latest or is_workday:
            label = (f"{day.day:%a} {day.day.day:>2} ", "bold" if day.latest else "faint")
            time = clock(day.seconds) if day.seconds else ""
            sums = ((f"{time:>6} ", ""), (f"☑ {day.steps:<3}" if day.steps else " " * 5, "good"))
            cells = _cells(day, first, count, per_hour)
            key = day.day if day.latest else None
            rows.append(Row(cells, (label,), sums, key, DaySelected(day.latest), 1))
    return rows
