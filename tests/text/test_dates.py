import unicodedata

import pytest

from journal.text.dates import find_date, is_day_first

# 21 March 2026, and 2 November 2027 in the same spelling.
SPELLINGS = [
    "2026-03-21",
    "2026/3/21",
    "2026.03.21",
    "2026. 3. 21",
    "21.03.2026",
    "21/03/2026",
    "3/21/2026",
    "March 21, 2026",
    "Mar. 21st 2026",
    "21 MARCH 2026",
    "21-Mar-2026",
    "2026년 3월 21일",
    "2026年03月21日",
    "21 de março de 2026",
    "21 de marzo de 2026",
    "21. März 2026",
    "21 mars 2026",
    "21 марта 2026",
    "21 marca 2026",
]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_date_is_found_with_its_span(spelling, form):
    spelling = unicodedata.normalize(form, spelling)
    line = f"## Session 2019 ({spelling}): 3 fixes"
    found = find_date(line)
    assert (found.iso, found.ambiguous) == ("2026-03-21", False)
    assert line[found.start : found.end] == spelling


@pytest.mark.parametrize(
    "text",
    ["YYYY-MM-DD", "v2026.3.21", "1.2026.3.21", "2026.3.21.4", "2026-02-30", "Step 3, 2026", ""],
)
def test_templates_and_versions_are_no_dates(text):
    assert find_date(text) is None


def test_a_timestamp_holds_a_date():
    assert find_date("[2026-04-01T10:12:00Z]").iso == "2026-04-01"


def test_an_ambiguous_date_is_settled_by_its_neighbours():
    found = find_date("03/05/2026")
    assert found.ambiguous
    assert found.read_as(is_day_first("03/05/2026 and 03/25/2026")) == "2026-03-05"
    assert found.read_as(is_day_first("25/03/2026")) == "2026-05-03"
    assert is_day_first("03/05/2026") is is_day_first("25/03/2026 03/25/2026") is None
