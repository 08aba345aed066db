"""Starting a list that a file lacks, in the file's language and style."""

from collections.abc import Iterator

from journal.formats.lines import insert_after
from journal.formats.outline import Block
from journal.formats.progress import bullets
from journal.formats.progress.bullets import Body, is_blank, margin_of
from journal.formats.progress.collect import Home
from journal.formats.progress.outcome import Way
from journal.formats.progress.reading import Reading
from journal.model.progress import OPEN_ROLES, ROLES, Role

_ENTRIES_SEARCHED = 8  # for an example of how this log words a list


def first_prefix(reading: Reading, title: Block | None, role: Role, numbered: bool = True) -> str:
    """What opens the first item below a heading or label."""
    example = reading.first_bullet
    bullet = (example.marker if example else "-") + " "
    if title is None or title.kind == "section":
        boxed = {"done": bullet + "[x] ", "doing": bullet + "[ ] "}
        if title and reading.is_in_log(title):
            return bullet
        return "1. " if role == "next" and numbered else boxed.get(role, bullet)
    margin = margin_of(title.prefix)
    if title.kind == "item":
        return margin + " " * max(len(title.marker) + 1, 2) + bullet
    is_indented = example and example.parent and example.parent.kind == "label"
    return (margin or (margin_of(example.prefix) if example and is_indented else "")) + bullet


def new_list(reading: Reading, role: Role, body: Body) -> Iterator[Way]:
    has_open_lists = any(home.role in OPEN_ROLES for home in reading.standing.homes)
    if reading.newest and (role == "done" or not has_open_lists):
        yield from _in_entry(reading, role, body)
    else:
        yield from _among_sections(reading, role, body)


def _title(reading: Reading, role: Role) -> str:
    return reading.phrases.titles.split("|")[ROLES.index(role)]


def label_like(example: Block | None, title: str) -> str:
    """A label of the same make as `example`, up to its colon."""
    if example is None:
        return f"**{title}:**"
    title = title.upper() if example.label.isupper() else title
    prefix = example.prefix if not example.marker[:1].isdigit() else "- "
    if not example.text.startswith("**"):
        return f"{prefix}{title}:"
    return f"{prefix}**{title}**:" if "**:" in example.text[:80] else f"{prefix}**{title}:**"


def _heading_like(reading: Reading, example: Block | None, title: str) -> list[str]:
    if example is None:
        return [f"## {title}"]
    title = title.upper() if example.text.isupper() and example.text.isascii() else title
    line = reading.lines[example.line - 1]
    if example.text_end > example.line:
        return [title, reading.lines[example.line].strip()[0] * max(len(title), 4)]
    if example.prefix.startswith(("=", "-")):
        return [example.prefix + title + line[len(line.rstrip("=- ")) :]]
    return [(example.prefix if example.prefix.startswith("#") else "## ") + title]


def _list_like(reading: Reading, example: Block | None, role: Role, body: Body) -> list[str]:
    title = _title(reading, role)
    if example is None or example.kind == "section":
        gap = [""] if reading.spaces_headings else []
        items = body.lines(first_prefix(reading, example, role))
        return _heading_like(reading, example, title) + gap + items
    return _labelled(reading, example, label_like(example, title), role, body)


def _labelled(reading: Reading, example: Block, label: str, role: Role, body: Body) -> list[str]:
    if example.value and not body.details:
        return [bullets.with_value(label, body.text)]
    return [label, *body.lines(first_prefix(reading, example, role))]


def _apart(reading: Reading, line: int, new: list[str]) -> Way:
    """New lines below `line`, with a blank line on either side."""
    above = [] if is_blank(reading.lines, line) else [""]
    below = [] if is_blank(reading.lines, line + 1) else [""]
    return [insert_after(line, above + new + below)]


