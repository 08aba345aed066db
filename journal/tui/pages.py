"""What the reader shows of each kind of record, and a reader that loads its pages itself."""

import asyncio
from collections.abc import Callable, Hashable, Sequence

from textual import getters, work

from journal.decisions.model import Decision
from journal.evidence import RAN_OUTSIDE, CheckState, Evidence, short_test_name
from journal.history.model import StoryLine
from journal.history.show import commit_detail, read_named_file, show
from journal.history.story import in_short, read_story, story_so_far
from journal.history.timeline import Timeline
from journal.repo.git.commits import commits_named
from journal.repo.workspace import Workspace
from journal.sessions.model import LiveSession, Session
from journal.status.changes import numbered, read_diff
from journal.status.model import Status
from journal.status.outline import section_at
from journal.stores.failures import output_of_check
from journal.stores.model import SEEN_IN_STORE
from journal.text.moments import age, now
from journal.text.plain import strip_ansi, without_emphasis
from journal.tui.keys import key_for
from journal.tui.rows.markdown import entry_page, file_page, markdown_page
from journal.tui.rows.records import story_rows
from journal.tui.rows.text import inline
from journal.tui.rows.work import field_rows, state_spans, words_rows
from journal.tui.shell import REFUSALS, AppShell
from journal.work.model import WORK_FIELDS, WorkState
from widgets.code_pages import diff_page, output_page
from widgets.reader import Page, Reader, page_of
from widgets.rows import BLANK, Row, section, text_row

PageMaker = Callable[[Workspace], Page]
SECONDS_BEFORE_BLANKING = 0.3  # What is slower to read must not pass for the row before it.

_LATEST_LINES = 12
_WHO_RAN = {RAN_OUTSIDE: "run outside the journal", SEEN_IN_STORE: "run by an agent"}
_TODO_MARKS = {"completed": ("☑ ", "good"), "in_progress": ("◐ ", "warn")}


def text_page(title: str, text: str, tones: str = "") -> Page:
    return page_of(title, [text_row(line, tones) for line in text.splitlines()])


class PageReader(Reader):
    """Makes its page in a thread, and again whenever a running check that it shows says more."""

    app = getters.app(AppShell)
    _wanted: tuple[PageMaker, Hashable] | None = None

    def on_mount(self) -> None:
        self.watch(self.app, "check_output", self._follow_output, init=False)

    def _follow_output(self) -> None:
        if self.page.is_live:
            self.reload()

    def load(self, make: PageMaker, subject: Hashable = None) -> None:
        """Show a page. A newer one on the same subject keeps the user's place."""
        self._wanted = make, subject
        self.reload()

    @work(exclusive=True)
    async def reload(self) -> None:
        if not (self._wanted and self.display):
            return
        make, subject = self._wanted
        making = asyncio.ensure_future(asyncio.to_thread(self._make, make))
        try:
            await asyncio.wait([making], timeout=SECONDS_BEFORE_BLANKING)
            if not making.done() and subject != self.subject:
                self.show(text_page("", "Reading…", "dim"))
            self.show(await making, subject)
        finally:
            making.cancel()

    def _make(self, make: PageMaker) -> Page:
        try:
            return make(self.app.surveyed_workspace())
        except REFUSALS as error:
            return text_page("", str(error), "warn")


def text_of(workspace: Workspace, status: Status, file: str) -> str:
    """Give a file's text: as the lists were made from it, if they were, so that lines agree."""
    sources = (*(each.source for each in status.sources), status.decisions_source)
    known = next((source.text for source in sources if source.file == file and source.text), None)
    return known or read_named_file(workspace, file)[1]


def place_page(workspace: Workspace, status: Status, file: str, first: int, last: int = 0) -> Page:
    """Show a file from the heading above a line, with the lines up to `last` marked."""
    text = text_of(workspace, status, file)
    heading = section_at(file, text, first) if file.lower().endswith(".md") else None
    title = f"{file}:{first}" if last else file
    if heading and last:
        title += f" › {without_emphasis(heading.title)}"
    return file_page(title, file, text, first, last, heading.line if heading else 0)


def decision_page(workspace: Workspace, status: Status, decision: Decision) -> Page:
    facts = filter(None, (f"{decision.file}:{decision.line}", decision.day, decision.status))
    text = text_of(workspace, status, decision.file)
    return entry_page(" · ".join(facts), text, decision.line, decision.end_line)


def work_page(work: WorkState) -> Page:
    notes = [row._replace(most_lines=0) for key in WORK_FIELDS for row in field_rows(work, key)]
    keys = f"{key_for('note')} notes the next action, and {key_for('rule_out')} rules something out"
    step = Row(inline(work.task, "bold"), (("◐ ", "warn"),))
    rows = [step, BLANK, *(notes or [text_row(f"No notes yet: {keys}.", "dim")])]
    return page_of(f"Notes · {age(work.updated, now())}", rows)


