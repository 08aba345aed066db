"""Runs one command, and turns whatever goes wrong into a message and an exit code."""

import io
import os
import sys

from journal.cli.call import Call, show_error
from journal.cli.parser import build_parser
from journal.cli.table import BY_NAME
from journal.cli.waiting import begin_waiting, end_waiting
from journal.errors import JournalError, UsageError
from journal.vendors import with_sandbox_note

_OWN_THE_TERMINAL = ("run", "mcp", "demo", "merge", "statusline", "completion")


def command_name(arguments: list[str]) -> str:
    words = iter(arguments)
    for word in words:
        if word == "-C":
            next(words, None)
        elif not word.startswith("-"):
            return word
    return ""


def _unknown(name: str) -> UsageError:
    from difflib import get_close_matches

    names = " or ".join(f"`{each}`" for each in get_close_matches(name, BY_NAME, 2, 0.65))
    close = names and f" Did you mean {names}?"
    return UsageError(f"`{name}` is not a command.{close} `journal --help` lists them.")


def _run(arguments: list[str]) -> int:
    name = command_name(arguments)
    if not name and "--json" in arguments:
        name = "status"
        arguments = [*(word for word in arguments if word != "--json"), name, "--json"]
    if name and name not in BY_NAME:
        raise _unknown(name)
    call = Call(build_parser([name] if name else []).parse_args(arguments))
    if name and name not in _OWN_THE_TERMINAL:
        begin_waiting(f"journal {name} is working")
    try:
        code: int | None = call.args.run(call)
    finally:
        end_waiting()
    sys.stdout.flush()
    call.finish()
    return code or 0


def dispatch(arguments: list[str]) -> int:
    if sys.stdout is None:  # closed by the caller, as with >&-
        sys.stdout = io.TextIOWrapper(io.BytesIO(), "utf-8")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return _run(arguments)
    except JournalError as error:
        show_error(with_sandbox_note(str(error)))
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python would otherwise show_error again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        show_error(f"{error.filename or 'journal'}: {error.strerror or error}")
        return 1
