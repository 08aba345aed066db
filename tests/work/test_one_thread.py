"""A step and its task are one thing, and every front end gives the same task."""

import json

import pytest

from tests.driving import open_app
from tests.mcp_client import connected
from tests.project import replace, texts

STEP = "Return an empty file for an empty month"


def statuses(repo):
    return {task["task"]: task["status"] for task in repo.json("work", "list")["tasks"]}


@pytest.mark.parametrize("task", [STEP, STEP.lower()])
@pytest.mark.parametrize(
    "command",
    [
        ("done", "empty file"),
        ("work", "finish"),
        ("out", "--summary", "Ok", "--done", "empty file"),
    ],
)
def test_ticking_the_step_and_finishing_the_task_are_the_same(repo, task, command):
    repo.journal("in", task)
    repo.journal(*command)
    assert (statuses(repo), STEP in texts(repo, "done")) == ({task: "done"}, True)


def test_one_undo_takes_back_both(repo):
    repo.journal("work", "start", STEP)
    repo.journal("work", "finish")
    repo.journal("undo")
    assert (statuses(repo), texts(repo, "next")[0]) == ({STEP: "active"}, STEP)


def test_a_paused_task_ends_with_its_step_too(repo):
    repo.journal("work", "start", STEP)
    repo.journal("work", "start", "Something urgent")
    repo.journal("done", STEP)
    assert statuses(repo) == {STEP: "done", "Something urgent": "active"}


@pytest.mark.parametrize("task", ["month", "Return an emp"])
def test_a_part_of_a_steps_words_ticks_nothing(repo, task):
    repo.journal("work", "start", task)
    repo.journal("work", "finish")
    assert STEP in texts(repo, "next")


def test_a_step_ticked_in_an_editor_ends_its_task(empty_repo):
    empty_repo.commit_on(1, "Plan", {"TODO.md": "- [ ] Fly high\n- [ ] Land\n"})
    empty_repo.journal("work", "start", "Fly high")
    replace(empty_repo, "TODO.md", "[ ] Fly", "[x] Fly")
    assert empty_repo.json("status")["work"] is None
    assert statuses(empty_repo) == {"Fly high": "done"}
    assert "is over" in empty_repo.run("work", "set", "--next", "Climb").err
    assert "Fly high" not in empty_repo.journal("in")
    empty_repo.journal("out", "--summary", "Flew")
    assert statuses(empty_repo) == {"Fly high": "done"}


def test_a_task_named_like_an_old_done_item_stays_active(repo):
    done = texts(repo, "done")[0]
    repo.journal("work", "start", done)
    assert repo.json("status")["work"]["task"] == done


def test_a_task_of_another_tools_store_finishes_and_names_that_tool(empty_repo):
    empty_repo.write(".beads/issues.jsonl", '{"id": "a-1", "title": "Land", "status": "open"}\n')
    empty_repo.journal("work", "start", "a-1")
    assert "bd close a-1" in "".join(empty_repo.run("work", "finish")[1:])
    assert statuses(empty_repo) == {"a-1": "done"}


@pytest.mark.parametrize("returns", [False, True])
async def test_after_an_unfinished_hotfix_is_merged_all_front_ends_agree(repo, returns):
    repo.journal("in", "The feature")
    repo.commit("Begin")
    repo.git("switch", "-qc", "hotfix")
    repo.journal("work", "start", "The hotfix")
    repo.commit("Half a fix")
    repo.git("switch", "-q", "main")
    if returns:
        repo.journal("in", "The feature")
    repo.git("merge", "-q", "hotfix")
    async with open_app(repo) as app:
        shown = app.app.status.tasks.active.task
        await app.sees(f"◐ {shown}")
    start = {"session_id": "s", "hook_event_name": "SessionStart", "source": "startup"}
    briefs = [repo.journal("brief"), repo.spawn("hook", "claude", stdin=json.dumps(start)).out]
    async with connected(repo) as client:
        briefs.append(await client("resume"))
    for brief in briefs:
        assert brief.partition("Current step")[2].partition("): ")[2].startswith(shown)


def test_finishing_ticks_neither_of_two_steps_with_the_same_words(empty_repo):
    plan = "### Importer\n- [ ] Write tests\n\n### Exporter\n- [ ] Write tests\n"
    empty_repo.write("TODO.md", plan)
    empty_repo.journal("work", "start", "Write tests")
    empty_repo.journal("work", "finish")
    assert empty_repo.read("TODO.md") == plan


def test_a_reworded_step_leaves_its_task_alone(empty_repo):
    empty_repo.write("TODO.md", "- [x] Add tests for the parser\n- [ ] Add tests\n- [ ] Land\n")
    empty_repo.journal("work", "start", "Add tests")
    replace(empty_repo, "TODO.md", "[ ] Add tests", "[ ] Add tests for the lexer")
    empty_repo.journal("done", "Land")
    assert empty_repo.json("status")["work"]["task"] == "Add tests"


def test_a_typed_name_is_kept_as_typed(repo):
    task = "Read [RFC 9110](https://example.com/9110) on **caching**:"
    repo.journal("work", "start", task)
    assert statuses(repo) == {task: "active"}
