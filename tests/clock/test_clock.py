"""Clocking in and out, on the files that people have."""

import os

import pytest

from journal.text.diffs import text_diff
from tests.project import add_check, clock_out, findings, move_clock_in_back, records, texts
from tests.repository import SAMPLES, Repository

PROGRESS_SAMPLES = sorted(set(os.listdir(SAMPLES / "progress")) - {"conflicted.md"})


def test_a_clock_out_changes_exactly_these_lines(repo):
    add_check(repo)
    before = repo.read("PROGRESS.md")
    repo.journal("in", "Return an empty file for an empty month")
    repo.journal("work", "set", "--scope", "billing/*", "--prove-with", "tests")
    repo.write("billing/export.py", "EMPTY = ''\n")
    repo.git("add", "billing")
    repo.git("commit", "-qm", "fix: export empty months")
    commit = repo.git("rev-parse", "--short=7", "HEAD")
    options = ["--done", "Return an empty file", "--done", "Export returns 500"]
    summary = "Empty months export an empty file"
    clock_out(repo, *options, "--next", "Stream large exports", summary=summary)

    expected = before
    for old, new in {
        before.splitlines()[3]: f"- Latest commit: {commit} (fix: export empty months)",
        "57/58 passing (test_export_empty_month fails)": "58/58 passing",
        "- Export returns 500 for a month without invoices\n": "",
        "1. Return an empty file for an empty month": "1. Stream large exports",
        "- [x] PDF rendering\n": "- [x] PDF rendering\n"
        "- [x] Return an empty file for an empty month\n"
        "- [x] Fixed: Export returns 500 for a month without invoices\n",
    }.items():
        expected = expected.replace(old, new)
    assert repo.read("PROGRESS.md") == expected
    record = repo.read(*records(repo, "sessions"))
    for part in (
        "---\nformat: 1\nid: ",
        'task: "Return an empty file for an empty month"\n',
        f'branch: "main"\ncommits: ["{commit}"]\nfiles: ["billing/export.py"]\n',
        'checks:\n  - {name: "tests", result: "passed", passed: 58, total: 58, tree: "',
        'contract: "followed"\n',
        f"---\n# {summary}\n\n## Done\n- Return an empty file for an empty month\n",
        "\n## Next\n1. Stream large exports\n",
    ):
        assert part in record
    assert findings(repo) == []
    assert repo.json("work", "list")["tasks"][0]["status"] == "done"


@pytest.mark.parametrize(
    ("language", "done", "step", "title", "count"),
    [
        ("en", "return an EMPTY", "Stream large exports", "Stream with cursors", "58/58 passing"),
        ("ko", "중복 발송 수정", "재시도 간격 조정", "재시도는 큐에서", "58/58 통과"),
    ],
)
def test_the_next_clock_in_starts_from_what_was_left(repo, language, done, step, title, count):
    repo.use_sample(f"progress/sections-{language}.md", "PROGRESS.md")
    repo.use_sample(f"decisions/dated-{language}.md", "DECISIONS.md")
    add_check(repo)
    repo.journal("in")
    repo.write("app.py", "VALUE = 2\n")
    repo.journal("decide", title, "--why", "x")
    clock_out(repo, "--done", done, "--next", step, "--commit-all", summary="요약 summary")
    brief = repo.json("in")["text"]
    assert brief.splitlines()[2].endswith(step)
    for part in ("요약 summary", title, count, "tests passed 58/58 (verified"):
        assert part in brief
    assert findings(repo) == []


@pytest.mark.parametrize("sample", PROGRESS_SAMPLES)
def test_every_progress_sample_takes_every_edit(tmp_path, sample):
    folder = Repository(tmp_path)
    folder.use_sample(f"progress/{sample}", "PROGRESS.md")
    original, steps = folder.read("PROGRESS.md"), texts(folder, "next")
    folder.journal("in")
    for name, role in (("next", "next"), ("doing", "doing"), ("blocker", "blockers")):
        folder.journal("add", name, f"Zebra {name}")
        assert f"Zebra {name}" in texts(folder, role)
    folder.journal("done", "zebra doing")
    clock_out(folder, "--done", "zebra blocker", "--done", "Extra", "--next", "Yak first")
    progress = folder.json("status")["progress"]
    is_plain = sample.startswith("sections") or sample in ("memory-bank-zh.md", "state-then-log.md")
    rest = [*steps, "Zebra next"] if is_plain else ["Zebra next", *steps]
    assert [item["text"] for item in progress["next"]] == ["Yak first", *rest]
    assert "Zebra" not in str([progress["doing"], progress["blockers"]])
    for _ in range(5):
        folder.journal("undo")
    assert folder.read("PROGRESS.md") == original


