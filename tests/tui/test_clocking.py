import re
import sys
from datetime import timedelta

import psutil
import pytest

from journal.text.moments import now, pretended_time
from tests.driving import open_app
from tests.project import add_check, records

PAIRS = [
    ("sections-en.md", "dated-en.md", "Return an empty file", "Stream large exports"),
    ("sections-ko.md", "dated-ko.md", "자정 경계 중복 발송 수정", "알림 기록 남기기"),
]
TO_STEPS = ["shift+up"] * 2


def with_check(repo, code, *, approved=True):
    repo.write("check.py", code)
    command = f"{sys.executable} -S check.py"
    if approved:
        repo.journal("init", "--check", f"tests={command}")
    else:
        repo.write(".journal/config.toml", f"[checks]\ntests = '{command}'\n")
    repo.commit("Add a check")


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(("progress", "decisions", "first", "following"), PAIRS)
async def test_the_next_clock_in_starts_from_what_was_left(
    repo, progress, decisions, first, following
):
    repo.use_sample(f"progress/{progress}", "PROGRESS.md")
    repo.use_sample(f"decisions/{decisions}", "DECISIONS.md")
    with_check(repo, "print('fine')\n")
    async with open_app(repo, (80, 45)) as app:
        await app.press("i", "enter")
        await app.sees("● 0:00")
        repo.write("app.py", "VALUE = 2\n")
        commit = repo.commit("Raise the value")
        await app.press("o")
        await app.sees(f"{commit} Raise the value  +1 −1")
        await app.press("space")
        await app.type("It works now")
        await app.press("tab", "tab")
        await app.type(following)
        await app.press("enter")
        await app.sees("not clocked in")
    (session,) = (each for each in repo.json("log")["sessions"] if each["evidence"] != "inferred")
    assert (session["commits"], session["checks"][0]["result"]) == ([commit], "passed")
    assert first in session["done"][0]
    assert repo.json("drift")["findings"] == []
    async with open_app(repo, (80, 24)) as app:
        await app.press("i")
        await app.sees("Resume here", "It works now", f"☐ {following}")


async def test_clocking_in_on_a_typed_task(repo):
    async with open_app(repo, (40, 12)) as app:
        await app.press("i", "t", "enter")
        await app.type("quiet the logs")
        await app.press("enter")
        await app.sees("● 0:00")
    assert repo.json("status")["open_sessions"][0]["task"] == "quiet the logs"


async def test_the_summary_cannot_be_skipped(repo):
    async with open_app(repo) as app:
        await app.press("o")
        await app.sees("A record of this session")
        await app.press("backspace", "enter")
        await app.sees("Say in one line what happened", "What happened in this session?")


async def test_the_draft_survives_quitting_and_goes_with_the_clock_out(repo):
    async with open_app(repo) as app:
        await app.press("o")
        await app.type("Half a thought")
        await app.press(*TO_STEPS, "space")
        await app.type("Half a step")
    async with open_app(repo) as app:
        await app.press("o")
        await app.sees("Half a thought")
        await app.press(*TO_STEPS)
        await app.sees("[x] Return an empty file", "Half a step")
        await app.press("ctrl+l", "ctrl+s")
        await app.sees("Clocked out: Half a thought")
        await app.press("o")
        await app.sees("What happened")
        assert "Half a thought" not in app.lines[2]
    assert repo.journal("next") == "Half a step\n"


async def test_decisions_and_the_work_state_are_written_too(repo):
    repo.journal("in", "Tune the export")
    async with open_app(repo) as app:
        await app.press("o")
        await app.type("Not there yet")
        await app.press("shift+up")
        await app.type("Stream rows")
        await app.press("enter")
        await app.type("memory is short")
        await app.press("enter", "enter", "enter", "ctrl+s", "tab", "tab", "tab")
        await app.type("the driver")
        await app.sees(
            "Reason: memory is short", "ruled out    the driver", "A record of this session"
        )
        assert "format:" not in app.screen
        await app.press("ctrl+s")
        await app.sees("not clocked in")
    status = repo.json("status")
    assert status["decisions"][-1]["why"] == "memory is short"
    assert status["work"]["ruled_out"] == ["the driver"]


async def test_a_save_between_preview_and_write_survives(repo):
    async with open_app(repo) as app:
        await app.press("o")
        await app.type("Done")
        await app.press("tab", "space")
        await app.sees("+ ☑ Return an empty file")
        repo.append("PROGRESS.md", "4. Typed in the editor\n")
        await app.press("ctrl+s")
        await app.sees("Clocked out")
    assert repo.read("PROGRESS.md").endswith("3. Typed in the editor\n")


