"""Which blocks of an outline are decisions: headings, bullets, rows or repeated fields."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from journal.decisions.read.fields import (
    TELLING,
    Entry,
    Group,
    column_roles,
    fields_in_prose,
    fields_in_row,
    label_of,
    read_fields,
    role_of,
    titled_by_field,
    with_byline,
)
from journal.decisions.read.titles import Title, is_stamp, plain, read_title
from journal.decisions.read.vocabulary import Vocabulary, says_nothing, status_in
from journal.text.lines import unescape_text
from journal.text.outline.block import Block
from journal.text.wordings.matcher import words_of

_WORDS_OF_A_TOPIC = 4
_UNDECIDED = (
    r"(?i)^\W*(?:not yet decided|deferred ideas)|'s discretion\W*$"
    r"|^未[決决锁鎖]|^待.{0,20}[决決]策|^미결|^미정"
)
_ABOUT_THE_FILE = (
    r"(?i)\b(?:this (?:file|log|document)|each (?:entry|decision|record)|new(?:est)? entr|append|"
    r"format|last updated|log of updates|initiali[sz]ed|file created)\b|记录|記錄|初始化|更新|기록"
    r"|лог обновлений|обновление лога|добавление решения"
)


def find_entries(root: Block, vocabulary: Vocabulary) -> list[Entry]:
    """Find the decisions. Each is judged by its own lines and the headings above it.

    So a new one never removes another.
    """
    entries = _HeadingSearch(vocabulary).within(root, Group())
    return sorted(filter(_is_decision, entries), key=lambda entry: entry.head.line)


def _is_decision(entry: Entry) -> bool:
    """Tell a decision from a template, and from a line that only speaks of the file."""
    head, title, date = entry.head, entry.title, entry.field("date")
    is_blank = not title.text or (title.is_placeholder and len(title.text) < 24)
    if is_blank or (date and "YYYY" in date.text.upper()):
        return False
    if title.is_declared or entry.field(*TELLING):
        return True
    if is_stamp(head):
        return not re.search(_ABOUT_THE_FILE, title.text)
    if entry.is_sure:
        return True
    if entry.shape == "headings":
        is_files_title = head.level == 1 and head.line <= 2
        has_words = any(words_of(block.text) for block in head.children if block.kind != "table")
        return has_words and not is_files_title
    is_below_title = head.parent is not None and head.parent.level <= 1
    is_remark = head.kind != "item" or re.search(_ABOUT_THE_FILE, head.text[:200])
    return not (is_below_title and is_remark)


class _HeadingSearch:
    """Goes down the headings, and tells a decision from a topic, a day, a field or an aside."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        # The search asks these of each block many times.
        self.title = cache(_title_of)
        self.role = cache(self._role)
        self._roles = cache(lambda block: set(map(self.role, block.children)))
        self._are_decisions = cache(self._are_mostly_decisions)

    def _role(self, block: Block) -> str:
        """Tell which field a block is. `## Decision: use UDP` is a decision, and no field."""
        role = role_of(block, self.vocabulary)
        if role and block.kind == "section":
            title = self.title(block)
            if title.is_literal or title.date or (title.is_declared and title.text):
                return ""
        return role

    def within(self, holder: Block, group: Group) -> list[Entry]:
        """Find the decisions in a document or section that is not one itself."""
        blocks = holder.children
        text = [block for block in blocks if block.kind != "section"]
        sections = [part for block in blocks[len(text) :] for part in self._unnested(block)]
        entries: list[Entry] = []
        loose: list[list[Block]] = [[]]
        for section in self._with_their_fields(sections):
            if self.role(section) and not self._holds_entries(section):
                loose[-1].append(section)
            else:
                loose.append([])
                entries += self._section(section, group)
        direct = _entries_in_text(text, group, self.vocabulary)
        for run in filter(None, loose):
            entries += _repeated_fields(run, group, self.vocabulary)
        return direct + entries

    def _with_their_fields(self, sections: list[Block]) -> list[Block]:
        """Move fields whose headings are on the level of their decision's own below it."""
        kept: list[Block] = []
        for section in sections:
            is_field = self.role(section) not in ("", "detail")
            if is_field and kept and self.title(kept[-1]).is_declared:
                kept[-1].children.append(section)
            else:
                kept.append(section)
        return kept

    def _unnested(self, section: Block) -> list[Block]:
        """Cut a field's section short where later entries were added below its heading."""
        if not self.role(section) or self._holds_entries(section):
            return [section]
        for index, child in enumerate(section.children):
            is_later = self._is_entry(child) or self.role(child) == "decision"
            if child.kind == "section" and is_later:
                section.children, later = section.children[:index], section.children[index:]
                section.end_line = section.children[-1].end_line if index else section.text_end
                return [section, *(part for block in later for part in self._unnested(block))]
        return [section]

    def _is_entry(self, block: Block) -> bool:
        title = self.title(block) if block.kind == "section" else Title()
        return bool(title.is_declared or title.date)

    def _holds_entries(self, section: Block) -> bool:
        """Tell whether a heading such as `Rejected` is a topic with decisions, and no field."""
        first = next((child for child in section.children if child.kind != "paragraph"), None)
        return first is not None and not is_stamp(first) and self._is_entry(first)

    def _section(self, section: Block, group: Group) -> list[Entry]:
        """Take a section for one decision, or else find those within it."""
        title = self.title(section)
        if title.is_declared:
            return self._decision(section, group)
        if _is_undecided(section, title):
            return self._declared_within(section, group._replace(status="proposed"))
        if title.is_placeholder or self._is_aside(section, title):
            status = status_in(section.text, leading=True)
            return self._declared_within(section, group._replace(status=status))
        roles = self._roles(section)
        is_marked = bool(title.date or title.id or title.is_literal)
        is_log = self._names_a_log(section, title)
        tells = bool(roles & TELLING) or ({"date", "status"} & roles and not _is_top(section))
        is_one = not (is_log or _is_top(section) or self._repeats_decision(section))
        if tells and title.text and is_one:
            return self._decision(section, group)
        inner = self.within(section, self._group_of(section, title, group))
        if (inner and (is_log or not title.text)) or (is_log and ":" not in title.text):
            return [entry._replace(is_sure=True) for entry in inner] if title.date else inner
        if any(entry.is_sure for entry in inner) and not self._outweighs(section, inner):
            return inner
        if is_marked:
            return self._decision(section, group)
        if inner and not tells and self._is_topic(section, inner):
            return inner
        return self._decision(section, group, bool(tells)) if section.children else []

    def _repeats_decision(self, section: Block) -> bool:
        """Tell whether `Decision` stands twice. `Decision` and `Resolution` are one decision."""
        labels = [label_of(b)[0].casefold() for b in section.children if self.role(b) == "decision"]
        return len(set(labels)) < len(labels)

    def _is_topic(self, section: Block, inner: list[Entry]) -> bool:
        """Tell whether a bare title names a topic of decisions, or one with its details."""
        if _opens_with_prose(section):
            return False
        bold = [entry for entry in inner if entry.head.text.startswith("**")]
        if section.children[-1].kind == "section" or len(bold) > 1:
            return True
        is_statement = len(self.title(section).text.split()) > _WORDS_OF_A_TOPIC
        return not (is_statement or self._are_decisions(section.parent))

    def _are_mostly_decisions(self, holder: Block | None) -> bool:
        sections = [b for b in holder.children if b.kind == "section"] if holder else []
        telling = [s for s in sections if self._roles(s) & TELLING or _opens_with_prose(s)]
        return len(telling) * 2 >= len(sections)

    def _outweighs(self, section: Block, inner: list[Entry]) -> bool:
        """Tell whether a dated or numbered title is the decision, and the rest its details."""
        title = self.title(section)
        return bool(title.date or title.id) and not any(
            entry.title.is_declared
            or entry.title.date
            or (entry.shape != "list" and entry.field("decision"))
            for entry in inner
        )

    def _is_aside(self, section: Block, title: Title) -> bool:
        """Tell whether a section is a template, or about something else, as open questions are."""
        if title.is_literal or _is_top(section) or (title.date and not is_stamp(section)):
            return False
        meaning = self.vocabulary.meaning(title.text)
        leading = self.vocabulary.leading(title.text)
        if leading and leading.stop > 1 and title.text.isascii():
            meaning = meaning or leading.meaning  # `How to use this log`
        if meaning == "aside":
            return "decision" not in self._roles(section)
        return meaning == "template" and not title.id

    def _names_a_log(self, section: Block, title: Title) -> bool:
        if title.is_literal:
            return False
        leading = self.vocabulary.leading(title.text)
        if leading and leading.meaning == "log" and not self._roles(section) & TELLING:
            # `Session 4: storage` and `Phase 2`, but not `Session cookies`
            words = words_of(title.text)[leading.stop :]
            if words and words[0].isdigit():
                return True
        return self.vocabulary.meaning(title.text) == "log"

    def _group_of(self, section: Block, title: Title, group: Group) -> Group:
        """Add the date or the status that a heading gives to all that is below it."""
        if title.date and not (_is_top(section) and title.date.start > 2):
            return group._replace(dated=section, title=title)
        words, mentions = title.text.split(), self.vocabulary.mentions
        # `Superseded` and `Rejected decisions` give a status to all that is below them.
        is_status = len(words) == 1 or (len(words) == 2 and mentions(words[1], "log"))
        return group._replace(status=status_in(words[0]) or group.status) if is_status else group

    def _declared_within(self, section: Block, group: Group) -> list[Entry]:
        """Find the plain decisions below an aside. Those added at a file's end land there."""
        return [
            entry
            for child in section.children
            if self._is_entry(child)
            for entry in self._section(child, group)
            if entry.title.is_declared or entry.field(*TELLING)
        ]

    def _decision(self, section: Block, group: Group, is_sure: bool = True) -> list[Entry]:
        title, body = self.title(section), section.children
        fields = fields_in_prose(title.rest, self.vocabulary) if title.rest else []
        fields += with_byline(read_fields(body, self.vocabulary))
        end_line = body[-1].end_line if body else section.text_end
        entry = Entry("headings", section, end_line, title, fields, group, is_sure)
        if not title.text and body and body[0].kind == "section" and not self.role(body[0]):
            entry = entry._replace(title=title._replace(text=self.title(body[0]).text))
        elif not title.text:
            entry = titled_by_field(entry, "title", "decision", "prose")
        return [entry]


