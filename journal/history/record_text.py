"""Sessions and handoffs as text to read."""

from collections.abc import Sequence

from journal.handoffs.model import Handoff, RevisionChange
from journal.history.model import StoryLine
from journal.sessions.model import CONTRACT_WORDS, CommandOutcome, Session
from journal.text.moments import clock, parse_stamp
from journal.text.record import block_section, list_section


def when(at: str) -> str:
    """In local time, to the minute. A bare date stays one."""
    moment = parse_stamp(at)
    if moment is None:
        return at or "unknown time"
    return f"{moment:%Y-%m-%d %H:%M}" if len(at) > len("2026-01-01") else at


def minutes(seconds: int | None) -> str:
    if seconds is None:
        return "unknown"
    return f"{seconds // 60} min {seconds % 60:02} s" if seconds >= 60 else f"{seconds} s"


def outcome(run: CommandOutcome) -> str:
    result = "outcome unknown" if run.exit_code is None else f"exit {run.exit_code}"
    return result + (f", {run.times} times" if run.times > 1 else "")


def session_facts(session: Session, unmerged: str = "") -> list[tuple[str, str]]:
    start, end = when(session.started), when(session.ended)
    span = start if start == end else f"{start} to {end.removeprefix(start[:11])}"
    warm_up = session.rebuild_seconds
    facts = [
        ("when", span),
        ("who", session.actor),
        ("task", session.task),
        ("branch", f"{unmerged} (not merged here)" if unmerged else session.branch),
        ("record", session.where),
        ("time", clock(session.seconds)),
        ("changes", f"began after {minutes(warm_up)}" if warm_up is not None else ""),
        ("scope", CONTRACT_WORDS.get(session.contract, "")),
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
        + list_section("Commands", [f"{run.command} ({outcome(run)})" for run in session.commands])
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
