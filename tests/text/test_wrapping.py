"""A wrapped item is one item, and what only stands below an item stays apart from it."""

import pytest

from journal.progress.read.digest import read_progress
from journal.text.outline.scan import read_outline

FULL = "Move the nightly export to the new queue and measure its delay"


def texts(text):
    return [block.text for block in read_outline(text).root.walk()]


@pytest.mark.parametrize("marker", ["- ", "* [ ] ", "1. "])
@pytest.mark.parametrize(
    "rest",
    [
        "   Postgres first",
        "   20 times",
        "   `EXPORT_LAG`: that is the gauge",
        '   "slow" jobs: those over a minute',
        "   Monday. Not before: the queue is full",
        "   (twice a day): mornings matter most",
        "   **without a restart.**",
        "   — the old one drops jobs",
        "   + its error rate",
        "   → under a second",
        "   ≥ 20 times",
        "Postgres first",
        "`EXPORT_LAG` included",
        "(see the runbook)",
        "2048 times",
        "**before** the release",
        "   42.",
    ],
)
def test_the_rest_of_a_wrapped_step_is_part_of_it(marker, rest):
    progress = read_progress(f"# Plan\n\n## Next steps\n{marker}{FULL}\n{rest}\n\n{marker}Ship\n")
    assert [(step.text, step.line, step.end_line) for step in progress.next] == [
        (f"{FULL} {rest.strip()}", 4, 5),
        ("Ship", 7, 7),
    ]


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("Ask the owners of", "Billing: they run it"),
        ("Raise the limit to", "  12. Then restart"),
        ("Fix the importer", "  Today"),
        (f"{FULL} (see", "  Runbook: exports)"),
        (f"{FULL}.", "Both numbers go into the report."),
    ],
)
def test_an_item_goes_on_where_no_other_reading_makes_sense(first, rest):
    assert texts(f"- {first}\n{rest}\n- Ship\n") == [f"{first} {rest.strip()}", "Ship"]


def test_a_paragraph_wrapped_before_a_dash_opens_no_list():
    assert texts(f"{FULL}\n— the old one drops jobs.\n") == [f"{FULL} — the old one drops jobs."]


def test_a_field_wrapped_narrowly_is_not_cut_at_a_later_colon():
    text = "Day 2 is done: the slabs\nare down on all four sides. Next:\n"
    assert texts(text) == ["Day 2 is done: the slabs are down on all four sides. Next:"]


def test_a_rule_does_not_make_a_heading_of_an_items_last_line():
    assert texts("- Rewrite the public\n  API\n---\n") == ["Rewrite the public API"]


@pytest.mark.parametrize(
    ("rest", "apart"),
    [
        ("  Why: it is faster", ["Why: it is faster"]),
        ("  **Why (in short):** speed", ["**Why (in short):** speed"]),
        ("  2026-03-01: tried once", ["2026-03-01: tried once"]),
        ("  ✅ the queue exists", ["✅ the queue exists"]),
        ("  → Next: the importer", ["→ Next: the importer"]),
        ("  + one\n  + two", ["one", "two"]),
        ("  + [ ] one", ["one"]),
        ("  - one", ["one"]),
        ("  4. one", ["one"]),
        ("Backend\n- one", ["Backend", "one"]),
        ("**Milestone 3** (5 tests)\n- one", ["**Milestone 3** (5 tests)", "one"]),
        ("2026-03-01 went well", ["2026-03-01 went well"]),
        ("```", ["```"]),
    ],
)
def test_a_field_a_step_or_a_title_below_a_long_item_stays_apart(rest, apart):
    assert texts(f"- {FULL}\n{rest}\n") == [FULL, *apart]


@pytest.mark.parametrize("item", ["Ship", f"{FULL}.", f"{FULL} {FULL}"])
def test_a_line_that_was_not_wrapped_takes_no_sign_below_it(item):
    assert texts(f"- {item}\n  → see the runbook\n") == [item, "→ see the runbook"]


def test_a_sentence_below_the_last_item_is_not_part_of_it():
    assert texts(f"- {FULL}.\nAll tests pass.\n") == [f"{FULL}.", "All tests pass."]
