"""A report on a range of days: a summary for a stand-up or a pull request, then each session."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Literal, NamedTuple

from journal.decisions.model import Decision
from journal.decisions.store import read_decision_files
from journal.errors import JournalError, UsageError
from journal.history.model import SessionFilter
from journal.history.timeline import list_sessions
from journal.machine.disk import cause_of, replace_file
from journal.progress.model import Progress, merged
from journal.progress.sources import read_sources
from journal.repo.git.branches import current_name
from journal.repo.locations import is_own
from journal.repo.sharing import from_shared_files, shared_files
from journal.repo.workspace import Workspace
from journal.sessions.model import Session
from journal.sessions.timekeeping import seconds_by_day
from journal.text.matching import comparable
from journal.text.moments import clock, now, parse_stamp
from journal.text.plain import counted, neutralise, one_line, some
from journal.text.redaction import redact

_LEGEND = (
    "Commits and files are as git saw them. "
    "The rest is its authors' word, and was not checked for this report."
)
_MOST_NAMED = 12
_CODE = r"(?<![`\\])(`[^`]+`)(?!`)"
# Only what could be read as markup is escaped, so that the source stays easy to read.
_INLINE_MARKUP = r"""(?x)
    _+ | \*+ | ~+ | `
  | \\(?=[!-/:-@\[-`{-~]|$)     # a backslash that would escape what follows
  | <(?=\S) | &(?=\#?\w+;)      # a tag, an address in brackets, an entity
  | (?<=!)\[ | (?<=\])\(        # an image, a link
  | \$(?=\S.*\$)                # a formula, on GitHub
"""
_BLOCK_MARKUP = r"^(\d+(?=[.)](?: |$))|(?=[#>\[]|[-+*](?: |$)|(?:[-=*_~] *){2}))"
_HEADING_END = r"(?<= )(?=#+$)"
_MARKS = {"heading": "## ", "subheading": "### ", "paragraph": "", "bullet": "- "}


class PageBlock(NamedTuple):
    kind: Literal["heading", "subheading", "paragraph", "bullet"]
    text: str  # one line, in which only `code` has a meaning


class Page(NamedTuple):
    title: str
    blocks: tuple[PageBlock, ...]
    sessions: int
    problems: tuple[str, ...] = ()  # files that could not be read


def _title(name: str, since: date | None, until: date | None) -> str:
    if since and until:
        return f"Journal of {name}, {since}" + ("" if since == until else f" to {until}")
    span = f", since {since}" if since else f", until {until}" if until else ""
    return f"Journal of {name}{span}"


def _section(heading: str, texts: Iterable[str]) -> Iterator[PageBlock]:
    if bullets := [PageBlock("bullet", text) for text in dict.fromkeys(texts)]:
        yield from (PageBlock("heading", heading), *bullets)


def _with_origin(text: str, session: Session) -> str:
    return f"{text} ({session.origin})" if session.origin else text


def _decision_words(decision: Decision) -> str:
    parts = [
        decision.title + ("" if decision.in_force else f" ({decision.status})"),
        decision.why and f"why: {decision.why}",
        *(f"rejected: {text}" for text in decision.rejected),
        *(f"must: {text}" for text in decision.constraints),
    ]
    return "; ".join(filter(None, parts))


def _in_code(names: Sequence[str]) -> str:
    return some([f"`{name}`" for name in names], _MOST_NAMED)


def _session(session: Session) -> Iterator[PageBlock]:
    ended = parse_stamp(session.ended or session.started)
    when = (
        ended.strftime("%Y-%m-%d" if session.origin else "%Y-%m-%d %H:%M") if ended else "Undated"
    )
    yield PageBlock("subheading", " · ".join(filter(None, (when, session.actor, session.branch))))
    yield PageBlock("paragraph", _with_origin(session.summary, session))
    checks = (" ".join(filter(None, (c.name, c.result, c.count_text))) for c in session.checks)
    facts = {
        "Task": session.task,
        "Commits": _in_code(session.commits),
        "Files": _in_code(session.files),
        "Checks at the time": "; ".join(checks),
        "Blockers": "; ".join(session.blockers),
        "Next": "; ".join(session.next),
    }
    yield from (PageBlock("bullet", f"{label}: {text}") for label, text in facts.items() if text)


def _totals(sessions: Sequence[Session], since: date | None, until: date | None) -> str:
    if not sessions:
        return "No sessions."
    actors = list(dict.fromkeys(filter(None, (session.actor for session in sessions))))
    first, last = str(since or date.min), str(until or date.max)
    days = seconds_by_day(sessions).items()
    seconds = sum(spent for day, spent in days if first <= day <= last)
    by = f" by {some(actors, _MOST_NAMED)}" if actors else ""
    time = f", {clock(seconds)} on the clock" if seconds >= 60 else ""
    return f"{counted(len(sessions), 'session')}{by}{time}."


def _blocks(
    sessions: Sequence[Session],
    decisions: Sequence[Decision],
    progress: Progress,
    wanted: SessionFilter,
) -> Iterator[PageBlock]:
    """Yield the blocks of a report. `sessions` come oldest first."""
    yield PageBlock("paragraph", _totals(sessions, wanted.since, wanted.until))
    yield from _section("Done", (_with_origin(text, s) for s in sessions for text in s.done))
    yield from _section("Decisions", map(_decision_words, decisions))
    yield from _section("In progress now", (item.text for item in progress.doing))
    yield from _section("Known issues now", (item.text for item in progress.blockers))
    yield from _section("Next steps now", (item.text for item in progress.next))
    if sessions:
        yield PageBlock("heading", "Sessions")
    for session in sessions:
        yield from _session(session)
    yield PageBlock("paragraph", _LEGEND)


def _decisions_of(
    workspace: Workspace,
    log: Sequence[Decision],
    sessions: Sequence[Session],
    wanted: SessionFilter,
) -> Iterator[Decision]:
    """Yield the decisions that the sessions made, and those of these days that may be theirs.

    Of a log that is not shared, there is only the title that a session's record has too.
    """
    made = {comparable(title) for session in sessions for title in session.decisions}
    first, last = str(wanted.since or date.min), str(wanted.until or date.max)
    by_date = not (wanted.branch or wanted.actor)
    shared = shared_files(workspace, {decision.file for decision in log})
    for decision in log:
        is_made = comparable(decision.title) in made
        is_in_range = by_date and first <= (decision.date or str(date.min)) <= last
        if decision.file in shared and (is_made or is_in_range):
            yield decision
        elif is_made:
            yield Decision(decision.title, status=decision.status)


def _is_on_branch(workspace: Workspace, session: Session, branch: str) -> bool:
    """Match a branch by its whole name, then or now, since fix-12 is no part of fix-1."""
    return branch == session.branch or branch == current_name(workspace.git, session.branch)


def _open_items(workspace: Workspace, progress: Progress) -> Progress:
    return Progress(
        doing=from_shared_files(workspace, progress.doing),
        blockers=from_shared_files(workspace, progress.blockers),
        next=from_shared_files(workspace, progress.next),
    )


def read_page(workspace: Workspace, wanted: SessionFilter) -> Page:
    """Gather a report, from only what may be shared."""
    since, until = wanted.since, wanted.until
    if since and until and since > until:
        raise UsageError(f"The range starts on {since}, after its end on {until}.")
    listing = list_sessions(workspace, wanted._replace(branch=""), to_share=True)
    sessions = [
        session
        for session in reversed(listing.records)
        if not wanted.branch or _is_on_branch(workspace, session, wanted.branch)
    ]
    sources = read_sources(workspace)
    decisions_source, log = read_decision_files(workspace)
    is_past = until is not None and until < now().date()
    blocks = _blocks(
        sessions,
        list(_decisions_of(workspace, log.decisions, sessions, wanted)),
        Progress() if is_past else _open_items(workspace, merged(sources)),
        wanted,
    )
    return Page(
        neutralise(one_line(_title(workspace.name, since, until))),
        tuple(b._replace(text=neutralise(one_line(redact(b.text)))) for b in blocks),
        len(sessions),
        (
            *listing.warnings,
            *filter(None, (*(plan.source.error for plan in sources), decisions_source.error)),
        ),
    )


def split_code(text: str) -> list[tuple[str, bool]]:
    """Split a line into parts, each with whether it is code."""
    return [(part, bool(at % 2)) for at, part in enumerate(re.split(_CODE, text)) if part]


def _escaped_marks(match: re.Match[str]) -> str:
    """Escape some marks, unless they can mean nothing there, as in `snake_case` and `2 * 3`."""
    text, (start, end) = match.string, match.span()
    before, after = text[:start][-1:], text[end:][:1]
    is_in_word = match[0][0] == "_" and before.isalnum() and after.isalnum()
    stands_alone = match[0][0] in "_*~" and before == after == " "
    return match[0] if is_in_word or stands_alone else "".join(f"\\{mark}" for mark in match[0])


def _escaped(text: str) -> str:
    """Escape a line, so that Markdown shows it as it was typed. Only `code` keeps its meaning."""
    inline = "".join(
        part if is_code else re.sub(_INLINE_MARKUP, _escaped_marks, part)
        for part, is_code in split_code(text)
    )
    return re.sub(_HEADING_END, r"\\", re.sub(_BLOCK_MARKUP, r"\1\\", inline))


def markdown(page: Page) -> str:
    """Write a report as Markdown, in which users' text stays text."""
    text, previous = f"# {_escaped(page.title)}\n", ""
    for kind, words in page.blocks:
        gap = "" if kind == previous == "bullet" else "\n"
        text, previous = f"{text}{gap}{_MARKS[kind]}{_escaped(words)}\n", kind
    return text


def save_markdown(workspace: Workspace, page: Page, typed: str) -> None:
    """Write a report to the path that the user typed, unless that is a file of the journal."""
    path = os.path.realpath(typed)
    if workspace.is_inside(path) and is_own(workspace)(workspace.relative(path, workspace.root)):
        raise JournalError(f"{typed} is one of the journal's own files. Nothing was written.")
    try:
        if os.path.exists(typed) and not os.path.isfile(typed):
            with open(typed, "wb") as stream:  # A pipe or a device must not be replaced.
                stream.write(markdown(page).encode())
        else:
            replace_file(path, markdown(page).encode())
    except OSError as error:
        raise JournalError(f"{typed} cannot be written: {cause_of(error)}.") from None
