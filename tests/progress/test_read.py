import json
import re
import unicodedata
from pathlib import Path

import pytest

from journal.progress.model import OPEN_ROLES
from journal.progress.read.digest import read_progress

SAMPLES = Path(__file__).parent.parent / "samples"
EXPECTED = {
    name: expected
    for name, expected in json.loads((SAMPLES / "expected.json").read_text("utf-8")).items()
    if name.startswith(("progress/", "handoffs/"))
}


def read(name, change=str):
    kind = "handoff" if name.startswith("handoffs/") else "progress"
    return read_progress(change((SAMPLES / name).read_text("utf-8")), kind=kind)


def texts(progress, role):
    return [item.text for item in progress.items(role)]


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_reads_as_expected(name):
    progress = read(name)
    for key, words in EXPECTED[name].items():
        if key == "warning":
            assert words in progress.warnings[0].lower()
        elif words is None:
            assert not texts(progress, key.replace("blocker", "blockers"))
        else:
            assert words in texts(progress, key.replace("blocker", "blockers"))[0]


def underlined(text):
    def underline(heading):
        return f"{heading[2]}\n{'=-'[len(heading[1]) - 1] * len(heading[2])}"

    return re.sub(r"(?m)^(##?) (.+)$", underline, text)


VARIANTS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "mixed ends": lambda text: text.replace("\n", "\r\n", 4),
    "no final newline": str.rstrip,
    "nfd": lambda text: unicodedata.normalize("NFD", text),
    "upper case": str.upper,
    "lower case": lambda text: re.sub(r"(?m)^#.*", lambda line: line[0].lower(), text),
    "tabs": lambda text: re.sub(r"(?m)^( *(?:-|\d\.|#+)) ", "\\1\t", text).replace("\n  ", "\n\t"),
    "blank lines": lambda text: re.sub(r"\n(?=[-*#\d]|  -)(?!--)", "\n\n\n", text),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "underlined": underlined,
    "preamble": lambda text: text if text[0] == "-" else f"# Notes\n\nKept by hand.\n\n{text}",
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_way_a_file_is_saved_changes_nothing(variant):
    for name in EXPECTED:
        plain, varied = read(name), read(name, VARIANTS[variant])
        for role in ("done", *OPEN_ROLES):
            assert str(texts(varied, role)).lower() == str(texts(plain, role)).lower(), name


