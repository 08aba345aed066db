"""The owner's text of a progress file or a decision log. Each test compares the whole file."""

import pytest

from journal.decisions.read.document import read_decisions
from journal.progress.model import NEW_PROGRESS
from tests.repository import SAMPLES

DECISIONS = sorted(path.name for path in (SAMPLES / "decisions").iterdir())
BASE = """\
# Progress

## Current State
- Latest commit: 4f2a91c
- Tests: 57/58 passing

## Completed
- [x] Invoice model

## In Progress

## Known Issues
- Check `tests` fails: 57/58

## Next Steps

1. Return an empty file
2. Document the endpoint

## Notes
Exports run at night.
"""
STEPS = "1. Return an empty file\n2. Document the endpoint\n"


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def changed(*swaps, text=BASE):
    for old, new in zip(swaps[::2], swaps[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def with_steps(*steps, done=""):
    listed = "".join(f"{number}. {step}\n" for number, step in enumerate(steps, 1))
    finished = f"- [x] {done}\n" if done else ""
    return changed(STEPS, listed, "Invoice model\n", "Invoice model\n" + finished)


FINISHED = with_steps("Document the endpoint", done="Return an empty file")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("has_last_end", [True, False])
def test_both_sides_steps_and_ticks_are_kept_and_renumbered(merge, newline, has_last_end):
    first, second = "Return an empty file", "Document the endpoint"
    *sides, expected = (
        (text if has_last_end else text.rstrip()).replace("\n", newline)
        for text in (
            BASE,
            with_steps("Stream exports", second, done=first),
            with_steps("Add drafts", first, second, "Sign the files"),
            with_steps("Add drafts", "Stream exports", second, "Sign the files", done=first),
        )
    )
    assert merge(*sides) == (expected, ())


def test_a_step_that_both_finished_is_done_once(merge):
    def finished(*steps):
        return with_steps(*steps, "Document the endpoint", done="Return an empty file")

    assert merge(BASE, finished("Left"), finished("Right")) == (finished("Right", "Left"), ())


def test_a_tick_in_place_meets_a_move_to_done(merge):
    assert merge(BASE, changed("1. Return", "1. [x] Return"), FINISHED) == (FINISHED, ())


def test_a_finished_step_stays_so_though_the_other_side_moved_it_up(merge):
    lists = "# Progress\n\n## Completed\n- [x] A\n{}\n## Next Steps\n{}- B\n- C\n- D\n{}".format
    finished = lists("- [x] Ship\n", "", "")
    assert merge(lists("", "", "- Ship\n"), finished, lists("", "- Ship\n", "")) == (finished, ())


def test_a_tick_outlasts_a_removal(merge):
    ticked = changed("1. Return", "1. [x] Return")
    assert merge(BASE, ticked, with_steps("Document the endpoint")) == (ticked, ())


def test_a_step_that_one_side_finished_and_the_other_started_is_reported(merge):
    start = ("## In Progress\n", "## In Progress\n- Return an empty file\n")
    text, notes = merge(BASE, FINISHED, changed(*start, text=with_steps("Document the endpoint")))
    assert text == changed(*start, text=FINISHED)
    assert notes == (
        '"Return an empty file" is finished in one place and open in another. Both are kept.',
    )


@pytest.mark.parametrize("lines_collide", [False, True])
def test_a_tick_leaves_a_new_step_with_its_words_in_another_place(merge, lines_collide):
    base = "## Next steps\n\n### API\n- [ ] Build it\n- [ ] Write tests\n\n### UI\n- [ ] Style\n"
    ticked = changed("[ ] Write", "[x] Write", text=base) + (
        "- [ ] Ship\n" if lines_collide else ""
    )
    assert merge(base, ticked, base + "- [ ] Write tests\n").text == ticked + "- [ ] Write tests\n"


@pytest.mark.parametrize(
    ("one", "other"),
    [("-5", "5%"), ("5 ms", "5 Ms"), ("$5", "€5"), ("5.1", "5,1"), ("`a.b`", "`a/b`"), ("5", "5?")],
)
def test_words_that_differ_in_a_sign_or_a_unit_are_not_the_same(merge, one, other):
    def steps(*values):
        return with_steps("Return an empty file", *(f"Set the offset to {v}" for v in values))

    assert merge(steps(), steps(one), steps(other)) == (steps(one, other), ())
    assert merge(steps(0), steps(one), steps(other)) is None


@pytest.mark.parametrize("passing_is_newer", [True, False])
def test_the_newer_state_and_failing_check_win(merge, passing_is_newer):
    failing = changed("4f2a91c", "aaaa111", "57/58", "55/58")
    passing = changed(
        "4f2a91c", "bbbb222", "57/58 p", "58/58 p", "- Check `tests` fails: 57/58\n", ""
    )
    older, newer = (failing, passing) if passing_is_newer else (passing, failing)
    text, notes = merge(BASE, older, newer)
    assert text == newer
    lost = "aaaa111" if passing_is_newer else "bbbb222"
    assert notes[0] == f'Kept the newer state, in place of "Latest commit: {lost}".'


def test_a_rewording_and_a_reordering_on_one_side_are_followed(merge):
    first, second = "Return an empty file", "Document the endpoint"
    theirs = changed("at night", "at noon", text=with_steps("Sign", first, second))
    assert merge(BASE, with_steps(second, first), theirs).text == changed(
        "at night", "at noon", text=with_steps("Sign", second, first)
    )


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (changed("an empty file", "a blank file"), changed("Return an empty file", "Send a 204")),
        (changed("an empty file", "an empty CSV file"), FINISHED),
        (changed("an empty file", "an empty CSV file"), changed("1. Return", "1. [x] Return")),
        (changed("empty file\n", "empty file\n   - With a header\n"), FINISHED),
        (changed("2. Doc", "### Later\n1. Doc"), changed("2. Doc", "2. [x] Doc")),
        (changed("at night", "at noon"), changed("at night", "hourly")),
        (changed("## Notes", "<<<<<<< HEAD\n## Notes"), changed("at night", "hourly")),
        ("An essay.\n", "Another essay.\n"),
    ],
)
def test_what_only_a_person_can_settle_is_left_to_git(merge, ours, theirs):
    assert merge(BASE, ours, theirs) is None
    assert merge(BASE, theirs, ours) is None


