"""Runs the measures, and prints their table on stdout."""

import argparse
import sys
import time

from benchmarks import app, commands, stores
from benchmarks.programs import WorkNotDone, empty_scratch
from benchmarks.table import machine, table

MEASURES = {
    "brief": (commands.brief,),
    "out": (commands.clock_out,),
    "hook": (commands.hook,),
    "frame": (app.first_frame,),
    "save": (app.save_to_screen,),
    "reader": (app.reader,),
    "edit": (app.edit_to_screen,),
    "idle": (app.idle,),
    "growth": (app.growth,),
    "sessions": (commands.brief_with_many_sessions, app.first_frame_with_many_sessions),
    "plans": (commands.brief_with_many_plans,),
    "large": (commands.large_files, commands.clock_out_growth),
    "search": (commands.search,),
    "stores": (stores.reading,),
    "transcript": (stores.huge_transcript,),
    "files": (app.first_frame_with_many_files, commands.brief_with_many_files),
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="MEASURE", help=f"{', '.join(MEASURES)}; by default, all"
    )
    names = dict.fromkeys(parser.parse_args().names or MEASURES)
    if unknown := [name for name in names if name not in MEASURES]:
        parser.error(f"{unknown[0]} is not one of {', '.join(MEASURES)}")
    empty_scratch()
    rows, failed = [], False
    for name in names:
        started = time.monotonic()
        try:
            for measure in MEASURES[name]:
                rows += measure()
        except WorkNotDone as error:
            failed = True
            print(f"{name} is left out of the table. {error}", file=sys.stderr)
        print(f"{name} took {time.monotonic() - started:.0f} s", file=sys.stderr)
    print(table(rows), machine(), sep="\n\n")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