FIRST_STEPS = {
    "## Remaining before launch\n- Right\n": "a heading that only opens with the wording",
    "## Backlog\n- Later\n## TODO\n- Soon\n## Next steps\n- Right\n": "the most pressing list",
    "## Notes for next session\n- Hint\n## What's next\n- Right\n": "steps before hints",
    "## Next steps\nIn this order:\n### High priority\n- Right\n": "a group",
    "## Next steps\n### 1. Right\n- a detail\n### 2. Other\n": "a heading as a step",
    "## Next steps\n### Phase 2: Loans\n- Right\n": "a phase as a group",
    "## Next steps\n- **Back end:**\n  - Right\n": "an item as a group",
    "## Next steps\n**Days 4-5: speed** (6 hours)\n- Right\n": "a label as a group",
    "## Next\nGoal: Right\n\n1. a detail\n": "a goal above its details",
    "## Next: Right\n": "a step in a heading",
    "**Next: Right**\n": "a step within the bold",
    "## Next steps\n1. Old (done)\n2. Older - DONE\n3. **Oldest** ✅\n4. Right\n": "marks",
    "## Next steps\n| # | Action |\n|-|-|\n| 1 | Right |\n": "a table",
    "## Phase 5 ⏳ PLANNED\n- Right\n": "plain items of a planned phase",
    "## Phase 1 ✅\n### Next steps\n- Old\n## Phase 2\n### Next steps\n- Right\n": "a past phase",
    "## Status\n- Remaining: 12 features\n- Next: Right\n": "a count",
    "## Next steps (2026-01-02)\n- Old\n## Next steps (2026-02-01)\n- Right\n": "dated lists",
    "## Day 1\n## Next\n- Old\n## Day 2\n## Next\n- Right\n": "a flat log",
    "2026-01-02\nNext: Old\n\n2026-01-03\nNext: Right\n": "bare dates",
    "## 01/02/2026\nNext: Right\n## 25/01/2026\nNext: Old\n": "the day first",
    "## 2026-01-02 9:00\nNext: Old\n## 2026-01-02 14:00\nNext: Right\n": "times",
    "## Session 2\n## Date: 2026-01-03\n### Remaining\n- Right\n"
    "## Session 1\n## Next steps\n- Old\n": "lists at the old end of a log",
    "## 2026-01-05\nNext: Old\n## 2026-01-06\nNext: Old\n## 2026-01-09\nNext: Right\n"
    "## 2026-01-07\nNext: Old\n": "an entry out of place",
    "## Next tries\n1. Later\n## Next action\nRight\n": "the action before the tries",
    "NEXT STEPS\nRight\n": "a title in capitals",
    "Next steps\n- Right\n": "a bare title",
    "- ⏳ Pending\n- ✅ Done\n\n## Import\n- ⏳ Right\n": "a legend",
    "## Day 1\n- [x] Old\n- [ ] Right\n## Day 2\n- [ ] Later\n": "a schedule",
    "**Done** — Old\n**Next** — Right\n": "a dash after the label",
    "- **Next step** → Right\n": "an arrow after the label",
    "【日付】2026-01-02\n【次にやること】\n- Right\n": "a label in lenticular brackets",
    "Login works. Next: Right. It is small.\n": "a label within a paragraph",
    "Login works, at long last, on both of the phones. The next step\nis to Right.\n": "a sentence",
    "登录已经完成，下一步是Right。\n": "a sentence in Chinese",
    "## Status\n| Field | Value |\n|-|-|\n| Next step | Right |\n": "a row of fields",
    "## 2026-01-02\n- A. Next: Old\n## 2026-01-03\n- B. Next: Right\n": "prose in a log",
    "It works. Next: Old.\n## Next steps\n- Right\n": "a list before prose",
    "## Next up\n### Day 3\n- Right\n## Extras, if all is done by day 4\n": "a day in passing",
    "## What works\n- [x] Old\n- [ ] Right\n": "a done list that ends in open boxes",
    "## What's left\n### Phase 1 (5% complete)\n- Right\n": "a phase that is partly complete",
    "## Next steps\n1. Old\n   - ✅ One\n   - ✅ Two\n2. Right\n": "a step whose parts are done",
    "## Next steps\n### Immediate tasks\n- Right\n### Short-term goals\n- Soon\n": "parts in order",
    "* [2026-01-02] A\n  - Next: Old\n* [2026-01-03] B\n  - Next: Right\n": "dated bullets",
    "```markdown\n# Plan\n## Next steps\n- Right\n```\n": "a file pasted with its fence",
    "## Next steps\n\x1b[32m1. Right\x1b[0m\n2. Other\n": "a line pasted with its colours",
    "## Next steps\n- ⏳\u00a0Right\n": "a no-break space after a mark",
    "## Fixes (pending)\n- [ ] Right\n": "fixes that are still to make",
    "Next — Right\n": "a dash without bold",
    "_Next step:_ Right\n": "a label in italics",
    "**Next.** Right\n": "a label with a full stop",
    "## Next — Right\n": "a dash in a heading",
    "## Next: Right\nIt needs care.\n": "a heading above its explanation",
    "**Done:** Old. **Next:** Right.\n": "two labels on a line",
    "Next steps\n\n1. Right\n": "a bare title above a gap",
    "## Next steps\n1. 🔄 Right\n2. Other\n": "a step that is begun",
    "| Task | Status |\n|-|-|\n| Other | Pending |\n| Right | Next |\n": "a flagged row",
    "\n" * 20 + "## Next\n- Right\n## Release checklist\n" + "- [ ] Tag\n" * 3: "a routine",
    "-[x] Old\n-[ ] Right\n": "no space after the bullet",
    "## Phase 1\n" + "- [ ] Old\n" * 4 + "-**Status:** done\n"
    "## Phase 2\n- [ ] Right\n": "a status below its checklist",
    "[Next session]\n- Right\n": "a title in square brackets",
    "- 가장 먼저: Right\n": "the first thing to do",
    "# Shop (session 2)\n## Session 1\nNext: Old\n## Pricing (2026-01-02)\nFlat.\n"
    "## Session 2\nNext: Right\n": "a title that names the latest session",
    "# Session 2\n# Session 2 accomplishments\n- B\n# Next steps\n- Right\n"
    "# Session 1\n# Session 1 accomplishments\n- A\n# Next steps\n- Old\n": "an entry in parts",
    "## Next steps\n### Optional\n- Later\n### Upkeep\n- Right\n": "an optional part first",
    "| Task | Status |\n|-|-|\n| ~~Old~~ | Pending |\n| Right | Pending |\n": "a struck-out row",
    "## Next steps\n**Status:** ready\n\nRight\n": "a status label",
    "## Next steps\n> Plans are nothing.\n\nRight\n": "an opening quotation",
    "## Next\n1. **A — b (c)** ✅ **DONE** (d): e\n2. Right\n": "an item marked complete",
    "## Phase 1 `[x]`\n- [ ] Old\n## Phase 2\n- [ ] Right\n": "a ticked heading",
    "<details>\n\n- [ ] Old\n\n</details>\n\n- [ ] Right\n": "a list that is folded away",
    "# Plan\n## High priority todos\n- Right\n## Medium priority todos\n- Soon\n"
    "## Low priority todos\n- Later\n": "lists by priority",
    "## Sonraki Adımlar\n- Right\n": "Turkish",
    "Old. Next: Old.\n## 2026-01-03\nIt works. Next: Right\n": "the newest prose",
    "## 次にやること\n・Right\n": "Japanese",
    "## Prochaines étapes\n- Right\n": "French",
    "## Nächste Schritte\n- Right\n": "German",
    "## Следующие шаги\n- Right\n": "Russian",
    "## Następne kroki\n- Right\n": "Polish",
}