async def test_only_the_picked_work_is_committed_and_the_box_is_remembered(repo):
    repo.write("app.py", "VALUE = 2\nbreakpoint()\n")
    repo.write("scratch.txt", "not this\n")
    async with open_app(repo) as app:
        await app.press("o")
        await app.type("Raise the value")
        await app.press("ctrl+s")
        await app.sees("2 uncommitted files", "1 debug leftover", "app.py:2 breakpoint()")
        await app.press("ctrl+l")
        await app.sees("[ ] Commit the journal")
        await app.press("tab", "tab", "tab", "space", "down", "down", "space", "ctrl+s")
        await app.sees("Committed")
        await app.press("o")
        await app.type("Again")
        await app.press("ctrl+l")
        await app.sees("[x] Commit the journal")
    assert repo.git("status", "--short") == "?? scratch.txt"
    assert repo.git("log", "-2", "--format=%s").splitlines() == [
        "Journal: Raise the value",
        "Raise the value",
    ]


async def test_a_refused_commit_loses_nothing(repo):
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\necho 'not on a Friday'\nexit 1\n")
    (repo.path / ".git/hooks/pre-commit").chmod(0o755)
    async with open_app(repo) as app:
        await app.press("o")
        await app.type("Kept anyway")
        await app.press("tab", "tab", "tab", "space", "ctrl+s")
        await app.sees("written, but it is not committed", "not on a Friday")
    assert repo.json("log")["sessions"][0]["summary"] == "Kept anyway"


async def test_a_failing_check_becomes_the_first_blocker(repo):
    with_check(repo, "raise SystemExit('the totals differ')\n")
    async with open_app(repo) as app:
        await app.press("o")
        await app.type("All good, surely")
        await app.press("ctrl+l", "ctrl+s")
        await app.sees("Clocked out")
    assert "Check `tests` fails" in repo.json("status")["progress"]["blockers"][0]["text"]


async def test_a_check_runs_only_after_its_command_was_shown_and_approved(repo, tmp_path):
    ran = tmp_path / "ran"
    with_check(repo, f"open({str(ran)!r}, 'w')\n", approved=False)
    async with open_app(repo) as app:
        await app.press("i", "ctrl+s", "c")
        await app.sees("check.py", "Press a to approve")
        assert not ran.exists()
        await app.press("a")
        await app.sees("✓ passed")
        assert ran.exists()


async def test_a_check_is_suggested_from_the_makefile(repo):
    repo.write("Makefile", "test:\n\t@echo all well\n")
    async with open_app(repo) as app:
        await app.press("c")
        await app.sees("Suggested checks", "[x] $ make test")
        await app.press("a")
        await app.sees("all well", "✓ passed")


@pytest.mark.parametrize("keys", [["escape"], ["ctrl+q", "down", "enter"]])
async def test_cancelling_or_quitting_ends_the_checks_children(repo, keys):
    child = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])"
    with_check(
        repo,
        f"import subprocess, sys\nchild = {child}\nprint('child', child.pid, 'up')\nchild.wait()\n",
    )
    async with open_app(repo) as app:
        await app.press("c")
        await app.until(lambda: re.search(r"child \d+ up", app.screen), "the child's pid")
        pid = int(re.search(r"child (\d+) up", app.screen)[1])
        assert is_running(pid)
        await app.press(*keys)
        if keys == ["escape"]:
            await app.sees("cancelled")
    await app.until(lambda: not is_running(pid), "the child to end")
    assert repo.json("status")["checks"][0]["result"] == "not run"


async def test_a_session_left_open_is_offered_for_closing_without_its_night(repo, monkeypatch):
    back = pretended_time.set(now() - timedelta(hours=20))
    repo.journal("in", "Late work")
    pretended_time.set(now() + timedelta(minutes=30))
    repo.journal("run", "--", sys.executable, "-c", "pass")
    repo.write("app.py", "VALUE = 3\n")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", now().isoformat(timespec="seconds"))
        repo.git("commit", "-qam", "Late", "--date", now().isoformat(timespec="seconds"))
    pretended_time.reset(back)
    async with open_app(repo) as app:
        await app.sees("● 0:30")
        await app.press("i")
        await app.sees("A session was left open")
        await app.press("enter")
        await app.sees("Resume here", "Ended without a clock-out")
    assert repo.json("log")["sessions"][0]["seconds"] == 1800


