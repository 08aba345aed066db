"""The ways to add an item to the lists that a file has, the most fitting first."""

from collections.abc import Callable, Iterator
from itertools import chain, takewhile

from journal.progress.edit import bullets
from journal.progress.edit.bullets import Body
from journal.progress.edit.habits import habits_of
from journal.progress.edit.marks import sign_for
from journal.progress.edit.new_lists import (
    first_prefix,
    heading_like,
    label_like,
    new_list,
    title_of,
)
from journal.progress.edit.read_back import Candidate, apply_and_read_back
from journal.progress.edit.rows import row_for
from journal.progress.model import OPEN_ROLES, Role
from journal.progress.read.document import ProgressDocument
from journal.progress.read.lists import ListItem, RoleList
from journal.text.lines import LineChange, escape_text, insert_after
from journal.text.outline.block import Block
from journal.text.outline.syntax import split_item

_LONGEST_PLACEHOLDER = 100  # a longer "None, because ..." is worth keeping


def add(
    document: ProgressDocument, role: Role, text: str, body: Body, *, first: bool = False
) -> ProgressDocument:
    """Add `body`, which must then read as `text`."""
    if role == "next":
        # Steps in prose count only while there is no list, so the new list takes them in.
        in_prose = [found.text for found in document.items[role] if found.form == "sentence"]
        for step in dict.fromkeys(step for step in in_prose if step != text):
            document = _add(document, role, step, Body(escape_text(step)), False)
    return _add(document, role, text, body, first)


def _add(
    document: ProgressDocument, role: Role, text: str, body: Body, first: bool
) -> ProgressDocument:
    spellings = [body, body.as_typed()]
    if role == "done" and body.details:
        # Without a mark, a name above some details would read as the title of a group.
        spellings.insert(1, body._replace(text=sign_for(role) + body.text))
    ways = (_ways(document, role, spelling, first) for spelling in spellings)
    candidates = chain.from_iterable(zip(*ways, strict=False))
    return apply_and_read_back(
        document,
        candidates,
        new=(role, text),
        holds=lambda after: not first or role == "done" or after.items[role][0].text == text,
    )


def in_both_spellings(
    body: Body, candidates: Callable[[Body], Iterator[Candidate]]
) -> Iterator[Candidate]:
    for plain, as_typed in zip(candidates(body), candidates(body.as_typed()), strict=True):
        yield plain
        yield as_typed


def _ways(document: ProgressDocument, role: Role, body: Body, first: bool) -> Iterator[Candidate]:
    role_lists = [
        role_list
        for role_list in document.role_lists[role]
        if _takes_items(role_list) and not _is_a_detail(document, role_list)
    ]
    if role == "done" and sum(each.is_numbered for each in role_lists) > 2:
        role_lists = [each for each in role_lists if not each.is_numbered]
    leading = document.items[role][0].role_list if first and document.items[role] else None
    if first and role_lists and _says_none_for_all(role_lists[0]):
        leading = role_lists[0]  # Its "None" would be false.
    # A list that is in use comes before an empty one, and a heading before a label.
    role_lists.sort(key=lambda each: role in OPEN_ROLES and not each.found and not each.block.level)
    if role_lists:
        yield from _into(
            document, leading if leading and leading in role_lists else role_lists[0], body, first
        )
    else:
        yield from _among_marked(document, role, body, first)
    yield from new_list(document, role, body)
    if first and document.items[role]:
        yield from beside(document, document.items[role][0], role, body, above=True)


def _says_none_for_all(role_list: RoleList) -> bool:
    parent = role_list.block.parent
    is_of_topic = parent and parent.level > 1 and not role_list.outer
    return bool(role_list.placeholder) and not (role_list.found or is_of_topic)


def _is_a_detail(document: ProgressDocument, role_list: RoleList) -> bool:
    """A list that is one bullet or line of some topic speaks of that topic alone."""
    block, parent = role_list.block, role_list.block.parent
    if parent is None or document.is_in_log(block):
        return False
    if role_list.role == "done" and block.kind == "label" and block.value and parent.level > 1:
        return all(each.block.parent is not parent for each in document.role_lists["next"])
    return block.kind == "item" and (parent.kind == "item" or parent.level > 2)


def _takes_items(role_list: RoleList) -> bool:
    if role_list.role == "done":
        is_form = len(role_list.found) > 1 and all(
            found.block.kind == "label" for found in role_list.found
        )
        is_part = (role_list.block.value and role_list.is_numbered) or (
            role_list.outer
            and (role_list.outer.role != "state" or role_list.block.kind != "section")
        )
        return role_list.title.exact and not (is_part or role_list.is_buried or is_form)
    if role_list.role == "state":
        return not role_list.block.value
    is_put_off = role_list.is_shelved or (
        role_list.title.meaning == "later" and not role_list.is_worked_off
    )
    # The one list of its kind takes items even where it ends a finished part.
    is_closed = role_list.is_buried and not (role_list.open_steps and role_list.block.level)
    return not (is_closed or is_put_off or role_list.title.meaning == "questions")