def test_which_of_two_like_steps_was_removed_is_not_guessed(merge):
    base = "- [ ] Test\n- [ ] Build\n- [ ] Test\n"
    assert merge(base, "- [ ] Build\n- [ ] Test\n", base.replace("[ ]", "[x]", 1)) is None


def test_two_sections_that_read_alike_are_not_confused(merge):
    twice = "## Ideas\n- One\n{}\n## Ideas\n- One\n{}\n## Next\n- Step\n{}".format
    ours, theirs = twice("", "- Left\n", "- A\n"), twice("- Right\n", "", "- B\n")
    assert merge(twice("", "", ""), ours, theirs).text == twice(
        "- Right\n", "- Left\n", "- A\n- B\n"
    )


def test_both_sides_may_replace_a_placeholder(merge):
    issues = "# Progress\n\n## Known Issues\n{}\n".format
    merged = merge(issues("- None"), issues("- It is slow"), issues("- It leaks"))
    assert merged.text == issues("- It leaks\n- It is slow")


def test_numbers_that_are_ids_stay(merge):
    base = "## Open\n\n2. Parse\n5. Print\n"
    merged = merge(base, base + "8. Left\n", base + "9. Right\n")
    assert merged.text == base + "8. Left\n9. Right\n"


def test_new_prose_stays_whole_though_its_lines_repeat(merge):
    folded = "\n<details>\n\n{}\n\n</details>\n".format
    merged = merge(BASE, BASE + folded("Left."), BASE + folded("Right."))
    assert merged.text == BASE + folded("Left.") + folded("Right.")


