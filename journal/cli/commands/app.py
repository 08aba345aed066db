"""Opening the app, which loads only here."""

import os

from journal.cli.call import Call
from journal.cli.waiting import end_waiting


def run_app(call: Call, *, clocking_out: bool = False) -> int:
    end_waiting()
    # The reader follows the cursor a frame later. An idle app draws none.
    os.environ.setdefault("TEXTUAL_FPS", "120")
    # A key that follows esc within so many milliseconds is read as alt and that key.
    os.environ.setdefault("ESCDELAY", "35")
    from journal.tui.app import open_app

    return open_app(call.workspace, call.caller, clocking_out=clocking_out)
