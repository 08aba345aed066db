"""A check's result in a few words, and the tests that fail."""

from itertools import zip_longest
from typing import NamedTuple

from journal.evidence import CheckState, Evidence, short_test_name
from journal.status.model import Status
from journal.text.moments import age
from widgets.rows import Fold, Row, View, first_few
from widgets.tones import Spans

_FAILING_SHOWN = 4
_DOUBTS = {
    Evidence.STALE: (", stale", "warn"),
    Evidence.CLAIMED: (", not run here", "dim"),
}


class FailingTest(NamedTuple):
    check: CheckState
    name: str
    place: str  # `file:line`, or ""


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


def check_row(check: CheckState, view: View) -> Row:
    when = age(check.at, view.current) if check.at and check.name != view.running else ""
    aside = " · ".join(filter(None, ("on save" if check.name in view.on_save else "", when)))
    spans = (*check_spans(check, view.running), (f"  {aside}" if view.width > 34 else "", "faint"))
    return Row(spans, key=("check", check.name), target=check, most_lines=1)


def _failing_row(test: FailingTest) -> Row:
    tones = "dim" if test.check.evidence is Evidence.STALE else "bad"
    key = ("failing", test.check.name, test.name)
    return Row(((short_test_name(test.name), tones),), (("  ", ""),), (), key, test, 2, folds=True)


def check_rows(status: Status, view: View) -> list[Row]:
    rows = []
    for check in status.checks:
        named = zip_longest(check.failing, check.places[: len(check.failing)], fillvalue="")
        failing = [_failing_row(FailingTest(check, name, place)) for name, place in named]
        rows.append(check_row(check, view))
        rows += first_few(failing, _FAILING_SHOWN, Fold(check.name, "failing"), view.opened)
    return rows
