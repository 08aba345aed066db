"""What the commands write, and where. Each test compares whole files."""

import pytest

from tests.progress.edits import START, dated, section
from tests.project import add_check, clock_out, findings, replace, texts

BILLING = """\
# Billing

Notes for whoever picks this up.

## Phase 3: exports (under way)

Finance needs these by May.

- [ ] Return an empty file for an empty month
- [ ] Add an `include_drafts` parameter

## 2026-04-18: retries
Export returns 500 when a month is empty; not looked into yet.
"""
PROSE = (
    "# Progress\n\nThe pond is dug. The next step is to add the pump. It needs an electrician.\n"
)


@pytest.fixture
def start(empty_repo):
    """Commits some code and these files, and gives the commit."""

    def commit(files):
        for file, text in {"app.py": "x = 1\n", **files}.items():
            empty_repo.write(file, text)
        return empty_repo.commit("Start")

    return commit


def changed(repo):
    lines = repo.git("status", "--porcelain", "-uall").splitlines()
    return sorted(line.split()[-1] for line in lines if ".journal" not in line)


def step(repo):
    found = repo.json("next")
    return found["text"], found["next_is_clear"]


def test_a_clock_out_in_the_owners_own_file(empty_repo, start):
    commit = start({"PROGRESS.md": BILLING})
    add_check(empty_repo)
    done = ("--done", "Return an empty file", "--done", "Export returns 500")
    result = clock_out(empty_repo, *done, "--next", "Stream large exports", summary="Months export")
    ours = section(
        dated("Months export", commit) + " Tests: 58 passed.", "- [ ] Stream large exports"
    )
    assert empty_repo.read("PROGRESS.md") == (
        BILLING.replace("## Phase 3", f"{ours}\n## Phase 3").replace("[ ] Return", "[x] Return")
    )
    assert result["session"]["done"] == ["Return an empty file for an empty month", done[3]]
    assert [each for each in result["remarks"] if "journal sources next-list TITLE" in each]
    assert step(empty_repo) == ("Stream large exports", True)
    clock_out(empty_repo, "--done", "Stream large exports")
    assert empty_repo.read("PROGRESS.md") == BILLING.replace("[ ] Return", "[x] Return")


@pytest.mark.parametrize(
    "text",
    [
        "## Two\n- [ ] Line\n\n## Modules\n| File | Status |\n|-|-|\n| `a.py` | ✅ Written |\n",
        "## Now, 2025-03-09\n\nDug.\n\n## Blockers (Day 1, historical)\n\n- No spade\n",
        "## Completed\n\n### Day 3 — Pump ✅\n\n- Hose\n\n### Day 2 — Liner ✅\n\n- Sheet\n",
        "## Test Results\n**Date**: 2025-02-02\n## Changelog\n### v0.1.2 (2025-02-03)\n- Slabs\n",
    ],
    ids=["a table of files", "a historical list", "numbered days", "a changelog"],
)
def test_a_summary_alone_writes_nothing_and_the_rest_goes_into_the_section(empty_repo, start, text):
    commit = start({"PROGRESS.md": f"# P\n\n{text}"})
    clock_out(empty_repo)
    assert changed(empty_repo) == []
    clock_out(empty_repo, "--next", "Buy lilies", "--blocker", "No permit")
    ours = section(dated(commit=commit), "- [ ] Buy lilies", "**Blocked**", "- No permit")
    assert empty_repo.read("PROGRESS.md") == f"# P\n\n{ours}\n{text}"


def test_a_tick_renumbers_no_list_that_is_cited(empty_repo, start):
    text = "# Plan\n\n## Done\n\n## Next steps\n\n1. Line\n2. Pump\n\n## Notes\n\nItem 2 is hard.\n"
    start({"PLAN.md": text})
    clock_out(empty_repo, "--done", "Line")
    assert empty_repo.read("PLAN.md") == text.replace("1. Line", "1. [x] Line")
    assert changed(empty_repo) == ["PLAN.md"]


def test_a_tick_leaves_the_other_bare_bullets_of_a_to_do_list_open(empty_repo, start):
    start({"TODO.md": "# TODO\n\n- Fly\n- Land\n"})
    empty_repo.journal("done", "Fly")
    assert empty_repo.read("TODO.md") == "# TODO\n\n- [x] Fly\n- Land\n"
    assert texts(empty_repo, "next") == ["Land"]


