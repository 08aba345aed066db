"""The line that opens a decision: its title, and the id, date and status around it."""

import re
from typing import NamedTuple

from journal.decisions.read.vocabulary import Vocabulary, is_only_status, status_in
from journal.text.dates import FoundDate, find_date
from journal.text.lines import split_lines
from journal.text.outline.block import Block
from journal.text.outline.scan import Outline, read_outline
from journal.text.outline.syntax import is_symbol

_MARKS_END = 120  # ids and dates stand this near to either end of a title
_DECISION = "decisi[oó]n|décision|decisão|entscheidung|решение|decyzja|결정|决策|決策|决定|決定"
_NUMBER = r"\d{1,8}(?:[.-]\d{1,4}){0,3}[a-z]?"
_ID = (
    r"(?!(?:[Dd]ec|[Dd]r|[Aa]d) \d)"  # these are words, as in `Dec 1`
    rf"(?P<known>(?i:adr|dec|dr|dd|dl|ad|d)(?:(?:-[A-Z][A-Z\d]{{0,11}}){{1,2}}-|[-_‑ ]?#?)"
    rf"[A-Z]?{_NUMBER})(?![^\W_])"
    rf"|(?i:{_DECISION})[ -]?#?(?P<worded>(?:[A-Z]{{1,4}}-?)?{_NUMBER})(?![\w-])"
    rf"|(?P<padded>(?:[A-Z]{{1,8}}-){{1,3}}0{_NUMBER}|0\d{{1,4}}(?![.-]\d))(?!\w)"
    rf"|(?P<other>(?:[A-Z]{{1,8}}-){{0,2}}[A-Z]{{1,8}}-?{_NUMBER})(?=\**(?:[:：\]]|[.)]\s|\s[-—–·|]|$))"
    r"|[#§]?(?P<number>\d{1,4}(?:\.\d{1,3}){1,2}(?=\.?\s)|\d{1,4}(?=[.):\]](?!\d)|[、：]|\s[-—–·|]|$))"
)
_SLUG = r"(?:-[a-z\d]+)+(?= [—–-] |:)"  # `ADR-007-api-and-ssh — Title`
_NAME_IN_SENTENCE = r"[A-Za-z]{1,2}\d[ .][a-z]"  # `D3 for charts`, `D3.js`
_NAMED = rf"(?i)(?:{_DECISION}|adr)(?=\**\s?[:：]|\s[-—–]\s)"
TIME = r"[ T,]{1,2}\d\d?:\d\d(?::\d\d)?(?:Z|[+-]\d\d:?\d\d| (?:[AP]M|UTC|[A-Z]{1,3}T)\b)?"
_OPENING = r"(?:[\s\[(【\ufe0f]|\*\*|~~){0,8}"
_CLOSING = (
    r"(?:[\])】]|\*\*|~~){0,3}\s*+"
    r"(?:(?:[.|·•,/-]{1,2}(?=[\s*]|$)|[:：、—–])(?:\*\*(?=\s|$))?\s*+)?"
)
_LINK = r"\[([^\[\]]{1,300})\]\([^()\s]{0,300}\)"
_SENTENCE_END = r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)\.(?:\*\*)?(?:\s|$)|。"
_PLACEHOLDER = (
    r"(?i)yyyy|aaaa-mm|jjjj|^\W{0,3}(?:adr|dec|d)?[-# ]?(?:n{2,4}|x{2,4}|0*[nx](?=\W*:)|#{3})\b"
    r"|^\W{0,3}(?:adr|dec|decision)[-# ]+[\[<{]?(?:n|x+|number|id)\b"
)
_STATUS_WITH_REMARK = r" [—–] \**(\w+)\** \([^()]*\)$"  # `— Open (needs a spike)`
_BRACKETS = {")": "(", "]": "[", "）": "（", "】": "【"}
STAMP_LEVEL = 6
_DATE = r"\d{4}[-/.]\d\d?[-/.]\d\d?"
_OPENS_WITH_DATE = rf"\[?{_DATE}"
_STAMPED = rf"(?:\[{_DATE}[^\]]{{0,24}}\]|{_DATE}(?: \d\d:[\d:]{{2,5}})?(?: [-—–]|:)) +\S"