def _title_of(section: Block) -> Title:
    return read_title(unescape_text(section.text), is_sentence=is_stamp(section))


def _is_undecided(section: Block, title: Title) -> bool:
    """Tell a title below which nothing may be taken for decided."""
    is_topic = not (title.is_literal or title.date or title.id or _is_top(section))
    return is_topic and bool(re.search(_UNDECIDED, title.text[:60]))


def _is_top(section: Block) -> bool:
    """Tell whether this is the title of the whole file: its only top-level heading."""
    if section.level != 1 or not section.parent:
        return False
    last_two = section.parent.children[-2:]
    return all(block is section or block.kind != "section" for block in last_two)


def _opens_with_prose(section: Block) -> bool:
    blocks = section.children
    return bool(blocks) and blocks[0].kind == "paragraph" and not blocks[0].text.startswith("**")


def _entries_in_text(blocks: Sequence[Block], group: Group, vocabulary: Vocabulary) -> list[Entry]:
    """Find the decisions that have no heading of their own."""
    entries = (
        _repeated_fields(blocks, group, vocabulary)
        or _under_labels(blocks, group, vocabulary)
        or _items(blocks, group, vocabulary)
    )
    for block in blocks:
        for table in block.children if block.kind == "label" else [block]:
            if table.kind == "table":
                entries += _rows(table, group, vocabulary)
    return entries


