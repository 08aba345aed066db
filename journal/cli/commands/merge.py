"""`merge`, which git calls."""

from argparse import ArgumentParser

from journal.cli.call import Call, Runner, show_error
from journal.merge.driver import merge_versions
from journal.repo.workspace import Workspace


def merge_command(parser: ArgumentParser) -> Runner:
    parser.epilog = (
        "`journal setup git` makes git call this. Exit 1 leaves OURS untouched, and git's "
        "ordinary merge follows."
    )
    parser.add_argument("base", metavar="BASE", help="the common ancestor's version")
    parser.add_argument("ours", metavar="OURS", help="one side's version; gets the result")
    parser.add_argument("theirs", metavar="THEIRS", help="the other side's version")
    parser.add_argument("file", metavar="FILE", help="the file's path in the repository")

    def run(call: Call) -> None:
        args = call.args
        paths = [call.path(path) for path in (args.base, args.ours, args.theirs)]
        # Not `call.workspace`, which may finish an interrupted write while git owns the tree.
        for note in merge_versions(Workspace.find(args.folder), args.file, paths):
            show_error(f"{args.file}: {note}")

    return run
