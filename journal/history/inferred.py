"""Sessions rebuilt from commits and from the entries of a log, for the time before the journal.

A sitting is one author's commits until a long pause. An entry is joined to the sitting in which it
was written.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from zlib import crc32

from journal.evidence import Evidence
from journal.progress.model import LogEntry
from journal.progress.sources import read_progress_file, read_sources
from journal.repo.ages import ages_in
from journal.repo.git.commits import head_commit
from journal.repo.git.history import whole_log
from journal.repo.git.model import Commit
from journal.repo.locations import is_own
from journal.repo.sharing import is_shared
from journal.repo.workspace import Workspace
from journal.sessions.finished import read_sessions
from journal.sessions.model import Session
from journal.sessions.open import read_open_sessions
from journal.stores.model import MadeCommit
from journal.text.dates import find_date
from journal.text.lines import split_lines
from journal.text.moments import at_epoch, epoch, id_moment, new_id, parse_stamp, stamp

_PAUSE = 2 * 3600  # between two commits, this much ends a session
_SLACK = 3 * 24 * 3600
_MOST_FILES = 150
_MOST_COMMITS = 5000
_YEAR_3000 = 32_503_680_000


def _suffix(*parts: object) -> str:
    return f"{crc32(repr(parts).encode()):08x}"[:4]


def _as_session(commits: Sequence[Commit], wrote_entry: str) -> Session:
    """Make a session of a sitting. Its `head` is the commit that wrote its entry, if any did.

    Its id comes from the author and the authoring time, both of which a rebase keeps.
    """
    first, last = commits[0], commits[-1]
    about = (first.email, first.authored)
    suffix = _suffix(*about, first.subject) if wrote_entry else _suffix(*about)
    more = f" (and {len(commits) - 1} more)" if len(commits) > 1 else ""
    files = dict.fromkeys(path for commit in commits for path, _ in commit.contents)
    return Session(
        id=new_id(at_epoch(last.authored), suffix),
        summary=max(reversed(commits), key=lambda commit: len(commit.contents)).subject + more,
        actor=last.author,
        started=stamp(at_epoch(first.authored)),
        ended=stamp(at_epoch(last.authored)),
        commits=tuple(commit.short for commit in commits),
        files=tuple(files)[:_MOST_FILES],
        evidence=Evidence.INFERRED,
        done=tuple(commit.subject for commit in commits),
        head=wrote_entry,
    )


def _sittings(commits: Sequence[Commit]) -> list[list[Commit]]:
    """Group commits, which come newest first, into sittings that have them oldest first."""
    sittings: dict[str, list[list[Commit]]] = defaultdict(list)
    # Commits of one second keep the order that git gives them.
    for commit in sorted(commits, key=lambda commit: -commit.authored)[::-1]:
        own = sittings[commit.email.lower()]
        if not own or commit.authored - own[-1][-1].authored > _PAUSE:
            own.append([])
        own[-1].append(commit)
    return [sitting for own in sittings.values() for sitting in own]


def _from_commits(
    commits: Sequence[Commit], is_work: Callable[[Commit], bool], writing: Container[str]
) -> Iterator[Session]:
    """Yield a session for each sitting, which is cut after each commit that wrote an entry.

    What a sitting did after its last entry belongs to that entry too.
    """
    relevant = [c for c in commits if c.hash in writing or (is_work(c) and not c.is_by_a_bot)]
    for sitting in _sittings(relevant):
        ends = [at + 1 for at, commit in enumerate(sitting) if commit.hash in writing]
        writers = [sitting[end - 1].hash for end in ends] or [""]
        bounds = pairwise([0, *ends[:-1], len(sitting)])
        for writer, (start, end) in zip(writers, bounds, strict=True):
            if work := list(filter(is_work, sitting[start:end])):
                yield _as_session(work, writer)


def _day(session: Session) -> str:
    moment = parse_stamp(session.ended)
    return moment.date().isoformat() if moment else ""


def _undated(heading: str) -> str:
    """Take the date off the start of a heading, since the timeline shows it anyway."""
    date = find_date(heading)
    rest = heading[date.end :].lstrip(" :—–-|") if date and not date.start else ""
    return rest if rest[:1].isalpha() else heading


def _from_entry(entry: LogEntry, age: int, file: str) -> Session:
    """Make a session of a log's entry.

    `age` counts from the oldest, and orders those of one day.
    """
    day = parse_stamp(entry.date or "")
    noon = day and datetime(day.year, day.month, day.day, 12, 0, 0, age % 1000 * 1000).astimezone()
    return Session(
        id=new_id(noon, _suffix(entry.heading)) if noon else f"0-entry-{age + 1:04}",
        summary=_undated(entry.heading),
        started=entry.date or "",
        ended=entry.date or "",
        evidence=Evidence.INFERRED,
        done=entry.done,
        file=file,
    )


def _joined(entry: Session, sittings: Sequence[Session]) -> Session:
    """Make one session of an entry and the sittings that it tells of."""
    sittings = sorted(sittings, key=lambda sitting: sitting.id)
    return sittings[-1]._replace(
        summary=entry.summary,
        started=sittings[0].started,
        commits=tuple(commit for sitting in sittings for commit in sitting.commits),
        files=tuple(dict.fromkeys(file for sitting in sittings for file in sitting.files))[
            :_MOST_FILES
        ],
        done=entry.done + tuple(subject for sitting in sittings for subject in sitting.done),
        file=entry.file,
        head="",
    )


def _with_entries(
    sittings: Sequence[Session], entries: Sequence[tuple[Session, str]]
) -> list[Session]:
    """Join each entry to the sitting of the commit that wrote it, and list all, the newest first.

    Failing that, a day's only entry takes that day's other sittings, if they are one author's.
    """
    by_writer = {sitting.head: sitting for sitting in sittings if sitting.head}
    writers, sessions = {writer for _, writer in entries if writer}, []
    days: dict[str, tuple[list[Session], list[Session]]] = defaultdict(lambda: ([], []))
    for sitting in (sitting for sitting in sittings if sitting.head not in writers):
        days[_day(sitting)][0].append(sitting._replace(head=""))
    for entry, writer in entries:
        if writer in by_writer:
            sessions.append(_joined(entry, [by_writer[writer]]))
        else:
            days[_day(entry)][1].append(entry)
    for worked, logged in days.values():
        is_one = len(logged) == 1 and len({sitting.actor for sitting in worked}) == 1
        sessions += [_joined(logged[0], worked)] if is_one else worked + logged
    return sorted(sessions, key=lambda session: session.id, reverse=True)


def _journal_began(workspace: Workspace, recorded: Sequence[str]) -> tuple[float, tuple[str, ...]]:
    """Tell when the journal began, and which commits its first record accounts for."""
    first = read_sessions(workspace, recorded[-1:]).records
    starts = [epoch(session.started) for session in first]
    starts += [epoch(live.session.started) for live in read_open_sessions(workspace).records]
    starts += [moment.timestamp() for moment in map(id_moment, recorded[-1:]) if moment]
    return min(filter(None, starts), default=_YEAR_3000), first[0].commits if first else ()


def _from_git(
    workspace: Workspace,
    began: float,
    known: tuple[str, ...],
    made: Sequence[MadeCommit],
    writing: Sequence[str],
) -> list[Session]:
    """Make sessions of the commits until `began` that are neither `known` nor `made`."""
    git = workspace.git
    head = head_commit(git)
    if not head:
        return []

    def compute() -> list[Session]:
        own = is_own(workspace)
        shorts, rebased = {commit.short for commit in made}, {(e.at, e.subject) for e in made}
        commits = [
            commit
            for commit in whole_log(git, head, _MOST_COMMITS)
            if 0 < commit.authored <= began and not commit.hash.startswith(known)
            if commit.short not in shorts and (commit.authored, commit.subject) not in rebased
        ]

        def is_work(commit: Commit) -> bool:
            return commit.hash in git.cut_off or not all(own(path) for path, _ in commit.contents)

        return list(_from_commits(commits, is_work, set(writing)))

    about = (head, began, sorted(git.cut_off), writing, sorted(made))
    return workspace.cache.recall("sessions from commits", about, compute)


def _read_entries(
    workspace: Workspace, began: float, *, to_share: bool
) -> list[tuple[Session, str]]:
    """List the log's entries from before the journal, each with the commit that wrote it.

    That is "" for one that was written with others, or on another day than it says. The log is the
    progress file, or else the source with the most entries.
    """
    source, progress = read_progress_file(workspace)
    others = () if progress.entries else (other[:2] for other in read_sources(workspace))
    source, progress = max([(source, progress), *others], key=lambda pair: len(pair[1].entries))
    if not progress.entries or (to_share and not is_shared(workspace, source.file)):
        return []
    lines, first_day = split_lines(source.text), at_epoch(began).date().isoformat()
    ages = ages_in(workspace).of_lines(source.file, [lines[e.line - 1] for e in progress.entries])
    # What was written since the journal began tells of a session that it has recorded.
    early = [
        (entry, age)
        for entry, age in zip(progress.entries, ages, strict=True)
        if (entry.date and entry.date < first_day) or min(age.at, _YEAR_3000) <= began
    ]
    written, entries = Counter(age.commit for _, age in early), []
    for number, (entry, age) in enumerate(reversed(early)):
        is_on_its_day = not entry.date or abs(age.at - epoch(entry.date)) < _SLACK
        writer = age.commit if written[age.commit] == 1 and is_on_its_day else ""
        entries.append((_from_entry(entry, number, source.file), writer))
    return entries


def inferred_sessions(
    workspace: Workspace, recorded: Sequence[str], made: Sequence[MadeCommit], *, to_share: bool
) -> list[Session]:
    """List the sessions from before the `recorded` ones, the newest first.

    `made` are the commits that agents were seen to make, which their conversations account for.
    """
    began, known = _journal_began(workspace, recorded)
    entries = _read_entries(workspace, began, to_share=to_share)
    writing = sorted(writer for _, writer in entries if writer)
    return _with_entries(_from_git(workspace, began, known, made, writing), entries)
