"""The top bar: branch, commit, uncommitted changes, the clock, the checks and the context."""

from journal.evidence import CheckState, Evidence
from journal.repo.model import Config
from journal.sessions.model import LiveSession
from journal.status.model import Status
from journal.text.moments import clock
from journal.tui.rows.text import unstressed
from journal.tui.rows.work import check_spans
from widgets.bars import Part
from widgets.tones import Spans, cut, safe

_METER_CELLS = 10


def _git(status: Status) -> Part:
    git = status.git
    if git is None:
        return Part(((("no git" if status.no_git else "…", "dim"),),))
    branch: Spans = ((git.branch or "detached", "accent"),)
    commit = (f" {git.head[:7] if git.head else 'no commit'}", "dim")
    changes = (f" +{len(git.uncommitted)}" if git.uncommitted else "", "warn")
    forms = (
        (*branch, commit, changes),
        (*cut(branch, 18), commit, changes),
        (*cut(branch, 10), changes),
        (),
    )
    return Part(forms, 5)


def _clock(status: Status, live: LiveSession | None, elapsed: float) -> Part:
    if live is None:
        return Part(((("○ not clocked in", "dim"),), (("○ out", "dim"),), ()), 6, "clock_in")
    time = (
        f"● {clock(live.seconds + (0 if live.asleep else elapsed))}",
        "warn" if live.left_open else "good",
    )
    step: Spans = unstressed(f" {status.tasks.active.task}") if status.tasks.active else ()
    return Part(tuple((time, *cut(step, width)) for width in (60, 24, 12, 0)), 9, "clock_out")


def _urgency(check: CheckState, running: str) -> tuple[bool, ...]:
    stale = check.evidence is Evidence.STALE
    return check.name == running, check.result == "failed", stale, check.result == "not run"


def _checks(status: Status, running: str) -> Part:
    if not status.checks:
        absence = (("no checks", "dim"),) if status.git or status.no_git else ()
        return Part((absence, ()), 7, "checks", True)
    every = tuple(span for c in status.checks for span in (("  ", ""), *check_spans(c, running)))
    worst = check_spans(max(status.checks, key=lambda check: _urgency(check, running)), running)
    return Part((every[1:], worst, worst[1:], worst[1:2]), 6, "checks", True)


def _context(status: Status, config: Config) -> Part:
    """Show how full the fullest context is, of the agents that report theirs."""
    figures = [live.context_percent for live in status.open_sessions]
    percent = max((figure for figure in figures if figure is not None), default=None)
    if percent is None:
        return Part(((),))
    is_full = percent >= config.context_warn
    tones = "bad" if is_full else "warn" if percent >= config.context_mark else "good"
    filled = round(percent * _METER_CELLS / 100)
    marks = {limit * _METER_CELLS // 100 for limit in (config.context_mark, config.context_warn)}
    meter = tuple(
        ("┃" if at in marks else "━" if at < filled else "─", tones if at < filled else "faint")
        for at in range(_METER_CELLS)
    )
    figure = (f"{percent:.0f}%", tones)
    advice = (" time for a handoff" if is_full else "", tones)
    forms = (
        (("context ", "dim"), *meter, (" ", ""), figure, advice),
        (("context ", "dim"), figure),
        (figure,),
        (figure,) if is_full else (),
    )
    return Part(forms, 8, "", True)


def _name(status: Status) -> Part:
    name: Spans = ((status.name, "bold"),)
    return Part((name, cut(name, 20), cut(name, 12)), 2, "projects")


def _who_waits(status: Status) -> str:
    agents = [live.session.actor for live in status.waiting_agents()]
    agents += [f"{live.session.actor} in {live.worktree}" for live in status.waiting_elsewhere]
    return f"{len(agents)} agents are" if agents[1:] else "".join(f"{name} is" for name in agents)


def _waiting(status: Status) -> Part:
    if not (who := _who_waits(status)):
        return Part(((),))
    forms = (f"◆ {who} waiting", f"◆ {who.rpartition(' ')[0]} waiting", "◆ waiting")
    return Part(tuple(((text, "warn bold"),) for text in forms), 4, "work", True)


def _warnings(status: Status) -> Part:
    count = len(status.problems) + sum(not each.is_news for each in status.findings())
    return Part((((f"⚠ {count}", "warn"),) if count else (), ()), 8, "warnings", True)


def terminal_title(status: Status) -> str:
    who = _who_waits(status)
    return safe(f"◆ {who} waiting · {status.name}" if who else f"{status.name} · journal")


def status_parts(
    status: Status, config: Config, own: LiveSession | None, elapsed: float, running: str
) -> list[Part]:
    """List the parts of the bar. `elapsed` is the time since the status was read."""
    return [
        _name(status),
        _git(status),
        _clock(status, own, elapsed),
        _warnings(status),
        _checks(status, running),
        _context(status, config),
        _waiting(status),
    ]
