"""What the journal knows of a file, at its first edit and on request."""

from tests.agents.replay import PYTEST_FAILURE, Claude


def test_the_first_edit_of_a_file_gets_the_decision_that_names_it(repo):
    agent = Claude(repo)
    agent.starts()
    repo.journal("decide", "No imports in api/paging.py", "--why", "It is embedded")
    assert agent.edits("api/other.py") == ""
    line = agent.edits("api/paging.py")
    assert line.startswith("Journal: a decision names api/paging.py: No imports in api/paging.py")
    assert "\n" not in line and agent.edits("api/paging.py") == ""


def test_a_decision_written_by_hand_counts_at_once(repo):
    agent = Claude(repo)
    agent.starts(), agent.edits("a.py")
    repo.append("DECISIONS.md", "\n## 2026-04-01: Keep app.py flat\n- Why: It is small\n")
    assert "Keep app.py flat" in agent.edits("app.py")


def test_a_dead_end_is_told_but_no_ended_decision_and_no_name_that_fits_several(repo):
    repo.write("a/index.js", ""), repo.write("b/index.js", "")
    repo.journal("decide", "Cache in store.py")
    repo.journal("decide", "No cache in a/, and a short index.js", "--supersedes", "Cache in store")
    repo.journal("work", "start", "Paging")
    repo.journal("work", "set", "--ruled-out", "A lock in paging.py: it deadlocks")
    agent = Claude(repo)
    agent.starts()
    assert (agent.edits("store.py"), agent.edits("a/index.js")) == ("", "")
    assert "ruled out for api/paging.py: A lock in" in agent.edits("api/paging.py")


def test_why_gives_the_whole_story(repo):
    repo.journal("decide", "One test in test_app.py")
    repo.journal("work", "start", "Paging")
    repo.journal("work", "set", "--ruled-out", "Skipping test_app.py")
    agent = Claude(repo)
    agent.edits("test_app.py"), agent.runs("pytest", 1, PYTEST_FAILURE), agent.ends()
    repo.journal("note", "add", "It needs no network", "--file", "test_app.py")
    kinds = [each["kind"] for each in repo.json("why", "test_app.py")["mentions"]]
    assert kinds == ["decision", "dead end", "failure", "note", "session"]
    assert "Ruled out\n  Skipping test_app.py" in repo.journal("why", "test_app.py")
    assert repo.journal("why", "gone.py") == "The journal says nothing about gone.py.\n"
    assert [repo.run("why", path).code for path in ("../x.py", ".")] == [2, 2]
