"""Which of the owner's lists the journal may write to. It knows nothing of how steps are ranked."""

import re
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from journal.progress.model import Role
from journal.progress.read.collect import Labelled
from journal.progress.read.lists import title_of
from journal.progress.read.titles import is_footer, is_group
from journal.text.dates import find_date
from journal.text.outline.block import Block

_LONGEST_PLACEHOLDER = 48  # A longer "None" goes on to say something.
_NUMBERED_THINGS = (
    "items?|steps?|tasks?|points?|no[.]|number|pasos?|passos?|itens|tareas?|puntos?|schritte?|"
    "punkte?|étapes?|шаг[аи]?|пункт[аы]?|항목|단계|步骤|項目|第"
)
_CITATION = (
    rf"(?i)(?:\b(?:{_NUMBERED_THINGS}) *#?|(?<![\w(&])(?<!pr )(?<!issue )#)(\d{{1,3}})(?![.:]?\d)"
    r"|(\d{1,3})(?:번|番目)"
)


class WritableList(NamedTuple):
    title: Block
    items: list[Block]
    placeholder: Block | None  # such as "None", which the first item replaces
    is_plain: bool  # as opposed to one that was only chosen


def list_for(file: Labelled, role: Role) -> WritableList | None:
    """Find a role's place: the chosen list, or its plain section. None is the journal's section."""
    plain = _plain_section(file, role)
    if role != "next" or not file.next_list or (plain and plain.title.text == file.next_list):
        return plain
    titles = [each.block for each in file.standing.role_lists]
    chosen = (list_below(file, title) for title in titles if title_of(title) == file.next_list)
    return next(chosen, None) or plain


def list_below(file: Labelled, title: Block) -> WritableList | None:
    """Take the first list below a title that stands only once, past any prose that leads to it."""
    alike = [block for block in file.blocks if title_of(block) == title_of(title)]
    if len(alike) > 1 or title.value or title.kind == "item":
        return None
    body = dropwhile(lambda block: _is_prose(block, file), title.children)
    items = list(takewhile(lambda block: block.marker or _is_placeholder(block, file), body))
    return _as_list(file, title, items, is_plain=False) if items or not title.children else None


def _plain_section(file: Labelled, role: Role) -> WritableList | None:
    lists = [each for each in file.standing.role_lists if _has_usual_title(each.block, role, file)]
    if len(lists) != 1 or lists[0].role != role:
        return None
    title = lists[0].block
    namesakes = [
        block for block in file.blocks if block.level and _has_usual_title(block, role, file)
    ]
    if title.parent not in (file.outline.root, file.title) or len(namesakes) > 1:
        return None
    body = list(takewhile(lambda block: not is_footer(block, file.lines), title.children))
    # A list of dated lines is a log, and a log may grow at either end.
    items = [block for block in body if block.kind == "item"]
    is_dated = find_date("\n".join(item.text[:24] for item in items))
    if is_dated or any(is_group(item, file.words) for item in items if item.children):
        return None
    return _as_list(file, title, body, is_plain=True)


def _has_usual_title(block: Block, role: Role, file: Labelled) -> bool:
    return block.kind == "section" and file.words.usual_role(block.text) == role


def _is_placeholder(block: Block, file: Labelled) -> bool:
    is_short = len(block.text) <= _LONGEST_PLACEHOLDER and not block.children
    return block.kind in ("item", "paragraph") and is_short and file.words.says_nothing(block.text)


def _is_prose(block: Block, file: Labelled) -> bool:
    is_text = block.kind in ("paragraph", "label") and not block.children
    return is_text and not _is_placeholder(block, file)


def _as_list(
    file: Labelled, title: Block, body: list[Block], *, is_plain: bool
) -> WritableList | None:
    """Accept blocks that are one list, a placeholder or nothing."""
    if any(each.line in file.folded_lines or ">" in each.prefix for each in (title, *body)):
        return None
    if len(body) == 1 and _is_placeholder(body[0], file):
        return WritableList(title, [], body[0], is_plain)
    gaps = (file.lines[above.end_line : below.line - 1] for above, below in pairwise(body))
    if not all(each.marker for each in body) or any("".join(gap).strip() for gap in gaps):
        return None
    numbers = list(map(number_of, body))
    if any(number is not None for number in numbers) and not _may_renumber(numbers, file):
        return None
    return WritableList(title, body, None, is_plain)


def number_of(item: Block) -> int | None:
    digits = item.marker.strip("().、）．")
    return int(digits) if digits.isdecimal() else None


def _may_renumber(numbers: list[int | None], file: Labelled) -> bool:
    """Tell numbers that only count from those that are ids, or that other text cites."""
    if numbers not in ([1] * len(numbers), list(range(1, len(numbers) + 1))):
        return False
    for citation in re.finditer(_CITATION, file.text):
        before = file.text[max(citation.start() - 12, 0) : citation.start()].rpartition("\n")[2]
        # "## Step 2" and "2. Step 2" name themselves.
        is_label = re.fullmatch(r"\s*(?:#+|\d+[.)])\W*", before)
        if not is_label and int(citation[1] or citation[2]) <= len(numbers):
            return False
    return True
