from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from journal.checks.model import Report
from journal.checks.output.read import read_junit, read_output
from journal.errors import FormatError

OUTPUTS = Path(__file__).parent.parent / "outputs"
PYTEST_STYLES = "q v tb-short tb-line tb-native colour".split()  # noqa: SIM905
CART_FAILURE = ("pytest", "2/4", 2, "tests/test_cart.py:12", "assert 4 == 3")
JEST_FAILURE = ("jest", "1/3", 2, "jest/cart.test.js:6", "Expected: 3, Received: 4")

# The tool, its count, how many tests fail, the place, and a part of the error's first line.
EXPECTED = {
    "pytest": CART_FAILURE,
    **{f"pytest-{style}": CART_FAILURE for style in PYTEST_STYLES},
    "make-pytest": CART_FAILURE,
    "pytest-qq": ("pytest", "", 2, "tests/test_cart.py:12", "assert 4 == 3"),
    "pytest-tb-no": ("pytest", "2/4", 2, "", "assert 4 == 3"),
    "pytest-x": ("pytest", "1/2", 1, "tests/test_cart.py:12", "assert 4 == 3"),
    "pytest-xdist": ("pytest", "2/4", 2, "shop/cart.py:9", "JSONDecodeError"),
    "pytest-library": ("pytest", "1/2", 1, "shop/cart.py:9", "JSONDecodeError"),
    "pytest-fixture": ("pytest", "0/1", 1, "tests/test_stock.py:6", "FileNotFoundError"),
    "pytest-collection": ("pytest", "", 1, "broken/test_import.py:1", "ModuleNotFoundError"),
    "pytest-syntax": ("pytest", "", 1, "broken/test_syntax.py:1", "SyntaxError"),
    "pytest-usage": ("pytest", "", 0, "", "not found: tests/nope.py"),
    "pytest-none": ("pytest", "", 0, "", "5 deselected"),
    "pytest-pass": ("pytest", "1/1", 0, "", ""),
    "make-pytest-ruff": ("ruff", "1/1", 0, "typed.py:1", "F401"),
    "unittest": ("unittest", "1/3", 2, "shop/cart.py:9", "JSONDecodeError"),
    "unittest-v": ("unittest", "1/3", 2, "shop/cart.py:9", "JSONDecodeError"),
    "unittest-subtests": ("unittest", "1/2", 1, "unit/test_sub.py:8", "2 not less than 2"),
    "unittest-pass": ("unittest", "1/1", 0, "", ""),
    "jest": JEST_FAILURE,
    "jest-colour": JEST_FAILURE,
    "npm-jest": JEST_FAILURE,
    "jest-suite": ("jest", "", 1, "jest/broken.test.js:1", "Cannot find module"),
    "jest-pass": ("jest", "1/1", 0, "", ""),
    "vitest": ("vitest", "1/3", 2, "vi/cart.test.mjs:6", "expected 4 to be 3"),
    "vitest-suite": ("vitest", "", 1, "vi/broken.test.mjs:1", "Cannot find module"),
    "vitest-pass": ("vitest", "1/1", 0, "", ""),
    "node-tap": ("node --test", "1/3", 2, "node/cart.test.js:6", "4 !== 3"),
    "node-spec": ("node --test", "1/3", 2, "node/cart.test.js:6", "4 !== 3"),
    "node-pass": ("node --test", "1/1", 0, "", ""),
    "cargo": ("cargo test", "2/3", 1, "tests/cart.rs:6", "left: 4, right: 3"),
    "cargo-q": ("cargo test", "2/3", 1, "tests/cart.rs:6", "left: 4, right: 3"),
    "cargo-pass": ("cargo test", "2/2", 0, "", ""),
    "cargo-compile": ("cargo", "", 0, "src/lib.rs:3", "mismatched types"),
    "go": ("go test", "", 1, "cart/cart_test.go:10", "got 4, want 3"),
    "go-v": ("go test", "1/2", 1, "cart/cart_test.go:10", "got 4, want 3"),
    "go-panic": ("go test", "", 1, "cart/cart.go:5", "index out of range"),
    "go-compile": ("go", "", 0, "cart/cart.go:3", "undefined: missing"),
    "go-pass": ("go test", "", 0, "", ""),
    "tsc": ("tsc", "", 0, "src/price.ts:1", "TS2322"),
    "tsc-pretty": ("tsc", "", 0, "src/price.ts:1", "TS2322"),
    "mypy": ("mypy", "", 0, "typed.py:5", 'expected "str"'),
    "mypy-pretty": ("mypy", "", 0, "typed.py:5", 'expected "str"'),
    "mypy-pass": ("mypy", "", 0, "", ""),
    "ruff": ("ruff", "", 0, "typed.py:1", "F401 `os` imported but unused"),
    "ruff-concise": ("ruff", "", 0, "typed.py:1", "F401 `os` imported but unused"),
    "ruff-pass": ("ruff", "", 0, "", ""),
    "eslint": ("eslint", "", 0, "src/lint.js:2", "'missing' is not defined"),
    "gcc": ("gcc", "", 0, "main.c:5", "undeclared"),
    "make-gcc": ("gcc", "", 0, "main.c:5", "undeclared"),
    "gcc-link": ("gcc", "", 0, "link.c:2", "undefined reference"),
    "python-traceback": ("", "", 0, "shop/cart.py:9", "JSONDecodeError"),
    "node-crash": ("", "", 0, "src/cart.js:2", "TypeError"),
    "npm-missing": ("", "", 0, "", "Missing script"),
}


