"""The edits themselves, text to text. Each test compares the whole file."""

import pytest

from journal.errors import ConflictError, FormatError
from journal.evidence import CheckState
from journal.progress.edit.state import update_check_issue, update_state
from journal.progress.model import NEW_PROGRESS, OPEN_ROLES
from journal.progress.read.digest import read_progress
from journal.progress.read.vocabulary import check_kind, check_line_kind, is_commit_line
from tests.progress.edits import END, START, add, edited, on_item, section, texts
from tests.repository import SAMPLES

FILES = {
    path.name: path.read_text("utf-8")
    for folder in ("progress", "handoffs")
    for path in sorted((SAMPLES / folder).iterdir())
}
CONFLICTED = FILES.pop("conflicted.md")
FILES |= {"empty": "", "new": NEW_PROGRESS, "report": "# Report\n\nIt went well."}
PASSED = CheckState("tests", result="passed", passed=58, total=58)
FAILED = CheckState("tests", result="failed", passed=57, total=58, failing=("test_x",))

every_file = pytest.mark.parametrize("text", FILES.values(), ids=FILES)


def tick(text, role="next", at=0):
    return on_item(text, role, "tick", at=at)


def with_state(text, commit, *checks):
    return edited(text, lambda editor: update_state(editor, commit, checks))


def with_issue(text, check):
    return edited(text, lambda editor: update_check_issue(editor, check))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## Next\n- A\n", "## Next\n- New\n- A\n"),
        ("## 🚀 Next Steps\n* [ ] A\n", "## 🚀 Next Steps\n* [ ] New\n* [ ] A\n"),
        ("# T\n## 5. Up next\n1. A\n2. B\n", "# T\n## 5. Up next\n1. New\n2. A\n3. B\n"),
        ("## Next\n1. A\n1. B\n", "## Next\n1. New\n1. A\n1. B\n"),
        ("## Next\n- [x] A\n- [ ] B\n", "## Next\n- [x] A\n- [ ] New\n- [ ] B\n"),
        ("## Next\n\n- A\n\n- B\n", "## Next\n\n- New\n\n- A\n\n- B\n"),
        ("## Next\n- ⬜ A\n", "## Next\n- ⬜ New\n- ⬜ A\n"),
        ("## Next\nNone\n", "## Next\n1. New\n"),
        ("## Done\n\n- A\n\n## Next\n", "## Done\n\n- A\n\n## Next\n\n1. New\n"),
        ("## Next\n- A\n\n---\n*Updated today*", "## Next\n- New\n- A\n\n---\n*Updated today*"),
        ("## 下一步\n1、甲\n", "## 下一步\n1、New\n2、甲\n"),
        ("## Next\n1. Step 1\n2. Step 2\n", "## Next\n1. New\n2. Step 1\n3. Step 2\n"),
    ],
)
def test_a_plain_section_takes_a_new_step(before, after):
    assert add(before, "next", "New", first=True) == after


@pytest.mark.parametrize(
    "text",
    [
        "## Open items\n- A\n",
        "## Remaining\n- A\n",
        "## Next steps (by priority)\n- A\n",
        "## Backend\n### Next steps\n- A\n",
        "## Next steps\n- A\n\n## Next\n- B\n",
        "## Next steps\nFirst of all:\n- A\n",
        "## Next steps\n### API\n- A\n",
        "## Next steps\n- **API**\n  - A\n",
        "## Next steps\n| Task | Status |\n|-|-|\n| A | Open |\n",
        "## Next steps\n- A\n\n<details><summary>Old ideas</summary>\n\n- B\n\n</details>\n",
        "## Next steps\n1. A\n2. B\n\n## Notes\nItem 2 needs an electrician.\n",
        "## Next steps\n1. A\n2. B, after #1\n",
        "## Next steps\n4. A\n7. B\n",
        "## Next steps\n- 2026-03-02: B\n- 2026-03-01: A\n",
        "## Milestones\n- [x] A\n\n## Deferred to next year\n- B\n",
        "## 2026-04-02\n**Next:** A\n\n## 2026-04-01\n- Began\n",
    ],
)
def test_any_other_file_gets_the_section_before_its_first_second_level_heading(text):
    title = "# Pond\n\nSome notes.\n\n"
    assert add(title + text, "next", "New") == title + section("- [ ] New") + "\n" + text


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("# Pond\nNo heading follows.\n\n", ""),
        ("# Pond\n```\n## Fenced\n```\n\n", ""),
        ("```markdown\n# Pond\n## Pasted from a chat\n```\n\n", ""),
        ("# Pond\n\n", "\n<!-- BEGIN GENERATED -->\n## Table\n"),
        ("# Pond\n\n", "\n# Day one\n## Digging\n"),
        ("# Pond\n#   1. Begin here.\n#   2. Go on.\n\n---\n\n", "\n## State\nWet.\n"),
        ("---\ntitle: Pond\n---\n", "\n## Notes\n"),
    ],
)
def test_the_section_splits_nothing_and_leaves_no_trace(above, below):
    text = above + below[1:] if below else above[:-1]
    added = add(text, "next", "New")
    assert added == above + section("- [ ] New") + below
    assert on_item(added, "next", "remove") == text


