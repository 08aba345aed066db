import difflib
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from journal.decisions.edit.editor import insert_decision, supersede_decision
from journal.decisions.model import NEW_DECISIONS, Decision
from journal.decisions.read.document import read_decision_record, read_decisions
from journal.errors import FormatError, UsageError

SAMPLES = {
    path.name: path.read_text(encoding="utf-8")
    for path in sorted((Path(__file__).parent.parent / "samples" / "decisions").iterdir())
}
LOGS = SAMPLES | {
    "empty": "",
    "new": NEW_DECISIONS,
    "bare titles": "# Decisions\n\n## One\nProse.\n\n## Two\nMore prose.\n",
    "topics": "# Decisions\n\n## Storage\n- One\n\n## Network\n1. **Two.** Prose.\n",
    "bold openings": "# Log\n\n## Storage\n\n**One.** Prose.\n\n**Two.** More prose.\n",
    "stamped lines": "# Log\n[2026-03-21 10:00] - One\nRationale: a\n[2026-03-22 11:00] - Two\n",
    "narrow table": "| # | Decision |\n|---|---|\n| 1 | One |\n",
    "empty table": "# Decisions\n\n| Date | Decision | Why |\n|---|---|---|\n",
    "underlined": "D-1: One\n--------\nWhy: a\n",
}
SAVED = {
    "LF": str,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "NFD": lambda text: unicodedata.normalize("NFD", text),
}
QUEUE = Decision("Use a queue", "2026-12-25", "mail is slow", ("cron", "threads"), ("retry",))
SHORT = Decision("Use a queue", "2026-12-25", "mail is slow")

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
TRICKS = [
    "\n", "\r", "## ", "```", "|", "\\", "<!--", "-->", "<br>", "- ", "[ ] ", "Why: ", "**", ". ",
    "Status: rejected", "2026-01-02", "ADR-9: ", "Template", "Open questions", "(superseded)", "“",
    "”", "큐", "word", " ", "<<<<<<< ", "---", "YYYY", "[x](y)", "~~", "`", "&lt;", "None", "#",
]  # fmt: skip
typed = st.lists(st.sampled_from(TRICKS), min_size=1, max_size=5).map("".join).filter(str.strip)


def find(text, title):
    (decision,) = [found for found in read_decisions(text).decisions if found.title == title]
    return decision


def only_adds_lines(old, new):
    remaining = iter(new.splitlines(keepends=True))
    return all(line in remaining for line in old.splitlines(keepends=True))


def added(old, decision=SHORT):
    new = insert_decision(old, decision)
    assert only_adds_lines(old, new)
    changes = difflib.ndiff(old.splitlines(), new.splitlines())
    return "\n".join(line[2:] for line in changes if line[0] == "+").strip("\n")


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", LOGS)
def test_a_decision_is_added_to_every_shape_and_can_be_withdrawn(name, saved):
    old = SAVED[saved](LOGS[name])
    new = insert_decision(old, QUEUE)
    assert find(new, QUEUE.title)[:5] == QUEUE[:5]
    assert only_adds_lines(old, new)
    withdrawn = supersede_decision(new, find(new, QUEUE.title), None)
    assert find(withdrawn, QUEUE.title).status == "deprecated"


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", LOGS)
def test_any_decision_can_be_superseded(name, saved):
    text = insert_decision(SAVED[saved](LOGS[name]), QUEUE)
    for old in read_decisions(SAVED[saved](LOGS[name])).decisions:
        edited = supersede_decision(text, old, find(text, QUEUE.title))
        assert find(edited, old.title)[:7] == old._replace(status="superseded")[:7]
        assert len(set(text.splitlines()) - set(edited.splitlines())) <= 1


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("new", "## 2026-12-25: Use a queue\n- Reason: mail is slow"),
        ("dated-ko.md", "## 2026-12-25: Use a queue\n- 이유: mail is slow"),
        ("bullets.md", "- 2026-12-25: Use a queue\n  - Reason: mail is slow"),
        ("table.md", "| 25.12.2026 | Use a queue | mail is slow |  |"),
        ("empty table", "| 2026-12-25 | Use a queue | mail is slow |"),
        ("narrow table", "| 2 | Use a queue<br>Reason: mail is slow<br>Date: 2026-12-25 |"),
        ("stamped lines", "[2026-12-25] - Use a queue\nRationale: mail is slow"),
        (
            "numbered.md",
            "## ADR-005: Use a queue\n**Date:** 2026/12/25\n**Rationale:** mail is slow",
        ),
        ("grouped-by-date-es.md", "## 2026-12-25\n\n### Use a queue\n**Motivo:** mail is slow"),
    ],
)
def test_a_decision_is_written_as_the_log_writes_them(name, lines):
    assert added(LOGS[name]) == lines


def test_a_decision_goes_above_trailing_sections_and_into_the_days_group():
    text = insert_decision(SAMPLES["numbered.md"], SHORT)
    assert text.index("ADR-003: Keep") < text.index("Use a queue") < text.index("## Open questions")
    text = insert_decision(SAMPLES["grouped-by-date-es.md"], SHORT._replace(date="2026-06-02"))
    assert text.startswith("# Decisiones\n\n## 2026-06-02\n\n### Use a queue\n")


@pytest.mark.parametrize(
    ("log", "heading"),
    [
        ("## ADR 1: A\n## ADR 2: B\n", "## ADR 3: Use a queue"),
        ("## D-9 — A (March 2, 2026)\nSee D-12.\n", "## D-13 — Use a queue (December 25, 2026)"),
        ("## DEC-20260301-02: A\n", "## DEC-20261225-01: Use a queue"),
        ("## ✅ 7. A [accepted]\n", "## 8. Use a queue"),
    ],
)
def test_the_next_id(log, heading):
    assert added(log).splitlines()[0] == heading