def output(name):
    return (OUTPUTS / f"{name}.txt").read_text(encoding="utf-8")


def outline(report):
    count = "" if report.total is None else f"{report.passed}/{report.total}"
    place = f"{report.file}:{report.line}" if report.file else ""
    return report.tool, count, len(report.failing), place


@pytest.mark.parametrize("name", sorted(path.stem for path in OUTPUTS.glob("*.txt")))
def test_real_output_is_read(name):
    *expected, error = EXPECTED[name]
    report = read_output(output(name), "/project")
    assert outline(report) == tuple(expected)
    assert error in report.error.partition("\n")[0] and report.error
    assert read_output(output(name).replace("\n", "\r\n"), "/project") == report


@pytest.mark.parametrize(
    ("name", "test"),
    [
        ("pytest", "tests/test_cart.py::test_parse[a - b]"),
        ("unittest", "unit.test_unit.CartTest.test_total"),
        ("jest", "jest/cart.test.js › cart › adds up"),
        ("vitest", "vi/cart.test.mjs > cart > adds up"),
        ("node-tap", "adds up"),
        ("cargo", "adds_up"),
        ("go", "TestTotal/two_items"),
    ],
)
def test_failing_tests_are_named(name, test):
    assert test in read_output(output(name), "/project").failing


def test_the_runs_of_one_command_are_summed():
    report = read_output(output("pytest-q") + output("pytest-pass") + output("jest"), "/project")
    assert (report.passed, report.total, len(report.failing)) == (4, 8, 4)


@pytest.mark.parametrize("name", ["pytest", "pytest-q"])
@pytest.mark.parametrize("printed", ["unittest", "pytest-fixture", "cargo"])
def test_what_a_failing_test_printed_is_not_a_result(name, printed):
    text = output(name).replace("\n7 passed in 0.01s\n", "\n" + output(printed))
    assert read_output(text, "/project") == read_output(output(name), "/project")


def test_a_log_line_is_not_a_failing_test():
    report = read_output("ERROR shop.db - retrying\n" + output("pytest-pass"))
    assert report.failing == ()


def test_tests_of_one_name_in_two_files_keep_their_own_errors():
    second = output("pytest-x").replace("test_cart", "test_till").replace("4 == 3", "5 == 3")
    report = read_output(output("pytest-x") + second, "/project")
    assert (report.error, report.file) == ("assert 4 == 3\nassert 5 == 3", "tests/test_cart.py")


def test_a_run_that_was_cut_short_has_no_count():
    assert read_output(output("pytest").partition("=== FAILURES")[0]).total is None


@pytest.mark.parametrize(
    ("text", "error", "file"),
    [
        ("", "", None),
        ("3 passed, 12/13 done\n", "3 passed, 12/13 done", None),
        ("start\nlib/a.rb:4: error: no method\ndone\n", "lib/a.rb:4: error: no method", "lib/a.rb"),
        ("sh: 1: pytset: not found\nmake: *** [Makefile:2: test] Error 127\n", "not found", None),
        ("cannot reach db.example.com:5432\n0 errors\n", "cannot reach", None),
        ("10%\r90%\rdisk is full\n", "disk is full", None),
        ("error: /usr/share/tool/a.rb:3 broke", "broke", None),
        (
            "Traceback (most recent call last):\n"
            '  File "a.py", line 1\n    assert x\nAssertionError\n',
            "x",
            "a.py",
        ),
    ],
)
def test_unknown_output_gives_telling_lines_and_no_count(text, error, file):
    report = read_output(text, "/project")
    assert report._replace(error="", line=None) == Report(file=file)
    assert report.error.endswith(error) or report.error.startswith(error)
    assert "\n" not in report.error


