"""Bringing in what aictx recorded.

Each id is made from aictx's own data, so a second import, in any clone, finds its records there.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from journal.checks.failures.actions import importing_failure
from journal.checks.failures.store import FAILURES
from journal.decisions.actions import changing_decisions
from journal.decisions.model import Decision
from journal.decisions.read.titles import plain
from journal.decisions.store import decision_log, every_decision, read_decision_file
from journal.errors import FormatError, JournalError
from journal.history.aictx import read as aictx
from journal.history.aictx.read import UNKNOWN_TIME, Row
from journal.machine.captured import cleaned
from journal.machine.disk import digest
from journal.repo.plan import Change, Plan
from journal.repo.workspace import Workspace
from journal.sessions.actions import creating_session
from journal.sessions.finished import session_ids
from journal.text.matching import comparable
from journal.text.moments import new_id, now
from journal.text.plain import counted, storable
from journal.work.actions import creating_work
from journal.work.store import WORK, read_tasks

_FOLDER = ".aictx"
_ACTIVE = f"{_FOLDER}/tasks/active.json"
_THREADS = f"{_FOLDER}/tasks/threads"
_SESSIONS = f"{_FOLDER}/continuity/handoffs.jsonl"
_DECISIONS = f"{_FOLDER}/continuity/decisions.jsonl"
_FAILURES = f"{_FOLDER}/failure_memory/failure_patterns.jsonl"


def _fingerprint(*values: object) -> str:
    return digest(json.dumps(values, sort_keys=True), size=5)


def _gist(title: str) -> str:
    """Reduce a title to what it has in common with any reading of it in a log."""
    return comparable(plain(storable(title)))


class _Import:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.skipped: list[str] = []

    @contextmanager
    def _skipping(self, file: str, line: int | None = None) -> Iterator[None]:
        try:
            yield
        except FormatError as error:
            self.skipped.append(
                str(FormatError(error.cause, line).located(file, "It was skipped."))
            )
        except JournalError as error:
            self.skipped.append(str(error))

    def _parse(self, data: bytes) -> Row:
        return Row.parse(data, lambda text: cleaned(self.workspace.root, text))

    def _each_row(self, file: str, take: Callable[[Row], None]) -> None:
        with self._skipping(file):
            for number, line in enumerate((self.workspace.read_bytes(file) or b"").splitlines(), 1):
                if line.strip():
                    with self._skipping(file, number):
                        take(self._parse(line))

    def _active_thread(self) -> str:
        """A task that is active here already stays the active one."""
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
            if not name.endswith(".json") or aictx.is_synthetic(name):
                continue
            with self._skipping(f"{_THREADS}/{name}"):
                row = self._parse(self.workspace.read_bytes(f"{_THREADS}/{name}") or b"")
                started = row.moment("created_at") or UNKNOWN_TIME
                work_id = f"{started:%Y%m%d}-{_fingerprint(name)[:6]}"
                if not any(each.endswith(f"-{work_id}.md") for each in known):
                    work = aictx.read_thread(row, is_active=name == active)
                    changes.append(creating_work(work._replace(id=work_id)))
        return changes

    def sessions(self) -> list[Change]:
        known = {each.rpartition("-")[2] for each in session_ids(self.workspace)}
        earlier: Counter[datetime] = Counter()
        changes = []

        def take(row: Row) -> None:
            moment, suffix = row.moment("timestamp") or UNKNOWN_TIME, _fingerprint(row.values)
            # aictx counts whole seconds, so the milliseconds keep its order within one.
            session_id = new_id(moment + timedelta(milliseconds=earlier[moment]), suffix)
            earlier[moment] += 1
            if suffix not in known:
                changes.append(creating_session(aictx.read_handoff(row, session_id)))
                known.add(suffix)

        self._each_row(_SESSIONS, take)
        return changes

    def decisions(self) -> list[Decision]:
        # The log that takes them may be one that the user has set to be ignored.
        log = read_decision_file(self.workspace, decision_log(self.workspace), "log")[1]
        recorded = (*every_decision(self.workspace), *log.decisions)
        known = [(_gist(each.title), each.date) for each in recorded]
        new = []

        def take(row: Row) -> None:
            decision = aictx.read_decision(row)
            title = _gist(decision.title)
            dates = {date for other, date in known if other == title}
            # Either may lack a date: a row need not have one, and some logs keep none.
            if not dates or (decision.date and not dates & {decision.date, None}):
                new.append(decision)
                known.append((title, decision.date or now().date().isoformat()))

        self._each_row(_DECISIONS, take)
        return new

    def failures(self) -> dict[Change, str]:
        """A record for each sighting, with its failure's id. The journal sums them."""
        changes: dict[Change, str] = {}

        def take(row: Row) -> None:
            value = row.values.get
            name = value("failure_id") or (value("failed_command"), value("error_text"))
            failure = aictx.read_failure(row, _fingerprint(name))
            moment = row.moment("timestamp") or UNKNOWN_TIME
            sighting = new_id(moment, "aictx-closed" if failure.closed else "aictx")
            file = f"{FAILURES}/{failure.id}-{sighting}.md"
            if not self.workspace.exists(file) and all(each.file != file for each in changes):
                written = importing_failure(self.workspace, failure, file)
                changes.update(dict.fromkeys(written, failure.id))

        self._each_row(_FAILURES, take)
        return changes


def plan_import(workspace: Workspace) -> Plan:
    """A row that cannot be read is named in the remarks, and stops nothing."""
    if not workspace.exists(_FOLDER):
        raise JournalError(f"{workspace.name} has no {_FOLDER} folder. Nothing was imported.")
    found = _Import(workspace)
    tasks, sessions = found.tasks(), found.sessions()
    decisions, failures = found.decisions(), found.failures()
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
        tuple(found.skipped),
    )
