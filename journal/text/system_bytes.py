"""Bytes from another program as text, and back again without loss.

On POSIX this is `os.fsdecode` and `os.fsencode`. On Windows those raise on any byte that is not
UTF-8, such as one line of Latin-1 in a diff.
"""

import sys


def from_system(data: bytes) -> str:
    return data.decode(sys.getfilesystemencoding(), "surrogateescape")


def to_system(text: str) -> bytes:
    return text.encode(sys.getfilesystemencoding(), "surrogateescape")
