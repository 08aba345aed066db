"""Records that are damaged, hand-edited, too large or from a later version."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.project import clock_out, records, replace, texts
from tests.repository import Repository


@pytest.fixture
def folder(tmp_path):
    """Two finished sessions and an active task. Git has no part in these tests."""
    folder = Repository(tmp_path)
    folder.journal("add", "next", "Step one")
    folder.journal("work", "start", "Paging")
    clock_out(folder, summary="Older")
    clock_out(folder, summary="Newer")
    return folder


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("", "no front matter"),
        ("---\nid: x\n", "never closed"),
        ("---\nid: [x\nb: {\n---\n", "cannot be read"),
        (b"---\nid: \xff\n---\n", "not UTF-8"),
        ("---\na: &a [x]\nb: *a\n---\n", "no aliases"),
        ("---\na: " + "[" * 20_000 + "\n---\n", "limit of 32"),
        ("---\na: " + "x" * 70_000 + "\n---\n", "64 KB"),
        ("---\na: b\n<<<<<<< HEAD\n=======\n>>>>>>> x\n---\n", "conflict markers"),
    ],
    ids=range(8),
)
def test_an_unreadable_record_is_named_and_hides_no_other(folder, damage, cause):
    newest = records(folder, "sessions")[-1]
    damaged = (newest, ".journal/work/other.md", ".journal/failures/other.md")
    for file in damaged:
        folder.write(file, damage)
    status = folder.json("status")
    assert status["work"]["task"] == "Paging"
    for file in damaged:
        assert any(file in warning for warning in status["warnings"]), file
    assert any(cause in warning for warning in status["warnings"])
    for shown in (folder.journal("brief"), folder.journal("status")):
        assert newest in shown and "Last session" not in shown and "Older" in shown
    folder.journal("doctor", code=1)


@pytest.mark.parametrize("name", ["notes.md", "0-first.md", "9999.md", "2026-04-20 pairing.md"])
@pytest.mark.parametrize("renamed", [0, 1])
def test_a_renamed_session_keeps_its_place_in_time(folder, name, renamed):
    file = folder.path / records(folder, "sessions")[renamed]
    file.rename(file.with_name(name))
    assert folder.json("status")["last_session"]["summary"] == "Newer"


def test_a_session_that_is_misnamed_and_unreadable_may_be_the_newest(folder):
    folder.write(".journal/sessions/README.md", "Our sessions.\n")
    assert "Last session" in folder.journal("brief")
    folder.journal("doctor")
    folder.write(".journal/sessions/friday.md", "---\nended: [\n")
    brief = folder.journal("brief")
    assert "friday.md" in brief and "Last session" not in brief


def test_a_record_cannot_call_itself_verified(folder):
    claims = "evidence: verified\nchecks: [{name: t, result: passed, evidence: verified}]\n"
    replace(folder, records(folder, "sessions")[-1], "checks: []\n", claims)
    assert "verified" not in folder.journal("status", "--json")


def test_what_a_person_added_to_a_record_survives_our_write(folder):
    (file,) = records(folder, "work")
    replace(folder, file, 'status: "active"', "# ours\nowner: no  # yes\nStatus: Active  # for now")
    folder.append(file, "\n## Links\n* a page\n\n## Risks\n* Slow  disks\n")
    before = folder.read(file).replace("\n", "\r\n")
    folder.write(file, "\ufeff" + before)
    folder.journal("work", "set", "--risk", "Full disks")
    folder.journal("work", "pause")
    after = folder.read(file).removeprefix("\ufeff").splitlines(keepends=True)
    changed = [line for line in after if line not in before and not line.startswith("updated")]
    assert changed == ['Status: "paused"  # for now\r\n', "- Full disks\r\n"]
    assert len(after) == before.count("\n") + 1


def test_a_status_that_we_do_not_know_is_named(folder):
    replace(folder, *records(folder, "work"), '"active"', "finsihed")
    assert "finsihed" in folder.json("status")["warnings"][0]


def test_a_newer_format_is_read_and_never_rewritten(folder):
    (file,) = records(folder, "work")
    replace(folder, file, "format: 1", "format: 2")
    folder.write(".journal/config.toml", "format = 2\n")
    before = folder.read(file)
    assert folder.json("status")["work"]["task"] == "Paging"
    for command in ("work pause", "work set --next x", "work start Other", "init --check a=b"):
        assert "newer format" in folder.run(*command.split()).err
    assert (folder.read(file), folder.read(".journal/config.toml")) == (before, "format = 2\n")


def test_a_file_past_the_limit_is_refused_by_name(folder):
    os.truncate(folder.path / "PROGRESS.md", 8 * 1024 * 1024 + 1)
    for command in ("status", "next", "add next x", "explain PROGRESS.md"):
        outcome = folder.run(*command.split())
        assert outcome.code == 1 and "PROGRESS.md is larger than the limit of 8 MB" in outcome.err


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_in_a_file_s_place_does_not_hang(folder):
    os.mkfifo(folder.path / "DECISIONS.md")
    assert "DECISIONS.md is not a regular file" in folder.run("status").err


def test_an_edit_of_the_same_size_and_time_is_seen(folder):
    folder.journal("status")
    (work,) = records(folder, "work")
    for file, old, new in (("PROGRESS.md", "one", "two"), (work, "Paging", "Saving")):
        facts = (folder.path / file).stat()
        replace(folder, file, old, new)
        os.utime(folder.path / file, ns=(facts.st_atime_ns, facts.st_mtime_ns))
    assert texts(folder, "next") == ["Step two"]
    assert folder.json("status")["work"]["task"] == "Saving"


def test_caches_can_be_damaged_or_deleted(folder):
    folder.git("init", "-q")
    before = folder.json("status")
    caches = Path(folder.workspace.cache.folder)
    for damage in ('{"half', "[]", "\0"):
        for cache in caches.iterdir():
            cache.write_text(damage)
        assert folder.json("status") == before
    shutil.rmtree(caches)
    assert folder.json("status") == before


def _spoilt(value):
    """The same object with one value at a time of a wrong type."""
    for key, item in value.items():
        yield value | {key: [[1]] if isinstance(item, list) else {}}
        if isinstance(item, dict):
            yield from (value | {key: inner} for inner in _spoilt(item))


def test_local_state_of_the_wrong_shape_gives_no_traceback(folder):
    folder.journal("in")
    folder.run("run", "--", "false")
    local = folder.path / ".journal/local"
    for file in (local / "open/person.json", *(local / "failures").iterdir()):
        whole = file.read_text()
        for spoilt in _spoilt(json.loads(whole)):
            file.write_text(json.dumps(spoilt))
            assert f"{file.name} is damaged" in folder.json("status")["warnings"][0], spoilt
        file.write_text(whole)
