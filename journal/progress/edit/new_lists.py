"""Starting a list that a file lacks, in the file's language and style."""

from collections.abc import Iterator

from journal.progress.edit import bullets
from journal.progress.edit.bullets import Body, is_blank, margin_of
from journal.progress.edit.habits import habits_of
from journal.progress.edit.read_back import Candidate
from journal.progress.model import OPEN_ROLES, ROLES, Role
from journal.progress.read.document import ProgressDocument
from journal.progress.read.lists import RoleList
from journal.text.dates import find_date, spell_like
from journal.text.lines import insert_after
from journal.text.moments import now
from journal.text.outline.block import Block
from journal.text.outline.syntax import is_rule


def first_prefix(
    document: ProgressDocument, title: Block | None, role: Role, numbered: bool = True
) -> str:
    """What opens the first item below a heading or label."""
    example = habits_of(document).first_bullet
    bullet = habits_of(document).bullet
    if title is None or title.kind == "section":
        boxed = {"done": bullet + "[x] ", "doing": bullet + "[ ] "}
        if title and document.is_in_log(title):
            return bullet
        if habits_of(document).shuns_boxes:
            boxed = {}
        return "1. " if role == "next" and numbered else boxed.get(role, bullet)
    margin = margin_of(title.prefix)
    if title.kind == "item":
        return margin + " " * max(len(title.marker) + 1, 2) + bullet
    is_indented = example and example.parent and example.parent.kind == "label"
    return (margin or (margin_of(example.prefix) if example and is_indented else "")) + bullet


def new_list(document: ProgressDocument, role: Role, body: Body) -> Iterator[Candidate]:
    has_open_lists = any(role_list.role in OPEN_ROLES for role_list in document.standing.role_lists)
    if document.newest and (role == "done" or not has_open_lists):
        yield from _as_dated_line(document, role, body)
        yield from _in_entry(document, role, body)
    else:
        yield from _among_sections(document, role, body)


def title_of(document: ProgressDocument, role: Role) -> str:
    return habits_of(document).phrases.titles.split("|")[ROLES.index(role)]


def label_like(example: Block | None, title: str) -> str:
    """A label of the same make as `example`, up to its colon."""
    if example is None:
        return f"**{title}:**"
    title = title.upper() if example.label.isupper() else title
    prefix = example.prefix if not example.marker[:1].isdigit() else "- "
    if example.text.startswith("【"):
        return f"{prefix}【{title}】"
    colon = "：" if "：" in example.text[: len(example.label) + 6] else ":"
    if not example.text.startswith("**"):
        return f"{prefix}{title}{colon}"
    is_outside = f"**{colon}" in example.text[:80]
    return f"{prefix}**{title}**{colon}" if is_outside else f"{prefix}**{title}{colon}**"


def heading_like(document: ProgressDocument, example: Block | None, title: str) -> list[str]:
    if example is None:
        return [f"## {title}"]
    title = title.upper() if example.text.isupper() and example.text.isascii() else title
    line = document.lines[example.line - 1]
    if example.text_end > example.line:
        return [title, document.lines[example.line].strip()[0] * max(len(title), 4)]
    if example.prefix.startswith(("=", "-")):
        return [example.prefix + title + line[len(line.rstrip("=- ")) :]]
    return [(example.prefix if example.prefix.startswith("#") else "## ") + title]


def _list_like(
    document: ProgressDocument, example: Block | None, role: Role, body: Body
) -> list[str]:
    title = title_of(document, role)
    if example is None or example.kind == "section":
        gap = [""] if habits_of(document).spaces_headings else []
        items = body.lines(first_prefix(document, example, role))
        return heading_like(document, example, title) + gap + items
    return _labelled(document, example, label_like(example, title), role, body)


def _labelled(
    document: ProgressDocument, example: Block, label: str, role: Role, body: Body
) -> list[str]:
    if example.value and not body.details:
        return [bullets.with_value(label, body.text)]
    return [bullets.without_dash(label), *body.lines(first_prefix(document, example, role))]


def _apart(document: ProgressDocument, line: int, new: list[str]) -> Candidate:
    """New lines below `line`, with a blank line on either side."""
    above = [] if is_blank(document.lines, line) else [""]
    below = [] if is_blank(document.lines, line + 1) else [""]
    return [insert_after(line, above + new + below)]


def _is_peer(role_list: RoleList) -> bool:
    """Whether a new list belongs beside this one, which is not a detail of some other part."""
    parent = role_list.block.parent
    is_on_top = parent is not None and parent.level < 2
    is_placed = is_on_top or (role_list.role in OPEN_ROLES and role_list.title.exact)
    return (
        is_placed
        and not role_list.outer
        and not role_list.is_buried
        and role_list.block.kind != "item"
    )


def _among_sections(document: ProgressDocument, role: Role, body: Body) -> Iterator[Candidate]:
    role_lists = [role_list for role_list in document.standing.role_lists if _is_peer(role_list)]
    headed = [role_list for role_list in role_lists if role_list.block.kind == "section"]
    if len(headed) == 1 and headed[0].block.level == 1:
        headed = []  # the title of the file
    if peers := headed or [
        role_list for role_list in role_lists if role_list.block.kind == "label"
    ]:
        top = min(peers, key=lambda role_list: len(list(role_list.block.ancestors())))
        peers = [role_list for role_list in peers if role_list.block.parent is top.block.parent]
        earlier = [
            role_list for role_list in peers if ROLES.index(role_list.role) < ROLES.index(role)
        ]
        example = earlier[-1].block if earlier else peers[0].block
        line = example.end_line if earlier else _line_above(document, example)
        new = _list_like(document, example, role, body)
        if rule := _rule_around(document, example):
            new = [rule, "", *new] if earlier else [*new, "", rule]
        if example.value:
            yield [insert_after(line, new)]
        if example.kind == "section" or any(role_list.role != "state" for role_list in peers):
            yield _apart(document, line, new)
    new = _list_like(document, None, role, body)
    if not document.log.entries:
        yield _apart(document, len(document.lines), new)
    sections = [block for block in document.outline.root.walk() if block.kind == "section"]
    first = next((block for block in sections if block.level > 1), None)
    yield _apart(document, _line_above(document, first) if first else len(document.lines), new)
    yield _apart(document, document.outline.body_line - 1, new)


