"""Read a command's output, whichever tools it ran."""

from journal.model.checks import Report
from journal.rules.output.diagnostics import read_diagnostics
from journal.rules.output.go import read_go_test
from journal.rules.output.javascript import read_jest, read_node_test, read_vitest
from journal.rules.output.python import read_pytest, read_unittest, without_captured_output
from journal.rules.output.reading import Reading, clean_text, to_report
from journal.rules.output.rust import read_cargo_test
from journal.rules.output.unknown import stated_problem, unknown_problem

_TEST_RUNNERS = (
    read_pytest,
    read_unittest,
    read_jest,
    read_vitest,
    read_node_test,
    read_cargo_test,
    read_go_test,
)


def read_output(output: str, root: str = "") -> Report:
    """The counts, failing tests, telling lines and place, all without secrets.

    The exit code is not known here, so `error` means something only if the command failed.
    """
    text = without_captured_output(clean_text(output, root))
    readings = [reading for read in _TEST_RUNNERS if (reading := read(text))]
    readings += read_diagnostics(text)
    if not readings:
        readings = [Reading("", [unknown_problem(text)])]
    elif not any(reading.problems for reading in readings) and (problem := stated_problem(text)):
        # The tests passed or never ran, and something else went wrong, such as a coverage limit.
        readings[0] = readings[0]._replace(problems=[problem])
    return to_report(readings, root)
