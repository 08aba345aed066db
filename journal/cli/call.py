"""One run of a command: its arguments, its workspace, and the ways that it may answer."""

import json
import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Mapping
from datetime import date, timedelta
from functools import cached_property

from journal.cli.waiting import end_waiting
from journal.errors import JournalError
from journal.repo.opening import open_workspace
from journal.repo.workspace import Workspace
from journal.sessions.caller import caller_from_environment, user_of
from journal.sessions.model import Caller
from journal.text.moments import now
from journal.text.plain import neutralise

_DAYS_AGO = {"today": 0, "yesterday": 1}
_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}


class Styled(str):
    """A line with a look, which it keeps only on a terminal."""

    style = ""


def styled(text: str, style: str) -> Styled:
    line = Styled(text)
    line.style = style
    return line


def say(*lines: str) -> None:
    """Print lines. All of the users' text goes through here, so none of it acts on a terminal."""
    end_waiting()
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    for line in lines:
        code = _STYLES.get(line.style) if colour and isinstance(line, Styled) else None
        print(f"\x1b[{code}m{neutralise(line)}\x1b[0m" if code else neutralise(line))


def show_error(text: str) -> None:
    end_waiting()
    sys.stdout.flush()
    print(neutralise(text), file=sys.stderr)


def confirms(question: str, *, is_usual: bool = False) -> bool:
    end_waiting()
    try:
        answer = input(f"{question} [{'Y/n' if is_usual else 'y/N'}] ").strip().lower()
    except EOFError:
        return False
    return answer in ("y", "yes") if answer else is_usual


def reports(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def writes(parser: ArgumentParser) -> None:
    reports(parser)
    parser.add_argument("--dry-run", action="store_true", help="print the diff and write nothing")


def in_session(parser: ArgumentParser) -> None:
    parser.add_argument("--session", metavar="ID", default="", help="which open session is yours")


def repeated(parser: ArgumentParser, flag: str, about: str, metavar: str = "TEXT") -> None:
    parser.add_argument(
        flag, action="append", default=[], metavar=metavar, help=f"{about}; repeatable"
    )


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def between_days(parser: ArgumentParser) -> None:
    parser.add_argument("--since", type=day, metavar="DATE", help="from this day on")
    parser.add_argument("--until", type=day, metavar="DATE", help="up to and with this day")


class Call:
    def __init__(self, args: Namespace) -> None:
        self.args = args
        self.json: bool = getattr(args, "json", False)
        self.dry_run: bool = getattr(args, "dry_run", False)

    @cached_property
    def workspace(self) -> Workspace:
        workspace = open_workspace(self.args.folder)
        workspace.user = user_of(workspace, self.caller)
        return workspace

    @property
    def at_terminal(self) -> bool:
        return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()

    @property
    def caller(self) -> Caller:
        session = getattr(self.args, "session", "")
        return caller_from_environment(session, at_terminal=self.at_terminal)

    def path(self, typed: str) -> str:
        """Resolve a path that the user typed, which `-C` applies to."""
        return typed if self.args.folder == "." else os.path.join(self.args.folder, typed)

    def answer(self, data: Mapping[str, object], lines: Iterable[str]) -> None:
        if not self.json:
            say(*lines)
            return
        end_waiting()
        text = json.dumps(data, ensure_ascii=False, indent=2)
        is_safe = neutralise(text) == text and sys.stdout.encoding.lower() == "utf-8"
        print(text if is_safe else json.dumps(data, indent=2))

    def warn(self, warning: str) -> None:
        """Warn before a write. A person at a terminal is asked, and for anyone else it goes on."""
        show_error(warning)
        is_asked = self.at_terminal and not self.json and not self.dry_run
        if is_asked and not confirms("Write it all the same?"):
            raise JournalError("Nothing was written.")

    def finish(self) -> None:
        if "workspace" in vars(self) and not self.dry_run:
            self.workspace.save_caches()


Runner = Callable[[Call], int | None]


def actions(
    parser: ArgumentParser,
    *rows: tuple[str, str, Callable[[ArgumentParser], Runner]],
    otherwise: Runner | None = None,
) -> Runner:
    """Add a command's own actions, such as `start` to `work`."""
    parser.set_defaults(action=otherwise)
    choices = parser.add_subparsers(metavar="ACTION", required=otherwise is None)
    for name, summary, define in rows:
        action = choices.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        action.set_defaults(action=define(action))
    return lambda call: call.args.action(call)


def day(text: str) -> date:
    """Parse a date. A weekday is the latest one before today."""
    today, word = now().date(), text.lower()
    if word in _DAYS_AGO:
        return today - timedelta(days=_DAYS_AGO[word])
    if named := [at for at, name in enumerate(_WEEKDAYS) if word in (name, name[:3])]:
        return today - timedelta(days=(today.weekday() - named[0] - 1) % 7 + 1)
    if span := re.fullmatch(r"(\d{1,4})([dw])", word):
        return today - timedelta(days=int(span[1]) * (7 if span[2] == "w" else 1))
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(
            f"{text!r} is not a date: 2026-03-21, yesterday, friday or 7d"
        ) from None


_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
