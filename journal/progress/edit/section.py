"""Writing the journal's own section: its lines, and where it stands in the file."""

from collections.abc import Collection

from journal.progress.edit.draft import Draft
from journal.progress.model import Answer, Role
from journal.progress.read.block_status import role_of_mark
from journal.progress.read.document import ProgressDocument
from journal.progress.read.section import BLOCKED, THIS_FILE, Passage, Section, answer_in
from journal.text.fences import prose_lines
from journal.text.lines import escape_text
from journal.text.marked_block import MARKDOWN
from journal.text.outline.block import Block

_BULLETS: dict[Role, str] = {
    "next": "- [ ] ",
    "doing": "- [~] ",
    "done": "- [x] ",
    "blockers": "- ",
}


class SectionPlace:
    """The journal's section while it is being edited."""

    def __init__(self, draft: Draft, document: ProgressDocument) -> None:
        self._draft = draft
        self._document = document
        self._as_read = document.section
        self.dated = self._as_read.dated
        self._steps, self._blockers = list(self._as_read.steps), list(self._as_read.blockers)
        self._ticked: set[Block] = set()

    def add(self, role: Role, words: str, *, first: bool = False) -> None:
        passages = self._blockers if role == "blockers" else self._steps
        self._put(passages, Passage([_BULLETS[role] + escape_text(words)]), first=first)

    def add_answer(self, answer: Answer) -> None:
        place = f"{answer.file or THIS_FILE} #{answer.anchor}".removesuffix(" #")
        line = f"{_BULLETS['done']}{escape_text(answer.words)} <!-- said in {place} -->"
        self._steps.append(Passage([line]))

    def _put(self, passages: list[Passage], new: Passage, *, first: bool) -> None:
        items = [at for at, each in enumerate(passages) if each.is_item and not answer_in(each)]
        passages.insert(0 if not items else items[0] if first else items[-1] + 1, new)

    def holds(self, block: Block) -> bool:
        return any(each.block is block for each in (*self._steps, *self._blockers))

    def note_tick(self, block: Block) -> None:
        self._ticked.add(block)

    def take(self, block: Block) -> None:
        for passages in (self._steps, self._blockers):
            passages[:] = [each for each in passages if each.block is not block]

    def move_to_top(self, block: Block) -> None:
        for passages in (self._steps, self._blockers):
            for moved in [each for each in passages if each.block is block]:
                passages.remove(moved)
                self._put(passages, moved, first=True)

    def answers(self, block: Block) -> bool:
        return any(each.block is block and answer_in(each) for each in self._steps)

    def drop_ticked(self, standing: Collection[Answer]) -> list[str]:
        """Remove what is ticked, and return its words. What someone wrote below it keeps it."""
        dropped = []
        for passage in (*self._steps, *self._blockers):
            block, answer = passage.block, answer_in(passage)
            if not block or answer in standing:
                continue
            parts = (block, *block.walk())
            if all(each in self._ticked or _is_ticked(each) for each in parts):
                self.take(block)
                dropped += [] if answer else [block.text]
        return dropped

    def write(self) -> None:
        section = self._as_read._replace(
            dated=self.dated,
            steps=list(map(self._as_it_stands, self._steps)),
            blockers=list(map(self._as_it_stands, self._blockers)),
        )
        if section == self._as_read and len(section.spans) < 2:
            return
        lines, gone = section_lines(section), section.spans
        if lines and section.spans:
            self._draft.replace(*section.spans[0], lines)
            gone = section.spans[1:]
        elif lines:
            self._insert(lines)
        for start, end in gone:
            if self._draft.is_blank(end + 1):
                self._draft.replace(start, end + 1, [])
            else:
                self._draft.delete(start, end)

    def _as_it_stands(self, passage: Passage) -> Passage:
        if not passage.block:
            return passage
        return passage._replace(lines=self._draft.current(passage.line, passage.block.end_line))

    def _insert(self, lines: list[str]) -> None:
        if line := _first_heading(self._document, self._draft):
            self._draft.insert_after(line - 1, [*lines, ""])
        else:
            self._draft.insert_after(
                len(self._draft.lines), ["", *lines] if self._draft.lines else lines
            )


def _is_ticked(block: Block) -> bool:
    return block.box is not None and role_of_mark(block) == "done"


def _first_heading(document: ProgressDocument, draft: Draft) -> int:
    """Find the line above which a new section goes: that of the first second-level heading."""
    root = document.outline.root
    headings = (each for each in root.walk() if each.level == 2 and ">" not in each.prefix)
    heading = next((h for h in headings if h.line not in document.standing.folded_lines), None)
    # In a file that was pasted whole inside a fence, the marks would be text.
    if heading is None or all(at != heading.line - 1 for at, _ in prose_lines(draft.text)):
        return 0
    # Below a later top-level heading it would pass for a part of that chapter.
    title = next((each for each in root.children if each.level == 1), None)
    chapters = (each for each in heading.ancestors() if each.level and each is not title)
    line = next((each for each in chapters if draft.is_blank(each.line - 1)), heading).line
    # An anchor, or another tool's opening mark, stays with its heading.
    while line > document.outline.body_line and _is_markup(draft.lines[line - 2]):
        line -= 1
    return line


def _is_markup(line: str) -> bool:
    return line.startswith(("<!--", "<a ")) and line.rstrip().endswith(("-->", "</a>", "/>"))


def section_lines(section: Section) -> list[str]:
    """Write the section with its marks. One that holds nothing has no lines."""
    if not section.steps and not section.blockers:
        return []
    has_blocker = any(passage.is_item for passage in section.blockers)
    paragraphs = [
        [section.title],
        [section.dated] if section.dated else [],
        _spaced(section.steps),
        [BLOCKED] if has_blocker else [],
        _spaced(section.blockers),
    ]
    body = [line for paragraph in paragraphs if paragraph for line in ("", *paragraph)]
    return [MARKDOWN.start, *body[1:], MARKDOWN.end]


def _spaced(passages: list[Passage]) -> list[str]:
    """Join items without a gap, and keep other lines together or apart as they were."""
    lines: list[str] = []
    for above, passage in zip([None, *passages], passages, strict=False):
        if above and not (above.is_item and passage.is_item):
            was_adjacent = above.line + len(above.lines) == passage.line
            if not was_adjacent or above.is_item or passage.is_item:
                lines.append("")
        lines += passage.lines
    return lines
