"""Which file takes a decision."""

import pytest

from journal.decisions.actions import coming_id
from journal.text.moments import now

LOG = "# Decisions\n\n## 2026-01-02: Use cents\n- Reason: floats drift\n"
NYGARD = (
    "# 9. Use UDP\n\nDate: 2026-03-04\n\n## Status\n\nAccepted\n\n## Context\n\nTCP drops.\n\n"
    "## Decision\n\nWe use UDP.\n"
)


def today():
    return now().date().isoformat()


def decide(repo, *more):
    """Return the files that the decision changed."""
    repo.commit("Before")
    repo.journal("decide", "Use UTC", "--why", "clocks differ", *more)
    return sorted(line.split()[1] for line in repo.git("status", "-suall").splitlines())


def entry():
    return f"\n## {today()}: Use UTC\n- Reason: clocks differ\n"


@pytest.mark.parametrize(
    "file",
    ["docs/memory/DECISIONS.md", "management/decision_log.md", "notes/adr/decision-log.md"],
)
def test_the_owners_log_takes_it_wherever_it_lies(empty_repo, file):
    empty_repo.write(file, LOG)
    assert decide(empty_repo) == [file]
    assert empty_repo.read(file) == LOG + entry()


@pytest.mark.parametrize(
    ("files", "taker"),
    [
        ({"DECISIONS.md": "01", "planning/team/DECISIONS.md": "02"}, "planning/team/DECISIONS.md"),
        ({"DECISIONS.md": "02", "planning/team/DECISIONS.md": "01"}, "DECISIONS.md"),
        ({"DECISIONS.md": "01", "docs/auth-decisions.md": "02"}, "DECISIONS.md"),
        ({"DECISIONS.md": "01", "a/DECISIONS.md": "02", "b/DECISIONS.md": "03"}, "DECISIONS.md"),
        ({"DECISIONS.md": "01", "api/DECISIONS.md": "02"}, "DECISIONS.md"),
        ({"api/DECISIONS.md": "02"}, "api/DECISIONS.md"),
        ({"api/DECISIONS.md": "02", "web/DECISIONS.md": "01"}, "DECISIONS.md"),
    ],
)
def test_of_several_logs_the_live_one_takes_it_but_not_a_topics_or_a_packages(
    empty_repo, files, taker
):
    for file in ("api/package.json", "web/package.json"):
        empty_repo.write(file, "{}")
    for file, month in files.items():
        empty_repo.write(file, f"## 2026-{month}-02: Of month {month}\n")
    assert decide(empty_repo) == [taker]


def test_a_folder_of_records_gets_the_next_and_the_old_one_is_marked(empty_repo):
    old, new = "docs/adr/0009-use-udp.md", "docs/adr/0010-use-utc.md"
    empty_repo.write(old, NYGARD)
    empty_repo.write("DECISIONS.md", LOG)
    assert coming_id(empty_repo.workspace) == "10"
    assert decide(empty_repo, "--supersedes", "UDP", "--rejected", "a", "--rejected", "b") == [
        old,
        new,
    ]
    assert empty_repo.read(old) == NYGARD.replace("Accepted", "Superseded by 10")
    assert empty_repo.read(new) == (
        f"# 10. Use UTC\n\n- Date: {today()}\n- Supersedes: 9\n\n## Status\n\nAccepted\n\n"
        "## Context\n\nclocks differ\n\n## Decision\n\nUse UTC\n\n## Rejected\n\n- a\n- b\n"
    )
    assert empty_repo.json("status")["decisions"][-1]["file"] == new
    empty_repo.journal("undo")
    assert empty_repo.git("status", "-s") == ""


def test_a_record_with_front_matter_is_followed_and_marked_there(empty_repo):
    old = "---\nstatus: accepted\ndate: 2026-03-04\n---\n# Use UDP\n\n## Decision Outcome\n\nUDP.\n"
    empty_repo.write("decisions/2026-03-04-use-udp.md", old)
    decide(empty_repo, "--supersedes", "UDP")
    assert empty_repo.read(f"decisions/{today()}-use-utc.md") == (
        f"---\nstatus: accepted\ndate: {today()}\n---\n\n# Use UTC\n\n- Supersedes: “Use UDP”\n\n"
        "## Reason\n\nclocks differ\n\n## Decision Outcome\n\nUse UTC\n"
    )
    marked = old.replace("accepted", "'superseded by “Use UTC”'")
    assert empty_repo.read("decisions/2026-03-04-use-udp.md") == marked


def test_a_record_without_a_status_gets_one_below_its_title(empty_repo):
    old = "# Use UDP\n\n{}It is lighter.\n\n## Considered options\n\n- TCP\n"
    empty_repo.write("docs/adr/0001-use-udp.md", old.format(""))
    decide(empty_repo, "--supersedes", "UDP")
    marked = old.format("- Status: Superseded by “Use UTC”\n\n")
    assert empty_repo.read("docs/adr/0001-use-udp.md") == marked


def test_a_log_that_only_lists_the_records_takes_nothing(empty_repo):
    empty_repo.write("docs/adr/ADR-009.md", NYGARD.replace("9.", "ADR-009:"))
    empty_repo.write("docs/decisions.md", "- [ADR-009](adr/ADR-009.md): Datagrams\n")
    assert decide(empty_repo) == ["docs/adr/ADR-010.md"]


def test_records_that_were_given_up_for_a_log_take_nothing(empty_repo):
    empty_repo.write("docs/adr/0009-use-udp.md", NYGARD)
    empty_repo.write("DECISIONS.md", LOG.replace("01-02", "04-02"))
    assert decide(empty_repo) == ["DECISIONS.md"]


def test_a_log_with_conflict_markers_is_not_written(empty_repo):
    text = f"{LOG}<<<<<<< HEAD\n- Rule: a\n=======\n- Rule: b\n>>>>>>> other\n"
    empty_repo.write("DECISIONS.md", text)
    outcome = empty_repo.run("decide", "Use UTC")
    assert outcome.code == 1 and "DECISIONS.md:5 has unresolved merge conflict" in outcome.err
    assert empty_repo.read("DECISIONS.md") == text
