"""Reads roles off the outline: which blocks name a list, and which are its items."""

from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from journal.progress.model import FileKind
from journal.progress.read import grouping
from journal.progress.read.block_status import (
    holds_open_mark,
    is_all_ticked,
    is_closed,
    is_form,
    is_last_of_checklist,
    role_for,
    status_field,
    status_of_item,
    status_of_section,
    status_of_struck,
)
from journal.progress.read.lists import (
    AS_TYPED,
    LISTED,
    Form,
    ListItem,
    RoleList,
    Within,
    has_sign_for_bullet,
    sign_of,
)
from journal.progress.read.tables import cell, read_columns
from journal.progress.read.titles import Titles
from journal.progress.read.vocabulary import ROLE_OF, STATE_FIELDS, Title, Vocabulary
from journal.text.lines import unescape_text
from journal.text.outline.block import Block
from journal.text.outline.document import Outline
from journal.text.outline.syntax import split_item

_LONGEST_NOTHING_DONE = 40
_PROSE = ("label", "paragraph")


class Collector:
    """Walks one scope: the standing sections of a file, or one entry of its log."""

    def __init__(
        self,
        outline: Outline,
        words: Vocabulary,
        kind: FileKind,
        title: Block | None = None,
        skipped: Iterable[Block] = (),
        next_list: str = "",
    ) -> None:
        self.lines = outline.lines
        self.title = title  # of the file; its words say little about what is below it
        self.words = words
        self.kind = kind
        self.dead_ends: list[Block] = []  # lists of what not to do
        self.titles = Titles(outline.lines, words, title, next_list)
        self.skipped = set(skipped)
        self._mostly_ticked: dict[Block, bool] = {}
        self.role_lists: list[RoleList] = []
        self.found: list[ListItem] = []
        self.asides: list[Block] = []
        self.finished: list[Block] = []  # sections that are marked as done
        self.tables: list[Block] = []  # those with a column for the status
        self.stray: list[Block] = []  # unticked boxes in what is said to be finished

    @cached_property
    def folded_lines(self) -> set[int]:
        """Those within `<details>`, where people put what is old."""
        depths = accumulate(line.count("<details") - line.count("</details") for line in self.lines)
        return {number for number, depth in enumerate(depths, 1) if depth > 0}

    @cached_property
    def _has_open_boxes(self) -> bool:
        """A ticked box says nothing of the other bullets, since a tick gives any bullet one."""
        return any("[ ]" in line for line in self.lines)

    def collect(self, blocks: list[Block], is_entry: bool = False) -> "Collector":
        self._visit_all(blocks, Within(is_entry=is_entry))
        return self

    def _visit_all(self, blocks: list[Block], within: Within) -> None:
        if not blocks:
            return
        lists = (block.line for block in blocks if self._is_list(block))
        list_line = next(lists, 0) if within.role in LISTED else 0
        for block in blocks:
            is_code = block.kind == "code" or grouping.is_example(block, self.lines)
            if is_code or block in self.skipped:
                continue
            if within.role_list and block.kind in _PROSE and grouping.is_footer(block, self.lines):
                within = within.unlisted()
            if block.kind == "table":
                self._visit_table(block, within)
            elif (title := self.titles.read(block, within)).meaning in ("aside", "avoid"):
                self.asides.append(block)
                if title.meaning == "avoid":
                    self.dead_ends.append(block)
            elif title.meaning in ROLE_OF:
                self._visit_home(block, title, within)
            elif block.kind == "section":
                self._visit_section(block, Within() if title.meaning == "log" else within)
            elif within.role in LISTED:
                self._visit_listed(block, within, list_line)
            elif block.kind == "item":
                self._visit_item(block, within)
            else:
                self._visit_prose(block, within)

    def _is_list(self, block: Block) -> bool:
        title = block.text if block.kind == "section" else block.label
        if title and self.words.title(title, 0).meaning in (*ROLE_OF, "aside"):
            return False
        if block.kind == "label":
            return grouping.is_group(block, self.words)
        return block.kind in ("item", "table", "section")

    def _is_as_typed(self, block: Block) -> bool:
        return AS_TYPED in self.lines[block.line - 1]

    def _status(self, block: Block, text: str, within: Within) -> str:
        return status_of_item(block, text, within, self.words, is_as_typed=self._is_as_typed(block))

    def _visit_home(self, block: Block, title: Title, within: Within) -> None:
        is_buried = within.status == "done" or (within.role == "done" and block.kind == "section")
        outer = within.role_list
        role_list = RoleList(block, title, outer, is_buried or bool(outer and outer.is_buried))
        if block.kind == "section" and role_list.role != "done" and is_closed(block, self.words):
            role_list.is_buried = True
        self.role_lists.append(role_list)
        value = block.value
        if value.count("**") % 2 and block.text.startswith("**"):
            value = value.replace("**", "", 1)
        if not value and title.exact:
            value = self.titles.item_in(block, role_list.role)
        elif value and value[-1] in ":：" and block.children and self.words.is_grouping(value):
            value = ""
        if value:
            self._add(block, value, "value", Within(role_list))
        if value[-1:] not in (":", "：") or role_list.role == "state":
            is_told = block.kind == "label" and bool(value)
            children = [c for c in block.children if not is_told or c.kind != "paragraph"]
            self._visit_all(children, Within(role_list))

    def _visit_section(self, section: Block, within: Within) -> None:
        status = ""
        if section is not self.title:
            status = status_of_section(section, self.words, is_as_typed=self._is_as_typed(section))
        if within.role in ("next", "doing", "blockers"):
            if grouping.is_empty_group(section):
                return
            if not grouping.is_group(section, self.words):
                status = status or ("done" if is_all_ticked(section.children) else "")
                self._add(section, _without_number(section.text), "heading", within, status)
            elif status not in ("done", "dropped"):
                self._visit_all(section.children, within)
            return
        if status in ("done", "dropped"):
            self.finished.append(section)
        role_list = within.role_list if within.role == "done" and status in ("", "done") else None
        before = len(self.found)
        if not (status and is_form(section, self.words)):
            self._visit_all(section.children, Within(role_list, status or within.status))
        has_steps = any(found.role != "state" for found in self.found[before:])
        if not has_steps and (status or role_list) and section.level > 1:
            self._add(section, _without_number(section.text), "heading", Within(role_list), status)

    def _visit_listed(self, block: Block, within: Within, list_line: int) -> None:
        """An item, label or paragraph below a title that names its role."""
        if self._is_as_typed(block):
            self._add(block, block.text, "block", within)
        elif block.kind != "paragraph" and grouping.is_group(block, self.words):
            if within.role == "done" or self.words.statuses.of_line(block.text) not in (
                "done",
                "dropped",
            ):
                self._visit_all(block.children, within)
        elif self._is_left_blank(block) or grouping.is_remark(block, self.words):
            return
        elif (
            block.kind == "item"
            or not (list_line or (within.role_list and within.role_list.placeholder))
            or self.words.says_nothing(block.text)
            or (block.line < list_line and grouping.states_a_step(block, self.words))
        ):
            self._add(block, block.text, "block", within)

    def _is_left_blank(self, block: Block) -> bool:
        """Whether this is a field of a form, such as "Known defect:" or "Known defect: none"."""
        if block.value:
            return len(block.value) < 24 and self.words.says_nothing(block.value)
        return not block.children and grouping.ends_in_colon(block.text)

    def _visit_item(self, item: Block, within: Within) -> None:
        if within.status and self._is_field_of_card(item):
            self._visit_all(item.children, Within(None, within.status))
            return
        status = self._status(item, item.text, within)
        is_state = within.role == "state" and item.box is None and status in ("", "done")
        if is_state or (not status and self._is_state_line(item)):
            self._keep(ListItem(item.text, "state", item, "block", within.role_list))
        elif status or self._is_planned(item, within):
            self._add(item, item.text, "block", within.unlisted(), status or "todo")
            return
        elif within.is_entry and self.words.mentions(item.text, "unfixed"):
            self._keep(ListItem(item.text, "blockers", item, "block", None))
        elif not within.is_entry and not within.status and self._is_left_unticked(item):
            self._keep(ListItem(item.text, "next", item, "unmarked", None))
        elif within.is_entry and item.text and (not item.label or self.words.is_fix(item.text)):
            self._keep(ListItem(item.text, "done", item, "block", None))
        if item.children:
            self._visit_all(item.children, Within(None, within.status))

    def _is_field_of_card(self, item: Block) -> bool:
        """Whether this is a line such as `Owner: Pat` of a task that opens with its status."""
        card = item.parent
        if card is None or card.kind != "section" or item.box is not None:
            return False
        is_field = bool(item.label) or grouping.ends_in_colon(item.text)
        return is_field and status_field(card, self.words) is card.children[0]

    def _is_left_unticked(self, item: Block) -> bool:
        """Whether this is a bare bullet among ticked ones."""
        parent = item.parent
        if parent is None or parent.kind == "item" or item.label or not item.marker:
            return False
        if parent not in self._mostly_ticked:
            peers = [each for each in parent.children if each.kind == "item"]
            ticked = sum(self._status(each, each.text, Within()) == "done" for each in peers)
            self._mostly_ticked[parent] = ticked > 1 and 2 * ticked >= len(peers)
        return self._mostly_ticked[parent] and not self.words.says_nothing(item.text)

    def _is_planned(self, item: Block, within: Within) -> bool:
        """Whether this is a plain item right below a heading such as `Phase 5 ⏳ PLANNED`."""
        is_bare_todo = self.kind == "todo" and not within.status and not within.is_entry
        if not item.parent or item.parent.kind not in ("section", "document"):
            return False
        if is_bare_todo:
            return not self._has_open_boxes
        if within.status != "todo":
            return False
        return not item.label or not self.words.field(item.label)

    def _visit_prose(self, block: Block, within: Within) -> None:
        if within.role == "state":
            if not grouping.only_introduces(block):
                self._keep(ListItem(block.text, "state", block, "block", within.role_list))
            self._visit_all(block.children, within)
            return
        if self._is_state_line(block):
            self._keep(ListItem(block.text, "state", block, "block", None))
        if block.children:
            status = "" if block.value else self.words.statuses.of_line(block.text)
            self._visit_all(block.children, Within(None, status or within.status))

    def _is_state_line(self, block: Block) -> bool:
        """A line such as `Tests: 31/33` at the top of a file needs no heading."""
        parent = block.parent
        is_on_top = bool(parent and parent.level <= 1 and parent.kind in ("document", "section"))
        return is_on_top and bool(block.value) and self.words.field(block.label) in STATE_FIELDS

    def _visit_table(self, table: Block, within: Within) -> None:
        columns = read_columns(table, self.words)
        if columns.status is not None:
            self.tables.append(table)
        is_listed = within.role in LISTED
        for row in table.children:
            text = cell(row, columns.task)
            status = self.words.statuses.of_cell(cell(row, columns.status))
            status = "done" if status and text.startswith("~~") else status
            if within.role == "state" and (not status or self.words.field(text) in STATE_FIELDS):
                is_field = self.words.field(cell(row, 0)) in STATE_FIELDS
                line = _with_its_columns(row, table, 1 if is_field else columns.status)
                self._keep(ListItem(line, "state", row, "row", within.role_list))
            elif is_listed:
                status = status or self._status(row, text, within) or status_of_struck(row)
                self._add(row, text, "row", within, status)
            elif status:
                self._add(row, text, "row", within.unlisted(), status)

    def _add(
        self, block: Block, text: str, form: Form, within: Within, status: str | None = None
    ) -> None:
        role_list = within.role_list
        is_as_typed = self._is_as_typed(block)
        is_told = status == "done" or (within.role == "done" and len(text) > _LONGEST_NOTHING_DONE)
        if not (is_as_typed or is_told) and self.words.says_nothing(text):
            if role_list and not role_list.placeholder:
                role_list.placeholder = ListItem(text, role_list.role, block, form, role_list)
            return
        if (
            not (is_as_typed or role_list)
            and form == "block"
            and self.words.statuses.is_legend(text)
        ):
            return
        is_text = is_as_typed and not has_sign_for_bullet(block)
        sign = "" if is_text else sign_of(block, text)
        shown = unescape_text(text.removeprefix(sign)) if sign else text
        if status is None:
            status = "" if within.role == "state" else self._status(block, text, within)
        if (
            status == "doing"
            and role_list
            and role_list.title.meaning == "next"
            and block.box is None
        ):
            status = ""  # a next step that is begun is still the next step
        is_finished = within.role == "done" or (
            not role_list and within.status in ("done", "dropped")
        )
        if (
            status == "todo"
            and is_finished
            and role_list
            and is_last_of_checklist(block, role_list)
        ):
            self._keep(ListItem(shown, "next", block, form, None))
        elif status == "todo" and is_finished:
            self.stray.append(block)
        elif shown and (role := role_for(status, within.role)):
            self._keep(ListItem(shown, role, block, form, role_list))
            if role == "done" and form == "block" and not is_finished:
                self._visit_all(list(filter(holds_open_mark, block.children)), within)

    def _keep(self, found: ListItem) -> None:
        self.found.append(found)
        if found.role_list:
            found.role_list.found.append(found)


def _with_its_columns(row: Block, table: Block, status: int | None) -> str:
    """Give a row as `name: value`. Of several values: the status, or each with its title."""
    if status or len(row.cells) <= 2:
        return ": ".join(filter(None, (cell(row, 0), cell(row, status or 1))))
    pairs = zip(table.cells[1:], row.cells[1:], strict=False)
    return f"{row.cells[0]}: " + "; ".join(
        f"{title} {text}".strip() for title, text in pairs if text
    )


def _without_number(title: str) -> str:
    return title[split_item(title)[2] :]


def document_title(outline: Outline) -> Block | None:
    """The first top-level heading, unless it is only one of several plain sections."""
    blocks = outline.root.children
    first = next((block for block in blocks if block.level == 1), None)
    has_parts = first and any(child.kind == "section" for child in first.children)
    return first if has_parts or (first and first is blocks[-1]) else None
