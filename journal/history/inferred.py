"""Sessions guessed from commits and from the entries of a log, for the time before the journal."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence
from datetime import datetime
from itertools import pairwise
from typing import TYPE_CHECKING
from zlib import crc32

from journal.evidence import Evidence
from journal.progress.model import LogEntry, Progress
from journal.progress.sources import read_progress_file, read_sources
from journal.repo.ages import ages_in
from journal.repo.git.commits import head_commit
from journal.repo.git.history import whole_log
from journal.repo.git.model import Commit
from journal.repo.locations import is_own
from journal.repo.model import Source
from journal.repo.sharing import is_shared
from journal.repo.workspace import Workspace
from journal.sessions.finished import read_sessions
from journal.sessions.model import Session
from journal.sessions.open import read_open_sessions
from journal.text.dates import find_date
from journal.text.lines import split_lines
from journal.text.moments import at_epoch, epoch, id_moment, new_id, parse_stamp, stamp

if TYPE_CHECKING:
    from journal.stores.model import MadeCommit

_PAUSE = 2 * 3600  # between two commits, this much ends a session
_SLACK = 3 * 24 * 3600
_MOST_FILES = 150
_MOST_COMMITS = 5000
_YEAR_3000 = 32_503_680_000


def _suffix(*parts: object) -> str:
    return f"{crc32(repr(parts).encode()):08x}"[:4]


def _sitting(commits: Sequence[Commit], entry: str = "") -> Session:
    """Named by author and authoring time, both of which a rebase keeps."""
    first, last = commits[0], commits[-1]
    more = f" (and {len(commits) - 1} more)" if len(commits) > 1 else ""
    files = dict.fromkeys(path for commit in commits for path, _ in commit.contents)
    return Session(
        id=new_id(
            at_epoch(last.authored), _suffix(first.email, first.authored, *[entry] * bool(entry))
        ),
        summary=max(reversed(commits), key=lambda commit: len(commit.contents)).subject + more,
        actor=last.author,
        started=stamp(at_epoch(first.authored)),
        ended=stamp(at_epoch(last.authored)),
        commits=tuple(commit.short for commit in commits),
        files=tuple(files)[:_MOST_FILES],
        evidence=Evidence.INFERRED,
        done=tuple(commit.subject for commit in commits),
    )


def _sittings(commits: Sequence[Commit]) -> list[list[Commit]]:
    """`commits` come newest first, and each sitting has them oldest first."""
    sittings: dict[str, list[list[Commit]]] = defaultdict(list)
    # Commits of one second keep the order that git gives them.
    for commit in sorted(commits, key=lambda commit: -commit.authored)[::-1]:
        own = sittings[commit.email.lower()]
        if not own or commit.authored - own[-1][-1].authored > _PAUSE:
            own.append([])
        own[-1].append(commit)
    return [sitting for own in sittings.values() for sitting in own]


def _by_entry(
    sittings: list[list[Commit]], writing: Container[str]
) -> list[tuple[str, list[Commit]]]:
    """Cut the sittings after each commit that wrote an entry, and name each part by that commit.

    What a sitting did after its last entry belongs to that entry too.
    """
    parts: list[tuple[str, list[Commit]]] = []
    for sitting in sittings:
        ends = [at + 1 for at, commit in enumerate(sitting) if commit.hash in writing]
        names = [sitting[end - 1].hash for end in ends] or [""]
        bounds = pairwise([0, *ends[:-1], len(sitting)])
        parts += (
            (name, sitting[start:end]) for name, (start, end) in zip(names, bounds, strict=True)
        )
    return parts


def from_commits(
    commits: Sequence[Commit],
    is_work: Callable[[Commit], bool] = bool,
    writing: Container[str] = (),
) -> list[Session]:
    """A session's `head` is the commit that wrote its entry, if one of `writing` did."""
    relevant = [c for c in commits if c.hash in writing or (is_work(c) and not c.is_by_a_bot)]
    parts = [
        (name, list(filter(is_work, part)))
        for name, part in _by_entry(_sittings(relevant), writing)
    ]
    return [
        _sitting(part, name and part[0].subject)._replace(head=name) for name, part in parts if part
    ]


def _day(session: Session) -> str:
    moment = parse_stamp(session.ended)
    return moment.date().isoformat() if moment else ""


def _undated(heading: str) -> str:
    """The timeline shows the date beside it."""
    found = find_date(heading)
    rest = heading[found.end :].lstrip(" :—–-|") if found and not found.start else ""
    return rest if rest[:1].isalpha() else heading


def _from_entry(entry: LogEntry, age: int, file: str) -> Session:
    """`age` counts from the oldest entry, and orders those of one day."""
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


def _told(entry: Session, runs: Sequence[Session]) -> Session:
    runs = sorted(runs, key=lambda run: run.id)
    return runs[-1]._replace(
        summary=entry.summary,
        started=runs[0].started,
        commits=tuple(commit for run in runs for commit in run.commits),
        files=tuple(dict.fromkeys(file for run in runs for file in run.files))[:_MOST_FILES],
        done=entry.done + tuple(subject for run in runs for subject in run.done),
        file=entry.file,
        head="",
    )


