"""What a single line looks like: a heading, an item, a label or a row of a table."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from journal.text.fences import prose_lines
from journal.text.lines import unescape_text

MAX_LABEL = 60
_MAX_BARE_TITLE = 30  # A longer line is a sentence, and may say the opposite of its words.
_WORDS_BEFORE_DASH = 3
DASHES = (" — ", " – ", " - ", " -- ", " → ", " -> ")
RULE_CHARACTERS = "-=*_─━═—"

# Every repeat is bounded or possessive, so a match takes linear time.
_ITEM = re.compile(
    r"(?P<marker>[-*+–—](?:\s++|$)|[•·・◦‣▪●]\s*+|\d{1,3}[.)](?:\s++|$|(?=[^\x00-\x7f]))"
    r"|[-*+](?=\[[ xX]\]\s)|-(?=\*\*\w)"  # the space is missing
    r"|\d{4,6}[.)]\s++(?!\d{1,2}\.)"  # but `2026. 3. 21.` is a date
    r"|\d{1,3}[、）．]\s*+|\(\d{1,2}\)\s++)?"
    r"(?:\[(?P<box>[ xX~/>!?✓✔✅-]?)\](?:\s++|$))?"
)
# Left to `re` to compile, as few files need it.
_STAMP = r"\d{4}[-/.]\d\d?[-/.]\d\d?(?:[ T]++[\d:.+Z-]{4,24})?(?: \(?[A-Za-z]{2,5}\)?)?:?"
_BOLD_STEP = r"\*\*(\d[^*]*+)\*\* \(.*\)"  # as in `**1. Add logout** (auth.py)`
_JOINING_WORDS = (
    "an the to of for with from into onto by at as and or but so that than which because if "
    "when until unless via without between is are be de la el los las del con para por que "
    "der die das und mit von für le les des du et avec pour"
)


def is_symbol(character: str) -> bool:
    """Tell an emoji, an arrow or a like sign, as people use for bullets."""
    code = ord(character)
    return code >= 0x1F000 or (0x2190 <= code <= 0x2BFF and not 0x2500 <= code <= 0x257F)


def is_rule(content: str) -> bool:
    first = content[0]
    return first in RULE_CHARACTERS and not content.strip(first + " ") and content.count(first) > 2


def split_heading(content: str) -> tuple[int, str] | None:
    """Give the level and the title of a `#` heading."""
    title = content.lstrip("#")
    level = len(content) - len(title)
    if not 0 < level < 7 or (title[:1].strip() and level == 1 and title[0].isascii()):
        return None
    unclosed = title.rstrip("#")
    return level, (unclosed if unclosed.endswith(" ") else title).strip()


def banner_title(content: str) -> str | None:
    """Give the title of a plain-text divider: `=== Title ===`, `[Session 5]` or a timestamp."""
    first = content[0]
    if len(content) > 200:
        return None
    if first in "=-─━═" and content[1:2] == first and content.endswith(first * 2):
        return content.strip(first + " ") or None
    if first in "[【" and content[-1] in "]】" and len(content) > 5:
        title = content[1:-1]
        return title if "]" not in title and any(map(str.isdigit, title)) else None
    return content if content[:4].isdigit() and re.fullmatch(_STAMP, content) else None


def split_item(content: str) -> tuple[str, str | None, int]:
    """Give the bullet or number, the character in the checkbox, and where the text starts."""
    match = _ITEM.match(content)
    assert match  # every part of the pattern is optional
    box = match["box"]
    return (match["marker"] or "").rstrip(), " " if box == "" else box, match.end()


def split_marker(line: str) -> tuple[str, int]:
    """Give the `##`, `-` or `3.` of a whole line, and where the rest starts, with its box."""
    content = line.lstrip(" \t>")
    heading = split_heading(content)
    marker = "#" * heading[0] if heading else split_item(content)[0]
    return marker, _past_spaces(line, len(line) - len(content) + len(marker))


def split_label(text: str) -> tuple[str, int]:
    """Give the label of `**X:** y`, `**X**: y`, `**X**` or `X: y`, and where the rest starts.

    Also of `【X】y`, and of `**X** — y` if the label is short.
    """
    head = text[: MAX_LABEL * 2]
    bold = head.find("**", 0, 5)
    if bold == 0 or (bold > 0 and is_symbol(head[0])):
        close = head.find("**", bold + 2)
        inside = head[bold + 2 : close].rstrip() if close > 0 else ""
        if inside and (inside[-1] in ":：" or not text[close + 2 :].strip(" ✅")):
            return head[:bold] + inside.rstrip(":： "), _past_spaces(text, close + 2)
        if inside and inside.count(" ") < _WORDS_BEFORE_DASH and text.startswith(DASHES, close + 2):
            return head[:bold] + inside, _past_spaces(text, text.index(" ", close + 3))
    if head[:1] == "【" and (close := head.find("】", 2, MAX_LABEL)) > 0:
        return head[1:close], _past_spaces(
            text, close + 1 + text.startswith((":", "："), close + 1)
        )
    colon = _first_colon(head)
    label = head[: max(colon, 0)]
    if (
        not label
        or len(label) > MAX_LABEL
        or label.count("`") % 2
        or label.count("(") > label.count(")")
    ):
        return "", 0
    return label.replace("**", "").strip(), _past_spaces(text, colon + 1)


def split_title(title: str) -> tuple[str, int]:
    """Split a heading like a label. There a dash needs no bold: `Next — the importer`."""
    label, start = split_label(title)
    before, dash, _ = title.partition(" — ")
    return (before, len(before + dash)) if dash and not label else (label, start)


def is_bare_title(content: str, below: str) -> bool:
    """Tell whether a line without a colon is a title: it is in capitals, or a list follows."""
    if content[0] + content[-1] == "[]":
        content = content[1:-1]
    elif step := re.fullmatch(_BOLD_STEP, content[:200]):
        content = step[1]
    is_short = len(content) <= MAX_LABEL and len(content.partition(" — ")[0]) <= _MAX_BARE_TITLE
    if not (is_short and content[-1:].isalpha() and below):
        return False
    return (content.isupper() and content.isascii()) or bool(split_item(below)[0])


def is_stamped(content: str) -> bool:
    """Tell whether a line opens with a date, as those that are appended to a file do."""
    start = content.removeprefix("[")[:10]
    return start[:4].isdigit() and re.fullmatch(_STAMP, start) is not None


def is_unfinished(line: str) -> bool:
    """Tell whether a line stops where no sentence can, so that the next must go on with it."""
    line = line.rstrip()
    return (
        line.endswith((",", "，", "、", "(")) or line.rpartition(" ")[2] in _JOINING_WORDS.split()
    )


def _first_colon(head: str) -> int:
    colon = (head.replace("\t", " ").replace("\u00a0", " ") + " ").find(": ")
    wide = head.find("：")
    return wide if wide >= 0 and not 0 <= colon < wide else colon


def _past_spaces(text: str, start: int) -> int:
    return len(text) - len(text[start:].lstrip())


def cell_spans(line: str) -> list[tuple[int, int]]:
    """Find where each cell of a table's row starts and stops, with its padding."""
    masked = line.replace("\\|", "..").rstrip()
    spans = []
    start = 0
    for cell in masked.split("|"):
        spans.append((start, start + len(cell)))
        start += len(cell) + 1
    if masked.endswith("|"):
        spans.pop()
    return spans[1:] if masked.lstrip(" \t>").startswith("|") else spans


