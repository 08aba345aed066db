"""Code, diffs and a command's output as pages. A line is coloured when it comes into view."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from rich.syntax import Syntax

from journal.status.model import DiffLine
from widgets.reader import Page
from widgets.rows import Row, shortened, text_row
from widgets.tones import Spans

_LONGEST_COLOURED = 400
_TOKEN_TONES = {
    "Token.Comment": "dim",
    "Token.Keyword": "keyword",
    "Token.Operator.Word": "keyword",
    "Token.Literal.String": "good",
    "Token.Literal": "warn",
    "Token.Name.Function": "accent",
    "Token.Name.Class": "accent",
    "Token.Name.Tag": "accent",
    "Token.Name.Builtin": "code",
    "Token.Name.Decorator": "code",
    "Token.Generic.Heading": "heading",
    "Token.Generic.Subheading": "heading",
    "Token.Generic.Inserted": "good",
    "Token.Generic.Deleted": "bad",
}
_CHANGES = {"+": ("good", "added"), "-": ("bad", "removed")}
_FAILURE_TITLE = r"\W*(?:___|FAIL\b|ERROR\b|●|----)"
_OUTPUT_TONES = (
    (re.compile(r"^\$ "), "heading"),
    (
        re.compile(r"^E  |FAIL|ERROR|^\s*\w*(?:[Ee]rror|Exception)\b|[1-9]\d* failed|panic|[✗✕●]"),
        "bad",
    ),
    (re.compile(r"^(?:OK|ok|PASS)\b|\d passed|✓"), "good"),
    (re.compile(r'^\s*File "|^\S+:\d+'), "code"),
    (re.compile(r"^[-=_ ~^]*$"), "faint"),
)


@lru_cache(maxsize=64)
def _syntax(language: str) -> Syntax:
    return Syntax("", Syntax("", language).lexer or "text")


@cache
def _tone_of(token: object) -> str:
    return next((tone for name, tone in _TOKEN_TONES.items() if str(token).startswith(name)), "")


def coloured(line: str, language: str, tones: str = "") -> Spans:
    """Colour one line by itself. `language` is a name, or a file's extension."""
    lexer = _syntax(language.lower()).lexer if len(line) < _LONGEST_COLOURED else None
    if lexer is None:
        return ((shortened(line), tones),)
    tokens = lexer.get_tokens_unprocessed(f"{line}\n")
    return tuple((text.rstrip("\n"), f"{_tone_of(token)} {tones}") for _, token, text in tokens)


def language_of(file: str) -> str:
    return file.rpartition("/")[2].rpartition(".")[2]


def code_page(title: str, file: str, lines: Sequence[str], marked: range) -> Page:
    digits = len(str(len(lines)))

    def draw(at: int, _: int) -> list[Row]:
        return [Row(coloured(lines[at], language_of(file)), ((f"{at + 1:>{digits}}  ", "faint"),))]

    return Page(title, lines, draw, max(marked.start - 3, 0), marked)


def diff_page(title: str, lines: Sequence[DiffLine], above: Sequence[Row] = ()) -> Page:
    if lines:
        _syntax(language_of(lines[0].file).lower())  # Loading it would otherwise hold up a frame.

    def draw(at: int, width: int) -> list[Row]:
        if at < len(above):
            return [above[at]]
        text, number, file = lines[at - len(above)]
        mark = text[:1]
        if text.startswith("diff --"):
            return [Row(), text_row(file, "heading")]
        if text.startswith("@@"):
            return [text_row(f"⋯   {text.rpartition('@@')[2].strip()}", "faint", 3, most_lines=1)]
        if mark not in "+- ":
            return [text_row(shortened(text), "dim")]
        colour, ground = _CHANGES.get(mark, ("", ""))
        shown = "" if mark == "-" else number
        prefix = ((f"{shown:>4} ", f"faint {ground}"), (f"{mark} ", f"{colour} {ground}"))
        return [Row(coloured(text[1:], language_of(file), ground), prefix, fill=ground)]

    return Page(title, [*(row.spans for row in above), *(line.text for line in lines)], draw)


def output_page(title: str, output: str, above: Sequence[Row] = (), find: str = "") -> Page:
    """Show a command's output at the failure of the test named `find`, or else at its end."""
    # A progress bar redraws its line after a carriage return.
    lines = [line.rstrip("\r").rpartition("\r")[2] for line in output.rstrip().split("\n")]

    def draw(at: int, _: int) -> list[Row]:
        if at < len(above):
            return [above[at]]
        line = shortened(lines[at - len(above)])
        tones = next((tones for pattern, tones in _OUTPUT_TONES if pattern.search(line[:300])), "")
        return [text_row(line, tones, most_lines=1 if tones == "faint" else 0)]  # A rule is cut.

    page = Page(title, [*(row.spans for row in above), *lines], draw)
    named = [at for at, line in enumerate(lines, len(above)) if find and find in line]
    # A verbose run lists every test first. The report of its failure has a title of its own.
    titled = [at for at in named if re.match(_FAILURE_TITLE, lines[at - len(above)])]
    if not named:
        return page._replace(start=len(page.lines))
    at = (titled or named)[0]
    return page._replace(marked=range(at, at + 1), start=max(at - 1, 0))
