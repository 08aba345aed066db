"""Real clock-outs on two branches, in a free-form file of the owner's."""

import re

import pytest

from tests.merge.test_driver import WAYS, diverge, doing, join

FILE = "steering/PROGRESS.md"
PLAN = """\
# Billing

Notes for whoever picks this up.

{section}## Phase 3: exports (under way)

Finance needs these by May.

- [{}] Return an empty file for an empty month
- [{}] Add a parameter for drafts
- [ ] Document the endpoint
"""
SECTION = """\
<!-- session-journal:start -->
## Next session

Clocked out on DAY at COMMIT: {summary}.

{items}
<!-- session-journal:end -->

"""


@pytest.fixture
def repo(empty_repo):
    empty_repo.write(FILE, PLAN.format(" ", " ", section=""))
    empty_repo.commit("Plan")
    empty_repo.journal("setup", "git")
    empty_repo.commit("Merge by item")
    return empty_repo


def clock_out(repo, summary, *options):
    return doing(repo, ("out", "--summary", summary, *options))


def merged_file(repo, way):
    done = join(repo, way)
    assert done.returncode == 0, done.stdout + done.stderr
    return re.sub(r"on [\d-]{10} at \w{7}", "on DAY at COMMIT", repo.read(FILE))


@pytest.mark.parametrize("way", WAYS)
def test_both_branches_start_the_section_and_tick_neighbouring_steps(repo, way):
    diverge(
        repo,
        clock_out(repo, "Later", "--done", "empty file", "--next", "Stream exports"),
        clock_out(
            repo, "Earlier", "--done", "drafts", "--next", "Sign files", "--blocker", "No key"
        ),
    )
    items = "- [ ] Sign files\n- [ ] Stream exports\n\n**Blocked**\n\n- No key"
    section = SECTION.format(summary="Later", items=items)
    assert merged_file(repo, way) == PLAN.format("x", "x", section=section)


@pytest.mark.parametrize("way", WAYS)
def test_one_branch_finishes_the_section_while_the_other_adds_a_step(repo, way):
    clock_out(repo, "First", "--next", "Stream exports")()
    repo.commit("Clock out")
    diverge(
        repo,
        clock_out(repo, "Later", "--done", "Stream exports"),
        clock_out(repo, "Earlier", "--next", "Sign files"),
    )
    section = SECTION.format(summary="Earlier", items="- [ ] Sign files")
    assert merged_file(repo, way) == PLAN.format(" ", " ", section=section)
    assert repo.json("status")["progress"]["next"][0]["text"] == "Sign files"


@pytest.mark.parametrize("way", WAYS)
def test_each_branch_finishes_one_step_of_the_section_and_adds_one(repo, way):
    clock_out(repo, "First", "--next", "Parse sizes", "--next", "Print a week")()
    repo.commit("Clock out")
    diverge(
        repo,
        clock_out(repo, "Later", "--done", "Parse sizes", "--next", "Round down"),
        clock_out(repo, "Earlier", "--done", "Print a week", "--next", "Add a legend"),
    )
    section = SECTION.format(summary="Later", items="- [ ] Round down\n- [ ] Add a legend")
    assert merged_file(repo, way) == PLAN.format(" ", " ", section=section)
