"""Work stays with whoever did it, and is dated when it was done."""

from datetime import datetime, timedelta

import pytest

from journal.clock.clock_in import past_moment
from journal.text.moments import now, pretended_time
from tests.agents.replay import PYTEST_FAILURE, Claude
from tests.project import clock_out, move_clock_in_back
from tests.stores.conversing import story


def seconds_ago(stamp):
    return (now() - datetime.fromisoformat(stamp)).total_seconds()


def test_a_commit_on_another_branch_is_the_sessions_but_an_amended_one_is_not(repo):
    repo.journal("in")
    repo.git("switch", "-qc", "hotfix")
    repo.write("app.py", "VALUE = 2\n")
    repo.commit("Stop the lek")
    made = repo.commit("Stop the leak", "--amend")
    repo.git("switch", "-q", "main")
    session = clock_out(repo)["session"]
    assert (session["commits"], session["files"]) == ([made], ["app.py"])


@pytest.mark.parametrize("agent_ends_first", [True, False])
def test_a_persons_commit_stays_theirs_when_an_agent_edits_its_file(repo, agent_ends_first):
    repo.journal("in")
    agent = Claude(repo)
    agent.starts()
    repo.write("app.py", "VALUE = 2\n")
    own = repo.commit("By hand")
    agent.edits("app.py", "VALUE = 3\n")
    theirs = repo.commit("By the agent")
    agent.runs("git commit -am 'By the agent'")
    if agent_ends_first:
        agent.ends()
    person = repo.json("status")["open_sessions"][0]["id"]
    session = clock_out(repo, "--session", person)["session"]
    assert (session["commits"], session["files"]) == ([own], ["app.py"])
    agent.ends()
    assert [s["commits"] for s in repo.json("log", "--actor", "claude")["sessions"]] == [[theirs]]


def test_the_story_tells_in_order_what_was_tried_and_ruled_out(repo):
    agent = Claude(repo)
    agent.starts()
    agent.types("in", "Line the pond")
    agent.edits("app.py"), agent.runs("pytest", 1, PYTEST_FAILURE)
    agent.types("work", "set", "--ruled-out", "clay alone: it cracks")
    agent.runs("ls"), agent.runs("pytest")
    agent.types("decide", "Use a liner")
    made = repo.commit("Line it")
    agent.types("out", "--summary", "Lined it", "--done", "Dig a ditch")
    (session,) = repo.json("log", "clay")["sessions"]
    assert story(repo, session) == [
        ("took up", "Line the pond"),
        ("edited", "app.py"),
        ("failed", "pytest: assert 1 == 2"),
        ("ruled out", "clay alone: it cracks"),
        ("passed", "pytest"),
        ("decided", "Use a liner"),
        ("committed", f"{made} Line it"),
        ("ticked", "Dig a ditch"),
    ]
    assert "ruled out clay alone: it cracks" in repo.journal("show", session["id"])


@pytest.mark.parametrize("work", ["an edit", "a tick"])
def test_todays_work_under_an_old_clock_in_is_dated_today(repo, work):
    repo.journal("add", "next", "Write the parser")
    repo.journal("in")
    move_clock_in_back(repo, 120)
    if work == "an edit":
        repo.write("app.py", "VALUE = 2\n")
    else:
        repo.journal("done", "Write the parser")
    session = clock_out(repo, summary="Parsed")["session"]
    assert seconds_ago(session["ended"]) < 600 and session["seconds"] < 600
    assert "Parsed" in repo.json("standup")["done"]


def test_the_stand_up_lists_a_single_tick_beside_the_summary(repo):
    repo.journal("add", "next", "Write the parser")
    repo.journal("in")
    repo.journal("done", "Write the parser")
    clock_out(repo, summary="Reviews and meetings")
    assert repo.json("standup")["done"][-2:] == ["Reviews and meetings", "Write the parser"]


def test_the_tip_of_a_shallow_clone_is_a_session_that_owns_no_file(repo, tmp_path):
    repo.write("other.py", "")
    made = repo.commit("Add the other module")
    shallow = repo.clone(tmp_path / "shallow", "--depth", "1")
    assert [m for m in shallow.json("why", "app.py")["mentions"] if m["kind"] == "session"] == []
    sessions = shallow.json("log", "other module")["sessions"]
    assert [(each["commits"], each["files"]) for each in sessions] == [([made], [])]


def test_time_that_overlaps_counts_once(repo):
    for actor, start, end in (("Pat", 9, 11), ("claude", 9, 11), ("codex", 10, 12)):
        times = (f"2026-03-10T{hour:02}:00:00" for hour in (start, end))
        header = "actor: {}\nstarted: {}\nended: {}\nseconds: 7200".format(actor, *times)
        repo.write(
            f".journal/sessions/20260310T{end}0000.000Z-{actor}.md", f"---\n{header}\n---\n# Work\n"
        )
    stats = repo.json("stats")
    assert stats["seconds"] == 3 * 3600
    assert [day["seconds"] for day in stats["days"] if day["date"] == "2026-03-10"] == [3 * 3600]
    assert "3:00 on the clock" in repo.journal("export", "markdown", "--until", "2026-03-10")


@pytest.fixture
def at_five():
    """It is five in the afternoon of a day to come, so that all real commits lie before it."""
    moment = (now() + timedelta(days=2)).replace(hour=17, minute=0, second=0, microsecond=0)
    token = pretended_time.set(moment)
    yield moment
    pretended_time.reset(token)


@pytest.mark.parametrize(
    ("text", "minutes"),
    [("09:15", 465), ("yesterday 18:00", 1380), ("40m", 40), ("2h", 120), ("1h 30m", 90)],
)
def test_a_past_time_is_read(at_five, text, minutes):
    assert at_five - past_moment(text) == timedelta(minutes=minutes)


@pytest.mark.parametrize("text", ["", "soon", "25:00", "18:00", "2026-13-01 09:00", "-5m"])
def test_any_other_is_refused(repo, at_five, text):
    assert repo.run("in", f"--at={text}").code == 2
    assert repo.json("status")["open_sessions"] == []


def test_someone_who_forgot_gets_the_time_and_the_commits_in_between(repo, at_five, monkeypatch):
    def commit_at(hour):
        for role in ("AUTHOR", "COMMITTER"):
            monkeypatch.setenv(f"GIT_{role}_DATE", at_five.replace(hour=hour).isoformat())
        repo.write(f"{hour}.py", "")
        return repo.commit(f"At {hour}")

    _, during, _ = map(commit_at, (8, 10, 16))
    repo.journal("in", "--at", "10:30")
    repo.journal("in", "Paging", "--at", "09:00")
    assert "began later" in repo.run("out", "--summary", "Paged", "--at", "08:00").err
    session = clock_out(repo, "--at", "15:00")["session"]
    assert (session["started"][11:16], session["ended"][11:16]) == ("09:00", "15:00")
    assert (session["seconds"], session["commits"], session["files"]) == (
        21600,
        [during],
        ["10.py"],
    )
    assert "clocked in until" in repo.run("in", "--at", "14:00").err
