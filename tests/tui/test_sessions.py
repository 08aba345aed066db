"""The week, a session's story, and going on with a conversation."""

import os
import sys
from datetime import date, datetime, time, timedelta

import pytest

from journal.history.statistics import read_week
from journal.history.timeline import Timeline
from journal.machine.user_state import remember_preference
from journal.sessions.finished import write_session
from journal.sessions.model import Session
from journal.text.moments import new_id, stamp
from journal.tui import live_status
from journal.tui.history import sessions
from journal.tui.history.week import week_rows, week_title
from tests.agents.replay import PYTEST_FAILURE
from tests.driving import open_app
from tests.stores.conversing import EDIT, append, claude_row, converse

MONDAY = date(2026, 3, 2)


@pytest.fixture
def two_weeks_later(monkeypatch):
    friday = datetime(2026, 3, 20, 12).astimezone()
    monkeypatch.setattr(sessions, "now", lambda: friday)
    return friday.date()


def record(repo, actor, start, end, day=MONDAY, **more):
    start, end = (datetime.combine(day, time(hour)).astimezone() for hour in (start, end))
    times = {"started": stamp(start), "ended": stamp(end), "seconds": (end - start).seconds}
    session = Session(new_id(end), f"{actor} on {day:%A}", actor, **times, **more)
    repo.write(f".journal/sessions/{session.id}.md", write_session(session))


def test_the_week_draws_you_and_the_agents_apart_and_counts_overlap_once(repo, two_weeks_later):
    record(repo, "Test User", 8, 10, done=("Page", "Sort"))
    for agent in ("claude", "codex", "gemini"):
        record(repo, agent, 9, 18)
    record(repo, "A Colleague", 9, 12, MONDAY + timedelta(days=1))
    timeline = Timeline(repo.workspace)
    week = read_week(timeline, timeline.recorded, MONDAY)
    monday, tuesday = week_rows(week, 41, two_weeks_later)[1:3]
    assert "".join(text for text, _ in monday.spans) == "▇▇▓▓" + "▒" * 16 + "  "
    assert "".join(text for text, _ in tuesday.spans).strip() == "•"
    assert week_title(week, two_weeks_later).endswith("  10:00 · 2 steps")


async def test_keys_and_a_click_on_a_day_lead_through_the_weeks(repo, two_weeks_later):
    record(repo, "codex", 9, 10)
    record(repo, "claude", 9, 11, MONDAY + timedelta(days=1))
    record(repo, "gemini", 9, 12, MONDAY + timedelta(days=7))
    async with open_app(repo) as app:
        await app.press("s")
        await app.sees("Last week  3:00", "1 of ")
        await app.press("left_square_bracket")
        await app.sees("Week of", "2 of ")
        await app.pilot.click("#week", offset=(4, 2))
        await app.sees("3 of ")
        await app.press("right_square_bracket")
        await app.sees("Last week  3:00", "1 of ")


@pytest.fixture
def conversed(repo):
    repo.write("app.py", "VALUE = 2\n")
    made = repo.commit("Round up")
    commands = [("pytest", 1, PYTEST_FAILURE), ("git commit", 0, f"[main {made}] Round up")]
    converse(repo, "claude", ago=0, edits=EDIT, commands=commands, last_words="It is [b]done[/b].")
    return repo


@pytest.mark.parametrize("size", [(160, 45), (80, 24)])
async def test_each_line_of_a_story_opens_in_the_reader_and_can_be_kept(conversed, size):
    remember_preference("told_of_stores", True)
    async with open_app(conversed, size) as app:
        await app.press("s")
        await app.sees("Fix the last page", "▒ agents")
        await app.press("enter")
        await app.sees("✗ failed  pytest  assert 1 == 2")
        for shown in ("asked", "Commit ", "As committed in", "test_app.py::test_value", " said "):
            await app.press("j")
            await app.until(lambda: app.app.screen.query_one("Reader").display)
            await app.sees(shown)
        await app.press("n", "enter")
        await app.sees_no("✗ failed")
        await app.sees("It is [b]done[/b].")
    assert conversed.json("note", "list")["notes"][0]["description"] == "It is [b]done[/b]."


async def test_one_key_resumes_and_another_starts_an_agent(conversed, tmp_path, monkeypatch):
    started = tmp_path / "started"
    for agent in ("claude", "codex"):
        script = f"#!{sys.executable}\nimport sys\nopen({str(started)!r}, 'w').write(str(sys.argv))"
        (tmp_path / agent).write_text(script)
        (tmp_path / agent).chmod(0o755)
    record(conversed, "Test User", 9, 10)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.defpath}")
    async with open_app(conversed) as app:
        await app.press("s")
        await app.sees("Fix the last page", "continue")
        await app.press("R")
        assert "claude', '--resume'" in started.read_text()
        await app.press("S", "down", "enter")
        assert "codex', \"Go on with what claude was doing" in started.read_text().replace(
            ", 'Go", ', "Go'
        )


async def test_the_app_says_once_what_it_reads(conversed):
    async with open_app(conversed) as app:
        await app.sees("conversations with Claude Code", "read_stores = false")
    async with open_app(conversed) as app:
        await app.until(lambda: not [w for w in app.app.workers if w.name == "_read_stores"])
        assert "read_stores" not in app.screen


async def test_a_running_conversation_appears_in_the_pane_with_its_story(repo, monkeypatch):
    monkeypatch.setattr(live_status, "_POLL_SECONDS", 0.2)
    remember_preference("told_of_stores", True)
    async with open_app(repo) as app:
        todos, commands = [("Round up", "in_progress")], [("pytest", 1, PYTEST_FAILURE)]
        path = converse(repo, "claude", ago=30, commands=commands, todos=todos)
        await app.sees("claude", "Fix the last page")
        await app.press("3", "home")
        await app.sees("◐ Round up", "✗ failed  pytest  assert 1 == 2")
        question = {"questions": [{"question": "Ceil or floor?"}]}
        call = {"type": "tool_use", "id": "t", "name": "AskUserQuestion", "input": question}
        append(path, claude_row("assistant", [call]))
        await app.sees("Ceil or floor?")
