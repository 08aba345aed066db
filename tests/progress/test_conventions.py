"""Each convention is read in place, in its tool's order, and ticked by one mark or not at all."""

import json

import pytest

from tests.project import snapshot, texts
from tests.repository import SAMPLES

REPOSITORIES = {
    each["name"]: each for each in json.loads((SAMPLES / "repositories.json").read_bytes())
}


@pytest.fixture(params=REPOSITORIES)
def sample(request, empty_repo):
    for commit in REPOSITORIES[request.param]["commits"]:
        empty_repo.commit_on(commit["date"], commit["subject"], commit["files"])
    return empty_repo, REPOSITORIES[request.param]["expect"]


def test_every_front_end_gives_the_step_and_the_decisions(sample):
    repo, expected = sample
    step, status = repo.json("next"), repo.json("status")
    assert expected["next"] in step["text"]
    assert (step["file"], step["next_is_clear"]) == (expected["file"], expected.get("sure", True))
    assert expected["next"] in repo.journal("brief").splitlines()[1]
    assert expected["file"] in [
        hit["file"] for hit in repo.json("search", expected["next"])["results"]
    ]
    in_force = [each for each in status["decisions"] if each["status"] == "accepted"]
    assert len(in_force) == expected.get("decisions", 0)
    assert status["drift"] == []
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_a_tick_changes_one_mark_or_names_the_tool(sample):
    repo, expected = sample
    before, text = snapshot(repo.path, local=False), repo.json("next")["text"]
    assert repo.json("sources")["sources"][0]["editable"] == expected.get("editable", True)
    outcome = repo.run("done", text)
    after = snapshot(repo.path, local=False)
    if expected.get("editable") is False:
        assert (outcome.code, after) == (1, before)
        assert "Run: " in outcome.err or "evidence" in outcome.err
        return
    assert repo.json("next")["text"] != text
    assert [file for file in after if after[file] != before.get(file)] == [expected["file"]]
    if expected.get("editable"):
        old, new = (each[expected["file"]] for each in (before, after))
        line, ticked = next(
            pair
            for pair in zip(old.split(b"\n"), new.split(b"\n"), strict=True)
            if len(set(pair)) > 1
        )
        assert old.replace(line, ticked) == new
        assert ticked in (
            line.replace(b"false", b"true"),
            *(line.replace(b"[" + line.partition(b"[")[2][:1], box, 1) for box in (b"[x", b"[X")),
        )


def test_a_clock_out_ticks_where_it_may_and_leaves_no_drift(sample):
    repo, expected = sample
    text = repo.json("next")["text"]
    result = repo.json("out", "--summary", "Worked", "--done", text, "--commit")
    assert result["session"]["done"] == [text]
    assert any("Not ticked" in remark for remark in result["remarks"]) == (
        expected.get("editable") is False
    )
    assert repo.json("drift")["findings"] == []
    assert repo.git("status", "--porcelain") == ""


FEATURES = (
    '[\n  {"description": "Fly", "passes": false},\n  {"description": "Land", "passes": false}\n]\n'
)


def test_a_new_progress_file_says_where_the_plan_is(empty_repo):
    empty_repo.write("feature_list.json", FEATURES)
    assert "The plan stays in feature_list.json" in empty_repo.journal("add", "blocker", "Fog")
    assert "The plan is in `feature_list.json`" in empty_repo.read("PROGRESS.md")
    assert empty_repo.journal("next") == "Fly\n"
    assert texts(empty_repo, "blockers") == ["Fog"]


def test_a_new_decision_log_says_where_the_others_are(empty_repo):
    record = "# 1. Use SQLite\n\n## Status\n\nAccepted\n\n## Decision\n\nWe use it.\n"
    empty_repo.write("services/api/docs/architecture/adr/0001-use-sqlite.md", record)
    empty_repo.write("services/api/go.mod", "module api\n")
    empty_repo.write("services/web/DECISIONS.md", "# Decisions\n")
    empty_repo.write("services/web/package.json", "{}")
    assert "stay in services/api/docs/architecture/adr/" in empty_repo.journal("decide", "Use UTC")
    assert len(empty_repo.json("status")["decisions"]) == 2


def test_a_sealed_plan_is_never_edited(empty_repo):
    empty_repo.write("task_plan.md", "# Plan\n\n### Phase 1: Fly\n- [ ] Take off\n")
    empty_repo.write(".plan-attestation", "abc")
    assert "attestation" in empty_repo.run("done", "Take off").err
    empty_repo.journal("add", "next", "Land")
    assert empty_repo.read("task_plan.md").endswith("- [ ] Take off\n")


def test_the_ledger_of_superpowers_outranks_its_boxes(empty_repo):
    plan = "### Task 1: Fly\n- [ ] Step 1: Test\n\n### Task 2: Land\n- [ ] Step 1: Test\n"
    empty_repo.write("docs/superpowers/plans/trip.md", plan)
    empty_repo.write(".superpowers/sdd/trip/progress.md", "Task 1: complete\n")
    assert empty_repo.journal("next") == "Task 2: Land › Step 1: Test\n"


def test_a_broken_source_is_named_and_hides_no_other(empty_repo):
    empty_repo.write("prd.json", '{"userStories": [\n{"title": "Fly",}]}')
    empty_repo.write("STATUS.md", "x" * (9 << 20))
    empty_repo.write(".beads/issues.jsonl", '=======\n{"id": "a-1", "title": "Land"}\n[1]\n')
    outcome = empty_repo.run("next")
    assert (outcome.code, outcome.out) == (0, "a-1 Land\n")
    for cause in ("prd.json:2 is not valid JSON", "STATUS.md is larger", "Skipped lines 1, 3"):
        assert cause in outcome.err


