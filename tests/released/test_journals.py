"""A journal that a release wrote opens whole in every later one.

Each folder in `journals/` is named for a release's commit. It has the files, and in `readings.json`
what commands said of them then. Its `outside-git/` has what one clone kept for itself, with
`{root}` for that clone's path.
"""

import json
import shutil
from hashlib import blake2b
from pathlib import Path

import pytest

from tests.driving import open_app

JOURNALS = Path(__file__).parent.parent / "journals"
first_release = pytest.mark.parametrize("released", ["1f32335"], indirect=True)
second_release = pytest.mark.parametrize("released", ["965a7c0"], indirect=True)


def narrowed(value, known):
    if isinstance(known, dict):
        return {key: narrowed(value[key], known[key]) for key in known}
    if isinstance(known, list):
        return [narrowed(*pair) for pair in zip(value, known, strict=True)]
    return value


def contents(repo):
    files = (file for file in repo.path.rglob("*.md") if "local" not in file.parts[-3:])
    return {file: file.read_bytes() for file in files}


@pytest.fixture(params=sorted(folder.name for folder in JOURNALS.iterdir()))
def released(request, empty_repo):
    only_tracked = shutil.ignore_patterns("outside-git")
    shutil.copytree(
        JOURNALS / request.param, empty_repo.path, dirs_exist_ok=True, ignore=only_tracked
    )
    empty_repo.outside_git = JOURNALS / request.param / "outside-git"
    return empty_repo


@pytest.fixture
def in_use(released, scratch_home):
    """The clone as its user left it: clocked in, with undo copies and an approval."""

    def placed(file):
        return file.read_bytes().replace(b"{root}", bytes(released.path))

    released.write(".journal/local/.gitignore", "*\n")
    for file in filter(Path.is_file, (released.outside_git / "local").rglob("*")):
        released.write(f".journal/{file.relative_to(released.outside_git)}", placed(file))
    if (released.outside_git / "copies").exists():
        shutil.copytree(released.outside_git / "copies", released.path / ".git/journal-copies")
        shutil.copy(released.outside_git / "PROGRESS.md", released.path)
    approvals = scratch_home / "state" / "session-journal" / "approvals"
    approvals.mkdir(parents=True)
    for file in (released.outside_git / "approvals").iterdir():
        approval = json.loads(placed(file))
        about = f"{approval['clone']}\0command\0{approval['command']}\0".encode()
        (approvals / f"{blake2b(about, digest_size=16).hexdigest()}.json").write_bytes(placed(file))
    return released


def test_it_reads_as_it_did_and_is_left_unchanged(released):
    before = contents(released)
    readings = json.loads(released.read("readings.json"))
    assert readings
    for command, known in readings.items():
        assert narrowed(released.json(*command.split()), known) == known, command
    assert released.json("doctor")["errors"] == []
    assert contents(released) == before


@first_release
def test_work_goes_on_in_it(released):
    released.journal("work", "set", "--risk", "a new risk")
    released.journal("handoff", "revise", "empty-page", "--reason", "why", "--description", "new")
    released.journal("out", "--summary", "One more", "--done", "Rate limits", "--no-check")
    assert released.json("status")["work"]["risks"][-1] == "a new risk"
    assert released.json("log")["sessions"][0]["done"] == ["Rate limits on search"]


@first_release
def test_its_archive_and_revisions_are_found(released):
    kinds = {
        hit["kind"]
        for words in ("Product catalogue", "blamed")
        for hit in released.json("search", words)["results"]
    }
    assert {"archive", "revision"} <= kinds


@first_release
def test_its_open_session_goes_on_to_a_record(in_use):
    (opened,) = in_use.json("status")["open_sessions"]
    assert (opened["id"], opened["task"]) == ("20261225T170412.908Z-whfh", "Fix the empty page")
    session = in_use.json("out", "--summary", "Went on", "--no-check")["session"]
    assert session["started"] == opened["started"]
    assert [run["command"] for run in session["commands"]] == ["python3 -m compileall -q -f api"]


@first_release
def test_its_approval_and_its_result_still_hold(in_use):
    tests, build = in_use.json("status")["checks"]
    assert (tests["approved"], build["approved"], build["evidence"]) == (False, True, "verified")


@first_release
def test_its_last_write_can_be_undone(in_use):
    before = in_use.read("PROGRESS.md")
    in_use.journal("undo")
    assert in_use.read("PROGRESS.md") == before.removesuffix("4. Rate limits on search\n") != before


@first_release
async def test_its_draft_is_written_as_it_was_typed(in_use):
    async with open_app(in_use) as app:
        await app.press("o")
        await app.sees("Guarded the empty cursor")
        await app.press("ctrl+l", "ctrl+s")
        await app.sees("Clocked out")
    session = in_use.json("log")["sessions"][0]
    assert (session["done"], session["next"]) == (["Fix the empty page"], ["Cache the count"])
    assert session["decisions"] == ["Keep cursors opaque"]


@second_release
def test_its_corrections_archive_and_revisions_still_count(released):
    assert [item["text"] for item in released.json("status")["progress"]["next"]] == [
        "Save a favourite",
        "Print a week",
    ]
    hits = [
        *released.json("search", "Chart")["results"],
        *released.json("search", "blamed")["results"],
    ]
    assert [hit["kind"] for hit in hits] == ["archive", "revision"]
    assert "+- Tests: failing" in released.journal("show", "h6qn")


@second_release
def test_its_open_sessions_result_and_failure_are_all_there(in_use):
    status = in_use.json("status")
    person, agent = status["open_sessions"]
    assert (person["task"], agent["state"]) == ("Save a favourite", "waiting")
    assert agent["last_message"] == "Shall I store the zone too?"
    assert [(check["approved"], check["evidence"]) for check in status["checks"]] == [
        (True, "verified")
    ]
    assert "KeyError: harbour" in in_use.journal("failures")
    ended = in_use.json("out", "--summary", "Went on", "--no-check", "--session", agent["id"])
    assert ended["session"]["files"] == ["tides.py"]


@second_release
def test_its_copies_and_its_last_write_can_be_brought_back(in_use):
    in_use.journal("undo")
    assert in_use.read("PROGRESS.md") == (JOURNALS / "965a7c0/PROGRESS.md").read_text()
    in_use.journal("drift", "--fix", "lost-record")
    assert "Brest keeps summer time" in in_use.journal("note", "list")


@pytest.mark.parametrize(
    "log",
    [
        "Title: Use UTC\nReason: simple\n\nTitle: Use SQLite\nDate: 2026-12-31\nReason: one file\n",
        "## January\n\nDecision: Use UTC\nReason: simple\n\n"
        "Decision: Use SQLite\n\nReason: one file\n",
    ],
)
def test_decisions_that_a_release_added_in_a_logs_own_shape_are_read(empty_repo, log):
    empty_repo.write("DECISIONS.md", f"# Log\n\n{log}")
    decisions = empty_repo.json("status")["decisions"]
    assert [(each["title"], each["why"]) for each in decisions] == [
        ("Use UTC", "simple"),
        ("Use SQLite", "one file"),
    ]
