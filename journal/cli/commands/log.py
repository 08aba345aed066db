"""`log` and `search`, which load no more than they need."""

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence

from journal.cli.call import Call, Runner, between_days, positive, reports, show_error, styled
from journal.cli.json_output import session_json
from journal.cli.waiting import tell_waiting
from journal.history.model import Hit, SessionFilter, when
from journal.history.search import search
from journal.history.timeline import list_sessions
from journal.sessions.model import Session
from journal.text.moments import clock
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
        args = call.args
        wanted = SessionFilter(args.since, args.until, args.branch, args.actor, " ".join(args.text))
        listing = list_sessions(call.workspace, wanted, limit=args.limit, on_reading=_show_reading)
        for problem in listing.warnings:
            show_error(problem)
        nothing = "No session yet. `journal in` starts one, and `journal out` records it."
        if any(wanted):
            nothing = "No session matches."
        data = {"sessions": list(map(session_json, listing.records)), "warnings": listing.warnings}
        call.answer(data, _session_lines(listing.records) if listing.records else [nothing])

    return run


def _hit_lines(hit: Hit) -> Iterator[str]:
    yield styled(f"{hit.kind:<9}{hit.title}", "bold")
    if hit.snippet.strip("#*-|> ") != hit.title:
        yield f"{'':<9}{hit.snippet}"
    place = f"{hit.file}:{hit.line}" if hit.file else hit.id
    yield styled(f"{'':<9}{place} ({hit.where})" if hit.where else f"{'':<9}{place}", "dim")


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
        if has_more:
            rows.append(f"These are the best {limit}. --limit shows more.")
        data = {"results": [hit._asdict() for hit in hits], "more": has_more}
        call.answer(data, rows or ["Nothing matches."])

    return run