def test_a_status_is_replaced_but_its_remarks_stay():
    log = "## D-1: A\nStatus: Accepted\n## D-2: B\nStatus: accepted on 2026-03-21, for now\n"
    first, second = read_decisions(log).decisions
    assert "Status: Superseded by D-2\n" in supersede_decision(log, first, second)
    withdrawn = supersede_decision(log, second, None)
    assert "Status: Deprecated ← accepted on 2026-03-21, for now\n" in withdrawn


@pytest.mark.parametrize(
    "record",
    [
        "# 3. Use UDP\n\n## Status\n\nAccepted\n\n## Context\n\nTCP drops.\n",
        "---\nstatus: accepted\n---\n# Use UDP\n\n## Decision Outcome\n\nUDP.\n",
        "# Use UDP\n\n## Decision\n\nUDP.\n",
    ],
)
def test_a_record_can_be_superseded(record):
    old = read_decision_record(record)
    edited = supersede_decision(record, old, QUEUE._replace(title="It's: a queue"), record=True)
    assert read_decision_record(edited)[:7] == old._replace(status="superseded")[:7]


def test_a_successors_title_is_only_text():
    text = LOGS["stamped lines"]
    edited = supersede_decision(text, find(text, "One"), Decision("R&D. Why: partly rejected"))
    assert (find(edited, "One").status, find(edited, "One").why) == ("superseded", "a")


def test_refusals_name_their_cause():
    with pytest.raises(FormatError, match="conflict"):
        insert_decision("<<<<<<< HEAD\n=======\n>>>>>>> b\n", QUEUE)
    with pytest.raises(FormatError, match="no longer has the decision D-4"):
        supersede_decision(NEW_DECISIONS, Decision("Gone", id="D-4"), None)
    with pytest.raises(UsageError, match="needs a title"):
        insert_decision(NEW_DECISIONS, Decision(" \n"))


@seeded
@given(st.sampled_from(sorted(LOGS)), typed, typed, st.lists(typed, max_size=2))
def test_whatever_is_typed_becomes_one_decision(name, title, why, constraints):
    old = LOGS[name]
    new = insert_decision(old, Decision(title, "2026-12-25", why, (), tuple(constraints)))
    before = {decision.title for decision in read_decisions(old).decisions}
    (decision,) = [d for d in read_decisions(new).decisions if d.title not in before]
    assert (decision.why, decision.status) == (" ".join(why.split()), "accepted")
    assert only_adds_lines(old, new)


@seeded
@given(st.lists(st.sampled_from([*TRICKS, *"".join(LOGS.values()).splitlines(True)]), max_size=30))
def test_any_text_is_read_and_is_edited_or_refused(pieces):
    old = "".join(pieces) + "\n"
    read_decision_record(old)
    try:
        new = insert_decision(old, QUEUE)
    except FormatError as refusal:
        assert refusal.advice
    else:
        assert find(new, QUEUE.title)[:5] == QUEUE[:5]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("## 2026-01-02: A\n**Status: built** today\n", "**Status:** Accepted\n"),
        ("## D-001: A\nWhy: it closes task D-701\n", "## D-002: New\n"),
        ("## M2\n- B. Why: x\n## M1\n- A. Why: y\n", "## M2\n- New\n"),
        ("## Lobby\n- A. Why: x\n## Deck\n- B. Why: y\n", "y\n\n## 2026-04-20\n- New\n"),
        ("".join(f"- 2026-01-0{n} F02: Part {n}\n" for n in (1, 2, 3)), "- 2026-04-20 New\n"),
        ("# Log\n\nNewest on top.\n\n## B\nWhy: y\n\n## A\nWhy: x\n", "top.\n\n## New\n"),
        ("Add each one at the top.\n\n## B\nWhy: y\n\n## A\nWhy: x\n", "top.\n\n## New\n"),
        ("Built on top of Django.\n\n## A\nWhy: x\n\n## B\nWhy: y\n", "y\n\n## New\n"),
        ("- D1: A\n- D2: B\n- D2: C\n", "- D3: New"),
        ("| ID | Decision |\n|---|---|\n| D1 | A |\n| D1 | B |\n", "| D2 | New"),
    ],
    ids=[
        "bold that runs on",
        "a number of another series",
        "groups that count down",
        "topics",
        "a shared id",
        "asked to be newest first",
        "asked in other words",
        "on top of something else",
        "one number given twice",
        "a column of ids",
    ],
)
def test_a_new_decision_suits_the_log(text, wanted):
    assert wanted in insert_decision(text, Decision("New", "2026-04-20", "It is simple"))


@pytest.mark.parametrize("title", ["Dec 1", "Dec 1 is the freeze", "D3 for charts", "D3.js"])
def test_a_title_that_only_resembles_an_id_is_written_as_it_is(title):
    text = insert_decision(NEW_DECISIONS, Decision(title, "2026-04-20", "It suits us."))
    assert f"## 2026-04-20: {title}\n" in text


def test_topics_that_ask_for_newest_first_get_one_group_for_the_day_on_top():
    text = "# Log\n\nNewest first.\n\n## Lobby\n- A. Why: x\n\n## Deck\n- B. Why: y\n"
    for title in ("First", "Second"):
        text = insert_decision(text, Decision(title, "2026-04-20"))
    assert "first.\n\n## 2026-04-20\n- Second\n- First\n\n## Lobby\n" in text
