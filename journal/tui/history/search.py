"""Search as you type, over every kind of record."""

import asyncio
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container

from journal.history.links import hit_link, hit_text
from journal.history.model import Hit
from journal.history.ranking import Document, find, query_words
from journal.history.search import placed, read_corpus
from journal.tui.base.screen import JournalScreen, bind
from journal.tui.history.tab import in_background, with_progress
from widgets.fields import TextInput
from widgets.hit_rows import highlighted, hit_rows
from widgets.line_list import LineList
from widgets.links import record_rows
from widgets.rows import text_row
from widgets.tones import plain

_MOST_HITS = 100
_INVITATION = (
    "Sessions, handoffs and their revisions, notes, tasks, failures, decisions, progress and its "
    'archive. Every word must be found; "a phrase" stays together.'
)


class SearchScreen(JournalScreen):
    DEFAULT_CSS = """
    SearchScreen #query { height: 3; padding: 0 1; }
    SearchScreen.short #query { height: 1; }
    SearchScreen #query > Input { background: $background; background-tint: transparent; }
    SearchScreen #found { height: 1fr; layout: horizontal; }
    SearchScreen #found > LineList { width: 1fr; height: 1fr; }
    SearchScreen #preview { display: none; }
    SearchScreen.wide #preview { display: block; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("enter", "open", "open", "Go to the hit", priority=True),
        bind("down", "step(1)", "next", "Go to the next hit", priority=True),
        bind("up", "step(-1)", "before", "Go to the hit before", priority=True),
        bind("pagedown", "page(1)", "page", "Go a page down", show=False, priority=True),
        bind("pageup", "page(-1)", "page", "Go a page up", show=False, priority=True),
        bind("escape", "back", "back", "Go back"),
        bind("f1", "app.help", "help", "Show the keys of this screen"),
    ]
    AUTO_FOCUS = "Input"

    def __init__(self) -> None:
        super().__init__()
        self._input = TextInput("words", hint="Search every record")
        self._query = Container(self._input, id="query")
        self._query.border_title = plain("Search")
        self._hits = LineList("Hits", classes="pane")
        self._preview = LineList(id="preview", classes="pane")
        self._hits.steered = True
        self._hits.can_focus = self._preview.can_focus = False
        self._workspace = self.journal.workspace  # It remembers where each record lives.
        self._corpus: list[Document] = []
        self._is_read = asyncio.Event()
        self._is_current = asyncio.Event()  # the hits are those of what is typed

    def compose(self) -> ComposeResult:
        yield self._query
        yield Container(self._hits, self._preview, id="found")
        yield self.footer

    def on_mount(self) -> None:
        self._hits.show([text_row(_INVITATION, "dim")])
        in_background(self, "read", self._read)

    def on_resize(self) -> None:
        self._query.set_class(self.app.size.height >= 18, "pane")

    async def _read(self) -> None:
        corpus = await with_progress(
            self._hits,
            lambda _, report: read_corpus(self._workspace, lambda count: report(count, 0)),
        )
        self._corpus = corpus or []
        self._is_read.set()

    def on_input_changed(self) -> None:
        self._is_current.clear()
        in_background(self, "search", self._search)

    async def _search(self) -> None:
        await self._is_read.wait()
        await asyncio.sleep(0.01)  # Pasted letters come one by one.
        typed = self._input.value
        hits = await asyncio.to_thread(find, self._corpus, typed, _MOST_HITS + 1)
        hits = placed(self._workspace, hits)
        words = query_words(typed)
        rows = hit_rows(hits[:_MOST_HITS], words, self._hits.size.width)
        self._hits.show([])
        self._hits.scroll_home(animate=False)
        self._hits.show(rows or [text_row("Nothing matches." if words else _INVITATION, "dim")])
        count = f"the best {_MOST_HITS}" if len(hits) > _MOST_HITS else f"{len(hits)} found"
        self._hits.border_subtitle = plain(count) if words else None
        self._is_current.set()
        self.on_line_list_moved()

    def on_line_list_moved(self) -> None:
        in_background(self, "show_preview", self._show_preview)

    async def _show_preview(self) -> None:
        hit, words = self._hits.target, query_words(self._input.value)
        if not isinstance(hit, Hit) or not self._preview.display:
            self._preview.show([])
            self._preview.border_title = None
            return
        await asyncio.sleep(0.08)
        text = await self.journal.attempt(lambda workspace: hit_text(workspace, hit))
        rows = [
            row._replace(spans=highlighted(row.spans, words)) for row in record_rows(text or "")
        ]
        self._preview.border_title = plain(f"{hit.file}:{hit.line}" if hit.file else hit.id)
        self._preview.show(rows)
        matched = (n for n, row in enumerate(rows) if any(t == "match" for _, t in row.spans))
        self._preview.scroll_to(y=next(matched, 0) - self.size.height // 3, animate=False)

    def action_step(self, step: int) -> None:
        self._hits.action_step(step)

    def action_page(self, step: int) -> None:
        self._hits.action_page(step)

    def on_line_list_chosen(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        in_background(self, "open", self._open)

    async def _open(self) -> None:
        """A quick `enter` goes to the best hit for all that was typed."""
        if self._input.value:
            await self._is_current.wait()
        hit = self._hits.target
        if isinstance(hit, Hit) and (
            link := await self.journal.attempt(lambda ws: hit_link(ws, hit))
        ):
            await self.journal.follow(link)
