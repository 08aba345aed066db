"""In Claude Code's memory folder, what someone else wrote stays."""

import re

import pytest

from tests.handoffs.test_handoffs import OURS, THEIRS, with_body

ENTRY = "- [Handoff: paging](handoff-paging.md) — {}: Text\n"
NOTE = "---\nname: db\ndescription: The port is 5432\n---\nThe port is 5432\n\n**Why:** Dana said\n"


@pytest.fixture
def remembered(repo, memory):
    with_body(repo, "Text\n", "new", "paging")
    repo.journal("handoff", "remember", "paging")
    return memory


@pytest.mark.parametrize(
    "line",
    [
        "- Never reindex on weekdays, see [why](handoff-paging.md)\n",
        "- [Why](handoff-paging.md) and [how](ops.md) we never reindex\n",
        "```\n- [Example](handoff-paging.md) — of an entry\n```\n",
    ],
)
def test_a_line_of_the_users_that_links_to_a_handoff_stays(repo, remembered, line):
    index = remembered / "MEMORY.md"
    index.write_text(line + index.read_text())
    repo.journal("handoff", "start", "paging")
    assert index.read_text() == line + ENTRY.format("in progress")


def test_an_entry_that_someone_reworded_stays_and_gets_no_twin(repo, remembered):
    index, mine = remembered / "MEMORY.md", ENTRY.format("planned").replace("Text", "Ask Dana")
    index.write_text(mine)
    for action in ("start", "remember"):
        assert "MEMORY.md:1 links to handoff-paging.md" in repo.journal("handoff", action, "paging")
    assert index.read_text() == mine


def test_the_agents_own_entry_for_its_own_handoff_stays(repo, memory):
    theirs = "- [Slow search](handoff-slow.md) — read before touching the index\n"
    (memory / "handoff-slow.md").write_text(THEIRS)
    (memory / "MEMORY.md").write_text(theirs)
    repo.journal("handoff", "remember", "slow")
    assert (memory / "MEMORY.md").read_text() == theirs


def test_our_entry_for_the_agents_handoff_follows_its_status(repo, memory):
    (memory / "handoff-slow.md").write_text(THEIRS)
    repo.journal("handoff", "remember", "slow")
    repo.journal("handoff", "resolve", "slow")
    (entry,) = (memory / "MEMORY.md").read_text().splitlines()
    assert entry.startswith("- [Handoff: slow](handoff-slow.md) — resolved in ")


def test_a_copy_that_someone_edited_is_not_overwritten_on_request_either(repo, remembered):
    copy = remembered / "handoff-paging.md"
    copy.write_text(edited := copy.read_text() + "The agent found more.\n")
    assert "left as it is" in repo.journal("handoff", "start", "paging")
    assert "holds text that is not in" in repo.run("handoff", "remember", "paging").err
    assert copy.read_text() == edited


def test_an_unedited_copy_follows_a_handoff_that_was_edited_by_hand(repo, remembered):
    repo.append(OURS, "More\n")
    repo.journal("handoff", "revise", "paging", "--reason", "more")
    assert (remembered / "handoff-paging.md").read_text().endswith("Text\nMore\n")


def test_a_copy_that_the_last_release_made_still_follows(repo, remembered):
    copy = remembered / "handoff-paging.md"
    copy.write_text(re.sub("copy_checksum: .*\n", "", copy.read_text()))
    repo.journal("handoff", "start", "paging")
    assert "IN PROGRESS" in copy.read_text()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("entry", "corrected"),
    [
        ("- [Database](db.md) — The port is 5432", "- [Database](db.md) — The port is 6543"),
        ("* [Database](./db.md): listens on 5432", "* [Database](db.md) — The port is 6543"),
        ("- [The port is 5432](db.md)", "- [db](db.md) — The port is 6543"),
    ],
)
def test_a_corrected_note_corrects_its_entry(repo, memory, entry, corrected, newline):
    index = "# Memory\n- Back up [it](db.md) first\n{}\n- [Tabs](tabs.md)\n".replace("\n", newline)
    (memory / "db.md").write_text(NOTE)
    (memory / "MEMORY.md").write_bytes(index.format(entry).encode())
    said = repo.journal("note", "correct", "db", "The port is 6543")
    assert (memory / "MEMORY.md").read_bytes().decode() == index.format(corrected)
    assert "**Why:** Dana said" in repo.read(re.search(r"kept in (\S+)\.\n", said)[1])
    assert repo.git("status", "--porcelain") == ""


def test_a_retracted_note_is_marked_in_the_index(repo, memory):
    (memory / "db.md").write_text(NOTE)
    (memory / "MEMORY.md").write_text("- [Database](db.md) — The port is 5432\n")
    repo.journal("note", "retract", "db")
    expected = "- [Database](db.md) — RETRACTED: The port is 5432\n"
    assert (memory / "MEMORY.md").read_text() == expected


def test_a_note_without_an_entry_gets_none(repo, memory):
    (memory / "db.md").write_text(NOTE)
    repo.journal("note", "correct", "db", "The port is 6543")
    assert [path.name for path in memory.iterdir()] == ["db.md"]
