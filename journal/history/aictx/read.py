"""The records of aictx 7, as the journal's own. Every key is optional, and none is trusted."""

import json
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any

from journal.checks.failures.model import Failure
from journal.decisions.model import Decision
from journal.errors import FormatError
from journal.sessions.model import Session
from journal.text.moments import stamp
from journal.text.plain import clip, one_line, strip_ansi
from journal.work.model import WorkState

UNKNOWN_TIME = datetime(1970, 1, 1, tzinfo=UTC)
_LONGEST_TEXT = 1000
_MOST_ITEMS = 40
_MOST_ERROR_LINES = 6
_FINISHED = ("resolved", "abandoned")
# The keys that hold the words of a list item that is an object.
_WORDS = ("hypothesis", "claim", "reason")


class Row:
    """One JSON object. `clean` takes secrets and this machine's paths out of each text."""

    def __init__(self, values: Mapping[str, Any], clean: Callable[[str], str]) -> None:
        self.values = values
        self._clean = clean

    @classmethod
    def parse(cls, data: bytes, clean: Callable[[str], str]) -> "Row":
        try:
            values = json.loads(data)
        except (ValueError, RecursionError):
            raise FormatError("is not valid JSON") from None
        if not isinstance(values, dict):
            raise FormatError("is not a JSON object")
        return cls(values, clean)

    def _words(self, value: object) -> str:
        if isinstance(value, dict):
            return ": ".join(filter(None, (self._words(value.get(key)) for key in _WORDS)))
        if not isinstance(value, str):
            return ""
        text = strip_ansi(value).replace("\0", "").encode(errors="replace").decode()
        return clip(one_line(self._clean(text)), _LONGEST_TEXT)

    def text(self, key: str) -> str:
        return self._words(self.values.get(key))

    def texts(self, *keys: str) -> tuple[str, ...]:
        values = (self.values.get(key) for key in keys)
        items = (
            item for value in values for item in (value if isinstance(value, list) else [value])
        )
        return tuple(dict.fromkeys(filter(None, map(self._words, items))))[:_MOST_ITEMS]

    def lines(self, key: str) -> list[str]:
        value = self.values.get(key)
        whole = self._clean(value) if isinstance(value, str) else ""  # A key can span lines.
        return list(filter(None, map(self._words, whole.splitlines()[:_MOST_ITEMS])))

    def paths(self, key: str) -> tuple[str, ...]:
        """Those in the repository."""
        return tuple(clip(p, 300) for p in self.texts(key) if not p.startswith(("…", "~", "/")))

    def number(self, key: str) -> int | None:
        digits = str(self.values.get(key))
        return int(digits) if digits.isdecimal() and len(digits) < 10 else None

    def rows(self, key: str) -> list["Row"]:
        value = self.values.get(key)
        rows = value if isinstance(value, list) else [value]
        return [Row(row, self._clean) for row in rows if isinstance(row, dict)]

    def moment(self, key: str) -> datetime | None:
        """In UTC, so that every clone writes the same bytes."""
        if not self.values.get(key):
            return None
        try:
            moment = datetime.fromisoformat(self.values[key])
            moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
        except (ValueError, TypeError, OverflowError):
            moment = None
        if moment is None or moment < UNKNOWN_TIME:
            raise FormatError(f"has a `{key}` that is not a time")
        return moment

    def time(self, key: str) -> str:
        moment = self.moment(key)
        return stamp(moment) if moment else ""


def is_synthetic(thread_name: str) -> bool:
    """aictx makes these threads up from its own warnings."""
    return thread_name.startswith("contract-carryover-")


def read_thread(row: Row, *, is_active: bool) -> WorkState:
    if not row.text("goal"):
        raise FormatError("has no `goal`")
    status = row.text("status")
    context = next(iter(row.rows("git_context")), None)
    risks = row.texts("risks")
    if status in ("blocked", "abandoned"):
        risks += (f"Marked as {status} in aictx",)
    commands = ", ".join(f"`{command}`" for command in row.texts("recommended_commands")[:3])
    return WorkState(
        task=row.text("goal"),
        status="done" if status in _FINISHED else "active" if is_active else "paused",
        branch=context.text("branch") if context else "",
        commit=context.text("head") if context else "",
        started=row.time("created_at"),
        updated=row.time("updated_at") or row.time("created_at"),
        hypothesis=row.text("current_hypothesis"),
        next=row.text("next_action"),
        files=row.paths("active_files"),
        confirmed=row.texts("verified"),
        assumed=row.texts("unverified", "uncertainties"),
        ruled_out=row.texts("discarded_paths", "discarded_hypotheses"),
        risks=risks,
        first_action=commands and f"aictx recommended {commands}",
    )


def read_handoff(row: Row, session_id: str) -> Session:
    summary = next(iter(row.texts("summary", "completed", "reason")), "")
    if not summary:
        raise FormatError("has no `summary`")
    has_failed = row.text("status") in ("failed", "failure")
    return Session(
        id=session_id,
        summary=summary,
        actor=f"{row.text('agent_id') or 'agent'} via aictx",
        task=row.text("reason"),
        started=row.time("timestamp"),
        ended=row.time("timestamp"),
        # aictx repeats the summary as completed, also when the session failed.
        done=(
            *(text for text in row.texts("completed") if text != summary),
            *(f"Ran {text}" for text in row.texts("tests_observed")),
        ),
        blockers=(
            *["Marked as failed in aictx"] * has_failed,
            *row.texts("blocked"),
            *(f"Risk: {text}" for text in row.texts("risks")),
        ),
        next=row.texts("next_steps"),
    )


def read_decision(row: Row) -> Decision:
    said = row.texts("title", "decision")
    if not said:
        raise FormatError("has no `decision`")
    reasons = [*said[1:], *row.texts("rationale")]
    reasons += (f"Risk: {text}" for text in row.texts("risks"))
    if paths := row.paths("related_paths"):
        reasons.append(f"Concerns {', '.join(paths)}")
    return Decision(
        title=said[0],
        date=row.time("timestamp")[:10] or None,
        why=". ".join([*(text.rstrip(".") for text in reasons[:-1]), *reasons[-1:]]),
        rejected=row.texts("alternatives"),
        constraints=row.texts("constraints"),
    )


def read_failure(row: Row, failure_id: str) -> Failure:
    events = row.rows("error_events")
    said = [event.text("message") for event in events] or row.lines("error_text")
    # A traceback opens with lines that do not say what went wrong.
    telling = [line for line in said if line and not line.startswith(("Traceback (", 'File "'))]
    if not telling and not row.text("failed_command"):
        raise FormatError("has neither an `error_text` nor a `failed_command`")
    place = next((event for event in events if event.paths("file")), None)
    first, *rest = [clip(line, 200) for line in telling[:_MOST_ERROR_LINES]] or ["failed"]
    seen = row.time("timestamp") or stamp(UNKNOWN_TIME)
    failure = Failure(
        id=failure_id,
        command=clip(row.text("failed_command"), 300) or "an unknown command",
        exit_code=next(filter(None, (event.number("exit_code") for event in events)), 1),
        error="\n".join([f"From aictx: {first}", *rest]),
        file=next(iter(place.paths("file") if place else row.paths("related_paths")), None),
        line=place.number("line") if place else None,
        seen=(seen,),
    )
    if row.text("status") != "resolved":
        return failure
    # aictx resolves a failure after any success nearby, and only an observed pass does so here.
    by = "marked as resolved in aictx, but no pass was seen"
    return failure._replace(closed=seen, closed_by=by, dismissed=True)
