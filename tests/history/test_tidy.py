"""`tidy` moves only what is plainly finished and oldest."""

import pytest

from tests.project import records


def tidied(repo, text=None, keep=2):
    if text:
        repo.write("PROGRESS.md", text)
    repo.journal("tidy", "--keep", str(keep))
    return repo.read("PROGRESS.md"), "".join(map(repo.read, records(repo, "archive")))


def test_the_oldest_items_move_under_their_headings(empty_repo):
    text = "# P\n\n## Done\n- Dig\n  - how\n- B\n- C\n\n## Next\n- D\n"
    assert tidied(empty_repo, text) == (
        text.replace("- Dig\n  - how\n", ""),
        "# P\n\n## Done\n- Dig\n  - how\n",
    )


@pytest.mark.parametrize(
    "text",
    [
        "## Done\n- 2026-03-03: C\n- 2026-03-02: B\n- 2026-03-01: Oldest\n",
        "## Done\n3. C\n2. B\n1. Oldest\n",
        "## Done\nNewest first.\n\n- C\n- B\n- Oldest\n",
    ],
)
def test_the_newest_end_of_a_list_stays(empty_repo, text):
    assert tidied(empty_repo, text)[0] == "".join(text.splitlines(keepends=True)[:-1])


def test_git_tells_which_end_is_the_newest(empty_repo):
    for days, items in ((3, "- A\n"), (2, "- B\n- A\n"), (1, "- C\n- B\n- A\n")):
        empty_repo.commit_on(days, "Work", {"PROGRESS.md": f"## Done\n{items}"})
    assert tidied(empty_repo) == ("## Done\n- C\n- B\n", "## Done\n- A\n")


def test_an_open_box_a_decision_in_force_and_a_checklist_in_use_stay(empty_repo):
    entries = [f"\n### 2026-03-0{day}\n- Worked on part {day}\n" for day in range(1, 6)]
    entries[0] += "\n**Decision:** never use floats for money\n"
    entries[1] += "- [ ] Ask Kim\n"
    text = (
        "# P\n\n## Done\n- [x] A\n- [x] B\n  - [ ] Leap years\n- [x] C\n- [x] D\n\n"
        "## Phase 2\n- [x] E\n- [x] F\n- [x] G\n- [ ] H\n\n## Session log\n" + "".join(entries)
    )
    assert tidied(empty_repo, text)[0] == text.replace("- [x] A\n", "").replace(entries[2], "")
    assert "never use floats" in empty_repo.journal("brief")
