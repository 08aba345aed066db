"""Which source leads, how old it is, what looks done, and the user's corrections."""

import os
from datetime import timedelta

import pytest

from journal.text.moments import now
from tests.driving import open_app
from tests.project import add_check, clock_out, findings, kinds, texts
from tests.repository import Repository


def steps(*names):
    return "# Plan\n\n## Next steps\n" + "".join(f"- [ ] {name}\n" for name in names)


def work(repo, count, days_ago=0):
    for _ in range(count):
        repo.commit_on(days_ago, "Work", {"app.py": os.urandom(4).hex()})


def day(days_ago):
    return (now() - timedelta(days=days_ago)).date().isoformat()


def leader(repo):
    return repo.json("sources")["sources"][0]["file"]


@pytest.fixture
def two(empty_repo):
    empty_repo.commit_on(40, "Plan", {"PROGRESS.md": steps("Old step")})
    empty_repo.commit_on(5, "Plan anew", {"TODO.md": steps("New step")})
    return empty_repo


def test_the_source_that_changed_last_leads_and_an_edit_counts_as_now(two):
    assert (leader(two), texts(two, "next")) == ("TODO.md", ["New step", "Old step"])
    two.append("PROGRESS.md", "- [ ] Another\n")
    assert leader(two) == "PROGRESS.md"


def test_the_file_of_the_last_clock_out_keeps_the_lead_while_it_has_a_step(empty_repo):
    empty_repo.write("specs/001-x/tasks.md", steps("Other step"))
    clock_out(empty_repo, "--next", "Own step", "--commit-all")
    empty_repo.append("specs/001-x/tasks.md", "- [ ] A later step\n")
    assert empty_repo.journal("next") == "Own step\n"
    empty_repo.journal("done", "Own step")
    assert empty_repo.journal("next") == "Other step\n"
    assert clock_out(empty_repo, "--next", "Again")["files"][0] == "PROGRESS.md"


def test_a_source_that_a_later_one_has_overtaken_is_old(empty_repo):
    empty_repo.commit_on(90, "Plan", {"PROGRESS.md": steps("Set up the project")})
    work(empty_repo, 4, 10)
    empty_repo.commit_on(1, "Plan anew", {"TODO.md": steps("New step")})
    assert texts(empty_repo, "next") == ["New step"]
    assert "Old: PROGRESS.md is 4 commits and 2 mo behind." in empty_repo.journal("brief")
    old = empty_repo.json("sources")["sources"][1]
    assert (old["live"], old["changed"], old["commits_behind"]) == (False, day(90), 4)
    assert findings(empty_repo) == []


def test_each_line_keeps_its_date_through_renumbering_renaming_and_a_checkout(empty_repo, tmp_path):
    empty_repo.commit_on(30, "Plan", {"TODO.md": "# TODO\n1. Fly\n"})
    empty_repo.commit_on(9, "More", {"TODO.md": "# TODO\n1. Fuel\n2. Fly\n"})
    empty_repo.git("mv", "TODO.md", "TASKS.md")
    empty_repo.commit_on(2, "Rename")
    clone = empty_repo.clone(tmp_path / "clone")
    clone.append("TASKS.md", "3. Land\n")
    written = [item["written"] for item in clone.json("status")["progress"]["next"]]
    assert written == [day(9), day(30), day(0)]


def test_a_file_older_than_the_recent_commits_is_dated_and_counted(empty_repo, monkeypatch):
    monkeypatch.setattr("journal.repo.ages._RECENT", 3)
    empty_repo.commit_on(30, "Plan", {"TODO.md": steps("Fly")})
    work(empty_repo, 6)
    (source,) = empty_repo.json("sources")["sources"]
    assert (source["changed"], source["commits_behind"]) == (day(30), 6)


def test_undated_decisions_notes_and_handoffs_have_their_age(empty_repo):
    files = {"DECISIONS.md": "# Decisions\n\n## Use UTC\n- Why: zones\n", "HANDOFF.md": "# Wings\n"}
    empty_repo.commit_on(800, "Notes", files)
    assert empty_repo.json("status")["decisions"][0]["written"] == day(800)
    assert empty_repo.journal("brief").count("2 y ago") == 2