@pytest.mark.parametrize("text", FIRST_STEPS, ids=FIRST_STEPS.values())
def test_the_first_step_is_found(text):
    progress = read_progress(text)
    assert progress.next[0].text.removeprefix("Goal: ") == "Right"


@pytest.mark.parametrize(
    "text",
    [
        "## Known issues\nNo critical issues found so far.\n",
        "## Known issues\n- Нет известных проблем на данный момент\n",
        "## Blockers\n- Known defect: none\n- Risk for the release:\n",
        "## Known issues\nNone.\n\n---\n**Last updated:** today\n",
        "## Resolved issues\n- Crash on start\n",
        "## Known issues\n### Crash on start\n**Status:** fixed\n",
        "## Importer\n### Problems\n- It was slow\n",
        "## Non-blocking I/O\n- Sockets\n",
        "## Next.js\n- Routing\n",
        "## Next steps\n- [what comes next]\n",
        "## Next steps\n- (fill this in)\n",
        "## Completed\n- Added login. Next: logout.\n",
        "It is built on React. Next.js does the routing.\n",
        "Next story: All stories complete\n",
        "## Phase 1 ✅ COMPLETE\n- [ ] Forgotten\n",
        "## Acceptance criteria\n- [ ] It loads\n",
        "## Todos os módulos\n- Pedidos\n",
        "- Current priority: low\n",
        "## Next steps\nReady for the next task.\n",
        "## Gotchas captured this run (for future sessions)\n- Long prompts fail\n",
        "## Implementation plan\n1. Long carried out\n",
    ],
)
def test_nothing_is_open(text):
    assert read_progress(text).open_items() == ()


