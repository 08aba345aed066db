"""A step is sure only where it is declared, and a plan is finished only where nothing is open."""

import json

import pytest

from journal.progress.read.digest import read_progress

DECLARED = {
    "a plain section": "## Done\n- Dig\n## Next steps\n- Line it\n",
    "the one checklist": "## Stage 1\n- [x] Dig\n## Stage 2\n- [ ] Line it\n- [ ] Fill it\n",
    "its own work under way": (
        "## In progress\n- Pond liner seams\n## Next steps\n- Line it: glue the liner seams\n"
    ),
    "past old ones": "<details>\n\n- [ ] Old\n\n</details>\n\n## Now\n- [x] Dig\n- [ ] Line it\n",
}
GUESSED = {
    "two lists": ("## App\n### Next steps\n- One\n## Site\n### Next steps\n- Two\n", [3, 6]),
    "a list and boxes": ("- [x] Old\n- [ ] One\n## Remaining work\n- Two\n", [4, 2]),
    "a tick below": ("- [ ] One\n- [x] Old\n- [ ] Two\n", [1]),
    "a sentence": ("The API works. Next: One.\n", [1]),
    "a log": ("## 2026-01-02\n### Next steps\n- One\n", [3]),
    "options": ("## Next steps (optional)\n- One\n", [2]),
    "work under way": ("## Current tasks\n* Liner\n* Pump\n## Next steps\n* Party\n", [5, 2, 3]),
    "a newer entry": ("## Next steps\n- One\n## Log\n### 2026-01-02\nNext: Two\n", [2, 5]),
    "remarks beside a phase": (
        "## ✅ Phase 1\nDug.\n## ⬜ Phase 2\nTo line.\n## Open items\n- Soil\n",
        [6, 3],
    ),
    "notes on use": (
        "## 二\n- [x] 挖\n- [ ] 铺\n## 怎么用\n1. **当前任务**：翻页\n2. **下一步**：翻到最后\n",
        [6, 5, 3],
    ),
    "a paragraph": ("# Pond\n## Right now\nThe liner is half in, and the seams leak.\n", [3]),
}


@pytest.mark.parametrize("text", DECLARED.values(), ids=DECLARED)
def test_a_declared_step_is_sure(text):
    progress = read_progress(text)
    assert progress.steps()[0].text.startswith("Line it")
    assert (progress.next_is_clear, progress.rivals, progress.warnings) == (True, (), ())


@pytest.mark.parametrize(("text", "lines"), GUESSED.values(), ids=GUESSED)
def test_anything_else_is_a_guess_with_its_rivals(text, lines):
    progress = read_progress(text)
    assert not progress.next_is_clear and progress.guessed_since
    assert [rival.line for rival in progress.rivals] == lines


def test_a_box_in_indented_code_is_no_step():
    text = "## Next steps\n\nLike this:\n\n    - [ ] verb\n\nThe real ones:\n\n- [ ] Line it\n"
    assert [step.text for step in read_progress(text).steps()] == ["Line it"]


@pytest.fixture
def journal_of(empty_repo):
    def commit(text, file="PROGRESS.md"):
        empty_repo.write(file, text)
        empty_repo.commit("Plan")
        return empty_repo

    return commit


def answer(repo):
    return repo.json("next")


TWO_LISTS = (
    "# Pond\n\n## Water\n### Remaining\n- [ ] Line it\n- [ ] Fill it\n\n"
    "## Plants\n### Up next\n- [ ] Buy lilies\n- [ ] Pot them\n"
)


def test_a_guess_names_its_candidates_under_their_headings(journal_of):
    repo = journal_of(TWO_LISTS)
    found = answer(repo)
    assert (found["text"], found["next_is_clear"]) == ("Buy lilies", False)
    assert found["candidates"] == [
        {"text": "Buy lilies", "file": "PROGRESS.md", "line": 10, "parent": "Up next"},
        {"text": "Line it", "file": "PROGRESS.md", "line": 5, "parent": "Remaining"},
        {"text": "Pot them", "file": "PROGRESS.md", "line": 11, "parent": "Up next"},
    ]
    brief = repo.journal("brief")
    assert "a guess" in brief and "Line it (PROGRESS.md:5)" in brief
    assert brief.count("journal sources settle") == 1


