"""A program in a real pseudo-terminal, and the moment at which its screen shows some words."""

import contextlib
import os
import pty
import select
import signal
import subprocess
import termios
import time
from collections import deque
from collections.abc import Mapping
from pathlib import Path

import psutil
import pyte

from benchmarks.programs import ENVIRONMENT, Command, WorkNotDone

_LINES, _COLUMNS = 40, 140
_PATIENCE_SECONDS = 20
_QUIET_SECONDS = 0.03


class Terminal:
    def __init__(self, command: Command, folder: Path, env: Mapping[str, str] = {}) -> None:
        self._screen = pyte.Screen(_COLUMNS, _LINES)
        self._stream = pyte.ByteStream(self._screen)
        self._arrived: deque[tuple[float, bytes]] = deque()
        self._descriptor, inner = pty.openpty()
        termios.tcsetwinsize(inner, (_LINES, _COLUMNS))
        self.started = time.perf_counter()
        self._process = subprocess.Popen(
            command,
            cwd=folder,
            env={**ENVIRONMENT, **env},
            stdin=inner,
            stdout=inner,
            stderr=inner,
            start_new_session=True,
        )
        os.close(inner)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        os.close(self._descriptor)
        self._process.wait()

    def _receive(self, seconds: float) -> bool:
        if not select.select([self._descriptor], [], [], seconds)[0]:
            return False
        try:
            data = os.read(self._descriptor, 1 << 16)
        except OSError:
            data = b""
        if not data:
            raise self._failure("The program ended")
        self._arrived.append((time.perf_counter(), data))
        return True

    def _draw(self) -> float:
        moment, data = self._arrived.popleft()
        self._stream.feed(data)
        return moment

    def _failure(self, what: str) -> WorkNotDone:
        while self._arrived:
            self._draw()
        return WorkNotDone("\n".join([f"{what}. The screen was:", *self._screen.display]))

    def shows(self, *words: str) -> float:
        """When the bytes arrived that put the words on the screen.

        Emulating a terminal is slow, so it waits for a pause in the output.
        """
        deadline = time.perf_counter() + _PATIENCE_SECONDS
        while time.perf_counter() < deadline:
            if self._receive(_QUIET_SECONDS):
                continue
            while self._arrived and not self._receive(0):
                moment = self._draw()
                screen = "\n".join(self._screen.display)
                if all(each in screen for each in words):
                    return moment
        raise self._failure(f"{words!r} never showed")

    def press(self, keys: str) -> float:
        """Send keys, and give the time at which that was."""
        started = time.perf_counter()
        os.write(self._descriptor, keys.encode())
        return started

    def skip_to(self, word: str) -> None:
        """Wait until a word is sent. Quick, but the emulated screen is no longer kept up."""
        while word.encode() not in b"".join(data for _, data in self._arrived):
            if not self._receive(_PATIENCE_SECONDS):
                raise self._failure(f"{word!r} was never sent")
        self._arrived.clear()

    def rest(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while self._receive(max(deadline - time.perf_counter(), 0)):
            while self._arrived:
                self._draw()

    def _family(self) -> list[psutil.Process]:
        process = psutil.Process(self._process.pid)
        return [process, *process.children(recursive=True)]

    def cpu_seconds(self) -> float:
        """User and system time, with that of child processes, running or ended."""
        total = 0.0
        for process in self._family():
            with contextlib.suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
        return total

    def megabytes(self) -> float:
        """The program's own resident memory."""
        return psutil.Process(self._process.pid).memory_info().rss / 2**20
