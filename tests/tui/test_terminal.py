"""The installed command, in a real pseudo-terminal."""

import os
import re
import select
import signal
import struct
import subprocess
import time
from contextlib import ExitStack, contextmanager

import psutil
import pyte
import pytest

from tests.driving import PATIENCE, git_held_up
from tests.repository import COMMAND, take_interrupts

fcntl = pytest.importorskip("fcntl")
termios = pytest.importorskip("termios")


class Terminal:
    def __init__(self, process, descriptor):
        self.process = process
        self.descriptor = descriptor
        self.screen = pyte.Screen(100, 30)
        self.stream = pyte.ByteStream(self.screen)
        self.received = b""

    def send(self, keys):
        os.write(self.descriptor, keys.encode(errors="surrogateescape"))

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "\n".join(self.screen.display)
            if select.select([self.descriptor], [], [], 0.05)[0]:
                data = os.read(self.descriptor, 65536)
                self.received += data
                self.stream.feed(data)

    def sees(self, text):
        self.until(lambda: any(text in line for line in self.screen.display))

    @property
    def is_restored(self):
        echoes = termios.tcgetattr(self.descriptor)[3] & termios.ECHO
        return bool(echoes) and self.received.rfind(b"?1049l") > self.received.rfind(b"?1049h")

    def close(self):
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), self.descriptor)

    def exit_code(self):
        self.until(lambda: self.process.poll() is not None)
        return self.process.returncode


@contextmanager
def terminal(folder, *arguments, controls=False, **environment):
    """With `controls`, it is also the process's /dev/tty."""

    def prepare():
        take_interrupts()
        if controls:
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)

    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 30, 100, 0, 0))
    env = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
    env |= {"TERM": "xterm-256color", "COLORTERM": "truecolor", **environment}
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    process = subprocess.Popen(
        [COMMAND, *arguments],
        cwd=folder,
        env=env,
        start_new_session=True,
        preexec_fn=prepare,
        **streams,
    )
    try:
        yield Terminal(process, ours)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def test_the_app_opens_follows_an_edit_and_quits(repo):
    with terminal(repo.path) as app:
        app.sees("Return an empty file")
        repo.append("PROGRESS.md", "4. Rotate the key\n")
        app.sees("Rotate the key")
        app.send("q")
        assert app.exit_code() == 0


def test_a_draft_survives_a_kill_and_bare_out_opens_the_checklist(repo):
    with terminal(repo.path, "out") as app:
        app.sees("What happened in this session?")
        app.send("Nearly there")
        draft = repo.path / ".journal/local/open/person.draft"
        app.until(lambda: draft.exists() and "Nearly there" in draft.read_text())
        app.process.send_signal(signal.SIGKILL)
    with terminal(repo.path, "out") as app:
        app.sees("Nearly there")
        app.sees("What will be written")
        app.send("\x13")
        assert app.exit_code() == 0
    assert repo.json("log")["sessions"][0]["summary"] == "Nearly there"


def test_no_color_leaves_only_greys(repo):
    with terminal(repo.path, NO_COLOR="1") as app:
        app.sees("▸ ☐ Return an empty")
        colours = set(re.findall(rb"[34]8;2;(\d+);(\d+);(\d+)[;m]", app.received))
        assert colours
        assert all(red == green == blue for red, green, blue in colours)


def test_the_demo_has_a_bug_to_fix_and_leaves_nothing_behind(tmp_path, scratch_home):
    with terminal(tmp_path, "demo", TMPDIR=str(tmp_path)) as app:
        app.sees("tests ✗ 1 failed")
        (paging,) = tmp_path.glob("*/shop-api/api/paging.py")
        paging.write_text(paging.read_text().replace('["id"])}', '["id"]) if rows else None}'))
        app.sees("stale")
        app.send("c")
        app.sees("tests · 10 passed")
        app.until(lambda: "esc stop" not in app.screen.display[-1])
        app.send("\x11")
        assert app.exit_code() == 0
    assert list(tmp_path.iterdir()) == []
    assert list(scratch_home.rglob("approvals/*")) == []
    assert list(scratch_home.rglob("projects.json")) == []


def test_a_byte_that_is_not_utf_8_leaves_the_app_running(repo):
    with terminal(repo.path) as app:
        app.sees("Return an empty file")
        app.send("\udcff?")
        app.sees("Clock in")
        app.send("\x11")
        assert app.exit_code() == 0


def test_a_long_input_from_an_input_method_arrives_whole(repo):
    text = "abcdefghijklmnopqrstuvwxyz"
    with terminal(repo.path, "out") as app:
        app.sees("What happened in this session?")
        app.send(f"\x1b[32;;{':'.join(str(ord(letter)) for letter in text)}u")
        app.sees(text)