def test_the_section_holds_steps_under_way_and_blockers():
    text = add(add(add("# P\n", "blockers", "No permit"), "next", "Dig"), "doing", "Draw")
    assert text == "# P\n\n" + section("- [ ] Dig\n- [~] Draw", "**Blocked**", "- No permit")
    assert [texts(text, role) for role in OPEN_ROLES] == [["Dig"], ["Draw"], ["No permit"]]


def test_a_line_that_someone_wrote_in_the_section_stays():
    notes = "Ask Kim\nabout it.", "**Links**\n- the wiki", "```\n- [ ] code\n\n```"
    text = section("- [x] Old\n- [x] Kept\n  - since it says why\n- Typed by hand", *notes)
    assert texts(text, "next") == ["Typed by hand"]
    after = edited(text, lambda editor: editor.end_session("Clocked out on 2026-01-02: Ok.", ()))
    kept = "- [x] Kept\n  - since it says why\n- Typed by hand"
    assert after == section("Clocked out on 2026-01-02: Ok.", kept, *notes)


def test_two_sections_are_read_as_one_and_the_next_write_joins_them():
    early, late = "Clocked out on 2026-01-01: A.", "Clocked out on 2026-01-02: B."
    text = (
        f"{section(late, '- [ ] A')}\n## Notes\n\n{section(early, '- [ ] A' + chr(10) + '- [ ] B')}"
    )
    assert texts(text, "next") == ["A", "B"]
    assert add(text, "next", "C") == section(late, "- [ ] A\n- [ ] B\n- [ ] C") + "\n## Notes\n"


def test_marks_in_a_fence_are_text():
    text = f"# P\n```\n{START}\n- [ ] An example\n```\n"
    assert add(text, "next", "New") == text + "\n" + section("- [ ] New")


@pytest.mark.parametrize(
    ("marks", "line"), [([START], 2), ([END], 2), ([START, START, END], 2), ([START, END, END], 4)]
)
def test_a_damaged_pair_of_marks_is_named_by_its_line(marks, line):
    text = "\n".join(["# P", *marks, "## Next\n- A\n"])
    with pytest.raises(FormatError, match="only one mark") as refusal:
        add(text, "next", "New")
    assert refusal.value.line == line
    assert texts(text, "next") == ["A"] and f"Line {line} has" in read_progress(text).warnings[0]


@pytest.mark.parametrize(
    ("before", "old", "new"),
    [
        ("## Phase 2\n- [x] A\n- [ ] B [the docs](x)\n", "[ ]", "[x]"),
        ("## Phase 2\n- [X] A\n- [ ] B\n", "[ ]", "[X]"),
        ("## Remaining\n1. B\n2. C\n", "1. B", "1. [x] B"),
        ("## Remaining\n•B\n•C\n", "•B", "• [x] B"),
        ("## Phase 2\n- ✅ A\n- ⬜ B\n", "⬜", "✅"),
        ("## Phase 2\n☑ A\n☐ B\n", "☐", "☑"),
        ("## Phase 2\n- A ✅\n- B ⏳ PENDING\n", "⏳ PENDING", "✅ DONE"),
        ("# P\n## Phase 1 ✅\n## Phase 2 ⏳\n", "⏳", "✅"),
        ("| Task | Status |\n|-|-|\n| A | shipped |\n| B | planned |\n", "planned", "shipped"),
        ("| Task | Status |\n|-|-|\n| B | ⏳ Pending (needs Kim) |\n", "⏳ Pending", "✅ Done"),
        ("| Task | Status      |\n|-|-|\n| B | Not started  |\n", "Not started", "Done       "),
        ("| Task | Done |\n|-|-|\n| B | [ ] |\n", "[ ]", "[x]"),
        ("# P\n## A\n**Status:** complete\n## B\n**Status:** pending\n", "pending", "complete"),
    ],
)
def test_elsewhere_a_tick_changes_one_mark(before, old, new):
    after = tick(before)
    assert after == before.replace(old, new)
    assert texts(after, "next") == texts(before, "next")[1:]


