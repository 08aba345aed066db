"""Tells titles from items: which block names a list, which groups its items, and which is prose."""

import re
from itertools import islice

from journal.progress.model import Role
from journal.progress.read.lists import Within, ends_in_colon, is_status_line
from journal.progress.read.vocabulary import ROLE_OF, UNTITLED, Title, Vocabulary
from journal.text.outline.block import Block
from journal.text.outline.syntax import is_rule, is_stamped, split_item, split_label, split_title
from journal.text.wordings.matcher import words_of

# The everyday words of these meanings count only near the top of a file.
_WEAK_IN_HEADING = ("issues", "questions")
_WEAK_IN_LABEL = (*_WEAK_IN_HEADING, "doing", "remaining", "later")
_VERSION = r"v?\d+(?:\.\d+)+\W*(?:$|\()"
_LONGEST_LABEL = 5  # spaces; more make a sentence that happens to have a colon
_SPARE_IN_HEADING, _SPARE_IN_LABEL, _SPARE_BEFORE_VALUE = 6, 4, 1
_CODE_INDENT = 4
_LONGEST_GROUP_NAME = 2  # words, as in "Back end"


def read_title(block: Block, within: Within, words: Vocabulary) -> Title:
    """Read a heading or a label as the title of a list, if it is one where it stands."""
    if block.kind == "section":
        title = words.title(block.text, _SPARE_IN_HEADING)
        is_done_word = title.is_weak and title.meaning == "done"
        if is_done_word and words.statuses.of_line(block.text) == "todo":
            return UNTITLED  # "Fixes (pending)"
    elif block.box or (block.value and block.label.count(" ") > _LONGEST_LABEL):
        return UNTITLED
    elif not block.label:
        if not block.children or len(block.text) >= 40:
            return UNTITLED
        title = words.title(block.text, 0)  # "- Next steps", with items below it
    elif block.value:
        title = _before_value(block, within, words)
    else:
        title = words.title(block.label, _SPARE_IN_LABEL)
    return title if _starts_a_list(block, title, within) else UNTITLED


def _before_value(block: Block, within: Within, words: Vocabulary) -> Title:
    title = words.title(block.label, _SPARE_BEFORE_VALUE)
    if block.kind == "label" and not within.role and not title.meaning:
        title = words.qualified(block.label)
    if title.meaning and not title.exact and re.match(_VERSION, block.value):
        return UNTITLED  # "Next target version: 1.1.0"
    if title.is_weak and title.meaning == "resume" and words.is_grouping(block.value):
        return UNTITLED  # "Current priority: low"
    return title


def _starts_a_list(block: Block, title: Title, within: Within) -> bool:
    """Tell whether a title starts a list of its own here, or is only an item of the outer one."""
    role, value = ROLE_OF.get(title.meaning), block.value
    if role == "state":
        return within.role is None and not within.status
    if value.lstrip("*~")[:1].isdigit() and sum(map(str.isalpha, value[:80])) < 10:
        return False  # "Remaining: 12 features"
    weak = _WEAK_IN_HEADING if block.kind == "section" else _WEAK_IN_LABEL
    if title.is_weak and title.meaning in weak and (parent := block.parent):
        # Deep in a write-up, "Problems" are those that it solved.
        is_on_top = parent.kind != "item" and parent.level < 2
        is_logged = within.is_entry or is_stamped(parent.text)
        if not (is_on_top or is_logged or within.role in ("state", role)):
            return False
    if within.role in (None, "state") or not role:
        return not (value and title.meaning in ("aside", "plan", "later"))
    if block.kind == "item" and (value or not block.children):
        is_pressing = title.meaning in ("next", "resume", "blockers")
        return bool(value) and is_pressing and role != within.role
    return title.exact or role != within.role


def item_in_title(block: Block, role: Role, words: Vocabulary) -> str:
    """Give the item in a title such as `## Next: the importer`, if at most prose follows it."""
    title = block.label or block.text
    label, start = (split_title if block.kind == "section" else split_label)(title)
    value = title[start:] if label else ""
    if role == "state" or not value:
        return value
    below = {child.kind for child in block.children} - {"code"}
    is_explained = below == {"paragraph"} and " — " not in title and not words.is_grouping(value)
    return value if not below or is_explained else ""


