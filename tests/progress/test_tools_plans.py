"""Other tools' plans give the step that their tools give. `make test-tools` asks the tools."""

import json

import pytest

from tests.project import texts

CHANGE = "openspec/changes/add-export/tasks.md"
FEATURE = "specs/001-export/tasks.md"


def step(repo):
    """Give the next step's words and whether it is sure, or else why there is none."""
    found = repo.json("next")
    return (found["text"], found["next_is_clear"]) if found["text"] else found["reason"]


def warnings(repo):
    return " ".join(repo.json("status")["warnings"])


def has_work_but_no_step(repo):
    found = repo.json("next")
    return not found["text"] and found["reason"] != "finished"


@pytest.mark.parametrize(
    "box",
    ["- [ ]", "- [~]", "- [-]", "- [q]", "- []", "- [  ]", "1. [ ]", "1) [ ]", "+ [ ]", "  * [ ]"],
)
def test_openspec_counts_every_mark_but_x_as_open_and_a_tick_changes_it_alone(empty_repo, box):
    plan = "## Core\r\n- [ x ] 1.1 Read\r\n- [1](link.md)\r\n{} 1.2 Write\r\n"
    empty_repo.write(CHANGE, plan.format(box))
    assert step(empty_repo) == ("1.2 Write", True)
    empty_repo.journal("done", "1.2 Write")
    assert empty_repo.read(CHANGE) == plan.format(box.partition("[")[0] + "[x]")
    assert step(empty_repo) == "finished"


def test_openspec_has_tasks_in_subfolders_but_none_in_its_archive(empty_repo):
    empty_repo.write("openspec/changes/archive/2026-01-01-old/tasks.md", "- [ ] 1.1 Old\n")
    empty_repo.write("openspec/changes/add-map/server/tasks.md", "- [ ] 1.1 Serve the tiles\n")
    empty_repo.write("openspec/changes/add-map/tasks.md", "- [x] 1.1 Plan\n")
    assert texts(empty_repo, "next") == ["1.1 Serve the tiles"]


@pytest.mark.parametrize("file", [CHANGE, FEATURE, ".kiro/specs/a/tasks.md", "fix_plan.md"])
@pytest.mark.parametrize(
    "rest",
    [
        "\n> [!NOTE]\n> - [ ] Add a legend\n",
        "\n1. [ ] Add a legend\n",
        "+ [ ] Add a legend\n",
        "  - [ ] Add a legend\n",
        "- [?] Add a legend\n",
    ],
)
def test_a_checklist_with_any_open_mark_is_not_finished(empty_repo, file, rest):
    empty_repo.write(file, f"# Tasks\n\n- [x] T001 Draw\n- [x] T002 Fill\n{rest}")
    assert step(empty_repo)[0] == "Add a legend"


def test_a_box_that_is_no_task_of_spec_kit_is_only_a_guess(empty_repo):
    empty_repo.write(FEATURE, "- [ ] Is it fast?\n- [x] T001 Draw\n- [ ] T002 Fill\n")
    assert step(empty_repo) == ("T002 Fill", True)
    empty_repo.journal("done", "T002")
    assert step(empty_repo) == ("Is it fast?", False)


def test_a_review_box_beside_finished_tasks_is_a_guess_that_outranks_no_step(empty_repo):
    plan = "### Task 1: Draw\n- [x] Step 1: Test\n\n## Review\n- [ ] Is it fast?\n"
    empty_repo.commit_on(9, "Plan", {"TODO.md": "- [ ] Fly\n"})
    empty_repo.commit_on(1, "Plan more", {"docs/plans/map.md": plan})
    assert step(empty_repo)[0] == "Fly"
    empty_repo.journal("done", "Fly")
    assert step(empty_repo) == ("Is it fast?", False)


def test_a_draft_of_backlog_is_no_source_whatever_its_title(empty_repo):
    empty_repo.write("backlog/drafts/draft-2 - Show-decisions.md", "## Description\n\nA list.\n")
    assert empty_repo.json("sources")["sources"] == []


def test_a_task_that_is_only_an_id_comes_with_its_title(empty_repo):
    empty_repo.write(FEATURE, "## Export the tables\n\n- [ ] T001 [P]\n")
    assert empty_repo.journal("next") == "T001 [P] Export the tables\n"


