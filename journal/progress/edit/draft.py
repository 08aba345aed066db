"""Changes to the lines of a text, all addressed by the lines that it had when it was read."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from journal.text.lines import LineChange, insert_after, line_splices, split_lines
from journal.text.splices import Splice


class Draft:
    """No change moves the address of another, so a whole write needs only one reading."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = split_lines(text)
        self._replaced: dict[int, Sequence[str]] = {}  # what now stands in the place of a line
        self._inserted: list[LineChange] = []

    def current(self, line: int, end_line: int) -> list[str]:
        """Give what stands in the place of these lines now."""
        numbered = enumerate(self.lines[line - 1 : end_line], line)
        return [each for number, old in numbered for each in self._replaced.get(number, [old])]

    def is_blank(self, line: int) -> bool:
        return 0 < line <= len(self.lines) and not self.lines[line - 1].strip()

    def insert_after(self, line: int, lines: Sequence[str]) -> None:
        self._inserted.append(insert_after(line, lines))

    def replace(self, line: int, end_line: int, lines: Sequence[str]) -> None:
        """Put `lines` in the place of a span. Those that are the same are not touched."""
        matcher = SequenceMatcher(None, self.lines[line - 1 : end_line], lines)
        for _, start, stop, new_start, new_stop in matcher.get_opcodes():
            numbers, new = range(line + start, line + stop), lines[new_start:new_stop]
            for at, number in enumerate(numbers):
                self._replaced[number] = new[at:] if number == numbers[-1] else new[at : at + 1]
            if not numbers:
                self.insert_after(line + start - 1, new)

    def delete(self, line: int, end_line: int) -> None:
        """Remove a span without leaving two blank lines where there was one."""
        is_last = end_line == len(self.lines)
        if self.is_blank(line - 1) and (is_last or self.is_blank(end_line + 1)):
            line -= 1
        self._replaced.update(dict.fromkeys(range(line, end_line + 1), ()))

    def splices(self) -> list[Splice]:
        replaced = [
            LineChange(line, line, new)
            for line, new in self._replaced.items()
            if list(new) != [self.lines[line - 1]]
        ]
        return line_splices(self.text, [*replaced, *self._inserted])