def agent_page(workspace: Workspace, status: Status, live: LiveSession) -> Page:
    todos = [
        Row(inline(t.text), (_TODO_MARKS.get(t.status, ("☐ ", "accent")),)) for t in live.todos
    ]
    about = live.asked or live.session.task
    rows = [
        Row(state_spans(live, now())),
        *words_rows(status.words_of(live.session.id), live.last_message, most_lines=0),
        BLANK,
        *section("Asked", [text_row(about)] if about else []),
        *section("To do", todos),
        *section("Lately", story_rows(in_short(story_so_far(workspace, live))[-_LATEST_LINES:])),
    ]
    return page_of(f"{live.session.actor} · began {age(live.session.started, now())}", rows)


def session_page(workspace: Workspace, session: Session) -> Page:
    timeline = Timeline(workspace)
    # A record may be a part of an agent's conversation, which tells more.
    rows = (
        r.session
        for r in timeline.conversations.values()
        if session.id in {s.id for s in r.records}
    )
    session = next(rows, session)
    story = story_rows(in_short(read_story(timeline, session)))
    title = f"{session.actor} · {age(session.ended, now())}".removeprefix(" · ")
    return page_of(title, [Row(inline(session.summary, "bold")), BLANK, *story])


def uncommitted_page(workspace: Workspace, file: str) -> Page:
    lines = read_diff(workspace, file)
    absence = [] if lines else [text_row("No line differs from the last commit.", "dim")]
    return diff_page(file, lines, absence)


def commit_page(workspace: Workspace, commit: str) -> Page:
    detail = commit_detail(workspace, commit)
    subject, author, *body = detail.message.rstrip().split("\n")
    above = [text_row(subject, "bold"), text_row(author, "dim"), *map(text_row, body)]
    return diff_page(f"Commit {commit}", numbered(detail.diff, left_out=detail.left_out), above)


def check_page(workspace: Workspace, app: AppShell, check: CheckState, test: str = "") -> Page:
    """Show the newest run, at a failing test. The title tells of that same run."""
    above = [text_row(f"$ {check.command}", "heading")]
    if check.name == app.running_check:
        page = output_page(f"{check.name} · running…", strip_ansi(app.check_output), above)
        return page._replace(is_live=True)
    run = app.check_runs.get(check.name)
    facts = [check.name, check.outcome, check.at and age(check.at, now())]
    facts.append(_WHO_RAN.get(check.remark, ""))
    if check.evidence is Evidence.STALE:
        facts.append("the code has changed since")
    if run and run.state.remark == "cancelled":
        facts.append("a later run was cancelled" if check.at else "cancelled")
    remarks = ("" if check.remark in _WHO_RAN else check.remark, run.recollection if run else "")
    output = "\n\n".join(filter(None, (output_of_check(workspace, check).rstrip(), *remarks)))
    if not check.at:
        output = (
            f"Press {key_for('checks')} to {'run' if check.approved else 'read and approve'} it."
        )
    name = short_test_name(test or next(iter(check.failing), ""))
    return output_page(" · ".join(filter(None, facts)), strip_ansi(output), above, name)


def newest_run_page(workspace: Workspace, app: AppShell) -> Page:
    """Show the check that runs, or else the first that failed, or else the first."""

    def urgency(check: CheckState) -> tuple[bool, ...]:
        return check.name == app.running_check, check.result == "failed", check.approved

    if not app.status.checks:
        return text_page("Checks", f"No check is set. Press {key_for('checks')} to add one.", "dim")
    return check_page(workspace, app, max(app.status.checks, key=urgency))


def _edits_page(workspace: Workspace, session: Session, files: Sequence[str]) -> Page:
    """Show what the session committed of these files, or else how they differ now."""
    for commit in commits_named(workspace.git, session.commits).values():
        if not dict(commit.contents).keys().isdisjoint(files):
            lines = numbered(commit_detail(workspace, commit.hash).diff)
            title = f"As committed in {commit.short}"
            return diff_page(title, [line for line in lines if line.file in files])
    uncommitted = workspace.git.state.uncommitted if workspace.git.state else ()
    if changed := [file for file in files if file in uncommitted]:
        return diff_page(f"{changed[0]}, as it is now", read_diff(workspace, changed[0]))
    return text_page("Edited", "\n".join(files), "code")


def story_page(workspace: Workspace, session: Session, line: StoryLine) -> Page:
    """Show one line of a session's story in full."""
    title, link = f"{line.time} {line.kind}".strip(), line.link
    if link and link.kind == "commit":
        return commit_page(workspace, link.id)
    if line.kind == "edited":
        return _edits_page(workspace, session, (line.detail or line.text).split("\n"))
    if link:
        return markdown_page(title, show(workspace, link.id).text)
    if line.kind in ("failed", "passed"):
        above = [text_row(line.text, "code"), BLANK]
        return output_page(title, strip_ansi(line.detail or line.note), above)
    return markdown_page(title, line.text)
