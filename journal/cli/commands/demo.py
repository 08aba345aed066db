"""`demo`."""

from argparse import ArgumentParser

from journal.cli.call import Call, Runner
from journal.cli.commands.app import run_app
from journal.cli.commands.status import print_status
from journal.demo.story import demo_repository


def demo_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "The example is deleted when you quit."

    def run(call: Call) -> int:
        with demo_repository() as workspace:
            example = Call(call.args)
            example.workspace, workspace.is_example = workspace, True
            return run_app(example) if example.at_terminal else print_status(example)

    return run