@contextmanager
def half_a_thought_that_must_be_kept(repo):
    with terminal(repo.path) as app:
        app.sees("Return an empty file")
        app.send("d")
        app.sees("Why")
        app.send("Half a thought")
        app.sees("Half a thought")
        yield app
    (kept,) = (repo.path / ".journal/local").glob("unsaved-*.md")
    assert kept.read_text() == "Half a thought\n"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_restores_the_terminal_and_keeps_what_was_typed(repo, number):
    with half_a_thought_that_must_be_kept(repo) as app:
        app.process.send_signal(number)
        assert app.exit_code() == 128 + number
        app.until(lambda: app.is_restored)


@pytest.mark.parametrize("signals", [[signal.SIGHUP], [signal.SIGHUP, signal.SIGCONT]])
def test_closing_the_window_ends_the_app_and_keeps_what_was_typed(repo, signals):
    with half_a_thought_that_must_be_kept(repo) as app:
        app.close()
        for number in signals:
            app.process.send_signal(number)
        assert app.process.wait(PATIENCE) == 128 + signal.SIGHUP


def test_ctrl_z_gives_the_terminal_back_until_the_app_is_continued(repo):
    with terminal(repo.path) as app:
        app.sees("Return an empty file")
        app.send("\x1a")
        app.until(lambda: app.is_restored)
        app.until(lambda: psutil.Process(app.process.pid).status() == psutil.STATUS_STOPPED)
        app.screen.reset()
        app.process.send_signal(signal.SIGCONT)
        app.sees("3 WORK")
        repo.append("PROGRESS.md", "4. Rotate the key\n")
        app.sees("Rotate the key")


def test_keys_meant_for_the_editor_do_not_act_in_the_app(repo):
    before = repo.read("PROGRESS.md")
    with terminal(repo.path, EDITOR="sh -c 'echo editing; read line' --") as app:
        app.sees("▸ ☐ Return an empty")
        app.send("e")
        app.until(lambda: b"editing" in app.received)
        app.send("done\nxx q\n")
        app.until(lambda: not app.is_restored)
        repo.append("PROGRESS.md", "4. Rotate the key\n")
        app.sees("Rotate the key")
        assert app.process.poll() is None
    assert repo.read("PROGRESS.md") == before + "4. Rotate the key\n"


def test_a_person_is_asked_before_a_secret_is_written(repo):
    before = repo.read("PROGRESS.md")
    with terminal(repo.path, "add", "next", "Use ghp_" + "a1B2" * 9) as app:
        app.sees("Write it all the same?")
        app.send("\n")
        assert app.exit_code() == 1
    assert repo.read("PROGRESS.md") == before


def test_the_title_says_who_waits_and_is_given_back(repo):
    with terminal(repo.path) as app:
        app.until(lambda: app.screen.title == "project · journal")
        for event in ('"SessionStart"', '"Stop", "last_assistant_message": "Which one?"'):
            repo.spawn("hook", "claude", stdin=f'{{"session_id": "s", "hook_event_name": {event}}}')
        app.until(lambda: app.screen.title == "◆ claude is waiting · project")
        app.send("q")
        app.until(lambda: b"\x1b[23;2t" in app.received)


def test_a_folder_of_repositories_opens_on_their_list_and_p_switches(repo):
    other = type(repo).create(repo.path.parent / "tides")
    other.commit_on(1, "Plan", {"TODO.md": "- [ ] Draw the chart\n"})
    with terminal(repo.path.parent) as app:
        app.sees("→ Return an empty file")
        app.sees("→ Draw the chart")
        app.send("j\r")
        app.sees("☐ Draw the chart")
        app.send("p")
        app.sees("A project is listed once")
    with terminal(repo.path) as app:
        app.sees("☐ Return an empty file")
        app.send("p")
        app.sees("→ Draw the chart")
        app.send("\r")
        app.sees("☐ Draw the chart")
        app.send("q")
        assert app.exit_code() == 0


def test_a_slow_command_counts_its_seconds_and_then_clears_that_line(repo, tmp_path):
    with ExitStack() as held:
        held.enter_context(git_held_up(tmp_path))
        with terminal(repo.path, "brief") as app:
            app.sees("journal brief is working…")
            held.close()
            app.sees("Return an empty file")
            assert app.screen.display[0].startswith("Journal of project")


def test_a_commit_hook_has_the_terminal_and_the_app_comes_back(repo):
    hook = "#!/bin/sh\necho 'Passphrase?' > /dev/tty\nread line < /dev/tty\n"
    repo.write(".git/hooks/pre-commit", hook)
    (repo.path / ".git/hooks/pre-commit").chmod(0o755)
    repo.write(".journal/local/open/person.draft", '{"typed": {"summary": "Dug"}, "commit": true}')
    with terminal(repo.path, controls=True) as app:
        app.sees("Return an empty file")
        app.send("o\x13")
        app.until(lambda: b"Passphrase?" in app.received and app.is_restored)
        app.send("open\n")
        app.sees("Committed")
    assert repo.git("log", "-1", "--format=%s") == "Journal: Dug"
