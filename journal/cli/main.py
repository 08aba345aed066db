"""The entry point. A hook runs on every action of an agent, so it loads nothing else."""


def main(arguments: list[str]) -> int:
    from journal.cli.dispatch import dispatch

    return dispatch(arguments)
