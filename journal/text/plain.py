"""Plain text: safe to show in a terminal, short enough to fit, and easy to match."""

import re
from collections.abc import Sequence
from unicodedata import normalize

# Patterns stay strings: `re` compiles them on first use, and clean text never needs them.
_ESCAPE_SEQUENCE = (
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]"  # colours and cursor movement
    r"|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # titles, links and other strings
    r"|\x1b[ -/]*[0-~]"
)
# Joiners and direction marks are left out: emoji and several scripts need them.
_UNSAFE = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
# Only accents. The marks of kana and of Indic scripts make a different letter.
_ACCENTS = r"[\u0300-\u036f]"

_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0xFEFF], " ")
_CONTROL_PICTURES = 0x2400


def typed_line(typed: str) -> str:
    """Put typed text on one line, without control characters."""
    return " ".join(typed.translate(_CONTROLS).split())


def storable(text: str) -> str:
    """Put text on one line, without control characters or bytes that were not UTF-8."""
    return typed_line(text).encode(errors="replace").decode()


def strip_ansi(text: str) -> str:
    """Remove colour codes and other escape sequences."""
    if "\x1b" not in text and "\x9b" not in text:
        return text
    return re.sub(_ESCAPE_SEQUENCE, "", text)


def neutralise(text: str) -> str:
    """Turn whatever a terminal would act on into a visible, harmless character.

    Newlines and tabs stay, and CRLF counts as a newline.
    """
    text = text.replace("\r\n", "\n")
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text
    return re.sub(_UNSAFE, _visible, text)


def _visible(match: re.Match[str]) -> str:
    code = ord(match[0])
    if code < ord(" "):
        return chr(_CONTROL_PICTURES + code)
    return "␡" if match[0] == "\x7f" else "\ufffd"


def one_line(text: str) -> str:
    """Collapse each run of white space and line breaks to one space."""
    return " ".join(text.split())


def whole_command(command: str) -> str:
    """Show a command to approve, with no gap long enough to push a part of it out of sight."""
    return one_line(command.strip().replace("\n", " ⏎ "))


def clip(text: str, limit: int) -> str:
    """Cut text to `limit` characters, the last of them an ellipsis if any were cut."""
    if len(text) <= limit:
        return text
    return text[: limit - 1].rstrip() + "…" if limit > 0 else ""


def nfc(text: str) -> str:
    """Give the composed form, in which files are read."""
    return normalize("NFC", text)


def fold(text: str) -> str:
    """Give the form in which texts are compared: without letter case, accents or width."""
    if text.isascii():
        return text.lower()
    letters = normalize("NFKD", normalize("NFKD", text).casefold())
    return normalize("NFC", re.sub(_ACCENTS, "", letters))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def some(names: Sequence[str], most: int = 3) -> str:
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown


def whole_thought(text: str, limit: int) -> str:
    """Keep as many whole sentences as fit. Only a first that is too long is cut, between words."""
    text = one_line(text[: 4 * limit])
    if len(text) <= limit:
        return text
    ends = [
        end.end()
        for end in re.finditer(
            r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.;!?](?= )|[。；]", text[: limit + 1]
        )
    ]
    if ends and ends[-1] >= limit // 5:
        return text[: ends[-1]].rstrip(";；")
    space = text.rfind(" ", limit // 2, limit)
    return f"{text[:space].rstrip(' ,;:—-')}…" if space > 0 else clip(text, limit)


def without_emphasis(text: str) -> str:
    """Remove bold marks and the addresses of links, which cost room and say nothing."""
    text = re.sub(r"\[([^\[\]]{1,200})\]\([^()\s]{1,300}\)", r"\1", text)
    code_or_bold = r"(`[^`]*`)|(?<![\w*/])\*\*(?=\S)((?:`[^`]*`|[^`]){1,400}?)(?<=\S)\*\*"
    return re.sub(code_or_bold, lambda found: found[1] or found[2], text)
