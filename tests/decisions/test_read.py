import json
import re
import unicodedata
from pathlib import Path

import pytest

from journal.decisions.read.document import read_decision_record, read_decisions

SAMPLES = Path(__file__).parent.parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
LOGS = [name for name in EXPECTED if name.startswith("decisions/")]


def underlined(text):
    return re.sub(r"(?m)^## (.+)$", lambda found: f"{found[1]}\n{'-' * len(found[1])}", text)


VARIANTS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "NFD": lambda text: unicodedata.normalize("NFD", text),
    "upper case": str.upper,
    "lower case": str.lower,
    "tabs": lambda text: re.sub(r"(?m)^([-*]|#+) ", "\\1\t", text).replace("\n  ", "\n\t"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "blank lines": lambda text: text.replace("\n\n", "\n\n\n\n"),
    "underlined headings": underlined,
    "preamble": lambda text: "# Shop\n\nKept by the team. Read it first.\n\n" + text,
    "no final newline": str.rstrip,
}


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def titles(text):
    return [decision.title for decision in read_decisions(text).decisions]


def only(text, **options):
    (decision,) = read_decisions(text, **options).decisions
    return decision


@pytest.mark.parametrize("name", LOGS)
def test_a_sample_reads_as_expected(name):
    expected, log = EXPECTED[name], read_decisions(sample(name))
    assert (len(log.decisions), log.warnings) == (expected["count"], ())
    (decision,) = [found for found in log.decisions if expected["title"] in found.title]
    assert decision.date == expected["date"]
    assert expected.get("why", "") in decision.why


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", LOGS)
def test_a_sample_reads_the_same_however_it_was_saved(name, variant):
    def gist(text):
        found = read_decisions(text).decisions
        return repr([decision._replace(line=0, end_line=0) for decision in found]).lower()

    assert gist(VARIANTS[variant](sample(name))) == gist(sample(name))


@pytest.mark.parametrize(
    ("heading", "own_id", "date", "status"),
    [
        ("ADR-001: Use UDP", "ADR-001", None, "accepted"),
        ("ADR 2 Use UDP", "ADR 2", None, "accepted"),
        ("D-7 — Use UDP (2026-03-21)", "D-7", "2026-03-21", "accepted"),
        ("Decision 3: Use UDP", "3", None, "accepted"),
        ("4. Use UDP", "4", None, "accepted"),
        ("30. Decision: Use UDP", "30", None, "accepted"),
        ("[2026-03-21 10:00] [DEC-012] Use UDP", "DEC-012", "2026-03-21", "accepted"),
        ("OD-04 — Use UDP [Proposed]", "OD-04", None, "proposed"),
        ("~~D-2: Use UDP~~", "D-2", None, "superseded"),
        ("D-2: Use UDP (superseded by D-9)", "D-2", None, "superseded"),
        ("[ADR-0005](adr/0005.md): **Use UDP**", "ADR-0005", None, "accepted"),
        ("决策 1：Use UDP", "1", None, "accepted"),
    ],
)
def test_the_marks_around_a_title(heading, own_id, date, status):
    decision = only(f"# Decisions\n\n## {heading}\nIt is faster.\n")
    assert (decision.title, decision.id, decision.date) == ("Use UDP", own_id, date)
    assert decision.status == status


@pytest.mark.parametrize(
    "title", ["S3 for backups", "UTF-8 everywhere", "3D previews", "Status page", "Session cookies"]
)
def test_a_title_that_only_looks_like_an_id_or_a_label_stays_whole(title):
    assert titles(f"# Decisions\n\n## {title}\n**Why:** it is simple.\n") == [title]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("## One\nProse.\n\n## Two\nMore prose.\n", id="bare titles"),
        pytest.param("## One\nProse.\n\n## Two\n- fast\n- cheap\n", id="a title with details"),
        pytest.param(
            "## 1. One\nA.\n### Speed\nB.\n### Risk\nWhy: c\n## 2. Two\nD.\n", id="essays"
        ),
        pytest.param("## Storage\n- One\n\n## Network\n- Two\n", id="bullets under topics"),
        pytest.param("## M1\n**One.** Prose.\n\n**Two.** More prose.\n", id="bold openings"),
        pytest.param("## 2026-03-21\n- One\n- Two\n", id="bullets under a date"),
        pytest.param("## Session 4 (2026-03-21)\n### One\nA.\n### Two\nB.\n", id="a session"),
        pytest.param("1. [ADR-1: One](1.md)\n2. [ADR-2: Two](2.md) - 2026-03-21\n", id="links"),
        pytest.param("## D-1\n### One\nProse.\n## D-2\nTwo. Prose.\n", id="titles below ids"),
        pytest.param("## 1. Cost\n### Decision: One\n### Decision: Two\n", id="numbered topics"),
        pytest.param("Decision: One\nWhy: a\n\nDecision: Two\nWhy: b\n", id="repeated labels"),
        pytest.param("[2026-03-21 10:00] - One. " + "Prose " * 12 + "\n[2026-03-22] - Two\n"),
        pytest.param(
            "## Decision\nOne\n## Details\nA.\n### Decision (Code)\n[2026-03-22] - Two\n",
            id="an entry added below the last field",
        ),
        pytest.param(
            "## Template\n### 2026-01-02: One\n- Why: a\n### 2026-01-03: Two\n- Why: b\n",
            id="entries added below a template",
        ),
        pytest.param(
            "| ID | Title | Status |\n|-|-|-|\n| D-1 | First | Accepted |\n\n"
            "## D-1: One\nA.\n## D-2: Two\nB.\n",
            id="an index above the entries",
        ),
        pytest.param(
            "## 2026-03-21: One\n**A bold remark.** Why: a.\n## 2026-03-22: Two\nB.\n",
            id="bold remarks within dated entries",
        ),
        pytest.param(
            "## How to use this log\n- Add at the end\n## YYYY-MM-DD: [title]\n- Why: [why]\n"
            "```\n## D-9: Fenced\n```\n<!--\n## D-8: Hidden\n-->\n## D-1: One\n## D-2: Two\n"
            "## Open questions\n- Which port?\n",
            id="templates and other sections",
        ),
    ],
)
def test_a_shape(text):
    assert titles("# Decisions\n\n" + text) == ["One", "Two"]