def test_settling_on_the_head_of_a_list_settles_the_steps_after_it(journal_of):
    repo = journal_of(TWO_LISTS)
    repo.journal("sources", "settle", "Line it")
    assert repo.read("PROGRESS.md") == TWO_LISTS
    for step in ("Line it", "Fill it"):
        found = answer(repo)
        assert (found["text"], found["next_is_clear"], found["candidates"]) == (step, True, [])
        repo.journal("done", step)


@pytest.mark.parametrize("words", ["Pot them", "PROGRESS.md:11"])
def test_settling_on_any_other_step_puts_it_first_and_one_tick_ends_it(journal_of, words):
    repo = journal_of(TWO_LISTS)
    repo.journal("sources", "settle", words)
    repo.commit("Settle")
    assert (answer(repo)["text"], answer(repo)["next_is_clear"]) == ("Pot them", True)
    repo.journal("done", "Pot them")
    assert "- [ ] Pot them" not in repo.read("PROGRESS.md")
    assert answer(repo)["text"] == "Buy lilies"


def test_settling_on_what_is_no_step_writes_nothing(journal_of):
    repo = journal_of(TWO_LISTS)
    assert "No candidate or open step" in repo.run("sources", "settle", "Paint the shed").err
    assert repo.git("status", "--porcelain") == ""


def test_the_step_that_was_taken_up_is_the_sure_one(journal_of):
    repo = journal_of(TWO_LISTS)
    repo.journal("work", "start", "Fill it")
    assert (answer(repo)["text"], answer(repo)["next_is_clear"]) == ("Fill it", True)
    assert repo.run("next", "--json").err == ""


DONE = "# Pond\n\n## Stage 1\n- [x] Dig\n- [x] Line it\n"
STILL_OPEN = {
    "in a callout": "\n> [!NOTE]\n> - [ ] Fill it\n",
    "behind a number": "\n1) [ ] Fill it\n",
    "behind a plus": "\n+ [ ] Fill it\n",
    "below a ticked parent": "  - [ ] Fill it\n",
    "under a done title": "\n## Completed\n- [ ] Fill it\n- [x] Rest\n",
    "under an aside": "\n## Acceptance criteria\n- [ ] It holds water\n",
    "under an unknown title": "\n## Logged for later on (no hurry)\n- **Pump:** add a float\n",
    "a mark of its legend": "- 🟣 Fill it\n\nLegend: 🟣 = not started, 🟢 = done\n",
    "a pasted legend": "- 🟣 Fill it\n\n\x1b[1mLegend:\u00a0🟣\u00a0=\u00a0not started\x1b[0m\n",
    "a box of its legend": "- [o] Fill it\n\nKey: [o] open, [x] done\n",
    "in a sentence": "\nThe pump is ⏳ for now.\n",
}


@pytest.mark.parametrize("rest", STILL_OPEN.values(), ids=STILL_OPEN)
def test_any_open_mark_prevents_finished(journal_of, rest):
    repo = journal_of(DONE + rest)
    assert answer(repo).get("reason") != "finished"
    assert "All done" not in repo.journal("brief")


@pytest.mark.parametrize(
    "rest",
    [
        "",
        "\n## Out of scope\n- [ ] A bridge\n",
        "\n## Deferred\n- [ ] Koi\n",
        "\nLegend: ⬜ = to do\n",
    ],
)
def test_a_plan_is_finished_but_for_what_was_set_aside(journal_of, rest):
    found = answer(journal_of(DONE + rest))
    assert (found["reason"], found["next_is_clear"]) == ("finished", True)


def test_unread_work_in_another_plan_prevents_finished(journal_of):
    journal_of("# Plan\n### Task 1: Dig ✅\n### Task 2: Pump\n- Lay the hose\n", "plan.md")
    assert answer(journal_of(DONE))["reason"] == "no-plan"


def test_finding_nothing_shows_the_outline(journal_of):
    repo = journal_of("# Pond\n## Soil\nIt is clay.\n## Water\nIt is hard.\n")
    assert (answer(repo)["reason"], answer(repo)["next_is_clear"]) == ("no-plan", False)
    assert "No step found" in repo.journal("brief") and "- Water (line 4)" in repo.journal("brief")


