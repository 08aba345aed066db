"""The reader's pages for a place in a file, a task and an agent."""

from journal.history.links import read_named_file
from journal.history.story import in_short, story_so_far
from journal.repo.workspace import Workspace
from journal.sessions.model import LiveSession
from journal.status.model import Status
from journal.status.outline import section_at
from journal.text.moments import age, now
from journal.text.plain import without_emphasis
from journal.work.model import WORK_FIELDS, WorkState
from widgets.activity_rows import state_spans, words_rows
from widgets.markdown import file_page
from widgets.reader import Page, page_of
from widgets.rows import BLANK, Row, section, text_row
from widgets.story_rows import story_rows
from widgets.text_rows import inline
from widgets.work_rows import field_rows

_LATEST_LINES = 12
_TODO_MARKS = {"completed": ("☑ ", "good"), "in_progress": ("◐ ", "warn")}


def text_of(status: Status, workspace: Workspace, file: str) -> str:
    """Give a file's text: as the lists were made from it, if they were, so that lines agree."""
    sources = (*(each.source for each in status.sources), status.decisions_source)
    known = next((each.text for each in sources if each.file == file and each.text), None)
    return known or read_named_file(workspace, file)[1]


def place_page(status: Status, workspace: Workspace, file: str, first: int, last: int) -> Page:
    """Show a file from the heading above a line, with the lines up to `last` marked."""
    text = text_of(status, workspace, file)
    heading = section_at(file, text, first) if file.lower().endswith(".md") else None
    title = f"{file}:{first}" if last else file
    if heading and last:
        title += f" › {without_emphasis(heading.title)}"
    return file_page(title, file, text, first, last, heading.line if heading else 0)


def task_page(work: WorkState) -> Page:
    notes = [row for key in WORK_FIELDS for row in field_rows(work, key)]
    rows = [
        Row(inline(work.task, "bold"), (("◐ ", "warn"),)),
        BLANK,
        *(row._replace(most_lines=0) for row in notes),
        *(
            []
            if notes
            else [text_row("No notes yet. w notes the next action; - rules out.", "dim")]
        ),
    ]
    return page_of(f"Notes · {age(work.updated, now())}", rows)


def agent_page(status: Status, workspace: Workspace, live: LiveSession) -> Page:
    said = words_rows(status.words_of(live.session.id), live.last_message)
    todos = [
        Row(inline(todo.text), (_TODO_MARKS.get(todo.status, ("☐ ", "accent")),))
        for todo in live.todos
    ]
    story = in_short(story_so_far(workspace, live))
    about = live.asked or live.session.task
    rows = [
        Row(state_spans(live, now())),
        *(row._replace(most_lines=0) for row in said),
        BLANK,
        *section("Asked", [text_row(about)] if about else []),
        *section("To do", todos),
        *section("Lately", story_rows(story[-_LATEST_LINES:])),
    ]
    return page_of(f"{live.session.actor} · since {age(live.session.started, now())}", rows)
