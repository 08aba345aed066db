"""What the marks on a line say of its status: an emoji, a word set apart, a strike-through."""

import re
from functools import cached_property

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


class Statuses:
    """A status is a key of `Language.statuses`, or empty where none is given."""

    def __init__(self, languages: list[Language]) -> None:
        self._languages = languages

    @cached_property
    def _wordings(self) -> Wordings:
        return table_of(self._languages, "statuses")

    def of_line(self, text: str) -> str:
        """What a line's own marks say: done, doing, blocked, todo, dropped or nothing."""
        if text.lstrip("*").startswith("~~") and text.count("~~") > 1:
            return "done"
        parts = [part.strip(" .*_`\ufe0f") for part in PARTS.split(text[:300], maxsplit=12)]
        parts = [part for part in parts if part]
        if not parts:
            return ""
        if parts[0][0] in SIGNS:
            return self._status_word(parts[0][:_LONGEST_STATUS]) or SIGNS[parts[0][0]]
        if text.rstrip("`* ").endswith(("[x]", "[X]")):
            return "done"
        # Further into a line, only a mark that stands alone and shouts is its status.
        shouted = (part for part in parts[3:7] if part in SIGNS or part.isupper())
        for part in (
            *parts[:3],
            parts[-1],
            *(p for p in shouted if self._marked(p, True) == "done"),
        ):
            if status := self._marked(part, len(parts) > 1):
                return status
        return ""

    def _marked(self, part: str, is_set_apart: bool) -> str:
        if is_set_apart and len(part) <= _LONGEST_STATUS and (status := self._status_word(part)):
            return status
        if not part.isascii():
            for index in range(len(part) - 1, max(len(part) - _LONGEST_STATUS, 0) - 1, -1):
                if part[index] in SIGNS:
                    after = part[index + 1 :]
                    if index == 0 or not any(map(str.isalpha, after)):
                        return self._status_word(after) or SIGNS[part[index]]
                    return self._status_word(after)
        last_word = part.rpartition(" ")[2]
        return "done" if last_word.isupper() and self._status_word(last_word) == "done" else ""

    def _status_word(self, text: str) -> str:
        if text.count("/") == 1 and text[:1].isdigit():  # "57/58 passing" is a count
            return ""
        hit = self._wordings.whole(text.translate(_NO_DIGITS))
        percent = (
            re.search(r"(?<![\d.])(\d\d?)(?:\.\d+)? ?%", text) if hit and "%" in text else None
        )
        if percent and hit and hit.meaning == "done":  # "5% complete"
            return "doing" if int(percent[1]) else "todo"
        return hit.meaning if hit else ""

    def of_tag(self, text: str) -> str:
        """The status of an item such as `[pending] Add logout`."""
        tag, _, rest = text[1:_LONGEST_STATUS].partition("]")
        return self._status_word(tag) if rest[:1] == " " else ""

    def is_bare(self, cell: str) -> bool:
        """Whether a cell gives a status and nothing more, such as a date or a reason."""
        is_dated = any(map(str.isdigit, cell)) and not cell.endswith("%")
        return not is_dated and (not any(map(str.isalpha, cell)) or bool(self._status_word(cell)))

    def is_legend(self, text: str) -> bool:
        """Whether a line only explains marks, as `✅ Done | ⏳ Pending` does."""
        return len(text) < 120 and all(map(self._status_word, text.split("|")))

    def removed_from(self, text: str) -> str:
        """A line without its strike-through, and without a status at either end."""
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

    def of_cell(self, cell: str) -> str:
        """The status in a cell or after a "Status" label, where nothing else is expected."""
        cell = cell[:80].strip("*_` ")
        hits = self._wordings.find(words_of(cell))
        if cell[:1] and SIGNS.get(cell[0]) == "done":
            return "done"
        if hits and hits[0].start == 0:
            return hits[0].meaning
        if cell[:3] in ("[x]", "[X]", "[ ]"):
            return "todo" if cell[1] == " " else "done"
        percent, sign, _ = cell.partition("%")
        if sign and percent.isdigit():
            return {"0": "todo", "100": "done"}.get(percent, "doing")
        return _SIGNS_IN_CELLS.get(cell[:1], "")