@pytest.mark.parametrize("padding", range(270, 300, 6))
def test_a_secret_is_redacted_before_its_line_is_cut(padding):
    report = read_output(f"error: {'x' * padding} pg://app:hunter22hunter22@db/shop")
    assert "hun" not in report.error


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.data())
def test_any_mixture_of_output_gives_a_small_sound_report(data):
    lines = output(data.draw(st.sampled_from(sorted(EXPECTED)))).split("\n")
    start, end = (data.draw(st.integers(0, len(lines))) for _ in range(2))
    report = read_output("\n".join([*lines[:start], data.draw(st.text()) * 40, *lines[end:]]))
    assert len(report.error) <= 500
    assert report.error.count("\n") < 6
    assert report.total is None or 0 <= report.passed <= report.total


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pytest", ("junit", "2/4", 2, "tests/test_cart.py:12")),
        ("vitest", ("junit", "1/3", 2, "vi/cart.test.mjs:6")),
        ("node", ("junit", "1/3", 2, "node/cart.test.js:6")),
    ],
)
def test_junit_reports_are_read(name, expected):
    report = read_junit((OUTPUTS / f"junit-{name}.xml").read_bytes(), "/project")
    assert outline(report) == expected
    assert "4" in report.error.partition("\n")[0]


def test_a_junit_report_is_redacted_too():
    case = b'<testcase name="a" file="a.rb" line="3"><error message="TOKEN=hunter22"/></testcase>'
    report = read_junit(b"<testsuite>" + case + b"</testsuite>")
    assert report == Report("junit", 0, 1, ("a",), "TOKEN=[redacted]", "a.rb", 3, ("a.rb:3",))


ENTITY = '<!DOCTYPE a [<!ENTITY b "c">]><testsuite name="&b;"/>'


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "well-formed"),
        (b"<testsuite><testcase>", "well-formed"),
        (b"<html/>", "not a JUnit report"),
        (b'<?xml version="1.0" encoding="nonsense"?><testsuite/>', "encoding"),
        (ENTITY.encode(), "entity"),
        (ENTITY.encode("utf-16"), "entity"),
    ],
)
def test_a_bad_junit_report_is_refused_with_its_cause(data, cause):
    with pytest.raises(FormatError, match=cause):
        read_junit(data)


def test_pytest_failures_are_read_without_the_heading_above_them():
    report = read_output(
        "ERROR could not reach the cache\n"
        "FAILED tests/test_a.py::test_x - AssertionError: 1 != 2\n1 failed, 4 passed in 0.1s\n"
    )
    assert (report.passed, report.total, report.failing) == (4, 5, ("tests/test_a.py::test_x",))
    assert report.error == "AssertionError: 1 != 2"


@pytest.mark.parametrize(
    "summary",
    [
        "1 failed, 4 passed in 0.1s",
        "4 passed in 0.1s",
        "Tests:       1 failed, 4 passed, 5 total",
        "All checks passed!",
    ],
)
def test_a_tool_that_gives_no_cause_leaves_the_telling_lines(summary):
    assert "upload was refused" in read_output(f"{summary}\nthe upload was refused\n").error


@pytest.mark.parametrize(
    ("output", "passed", "total"),
    [
        ("running\n42 passed, 1 failed", 42, 43),
        ("42 passed", 42, 42),
        ("42/43 passed", 42, 43),
        ("Tests: 42 passed, 1 failed", 42, 43),
        ("== 1 failed, 42 passed, 2 skipped ==", 42, 43),
        ("10 passed\n32 passed\nTotal: 42 passed", 42, 42),
        ("42 passed in 0.3s\n42 passed", 42, 42),
        ("10 passed\n32 passed", None, None),
        ("1 failed\n42 passed", None, None),
        ("3 failed", None, None),
        ("44/43 passed", None, None),
        ("yesterday 42 passed", None, None),
    ],
)
def test_the_count_that_a_wrapper_script_states(output, passed, total):
    report = read_output(output)
    assert (report.passed, report.total) == (passed, total)
