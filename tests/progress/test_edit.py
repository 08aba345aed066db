from datetime import UTC, datetime
from pathlib import Path

import pytest

from journal.errors import FormatError, UsageError
from journal.evidence import CheckState
from journal.progress.edit.archive import archive_old
from journal.progress.edit.entries import open_entry, retitle_entry
from journal.progress.edit.items import (
    add_item,
    move_item,
    remove_item,
    reopen_item,
    reword_item,
    tick_item,
)
from journal.progress.edit.state import set_check_issue, update_state
from journal.progress.model import NEW_PROGRESS, OPEN_ROLES
from journal.progress.read.digest import read_progress
from journal.progress.read.state_lines import (
    check_issue_name,
    check_kind,
    check_line_kind,
    is_commit_line,
)

SAMPLES = Path(__file__).parent.parent / "samples"
FILES = {
    path.name: path.read_text("utf-8")
    for folder in ("progress", "handoffs")
    for path in sorted((SAMPLES / folder).iterdir())
}
CONFLICTED = FILES.pop("conflicted.md")
FILES |= {"empty": "", "new": NEW_PROGRESS, "report": "# Report\n\nIt went well."}
WHEN = datetime(2026, 4, 20, 18, 42, 5, tzinfo=UTC)
PASSED = CheckState("tests", result="passed", passed=58, total=58)
FAILED = CheckState("tests", result="failed", passed=57, total=58, failing=("test_x",))

every_file = pytest.mark.parametrize("text", FILES.values(), ids=FILES)


def texts(text, role):
    return [item.text for item in read_progress(text).items(role)]


def what_is_open(text):
    return [texts(text, role) for role in OPEN_ROLES]


def tick(text, role="next"):
    return tick_item(text, read_progress(text).items(role)[0])


def test_a_clock_out_in_a_file_of_sections():
    text = tick(tick(FILES["sections-en.md"]), "blockers")
    text = add_item(text, "next", "Stream large exports", first=True)
    text = update_state(text, ("8c07d2e", "fix: export empty months"), [PASSED])
    assert text == (
        FILES["sections-en.md"]
        .replace("4f2a91c (feat: add invoice export)", "8c07d2e (fix: export empty months)")
        .replace("57/58 passing (test_export_empty_month fails)", "58/58 passing")
        .replace("- Export returns 500 for a month without invoices\n", "")
        .replace("1. Return an empty file for an empty month", "1. Stream large exports")
        .replace(
            "rendering\n",
            "rendering\n- [x] Return an empty file for an empty month\n"
            "- [x] Fixed: Export returns 500 for a month without invoices\n",
        )
    )


def test_a_clock_out_in_a_log():
    text = tick(open_entry(FILES["log-newest-first.md"], WHEN, "Split large uploads"))
    text = add_item(text, "next", "Resume an interrupted upload.", first=True)
    assert retitle_entry(text, "uploads go in parts") == FILES["log-newest-first.md"].replace(
        "## 2026-04-18",
        "## 2026-04-20: uploads go in parts\n- Done: Split large uploads into parts.\n\n"
        "**Blockers:** the staging bucket rejects files over 2 GB.\n"
        "**Next:** Resume an interrupted upload.\n\n## 2026-04-18",
    )


@every_file
@pytest.mark.parametrize("role", OPEN_ROLES)
def test_an_item_is_added_at_either_end_then_reworded_moved_and_removed(text, role):
    before = texts(text, role)
    text = add_item(add_item(text, role, "Omega"), role, "Alpha", first=True)
    assert texts(text, role) == ["Alpha", *before, "Omega"]
    text = reword_item(text, read_progress(text).items(role)[0], "Beta")
    text = move_item(text, read_progress(text).items(role)[0], 1)
    assert texts(text, role)[1] == "Beta"
    text = remove_item(text, read_progress(text).items(role)[1])
    assert texts(text, role) == [*before, "Omega"]