@pytest.mark.parametrize("sample", sorted(os.listdir(SAMPLES / "decisions")))
def test_every_decision_sample_takes_a_decision_and_its_successor(tmp_path, sample):
    folder = Repository(tmp_path)
    folder.use_sample(f"decisions/{sample}", "DECISIONS.md")
    count = len(folder.json("status")["decisions"])
    folder.journal("decide", "Use zebras", "--why", "stripes", "--rejected", "horses")
    folder.journal("decide", "Use yaks", "--why", "wool", "--supersedes", "zebras")
    read = {each["title"]: each for each in folder.json("status")["decisions"]}
    assert len(read) == count + 2
    assert (read["Use yaks"]["why"], read["Use zebras"]["status"]) == ("wool", "superseded")
    assert "zebras" not in folder.journal("brief").partition("Use yaks")[0]


def test_conflict_markers_stop_every_write_and_the_session_stays_open(repo):
    repo.journal("in")
    repo.use_sample("progress/conflicted.md", "PROGRESS.md")
    for command in ("add next x", "done rate", "out --summary x"):
        outcome = repo.run(*command.split())
        assert outcome.code == 1 and "PROGRESS.md:4" in outcome.err and "conflict" in outcome.err
    assert len(repo.json("status")["open_sessions"]) == 1


def test_clocking_in_twice_opens_one_session_and_a_second_task_gets_a_word(repo):
    first = repo.json("in", "Paging")["session"]["id"]
    assert repo.json("in")["session"]["id"] == first
    assert "second step" in repo.journal("in", "Sorting")
    tasks = [(task["task"], task["status"]) for task in repo.json("work", "list")["tasks"]]
    assert tasks == [("Sorting", "active"), ("Paging", "paused")]


def test_a_step_ticked_in_the_session_is_not_done_twice_by_the_clock_out(repo):
    repo.journal("in")
    repo.journal("done", "document the")
    session = clock_out(repo, "--done", "document the", "--done", "PDF rendering")["session"]
    assert texts(repo, "done")[1:] == ["PDF rendering", "Document the export endpoint"]
    assert session["done"][0] == "Document the export endpoint"


def test_a_failing_check_is_one_known_issue_until_it_passes(repo):
    add_check(repo)
    before = texts(repo, "blockers")
    repo.write("app.py", "BUG\n")
    clock_out(repo)
    clock_out(repo, "--blocker", "No staging")
    first, *rest = texts(repo, "blockers")
    assert "tests" in first and rest == ["No staging", *before]
    repo.write("app.py", "fixed\n")
    clock_out(repo, "--no-check")
    assert "57/58" in texts(repo, "state")[1] and texts(repo, "blockers")[0] == first
    clock_out(repo)
    assert texts(repo, "blockers") == rest


def test_commit_takes_the_journal_alone_and_leaves_the_index(repo):
    repo.write("app.py", "staged\n")
    repo.write("new.py", "staged\n")
    repo.git("add", "-A")
    repo.write("app.py", "not staged\n")
    index = repo.git("ls-files", "-s", "*.py")
    clock_out(repo, "--next", "More", "--commit")
    committed = repo.git("show", "--name-only", "--format=").splitlines()
    assert committed == [*records(repo, "sessions"), "PROGRESS.md"]
    assert repo.git("ls-files", "-s", "*.py") == index
    assert repo.git("status", "--porcelain") == "MM app.py\nA  new.py"