@pytest.mark.parametrize("issue", ["No test suite", "None of the links work", "Nothing renders"])
def test_a_lack_is_an_issue(issue):
    assert texts(read_progress(f"## Known issues\n- {issue}\n"), "blockers") == [issue]


def test_steps_of_an_older_entry_are_history_and_the_warning_says_where():
    progress = read_progress("## 2026-01-02\nNext: Old\n## 2026-01-03\n- Tidied\n")
    assert not progress.next
    assert "line 2" in progress.warnings[0]


def test_a_line_of_the_state_that_is_marked_as_next_stands_in_for_a_step():
    progress = read_progress("## Current position\nPlan: 4 (next)\n## Todos\nNone\n")
    assert [(item.text, item.is_guess) for item in progress.next] == [("Plan: 4 (next)", True)]


def test_a_flagged_box_leads_its_checklist():
    assert texts(read_progress("- [ ] One\n- [ ] Two ← NEXT\n"), "next") == ["Two ← NEXT", "One"]


def test_a_status_may_stand_in_brackets():
    progress = read_progress("- [completed] Old\n- [pending] Right\n")
    assert [item.line for item in progress.done + progress.next] == [1, 2]


def test_a_no_break_space_is_a_space():
    assert texts(read_progress("Next\u00a0action:\u00a0Right\n"), "next") == ["Right"]
    assert texts(read_progress("##\u00a0Next\n-\u00a0Right\n"), "next") == ["Right"]


def test_a_mark_alone_is_no_item():
    assert read_progress("## ✅\n").done == ()


def test_a_list_that_cannot_be_read_is_named():
    progress = read_progress("## Next steps\n```\nmake release\n```\n")
    assert not progress.next
    assert "line 1" in progress.warnings[0]


def test_an_ambiguous_date_is_named():
    progress = read_progress("## 03/05/2026\nNext: a\n## 04/05/2026\nNext: b\n")
    assert "03/05/2026 on line 1 is ambiguous" in progress.warnings[0]


def test_a_conflict_shows_both_sides():
    progress = read("progress/conflicted.md")
    assert progress.conflict_line == 4
    assert texts(progress, "next") == ["Add rate limits", "Add audit logging"]


def test_the_configuration_adds_wordings():
    progress = read_progress("## Op de rol\n- Right\n", headings={"next": ["op de rol"]})
    assert texts(progress, "next") == ["Right"]


def test_entries_and_parts_say_how_a_log_was_read():
    progress = read("progress/log-oldest-first.txt")
    assert progress.shape == "log, oldest first"
    assert [(entry.line, entry.date, entry.done) for entry in progress.entries[:2]] == [
        (17, "2026-02-05", ("Frost alarm, on the new relay board",)),
        (9, "2026-02-05", ("Drive the vent motor",)),
    ]
    readings = {part.line: part.reading for part in progress.parts}
    assert [readings[line] for line in (14, 17, 21)] == [
        "next, not current",
        "newest entry",
        "next",
    ]


@pytest.mark.parametrize("filler", ["a", "*", "| ", "<!--", "(", "2026-", "\u0301", ": "])
def test_one_very_long_line_is_read(filler):
    progress = read_progress(f"## Next steps\n- Go {filler * 200_000}\n")
    assert progress.next[0].text.startswith("Go ")


ON_HOLD = ["On hold", "Deferred to v2", "Phase 3 (parked)", "보류", "保留中", "搁置", "Adiados"]


@pytest.mark.parametrize("title", [*ON_HOLD, "Won't do", "Out of scope", "범위 밖", "対象外"])
@pytest.mark.parametrize("bullet", ["- ", "- [ ] "])
def test_what_is_on_hold_or_ruled_out_is_no_next_step(title, bullet):
    progress = read_progress(f"## {title}\n{bullet}Dark mode\n\n## Next steps\n- Add logout\n")
    assert (texts(progress, "next"), progress.warnings) == (["Add logout"], ())


