"""Read a command's output, whichever tools it ran."""

from journal.model.checks import Report
from journal.rules.output.diagnostics import read_diagnostics
from journal.rules.output.go import read_go_test
from journal.rules.output.javascript import read_jest, read_node_test, read_vitest
from journal.rules.output.python import read_pytest, read_unittest, without_captured_output
from journal.rules.output.reading import Reading, clean_text, to_report
from journal.rules.output.rust import read_cargo_test
from journal.rules.output.unknown import unknown_problem
from journal.rules.output.wrapper import stated_count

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
    readings = readings or [Reading("")]
    is_counted = any(reading.passed or reading.failed for reading in readings)
    if not is_counted and (count := stated_count(text)):
        readings.append(Reading("", (), *count))
    if not any(problem.lines for reading in readings for problem in reading.problems):
        # No tool said why, or something else went wrong, such as a coverage limit.
        first = readings[0]
        readings[0] = first._replace(problems=[*first.problems, unknown_problem(text)])
    return to_report(readings, root)
