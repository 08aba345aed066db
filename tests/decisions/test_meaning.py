"""Meaning is never turned round, and a new decision removes no other."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from journal.decisions.read.document import read_decisions
from journal.text.wordings.language import all_languages
from tests.repository import SAMPLES


@pytest.mark.parametrize(
    "line",
    [
        "Rules out: storing card numbers",
        "Rule of thumb: storing card numbers",
        "Trade-off: storing card numbers",
    ],
)
def test_the_brief_keeps_the_owners_label(empty_repo, line):
    empty_repo.write("DECISIONS.md", f"# Decisions\n\n## D-1: Use a gateway\n- {line}\n")
    assert f"- Use a gateway. {line} (D-1" in empty_repo.journal("brief")


def test_what_is_ruled_out_is_no_constraint():
    (decision,) = read_decisions("## D-1: A\n- Rules out: cards\n").decisions
    assert (decision.constraints, decision.rejected) == ((), ("cards",))


def test_a_drawback_is_no_rule(empty_repo):
    record = "# 1. Use SQLite\n\n## Status\nAccepted\n\n## Consequences\n- Writes block readers\n"
    empty_repo.write("docs/adr/0001-sqlite.md", record)
    assert "Consequences: Writes block readers" in empty_repo.journal("brief")


@pytest.mark.parametrize(
    "status",
    [
        "Not approved",
        "Not yet accepted",
        "No longer active",
        "Awaiting approval",
        "Hmm",
        "未批准",
        "미승인",
        "Não aceita",
    ],
)
def test_an_unknown_or_negated_status_is_not_in_force(status):
    (decision,) = read_decisions(f"## D-1: A\n- Status: {status}\n- Why: b\n").decisions
    assert not decision.in_force


def test_no_status_that_opens_with_a_negation_is_in_force():
    for language in all_languages():
        for denial in language.decision_statuses["not"].split("|"):
            for word in language.decision_statuses["accepted"].split("|"):
                text = f"## D-1: A\n- Status: {denial} {word}\n"
                assert not read_decisions(text).decisions[0].in_force, text


LOGS = [
    "# Decisions\n\n## Use UDP\nFaster.\n\n## Flat files\nOne user.\n\n## No accounts\nLess.\n",
    "# Decisions\n\n- Use UDP\n- Flat files\n",
    *(path.read_text("utf-8") for path in sorted(SAMPLES.glob("**/decisions/*.md"))),
]
ENTRIES = [
    "\n## 2026-05-0{n}: Choice {n}\n- Reason: why not\n",
    "\n## ADR-90{n}: Choice {n}\nBecause.\n",
    "\n## Choice {n}\nBecause.\n",
]


@given(st.sampled_from(LOGS), st.lists(st.sampled_from(ENTRIES), max_size=6))
def test_adding_an_entry_never_removes_another(log, entries):
    for number, entry in enumerate(entries, 1):
        before = {decision.title for decision in read_decisions(log).decisions}
        log += entry.format(n=number)
        assert before <= {decision.title for decision in read_decisions(log).decisions}


def test_the_id_is_told_before_it_is_written(empty_repo):
    empty_repo.write("DECISIONS.md", "# Decisions\n\n## D-7: Use UDP\n- Why: speed\n")
    assert "Its id is D-8." in empty_repo.journal("decide", "Use TCP", "--dry-run")


@pytest.mark.parametrize("title", ["未決定事項", "待 Phase 1 后决策（未锁定）", "Not yet decided"])
def test_what_is_listed_as_undecided_is_not_in_force(empty_repo, title):
    log = f"## DEC-001: Use UTC\n\n- Why: clocks\n\n## {title}\n\n### OPEN-001: Heat\n\nHow?\n"
    empty_repo.write("DECISIONS.md", log)
    decisions = empty_repo.json("status")["decisions"]
    assert [each["title"] for each in decisions if each["status"] == "accepted"] == ["Use UTC"]


OPTIONS = "## D-1: Tarp or concrete\n\n**Options**:\n1. Poured concrete\n2. {}\n3. Clay\n\n{}\n"


@pytest.mark.parametrize(
    ("option", "outcome", "losers"),
    [
        ("Tarp (sold in the village)", "**Decision**: Tarp", ("Poured concrete", "Clay")),
        ("Tarp ✅", "**Why**: cheap", ("Poured concrete", "Clay")),
        ("A plastic sheet", "**Decision**: The second", ()),
        ("Tarp", "**Decision**: Tarp over clay", ()),
    ],
)
def test_options_lose_only_to_a_plain_winner_and_get_no_label(option, outcome, losers):
    (decision,) = read_decisions(OPTIONS.format(option, outcome)).decisions
    assert decision.rejected == losers
    assert decision.said == ((("Why", "cheap"),) if "Why" in outcome else ())


def test_the_winner_among_the_alternatives_is_not_rejected():
    (decision,) = read_decisions("## D-1: A\n### Considered\n- UDP (chosen)\n- TCP\n").decisions
    assert decision.said == (("Considered", "TCP"),)


def in_force(repo):
    return [d["title"] for d in repo.json("status")["decisions"] if d["status"] == "accepted"]


@pytest.mark.parametrize(
    ("header", "title"),
    [
        ("Area | Choice | Note", "Depth: 90 cm"),
        ("Topic | Decision | Why", "Depth: 90 cm"),
        ("Question | Answer | Why", "Depth: 90 cm"),
        ("Phase | Decision | Why", "90 cm"),
    ],
)
def test_a_row_keeps_its_subject(empty_repo, header, title):
    table = f"| {header} |\n|-|-|-|\n| Depth | 90 cm | frost |\n"
    empty_repo.write("PROGRESS.md", f"# Progress\n\n## Locked decisions\n\n{table}")
    assert in_force(empty_repo) == [title]
    assert f"\n- {title}" in empty_repo.journal("brief")


def test_a_private_entry_still_ends_a_row_that_it_names_without_the_subject(empty_repo):
    empty_repo.write("DECISIONS.md", "| Area | Choice |\n|-|-|\n| Depth | 90 cm |\n| Pump | B4 |\n")
    empty_repo.write(".journal/DECISIONS.md", "## 90 cm\n- Status: Deprecated\n")
    assert in_force(empty_repo) == ["Pump: B4"]


FINDINGS = """\
# Findings & Decisions

