"""Sessions that are open at once, each on a task of its own."""

import json

import pytest

from tests.agents.replay import Claude, records
from tests.project import findings


def two_agents(repo, *, hooks=True):
    agents = Claude(repo, "a"), Claude(repo, "b")
    for agent in agents:
        if hooks:
            agent.starts()
        name = agent.conversation
        assert "a second" not in typed(agent, "in", f"Task {name}")
        typed(agent, "work", "set", "--scope", f"{name}/*")
    return agents


def typed(agent, *words):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAUDE_CODE_SESSION_ID", agent.conversation)
        return agent.repo.journal(*words)


def tasks(repo):
    return {task["task"]: task for task in repo.json("work", "list")["tasks"]}


@pytest.mark.parametrize("hooks", [True, False])
def test_each_agent_writes_to_and_is_judged_by_its_own_task(repo, hooks):
    a, b = two_agents(repo, hooks=hooks)
    assert {task["status"] for task in tasks(repo).values()} == {"active"}
    for agent in (a, b):
        file = f"{agent.conversation}/x.py"
        assert not (agent.edits(file) if hooks else repo.write(file, "new"))
    typed(a, "work", "set", "--ruled-out", "The cache")
    assert [tasks(repo)[name]["ruled_out"] for name in ("Task a", "Task b")] == [["The cache"], []]
    assert json.loads(typed(b, "status", "--json"))["work"]["task"] == "Task b"
    assert "The cache" in typed(a, "brief") and "The cache" not in typed(b, "brief")
    assert findings(repo) == []
    for agent in (a, b):
        typed(agent, "out", "--summary", "Worked")
    assert sorted((r.task, r.files, r.contract) for r in records(repo)) == [
        ("Task a", ("a/x.py",), "followed"),
        ("Task b", ("b/x.py",), "followed"),
    ]


def test_a_stray_edit_is_held_against_the_editor_s_own_scope(repo):
    a, _ = two_agents(repo)
    assert "outside the step's scope (a/*)" in a.edits("b/x.py")
    assert [finding["file"] for finding in findings(repo)] == [tasks(repo)["Task a"]["file"]]
    assert "edit scope: a/*" in a.starts("compact")


def test_a_session_whose_task_is_finished_does_not_get_its_neighbour_s(repo):
    a, _ = two_agents(repo)
    assert "--session" in repo.run("work", "finish").err
    a.edits("a/x.py")
    assert "Finished: Task a" in typed(a, "work", "finish")
    typed(a, "out", "--summary", "Worked")
    assert records(repo)[0].contract == "not evaluated"
    assert tasks(repo)["Task b"]["status"] == "active"


def test_committing_all_warns_and_leaves_the_person_their_file(repo):
    agent = Claude(repo)
    repo.journal("in")
    agent.starts()
    repo.write("mine.py", "MINE = 1\n")
    agent.edits("app.py")
    said = typed(agent, "out", "--summary", "Agent", "--commit-all")
    assert "another session is open (Test User), and the commit may hold their edits: mine" in said
    assert repo.json("out", "--summary", "Person")["session"]["files"] == ["mine.py"]