@every_file
def test_a_step_is_ticked_and_reopened(text):
    before = texts(text, "next")
    text = tick(add_item(text, "next", "Alpha", first=True))
    assert texts(text, "next") == before
    (done,) = [item for item in read_progress(text).done if item.text == "Alpha"]
    text = reopen_item(text, done)
    assert "Alpha" in texts(text, "next") and "Alpha" not in texts(text, "done")


@every_file
def test_a_failing_check_keeps_one_issue_until_it_passes(text):
    before = texts(text, "blockers")
    text = set_check_issue(set_check_issue(text, FAILED), FAILED._replace(passed=50))
    issue, *others = texts(text, "blockers")
    assert (check_issue_name(issue), others) == ("tests", before)
    assert "50/58" in issue and "<!-- as typed" not in text
    assert texts(set_check_issue(text, PASSED), "blockers") == before


@every_file
def test_a_new_entry_leaves_the_old_text_and_what_is_open(text):
    opened = open_entry(text, WHEN, "Alpha")
    count = len(read_progress(text).entries)
    assert len(read_progress(opened).entries) == count + bool(count)
    assert what_is_open(opened) == what_is_open(text)
    remaining = iter(opened.splitlines())
    assert all(line in remaining for line in text.splitlines())


@every_file
def test_archiving_loses_no_line_and_nothing_open(text):
    kept, archived = archive_old(text, keep_done=1, keep_entries=1)
    assert what_is_open(kept) == what_is_open(text)
    assert set(text.split()) == set(kept.split()) | set(archived.split())


def test_the_archive_has_the_old_items_under_their_headings():
    kept, archived = archive_old(FILES["sections-en.md"], keep_done=1, keep_entries=1)
    assert texts(kept, "done") == ["PDF rendering"]
    assert archived == "# Project Progress\n\n## Completed\n- [x] Invoice model and migration\n"
    kept, archived = archive_old(FILES["log-oldest-first.txt"], keep_done=1, keep_entries=2)
    assert "Session 11" in archived and "Session 11" not in kept and "Session 12" in kept


@pytest.mark.parametrize(
    ("name", "role", "written"),
    [
        ("status-table.md", "next", "| 5 | a\\|b |  | ⬜ Not started |\n"),
        ("phases.md", "next", "- [ ] Renewals\n- [ ] a|b\n"),
        ("memory-bank-zh.md", "next", "3、a|b\n"),
        ("memory-bank-zh.md", "doing", "## 进行中\n* [ ] a|b\n\n## 已知问题"),
        ("emoji-pt.md", "done", "✅ a|b\n"),
        ("emoji-pt.md", "blockers", "conhecidos\n- a|b\n"),
        ("bold-labels.md", "blockers", "**Current blocker:** a|b\n"),
        ("log-oldest-first.txt", "next", "SD card\n  - a|b\n"),
    ],
)
def test_an_item_is_written_in_the_style_of_the_file(name, role, written):
    assert written in add_item(FILES[name], role, "a|b")


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("status-table.md", "| 3 | Merge overlapping tracks | medium | ✅ Done |"),
        ("phases.md", "- [x] Overdue reminders by email,\n      sent once a day\n"),
    ],
)
def test_a_checklist_or_table_is_ticked_where_it_stands(name, written):
    assert written in tick(FILES[name])


def test_details_move_with_their_item():
    text = "## Done\n- Old\n\n## Next\n1. One\n   - detail\n2. Two\n"
    assert tick(text) == "## Done\n- Old\n- One\n  - detail\n\n## Next\n1. Two\n"


def test_a_fixed_issue_says_so_in_the_language_of_the_file_and_reopens_as_an_issue():
    text = tick(FILES["sections-ko.md"], "blockers")
    assert "- [x] 해결: 자정 직전" in text
    assert reopen_item(text, read_progress(text).done[-1]) == FILES["sections-ko.md"]


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("[Session 12 — boards — 2026-02-05]", "[Session 13 — Alpha — 2026-04-20]\n"),
        ("### Session 009 (2026-01-13)", "### Session 010 (2026-04-20)\nSummary: Alpha\n"),
        ("=== March 9, 2026 ===", "=== April 20, 2026 ===\n"),
        ("2026-01-02 09:14:07 CEST", "2026-04-20 18:42:05 UTC\n"),
        ("## 2026년 3월 21일 - 배포", "## 2026년 4월 20일 - Alpha\n"),
    ],
)
def test_a_new_entry_is_headed_like_the_last(heading, expected):
    assert expected in open_entry(f"{heading}\nNext: Beta\n", WHEN, "Alpha")