@pytest.mark.parametrize(
    "body",
    [
        "- Why: fast\n- Rejected: TCP\n- Constraint: small\n",
        "**Why.** fast\n\n**Alternatives considered**\n- TCP\n\n**Consequences** — small\n",
        "### Context\nslow\n### Why\nfast\n### Rejected\n#### TCP\nWhy: a\n### Rules\nsmall\n",
        "## Context\nfast\n## Options\n- TCP\n- UDP\n## Consequences\nsmall\n",
        "| Field | Value |\n|-|-|\n| **Why** | fast |\n| Rejected | TCP |\n| Rule | small |\n",
        "理由：fast\n却下した案：TCP\n制約：small\n",
        "Почему: fast\nАльтернативы: TCP\nОграничения: small\n",
    ],
)
def test_fields_however_they_are_written(body):
    decision = only("## ADR-1: Use UDP\n" + body)
    assert (decision.why, decision.rejected, decision.constraints) == ("fast", ("TCP",), ("small",))


def test_fields_within_the_prose_of_a_bullet():
    decision = only("- **D1: Use UDP.** Why: it is fast. Rejected: TCP\n")
    assert (decision.title, decision.why, decision.rejected) == ("Use UDP", "it is fast.", ("TCP",))


def test_a_byline_gives_the_date_and_the_status():
    decision = only("## D-1: Use UDP\n*2026-03-21 · superseded by D-3*\n\nIt is fast.\n")
    assert (decision.date, decision.why) == ("2026-03-21", "It is fast.")
    assert decision.status == "superseded"


def test_a_date_alone_below_its_heading_is_a_value():
    decision = only("## D-1: Use UDP\n### Date\n2026-03-21\n### Why\nfast\n")
    assert (decision.date, decision.why) == ("2026-03-21", "fast")


@pytest.mark.parametrize(
    ("value", "status"),
    [
        ("Accepted (supersedes D-0)", "accepted"),
        ("Partially superseded by D-4", "accepted"),
        ("~~Accepted~~ Superseded by D-4", "superseded"),
        ("⏳ Proposed", "proposed"),
        ("폐기", "deprecated"),
    ],
)
def test_a_status(value, status):
    assert only(f"## D-1: Use UDP\nStatus: {value}\n").status == status


def test_the_users_own_wordings_count():
    decision = only("## D-1: Use UDP\n- Miksi: snel\n", headings={"why": ["Miksi"]})
    assert decision.why == "snel"


def test_a_made_id_is_unique_and_outlasts_other_entries():
    entry = "## 2026-03-21: 큐 사용\n"
    first, second = read_decisions(entry * 2).decisions
    assert re.fullmatch(r"260321-[a-z]{3}", first.id)
    assert second.id == first.id + "-2"
    assert read_decisions("## 2026-03-01: Other\n" + entry).decisions[1].id == first.id


def test_two_decisions_with_one_id_are_kept_and_reported():
    log = read_decisions("## D-1: One\n## D-1: Two\n")
    assert [decision.id for decision in log.decisions] == ["D-1", "D-1"]
    assert log.warnings == ("Lines 1 and 2 both use the id D-1. Both are kept.",)


def test_an_ambiguous_date_is_settled_by_the_others_or_reported():
    assert read_decisions("## 03/05/2026: A\n## 03/25/2026: B\n").decisions[0].date == "2026-03-05"
    log = read_decisions("## 03/05/2026: A\n")
    assert log.decisions[0].date is None
    assert "Line 1: the date 03/05/2026 is ambiguous" in log.warnings[0]