def _under_labels(blocks: Sequence[Block], group: Group, vocabulary: Vocabulary) -> list[Entry]:
    """Take the items below a label such as `**Decisions:**`, and no list beside them."""
    return [
        entry._replace(is_sure=True)
        for block in blocks
        if block.kind == "label" and not block.value and vocabulary.meaning(block.label) == "log"
        for entry in _items(block.children, group, vocabulary)
    ]


def _repeated_fields(blocks: Sequence[Block], group: Group, vocabulary: Vocabulary) -> list[Entry]:
    """Find decisions that are runs of fields: `Decision`, `Rationale`, `Decision`, `Rationale`."""
    roles = [role_of(block, vocabulary) for block in blocks]
    counts = Counter(roles)
    naming = "title" if counts["title"] >= max(counts["decision"], 1) else "decision"
    if not counts[naming]:
        return []
    opening = next(role for role in roles if role and counts[role] == counts[naming])
    starts = [index for index, role in enumerate(roles) if role == opening]
    entries = []
    for start, stop in zip(starts, [*starts[1:], len(blocks)], strict=True):
        run = blocks[start:stop]
        fields = read_fields(run, vocabulary)
        entry = Entry("fields", run[0], run[-1].end_line, Title(), fields, group, True)
        entries.append(titled_by_field(entry, naming))
    return entries