@pytest.mark.parametrize("title", ON_HOLD)
def test_what_is_on_hold_is_no_step_even_where_nothing_else_is_open(title):
    progress = read_progress(f"## Done\n- Login\n\n## {title}\n- Dark mode\n")
    assert (progress.steps(), progress.open_marks) == ((), ())


def test_a_box_that_is_marked_as_deferred_is_no_next_step():
    progress = read_progress("- [x] Login\n- [ ] Dark mode (deferred)\n- [ ] Add logout\n")
    assert texts(progress, "next") == ["Add logout"]


def test_a_log_that_words_its_next_step_in_its_own_way():
    log = "## 2026-04-02\n- {}: Add logout\n\n## 2026-04-01\n- Next: Add login\n"
    assert texts(read_progress(log.format("Next ready")), "next") == ["Add logout"]
    assert "journal sources next-list" in read_progress(log.format("On deck")).warnings[0]
    own = read_progress(log.format("On deck"), headings={"next": ["On deck"]})
    assert texts(own, "next") == ["Add logout"]


@pytest.mark.parametrize("name", ["Steps", "TODOs", "Action Items", "follow-ups", "next steps"])
def test_a_completed_list_of_steps_is_done(name):
    progress = read_progress(f"## Completed {name}\n- Add login\n", kind="handoff")
    assert (texts(progress, "done"), progress.next) == (["Add login"], ())


@pytest.mark.parametrize("title", ["Steps to be completed", "Bug fixes remaining", "완료 예정"])
def test_what_is_yet_to_be_completed_is_open(title):
    assert texts(read_progress(f"## {title}\n- Add login\n"), "next") == ["Add login"]


@pytest.mark.parametrize(
    "text",
    [
        "## Remaining\n### Step 1: Add login\n- Problem: a\n- Fix: b\n- Files: c\n- Result: d\n"
        "- Status: DONE\n\n### Step 2: Add logout\n- Problem: e\n",
        "- 2026-04-01 10:00\n  - Progress: set up\n  - Pending: Add login\n"
        "- 2026-04-01 11:00\n  - Progress: login\n  - Pending: Add logout\n",
        "Shop\n\nRoadmap — Next steps to the launch\n1) Add logout\n2) Add search\n",
        "## Next steps\n\n**1. Add logout** (`auth.py`)\n   - Clear the cookie\n",
        "## 🏗️ Architecture\nLayers.\n\n## Tomorrow's tasks\n- Add logout\n",
    ],
    ids=["closing status", "dated bullets", "long bare title", "bold step", "decoration"],
)
def test_the_open_step_of_a_loosely_kept_file(text):
    progress = read_progress(text)
    assert "Add logout" in progress.next[0].text
    assert not {"Add login", "Clear the cookie", "Architecture"} & {
        item.text for item in progress.open_items()
    }


@pytest.mark.parametrize(
    "text",
    [
        "# Log\n# Started: 2026-01-19\n# Last Updated: 2026-01-20\n# Status: fine\n\nText.\n",
        "## Tools\n### Cleaner (2025-11-08)\n- A\n\n## Shop\n### Cart (2025-11-02)\n- B\n",
    ],
    ids=["a banner", "dated features"],
)
def test_a_few_dates_in_headings_make_no_log(text):
    assert read_progress(text).entries == ()


def test_a_bare_heading_after_finished_ones_of_its_series_is_the_step():
    text = "# Plan\n## Task 1: Dig ✅\n## Task 2: Line ✅\n## Task 3: Fill\nSlowly.\n## Notes\n"
    assert texts(read_progress(text), "next") == ["Task 3: Fill"]


def test_a_version_is_no_step():
    text = "# App\n- **Next target version:** 1.1.0 (the build of this week)\n"
    assert read_progress(text).next == ()