@pytest.mark.parametrize(
    ("commits", "age", "is_behind"), [(10, 0, True), (3, 8, True), (9, 1, False), (2, 99, False)]
)
def test_behind_needs_no_clock_out(empty_repo, commits, age, is_behind):
    empty_repo.commit_on(age, "Plan", {"PROGRESS.md": steps("Fly")})
    work(empty_repo, commits)
    assert kinds(empty_repo) == ["behind"] * is_behind
    assert empty_repo.json("next")["next_is_clear"] == (commits < 3)
    clock_out(empty_repo, "--done", "Packed", "--commit")
    assert kinds(empty_repo) == []


def test_bots_a_shallow_clone_and_a_squash_raise_no_alarm(empty_repo, tmp_path):
    empty_repo.commit_on(50, "Plan", {"PROGRESS.md": steps("Add `app.py`")})
    for number in range(10):
        empty_repo.write("lock.txt", str(number))
        empty_repo.commit("Bump", "--author=dependabot[bot] <bot@example.com>")
    assert kinds(empty_repo) == []
    assert empty_repo.json("log")["sessions"] == []
    work(empty_repo, 10)
    shallow = empty_repo.clone(tmp_path / "shallow", "--depth=1")
    assert (kinds(shallow), shallow.json("next")["written"]) == ([], None)
    empty_repo.git("checkout", "-q", "--orphan", "squashed")
    empty_repo.commit("All")
    assert kinds(empty_repo) == []


def test_all_done_comes_with_its_age(empty_repo):
    empty_repo.commit_on(70, "Done", {"TODO.md": "# TODO\n- [x] Fly\n"})
    assert "All done in TODO.md (last changed 2 mo ago)" in empty_repo.journal("brief")


@pytest.mark.parametrize(
    ("step", "subject", "file", "is_marked"),
    [
        ("F5 Show metres", "feat(F5): units", "a.py", True),
        ("T-003 Show metres", "Units (T001-T004)", "a.py", True),
        ("Write `src/units.py`", "More", "src/units.py", True),
        ("Show tide heights in metres", "Tide heights are in metres", "a.py", True),
        ("Write `docs/units.md`", "More", "docs/units.md", True),
        ("Follow the advice in `docs/units.md`", "More", "docs/units.md", False),
        ("F5 Show metres", "feat(F50): other", "a.py", False),
        ("F5 Show metres", "WIP on F5", "a.py", False),
        ("Enable dark mode", "Disable dark mode", "a.py", False),
        ("Remove the legacy export endpoint", "Add the legacy export endpoint", "a.py", False),
        ("S3 upload for avatars", "Fix S3 credentials in CI", "a.py", False),
        ("Rate limit logins", "test: add failing test for rate limit logins", "a.py", False),
        ("T-12 Encrypt backups", "Refactor storage, needed before T-12", "a.py", False),
        ("Show tide heights in metres", "fix: tide heights in metres overflow", "a.py", False),
        ("Show tide heights in metres", "Sort the tide table", "a.py", False),
        ("Give level 2 a ground truth", "Give level 0 a ground truth", "a.py", False),
    ],
)
def test_a_step_looks_done_only_on_plain_evidence(empty_repo, step, subject, file, is_marked):
    empty_repo.commit_on(3, "Plan", {"TODO.md": steps(step, "Land")})
    commit = empty_repo.commit_on(2, subject, {file: "1"})
    assert empty_repo.json("next")["text"] == ("Land" if is_marked else step)
    assert kinds(empty_repo) == ["looks-done"] * is_marked
    evidence = empty_repo.json("status")["progress"]["next"][-1]["looks_done"]
    assert commit in evidence if is_marked else evidence is None
    assert "[x]" not in empty_repo.read("TODO.md")


def test_a_commit_from_before_the_step_was_written_is_no_evidence(empty_repo):
    empty_repo.commit_on(3, "feat(F5): units", {"a.py": "1"})
    empty_repo.commit_on(2, "Plan", {"TODO.md": steps("F5 Show metres")})
    assert kinds(empty_repo) == []


@pytest.fixture
def shipped(empty_repo):
    empty_repo.commit_on(3, "Plan", {"TODO.md": steps("F5 Show metres", "Land")})
    empty_repo.commit_on(2, "feat(F5): units", {"a.py": "1"})
    return empty_repo


def test_what_looks_done_is_ticked_or_dismissed_by_command(shipped):
    shipped.journal("drift", "--fix", "looks-done")
    assert "- [x] F5" in shipped.read("TODO.md")
    shipped.journal("undo")
    shipped.journal("drift", "--dismiss", "looks-done")
    assert shipped.journal("next") == "F5 Show metres\n"