class Title(NamedTuple):
    """The line that opens a decision. `start` and `end` are those of its words in `source`."""

    source: str = ""
    text: str = ""
    start: int = 0
    end: int = 0
    id: str = ""
    date: FoundDate | None = None
    status: str = ""
    is_declared: bool = False  # by an id or a word that only a decision would carry
    is_literal: bool = False  # in quotes, so that it means nothing but itself
    is_placeholder: bool = False
    rest: str = ""  # of an item, what follows its title


def read_title(line: str, is_sentence: bool = False) -> Title:
    """Read a heading or, with `is_sentence`, an item, whose title may run on into prose."""
    if "“" not in line:
        line = _without_links(line)
    title = _read_opening(line)
    start = title.start
    quote = start + 2 * line.startswith("**", start)
    if line.startswith("“", quote) and (close := line.rfind("”")) > quote:
        after = line[close + 1 :].removeprefix("**")
        closed = _read_ending(line, title._replace(end=len(line)), floor=len(line) - len(after))
        if not line[len(line) - len(after) : closed.end].strip(". "):
            text = line[quote + 1 : close]
            return closed._replace(text=text, start=quote, end=close + 1, is_literal=True)
    end = _sentence_end(line, start) if is_sentence else len(line)
    title = _read_ending(line, title._replace(end=end), floor=start)
    # Stars that nothing closes, as in `**kwargs`, are no emphasis.
    text = plain(line[start : title.end], keeps_stars=line.count("**") == 1)
    if is_sentence:
        title = _read_rest(line, end, title)
        text = text.rstrip(".。:： ")
    is_struck = line.startswith("~~") or line.startswith("~~", start)
    is_blank = text[:1] + text[-1:] in ("[]", "<>", "{}") and not (title.date and "]" in text[:-1])
    return title._replace(
        text=text,
        status=title.status or ("superseded" if is_struck else ""),
        is_placeholder=is_blank or (not title.date and bool(re.search(_PLACEHOLDER, line[:30]))),
    )


def quoted(text: str) -> str:
    """Put text in quotes, so that it is not read as a label, a date or an id."""
    return f"“{text}”" if text else ""


def unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 2 and text[0] + text[-1] == "“”" else text


def plain(text: str, *, keeps_stars: bool = False) -> str:
    """Remove emphasis, strike-through and the addresses of links."""
    parts = _without_links(text).split("`")
    parts[::2] = [re.sub("~~" if keeps_stars else r"\*\*|~~", "", part) for part in parts[::2]]
    return "`".join(parts).strip()


def _without_links(text: str) -> str:
    return re.sub(_LINK, r"\1", text) if "](" in text else text


def _read_opening(line: str) -> Title:
    """Take the id, the date and a status such as `[Proposed]` off the start of a line."""
    title = Title(line)
    date = find_date(line[:_MARKS_END])
    for _ in range(4):
        at = _skip(_OPENING, line, title.start)
        if at < len(line) and is_symbol(line[at]):
            at = _skip(_OPENING, line, at + 1)
        if date and date.start == at:
            title, end = title._replace(date=date), _skip(TIME, line, date.end)
            if line.startswith((" (", "("), end) and ")" in line[end : end + 24]:
                end = line.index(")", end) + 1  # a weekday, or `(evening)`
        elif not title.id and (match := re.compile(_ID).match(line, at)) and match.lastgroup:
            kind, end = match.lastgroup, match.end()
            if title.date and kind == "known" and re.match(_NAME_IN_SENTENCE, line[at:]):
                break
            end = _skip(_SLUG, line, end)
            is_declared = title.is_declared or kind in ("known", "worded", "padded")
            title = title._replace(id=match[kind], is_declared=is_declared)
        elif match := re.compile(_NAMED).match(line, at):
            title, end = title._replace(is_declared=True), match.end()
        elif line[at - 1 : at] == "[" and is_only_status(tag := line[at : at + 20].split("]")[0]):
            title, end = title._replace(status=status_in(tag)), at + len(tag)
        else:
            break
        title = title._replace(start=_skip(_CLOSING, line, end))
    return title


