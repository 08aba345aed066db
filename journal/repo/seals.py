"""Seals a check's result with its approval's secret, so that one made elsewhere is only a claim."""

import json
from collections.abc import Mapping
from typing import Any

from journal.machine.disk import digest

SEALED = ("result", "passed", "total", "failing", "tree", "at", "remark")


def seal(secret: str, result: Mapping[str, Any]) -> str:
    return digest(secret, *(repr(result.get(key)) for key in SEALED))


def is_sealed(stored: bytes, secret: str) -> bool:
    try:
        result = json.loads(stored)
    except (ValueError, RecursionError):
        return False
    return isinstance(result, dict) and result.get("seal") == seal(secret, result)