## Requirements
- Export months

## Routing decision
- The router picks a model

## Technical Decisions
| Decision | Rationale |
|---|---|
{row}
### Claude's Discretion
- The colour of the button

### Storage
-

## Resources
-
"""


@pytest.mark.parametrize(("row", "titles"), [("", []), ("| Use CSV | plain |\n", ["Use CSV"])])
def test_findings_hold_only_the_decisions_that_they_call_so(empty_repo, row, titles):
    empty_repo.write("findings.md", FINDINGS.format(row=row))
    assert in_force(empty_repo) == titles


@pytest.mark.parametrize(
    ("status", "is_ended"),
    [
        ("Accepted\n\nSupersedes [7. Batch mail](0007-batch.md)", True),
        ("Accepted (supersedes ADR-007)", True),
        ("Accepted\n\nSupersedes: ADR-0007 and ADR-0003", True),
        ("Accepted\n\nSupersedes ADR-007's retry rule", False),
        ("Accepted\n\nPartly supersedes ADR-007", False),
        ("Accepted\n\nAmends [7. Batch mail](0007-batch.md)", False),
        ("Proposed\n\nSupersedes ADR-007", False),
    ],
)
def test_a_successor_ends_a_record_that_does_not_say_so(empty_repo, status, is_ended):
    record = "# {}\n\n## Status\n\n{}\n\n## Decision\n\nSo be it.\n"
    empty_repo.write("docs/adr/0007-batch.md", record.format("7. Batch mail", "Accepted"))
    empty_repo.write("docs/adr/0008-at-once.md", record.format("8. Send at once", status))
    assert ("Batch mail" not in in_force(empty_repo)) is is_ended
    assert ("- Batch mail" not in empty_repo.journal("brief")) is is_ended


@pytest.mark.parametrize(
    ("entry", "status"),
    [
        ("## ADR-13 — Engine — **Open (needs a spike)**\nTwo are left.\n", "proposed"),
        ("## ADR-13-the-engine — Engine\nIt is fast.\n", "accepted"),
        ("## ADR-13: Engine\n**Stato:** SUPERATA da D-18 · **Data:** 2026-07-12\n", "superseded"),
    ],
)
def test_what_surrounds_a_title_is_read_and_left_out_of_it(entry, status):
    (decision,) = read_decisions(entry).decisions
    assert (decision.id, decision.title, decision.status) == ("ADR-13", "Engine", status)
