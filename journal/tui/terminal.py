"""The terminal: a driver that outlasts odd input and a closed window, and signals."""

import asyncio
import codecs
import os
import re
import select
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from textual._xterm_parser import XTermParser
from textual.driver import Driver

_SIGNALS = [
    getattr(signal, name)
    for name in ("SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT")
    if hasattr(signal, name)
]
_FROM_KEYS = ("SIGINT", "SIGQUIT")
_COMPOSED_TEXT = re.compile(r"\x1b\[(\d+;\d*;)(\d+(?::\d+)+)u")

DRIVER: type[Driver] | None = None  # None: Textual's own


def _one_character_each(composed: re.Match[str]) -> str:
    """Split an input method's text into short sequences, since Textual reads no long one."""
    return "".join(f"\x1b[{composed[1]}{code}u" for code in composed[2].split(":"))


def write_to_terminal(text: str) -> None:
    """Write it all, where Textual does. Once the window has closed, it goes nowhere."""
    unsent = text.encode(errors="replace")
    try:
        while unsent:
            unsent = unsent[os.write(2, unsent) :]
    except OSError:
        if not os.isatty(2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


if sys.platform != "win32":
    import termios

    from textual.drivers.linux_driver import LinuxDriver

    class _ForgivingDriver(LinuxDriver):
        _woken, _waking = os.pipe()  # So the thread can sleep long, and still end at once.

        def run_input_thread(self) -> None:
            """Read keys. One byte that is not UTF-8, as in an old mouse report, ends nothing."""
            parser, decoder = XTermParser(), codecs.getincrementaldecoder("utf-8")("replace")
            stirred_at = 0.0
            while not self.exit_event.is_set():
                # A lone escape is known by the pause after it, which must be noticed soon.
                wait = 0.01 if time.monotonic() - stirred_at < 0.3 else 2
                ready, events = select.select([self.fileno, self._woken], [], [], wait)[0], []
                stirred_at = time.monotonic() if ready else stirred_at
                if self._woken in ready:
                    os.read(self._woken, 64)
                if self.fileno in ready:
                    if not (data := os.read(self.fileno, 65536)):
                        return  # The window has closed.
                    if text := decoder.decode(data):
                        events = list(parser.feed(_COMPOSED_TEXT.sub(_one_character_each, text)))
                for event in (*events, *parser.tick()):
                    self.process_message(event)

        def disable_input(self) -> None:
            os.write(self._waking, b".")
            super().disable_input()

        def write(self, data: str) -> None:
            """Write directly, since Textual's writer would die with the window, and never end."""
            write_to_terminal(data)

    DRIVER = _ForgivingDriver


def drop_unread_keys() -> None:
    if sys.platform != "win32":
        with suppress(termios.error):
            termios.tcflush(sys.stdin, termios.TCIFLUSH)


def exit_on_signals(exit: Callable[[int], None], is_lent: Callable[[], bool]) -> None:
    """Call `exit` on a signal, with the code that a shell would report.

    Left alone, Textual would not clean up. While the terminal `is_lent` to another program,
    ctrl+c is meant for that one.
    """
    loop = asyncio.get_running_loop()

    def receive(number: int, _frame: object) -> None:
        if is_lent() and signal.Signals(number).name in _FROM_KEYS:
            return
        if sys.platform != "win32":
            # A closing window sends this too, and Textual would start up again.
            signal.signal(signal.SIGCONT, signal.SIG_DFL)
        loop.call_soon_threadsafe(exit, 128 + number)

    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, receive)