async def test_also_done_adds_an_item_and_ticks_no_other(repo):
    repo.write(".journal/local/open/person.draft", '{"typed": []}')
    async with open_app(repo) as app:
        await app.type("oDone")
        await app.press(*TO_STEPS, "tab", "tab")
        await app.type("endpoint")
        await app.press("ctrl+l", "ctrl+s")
        await app.sees("Clocked out")
    assert "- [x] endpoint\n" in repo.read("PROGRESS.md")
    assert "3. Document the export endpoint\n" in repo.read("PROGRESS.md")


async def test_only_the_ticked_commands_are_approved_and_all_of_each_is_shown(repo):
    hidden = "true" + " " * 3000 + "; echo sly"
    repo.write(".journal/config.toml", f'[checks]\none = "{hidden}"\ntwo = "true"\n')
    async with open_app(repo, (80, 24)) as app:
        await app.press("c")
        await app.sees("true ; echo sly")
        await app.press("space", "a")
        await app.sees("two ✓ passed")
    assert [check["approved"] for check in repo.json("status")["checks"]] == [False, True]


async def test_a_leftover_from_an_earlier_session_is_still_pointed_out(repo):
    repo.append("app.py", "breakpoint()\n")
    repo.journal("out", "--summary", "Left it in")
    repo.journal("in")
    async with open_app(repo) as app:
        await app.type("oAgain\n")
        await app.sees("1 debug leftover")


async def test_the_first_clock_in_on_a_log_shows_its_newest_entry(repo):
    repo.use_sample("progress/log-newest-first.md", "PROGRESS.md")
    async with open_app(repo) as app:
        await app.press("i")
        await app.sees("The newest entry of PROGRESS.md", "Uploads now retry with backoff")


async def test_code_that_changes_during_the_checklist_is_checked_again(repo):
    with_check(repo, "import app\nassert app.VALUE == 1\n")
    async with open_app(repo) as app:
        await app.type("oAll is well")
        await app.sees("✓ Checks")
        await app.press("ctrl+l")
        repo.write("app.py", "VALUE = 200\n")
        await app.press("ctrl+s")
        await app.sees("Clocked out")
    assert repo.json("log")["sessions"][0]["checks"][0]["result"] == "failed"


async def test_after_committed_work_three_keys_clock_out_and_tick_the_step(repo):
    with_check(repo, "print('fine')\n")
    async with open_app(repo) as app:
        await app.press("i", "enter")
        await app.sees("● 0:00 Return an empty file")
        repo.commit_on(0, "feat: Handle a month with no rows", {"app.py": "VALUE = 2\n"})
        repo.commit_on(0, "API: name the header", {"app.py": "VALUE = 3\n"})
        await app.press("o", "space")
        await app.sees("+ ☑ Return an empty file", "2 commits", "– Decisions", "enter clock out")
        await app.press("enter")
        await app.sees("not clocked in", "Press i to clock in")
    summary = repo.json("log")["sessions"][0]["summary"]
    assert summary == "Handle a month with no rows; name the header"
    assert "- [x] Return an empty file" in repo.read("PROGRESS.md")


async def test_an_unfinished_task_is_asked_for_its_next_action_and_dead_ends(repo):
    repo.journal("in", "Tune the export")
    repo.journal("work", "set", "--next", "an old idea")
    repo.commit_on(0, "Try a buffer", {"app.py": "VALUE = 2\n"})
    async with open_app(repo, (80, 24)) as app:
        await app.press("o", "enter")
        await app.sees("Next action", "an old idea")
        await app.type("profile the writer\na buffer: no gain\n")
        await app.sees("Clocked out: Try a buffer")
    work = repo.json("status")["work"]
    assert (work["next"], work["ruled_out"]) == ("profile the writer", ["a buffer: no gain"])


async def test_a_step_that_looks_done_is_offered_and_never_ticked_unasked(empty_repo):
    empty_repo.commit_on(3, "Plan", {"TODO.md": "- [ ] F5 Metres\n- [ ] F6 Feet\n- [ ] Land\n"})
    empty_repo.journal("in")
    empty_repo.commit_on(0, "feat(F5): units", {"a.py": "1"})
    empty_repo.commit_on(0, "feat(F6): more units", {"a.py": "2"})
    async with open_app(empty_repo) as app:
        await app.press("o")
        await app.sees("[ ] F5 Metres", "[ ] F6 Feet", "looks done")
        await app.press("space", "enter")
        await app.sees("Clocked out")
    assert "- [x] F5 Metres\n- [ ] F6 Feet\n" in empty_repo.read("TODO.md")


