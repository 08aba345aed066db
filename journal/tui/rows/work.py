"""The current step's notes, and what the agents, the checks and git are doing."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from itertools import zip_longest

from journal.checks.failures.model import Failure
from journal.evidence import CheckState, Evidence, short_test_name
from journal.handoffs.model import Handoff
from journal.repo.git.model import ChangedFile
from journal.sessions.model import PERSON, LiveSession
from journal.status.model import LastWords, Status
from journal.text.moments import age, at_epoch, clock, short_day, written_ago
from journal.text.plain import counted
from journal.tui.keys import key_for
from journal.tui.rows.progress import View, work_row
from journal.tui.rows.text import inline, unstressed
from journal.work.model import WORK_FIELDS, WorkState
from widgets import selections
from widgets.rows import BLANK, Row, first_few, folded, heading_row, section, text_row, trimmed
from widgets.selections import Fold
from widgets.tones import Span, Spans

MAIN_FIELDS = ("next", "hypothesis", "ruled_out")
_LABELS = {
    "next": "next action",
    "hypothesis": "hunch",
    "first_action": "start with",
    "prove_with": "proof",
}
_STATES = {
    "working": ("● ", "working", "good"),
    "waiting": ("◆ ", "waiting", "warn bold"),
    "stopped": ("■ ", "stopped", "dim"),
}
_DOUBTS = {Evidence.STALE: (", stale", "warn"), Evidence.CLAIMED: (", not run here", "dim")}
_INDENT: Spans = (("  ", ""),)
_MOST_EARLIER, _MOST_FAILING = 3, 4
_FEWEST_CHANGES, _MOST_CHANGES = 8, 500
_MOST_LATELY, _FEWEST_COMMITS = 8, 3
_WIDTH_FOR_COLUMNS = 50


def field_label(key: str) -> str:
    return _LABELS.get(key, WORK_FIELDS[key].label)


def field_rows(work: WorkState, key: str, width: int = 80) -> list[Row]:
    """List one kind of note. In a narrow pane, the text wraps under its label."""
    texts, is_paths = WORK_FIELDS[key].items(work), WORK_FIELDS[key].holds_paths
    prefix: Spans = ((f"  {field_label(key):<13}", "dim"),)
    label: Spans = ()
    if width < _WIDTH_FOR_COLUMNS:
        prefix, label = _INDENT, ((f"{field_label(key)}: ", "dim"),)
    rows = []
    for group in [texts] if is_paths and texts else [(text,) for text in texts]:
        spans = ((", ".join(group), "code"),) if is_paths else inline(group[0])
        message = selections.WorkNoteSelected((work, key, group))
        rows.append(Row((*label, *spans), prefix, (), (key, group), message, 4, key != "next"))
    return rows


def note_rows(view: View, work: WorkState) -> list[Row]:
    """List the main notes, and fold the others."""
    rows = [row for key in MAIN_FIELDS for row in field_rows(work, key, view.width)]
    others = [key for key in WORK_FIELDS if key not in MAIN_FIELDS]
    rest = [row for key in others for row in field_rows(work, key, view.width)]
    if rest[1:]:
        title = ((f"{len(rest)} more notes", "dim"),)
        return rows + folded(Fold(work.file, "notes"), title, rest.copy, view.opened)
    return rows + rest


def words_rows(words: LastWords | None, text: str = "", most_lines: int = 3) -> list[Row]:
    """Show what an agent said or asked, and what speaks against it."""
    text = text or (words.text if words else "")
    rows = [text_row(f"“{text}”", "dim", 2, most_lines)] if text else []
    if words and words.contradiction:
        rows.append(text_row(f"but {words.contradiction.replace('`', '')}", "bad", 2))
    return rows


def state_spans(live: LiveSession, current: datetime) -> Spans:
    """Name an open session and its state, such as "◆ claude in side · waiting 2 min"."""
    mark, state, tones = _STATES.get(live.state, ("● ", clock(live.seconds), "good"))
    if live.left_open:
        mark, state, tones = "◌ ", "left open", "dim"
    since = written_ago(live.state_since, current) if live.state else ""
    lasting = f" {since.removesuffix(' ago')}" if since.endswith(" ago") else ""
    lasting = lasting.replace(" ", "\N{NO-BREAK SPACE}")
    return (
        (mark, tones),
        (live.session.actor, "bold"),
        (f" in {live.worktree} · " if live.worktree else " · ", "dim"),
        (state, tones),
        (lasting + (live.interruption and f" ({live.interruption})"), "dim"),
    )


def agents_here(status: Status) -> list[LiveSession]:
    """List the open sessions of all worktrees, but for the person's own, which is in the bar."""
    here = (live for live in status.open_sessions if live.session.key != PERSON)
    return [*here, *status.worktree_sessions]