def first(repo):
    found = answer(repo)
    return found["text"], found["next_is_clear"]


def candidates(repo):
    return [candidate["text"] for candidate in answer(repo)["candidates"]]


PLAN = ("# Plan\n### Task 1: Dig\nDeep.\n### Task 2: Line\n", "docs/plans/2026-01-02-pond.md")


def test_a_plan_that_nothing_is_ticked_in_is_sure_only_until_code_is_committed(journal_of):
    repo = journal_of(*PLAN)
    assert first(repo) == ("Task 1: Dig", True)
    journal_of("depth = 2\n", "pond.py")
    assert first(repo) == ("Task 1: Dig", False)


def test_a_plan_that_was_committed_with_its_code_is_a_guess(empty_repo, journal_of):
    empty_repo.write("pond.py", "depth = 2\n")
    assert first(journal_of(*PLAN)) == ("Task 1: Dig", False)


def issues(*rows):
    lines = (
        json.dumps({"id": f"p-{n}", "title": "Dig", "status": status, "priority": priority})
        for n, (status, priority) in enumerate(rows, 1)
    )
    return "\n".join(lines), ".beads/issues.jsonl"


@pytest.mark.parametrize(
    ("rows", "is_sure"),
    [
        ((("open", 1), ("open", 2)), True),
        ((("open", 1), ("open", 1)), False),
        ((("in_progress", 1), ("open", 1), ("open", 1)), True),
        ((("in_progress", 1), ("in_progress", 2)), False),
    ],
)
def test_a_tool_declares_a_step_only_where_it_has_no_equal(journal_of, rows, is_sure):
    assert first(journal_of(*issues(*rows))) == ("p-1 Dig", is_sure)


def board(journal_of, *statuses):
    for number, status in enumerate(statuses, 1):
        task = f"---\nid: task-{number}\ntitle: Dig\nstatus: {status}\n---\n"
        repo = journal_of(task, f"backlog/tasks/task-{number} - Dig.md")
    return repo


def test_the_numbers_of_a_board_are_its_order_until_the_work_leaves_it(journal_of):
    assert first(board(journal_of, "To Do", "To Do")) == ("task-1 Dig", True)
    repo = journal_of("---\nid: task-3\nstatus: Done\n---\n", "backlog/tasks/task-3 - Fill.md")
    assert first(repo) == ("task-1 Dig", False)


def test_a_task_that_cannot_be_read_is_a_candidate(journal_of):
    board(journal_of, "To Do")
    repo = journal_of("# Fill it\n", "backlog/tasks/task-2 - Fill-it.md")
    assert candidates(repo) == ["task-1 Dig", "task-2 Fill it"]


def features(*passing, names=("Dig", "Line", "Fill", "Plant", "Stock", "Fence", "Light")):
    rows = [{"description": name, "passes": name in passing} for name in names]
    return json.dumps(rows, indent=1), "feature_list.json"


def test_the_step_after_the_latest_tick_rivals_one_that_the_work_has_passed(journal_of):
    assert first(journal_of(*features("Fill", "Plant"))) == ("Dig", True)
    repo = journal_of(*features("Fill", "Plant", "Stock"))
    assert candidates(repo) == ["Dig", "Fence", "Line"]


def test_a_box_is_a_guess_once_newer_ones_were_ticked_above_it(journal_of):
    journal_of("- [ ] Dig\n")
    assert first(journal_of("- [x] Paint\n- [x] Sweep\n- [x] Oil\n- [ ] Dig\n")) == ("Dig", False)


def test_the_step_that_was_written_last_is_a_candidate(journal_of):
    text = "## Remaining\n- Dig\n- Line\n- Fill\n"
    journal_of(text)
    assert candidates(journal_of(text + "- Mend the pump\n")) == ["Dig", "Mend the pump", "Line"]


def test_a_step_is_a_guess_when_the_latest_commit_has_its_words(empty_repo, journal_of):
    names = ("Dig", "Handle frozen pipes", "Fill")
    journal_of(*features(names=names))
    text, file = features("Dig", names=names)
    empty_repo.write(file, text)
    empty_repo.write("pipes.py", "")
    empty_repo.commit("Handle the frozen pipes at last")
    assert first(empty_repo) == ("Handle frozen pipes", False)


