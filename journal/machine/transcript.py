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
        self._unfinished: dict[int, str] = {}

    def add(self, text: str, stream: int = 1) -> None:
        """Each stream's lines stay whole, however its text and another's take turns."""
        with self._lock:
            text = self._unfinished.get(stream, "") + text
            end = text.rfind("\n") + 1 if len(text) < _END_CHARACTERS else len(text)
            self._unfinished[stream] = text[end:]
            self._keep(text[:end])

    def _keep(self, text: str) -> None:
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
            last_lines = "\n".join(filter(None, self._unfinished.values()))
            start, end, dropped = self._start, "".join(self._end) + last_lines, self._dropped
        if not dropped:
            return start + end
        whole_start = start[: start.rfind("\n") + 1]
        whole_end = end.partition("\n")[2]
        dropped += len(start) - len(whole_start) + len(end) - len(whole_end)
        return f"{whole_start}[{dropped} characters left out]\n{whole_end}"


def bounded(output: str) -> str:
    """Cut an output that is already whole, as one that is still coming would be."""
    transcript = Transcript()
    transcript.add(output)
    return transcript.text()
