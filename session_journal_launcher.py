"""Starts `journal`, also where PYTHONPATH holds another `journal` or `widgets` package."""

import os
import sys


def _demote_python_path() -> None:
    home = os.path.dirname(os.path.abspath(__file__))
    named = {os.path.abspath(entry) for entry in os.environ["PYTHONPATH"].split(os.pathsep)}
    named.discard(home)
    sys.path.sort(key=lambda entry: os.path.abspath(entry) in named)


def main() -> int:
    if os.environ.get("PYTHONPATH"):
        _demote_python_path()
    from journal.cli.main import main as run

    return run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
