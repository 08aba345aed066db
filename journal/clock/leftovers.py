"""Debugging aids and conflict markers that a diff adds."""

import codecs
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from journal.text.fences import merge_marker
from journal.text.plain import clip
from journal.text.redaction import redact


class Leftover(NamedTuple):
    kind: Literal["debug", "conflict"]
    file: str
    line: int
    text: str


class _Language(NamedTuple):
    extensions: str
    comment: str
    debugging: str


# A plain print is how a program talks, so only what exists for debugging is listed.
_LANGUAGES = (
    _Language(
        "py",
        "#",
        r"(?:^|[:;] )(?:breakpoint\(\)|import (?:i?pdb|pudb)\b|from i?pdb import|ic\()"
        r"|\b(?:i?pdb|pudb|pytest)\.set_trace\(",
    ),
    _Language(
        "js jsx mjs cjs ts tsx mts cts vue svelte",
        "//",
        r"(?<![\w.])(?:console\.(?:log|debug|trace|dir)\(|(?:it|test|describe|suite)\.only[(.])"
        r"|(?:^|[;{)] ?)debugger ?(?:[;}]|$)|^(?:fdescribe\(|fit\(\"\", )",
    ),
    _Language("rs", "//", r"\bdbg!\("),
    _Language("go", "//", r"\b(?:spew\.Dump|runtime\.Breakpoint)\("),
    _Language("rb", "#", r"\bbinding\.(?:pry|irb|break)\b|^(?:byebug|debugger)$"),
    _Language("php", "//", r"(?<![\w>:$])(?<!function )(?:var_dump|dd|xdebug_break)\("),
    _Language("ex exs", "#", r"\bIEx\.pry\b|(?<![\w.])dbg\("),
)
_PROSE_EXTENSIONS = ("md", "mdx", "markdown", "rst", "txt", "adoc")
# Where printing is the job, or the code is someone else's.
_PRINTING_PLACES = r"(?:^|/)(?:scripts?|bin|cli|tools|examples?|bench(?:marks?)?)[/.]"
_FOREIGN_PLACES = r"(?:^|/)(?:node_modules|vendor|third_party|dist)/|\.min\.js$"
_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`[^`]*+`|/\*.*?\*/"""
_LONGEST_WRITTEN_LINE = 500


class _Line(NamedTuple):
    number: int
    text: str
    added: bool


def find_leftovers(diff: str) -> list[Leftover]:
    """Find the debugging lines and conflict markers among the added lines of a unified diff."""
    return [
        Leftover(kind, file, line.number, clip(redact(line.text.strip()), 120))
        for file, lines in _hunks(diff)
        for kind, line in _leftovers_in(file, lines)
    ]


def _leftovers_in(
    file: str, lines: list[_Line]
) -> Iterator[tuple[Literal["debug", "conflict"], _Line]]:
    extension = file.rpartition(".")[2].lower()
    language = next((known for known in _LANGUAGES if extension in known.extensions.split()), None)
    quotation = "```" if extension in _PROSE_EXTENSIONS else '"""'
    quoted = in_conflict = False
    for line in lines:
        if line.text.count(quotation) % 2:
            quoted = not quoted
        if quoted or not line.added:
            continue
        # A row of `=` alone underlines a heading. One conflict is one finding.
        if merge_marker(line.text) in ("<", ">"):
            if not in_conflict:
                yield "conflict", line
            in_conflict = line.text.startswith("<")
        elif language and _is_debugging(line.text.strip(), language, file):
            yield "debug", line


def _is_debugging(text: str, language: _Language, file: str) -> bool:
    if len(text) > _LONGEST_WRITTEN_LINE or text.startswith(("* ", "/*")):
        return False
    code = re.sub(_STRING, '""', text).partition(language.comment)[0].rstrip()
    match = re.search(language.debugging, code)
    if not match or re.search(r"eslint-disable|noqa: ?T10", text):
        return False
    is_output = match[0].startswith("console.") and re.search(_PRINTING_PLACES, file)
    return not is_output and not re.search(_FOREIGN_PLACES, file)


def _hunks(diff: str) -> Iterator[tuple[str, list[_Line]]]:
    """Yield each hunk's file and new lines. Counting them tells an added `++ x` from a header."""
    file = ""
    rows = iter(diff.split("\n"))
    for row in rows:
        if row.startswith("+++ "):
            file = _file_name(row[4:])
        elif header := re.match(r"@@ -\S+ \+(\d+)(?:,(\d+))? @@", row):
            first, count = int(header[1]), int(header[2] or 1)
            lines: list[_Line] = []
            while len(lines) < count and not (row := next(rows, "diff ")).startswith("diff "):
                if not row.startswith(("-", "\\")):
                    lines.append(_Line(first + len(lines), row[1:].rstrip("\r"), row[:1] == "+"))
            yield file, lines


def _file_name(field: str) -> str:
    name = field.rstrip("\r").partition("\t")[0]
    if name.startswith('"'):  # git quotes unusual names, with their bytes in octal
        raw = codecs.escape_decode(name[1:-1].encode(errors="replace"), "replace")[0]
        name = raw.decode(errors="replace")
    return re.sub(r"^[bwi]/", "", name)