def test_a_step_in_prose_is_answered_for_as_long_as_its_words_stand(empty_repo, start, tmp_path):
    commit = start({"PROGRESS.md": PROSE})
    empty_repo.journal("done", "add the pump")
    clock_out(empty_repo)
    ours = section(dated(commit=commit), "- [x] add the pump <!-- said in this file -->")
    assert empty_repo.read("PROGRESS.md") == f"{PROSE}\n{ours}"
    empty_repo.commit("Clock out")
    assert empty_repo.clone(tmp_path / "clone").json("next")["reason"] == "finished"
    replace(empty_repo, "PROGRESS.md", " The next step is to add the pump.", "")
    clock_out(empty_repo)
    assert empty_repo.read("PROGRESS.md") == PROSE.replace(" The next step is to add the pump.", "")


@pytest.mark.parametrize("heading", ["## 2026-04-0{}\n", "- 2026-04-0{}\n  - "])
def test_the_same_words_written_again_are_a_new_step(empty_repo, start, heading):
    entry = "\n" + heading + "It works. Next: run the tests.\n"
    start({"PROGRESS.md": "# Log\n" + entry.format(1)})
    clock_out(empty_repo, "--done", "run the tests")
    assert texts(empty_repo, "next") == []
    empty_repo.append("PROGRESS.md", entry.format(2))
    assert "run the tests" in texts(empty_repo, "next")


def test_a_heading_in_another_tools_plan_is_answered_in_the_journals_file(empty_repo, start):
    plan = "openspec/changes/map/tasks.md"
    start({plan: "### Task 1: Coast\n\n### Task 2: Legend\n", "PROGRESS.md": "# Notes\n"})
    empty_repo.journal("done", "Task 1")
    ours = section(f"- [x] Task 1: Coast <!-- said in {plan} -->")
    assert (changed(empty_repo), empty_repo.read("PROGRESS.md")) == (
        ["PROGRESS.md"],
        f"# Notes\n\n{ours}",
    )
    assert texts(empty_repo, "next") == ["Task 2: Legend"]


def test_an_answer_to_an_ignored_file_stays_in_this_clone(empty_repo, start):
    start({".gitignore": "HANDOFF.md\n", "HANDOFF.md": PROSE, "PROGRESS.md": "# Notes\n"})
    empty_repo.journal("done", "add the pump")
    assert (changed(empty_repo), texts(empty_repo, "next")) == ([], [])
    assert empty_repo.read("HANDOFF.md") == PROSE


def test_a_given_step_that_repeats_the_owners_is_one_step(empty_repo, start):
    start({"PROGRESS.md": BILLING})
    clock_out(empty_repo, "--next", "Add an `include_drafts` parameter")
    assert texts(empty_repo, "next") == [
        "Add an `include_drafts` parameter",
        "Return an empty file for an empty month",
    ]
    clock_out(empty_repo, "--done", "include_drafts")
    assert empty_repo.read("PROGRESS.md") == BILLING.replace("[ ] Add", "[x] Add")


def test_a_chosen_list_takes_new_steps_until_the_answer_is_changed(empty_repo, start):
    commit = start({"PROGRESS.md": BILLING})
    empty_repo.journal("sources", "next-list", "Phase 3")
    assert not clock_out(empty_repo, "--done", "empty file", "--next", "Stream")["remarks"]
    text = BILLING.replace("[ ] Return", "[x] Return").replace(
        "- [ ] Add", "- [ ] Stream\n- [ ] Add"
    )
    assert (empty_repo.read("PROGRESS.md"), step(empty_repo)) == (text, ("Stream", True))
    empty_repo.journal("sources", "next-list", "journal's section")
    assert not clock_out(empty_repo, "--next", "Zip")["remarks"]
    ours = section(dated(commit=commit), "- [ ] Zip")
    assert empty_repo.read("PROGRESS.md") == text.replace("## Phase 3", f"{ours}\n## Phase 3")


@pytest.mark.parametrize("change", ["a second title", "a wording"])
def test_a_title_that_does_not_name_one_list_chooses_no_place(empty_repo, start, change):
    start({"PROGRESS.md": "# P\n\n## This week\n- A\n"})
    if change == "a wording":
        empty_repo.write(".journal/config.toml", '[headings]\nnext = ["This week"]\n')
    else:
        empty_repo.journal("sources", "next-list", "This week")
        empty_repo.append("PROGRESS.md", "\n## This week\n- B\n")
    before = empty_repo.read("PROGRESS.md")
    empty_repo.journal("add", "next", "New")
    assert empty_repo.read("PROGRESS.md") == before.replace(
        "\n\n", f"\n\n{section('- [ ] New')}\n", 1
    )


