"""Builds the argument parser, for one command or for all."""

import argparse
from collections.abc import Iterable
from importlib import import_module
from types import ModuleType

from journal import __version__
from journal.cli.call import Call
from journal.cli.table import BY_NAME, COMMANDS

_ABOUT = """\
Keeps the thread between work sessions, in your repository, as plain Markdown.
With no command it opens the app; without a terminal it prints the status."""
_ENDING = """\
`journal COMMAND --help` has the details. Commands that report take --json, and
commands that write take --dry-run. Exit 0 is success, 1 is a finding, failure
or refusal, and 2 is wrong usage."""


def _overview() -> str:
    blocks = (
        "\n".join([f"{heading}:", *(f"  {name:<12}{summary}" for name, _, summary in rows)])
        for heading, rows in COMMANDS.items()
    )
    return "\n\n".join([*blocks, _ENDING])


def _commands(module: str) -> ModuleType:
    return import_module(f"journal.cli.commands.{module}")


def _open_or_print(call: Call) -> int:
    """Run `journal` alone: the app on a terminal, and else the status."""
    run = _commands("app").run_app if call.at_terminal else _commands("status").print_status
    return int(run(call))


def build_parser(names: Iterable[str], *, listed: bool = False) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="journal",
        usage="journal [-C DIR] [COMMAND ...]",
        description=_ABOUT,
        epilog=_overview(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "-C", dest="folder", metavar="DIR", default=".", help="start in this folder"
    )
    parser.add_argument("--version", action="version", version=f"journal {__version__}")
    parser.set_defaults(run=_open_or_print)
    commands = parser.add_subparsers(
        dest="command", prog="journal", help=None if listed else argparse.SUPPRESS
    )
    for name in names:
        _, module, summary = BY_NAME[name]
        command = commands.add_parser(
            name,
            help=summary,
            description=summary[0].upper() + summary[1:] + ".",
            allow_abbrev=False,
        )
        define = getattr(_commands(module), f"{name}_command")
        command.set_defaults(run=define(command))
    return parser