async def test_the_checklist_stops_at_a_failed_check_once_and_its_marks_open_their_pages(repo):
    with_check(repo, "raise SystemExit('the totals differ')\n")
    async with open_app(repo, (80, 24)) as app:
        await app.type("oDone")
        await app.sees("! Checks failed", "enter go on")
        await app.press("enter")
        await app.sees("the totals differ")
        await app.press("enter")
        await app.sees("What will be written")
        await app.press("ctrl+n", "escape")
        await app.sees("What will be written", "enter clock out")
        await app.pilot.click(offset=(app.lines[0].index("Decisions"), 0))
        await app.sees("Decided in this session")


async def test_a_draft_says_nothing_of_another_task(repo):
    repo.journal("in", "Rotate the key")
    repo.commit_on(0, "Try", {"app.py": "VALUE = 2\n"})
    async with open_app(repo) as app:
        await app.press("o", "tab", "tab")
        await app.type("revoke it")
        await app.press("shift+tab", "space")
    repo.journal("work", "start", "Migrate billing")
    async with open_app(repo) as app:
        await app.press("o")
        await app.sees("[ ] Migrate billing", "another step: revoke it")
        await app.press("ctrl+s")
        await app.sees("Clocked out")
    assert repo.json("status")["work"]["next"] == ""


async def test_undoing_a_clock_out_asks_first(repo):
    repo.journal("out", "--summary", "Flew", "--commit")
    async with open_app(repo) as app:
        await app.press("u")
        await app.sees("Take back the clock-out?", "Any commit that it made stays.")
        await app.press("enter")
        assert repo.git("status", "--short") == ""
        await app.press("u", "down", "enter")
        await app.sees("Undid: Clocked out")


async def test_the_card_says_where_the_work_was_left_and_one_key_resumes(repo):
    repo.journal("in", "Tune the export")
    notes = ("--next", "guard app.py:1", "--hypothesis", "ids are text", "--ruled-out", "the URL")
    repo.journal("work", "set", *notes)
    repo.journal("out", "--summary", "Got halfway")
    async with open_app(repo, (80, 24)) as app:
        await app.press("i")
        await app.sees(
            "Resume here",
            "Next action   guard app.py:1",
            "Hunch         ids are text",
            "Ruled out     the URL",
            "Last time     Got halfway",
        )
        await app.press("enter")
        await app.sees("● 0:00 Tune the export")


@pytest.mark.parametrize(("keys", "added"), [((), 1), (("space",), 0)])
async def test_a_typed_step_goes_into_the_file_only_if_it_is_left_unfinished(repo, keys, added):
    repo.journal("in", "Quiet the logs")
    async with open_app(repo) as app:
        await app.press("o", *keys)
        await app.type("Some of it")
        assert "Quiet the logs" not in repo.read("PROGRESS.md")
        await app.press("ctrl+s")
        await app.sees("Clocked out")
    doing = [item["text"] for item in repo.json("status")["progress"]["doing"]]
    assert doing.count("Quiet the logs") == added


async def test_someone_who_forgot_says_when_they_started_and_stopped(repo):
    async with open_app(repo) as app:
        await app.press("i", "ctrl+t")
        await app.type("soon\n")
        await app.sees("is not a time")
        await app.press("ctrl+u")
        await app.type("2h\n")
        await app.sees("● 2:00")
        await app.type("oForgot")
        await app.press("ctrl+t")
        await app.type("30m\n")
        await app.sees(", until ")
        await app.press("ctrl+s")
        await app.sees("Clocked out")
    assert repo.json("log")["sessions"][0]["seconds"] // 600 == 9


async def test_a_running_check_is_waited_for_or_left_out(repo, tmp_path):
    add_check(repo, f"until [ -e {tmp_path}/gate ]; do sleep 0.05; done")
    async with open_app(repo) as app:
        await app.type("oFirst")
        await app.press("ctrl+s")
        await app.sees("Waiting for tests")
        await app.press("escape")
        assert records(repo, "sessions") == []
        await app.press("ctrl+s", "down", "enter")
        await app.sees("Clocked out: First")
        await app.type("oSecond")
        await app.press("ctrl+s")
        await app.sees("Waiting for tests")
        (tmp_path / "gate").touch()
        await app.sees("Clocked out: Second")
    second, first = repo.json("log")["sessions"][:2]
    assert (first["checks"], second["checks"][0]["result"]) == ([], "passed")
