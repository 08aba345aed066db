"""Superseding and withdrawing, in a shared journal and in a private one."""

import pytest

from journal.decisions.actions import coming_id, find_decision, plan_decision, plan_withdrawal
from journal.decisions.model import Decision
from journal.errors import JournalError
from journal.repo.transaction import apply
from journal.sessions.model import Caller
from tests.decisions.test_homes import NYGARD, today

TEAM = "# Decisions\n\n## D-1: Use SQLite\n- Date: 2026-01-02\n- Why: one file\n"
PRIVATE = ".journal/DECISIONS.md"


@pytest.fixture
def team(empty_repo):
    empty_repo.write("DECISIONS.md", TEAM)
    empty_repo.commit("Decide")
    return empty_repo


@pytest.fixture
def private(team):
    team.journal("init", "--private")
    return team


def statuses(repo):
    return [(each["title"], each["status"]) for each in repo.json("status")["decisions"]]


def withdraw(repo, words):
    workspace = repo.workspace
    apply(workspace, plan_withdrawal(workspace, find_decision(workspace, words)))


def test_a_second_successor_is_refused(team):
    team.journal("decide", "Use Postgres", "--supersedes", "D-1")
    outcome = team.run("decide", "Use MySQL", "--supersedes", "D-1")
    assert outcome.code == 1 and "superseded already (Superseded by D-2)" in outcome.err
    assert team.read("DECISIONS.md") == (
        TEAM.replace("- Date", "- Status: Superseded by D-2\n- Date")
        + f"\n## D-2: Use Postgres\n- Date: {today()}\n- Supersedes: D-1\n"
    )


def test_a_successor_that_was_saved_meanwhile_is_noticed(team):
    workspace = team.workspace
    plan = plan_decision(
        workspace, Caller(), Decision("Use MySQL"), find_decision(workspace, "D-1")
    )
    team.journal("decide", "Use Postgres", "--supersedes", "D-1")
    with pytest.raises(JournalError, match="superseded already"):
        apply(workspace, plan)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("DECISIONS.md", TEAM),
        ("DECISIONS.md", "## 2026-01-02: Use SQLite\n- Why: one file\n"),
        ("docs/adr/0009-sqlite.md", NYGARD.replace("UDP", "SQLite")),
    ],
)
def test_two_branches_that_each_superseded_it_are_warned_of_until_one_is_withdrawn(
    empty_repo, file, text
):
    repo = empty_repo
    repo.write(file, text)
    repo.journal("setup", "git")
    repo.commit("Decide")
    repo.git("branch", "other")
    for branch, title in (("other", "Use Postgres"), ("main", "Use MySQL")):
        repo.git("switch", branch)
        repo.journal("decide", title, "--why", f"for {branch}", "--supersedes", "SQLite")
        assert "in force" not in str(repo.json("status")["warnings"])
        repo.commit(title)
    repo.git("merge", "other")
    (warning,) = [each for each in repo.json("status")["warnings"] if "all in force" in each]
    assert '"Use Postgres"' in warning and '"Use MySQL"' in warning
    withdraw(repo, "Use MySQL")
    assert "in force" not in str(repo.json("status")["warnings"])


def test_a_decision_that_is_split_on_purpose_raises_no_warning(team):
    parts = "".join(f"\n## D-{n}: Part {n}\n- Supersedes: D-1\n" for n in (2, 3))
    team.append("DECISIONS.md", "- Status: Superseded by D-2 and D-3\n" + parts)
    assert team.json("status")["warnings"] == []


def test_a_private_decision_goes_to_a_fresh_log_without_an_id_of_the_teams(private):
    assert coming_id(private.workspace) == ""
    private.journal("decide", "Use UTC", "--why", "clocks")
    assert private.read(PRIVATE) == f"# Decisions\n\n## {today()}: Use UTC\n- Reason: clocks\n"
    assert private.git("status", "-s") == ""
    private.append("DECISIONS.md", "\n## D-2: Use cents\n")
    assert [title for title, _ in statuses(private)] == ["Use SQLite", "Use cents", "Use UTC"]


def test_a_teams_decision_is_superseded_in_this_clone_alone(private):
    private.journal("decide", "Use Postgres", "--supersedes", "D-1")
    assert private.read(PRIVATE) == (
        "# Decisions\n\n## 2026-01-02: Use SQLite\n- Status: Superseded by “Use Postgres”\n\n"
        f"## {today()}: Use Postgres\n- Supersedes: D-1\n"
    )
    assert statuses(private) == [("Use SQLite", "superseded"), ("Use Postgres", "accepted")]
    assert private.git("status", "-s") == ""
    assert "superseded already" in private.run("decide", "Use MySQL", "--supersedes", "D-1").err


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("docs/adr/0009-udp.md", NYGARD),
        ("docs/DECISIONS.md", "- Use UDP\n"),
        ("docs/design.md", "# Design\n\n## Decisions\n\n- Use UDP. Why: it is light\n"),
    ],
)
def test_any_teams_decision_is_withdrawn_in_this_clone_alone(private, file, text):
    private.write(file, text)
    private.commit("Decide more")
    withdraw(private, "UDP")
    assert sorted(statuses(private)) == [("Use SQLite", "accepted"), ("Use UDP", "deprecated")]
    assert private.git("status", "-s") == ""


def test_a_private_successor_may_have_the_title_of_the_teams(private):
    private.journal("decide", "Use SQLite", "--why", "with WAL", "--supersedes", "D-1")
    assert statuses(private) == [("Use SQLite", "superseded"), ("Use SQLite", "accepted")]


@pytest.mark.parametrize("name", ["DECISIONS.md", "decisionLog.md"])
def test_an_old_copy_and_the_teams_log_are_both_read(private, name):
    shared = TEAM + "\n## D-2: Use cents\n{}\n## D-3: Use UDP\n{}"
    copy = shared.format("- Status: Deprecated\n", "") + "\n## D-4: Mine\n- Date: 2026-02-03\n"
    private.write(f".journal/{name}", copy)
    private.write(
        "DECISIONS.md", shared.format("", "- Status: Deprecated\n") + "\n## D-4: Theirs\n"
    )
    private.commit("Move on")
    private.journal("decide", "Use Postgres", "--supersedes", "SQLite")
    assert statuses(private) == [
        ("Use SQLite", "superseded"),
        ("Use cents", "deprecated"),
        ("Use UDP", "deprecated"),
        ("Theirs", "accepted"),
        ("Mine", "accepted"),
        ("Use Postgres", "accepted"),
    ]
    assert "D-5" not in private.read(PRIVATE) and private.git("status", "-s") == ""


def test_an_old_copy_of_an_index_repeats_no_record(private):
    private.write("docs/adr/0009-udp.md", NYGARD)
    for file in ("docs/decisions.md", ".journal/decisions.md"):
        private.write(file, "- [Use UDP](adr/0009-udp.md)\n")
    assert sorted(statuses(private)) == [("Use SQLite", "accepted"), ("Use UDP", "accepted")]


def test_a_successor_in_another_file_may_keep_the_title(empty_repo):
    empty_repo.write("docs/adr/0009-udp.md", NYGARD)
    empty_repo.write("DECISIONS.md", "## 2026-05-06: Use cents\n")
    empty_repo.journal("decide", "Use UDP", "--why", "with retries", "--supersedes", "9")
    shown = [("Use UDP", "superseded"), ("Use cents", "accepted"), ("Use UDP", "accepted")]
    assert statuses(empty_repo) == shown
