"""A check's result in a few words, and the tests that fail."""

from collections.abc import Container
from datetime import datetime
from itertools import zip_longest

from journal.evidence import CheckState, Evidence, short_test_name
from journal.history.model import Link
from journal.text.moments import age
from widgets.rows import Fold, Row, first_few
from widgets.tones import Spans

_FAILING_SHOWN = 4
_DOUBTS = {
    Evidence.STALE: (", stale", "warn"),
    Evidence.CLAIMED: (", not run here", "dim"),
    Evidence.OBSERVED: (", not verified", "dim"),
}


def check_spans(check: CheckState, running: str = "") -> Spans:
    """Only a result that holds for this very code has its colour."""
    name = (f"{check.name} ", "")
    if check.name == running:
        return name, ("running…", "accent")
    if check.result == "not run" or check.evidence is None:
        return name, ("not run" if check.approved else "not approved", "dim")
    mark, tones = ("✓", "good") if check.result == "passed" else ("✗", "bad")
    if check.ran_no_tests:
        mark, tones = "!", "warn"
    if check.evidence in (Evidence.STALE, Evidence.CLAIMED):
        mark, tones = check.evidence.glyph, "dim"
    return name, (f"{mark} {check.outcome}", tones), _DOUBTS.get(check.evidence, ("", ""))


def check_row(
    check: CheckState, current: datetime, running: str = "", *, on_save: bool = False
) -> Row:
    when = age(check.at, current) if check.at and check.name != running else ""
    aside = " · ".join(filter(None, ("on save" * on_save, when)))
    spans = (*check_spans(check, running), (f"  {aside}", "faint"))
    return Row(spans, key=("check", check.name), target=check, most_lines=1)


def _failing_row(check: CheckState, name: str, place: str) -> Row:
    file, _, line = place.rpartition(":")
    target = Link("file", file, int(line)) if line.isdecimal() else check
    tones = "bad" if check.evidence is not Evidence.STALE else "dim"
    short = short_test_name(name)
    details = (((name, "dim"),) * (name != short), ((place, "code"),) * bool(place))
    return Row(
        ((short, tones),),
        (("  ", ""),),
        key=("failing", check.name, name),
        target=target,
        details=tuple(filter(None, details)),
        folds=True,
    )


def failing_rows(check: CheckState, opened: Container[Fold] | None = None) -> list[Row]:
    """With `opened`, all but the first few are folded."""
    named = zip_longest(check.failing, check.places[: len(check.failing)], fillvalue="")
    rows = [_failing_row(check, name, place) for name, place in named]
    fold = Fold(check.name, "failing")
    return rows if opened is None else first_few(rows, _FAILING_SHOWN, fold, opened)
