"""Reading the JSON that agents send to a hook and keep in a store. No field's type is trusted."""

import json
import os
import re

USAGE_LIMIT, API_ERROR = "usage limit", "API error"

_LIMIT_WORDS = ("limit", "quota", "billing", "credit", "429")
_GEMINI_TAILS = ("Exit Code:", "Signal:", "Background PIDs:", "Process Group PGID:", "</")


def parse_json(text: str) -> object:
    """Parse JSON, or raise ValueError."""
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def field(value: object, *keys: str) -> object:
    """Give what lies under these keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_field(value: object, *keys: str) -> str:
    text = field(value, *keys)
    return text if isinstance(text, str) else ""


def exit_field(result: object) -> int | None:
    values = (field(result, key) for key in ("exit_code", "exitCode"))
    return next((value for value in values if type(value) is int), None)


def streams(result: object) -> str:
    """Join all that a command printed."""
    return "\n".join(filter(None, (text_field(result, k) for k in ("output", "stdout", "stderr"))))


def number_after(line: str, *openings: str) -> int | None:
    """Read the number of a line that holds only one of these openings and that number."""
    for opening in openings:
        digits = line[len(opening) :].strip()
        if line.startswith(opening) and digits.removeprefix("-").isdecimal() and len(digits) < 12:
            return int(digits)
    return None


def interruption_cause(error: object) -> str:
    """Name the kind of an error. Its own words are not kept, since they may quote a request."""
    return USAGE_LIMIT if any(word in str(error).lower() for word in _LIMIT_WORDS) else API_ERROR


def path_of_url(url: str) -> str:
    """Turn a `file:` URL into a path. Importing urllib would cost a hook more than its work."""
    path = url.removeprefix("file:///" if os.name == "nt" else "file://").encode(errors="replace")
    unquoted = re.sub(rb"%([0-9A-Fa-f]{2})", lambda code: bytes([int(code[1], 16)]), path)
    return unquoted.decode(errors="surrogateescape")


def has_unknown_outcome(given: object, result: object) -> bool:
    """Tell a command that Claude Code calls a success, though it still runs or exited with 1."""
    doubts = ("interrupted", "backgroundTaskId", "returnCodeInterpretation")
    return bool(field(given, "run_in_background")) or any(field(result, key) for key in doubts)


def read_gemini_result(text: str) -> tuple[int | None, str]:
    """Read a command's exit code and output from what Gemini CLI tells its model.

    Only a command that ran to its end has this form, and one that passed has no status in it.
    """
    lines = text.removeprefix("<untrusted_context>\n").rstrip().rsplit("\n", len(_GEMINI_TAILS))
    tails = []
    while lines and lines[-1].startswith(_GEMINI_TAILS):
        tails.append(lines.pop())
    output = "\n".join(lines)
    for tail in tails:
        if (exit_code := number_after(tail, "Exit Code:")) is not None:
            return exit_code, output.split("Output: ", 1)[-1]
    names = {tail.partition(":")[0] for tail in tails}
    has_ended = "Process Group PGID" in names and not names & {"Signal", "Background PIDs"}
    if has_ended and output.startswith("Output: "):
        return 0, output.removeprefix("Output: ")
    return None, ""