async def test_and_with_one_key(shipped):
    async with open_app(shipped) as app:
        await app.sees("▸ ☐ Land", "done?")
        await app.press("j")
        await app.sees("Looks done")
        await app.press("x")
        await app.sees_no("done?")
        await app.press("space")
        await app.sees("Done  1")
    assert "- [x] F5" in shipped.read("TODO.md")


def test_a_tick_while_a_check_fails_shows_as_such(repo):
    add_check(repo, "false")
    repo.run("check")
    assert "ticked while tests failed" in repo.journal("done", "an empty month")
    assert "empty month (ticked while tests failed)" in repo.journal("brief")


def test_a_package_leads_inside_it_and_takes_its_writes(repo):
    repo.commit_on(
        9,
        "Packages",
        {"pk/a/TODO.md": steps("Of a"), "pk/b/TODO.md": steps("Of b"), "pk/a/src/x": ""},
    )
    inside = Repository(repo.path / "pk/a/src")
    inside.journal("add", "next", "More of a")
    assert texts(inside, "next")[:3] == [
        "Of a",
        "More of a",
        "Return an empty file for an empty month",
    ]
    assert "Of b" not in texts(inside, "next")
    assert "More of a" in repo.read("pk/a/TODO.md")
    assert repo.json("next")["file"] == "PROGRESS.md"
    assert "Of b" in texts(repo, "next")


def test_ignored_trees_and_fixtures_hold_no_source(empty_repo):
    empty_repo.write(".gitignore", "out/\n")
    for folder in ("out/x", "tests/fixtures", "node_modules/a", "docs/archive"):
        empty_repo.write(f"{folder}/TODO.md", steps("No"))
    assert empty_repo.json("sources")["sources"] == []


def test_dotfiles_in_the_home_folder_never_take_a_projects_writes(scratch_home):
    Repository(scratch_home).git("init", "-q")
    (scratch_home / "project").mkdir()
    Repository(scratch_home / "project").journal("add", "next", "Fly")
    assert (scratch_home / "project/PROGRESS.md").exists()
    assert not (scratch_home / ".journal").exists()


def test_corrections_go_to_the_config_alone(two):
    two.write("notes/ideas.txt", "## Soon\n- Sail\n- Row\n\n## Next steps\n- Swim\n")
    two.commit("Ideas")
    two.journal("sources", "use", "PROGRESS.md")
    assert two.journal("next") == "Old step\n"
    two.journal("sources", "ignore", "PROGRESS.md")
    assert texts(two, "next") == ["New step"]
    two.journal("sources", "use", "notes/ideas.txt")
    assert two.journal("next") == "Swim\n"
    two.journal("sources", "next-list", "soon")
    assert two.journal("next") == "Sail\n"
    two.journal("sources", "no-step", "sail")
    assert two.journal("next") == "Row\n"
    assert two.git("status", "--porcelain") == "?? .journal/"
    assert "does not exist" in two.run("sources", "use", "nothing.md").err


def test_a_doubt_says_how_to_settle_it_and_can_be_hidden(empty_repo):
    for name in "ab":
        empty_repo.write(f"openspec/changes/{name}/tasks.md", f"- [ ] 1.1 Do {name}\n")
    assert not empty_repo.json("next")["next_is_clear"]
    assert "journal sources use" in empty_repo.json("status")["warnings"][0]
    empty_repo.journal("sources", "hide", "same time")
    assert empty_repo.json("status")["warnings"] == []


async def test_the_pane_follows_every_source_and_corrects_the_lead(two):
    async with open_app(two) as app:
        await app.sees("TODO.md · 5 d ago", "▸ ☐ New step", "PROGRESS.md · 1 mo ago")
        two.write("specs/001-x/tasks.md", "- [ ] T001 From a new plan\n")
        await app.sees("001-x/tasks.md · uncommitted", "T001 From a new plan")
        await app.press("m")
        await app.sees("Ignore TODO.md")
        await app.press("end", "enter")
        await app.sees_no("New step")


def test_a_logs_entries_join_the_commits_that_wrote_them(empty_repo):
    log = "# Log\n"
    for number in (1, 2, 3):
        empty_repo.commit_on(4, f"Build {number}", {"app.py": str(number)})
        log += f"\n## Session {number}: part {number}\n- Built it\n"
        empty_repo.commit_on(4, "Log", {"PROGRESS.md": log})
    sessions = empty_repo.json("log")["sessions"]
    assert sorted((each["summary"], each["done"][-1]) for each in sessions) == [
        (f"Session {number}: part {number}", f"Build {number}") for number in (1, 2, 3)
    ]


