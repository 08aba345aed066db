import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from journal.machine import process
from journal.machine.process import Transcript, run_command

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses a POSIX shell")

WITH_GRANDCHILD = "sleep 60 & echo $!; wait"
PASSING_THROUGH = """
import sys
from journal.machine.process import run_passing_through
run = run_passing_through(sys.argv[1:], ".")
open("run.txt", "w", encoding="utf-8").write(f"{run.stopped}|{run.output}")
sys.exit(run.exit_code)
"""


@pytest.fixture(autouse=True)
def short_grace(monkeypatch):
    monkeypatch.setattr(process, "_GRACE_SECONDS", 0.2)


def python(code):
    return shlex.join([sys.executable, "-c", code])


def start(folder, code, *arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-c", code, *arguments],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])},
        start_new_session=True,
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | options,
    )


def ends(pid):
    deadline = time.monotonic() + 30
    with suppress(psutil.NoSuchProcess):
        # A container may never reap it.
        while psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
    return True


def test_a_check_runs_in_its_folder_with_no_input_and_merged_streams(tmp_path):
    (tmp_path / "here").write_text("one\n")
    run = run_command("cat here; cat; echo two >&2; exit 3", tmp_path, timeout=30)
    assert (run.exit_code, run.output, run.stopped) == (3, "one\ntwo\n", "")


def test_output_is_live_and_a_split_character_is_whole(tmp_path):
    command = r"printf 'a\355'; until [ -e seen ]; do sleep 0.02; done; printf '\225\234\377'"
    run = run_command(
        command, tmp_path, timeout=30, on_output=lambda _: (tmp_path / "seen").touch()
    )
    assert (run.output, run.stopped) == ("a한\ufffd", "")


def test_a_listener_that_is_slower_than_the_command_misses_nothing(tmp_path, monkeypatch):
    heard, waits, deadline = [], [], time.monotonic() + 30
    join = threading.Thread.join
    monkeypatch.setattr(process._Pump, "join", lambda *given: waits.append(join(*given)))

    def listen(text):
        if not heard:
            (tmp_path / "seen").touch()
            assert ends(text)
            while len(waits) < 3:  # The runner has now waited for it in vain, more than once.
                assert time.monotonic() < deadline
                time.sleep(0.01)
        heard.append(text)

    command = "echo $$; until [ -e seen ]; do sleep 0.01; done; seq 8"
    run_command(command, tmp_path, timeout=30, on_output=listen)
    assert "".join(heard).split()[1:] == list("12345678")


@pytest.mark.parametrize("trap", ["", "trap '' TERM;", "trap 'exit 0' TERM;"])
def test_cancelling_ends_every_process_and_is_never_a_pass(tmp_path, trap):
    cancel = threading.Event()
    run = run_command(
        trap + WITH_GRANDCHILD,
        tmp_path,
        timeout=30,
        cancel=cancel,
        on_output=lambda _: cancel.set(),
    )
    assert (run.stopped, run.exit_code) == ("cancelled", 130)
    assert ends(run.output.split()[0])


@pytest.mark.parametrize("command", ["yes", "yes | tr -d '\\n'", "exec >&- 2>&-; sleep 60"])
def test_the_time_limit_holds_and_output_is_bounded(tmp_path, command):
    run = run_command(command, tmp_path, timeout=0.3)
    assert (run.stopped, run.exit_code) == ("timeout", 124)
    assert len(run.output) < 700_000


def test_a_background_process_neither_holds_us_nor_outlives_the_check(tmp_path):
    run = run_command("sleep 60 & echo $!", tmp_path, timeout=30)
    assert (run.exit_code, run.stopped) == (0, "")
    assert ends(run.output)