@pytest.mark.parametrize(
    ("pointer", "words", "plan"),
    [
        (".specify/feature.json", '{"feature_directory": "specs/old"}', "specs/{}/tasks.md"),
        (".planning/.active_plan", "old\n", ".planning/{}/task_plan.md"),
        (".planning/active-workstream", "old\n", ".planning/workstreams/{}/ROADMAP.md"),
    ],
)
def test_a_tools_pointer_outranks_a_later_plan_and_a_choice(empty_repo, pointer, words, plan):
    text = "## Next steps\n- [ ] Phase 1: The {} one\n"
    empty_repo.commit_on(60, "Plan", {plan.format("old"): text.format("old"), pointer: words})
    for day in range(20, 8, -1):
        empty_repo.commit_on(day, "Work", {"app.py": f"x = {day}\n"})
    empty_repo.commit_on(1, "Plan more", {plan.format("new"): text.format("new")})
    assert step(empty_repo)[0] == "Phase 1: The old one"
    empty_repo.journal("sources", "use", plan.format("new"))
    assert step(empty_repo)[0] == "Phase 1: The old one"
    empty_repo.write(pointer, words.replace("old", "new"))
    assert step(empty_repo) == ("Phase 1: The new one", True)


def test_an_old_feature_is_a_guess_while_the_active_one_has_no_tasks(empty_repo):
    empty_repo.write(FEATURE, "- [ ] T001 Draw\n")
    empty_repo.write(".specify/feature.json", '{"feature_directory": "specs/002-map"}')
    assert step(empty_repo) == ("T001 Draw", True)
    empty_repo.write("specs/002-map/spec.md", "# A map\n")
    assert step(empty_repo) == ("T001 Draw", False)


def test_a_pointer_that_cannot_be_read_is_named(empty_repo):
    empty_repo.write(FEATURE, "- [ ] T001 Draw\n")
    empty_repo.write(".specify/feature.json", '{"feature_directory": specs')
    assert step(empty_repo)[0] == "T001 Draw"
    assert ".specify/feature.json:1 names no plan" in warnings(empty_repo)


def test_a_feature_has_its_title_once(empty_repo):
    rows = [{"id": "web-viewer", "desc": "Show uploads"}, {"id": "log-in", "name": "Log in"}]
    empty_repo.write("feature_list.json", json.dumps(rows))
    assert texts(empty_repo, "next") == ["web-viewer Show uploads", "Log in"]


def test_a_file_that_is_named_after_its_title_is_no_template(empty_repo):
    names = ["0001-add-an-index", "0002-mail-template", "adr-3-generate-the-readme", "templates"]
    others = ["README", "README.de", "_index", "0000-use-this-template", "0009-adr-template"]
    for name in names + others:
        record = (
            f"# Use {len(name)} of {name[-4:]}\n\n## Status\n\nAccepted\n\n## Decision\n\nYes.\n"
        )
        empty_repo.write(f"doc/adr/{name}.md", record)
    read = {each["file"] for each in empty_repo.json("status")["decisions"]}
    assert read == {f"doc/adr/{name}.md" for name in names}
    empty_repo.write("docs/plans/2026-03-01-mail-template.md", "- [ ] Test the greeting\n")
    assert step(empty_repo)[0] == "Test the greeting"


def backlog_task(repo, number, status, fields="", folder="backlog"):
    header = f"id: TASK-{number}\ntitle: Part {number}\nstatus: {status}\n{fields}\n"
    repo.write(f"{folder}/tasks/task-{number} - Part.md", f"---\n{header}---\n- [ ] #1 It works\n")


@pytest.mark.parametrize(
    ("config", "statuses", "closed"),
    [
        ("backlog.config.yml", '["To Do", "Live"]', "Live"),
        (
            "backlog/config.yml",
            "\n  - To Do\n  # the end\n  - 'Live' # ours\nlabels:\n  - x",
            "Live",
        ),
        ("backlog/config.yaml", "[To Do,\n  Live]", "live"),
        ("backlog/config.yml", "[To Do, Cancelled, Done]", "Cancelled"),
        ("backlog/config.yml", "[Offen, Erledigt, Verworfen]", "Erledigt"),
        ("backlog/config.yml", "[To Do, Done, Blocked]", "Done"),
    ],
)
def test_backlog_takes_its_closed_columns_from_its_config(empty_repo, config, statuses, closed):
    empty_repo.write(config, f"project_name: x\nstatuses: {statuses}\n")
    backlog_task(empty_repo, 1, closed)
    backlog_task(empty_repo, 2, "To Do", "dependencies: [task-001]")
    assert texts(empty_repo, "next") == ["TASK-2 Part 2"]


