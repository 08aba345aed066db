"""Bringing in what aictx 7 recorded. Every key of its files is optional, and none is trusted.

Each id is made from aictx's own data, so a second import, in any clone, finds its records there.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

from journal.checks.failures.actions import importing_failure
from journal.checks.failures.model import Failure
from journal.checks.failures.store import FAILURES
from journal.decisions.actions import changing_decisions
from journal.decisions.model import Decision
from journal.decisions.read.titles import plain
from journal.decisions.store import decision_log, every_decision, read_decision_file
from journal.errors import FormatError, JournalError
from journal.machine.captured import cleaned
from journal.machine.disk import digest
from journal.repo.plan import Change, Plan
from journal.repo.workspace import Workspace
from journal.sessions.actions import creating_session
from journal.sessions.finished import session_ids
from journal.sessions.model import Session
from journal.text.matching import comparable
from journal.text.moments import new_id, now, stamp
from journal.text.plain import clip, counted, one_line, storable, strip_ansi
from journal.work.actions import creating_work
from journal.work.model import WorkState
from journal.work.store import WORK, read_tasks

_FOLDER = ".aictx"
_ACTIVE = f"{_FOLDER}/tasks/active.json"
_THREADS = f"{_FOLDER}/tasks/threads"
_SESSIONS = f"{_FOLDER}/continuity/handoffs.jsonl"
_DECISIONS = f"{_FOLDER}/continuity/decisions.jsonl"
_FAILURES = f"{_FOLDER}/failure_memory/failure_patterns.jsonl"
_UNKNOWN_TIME = datetime(1970, 1, 1, tzinfo=UTC)
_LONGEST_TEXT = 1000
_MOST_ITEMS = 40
_MOST_ERROR_LINES = 6
_FINISHED = ("resolved", "abandoned")
# The keys that hold the words of a list item that is an object.
_WORDS = ("hypothesis", "claim", "reason")


class _Row:
    """One JSON object. Its texts are read without secrets and this machine's paths."""

    def __init__(self, values: Mapping[str, Any], root: str) -> None:
        self.values = values
        self._root = root

    def _words(self, value: object) -> str:
        if isinstance(value, dict):
            return ": ".join(filter(None, (self._words(value.get(key)) for key in _WORDS)))
        if not isinstance(value, str):
            return ""
        text = strip_ansi(value).replace("\0", "").encode(errors="replace").decode()
        return clip(one_line(cleaned(self._root, text)), _LONGEST_TEXT)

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
        # A secret key can span lines, so the whole text is redacted first.
        whole = cleaned(self._root, value) if isinstance(value, str) else ""
        return list(filter(None, map(self._words, whole.splitlines()[:_MOST_ITEMS])))

    def paths(self, key: str) -> tuple[str, ...]:
        """Read a list of paths, and keep those in the repository."""
        return tuple(clip(p, 300) for p in self.texts(key) if not p.startswith(("…", "~", "/")))

    def number(self, key: str) -> int | None:
        digits = str(self.values.get(key))
        return int(digits) if digits.isdecimal() and len(digits) < 10 else None

    def rows(self, key: str) -> list["_Row"]:
        value = self.values.get(key)
        rows = value if isinstance(value, list) else [value]
        return [_Row(row, self._root) for row in rows if isinstance(row, dict)]

    def moment(self, key: str) -> datetime | None:
        """Read a time in UTC, so that every clone writes the same bytes."""
        if not self.values.get(key):
            return None
        try:
            moment = datetime.fromisoformat(self.values[key])
            moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
        except (ValueError, TypeError, OverflowError):
            moment = None
        if moment is None or moment < _UNKNOWN_TIME:
            raise FormatError(f"has a `{key}` that is not a time")
        return moment

    def time(self, key: str) -> str:
        moment = self.moment(key)
        return stamp(moment) if moment else ""


def _read_thread(row: _Row, *, is_active: bool) -> WorkState:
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


def _read_handoff(row: _Row, session_id: str) -> Session:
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
            *(["Marked as failed in aictx"] if has_failed else []),
            *row.texts("blocked"),
            *(f"Risk: {text}" for text in row.texts("risks")),
        ),
        next=row.texts("next_steps"),
    )


def _read_decision(row: _Row) -> Decision:
    titles = row.texts("title", "decision")
    if not titles:
        raise FormatError("has no `decision`")
    reasons = [*titles[1:], *row.texts("rationale")]
    reasons += (f"Risk: {text}" for text in row.texts("risks"))
    if paths := row.paths("related_paths"):
        reasons.append(f"Concerns {', '.join(paths)}")
    return Decision(
        title=titles[0],
        date=row.time("timestamp")[:10] or None,
        why=". ".join([*(text.rstrip(".") for text in reasons[:-1]), *reasons[-1:]]),
        rejected=row.texts("alternatives"),
        constraints=row.texts("constraints"),
    )


def _read_failure(row: _Row, failure_id: str) -> Failure:
    events = row.rows("error_events")
    lines = [event.text("message") for event in events] or row.lines("error_text")
    # A traceback opens with lines that do not say what went wrong.
    telling = [line for line in lines if line and not line.startswith(("Traceback (", 'File "'))]
    if not telling and not row.text("failed_command"):
        raise FormatError("has neither an `error_text` nor a `failed_command`")
    place = next((event for event in events if event.paths("file")), None)
    first, *rest = [clip(line, 200) for line in telling[:_MOST_ERROR_LINES]] or ["failed"]
    seen = row.time("timestamp") or stamp(_UNKNOWN_TIME)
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
    # aictx resolves a failure after any success nearby, but here that takes a pass of its command.
    by = "marked as resolved in aictx, but no pass was seen"
    return failure._replace(closed=seen, closed_by=by, dismissed=True)