@pytest.mark.parametrize(
    "content",
    [
        "[]",
        "3",
        '"x"',
        "[1, null, []]",
        '{"features": 3}',
        '{"master": [], "userStories": {}}',
        '{"tasks": [{"id": [], "title": {}, "status": 1, "subtasks": 2, "dependencies": 3}]}',
    ],
)
def test_json_of_another_shape_is_no_crash(empty_repo, content):
    for file in (
        "feature_list.json",
        "prd.json",
        ".taskmaster/tasks/tasks.json",
        ".beads/issues.jsonl",
    ):
        empty_repo.write(file, content)
    assert "Journal of project" in empty_repo.journal("brief")


def test_a_pointer_that_leads_outside_needs_trust(empty_repo, tmp_path):
    (tmp_path / "plans").mkdir()
    (tmp_path / "plans/tasks.md").write_text("- [ ] T001 Fly\n")
    empty_repo.write(".specify/feature.json", '{"feature_directory": "../plans"}')
    assert "Fly" not in (brief := empty_repo.journal("brief"))
    assert "journal trust ../plans" in brief
    empty_repo.journal("trust", "../plans")
    assert empty_repo.journal("next") == "T001 Fly\n"


@pytest.mark.parametrize("step", ["- [ ] Step 1: Commit", "**Step 1: Commit**"])
def test_a_superpowers_task_looks_done_by_the_commit_that_it_planned(empty_repo, step):
    subjects = ["chore: first things", "feat: parse tide tables", "feat: draw the chart", "x y z"]
    plan = "".join(
        f'### Task {n}: Part {n}\n{step}\n\n```sh\ngit commit -m "{subject}"\n```\n\n'
        for n, subject in enumerate(subjects, 1)
    )
    empty_repo.commit_on(3, "Plan", {"docs/superpowers/plans/trip.md": plan})
    empty_repo.commit_on(2, subjects[1], {"a.py": "1"})
    assert "Task 1" in empty_repo.journal("next")
    empty_repo.commit_on(1, subjects[2], {"a.py": "2"})
    assert "Task 4" in empty_repo.journal("next")


def test_a_pause_that_later_phases_have_overtaken_does_not_lead(empty_repo):
    empty_repo.write(".planning/ROADMAP.md", "- [ ] Phase 3: Land\n")
    empty_repo.write(".planning/phases/01-a/.continue-here.md", "<next_action>Taxi</next_action>")
    assert empty_repo.journal("next") == "Taxi\n"
    for name in ("PLAN", "SUMMARY"):
        empty_repo.write(f".planning/phases/02-b/02-01-{name}.md", "<objective>Fly</objective>")
    assert empty_repo.journal("next") == "Phase 3: Land\n"


def test_a_feature_list_may_call_its_mark_state(empty_repo):
    rows = [{"title": "Fly", "state": "passing"}, {"title": "Land", "state": "failing"}]
    empty_repo.write("feature_list.json", json.dumps(rows, indent=1))
    empty_repo.journal("done", "Land")
    assert json.loads(empty_repo.read("feature_list.json"))[1]["state"] == "passing"


def test_gsd_passes_over_an_old_plan_and_reads_one_with_a_broken_header(empty_repo):
    empty_repo.write(".planning/ROADMAP.md", "- [ ] Phase 4: Park\n")
    for name, text in (
        ("01-a/01-01-PLAN", "<objective>Taxi</objective>"),
        ("02-b/02-01-PLAN", "<objective>Fly</objective>"),
        ("02-b/02-01-SUMMARY", "Flew"),
        ("03-c/03-01-PLAN", "---\nwave: 1\n<objective>Land</objective>"),
    ):
        empty_repo.write(f".planning/phases/{name}.md", text)
    assert empty_repo.journal("next") == "03-01 Land\n"


def test_a_store_whose_only_task_is_unreadable_says_so(empty_repo):
    empty_repo.write("backlog/tasks/task-1 - Fly.md", "---\nid: task-1\ntitle: Fly\0\n---\n")
    assert "binary data" in " ".join(empty_repo.json("status")["warnings"])


def test_a_task_master_task_is_under_way_once_a_subtask_is_done(empty_repo):
    parts = [{"id": 1, "title": "Parse", "status": "done"}, {"id": 2, "title": "Store"}]
    tasks = [
        {"id": 1, "title": "Base", "status": "done"},
        {"id": 2, "title": "Import", "status": "pending", "dependencies": [1], "subtasks": parts},
        {"id": 3, "title": "Export", "status": "pending"},
    ]
    empty_repo.write("tasks/tasks.json", json.dumps({"tasks": tasks}))
    assert "2.2 Store" in empty_repo.journal("next")


def test_a_context_file_is_a_source_only_if_it_has_steps(empty_repo):
    empty_repo.write("CONTEXT.md", "## Language\n\n**Next step**:\nWhat a clerk does next.\n")
    assert empty_repo.json("sources")["sources"] == []
    empty_repo.write("CONTEXT.md", "A shop.\n\n## Next steps\n- Add login\n")
    assert empty_repo.journal("next") == "Add login\n"


def test_a_begun_task_master_task_still_waits_for_what_it_needs(empty_repo):
    parts = [{"id": 1, "title": "Sketch", "status": "done"}, {"id": 2, "title": "Serve"}]
    tasks = [
        {"id": 1, "title": "Schema", "status": "pending"},
        {"id": 2, "title": "API", "status": "pending", "dependencies": [1], "subtasks": parts},
    ]
    empty_repo.write("tasks/tasks.json", json.dumps({"tasks": tasks}))
    assert empty_repo.journal("next") == "1 Schema\n"