def _into(
    document: ProgressDocument, role_list: RoleList, body: Body, first: bool
) -> Iterator[Candidate]:
    placeholder = role_list.placeholder
    if placeholder and not role_list.found and len(placeholder.text) <= _LONGEST_PLACEHOLDER:
        yield from _instead_of(document, placeholder, body)
    own = role_list.found or ([placeholder] if placeholder else [])
    if role_list.role in ("done", "state"):
        # Groups below these are about other work.
        direct = [found for found in own if _is_direct(found, role_list)]
        if own and not direct and role_list.role == "done":
            yield from _in_own_group(document, own[-1], role_list, body)
        own = direct
    if own:
        own = [found for found in own if (found.form == "row") == (own[0].form == "row")]
        leading = (
            next((found for found in own if found.role == role_list.role), None) if first else None
        )
        if leading and role_list.block.level != 1 and _is_in_a_topic(document, leading, role_list):
            yield _under(document, role_list, body, first)
        yield from beside(document, leading or own[-1], role_list.role, body, above=bool(leading))
        if first and not leading:
            yield from beside(document, own[0], role_list.role, body, above=True)
    yield _under(document, role_list, body, first)


def _in_own_group(
    document: ProgressDocument, last: ListItem, role_list: RoleList, body: Body
) -> Iterator[Candidate]:
    """Where what is done is sorted under topics, none of them is surely this item's."""
    group = next((b for b in last.block.ancestors() if b.parent is role_list.block), None)
    if not group or group.kind not in ("section", "label") or last.block.kind != "item":
        return
    title = title_of(document, "done")
    if title in (group.text, group.label):
        yield from beside(document, last, "done", body, above=False)
    heading = heading_like(document, group, title) if group.level else [label_like(group, title)]
    gap = [""] * (group.children[0].line > group.text_end + 1)
    prefix = bullets.prefix_like(last.block, "done", keeps_sign=True).lstrip()
    item = body.lines(bullets.with_number(prefix, bullets.number_of(last.block) or 1, 1))
    yield [insert_after(role_list.block.end_line, ["", *heading, *gap, *item])]


def _is_in_a_topic(document: ProgressDocument, found: ListItem, role_list: RoleList) -> bool:
    """A new first step is no part of the phase or topic that happens to come first."""
    groups = takewhile(lambda block: block is not role_list.block, found.block.ancestors())
    titles = (block for block in groups if block.kind != "table" and found.form != "value")
    words = document.words
    return any(not words.is_grouping(b.text) and not words.title(b.text, 6).meaning for b in titles)


def _is_direct(found: ListItem, role_list: RoleList) -> bool:
    block = found.block.parent if found.form == "row" else found.block
    return (
        block is not None and found.form != "heading" and role_list.block in (block, block.parent)
    )


def _instead_of(
    document: ProgressDocument, placeholder: ListItem, body: Body
) -> Iterator[Candidate]:
    block, role_list = placeholder.block, placeholder.role_list
    assert role_list
    if placeholder.form == "value":
        label = bullets.split_value(document.lines[block.line - 1], block)[0]
        if block.kind == "section" or body.details:
            new = [
                bullets.without_dash(label),
                *body.lines(first_prefix(document, block, role_list.role)),
            ]
            yield [LineChange(block.line, block.line, new)]
        else:
            yield [LineChange(block.line, block.text_end, [bullets.with_value(label, body.text)])]
    elif placeholder.form == "row":
        yield [
            LineChange(
                block.line, block.line, [row_for(document, block, role_list.role, body.text)]
            )
        ]
    elif block.kind == "item":
        prefix = bullets.prefix_like(block, role_list.role, keeps_sign=False)
        yield [LineChange(block.line, block.text_end, body.lines(prefix))]
    elif block.kind != "section":
        prefix = first_prefix(document, role_list.block, role_list.role)
        yield [LineChange(block.line, block.text_end, body.lines(prefix))]


