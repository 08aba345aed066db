"""The entry point. A hook runs on every action of an agent, so it loads nothing else."""


def main(arguments: list[str]) -> int:
    folder, words = (
        (arguments[1], arguments[2:])
        if arguments[:1] == ["-C"] and arguments[1:]
        else ("", arguments)
    )
    # The argument parser exits with 2 on a bad flag, which agents take as "block this action".
    if words[:1] == ["hook"] and words[1:] not in (["-h"], ["--help"]):
        from journal.agents.hook import run_hook

        return run_hook(words[1:], folder)
    from journal.cli.dispatch import dispatch

    return dispatch(arguments)
