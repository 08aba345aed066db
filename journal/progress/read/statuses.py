"""What the marks on a line say of its status: an emoji, a word set apart, a strike-through."""

import re
from functools import cached_property, lru_cache

from journal.text.lines import split_lines
from journal.text.plain import strip_ansi
from journal.text.wordings.language import Language
from journal.text.wordings.matcher import PARTS, Wordings, table_of, words_of

SIGNS = {
    **dict.fromkeys("✅✔✓☑☒", "done"),
    **dict.fromkeys("🔄🚧🔨🏗🔁", "doing"),
    **dict.fromkeys("⬜☐🔲⏳🔜□◻⏭⌛", "todo"),
    **dict.fromkeys("⛔🚫🛑", "blocked"),
}
# Elsewhere these mark a priority or a result.
_SIGNS_IN_CELLS = {**SIGNS, "🟢": "done", "🟡": "doing", **dict.fromkeys("⚪❌📋🔴○", "todo")}
_NO_DIGITS = dict.fromkeys(b"0123456789")
_LONGEST_STATUS = 28

# Patterns are left to `re` to compile, since few files need them.
LEGEND = (
    r"(?im)^\W{0,6}(?:status |mark |symbol )?"
    r"(?:legend[ae]?|key\W*[:\n]|leyenda|légende|범례|凡例|图例|圖例)"
)
_LEGEND_ENTRY = (
    r"`?(\[[^\]\s]\]|[\u2190-\u2bff\U0001f000-\U0001ffff])\ufe0f?`?[ *]*(?:[=:：|—–-] *)?\**"
    r"([^\W\d_][\w ]{1,24}?)\** *(?=$|[,;·|/(.`\[]|[^\x00-\u218f\u2c00-\U0001efff])"
)
_USUAL_MARKS = {
    "todo": ("⬜", "[ ]"),
    "doing": ("🔄", "[~]"),
    "blocked": ("⛔", "[!]"),
    "done": ("✅", "[x]"),
}
_LINES_OF_A_LEGEND = 8


class Statuses:
    """Reads statuses: done, doing, blocked, todo or dropped, and "" where none is given."""

    def __init__(self, languages: list[Language]) -> None:
        self._languages = languages
        self.of_line = lru_cache(maxsize=4096)(self._of_line)

    @cached_property
    def _wordings(self) -> Wordings:
        return table_of(self._languages, "statuses")

    def _of_line(self, text: str) -> str:
        """Read the status that a line's own marks give it."""
        if text.lstrip("*").startswith("~~") and text.count("~~") > 1:
            return "done"
        parts = [part.strip(" .*_`\ufe0f") for part in PARTS.split(text[:300], maxsplit=12)]
        parts = [part for part in parts if part]
        if not parts:
            return ""
        if parts[0][0] in SIGNS:
            return self.of_word(parts[0][:_LONGEST_STATUS]) or SIGNS[parts[0][0]]
        if text.rstrip("`* ").endswith(("[x]", "[X]")):
            return "done"
        is_divided = len(parts) > 1
        for part in dict.fromkeys((*parts[:3], parts[-1])):
            if status := self._of_part(part, is_divided):
                return status
        # Further into a line, only a mark that stands alone and shouts is its status.
        shouted = (part for part in parts[3:7] if part in SIGNS or part.isupper())
        return "done" if any(self._of_part(part, True) == "done" for part in shouted) else ""

    def _of_part(self, part: str, is_set_apart: bool) -> str:
        if is_set_apart and len(part) <= _LONGEST_STATUS and (status := self.of_word(part)):
            return status
        if not part.isascii():
            for index in reversed(range(max(len(part) - _LONGEST_STATUS, 0), len(part))):
                if part[index] in SIGNS:
                    after = part[index + 1 :]
                    stands_alone = index == 0 or not any(map(str.isalpha, after))
                    return self.of_word(after) or (SIGNS[part[index]] if stands_alone else "")
        last_word = part.rpartition(" ")[2]
        return "done" if last_word.isupper() and self.of_word(last_word) == "done" else ""

    def of_word(self, text: str) -> str:
        """Read a text that is a status and nothing else. "57/58 passing" is a count."""
        hit = self._wordings.whole(text.translate(_NO_DIGITS))
        if not hit or (text.count("/") == 1 and text[:1].isdigit()):
            return ""
        is_partly = "%" in text and re.search(r"(?<![\d.])\d\d?(?:\.\d+)? ?%", text)
        return "doing" if is_partly and hit.meaning == "done" else hit.meaning

    def of_cell(self, cell: str) -> str:
        """Read the status in a cell or after a "Status" label, where nothing else is expected."""
        cell = cell[:80].strip("*_` ")
        if SIGNS.get(cell[:1]) == "done" or cell.startswith(("[x]", "[X]")):
            return "done"
        hits = self._wordings.find(words_of(cell))
        if hits and hits[0].start == 0:
            return hits[0].meaning
        percent, sign, _ = cell.partition("%")
        if sign and percent.isdigit():
            return {"0": "todo", "100": "done"}.get(percent, "doing")
        return "todo" if cell.startswith("[ ]") else _SIGNS_IN_CELLS.get(cell[:1], "")

    def is_bare(self, cell: str) -> bool:
        """Tell whether a cell gives a status and nothing more, such as a date or a reason."""
        is_dated = any(map(str.isdigit, cell)) and not cell.endswith("%")
        return not is_dated and (not any(map(str.isalpha, cell)) or bool(self.of_word(cell)))

    def is_legend(self, text: str) -> bool:
        """Tell whether a line only explains marks, as `✅ Done | ⏳ Pending` does."""
        return len(text) < 120 and all(map(self.of_word, text.split("|")))

    def removed_from(self, text: str) -> str:
        """Give a line without its strike-through, and without a status at either end."""
        text = text.replace("~~", "").strip()
        if text[:1] in SIGNS:
            text = text[1:].lstrip("\ufe0f ")
        for start in range(max(len(text) - _LONGEST_STATUS, 1), len(text)):
            tail = text[start:]
            is_set_apart = tail[0] in SIGNS or tail.startswith(("(", "[", "（", "—", "- ", ": "))
            is_shouted = text[start - 1] == " " and tail.isupper()
            if (is_set_apart or is_shouted) and self.of_line(f"x ({tail})") and self.is_bare(tail):
                return text[:start].rstrip(" -—:")
        return text

    def with_usual_marks(self, text: str) -> str:
        """Replace each mark that the file's legend explains, as `🟣 = not started` does."""
        shown = strip_ansi(text).replace("\u00a0", " ")
        legend = re.search(LEGEND, shown)
        lines = split_lines(shown[legend.start() : legend.start() + 2000]) if legend else []
        for line in lines[:_LINES_OF_A_LEGEND]:
            for mark, meaning in re.findall(_LEGEND_ENTRY, line):
                usual = _USUAL_MARKS.get(self.of_cell(meaning))
                if usual and mark not in (*SIGNS, "[x]"):
                    text = text.replace(mark, usual[1] if mark[0] == "[" else usual[0])
        return text
