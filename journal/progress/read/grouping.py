"""Within a list, telling its items from the titles that group them and the prose around them."""

from itertools import islice

from journal.progress.read.vocabulary import Vocabulary
from journal.text.outline.block import Block
from journal.text.outline.syntax import is_rule, split_item
from journal.text.wordings.matcher import words_of

_CODE_INDENT = 4
_MOST_LOOKED_AT = 60
_LONGEST_GROUP_NAME = 2  # words, as in "Back end"


def ends_in_colon(text: str) -> bool:
    return text.rstrip("*")[-1:] in (":", "：")


def is_example(block: Block, lines: list[str]) -> bool:
    """Whether an item is indented code. Where every list is indented so, it is only a habit."""
    if block.indent < _CODE_INDENT or not (block.marker and block.parent) or block.parent.marker:
        return False
    first = next(each for each in block.parent.children if each.indent >= _CODE_INDENT)
    if first.line < 2 or lines[first.line - 2].strip():
        return False
    around = list(block.ancestors())
    section = next(each for each in around if each.kind in ("section", "document"))
    peers = islice(section.walk(), _MOST_LOOKED_AT)
    return not any(each.kind == "item" for each in around) and any(
        each.marker and not each.indent for each in peers
    )


def only_introduces(block: Block) -> bool:
    """Whether a label says nothing itself, and leads to what is below it."""
    return bool(block.children) and (not block.value or ends_in_colon(block.value))


def is_group(block: Block, words: Vocabulary) -> bool:
    """Whether a heading, label or item only sorts the items below it, and is not one itself."""
    if block.kind == "item":
        return bool(block.children) and _is_grouping_item(block, words)
    if block.kind == "label" and not only_introduces(block):
        return block.value.endswith(")") and bool(block.children) and words.names_stage(block.label)
    if words.is_grouping(block.text):
        return True
    items = [child for child in block.children if child.kind in ("item", "table", "section")]
    if block.kind == "label" and any(c.children[:1] and c.children[0].box for c in block.children):
        return True
    if not items:
        return False
    if block.kind == "label" and block.text[0] != "*":
        return True
    if any(item.box is not None or item.kind != "item" for item in items):
        return True
    first = block.children[0]
    if first.label and words.field(first.label) in ("goal", "detail"):
        return False
    if words.names_stage(block.text):
        return True
    if items[0].marker[:1].isdigit() and not split_item(block.text.lstrip("*"))[0]:
        return True
    return first is items[0] and not any(map(str.isdigit, block.text[:12]))


def _is_grouping_item(item: Block, words: Vocabulary) -> bool:
    below = [child for child in item.children if child.kind == "item"]
    if item.box is not None or item.value or not below:
        return False
    if words.is_grouping(item.text) or words.names_stage(item.text):
        return True
    is_name = item.text.startswith("**") and 0 < len(words_of(item.label)) <= _LONGEST_GROUP_NAME
    has_details = bool(below[0].label) and words.field(below[0].label) in ("goal", "detail")
    return is_name and not item.marker[:1].isdigit() and not has_details


def states_a_step(block: Block, words: Vocabulary) -> bool:
    """Whether prose above a list is the step itself, which the list then details."""
    if block.label:
        field = words.field(block.label)
        is_named = not block.value or any(map(str.isdigit, block.label))
        return field == "goal" or (block.text[0] == "*" and not field and is_named)
    return block.text.startswith("**")


def is_footer(block: Block, lines: list[str]) -> bool:
    """Whether prose stands apart from the list above it: below a rule, or all in italics."""
    above = (line.strip() for line in reversed(lines[max(block.line - 4, 0) : block.line - 1]))
    nearest = next((line for line in above if line), "")
    is_first = bool(block.parent and block.parent.children[0] is block)
    is_italic = block.text[:1] in ("*", "_") and block.text[1:2] != block.text[0] == block.text[-1]
    return not is_first and (is_italic or (bool(nearest) and is_rule(nearest)))


def is_empty_group(section: Block) -> bool:
    """Whether this is a topic such as `## Design` that has nothing in it, beside some that have."""
    peers = section.parent.children if section.parent else ()
    is_name = len(section.text.split()) <= _LONGEST_GROUP_NAME and not section.children
    return is_name and any(each.children[:1] and each.children[0].kind == "item" for each in peers)


def is_remark(block: Block, words: Vocabulary) -> bool:
    """Whether this only comments on its list: a quotation above it, or a line `Status: ready`."""
    peers = block.parent.children if block.parent else [block]
    if block.kind != "item" and ">" in block.prefix and any(">" not in b.prefix for b in peers):
        return True
    hit = words.columns.whole(block.label) if block.value and block.box is None else None
    return bool(hit and hit.meaning == "status" and words.title(block.label, 0).meaning == "state")
