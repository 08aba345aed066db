"""Bytes to text and back, so that an edit changes no byte that it does not mean to."""

from math import inf
from typing import NamedTuple

from journal.errors import FormatError

_NAME_THE_ENCODING = (
    'Save it as UTF-8, or name its encoding, such as `encoding = "cp949"` or "cp1252", '
    "under `[files]` in .journal/config.toml."
)
_REMOVE_IT = "Repair it, or name another file under `[files]` in .journal/config.toml."


def unicode_form(data: bytes) -> str:
    """Name the codec of UTF-8, UTF-16 or UTF-32 bytes, or give "". Nothing else is guessed."""
    from charset_normalizer import from_bytes

    # Nearly any bytes are valid UTF-16, but real text without its mark has NULs in that form.
    forms = ["utf_8", "utf_16", "utf_32", *(["utf_16_le", "utf_16_be"] if b"\0" in data else [])]
    best = from_bytes(
        data, steps=1, chunk_size=64, threshold=inf, cp_isolation=forms, preemptive_behaviour=False
    ).best()
    if best and best.encoding in ("utf_16", "utf_32"):
        return best.encoding + ("_le" if data[0] == 0xFF else "_be")  # to write it back alike
    return best.encoding if best else ""


_MARK = "\ufeff"
_BINARY = "holds binary data (a NUL byte), not text"


class Decoded(NamedTuple):
    """A file's text, with its line ends and Unicode form as they were."""

    text: str
    codec: str = "utf-8"
    bom: bytes = b""

    def encode(self, text: str) -> bytes:
        """Encode text as this file is."""
        try:
            return self.bom + text.encode(self.codec)
        except UnicodeEncodeError as error:
            raise FormatError(
                f"is encoded as {self.codec}, which cannot hold {text[error.start]!r}",
                _line_after(text[: error.start]),
                "Leave that character out" + _or_convert(self.codec),
            ) from None


def decode(data: bytes, configured: str = "", form: str | None = None) -> Decoded:
    """Read Unicode, or else the `configured` encoding. `form` is `unicode_form(data)`, if known."""
    codec = (unicode_form(data) if form is None else form).replace("_", "-") or configured
    try:
        text = data.decode(codec or "utf-8")
    except UnicodeDecodeError as error:
        raise _undecodable(data, error, codec) from None
    except (LookupError, ValueError):
        cause = f"cannot be read as {codec!r}, which is not a known text encoding"
        raise FormatError(cause, advice=_NAME_THE_ENCODING) from None
    # UTF-8 with a stray NUL can pass for UTF-16, but then its spaces and line ends are gone.
    is_garbled = b"\0" in data and 3 * sum(map(text.count, " \n")) < sum(map(data.count, b" \n"))
    if "\0" in text or (is_garbled and not text.startswith(_MARK)):
        raise FormatError(_BINARY, data.partition(b"\0")[0].count(b"\n") + 1, _REMOVE_IT)
    mark = _MARK.encode(codec) if text.startswith(_MARK) else b""
    decoded = Decoded(text.removeprefix(_MARK), codec, mark)
    if codec == configured and decoded.encode(decoded.text) != data:
        cause = f"has characters that the {codec} encoding would write back as other bytes"
        raise FormatError(cause, advice="Save it as UTF-8.")
    return decoded


def _undecodable(data: bytes, error: UnicodeDecodeError, codec: str) -> FormatError:
    line = _line_after(data[: error.start].decode(codec or "utf-8", "replace"))
    byte = f"byte 0x{data[error.start]:02X}"
    if b"\0" in data:
        return FormatError(f"{_BINARY}, or is damaged UTF-16", line, _REMOVE_IT)
    if codec:
        cause = f"is not in the {codec} encoding throughout ({byte})"
        return FormatError(cause, line, "Repair that line, or save the file as UTF-8.")
    return FormatError(
        f"is not UTF-8 ({byte} suggests a legacy encoding)", line, _NAME_THE_ENCODING
    )


def _or_convert(codec: str) -> str:
    return "." if codec.startswith("utf") else ", or save the file as UTF-8."


def _line_after(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n") + 1