def agent_rows(view: View, sessions: Sequence[LiveSession]) -> list[Row]:
    """List open sessions, those that wait first."""
    status, rows = view.status, []
    for live in sorted(sessions, key=lambda live: live.state != "waiting"):
        mark, *spans = state_spans(live, view.current)
        rows.append(
            Row(tuple(spans), (mark,), (), live.session.id, selections.AgentSelected(live), 2)
        )
        if about := live.asked or live.session.task:
            rows.append(
                Row(unstressed(about), _INDENT, most_lines=1 if live.worktree else 2, folds=True)
            )
        if live.state in ("waiting", "stopped"):
            rows += words_rows(status.words_of(live.session.id), live.last_message)
    return rows


def check_spans(check: CheckState, running: str = "") -> Spans:
    """Give a check's name and result. Only a result for this very code has its colour."""
    name = (f"{check.name} ", "")
    if check.name == running:
        return name, ("running…", "accent")
    if check.result == "not run" or check.evidence is None:
        return name, ("not run" if check.approved else "not approved", "dim")
    mark, tones = ("✓", "good") if check.result == "passed" else ("✗", "bad")
    if check.ran_no_tests:
        mark, tones = "!", "warn"
    if check.evidence in _DOUBTS:
        mark, tones = check.evidence.glyph, "dim"
    return name, (f"{mark} {check.outcome}", tones), _DOUBTS.get(check.evidence, ("", ""))


def _failing_rows(check: CheckState, tests: Sequence[tuple[str, str]]) -> list[Row]:
    tones, rows = "dim" if check.evidence is Evidence.STALE else "bad", []
    for name, place in tests:
        spans, key = ((short_test_name(name), tones),), ("failing", check.name, name)
        message = selections.FailingTestSelected((check, name, place))
        rows.append(Row(spans, _INDENT, (), key, message, 2, folds=True))
    return rows


def check_rows(view: View, checks: Sequence[CheckState]) -> list[Row]:
    """List checks, each with its failing tests."""
    rows = []
    for check in checks:
        when = age(check.at, view.current) if check.at and check.name != view.running else ""
        aside = " · ".join(filter(None, ("on save" if check.name in view.on_save else "", when)))
        spans = (
            *check_spans(check, view.running),
            (f"  {aside}" if view.width > 34 else "", "faint"),
        )
        rows.append(Row(spans, (), (), ("check", check.name), selections.CheckSelected(check), 1))
        tests = list(zip_longest(check.failing, check.places[: len(check.failing)], fillvalue=""))
        fold = Fold(check.name, "failing")
        rows += first_few(tests, _MOST_FAILING, partial(_failing_rows, check), fold, view.opened)
    return rows


def line_counts(added: int, removed: int) -> Spans:
    return (f" +{added}" if added else "", "good"), (f" −{removed}" if removed else "", "bad")


def _changed_file_rows(changes: Sequence[ChangedFile]) -> list[Row]:
    rows = []
    for change in changes[:_MOST_CHANGES]:
        folder, _, name = change.path.rpartition("/")  # The name leads, since the end may be cut.
        state = (
            change.state and f" {change.state}",
            "bad" if change.state == "conflict" else "dim",
        )
        spans = ((name, ""), (folder and f"  {folder}", "faint"))
        suffix = (state, *line_counts(change.added, change.removed))
        message = selections.ChangeSelected(change.path)
        rows.append(Row(spans, _INDENT, suffix, ("change", change.path), message, 1))
    if changes[_MOST_CHANGES:]:
        rows.append(text_row("The rest are not listed.", "dim", 2))
    return rows


def uncommitted_rows(view: View, most: int) -> list[Row]:
    if not (changes := view.status.changes):
        return []
    counts = line_counts(sum(file.added for file in changes), sum(file.removed for file in changes))
    heading = heading_row("Changes", counted(len(changes), "file"))._replace(suffix=counts)
    return [
        heading,
        *first_few(changes, most, _changed_file_rows, Fold("", "changes"), view.opened),
    ]


def problem_rows(view: View) -> list[Row]:
    rows = []
    for problem in view.status.problems:
        key, message = ("warning", problem.message), selections.ProblemSelected(problem)
        rows.append(Row(((problem.message, "bad"),), (("⚠ ", "bad"),), (), key, message, 4, True))
    return rows


def finding_rows(view: View) -> list[Row]:
    rows = []
    for finding in view.status.findings():
        mark = ("» ", "accent") if finding.is_news else ("⚠ ", "warn")
        key, message = ("warning", finding.id), selections.FindingSelected(finding)
        rows.append(Row(((finding.text, ""),), (mark,), (), key, message, 3, folds=True))
    return rows


def outcome_span(exit_code: int | None) -> Span:
    return {None: ("ran ", "dim"), 0: ("passed ", "good")}.get(exit_code, ("failed ", "bad"))


def _when(at: float, current: datetime) -> Spans:
    moment, today = at_epoch(at), current.date()
    words = f"{moment:%H:%M}" if moment.date() == today else short_day(str(moment.date()), today)
    return ((f"{words} ", "dim"),)


