"""Marks that only a file's own legend explains, such as `🟣 = not started` or `[o] open`."""

import re

from journal.progress.read.statuses import SIGNS, Statuses
from journal.text.lines import split_lines
from journal.text.plain import strip_ansi

_ENTRY = re.compile(
    r"`?(\[[^\]\s]\]|[\u2190-\u2bff\U0001f000-\U0001ffff])\ufe0f?`?[ *]*(?:[=:：|—–-] *)?\**"
    r"([^\W\d_][\w ]{1,24}?)\** *(?=$|[,;·|/(.`\[]|[^\x00-\u218f\u2c00-\U0001efff])"
)
_USUAL = {
    "todo": ("⬜", "[ ]"),
    "doing": ("🔄", "[~]"),
    "blocked": ("⛔", "[!]"),
    "done": ("✅", "[x]"),
}
_NAMES = (
    r"(?im)^\W{0,6}(?:status |mark |symbol )?"
    r"(?:legend[ae]?|key\W*[:\n]|leyenda|légende|범례|凡例|图例|圖例)"
)
_LINES_OF_A_LEGEND = 8


def opens_a_legend(line: str) -> bool:
    return re.match(_NAMES, line) is not None


def with_usual_marks(text: str, statuses: Statuses) -> str:
    """Put the usual mark in the place of each that the legend explains. No line moves."""
    shown = strip_ansi(text).replace("\u00a0", " ")
    legend = re.search(_NAMES, shown)
    if legend is None:
        return text
    for line in split_lines(shown[legend.start() : legend.start() + 2000])[:_LINES_OF_A_LEGEND]:
        for mark, meaning in _ENTRY.findall(line):
            if (usual := _USUAL.get(statuses.of_cell(meaning))) and mark not in (*SIGNS, "[x]"):
                text = text.replace(mark, usual[1] if mark[0] == "[" else usual[0])
    return text
