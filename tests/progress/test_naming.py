"""Which step an id or a few words name."""

import pytest

from tests.project import clock_out
from tests.repository import Repository

PLAN = """\
# Plan

## Checklist

- [x] 1.1 Draw the coast
- [ ] 1.10 Delete the old tiles
- [x] T001 Create the User model
- [ ] T002 Add the endpoint (depends on T001)
- [x] Add login
- [ ] Add login tests
- [ ] Write the parser
- [~] Fit the waterworks
  - [x] Lay the hose
  - [~] Wire the float switch
- [ ] Debts: noisy pump bearing, leaking corner, loose slabs
- [ ] Move the export to a worker, so that the request returns
- [ ] 增加失败重试功能

## Deferred

- [ ] A waterfall
"""


@pytest.fixture
def folder(tmp_path):
    folder = Repository(tmp_path)
    folder.write("PROGRESS.md", PLAN)
    return folder


@pytest.mark.parametrize(
    ("words", "ticked"),
    [
        ("1.10", "[ ] 1.10"),
        ("t002", "[ ] T002"),
        ("T002 is in", "[ ] T002"),
        ("Write parser", "[ ] Write"),
        ("the parser write", "[ ] Write"),
        ("login test", "[ ] Add login tests"),
        ("Wire the float switch", "[~] Wire"),
        ("Debts", "[ ] Debts"),
        ("Move the export", "[ ] Move"),
        ("失败重试", "[ ] 增加"),
        ("waterfall", "[ ] A waterfall"),
    ],
)
def test_the_named_step_is_ticked_and_no_other(folder, words, ticked):
    clock_out(folder, "--done", words)
    assert folder.read("PROGRESS.md") == PLAN.replace(ticked, "[x]" + ticked[3:])


@pytest.mark.parametrize("words", ["1.1", "T001", "Add login", "Lay the hose", "coast draw"])
def test_naming_what_is_done_changes_nothing(folder, words):
    assert "is done already" in folder.journal("done", words)
    assert clock_out(folder, "--done", words)["session"]["done"] == []
    assert folder.read("PROGRESS.md") == PLAN


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("Wrote the parser", "PROGRESS.md:11: Write the parser"),
        ("Write the parser and its docs too", "PROGRESS.md:11: Write the parser"),
        ("Delete old map tiles", "PROGRESS.md:6: 1.10 Delete"),
        ("noisy pump bearing", "only a part of PROGRESS.md:15"),
    ],
)
def test_words_close_to_an_open_step_write_nothing_and_name_it(folder, words, named):
    outcome = folder.run("out", "--summary", "Worked", "--done", words)
    assert outcome.code == 1 and named in outcome.err
    assert folder.read("PROGRESS.md") == PLAN and folder.json("log")["sessions"] == []


@pytest.mark.parametrize("words", ["Oiled the hinges", "1.2", "T00"])
def test_other_words_are_recorded_as_done(folder, words):
    assert clock_out(folder, "--done", words)["session"]["done"] == [words]
    assert folder.read("PROGRESS.md") == PLAN


def test_an_id_means_the_active_features_step(empty_repo):
    export, charts = (f"specs/{name}/tasks.md" for name in ("001-export", "002-charts"))
    empty_repo.write(export, "- [ ] T001 Write the exporter\n")
    empty_repo.write(charts, "- [ ] T001 Draw the axis\n- [ ] T002 Label it\n")
    empty_repo.write(".specify/feature.json", '{"feature_directory": "specs/002-charts"}')
    empty_repo.commit("Plan")
    for _ in range(2):
        empty_repo.journal("done", "T001")
        assert empty_repo.read(charts) == "- [x] T001 Draw the axis\n- [ ] T002 Label it\n"
        assert empty_repo.read(export) == "- [ ] T001 Write the exporter\n"


def test_an_id_in_json_matches_whole(empty_repo):
    rows = '[{"id": "F1", "passes": false},\n{"id": "F10", "passes": false}]'
    empty_repo.write("feature_list.json", rows)
    empty_repo.journal("done", "F1")
    clock_out(empty_repo, "--done", "F1")
    assert empty_repo.read("feature_list.json") == rows.replace("false", "true", 1)


def test_a_number_names_the_item_that_it_labels(folder):
    text = "## Remaining\n1. Buy 2 pumps\n2. Dig\n"
    folder.write("PROGRESS.md", text)
    folder.journal("done", "2")
    assert folder.read("PROGRESS.md") == text.replace("2. Dig", "2. [x] Dig")