def test_an_item_moves_whole_from_one_plain_section_to_another():
    text = "## Done\n- Old\n\n## Next\n1. One, which\n   is wrapped\n   - detail\n2. Two\n"
    assert tick(text) == "## Done\n- Old\n- One, which is wrapped\n  - detail\n\n## Next\n1. Two\n"


def test_without_a_plain_section_for_what_is_done_an_item_is_marked_where_it_stands():
    text = "## Completed ✅\n\n### 1. Earthworks\n- ✅ Dig\n\n## Next Steps\n1. Line\n2. Pump\n"
    assert tick(text) == text.replace("1. Line", "1. [x] Line")


def test_open_sub_steps_stay_in_view_when_their_parent_is_ticked():
    text = "## Done\n- [x] Dig\n\n## Next\n- [ ] Fit\n  - [ ] Prime\n  - [x] Wire\n- [ ] Plant\n"
    assert tick(text) == text.replace("[ ] Fit", "[x] Fit")
    assert texts(tick(text), "next") == ["Prime", "Plant"]


def test_a_fixed_issue_says_so_in_the_language_of_the_file_and_reopens_as_an_issue():
    text = tick(FILES["sections-ko.md"], "blockers")
    assert "- [x] 해결: 자정 직전" in text
    assert on_item(text, "done", "reopen", at=-1) == FILES["sections-ko.md"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## In progress\n\n## Next\n1. A\n", "## In progress\n- [ ] A\n\n## Next\n"),
        ("## Phase 2\n- [ ] A\n", "## Phase 2\n- [~] A\n"),
        (section("- [ ] A"), section("- [~] A")),
    ],
)
def test_a_step_is_started(before, after):
    assert on_item(before, "next", "start") == after
    assert texts(after, "doing") == ["A"]


@every_file
@pytest.mark.parametrize("role", OPEN_ROLES)
def test_items_are_added_reworded_moved_and_removed_without_a_trace(text, role):
    before = texts(text, role)
    changed = add(add(text, role, "Omega", first=True), role, "Alpha", first=True)
    changed = on_item(on_item(changed, role, "reword", "Beta"), role, "move", 1)
    assert texts(changed, role) == ["Omega", "Beta", *before]
    changed = on_item(on_item(changed, role, "remove"), role, "remove")
    assert texts(changed, role) == before
    # A placeholder such as "None" does not come back.
    assert changed == text or (not before and len(changed) < len(text))


@every_file
def test_a_step_is_ticked_and_reopened(text):
    before = texts(text, "next")
    text = tick(add(text, "next", "Alpha", first=True))
    assert texts(text, "next") == before
    text = on_item(text, "done", "reopen", at=texts(text, "done").index("Alpha"))
    assert "Alpha" in texts(text, "next") and "Alpha" not in texts(text, "done")


def test_a_step_in_prose_is_reworded_where_it_stands_and_never_removed():
    text = (
        "# Notes\n\nLogin works on both of the phones that we have here. Next: add\nlogout. Ok.\n"
    )
    assert on_item(text, "next", "reword", "add search") == text.replace("\nlogout", " search")
    with pytest.raises(FormatError, match="among other text"):
        on_item(text, "next", "remove")


def test_an_item_outside_the_places_moves_with_its_number():
    text = "## Remaining\n4. A\n7. B\n"
    assert on_item(text, "next", "move", 1) == "## Remaining\n7. B\n4. A\n"
    assert on_item("## Next\n1. A\n2. B\n", "next", "move", 1) == "## Next\n1. B\n2. A\n"


def test_an_item_is_found_after_lines_moved_and_refused_once_gone():
    step = read_progress("## Next\n- One\n").next[0]

    def remove(editor):
        editor.remove(editor.locate(step))

    assert edited("## Next\n- Zero\n- One\n", remove) == "## Next\n- Zero\n"
    with pytest.raises(ConflictError, match="changed or removed"):
        edited("## Next\n- Zero\n", remove)


def test_a_conflicted_file_is_not_edited():
    with pytest.raises(FormatError, match="conflict") as refusal:
        add(CONFLICTED, "next", "Alpha")
    assert refusal.value.line == 4


def test_other_line_ends_and_a_missing_last_one_stay():
    text = "# A\n## Next\r\n-\tOne\r\n-\tTwo"
    assert add(text, "next", "Three") == text + "\r\n-\tThree"


