"""`log`, `show`, `search` and `stats`."""

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from shutil import get_terminal_size

from journal.cli.call import Call, Runner, between_days, complain, positive, reports, styled
from journal.cli.json_output import failure_json, picked, session_json
from journal.cli.waiting import tell_waiting
from journal.history.charts import draw
from journal.history.model import REBUILD_MARK, Hit
from journal.history.record_text import when
from journal.history.search import search
from journal.history.show import show
from journal.history.statistics import read_statistics
from journal.history.timeline import list_sessions
from journal.sessions.model import Session
from journal.text.moments import at_epoch, clock, stamp
from journal.text.plain import counted


def _session_lines(sessions: Sequence[Session]) -> Iterator[str]:
    last_day = None
    for session in sessions:
        day, _, time = when(session.ended or session.started).partition(" ")
        if day != last_day:
            yield styled(day if session.ended or session.started else "Undated", "bold")
        last_day = day
        facts = (
            session.origin,
            session.actor,
            session.branch,
            session.seconds is not None and clock(session.seconds),
            session.commits and counted(len(session.commits), "commit"),
            session.id,
            session.where,
        )
        yield f"  {time if ':' in time else '':<5}  {session.summary}"
        yield styled(" " * 9 + " · ".join(fact for fact in facts if fact), "dim")


def _show_reading(done: int, total: int) -> None:
    tell_waiting(f"Reading the agents' conversations, {100 * done // total}%")


def log_command(parser: ArgumentParser) -> Runner:
    parser.epilog = (
        "Sessions from before the first recorded one are rebuilt from commits, and marked so."
    )
    parser.add_argument("text", nargs="*", metavar="WORDS", help="only sessions with these words")
    between_days(parser)
    parser.add_argument("--branch", default="", metavar="NAME", help="a part of the branch's name")
    parser.add_argument("--actor", default="", metavar="NAME", help="a person or an agent")
    parser.add_argument("-n", "--limit", type=positive, default=0, metavar="N", help="the newest N")
    reports(parser)

    def run(call: Call) -> None:
        wanted = {key: getattr(call.args, key) for key in ("since", "until", "branch", "actor")}
        text = " ".join(call.args.text)
        listing = list_sessions(
            call.workspace, **wanted, text=text, limit=call.args.limit, on_reading=_show_reading
        )
        for problem in listing.warnings:
            complain(problem)
        nothing = "No session yet. `journal in` starts one, and `journal out` records it."
        if text or any(wanted.values()):
            nothing = "No session matches."
        data = {"sessions": list(map(session_json, listing.records)), "warnings": listing.warnings}
        call.answer(data, _session_lines(listing.records) if listing.records else [nothing])

    return run


def show_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "The last four characters of a session's id are enough."
    parser.add_argument(
        "id",
        metavar="ID",
        help="of a session, note, task, failure or decision; or a handoff's topic",
    )
    reports(parser)

    def run(call: Call) -> None:
        shown = show(call.workspace, call.args.id)
        lines = shown.text.rstrip().replace("\r\n", "\n").split("\n")
        data = picked(shown, "kind id title file text where")
        if shown.story is not None:
            data["events"] = [
                {
                    "at": stamp(at_epoch(line.at)) if line.at else None,
                    "kind": line.kind,
                    "text": line.words,
                }
                for line in shown.story
            ]
        call.answer(data, (styled(row, "bold" * (row[:1] == "#")) for row in lines))

    return run


def _hit_lines(hit: Hit) -> Iterator[str]:
    yield styled(f"{hit.kind:<9}{hit.title}", "bold")
    if hit.snippet.strip("#*-|> ") != hit.title:
        yield f"{'':<9}{hit.snippet}"
    place = f"{hit.file}:{hit.line}" if hit.file else hit.id
    yield styled(f"{'':<9}{place}" + f" ({hit.where})" * bool(hit.where), "dim")


def search_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "Every word must be found, in any letter case, with or without its accents."
    parser.add_argument("words", nargs="+", metavar="WORDS", help="'\"a phrase\"' stays together")
    parser.add_argument("-n", "--limit", type=positive, default=50, metavar="N", help="default: 50")
    reports(parser)

    def run(call: Call) -> None:
        limit = call.args.limit
        hits = search(call.workspace, " ".join(call.args.words), limit=limit + 1)
        has_more, hits = len(hits) > limit, hits[:limit]
        rows = [line for hit in hits for line in _hit_lines(hit)]
        rows += [f"These are the best {limit}. --limit shows more."] * has_more
        data = {"results": [hit._asdict() for hit in hits], "more": has_more}
        call.answer(data, rows or ["Nothing matches."])

    return run


def stats_command(parser: ArgumentParser) -> Runner:
    parser.epilog = "What was not measured is shown as unknown, and is null in JSON."
    reports(parser)

    def run(call: Call) -> None:
        found = read_statistics(call.workspace)
        for problem in found.problems:
            complain(problem)
        data = picked(found, "sessions inferred seconds untimed") | {
            "days": [day._asdict() for day in found.days],
            "checks": [trend._asdict() for trend in found.checks],
            "repeated_failures": list(map(failure_json, found.repeated_failures)),
            "rebuild": {
                "seconds": found.rebuilds,
                "median": found.median_rebuild,
                "mark": REBUILD_MARK,
            },
            "warnings": found.problems,
        }
        rows = (
            styled(
                "".join(text for text, _ in row).rstrip(),
                "bold" * ("heading" in dict(row).values()),
            )
            for row in draw(found, get_terminal_size().columns)
        )
        call.answer(data, rows)

    return run
