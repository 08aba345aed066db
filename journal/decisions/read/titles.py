"""The line that opens a decision: its title, and the id, date and status around it."""

import re
from typing import NamedTuple

from journal.decisions.read.vocabulary import is_only_status, status_in
from journal.text.dates import FoundDate, find_date
from journal.text.outline.syntax import is_symbol

_MARKS_END = 120  # ids and dates stand this near to either end of a title
_DECISION = "decisi[oó]n|décision|decisão|entscheidung|решение|decyzja|결정|决策|決策|决定|決定"
_NUMBER = r"\d{1,8}(?:[.-]\d{1,4}){0,3}[a-z]?"
_ID = re.compile(
    r"(?!(?:[Dd]ec|[Dd]r|[Aa]d) \d)"  # these are words, as in `Dec 1`
    rf"(?P<known>(?i:adr|dec|dr|dd|dl|ad|d)(?:(?:-[A-Z][A-Z\d]{{0,11}}){{1,2}}-|[-_‑ ]?#?)"
    rf"[A-Z]?{_NUMBER})(?![^\W_])"
    rf"|(?i:{_DECISION})[ -]?#?(?P<worded>(?:[A-Z]{{1,4}}-?)?{_NUMBER})(?![\w-])"
    rf"|(?P<padded>(?:[A-Z]{{1,8}}-){{1,3}}0{_NUMBER}|0\d{{1,4}}(?![.-]\d))(?!\w)"
    rf"|(?P<other>(?:[A-Z]{{1,8}}-){{0,2}}[A-Z]{{1,8}}-?{_NUMBER})(?=\**(?:[:：\]]|[.)]\s|\s[-—–·|]|$))"
    r"|[#§]?(?P<number>\d{1,4}(?:\.\d{1,3}){1,2}(?=\.?\s)|\d{1,4}(?=[.):\]](?!\d)|[、：]|\s[-—–·|]|$))"
)
_SLUG = re.compile(r"(?:-[a-z\d]+)+(?= [—–-] |:)")  # `ADR-007-api-and-ssh — Title`
_NAME_IN_SENTENCE = r"[A-Za-z]{1,2}\d[ .][a-z]"  # `D3 for charts`, `D3.js`
_NAMED = re.compile(rf"(?:{_DECISION}|adr)(?=\**\s?[:：]|\s[-—–]\s)", re.IGNORECASE)
TIME = re.compile(
    r"[ T,]{1,2}\d\d?:\d\d(?::\d\d)?(?:Z|[+-]\d\d:?\d\d| (?:[AP]M|UTC|[A-Z]{1,3}T)\b)?"
)
_OPENING = re.compile(r"(?:[\s\[(【\ufe0f]|\*\*|~~){0,8}")
_CLOSING = re.compile(
    r"(?:[\])】]|\*\*|~~){0,3}\s*+"
    r"(?:(?:[.|·•,/-]{1,2}(?=[\s*]|$)|[:：、—–])(?:\*\*(?=\s|$))?\s*+)?"
)
_LINK = re.compile(r"\[([^\[\]]{1,300})\]\([^()\s]{0,300}\)")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)\.(?:\*\*)?(?:\s|$)|。")
_PLACEHOLDER = re.compile(
    r"yyyy|aaaa-mm|jjjj|^\W{0,3}(?:adr|dec|d)?[-# ]?(?:n{2,4}|x{2,4}|0*[nx](?=\W*:)|#{3})\b"
    r"|^\W{0,3}(?:adr|dec|decision)[-# ]+[\[<{]?(?:n|x+|number|id)\b",
    re.IGNORECASE,
)
_STATUS_WITH_REMARK = r" [—–] \**(\w+)\** \([^()]*\)$"  # `— Open (needs a spike)`
_BRACKETS = {")": "(", "]": "[", "）": "（", "】": "【"}


class Title(NamedTuple):
    """Spans are within `source`, the text that was read."""

    source: str = ""
    text: str = ""
    start: int = 0
    end: int = 0
    id: str = ""
    id_start: int = 0
    date: FoundDate | None = None
    status: str = ""
    is_declared: bool = False  # by an id or a word that only a decision would carry
    is_literal: bool = False  # in quotes, so that it means nothing but itself
    is_placeholder: bool = False
    rest: str = ""  # of an item, what follows its title


def read_title(line: str, is_sentence: bool = False) -> Title:
    """Read a heading or, with `is_sentence`, an item, whose title may run on into prose."""
    if "](" in line and "“" not in line:
        line = _LINK.sub(r"\1", line)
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
        is_placeholder=is_blank or (not title.date and bool(_PLACEHOLDER.search(line, 0, 30))),
    )


def quoted(text: str) -> str:
    """Text that would pass for a label, a date or an id, marked as meaning only itself."""
    return f"“{text}”" if text else ""


def unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 2 and text[0] + text[-1] == "“”" else text


def plain(text: str, *, keeps_stars: bool = False) -> str:
    """Without emphasis, strike-through and the addresses of links."""
    if "](" in text:
        text = _LINK.sub(r"\1", text)
    parts = text.split("`")
    parts[::2] = [re.sub("~~" if keeps_stars else r"\*\*|~~", "", part) for part in parts[::2]]
    return "`".join(parts).strip()


def _read_opening(line: str) -> Title:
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
        elif not title.id and (found := _ID.match(line, at)) and found.lastgroup:
            kind, end = found.lastgroup, found.end()
            if title.date and kind == "known" and re.match(_NAME_IN_SENTENCE, line[at:]):
                break
            end = _skip(_SLUG, line, end)
            is_declared = title.is_declared or kind in ("known", "worded", "padded")
            title = title._replace(
                id=found[kind], id_start=found.start(kind), is_declared=is_declared
            )
        elif found := _NAMED.match(line, at):
            title, end = title._replace(is_declared=True), found.end()
        elif line[at - 1 : at] == "[" and is_only_status(tag := line[at : at + 20].split("]")[0]):
            title, end = title._replace(status=status_in(tag)), at + len(tag)
        else:
            break
        title = title._replace(start=_skip(_CLOSING, line, end))
    return title


def _skip(pattern: re.Pattern[str], line: str, at: int) -> int:
    found = pattern.match(line, at)
    return found.end() if found else at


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
            break
        if date and not title.date and status in ("", "accepted", "proposed"):
            shift = low + cut
            title = title._replace(
                date=date._replace(start=date.start + shift, end=date.end + shift)
            )
        title = title._replace(end=low + len(tail[:cut].rstrip()), status=title.status or status)
    return title


def _sentence_end(line: str, start: int) -> int:
    is_inside_bold = line.count("**", 0, start) % 2
    if is_inside_bold or line.startswith("**", start):
        close = line.find("**", start + 2)
        # `**Database:** Postgres` is a topic, and the decision follows it.
        if close > 0 and not {line[close - 1], line[close + 2 : close + 3]} & {":", "："}:
            return close + 2
    found = _SENTENCE_END.search(line, start)
    return found.end() if found else len(line)


def _read_rest(line: str, end: int, title: Title) -> Title:
    """The prose after a title, less a date that opens it."""
    date = None if title.date else find_date(line[end : end + 40])
    if date and not line[end : end + date.start].strip(" ([—–-_*"):
        title = title._replace(date=date._replace(start=date.start + end, end=date.end + end))
        end = _skip(_CLOSING, line, end + date.end)
    return title._replace(rest=line[end:].lstrip(" .—–-:"))
