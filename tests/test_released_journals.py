"""A journal that a release wrote opens whole in every later one.

Each folder in `journals/` has the files, and in `readings.json` what commands said of them then.
Later versions may add keys, but must give every one of these values.
"""

import json
import shutil
from pathlib import Path

import pytest

RELEASES = sorted((Path(__file__).parent / "journals").iterdir())


def narrowed(value, known):
    if isinstance(known, dict):
        return {key: narrowed(value[key], known[key]) for key in known}
    if isinstance(known, list):
        return [narrowed(*pair) for pair in zip(value, known, strict=True)]
    return value


def contents(repo):
    files = (file for file in repo.path.rglob("*.md") if "local" not in file.parts[-3:])
    return {file: file.read_bytes() for file in files}


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def released(request, empty_repo):
    shutil.copytree(request.param, empty_repo.path, dirs_exist_ok=True)
    return empty_repo


def test_it_reads_as_it_did_and_is_left_unchanged(released):
    before = contents(released)
    readings = json.loads(released.read("readings.json"))
    assert readings
    for command, known in readings.items():
        assert narrowed(released.json(*command.split()), known) == known, command
    assert released.json("doctor")["errors"] == []
    assert contents(released) == before


def test_work_goes_on_in_it(released):
    released.journal("work", "set", "--risk", "a new risk")
    released.journal("handoff", "revise", "empty-page", "--reason", "why", "--description", "new")
    released.journal("out", "--summary", "One more", "--done", "Rate limits", "--no-check")
    assert released.json("status")["work"]["risks"][-1] == "a new risk"
    assert released.json("log")["sessions"][0]["done"] == ["Rate limits on search"]


def test_its_archive_and_revisions_are_found(released):
    kinds = {
        hit["kind"]
        for words in ("Product catalogue", "blamed")
        for hit in released.json("search", words)["results"]
    }
    assert {"archive", "revision"} <= kinds