def test_a_summary_replaces_the_first_title_and_cannot_redate_the_entry():
    text = open_entry(FILES["todo-done-log.txt"], WHEN, "Alpha")
    assert retitle_entry(text, "Beta") == text.replace("Alpha", "Beta")
    text = open_entry(FILES["log-oldest-first.txt"], WHEN, "undo 2020-01-01")
    assert read_progress(text).entries[0].date == "2026-04-20"


def test_state_lines_follow_the_language_and_only_fresh_evidence():
    checks = [FAILED, CheckState("ruff"), CheckState("mypy", result="passed")]
    assert texts(update_state(FILES["sections-ko.md"], None, checks), "state") == [
        "최신 커밋: 9b1d3e0 (feat: 예약 알림 추가)",
        "테스트 상태: 57/58 통과",
        "린트: 통과",
        "mypy: 통과",
    ]


def test_a_state_section_is_filled_but_never_created():
    assert "State\n- Latest commit: abc1234 (x)\n- Tests: 58/58 passing\n\n" in update_state(
        NEW_PROGRESS, ("abc1234", "x"), [PASSED]
    )
    assert update_state(FILES["phases.md"], ("abc1234", "x"), [PASSED]) == FILES["phases.md"]


def test_state_lines_and_checks_have_kinds():
    assert is_commit_line("**Último commit:** abc1234")
    assert check_line_kind("Test status: 57/58") == check_kind("pytest") == "tests"
    assert check_line_kind("Test plan: later") is check_kind("e2e") is None


def test_other_line_ends_and_a_missing_last_one_stay():
    assert add_item("# A\n## Next\r\n-\tOne\r\n-\tTwo", "next", "Three") == (
        "# A\n## Next\r\n-\tOne\r\n-\tTwo\r\n-\tThree"
    )


@every_file
def test_typed_text_reads_back_as_typed(text):
    for typed in ("# Done", "```", "<!-- x", "[x] y", "None", "Ship ✅", "Blockers: x", "Fix:"):
        assert texts(add_item(text, "next", typed), "next") == [*texts(text, "next"), typed]


def test_a_new_step_replaces_the_candidates_of_a_finished_phase():
    text = add_item("## Phase 1 ✅\nNext action: Old\n", "next", "Alpha")
    assert texts(text, "next") == ["Alpha"] and "Next action: Old" in text


def test_an_emoji_line_takes_any_words():
    text = "## Done\n✅ One\n✅ Two\n"
    assert texts(reword_item(text, read_progress(text).done[1], "```"), "done")[1] == "```"


def test_a_conflicted_file_is_not_edited():
    with pytest.raises(FormatError, match="conflict") as refusal:
        add_item(CONFLICTED, "next", "Alpha")
    assert refusal.value.line == 4


def test_an_item_is_found_after_lines_moved_and_refused_once_gone():
    step = read_progress("## Next\n- One\n").next[0]
    assert remove_item("## Next\n- Zero\n- One\n", step) == "## Next\n- Zero\n"
    with pytest.raises(FormatError, match="no longer has"):
        remove_item("## Next\n- Zero\n", step)


def test_empty_text_is_refused():
    with pytest.raises(UsageError):
        add_item("", "next", " \n")


PROSE = (
    "# Notes\n\nLogin works on both of the phones that we have here. Next: add\nlogout. Be brief.\n"
)


def test_a_step_in_prose_is_reworded_where_it_stands():
    step = read_progress(PROSE).next[0]
    assert "here. Next: add search. Be brief.\n" in reword_item(PROSE, step, "add search")


def test_a_step_in_prose_leaves_its_paragraph_when_ticked():
    text = tick(PROSE)
    assert "have here. Be brief.\n" in text
    assert (texts(text, "done"), texts(text, "next")) == (["add logout"], [])