def _items(blocks: Sequence[Block], group: Group, vocabulary: Vocabulary) -> list[Entry]:
    """Find decisions that are bullets, or paragraphs that open with an id, a date or bold words."""
    titles = (_opening_title(block, vocabulary) for block in blocks)
    starts = [(index, title) for index, title in enumerate(titles) if title]
    if sum(title.is_declared for _, title in starts) * 3 >= len(starts):
        starts = [(at, title) for at, title in starts if title.id or blocks[at].kind == "item"]
    entries = []
    stops = [index for index, _ in starts[1:]] + [len(blocks)]
    for (index, title), stop in zip(starts, stops, strict=False):
        head = blocks[index]
        below = blocks[index + 1 : stop]
        beside = [block for block in below if head.kind != "item" or role_of(block, vocabulary)]
        fields = fields_in_prose(title.rest, vocabulary)
        fields += read_fields(head.children + beside, vocabulary)
        tells = any(field.role in TELLING or field.role == "date" for field in fields)
        is_sure = tells or bool(title.is_declared or title.date or title.is_literal)
        end_line = (beside or [head])[-1].end_line
        entry = Entry("list", head, end_line, title, fields, group, is_sure)
        entries.append(entry if title.text else titled_by_field(entry, "decision", "prose"))
    return entries


def _opening_title(block: Block, vocabulary: Vocabulary) -> Title | None:
    """Read the title of a block that opens a decision. Any other gives None."""
    if block.kind not in ("item", "label", "paragraph") or ">" in block.prefix:
        return None
    if block.box == " " or says_nothing(block.text) or "](#" in block.text[:200]:
        return None
    if role_of(block, vocabulary):
        return None
    title = read_title(block.text, is_sentence=True)
    is_marked = title.is_declared or (title.date and title.date.start < title.start)
    return title if block.kind == "item" or is_marked or block.text[:2] == "**" else None


def _rows(table: Block, group: Group, vocabulary: Vocabulary) -> list[Entry]:
    roles = column_roles(table, vocabulary)
    naming = naming_column(roles)
    if naming is None:
        return []
    is_sure = "decision" in roles or len({"id", "date", "status", "why"} & set(roles)) > 1
    subject = _subject_column(table, roles, vocabulary) if roles[naming] == "decision" else None
    roles = ["" if role == "title" else role for role in roles]
    roles[naming] = "title"
    entries = []
    for row in table.children:
        fields = fields_in_row(row, roles, vocabulary)
        entry = Entry("table", row, row.line, Title(), fields, group, is_sure)
        if name := entry.field("title"):
            title = read_title(name.text)
            about = plain(row.cells[subject]) if subject is not None else ""
            if not says_nothing(about):
                choice = title.text or plain(name.text)  # `S3` looks like an id.
                title = title._replace(text=f"{about.rstrip(':：')}: {choice}")
            entries.append(entry._replace(title=title))
    return entries


def _subject_column(table: Block, roles: list[str], vocabulary: Vocabulary) -> int | None:
    """Find the column that says what each choice is about, such as `Area` but not `Phase`."""
    # A question is shown as the reason, where there is no other.
    fitting = ("", "title", "context") if "why" in roles else ("", "title")
    for at in reversed(range(roles.index("decision"))):
        if roles[at] in fitting and not vocabulary.mentions(table.cells[at], "log"):
            return at
    return None


def naming_column(roles: list[str]) -> int | None:
    """Find the column that holds the titles. A table without one holds no decisions."""
    for role in ("decision", "title"):
        if role in roles:
            return roles.index(role)
    unknown = [index for index, role in enumerate(roles) if role in ("", "detail")]
    return unknown[0] if unknown and ("why" in roles or {"id", "date"} <= set(roles)) else None
