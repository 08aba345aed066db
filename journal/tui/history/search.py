"""Search as you type, over every kind of record."""

import asyncio
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import ClassVar

from rich.cells import cell_len
from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container

from journal.history.model import Hit
from journal.history.ranking import Document, find, query_words, spans
from journal.history.search import placed, read_corpus
from journal.history.show import hit_link, hit_text
from journal.history.timeline import OnProgress
from journal.repo.workspace import Workspace
from journal.text.moments import id_moment
from journal.tui.history.tab import with_progress
from journal.tui.keys import HELP_WHILE_TYPING, bind
from journal.tui.pages import PageReader
from journal.tui.rows.markdown import markdown_page
from journal.tui.screen import JournalScreen
from widgets.fields import TextInput
from widgets.line_list import LineList
from widgets.reader import Page
from widgets.rows import Row, text_row
from widgets.selections import Selected
from widgets.tones import Span, Spans, plain

_MOST_HITS = 100
_INVITATION = (
    "Sessions, handoffs and their revisions, notes, steps, failures, decisions, progress and its "
    'archive. Every word must be found; "a phrase" stays together.'
)


class HitSelected(Selected[Hit]):
    """A record or a line that holds the words."""


def _highlighted(line: Spans, words: Sequence[str]) -> Spans:
    marked: list[Span] = []
    for text, tones in line:
        inside = {at for start, end in spans(text, words) for at in range(start, end)}
        for is_match, run in groupby(range(len(text)), inside.__contains__):
            marked.append(("".join(text[at] for at in run), "match" if is_match else tones))
    return tuple(marked)


def _near_match(text: str, words: Sequence[str], room: int) -> str:
    """Cut the start of a line, if a narrow pane would not show its match otherwise."""
    start, end = next(iter(spans(text, words)), (0, 0))
    if cell_len(text[:end]) < room:
        return text
    first = max(start - room // 6, 0)
    while first and cell_len(text[first - 1 :]) < room:
        first -= 1
    return "…" + text[first:]


def _hit_rows(hits: Sequence[Hit], words: Sequence[str], width: int) -> list[Row]:
    rows = []
    for hit in hits:
        kind = f"{'step' if hit.kind == 'task' else hit.kind:<9}"
        moment = id_moment(hit.id) if hit.kind == "session" and width >= 56 else None
        place = f" {hit.where}" if hit.where else f" {moment:%Y-%m-%d}" if moment else ""
        room = width - len(kind) - len(place) - 4
        # A line of a file has no title but its own start.
        is_whole = not hit.id or (hit.title in hit.snippet and spans(hit.title, words))
        title = _near_match(hit.title if hit.id else hit.snippet, words, room)
        line = Row(_highlighted(((title, ""),), words), ((kind, "accent"),), ((place, "dim"),))
        rows.append(
            line._replace(key=hit, message=HitSelected(hit), most_lines=2 if is_whole else 1)
        )
        if not is_whole:
            snippet = _highlighted(((_near_match(hit.snippet, words, room), "dim"),), words)
            rows.append(Row(snippet, ((" " * len(kind), ""),), most_lines=2))
    return rows


def _hit_page(workspace: Workspace, hit: Hit, words: Sequence[str]) -> Page:
    """Show the record that was hit, from near its first match."""
    page = markdown_page(f"{hit.file}:{hit.line}" if hit.file else hit.id, hit_text(workspace, hit))

    def draw(at: int, width: int) -> list[Row]:
        return [row._replace(spans=_highlighted(row.spans, words)) for row in page.draw(at, width)]

    first = next((at for at, line in enumerate(page.lines) if spans(str(line), words)), 0)
    return page._replace(draw=draw, marked=range(first, first + 1))


class SearchScreen(JournalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter", "open", "open", "Go to the hit", priority=True),
        bind("down", "step(1)", "next", "Go to the next hit", priority=True),
        bind("up", "step(-1)", "before", "Go to the hit before", priority=True),
        bind("pagedown", "page(1)", "page", "Go a page down", show=False, priority=True),
        bind("pageup", "page(-1)", "page up", "Go a page up", show=False, priority=True),
        bind("escape", "back", "back", "Go back"),
        HELP_WHILE_TYPING,
    ]
    AUTO_FOCUS = "Input"

    def __init__(self) -> None:
        super().__init__()
        self._input = TextInput("words", hint="Search every record")
        self._hits, self._reader = LineList("Hits", classes="pane fills"), PageReader()
        self._hits.steered = True
        self._hits.can_focus = self._reader.can_focus = self._reader.display = False
        self._workspace = self.app.workspace  # It remembers where each record lives.
        self._corpus: list[Document] = []
        self._is_read = asyncio.Event()
        self._is_current = asyncio.Event()  # The hits are those of what is typed.

    def compose(self) -> ComposeResult:
        with Container(id="query", classes="pane") as query:
            query.border_title = plain("Search")
            yield self._input
        yield from (Container(self._hits, self._reader, id="hits"), self.footer)

    def on_mount(self) -> None:
        self._read()

    @work
    async def _read(self) -> None:
        def read(_: Workspace, report: OnProgress) -> list[Document]:
            return read_corpus(self._workspace, lambda count: report(count, 0))

        self._hits.show([text_row(_INVITATION, "dim")])
        self._corpus = await with_progress(self.app, self._hits, read) or []
        self._is_read.set()

    def on_input_changed(self) -> None:
        self._is_current.clear()
        self._search()

    def _find(self, typed: str) -> list[Hit]:
        return placed(self._workspace, find(self._corpus, typed, _MOST_HITS + 1))

    @work(exclusive=True, group="search")
    async def _search(self) -> None:
        await self._is_read.wait()
        await asyncio.sleep(0.01)  # Pasted letters come one by one.
        words = query_words(self._input.value)
        hits = await asyncio.to_thread(self._find, self._input.value)
        width = self.size.width // 2 if self.has_class("wide") else self.size.width
        absence = text_row("Nothing matches." if words else _INVITATION, "dim")
        self._hits.clear()
        self._hits.show(_hit_rows(hits[:_MOST_HITS], words, width - 2) or [absence])
        count = f"the best {_MOST_HITS}" if len(hits) > _MOST_HITS else f"{len(hits)} found"
        self._hits.border_subtitle = plain(count) if words else None
        self._reader.display = bool(hits) and (self.has_class("wide") or self.has_class("roomy"))
        self._hits.announce()
        self._is_current.set()

    def on_hit_selected(self, message: HitSelected) -> None:
        words = query_words(self._input.value)
        self._reader.load(partial(_hit_page, hit=message.record, words=words), message.record)

    def action_step(self, step: int) -> None:
        self._hits.action_step(step)

    def action_page(self, step: int) -> None:
        self._hits.action_page(step)

    async def action_open(self) -> None:
        """Open the hit under the cursor, once the hits are those of all that was typed."""
        if self._input.value:
            await self._is_current.wait()
        hit = self._hits.record(HitSelected)
        if hit and (link := await self.app.attempt(hit_link, hit)):
            await self.app.follow(link)
