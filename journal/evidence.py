"""How far a statement can be trusted, and the result of a check, which several features record."""

import re
from enum import StrEnum
from typing import Literal, NamedTuple
from zlib import crc32

Result = Literal["passed", "failed", "not run"]


HIDDEN_FAILURES = "it exited with 0, but its output shows failures"
# A run with one of these remarks was seen, but not under the journal's own conditions.
RAN_OUTSIDE = "seen in a run outside `journal check`"
FEWER_VARIABLES = (
    "it ran in an MCP server, which may lack some of your environment variables; "
    "`journal check` in a shell has them"
)
_NO_TESTS = ("lint", "type", "build", "format", "fmt", "mypy", "ruff", "tsc", "clippy", "vet")


class Evidence(StrEnum):
    VERIFIED = "verified"
    OBSERVED = "observed"
    CLAIMED = "claimed"
    INFERRED = "inferred"
    STALE = "stale"
    CONTRADICTED = "contradicted"
    RETRACTED = "retracted"

    @property
    def glyph(self) -> str:
        return _GLYPHS[self]

    @property
    def word(self) -> str:
        """Name it for people. The value is for programs."""
        return _PLAIN_WORDS.get(self, self.value)

    @property
    def label(self) -> str:
        return f"{self.glyph} {self.word}"


_PLAIN_WORDS = {
    Evidence.OBSERVED: "seen",
    Evidence.CLAIMED: "not checked",
    Evidence.INFERRED: "guessed",
}
_GLYPHS = {
    Evidence.VERIFIED: "✓",
    Evidence.OBSERVED: "◉",
    Evidence.CLAIMED: "○",
    Evidence.INFERRED: "≈",
    Evidence.STALE: "◌",
    Evidence.CONTRADICTED: "≠",
    Evidence.RETRACTED: "⊘",
}


class CheckState(NamedTuple):
    """A check with its latest result."""

    name: str
    command: str = ""
    result: Result = "not run"
    evidence: Evidence | None = None
    passed: int | None = None
    total: int | None = None
    failing: tuple[str, ...] = ()
    tree: str = ""
    at: str = ""
    approved: bool = False
    remark: str = ""  # such as "timed out after 600 s"
    places: tuple[str, ...] = ()  # of each failing test: `file:line`, or ""

    def judged(self) -> "CheckState":
        """Call a result failed if it has a failing test. Earlier versions stored it as passed."""
        has_fewer = self.total is not None and (self.passed or 0) < self.total
        is_wrong = self.result == "passed" and (self.failing or has_fewer)
        return self._replace(result="failed") if is_wrong else self

    @property
    def ran_no_tests(self) -> bool:
        return self.result == "passed" and self.total == 0

    @property
    def count_text(self) -> str:
        return f"{self.passed}/{self.total}" if self.total is not None else ""

    @property
    def outcome(self) -> str:
        """Word the result, such as "7 failed" or "58 passed"."""
        failed = (self.total or 0) - (self.passed or 0) or len(self.failing)
        if self.ran_no_tests:
            return "no tests ran"
        count = {"failed": failed, "passed": self.passed}.get(self.result)
        return f"{count} {self.result}" if count else self.result


def finding_id(kind: str, file: str | None, subject: str) -> str:
    """Make the id of a finding, under which its dismissal is stored."""
    about = f"{kind}\0{file}\0{subject}"
    return f"{crc32(about.encode(errors='replace')):08x}"


def check_summary(check: CheckState) -> str:
    """Word a result, such as "tests: 7 failed" or "tests: 58 passed (stale)"."""
    doubts = {Evidence.STALE: " (stale)", Evidence.CLAIMED: " (not run here)"}
    return f"{check.name}: {check.outcome}{doubts.get(check.evidence or Evidence.VERIFIED, '')}"


def short_test_name(name: str) -> str:
    """Shorten a test's id to its name, without its file, module and class."""
    return re.sub(r"^[\w./:-]*[:.](?=test)", "", name)


def is_of_tests(check: CheckState) -> bool:
    return check.total is not None or not any(word in check.name.lower() for word in _NO_TESTS)
