"""`why`."""

import os
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import groupby

from journal.cli.call import Call, Runner, reports, styled
from journal.cli.json_output import picked
from journal.errors import UsageError
from journal.status.model import Mention
from journal.status.why import file_story
from journal.text.moments import age, now
from journal.text.plain import one_line


def _lines(story: list[Mention]) -> Iterator[str]:
    for kind, mentions in groupby(story, lambda mention: mention.kind):
        yield styled("Ruled out" if kind == "dead end" else f"{kind.capitalize()}s", "bold")
        for mention in mentions:
            # A decision's own words end with its id and its date.
            source = "" if kind == "decision" else mention.id or f"{mention.file}:{mention.line}"
            when = mention.at and age(mention.at, now())
            aside = ", ".join(filter(None, (mention.standing, when, source)))
            yield f"  {one_line(mention.text)}{aside and f' ({aside})'}"


def why_command(parser: ArgumentParser) -> Runner:
    parser.add_argument(
        "path", metavar="PATH", help="a file of this repository, also a deleted one"
    )
    reports(parser)

    def run(call: Call) -> None:
        workspace = call.workspace
        path = workspace.relative(call.args.path, call.args.folder)
        if os.path.isdir(os.path.join(workspace.root, path)):
            raise UsageError(f"{path} is a folder. Name one file, or try `journal search`.")
        story = file_story(workspace, path)
        rows = [picked(mention, "kind text id file line standing at") for mention in story]
        lines = [*_lines(story)] or [f"The journal says nothing about {path}."]
        call.answer({"path": path, "mentions": rows}, lines)

    return run