@pytest.mark.parametrize(
    ("files", "written"),
    [
        (["steering/PROGRESS.md"], "steering/PROGRESS.md"),
        (["steering/PROGRESS.md", "ROADMAP.md"], "steering/PROGRESS.md"),
        (["docs/DEVLOG.md"], "docs/DEVLOG.md"),
        (["HANDOFF.md"], "HANDOFF.md"),
        (["TODO.md", "PLAN.md"], "TODO.md"),
        (["TODO.md", "docs/progress.md"], "docs/progress.md"),
        (["web/PROGRESS.md", "web/package.json", "PLAN.md"], "PLAN.md"),
        (["web/PROGRESS.md", "api/PROGRESS.md"], "PROGRESS.md"),
        (["task_plan.md"], "PROGRESS.md"),
        (["IMPLEMENTATION_PLAN.md"], "PROGRESS.md"),
    ],
)
def test_a_step_goes_to_the_owners_journal_wherever_it_lies(empty_repo, start, files, written):
    start(dict.fromkeys(files, "# Notes\n\n## Next steps\n- Line the pond\n"))
    clock_out(empty_repo, "--next", "Buy lilies")
    assert (changed(empty_repo), step(empty_repo)) == ([written], ("Buy lilies", True))


def test_a_plan_without_steps_comes_before_an_empty_file_and_a_new_one(empty_repo, start):
    start({".agent/PLAN.md": "# Plan\n\n## Aim\nA pond.\n", "progress.txt": ""})
    clock_out(empty_repo, "--next", "Buy lilies")
    assert (changed(empty_repo), step(empty_repo)) == ([".agent/PLAN.md"], ("Buy lilies", True))


def test_a_fresh_journal_in_another_folder_comes_before_one_that_was_left(empty_repo):
    empty_repo.commit_on(60, "Plan", {"PROGRESS.md": "## Next steps\n- Old\n"})
    for number in range(4):
        empty_repo.commit_on(20, "Work", {"app.py": str(number)})
    empty_repo.commit_on(1, "Plan anew", {"docs/memory/PROGRESS.md": "## Next steps\n- New\n"})
    clock_out(empty_repo, "--next", "Buy lilies")
    assert changed(empty_repo) == ["docs/memory/PROGRESS.md"]
    assert step(empty_repo) == ("Buy lilies", True)


def test_a_focus_that_stands_in_for_a_step_can_be_finished(empty_repo, start):
    text = "# Context\n\n## Current Focus\nThe wooden board.\n"
    start({"PROGRESS.md": text})
    empty_repo.journal("done", empty_repo.json("next")["text"])
    ours = section("- [x] The wooden board. <!-- said in this file -->")
    assert empty_repo.read("PROGRESS.md") == text.replace("## Current", f"{ours}\n## Current")
    assert texts(empty_repo, "next") == []


def test_ticking_a_tools_plan_makes_no_file_and_kiros_last_subtask_closes_its_parent(
    empty_repo, start
):
    file, text = ".kiro/specs/map/tasks.md", "- [ ] 1. Map\n- [x] 1.1 Coast\n- [ ] 1.2 Legend\n"
    start({file: text + "- [ ]* 1.3 Tests\n"})
    clock_out(empty_repo, "--done", "1.2")
    assert changed(empty_repo) == [file]
    assert empty_repo.read(file) == text.replace("[ ]", "[x]") + "- [ ]* 1.3 Tests\n"


