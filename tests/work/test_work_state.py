"""The work state and its contract."""

import pytest

from journal.tui.rows.work import field_label
from journal.work.model import WORK_FIELDS, WorkState
from tests.driving import open_app
from tests.mcp_client import connected
from tests.project import add_check, clock_out
from tests.repository import Repository


@pytest.mark.parametrize(
    ("contract", "edit", "options", "outcome"),
    [
        ("--scope app.py --prove-with tests", "app.py", [], "followed"),
        ("--scope /src/ --prove-with tests", "src/deep/a.py", [], "followed"),
        ("--scope src/**/*.py --prove-with tests", "src/a.py", ["--no-check"], "partly followed"),
        ("--scope src --prove-with tests", "src2/a.py", [], "violated"),
        ("--hypothesis cursor", "app.py", [], "not evaluated"),
    ],
)
def test_the_contract_is_judged_by_what_was_observed(repo, contract, edit, options, outcome):
    add_check(repo)
    repo.journal("in", "Task")
    repo.journal("work", "set", *contract.split())
    repo.write(edit, "VALUE = 2\n")
    assert clock_out(repo, *options)["session"]["contract"] == outcome


def test_an_assumption_that_is_settled_is_no_longer_one(empty_repo):
    empty_repo.journal("work", "start", "Task")
    empty_repo.journal("work", "set", "--assume", "Index is used", "--assume", "Cache is cold")
    empty_repo.journal("work", "set", "--ruled-out", "index is used")
    work = empty_repo.json("status")["work"]
    assert (work["assumed"], work["ruled_out"]) == (["Cache is cold"], ["index is used"])


def test_a_scope_counts_from_where_it_was_typed_if_it_matches_only_there(repo):
    repo.write("src/b.py", "")
    repo.write("src/app.py", "")
    repo.journal("work", "start", "Task")
    scopes = ["--scope=b.py", "--scope=b*", "--scope=app.py", "--scope=later.py"]
    Repository(repo.path / "src").journal("work", "set", *scopes)
    work = repo.json("status")["work"]
    assert work["scope"] == ["src/b.py", "src/b*", "app.py", "later.py"]
    assert work["id"] in repo.journal("work", "list")


def test_every_field_of_the_work_state_is_in_the_table():
    bookkeeping = {"task", "id", "status", "branch", "commit", "started", "updated", "file"}
    bookkeeping |= {"where", "step"}
    assert set(WorkState._fields) - bookkeeping == set(WORK_FIELDS)


@pytest.mark.parametrize("field", WORK_FIELDS.values(), ids=WORK_FIELDS)
def test_a_field_set_by_its_flag_is_read_back(empty_repo, field):
    empty_repo.journal("work", "start", "Paging")
    empty_repo.journal("work", "set", field.flag, "value")
    assert empty_repo.json("status")["work"][field.key] == (["value"] if field.is_list else "value")
    assert f"{field.label:<13}value" in empty_repo.journal("status")


async def test_mcp_sets_every_field(repo):
    given = {key: [key] if field.is_list else key for key, field in WORK_FIELDS.items()}
    async with connected(repo) as call:
        assert "outside" in await call("update_work", task="No", files=["../a.py"], refused=True)
        await call("update_work", task="Paging", **given)
    (work,) = repo.json("work", "list")["tasks"]
    assert {key: work[key] for key in given} == given


async def test_the_form_has_every_field_and_refuses_a_file_outside(repo):
    repo.journal("work", "start", "Paging")
    async with open_app(repo) as app:
        await app.press("w")
        await app.sees("Next action", "Hunch", "Ruled out")
        assert "Assumed" not in app.screen
        await app.press("ctrl+o")
        await app.sees(
            *(field_label(key).capitalize() for key in WORK_FIELDS if key != "first_action")
        )
        await app.type("../outside.py")
        await app.press("ctrl+s")
        await app.sees("../outside.py is outside the repository.")
        await app.press("ctrl+u")
        await app.type("./app.py, docs/../README.md")
        await app.press("ctrl+s")
        await app.sees("Updated: Paging")
    assert repo.json("status")["work"]["files"] == ["app.py", "README.md"]