@pytest.mark.parametrize(
    "text",
    [
        "## Next steps\n\nThese must be completed before the release\n- Add logout\n",
        "## Next steps\n\n**Completed** (not yet)\n- Add logout\n",
        "**Next backend task:** 2.3 Add logout to the menu\n",
        "## Tasks\n- ✅ Add login\n- 🏗️ Add logout\n",
        "# Todo\n\n## Steps done when merged\n- Add logout\n",
        "## Half completed steps\n- Add logout\n",
        "## Not yet resolved questions\n- Add logout\n",
    ],
)
def test_words_that_only_look_final_leave_a_step_open(text):
    assert any("Add logout" in item.text for item in read_progress(text).open_items())


@pytest.mark.parametrize(
    "said",
    ["We fixed all of the following known issues", "The remaining work was finished on Friday"],
)
def test_a_sentence_above_a_done_list_does_not_reopen_it(said):
    assert not read_progress(f"## Done\n\n{said}\n- Add login\n").open_items()


def test_of_two_updates_in_different_parts_the_later_has_the_step():
    part = "## {}\n### Update 2026-03-0{}\n- Next: {}\n\n"
    text = part.format("Backend", 1, "Add login") + part.format("Frontend", 5, "Add logout")
    assert read_progress(text).next[0].text == "Add logout"


def test_a_log_of_one_line_headings_is_no_banner():
    text = "".join(f"# 2026-03-0{day} did part {day}\n" for day in (1, 2, 3))
    assert len(read_progress(text).entries) == 3


def test_a_session_that_was_appended_to_a_newest_first_log_is_the_newest():
    log = "".join(f"## Session {n} - 2025-02-03\n### Status\n{n}0 slabs\n" for n in (4, 3, 2, 1, 5))
    assert texts(read_progress(log), "state") == ["50 slabs"]


@pytest.mark.parametrize(
    ("table", "line"),
    [
        (
            "| Spec | Phase | Status |\n|-|-|-|\n| Dig | K | T4 open |\n",
            "Dig: Phase K; Status T4 open",
        ),
        ("| Part | Owner |\n|-|-|\n| Dig | Pat |\n", "Dig: Pat"),
        ("| Check | Result | Note |\n|-|-|-|\n| Tests | 9/10 | slow |\n", "Tests: 9/10"),
    ],
)
def test_a_cell_of_the_state_comes_with_its_column(table, line):
    assert texts(read_progress(f"## Status\n{table}"), "state") == [line]


@pytest.mark.parametrize("note", ["(Day 1, historical)", "- superseded", "(archived)"])
@pytest.mark.parametrize("title", ["Blockers", "Next steps", "In progress"])
def test_a_section_that_is_called_past_holds_nothing_open(title, note):
    assert read_progress(f"# Pond\n## {title} {note}\n- No permit yet\n").open_items() == ()


def test_the_fields_of_a_card_are_no_steps():
    card = "### Liner\n- **Status:** ⏳ Pending\n- **Owner:** —\n- **Outputs:**\n  - [ ] Cut it\n"
    assert texts(read_progress(f"# Pond\n## Stage 2\n{card}"), "next") == ["Cut it"]


@pytest.mark.parametrize(
    ("issue", "is_live"),
    [
        ("Emoji break the console — FIXED by removing them.", False),
        ("[2025-04-01 19:15:21] Fixed the warning by setting its scope.", False),
        ("Fixed header overlaps the menu", True),
        ("The export is slow — NOT FIXED by the index", True),
    ],
)
def test_an_issue_that_says_it_was_fixed_is_not_live(issue, is_live):
    assert bool(read_progress(f"## Known issues\n- {issue}\n").blockers) == is_live


def test_a_paragraph_about_finished_work_is_no_step():
    text = (
        "## Next up\n\n**1. Stage 1 (digging) is ✅ complete.** Each hole is there.\n\n"
        "- **Day 3** — ✅ done: the liner.\n- **Day 4** — the pump.\n"
    )
    assert texts(read_progress(text), "next") == ["**Day 4** — the pump."]


