"""Running commands: checks, which we capture and can end, and commands that pass through."""

import codecs
import contextlib
import errno
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import IO, Literal, NamedTuple

_Stopped = Literal["", "timeout", "cancelled"]
_Process = subprocess.Popen[bytes]

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 2.0  # between TERM and KILL
_LINGER_SECONDS = 0.3  # for the last output, once the command itself has ended
_CHUNK_BYTES = 65536  # as much as a pipe holds
_START_CHARACTERS = 64_000
_END_CHARACTERS = 192_000
_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")
_STOPPED_EXIT_CODES = {"timeout": 124, "cancelled": 130}

# Reads our pipe until it closes, which it does however we die, then ends the check's group.
# A signal handler could not do this: the app runs checks off the main thread.
_GUARD = (
    'read -r done || { kill -s TERM -- "-$1" && sleep "$2" && kill -s KILL -- "-$1"; } 2>/dev/null'
)


class Run(NamedTuple):
    """A finished command."""

    exit_code: int
    output: str  # its start and end, of bounded size
    stopped: _Stopped = ""


class Transcript:
    """The start and the end of a command's output, in bounded memory.

    It takes text from any thread, and cuts only at line ends, as half a secret escapes redaction.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._start = ""
        self._end: list[str] = []
        self._end_size = 0
        self._dropped = 0
        self._unfinished: dict[int, str] = {}

    def add(self, text: str, stream: int = 1) -> None:
        """Add text. Each stream's lines stay whole, however its text and another's take turns."""
        with self._lock:
            text = self._unfinished.get(stream, "") + text
            end = text.rfind("\n") + 1 if len(text) < _END_CHARACTERS else len(text)
            self._unfinished[stream] = text[end:]
            self._keep(text[:end])

    def _keep(self, text: str) -> None:
        room = _START_CHARACTERS - len(self._start)
        self._start += text[:room]
        if rest := text[room:]:
            self._end.append(rest)
            self._end_size += len(rest)
        if self._end_size > 2 * _END_CHARACTERS:
            self._dropped += self._end_size - _END_CHARACTERS
            self._end = ["".join(self._end)[-_END_CHARACTERS:]]
            self._end_size = _END_CHARACTERS

    def text(self) -> str:
        with self._lock:
            last_lines = "\n".join(filter(None, self._unfinished.values()))
            start, end, dropped = self._start, "".join(self._end) + last_lines, self._dropped
        if not dropped:
            return start + end
        whole_start = start[: start.rfind("\n") + 1]
        whole_end = end.partition("\n")[2]
        dropped += len(start) - len(whole_start) + len(end) - len(whole_end)
        return f"{whole_start}[{dropped} characters left out]\n{whole_end}"


def bounded(output: str) -> str:
    """Cut an output that is already whole, as one that is still coming would be."""
    transcript = Transcript()
    transcript.add(output)
    return transcript.text()


class _Pump(threading.Thread):
    """Hands what comes through a pipe to `take`, as bytes and as text, until told to stop."""

    def __init__(self, pipe: IO[bytes] | None, take: Callable[[bytes, str], None]) -> None:
        super().__init__(daemon=True)
        assert pipe
        self.was_refused = False  # `take` raised OSError, as when our own reader has left.
        self.should_stop = False
        self._pipe, self._take = pipe, take
        self._is_taking = False
        self._chunks_taken = 0
        self.start()

    def run(self) -> None:
        # A character may be split between two reads.
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        # Closing the pipe tells the child that the reader has left, as it would learn without us.
        with self._pipe:
            try:
                while (data := self._pipe.read(_CHUNK_BYTES)) and not self.should_stop:
                    self._is_taking = True
                    self._take(data, decoder.decode(data))
                    self._chunks_taken += 1
                    self._is_taking = False
                if rest := decoder.decode(b"", final=True):
                    self._take(b"", rest)
            except OSError:
                self.was_refused = True

    def drain(self) -> None:
        """Wait for what is in the pipe, but not for a background process that holds it open."""
        last_chunk = self._chunks_taken + 2  # the one in hand, and a full pipe
        while self.is_alive():
            taken = self._chunks_taken
            self.join(_LINGER_SECONDS)
            is_idle = taken == self._chunks_taken and not self._is_taking
            if is_idle or self._chunks_taken > last_chunk:
                return


def run_command(
    command: str,
    cwd: str | os.PathLike[str],
    *,
    timeout: float,
    on_output: Callable[[str], None] | None = None,
    cancel: threading.Event | None = None,
) -> Run:
    """Run a shell command with no input, and leave none of its processes behind.

    `on_output` gets text as it arrives, on another thread, neither redacted nor split into lines.
    A command that was stopped never has exit code 0. KeyboardInterrupt is raised again once the
    command has ended.
    """
    deadline, transcript = time.monotonic() + timeout, Transcript()

    def take(_data: bytes, text: str) -> None:
        transcript.add(text)
        if text and on_output:
            with contextlib.suppress(OSError):  # A lost terminal must not fail the check.
                on_output(text)

    try:
        process = subprocess.Popen(
            command,
            shell=True,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            start_new_session=True,
            env=_live_environment(),
        )
    except (OSError, ValueError) as error:
        return Run(126, f"The command could not be started: {error}\n")
    with _ending_with_us(process):
        pump = _Pump(process.stdout, take)
        if not (stopped := _wait(process, deadline, cancel)):
            pump.drain()
    pump.drain()
    pump.should_stop = True
    exit_code = _STOPPED_EXIT_CODES.get(stopped) or _shell_exit_code(process.returncode)
    return Run(exit_code, transcript.text(), stopped)


def _wait(process: _Process, deadline: float, cancel: threading.Event | None) -> _Stopped:
    """Wait until a process ends, or else say why it has to be stopped."""
    while not (cancel and cancel.is_set()):
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
            return ""
        if time.monotonic() > deadline:
            return "timeout"
    return "cancelled"


def _live_environment() -> dict[str, str]:
    """Give our variables, and tell Python not to hold its output back on a pipe."""
    return {"PYTHONUNBUFFERED": "1", **os.environ}


@contextlib.contextmanager
def _ending_with_us(process: _Process) -> Iterator[None]:
    """End the process and its children when the block is left, or if we are killed inside it."""
    guard = None
    try:
        if sys.platform != "win32":
            guard = subprocess.Popen(
                ["/bin/sh", "-c", _GUARD, "sh", str(process.pid), f"{_GRACE_SECONDS:g}"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        yield
    finally:
        _end_group(process)
        if guard:
            guard.communicate(b"done\n")


def _end_group(process: _Process) -> None:
    """End a process and all that it started: first politely, then by force."""
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
            process.kill()
    else:
        # macOS answers EPERM, not ESRCH, for a group of zombies.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGTERM)
            try:
                deadline = time.monotonic() + _GRACE_SECONDS
                while time.monotonic() < deadline:
                    process.poll()
                    os.killpg(process.pid, 0)
                    time.sleep(0.01)
            finally:
                os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def run_passing_through(argv: Sequence[str], cwd: str | os.PathLike[str]) -> Run:
    """Run a program as if we were not there, and keep a copy of what it prints."""
    transcript = Transcript()

    def relay(descriptor: int, data: bytes, text: str) -> None:
        transcript.add(text, stream=descriptor)
        while data:
            try:
                data = data[os.write(descriptor, data) :]
            except BlockingIOError:  # Node leaves the pipes that it shares non-blocking.
                time.sleep(0.005)

    if sys.platform == "win32":  # Only a shell would find npm.cmd for `npm`.
        argv = [shutil.which(argv[0]) or argv[0], *argv[1:]]
    try:
        pipe, variables = subprocess.PIPE, _live_environment()
        process = subprocess.Popen(
            argv, bufsize=0, stdout=pipe, stderr=pipe, cwd=cwd, env=variables
        )
    except OSError as error:
        return _not_started(argv[0], error)
    with _forwarding_signals(process) as received:
        pumps = [_Pump(process.stdout, partial(relay, 1)), _Pump(process.stderr, partial(relay, 2))]
        process.wait()
    for pump in pumps:
        pump.drain()
    interrupted = bool(received) or process.returncode == -signal.SIGINT
    unheard = process.returncode != 0 and any(pump.was_refused for pump in pumps)
    stopped: _Stopped = "cancelled" if interrupted or unheard else ""
    return Run(_shell_exit_code(process.returncode), transcript.text(), stopped)


def _not_started(program: str, error: OSError) -> Run:
    missing = error.errno == errno.ENOENT and error.filename in (program, None)
    cause = "command not found" if missing else (error.strerror or "cannot be run").lower()
    message = f"{error.filename or program}: {cause}\n"
    sys.stderr.write(f"journal: {message}")
    return Run(127 if missing else 126, message)


@contextlib.contextmanager
def _forwarding_signals(process: _Process) -> Iterator[list[int]]:
    """Pass signals on to the child, which decides what they mean. Yields those received."""
    received: list[int] = []

    def forward(number: int, _frame: object) -> None:
        received.append(number)
        # A terminal sends Ctrl-C to the child too, and many programs take a second as "abort".
        if number != signal.SIGINT or not _is_in_foreground():
            process.send_signal(number)

    on_main_thread = threading.current_thread() is threading.main_thread()
    previous = {
        number: signal.signal(number, forward)
        for number in (getattr(signal, name) for name in _SIGNALS if hasattr(signal, name))
        if on_main_thread and signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _is_in_foreground() -> bool:
    if sys.platform == "win32":
        return True
    try:
        with open(os.ctermid(), "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def _shell_exit_code(returncode: int) -> int:
    return 128 - returncode if returncode < 0 else returncode
