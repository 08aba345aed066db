"""Finds dates as people spell them."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

# A row is one way to name the twelve months.
_MONTH_ROWS = (
    "january february march april may june july august september october november december",
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "ene feb mar abr may jun jul ago sept oct nov dic",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "jan fev mar abr mai jun jul ago set out nov dez",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "jan feb mär apr mai jun jul aug sep okt nov dez",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "janv févr mars avr mai juin juil août sept oct nov déc",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
    "янв фев мар апр мая июн июл авг сен окт ноя дек",
    "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października "
    "listopada grudnia",
    "styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik "
    "listopad grudzień",
    "sty lut mar kwi maj cze lip sie wrz paź lis gru",
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_NAME = r"(?P<name>[^\W\d_](?:[^\W\d_]|[\u0300-\u036f]){2,12})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º)?"
_NO_VERSION = r"(?<![\dvV])(?<!\d\.)"
# The Korean marks are given both composed and decomposed.
_YEAR_FIRST = (
    rf"{_NO_VERSION}{_YEAR}(?P<gap>[-/.‐‑–]|\. )(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)(?!\d|\.\d)",
    rf"(?<!\d){_YEAR} ?(?:[年년]|\u1102\u1167\u11ab) ?(?P<month>\d\d?) ?"
    r"(?:[月월]|\u110b\u116f\u11af) ?(?P<day>\d\d?)(?!\d)(?: ?(?:[日号일]|\u110b\u1175\u11af))?",
)
_YEAR_LAST = (
    rf"{_NO_VERSION}(?P<day>\d\d?)(?P<gap>[-/.])(?P<month>\d\d?)(?P=gap){_YEAR}(?!\d|\.\d)",
    rf"(?<![\w.]){_DAY}(?:\.? (?:de |of )?|[-/.]){_NAME}(?:,? (?:de |del )?|[-/]){_YEAR}(?!\d)",
    rf"(?<![^\W_]){_NAME}[ -]{_DAY}(?:,? |[,-]){_YEAR}(?!\d)",
)
_LONGEST = 40  # no date reaches further than this from its year
_DAYS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)


class FoundDate(NamedTuple):
    """A date and its span. An ambiguous one, such as 03/05/2026, is given day first."""

    iso: str
    start: int
    end: int
    ambiguous: bool = False

    def read_as(self, day_first: bool) -> str:
        year, month, day = self.iso.split("-")
        return f"{year}-{day}-{month}" if self.ambiguous and not day_first else self.iso


def find_date(text: str) -> FoundDate | None:
    """Find the first whole date in a text."""
    return next((date for date, _ in _dates(text)), None)


def is_day_first(text: str) -> bool | None:
    """Tell the order that dates such as 25/03/2026 show. None if none does, or they disagree."""
    orders = {
        int(match["day"]) > 12
        for _, match in _dates(text)
        if _is_numeric_year_last(match) and max(int(match["day"]), int(match["month"])) > 12
    }
    return orders.pop() if len(orders) == 1 else None


def _dates(text: str) -> Iterator[tuple[FoundDate, re.Match[str]]]:
    """Yield every date. Only the text around a year is searched, which keeps long text cheap."""
    searched = 0
    for year in _compiled(r"(?:19|20)\d\d(?!\d)").finditer(text):
        for match in _spellings_around(text, year.start(), searched):
            if date := _valid(match):
                searched = match.end()
                yield date, match
                break


def _spellings_around(text: str, year: int, searched: int) -> Iterator[re.Match[str]]:
    for pattern in _YEAR_FIRST:
        if match := _compiled(pattern).match(text, year):
            yield match
    if text[year - 1 : year] in (" ", "-", "/", ".", ","):
        for pattern in _YEAR_LAST:
            match = _compiled(pattern).search(text, max(searched, year - _LONGEST), year + 6)
            if match and match.start("year") == year:
                yield match


def _valid(match: re.Match[str]) -> FoundDate | None:
    year, day = int(match["year"]), int(match["day"])
    if "name" in match.re.groupindex:
        month = _months().get(_folded(match["name"]), 0)
    else:
        month = int(match["month"])
    ambiguous = False
    if _is_numeric_year_last(match):
        if month > 12:
            month, day = day, month
        else:  # With dots, the day comes first wherever this spelling is in use.
            ambiguous = day <= 12 and day != month and match["gap"] != "."
    if not (1 <= month <= 12 and 1 <= day <= _DAYS[month - 1]):
        return None
    if (month, day) == (2, 29) and (year % 4 or year == 1900):
        return None
    return FoundDate(f"{year}-{month:02}-{day:02}", match.start(), match.end(), ambiguous)


def _is_numeric_year_last(match: re.Match[str]) -> bool:
    return match.re.pattern == _YEAR_LAST[0]


def _folded(name: str) -> str:
    """Drop the case and the accents of a name, since people type `fevrier` too."""
    letters = unicodedata.normalize("NFD", name.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def _months() -> dict[str, int]:
    """Map each name of a month to its number."""
    return {_folded(name): n for row in _MONTH_ROWS for n, name in enumerate(row.split(), 1)}


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)