def test_commit_all_commits_the_work_first_whatever_its_files_are_called(repo):
    names = ["-rf", ":colon", "[id] *.py", 'quo"te', "한글.py"]
    for name in names:
        repo.write(name, name)
    repo.git("mv", "app.py", "main.py")
    result = clock_out(repo, "--commit-all")
    assert result["session"]["files"] == sorted([*names, "app.py", "main.py"])
    assert texts(repo, "state")[0] == f"Latest commit: {result['commits'][0]} (Worked)"
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("flag", ["--commit", "--commit-all"])
def test_a_hook_that_refuses_the_commit_loses_nothing(repo, flag):
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\necho 'lint says no'\nexit 1\n")
    (repo.path / ".git/hooks/pre-commit").chmod(0o755)
    repo.write("new.py", "work\n")
    index = repo.git("ls-files", "-s")
    outcome = repo.run("out", "--summary", "Worked", "--next", "More", flag)
    assert outcome.code == 0 and "lint says no" in outcome.err
    assert (repo.git("ls-files", "-s"), repo.read("new.py")) == (index, "work\n")
    assert texts(repo, "next")[0] == "More" and len(records(repo, "sessions")) == 1


def test_a_session_that_touched_a_great_many_long_paths_can_clock_out(repo):
    repo.journal("in")
    for number in range(200):
        repo.write(f"{'폴더' * 30}/{'파일' * 30}{number}.py", "")
    clock_out(repo)
    assert repo.json("status")["last_session"]["summary"] == "Worked"
    repo.commit("All of it")
    assert findings(repo) == []


def test_a_commit_subject_that_a_legacy_file_cannot_hold_does_not_stop_a_clock_out(repo):
    repo.write(".journal/config.toml", '[files]\nencoding = "cp1252"\n')
    repo.write("PROGRESS.md", (repo.read("PROGRESS.md") + "4. Café\n").encode("cp1252"))
    repo.write("app.py", "VALUE = 2\n")
    repo.commit("🎉 Déjà")
    clock_out(repo)
    assert "(? Déjà)".encode("cp1252") in (repo.path / "PROGRESS.md").read_bytes()
    assert "cannot hold '한'" in repo.run("add", "next", "한글").err


def test_a_long_file_that_changed_all_over_gets_a_short_true_diff(tmp_path):
    folder = Repository(tmp_path)
    folder.write("PROGRESS.md", "".join(f"Line {number}\n" for number in range(3000)))
    folder.journal("in")
    folder.write("PROGRESS.md", folder.read("PROGRESS.md").replace("0\n", "0 more\n"))
    clock_out(folder)
    shown = folder.journal("show", folder.json("log")["sessions"][0]["id"])
    assert "\n-Line 10\n+Line 10 more\n-Line 20\n" in shown and "and 520 more lines" in shown
    assert "Line 10" not in folder.read(*records(folder, "sessions"))


def test_a_line_that_moved_a_long_way_is_two_lines_of_diff():
    lines = [f"{number}\n" for number in range(3000)]
    start, moved = "".join(lines), "".join([lines[-1], *lines[:-1]])
    assert text_diff(start, moved, 0) == [
        "@@ -0,0 +1,1 @@",
        "+2999",
        "@@ -3000,1 +3000,0 @@",
        "-2999",
    ]
    assert text_diff(moved, start, 0)[1::2] == ["-2999", "+2999"]


def test_a_session_left_open_is_offered_for_closing_and_the_night_is_not_counted(repo):
    repo.journal("in", "Paging")
    repo.write("app.py", "VALUE = 2\n")
    move_clock_in_back(repo, hours=20)
    outcome = repo.run("in")
    assert "never closed" in outcome.out and "drift --fix unclosed-session" in outcome.err
    repo.journal("drift", "--fix", "unclosed-session")
    status = repo.json("status")
    last = status["last_session"]
    assert (last["seconds"], last["files"], last["evidence"]) == (0, ["app.py"], "observed")
    assert status["open_sessions"] == status["drift"] == []


def test_a_private_journal_changes_nothing_that_git_shows(repo):
    repo.journal("init", "--private")
    repo.journal("in", "Paging")
    repo.journal("decide", "Use cursors")
    clock_out(repo, "--next", "More", "--commit")
    assert repo.git("status", "--porcelain") == ""
    assert texts(repo, "next")[:2] == ["More", "Return an empty file for an empty month"]
