"""Records as text to read, for `journal show` and the app."""

from collections.abc import Sequence

from journal.checks.failures.model import Failure
from journal.handoffs.model import Handoff, RevisionChange
from journal.history.model import StoryLine, minutes, when
from journal.notes.model import Note
from journal.sessions.model import CommandOutcome, Session
from journal.text.moments import clock
from journal.text.plain import counted, one_line
from journal.text.record import block_section, list_section


def _outcome(run: CommandOutcome) -> str:
    result = "outcome unknown" if run.exit_code is None else f"exit {run.exit_code}"
    return result + (f", {run.times} times" if run.times > 1 else "")


def session_facts(session: Session, unmerged: str = "") -> list[tuple[str, str]]:
    """List a session's facts that are known, each with its label."""
    start, end = when(session.started), when(session.ended)
    span = start if start == end else f"{start} to {end.removeprefix(start[:11])}"
    delay = session.rebuild_seconds
    facts = [
        ("when", span),
        ("who", session.actor),
        ("step", session.task),
        ("branch", f"{unmerged} (not merged here)" if unmerged else session.branch),
        ("record", session.where),
        ("time", clock(session.seconds)),
        ("changes", f"began after {minutes(delay)}" if delay is not None else ""),
        ("scope", session.contract_words),
        ("unattributed", ", ".join(session.unattributed)),
        ("id", session.id),
        ("agent id", session.conversation),
    ]
    return [(label, value) for label, value in facts if value]


def _story_section(story: Sequence[StoryLine]) -> str:
    rows = [f"{line.time:<5} {line.kind:<9} {line.short}\n" for line in story]
    return "".join(["\n## Story\n", *rows]) if rows else ""


def session_text(session: Session, unmerged: str = "", story: Sequence[StoryLine] = ()) -> str:
    facts = session_facts(session, unmerged)
    if session.origin:
        facts.insert(0, ("from", session.origin.removeprefix("from ")))
    checks = [
        " ".join(filter(None, (f"{check.name}:", check.result, check.count_text)))
        for check in session.checks
    ]
    return (
        f"# {session.summary}\n"
        + "".join(f"{label:<8} {value}\n" for label, value in facts)
        + _story_section(story)
        + list_section("Done", session.done)
        + list_section("Decisions", session.decisions)
        + list_section("Blockers", session.blockers)
        + list_section("Next", session.next, numbered=True)
        + list_section("Checks", checks)
        + list_section("Failures", session.failures)
        + list_section("Commits", session.commits)
        + list_section("Files", session.files)
        + list_section("Commands", [f"{run.command} ({_outcome(run)})" for run in session.commands])
        + block_section("Progress changes", session.progress_diff, "diff")
    )


def handoff_text(handoff: Handoff, changes: Sequence[RevisionChange]) -> str:
    stale = f": {handoff.stale}" if handoff.stale else ""
    text = f"Handoff {handoff.topic} ({handoff.standing}{stale})\n{handoff.description}\n"
    text += f"\n{handoff.body.strip()}\n" + list_section("Links", handoff.links)
    text += list_section("Revisions", [f"{when(at)} {why}" for at, why in handoff.revisions])
    for change in changes:
        heading = f"What changed on {when(change.revision.at)}: {change.revision.reason}"
        text += block_section(heading, change.diff, "diff")
    return text


def note_text(note: Note) -> str:
    confirmed = f", last confirmed {when(note.confirmed)}" if note.confirmed else ""
    lines = [note.text or note.description, "", f"{note.evidence.label}{confirmed}"]
    for file in note.files:
        lines.append(f"rests on {file} (changed)" if file in note.changed else f"rests on {file}")
    return "\n".join(lines) + "\n"


def failure_text(failure: Failure) -> str:
    facts = [
        f"# {one_line(failure.headline)}",
        f"{failure.status_word}: {failure.command} (exit {failure.exit_code})",
        failure.place,
        f"seen {counted(len(failure.seen), 'time')}, last {when(''.join(failure.seen[-1:]))}",
        failure.closed_by and f"closed by: {failure.closed_by}",
    ]
    sections = block_section("Error", failure.error) + list_section("Tried", failure.tried)
    return "\n".join([*filter(None, facts), sections])