def test_the_first_list_of_steps_takes_in_the_step_in_prose():
    text = add_item(PROSE, "next", "Add search")
    assert text.startswith(PROSE)
    assert texts(text, "next") == ["add logout", "Add search"]
    assert texts(tick(tick(text)), "next") == []


def test_a_new_entry_carries_a_step_in_prose_forward_without_its_paragraph():
    text = open_entry("## 2026-01-02\nLogin works. Next: add logout.\n", WHEN, "")
    assert text.count("Login works") == 1
    assert texts(text, "next") == ["add logout"]


def test_a_label_with_a_dash_keeps_it_until_it_has_a_list():
    text = "**Next** — Add logout\n"
    assert reword_item(text, read_progress(text).next[0], "Go") == "**Next** — Go\n"
    assert add_item(text, "next", "Go") == "**Next**\n- Add logout\n- Go\n"


@pytest.mark.parametrize(
    ("text", "role", "wanted"),
    [
        ("## Status\nIt runs.\n", "state", "It runs.\n\n- New\n"),
        ("# P\n\n---\n## Done\n- A\n\n---\n## Next\n- B\n", "blockers", "---\n\n## Known Issues"),
        ("## Next\n" + "- A\n" * 12, "done", "## Completed\n- New\n"),
        ("## Last completed task\nName: Login\nSize: small\n", "done", "- [x] New\n"),
        ("| Part | Status |\n|-|-|\n| API | Done |\n\n## Next\n- B\n", "blockers", "Issues\n- New"),
        ("## 2026-01-02\n- A\n## 2026-01-03\n- B\n## Plan\n- [ ] C\n", "next", "C\n- [ ] New\n"),
        ("## 2026-01-02\n下一步：登录\n", "blockers", "\n已知问题：New\n"),
    ],
    ids=["prose", "rules", "no boxes", "a form", "a summary table", "a checklist", "a wide colon"],
)
def test_a_new_item_suits_the_file(text, role, wanted):
    assert wanted in add_item(text, role, "New")


def test_a_first_step_joins_the_part_of_the_list_that_leads():
    text = "## Next steps and checks\n### Immediate tasks\n- A\n"
    assert add_item(text, "next", "New", first=True) == text.replace("- A", "- New\n- A")


def test_a_lone_timestamp_among_sections_starts_no_log():
    text = "## Context\n\n2026-01-02 10:00\n\n## Next steps\n- A\n"
    assert open_entry(text, WHEN, "Login") == text


def test_a_first_step_goes_below_those_that_are_ticked():
    text = "## Next steps\n- [x] A\n- [ ] B\n"
    assert add_item(text, "next", "New", first=True) == text.replace("A", "A\n- [ ] New")


def test_a_state_line_that_is_all_bold_stays_so():
    text = update_state("## Status\n- **Tests: 3/4** (slow)\n", None, [PASSED])
    assert text == "## Status\n- **Tests: 58/58 passing** (slow)\n"


def test_a_done_list_below_the_status_is_used():
    text = "## Status\n### Completed\n- A\n"
    assert add_item(text, "done", "New") == text + "- New\n"


def test_a_step_that_prose_names_twice_is_listed_once():
    text = "It works. Next: Go.\n\nIt is fast. Next: Go.\n"
    assert move_item(text, read_progress(text).next[0], 1) == text
    assert texts(add_item(text, "next", "New"), "next") == ["Go", "New"]


def after_a_run(value, check):
    text = update_state(f"## Status\n- Test status: {value}\n", None, [check])
    assert update_state(text, None, [check]) == text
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


@pytest.mark.parametrize(
    ("words", "is_placeholder"),
    [
        *((words, False) for words in ("No session step", "No user list", "Empty state", "No log")),
        *((words, True) for words in ("None", "No blockers", "No tasks", "Nothing this session")),
    ],
)
def test_only_a_real_placeholder_is_marked_as_typed(words, is_placeholder):
    text = add_item(FILES["log-newest-first.md"], "next", words)
    assert words in texts(text, "next")
    assert ("<!-- as typed -->" in text) == is_placeholder