def test_a_step_that_only_looks_done_stays_a_candidate(empty_repo, journal_of):
    journal_of("- [x] T1 Dig\n- [ ] T2 Line\n- [ ] T3 Fill\n", "specs/001-pond/tasks.md")
    empty_repo.write("liner.py", "")
    empty_repo.commit("T2: line it")
    assert candidates(empty_repo) == ["T3 Fill", "T2 Line"]


def test_the_words_of_a_commit_that_lists_several_things_are_not_mixed(empty_repo, journal_of):
    journal_of("## Next steps\n- Verify the pump filter\n")
    empty_repo.write("pump.py", "")
    empty_repo.commit("Add the pump, a light filter, and verify the fence")
    assert empty_repo.json("drift")["findings"] == []


def test_a_listed_step_that_has_long_been_waiting_is_a_guess_until_it_is_settled(journal_of):
    for number in range(21):
        repo = journal_of(f"## Next steps\n- Dig\n## Notes\nDay {number}.\n")
    assert first(repo) == ("Dig", False)
    repo.journal("sources", "settle", "Dig")
    assert first(repo) == ("Dig", True)


def test_the_log_beside_a_finished_plan_prevents_finished_only_if_it_is_newer(empty_repo):
    text, file = features("Dig", names=["Dig"])
    log = "## 2026-01-02\nDug it.\n"
    empty_repo.commit_on(2, "Dig", {file: text, "progress.txt": log})
    assert answer(empty_repo)["reason"] == "finished"
    empty_repo.commit_on(1, "Note", {"progress.txt": log + "## 2026-01-03\nIt leaks.\n"})
    assert answer(empty_repo)["reason"] == "no-plan"


@pytest.mark.parametrize(
    ("plan", "line"),
    [
        (issues(("blocked", 1)), "1 blocked. The first (.beads/issues.jsonl:1): p-1 Dig"),
        (("- [x] Dig\n- [!] Line\n", "TODO.md"), "1 blocked. The first (TODO.md:2): Line"),
    ],
)
def test_a_plan_that_is_all_blocked_points_to_its_blockers(journal_of, plan, line):
    repo = journal_of(*plan)
    assert f"No step is ready in {plan[1]}: {line}" in repo.journal("brief")
    assert line in repo.run("next").err


def test_a_current_tag_that_task_master_lacks_is_named(journal_of):
    journal_of('{"currentTag": "koi"}', ".taskmaster/state.json")
    tags = {"master": {"tasks": [{"id": 1, "title": "Dig"}]}}
    repo = journal_of(json.dumps(tags), ".taskmaster/tasks/tasks.json")
    assert first(repo) == ("1 Dig", False)
    assert "names the tag `koi`" in repo.run("next").err


def test_a_typed_task_is_the_step_of_next_and_of_the_brief_until_it_is_done(journal_of):
    repo = journal_of("# Pond\n\n## Next steps\n- Dig\n")
    repo.journal("in", "Mend the pump")
    assert first(repo) == ("Mend the pump", True)
    current, planned = repo.journal("brief").splitlines()[1:3]
    assert current.startswith("Current step") and current.endswith(": Mend the pump")
    assert planned.startswith("After it (PROGRESS.md:4") and planned.endswith(": Dig")
    repo.journal("out", "--summary", "Mended", "--done", "Mend the pump")
    assert first(repo) == ("Dig", True)


def test_a_step_that_has_long_been_in_progress_is_a_guess(journal_of):
    task = "---\nid: task-{0}\ntitle: Step {0}\nstatus: {1}\n---\n"
    repo = journal_of(task.format(1, "In Progress"), "backlog/tasks/task-1 - Step.md")
    assert answer(repo)["next_is_clear"]
    for number in range(2, 22):
        journal_of(task.format(number, "Done"), f"backlog/tasks/task-{number} - Step.md")
    assert (answer(repo)["text"], answer(repo)["next_is_clear"]) == ("task-1 Step 1", False)
