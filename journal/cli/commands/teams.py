"""`merge`, `import` and `export`."""

from argparse import ArgumentParser

from journal.cli.call import Call, Runner, complain, writes
from journal.store.workspace import Workspace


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
        from journal.usecases.merging import Versions, merge_versions

        args = call.args
        versions = Versions(*map(call.path, (args.base, args.ours, args.theirs)))
        # Not `call.workspace`, which may finish an interrupted write while git owns the tree.
        for note in merge_versions(Workspace.find(args.folder), args.file, versions):
            complain(f"{args.file}: {note}")

    return run


def import_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "Everything arrives as a claim, and a second import adds nothing."
    parser.add_argument("source", choices=("aictx",), help="the tool whose records to bring in")
    writes(parser)

    def run(call: Call) -> None:
        from journal.usecases.aictx_import import plan_import

        call.write(plan_import)

    return run