@pytest.mark.parametrize("done", ["", "- Done: login\n", "**Done:** login\n"])
def test_a_blocker_that_is_closed_in_a_log_has_one_label(done):
    older = "## 2026-04-01\n- Done: setup\n"
    log = f"# Log\n\n## 2026-04-02\n{done}\n**Blockers:** API key missing.\n\n{older}"
    text = add_item(tick(log, "blockers"), "done", "logout")
    assert "\n- Fixed: API key missing.\n" in text
    fix = next(item for item in read_progress(text).done if item.text == "Fixed: API key missing.")
    assert texts(reopen_item(text, fix), "blockers") == ["API key missing."]


@pytest.mark.parametrize(
    "title", ["", "# Progress\n\n", "## Todo\n", "## Roadmap\n", "## Backlog\n"]
)
def test_a_first_step_goes_right_above_the_first_open_box(title):
    text = add_item(f"{title}- [x] Login\n- [ ] Logout\n", "next", "Sign-up", first=True)
    assert text == f"{title}- [x] Login\n- [ ] Sign-up\n- [ ] Logout\n"
    assert read_progress(text).next_is_clear


def test_a_new_step_leaves_what_is_on_hold_in_the_file():
    text = add_item("## On hold\n- Dark mode\n", "next", "Add logout")
    assert texts(text, "next") == ["Add logout"] and "## On hold\n- Dark mode\n" in text


@pytest.mark.parametrize(
    "others",
    [
        "## Compiler fixes\n- [x] Align the buffer\n",
        "".join(f"## Completed (sprint {n})\n- Part {n}\n\n" for n in (1, 2, 3)),
        "## Hooks\nDone: the stop hook\n",
    ],
    ids=["a topic's checklist", "each sprint's list", "a topic's line"],
)
def test_a_ticked_step_stays_out_of_other_work(others):
    text = tick(f"# Shop\n\n## Next steps\n- Add login\n- Add logout\n\n{others}")
    assert "Add login" in texts(text, "done") and others.strip() + "\n" in text
    assert not text.partition(others.strip())[2].startswith(("\n- ", "\nDone"))


def test_a_label_with_a_sense_of_its_own_is_not_copied():
    log = "## 2026-04-02\n- Issues verified and closed: the export\n\n## 2026-04-01\n- Began\n"
    text = add_item(open_entry(log, WHEN, ""), "done", "Add login")
    assert text.count("Issues verified") == 1


@pytest.mark.parametrize(
    ("said", "title"),
    [
        ("Проект готов, остались мелкие вопросы", "Следующие шаги"),
        ("Объект готов, остались мелкие правки", "Следующие шаги"),
        ("Проєкт повністю готовий до використання", "Next Steps"),
        ("Проектът е във фаза на подготовка", "Next Steps"),
    ],
    ids=["Russian", "Russian with a hard sign", "Ukrainian", "Bulgarian"],
)
def test_russian_is_written_only_into_russian(said, title):
    assert title in add_item(f"# Shop\n\n**Статус**: {said}\n", "next", "Add login")


def test_a_first_step_takes_the_place_of_the_one_just_ticked():
    text = "## Notes for tomorrow\n- Read the log\n\n## State\n**Next session:** Add login\n"
    text = add_item(tick(text), "next", "Add logout", first=True)
    assert "**Next session:** Add logout\n" in text


def test_a_ticked_step_is_no_resolved_question():
    text = tick(
        "## Resolved questions\n- Postgres\n\n## Next steps\n- Add login\n\n## Done\n- Set up\n"
    )
    assert "Add login" in text.partition("## Done")[2]


def test_a_first_step_leaves_the_none_of_another_topic():
    topic = "## Backend\n### Next steps\nNone\n\n"
    text = add_item(f"{topic}## Next steps\n- Add login\n", "next", "Urgent", first=True)
    assert text == f"{topic}## Next steps\n- Urgent\n- Add login\n"
