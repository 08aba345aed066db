"""Whatever the file and the writes, nothing changes outside the three places and the marks."""

import random
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from journal.errors import FormatError
from journal.progress.model import OPEN_ROLES
from journal.progress.read.digest import read_progress
from journal.text.lines import split_keeping_ends
from journal.text.plain import typed_line
from tests.progress.edits import END, START, add, texts
from tests.repository import Repository

SYNTAX = [
    *"#`|\\*:：✅⏳()>_- \n\r\t",
    *["```", "<!--", "-->", "**", "~~", "---", "===", "[x]", "[ ]", "- ", "1. ", "## ", "|-|"],
    *["None", "Next", "Done", "Session 3", "2026-01-01", "Phase 1", "word", "<<<<<<<", START],
]
typed_text = st.lists(st.sampled_from(SYNTAX), max_size=5).map("".join).filter(typed_line)
PLAIN = ("Next steps", "Completed", "In progress", "Known issues")
OTHERS = ("Remaining", "Phase 2", "Deferred", "Notes", "2026-03-01", "2026-03-02", "남은 작업")
SHAPES = (
    *("- {}", "* [ ] {}", "{n}. {}", "- ⬜ {}", "- [x] {}", "- [ ] {}\n  - [ ] Sub{}"),
    *("- {}, which goes\n  on below", "It works. Next: {}.", "### {}", "### {} ⏳", "**Next:** {}"),
    *("| {} | Pending |", "```\n- [ ] {}\n```", "<details>\n\n- {}\n\n</details>", "> {}"),
)
MARKS = r"(?m)\[[ x~]\] |[⬜⏳✅]|Pending|Done"


def document(chance):
    lines, count = ["# Pond", ""], 0
    for title in chance.sample(PLAIN + OTHERS, chance.randint(0, 5)):
        shape = chance.choice(SHAPES)
        lines += [f"## {title}", *chance.choice([[], [""]])]
        lines += ["| Task | Status |", "|-|-|"] if shape[0] == "|" else []
        for number in range(1, chance.randint(1, 4)):
            count += 1
            lines += shape.format(f"Paint wall{count}", f"wall{count}", n=number).split("\n")
        lines.append("")
    ends = chance.choice([["\n"], ["\r\n"], ["\n", "\r\n"]])
    text = "".join(line + chance.choice(ends) for line in lines)
    return text.rstrip() if chance.random() < 0.2 else text


def outside_the_places(text, places):
    """The lines with their ends, less the section, the bodies of these sections, and the marks."""
    text = re.sub(rf"(?s){START}.*?{END}(\r?\n\r?\n)?", "", text)
    for title in places:
        text = re.sub(rf"(?ms)^(## {title})\b.*?(?=^## |\Z)", r"\1\n", text)
    return re.sub(MARKS, "", text).rstrip()


def is_one_list(text, title):
    found = re.search(rf"(?ms)^## {title}\b(.*?)(?=^## |\Z)", text)
    return bool(found) and all(
        re.match(r"[-*] |\d\. |  ", line) for line in found[1].splitlines() if line
    )


def section_lines(text):
    found = re.search(rf"(?s){START}(.*){END}", text)
    lines = found[1].splitlines() if found else []
    return [line for line in lines if line.startswith("- ") and "<!-- said in" not in line]


@pytest.mark.parametrize("seed", range(60))
def test_no_run_of_writes_changes_anything_else_or_grows_the_section(tmp_path, seed):
    chance, folder = random.Random(seed), Repository(tmp_path)
    original = document(chance)
    places = [title for title in PLAIN if is_one_list(original, title)]
    folder.write("PROGRESS.md", original)
    for turn in range(5):
        progress = read_progress(folder.read("PROGRESS.md"))
        before = [item for item in progress.open_items() if not item.is_guess]
        finished = chance.choice(before).text if before else "Swept the yard"
        if chance.random() < 0.4:
            role = chance.choice(["next", "doing", "blocker", "done"])
            folder.journal("add", role, f"Oil hinge{turn}")
            folder.run("done", finished)
        else:
            folder.journal(
                "out", "--summary", "Ok", "--done", finished, "--next", f"Buy lily{turn}"
            )
            step = folder.json("next")
            assert (step["text"], step["next_is_clear"]) == (f"Buy lily{turn}", True)
            assert not any("[x]" in line for line in section_lines(folder.read("PROGRESS.md")))
        text = folder.read("PROGRESS.md")
        assert outside_the_places(text, places) == outside_the_places(original, places)
        after = read_progress(text)
        assert finished not in [item.text for item in after.open_items()]
        assert all(word in text for word in re.findall(r"wall\d+", original))
    given = len(section_lines(text))
    for turn in range(3):
        step = folder.json("next")["text"] if turn else "Swept the yard"
        folder.journal("out", "--summary", "Ok", "--done", step, "--next", f"Feed fish{turn}")
        assert len(section_lines(folder.read("PROGRESS.md"))) <= given + 1


@settings(max_examples=300)
@given(
    st.sampled_from(["", "## Next\n1. A\n## Blocked\n- B\n## In progress\n- [ ] C\n"]),
    st.sampled_from(OPEN_ROLES),
    typed_text,
)
def test_what_is_typed_reads_back_as_typed(text, role, typed):
    added = add(text, role, typed_line(typed))
    expected = {each: texts(text, each) for each in OPEN_ROLES}
    expected[role].append(typed_line(typed))
    assert {each: texts(added, each) for each in OPEN_ROLES} == expected


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*SYNTAX, *PLAIN]), max_size=30).map("".join))
def test_any_text_is_read_and_takes_a_step_unless_it_is_damaged(text):
    items = read_progress(text).open_items()
    assert all(1 <= item.line <= item.end_line <= len(split_keeping_ends(text)) for item in items)
    with suppress(*([FormatError] if START in text or "<<<<<<<" in text else [])):
        assert "Paint" in texts(add(text, "next", "Paint"), "next")
