"""`journal` alone, and `demo`."""

from argparse import ArgumentParser

from journal.cli.call import Call, Runner


def open_or_print(call: Call) -> int:
    if not call.at_terminal:
        from journal.cli.commands.state import print_status

        return print_status(call)
    from journal.tui.launch import open_app

    return open_app(call.workspace, call.caller)


def demo_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "The example is deleted when you quit."

    def run(call: Call) -> int:
        from journal.usecases.demo.repository import demo_repository

        with demo_repository() as workspace:
            example = Call(call.args)
            example.workspace = workspace
            return open_or_print(example)

    return run