@pytest.mark.parametrize("status", ["Implemented", "QA", "In Review"])
def test_a_column_before_the_last_is_not_finished(empty_repo, status):
    empty_repo.write("backlog/config.yml", f"statuses: [To Do, {status}, Released]\n")
    backlog_task(empty_repo, 1, "Released")
    backlog_task(empty_repo, 2, status)
    assert step(empty_repo) == ("TASK-2 Part 2", True)
    assert "backlog task edit TASK-2 -s Released" in empty_repo.run("done", "TASK-2").err


def test_backlog_has_its_own_folder_and_priorities(empty_repo):
    config = 'backlog_directory: "our work/board"\npriorities: ["Urgent", "High"]\n'
    empty_repo.write("backlog.config.yml", config)
    for number, priority in enumerate(["", "high", "urgent"], 1):
        backlog_task(empty_repo, number, "To Do", f"priority: {priority}", "our work/board")
    assert [text[:6] for text in texts(empty_repo, "next")] == ["TASK-3", "TASK-2", "TASK-1"]


@pytest.mark.parametrize("needed", ["TASK-2", "TASK-9"])
def test_a_backlog_task_waits_for_a_deferred_or_unknown_one(empty_repo, needed):
    backlog_task(empty_repo, 1, "Done")
    backlog_task(empty_repo, 2, "Deferred")
    backlog_task(empty_repo, 3, "To Do", f"dependencies: [{needed}]")
    assert has_work_but_no_step(empty_repo)
    assert texts(empty_repo, "blockers") == ["TASK-3 Part 3"]


@pytest.mark.parametrize(
    ("text", "line"), [("---\nid: TASK-2\n", 1), ("---\nid: 2\nx: [\n---\n", 4), ("Words\n", 1)]
)
def test_an_unreadable_backlog_task_is_named_and_may_be_open(empty_repo, text, line):
    backlog_task(empty_repo, 1, "Done")
    empty_repo.write("backlog/tasks/task-2 - Part.md", text)
    assert f"task-2 - Part.md:{line} has" in warnings(empty_repo)
    assert has_work_but_no_step(empty_repo)
    empty_repo.write("TODO.md", "- [ ] Fly\n")
    assert step(empty_repo)[0] == "Fly"


def test_an_unreadable_backlog_task_in_the_folder_of_completed_ones_is_no_candidate(empty_repo):
    backlog_task(empty_repo, 1, "To Do")
    empty_repo.write("backlog/completed/task-2 - Part.md", "# Part\n")
    answer = empty_repo.json("next")
    assert (answer["next_is_clear"], answer["candidates"]) == (True, [])


def test_each_row_that_is_under_way_is_a_candidate(empty_repo):
    rows = "| M1 | 🚧 |\n| M2 | 🚧 |\n| M3 | ⬜ |\n| M4 | ⬜ |\n"
    empty_repo.write("PROGRESS.md", f"# Plan\n\n| Milestone | Status |\n|--|--|\n{rows}")
    assert [each["text"] for each in empty_repo.json("next")["candidates"]] == ["M3", "M1", "M2"]


def issue(key, status="open", links=(), **fields):
    needs = [{"depends_on_id": other, "type": kind} for other, kind in links]
    return json.dumps({"id": key, "title": "X", "status": status, "dependencies": needs, **fields})


def beads(repo, *issues):
    repo.write(".beads/issues.jsonl", "\n".join(issues) + "\n")


@pytest.mark.parametrize("export", [{}, {".beads/issues.jsonl": ""}])
def test_beads_without_an_export_is_named_with_the_command(empty_repo, export):
    files = {".beads/metadata.json": "{}", ".beads/config.yaml": "", "TODO.md": "- [x] Fly\n"}
    empty_repo.commit_on(1, "Start", files | export)
    assert empty_repo.run("next").err.count("bd export -o .beads/issues.jsonl") == 1
    assert has_work_but_no_step(empty_repo)
    beads(empty_repo, issue("a"))
    assert (step(empty_repo), warnings(empty_repo)) == (("a X", True), "")


@pytest.mark.parametrize(
    "put_off", [{"status": "deferred"}, {"defer_until": "2099-01-01T00:00:00Z"}]
)
def test_deferring_an_epic_defers_all_below_it(empty_repo, put_off):
    below = [issue("b", links=[("a", "parent-child")]), issue("c", links=[("b", "parent-child")])]
    beads(empty_repo, issue("a", **put_off), *below, issue("d", priority=4))
    assert texts(empty_repo, "next") == ["d X"]


