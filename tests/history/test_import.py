import json
from pathlib import Path

import pytest

WRITTEN_BY_AICTX = Path(__file__).parent / "aictx"
SESSIONS = ".aictx/continuity/handoffs.jsonl"
FAILURES = ".aictx/failure_memory/failure_patterns.jsonl"


@pytest.fixture
def repo(repo):
    for path in WRITTEN_BY_AICTX.rglob("*.json*"):
        text = path.read_text("utf-8").replace("/srv/shop", repo.path.as_posix())
        repo.write(f".aictx/{path.relative_to(WRITTEN_BY_AICTX)}", text)
    repo.write("paging.py", "")
    repo.commit("Keep aictx's records")
    return repo


def records(repo, folder):
    return [path.read_text("utf-8") for path in sorted(repo.path.glob(f".journal/{folder}/*.md"))]


def test_tasks_sessions_decisions_and_failures_arrive_as_claims(repo):
    told = repo.journal("import", "aictx")
    assert told == "Imported from aictx, not checked: 4 tasks, 5 sessions, 1 decision, 2 failures\n"

    status = repo.json("status")
    work, last, decision = status["work"], status["last_session"], status["decisions"][-1]
    assert (work["task"], work["next"]) == (
        "Fix the empty last page",
        "Guard the cursor in paging.py",
    )
    assert work["confirmed"] == ["The first page is right"]
    assert work["assumed"] == ["The index is used"]
    assert work["ruled_out"] == ["The serializer, which never sees the cursor"]
    assert (last["summary"], last["evidence"]) == ("Chose cursors for paging", "claimed")
    assert (decision["title"], decision["rejected"]) == ("Page by cursor", ["OFFSET and LIMIT"])
    assert decision["constraints"] == ["Cursors stay opaque"]
    assert decision["why"].startswith("Offsets skip rows under writes")
    assert status["warnings"] == status["drift"] == []
    assert "verified" not in repo.journal("brief")
    assert [text.count('status: "done"') for text in records(repo, "work")].count(1) == 2


def test_a_failed_session_claims_nothing_as_done_and_keeps_its_order_within_a_second(repo):
    repo.journal("import", "aictx")
    first, _, failed, passed, _ = records(repo, "sessions")
    assert "## Done\n- Ran pytest -q\n" in first
    assert "Marked as failed in aictx" in failed
    assert "# Command succeeded: python3 rates.py" in passed


def test_a_failure_that_aictx_calls_resolved_is_not_shown_as_an_observed_pass(repo):
    repo.journal("import", "aictx")
    rates, _ = repo.json("failures")["failures"]
    assert (rates["command"], rates["file"], rates["count"]) == ("python3 rates.py", "rates.py", 2)
    assert rates["error"] == "From aictx: KeyError: 'currency'"
    assert rates["dismissed"]
    assert rates["resolved_by"] == "marked as resolved in aictx, but no pass was seen"


def test_an_open_failure_is_in_the_brief_until_its_command_passes(repo):
    row = {"error_text": "no git", "failed_command": "git --version", "status": "open"}
    repo.write(FAILURES, json.dumps(row))
    repo.journal("import", "aictx")
    assert "From aictx: no git" in repo.journal("brief")
    repo.spawn("run", "--", "git", "--version")
    assert repo.json("failures")["failures"][0]["status"] == "resolved"


def test_a_second_import_adds_nothing_here_or_in_another_clone(repo, tmp_path):
    repo.journal("import", "aictx")
    repo.journal("work", "finish")
    repo.commit("Import")
    clone = repo.clone(tmp_path / "clone")
    for each in (repo, clone):
        assert each.spawn("import", "aictx", env={"TZ": "XXX-14"}).out == "Nothing new in aictx\n"
        assert each.git("status", "--porcelain") == ""


def test_only_new_rows_are_added_after_aictx_has_dropped_its_oldest(repo):
    repo.journal("import", "aictx")
    rows = repo.read(SESSIONS).splitlines()[3:]
    rows.append(json.dumps({"summary": "Later", "timestamp": "2027-01-01T00:00:00Z"}))
    repo.write(SESSIONS, "\n".join(rows))
    assert repo.journal("import", "aictx") == "Imported from aictx, not checked: 1 session\n"


