"""The reader's pages for a session, a commit, and each line of a story."""

from journal.history.links import commit_detail
from journal.history.model import StoryLine
from journal.history.show import show
from journal.history.story import in_short, read_story
from journal.history.timeline import Timeline
from journal.repo.git.commits import commits_named
from journal.repo.workspace import Workspace
from journal.sessions.model import Session
from journal.status.changes import numbered, read_diff
from journal.text.moments import age, now
from widgets.code_pages import diff_page, output_page
from widgets.markdown import markdown_page
from widgets.reader import Page, page_of
from widgets.rows import BLANK, Row, text_row
from widgets.story_rows import story_rows
from widgets.text_rows import inline


def session_page(workspace: Workspace, session: Session) -> Page:
    timeline = Timeline(workspace)
    rows = (r.session for r in timeline.told.values() if session.id in {s.id for s in r.records})
    session = next(rows, session)
    story = story_rows(in_short(read_story(timeline, session)))
    title = f"{session.actor} · {age(session.ended, now())}".removeprefix(" · ")
    return page_of(title, [Row(inline(session.summary, "bold")), BLANK, *story])


def commit_page(workspace: Workspace, commit: str) -> Page:
    detail = commit_detail(workspace, commit)
    subject, author, *body = detail.message.rstrip().split("\n")
    above = [text_row(subject, "bold"), text_row(author, "dim"), *map(text_row, body)]
    return diff_page(f"Commit {commit}", numbered(detail.diff, left_out=detail.left_out), above)


def _edits_page(workspace: Workspace, session: Session, files: list[str]) -> Page:
    """Show what the session committed of these files, or else how they differ now."""
    commits = commits_named(workspace.git, session.commits).values()
    for commit in (c for c in commits if not dict(c.contents).keys().isdisjoint(files)):
        lines = numbered(commit_detail(workspace, commit.hash).diff)
        return diff_page(f"As committed in {commit.short}", [n for n in lines if n.file in files])
    uncommitted = workspace.git.state.uncommitted if workspace.git.state else ()
    if changed := [file for file in files if file in uncommitted]:
        return diff_page(f"{changed[0]}, as it is now", read_diff(workspace, changed[0]))
    return markdown_page("Edited", "".join(f"- `{file}`\n" for file in files))


def story_page(workspace: Workspace, session: Session, line: StoryLine) -> Page:
    """Raises JournalError for a commit or a record that is gone."""
    title, link = f"{line.time} {line.kind}".strip(), line.link
    if link and link.kind == "commit":
        return commit_page(workspace, link.id)
    if line.kind == "edited":
        return _edits_page(workspace, session, (line.detail or line.text).split("\n"))
    if link:
        return markdown_page(title, show(workspace, link.id).text)
    if line.kind in ("failed", "passed"):
        return output_page(title, line.detail or line.note, [text_row(line.text, "code"), BLANK])
    return markdown_page(title, line.text)
