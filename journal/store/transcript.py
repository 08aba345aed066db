"""The start and the end of a command's output, in bounded memory."""

import threading

_START_CHARACTERS = 64_000
_END_CHARACTERS = 192_000


class Transcript:
    """Takes text from any thread. Cuts only at line ends, as half a secret escapes redaction."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._start = ""
        self._end: list[str] = []
        self._end_size = 0
        self._dropped = 0

    def add(self, text: str) -> None:
        with self._lock:
            room = _START_CHARACTERS - len(self._start)
            self._start += text[:room]
            if rest := text[room:]:
                self._end.append(rest)
                self._end_size += len(rest)
            if self._end_size > 2 * _END_CHARACTERS:
                self._dropped += self._end_size - _END_CHARACTERS
                self._end = ["".join(self._end)[-_END_CHARACTERS:]]
                self._end_size = _END_CHARACTERS

    def text(self) -> str:
        with self._lock:
            start, end, dropped = self._start, "".join(self._end), self._dropped
        if not dropped:
            return start + end
        whole_start = start[: start.rfind("\n") + 1]
        whole_end = end.partition("\n")[2]
        dropped += len(start) - len(whole_start) + len(end) - len(whole_end)
        return f"{whole_start}[{dropped} characters left out]\n{whole_end}"