def test_a_list_goes_on_past_a_thousand_items():
    text = "## Next steps\n" + "".join(f"{number}. Step {number}\n" for number in range(1, 1200))
    assert add(text, "next", "One more") == text + "1200. One more\n"


@pytest.mark.parametrize(
    ("words", "is_placeholder"),
    [
        *((words, False) for words in ("No session step", "No user list", "Empty state", "No log")),
        *((words, True) for words in ("None", "No blockers", "No tasks", "Nothing this session")),
    ],
)
def test_only_what_would_be_misread_is_marked_as_typed(words, is_placeholder):
    comment = " <!-- as typed -->" if is_placeholder else ""
    assert add("## Next\n- A\n", "next", words) == f"## Next\n- A\n- {words}{comment}\n"


def test_a_failing_check_keeps_one_known_issue_until_it_passes():
    text = FILES["sections-en.md"]
    failing = with_issue(with_issue(text, FAILED), FAILED._replace(passed=50))
    issue = "- Check `tests` fails: 50/58 passing (test_x)\n"
    assert failing == text.replace("## Known Issues\n", f"## Known Issues\n{issue}")
    assert with_issue(failing, PASSED) == text


def test_outside_plain_sections_neither_the_state_nor_an_issue_is_written():
    text = "# P\nTests: 3/4\n\n## Where we are\n- Latest commit: 1234567\n\n## Bugs\n- It leaks\n"
    assert with_issue(with_state(text, "abc1234 (x)", FAILED), FAILED) == text


def test_state_lines_follow_the_language_of_the_file():
    checks = [FAILED, CheckState("mypy", result="passed")]
    assert texts(with_state(FILES["sections-ko.md"], "", *checks), "state") == [
        "최신 커밋: 9b1d3e0 (feat: 예약 알림 추가)",
        "테스트 상태: 57/58 통과",
        "린트: 통과",
        "mypy: 통과",
    ]


def test_an_empty_state_is_filled_and_one_about_other_things_is_not():
    lines = "State\n- Latest commit: abc1234 (x)\n- Tests: 58/58 passing\n"
    assert with_state(NEW_PROGRESS, "abc1234 (x)", PASSED) == NEW_PROGRESS.replace("State\n", lines)
    text = "## Status\n- Phase: two\n"
    assert with_state(text, "abc1234 (x)", PASSED) == text


def test_state_lines_and_checks_have_kinds():
    assert is_commit_line("**Último commit:** abc1234")
    assert check_line_kind("Test status: 57/58") == check_kind("pytest") == "tests"
    assert check_line_kind("Test plan: later") is check_kind("e2e") is None


def test_a_state_line_that_is_all_bold_stays_so():
    text = with_state("## Status\n- **Tests: 3/4** (slow)\n", "", PASSED)
    assert text == "## Status\n- **Tests: 58/58 passing** (slow)\n"


def after_a_run(value, check):
    text = with_state(f"## Status\n- Test status: {value}\n", "", check)
    assert with_state(text, "", check) == text
    return texts(text, "state")[0].removeprefix("Test status: ")


@pytest.mark.parametrize(
    ("old", "remark"),
    [
        ("passing (flaky on Windows, see issue 12)", " (flaky on Windows, see issue 12)"),
        ("passing (fails on Python 3.9)", " (fails on Python 3.9)"),
        ("57/58 passing (test_x fails) — needs Docker", " — needs Docker"),
        ("57 passed, 1 failed, run with `make test`", ", run with `make test`"),
        ("통과 (윈도우에서 불안정)", " (윈도우에서 불안정)"),
        ("failing (timed out after 600 s)", ""),
        ("57/58 passing (test_x)", ""),
        ("실패 (로그인 실패)", ""),
        ("passing (42 tests, as of Monday)", ""),
        ("passing (as of 2026-03-01)", ""),
        ("✅ (all green)", ""),
    ],
)
def test_a_new_result_keeps_a_remark_unless_that_speaks_of_the_old_one(old, remark):
    assert after_a_run(old, PASSED) == "58/58 passing" + remark
    assert after_a_run(old, FAILED) == "57/58 passing" + remark


def test_a_remark_outlasts_a_failure_whatever_its_test_is_called():
    failed = FAILED._replace(failing=("1 + 1 (sum) is 50%", "a very long name " * 20))
    assert after_a_run(after_a_run("ok (fails on BSD)", failed), PASSED).endswith(
        "g (fails on BSD)"
    )
