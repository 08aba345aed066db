"""Starts `journal`, also where PYTHONPATH holds another `journal` or `widgets` package."""

import gc
import os
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def _demote_python_path() -> None:
    home = os.path.dirname(os.path.abspath(__file__))
    named = {os.path.abspath(entry) for entry in os.environ["PYTHONPATH"].split(os.pathsep)}
    named.discard(home)
    sys.path.sort(key=lambda entry: os.path.abspath(entry) in named)


def main() -> int:
    if os.environ.get("PYTHONPATH"):
        _demote_python_path()
    # Imports make many objects and no garbage, so collecting at the usual pace is wasted.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from journal.cli.main import main as run

    code = run(sys.argv[1:])
    gc.freeze()  # Spares the collections that Python would make as it exits.
    return code


if __name__ == "__main__":
    sys.exit(main())