@pytest.mark.parametrize(
    "text",
    [
        "### Task Workflow Guidelines\n1. **Open:** Planned\n2. **In Progress:** Being worked on\n",
        "## In progress\n- 🟢 Level 0 complete! (100% exam)\n",
    ],
)
def test_a_rule_of_the_house_or_a_finished_level_is_not_under_way(text):
    assert read_progress(f"# Notes\n{text}").open_items() == ()


def test_work_under_way_beside_the_steps_needs_no_warning():
    progress = read_progress("## In progress\n- Liner\n## Next steps\n- Party\n")
    assert (progress.next_is_clear, progress.warnings) == (False, ())


def test_a_title_may_end_in_a_part_that_has_letters_but_no_word():
    assert texts(read_progress("# Pond\n## Next steps (\uff9f)\n- Right\n"), "next") == ["Right"]


@pytest.mark.parametrize(
    ("text", "role", "expected"),
    [
        ("## Next Steps\n| | Task |\n|-|-|\n| ✅ | Log in |\n| | Log out |\n", "next", ["Log out"]),
        (
            "## Next Steps\n| # | Task |\n|-|-|\n| ~~1~~ | Log in |\n| 2 | Ship |\n",
            "next",
            ["Ship"],
        ),
        (
            "## Known Issues\n| # | Issue | Notes |\n|-|-|-|\n| 1 | Slow | ✅ fixed |\n",
            "blockers",
            [],
        ),
        ("Next step: take **kwargs in\n", "next", ["take **kwargs in"]),
        ("**Next step:** take **kwargs in\n", "next", ["take **kwargs in"]),
        ("Login works. Next: pass **kwargs on.\n", "next", ["pass **kwargs on"]),
        ("- Blocker: src/**/x.py is empty\n", "blockers", ["src/**/x.py is empty"]),
        ("## Next Steps\n- Ship\n### Changelog\n- Added x\n", "next", ["Ship"]),
        ("## Current Focus\nAuth refactor — done\n", "next", []),
        ("## Work\n- [x] Log in\n- [x] Log out\n- None\n", "next", []),
    ],
)
def test_what_is_over_is_not_open_and_stars_stay_as_typed(text, role, expected):
    assert texts(read_progress(text), role) == expected


def dated_log(title, *headings):
    entries = (f"## {each}\n- Worked\n\nNext: Step {at}\n\n" for at, each in enumerate(headings, 1))
    return f"# {title}\n\n{''.join(entries)}"


@pytest.mark.parametrize(
    ("text", "role", "expected"),
    [
        (dated_log("Log (started 2026-01-01)", "2026-01-05", "2026-01-06"), "next", ["Step 2"]),
        (dated_log("Log", "01/05/2026", "01/12/2026", "02/03/2026"), "next", ["Step 3"]),
        (dated_log("Log", "Day 1 (2026-01-05)\n- [ ] a", "Day 2 (2026-01-06)"), "next", ["Step 2"]),
        ("## Known Issues\n### Slow\n- **Symptom:** 504\n- **Cause:** DNS\n", "blockers", ["Slow"]),
        ("## Next Steps\n- **Fix it**\n  - File: auth.py\n", "next", ["**Fix it**"]),
        ("## Next Steps\n- High priority\n  - Log in\n", "next", ["Log in"]),
        ("## Next Steps\n### Sign up\n### Search\nUsers ask.\n", "next", ["Sign up", "Search"]),
        ("## Next Steps\n| Task | Progress |\n|-|-|\n| A | 100% |\n| B | 0% |\n", "next", ["B"]),
        ("## TODO\n| | Task |\n|-|-|\n| [x] | Log in |\n| [ ] | Ship |\n", "next", ["Ship"]),
        ("- Done\n  - Log in\n- Next steps\n  - Search\n", "next", ["Search"]),
        ("- TODO\n  - [ ] Search\n- Out of scope\n  - [ ] An app\n", "next", ["Search"]),
    ],
)
def test_titles_fields_and_marks_are_told_from_the_items(text, role, expected):
    assert texts(read_progress(text), role) == expected
