"""A step is sure only where it is declared, and a plan is finished only where nothing is open."""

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
    "work under way": ("## Current tasks\n* Liner\n* Pump\n## Next steps\n* Party\n", [5, 2]),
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


def test_a_plan_that_nothing_is_ticked_in_and_that_has_no_boxes_is_a_guess(journal_of):
    repo = journal_of(
        "# Plan\n### Task 1: Dig\nDeep.\n### Task 2: Line\n", "docs/plans/2026-01-02-pond.md"
    )
    assert (answer(repo)["text"], answer(repo)["next_is_clear"]) == ("Task 1: Dig", False)


def test_a_step_that_has_long_been_in_progress_is_a_guess(journal_of):
    task = "---\nid: task-{0}\ntitle: Step {0}\nstatus: {1}\n---\n"
    repo = journal_of(task.format(1, "In Progress"), "backlog/tasks/task-1 - Step.md")
    assert answer(repo)["next_is_clear"]
    for number in range(2, 22):
        journal_of(task.format(number, "Done"), f"backlog/tasks/task-{number} - Step.md")
    assert (answer(repo)["text"], answer(repo)["next_is_clear"]) == ("task-1 Step 1", False)
