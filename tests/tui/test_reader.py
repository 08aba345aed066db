"""The reader, which follows the cursor, and the outline that leads into it."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from journal.status.outline import outline_of
from journal.tui.rows.markdown import markdown_page
from tests.driving import open_app
from tests.project import add_check
from widgets.rows import lines_of
from widgets.tones import width_of

PLAN = """\
# Tides

## Phase 1: Charts
- [x] Draw the coast
- [x] Draw the depths

## Phase 2: Harbours
A harbour is kept across restarts, and it is kept on this
device only.

| Store | Speed |
|---|---|
| SQLite | **quick** |

```python
def save(harbour): ...
```
- [x] Search by name
- [ ] Save a favourite
"""


def drawn(text, width):
    page = markdown_page("", text)
    rows = [row for at in range(len(page.lines)) for row in page.draw(at, width)]
    return [line for row in rows for line in lines_of(row, width)]


def words(text, width):
    return ["".join(part for part, _ in line).rstrip() for line in drawn(text, width)]


def test_markdown_is_drawn_with_its_paragraphs_tables_and_code():
    assert words(PLAN, 80)[6:] == [
        "Phase 2: Harbours",
        "A harbour is kept across restarts, and it is kept on this device only.",
        "",
        "Store  │ Speed",
        "───────┼──────",
        "SQLite │ quick",
        "",
        "│ def save(harbour): ...",
        "☑ Search by name",
        "☐ Save a favourite",
    ]


def test_underscores_are_emphasis_only_around_words():
    text = "_Last week_: __init__.py, snake_case_name and _private"
    assert words(text, 80) == ["Last week: __init__.py, snake_case_name and _private"]


def test_a_table_that_is_too_wide_keeps_each_cell_with_its_column():
    table = "| Choice | Why |\n|---|---|\n| SQLite for local data | one file to back up |\n"
    assert words(table, 28) == ["Choice  SQLite for local", "data", "Why  one file to back up", ""]


PIECES = [
    "|",
    "| a | 漢 |",
    "|-|",
    "```",
    "- [ ] ",
    "> ",
    "# ",
    "\n",
    "\n",
    " ",
    "word " * 12,
    "\x1b[2J",
]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join), st.integers(40, 90))
def test_any_markdown_fits_its_width_and_is_harmless(text, width):
    assert all(width_of(line) <= width for line in drawn(text, width))
    assert "\x1b" not in "".join(words(text, width))


def test_the_outline_counts_each_phases_boxes():
    phases = [(each.title, each.done, each.total) for each in outline_of("PLAN.md", PLAN)]
    assert phases == [("Phase 1: Charts", 2, 2), ("Phase 2: Harbours", 1, 2)]


@pytest.mark.parametrize("size", [(160, 45), (80, 24), (50, 45)])
async def test_a_step_is_shown_marked_in_its_section(repo, size):
    repo.write("PROGRESS.md", PLAN)
    async with open_app(repo, size) as app:
        await app.sees("PROGRESS.md:19 › Phase 2: Harbours", "▎ ☐ Save a favourite")


async def test_a_file_without_steps_is_an_outline_that_leads_to_its_sections(repo):
    prose = "".join(f"## Chapter {n}\n" + f"Thought {n}.\n\n" * 30 for n in range(3))
    repo.write("PROGRESS.md", f"# Diary\n{prose}")
    async with open_app(repo) as app:
        await app.sees("No step found", "§ Chapter 2")
        await app.go_to("Chapter 2")
        await app.sees("│  Thought 2.")


async def test_a_low_pane_opens_the_reader_with_enter(repo):
    repo.write("PROGRESS.md", PLAN)
    async with open_app(repo, (160, 12)) as app:
        assert "Search by name" not in app.screen
        await app.press("enter")
        await app.sees("☑ Search by name")
        await app.press("escape")
        await app.sees("1 PROGRESS")


async def test_the_reader_scrolls_zooms_and_keeps_its_place_through_an_update(repo):
    notes = "".join(f"Note number {number}.\n" for number in range(200))
    repo.write("PROGRESS.md", f"## Next steps\n- Fly\n\n## Notes\n{notes}")
    async with open_app(repo, (80, 24)) as app:
        await app.sees("▎ • Fly")
        await app.press("v", "pagedown", "pagedown", "j")
        await app.sees_no("1 PROGRESS")
        before = [line[:40] for line in app.lines[2:-2]]
        assert "Note number 33." in before[0]
        repo.write("PROGRESS.md", f"Above\n\n## Next steps\n- Fly\n\n## Notes\nMore\n{notes}")
        await app.sees("PROGRESS.md:4")
        assert [line[:40] for line in app.lines[2:-2]] == before


async def test_a_decision_in_a_table_is_shown_under_its_columns_names(repo):
    repo.write(
        "DECISIONS.md", "| Date | Decision | Why |\n|-|-|-|\n| 2026-01-02 | UTC | clocks |\n"
    )
    async with open_app(repo) as app:
        await app.press("2")
        await app.sees("Decision  UTC", "Why  clocks")


async def test_odd_changes_are_shown_safely(repo):
    repo.write("a.png", b"\0\1")
    repo.write("b.txt", "\x1b]0;owned\x07[b]" + "x" * 5000 + "\n")
    repo.write("c.csv", "1\n" * 60_000)
    async with open_app(repo) as app:
        await app.press("3")
        await app.go_to("a.png")
        await app.sees("This is a binary file")
        await app.press("j")
        await app.sees("␛]0;owned␇[b]")
        await app.press("enter", "end")
        await app.sees("more characters)")
        await app.press("escape", "j")
        await app.sees("─ c.csv")
        await app.press("enter", "end")
        await app.sees("10,001 more lines are left out.")
        (repo.path / "c.csv").unlink()
        await app.sees_no("c.csv")


async def test_c_shows_its_run_in_the_reader_and_leaves_the_panes_in_view(repo, tmp_path):
    gate = tmp_path / "gate"
    add_check(repo, f"echo half$((1 + 1)); until [ -e {gate} ]; do sleep 0.05; done")
    async with open_app(repo) as app:
        await app.press("c")
        await app.sees("tests · running…", "half2", "▸ ☐ Return an empty file")
        gate.touch()
        await app.sees("tests · passed", "half2")
        await app.press("j")
        await app.sees("› Next Steps")


async def test_a_side_pane_puts_the_most_urgent_first(story):
    story.journal("work", "start", "Tune the export")
    add_check(story, "false")
    story.run("check")
    async with open_app(story, (50, 45)) as app:
        order = ("tests ✗ failed", "Now", "▸ ◐ Tune the export", "Next", "› Decisions", "─ Notes")
        await app.sees(*order)
        below_the_bar = "\n".join(app.lines[1:])
        assert sorted(order, key=below_the_bar.index) == list(order)


def test_an_open_step_without_a_box_keeps_its_section_from_looking_finished():
    text = "# Plan\n## Order\n1. [x] Prove it\n2. Soak it\n## Notes\n- Mind it\n"
    assert [(each.done, each.total) for each in outline_of("A.md", text, [4, 6])] == [
        (1, 2),
        (0, 0),
    ]


async def test_of_many_changed_files_the_one_being_edited_is_in_view(repo):
    for number in range(40):
        repo.write(f"data/{number}.csv", "1\n")
        os.utime(repo.path / f"data/{number}.csv", (0, 0))
    repo.write("zones.py", "UTC = 0\n")
    async with open_app(repo) as app:
        await app.sees("41 files", "zones.py")