def beside(
    document: ProgressDocument, peer: ListItem, role: Role, body: Body, *, above: bool
) -> Iterator[Candidate]:
    """A new item in the form of an existing one."""
    block, lines = peer.block, document.lines
    if peer.form == "sentence":
        return
    if peer.form == "value":
        yield from _beside_value(document, peer, body, above)
    elif peer.form == "row":
        if not body.details:
            row = row_for(document, block, role, body.text)
            yield [insert_after(block.line - 1 if above else block.line, [row])]
    elif peer.form == "heading":
        if peer.role_list and block.prefix.startswith("#") and not body.details:
            number = block.text[: split_item(block.text)[2]]
            new = [block.prefix + number + body.text]
            yield bullets.insert_beside(lines, block, new, above=above)
    elif block.kind == "item":
        for keeps_sign in (True, False) if peer.role == role else (False,):
            new = body.lines(bullets.prefix_like(block, role, keeps_sign))
            yield bullets.insert_beside(lines, block, new, above=above)
    elif role in ("state", "done") and block.kind == "paragraph" and not above:
        # Lines of prose would run together.
        yield [insert_after(block.end_line, ["", *body.lines(habits_of(document).bullet)])]
    else:
        yield bullets.insert_beside(lines, block, body.lines(block.prefix), above=above)


def _beside_value(
    document: ProgressDocument, peer: ListItem, body: Body, above: bool
) -> Iterator[Candidate]:
    """A label that has one item on its own line gets a list, or is repeated for what is done."""
    block = peer.block
    label, value = bullets.split_value(document.lines[block.line - 1], block)
    if peer.role == "done" and document.words.is_fix(body.text):
        yield [insert_after(block.end_line, body.lines(habits_of(document).bullet))]
    elif peer.role == "done" and block.kind != "section":
        new = [bullets.with_value(label, body.text), *body.lines(block.prefix)[1:]]
        yield [insert_after(block.end_line, new)]
    if peer.role == "state":
        return
    listed = next((child for child in block.children if child.kind == "item"), None)
    has_details = peer.end_line > block.text_end
    prefix = first_prefix(document, block, peer.role, numbered=False)
    if listed and not has_details and not listed.marker[:1].isdigit():
        prefix = bullets.prefix_like(listed, peer.role, keeps_sign=False)
    last = block.line if block.kind == "section" else block.text_end
    wrapped = tuple(line.strip() for line in document.lines[block.line : last])
    end = max(last, peer.end_line) if has_details else last
    old = Body(value, wrapped + bullets.details_of(document.lines, block, end)).lines(prefix)
    items = body.lines(prefix) + old if above else old + body.lines(prefix)
    underline = document.lines[block.line : block.text_end] if block.kind == "section" else []
    yield [
        LineChange(
            block.line, end + len(underline), [bullets.without_dash(label), *underline, *items]
        )
    ]
    if block.kind != "section":
        again = [bullets.with_value(label, body.text), *body.lines(block.prefix)[1:]]
        yield [insert_after(block.line - 1 if above else block.end_line, again)]


def _under(document: ProgressDocument, role_list: RoleList, body: Body, first: bool) -> Candidate:
    """Start a list below a title and the prose that introduces it."""
    block = role_list.block
    line = block.text_end
    for child in block.children:
        is_sentence = child.kind in ("paragraph", "code") or (
            child.kind == "label" and not child.children
        )
        if not is_sentence or (first and role_list.found):
            break
        line = child.end_line
    new = body.lines(first_prefix(document, block, role_list.role))
    if line > block.text_end or (block.kind == "section" and habits_of(document).spaces_headings):
        new.insert(0, "")
    if not bullets.is_blank(document.lines, line + 1) and block.kind == "section":
        new.append("")
    return [insert_after(line, new)]


def _among_marked(
    document: ProgressDocument, role: Role, body: Body, first: bool
) -> Iterator[Candidate]:
    """In a checklist or a table of statuses, the new item carries a mark of its own."""
    stands = role == "next" and any(
        not f.role_list and f.role == role for f in document.standing.found
    )
    newest = None if stands else document.newest
    scope = newest or document.standing
    marked = [found for found in scope.found if not found.role_list and found.role != "state"]
    peers = [found for found in marked if found.role == role] or marked
    if not peers or (newest and (role == "done" or peers[0].role != role)):
        return
    is_beside_lists = any(each.role == "next" for each in scope.role_lists)
    if role == "done" and (is_beside_lists or len({found.block.parent for found in marked}) > 1):
        return  # Whether it belongs to this checklist's topic is not sure.
    above = first and peers[0].role == role
    peer = peers[0 if above else -1]
    if peer.form == "row":
        if role != "next" and is_beside_lists:
            return  # the table only sums up, in a file that keeps its work in lists
        last = peer.block if above else _last_sibling(peer.block)
        yield from beside(document, peer._replace(block=last), role, body, above=above)
    elif role in ("next", "done") and (peer.block.box is not None or peer.role == role):
        yield from beside(document, peer, role, body, above=above)


def _last_sibling(block: Block) -> Block:
    return block.parent.children[-1] if block.parent else block