@pytest.mark.parametrize(
    ("before", "after", "is_marked"),
    [
        ("", "class UserRead:\n", True),
        ("", "export function UserRead() {}\n", True),
        ("", "# one day: UserRead\n", False),
        ("class UserRead:\n", "class UserRead(Base):\n", False),
    ],
)
def test_a_step_looks_done_once_what_it_is_to_create_is_defined(
    empty_repo, before, after, is_marked
):
    empty_repo.commit_on(3, "Plan", {"TODO.md": steps("Create `UserRead`", "Land"), "a.py": before})
    empty_repo.commit_on(2, "More", {"a.py": after})
    assert kinds(empty_repo) == ["looks-done"] * is_marked


def test_a_task_that_is_described_by_fields_is_one_step(empty_repo):
    task = "### Task {}\n- **Status:** {}\n- **Blocked by:** #1\n- **Details:**\n  1. Wings\n\n"
    plan = task.format("1 — Taxi", "complete") + task.format("2 — Fly", "pending")
    empty_repo.write("PROGRESS.md", f"# Plan\n\n## Phase 1\n\n{plan}")
    progress = empty_repo.json("status")["progress"]
    assert ([i["text"] for i in progress["next"]], progress["blockers"]) == (["Task 2 — Fly"], [])


def test_a_step_is_doubtful_once_the_code_has_moved_on_until_a_clock_out(empty_repo):
    empty_repo.commit_on(1, "Plan", {"TODO.md": steps("Fly")})
    for number in range(3):
        assert empty_repo.json("next")["next_is_clear"]
        empty_repo.commit_on(1, "Work", {"a.py": str(number)})
    assert "3 commits of code came after" in empty_repo.run("next").err
    assert kinds(empty_repo) == []
    empty_repo.journal("out", "--summary", "Worked", "--done", "Packed")
    assert empty_repo.json("next")["next_is_clear"]


def test_a_clock_out_that_names_no_step_does_not_vouch_for_a_plan_left_long_ago(empty_repo):
    empty_repo.commit_on(300, "Plan", {"TODO.md": steps("Fly")})
    for number in range(10):
        empty_repo.commit_on(200, "Work", {"a.py": str(number)})
    empty_repo.journal("out", "--summary", "Unrelated")
    assert "its file is 10 commits" in empty_repo.run("next").err
    assert kinds(empty_repo) == ["behind"]


def test_a_clock_out_answers_for_the_commits_of_its_session(empty_repo):
    empty_repo.commit_on(1, "Plan", {"TODO.md": steps("Fly")})
    empty_repo.journal("in")
    for number in range(3):
        empty_repo.write("a.py", str(number))
        empty_repo.commit("Work")
    empty_repo.journal("out", "--summary", "Worked")
    assert empty_repo.json("next")["next_is_clear"]


def test_a_box_that_later_ticks_have_passed_is_doubtful(empty_repo):
    ticked = "".join(f"- [x] T00{number} Fly {number}\n" for number in (2, 3, 4))
    empty_repo.write("specs/001-trip/tasks.md", f"- [ ] T001 Ask\n{ticked}- [ ] T005 Land\n")
    assert "the work has gone past it" in empty_repo.run("next").err


def test_what_calls_itself_completed_is_not_in_progress(empty_repo):
    doing = "- Schema definition completed\n- Parser is nearly completed\n"
    empty_repo.write("PROGRESS.md", f"## In progress\n{doing}")
    assert empty_repo.journal("next") == "Parser is nearly completed\n"


def test_one_tick_does_not_make_an_old_plan_sure(empty_repo):
    empty_repo.commit_on(300, "Plan", {"TODO.md": steps("Fly", "Land")})
    work(empty_repo, 10)
    empty_repo.journal("done", "Fly")
    assert not empty_repo.json("next")["next_is_clear"]


def test_three_commits_and_a_shipped_step_are_behind(empty_repo):
    plan = "## Next steps\n- Export invoices as CSV\n- Add dark mode\n"
    empty_repo.commit_on(2, "Plan", {"PROGRESS.md": plan})
    kinds = []
    for number, subject in enumerate(["Export invoices as CSV", "Tidy", "Rename"]):
        empty_repo.commit_on(1, subject, {"app.py": str(number)})
        kinds.append("behind" in [each["kind"] for each in empty_repo.json("drift")["findings"]])
    assert kinds == [False, False, True]
