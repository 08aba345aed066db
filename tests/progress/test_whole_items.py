"""An edit touches one whole item, and loses no text but what it was asked to remove."""

import random
import re
from collections import Counter

import pytest

from journal.progress.actions import plan_remove, plan_toggle
from journal.repo.writing import write
from journal.sessions.caller import THE_PERSON
from journal.status.files import read_files
from tests.project import texts
from tests.repository import SAMPLES

TWINS = """\
# Progress

## Next steps
- Write tests
  - for the parser
- Ship it
- Write tests
  - for the exporter

## Done
- Start
"""


def steps(repo):
    return read_files(repo.workspace).progress.next


def test_done_ticks_the_first_of_two_steps_with_the_same_words(empty_repo):
    empty_repo.write("PROGRESS.md", TWINS)
    assert "Still open, with the same words: 1 more" in empty_repo.journal("done", "Write tests")
    open_part, done_part = empty_repo.read("PROGRESS.md").split("## Done")
    assert "- Ship it\n- Write tests\n  - for the exporter\n" in open_part
    assert "- Write tests\n  - for the parser\n" in done_part


def test_the_app_ticks_the_twin_under_the_cursor(empty_repo):
    empty_repo.write("PROGRESS.md", TWINS)
    second = [item for item in steps(empty_repo) if item.text == "Write tests"][1]
    write(empty_repo.workspace, lambda now: plan_toggle(now, THE_PERSON, second))
    open_part, done_part = empty_repo.read("PROGRESS.md").split("## Done")
    assert "for the parser" in open_part
    assert "for the exporter" in done_part


@pytest.mark.parametrize("indent", ["", "  "])
def test_a_wrapped_step_moves_whole(empty_repo, indent):
    step = f"- Move the export to a worker, so that the\n{indent}request returns at once\n"
    empty_repo.write("PROGRESS.md", f"## Next steps\n{step}- Ship it\n\n## Done\n- Start\n")
    empty_repo.journal("done", "Move the export")
    assert texts(empty_repo, "next") == ["Ship it"]
    assert texts(empty_repo, "done")[-1].endswith("so that the request returns at once")


def test_removing_a_line_says_what_went_with_it(empty_repo):
    empty_repo.write("PROGRESS.md", TWINS)
    plan = plan_remove(empty_repo.workspace, steps(empty_repo)[0])
    assert plan.label == "Removed: Write tests"
    assert "for the parser" in plan.remarks[0]


@pytest.mark.parametrize(
    "typed",
    [
        "Rename __init__.py and *args",
        "**Bold** start",
        "Pass **kwargs on",
        "Use `a | b` in <b>tags</b>",
        "[ ] a box",
        "1. a number",
        "~~struck~~",
        "See [the docs](https://example.com/a_b)",
        "# not a heading",
        r"C:\temp\*.txt",
    ],
)
def test_typed_marks_read_back_as_typed(repo, typed):
    repo.journal("add", "next", "--", typed)
    assert texts(repo, "next")[-1] == typed
    repo.journal("done", "--", typed)
    assert typed in texts(repo, "done")


def words(text):
    return Counter(re.findall(r"[^\W\d_]{3,}", text))


@pytest.mark.parametrize("sample", sorted(path.name for path in (SAMPLES / "progress").iterdir()))
def test_no_run_of_commands_loses_a_word_of_an_item(empty_repo, sample):
    chance = random.Random(sample)
    empty_repo.use_sample(f"progress/{sample}", "PROGRESS.md")

    def items():
        return read_files(empty_repo.workspace).progress.open_items()

    for turn in range(6):
        before = items()
        if before and chance.random() < 0.6:
            empty_repo.run("done", "--", chance.choice(before).text)
        else:
            role = chance.choice(["next", "doing", "blocker", "done"])
            empty_repo.run("add", role, f"Paint wall {turn % 2}")
        kept = words(empty_repo.workspace.read_text("PROGRESS.md"))
        assert not words(" ".join(item.text for item in before)) - kept
        assert len(items()) >= len(before) - 1


def test_an_edit_of_a_file_leaves_the_dates_of_its_decisions(empty_repo):
    text = "## Next steps\n- Fly\n\n## Decisions\n- Use UTC for all times\n"
    empty_repo.commit_on(400, "Plan", {"STATUS.md": text})
    empty_repo.journal("add", "next", "Land")
    assert "Use UTC for all times (STATUS.md:6, 1 y ago)" in empty_repo.journal("brief")