def _rule_around(document: ProgressDocument, block: Block) -> str:
    """The rule that sets a section off from its neighbours, if it has one."""
    lines = document.lines
    above = [line for line in lines[max(block.line - 3, 0) : block.line - 1] if line.strip()]
    below = [line for line in lines[block.end_line : block.end_line + 2] if line.strip()]
    is_ruled = block.prefix.startswith("#") and above and below and above[-1] == below[0]
    return below[0] if is_ruled and is_rule(below[0].strip()) else ""


def _line_above(document: ProgressDocument, block: Block) -> int:
    """The line above a block, or above the rule that is drawn over an underlined heading."""
    underline = document.lines[block.text_end - 1]
    is_boxed = block.text_end > block.line > 1 and document.lines[block.line - 2] == underline
    return block.line - 1 - is_boxed


def _as_dated_line(document: ProgressDocument, role: Role, body: Body) -> Iterator[Candidate]:
    """Where a log is one dated line a deed, what is done today goes under a line of its own."""
    newest, today = document.log.entries[0], f"{now():%Y-%m-%d}"
    line = document.lines[newest.head.line - 1]
    date = find_date(line[:30])
    if (
        role == "done"
        and date
        and "#" not in newest.head.prefix
        and (newest.date or today) < today
        and date.start < 4
    ):
        opening = line[: date.start] + spell_like(line[:40], today, document.log.day_first)
        habits = habits_of(document)
        head = f"{opening}{']' * ('[' in opening)} {habits.phrases.done}{habits.colon.strip()}"
        at = newest.end_line if document.log.grows_down else newest.head.line - 1
        yield [insert_after(at, [head, *body.lines("  - ")])]


def _in_entry(document: ProgressDocument, role: Role, body: Body) -> Iterator[Candidate]:
    entry = document.log.entries[0]
    example, new = _list_for_entry(document, role, body)
    opening = _end_of_opening(document)
    line = opening if role == "done" else entry.end_line
    is_tight = not is_blank(document.lines, example.line - 1) if example else role == "done"
    below = document.lines[line] if line < entry.end_line else ""
    if new[0].startswith(habits_of(document).bullet) and below.startswith("**"):
        new.append("")  # or Markdown would take that label for the rest of the item
    yield [insert_after(line, new)] if is_tight else _apart(document, line, new)
    label = habits_of(document).phrases.done if role == "done" else title_of(document, role)
    new = [label_like(None, label), *body.lines("- ")]
    yield _apart(document, opening, new)
    yield _apart(document, entry.head.text_end, new)


def _list_for_entry(
    document: ProgressDocument, role: Role, body: Body
) -> tuple[Block | None, list[str]]:
    """The list as recent entries would write it, and the title that it takes after."""
    head = document.log.entries[0].head
    scopes = document.recent_entries
    role_lists = [
        role_list
        for scope in scopes
        for role_list in scope.role_lists
        if _is_example(document, role_list, head)
    ]
    same = next((role_list.block for role_list in role_lists if role_list.role == role), None)
    if role == "done" and document.words.is_fix(body.text) and (not same or same.value):
        return None, body.lines(first_prefix(document, head, role))  # it has a label of its own
    if same:
        return same, _copied(document, same, role, body)
    if role == "done":
        bullet = first_prefix(document, head, role)
        return None, Body(
            habits_of(document).phrases.done + habits_of(document).colon + body.text, body.details
        ).lines(bullet)
    example = (
        min(role_lists, key=lambda role_list: role_list.role not in OPEN_ROLES).block
        if role_lists
        else None
    )
    if example:
        return example, _list_like(document, example, role, body)
    return None, _labelled(document, head, label_like(None, title_of(document, role)), role, body)


def _is_example(document: ProgressDocument, role_list: RoleList, head: Block) -> bool:
    block = role_list.block
    is_general = document.words.is_grouping(block.label or block.text) and not role_list.is_numbered
    is_below = block.kind != "section" or block.level > head.level
    is_plain = role_list.title.exact and role_list.title.meaning not in (
        "later",
        "questions",
        "plan",
    )
    return (
        is_general and is_below and is_plain and not (block.parent and block.parent.kind == "item")
    )


def _copied(document: ProgressDocument, example: Block, role: Role, body: Body) -> list[str]:
    """A list under the very title that an older entry gave it."""
    label = bullets.split_value(document.lines[example.line - 1], example)[0]
    if example.kind != "section":
        return _labelled(document, example, label, role, body)
    gap = [""] if is_blank(document.lines, example.text_end + 1) else []
    underline = document.lines[example.line : example.text_end]
    return [
        label,
        *underline,
        *gap,
        *body.lines(first_prefix(document, document.log.entries[0].head, role)),
    ]


def _end_of_opening(document: ProgressDocument) -> int:
    """The last line of the newest entry before its first list or heading."""
    entry, scope = document.log.entries[0], document.newest
    lists = scope.role_lists if scope else []
    titles = {each.block for each in lists if each.role != "state" or not each.block.value}
    line = entry.head.text_end
    for block in entry.blocks:
        if block in titles or block.kind == "section" or (block.kind == "label" and block.children):
            break
        line = block.end_line
    return line