def test_both_sides_created_the_file(merge):
    def made(commit, steps):
        return changed("State\n", f"State\n- Latest commit: {commit}\n", text=NEW_PROGRESS) + steps

    merged = merge(
        "", made("aaaa111", "1. Both\n2. Left\n"), made("bbbb222", "1. Both\n2. Right\n")
    )
    assert merged.text == made("bbbb222", "1. Both\n2. Left\n3. Right\n")


def test_a_table_keeps_both_rows_and_a_tick_beats_a_start(merge):
    base = sample("progress/status-table.md")
    left, right = "| 5 | Left | low | ⬜ |\n", "| 6 | Right | low | ⬜ |\n"
    ticked = changed("⬜ Not started", "✅ Done", text=base) + left
    started = changed("⬜ Not started", "🔄 In progress", text=base) + right
    assert merge(base, ticked, started).text == ticked + right


def test_ticks_in_two_columns_of_a_row_are_left_to_git(merge):
    table = "| Task | API | UI |\n|---|---|---|\n| Search | {} | {} |\n".format
    assert merge(table("⬜", "⬜"), table("✅", "⬜"), table("⬜", "✅")) is None


def test_a_log_keeps_both_entries_in_the_order_of_their_dates(merge):
    base = sample("progress/log-oldest-first.txt")
    entry = "---\n[Session 2 — 2026-03-0{}]\nNEXT:\n  - {}\n".format
    merged = merge(base, base + entry(9, "Left"), base + entry(2, "Right"))
    assert merged.text == base + entry(2, "Right") + entry(9, "Left")


def decided(repo, text, *decisions):
    repo.write("DECISIONS.md", text)
    for title, *options in decisions:
        repo.journal("decide", title, "--why", f"{title} is best", *options)
    return repo.read("DECISIONS.md")


@pytest.mark.parametrize("name", [*DECISIONS, "created on both sides"])
def test_both_sides_decisions_are_kept(merge, repo, name):
    base = sample(f"decisions/{name}") if name in DECISIONS else ""
    ours, theirs = (decided(repo, base or "# Decisions\n", [title]) for title in ("Left", "Right"))
    both = decided(repo, ours, ["Right"])
    text, notes = merge(base, ours, theirs, "decisions")
    if name == "numbered.md":
        assert text == both.replace("ADR-006", "ADR-005")
        assert all(part in notes[0] for part in ("ADR-005", '"Left"', '"Right"'))
    else:
        assert (text, notes) == (both, ())


@pytest.mark.parametrize("name", DECISIONS)
def test_a_decision_superseded_on_one_side_stays_so(merge, repo, name):
    base = sample(f"decisions/{name}")
    old = read_decisions(base).decisions[-1]
    ours = decided(repo, base, ["Left", "--supersedes", old.title])
    text, _ = merge(base, ours, decided(repo, base, ["Right"]), "decisions")
    assert text == decided(repo, ours, ["Right"]).replace("ADR-006", "ADR-005")


@pytest.mark.parametrize("name", DECISIONS)
def test_two_successors_of_one_decision_are_a_conflict_or_are_reported(merge, repo, name):
    base = sample(f"decisions/{name}")
    old = read_decisions(base).decisions[-1]
    sides = (decided(repo, base, [title, "--supersedes", old.title]) for title in ("Left", "Right"))
    if merged := merge(base, *sides, "decisions"):
        repo.write("DECISIONS.md", merged.text)
        assert 'superseded by "Left" and "Right"' in "".join(repo.json("status")["warnings"])


def test_a_footer_below_the_last_entry_stands_once(merge):
    def log(*titles):
        entries = (f"## 2026-01-15: {title}\n- Why: it works\n" for title in titles)
        return "\n---\n\n".join(["# Decisions\n", *entries, "Kept by the platform team.\n"])

    merged = merge(log("Old"), log("Old", "Left"), log("Old", "Right"), "decisions")
    assert merged == (log("Old", "Left", "Right"), ())


def test_a_reason_reworded_by_both_sides_is_left_to_git(merge):
    base = sample("decisions/dated-en.md")
    ours, theirs = (changed("up to 4 s", time, text=base) for time in ("up to 5 s", "up to 6 s"))
    assert merge(base, ours, theirs, "decisions") is None