def test_a_conflict_and_a_guess_are_reported():
    log = read_decisions("# Log\n<<<<<<< HEAD\n## D-1: A\n=======\n## D-2: B\n>>>>>>> b\n")
    assert log.conflict_line == 2
    assert "Line 2 has unresolved merge conflict" in log.warnings[0]
    assert "each list item counts" in read_decisions("- One\n- Two\n").warnings[0]


def test_a_nygard_record():
    decision = read_decision_record(
        "# 3. Use UDP\n\nDate: 2026-03-21\n\n## Status\n\nSuperseded by [5. QUIC](5.md)\n\n"
        "## Context\n\nTCP drops.\n\n## Decision\n\nWe use UDP.\n\n## Consequences\n\nWe retry.\n"
    )
    assert decision[:7] == (
        "Use UDP", "2026-03-21", "TCP drops.", (), ("We retry.",), "3", "superseded",
    )  # fmt: skip


def test_a_madr_record_rejects_the_options_that_lost():
    decision = read_decision_record(
        '---\nstatus: "proposed"\ndate: 2026-03-21\n---\n# Transport\n\n'
        "## Context and Problem Statement\n\nTCP drops.\n\n## Considered Options\n* TCP\n* UDP\n\n"
        '## Decision Outcome\n\nChosen option: "UDP", because it is simple.\n'
    )
    assert decision[:4] == ("Transport", "2026-03-21", "TCP drops.", ("TCP",))
    assert decision.status == "proposed"


@pytest.mark.parametrize(
    "text", ["", "# Decision records\n\n- [One](1.md)\n", "# [short title]\n\n## Status\n\nDraft\n"]
)
def test_an_index_or_a_template_is_no_record(text):
    assert read_decision_record(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "## 2026-01-02: Use UDP\n**Resolution:** We measured.\n\n**Decision:** No more TCP.\n",
        "2026-01-02 10:00 - File created\n\n## Decision\nUse UDP\n\n## Rationale\nFaster\n",
        "## Sprint 1\n**Completed:**\n- Login\n\n**Decisions:**\n- Use UDP\n\n**Bugs:**\n- Lag\n",
        "## 1. Use UDP\nWhy: faster\n## 2. Lessons learned\nMeasure first.\n",
    ],
    ids=["two labels for one choice", "a note of an update", "other lists", "an afterword"],
)
def test_what_stands_around_a_decision_is_not_another(text):
    assert titles(text) == ["Use UDP"]


@pytest.mark.parametrize(
    "consequences",
    [
        "- Builds take longer\n- Writes must be atomic\n",
        "#### Positive\n- Smaller\n#### Negative\n- Builds take longer\n- Writes must be atomic",
        "**Pros:**\n- Fewer clones\n\n**Cons:**\n- Builds take longer\n- Writes must be atomic\n",
        "- 장점\n  - Fewer clones\n- Builds take longer\n- Writes must be atomic\n",
        "- ✅ Fewer clones\n- Builds take longer\n- Benefit: speed\n- Writes must be atomic\n",
        "+ Builds take longer\n+ Good, because it is small\n+ Writes must be atomic\n",
    ],
)
def test_consequences_that_bind_come_first_and_benefits_are_left_out(consequences):
    text = f"## ADR-1: Share the tree\n### Context\nIt is slow.\n### Consequences\n{consequences}"
    (decision,) = read_decisions(text).decisions
    assert decision.constraints == ("Writes must be atomic", "Builds take longer")


def test_a_decision_that_lists_only_benefits_has_no_constraint():
    text = "## ADR-1: Share the tree\n- Why: speed\n- Consequences:\n  - ✅ Fewer clones\n"
    assert read_decisions(text).decisions[0].constraints == ()


def test_a_line_that_goes_on_to_a_drawback_is_kept():
    text = "## ADR-1: Share the tree\nConsequences:\n- Pros: fast. Cons: big.\n"
    assert read_decisions(text).decisions[0].constraints == ("Pros: fast. Cons: big.",)


def test_a_records_title_is_found_below_front_matter_that_a_formatter_made_a_heading():
    text = '---\n\n## status: "proposed"\n\n# ADR-3: Use UDP\n\n## Context\nFast\n'
    decision = read_decision_record(text)
    assert (decision.title, decision.status) == ("Use UDP", "proposed")


@pytest.mark.parametrize(
    "text",
    [
        "| # | Date | Description |\n|-|-|-|\n| 1 | 2026-01-02 | Use SQLite |\n",
        "## Phase 1: Use SQLite\nIt is one file to back up.\n",
        "## Use SQLite\n- Reason\n  - one file\n- Alternatives\n  - Postgres\n",
    ],
)
def test_a_plain_table_a_phases_heading_and_bare_labels_each_hold_one_decision(text):
    (decision,) = read_decisions(f"# Decisions\n\n{text}").decisions
    assert decision.title.endswith("Use SQLite")


def test_a_date_within_a_sentence_stays_in_the_title():
    title = "Keep the v1 API — remove it after 2027-03-01 at the earliest"
    (decision,) = read_decisions(f"# Decisions\n\n## {title}\n- Reason: it is used\n").decisions
    assert (decision.title, decision.date) == (title, None)
