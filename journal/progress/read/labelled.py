"""A file with each block labelled: its log, its standing sections, and their lists and items."""

from collections.abc import Sequence
from functools import cached_property

from journal.progress.model import FileKind
from journal.progress.read.collect import Collector, document_title
from journal.progress.read.legend import with_usual_marks
from journal.progress.read.log import Entry, find_log
from journal.progress.read.vocabulary import vocabulary_for
from journal.text.outline.block import Block
from journal.text.outline.document import read_outline
from journal.text.outline.line import uncoloured
from journal.text.wordings.language import Headings

_RECENT_ENTRIES = 8


class Labelled:
    def __init__(self, text: str, headings: Headings, kind: FileKind, next_list: str) -> None:
        self.text = text
        self.headings = headings
        self.kind = kind
        self.next_list = next_list
        self.words = vocabulary_for(text, headings)
        self.outline = read_outline(with_usual_marks(text, self.words.statuses))
        self.lines = self.outline.lines
        if "\x1b" in text:
            self.lines = list(map(uncoloured, self.lines))
        self.log = find_log(self.outline, self.words)
        self.newest = self.read_entry(self.log.entries[0]) if self.log.entries else None
        self.standing = self._read_standing()

    def _collector(self, title: Block | None = None, skipped: Sequence[Block] = ()) -> Collector:
        return Collector(self.outline, self.words, self.kind, title, skipped, self.next_list)

    def read_entry(self, entry: Entry) -> Collector:
        scope = self._collector().collect(entry.blocks, is_entry=True)
        # A "Todo" line above the entry's "Done" line is the task that the entry finished.
        told = [role_list for role_list in scope.role_lists if role_list.block.value]
        done = next((role_list.block.line for role_list in told if role_list.role == "done"), 0)
        if past := {h for h in told if h.title.meaning == "remaining" and h.block.line < done}:
            scope.role_lists = [
                role_list for role_list in scope.role_lists if role_list not in past
            ]
            scope.found = [found for found in scope.found if found.role_list not in past]
        return scope

    def _read_standing(self) -> Collector:
        """All that is outside the log, less any lists that its older entries left behind."""
        root, entries = self.outline.root, self.log.entries
        title = document_title(self.outline)
        logged = [block for entry in entries for block in (entry.head, *entry.blocks)]
        scope = self._collector(title, logged).collect(root.children)
        if not self.newest:
            return scope
        heads = [entry.head.line for entry in entries]
        stop = max(heads) if self.log.grows_down or len(heads) < 2 else len(self.lines) + 1
        start = min(heads)
        behind = [
            role_list for role_list in scope.role_lists if start < role_list.block.line < stop
        ]
        roles = {role_list.role for role_list in behind}
        recent = (
            {role_list.role for entry in self.recent_entries for role_list in entry.role_lists}
            if roles
            else ()
        )
        if len(roles.intersection(recent)) * 2 <= len(roles):
            return scope
        logged += [role_list.block for role_list in behind]
        return self._collector(title, logged).collect(root.children)

    def is_in_log(self, block: Block) -> bool:
        newest = self.log.entries[0] if self.log.entries else None
        return bool(newest and newest.head.line <= block.line <= newest.end_line)

    @cached_property
    def recent_entries(self) -> list[Collector]:
        """Enough of the log to show which lists its entries have."""
        return [self.read_entry(entry) for entry in self.log.entries[:_RECENT_ENTRIES]]