def _skip(pattern: str, line: str, at: int) -> int:
    match = re.compile(pattern).match(line, at)
    return match.end() if match else at


def _read_ending(line: str, title: Title, floor: int) -> Title:
    """Take a closing `(2026-03-21)`, `[superseded]` or `— accepted` off the title."""
    for _ in range(3):
        low = max(floor, title.end - _MARKS_END)
        tail = line[low : title.end].rstrip("*~.: ✅\ufe0f")
        if opener := _BRACKETS.get(tail[-1:]):
            cut = tail.rfind(opener)
        else:
            cut = max(tail.rfind(dash) for dash in (" — ", " – ", " - ", " | ", " · "))
        if cut < 0 or low + cut == title.start:
            break
        if remarked := re.search(_STATUS_WITH_REMARK, tail):
            cut = remarked.start() if is_only_status(remarked[1]) else cut
        note = tail[cut:]
        date = find_date(note)
        status = status_in(note, leading=True)
        if not (status == "superseded" or date or is_only_status(re.sub(r" \(.*", "", note))):
            break
        if date and not (opener or status or len(note) - (date.end - date.start) < 14):
            break  # The date is part of a sentence.
        if date and not title.date and status in ("", "accepted", "proposed"):
            title = title._replace(date=_shifted(date, low + cut))
        title = title._replace(end=low + len(tail[:cut].rstrip()), status=title.status or status)
    return title


def _shifted(date: FoundDate, offset: int) -> FoundDate:
    return date._replace(start=date.start + offset, end=date.end + offset)


def _sentence_end(line: str, start: int) -> int:
    """Find where an item's title ends: with its bold words, or else its first sentence."""
    is_inside_bold = line.count("**", 0, start) % 2
    if is_inside_bold or line.startswith("**", start):
        close = line.find("**", start + 2)
        # `**Database:** Postgres` is a topic, and the decision follows it.
        if close > 0 and not {line[close - 1], line[close + 2 : close + 3]} & {":", "："}:
            return close + 2
    match = re.compile(_SENTENCE_END).search(line, start)
    return match.end() if match else len(line)


def _read_rest(line: str, end: int, title: Title) -> Title:
    """Keep the prose after a title, and take a date that opens it."""
    date = None if title.date else find_date(line[end : end + 40])
    if date and not line[end : end + date.start].strip(" ([—–-_*"):
        title = title._replace(date=_shifted(date, end))
        end = _skip(_CLOSING, line, end + date.end)
    return title._replace(rest=line[end:].lstrip(" .—–-:"))


def read_stamped_outline(text: str, vocabulary: Vocabulary) -> Outline:
    """Read the outline, with each line such as `[2026-04-01 10:12] - Use UDP` as a heading.

    Those have the lowest level, and no prefix.
    """
    lines = split_lines(text)
    marked = split_lines(text.replace("\u00a0", " "))
    stamped = set()
    above = ""
    for index, line in enumerate(marked):
        if line.startswith(("[", "1", "2")) and re.match(_OPENS_WITH_DATE, line):
            # Directly below `## Date` or `**Decision:**`, it is that field's value and no heading.
            if vocabulary.field(above, loosely=False) and not find_date(above[:100]):
                marked[index] = " " + line
                stamped.add(index + 1)
            elif re.match(_STAMPED, line):
                marked[index] = f"{'#' * STAMP_LEVEL} {line}"
                stamped.add(index + 1)
        above = line if line.strip() else above
    outline = read_outline("\n".join(marked))
    for block in outline.root.walk() if stamped else ():
        if block.line in stamped:
            block.prefix = ""
    return outline._replace(lines=lines)


def is_stamp(section: Block) -> bool:
    return section.level == STAMP_LEVEL and not section.prefix
