"""Checks, and what running a command showed."""

from typing import Literal, NamedTuple

from journal.model.evidence import Evidence

Result = Literal["passed", "failed", "not run"]


class Check(NamedTuple):
    name: str
    command: str
    timeout: float = 600.0
    junit: str = ""  # a report that the command writes, relative to the repository


class Report(NamedTuple):
    """What a command's output says. A count is None unless the output stated it."""

    tool: str = ""
    passed: int | None = None
    total: int | None = None  # passed and failed; skipped tests are in neither
    failing: tuple[str, ...] = ()
    error: str = ""  # the few telling lines
    file: str | None = None
    line: int | None = None


class Run(NamedTuple):
    """A finished command."""

    exit_code: int
    output: str  # its start and end, of bounded size
    seconds: float
    stopped: Literal["", "timeout", "cancelled"] = ""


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

    @property
    def count_text(self) -> str:
        return f"{self.passed}/{self.total}" if self.total is not None else ""