@pytest.mark.parametrize("where", ["uncommitted", "committed", "in a clone"])
@pytest.mark.parametrize("file", ["PROGRESS.md", "IMPLEMENTATION_PLAN.md"])
def test_once_the_owner_names_other_steps_neither_is_sure(empty_repo, start, tmp_path, file, where):
    start({file: "# Plan\n\n## Remaining\n1. Line the pond\n2. Add the pump\n"})
    clock_out(empty_repo, "--done", "Line the pond", "--next", "Buy lilies")
    if where != "uncommitted":
        empty_repo.commit("Clock out")
    assert step(empty_repo) == ("Buy lilies", True)
    replace(empty_repo, file, "Add the pump", "Build the bridge")
    if where != "uncommitted":
        empty_repo.commit("Move on")
    reader = empty_repo.clone(tmp_path / "clone") if where == "in a clone" else empty_repo
    # In the owner's file the section still stands first. A file that we made gives way.
    assert step(reader) == ("Buy lilies" if file == "PROGRESS.md" else "Build the bridge", False)
    assert sorted(texts(reader, "next")) == ["Build the bridge", "Buy lilies"]
    clock_out(reader, "--next", "Buy lilies")
    assert step(reader) == ("Buy lilies", True)


def test_given_steps_lead_until_a_tools_pointer_moves(empty_repo, start):
    plans = {
        f".planning/{name}/task_plan.md": f"# Plan\n\n## Next Step\n{first}\n"
        for name, first in (("tides", "Parse the table"), ("billing", "Draft the invoice"))
    }
    start(
        {**plans, ".planning/.active_plan": "tides\n", ".planning/tides/progress.md": "- [x] A\n"}
    )
    clock_out(empty_repo, "--next", "Round the heights")
    assert (changed(empty_repo), step(empty_repo)) == (["PROGRESS.md"], ("Round the heights", True))
    empty_repo.write(".planning/.active_plan", "billing\n")
    assert step(empty_repo) == ("Draft the invoice", True)
    clock_out(empty_repo, "--done", "Draft the invoice", "--next", "Send it")
    assert {file: empty_repo.read(file) for file in plans} == plans
    assert step(empty_repo) == ("Send it", True)


def test_the_last_clock_out_outranks_the_owners_older_state(empty_repo, start):
    text = "# P\n\n## Where we are\nTests: 31/33 passing\n"
    start({"PROGRESS.md": text})
    add_check(empty_repo)
    empty_repo.journal("check")
    assert [each["kind"] for each in findings(empty_repo)] == ["test-claim"]
    clock_out(empty_repo)
    assert (empty_repo.read("PROGRESS.md"), findings(empty_repo)) == (text, [])
    assert "31/33" not in empty_repo.journal("brief")
    replace(empty_repo, "PROGRESS.md", "31/33", "32/33")
    assert [each["kind"] for each in findings(empty_repo)] == ["test-claim"]


def test_damaged_marks_stop_a_write_and_name_the_line(empty_repo, start):
    start({"PROGRESS.md": f"# P\n\n{START}\n- [ ] A\n"})
    outcome = empty_repo.run("out", "--summary", "Worked", "--next", "B")
    assert outcome.code == 1 and "PROGRESS.md:3 has only one mark" in outcome.err
    assert changed(empty_repo) == [] and not (empty_repo.path / ".journal/sessions").exists()


def test_a_private_journal_copies_nothing_and_follows_the_teams_file(empty_repo, start):
    start({"PROGRESS.md": "# P\n\n## Next steps\n- Write the parser\n- Test it\n"})
    empty_repo.journal("init", "--private")
    empty_repo.journal("add", "next", "My own step")
    empty_repo.journal("done", "Test it")
    assert "parser" not in empty_repo.read(".journal/PROGRESS.md")
    assert sorted(texts(empty_repo, "next")) == ["My own step", "Write the parser"]
    assert empty_repo.git("status", "--porcelain") == ""
    replace(empty_repo, "PROGRESS.md", "Write the parser", "Ship the release")
    empty_repo.commit("A colleague moves on")
    clock_out(empty_repo)
    assert sorted(texts(empty_repo, "next")) == ["My own step", "Ship the release"]


def test_an_earlier_private_copy_loses_nothing_and_repeats_nothing(empty_repo, start):
    start({"PROGRESS.md": "# P\n\n## Done\n- Theirs\n\n## Next steps\n- Mine\n- Both\n- New\n"})
    empty_repo.journal("init", "--private")
    copy = "# P\n\n## Done\n- Mine\n\n## Next steps\n- Theirs\n- Both\n- Private\n"
    empty_repo.write(".journal/PROGRESS.md", copy)
    assert sorted(texts(empty_repo, "next")) == ["Both", "New", "Private"]
    empty_repo.journal("done", "Both")
    assert sorted(texts(empty_repo, "next")) == ["New", "Private"]
    assert empty_repo.git("status", "--porcelain") == ""