def test_beads_waits_for_children_and_never_for_what_is_pinned(empty_repo):
    beads(
        empty_repo,
        issue("a", links=[("e", "waits-for")], priority=0),
        issue("b", links=[("c", "waits-for"), ("p", "blocks")], priority=1),
        issue("c", links=[("e", "parent-child")]),
        issue("e", "closed"),
        issue("p", "pinned"),
        issue("w", ephemeral=True),
    )
    assert texts(empty_repo, "next") == ["b X", "c X", "a X"]


@pytest.mark.parametrize("line", [issue("b", "blocked"), issue("b", "in_qa"), '{"id": "b", "ti'])
def test_beads_is_not_finished_while_an_issue_may_be_open(empty_repo, line):
    beads(empty_repo, issue("a", "closed"), line)
    assert has_work_but_no_step(empty_repo)


def task_master(repo, *tasks):
    rows = [{"id": at, "title": "X", **task} for at, task in enumerate(tasks, 1)]
    repo.write(".taskmaster/tasks/tasks.json", json.dumps({"master": {"tasks": rows}}, indent=1))


def test_in_task_master_a_cancelled_task_blocks_nothing_and_a_deferred_one_does(empty_repo):
    task_master(empty_repo, {"status": "cancelled"}, {"dependencies": [1]}, {"priority": "low"})
    assert step(empty_repo) == ("2 X", True)
    task_master(empty_repo, {"status": "deferred"}, {"dependencies": [1]}, {"status": "done"})
    assert has_work_but_no_step(empty_repo)


def test_a_subtask_waits_for_one_of_another_task(empty_repo):
    parts = [{"id": 1, "title": "A", "dependencies": ["1.1"]}, {"id": 2, "title": "B"}]
    first = {"subtasks": [{"id": 1, "title": "C"}]}
    task_master(empty_repo, first, {"status": "in-progress", "subtasks": parts})
    assert texts(empty_repo, "next") == ["2.2 B", "1 X", "2 X", "2.1 A"]


def test_an_open_subtask_of_a_finished_task_is_a_guess(empty_repo):
    task_master(empty_repo, {"status": "done", "subtasks": [{"id": 1, "title": "Test"}]})
    assert step(empty_repo) == ("1.1 Test", False)


def test_a_broken_pointer_to_a_tag_is_named(empty_repo):
    task_master(empty_repo, {})
    empty_repo.write(".taskmaster/state.json", '{\n"currentTag": }')
    assert step(empty_repo) == ("1 X", False)
    assert "state.json:2 is not valid JSON" in warnings(empty_repo)


ROADMAP = "- [ ] **Phase 1: Import**\n- [ ] **Phase 2: Charts**\n\n### Phase 999.1: Night\n"


def gsd(repo, roadmap=ROADMAP, **statuses):
    """Write a phase of two plans, and each named report with its status."""
    repo.write(".planning/ROADMAP.md", roadmap)
    repo.write(".planning/STATE.md", "Phase: 2 of 2\n" if "stated" in statuses else "Phase: 1\n")
    plan = "---\ndepends_on: {}\n---\n<objective>\n{}\n</objective>\n"
    files = {
        "01-01-PLAN": plan.format("[]", "Parse"),
        "01-02-PLAN": plan.format('["01-01"]', "Load"),
    }
    names = {"first": "01-01-SUMMARY", "second": "01-02-SUMMARY", "report": "01-VERIFICATION"}
    files |= {names[k]: f"---\nstatus: {v}\n---\n" for k, v in statuses.items() if k in names}
    for name, text in files.items():
        repo.write(f".planning/phases/01-import/{name}.md", text)


RUN = {"first": "complete", "second": "complete"}


@pytest.mark.parametrize(
    ("statuses", "expected"),
    [
        ({"first": "blocked"}, "01-01 Parse"),
        ({"first": "halted # at a checkpoint"}, "01-01 Parse"),
        ({"first": "complete", "stated": 2}, "01-02 Load"),
        (RUN, "Verify Phase 1: Import"),
        (RUN | {"report": "human_needed"}, "Verify Phase 1: Import"),
        (
            RUN | {"report": "gaps_found", "stated": 2},
            "Close the gaps found in Phase 1: Import",
        ),
        (RUN | {"report": "passed"}, "**Phase 2: Charts**"),
        (RUN | {"stated": 2}, "**Phase 2: Charts**"),
    ],
)
def test_gsd_goes_by_summaries_and_verification(empty_repo, statuses, expected):
    gsd(empty_repo, **statuses)
    assert empty_repo.journal("next") == f"{expected}\n"
    assert step(empty_repo)[1]