def _among_sections(reading: Reading, role: Role, body: Body) -> Iterator[Way]:
    homes = [
        home for home in reading.standing.homes if not home.outer and home.block.kind != "item"
    ]
    headed = [home for home in homes if home.block.kind == "section" and home.block.level > 1]
    if peers := headed or [home for home in homes if home.block.kind == "label"]:
        top = min(peers, key=lambda home: (home.is_buried, len(list(home.block.ancestors()))))
        peers = [home for home in peers if home.block.parent is top.block.parent]
        earlier = [home for home in peers if ROLES.index(home.role) < ROLES.index(role)]
        example = earlier[-1].block if earlier else peers[0].block
        line = example.end_line if earlier else _line_above(reading, example)
        new = _list_like(reading, example, role, body)
        if example.value:
            yield [insert_after(line, new)]
        if example.kind == "section" or any(home.role != "state" for home in peers):
            yield _apart(reading, line, new)
    new = _list_like(reading, None, role, body)
    if not reading.log.entries:
        yield _apart(reading, len(reading.lines), new)
    sections = [block for block in reading.outline.root.walk() if block.kind == "section"]
    first = next((block for block in sections if block.level > 1), None)
    yield _apart(reading, _line_above(reading, first) if first else len(reading.lines), new)
    yield _apart(reading, reading.outline.body_line - 1, new)


def _line_above(reading: Reading, block: Block) -> int:
    """The line above a block, or above the rule that is drawn over an underlined heading."""
    underline = reading.lines[block.text_end - 1]
    is_boxed = block.text_end > block.line > 1 and reading.lines[block.line - 2] == underline
    return block.line - 1 - is_boxed


def _in_entry(reading: Reading, role: Role, body: Body) -> Iterator[Way]:
    entry = reading.log.entries[0]
    scopes = [reading.read_entry(other) for other in reading.log.entries[:_ENTRIES_SEARCHED]]
    homes = [home for scope in scopes for home in scope.homes if _is_example(home)]
    same = next((home.block for home in homes if home.role == role), None)
    opening = _end_of_opening(reading)
    line = opening if role == "done" else entry.end_line
    if same and (same.kind != "section" or same.level > entry.head.level):
        new = _copied(reading, same, role, body)
    elif role == "done":
        same, new = (
            None,
            body.lines(f"{first_prefix(reading, entry.head, role)}{reading.phrases.done}: "),
        )
    else:
        labels = [home for home in homes if home.block.kind != "section"]
        labels.sort(key=lambda home: home.role not in OPEN_ROLES)
        same = labels[0].block if labels else None
        label = label_like(same, _title(reading, role))
        new = _labelled(reading, same or entry.head, label, role, body)
    is_tight = (
        same.kind != "section" and not is_blank(reading.lines, same.line - 1)
        if same
        else role == "done"
    )
    yield [insert_after(line, new)] if is_tight else _apart(reading, line, new)
    label = reading.phrases.done if role == "done" else _title(reading, role)
    new = [label_like(None, label), *body.lines("- ")]
    yield _apart(reading, opening, new)
    yield _apart(reading, entry.head.text_end, new)


def _is_example(home: Home) -> bool:
    is_general = not any(map(str.isdigit, home.block.label or home.block.text))
    return (
        home.title.exact and is_general and home.title.meaning not in ("later", "questions", "plan")
    )


def _copied(reading: Reading, example: Block, role: Role, body: Body) -> list[str]:
    """A list under the very title that an older entry gave it."""
    label = bullets.split_value(reading.lines[example.line - 1], example)[0]
    if example.kind != "section":
        return _labelled(reading, example, label, role, body)
    gap = [""] if is_blank(reading.lines, example.text_end + 1) else []
    underline = reading.lines[example.line : example.text_end]
    return [
        label,
        *underline,
        *gap,
        *body.lines(first_prefix(reading, reading.log.entries[0].head, role)),
    ]


def _end_of_opening(reading: Reading) -> int:
    """The last line of the newest entry before its first list or heading."""
    entry, scope = reading.log.entries[0], reading.newest
    titles = {home.block for home in scope.homes} if scope else set()
    line = entry.head.text_end
    for block in entry.blocks:
        if block in titles or block.kind == "section" or (block.kind == "label" and block.children):
            break
        line = block.end_line
    return line
