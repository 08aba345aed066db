"""Reads roles off the outline: which blocks name a list, and which are its items."""

from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from journal.progress.model import FileKind
from journal.progress.read import titles
from journal.progress.read.lists import (
    AS_TYPED,
    LISTED,
    Form,
    ListItem,
    RoleList,
    Within,
    cell,
    ends_in_colon,
    has_sign_for_bullet,
    holds_open_mark,
    is_status_line,
    read_columns,
    role_for,
    sign_of,
    status_field,
    status_of_item,
    status_of_mark,
    title_of,
)
from journal.progress.read.log import Entry, find_log
from journal.progress.read.vocabulary import ROLE_OF, STATE_FIELDS, UNTITLED, Title, vocabulary_for
from journal.text.lines import unescape_text
from journal.text.outline.block import Block
from journal.text.outline.line import uncoloured
from journal.text.outline.scan import read_outline
from journal.text.outline.syntax import split_item
from journal.text.wordings.language import Headings

_CLOSED = ("done", "dropped")
_LONGEST_NOTHING_DONE = 40
_RECENT_ENTRIES = 8


class Labelled:
    """A file with each block labelled: its log, its standing sections, their lists and items."""

    def __init__(self, text: str, headings: Headings, kind: FileKind, next_list: str) -> None:
        self.text = text
        self.kind = kind
        self.next_list = next_list
        self.words = vocabulary_for(text, headings)
        self.outline = read_outline(self.words.statuses.with_usual_marks(text))
        self.lines = list(map(uncoloured, self.outline.lines))
        self.blocks = list(self.outline.root.walk())
        self.title = _document_title(self.outline.root.children)
        self.log = find_log(self.outline, self.words)
        self.newest = self.read_entry(self.log.entries[0]) if self.log.entries else None
        self.standing = self._read_standing()

    def read_entry(self, entry: Entry) -> "Collector":
        scope = Collector(self, entry.blocks, is_entry=True)
        # A "Todo" line above the entry's "Done" line is the task that the entry finished.
        labels = [each for each in scope.role_lists if each.block.value]
        done = next((each.block.line for each in labels if each.role == "done"), 0)
        if past := {h for h in labels if h.title.meaning == "remaining" and h.block.line < done}:
            scope.role_lists = [each for each in scope.role_lists if each not in past]
            scope.found = [item for item in scope.found if item.role_list not in past]
        return scope

    def _read_standing(self) -> "Collector":
        """Read all that is outside the log, less any lists that its older entries left behind."""
        blocks, entries = self.outline.root.children, self.log.entries
        logged = [block for entry in entries for block in (entry.head, *entry.blocks)]
        scope = Collector(self, blocks, logged)
        heads = sorted(entry.head.line for entry in entries) or [0]
        stop = heads[-1] if self.log.grows_down or len(heads) < 2 else len(self.lines) + 1
        behind = [each for each in scope.role_lists if heads[0] < each.block.line < stop]
        roles = {each.role for each in behind}
        recent = map(self.read_entry, entries[:_RECENT_ENTRIES] if behind else ())
        shared = roles.intersection(each.role for entry in recent for each in entry.role_lists)
        if len(shared) * 2 <= len(roles):
            return scope
        return Collector(self, blocks, logged + [each.block for each in behind])

    def is_in_log(self, block: Block) -> bool:
        """Tell whether a block is in the newest entry."""
        return any(each.head.line <= block.line <= each.end_line for each in self.log.entries[:1])

    @cached_property
    def folded_lines(self) -> set[int]:
        """Find the lines within `<details>`, where people put what is old."""
        if "<details" not in self.text:
            return set()
        depths = accumulate(line.count("<details") - line.count("</details") for line in self.lines)
        return {number for number, depth in enumerate(depths, 1) if depth > 0}

    @cached_property
    def has_open_boxes(self) -> bool:
        return any("[ ]" in line for line in self.lines)


def _document_title(blocks: list[Block]) -> Block | None:
    """Find the first top-level heading, unless it is only one of several plain sections."""
    first = next((block for block in blocks if block.level == 1), None)
    has_parts = first and any(child.kind == "section" for child in first.children)
    return first if has_parts or (first and first is blocks[-1]) else None


