import pytest

from journal.errors import JournalError
from journal.history.show import commit_detail
from journal.repo.git.commits import commits_named
from tests.repository import Repository


def sessions(repo, *options):
    return repo.json("log", *options)["sessions"]


@pytest.fixture
def veteran(empty_repo):
    """Two days of commits, from before the journal."""
    for name, at in (("a", "04-11T12:00"), ("b", "04-11T12:30"), ("c", "04-18T12:00")):
        empty_repo.write(f"{name}.py", name)
        empty_repo.commit(f"Add {name}", "--date", f"2020-{at}:00")
    return empty_repo


def test_the_first_day_has_a_history_and_reading_it_writes_nothing(veteran):
    found = sessions(veteran)
    assert [each["files"] for each in found] == [["c.py"], ["a.py", "b.py"]]
    assert {(each["evidence"], each["seconds"]) for each in found} == {("inferred", None)}
    assert "from     commits" in veteran.journal("show", found[1]["id"][-4:])
    assert not (veteran.path / ".journal").exists()


def test_a_days_log_entry_and_its_commits_are_one_session(veteran):
    veteran.write(
        "PROGRESS.md", "## 2020-04-18: retries\n- Did: retry\n\n## 2020-04-02: plans\n- Did: plan\n"
    )
    found = [(each["summary"][-5:], len(each["commits"])) for each in sessions(veteran)]
    assert found == [("tries", 1), ("more)", 2), ("plans", 0)]


def test_recorded_work_is_not_inferred_again(veteran):
    veteran.journal("in")
    veteran.write("d.py", "d")
    veteran.commit("Add d")
    veteran.journal("out", "--summary", "Recorded", "--commit")
    assert [each["evidence"] for each in sessions(veteran)] == ["claimed", "inferred", "inferred"]


def test_a_rewritten_or_shallow_history_still_reads(veteran, tmp_path):
    ids = [each["id"] for each in sessions(veteran)]
    old = veteran.git("rev-parse", "--short=7", "HEAD")
    veteran.git("commit", "-q", "--amend", "-m", "Add c, reworded")
    assert [each["id"] for each in sessions(veteran)] == ids
    shallow = veteran.clone(tmp_path / "shallow", "--depth=1")
    assert len(sessions(shallow)) == 1
    assert commits_named(shallow.workspace.git, [old, "--all"]) == {}
    with pytest.raises(JournalError, match="shallow clone"):
        commit_detail(shallow.workspace, old)


def test_filters(veteran):
    veteran.git("switch", "-qc", "feature/paging")
    veteran.journal("out", "--summary", "Paged")
    assert len(sessions(veteran, "--since", "2020-04-18")) == 2
    assert len(sessions(veteran, "--until", "2020-04-11")) == 1
    assert len(sessions(veteran, "--branch", "paging")) == len(sessions(veteran, "b.py")) == 1
    assert sessions(veteran, "--actor", "nobody") == []
    assert [each["summary"] for each in sessions(veteran, "-n", "1")] == ["Paged"]
    assert veteran.run("log", "--since", "soon").code == 2


def test_a_broken_record_is_named_and_hides_no_other(repo):
    repo.journal("out", "--summary", "Whole")
    repo.write(".journal/sessions/29990101T000000.000Z-zzzz.md", "---\nid: [\n")
    assert "Z-zzzz.md" in repo.run("log").err
    log = repo.json("log")
    assert log["sessions"][0]["summary"] == "Whole" and len(log["warnings"]) == 1


def test_a_session_is_shown_by_the_id_that_it_had_while_open(repo):
    repo.journal("in")
    opened = repo.json("status")["open_sessions"][0]["id"]
    repo.journal("out", "--summary", "Closed")
    assert repo.json("show", opened)["title"] == repo.json("show", opened[-4:])["title"] == "Closed"


@pytest.mark.parametrize("id", ["../../PROGRESS", "app.py", "/etc/hostname", "*"])
def test_an_id_is_never_a_path(repo, id):
    assert repo.run("show", id).code == 1


def test_what_was_not_measured_is_unknown(veteran):
    stats = veteran.json("stats")
    assert stats["seconds"] is stats["rebuild"]["median"] is stats["days"][0]["seconds"] is None
    assert "0:00" not in veteran.journal("stats")


def test_statistics_sum_what_was_measured(empty_repo):
    rows = ((3600, 60, "failed"), (1800, 400, "passed"), ("", "", "passed"))
    for number, (seconds, rebuild, result) in enumerate(rows):
        empty_repo.write(
            f".journal/sessions/2020010{number + 1}T120000.000Z-aaaa.md",
            f"---\nstarted: 2020-01-01T1{number}:00\nseconds: {seconds}\n"
            f"rebuild_seconds: {rebuild}\n"
            f"checks: [{{name: tests, result: {result}}}]\n---\n# Work\n",
        )
    drawn = empty_repo.journal("stats")
    assert "1:30" in drawn and "1 untimed" in drawn and "tests ✗✓✓" in drawn
    assert "median 3 min 50 s, 1 of 2 within 3 min, 1 unknown" in drawn


def test_history_works_without_git(tmp_path):
    folder = Repository(tmp_path)
    folder.journal("out", "--summary", "No git here")
    folder.journal("handoff", "new", "topic")
    assert "with no commit" in folder.journal("handoff", "resolve", "topic")
    assert len(sessions(folder)) == len(folder.json("search", '"git here"')["results"]) == 1