def with_entries(
    sittings: Sequence[Session], entries: Sequence[LogEntry], file: str, commits: Sequence[str] = ()
) -> list[Session]:
    """Newest first. An entry joins the commits with which it was written, as `commits` names them.

    Failing that, a day's only entry takes that day's other commits.
    """
    logged = [_from_entry(entry, age, file) for age, entry in enumerate(reversed(entries))]
    written_in = dict(zip(reversed(commits), logged, strict=False))
    joined = {each.head: each for each in sittings if each.head and each.head in written_in}
    found = [_told(written_in[commit], [sitting]) for commit, sitting in joined.items()]
    taken = [written_in[commit] for commit in joined]
    days: dict[str, tuple[list[Session], list[Session]]] = defaultdict(lambda: ([], []))
    for session in (each for each in sittings if each.head not in joined):
        days[_day(session)][0].append(session._replace(head=""))
    for session in (each for each in logged if each not in taken):
        days[_day(session)][1].append(session)
    for runs, told in days.values():
        is_one = len(told) == 1 and len({run.actor for run in runs}) == 1
        found += [_told(told[0], runs)] if is_one else runs + told
    return sorted(found, key=lambda session: session.id, reverse=True)


def _journal_began(workspace: Workspace, recorded: Sequence[str]) -> tuple[float, tuple[str, ...]]:
    """When, and the commits that the first record accounts for."""
    first = read_sessions(workspace, recorded[-1:]).records
    starts = [epoch(session.started) for session in first]
    starts += [epoch(live.session.started) for live in read_open_sessions(workspace).records]
    starts += [moment.timestamp() for moment in map(id_moment, recorded[-1:]) if moment]
    return min(filter(None, starts), default=_YEAR_3000), first[0].commits if first else ()


def _from_git(
    workspace: Workspace,
    began: float,
    known: tuple[str, ...],
    made: Sequence["MadeCommit"],
    writing: Sequence[str],
) -> list[Session]:
    git = workspace.git
    head = head_commit(git)
    if not head:
        return []

    def compute() -> list[Session]:
        own = is_own(workspace)
        shorts, rebased = {each.short for each in made}, {(e.at, e.subject) for e in made}
        commits = [
            commit
            for commit in whole_log(git, head, _MOST_COMMITS)
            if 0 < commit.authored <= began and not commit.hash.startswith(known)
            if commit.short not in shorts and (commit.authored, commit.subject) not in rebased
        ]

        def is_work(commit: Commit) -> bool:
            return commit.hash in git.cut_off or not all(own(path) for path, _ in commit.contents)

        return list(from_commits(commits, is_work, set(writing)))

    about = (head, began, sorted(git.cut_off), writing, sorted(made))
    return workspace.cache.recall("sessions from commits", about, compute)


def _the_log(workspace: Workspace) -> tuple[Source, Progress]:
    """The progress file, or else the source with the most entries."""
    source, progress = read_progress_file(workspace)
    others = () if progress.entries else (each[:2] for each in read_sources(workspace))
    return max([(source, progress), *others], key=lambda pair: len(pair[1].entries))


def _commits_that_wrote(
    workspace: Workspace, source: Source, entries: Sequence[LogEntry]
) -> list[str]:
    """For each entry. One that was written with others, or on another day than it says, has ""."""
    lines = split_lines(source.text)
    written = (
        ages_in(workspace).of_lines(source.file, [lines[e.line - 1] for e in entries])
        if entries
        else []
    )
    shared = Counter(each.commit for each in written)
    return [
        each.commit
        if shared[each.commit] == 1
        and (not entry.date or abs(each.at - epoch(entry.date)) < _SLACK)
        else ""
        for entry, each in zip(entries, written, strict=True)
    ]


def inferred_sessions(
    workspace: Workspace,
    recorded: Sequence[str],
    made: Sequence["MadeCommit"] = (),
    *,
    to_share: bool = False,
) -> list[Session]:
    """List them, the newest first. `made` are the commits that agents were seen to make."""
    began, known = _journal_began(workspace, recorded)
    source, progress = _the_log(workspace)
    if to_share and not is_shared(workspace, source.file):
        progress = Progress()
    first_day = at_epoch(began).date().isoformat()
    lines = split_lines(source.text)
    heads = [lines[entry.line - 1] for entry in progress.entries]
    written = ages_in(workspace).of_lines(source.file, heads) if heads else []
    # What was written since the journal began tells of a session that it has recorded.
    entries = [
        entry
        for entry, age in zip(progress.entries, written, strict=True)
        if (entry.date and entry.date < first_day) or min(age.at, _YEAR_3000) <= began
    ]
    commits = _commits_that_wrote(workspace, source, entries)
    sittings = _from_git(workspace, began, known, made, sorted(filter(None, commits)))
    return with_entries(sittings, entries, source.file, commits)