def test_a_daemon_that_left_the_group_does_not_hold_us(tmp_path):
    code = "import subprocess as s; print(s.Popen(['sleep', '60'], start_new_session=True).pid)"
    run = run_command(python(code), tmp_path, timeout=30)
    os.kill(int(run.output), signal.SIGKILL)
    assert (run.exit_code, run.stopped) == (0, "")


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_check_ends_when_we_are_ended(tmp_path, name):
    code = (
        "import signal, sys; from journal.machine.process import run_command;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "signal.signal(signal.SIGHUP, signal.SIG_DFL);"
        "run_command(sys.argv[1], '.', timeout=60, on_output=lambda text: print(text, flush=True))"
    )
    with start(tmp_path, code, WITH_GRANDCHILD) as journal:
        grandchild = journal.stdout.readline()
        journal.send_signal(getattr(signal, name))
    assert ends(grandchild)


def test_a_missing_folder_is_a_failed_run(tmp_path):
    run = run_command("true", tmp_path / "gone", timeout=30)
    assert run.exit_code == 126
    assert "gone" in run.output


def test_long_output_keeps_whole_lines_of_its_start_and_end():
    text = "".join(f"TOKEN={number:020}\n" for number in range(100_000))
    transcript = Transcript()
    for at in range(0, len(text), 4096):
        transcript.add(text[at : at + 4096])
    lines = transcript.text().splitlines()
    (gap,) = set(lines) - set(text.splitlines())
    assert gap.endswith("characters left out]")
    assert (lines[0], lines[-1]) == (text[:26], text[-27:-1])


def test_one_stream_never_splits_a_line_of_the_other():
    transcript = Transcript()
    transcript.add("TOKEN=hun", stream=1)
    transcript.add("warning\n", stream=2)
    transcript.add("ter22\n", stream=1)
    assert transcript.text() == "warning\nTOKEN=hunter22\n"


def test_streams_and_exit_code_pass_through_untouched(tmp_path):
    script = r'cat; printf "%s\377" "$1" >&2; exit 7'
    journal = start(tmp_path, PASSING_THROUGH, "sh", "-c", script, "sh", "$HOME; *")
    assert journal.communicate(b"in\x00\r\n") == (b"in\x00\r\n", b"$HOME; *\xff")
    assert journal.returncode == 7
    assert "$HOME; *" in (tmp_path / "run.txt").read_text(encoding="utf-8")


def test_a_reader_that_is_slower_than_the_command_gets_every_byte(tmp_path):
    code = "import os; print(os.getpid()); print('x' * 100_000)"
    with start(tmp_path, PASSING_THROUGH, sys.executable, "-c", code) as journal:
        assert ends(journal.stdout.readline())
        with pytest.raises(subprocess.TimeoutExpired):  # It stays for as long as we do not read.
            journal.wait(2 * process._LINGER_SECONDS)
        assert len(journal.stdout.read()) == 100_001


@pytest.mark.parametrize(
    ("argv", "exit_code", "message"),
    [
        (["no-such-program"], 127, b"journal: no-such-program: command not found\n"),
        (["./data.txt"], 126, b"journal: ./data.txt: permission denied\n"),
        (["sh", "-c", "kill -9 $$"], 137, b""),
    ],
)
def test_exit_codes_are_a_shells(tmp_path, argv, exit_code, message):
    (tmp_path / "data.txt").touch()
    journal = start(tmp_path, PASSING_THROUGH, *argv)
    assert journal.communicate() == (b"", message)
    assert journal.returncode == exit_code


@pytest.mark.parametrize(("name", "exit_code"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_a_signal_reaches_the_child_and_is_no_failure(tmp_path, name, exit_code):
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with start(tmp_path, code + PASSING_THROUGH, "sh", "-c", "echo up; exec sleep 60") as journal:
        journal.stdout.readline()
        journal.send_signal(getattr(signal, name))
        assert journal.stderr.read() == b""
    assert journal.returncode == exit_code
    assert (tmp_path / "run.txt").read_text() == "cancelled|up\n"


def test_a_reader_that_leaves_ends_the_child_quietly(tmp_path):
    with start(tmp_path, PASSING_THROUGH, "yes") as journal:
        journal.stdout.readline()
        journal.stdout.close()
        assert journal.stderr.read() == b""
    assert journal.returncode == 128 + signal.SIGPIPE
    assert (tmp_path / "run.txt").read_text().startswith("cancelled|")