def _fingerprint(*values: object) -> str:
    return digest(json.dumps(values, sort_keys=True), size=5)


def _gist(title: str) -> str:
    """Reduce a title to what it has in common with any reading of it in a log."""
    return comparable(plain(storable(title)))


class _Import:
    """Plans what is new of each kind, and notes the rows that had to be skipped."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.skipped: list[str] = []

    @contextmanager
    def _skipping(self, file: str, line: int | None = None) -> Iterator[None]:
        try:
            yield
        except FormatError as error:
            located = FormatError(error.cause, line).located(file, "It was skipped.")
            self.skipped.append(str(located))
        except JournalError as error:
            self.skipped.append(str(error))

    def _parse(self, data: bytes) -> _Row:
        try:
            values = json.loads(data)
        except (ValueError, RecursionError):
            raise FormatError("is not valid JSON") from None
        if not isinstance(values, dict):
            raise FormatError("is not a JSON object")
        return _Row(values, self.workspace.root)

    def _each_row(self, file: str, take: Callable[[_Row], None]) -> None:
        with self._skipping(file):
            for number, line in enumerate((self.workspace.read_bytes(file) or b"").splitlines(), 1):
                if line.strip():
                    with self._skipping(file, number):
                        take(self._parse(line))

    def _active_thread(self) -> str:
        """Name the thread that was active in aictx, unless a task is active here already."""
        with self._skipping(_ACTIVE):
            data = self.workspace.read_bytes(_ACTIVE)
            if data and not read_tasks(self.workspace).active:
                return f"{self._parse(data).values.get('active_task_id')}.json"
        return ""

    def tasks(self) -> list[Change]:
        active = self._active_thread()
        known = self.workspace.names(WORK)
        changes = []
        for name in sorted(self.workspace.names(_THREADS)):
            # aictx makes its carry-over threads up from its own warnings.
            if not name.endswith(".json") or name.startswith("contract-carryover-"):
                continue
            with self._skipping(f"{_THREADS}/{name}"):
                row = self._parse(self.workspace.read_bytes(f"{_THREADS}/{name}") or b"")
                started = row.moment("created_at") or _UNKNOWN_TIME
                work_id = f"{started:%Y%m%d}-{_fingerprint(name)[:6]}"
                if not any(file.endswith(f"-{work_id}.md") for file in known):
                    work = _read_thread(row, is_active=name == active)
                    changes.append(creating_work(work._replace(id=work_id)))
        return changes

    def sessions(self) -> list[Change]:
        known = {id.rpartition("-")[2] for id in session_ids(self.workspace)}
        earlier: Counter[datetime] = Counter()
        changes = []

        def take(row: _Row) -> None:
            moment, suffix = row.moment("timestamp") or _UNKNOWN_TIME, _fingerprint(row.values)
            # aictx counts whole seconds, so the milliseconds keep its order within one.
            session_id = new_id(moment + timedelta(milliseconds=earlier[moment]), suffix)
            earlier[moment] += 1
            if suffix not in known:
                changes.append(creating_session(_read_handoff(row, session_id)))
                known.add(suffix)

        self._each_row(_SESSIONS, take)
        return changes

    def decisions(self) -> list[Decision]:
        # The log that takes them may be one that the user has set to be ignored.
        log = read_decision_file(self.workspace, decision_log(self.workspace), "log")[1]
        recorded = (*every_decision(self.workspace), *log.decisions)
        known = [(_gist(decision.title), decision.date) for decision in recorded]
        new = []

        def take(row: _Row) -> None:
            decision = _read_decision(row)
            title = _gist(decision.title)
            dates = {date for other, date in known if other == title}
            # Either may lack a date: a row need not have one, and some logs keep none.
            if not dates or (decision.date and not dates & {decision.date, None}):
                new.append(decision)
                known.append((title, decision.date or now().date().isoformat()))

        self._each_row(_DECISIONS, take)
        return new

    def failures(self) -> dict[Change, str]:
        """Plan a record for each sighting, each with its failure's id. The journal sums them."""
        changes: dict[Change, str] = {}

        def take(row: _Row) -> None:
            value = row.values.get
            name = value("failure_id") or (value("failed_command"), value("error_text"))
            failure = _read_failure(row, _fingerprint(name))
            moment = row.moment("timestamp") or _UNKNOWN_TIME
            sighting = new_id(moment, "aictx-closed" if failure.closed else "aictx")
            file = f"{FAILURES}/{failure.id}-{sighting}.md"
            if not self.workspace.exists(file) and all(change.file != file for change in changes):
                written = importing_failure(self.workspace, failure, file)
                changes.update(dict.fromkeys(written, failure.id))

        self._each_row(_FAILURES, take)
        return changes


def plan_import(workspace: Workspace) -> Plan:
    """Plan the import. A row that cannot be read is named in the remarks, and stops nothing."""
    if not workspace.exists(_FOLDER):
        raise JournalError(f"{workspace.name} has no {_FOLDER} folder. Nothing was imported.")
    importer = _Import(workspace)
    tasks, sessions = importer.tasks(), importer.sessions()
    decisions, failures = importer.decisions(), importer.failures()
    counts = {
        "task": len(tasks),
        "session": len(sessions),
        "decision": len(decisions),
        "failure": len(set(failures.values())),
    }
    brought = ", ".join(counted(number, noun) for noun, number in counts.items() if number)
    log = changing_decisions(workspace, decisions).changes if decisions else ()
    return Plan(
        f"Imported from aictx, not checked: {brought}" if brought else "Nothing new in aictx",
        (*tasks, *sessions, *log, *failures),
        tuple(importer.skipped),
    )
