"""Time belongs to the day on which it was spent."""

from datetime import datetime

from journal.sessions.model import Session
from journal.sessions.timekeeping import seconds_by_day, time_on_clock
from journal.text.moments import now, stamp
from tests.project import clock_out, move_clock_in_back


def at(day, hour):
    return datetime(2026, 4, day, hour).astimezone()


def test_time_is_split_at_midnight():
    time = time_on_clock(at(20, 23).timestamp(), [], at(21, 2).timestamp())
    assert time.days == (("2026-04-20", 3600), ("2026-04-21", 7200))


def test_so_is_that_of_a_record_which_gives_only_its_start_and_end():
    session = Session("id", started=stamp(at(20, 23)), ended=stamp(at(21, 2)), seconds=10800)
    assert seconds_by_day([session]) == {"2026-04-20": 3600, "2026-04-21": 7200}


def test_a_forgotten_session_is_listed_on_the_day_that_it_happened(repo):
    repo.journal("in")
    move_clock_in_back(repo, 72)
    session = clock_out(repo)["session"]
    assert (now() - datetime.fromisoformat(session["ended"])).days >= 2
    assert session["ended"][:10] in repo.journal("log")
