"""Which blocks of an outline are decisions."""

import re
from functools import cache

from journal.decisions.read.entry import TELLING, Entry, Group, is_stamp, titled_by_field
from journal.decisions.read.fields import (
    fields_in_prose,
    label_of,
    read_fields,
    role_of,
    with_byline,
)
from journal.decisions.read.titles import Title, read_title
from journal.decisions.read.unheaded import entries_in_text, repeated_fields
from journal.decisions.read.vocabulary import Vocabulary, status_in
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
    """Each is judged by its own lines and the headings above it, so a new one removes no other."""
    found = _Search(vocabulary).within(root, Group())
    return sorted((each for each in found if _is_decision(each)), key=lambda each: each.head.line)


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
        return not is_files_title and _has_words(head)
    is_below_title = head.parent is not None and head.parent.level <= 1
    is_remark = head.kind != "item" or re.search(_ABOUT_THE_FILE, head.text[:200])
    return not (is_below_title and is_remark)


def _has_words(block: Block) -> bool:
    """Whether anything stands below it but empty bullets and the heads of tables."""
    return any(
        _has_words(child) or (child.kind not in ("table", "section") and words_of(child.text))
        for child in block.children
    )


class _Search:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        # The search asks these of each block many times.
        self.title = cache(_title_of)
        self.role = cache(self._role)
        self._roles = cache(self._roles_within)
        self._are_decisions = cache(self._are_mostly_decisions)

    def _role(self, block: Block) -> str:
        """The field that a block is. `## Decision: use UDP` is a decision, not a part of one."""
        role = role_of(block, self.vocabulary)
        if role and block.kind == "section":
            title = self.title(block)
            if title.is_literal or title.date or (title.is_declared and title.text):
                return ""
        return role

    def within(self, holder: Block, group: Group) -> list[Entry]:
        """The decisions in a document or section that is not one itself."""
        blocks = holder.children
        text = [block for block in blocks if block.kind != "section"]
        sections = [part for block in blocks[len(text) :] for part in self._unnested(block)]
        found: list[Entry] = []
        loose: list[list[Block]] = [[]]
        for section in self._with_their_fields(sections):
            if self.role(section) and not self._holds_entries(section):
                loose[-1].append(section)
            else:
                loose.append([])
                found += self._section(section, group)
        direct = entries_in_text(text, group, self.vocabulary)
        for run in filter(None, loose):
            found += repeated_fields(run, group, self.vocabulary)
        return direct + found

    def _with_their_fields(self, sections: list[Block]) -> list[Block]:
        """Move fields whose headings are on the level of their decision's own below it."""
        kept: list[Block] = []
        for section in sections:
            if (
                kept
                and self.role(section) not in ("", "detail")
                and self.title(kept[-1]).is_declared
            ):
                kept[-1].children.append(section)
            else:
                kept.append(section)
        return kept

    def _unnested(self, section: Block) -> list[Block]:
        """A field's section, cut short where later entries were added below its heading."""
        if not self.role(section) or self._holds_entries(section):
            return [section]
        for index, child in enumerate(section.children):
            if child.kind == "section" and (
                self._is_entry(child) or self.role(child) == "decision"
            ):
                section.children, later = section.children[:index], section.children[index:]
                section.end_line = section.children[-1].end_line if index else section.text_end
                return [section, *(part for block in later for part in self._unnested(block))]
        return [section]

    def _is_entry(self, section: Block) -> bool:
        return bool(self.title(section).is_declared or self.title(section).date)

    def _holds_entries(self, section: Block) -> bool:
        """Whether a heading such as `Rejected` or `Implementation` is a topic."""
        first = next((child for child in section.children if child.kind != "paragraph"), None)
        return bool(
            first and first.kind == "section" and not is_stamp(first) and self._is_entry(first)
        )

    def _roles_within(self, block: Block) -> set[str]:
        return set(map(self.role, block.children))

    def _section(self, section: Block, group: Group) -> list[Entry]:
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
        has_one = not self._repeats_decision(section)
        if tells and has_one and title.text and not is_log and not _is_top(section):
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
        """`Decision` twice makes two decisions, but `Decision` and `Resolution` are one."""
        labels = [label_of(b)[0].casefold() for b in section.children if self.role(b) == "decision"]
        return len(set(labels)) < len(labels)

    def _is_topic(self, section: Block, inner: list[Entry]) -> bool:
        """Whether a bare title names a topic of decisions, rather than one with its details."""
        if _opens_with_prose(section):
            return False
        if section.children[-1].kind == "section" or sum(_is_bold(e.head) for e in inner) > 1:
            return True
        is_statement = len(self.title(section).text.split()) > _WORDS_OF_A_TOPIC
        return not (is_statement or self._are_decisions(section.parent))

    def _are_mostly_decisions(self, holder: Block | None) -> bool:
        sections = [b for b in holder.children if b.kind == "section"] if holder else []
        told = [s for s in sections if self._roles(s) & TELLING or _opens_with_prose(s)]
        return len(told) * 2 >= len(sections)

    def _outweighs(self, section: Block, inner: list[Entry]) -> bool:
        """Whether a dated or numbered title is the decision, and what it holds only details."""
        title = self.title(section)
        return bool(title.date or title.id) and not any(
            entry.title.is_declared
            or entry.title.date
            or (entry.shape != "list" and entry.field("decision"))
            for entry in inner
        )

    def _is_aside(self, section: Block, title: Title) -> bool:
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
        is_top = _is_top(section) and not title.date
        return self.vocabulary.meaning(title.text) == "log" or (
            is_top and self.vocabulary.mentions(title.text, "log")
        )

    def _group_of(self, section: Block, title: Title, group: Group) -> Group:
        if title.date and not (_is_top(section) and title.date.start > 2):
            return group._replace(dated=section, title=title)
        words = title.text.split()
        is_status = len(words) == 1 or (
            len(words) == 2 and self.vocabulary.mentions(words[1], "log")
        )
        return group._replace(status=status_in(words[0]) or group.status) if is_status else group

    def _declared_within(self, section: Block, group: Group) -> list[Entry]:
        """Entries added at the end of a file land below its last section, whatever that is."""
        return [
            entry
            for child in section.children
            if child.kind == "section" and self._is_entry(child)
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
    """What is listed below such a title must never be taken for decided."""
    is_topic = not (title.is_literal or title.date or title.id or _is_top(section))
    return is_topic and bool(re.search(_UNDECIDED, title.text[:60]))


def _is_top(section: Block) -> bool:
    """Whether this is the title of the whole file."""
    if section.level != 1:
        return False
    assert section.parent
    siblings = section.parent.children
    is_alone = len(siblings) == 1 or siblings[-2].kind != "section"
    return section.parent.kind == "document" and is_alone


def _opens_with_prose(section: Block) -> bool:
    blocks = section.children
    return bool(blocks) and blocks[0].kind == "paragraph" and not _is_bold(blocks[0])


def _is_bold(block: Block) -> bool:
    return block.text.startswith("**")