class Collector:
    """Walks one scope: the standing sections of a file, or one entry of its log."""

    def __init__(
        self,
        file: Labelled,
        blocks: list[Block],
        skipped: Iterable[Block] = (),
        *,
        is_entry: bool = False,
    ) -> None:
        self._file = file
        self._words = file.words
        self._mostly_ticked: dict[Block, bool] = {}
        self.skipped = set(skipped)
        self.folded_lines = file.folded_lines
        self.role_lists: list[RoleList] = []
        self.found: list[ListItem] = []
        self.asides: list[Block] = []
        self.dead_ends: list[Block] = []  # lists of what not to do
        self.finished: list[Block] = []  # sections that are marked as done
        self.stray: list[Block] = []  # unticked boxes in what is said to be finished
        self.has_status_table = False
        self._visit_all(blocks, Within(is_entry=is_entry))

    def _visit_all(self, blocks: list[Block], within: Within) -> None:
        lists = (block.line for block in blocks if self._is_list(block))
        list_line = next(lists, 0) if within.role in LISTED else 0
        lines = self._file.lines
        for block in blocks:
            if within.role == "done" and _is_plainly_done(block):  # Most of a long file is.
                self._keep(ListItem(block.text, "done", block, "block", within.role_list))
                continue
            if block.kind == "code" or block in self.skipped or titles.is_example(block, lines):
                continue
            if within.role_list and titles.is_footer(block, lines):
                within = within.unlisted()
            if block.kind == "table":
                self._visit_table(block, within)
            elif (title := self._title(block, within)).meaning in ("aside", "avoid"):
                self.asides.append(block)
                if title.meaning == "avoid":
                    self.dead_ends.append(block)
            elif title.meaning in ROLE_OF:
                self._visit_role_list(block, title, within)
            elif block.kind == "section":
                self._visit_section(block, Within() if title.meaning == "log" else within)
            elif within.role in LISTED:
                self._visit_listed(block, within, list_line)
            elif block.kind == "item":
                self._visit_item(block, within)
            else:
                self._visit_prose(block, within)

    def _title(self, block: Block, within: Within) -> Title:
        if self._file.next_list and title_of(block) == self._file.next_list:
            return Title("next", exact=True, is_configured=True)
        if block.kind == "item" and within.role in LISTED and self._is_as_typed(block):
            return UNTITLED
        title = titles.read_title(block, within, self._words)
        if block is self._file.title:  # Its words say little about what is below it.
            is_list = title.exact and title.meaning in ("next", "remaining", "blockers", "issues")
            return title if is_list else UNTITLED
        return title

    def _is_list(self, block: Block) -> bool:
        title = title_of(block)
        if title and self._words.title(title, 0).meaning in (*ROLE_OF, "aside"):
            return False
        if block.kind == "label":
            return titles.is_group(block, self._words)
        return block.kind in ("item", "table", "section")

    def _is_as_typed(self, block: Block) -> bool:
        return AS_TYPED in self._file.lines[block.line - 1]

    def _status(self, block: Block, text: str, within: Within) -> str:
        if self._is_as_typed(block):
            return status_of_mark(block) if block.box or has_sign_for_bullet(block) else ""
        return status_of_item(block, text, within, self._words)

    def _visit_role_list(self, block: Block, title: Title, within: Within) -> None:
        is_buried = within.status == "done"
        if block.kind == "section":
            words = block.text.removeprefix(sign_of(block, block.text))
            is_closed = title.meaning != "done" and self._words.statuses.of_line(words) in _CLOSED
            is_buried = is_buried or is_closed or within.role == "done"
        role_list = RoleList(block, title, within.role_list, is_buried)
        self.role_lists.append(role_list)
        value = block.value
        if block.text.removesuffix(value).count("**") % 2:  # The label's bold ends in it.
            value = value.replace("**", "", 1)
        if not value and title.exact:
            value = titles.item_in_title(block, role_list.role, self._words)
        if value:
            self._add(block, value, "value", Within(role_list))
        if not ends_in_colon(value) or role_list.role == "state":
            is_told = block.kind == "label" and bool(value)
            children = [c for c in block.children if not is_told or c.kind != "paragraph"]
            self._visit_all(children, Within(role_list))

    def _visit_section(self, section: Block, within: Within) -> None:
        status, name = self._status_of_section(section), section.text[split_item(section.text)[2] :]
        if within.role in ("next", "doing", "blockers"):
            if titles.is_empty_group(section):
                return
            if not titles.is_group(section, self._words):
                self._add(section, name, "heading", within, status)
            elif status not in _CLOSED:
                self._visit_all(section.children, within)
            return
        if status in _CLOSED:
            self.finished.append(section)
        role_list = within.role_list if within.role == "done" and status in ("", "done") else None
        before = len(self.found)
        if not (status and self._is_one_card(section)):
            self._visit_all(section.children, Within(role_list, status or within.status))
        if section.level <= 1 or any(item.role != "state" for item in self.found[before:]):
            return
        if status or role_list:
            self._add(section, name, "heading", Within(role_list), status)
        elif not within.status and self._follows_finished_ones(section):
            self._keep(ListItem(name, "next", section, "unmarked"))

    def _status_of_section(self, section: Block) -> str:
        if section is self._file.title:
            return ""
        statuses, field = self._words.statuses, status_field(section, self._words)
        title = section.text.replace("🏗", "")  # In a heading, it only decorates "Architecture".
        return statuses.of_line(title) or (statuses.of_cell(field.value) if field else "")

    def _follows_finished_ones(self, section: Block) -> bool:
        """Tell a bare `Task 3` below `Task 1 ✅` and `Task 2 ✅`."""
        series = titles.series_of(section)
        finished = map(titles.series_of, self.finished[-_RECENT_ENTRIES:] if series else ())
        return list(finished).count(series) > 1

    def _visit_listed(self, block: Block, within: Within, list_line: int) -> None:
        """Read an item, label or paragraph below a title that names its role."""
        if self._is_as_typed(block):
            self._add(block, block.text, "block", within)
        elif block.kind != "paragraph" and titles.is_group(block, self._words):
            if within.role == "done" or self._words.statuses.of_line(block.text) not in _CLOSED:
                self._visit_all(block.children, within)
        elif not titles.is_remark(block, self._words) and (
            block.kind == "item"
            or not (list_line or (within.role_list and within.role_list.has_placeholder))
            or (block.line < list_line and titles.states_a_step(block, self._words))
        ):
            self._add(block, block.text, "block", within)

    def _visit_item(self, item: Block, within: Within) -> None:
        """Read an item that stands in no list, or in that of the state."""
        is_field = within.status and self._is_field_of_card(item)
        status = "" if is_field else self._status(item, item.text, within)
        is_state = within.role == "state" and not item.box and status in ("", "done")
        if is_state or (not status and self._is_state_line(item)):
            self._keep(ListItem(item.text, "state", item, "block", within.role_list))
        elif status or (not is_field and self._is_planned(item, within)):
            self._add(item, item.text, "block", within.unlisted(), status or "todo")
            return
        elif not within.is_entry:
            if not within.status and self._is_left_unticked(item):
                self._keep(ListItem(item.text, "next", item, "unmarked"))
        elif self._words.has_cue(item.text, "unfixed"):
            self._keep(ListItem(item.text, "blockers", item))
        elif item.text and not item.label:
            self._keep(ListItem(item.text, "done", item))
        if item.children:
            self._visit_all(item.children, Within(None, within.status))

    def _is_field_of_card(self, item: Block) -> bool:
        """Tell a line such as `Owner: Pat` of a task that opens with its status."""
        is_field = not item.box and bool(item.label)
        return is_field and is_status_line(item.peers()[0], self._words)

    def _is_one_card(self, section: Block) -> bool:
        """Tell a task that has only such fields, and no steps of its own."""
        fields = section.children
        labels = (self._words.title(field.label, 0) for field in fields)
        is_form = len(fields) > 1 and all(
            f.kind == "item" and self._is_field_of_card(f) for f in fields
        )
        has_boxes = is_form and any(block.box for block in section.walk())
        return is_form and not has_boxes and all(ROLE_OF.get(t.meaning) != "next" for t in labels)

    def _is_left_unticked(self, item: Block) -> bool:
        """Tell a bare bullet among ticked ones."""
        parent = item.parent
        if (
            parent is None
            or parent.kind == "item"
            or item.label
            or self._words.says_nothing(item.text)
        ):
            return False
        if parent not in self._mostly_ticked:
            peers = [each for each in parent.children if each.kind == "item"]
            ticked = sum(self._status(each, each.text, Within()) == "done" for each in peers)
            self._mostly_ticked[parent] = ticked > 1 and 2 * ticked >= len(peers)
        return self._mostly_ticked[parent]

    def _is_planned(self, item: Block, within: Within) -> bool:
        """Tell a plain item of a TODO file, or one below a heading such as `Phase 5 ⏳ PLANNED`."""
        if not item.parent or item.parent.kind not in ("section", "document"):
            return False
        if self._file.kind == "todo" and not within.status and not within.is_entry:
            # A ticked box says nothing of the other bullets, since a tick gives any bullet one.
            return not self._file.has_open_boxes
        return within.status == "todo"

    def _visit_prose(self, block: Block, within: Within) -> None:
        if within.role == "state":
            if not titles.only_introduces(block):
                self._keep(ListItem(block.text, "state", block, "block", within.role_list))
            self._visit_all(block.children, within)
            return
        if self._is_state_line(block):
            self._keep(ListItem(block.text, "state", block))
        if block.children:
            status = "" if block.value else self._words.statuses.of_line(block.text)
            self._visit_all(block.children, Within(None, status or within.status))

    def _is_state_line(self, block: Block) -> bool:
        """Tell a line such as `Tests: 31/33` at the top of a file, which needs no heading."""
        parent = block.parent
        is_on_top = bool(parent and parent.level <= 1 and parent.kind in ("document", "section"))
        return is_on_top and bool(block.value) and self._words.field(block.label) in STATE_FIELDS

    def _visit_table(self, table: Block, within: Within) -> None:
        words, columns = self._words, read_columns(table, self._words)
        self.has_status_table |= columns.status is not None
        for row in table.children:
            text = cell(row, columns.task)
            status = words.statuses.of_cell(cell(row, columns.status))
            status = "done" if status and text.startswith("~~") else status
            if within.role == "state" and (not status or words.field(text) in STATE_FIELDS):
                is_field = words.field(cell(row, 0)) in STATE_FIELDS
                line = _with_its_columns(row, table, 1 if is_field else columns.status)
                self._keep(ListItem(line, "state", row, "row", within.role_list))
            elif within.role in LISTED:
                is_struck = any(each.startswith(("~~", "✅")) for each in row.cells[:3])
                status = status or self._status(row, text, within) or ("done" if is_struck else "")
                self._add(row, text, "row", within, status)
            elif status:
                self._add(row, text, "row", within.unlisted(), status)

    def _add(
        self, block: Block, text: str, form: Form, within: Within, status: str | None = None
    ) -> None:
        """Keep a block as an item in the role that its status gives it, unless it says nothing."""
        role_list, is_as_typed = within.role_list, self._is_as_typed(block)
        is_told = status == "done" or (within.role == "done" and len(text) > _LONGEST_NOTHING_DONE)
        if not (is_as_typed or is_told) and self._words.says_nothing(text):
            if role_list:
                role_list.has_placeholder = True
            return
        if not (is_as_typed or role_list) and self._words.statuses.is_legend(text):
            return
        sign = "" if is_as_typed and not has_sign_for_bullet(block) else sign_of(block, text)
        shown = unescape_text(text.removeprefix(sign)) if sign else text
        if status is None:
            status = "" if within.role == "state" else self._status(block, text, within)
        if status == "doing" and role_list and role_list.title.meaning == "next" and not block.box:
            status = ""  # A next step that is begun is still the next step.
        is_finished = within.role == "done" or (not role_list and within.status in _CLOSED)
        if status == "todo" and is_finished:
            # "What works" may have grown into the to-do list.
            if role_list and block.peers()[0].box in ("x", "X") and block.peers()[-1].box == " ":
                self._keep(ListItem(shown, "next", block, form))
            else:
                self.stray.append(block)
        elif shown and (role := role_for(status, within.role)):
            self._keep(ListItem(shown, role, block, form, role_list))
            if role == "done" and form == "block" and block.children and not is_finished:
                self._visit_all(list(filter(holds_open_mark, block.children)), within)

    def _keep(self, item: ListItem) -> None:
        self.found.append(item)
        if item.role_list:
            item.role_list.found.append(item)


def _is_plainly_done(block: Block) -> bool:
    """Tell a ticked item of some words, with nothing below it and no margin."""
    is_ticked = block.box == "x" and not (block.children or block.indent)
    return is_ticked and len(block.text) > _LONGEST_NOTHING_DONE and block.text[0].isalnum()


def _with_its_columns(row: Block, table: Block, status: int | None) -> str:
    """Give a row as `name: value`. Of several values: the status, or each with its title."""
    if status or len(row.cells) <= 2:
        return ": ".join(filter(None, (cell(row, 0), cell(row, status or 1))))
    pairs = zip(table.cells[1:], row.cells[1:], strict=False)
    values = (f"{title} {text}".strip() for title, text in pairs if text)
    return f"{row.cells[0]}: {'; '.join(values)}"
