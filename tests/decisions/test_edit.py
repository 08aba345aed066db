import re
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from journal.decisions.edit.adding import add_to_log
from journal.decisions.edit.entry import new_record
from journal.decisions.model import NEW_DECISIONS, Decision
from journal.decisions.read.document import read_decisions, read_log, read_record
from journal.text.lines import line_splices, spliced
from journal.text.plain import typed_line
from tests.decisions.edits import insert_decision, supersede_decision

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
    "newest first": "# Log\n\n## D-2 — Two\n\n**Why:** b\n\n---\n\n## D-1 — One\n\n**Why:** a\n",
    "open fence": "# Log\n\n## Storage\n- One\n\n## Network\n- Two\n\n```sh\nmake\n",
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
pieces = st.lists(st.sampled_from(TRICKS), min_size=1, max_size=5)
typed = pieces.map("".join).map(typed_line).filter(bool)
few = st.lists(typed, max_size=2).map(tuple)


def find(text, title):
    (decision,) = [found for found in read_decisions(text).decisions if found.title == title]
    return decision


def only_adds_lines(old, new):
    remaining = iter(new.splitlines(keepends=True))
    return all(line in remaining for line in old.splitlines(keepends=True))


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
        edited = supersede_decision(text, find(text, old.title), find(text, QUEUE.title))
        assert find(edited, old.title)[:7] == old._replace(status="superseded")[:7]
        assert len(set(text.splitlines()) - set(edited.splitlines())) <= 1


# Each is a whole log, with what the decision adds to it between « and ».
ADDED = {
    "a new file": "# Decisions\n«\n## 2026-12-25: Use a queue\n- Reason: mail is slow\n»",
    "the log's language": "## 2026-02-10: 큐\n- 제약: 3회\n"
    "«\n## 2026-12-25: Use a queue\n- 이유: mail is slow\n»",
    "one foreign word": "## A\n- Data: 2026-02-10\n"
    "«\n## Use a queue\n- Data: 2026-12-25\n- Reason: mail is slow\n»",
    "above trailing sections": "### ADR-007: A\n\n**Status:** Accepted\n**Why:** a\n"
    "«\n### ADR-008: Use a queue\n\n- **Date:** 2026-12-25\n- **Status:** Accepted\n"
    "- **Why:** mail is slow\n»\n## Open questions\n- Tiles?\n",
    "above a footer": "## 2026-01-02: A\nWhy: a\n"
    "«\n## 2026-12-25: Use a queue\n- Why: mail is slow\n»\n---\n\n*Kept by Pat*\n",
    "newest first, with rules": "# Log\n\n«## [2026-12-25] — Use a queue\n- Why: mail is slow\n"
    "\n---\n\n»## [2026-02-03] — B\nWhy: b\n\n---\n\n## [2026-01-02] — A\nWhy: a\n",
    "asked to be newest first": "# Log\n\nNewest on top.\n\n"
    "«## Use a queue\n- Date: 2026-12-25\n- Why: mail is slow\n\n»## B\nWhy: y\n\n## A\nWhy: x\n",
    "an id that is only mentioned": "## D-9 — A (March 2, 2026)\nSee D-12.\n"
    "«\n## D-13 — Use a queue (2026-12-25)\n- Reason: mail is slow\n»",
    "a number of another series": "## D-001: A\nWhy: it closes task D-701\n"
    "«\n## D-002: Use a queue\n- Date: 2026-12-25\n- Why: mail is slow\n»",
    "an id with a date": "## DEC-20260301-02: A\n"
    "«\n## DEC-20261225-01: Use a queue\n- Date: 2026-12-25\n- Reason: mail is slow\n»",
    "the newest's marks are its own": "## ✅ 7. A [accepted]\nWhy: a\n"
    "«\n## 8. Use a queue\n- Date: 2026-12-25\n- Why: mail is slow\n»",
    "the highest id under a topic": "## Disk\n\n### D-3: C\nWhy: c\n"
    "«\n### D-4: Use a queue\n- Date: 2026-12-25\n- Why: mail is slow\n»"
    "\n## Net\n\n### D-1: A\nWhy: a\n\n### D-2: B\nWhy: b\n",
    "a milestone is no id": "- 2026-01-01: A\n- 2026-01-02: B\n- 2026-01-03: M6: C\n"
    "«- 2026-12-25: Use a queue\n  - Reason: mail is slow\n»",
    "a new day": "## 2026-06-02\n\n### A\nWhy: a\n"
    "«\n## 2026-12-25\n\n### Use a queue\n- Why: mail is slow\n»",
    "the day's group": "## 2026-12-25\n- A. Why: a\n«- Use a queue\n  - Why: mail is slow\n»",
    "a numbered list": "1. **A.** Why: a\n"
    "«2. **Use a queue**\n   - Date: 2026-12-25\n   - Why: mail is slow\n»",
    "one number given twice": "- D1: A\n- D2: B\n- D2: C\n"
    "«- D3: Use a queue\n  - Date: 2026-12-25\n  - Reason: mail is slow\n»",
    "a table": "| Date | Decision | Why | Who |\n|---|---|---|---|\n| 21.03.2026 | A | a | Pat |\n"
    "«| 2026-12-25 | Use a queue | mail is slow |  |\n»",
    "a narrow table": "| # | Decision |\n|---|---|\n| 1 | One |\n"
    "«| 2 | Use a queue<br>Reason: mail is slow<br>Date: 2026-12-25 |\n»",
    "an empty table": "| Date | Decision | Why |\n|---|---|---|\n"
    "«| 2026-12-25 | Use a queue | mail is slow |\n»",
    "items by topic": "## Lobby\n- A. Why: x\n## Deck\n- B. Why: y\n"
    "«\n## 2026-12-25: Use a queue\n- Why: mail is slow\n»",
    "paragraphs with ids": "**D-1: A.** Prose.\n"
    "«\n## D-2: Use a queue\n- Date: 2026-12-25\n- Reason: mail is slow\n»",
    "stamped lines": "[2026-03-21 10:00] - One\nRationale: a\n"
    "«\n## 2026-12-25: Use a queue\n- Rationale: mail is slow\n»",
    "a comment left open": "<!-- add them here\n"
    "«\n## 2026-12-25: Use a queue\n- Reason: mail is slow\n»",
    "no final line end": "- 2026-01-02: A«\n- 2026-12-25: Use a queue\n  - Reason: mail is slow»",
}