def is_example(block: Block, lines: list[str]) -> bool:
    """Tell whether an item is indented code. Where every list is indented so, it is a habit."""
    if block.indent < _CODE_INDENT or not (block.marker and block.parent) or block.parent.marker:
        return False
    first = next(each for each in block.parent.children if each.indent >= _CODE_INDENT)
    section = next(each for each in block.ancestors() if each.kind in ("section", "document"))
    has_plain_list = any(each.marker and not each.indent for each in islice(section.walk(), 60))
    return has_plain_list and not lines[first.line - 2].strip()


def only_introduces(block: Block) -> bool:
    """Tell whether a label says nothing itself, and leads to what is below it."""
    return bool(block.children) and (not block.value or ends_in_colon(block.value))


def is_group(block: Block, words: Vocabulary) -> bool:
    """Tell whether a heading, label or item only sorts the items below it."""
    if block.kind == "item":
        if block.box or block.value or not any(each.kind == "item" for each in block.children):
            return False
        is_name = block.text[:2] == "**" and 0 < len(words_of(block.label)) <= _LONGEST_GROUP_NAME
        if words.is_grouping(block.text) or words.names_stage(block.text):
            return True
        return is_name and not block.marker[:1].isdigit() and not _is_detailed(block, words)
    if block.kind == "label" and not only_introduces(block):
        return block.value.endswith(")") and bool(block.children) and words.names_stage(block.label)
    if words.is_grouping(block.text):
        return True
    items = [child for child in block.children if child.kind in ("item", "table", "section")]
    if not items:
        return False
    is_plain_label = block.kind == "label" and block.text[0] != "*"
    if is_plain_label or any(item.box or item.kind != "item" for item in items):
        return True
    return not _is_detailed(block, words) and (
        words.names_stage(block.text)
        or (items[0].marker[:1].isdigit() and not split_item(block.text.lstrip("*"))[0])
        or (block.children[0] is items[0] and not any(map(str.isdigit, block.text[:12])))
    )


def _is_detailed(block: Block, words: Vocabulary) -> bool:
    """Tell whether what is below a block opens with a field of it, such as `Symptom:`."""
    label = block.children[0].label
    return bool(label) and words.field(label) in ("goal", "detail")


def states_a_step(block: Block, words: Vocabulary) -> bool:
    """Tell whether prose above a list is the step itself, which the list then details."""
    if block.label:
        return words.field(block.label) == "goal" or any(map(str.isdigit, block.label))
    return block.text.startswith("**")


def is_footer(block: Block, lines: list[str]) -> bool:
    """Tell whether prose stands apart from the list above it: below a rule, or all in italics."""
    if block.kind not in ("label", "paragraph") or block.peers()[0] is block:
        return False
    above = (line.strip() for line in reversed(lines[max(block.line - 4, 0) : block.line - 1]))
    nearest = next((line for line in above if line), "")
    is_italic = block.text[:1] in ("*", "_") and block.text[1:2] != block.text[0] == block.text[-1]
    return is_italic or (bool(nearest) and is_rule(nearest))


def is_empty_group(section: Block) -> bool:
    """Tell a topic such as `## Design` that has nothing in it, beside some that have."""
    is_name = len(section.text.split()) <= _LONGEST_GROUP_NAME and not section.children
    firsts = (peer.children[0] for peer in section.peers() if peer.children)
    return is_name and any(first.kind == "item" for first in firsts)


def is_remark(block: Block, words: Vocabulary) -> bool:
    """Tell what says nothing of the work in a list: a quotation, a status, a blank field."""
    if block.kind != "item" and ">" in block.prefix:
        return any(">" not in peer.prefix for peer in block.peers())
    if not block.value:
        return not block.children and ends_in_colon(block.text)
    is_blank = len(block.value) < 24 and words.says_nothing(block.value)
    return is_blank or (not block.box and is_status_line(block, words))


def series_of(section: Block) -> str:
    """Give the word that numbers a heading such as `Task 3: Storage`, or ""."""
    words = words_of(section.text)
    return words[0] if words[1:] and words[0].isalpha() and words[1].isdigit() else ""