TABLE = "| Phase | Status |\n|---|---|\n| 1. Import | Complete |\n| 2. Charts | Complete |\n"


@pytest.mark.parametrize("roadmap", [ROADMAP.replace("[ ]", "[x]"), f"{ROADMAP}\n{TABLE}"])
def test_gsd_believes_a_ticked_phase_and_leaves_ideas_parked(empty_repo, roadmap):
    gsd(empty_repo, roadmap, first="complete")
    assert step(empty_repo) == "finished"


def test_a_box_of_the_roadmap_outside_its_phases_is_a_guess(empty_repo):
    gsd(empty_repo, "- [x] Phase 1: Import\n- [ ] v2: Charts\n\n## Backlog\n- [ ] Night\n", **RUN)
    assert (texts(empty_repo, "next"), step(empty_repo)[1]) == (["v2: Charts"], False)


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_gsd_reads_any_line_ends(empty_repo, line_end):
    gsd(empty_repo, first="blocked")
    for file in (empty_repo.path / ".planning").rglob("*.md"):
        file.write_bytes(file.read_bytes().replace(b"\n", line_end.encode()))
    assert step(empty_repo) == ("01-01 Parse", True)


def test_a_plan_that_later_phases_have_passed_is_a_guess(empty_repo):
    gsd(empty_repo, first="complete")
    for name in ("02-01-axes-PLAN", "02-01-SUMMARY"):
        empty_repo.write(f".planning/phases/02-charts/{name}.md", "Axes")
    assert step(empty_repo) == ("01-02 Load", False)


def test_gsd_runs_plans_by_their_dependencies_and_names_those_without_an_objective(empty_repo):
    empty_repo.write(".planning/ROADMAP.md", "### Phase 1: A\n- [ ] 01-02-PLAN.md — Parse rows\n")
    folder = ".planning/phases/01-a"
    empty_repo.write(f"{folder}/01-01-PLAN.md", "---\ndepends_on:\n  - 01-02\n---\n# Load rows\n")
    empty_repo.write(f"{folder}/01-02-PLAN.md", "<tasks></tasks>\n")
    assert texts(empty_repo, "next") == ["01-02 Parse rows", "01-01 Load rows"]


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("HANDOFF.json", '{\n"next_action"}', "HANDOFF.json:2 is not valid JSON"),
        ("STATE.md", "---\nstatus: failed\n---\n", "status `failed`"),
    ],
)
def test_what_would_stop_gsd_is_named(empty_repo, file, text, cause):
    gsd(empty_repo)
    empty_repo.write(f".planning/{file}", text)
    assert step(empty_repo) == ("01-01 Parse", False)
    assert cause in warnings(empty_repo)


PHASES = """\
# Task Plan: Tides

## Next Step
{}

## Phase Overview

### Phase 1: Read
- [x] Parse
- [ ] Left over
- Status: complete

### Phase 2: Draw [pending]
- **Owner:** Pat

### Phase 3: Ship
- [ ] Upload
- **Status:** in_progress
"""


@pytest.mark.parametrize("named", ["[The single next action.]", "Phase 3", "Parse", "Upload", ""])
def test_the_statuses_of_phases_decide_and_no_field_is_a_step(empty_repo, named):
    empty_repo.write("task_plan.md", PHASES.format(named))
    assert texts(empty_repo, "next") == ["Upload", "Phase 2: Draw"]
    for words in ("Upload", "Phase 3: Ship", "Phase 2: Draw"):
        assert step(empty_repo) == (words, True)
        empty_repo.journal("done", words)
    closed = PHASES.format(named).replace("pending", "complete").replace("in_progress", "complete")
    assert empty_repo.read("task_plan.md") == closed.replace("[ ] Upload", "[x] Upload")
    assert step(empty_repo) == ("Left over", False)


def test_the_next_step_of_a_task_plan_leads_until_it_is_done(empty_repo):
    empty_repo.write("task_plan.md", PHASES.format("Ask for the key"))
    assert step(empty_repo) == ("Ask for the key", True)
    empty_repo.journal("done", "Ask for the key")
    assert step(empty_repo) == ("Upload", True)