@pytest.mark.parametrize("name", ADDED)
def test_a_decision_is_one_entry_beside_the_newest_or_at_the_end(name):
    above, added, below = re.split("[«»]", ADDED[name])
    assert insert_decision(above + below, SHORT) == above + added + below


def test_several_decisions_take_the_next_ids_in_the_order_of_the_log():
    log = "| ID | Decision | Date |\n|---|---|---|\n{}| D2 | B | |\n| D1 | A | |\n"
    new = (Decision("C", "2026-12-24"), Decision("D", "2026-12-25"))
    rows = "| D4 | D | 2026-12-25 |\n| D3 | C | 2026-12-24 |\n"
    assert insert_decision(log.format(""), *new) == log.format(rows)


@pytest.mark.parametrize(
    ("title", "written"),
    [
        *((title, title) for title in ("Dec 1", "D3 for charts", "Pass **kwargs", "**kwargs only")),
        ("Open questions", "Open questions"),
        ("Follow [the RFC](rfc.md)", "“Follow [the RFC](rfc.md)”"),
        ("Be **strict**", "“Be **strict**”"),
    ],
)
def test_a_title_is_quoted_only_if_it_would_be_misread(title, written):
    text = insert_decision(NEW_DECISIONS, Decision(title, "2026-04-20"))
    assert text == f"# Decisions\n\n## 2026-04-20: {written}\n"
    assert read_decisions(text).decisions[0].title == title


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Status: Accepted\n", "Status: Superseded by D-2\n"),
        ("Status: accepted, for now\n", "Status: Superseded by D-2 ← accepted, for now\n"),
        ("- Why: a\n", "- Status: Superseded by D-2\n- Why: a\n"),
        ("\nProse.\n", "\n- Status: Superseded by D-2\n\nProse.\n"),
    ],
)
def test_a_status_is_replaced_or_added_and_its_remarks_stay(before, after):
    log = "## D-1: A\n{}\n## D-2: B\n"
    first, second = read_decisions(log.format(before)).decisions
    assert supersede_decision(log.format(before), first, second) == log.format(after)


def test_a_successors_title_is_only_text():
    text = LOGS["stamped lines"]
    edited = supersede_decision(text, find(text, "One"), Decision("R&D. Why: partly rejected"))
    assert (find(edited, "One").status, find(edited, "One").why) == ("superseded", "a")


def assert_only_inserted(old, decision):
    change, (found,) = add_to_log(read_log(old, {}), [decision])
    (splice,) = line_splices(old, [change])
    new = spliced(old, [splice])
    assert splice.start == splice.end
    assert found in read_decisions(new).decisions
    assert found.title in (decision.title, decision.title.rstrip("."))
    assert (found.date, found.why, found.status) == (decision.date, decision.why, "accepted")
    assert (found.rejected, found.constraints) == (decision.rejected, decision.constraints)
    return new


@seeded
@given(st.sampled_from(sorted(LOGS)), st.sampled_from(sorted(SAVED)), typed, typed, few, few)
def test_whatever_is_typed_is_one_insertion_and_reads_back(name, saved, title, why, lost, rules):
    old = SAVED[saved](LOGS[name])
    new = assert_only_inserted(old, Decision(title, "2026-12-25", why, lost, rules))
    assert len(read_decisions(new).decisions) == len(read_decisions(old).decisions) + 1


@seeded
@given(st.lists(st.sampled_from([*TRICKS, *"".join(LOGS.values()).splitlines(True)]), max_size=30))
def test_any_text_takes_a_decision(pieces):
    assert_only_inserted("".join(pieces), QUEUE)


@seeded
@given(typed, typed, few, few)
def test_whatever_is_typed_reads_back_from_a_record(title, why, lost, rules):
    newest = read_record("# 1. A\n## Status\nAccepted\n## Context\na\n## Decision\na\n", {})
    decision = Decision(title, "2026-12-25", why, lost, rules, "2")
    (found,) = read_record(new_record(newest, decision)[0], {}).log.decisions
    assert found[:7] == decision[:7]
