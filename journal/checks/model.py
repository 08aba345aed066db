"""What running a check showed."""

from typing import NamedTuple

from journal.evidence import CheckState


class Report(NamedTuple):
    """What a command's output says. A count is None unless the output stated it."""

    tool: str = ""
    passed: int | None = None
    total: int | None = None  # passed and failed; skipped tests are in neither
    failing: tuple[str, ...] = ()
    error: str = ""  # the few telling lines
    file: str | None = None
    line: int | None = None
    places: tuple[str, ...] = ()  # of each failing test: `file:line`, or ""

    @property
    def shows_failures(self) -> bool:
        return bool(self.failing) or self.passed != self.total

    def exit_code(self, stated: int) -> int:
        """Give the run's true status. A pipe into `tee` states 0 whatever became of the tests."""
        return stated or int(self.shows_failures)


class CheckRun(NamedTuple):
    state: CheckState
    error: str = ""  # the telling lines
    recollection: str = ""  # if it has failed this way before

    @property
    def headline(self) -> str:
        """Say how it went, as in "tests failed 57/58 (verified)"."""
        state = self.state
        evidence = state.evidence and f"({state.evidence.word})"
        words = " ".join(filter(None, (state.name, state.result, state.count_text, evidence)))
        return f"{words}: {state.remark}" if state.remark else words

    @property
    def details(self) -> list[str]:
        """List the telling lines of a failure, and what is known of it from before."""
        lines = self.error.splitlines() if self.state.result == "failed" else []
        return [*lines, self.recollection] if self.recollection else lines
