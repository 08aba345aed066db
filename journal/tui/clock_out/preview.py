"""What a clock-out will write, in words."""

from journal.clock.clock_out import ClockOut, plan_clock_out
from journal.clock.draft import checks_that_ran
from journal.errors import JournalError
from journal.evidence import check_summary
from journal.repo.plan import JOURNAL, Change
from journal.repo.plan_text import change_diff
from journal.repo.workspace import Workspace
from journal.text.plain import counted, some
from journal.tui.clock_out.checklist import Checklist
from widgets.clock_out_rows import observed_rows
from widgets.key_hints import with_keys
from widgets.rows import BLANK, Row, section, text_row, trimmed
from widgets.text_rows import inline, prose_row
from widgets.work_rows import field_label


def _edit_rows(change: Change, encoding: str) -> list[Row]:
    """Show the lines that the user's own file gains and loses."""
    changed = [(line[:1], line[1:]) for line in change_diff(change, encoding)[2:]]
    changed = [(mark, text) for mark, text in changed if mark in "+-" and text.strip()]
    # An item that only gets another number is no news.
    words = {(mark, text.lstrip("0123456789")) for mark, text in changed}
    rows = []
    for mark, text in changed:
        is_renumbered = {(each, text.lstrip("0123456789")) for each in "+-"} <= words
        if not is_renumbered and not text.startswith("<!--"):
            row = prose_row(text)
            if mark == "-":
                row = row._replace(spans=tuple((part, "faint") for part, _ in row.spans))
            sign = ("+ ", "good") if mark == "+" else ("− ", "bad")
            rows.append(row._replace(prefix=(sign, *row.prefix)))
    return rows


def _note_rows(request: ClockOut) -> list[Row]:
    notes = [*request.work.texts.items()]
    notes += [(key, text) for key, texts in request.work.add.items() for text in texts]
    return [Row(inline(text), ((f"{field_label(key):<13}", "dim"),)) for key, text in notes]


def preview_rows(workspace: Workspace, checklist: Checklist) -> list[Row]:
    app, seen = checklist.app, checklist.observations
    request = checklist.request(app.status)
    ran = checks_that_ran(app.status.checks, checklist.opened)
    try:
        named = request._replace(summary=request.summary.strip() or "…")
        planned = plan_clock_out(workspace, app.caller, named, ran)
    except JournalError as error:
        return [text_row(line, "bad") for line in str(error).splitlines()]
    rows = [text_row(with_keys(remark), "dim") for remark in planned.plan.remarks]
    rows += [BLANK] if rows else []
    for change in planned.plan.visible():
        if not change.file.startswith(f"{JOURNAL}/"):
            edits = _edit_rows(change, workspace.config.encoding)
            rows += section(change.file, edits, "new" if change.old is None else "")
    rows += section("Notes on the step", _note_rows(request))
    session = planned.session
    commits = [c for c in seen.observed.commits if c.short in session.commits] if seen else []
    sizes = {"commit": len(session.commits), "file": len(session.files)}
    facts = [counted(size, noun) for noun, size in sizes.items() if size] or ["No commit or change"]
    facts += [f"until {request.at:%a %H:%M}"] if request.at else []
    files = [text_row(some(session.files, 6), "dim")] if session.files else []
    facts += [check_summary(check) for check in ran]
    work = observed_rows(commits, seen.sizes, seen.observed.commands) if seen else []
    return trimmed(
        [*rows, *section("A record of this session", [text_row(", ".join(facts)), *files, *work])]
    )
