from datetime import UTC, datetime, timedelta

import pytest
from textual.events import Paste

from journal.sessions import finished
from journal.sessions.finished import write_session
from journal.sessions.model import Session
from journal.text.moments import new_id, stamp
from tests.driving import open_app

SIZES = [(160, 45), (80, 24), (40, 12)]
WRONG_TURNS = (
    ("Blame rank_titles().", "ranking takes only 3 ms", "Attempt 1"),
    ("The result cache misses.", "queries rarely repeat", "Attempt 2"),
    ("Covers are checked on disk.", "covers are off in the slow run", "Attempt 3"),
)


async def test_each_wrong_turn_of_a_resolved_handoff_is_found_in_under_ten_keys(story):
    for number, (belief, reason, session) in enumerate(WRONG_TURNS, 1):
        steps = [
            (["s"], "Fixed the search"),
            (["2"], "covers are off"),
            (["enter", *["j"] * (number + 1), "enter"], "What changed"),
        ]
        async with open_app(story) as app:
            for keys, shown in steps:
                await app.press(*keys)
                await app.sees(shown)
            await app.sees(f"− 1. {belief}", reason, session)
        assert sum(len(keys) for keys, _ in steps) < 10


@pytest.mark.parametrize("size", SIZES)
async def test_search_leads_to_a_wrong_turn_that_the_handoff_no_longer_holds(story, size):
    async with open_app(story, size) as app:
        await app.press("slash", *"rank_", "enter")
        await app.sees("entry 2 of 4", "− 1. Blame rank_titles().")
        await app.press("escape")
        await app.sees("1 found")


async def test_search_shows_a_steps_notes_without_their_front_matter(repo):
    repo.journal("in", "Speed it up")
    repo.journal("work", "set", "--ruled-out", "memoizing")
    async with open_app(repo) as app:
        await app.press("slash", *"memoizing")
        await app.sees("1 found", "Ruled out")
        assert "format: 1" not in "\n".join(app.lines)


async def test_a_session_leads_to_its_decision_and_its_diff_and_back(story):
    async with open_app(story) as app:
        await app.press("s")
        await app.sees("decided   Filter in SQL", "Filter in the query")
        await app.press("enter", "j", "j", "enter")
        await app.sees("rows are many", "Decided in")
        await app.press("escape", "j", "enter")
        await app.sees("+ VALUE = 'filtered in the query'")
        await app.press("escape", "escape", "escape")
        await app.sees("PROGRESS", "DECISIONS")


async def test_a_decision_and_a_failure_lead_to_their_sessions(story):
    story.journal("out", "--summary", "Something later")
    async with open_app(story, (40, 12)) as app:
        await app.press("2", "enter")
        await app.sees("Decided in", "Fixed the search")
        await app.press("j", "enter")
        await app.sees("▸ Fixed the search", "took up")
        await app.press("4", "enter")
        await app.sees("Measured the search ›")
        await app.press("j", "enter")
        await app.sees("▸ Measured the search")
        await app.press("escape")
        await app.sees("seen 1 time")


async def test_a_decision_found_by_search_is_superseded_and_leaves_the_brief(story):
    async with open_app(story) as app:
        await app.press("slash", *"many", "enter")
        await app.sees("Decided in", "Fixed the search")
        await app.press("r", *"Index", "ctrl+s")
        await app.sees("· superseded")
    assert "Filter in SQL" not in story.journal("brief")


async def test_a_filter_narrows_the_timeline_and_escape_clears_it(story):
    async with open_app(story) as app:
        await app.press("s", "f", *"attempt", "ctrl+s")
        await app.sees("words attempt", "1 of 3")
        await app.press("escape")
        await app.sees("Fixed the search")


async def test_only_the_sessions_in_view_are_parsed(repo, monkeypatch):
    for number in range(600):
        at = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(hours=7 * number)
        session = Session(new_id(at), f"Session {number}", started=stamp(at), ended=stamp(at))
        repo.write(f".journal/sessions/{session.id}.md", write_session(session))
    parsed = []
    read = finished.read_session
    monkeypatch.setattr(finished, "read_session", lambda record: parsed.append(1) or read(record))
    async with open_app(repo, (80, 24)) as app:
        await app.press("s")
        await app.sees("Session 599", "1 of 600")
        await app.press("end")
        await app.sees("Session 0")
    assert len(parsed) < 100  # of two screens, and of the two weeks that were drawn


@pytest.mark.parametrize("size", SIZES)
async def test_every_tab_of_an_empty_journal_says_so_and_survives_its_keys(empty_repo, size):
    async with open_app(empty_repo, size) as app:
        await app.press("s")
        for key, words in zip(
            "12345", ("session", "handoff", "note", "failure", "session"), strict=True
        ):
            await app.press(key)
            await app.sees(f"No {words}")
            await app.press("enter", "j", "tab", "x", "r", "c", "t", "m", "plus", "plus")
    assert empty_repo.git("status", "--porcelain") == ""


async def test_one_key_confirms_or_retracts_a_stale_note(repo):
    repo.journal("note", "add", "값은 [b]하나[/b]다", "--file", "app.py")
    repo.write("app.py", "VALUE = 2\n")
    async with open_app(repo, (80, 24)) as app:
        await app.press("s", "3")
        await app.sees("값은 [b]하나[/b]다", "app.py changed")
        await app.press("c")
        await app.sees_no("app.py changed")
        await app.press("x")
        await app.sees("⊘ retracted")
    assert repo.json("note", "list")["notes"][0]["evidence"] == "retracted"


async def test_a_handoff_is_written_revised_and_resolved_in_the_app(repo):
    repo.journal("work", "start", "Speed up search")
    repo.journal("work", "set", "--ruled-out", "the cache")
    async with open_app(repo, (80, 24)) as app:
        await app.press("s", "2", "a")
        await app.sees("speed-up-search", "Ruled out: the cache", '"Diagnosis" is empty')
        app.app.post_message(Paste("\x1b[31mSlow.\r"))
        await app.sees("Slow.")
        await app.press("escape")
        await app.sees("not saved")
        await app.press("enter", "ctrl+s")
        await app.sees("○ planned")
        await app.press("r", "ctrl+s")
        await app.sees("The reason is empty")
        await app.press(*"why", "tab", "tab", *"New", "enter", "ctrl+s")
        await app.sees("why  +1")
        await app.press("x", "enter")
        await app.sees("✓ resolved in")
    shown = repo.journal("show", "speed-up-search")
    assert "\nSlow.\n" in shown and shown.count("Slow.") <= 2 and "+New" in shown


async def test_tidy_shows_what_it_will_move_first(repo):
    repo.write("PROGRESS.md", "## Done\n" + "".join(f"- [x] Item {n}\n" for n in range(12)))
    async with open_app(repo) as app:
        await app.press("s", "T")
        await app.sees("− ☑ Item 0")
        assert "Item 0" in repo.read("PROGRESS.md")
        await app.press("ctrl+s")
        await app.sees("Moved 2 lines")
    assert "Item 0" not in repo.read("PROGRESS.md")