def _event_rows(view: View) -> list[tuple[float, Row]]:
    """List the latest of each command and each edit that a hook reported, with its time."""
    rows = []
    for live in view.status.open_sessions:
        who = "" if live.session.key == PERSON else f"{live.session.actor} "
        reported = (e for e in live.events[-10 * _MOST_LATELY :] if e.kind in ("edit", "command"))
        for what, event in {(e.kind, e.text, e.exit_code): e for e in reported}.items():
            deed = ("edited ", "dim") if event.kind == "edit" else outcome_span(event.exit_code)
            remark = (event.remark and f" ({event.remark})", "warn")
            spans, key = ((who, "code"), deed, (event.text, ""), remark), (event.at, who, what)
            message = selections.AgentSelected(live)
            rows.append((event.at, Row(spans, _when(event.at, view.current), (), key, message, 1)))
    return sorted(rows, key=lambda pair: -pair[0])


def _lately_rows(view: View) -> list[Row]:
    """List events and commits, the newest first. However busy an agent is, some commits stay."""
    events, rows = _event_rows(view)[: _MOST_LATELY - _FEWEST_COMMITS], []
    for commit in view.status.recent[: _MOST_LATELY - len(events)]:
        while events and events[0][0] > commit.at:
            rows.append(events.pop(0)[1])
        subject = (commit.subject.strip(), "" if commit.is_work else "dim")
        spans, when = ((f"{commit.short} ", "code"), subject), _when(commit.at, view.current)
        message = selections.CommitSelected(commit.short)
        rows.append(Row(spans, when, (), ("commit", commit.short), message, 2, folds=True))
    return rows + [row for _, row in events]


def _failure_row(failure: Failure) -> Row:
    times = f" ×{len(failure.seen)}" if len(failure.seen) > 1 else ""
    spans = ((failure.headline, ""), (times, "bad"), (f"  {failure.unsaid_place}", "code"))
    key, message = ("failure", failure.id, times), selections.FailureSelected(failure)
    return Row(spans, (("✗ ", "bad"),), (), key, message, 4, folds=True)


def _handoff_row(handoff: Handoff) -> Row:
    elsewhere = handoff.other_branch and f" (on {handoff.other_branch})"
    spans = ((handoff.topic, "bold"), (f"  {handoff.description}{elsewhere}", "dim"))
    key, message = ("handoff", handoff.file), selections.HandoffSelected(handoff)
    return Row(spans, (("⇢ ", "accent"),), (), key, message, 4, folds=True)


def _left_row(view: View, work: WorkState) -> Row:
    """Show a step that was taken up and left, with who has it or where it is."""
    sessions, git = view.status.open_sessions, view.status.git
    actors = (live.session.actor for live in sessions if live.session.task_id == work.id)
    is_here = work.branch in ("", git and git.branch)
    return work_row(work, next(actors, "paused" if is_here else f"on {work.branch}"))


def _last_session_rows(view: View) -> list[Row]:
    status = view.status
    last = status.last_conversation or status.last_session
    if status.last_session_problem or last is None:
        return []
    origin = f"{last.actor}, {age(last.ended, view.current)}"
    if last.branch not in ("", status.git and status.git.branch):
        origin += f", on {last.branch}"
    message = selections.SessionSelected(last)
    summary = Row(inline(last.summary), (), (), ("last", last.id), message, 3, folds=True)
    return section("Last session", [summary, *words_rows(status.words_of(last.id))], origin)


def earlier_rows(view: View) -> list[Row]:
    """List what is still open from before, and what happened lately."""
    status, rows = view.status, []
    # A check's own row tells of its failure.
    commands = {check.command for check in status.checks if check.result != "not run"}
    failures = [each for each in status.failures if each.is_open and each.command not in commands]
    for heading, listed in (
        ("Failed commands", list(map(_failure_row, failures))),
        ("Handoffs", [_handoff_row(each) for each in status.handoffs if each.actionable]),
        ("Also under way", [_left_row(view, work) for work in status.tasks.waiting()]),
    ):
        fold = Fold("", heading)
        rows += section(heading, first_few(listed, _MOST_EARLIER, list, fold, view.opened))
    return trimmed([*rows, *_last_session_rows(view), *section("Lately", _lately_rows(view))])


def work_rows(view: View) -> list[Row]:
    """Fill WORK, with what is live before what is earlier."""
    if work := view.status.tasks.active:
        invitation = text_row(f"Press {key_for('note')} to note the next action.", "faint", 2)
        now = [work_row(work), *(note_rows(view, work) or [invitation])]
    elif any(live.session.key == PERSON for live in view.status.open_sessions):
        now = [text_row(f"Press {key_for('work_on_it')} on a step to work on it.", "dim")]
    else:
        now = [text_row(f"Press {key_for('clock_in')} to clock in.", "dim")]
    groups = [
        problem_rows(view),
        now,
        agent_rows(view, agents_here(view.status)),
        check_rows(view, view.status.checks),
        uncommitted_rows(view, max(_FEWEST_CHANGES, view.height - len(now))),
        agent_rows(view, view.status.waiting_elsewhere),
        finding_rows(view),
    ]
    rows = [row for group in groups if group for row in (*group, BLANK)]
    if len(rows) > view.height + 1:  # What is live must be in view.
        rows = [*(row for row in rows if row is not BLANK), BLANK]
    return trimmed([*rows, *earlier_rows(view)])
