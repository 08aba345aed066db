"""Records as JSON. Programs rely on the keys that the manual shows."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from journal.evidence import CheckState
from journal.progress.model import ROLES, Item, Progress
from journal.sessions.model import LiveSession, Session
from journal.text.moments import at_epoch, day_written, stamp
from journal.work.model import WORK_FIELDS, WorkState

if TYPE_CHECKING:  # `log` and `out` would otherwise load the records of every feature.
    from journal.checks.failures.model import Failure
    from journal.decisions.model import Decision
    from journal.status.model import Finding, Status

Json = dict[str, Any]


def picked(record: object, keys: str) -> Json:
    return {key: getattr(record, key) for key in keys.split()}


def item_json(item: Item) -> Json:
    looks = {"looks_done": item.looks_done or None, "remark": item.remark or None}
    return picked(item, "text line file parent") | {"written": day_written(item.written)} | looks


def progress_json(progress: Progress, item: Callable[[Item], Json] = item_json) -> Json:
    lists = {role: list(map(item, progress.items(role))) for role in ROLES}
    return lists | picked(progress, "warnings shape next_is_clear")


def decision_json(decision: Decision) -> Json:
    keys = "id title date why rejected constraints status line file"
    return picked(decision, keys) | {"written": decision.day}


def work_json(work: WorkState) -> Json:
    return picked(
        work,
        f"id task status branch commit started updated step {' '.join(WORK_FIELDS)} file where",
    )


def check_json(check: CheckState) -> Json:
    return picked(check, "name command result evidence passed total failing at approved remark")


def open_session_json(live: LiveSession) -> Json:
    measured = {"seconds": round(live.seconds), **picked(live, "left_open context_percent")}
    known = picked(live, "state interruption last_message conversation asked tmux_pane")
    state = {key: value or None for key, value in known.items()}
    todos = [todo._asdict() for todo in live.todos]
    since = stamp(at_epoch(live.state_since)) if live.state else None
    opened = picked(live.session, "id actor task started branch")
    return opened | measured | state | {"state_since": since, "todos": todos}


def finding_json(finding: Finding) -> Json:
    fix = finding.fix.label if finding.fix else None
    return picked(finding, "id kind evidence file line") | {"message": finding.text, "fix": fix}


def failure_json(failure: Failure) -> Json:
    return picked(failure, "id command exit_code error file line failing seen tried") | {
        "count": len(failure.seen),
        "status": "open" if failure.is_open else "resolved",
        "dismissed": failure.dismissed and not failure.is_open,
        "resolved_by": failure.closed_by or None,
    }


def session_json(session: Session) -> Json:
    return picked(
        session,
        "id actor task summary started ended branch commits files evidence contract seconds "
        "rebuild_seconds done decisions blockers next failures file where "
        "unattributed interruption",
    ) | {
        "conversation": session.conversation or None,
        "asked": session.asked or None,
        "last_words": session.said or None,
        "checks": [picked(check, "name result evidence passed total") for check in session.checks],
        "commands": [picked(run, "command exit_code times") for run in session.commands],
    }


def status_json(status: Status) -> Json:
    git, work = status.git, status.tasks.active
    return {
        "progress": progress_json(status.progress) | {"file": status.lead.file},
        "decisions": list(map(decision_json, status.decisions.decisions)),
        "work": work and work_json(work),
        "open_sessions": list(map(open_session_json, status.open_sessions)),
        "worktree_sessions": [
            open_session_json(live) | {"worktree": live.worktree}
            for live in status.worktree_sessions
        ],
        "checks": list(map(check_json, status.checks)),
        "git": git and picked(git, "branch head uncommitted"),
        "last_session": status.last_session and session_json(status.last_session),
        "last_conversation": status.last_conversation and session_json(status.last_conversation),
        "last_words": [
            picked(words, "session_id actor text contradiction") for words in status.last_words
        ],
        "elsewhere": [picked(record, "kind id title file where") for record in status.elsewhere],
        "drift": list(map(finding_json, status.drift)),
        "warnings": status.warnings(),
    }