def test_a_bad_row_is_named_and_skipped(repo):
    bad = ['{"summary": "cut', "[1]", "{}", '{"summary": "x", "timestamp": 7}']
    odd = {"summary": "Odd \ud800", "completed": 3, "next_steps": [None, {"a": 1}, "Go on"]}
    repo.append(SESSIONS, "\n".join([*bad, json.dumps(odd)]))
    repo.write(".aictx/tasks/threads/binary.json", b"\xff\xfe\xff")

    told = repo.json("import", "aictx")
    assert "4 tasks, 6 sessions" in told["message"]
    assert told["remarks"] == [
        ".aictx/tasks/threads/binary.json is not valid JSON. It was skipped.",
        f"{SESSIONS}:6 is not valid JSON. It was skipped.",
        f"{SESSIONS}:7 is not a JSON object. It was skipped.",
        f"{SESSIONS}:8 has no `summary`. It was skipped.",
        f"{SESSIONS}:9 has a `timestamp` that is not a time. It was skipped.",
    ]
    assert repo.json("doctor")["errors"] == []


def test_secrets_and_paths_stay_out_of_what_is_imported(repo):
    repo.append(SESSIONS, json.dumps({"summary": "Ran curl with API_TOKEN=s3cr3tValue123"}))
    repo.journal("import", "aictx")
    written = "".join(records(repo, "*"))
    assert "Ran curl" in written
    assert "s3cr3tValue123" not in written
    assert repo.path.as_posix() not in written


def test_our_own_active_task_stays_active_and_the_import_can_be_undone(repo):
    repo.journal("work", "start", "Ours")
    repo.commit("Start")
    assert "+# Fix the empty last page" in repo.journal("import", "aictx", "--dry-run")
    repo.journal("import", "aictx")
    assert repo.json("status")["work"]["task"] == "Ours"
    repo.journal("undo")
    assert repo.git("status", "--porcelain") == ""


def test_without_aictx_the_error_says_so(empty_repo):
    outcome = empty_repo.run("import", "aictx")
    assert (outcome.code, outcome.err) == (
        1,
        "project has no .aictx folder. Nothing was imported.\n",
    )


@pytest.mark.parametrize(
    "file", ["DECISIONS.md", "docs/adr/0001-use-cents.md", ".journal/config.toml"]
)
def test_decisions_arrive_once_and_as_they_were_worded(empty_repo, file):
    texts = {
        "DECISIONS.md": "- 2026-01-01: Use cents\n",
        "docs/adr/0001-use-cents.md": "# 1. Use cents\n\nDate: 2026-01-01\nStatus: Accepted\n",
        ".journal/config.toml": "private = true\n",
    }
    empty_repo.write(file, texts[file])
    empty_repo.write("docs/design.md", "## Decisions\n- 2025-01-01: Use UTC\n")
    titles = ["Follow [the RFC](docs/rfc.md)", "Pass **kwargs", "D-7: ~~No~~ cache", "Use UTC"]
    rows = [{"decision": "Use UTC"}]
    rows += [{"decision": title, "timestamp": "2026-01-03T10:00:00Z"} for title in titles]
    rows += [{"decision": "Twice"}, {"decision": "Twice", "timestamp": "2026-01-04T10:00:00Z"}]
    empty_repo.write(".aictx/continuity/decisions.jsonl", "\n".join(map(json.dumps, rows)))
    assert "6 decisions" in empty_repo.journal("import", "aictx")
    assert set(titles) <= {each["title"] for each in empty_repo.json("status")["decisions"]}
    assert empty_repo.journal("import", "aictx") == "Nothing new in aictx\n"


def test_decisions_arrive_once_in_a_log_that_is_ignored(repo):
    repo.journal("sources", "ignore", "DECISIONS.md")
    assert "1 decision" in repo.journal("import", "aictx")
    assert repo.journal("import", "aictx") == "Nothing new in aictx\n"