def split_cells(line: str) -> tuple[str, ...]:
    cells = (line[start:stop].strip().replace("\\|", "|") for start, stop in cell_spans(line))
    return tuple(unescape_text(without_comments(cell)) for cell in cells)


def is_table_divider(content: str) -> bool:
    return "|" in content and "-" in content and not content.strip("|-: \t>")


def without_comments(text: str) -> str:
    """Remove the HTML comments that close on a line. Those in backticks are text."""
    if "<!--" not in text:
        return text
    kept = []
    start = ticks = 0
    last_tick = text.rfind("`")
    while (opens := text.find("<!--", start)) >= 0 and (closes := text.find("-->", opens)) >= 0:
        ticks += text.count("`", start, opens)
        kept.append(text[start : closes + 3 if ticks % 2 and last_tick > opens else opens])
        start = closes + 3
    return ("".join(kept) + text[start:]).strip()


class Heading(NamedTuple):
    row: int  # from 0
    level: int
    title: str  # all that follows the marks


def marked_headings(text: str) -> Iterator[Heading]:
    """Find the headings that start their line, outside fenced code."""
    for row, line in prose_lines(text):
        if line.startswith("#"):
            marker, start = split_marker(line)
            if marker:
                yield Heading(row, len(marker), line[start:].rstrip())
